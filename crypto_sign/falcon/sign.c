/* The API, and the formats of signatures and signed messages (sections 3.11.3 and 3.11.6). */
#include "api.h"

#include "crypto_declassify.h"
#include "encoding.h"
#include "keygen.h"
#include "ntt_bounds.h"
#include "randombytes.h"
#include "wipe.h"

#define HEADER (0x30 + FALCON_LOGN)
#define HEADER_WITHOUT_SALT (0x20 + FALCON_LOGN)
#define BODY_AT (1 + FALCON_SALT_BYTES)
#define MESSAGE_AT (FALCON_PADDED ? FALCON_PADDED_BYTES : 2 + FALCON_SALT_BYTES)

/* With an honest key, an attempt fails with a probability under 2^-8. */
#define MOST_ATTEMPTS 32

_Static_assert(sizeof(falcon_trapdoor) <= CRYPTO_EXPANDEDKEYBYTES, "api.h has too little room");
_Static_assert(sizeof(modq_poly) <= CRYPTO_EXPANDEDPUBLICKEYBYTES, "api.h has too little room");

/* Keygen (Algorithm 4), less the tree, which is grown for signing. */
static int keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    falcon_random random;
    falcon_basis basis;
    modq_poly h;
    falcon_random_init(&random, seed);
    falcon_generate(&basis, &h, &random);
    falcon_encode_public(pk, &h);
    falcon_encode_secret(sk, &basis);
    wipe(&random, sizeof random);
    wipe(&basis, sizeof basis);
    return 0;
}

int crypto_sign_seed_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    return call_with_secrets(keypair, pk, sk, seed);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return randombytes(sk, CRYPTO_SEEDBYTES) ? -1 : crypto_sign_seed_keypair(pk, sk, sk);
}

static NEVER_INLINE int plant(falcon_trapdoor *key, const uint8_t *sk) {
    falcon_basis basis;
    const int failed = falcon_decode_secret(&basis, sk) || falcon_plant(key, &basis);
    wipe(&basis, sizeof basis);
    wipe_stack(sizeof(modq_poly)); /* the FFT's spills, where G was found */
    return -failed;
}

static int expand_key(uint8_t *expanded, const uint8_t *sk) {
    falcon_trapdoor *const key = (falcon_trapdoor *)expanded;
    return plant(key, sk) ? -1 : falcon_grow(key);
}

int crypto_sign_expand_key(uint8_t *expanded, const uint8_t *sk) {
    return call_with_secrets(expand_key, expanded, sk);
}

/* Algorithm 10, lines 3 to 11, once. Returns the length of the compressed s2, 0 if another attempt
 * is needed, or -1 if the key is malformed. */
typedef int attempt(uint8_t *body, const modq_poly *c, falcon_random *random, const uint8_t *key);

static int keep_if_short(uint8_t *body, const modq_poly *c, const modq_poly *s2,
                         const modq_poly *h) {
    const int is_short = falcon_is_short(c, s2, h);
    wipe_stack(2 * sizeof(modq_poly)); /* s1 */
    if (!is_short)
        return 0;
    /* One that will not fit is a signature too, but too long. */
    crypto_declassify(s2, sizeof *s2);
    return (int)falcon_compress(body, FALCON_PADDED_BYTES - BODY_AT, s2);
}

static int from_expanded(uint8_t *body, const modq_poly *c, falcon_random *random,
                         const uint8_t *expanded) {
    const falcon_trapdoor *const key = (const falcon_trapdoor *)expanded;
    modq_poly s2;
    falcon_sample(&s2, c, key, random);
    const int used = keep_if_short(body, c, &s2, &key->h);
    wipe(&s2, sizeof s2);
    return used;
}

static int from_encoded(uint8_t *body, const modq_poly *c, falcon_random *random,
                        const uint8_t *sk) {
    falcon_trapdoor key;
    const modq_poly *const s2 = plant(&key, sk) ? NULL : falcon_sample_once(&key, c, random);
    const int used = s2 ? keep_if_short(body, c, s2, &key.h) : -1;
    wipe(&key, sizeof key);
    return used;
}

