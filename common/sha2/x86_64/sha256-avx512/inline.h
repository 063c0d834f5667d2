#include "ternary_logic.h"

#define SHA2_TERNARY TERNARY_LOGIC
#define SHA2_BITS 32
#define SHA2_WORD sha256_lanes
#define SHA2_FUNCTION sha256_fused
#include "sha2_rounds.h"

#define SHA256_FUSED sha256_fused

#ifndef PQRIG_TRANSLATED
typedef void sha256_chain_routine(sha256_lanes *value, const uint32_t state[8],
                                  const sha256_lanes head[6], unsigned steps);
sha256_chain_routine sha256_avx512_x16_chain_4, sha256_avx512_x16_chain_6,
    sha256_avx512_x16_chain_8;

#define SHA256_CHAIN(value, words, ...)                                                            \
    ((words) == 4   ? sha256_avx512_x16_chain_4                                                    \
     : (words) == 6 ? sha256_avx512_x16_chain_6                                                    \
                    : sha256_avx512_x16_chain_8)(value, __VA_ARGS__)
#endif
