/* Key generation, signing and verification (FIPS 205, sections 7, 9 and 10). */
#include <string.h>

#include "api.h"
#include "crypto_declassify.h"
#include "randombytes.h"
#include "structure.h"
#include "wipe.h"

#define SK_PRF(sk) ((sk) + SPX_N)
#define PUBLIC_KEY(sk) ((sk) + 2 * SPX_N)
#define PK_ROOT(pk) ((pk) + SPX_N)

static void signer_init(spx_signer *signer, const uint8_t sk[CRYPTO_SEEDBYTES]) {
    memset(&signer->sk_seed, 0, sizeof signer->sk_seed);
    for (unsigned lane = 0; lane < SPX_LANES; lane++)
        node_load(&signer->sk_seed, lane, sk);
    spx_key_init(&signer->key, PUBLIC_KEY(sk));
}

/* The low `bits` bits, at most 64, of a big-endian number. */
static uint64_t low_bits(const uint8_t *in, unsigned bits) {
    uint64_t value = 0;
    for (unsigned i = 0; i < (bits + 7) / 8; i++)
        value = value << 8 | in[i];
    return bits ? value & UINT64_MAX >> (64 - bits) : 0;
}

/* Algorithm 19, lines 7 to 10. */
static spx_position bottom_position(const uint8_t digest[SPX_M]) {
    const uint8_t *tree = digest + SPX_FORS_DIGEST_BYTES, *leaf = tree + SPX_TREE_INDEX_BYTES;
    return (spx_position){.tree = low_bits(tree, SPX_H - SPX_TREE_HEIGHT),
                          .keypair = (uint32_t)low_bits(leaf, SPX_TREE_HEIGHT)};
}

/* Algorithm 12, lines 7 to 9. */
static void next_layer(spx_position *position) {
    position->keypair = position->tree & ((1u << SPX_TREE_HEIGHT) - 1);
    position->tree >>= SPX_TREE_HEIGHT;
    position->layer++;
}

/* Algorithm 18. */
static int keygen_internal(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    const spx_position top = {.layer = SPX_D - 1};
    spx_signer signer;
    memmove(sk, seed, CRYPTO_SEEDBYTES);
    signer_init(&signer, sk);
    spx_xmss_sign(NULL, PK_ROOT(PUBLIC_KEY(sk)), &signer, &top);
    memmove(pk, PUBLIC_KEY(sk), CRYPTO_PUBLICKEYBYTES);
    wipe(&signer.sk_seed, sizeof signer.sk_seed);
    return 0;
}

int crypto_sign_seed_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    return call_with_secrets(keygen_internal, pk, sk, seed);
}

/* Algorithm 21. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return randombytes(sk, CRYPTO_SEEDBYTES) ? -1 : crypto_sign_seed_keypair(pk, sk, sk);
}

/* Algorithm 19, lines 2 to 5. Its frame is gone before the trees are built. */
static NEVER_INLINE int digest_to_sign(uint8_t r[SPX_N], uint8_t digest[SPX_M], const spx_key *key,
                                       const uint8_t *m, size_t mlen, const sign_options *options,
                                       message_formatter *format, const uint8_t *sk) {
    formatted_message message;
    uint8_t drawn[SPX_N];
    const uint8_t *opt_rand = options->deterministic ? PUBLIC_KEY(sk) : options->randomness;
    if (format(&message, m, mlen, options) || (!opt_rand && randombytes(drawn, SPX_N)))
        return -1;
    spx_prf_msg(r, key, SK_PRF(sk), opt_rand ? opt_rand : drawn, &message);
    wipe(drawn, sizeof drawn);
    spx_h_msg(digest, key, r, PUBLIC_KEY(sk), &message);
    return 0;
}

/* Algorithms 19 and 12. */
static int sign_with(uint8_t *sig, const uint8_t *m, size_t mlen, const sign_options *options,
                     message_formatter *format, const uint8_t *sk) {
    uint8_t node[SPX_N], digest[SPX_M];
    spx_signer signer;
    signer_init(&signer, sk);
    const int status = digest_to_sign(node, digest, &signer.key, m, mlen, options, format, sk);
    if (status == 0) {
        /* A verifier recomputes the digest and every root. */
        crypto_declassify(digest, sizeof digest);
        spx_position position = bottom_position(digest);
        memcpy(sig, node, SPX_N);
        spx_fors_sign(sig + SPX_N, node, &signer, &position, digest);
        for (sig += SPX_N + SPX_FORS_BYTES; position.layer < SPX_D; sig += SPX_XMSS_BYTES) {
            crypto_declassify(node, sizeof node);
            spx_xmss_sign(sig, node, &signer, &position);
            next_layer(&position);
        }
    }
    wipe(&signer.sk_seed, sizeof signer.sk_seed);
    return status;
}

/* Algorithm 20, line 8. */
static NEVER_INLINE int digest_to_verify(uint8_t digest[SPX_M], const spx_key *key,
                                         const uint8_t r[SPX_N], const uint8_t *m, size_t mlen,
                                         const sign_options *options, message_formatter *format,
                                         const uint8_t *pk) {
    formatted_message message;
    if (format(&message, m, mlen, options))
        return -1;
    spx_h_msg(digest, key, r, pk, &message);
    return 0;
}

/* Algorithms 20 and 13. */
static int verify_with(const uint8_t *sig, const uint8_t *m, size_t mlen,
                       const sign_options *options, message_formatter *format, const uint8_t *pk) {
    uint8_t node[SPX_N], digest[SPX_M];
    spx_key key;
    spx_key_init(&key, pk);
    if (digest_to_verify(digest, &key, sig, m, mlen, options, format, pk))
        return -1;
    spx_position position = bottom_position(digest);
    spx_fors_recover(node, &key, &position, sig + SPX_N, digest);
    for (sig += SPX_N + SPX_FORS_BYTES; position.layer < SPX_D; sig += SPX_XMSS_BYTES) {
        spx_xmss_recover(node, &key, &position, sig);
        next_layer(&position);
    }
    return memcmp(node, PK_ROOT(pk), SPX_N) ? -1 : 0;
}

#include "sign_fixed_length.h"
