/* The calls on expanded keys against those on encoded keys. Prints the first difference. */
#include <stdio.h>
#include <string.h>

#include "api.h"

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    return puts(#condition) < 0

static _Alignas(64) uint8_t secret[CRYPTO_EXPANDEDKEYBYTES], public[CRYPTO_EXPANDEDPUBLICKEYBYTES];
static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static uint8_t m[40], sig[CRYPTO_BYTES + 1], sm[sizeof m + CRYPTO_BYTES], other[sizeof sm];

int main(void) {
    size_t siglen, smlen, length;
    EXPECT(crypto_sign_keypair(pk, sk) == 0);
    EXPECT(crypto_sign_expand_key(secret, sk) == 0);
    EXPECT(crypto_sign_expand_public_key(public, pk) == 0);
    for (size_t mlen = 0; mlen < sizeof m; mlen++) {
        m[mlen / 2] = (uint8_t)mlen;
        EXPECT(crypto_sign_signature_expanded(sig, &siglen, m, mlen, secret) == 0);
        EXPECT(crypto_sign_verify(sig, siglen, m, mlen, pk) == 0);
        EXPECT(crypto_sign_verify_expanded(sig, siglen, m, mlen, public) == 0);
        EXPECT(crypto_sign_verify_expanded(sig, siglen, m, mlen + 1, public) == -1);
        EXPECT(crypto_sign_verify_expanded(sig, siglen - 1, m, mlen, public) == -1);
        EXPECT(crypto_sign_verify_expanded(sig, siglen + 1, m, mlen, public) == -1);
        sig[siglen * mlen / sizeof m] ^= 4;
        EXPECT(crypto_sign_verify_expanded(sig, siglen, m, mlen, public) == -1);

        memcpy(sm, m, mlen);
        EXPECT(crypto_sign_expanded(sm, &smlen, sm, mlen, secret) == 0);
        EXPECT(crypto_sign_open_expanded(other, &length, sm, mlen, public) == -1 && length == 0);
        EXPECT(crypto_sign_open_expanded(sm, &length, sm, smlen, public) == 0);
        EXPECT(length == mlen && memcmp(sm, m, mlen) == 0);
#ifdef PQRIG_SIGN_OPTIONS
        const sign_options options = {.context = m, .context_bytes = 3, .deterministic = 1};
        EXPECT(crypto_sign_signature_with(other, &length, m, mlen, &options, sk) == 0);
        EXPECT(crypto_sign_signature_expanded_with(sig, &siglen, m, mlen, &options, secret) == 0);
        EXPECT(siglen == length && memcmp(sig, other, length) == 0);
        EXPECT(crypto_sign_verify_expanded_with(sig, siglen, m, mlen, &options, public) == 0);
        EXPECT(crypto_sign_verify_expanded(sig, siglen, m, mlen, public) == -1);
#endif
    }
    memset(sk + 200, 0xff, 100);
    EXPECT(crypto_sign_expand_key(secret, sk) == -1);
    return puts("alike") < 0;
}
