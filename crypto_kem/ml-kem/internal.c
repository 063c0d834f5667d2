/* FIPS 203, Algorithms 13 to 18, with each hash where it finds a spare lane. */
#include "internal.h"

#include "checked.h"
#include "crypto_declassify.h"
#include "expand.h"
#include "wipe.h"

#define LANES KECCAK_BATCH_LANES
#define ROW_BLOCKS (MLK_K * MLK_ENTRY_BLOCKS)

typedef struct {
    mlk_entry rows[MLK_K + 1][MLK_K]; /* A's transpose, then t */
    uint8_t h[MLK_SEED_BYTES];
} expanded_ek;

typedef struct {
    expanded_ek ek;
    mlk_entry s[MLK_K];
    uint8_t z[MLK_SEED_BYTES];
} expanded_dk;

_Static_assert(sizeof(expanded_ek) <= MLK_EXPANDED_EK_BYTES, "params.h gives too little room");
_Static_assert(sizeof(expanded_dk) <= MLK_EXPANDED_DK_BYTES, "params.h gives too little room");

/* The secrets of an operation. */
typedef struct {
    poly noise[2 * MLK_K + 1];           /* s and e; or y, e1 and e2 */
    mlk_multiplier by[MLK_K];            /* s, y or u */
    uint8_t seed[2 * MLK_SEED_BYTES];    /* G's input: d and k, or m and h */
    uint8_t derived[2 * MLK_SEED_BYTES]; /* its output: rho and sigma, or K and r */
} workspace;

typedef struct {
    workspace w;
    uint8_t z_and_c[MLK_SEED_BYTES + MLK_C_BYTES]; /* J's input, and then the other ciphertext */
    uint8_t rejection_key[MLK_SEED_BYTES];
} decapsulation;

ALWAYS_INLINE void forget(void *secrets, size_t bytes) {
    wipe(secrets, bytes);
    wipe_stack(EXPAND_FRAMES);
}

static void derive(workspace *w, size_t seed_bytes) {
    keccak_hash_public(MLK_G, w->derived, sizeof w->derived, w->seed, seed_bytes);
}

/* Of the first k polynomials. */
static void transform(workspace *w) {
    for (unsigned j = 0; j < MLK_K; j++)
        checked_ntt(&w->noise[j]);
    for (unsigned j = 0; j < MLK_K; j++)
        mlk_prepare(&w->by[j], &w->noise[j]);
}

/* H(ek) can begin when the first rows of t are known, and ride beside A's later ones. That pays if
 * there are lanes to spare and rows to wait for. The first rows and the noise take about as many
 * calls as one entry. */
#define KEYGEN_RIDES (MLK_K > 2 && LANES >= 4)
#define FIRST_ROWS (KEYGEN_RIDES ? (MLK_ENTRY_BLOCKS * LANES - 2 * MLK_K) / ROW_BLOCKS : MLK_K)
#define LATER_ROWS ((LANES - 1) / MLK_K)

ALWAYS_INLINE unsigned clamped(int value, unsigned most) {
    return value < 1 ? 1 : (unsigned)value < most ? (unsigned)value : most;
}

/* Algorithms 13 and 16. */
int mlk_keygen(uint8_t *ek, uint8_t *dk, const uint8_t *d, const uint8_t *z) {
    workspace w;
    mlk_entry a[MLK_K][MLK_K];
    uint64_t state[25] = {0};
    unsigned absorbed = 0;
    mlk_copy_seed(w.seed, d);
    w.seed[MLK_SEED_BYTES] = MLK_K;
    derive(&w, MLK_SEED_BYTES + 1);
    crypto_declassify(w.derived, MLK_SEED_BYTES);
    mlk_expansion wanted = {.matrix = a,
                            .rows = clamped(FIRST_ROWS, MLK_K),
                            .rho = w.derived,
                            .noise = w.noise,
                            .noise_count = 2 * MLK_K,
                            .eta1_count = 2 * MLK_K,
                            .noise_seed = w.derived + MLK_SEED_BYTES};
    mlk_expand(&wanted);
    transform(&w);
    for (unsigned i = 0; i < MLK_K; i++) {
        checked_ntt(&w.noise[MLK_K + i]);
        mlk_encode(dk + MLK_KEY_POLY(i), &w.noise[i], MLK_KEY);
    }
    for (unsigned i = 0; i < MLK_K; i++) {
        if (KEYGEN_RIDES && i == wanted.first_row + wanted.rows) {
            const unsigned known = MLK_KEY_POLY(i) / MLK_RATE - absorbed;
            wanted = (mlk_expansion){.sponge = state,
                                     .sponge_input = ek + absorbed * MLK_RATE,
                                     .sponge_blocks = clamped(MLK_ENTRY_BLOCKS, known),
                                     .matrix = a,
                                     .first_row = i,
                                     .rows = clamped(LATER_ROWS, MLK_K - i),
                                     .rho = w.derived};
            mlk_expand(&wanted);
            absorbed += wanted.sponge_blocks;
        }
        poly *const t = &w.noise[i];
        checked_dot(t, a[i], w.by);
        mlk_add(t, &w.noise[MLK_K + i]);
        mlk_encode(ek + MLK_KEY_POLY(i), t, MLK_KEY);
        crypto_declassify(ek + MLK_KEY_POLY(i), MLK_PACKED(12));
    }
    memcpy(ek + MLK_EK_RHO, w.derived, MLK_SEED_BYTES);
    memcpy(dk + MLK_DK_EK, ek, MLK_EK_BYTES);
    mlk_finish(&(mlk_digest){dk + MLK_DK_H, ek, MLK_EK_BYTES, MLK_H}, state, absorbed);
    mlk_copy_seed(dk + MLK_DK_Z, z);
    forget(&w, sizeof w);
    return 0;
}

