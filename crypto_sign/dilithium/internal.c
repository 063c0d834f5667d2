#include "internal.h"

#include "attempts.h"
#include "keccak_serial.h"

/* Where a spare lane pays, the matrix comes two rows at a time. Beside them, the public key is
 * hashed as far as it is known. */
#define ROWS_AT_ONCE (KECCAK_BATCH_RIDING ? 2 : MLD_K)

/* Keys with all that follows from them alone. */
typedef struct __attribute__((may_alias)) {
    uint8_t start[MLD_SEED_BYTES + MLD_SEED_BYTES + MLD_MU_BYTES];
    poly a[MLD_K * MLD_L];
    s_factors s;
    t0_factor t0[MLD_K];
} secret_key;

typedef struct __attribute__((may_alias)) {
    uint8_t tr[MLD_MU_BYTES];
    poly a[MLD_K * (MLD_L + 1)];
} public_key;

_Static_assert(sizeof(secret_key) <= MLD_EXPANDED_SK_BYTES, "params.h has too little room");
_Static_assert(sizeof(public_key) <= MLD_EXPANDED_PK_BYTES, "params.h has too little room");

/* Algorithm 6, lines 3 to 10. */
void mld_make_keys(uint8_t *pk, uint8_t *sk, const uint8_t rho_prime[MLD_MU_BYTES]) {
    poly a[ROWS_AT_ONCE * MLD_L], s[MLD_L + MLD_K], t1;
    uint64_t sponge[25] = {0};
    mld_expansion e = {.sponge = sponge,
                       .sponge_input = pk,
                       .matrix = a,
                       .rows = ROWS_AT_ONCE,
                       .stride = MLD_L,
                       .rho = pk,
                       .secrets = s,
                       .secret_seed = rho_prime};
    mld_expand(&e);
    e.secrets = NULL;
    e.secret_seed = NULL;
    for (unsigned j = 0; j < MLD_L + MLD_K; j++)
        checked_pack(sk + MLD_SK_S1(j), &s[j], MLD_S);
    for (unsigned j = 0; j < MLD_L; j++)
        checked_ntt(&s[j]);
    for (unsigned i = 0; i < MLD_K; i++) {
        poly *t0 = &s[MLD_L + i];
        if (ROWS_AT_ONCE < MLD_K && i == e.first_row + ROWS_AT_ONCE) {
            e.first_row = i;
            e.sponge_blocks = (unsigned)(pk + MLD_PK_T1(i) - e.sponge_input) / SHAKE256_RATE;
            mld_expand(&e);
            e.sponge_input += e.sponge_blocks * SHAKE256_RATE;
        }
        checked_dot(&t1, &a[i % ROWS_AT_ONCE * MLD_L], s, MLD_L);
        checked_inverse_ntt(&t1);
        mld_split_key(&t1, t0);
        checked_pack(pk + MLD_PK_T1(i), &t1, MLD_T1);
        checked_pack(sk + MLD_SK_T0(i), t0, MLD_T0);
    }
    const size_t rest = (size_t)(pk + MLD_PK_BYTES - e.sponge_input);
    keccak_pad(sponge, keccak_absorb(sponge, 0, KECCAK_SHAKE256, e.sponge_input, rest),
               KECCAK_SHAKE256);
    keccak_squeeze(sponge, 0, KECCAK_SHAKE256, sk + MLD_SK_TR, MLD_TR_BYTES);
    wipe(s, sizeof s);
    wipe_stack(EXPAND_FRAMES);
}

int mld_sign(uint8_t *sig, const uint8_t mu[MLD_MU_BYTES],
             const uint8_t rho_double_prime[MLD_MU_BYTES], const uint8_t *sk) {
    poly a[MLD_K * MLD_L];
    s_factors s;
    signer v;
    mld_expansion first = {
        .matrix = a, .rows = MLD_K, .stride = MLD_L, .rho = sk, .secret_seed = rho_double_prime};
    const int failed = load_s(&s, v.scratch, sk) ||
                       try_attempts(sig, &v, mu, &(signing_key){a, &s, NULL, sk}, &first);
    wipe(&s, sizeof s);
    wipe(&v, sizeof v);
    wipe_stack(EXPAND_FRAMES);
    return -failed;
}

