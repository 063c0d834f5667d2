/* Falcon v1.2. Every call returns 0 on success and -1 otherwise. The message may overlap the
 * signature or signed message in any way. Each set accepts only its own format, padded or not. */
#ifndef FALCON_API_H
#define FALCON_API_H

#include "params.h"

#define CRYPTO_ALGNAME "Falcon"
#define CRYPTO_SEEDBYTES FALCON_SEED_BYTES
#define CRYPTO_PUBLICKEYBYTES FALCON_PK_BYTES
#define CRYPTO_SECRETKEYBYTES FALCON_SK_BYTES
#define CRYPTO_BYTES (FALCON_PADDED ? FALCON_PADDED_BYTES : FALCON_LONGEST_BYTES)
#define CRYPTO_EXPANDEDKEYBYTES (FALCON_N * (2 * FALCON_LOGN + 36))
#define CRYPTO_EXPANDEDPUBLICKEYBYTES (2 * FALCON_N)

#include "sign_api.h"

#endif
