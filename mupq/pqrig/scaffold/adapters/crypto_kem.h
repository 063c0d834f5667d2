/* NIST's API over the tree's own. Each function returns 0 for success. */
#ifndef ADAPTER_API_H
#define ADAPTER_API_H

#error "Fill in this adapter: the tree's header, four sizes, and three calls."

#include "randombytes.h" /* all randomness must come from here */

#define CRYPTO_PUBLICKEYBYTES 0
#define CRYPTO_SECRETKEYBYTES 0
#define CRYPTO_CIPHERTEXTBYTES 0
#define CRYPTO_BYTES 0

static inline int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    return -1;
}

static inline int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return -1;
}

static inline int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return -1;
}

#endif