/* Sign (Algorithm 10). Writes a detached signature once it has read the message. */
static int sign_detached(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, attempt *once,
                         const uint8_t *key) {
    uint8_t salt[FALCON_SALT_BYTES], seed[FALCON_SEED_BYTES];
    falcon_random random;
    modq_poly c;
    int used = 0;
    *siglen = 0;
    if (randombytes(salt, sizeof salt) || randombytes(seed, sizeof seed))
        return -1;
    crypto_declassify(salt, sizeof salt);
    falcon_hash_to_point(&c, salt, m, mlen);
    falcon_random_init(&random, seed);
    for (unsigned n = 0; n < MOST_ATTEMPTS && used == 0; n++)
        used = once(sig + BODY_AT, &c, &random, key);
    wipe(seed, sizeof seed);
    wipe(&random, sizeof random);
    if (used <= 0)
        return -1;
    sig[0] = HEADER;
    memcpy(sig + 1, salt, sizeof salt);
    memset(sig + BODY_AT + used, 0, FALCON_PADDED_BYTES - BODY_AT - (size_t)used);
    *siglen = FALCON_PADDED ? FALCON_PADDED_BYTES : BODY_AT + (size_t)used;
    return 0;
}

static int sign_attached(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, attempt *once,
                         const uint8_t *key) {
    uint8_t sig[FALCON_PADDED_BYTES];
    if (sign_detached(sig, smlen, m, mlen, once, key))
        return -1;
    if (mlen)
        memmove(sm + MESSAGE_AT, m, mlen);
    if (FALCON_PADDED) {
        memcpy(sm, sig, sizeof sig);
    } else {
        const size_t tail = *smlen - FALCON_SALT_BYTES;
        sm[0] = (uint8_t)(tail >> 8);
        sm[1] = (uint8_t)tail;
        memcpy(sm + 2, sig + 1, FALCON_SALT_BYTES);
        sig[FALCON_SALT_BYTES] = HEADER_WITHOUT_SALT;
        memcpy(sm + MESSAGE_AT + mlen, sig + FALCON_SALT_BYTES, tail);
        *smlen += 2;
    }
    *smlen += mlen;
    return 0;
}

int crypto_sign_signature_expanded(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                   const uint8_t *expanded) {
    return call_with_secrets(sign_detached, sig, siglen, m, mlen, from_expanded, expanded);
}

int crypto_sign_expanded(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                         const uint8_t *expanded) {
    return call_with_secrets(sign_attached, sm, smlen, m, mlen, from_expanded, expanded);
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    return call_with_secrets(sign_detached, sig, siglen, m, mlen, from_encoded, sk);
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    return call_with_secrets(sign_attached, sm, smlen, m, mlen, from_encoded, sk);
}

/* An expanded public key is h, prepared. */
int crypto_sign_expand_public_key(uint8_t *expanded, const uint8_t *pk) {
    modq_poly *const h = (modq_poly *)expanded;
    if (falcon_decode_public(h, pk))
        return -1;
    checked_ntt(h);
    falcon_prepare(h);
    return 0;
}

/* Verify (Algorithm 16). */
static int verify(const uint8_t *salt, const uint8_t *body, size_t body_bytes, const uint8_t *m,
                  size_t mlen, const uint8_t *expanded) {
    modq_poly s2, c;
    if (falcon_decompress(&s2, body, body_bytes, FALCON_PADDED))
        return -1;
    falcon_hash_to_point(&c, salt, m, mlen);
    return falcon_is_short(&c, &s2, (const modq_poly *)expanded) ? 0 : -1;
}

int crypto_sign_verify_expanded(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                                const uint8_t *expanded) {
    if (siglen <= BODY_AT || sig[0] != HEADER || (FALCON_PADDED && siglen != FALCON_PADDED_BYTES))
        return -1;
    return verify(sig + 1, sig + BODY_AT, siglen - BODY_AT, m, mlen, expanded);
}

int crypto_sign_open_expanded(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                              const uint8_t *expanded) {
    *mlen = 0;
    if (smlen < MESSAGE_AT)
        return -1;
    const uint8_t *const message = sm + MESSAGE_AT;
    const size_t tail = FALCON_PADDED ? 0 : (size_t)sm[0] << 8 | sm[1];
    if (tail > smlen - MESSAGE_AT)
        return -1;
    const size_t length = smlen - MESSAGE_AT - tail;
    if (FALCON_PADDED
            ? crypto_sign_verify_expanded(sm, FALCON_PADDED_BYTES, message, length, expanded)
            : tail == 0 || message[length] != HEADER_WITHOUT_SALT ||
                  verify(sm + 2, message + length + 1, tail - 1, message, length, expanded))
        return -1;
    *mlen = length;
    if (length)
        memmove(m, message, length);
    return 0;
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    modq_poly h;
    if (crypto_sign_expand_public_key((uint8_t *)&h, pk))
        return -1;
    return crypto_sign_verify_expanded(sig, siglen, m, mlen, (uint8_t *)&h);
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    modq_poly h;
    *mlen = 0;
    if (crypto_sign_expand_public_key((uint8_t *)&h, pk))
        return -1;
    return crypto_sign_open_expanded(m, mlen, sm, smlen, (uint8_t *)&h);
}
