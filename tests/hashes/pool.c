/* Reads lines of "rate words blocks", and hashes them together: that many words of i, i + 1, ...
 * for line i, to that many blocks. Prints each output, and then how many calls that took. */
#include <stdio.h>

#include "keccak_block.h"

static unsigned calls;

static void counted_permute(keccak_lanes state[25]) {
    calls++;
    keccak_lanes_permute(state);
}

#define keccak_lanes_permute counted_permute
#define KECCAK_POOL_KEPT_BYTES (8 * 168)
#include "keccak_pool.h"

static keccak_stream streams[64];
static uint8_t counting[2048], outputs[64][KECCAK_POOL_KEPT_BYTES];
static unsigned wanted[64];

static void source(void *next, keccak_stream *s) {
    *s = streams[(*(unsigned *)next)++];
}

static enum keccak_verdict sink(void *next, keccak_stream *s, uint8_t *bytes) {
    (void)next;
    s->kept += 8 * s->rate;
    if (s->kept < wanted[s->kind])
        return KECCAK_GO_ON;
    memcpy(s->out, bytes, s->kept);
    return KECCAK_ENDED;
}

int main(void) {
    static keccak_pool pool;
    unsigned count = 0, total = 0, next = 0, rate, words, blocks;
    for (unsigned i = 0; i < sizeof counting; i++)
        counting[i] = (uint8_t)i;
    for (; scanf("%u %u %u", &rate, &words, &blocks) == 3; count++) {
        streams[count] = (keccak_stream){.in = counting + count,
                                         .out = outputs[count],
                                         .last_word = 0x1f,
                                         .words = words,
                                         .kind = count,
                                         .rate = rate / 8,
                                         .blocks = 8 * words / rate + blocks};
        wanted[count] = rate * blocks;
        total += streams[count].blocks;
    }
    keccak_pool_run(&pool, total, source, sink, &next);
    for (unsigned n = 0; n < count; n++) {
        for (unsigned i = 0; i < wanted[n]; i++)
            printf("%02x", outputs[n][i]);
        puts("");
    }
    printf("%u\n", calls);
    return 0;
}
