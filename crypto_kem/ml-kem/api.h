/* ML-KEM. Every call returns 0 on success and -1 otherwise, and writes no output if it fails.
 * Arguments do not overlap. */
#ifndef MLK_API_H
#define MLK_API_H

#include <stdint.h>

#include "params.h"

#define CRYPTO_ALGNAME "ML-KEM"
#define CRYPTO_PUBLICKEYBYTES MLK_EK_BYTES
#define CRYPTO_SECRETKEYBYTES MLK_DK_BYTES
#define CRYPTO_CIPHERTEXTBYTES MLK_C_BYTES
#define CRYPTO_BYTES MLK_SEED_BYTES
#define CRYPTO_KEYPAIRCOINBYTES (2 * MLK_SEED_BYTES) /* d, then z */
#define CRYPTO_ENCCOINBYTES MLK_SEED_BYTES

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);

/* These refuse a key with a coefficient that is not below q (FIPS 203, 7.2). */
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins);

/* This refuses a key whose hash is wrong (7.3). A wrong ciphertext is rejected implicitly: the call
 * succeeds, with another secret. */
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#ifdef PQRIG_EXPANDS_KEYS
#define CRYPTO_EXPANDEDKEYBYTES MLK_EXPANDED_DK_BYTES
#define CRYPTO_EXPANDEDPUBLICKEYBYTES MLK_EXPANDED_EK_BYTES

/* For many uses of one key, which is checked when it is expanded. An expanded key is as secret as
 * the key, must be aligned to 64 bytes, and suits only the implementation that made it. After a
 * refusal it is undefined. */
int crypto_kem_expand_public_key(uint8_t *expanded, const uint8_t *pk);
int crypto_kem_expand_key(uint8_t *expanded, const uint8_t *sk);
int crypto_kem_enc_expanded(uint8_t *ct, uint8_t *ss, const uint8_t *expanded);
int crypto_kem_enc_expanded_derand(uint8_t *ct, uint8_t *ss, const uint8_t *expanded,
                                   const uint8_t *coins);
int crypto_kem_dec_expanded(uint8_t *ss, const uint8_t *ct, const uint8_t *expanded);
#endif

#endif
