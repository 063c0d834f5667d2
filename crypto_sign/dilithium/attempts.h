/* The loop of Algorithm 7, for internal.c. */
#ifndef MLD_ATTEMPTS_H
#define MLD_ATTEMPTS_H

#include "by_challenge.h"
#include "challenge.h"
#include "crypto_declassify.h"
#include "expand.h"
#include "fips202.h"
#include "internal.h"
#include "rounding.h"
#include "wipe.h"

#define W1_AT(i) (MLD_MU_BYTES + (i) * MLD_PACKED(MLD_W1_BITS)) /* after mu */

/* With lanes to spare, the commitment is hashed beside the masks of the next attempt. With many,
 * two attempts go as far as their challenges together. The first that succeeds still wins. */
#define MASKS_AHEAD (KECCAK_BATCH_RIDING || KECCAK_BATCH_LANES > MLD_L)
#define TOGETHER (KECCAK_BATCH_RIDING && KECCAK_BATCH_LANES >= 8 ? 2 : 1)

/* Few attempts get as far as t0, so if that is NULL they load it from `encoded`. */
typedef struct {
    const poly *a;
    const s_factors *s;
    const t0_factor *t0;
    const uint8_t *encoded;
} signing_key;

/* The commitment hash c~ takes the place of w1. */
typedef struct {
    poly w[MLD_K], c;
    uint8_t mu_and_w1[W1_AT(MLD_K)];
} attempt;

typedef struct {
    poly y[1 + MASKS_AHEAD][TOGETHER * MLD_L];
    union {
        poly scratch[MLD_L];
        struct {
            poly product;
            t0_factor t0;
        };
    };
    attempt attempts[TOGETHER];
} signer;

/* Lines 12 and 13. */
static void commit(attempt *v, poly scratch[MLD_L], const poly *a, const poly y[MLD_L]) {
    for (unsigned j = 0; j < MLD_L; j++) {
        scratch[j] = y[j];
        checked_ntt(&scratch[j]);
    }
    for (unsigned i = 0; i < MLD_K; i++) {
        checked_dot(&v->w[i], &a[i * MLD_L], scratch, MLD_L);
        checked_inverse_ntt(&v->w[i]);
        mld_high_bits(&v->c, &v->w[i]);
        checked_pack(v->mu_and_w1 + W1_AT(i), &v->c, MLD_W1);
    }
}

/* Lines 15 and 16, and with MASKS_AHEAD all that `next` asks for. */
static void challenge(attempt attempts[TOGETHER], mld_expansion *next) {
    mld_digest digests[TOGETHER];
    for (unsigned n = 0; n < TOGETHER; n++) {
        uint8_t *const input = attempts[n].mu_and_w1;
        digests[n] = (mld_digest){input + W1_AT(0), input, &attempts[n].c};
    }
    if (MASKS_AHEAD) {
        next->digests = digests;
        next->digest_count = TOGETHER;
        next->digest_shape = MLD_DIGEST_SHAPE(MLD_COMMITMENT_BYTES, W1_AT(MLD_K));
        mld_expand(next);
        next->digests = NULL;
    } else {
        shake256(digests->out, MLD_COMMITMENT_BYTES, digests->in, W1_AT(MLD_K));
        crypto_declassify(digests->out, MLD_COMMITMENT_BYTES);
        mld_challenge(digests->challenge, digests->out);
    }
}

/* Lines 17 to 33. Returns whether the attempt succeeded. */
static int respond(uint8_t *sig, attempt *v, poly y[MLD_L], signer *room, const signing_key *key) {
    poly *const product = &room->product;
    const c_factor *const c = load_c(&v->c);
    if (add_cs(y, v->w, product, c, key->s))
        return 0;
    memset(sig + MLD_SIG_HINTS, 0, MLD_HINT_BYTES);
    for (unsigned i = 0; i < MLD_K; i++) {
        if (!key->t0)
            load_t0(&room->t0, product, key->encoded, i);
        times_t0(product, c, key->t0 ? &key->t0[i] : &room->t0);
        if (mld_make_hints(sig + MLD_SIG_HINTS, i, product, &v->w[i]))
            return 0;
    }
    memcpy(sig, v->mu_and_w1 + W1_AT(0), MLD_COMMITMENT_BYTES);
    for (unsigned j = 0; j < MLD_L; j++)
        checked_pack(sig + MLD_SIG_Z(j), &y[j], MLD_Z);
    return 1;
}

/* From line 8 on. `first` has the seed of the masks, and whatever else is to be expanded beside the
 * first of them. Returns -1 if no attempt succeeds. */
static int try_attempts(uint8_t *sig, signer *v, const uint8_t mu[MLD_MU_BYTES],
                        const signing_key *key, mld_expansion *first) {
    first->masks = v->y[0];
    first->mask_count = TOGETHER * MLD_L;
    mld_expand(first);
    mld_expansion *const next = first;
    next->rows = 0;
    for (unsigned n = 0; n < TOGETHER; n++)
        memcpy(v->attempts[n].mu_and_w1, mu, MLD_MU_BYTES);
    for (unsigned round = 0; round < MLD_MOST_ATTEMPTS / TOGETHER; round++) {
        poly *const y = v->y[round & MASKS_AHEAD];
        next->masks = v->y[~round & MASKS_AHEAD];
        next->kappa += TOGETHER * MLD_L;
        for (unsigned n = 0; n < TOGETHER; n++)
            commit(&v->attempts[n], v->scratch, key->a, y + n * MLD_L);
        challenge(v->attempts, next);
        for (unsigned n = 0; n < TOGETHER; n++)
            if (respond(sig, &v->attempts[n], y + n * MLD_L, v, key))
                return 0;
        if (!MASKS_AHEAD)
            mld_expand(next);
    }
    return -1;
}

#endif
