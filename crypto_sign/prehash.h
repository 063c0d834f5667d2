/* The approved hashes of HashSLH-DSA and HashML-DSA. */
#ifndef PQRIG_PREHASH_H
#define PQRIG_PREHASH_H

#include <stddef.h>
#include <stdint.h>

#define PREHASH_MAX_BYTES 64
#define PREHASH_OID_BYTES 11

/* Each value is the last arc of the hash's object identifier, 2.16.840.1.101.3.4.2.x. */
enum prehash {
    PREHASH_SHA2_256 = 1,
    PREHASH_SHA2_384,
    PREHASH_SHA2_512,
    PREHASH_SHA2_224,
    PREHASH_SHA2_512_224,
    PREHASH_SHA2_512_256,
    PREHASH_SHA3_224,
    PREHASH_SHA3_256,
    PREHASH_SHA3_384,
    PREHASH_SHA3_512,
    PREHASH_SHAKE_128,
    PREHASH_SHAKE_256,
};

/* Returns the digest's length, or 0 if `hash` is none of the above. */
size_t prehash_digest(uint8_t out[PREHASH_MAX_BYTES], enum prehash hash, const uint8_t *in,
                      size_t inlen);

/* The DER encoding of the identifier, with its tag and length. */
void prehash_oid(uint8_t out[PREHASH_OID_BYTES], enum prehash hash);

#endif