int mld_expand_secret_key(uint8_t *expanded, const uint8_t *sk) {
    secret_key *const key = (secret_key *)expanded;
    poly scratch;
    memcpy(key->start, sk, MLD_SK_S1(0));
    mld_expand(&(mld_expansion){.matrix = key->a, .rows = MLD_K, .stride = MLD_L, .rho = sk});
    const int status = load_s(&key->s, &scratch, sk);
    for (unsigned i = 0; i < MLD_K; i++)
        load_t0(&key->t0[i], &scratch, sk, i);
    wipe(&scratch, sizeof scratch);
    wipe_stack(EXPAND_FRAMES);
    return status;
}

int mld_sign_expanded(uint8_t *sig, const uint8_t mu[MLD_MU_BYTES],
                      const uint8_t rho_double_prime[MLD_MU_BYTES], const uint8_t *expanded) {
    const secret_key *const key = (const secret_key *)expanded;
    signer v;
    const int status = try_attempts(sig, &v, mu, &(signing_key){key->a, &key->s, key->t0, NULL},
                                    &(mld_expansion){.secret_seed = rho_double_prime});
    wipe(&v, sizeof v);
    wipe_stack(EXPAND_FRAMES);
    return status;
}

/* Algorithm 8, lines 2 and 13 for z. */
static int load_response(poly z[MLD_L], const uint8_t *sig) {
    for (unsigned j = 0; j < MLD_L; j++) {
        checked_unpack(&z[j], sig + MLD_SIG_Z(j), MLD_Z);
        if (mld_exceeds(&z[j], MLD_GAMMA1 - MLD_BETA))
            return -1;
    }
    return 0;
}

/* The matrix, with -2^d t1 as a last column, and whatever else `e` asks for. */
static void expand_public_key(public_key *key, const uint8_t *pk, mld_expansion *e) {
    const mld_digest tr = {key->tr, pk, NULL};
    e->digests = &tr;
    e->digest_shape = MLD_DIGEST_SHAPE(MLD_TR_BYTES, MLD_PK_BYTES);
    e->matrix = key->a;
    e->rows = MLD_K;
    e->stride = MLD_L + 1;
    e->rho = pk;
    mld_expand(e);
    e->digests = NULL;
    for (unsigned i = 0; i < MLD_K; i++)
        mld_load_t1(&key->a[i * (MLD_L + 1) + MLD_L], pk, i);
}

/* Lines 7 to 13, given z and then c. A row of the key times those is one dot product. The two
 * polynomials of `scratch` may be the key's first. */
static int check(const uint8_t *sig, const mld_message *message, const public_key *key,
                 poly z[MLD_L + 1], poly scratch[2]) {
    poly *const w = scratch, *const w1 = scratch + 1;
    uint8_t mu_and_w1[W1_AT(MLD_K)];
    mld_mu(mu_and_w1, key->tr, message);
    for (unsigned j = 0; j <= MLD_L; j++)
        checked_ntt(&z[j]);
    for (unsigned i = 0; i < MLD_K; i++) {
        checked_dot(w, &key->a[i * (MLD_L + 1)], z, MLD_L + 1);
        checked_inverse_ntt(w);
        mld_use_hints(w1, w, sig + MLD_SIG_HINTS, i);
        checked_pack(mu_and_w1 + W1_AT(i), w1, MLD_W1);
    }
    shake256(mu_and_w1, MLD_COMMITMENT_BYTES, mu_and_w1, sizeof mu_and_w1);
    return memcmp(mu_and_w1, sig, MLD_COMMITMENT_BYTES) ? -1 : 0;
}

int mld_verify(const uint8_t *sig, const mld_message *message, const uint8_t *pk) {
    public_key key;
    poly z[MLD_L + 1];
    if (load_response(z, sig))
        return -1;
    expand_public_key(
        &key, pk,
        &(mld_expansion){.digest_count = !message->mu, .challenge = &z[MLD_L], .commitment = sig});
    return check(sig, message, &key, z, key.a);
}

void mld_expand_public_key(uint8_t *expanded, const uint8_t *pk) {
    expand_public_key((public_key *)expanded, pk, &(mld_expansion){.digest_count = 1});
}

int mld_verify_expanded(const uint8_t *sig, const mld_message *message, const uint8_t *expanded) {
    poly z[MLD_L + 1], scratch[2];
    if (load_response(z, sig))
        return -1;
    mld_challenge(&z[MLD_L], sig);
    return check(sig, message, (const public_key *)expanded, z, scratch);
}
