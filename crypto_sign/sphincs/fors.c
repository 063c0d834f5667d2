/* FORS (FIPS 205, section 8), batched across its trees. */
#include "structure.h"

/* FIPS 205 reads the digest, and each index, from the most significant bit (Algorithm 4). SPHINCS+
 * v3.1 reads both from the least significant. */
static void choose_leaves(spx_leaf chosen[SPX_K], const uint8_t digest[SPX_FORS_DIGEST_BYTES]) {
    __typeof__(__builtin_choose_expr(SPX_TALL, (uint64_t)0, (uint32_t)0)) buffer = 0;
    for (unsigned tree = 0, bits = 0; tree < SPX_K; tree++) {
        for (; bits < SPX_A; bits += 8) {
            buffer =
                SPX_FIPS205 ? buffer << 8 | *digest : buffer | (__typeof__(buffer))*digest << bits;
            digest++;
        }
        bits -= SPX_A;
        chosen[tree] = (SPX_FIPS205 ? buffer >> bits : buffer) & ((1u << SPX_A) - 1);
        if (!SPX_FIPS205)
            buffer >>= SPX_A;
    }
}

static void compress_roots(uint8_t public_key[SPX_N], const spx_key *key,
                           const spx_position *position, const uint8_t roots[SPX_K * SPX_N]) {
    address_batch address;
    address_init(&address, position, FORS_ROOTS);
    spx_hash_bytes(public_key, key, &address, roots, SPX_K);
}

/* Algorithm 15, lines 1 to 5. A chosen leaf's secret goes just before its tree's path (Algorithm
 * 16, line 4). */
static void fors_leaves(node_batch *out, const spx_forest *forest, uint32_t first, unsigned count) {
    address_batch address;
    address_init(&address, forest->position, FORS_PRF);
    count_from(&address.hash_or_index, first);
    *out = forest->signer->sk_seed;
    spx_prf(out, &forest->signer->key, &address);
    for (uint32_t tree = first >> SPX_A; tree <= (first + count - 1) >> SPX_A; tree++) {
        const uint32_t lane = (tree << SPX_A | forest->chosen[tree]) - first;
        if (lane < count)
            node_store(forest->paths + tree * SPX_FORS_TREE_BYTES - SPX_N, out, lane);
    }
    address.type = FORS_TREE;
    spx_chain(out, &forest->signer->key, &address, 1);
}

/* Algorithm 16, and the public key from the same pass. */
void spx_fors_sign(uint8_t signature[SPX_FORS_BYTES], uint8_t public_key[SPX_N],
                   const spx_signer *signer, const spx_position *position,
                   const uint8_t digest[SPX_FORS_DIGEST_BYTES]) {
    spx_leaf chosen[SPX_K];
    uint8_t roots[SPX_K * SPX_N];
    node_batch stack[SPX_A];
    choose_leaves(chosen, digest);
    const spx_forest forest = {signer, position, FORS_TREE,        SPX_K, SPX_A, fors_leaves,
                               NULL,   chosen,   signature + SPX_N};
    spx_grow_forest(roots, &forest, stack);
    compress_roots(public_key, &signer->key, position, roots);
}

/* Algorithm 17, with a tree in each lane. */
void spx_fors_recover(uint8_t public_key[SPX_N], const spx_key *key, const spx_position *position,
                      const uint8_t signature[SPX_FORS_BYTES],
                      const uint8_t digest[SPX_FORS_DIGEST_BYTES]) {
    spx_leaf chosen[SPX_K];
    uint8_t roots[SPX_K * SPX_N];
    choose_leaves(chosen, digest);
    for (unsigned first = 0; first < SPX_K; first += SPX_LANES) {
        const uint8_t *trees = signature + first * SPX_FORS_TREE_BYTES;
        node_batch nodes = {0}, pair[2] = {0};
        address_batch address;
        address_init(&address, position, FORS_TREE);
        address.lanes = lanes_for(SPX_K - first);
        for (unsigned lane = 0; lane < address.lanes; lane++) {
            INDEX(address.hash_or_index, lane) = (first + lane) << SPX_A | chosen[first + lane];
            node_load(&nodes, lane, trees + lane * SPX_FORS_TREE_BYTES);
        }
        spx_chain(&nodes, key, &address, 1);
        for (unsigned level = 1; level <= SPX_A; level++) {
            for (unsigned lane = 0; lane < address.lanes; lane++) {
                const unsigned side = INDEX(address.hash_or_index, lane) & 1;
                node_copy(&pair[side], lane, &nodes, lane);
                node_load(&pair[!side], lane, trees + lane * SPX_FORS_TREE_BYTES + level * SPX_N);
            }
            address.chain_or_height += 1;
            address.hash_or_index >>= 1;
            spx_hash_nodes(&nodes, key, &address, pair, 2);
        }
        for (unsigned lane = 0; lane < address.lanes; lane++)
            node_store(roots + (first + lane) * SPX_N, &nodes, lane);
    }
    compress_roots(public_key, key, position, roots);
}
