/* Algorithms 6 to 8 between their first and last hashes. internal.c keeps the matrix, for speed,
 * and low-stack/ expands it again for each use. PQRIG_EXPANDS_KEYS says that a build has the
 * former. */
#ifndef MLD_INTERNAL_H
#define MLD_INTERNAL_H

#include "arithmetic.h"
#include "checked.h"
#include "sign_options.h"

/* Given rho at the start of pk, writes t1 to pk, and s1, s2 and t0 to sk. With
 * PQRIG_EXPANDS_KEYS, it writes tr too. */
void mld_make_keys(uint8_t *pk, uint8_t *sk, const uint8_t rho_prime[MLD_MU_BYTES]);

/* Returns -1 if s1 or s2 is out of range, or no attempt succeeds. */
int mld_sign(uint8_t *sig, const uint8_t mu[MLD_MU_BYTES],
             const uint8_t rho_double_prime[MLD_MU_BYTES], const uint8_t *sk);

/* The message, or mu itself. */
typedef struct {
    formatted_message pieces;
    const uint8_t *mu;
} mld_message;

/* Returns 0 if the signature, whose hints are canonical, is valid. */
int mld_verify(const uint8_t *sig, const mld_message *message, const uint8_t *pk);

/* Only with PQRIG_EXPANDS_KEYS. An expanded secret key starts with rho, K and tr, as its encoding
 * does. The first returns -1 if s1 or s2 is out of range. */
int mld_expand_secret_key(uint8_t *expanded, const uint8_t *sk);
void mld_expand_public_key(uint8_t *expanded, const uint8_t *pk);
__typeof__(mld_sign) mld_sign_expanded;
__typeof__(mld_verify) mld_verify_expanded;

/* Algorithm 7, line 6. */
void mld_mu(uint8_t mu[MLD_MU_BYTES], const uint8_t tr[MLD_TR_BYTES], const mld_message *message);

/* Gives the NTT of s1[i] and s2[i] as mld_join_secrets joins them, under 10 q in size, or
 * returns -1 if either is out of range. */
int mld_load_secrets(poly *joined, poly *scratch, const uint8_t *sk, unsigned i);

/* The NTTs of t0[i] and of -2^d t1[i], under 10 q in size. */
void mld_load_t0(poly *t0, const uint8_t *sk, unsigned i);
void mld_load_t1(poly *t1, const uint8_t *pk, unsigned i);

/* c p, under 2 q in size, from their NTTs under 10 q. `out` may be p. */
static inline void mld_product(poly *out, const poly *c, const poly *p) {
    checked_dot(out, p, c, 1);
    checked_inverse_ntt(out);
}

#endif
