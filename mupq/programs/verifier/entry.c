/* What a boot loader would call. A verifier's size is that of the code which this reaches. */
#include "namespace.h"

int verifier_entry(uint8_t *m, size_t *mlen, const uint8_t *sig, size_t siglen, const uint8_t *pk);

int verifier_entry(uint8_t *m, size_t *mlen, const uint8_t *sig, size_t siglen, const uint8_t *pk) {
#ifdef PQRIG_FAMILY
    return API(crypto_sign_verify)(sig, siglen, m, *mlen, pk);
#else
    return API(crypto_sign_open)(m, mlen, sig, siglen, pk);
#endif
}
