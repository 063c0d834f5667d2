/* A KEM, through its API. A ciphertext takes the place of the signature. */
#include "api.h"
#include "fuzz.h"

static const uint8_t coins[CRYPTO_KEYPAIRCOINBYTES] = {1};

void fuzz_seed(sample valid[PARSERS]) {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES], ss[CRYPTO_BYTES];
    assert(crypto_kem_keypair_derand(pk, sk, coins) == 0);
    assert(crypto_kem_enc_derand(ct, ss, pk, coins) == 0);
    valid[PUBLIC_KEY] = sample_of(pk, sizeof pk, 0);
    valid[SECRET_KEY] = sample_of(sk, sizeof sk, 0);
    valid[SIGNATURE] = sample_of(ct, sizeof ct, 0);
}

void fuzz_parse(enum parser parser, sample input, const sample valid[PARSERS]) {
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES] = {0}, ss[CRYPTO_BYTES] = {0};
    const int status = parser == PUBLIC_KEY ? crypto_kem_enc_derand(ct, ss, input.bytes, coins)
                       : parser == SECRET_KEY
                           ? crypto_kem_dec(ss, valid[SIGNATURE].bytes, input.bytes)
                           : crypto_kem_dec(ss, input.bytes, valid[SECRET_KEY].bytes);
    assert(parser != SIGNATURE || status == 0);
    fuzz_record_status(status);
    fuzz_record(ct, sizeof ct);
    fuzz_record(ss, sizeof ss);
}
