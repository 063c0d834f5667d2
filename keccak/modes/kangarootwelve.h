/* KT128 and KT256 (RFC 9861, section 3). Chunks that arrive whole and together take a lane each of
 * the batched backend. Absorb the message, then the customization. It wipes nothing. */
#ifndef PQRIG_KANGAROOTWELVE_H
#define PQRIG_KANGAROOTWELVE_H

#include <string.h>

#include "keccak_batch.h"
#include "keccak_serial.h"

#define KANGAROOTWELVE_CHUNK 8192

typedef struct {
    uint64_t final_node[25], leaf[25];
    size_t final_position, leaf_position;
    uint64_t absorbed; /* of S */
    size_t chaining_bytes;
} kangarootwelve;

/* The domain bytes. */
enum { KANGAROOTWELVE_FINAL = 0x06, KANGAROOTWELVE_SINGLE = 0x07, KANGAROOTWELVE_LEAF = 0x0b };

static inline keccak_function kangarootwelve_sponge(const kangarootwelve *k, uint8_t domain) {
    return (keccak_function){(uint8_t)(200 - k->chaining_bytes), domain, 12};
}

/* `strength` is 128 or 256. */
static inline void kangarootwelve_init(kangarootwelve *k, unsigned strength) {
    *k = (kangarootwelve){.chaining_bytes = strength / 4};
}

static inline void kangarootwelve_to_final(kangarootwelve *k, const uint8_t *in, size_t bytes) {
    const keccak_function f = kangarootwelve_sponge(k, KANGAROOTWELVE_FINAL);
    k->final_position = keccak_absorb(k->final_node, k->final_position, f, in, bytes);
}

static inline void kangarootwelve_end_leaf(kangarootwelve *k) {
    const keccak_function f = kangarootwelve_sponge(k, KANGAROOTWELVE_LEAF);
    uint8_t value[64];
    keccak_pad(k->leaf, k->leaf_position, f);
    keccak_squeeze(k->leaf, 0, f, value, k->chaining_bytes);
    kangarootwelve_to_final(k, value, k->chaining_bytes);
    memset(k->leaf, 0, sizeof k->leaf);
    k->leaf_position = 0;
}

static inline void kangarootwelve_leaves(kangarootwelve *k, const uint8_t *in, size_t count) {
    uint8_t values[KECCAK_BATCH_LANES * 64], *out[KECCAK_BATCH_LANES];
    const uint8_t *chunks[KECCAK_BATCH_LANES];
    for (size_t i = 0; i < KECCAK_BATCH_LANES; i++) {
        out[i] = values + i * k->chaining_bytes;
        chunks[i] = in + lane_item(0, i, count) * KANGAROOTWELVE_CHUNK;
    }
    keccak_hash_many(kangarootwelve_sponge(k, KANGAROOTWELVE_LEAF), count, out, k->chaining_bytes,
                     chunks, KANGAROOTWELVE_CHUNK);
    kangarootwelve_to_final(k, values, count * k->chaining_bytes);
}

static inline void kangarootwelve_absorb(kangarootwelve *k, const uint8_t *in, size_t bytes) {
    /* A batch that is not full pays only where its lanes are cheap. */
    const size_t fewest = KECCAK_BATCH_RIDING ? 2 : KECCAK_BATCH_LANES;
    while (bytes) {
        const size_t used = (size_t)(k->absorbed % KANGAROOTWELVE_CHUNK);
        const size_t whole = bytes / KANGAROOTWELVE_CHUNK, room = KANGAROOTWELVE_CHUNK - used;
        size_t taken = bytes < room ? bytes : room;
        if (k->absorbed == KANGAROOTWELVE_CHUNK)
            kangarootwelve_to_final(k, (const uint8_t[8]){0x03}, 8);
        if (k->absorbed < KANGAROOTWELVE_CHUNK) {
            kangarootwelve_to_final(k, in, taken);
        } else if (KECCAK_BATCH_LANES > 1 && used == 0 && whole >= fewest) {
            const size_t count = whole < KECCAK_BATCH_LANES ? whole : KECCAK_BATCH_LANES;
            kangarootwelve_leaves(k, in, count);
            taken = count * KANGAROOTWELVE_CHUNK;
        } else {
            const keccak_function f = kangarootwelve_sponge(k, KANGAROOTWELVE_LEAF);
            k->leaf_position = keccak_absorb(k->leaf, k->leaf_position, f, in, taken);
            if (taken == room)
                kangarootwelve_end_leaf(k);
        }
        k->absorbed += taken;
        in += taken;
        bytes -= taken;
    }
}

/* length_encode (section 3.3). Returns its own length. */
static inline size_t kangarootwelve_encode(uint8_t out[9], uint64_t length) {
    const size_t bytes = length ? 8 - (size_t)__builtin_clzll(length) / 8 : 0;
    for (size_t i = 0; i < bytes; i++)
        out[i] = (uint8_t)(length >> 8 * (bytes - 1 - i));
    out[bytes] = (uint8_t)bytes;
    return bytes + 1;
}

/* The last so many bytes that were absorbed are the customization. */
static inline void kangarootwelve_finalize(kangarootwelve *k, uint64_t customization_bytes) {
    uint8_t encoded[9];
    kangarootwelve_absorb(k, encoded, kangarootwelve_encode(encoded, customization_bytes));
    const uint64_t leaves = (k->absorbed - 1) / KANGAROOTWELVE_CHUNK;
    if (leaves) {
        if (k->absorbed % KANGAROOTWELVE_CHUNK)
            kangarootwelve_end_leaf(k);
        kangarootwelve_to_final(k, encoded, kangarootwelve_encode(encoded, leaves));
        kangarootwelve_to_final(k, (const uint8_t[]){0xff, 0xff}, 2);
    }
    keccak_pad(k->final_node, k->final_position,
               kangarootwelve_sponge(k, leaves ? KANGAROOTWELVE_FINAL : KANGAROOTWELVE_SINGLE));
    k->final_position = 0;
}

static inline void kangarootwelve_squeeze(kangarootwelve *k, uint8_t *out, size_t bytes) {
    const keccak_function f = kangarootwelve_sponge(k, KANGAROOTWELVE_FINAL);
    k->final_position = keccak_squeeze(k->final_node, k->final_position, f, out, bytes);
}

#endif
