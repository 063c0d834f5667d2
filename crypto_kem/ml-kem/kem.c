/* FIPS 203, section 7: the calls of api.h. */
#include "api.h"
#include "internal.h"

#include "randombytes.h"
#include "wipe.h"

typedef int encapsulation(uint8_t *ct, uint8_t *ss, const uint8_t *key, const uint8_t *coins);

int crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    return call_with_secrets(mlk_keygen, pk, sk, coins, coins + MLK_SEED_BYTES);
}

/* Algorithm 19. */
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t coins[CRYPTO_KEYPAIRCOINBYTES];
    const int status =
        randombytes(coins, sizeof coins) ? -1 : crypto_kem_keypair_derand(pk, sk, coins);
    wipe(coins, sizeof coins);
    return status;
}

/* Algorithm 20. */
static int with_fresh_coins(encapsulation *call, uint8_t *ct, uint8_t *ss, const uint8_t *key) {
    uint8_t coins[CRYPTO_ENCCOINBYTES];
    const int status = randombytes(coins, sizeof coins) ? -1 : call(ct, ss, key, coins);
    wipe(coins, sizeof coins);
    return status;
}

int crypto_kem_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins) {
    return call_with_secrets(mlk_encaps, ct, ss, pk, coins);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return with_fresh_coins(crypto_kem_enc_derand, ct, ss, pk);
}

/* Algorithm 21. */
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return call_with_secrets(mlk_decaps, ss, ct, sk);
}

#ifdef PQRIG_EXPANDS_KEYS
int crypto_kem_expand_public_key(uint8_t *expanded, const uint8_t *pk) {
    return mlk_expand_ek(expanded, pk);
}

int crypto_kem_expand_key(uint8_t *expanded, const uint8_t *sk) {
    return call_with_secrets(mlk_expand_dk, expanded, sk);
}

int crypto_kem_enc_expanded_derand(uint8_t *ct, uint8_t *ss, const uint8_t *expanded,
                                   const uint8_t *coins) {
    return call_with_secrets(mlk_encaps_expanded, ct, ss, expanded, coins);
}

int crypto_kem_enc_expanded(uint8_t *ct, uint8_t *ss, const uint8_t *expanded) {
    return with_fresh_coins(crypto_kem_enc_expanded_derand, ct, ss, expanded);
}

int crypto_kem_dec_expanded(uint8_t *ss, const uint8_t *ct, const uint8_t *expanded) {
    return call_with_secrets(mlk_decaps_expanded, ss, ct, expanded);
}
#endif
