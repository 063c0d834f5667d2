/* NIST's API over the tree's own. Each function returns 0 for success. */
#ifndef ADAPTER_API_H
#define ADAPTER_API_H

#error "Fill in this adapter: the tree's header, three sizes, and three calls."

#include "randombytes.h" /* all randomness must come from here */

#define CRYPTO_PUBLICKEYBYTES 0
#define CRYPTO_SECRETKEYBYTES 0
#define CRYPTO_BYTES 0

static inline int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return -1;
}

static inline int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const uint8_t *sk) {
    return -1;
}

static inline int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                     size_t mlen, const uint8_t *pk) {
    return -1;
}

#include "sign_attached.h" /* crypto_sign and crypto_sign_open, from those two */

#endif
