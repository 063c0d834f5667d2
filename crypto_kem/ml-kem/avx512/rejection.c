#include "halves.h"

/* All of the block, so that no branch is mispredicted. Its last vector is half full. Compressing
 * into a register is far faster on Zen 4 than into memory. */
unsigned mlk_accept(mlk_entry *out, unsigned count, const uint8_t block[MLK_XOF_BYTES]) {
    UNROLL
    for (unsigned from = 0; from < MLK_XOF_BYTES; from += 48) {
        const int last = from + 48 > MLK_XOF_BYTES;
        const native candidates = (native)fields(block + from - 24 * last, 12, 1);
        const uint32_t kept = _mm512_cmplt_epi16_mask(candidates, (native)EACH(MLK_Q)) &
                              (last ? 0xffff0000 : 0xffffffff);
        _mm512_storeu_si512(out->with_overrun + count,
                            _mm512_mask_compress_epi16(candidates, kept, candidates));
        count += (unsigned)__builtin_popcount(kept);
    }
    return count;
}
