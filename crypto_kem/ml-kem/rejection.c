#include "packing.h"

unsigned mlk_accept(mlk_entry *out, unsigned count, const uint8_t block[MLK_XOF_BYTES]) {
    int16_t *const first = out->with_overrun, *next = first + count;
    for (const uint8_t *in = block; in < block + MLK_XOF_BYTES && next < first + MLK_N; in += 12)
        next = mlk_accept_eight(next, in);
    return (unsigned)(next - first);
}
