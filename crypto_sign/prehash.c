#include "prehash.h"

#include <string.h>

#include "fips202.h"
#include "sha2.h"

static void shake128_256(uint8_t *out, const uint8_t *in, size_t inlen) {
    shake128(out, 32, in, inlen);
}

static void shake256_512(uint8_t *out, const uint8_t *in, size_t inlen) {
    shake256(out, 64, in, inlen);
}

static const struct {
    void (*digest)(uint8_t *out, const uint8_t *in, size_t inlen);
    size_t bytes;
} hashes[] = {
    [PREHASH_SHA2_256] = {sha256, 32},         [PREHASH_SHA2_384] = {sha384, 48},
    [PREHASH_SHA2_512] = {sha512, 64},         [PREHASH_SHA2_224] = {sha224, 28},
    [PREHASH_SHA2_512_224] = {sha512_224, 28}, [PREHASH_SHA2_512_256] = {sha512_256, 32},
    [PREHASH_SHA3_224] = {sha3_224, 28},       [PREHASH_SHA3_256] = {sha3_256, 32},
    [PREHASH_SHA3_384] = {sha3_384, 48},       [PREHASH_SHA3_512] = {sha3_512, 64},
    [PREHASH_SHAKE_128] = {shake128_256, 32},  [PREHASH_SHAKE_256] = {shake256_512, 64},
};

size_t prehash_digest(uint8_t out[PREHASH_MAX_BYTES], enum prehash hash, const uint8_t *in,
                      size_t inlen) {
    if (hash < PREHASH_SHA2_256 || hash > PREHASH_SHAKE_256)
        return 0;
    hashes[hash].digest(out, in, inlen);
    return hashes[hash].bytes;
}

void prehash_oid(uint8_t out[PREHASH_OID_BYTES], enum prehash hash) {
    static const uint8_t nist_hashes[PREHASH_OID_BYTES - 1] = {0x06, 0x09, 0x60, 0x86, 0x48,
                                                               0x01, 0x65, 0x03, 0x04, 0x02};
    memcpy(out, nist_hashes, sizeof nist_hashes);
    out[PREHASH_OID_BYTES - 1] = (uint8_t)hash;
}
