/* RFC 8391, section 5, and SP 800-208, section 5. The manifest gives XMSS_N, XMSS_H, XMSS_D, the
 * hash, and the two parts of the OID. */
#ifndef XMSS_PARAMS_H
#define XMSS_PARAMS_H

#define XMSS_OID (XMSS_D == 1 ? 3 * XMSS_FUNCTION + XMSS_SHAPE : 8 * XMSS_FUNCTION + XMSS_SHAPE)
#define XMSS_DOMAIN_BYTES (XMSS_N == 24 ? 4 : XMSS_N)
#define XMSS_W 16
#define XMSS_LEN (2 * XMSS_N + 3)
#define XMSS_WOTS_BYTES (XMSS_LEN * XMSS_N)
#define XMSS_HEIGHT (XMSS_H / XMSS_D) /* of one tree */
#define XMSS_INDEX_BYTES (XMSS_D == 1 ? 4 : (XMSS_H + 7) / 8)
#define XMSS_LAYER_BYTES (XMSS_WOTS_BYTES + XMSS_HEIGHT * XMSS_N)

/* See fractal_traversal.h. */
#define XMSS_BAND (XMSS_HEIGHT % 5 ? 4 : 5)
#define XMSS_BANDS (XMSS_HEIGHT / XMSS_BAND)

#include <stdint.h>

typedef uint8_t xmss_node[XMSS_N];

typedef struct {
    xmss_node subtrees[2][2 << XMSS_BAND];
    xmss_node waiting[XMSS_HEIGHT];
} xmss_band;

/* Bytes only, so that a key is the same on every processor. */
typedef struct {
    uint8_t oid[4], index[8]; /* big-endian; the index is that of the next signature */
    xmss_node secret_seed, prf_key, root, public_seed;
    xmss_band bands[XMSS_D][XMSS_BANDS];
#if XMSS_D > 1
    uint8_t signed_roots[XMSS_D - 1][XMSS_WOTS_BYTES]; /* of each layer, by the one above */
#endif
} xmss_secret_key;

#endif
