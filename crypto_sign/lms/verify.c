/* RFC 8554, sections 5.4.2 and 6.3. Every length follows from the set, so a type code is only
 * compared. */
#include "lms.h"

#include <string.h>

static int verify_level(const uint8_t *sig, const uint8_t *m, size_t mlen, const uint8_t *pub,
                        unsigned level) {
    const unsigned h = lms_height(level), w = lms_width(level);
    const lms_ots key = {.id = pub + LMS_PUB_ID, .q = load32_be(sig), .level = level};
    if (load32_be(pub) != LMS_TYPE(h) || load32_be(pub + LMS_PUB_OTS_TYPE) != LMS_OTS_TYPE(w) ||
        load32_be(sig + LMS_SIG_TYPE(w)) != LMS_TYPE(h) ||
        load32_be(sig + LMS_SIG_OTS_TYPE) != LMS_OTS_TYPE(w) || key.q >> h)
        return -1;
    lms_node node;
    uint32_t r = (1u << h) + key.q;
    lms_hash(node, key.id, key.q, LMS_D_MESG, sig + LMS_SIG_C, m, mlen);
    lms_ots_recover(node, sig + LMS_SIG_Y, &key);
    lms_hash(node, key.id, r, LMS_D_LEAF, node, NULL, 0);
    for (const uint8_t *sibling = sig + LMS_SIG_PATH(w); r > 1; sibling += LMS_N) {
        lms_hash(node, key.id, r / 2, LMS_D_INTR, r % 2 ? sibling : node, r % 2 ? node : sibling,
                 LMS_N);
        r /= 2;
    }
    return memcmp(node, pub + LMS_PUB_ROOT, LMS_N) ? -1 : 0;
}

int lms_verify(const uint8_t *signature, const uint8_t *m, size_t mlen, const uint8_t *pk) {
    if (LMS_HSS && (load32_be(pk) != LMS_LEVELS || load32_be(signature) != LMS_LEVELS - 1))
        return -1;
    const uint8_t *sig = signature + LMS_COUNT_BYTES, *pub = pk + LMS_COUNT_BYTES;
    for (unsigned level = 0;; level++) {
        const uint8_t *const below = sig + LMS_SIG_BYTES(lms_height(level), lms_width(level));
        const int last = level == LMS_LEVELS - 1;
        const int status =
            verify_level(sig, last ? m : below, last ? mlen : LMS_PUB_BYTES, pub, level);
        if (status || last)
            return status;
        pub = below;
        sig = below + LMS_PUB_BYTES;
    }
}
