#include "rejection.h"

/* Three words hold four candidates. */
unsigned mld_accept_uniform(int32_t *out, unsigned room, const uint8_t *block) {
    const unsigned safe = 12 * (room / 4) < SHAKE128_RATE ? 12 * (room / 4) : SHAKE128_RATE;
    int32_t *next = out;
    for (const uint8_t *in = block; in < block + safe; in += 12) {
        uint32_t a, b, c;
        __builtin_memcpy(&a, in, 4);
        __builtin_memcpy(&b, in + 4, 4);
        __builtin_memcpy(&c, in + 8, 4);
        const uint32_t four[4] = {a, a >> 24 | b << 8, b >> 16 | c << 16, c >> 8};
        UNROLL
        for (unsigned i = 0; i < 4; i++) {
            const int32_t candidate = (int32_t)(four[i] & ((1u << 23) - 1));
            if (candidate < MLD_Q)
                *next++ = candidate;
        }
    }
    const unsigned count = (unsigned)(next - out);
    return count + accept_uniform(next, room - count, block + safe, SHAKE128_RATE - safe);
}

unsigned mld_accept_bounded(int32_t *out, unsigned room, const uint8_t *block) {
    return accept_bounded(out, room, block, SHAKE256_RATE);
}
