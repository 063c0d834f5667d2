/* What follows from a parameter set (FIPS 205, sections 5 and 11). family.toml gives SPX_N, SPX_H,
 * SPX_D, SPX_A, SPX_K, the hash, SPX_ROBUST and SPX_FIPS205. A root's own set may give
 * SPX_W too. */
#ifndef SPX_PARAMS_H
#define SPX_PARAMS_H

#include <stdint.h>

#ifndef SPX_W
#define SPX_W 16
#endif
#define SPX_LG_W                                                                                   \
    (2 + (SPX_W > 4) + (SPX_W > 8) + (SPX_W > 16) + (SPX_W > 32) + (SPX_W > 64) + (SPX_W > 128))
#define SPX_LEN1 ((8 * SPX_N + SPX_LG_W - 1) / SPX_LG_W)
#define SPX_CHECKSUM_PASSES(digits) (SPX_LEN1 * (SPX_W - 1LL) >> (digits) * SPX_LG_W != 0)
#define SPX_LEN2 (2 + SPX_CHECKSUM_PASSES(2) + SPX_CHECKSUM_PASSES(3) + SPX_CHECKSUM_PASSES(4))
#define SPX_LEN (SPX_LEN1 + SPX_LEN2)
#define SPX_TREE_HEIGHT (SPX_H / SPX_D)

#define SPX_FORS_DIGEST_BYTES ((SPX_K * SPX_A + 7) / 8)
#define SPX_TREE_INDEX_BYTES ((SPX_H - SPX_TREE_HEIGHT + 7) / 8)
#define SPX_LEAF_INDEX_BYTES ((SPX_TREE_HEIGHT + 7) / 8)
#define SPX_M (SPX_FORS_DIGEST_BYTES + SPX_TREE_INDEX_BYTES + SPX_LEAF_INDEX_BYTES)

#define SPX_WOTS_BYTES (SPX_LEN * SPX_N)
#define SPX_XMSS_BYTES (SPX_WOTS_BYTES + SPX_TREE_HEIGHT * SPX_N)
#define SPX_FORS_TREE_BYTES ((SPX_A + 1) * SPX_N)
#define SPX_FORS_BYTES (SPX_K * SPX_FORS_TREE_BYTES)
#define SPX_BYTES (SPX_N + SPX_FORS_BYTES + SPX_D * SPX_XMSS_BYTES)

/* The standard sets number a tree's leaves in 16 bits, and all of FORS's in 24. */
#define SPX_TALL (SPX_A > 16 || SPX_TREE_HEIGHT > 16)
#if SPX_TALL
typedef uint32_t spx_leaf;
#else
typedef uint16_t spx_leaf;
#endif

_Static_assert(SPX_W == 1 << SPX_LG_W && SPX_LEN < 256, "w is a power of 2 from 4 to 256");
_Static_assert(!SPX_CHECKSUM_PASSES(SPX_LEN2), "the checksum needs more digits");
_Static_assert(SPX_TREE_HEIGHT <= 30 && SPX_K < 256 && (uint64_t)SPX_K << SPX_A <= 1u << 31,
               "leaves are numbered in 31 bits");
_Static_assert(SPX_H - SPX_TREE_HEIGHT <= 64, "trees are numbered in 64 bits");

#endif
