/* LMS and HSS. Every call returns 0 on success and -1 otherwise. The message may overlap the
 * signature or signed message in any way. A key or signature of another set is refused.
 *
 * Signing UPDATES the secret key. Store the updated key durably before you release the signature,
 * and never sign from a copy or a backup: two signatures with one index let anyone forge. Once the
 * key is used up, signing fails. */
#ifndef LMS_API_H
#define LMS_API_H

#include "params.h"

#define CRYPTO_ALGNAME "LMS"
#define CRYPTO_SEEDBYTES (LMS_N + LMS_ID_BYTES) /* SEED, then I */
#define CRYPTO_PUBLICKEYBYTES (LMS_COUNT_BYTES + LMS_PUB_BYTES)
#define CRYPTO_SECRETKEYBYTES sizeof(lms_secret_key)
#define CRYPTO_BYTES LMS_SIGNATURE_BYTES
#define CRYPTO_STATEFUL 1

#include "sign_api.h"

#endif
