/* Four SHAKEs at once on the batched backend: fips202x2.h with twice the lanes. */
#ifndef FIPS202X4_H
#define FIPS202X4_H

#include "fips202.h"

typedef struct {
    _Alignas(32) uint64_t s[25][4];
} keccakx4_state;

#define FIPS202X4_EACH(name) name##0, name##1, name##2, name##3

#define FIPS202X4_DECLARE(name)                                                                    \
    void name(FIPS202X4_EACH(uint8_t *out), size_t outlen, FIPS202X4_EACH(const uint8_t *in),      \
              size_t inlen);                                                                       \
    void name##_absorb(keccakx4_state *s, FIPS202X4_EACH(const uint8_t *in), size_t inlen);        \
    void name##_squeezeblocks(FIPS202X4_EACH(uint8_t *out), size_t nblocks, keccakx4_state *s)

FIPS202X4_DECLARE(shake128x4);
FIPS202X4_DECLARE(shake256x4);

#endif
