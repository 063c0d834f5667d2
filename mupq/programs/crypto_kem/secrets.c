/* One exchange on secret randomness, and a decapsulation that must be rejected. */
#include "check/secrets.h"
#include "namespace.h"
#include "report.h"

int main(void) {
    static uint8_t pk[API(CRYPTO_PUBLICKEYBYTES)], sk[API(CRYPTO_SECRETKEYBYTES)];
    static uint8_t ct[API(CRYPTO_CIPHERTEXTBYTES)], ss[API(CRYPTO_BYTES)];
    secrets_begin();
    API(crypto_kem_keypair)(pk, sk);
    crypto_declassify(pk, sizeof pk);
    API(crypto_kem_enc)(ct, ss, pk);
    crypto_declassify(ct, sizeof ct);
    for (int round = 0; round < 2; round++) {
        secrets_clear_stack();
        report_round();
        API(crypto_kem_dec)(ss, ct, sk);
        ct[sizeof ct / 2] ^= 1;
    }
#ifdef PQRIG_EXPANDED
    static _Alignas(64) uint8_t expanded[CRYPTO_EXPANDEDKEYBYTES];
    crypto_kem_expand_key(expanded, sk);
    crypto_kem_dec_expanded(ss, ct, expanded);
#endif
    secrets_clear_stack();
    report_end();
}
