/* Makes a key from secret randomness, and signs with all of the secret key marked secret. */
#include "check/secrets.h"
#include "namespace.h"
#include "report.h"

int main(void) {
    static uint8_t pk[API(CRYPTO_PUBLICKEYBYTES)], sk[API(CRYPTO_SECRETKEYBYTES)];
    static uint8_t m[PQRIG_MESSAGE_BYTES + 1], sm[sizeof m + API(CRYPTO_BYTES)];
    size_t smlen;
    secrets_begin();
    int status = API(crypto_sign_keypair)(pk, sk);
    for (int round = 0; round < SIGNATURES; round++) {
        secrets_clear_stack();
        report_round();
        public_bytes(m, sizeof m);
        classify(sk, sizeof sk);
        status |= API(crypto_sign)(sm, &smlen, m, sizeof m, sk);
    }
#ifdef PQRIG_EXPANDED
    static _Alignas(64) uint8_t expanded[CRYPTO_EXPANDEDKEYBYTES];
    classify(sk, sizeof sk);
    status |= crypto_sign_expand_key(expanded, sk);
    status |= crypto_sign_expanded(sm, &smlen, m, sizeof m, expanded);
#endif
    secrets_clear_stack();
    if (crypto_declassified((uint32_t)status)) {
        report_failure("key generation or signing", "returned an error");
    }
    report_end();
}
