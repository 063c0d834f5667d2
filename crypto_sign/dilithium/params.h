/* FIPS 204, Tables 1 and 2. Appendix D says where Dilithium 3.1 differs. */
#ifndef MLD_PARAMS_H
#define MLD_PARAMS_H

#define MLD_N 256
#define MLD_Q 8380417
#define MLD_D 13

#define MLD_BY_LEVEL(two, three, five) (MLD_LEVEL == 2 ? (two) : MLD_LEVEL == 3 ? (three) : (five))
#define MLD_K MLD_BY_LEVEL(4, 6, 8)
#define MLD_L MLD_BY_LEVEL(4, 5, 7)
#define MLD_ETA MLD_BY_LEVEL(2, 4, 2)
#define MLD_TAU MLD_BY_LEVEL(39, 49, 60)
#define MLD_OMEGA MLD_BY_LEVEL(80, 55, 75)
#define MLD_GAMMA1 (1 << MLD_BY_LEVEL(17, 19, 19))
#define MLD_GAMMA2 ((MLD_Q - 1) / MLD_BY_LEVEL(88, 32, 32))
#define MLD_BETA (MLD_TAU * MLD_ETA)

/* Appendix C: an honest key needs more with a probability under 2^-256. */
#define MLD_MOST_ATTEMPTS 814

#define MLD_S_BITS MLD_BY_LEVEL(3, 4, 3)
#define MLD_Z_BITS MLD_BY_LEVEL(18, 20, 20)
#define MLD_W1_BITS MLD_BY_LEVEL(6, 4, 4)
#define MLD_T1_BITS 10
#define MLD_T0_BITS MLD_D
#define MLD_PACKED(bits) (MLD_N / 8 * (bits))

#define MLD_SEED_BYTES 32
#define MLD_MU_BYTES 64 /* also of the seeds of the secrets and of the masks */
#define MLD_TR_BYTES (MLD_FIPS204 ? 64 : 32)
#define MLD_COMMITMENT_BYTES (MLD_FIPS204 ? MLD_BY_LEVEL(32, 48, 64) : 32)

/* Where each field of a key or signature starts (Algorithms 22, 24 and 26). Keys start with rho,
 * and signatures with the commitment hash. */
#define MLD_PK_T1(i) (MLD_SEED_BYTES + (i) * MLD_PACKED(MLD_T1_BITS))
#define MLD_PK_BYTES MLD_PK_T1(MLD_K)
#define MLD_SK_KEY MLD_SEED_BYTES
#define MLD_SK_TR (2 * MLD_SEED_BYTES)
#define MLD_SK_S1(j) (MLD_SK_TR + MLD_TR_BYTES + (j) * MLD_PACKED(MLD_S_BITS))
#define MLD_SK_S2(i) MLD_SK_S1(MLD_L + (i))
#define MLD_SK_T0(i) (MLD_SK_S2(MLD_K) + (i) * MLD_PACKED(MLD_T0_BITS))
#define MLD_SK_BYTES MLD_SK_T0(MLD_K)
#define MLD_SIG_Z(j) (MLD_COMMITMENT_BYTES + (j) * MLD_PACKED(MLD_Z_BITS))
#define MLD_SIG_HINTS MLD_SIG_Z(MLD_L)
#define MLD_HINT_BYTES (MLD_OMEGA + MLD_K)
#define MLD_SIG_BYTES (MLD_SIG_HINTS + MLD_HINT_BYTES)

/* Seeds, and so many polynomials for each row of the matrix. */
#define MLD_EXPANDED_SK_BYTES (128 + 4 * MLD_N * MLD_K * (MLD_L + 3))
#define MLD_EXPANDED_PK_BYTES (64 + 4 * MLD_N * MLD_K * (MLD_L + 1))

#endif