/* Returns 0 if every coefficient is below q. */
static uint32_t decode_vector(mlk_entry out[MLK_K], const uint8_t *in) {
    uint32_t unreduced = 0;
    for (unsigned j = 0; j < MLK_K; j++)
        unreduced |= checked_decode(&out[j].p, in + MLK_KEY_POLY(j), MLK_KEY);
    return unreduced;
}

ALWAYS_INLINE void want_matrix(mlk_expansion *wanted, expanded_ek *key, const uint8_t *ek) {
    wanted->matrix = key->rows;
    wanted->rows = MLK_K;
    wanted->transposed = 1;
    wanted->rho = ek + MLK_EK_RHO;
}

ALWAYS_INLINE mlk_expansion noise_of_encryption(workspace *w) {
    return (mlk_expansion){.noise = w->noise,
                           .noise_count = 2 * MLK_K + 1,
                           .eta1_count = MLK_K,
                           .noise_seed = w->derived + MLK_SEED_BYTES};
}

/* Algorithm 14 from line 18 on. Once y is prepared, its room takes the products. */
static void encrypt(uint8_t *c, const expanded_ek *key, workspace *w) {
    transform(w);
    poly *const mu = &w->noise[0], *const sum = &w->noise[1];
    checked_decode(mu, w->seed, MLK_MESSAGE);
    mlk_add(&w->noise[2 * MLK_K], mu);
    for (unsigned i = 0; i <= MLK_K; i++) {
        checked_dot(sum, key->rows[i], w->by);
        checked_inverse_ntt(sum);
        mlk_add(sum, &w->noise[MLK_K + i]);
        mlk_encode(c + MLK_C_U(i), sum, i < MLK_K ? MLK_U : MLK_V);
    }
}

/* Algorithm 15, into G's input. */
static void decrypt(workspace *w, const uint8_t *c, const mlk_entry s[MLK_K], const uint8_t *h) {
    poly *const v = &w->noise[MLK_K], *const product = &w->noise[0];
    for (unsigned i = 0; i <= MLK_K; i++)
        checked_decode(&w->noise[i], c + MLK_C_U(i), i < MLK_K ? MLK_U : MLK_V);
    transform(w);
    checked_dot(product, s, w->by);
    checked_inverse_ntt(product);
    mlk_subtract(v, product);
    mlk_encode(w->seed, v, MLK_MESSAGE);
    memcpy(w->seed + MLK_SEED_BYTES, h, MLK_SEED_BYTES);
}

ALWAYS_INLINE void expand_matrix_and_hash(expanded_ek *key, const uint8_t *ek) {
    const mlk_digest digest = {key->h, ek, MLK_EK_BYTES, MLK_H};
    mlk_expansion wanted = {0};
    want_matrix(&wanted, key, ek);
    mlk_expand_beside(&wanted, &digest);
}

int mlk_expand_ek(uint8_t *expanded, const uint8_t *ek) {
    expanded_ek *const key = (expanded_ek *)expanded;
    if (decode_vector(key->rows[MLK_K], ek))
        return -1;
    expand_matrix_and_hash(key, ek);
    return 0;
}

/* Algorithm 17. */
int mlk_encaps_expanded(uint8_t *c, uint8_t *key, const uint8_t *expanded, const uint8_t *m) {
    const expanded_ek *const ek = (const expanded_ek *)expanded;
    workspace w;
    mlk_copy_seed(w.seed, m);
    memcpy(w.seed + MLK_SEED_BYTES, ek->h, MLK_SEED_BYTES);
    derive(&w, sizeof w.seed);
    const mlk_expansion wanted = noise_of_encryption(&w);
    mlk_expand(&wanted);
    encrypt(c, ek, &w);
    mlk_copy_seed(key, w.derived);
    forget(&w, sizeof w);
    return 0;
}

