#ifndef API_H
#define API_H

#include <stdint.h>

#define CRYPTO_ALGNAME "Toy LWE"
#define CRYPTO_PUBLICKEYBYTES (32 + 2 * 32 * 8)
#define CRYPTO_SECRETKEYBYTES (32 + CRYPTO_PUBLICKEYBYTES)
#define CRYPTO_CIPHERTEXTBYTES (2 * 8 * (32 + 8))
#define CRYPTO_BYTES 32

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#endif
