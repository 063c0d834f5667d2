/* wolfSSL's HSS verifier behind peer.h. A public key says which set it is of. */
#include "families.h"

#include <string.h>
#include <wolfssl/wolfcrypt/wc_lms.h>

#define PK_BYTES 60

static int verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *pk) {
    static LmsKey key;
    return wc_LmsKey_Init(&key, NULL, INVALID_DEVID) ||
           wc_LmsKey_ImportPubRaw(&key, pk, PK_BYTES) ||
           wc_LmsKey_Verify(&key, sig, (word32)siglen, m, (int)mlen);
}

int find_lms(const char *scheme, peer_calls *calls) {
    *calls = (peer_calls){.verify = verify};
    return strncmp(scheme, "hss-sha256_m32", 14) ? -1 : 0;
}
