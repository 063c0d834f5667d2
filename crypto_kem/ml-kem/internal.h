/* FIPS 203, section 6, with the checks of section 7. Each returns what its call in api.h does. */
#ifndef MLK_INTERNAL_H
#define MLK_INTERNAL_H

#include "byte_order.h"
#include "constant_time.h"
#include "params.h"

int mlk_keygen(uint8_t *ek, uint8_t *dk, const uint8_t *d, const uint8_t *z);
int mlk_encaps(uint8_t *c, uint8_t *key, const uint8_t *ek, const uint8_t *m);
int mlk_decaps(uint8_t *key, const uint8_t *c, const uint8_t *dk);

int mlk_expand_ek(uint8_t *expanded, const uint8_t *ek);
int mlk_expand_dk(uint8_t *expanded, const uint8_t *dk);
int mlk_encaps_expanded(uint8_t *c, uint8_t *key, const uint8_t *expanded, const uint8_t *m);
int mlk_decaps_expanded(uint8_t *key, const uint8_t *c, const uint8_t *expanded);

/* For a secret one. A compiler may spill what it copies, so that happens in a frame below the
 * caller's, which is wiped. */
static __attribute__((noinline, unused)) void mlk_copy_seed(uint8_t *to, const uint8_t *from) {
    __builtin_memcpy(to, from, MLK_SEED_BYTES);
}

/* A mask: the strings differ. Their length is a multiple of 32. */
static inline uint32_t mlk_differ(const uint8_t *a, const uint8_t *b, size_t bytes) {
    uint64_t difference = 0;
    for (size_t at = 0; at < bytes; at += 32) {
        uint64_t part = 0;
        for (size_t i = 0; i < 32; i += 8)
            part |= load64_le(a + at + i) ^ load64_le(b + at + i);
        difference = ct_barrier64(difference | part);
    }
    return (uint32_t)ct_nonzero64(difference);
}

/* Algorithm 18, lines 9 to 12, likewise in a frame of its own. */
static __attribute__((noinline, unused)) void mlk_choose_key(uint8_t *key, uint32_t rejected,
                                                             const uint8_t *if_rejected,
                                                             const uint8_t *otherwise) {
    const uint64_t mask = ct_mask64(rejected);
    for (size_t i = 0; i < MLK_SEED_BYTES; i += 8)
        store64_le(key + i,
                   ct_select64(mask, load64_le(if_rejected + i), load64_le(otherwise + i)));
}

#endif
