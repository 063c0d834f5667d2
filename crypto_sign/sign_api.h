/* The NIST signature API, for a family's api.h to include. With PQRIG_SIGN_OPTIONS defined, also
 * the calls that take a context or the options of sign_options.h. */
#ifndef PQRIG_SIGN_API_H
#define PQRIG_SIGN_API_H

#include <stddef.h>
#include <stdint.h>

#ifdef CRYPTO_STATEFUL
/* Signing updates the key. This is how many signatures it has left. */
#define SIGNING_KEY uint8_t
uint64_t crypto_sign_remaining(const uint8_t *sk);
#else
#define SIGNING_KEY const uint8_t
#endif

int crypto_sign_seed_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed);
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          SIGNING_KEY *sk);
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk);
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, SIGNING_KEY *sk);
/* Leaves `m` alone and sets *mlen to 0 unless the signature is valid. */
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);

#ifdef CRYPTO_EXPANDEDKEYBYTES
/* For many signatures with one key. An expanded key is as secret as the key, must be aligned to 64
 * bytes, and suits only the implementation that made it. */
int crypto_sign_expand_key(uint8_t *expanded, const uint8_t *sk);
int crypto_sign_signature_expanded(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                   const uint8_t *expanded);
int crypto_sign_expanded(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                         const uint8_t *expanded);
#endif

#ifdef CRYPTO_EXPANDEDPUBLICKEYBYTES
/* The same for many verifications. */
int crypto_sign_expand_public_key(uint8_t *expanded, const uint8_t *pk);
int crypto_sign_verify_expanded(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                                const uint8_t *expanded);
int crypto_sign_open_expanded(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                              const uint8_t *expanded);
#endif

#ifdef PQRIG_SIGN_OPTIONS
#include "sign_options.h"

int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                              const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                    size_t ctxlen, const uint8_t *sk);
int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                         const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

int crypto_sign_signature_with(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                               const sign_options *options, const uint8_t *sk);
int crypto_sign_verify_with(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                            const sign_options *options, const uint8_t *pk);
#ifdef CRYPTO_EXPANDEDKEYBYTES
int crypto_sign_signature_expanded_with(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const sign_options *options, const uint8_t *expanded);
int crypto_sign_verify_expanded_with(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                     size_t mlen, const sign_options *options,
                                     const uint8_t *expanded);
#endif
#endif

#endif
