/* Dilithium 3.1 and ML-DSA. Every call returns 0 on success and -1 otherwise. The message may
 * overlap the signature or signed message in any way. ML-DSA signs hedged by default, and Dilithium
 * deterministically. */
#ifndef MLD_API_H
#define MLD_API_H

#include "params.h"

#if MLD_FIPS204
#define CRYPTO_ALGNAME "ML-DSA"
#define PQRIG_SIGN_OPTIONS 1
#else
#define CRYPTO_ALGNAME "Dilithium"
#endif
#define CRYPTO_SEEDBYTES MLD_SEED_BYTES
#define CRYPTO_PUBLICKEYBYTES MLD_PK_BYTES
#define CRYPTO_SECRETKEYBYTES MLD_SK_BYTES
#define CRYPTO_BYTES MLD_SIG_BYTES
#ifdef PQRIG_EXPANDS_KEYS
#define CRYPTO_EXPANDEDKEYBYTES MLD_EXPANDED_SK_BYTES
#define CRYPTO_EXPANDEDPUBLICKEYBYTES MLD_EXPANDED_PK_BYTES
#endif

#include "sign_api.h"

#endif
