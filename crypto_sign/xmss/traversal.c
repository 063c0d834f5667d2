/* XMSS's trees (RFC 8391, 4.1.6 and 4.1.9), on fractal_traversal.h. */
#include "xmss.h"

#define FRACTAL_BAND XMSS_BAND
#define FRACTAL_HEIGHT(layer) XMSS_HEIGHT
#define FRACTAL_LEAF_BITS(layer) (XMSS_H - (layer) * XMSS_HEIGHT)
#define fractal_leaf xmss_leaf
#define fractal_parent xmss_climb
typedef xmss_node fractal_node;
typedef xmss_seeds fractal_seeds;
typedef xmss_band fractal_band;
#include "fractal_traversal.h"

void xmss_climb(xmss_node out, const xmss_node left, const xmss_node right, const xmss_seeds *seeds,
                unsigned layer, uint64_t leaf, unsigned height) {
    xmss_address address = xmss_address_of(layer, leaf, XMSS_HASH_TREE);
    address.chain_or_height += height;
    address.hash_or_index += ((uint32_t)leaf & ((1u << XMSS_HEIGHT) - 1)) >> (height + 1);
    xmss_parent_bytes(out, left, right, seeds->public_seed, &address);
}

void xmss_plant(xmss_band *bands, const xmss_seeds *seeds, unsigned layer) {
    fractal_plant(bands, seeds, layer);
}

void xmss_path(uint8_t *path, const xmss_band *bands, uint64_t leaf) {
    fractal_path(path, bands, XMSS_HEIGHT, leaf);
}

void xmss_root(xmss_node root, const xmss_band *bands, const xmss_seeds *seeds, unsigned layer,
               uint64_t leaf) {
    fractal_root(root, bands, seeds, layer, leaf);
}

void xmss_advance(xmss_band *bands, const xmss_seeds *seeds, unsigned layer, uint64_t leaf) {
    fractal_advance(bands, seeds, layer, leaf);
}
