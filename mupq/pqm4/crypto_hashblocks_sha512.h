/* SUPERCOP's SHA-512 compression, on the serial backend. */
#ifndef CRYPTO_HASHBLOCKS_SHA512_H
#define CRYPTO_HASHBLOCKS_SHA512_H

/* Absorbs whole blocks into a big-endian chaining value. Returns the number of bytes left over. */
int crypto_hashblocks_sha512(unsigned char *statebytes, const unsigned char *in,
                             unsigned long long inlen);

#endif
