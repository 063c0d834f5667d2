/* RFC 8554, sections 6.1 and 6.2. LMS is HSS with one level and no counts. */
#include "api.h"
#include "trees.h"

#include "crypto_declassify.h"
#include "sign_options.h"
#include "wipe.h"

#define CAPACITY ((uint64_t)1 << LMS_HEIGHT)
#define BOTTOM (LMS_LEVELS - 1u)

/* The level's leaf that signature number `index` goes through. */
static uint64_t leaf_of(uint64_t index, unsigned level) {
    return index >> (LMS_HEIGHT - lms_heights(level + 1));
}

/* Where the level's part of a signature starts. Its public key is just before. */
static size_t start_of(unsigned level) {
    size_t at = LMS_COUNT_BYTES;
    for (unsigned above = 0; above < level; above++)
        at += LMS_SIG_BYTES(lms_height(above), lms_width(above)) + LMS_PUB_BYTES;
    return at;
}

/* Has each level from `first` down sign the key of the one below, for signature `index`. */
static void sign_keys(lms_secret_key *key, uint64_t index, unsigned first) {
    for (unsigned level = first; level + 1 < LMS_LEVELS; level++) {
        uint8_t *const pub = key->signed_keys + start_of(level + 1) - LMS_PUB_BYTES;
        lms_public_key(pub, key, level + 1, leaf_of(index, level + 1));
        lms_sign(key->signed_keys + start_of(level), pub, LMS_PUB_BYTES, key, level,
                 leaf_of(index, level));
    }
}

static void write_types(uint8_t types[LMS_LEVELS][2]) {
    for (unsigned level = 0; level < LMS_LEVELS; level++) {
        types[level][0] = (uint8_t)LMS_TYPE(lms_height(level));
        types[level][1] = (uint8_t)LMS_OTS_TYPE(lms_width(level));
    }
}

static int keygen(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    lms_secret_key *const key = (lms_secret_key *)sk;
    memset(key, 0, sizeof *key);
    write_types(key->types);
    memcpy(key->seed, seed, LMS_N);
    memcpy(key->id, seed + LMS_N, LMS_ID_BYTES);
    for (unsigned level = 0; level < LMS_LEVELS; level++)
        lms_plant(key, level);
    sign_keys(key, 0, 0);
    if (LMS_HSS)
        store32_be(pk, LMS_LEVELS);
    lms_public_key(pk + LMS_COUNT_BYTES, key, 0, 0);
    return 0;
}

int crypto_sign_seed_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    return call_with_secrets(keygen, pk, sk, seed);
}

#include "sign_random_keypair.h"

uint64_t crypto_sign_remaining(const uint8_t *sk) {
    const lms_secret_key *const key = (const lms_secret_key *)sk;
    uint8_t types[LMS_LEVELS][2];
    crypto_declassify(key, sizeof key->types + sizeof key->index);
    write_types(types);
    const uint64_t index = load64_be(key->index);
    return memcmp(key->types, types, sizeof types) == 0 && index < CAPACITY ? CAPACITY - index : 0;
}

/* Makes the key ready for the signature after `index`. A key that is used up loses its seed. */
static void advance(lms_secret_key *key, uint64_t index) {
    if (index + 1 == CAPACITY) {
        memset(key->seed, 0, LMS_N);
        return;
    }
    unsigned highest = LMS_LEVELS;
    while (highest && leaf_of(index, highest - 1) != leaf_of(index + 1, highest - 1)) {
        highest--;
        lms_next_leaf(key, highest, leaf_of(index, highest));
    }
    sign_keys(key, index + 1, highest);
}

static int sign_with(uint8_t *sig, const uint8_t *m, size_t mlen, const sign_options *options,
                     message_formatter *format, uint8_t *sk) {
    (void)options;
    (void)format;
    lms_secret_key *const key = (lms_secret_key *)sk;
    if (!crypto_sign_remaining(sk))
        return -1;
    const uint64_t index = load64_be(key->index);
    store64_be(key->index, index + 1);
    lms_sign(sig + start_of(BOTTOM), m, mlen, key, BOTTOM, index);
    if (LMS_LEVELS > 1)
        memcpy(sig, key->signed_keys, start_of(BOTTOM));
    if (LMS_HSS)
        store32_be(sig, BOTTOM);
    advance(key, index);
    return 0;
}

static int verify_with(const uint8_t *sig, const uint8_t *m, size_t mlen,
                       const sign_options *options, message_formatter *format, const uint8_t *pk) {
    (void)options;
    (void)format;
    return lms_verify(sig, m, mlen, pk);
}

#include "sign_fixed_length.h"
