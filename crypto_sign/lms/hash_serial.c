#include "hash.h"

#include <string.h>

#include "keccak_serial.h"

#define HEAD_BYTES (LMS_ID_BYTES + 6)

ALWAYS_INLINE void write_head(uint8_t *head, const uint8_t *id, uint32_t number, unsigned domain) {
    memcpy(head, id, LMS_ID_BYTES);
    store32_be(head + LMS_ID_BYTES, number);
    head[HEAD_BYTES - 2] = (uint8_t)(domain >> 8);
    head[HEAD_BYTES - 1] = (uint8_t)domain;
}

#if LMS_SHAKE
void lms_hash_begin(lms_hasher *hasher, const uint8_t *id, uint32_t number, unsigned domain) {
    uint8_t head[HEAD_BYTES];
    write_head(head, id, number, domain);
    memset(hasher, 0, sizeof *hasher);
    lms_hash_more(hasher, head, sizeof head);
}

void lms_hash_more(lms_hasher *hasher, const uint8_t *in, size_t bytes) {
    hasher->used = keccak_absorb(hasher->state, hasher->used, KECCAK_SHAKE256, in, bytes);
}

void lms_hash_end(lms_node out, lms_hasher *hasher) {
    keccak_pad(hasher->state, hasher->used, KECCAK_SHAKE256);
    keccak_squeeze(hasher->state, 0, KECCAK_SHAKE256, out, LMS_N);
}
#else
#define BLOCK_BYTES 64

void lms_hash_begin(lms_hasher *hasher, const uint8_t *id, uint32_t number, unsigned domain) {
    sha256_inc_init(&hasher->state);
    write_head(hasher->block, id, number, domain);
    hasher->used = HEAD_BYTES;
}

NEVER_INLINE void lms_hash_more(lms_hasher *hasher, const uint8_t *in, size_t bytes) {
    while (bytes) {
        const size_t room = BLOCK_BYTES - hasher->used;
        size_t taken = bytes < room ? bytes : room;
        if (taken == BLOCK_BYTES) {
            taken = bytes - bytes % BLOCK_BYTES;
            sha256_inc_blocks(&hasher->state, in, taken / BLOCK_BYTES);
        } else {
            memcpy(hasher->block + hasher->used, in, taken);
            hasher->used = (hasher->used + taken) % BLOCK_BYTES;
            if (taken == room)
                sha256_inc_blocks(&hasher->state, hasher->block, 1);
        }
        in += taken;
        bytes -= taken;
    }
}

void lms_hash_end(lms_node out, lms_hasher *hasher) {
    sha256_inc_finalize(hasher->block, &hasher->state, hasher->block, hasher->used);
    memcpy(out, hasher->block, LMS_N);
}
#endif

void lms_hash(lms_node out, const uint8_t *id, uint32_t number, unsigned domain,
              const lms_node first, const uint8_t *rest, size_t bytes) {
    lms_hasher hasher;
    lms_hash_begin(&hasher, id, number, domain);
    lms_hash_more(&hasher, first, LMS_N);
    lms_hash_more(&hasher, rest, bytes);
    lms_hash_end(out, &hasher);
}