int mlk_encaps(uint8_t *c, uint8_t *key, const uint8_t *ek, const uint8_t *m) {
    expanded_ek expanded;
    return mlk_expand_ek((uint8_t *)&expanded, ek)
               ? -1
               : mlk_encaps_expanded(c, key, (uint8_t *)&expanded, m);
}

ALWAYS_INLINE const uint8_t *ek_within(const uint8_t *dk) {
    crypto_declassify(dk + MLK_DK_EK, MLK_DK_Z - MLK_DK_EK);
    return dk + MLK_DK_EK;
}

int mlk_expand_dk(uint8_t *expanded, const uint8_t *dk) {
    expanded_dk *const key = (expanded_dk *)expanded;
    const uint8_t *const ek = ek_within(dk);
    expand_matrix_and_hash(&key->ek, ek);
    if (memcmp(key->ek.h, dk + MLK_DK_H, MLK_SEED_BYTES))
        return -1;
    decode_vector(key->ek.rows[MLK_K], ek);
    decode_vector(key->s, dk);
    mlk_copy_seed(key->z, dk + MLK_DK_Z);
    wipe_stack(EXPAND_FRAMES);
    return 0;
}

static mlk_digest rejection_digest(decapsulation *d, const uint8_t *z, const uint8_t *c) {
    mlk_copy_seed(d->z_and_c, z);
    memcpy(d->z_and_c + MLK_SEED_BYTES, c, MLK_C_BYTES);
    return (mlk_digest){d->rejection_key, d->z_and_c, sizeof d->z_and_c, MLK_J};
}

/* Algorithm 18 from line 8 on. */
static void encrypt_again(uint8_t *key, const uint8_t *c, const expanded_ek *ek, decapsulation *d) {
    encrypt(d->z_and_c, ek, &d->w);
    mlk_choose_key(key, mlk_differ(c, d->z_and_c, MLK_C_BYTES), d->rejection_key, d->w.derived);
}

int mlk_decaps_expanded(uint8_t *key, const uint8_t *c, const uint8_t *expanded) {
    const expanded_dk *const dk = (const expanded_dk *)expanded;
    decapsulation d;
    decrypt(&d.w, c, dk->s, dk->ek.h);
    derive(&d.w, sizeof d.w.seed);
    const mlk_digest rejection = rejection_digest(&d, dk->z, c);
    mlk_expansion wanted = noise_of_encryption(&d.w);
    mlk_expand_beside(&wanted, &rejection);
    encrypt_again(key, c, &dk->ek, &d);
    forget(&d, sizeof d);
    return 0;
}

/* G can have a lane too, if the long hashes leave one idle. Its output seeds the noise, so the
 * three digests and the matrix must fill the first call. */
#define G_RIDES                                                                                    \
    (LANES <= 3 + MLK_K * MLK_K &&                                                                 \
     (LANES - 2) * MLK_BLOCKS(MLK_EK_BYTES) > MLK_K * ROW_BLOCKS + 3 * MLK_K + 1)

/* Algorithm 18. The room of t holds s until t is needed. */
int mlk_decaps(uint8_t *key, const uint8_t *c, const uint8_t *dk) {
    const uint8_t *const ek = ek_within(dk);
    expanded_ek expanded;
    decapsulation d;
    decode_vector(expanded.rows[MLK_K], dk);
    decrypt(&d.w, c, expanded.rows[MLK_K], dk + MLK_DK_H);
    decode_vector(expanded.rows[MLK_K], ek);
    const mlk_digest digests[] = {rejection_digest(&d, dk + MLK_DK_Z, c),
                                  {expanded.h, ek, MLK_EK_BYTES, MLK_H},
                                  {d.w.derived, d.w.seed, sizeof d.w.seed, MLK_G}};
    mlk_expansion wanted = noise_of_encryption(&d.w);
    want_matrix(&wanted, &expanded, ek);
    wanted.digests = digests;
    wanted.digest_count = 2 + G_RIDES;
    if (!G_RIDES)
        derive(&d.w, sizeof d.w.seed);
    mlk_expand(&wanted);
    const int status = memcmp(expanded.h, dk + MLK_DK_H, MLK_SEED_BYTES) ? -1 : 0;
    if (status == 0)
        encrypt_again(key, c, &expanded, &d);
    forget(&d, sizeof d);
    return status;
}
