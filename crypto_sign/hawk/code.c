/* The Golomb-Rice code of docs/hawk.md. */
#include "hawk.h"

#include "byte_order.h"

#include <string.h>

#define Q00_DROPPED (16 - HAWK_Q00_HIGH)
#define S1_BYTES (HAWK_SIGNATURE_BYTES - HAWK_SALT_BYTES)

/* CompressGR (Algorithm 6), for high - low <= 4. Writes into zeros. Returns the bit after the code,
 * or -1. */
ALWAYS_INLINE int encode(uint8_t *out, unsigned room, const int16_t *values, unsigned count,
                         unsigned low, unsigned high) {
    uint8_t *const lows = out + count / 8;
    unsigned end = count * (1 + low), all = 0;
    for (unsigned i = 0; i < count; i++) {
        const uint16_t size = (uint16_t)(values[i] ^ values[i] >> 15);
        end += (size >> low) + 1;
        all |= size;
    }
    if (all >> high || end > 8 * room)
        return -1;
    uint8_t *next = lows + count / 8 * low;
    uint64_t pending = 0;
    for (unsigned first = 0, filled = 0; first < count; first += 8) {
        uint64_t halves[2] = {0};
        unsigned signs = 0;
        UNROLL
        for (unsigned i = 0; i < 8; i++) {
            const int sign = values[first + i] >> 15;
            const unsigned size = (unsigned)(values[first + i] ^ sign);
            signs |= (unsigned)sign & 1u << i;
            halves[i / 4] |= (uint64_t)(size & ((1u << low) - 1)) << i % 4 * low;
            filled += size >> low;
            pending |= (uint64_t)1 << filled;
            filled++;
            if (filled >= 32) {
                store32_le(next, (uint32_t)pending);
                next += 4;
                pending >>= 32;
                filled -= 32;
            }
        }
        out[first / 8] = (uint8_t)signs;
        const uint64_t words[2] = {halves[0] | halves[1] << 4 * low, halves[1] >> (64 - 4 * low)};
        memcpy(lows + first / 8 * low, words, low);
    }
    for (; pending; pending >>= 8)
        *next++ = (uint8_t)pending;
    return (int)end;
}

/* DecompressGR (Algorithm 7), to values from -2^high to 2^high - 1. Returns the bit after the code,
 * or -1. */
ALWAYS_INLINE int decode(int16_t *restrict values, unsigned count, const uint8_t *restrict in,
                         unsigned room, unsigned low, unsigned high) {
    uint16_t ones[1 + HAWK_N + 64];
    unsigned found = 0, all = 0;
    if (8 * room < count * (2 + low))
        return -1;
    ones[0] = (uint16_t)(count * (1 + low) - 1);
    for (unsigned at = count / 8 * (1 + low); found < count; at += 8) {
        uint64_t word = 0;
        if (at >= room)
            return -1;
        if (room - at >= 8)
            word = load64_le(in + at);
        else
            memcpy(&word, in + at, room - at);
        for (; word; word &= word - 1)
            ones[++found] = (uint16_t)(8 * at + (unsigned)__builtin_ctzll(word));
    }
    /* The unary part follows the low bits, so a whole word can be read at any of those. */
    for (unsigned first = 0; first < count; first += 4) {
        const unsigned bit = count + first * low;
        const uint64_t four = load64_le(in + bit / 8) >> bit % 8;
        UNROLL
        for (unsigned i = 0; i < 4; i++)
            values[first + i] = (int16_t)(four >> i * low & ((1u << low) - 1));
    }
    int16_t signs[HAWK_N];
    hawk_spread(signs, in, count);
    for (unsigned i = 0; i < count; i++) {
        const uint16_t zeros = (uint16_t)(ones[i + 1] - ones[i] - 1);
        values[i] = (int16_t)((values[i] | zeros << low) ^ -signs[i]);
        all |= zeros;
    }
    if (all >> (high - low))
        return -1;
    assert_between(values, count, -(1 << high), (1 << high) - 1);
    return ones[count] + 1;
}

static int only_zeros_from(int bit, const uint8_t *in, unsigned bytes) {
    unsigned all = 0;
    for (unsigned at = (unsigned)bit / 8; bit >= 0 && at < bytes; at++)
        all |= at == (unsigned)bit / 8 ? in[at] >> bit % 8 : in[at];
    return bit >= 0 && !all;
}

int hawk_encode_key(uint8_t pk[HAWK_PK_BYTES], const int16_t *q00, const int16_t *q01) {
    int16_t shortened[HAWK_N / 2];
    memcpy(shortened, q00, sizeof shortened);
    shortened[0] >>= Q00_DROPPED;
    memset(pk, 0, HAWK_PK_BYTES);
    int bit = encode(pk, HAWK_PK_BYTES - 2, shortened, HAWK_N / 2, HAWK_Q00_LOW, HAWK_Q00_HIGH);
    if (bit < 0)
        return -1;
    for (unsigned i = 0; i < Q00_DROPPED; i++) {
        pk[bit / 8] |= (uint8_t)((q00[0] >> i & 1) << bit % 8);
        bit++;
    }
    const unsigned used = (unsigned)(bit + 7) / 8;
    return -(encode(pk + used, HAWK_PK_BYTES - used, q01, HAWK_N, HAWK_Q01_LOW, HAWK_Q01_HIGH) < 0);
}

int hawk_decode_key(int16_t *q00, int16_t *q01, const uint8_t pk[HAWK_PK_BYTES]) {
    const int bit = decode(q00, HAWK_N / 2, pk, HAWK_PK_BYTES - 2, HAWK_Q00_LOW, HAWK_Q00_HIGH);
    if (bit < 0)
        return -1;
    const int dropped = (pk[bit / 8] | pk[bit / 8 + 1] << 8) >> bit % 8 & ((1 << Q00_DROPPED) - 1);
    const unsigned used = (unsigned)(bit + Q00_DROPPED + 7) / 8, left = HAWK_PK_BYTES - used;
    /* The code has room for 17 bits, and cutting one off would give a key two encodings. */
    const int32_t constant = q00[0] * (1 << Q00_DROPPED) + dropped;
    if (constant < INT16_MIN || constant > INT16_MAX)
        return -1;
    q00[0] = (int16_t)constant;
    const int end = decode(q01, HAWK_N, pk + used, left, HAWK_Q01_LOW, HAWK_Q01_HIGH);
    return only_zeros_from(bit + Q00_DROPPED, pk, used) && only_zeros_from(end, pk + used, left)
               ? 0
               : -1;
}

int hawk_encode_s1(uint8_t out[S1_BYTES], const int16_t *s1) {
    memset(out, 0, S1_BYTES);
    return -(encode(out, S1_BYTES, s1, HAWK_N, HAWK_S1_LOW, HAWK_S1_HIGH) < 0);
}

int hawk_decode_s1(int16_t *s1, const uint8_t in[S1_BYTES]) {
    const int end = decode(s1, HAWK_N, in, S1_BYTES, HAWK_S1_LOW, HAWK_S1_HIGH);
    return only_zeros_from(end, in, S1_BYTES) ? 0 : -1;
}
