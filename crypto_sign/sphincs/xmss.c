/* One tree of the hypertree (FIPS 205, section 6). */
#include <string.h>

#include "structure.h"

/* Algorithms 9 and 10 in one pass over the tree. */
void spx_xmss_sign(uint8_t *signature, uint8_t node[SPX_N], const spx_signer *signer,
                   const spx_position *position) {
    const spx_leaf chosen = (spx_leaf)position->keypair;
    spx_wots_request request;
    spx_forest tree = {signer,          position, TREE,    1,   SPX_TREE_HEIGHT,
                       spx_wots_leaves, NULL,     &chosen, NULL};
    if (signature) {
        spx_wots_digits(request.digits, node);
        request.signature = signature;
        tree.context = &request;
        tree.paths = signature + SPX_WOTS_BYTES;
    }
    node_batch stack[SPX_TREE_HEIGHT];
    spx_grow_forest(node, &tree, stack);
}

static NEVER_INLINE void climb(uint8_t node[SPX_N], const spx_key *key,
                               const spx_position *position, const uint8_t *path) {
    address_batch address;
    address_init(&address, position, TREE);
    for (unsigned level = 0; level < SPX_TREE_HEIGHT; level++) {
        uint8_t pair[2][SPX_N];
        const unsigned side = position->keypair >> level & 1;
        memcpy(pair[side], node, SPX_N);
        memcpy(pair[!side], path + level * SPX_N, SPX_N);
        INDEX(address.chain_or_height, 0) = level + 1;
        INDEX(address.hash_or_index, 0) = position->keypair >> (level + 1);
        spx_hash_bytes(node, key, &address, (const uint8_t *)pair, 2);
    }
}

/* Algorithm 11. Each hash of the path waits for the one before, so they are serial. */
void spx_xmss_recover(uint8_t node[SPX_N], const spx_key *key, const spx_position *position,
                      const uint8_t signature[SPX_XMSS_BYTES]) {
    spx_wots_recover(node, key, position, signature);
    climb(node, key, position, signature + SPX_WOTS_BYTES);
}
