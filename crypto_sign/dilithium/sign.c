/* The API, and the hashes of seeds and messages (FIPS 204, sections 5 and 6). */
#include "api.h"

#include "crypto_declassify.h"
#include "fips202.h"
#include "internal.h"
#include "keccak_serial.h"
#include "randombytes.h"
#include "rounding.h"
#include "wipe.h"

/* Algorithm 6. */
static int keypair_from(uint8_t *pk, uint8_t *sk, const uint8_t xi[MLD_SEED_BYTES]) {
    uint8_t seeds[2 * MLD_SEED_BYTES + MLD_MU_BYTES]; /* rho, rho' and K */
    memcpy(seeds, xi, MLD_SEED_BYTES);
    seeds[MLD_SEED_BYTES] = MLD_K;
    seeds[MLD_SEED_BYTES + 1] = MLD_L;
    keccak_hash(KECCAK_SHAKE256, seeds, sizeof seeds, seeds,
                MLD_SEED_BYTES + (MLD_FIPS204 ? 2 : 0));
    crypto_declassify(seeds, MLD_SEED_BYTES);
    memcpy(pk, seeds, MLD_SEED_BYTES);
    memcpy(sk, seeds, MLD_SEED_BYTES);
    memcpy(sk + MLD_SK_KEY, seeds + MLD_SEED_BYTES + MLD_MU_BYTES, MLD_SEED_BYTES);
    mld_make_keys(pk, sk, seeds + MLD_SEED_BYTES);
#ifndef PQRIG_EXPANDS_KEYS
    shake256(sk + MLD_SK_TR, MLD_TR_BYTES, pk, MLD_PK_BYTES);
#endif
    wipe(seeds, sizeof seeds);
    return 0;
}

int crypto_sign_seed_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    return call_with_secrets(keypair_from, pk, sk, seed);
}

/* Algorithm 1. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return randombytes(sk, CRYPTO_SEEDBYTES) ? -1 : crypto_sign_seed_keypair(pk, sk, sk);
}

void mld_mu(uint8_t mu[MLD_MU_BYTES], const uint8_t tr[MLD_TR_BYTES], const mld_message *message) {
    if (message->mu) {
        memcpy(mu, message->mu, MLD_MU_BYTES);
        return;
    }
    shake256incctx hash;
    shake256_inc_init(&hash);
    shake256_inc_absorb(&hash, tr, MLD_TR_BYTES);
    for (unsigned i = 0; i < MESSAGE_PIECES; i++)
        shake256_inc_absorb(&hash, message->pieces.piece[i].data, message->pieces.piece[i].bytes);
    shake256_inc_finalize(&hash);
    shake256_inc_squeeze(mu, MLD_MU_BYTES, &hash);
}

static int read_message(mld_message *message, const uint8_t *m, size_t mlen,
                        const sign_options *options, message_formatter *format) {
    message->mu = options->interface == SIGN_EXTERNAL_MU ? m : NULL;
    if (message->mu)
        return mlen == MLD_MU_BYTES && options->context_bytes == 0 ? 0 : -1;
    return format(&message->pieces, m, mlen, options);
}

/* Algorithm 7, lines 6 and 7. Its frame is gone before the attempts begin. */
static NEVER_INLINE int seed_masks(uint8_t mu[MLD_MU_BYTES], uint8_t rho_double_prime[MLD_MU_BYTES],
                                   const uint8_t *m, size_t mlen, const sign_options *options,
                                   message_formatter *format, const uint8_t *sk) {
    enum { RND_BYTES = MLD_FIPS204 ? 32 : 0 };
    uint8_t input[MLD_SEED_BYTES + RND_BYTES + MLD_MU_BYTES] = {0}, *rnd = input + MLD_SEED_BYTES;
    mld_message message;
    if (read_message(&message, m, mlen, options, format))
        return -1;
    if (MLD_FIPS204 && !options->deterministic) {
        if (options->randomness)
            memcpy(rnd, options->randomness, RND_BYTES);
        else if (randombytes(rnd, RND_BYTES))
            return -1;
    }
    mld_mu(mu, sk + MLD_SK_TR, &message);
    memcpy(input, sk + MLD_SK_KEY, MLD_SEED_BYTES);
    memcpy(rnd + RND_BYTES, mu, MLD_MU_BYTES);
    keccak_hash(KECCAK_SHAKE256, rho_double_prime, MLD_MU_BYTES, input, sizeof input);
    wipe(input, sizeof input);
    return 0;
}

/* Algorithms 2 and 4. */
ALWAYS_INLINE int sign_by(__typeof__(mld_sign) *sign, uint8_t *sig, const uint8_t *m, size_t mlen,
                          const sign_options *options, message_formatter *format,
                          const uint8_t *sk) {
    uint8_t mu[MLD_MU_BYTES], rho_double_prime[MLD_MU_BYTES];
    if (seed_masks(mu, rho_double_prime, m, mlen, options, format, sk))
        return -1;
    crypto_declassify(sk, MLD_SEED_BYTES); /* rho */
    const int status = sign(sig, mu, rho_double_prime, sk);
    if (status)
        memset(sig, 0, CRYPTO_BYTES);
    wipe(rho_double_prime, sizeof rho_double_prime);
    return status;
}

/* Algorithms 3 and 5. */
ALWAYS_INLINE int verify_by(__typeof__(mld_verify) *verify, const uint8_t *sig, const uint8_t *m,
                            size_t mlen, const sign_options *options, message_formatter *format,
                            const uint8_t *pk) {
    mld_message message;
    if (read_message(&message, m, mlen, options, format) ||
        !mld_hints_are_canonical(sig + MLD_SIG_HINTS))
        return -1;
    return verify(sig, &message, pk);
}

static int sign_with(uint8_t *sig, const uint8_t *m, size_t mlen, const sign_options *options,
                     message_formatter *format, const uint8_t *sk) {
    return sign_by(mld_sign, sig, m, mlen, options, format, sk);
}

static int verify_with(const uint8_t *sig, const uint8_t *m, size_t mlen,
                       const sign_options *options, message_formatter *format, const uint8_t *pk) {
    return verify_by(mld_verify, sig, m, mlen, options, format, pk);
}

#include "sign_fixed_length.h"

#ifdef PQRIG_EXPANDS_KEYS
static int expand_key(uint8_t *expanded, const uint8_t *sk) {
    crypto_declassify(sk, MLD_SEED_BYTES); /* rho */
    const int status = mld_expand_secret_key(expanded, sk);
    if (status)
        memset(expanded, 0, CRYPTO_EXPANDEDKEYBYTES);
    return status;
}

int crypto_sign_expand_key(uint8_t *expanded, const uint8_t *sk) {
    return call_with_secrets(expand_key, expanded, sk);
}

int crypto_sign_expand_public_key(uint8_t *expanded, const uint8_t *pk) {
    mld_expand_public_key(expanded, pk);
    return 0;
}

static int sign_expanded_with(uint8_t *sig, const uint8_t *m, size_t mlen,
                              const sign_options *options, message_formatter *format,
                              const uint8_t *expanded) {
    return sign_by(mld_sign_expanded, sig, m, mlen, options, format, expanded);
}

static int verify_expanded_with(const uint8_t *sig, const uint8_t *m, size_t mlen,
                                const sign_options *options, message_formatter *format,
                                const uint8_t *expanded) {
    return verify_by(mld_verify_expanded, sig, m, mlen, options, format, expanded);
}

#include "sign_expanded.h"
#endif
