/* crypto_sign_keypair, for a scheme whose crypto_sign_seed_keypair cannot take its seed from sk.
 * Include it once, after that function. */
#ifndef PQRIG_SIGN_RANDOM_KEYPAIR_H
#define PQRIG_SIGN_RANDOM_KEYPAIR_H

#include "randombytes.h"
#include "wipe.h"

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[CRYPTO_SEEDBYTES];
    const int status = randombytes(seed, sizeof seed) ? -1 : crypto_sign_seed_keypair(pk, sk, seed);
    wipe(seed, sizeof seed);
    return status;
}

#endif
