/* RFC 8391, 4.1 and 4.2. */
#include "api.h"
#include "xmss.h"

#include "crypto_declassify.h"
#include "sign_options.h"
#include "wipe.h"

#define CAPACITY ((uint64_t)1 << XMSS_H)
/* More stack than xmss_hash_bytes keeps its input in, and less than a leaf takes. */
#define HASH_BYTES_FRAMES XMSS_WOTS_BYTES

static void seeds_init(xmss_seeds *seeds, const xmss_node public_seed, const uint8_t *secret_seed) {
    seeds->public_seed = public_seed;
    xmss_key_init(&seeds->public_key, XMSS_PRF, public_seed);
    if (secret_seed)
        xmss_key_init(&seeds->secret, XMSS_PRF_KEYGEN, secret_seed);
}

/* Has each of the lowest so many layers' roots signed by the layer above, for signature `index`. */
static void sign_roots(xmss_secret_key *key, const xmss_seeds *seeds, uint64_t index,
                       unsigned layers) {
    for (unsigned layer = 0; XMSS_D > 1 && layer < layers; layer++) {
        xmss_node root;
        xmss_root(root, key->bands[layer], seeds, layer, index);
        crypto_declassify(root, sizeof root);
#if XMSS_D > 1
        xmss_wots_sign(key->signed_roots[layer], root, seeds, layer + 1, index >> XMSS_HEIGHT);
#endif
        index >>= XMSS_HEIGHT;
    }
}

/* Algorithms 10 and 15. */
static int keygen(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    xmss_secret_key *const key = (xmss_secret_key *)sk;
    xmss_seeds seeds;
    memset(key, 0, sizeof *key);
    store32_be(key->oid, XMSS_OID);
    memcpy(key->secret_seed, seed, XMSS_N);
    memcpy(key->prf_key, seed + XMSS_N, XMSS_N);
    memcpy(key->public_seed, seed + 2 * XMSS_N, XMSS_N);
    seeds_init(&seeds, key->public_seed, key->secret_seed);
    for (unsigned layer = 0; layer < XMSS_D; layer++)
        xmss_plant(key->bands[layer], &seeds, layer);
    sign_roots(key, &seeds, 0, XMSS_D - 1);
    xmss_root(key->root, key->bands[XMSS_D - 1], &seeds, XMSS_D - 1, 0);
    memcpy(pk, key->oid, 4);
    memcpy(pk + 4, key->root, XMSS_N);
    memcpy(pk + 4 + XMSS_N, key->public_seed, XMSS_N);
    wipe(&seeds.secret, sizeof seeds.secret);
    return 0;
}

int crypto_sign_seed_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    return call_with_secrets(keygen, pk, sk, seed);
}

#include "sign_random_keypair.h"

uint64_t crypto_sign_remaining(const uint8_t *sk) {
    const xmss_secret_key *const key = (const xmss_secret_key *)sk;
    crypto_declassify(key, sizeof key->oid + sizeof key->index);
    const uint64_t index = load64_be(key->index);
    return load32_be(key->oid) == XMSS_OID && index < CAPACITY ? CAPACITY - index : 0;
}

/* M' of Algorithm 12. */
static void digest_of(xmss_node digest, const xmss_node r, const xmss_node root, uint64_t index,
                      const uint8_t *m, size_t mlen) {
    uint8_t key[3 * XMSS_N] = {0};
    memcpy(key, r, XMSS_N);
    memcpy(key + XMSS_N, root, XMSS_N);
    store64_be(key + sizeof key - 8, index);
    xmss_hash_bytes(digest, XMSS_H_MSG, key, sizeof key, m, mlen);
}

/* Makes the key ready for the signature after `index`. A key that is used up loses its secrets. */
static void advance(xmss_secret_key *key, const xmss_seeds *seeds, uint64_t index) {
    if (index + 1 == CAPACITY) {
        memset(key->secret_seed, 0, XMSS_N);
        memset(key->prf_key, 0, XMSS_N);
        return;
    }
    unsigned layer = 0;
    do {
        xmss_advance(key->bands[layer], seeds, layer, index >> layer * XMSS_HEIGHT);
        layer++;
    } while (layer < XMSS_D && (index + 1) % ((uint64_t)1 << layer * XMSS_HEIGHT) == 0);
    sign_roots(key, seeds, index + 1, layer - 1);
}

/* Algorithms 12 and 16. */
static int sign_with(uint8_t *sig, const uint8_t *m, size_t mlen, const sign_options *options,
                     message_formatter *format, uint8_t *sk) {
    (void)options;
    (void)format;
    xmss_secret_key *const key = (xmss_secret_key *)sk;
    if (!crypto_sign_remaining(sk))
        return -1;
    const uint64_t index = load64_be(key->index);
    store64_be(key->index, index + 1);

    uint8_t counter[32] = {0};
    xmss_node r, digest;
    xmss_seeds seeds;
    store64_be(counter + 24, index);
    xmss_hash_bytes(r, XMSS_PRF, key->prf_key, XMSS_N, counter, sizeof counter);
    wipe_stack(HASH_BYTES_FRAMES);
    digest_of(digest, r, key->root, index, m, mlen);
    crypto_declassify(digest, sizeof digest);
    memcpy(sig, counter + sizeof counter - XMSS_INDEX_BYTES, XMSS_INDEX_BYTES);
    sig += XMSS_INDEX_BYTES;
    memcpy(sig, r, XMSS_N);
    sig += XMSS_N;
    seeds_init(&seeds, key->public_seed, key->secret_seed);
    xmss_wots_sign(sig, digest, &seeds, 0, index);
    for (unsigned layer = 0; layer < XMSS_D; layer++) {
#if XMSS_D > 1
        if (layer)
            memcpy(sig, key->signed_roots[layer - 1], XMSS_WOTS_BYTES);
#endif
        xmss_path(sig + XMSS_WOTS_BYTES, key->bands[layer], index >> layer * XMSS_HEIGHT);
        sig += XMSS_LAYER_BYTES;
    }
    advance(key, &seeds, index);
    wipe(&seeds.secret, sizeof seeds.secret);
    return 0;
}

/* Algorithms 13, 14 and 17. */
static int verify_with(const uint8_t *sig, const uint8_t *m, size_t mlen,
                       const sign_options *options, message_formatter *format, const uint8_t *pk) {
    (void)options;
    (void)format;
    uint64_t leaf = 0;
    for (unsigned i = 0; i < XMSS_INDEX_BYTES; i++)
        leaf = leaf << 8 | *sig++;
    if (load32_be(pk) != XMSS_OID || leaf >= CAPACITY)
        return -1;
    xmss_node node;
    xmss_seeds seeds;
    digest_of(node, sig, pk + 4, leaf, m, mlen);
    seeds_init(&seeds, pk + 4 + XMSS_N, NULL);
    sig += XMSS_N;
    for (unsigned layer = 0; layer < XMSS_D; layer++) {
        xmss_recover_leaf(node, sig, &seeds, layer, leaf);
        sig += XMSS_WOTS_BYTES;
        for (unsigned height = 0; height < XMSS_HEIGHT; height++) {
            const int is_right = leaf >> height & 1;
            xmss_climb(node, is_right ? sig : node, is_right ? node : sig, &seeds, layer, leaf,
                       height);
            sig += XMSS_N;
        }
        leaf >>= XMSS_HEIGHT;
    }
    return memcmp(node, pk + 4, XMSS_N) ? -1 : 0;
}

#include "sign_fixed_length.h"
