/* The batched compression functions on lane vectors, for schemes that build their blocks word by
 * word and keep data in words from one hash to the next.
 *
 * A SHA-256 backend's `inline` header may define any of these:
 *   SHA256_FUSED(state, block)
 *     the compression on a sha256_lanes[8] and a sha256_lanes[16], as code that the compiler can
 *     prune
 *   SHA256_CHAIN(value, words, state, head, steps)
 *     a chain of FIPS 205, 11.2. `steps` times, at least once, the 4, 6 or 8 words of `value`
 * become the start of the hash of one block, 22 bytes of `head` and `value`. That block has given
 *     the uint32_t[8] `state`. The head's last two bytes count the steps, and are the upper half
 *     of head[5], whose lower half is zero.
 *   SHA256_LMS_CHAIN(value, words, block, steps)
 *     a chain of RFC 8554, with values of 6 or 8 words. `block` is the first step's, with zeros in
 *     place of the value. Lanes differ only in its word 5, where one byte counts the steps. */
#ifndef PQRIG_SHA2_BLOCK_H
#define PQRIG_SHA2_BLOCK_H

#include "sha2_backend.h"

#if defined(SHA256_BATCH_INLINE) && USE_FUSED_ROUTINES
#include SHA256_BATCH_INLINE
#endif

void sha256_lanes_compress(sha256_lanes state[8], const sha256_lanes block[16]);
void sha512_lanes_compress(sha512_lanes state[8], const sha512_lanes block[16]);

/* Inlined where the backend allows: words that are constant, or the same all through a loop, then
 * cost less. Each use may add 20 KiB of code, so keep it for the hottest loop. */
ALWAYS_INLINE void sha256_lanes_compress_fused(sha256_lanes state[8],
                                               const sha256_lanes block[16]) {
#ifdef SHA256_FUSED
    SHA256_FUSED(state, block);
#else
    sha256_lanes_compress(state, block);
#endif
}

#endif
