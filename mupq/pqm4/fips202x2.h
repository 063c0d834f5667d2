/* Two SHAKEs at once on the batched backend, with the interface of pqax and PQClean. */
#ifndef FIPS202X2_H
#define FIPS202X2_H

#include <stddef.h>
#include <stdint.h>

#ifdef __ARM_NEON
#include <arm_neon.h>
typedef uint64x2_t v128;
#else
typedef uint64_t v128 __attribute__((vector_size(16)));
#endif

/* Without fips202.h, since some folders bring types of their own under its names. */
#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_512_RATE 72

typedef struct {
    v128 s[25];
} keccakx2_state;

#define FIPS202X2_EACH(name) name##0, name##1

/* `_absorb` resets, absorbs and pads. */
#define FIPS202X2_DECLARE(name)                                                                    \
    void name(FIPS202X2_EACH(uint8_t *out), size_t outlen, FIPS202X2_EACH(const uint8_t *in),      \
              size_t inlen);                                                                       \
    void name##_absorb(keccakx2_state *s, FIPS202X2_EACH(const uint8_t *in), size_t inlen);        \
    void name##_squeezeblocks(FIPS202X2_EACH(uint8_t *out), size_t nblocks, keccakx2_state *s)

FIPS202X2_DECLARE(shake128x2);
FIPS202X2_DECLARE(shake256x2);

#endif
