/* Between LMS's files. The names are those of docs/lms.md. */
#ifndef LMS_H_INCLUDED
#define LMS_H_INCLUDED

#include "hash.h"

#define LMS_HEIGHT_IF(each, h, w) level == (each) || (each) == LMS_LEVELS_COUNTED - 1 ? (h):
#define LMS_WIDTH_IF(each, h, w) level == (each) || (each) == LMS_LEVELS_COUNTED - 1 ? (w):
enum { LMS_LEVELS_COUNTED = LMS_LEVELS };

ALWAYS_INLINE unsigned lms_height(unsigned level) {
    return LMS_EACH(LMS_HEIGHT_IF) 0;
}

ALWAYS_INLINE unsigned lms_width(unsigned level) {
    return LMS_EACH(LMS_WIDTH_IF) 1;
}

/* A one-time key. A verifier has no seed. */
typedef struct {
    const uint8_t *id, *seed;
    uint32_t q;
    unsigned level;
} lms_ots;

/* ots.c. K, the public key. */
void lms_ots_key(lms_node out, const lms_ots *key);

/* y, for the message's hash Q. The time of this and the next depends on Q, which is public. */
void lms_ots_sign(uint8_t *y, const lms_node digest, const lms_ots *key);

/* From Q to the K that y is valid for. */
void lms_ots_recover(lms_node digest_then_key, const uint8_t *y, const lms_ots *key);

/* verify.c. 0 if the signature, of CRYPTO_BYTES, is valid, and else -1. */
int lms_verify(const uint8_t *signature, const uint8_t *m, size_t mlen, const uint8_t *pk);

#endif
