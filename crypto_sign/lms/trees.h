/* The signer's trees. A level's leaves are numbered across all its trees. */
#ifndef LMS_TREES_H
#define LMS_TREES_H

#include "lms.h"

/* The heights of so many levels from the top. */
static inline unsigned lms_heights(unsigned levels) {
    unsigned sum = 0;
    for (unsigned level = 0; level < levels; level++)
        sum += lms_height(level);
    return sum;
}

/* Builds a level's first tree, and leaves it ready for leaf 0. */
void lms_plant(lms_secret_key *key, unsigned level);

/* Each of these needs the level to be ready for `leaf`. They give that leaf's tree's public key;
 * give the leaf's signature, once they have read all of the message; and make it ready for the
 * next. */
void lms_public_key(uint8_t *pub, const lms_secret_key *key, unsigned level, uint64_t leaf);
void lms_sign(uint8_t *sig, const uint8_t *m, size_t mlen, const lms_secret_key *key,
              unsigned level, uint64_t leaf);
void lms_next_leaf(lms_secret_key *key, unsigned level, uint64_t leaf);

#endif
