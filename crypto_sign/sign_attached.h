/* For an adapter that has defined the detached calls, with signatures of exactly CRYPTO_BYTES:
 * the signed message is the signature and then the message. */
#ifndef PQRIG_SIGN_ATTACHED_H
#define PQRIG_SIGN_ATTACHED_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                              const uint8_t *sk) {
    size_t length = 0;
    memmove(sm + CRYPTO_BYTES, m, mlen);
    const int status = crypto_sign_signature(sm, &length, sm + CRYPTO_BYTES, mlen, sk);
    *smlen = CRYPTO_BYTES + mlen;
    return status != 0 || length != CRYPTO_BYTES ? -1 : 0;
}

static inline int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                   const uint8_t *pk) {
    if (smlen < CRYPTO_BYTES ||
        crypto_sign_verify(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, pk) != 0) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}

#endif
