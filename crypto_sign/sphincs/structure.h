/* The parts of a signature. Leaf indices and WOTS+ digits steer this code: they are public, since a
 * verifier computes them from the signature. SK.seed and the chains' values never do. */
#ifndef SPX_STRUCTURE_H
#define SPX_STRUCTURE_H

#include "hash.h"

typedef struct {
    node_batch sk_seed; /* in every lane */
    spx_key key;
} spx_signer;

/* Merkle trees of one height, side by side. Their nodes are numbered across all of them, level by
 * level, as FORS addresses do. */
typedef struct spx_forest {
    const spx_signer *signer;
    const spx_position *position;
    enum address_type type;
    unsigned trees, height;
    /* Computes leaves first, first + 1, ... in the first `count` lanes. */
    void (*leaves)(node_batch *out, const struct spx_forest *forest, uint32_t first,
                   unsigned count);
    const void *context; /* for `leaves` */
    /* Tree t's path from its leaf chosen[t] goes to paths + t * SPX_FORS_TREE_BYTES, unless `paths`
     * is NULL. */
    const spx_leaf *chosen;
    uint8_t *paths;
} spx_forest;

/* Writes each tree's root and path. `stack` is room for `height` batches. */
void spx_grow_forest(uint8_t *roots, const spx_forest *forest, node_batch *stack);

/* The signature that spx_wots_leaves makes on its way, with the key pair at its `position`. */
typedef struct {
    uint8_t digits[SPX_LEN];
    uint8_t *signature;
} spx_wots_request;

void spx_wots_digits(uint8_t digits[SPX_LEN], const uint8_t message[SPX_N]);

/* A forest's `leaves`: WOTS+ public keys. Its context is a spx_wots_request, or NULL. */
void spx_wots_leaves(node_batch *out, const spx_forest *forest, uint32_t first, unsigned count);

/* The functions below replace `node`, the message that is signed, with the public key or root. */
void spx_wots_recover(uint8_t node[SPX_N], const spx_key *key, const spx_position *position,
                      const uint8_t signature[SPX_WOTS_BYTES]);

/* With `signature` NULL, computes the root alone. */
void spx_xmss_sign(uint8_t *signature, uint8_t node[SPX_N], const spx_signer *signer,
                   const spx_position *position);
void spx_xmss_recover(uint8_t node[SPX_N], const spx_key *key, const spx_position *position,
                      const uint8_t signature[SPX_XMSS_BYTES]);

void spx_fors_sign(uint8_t signature[SPX_FORS_BYTES], uint8_t public_key[SPX_N],
                   const spx_signer *signer, const spx_position *position,
                   const uint8_t digest[SPX_FORS_DIGEST_BYTES]);
void spx_fors_recover(uint8_t public_key[SPX_N], const spx_key *key, const spx_position *position,
                      const uint8_t signature[SPX_FORS_BYTES],
                      const uint8_t digest[SPX_FORS_DIGEST_BYTES]);

#endif
