/* FIPS 203, Tables 2 and 3. The manifest gives MLK_K. */
#ifndef MLK_PARAMS_H
#define MLK_PARAMS_H

#define MLK_N 256
#define MLK_Q 3329
#define MLK_ETA1 (MLK_K == 2 ? 3 : 2)
#define MLK_ETA2 2
#define MLK_DU (MLK_K == 4 ? 11 : 10)
#define MLK_DV (MLK_K == 4 ? 5 : 4)

#define MLK_SEED_BYTES 32 /* also of a message, a hash and a shared secret */
#define MLK_PACKED(bits) (MLK_N / 8 * (bits))

/* Where each field starts (Algorithms 13, 14 and 16). Keys start with t or with s. */
#define MLK_KEY_POLY(i) ((i) * MLK_PACKED(12))
#define MLK_EK_RHO MLK_KEY_POLY(MLK_K)
#define MLK_EK_BYTES (MLK_EK_RHO + MLK_SEED_BYTES)
#define MLK_DK_EK MLK_KEY_POLY(MLK_K)
#define MLK_DK_H (MLK_DK_EK + MLK_EK_BYTES)
#define MLK_DK_Z (MLK_DK_H + MLK_SEED_BYTES)
#define MLK_DK_BYTES (MLK_DK_Z + MLK_SEED_BYTES)
#define MLK_C_U(i) ((i) * MLK_PACKED(MLK_DU))
#define MLK_C_V MLK_C_U(MLK_K)
#define MLK_C_BYTES (MLK_C_V + MLK_PACKED(MLK_DV))

/* An implementation's manifest gives the size of its vectors. With vectors it samples a whole
 * block at a time, and so needs more room after a polynomial. */
#ifdef MLK_VECTOR_BYTES
#define MLK_OVERRUN 128
#else
#define MLK_VECTOR_BYTES 8
#define MLK_OVERRUN 8
#endif

/* So many polynomials, and seeds. */
#define MLK_EXPANDED_EK_BYTES (2 * (MLK_N + MLK_OVERRUN) * MLK_K * (MLK_K + 1) + 64)
#define MLK_EXPANDED_DK_BYTES (2 * (MLK_N + MLK_OVERRUN) * MLK_K * (MLK_K + 2) + 128)

#endif
