#include "expand.h"

#include "checked.h"
#include "wipe.h"

#define ETA1_BLOCKS MLK_BLOCKS(MLK_PACKED(2 * MLK_ETA1))

enum kind { SPONGE, DIGEST, ENTRY, NOISE1, NOISE2 };

typedef struct {
    const mlk_expansion *wanted;
    unsigned sponges, digests, rows, columns, noises; /* that have begun */
} progress;

ALWAYS_INLINE keccak_stream stream_of(enum kind kind, keccak_function function, void *out,
                                      const uint8_t *in, unsigned bytes, unsigned blocks) {
    return (keccak_stream){.in = in,
                           .out = out,
                           .last_word = function.domain,
                           .words = (uint16_t)(bytes / 8),
                           .kind = (uint16_t)kind,
                           .rate = function.rate / 8,
                           .blocks = (uint16_t)blocks};
}

ALWAYS_INLINE unsigned blocks_of_digest(const mlk_digest *digest) {
    return MLK_BLOCKS(digest->bytes); /* G's input is shorter than any rate. */
}

ALWAYS_INLINE void next_stream(void *context, keccak_stream *s) {
    progress *const p = context;
    const mlk_expansion *const e = p->wanted;
    if (KECCAK_BATCH_LANES > 1 && e->sponge_blocks && !p->sponges) {
        p->sponges = 1;
        *s = stream_of(SPONGE, MLK_H, NULL, e->sponge_input, e->sponge_blocks * MLK_RATE,
                       e->sponge_blocks);
        s->sponge = e->sponge;
    } else if (p->digests < e->digest_count) {
        const mlk_digest *const d = &e->digests[p->digests++];
        *s = stream_of(DIGEST, d->function, d->out, d->in, d->bytes, blocks_of_digest(d));
    } else if (p->rows < e->rows) {
        const unsigned row = e->first_row + p->rows, column = p->columns;
        p->columns = column + 1 < MLK_K ? column + 1 : 0;
        p->rows += p->columns == 0;
        *s = stream_of(ENTRY, MLK_XOF, &e->matrix[row][column], e->rho, MLK_SEED_BYTES,
                       MLK_ENTRY_BLOCKS);
        s->last_word = s->last_word << 16 | (e->transposed ? column << 8 | row : row << 8 | column);
    } else if (p->noises < e->noise_count) {
        const unsigned n = p->noises++, wide = MLK_ETA1 != MLK_ETA2 && n < e->eta1_count;
        *s = stream_of(wide ? NOISE1 : NOISE2, MLK_PRF, &e->noise[n], e->noise_seed, MLK_SEED_BYTES,
                       wide ? ETA1_BLOCKS : 1);
        s->last_word = s->last_word << 8 | n;
    } else {
        s->blocks = 0;
    }
}

ALWAYS_INLINE enum keccak_verdict consume(void *context, keccak_stream *s, uint8_t *bytes) {
    (void)context;
    if (s->kind == ENTRY) {
        s->done = (uint16_t)checked_accept(s->out, s->done, bytes);
        return s->done < MLK_N ? KECCAK_GO_ON : KECCAK_ENDED;
    }
    if (ETA1_BLOCKS > 1 && s->kind == NOISE1 && !s->kept) {
        s->kept = MLK_RATE;
        return KECCAK_GO_ON;
    }
    if (s->kind != DIGEST)
        checked_decode(s->out, bytes, s->kind == NOISE1 ? MLK_NOISE1 : MLK_NOISE2);
    else if (s->rate == MLK_G.rate / 8)
        memcpy(s->out, bytes, 2 * MLK_SEED_BYTES);
    else
        memcpy(s->out, bytes, MLK_SEED_BYTES);
    return KECCAK_ENDED;
}

static unsigned blocks_of(const mlk_expansion *e) {
    unsigned blocks = e->sponge_blocks + e->rows * MLK_K * MLK_ENTRY_BLOCKS + e->noise_count +
                      e->eta1_count * (ETA1_BLOCKS - 1);
    for (unsigned i = 0; i < e->digest_count; i++)
        blocks += blocks_of_digest(&e->digests[i]);
    return blocks;
}

NEVER_INLINE void mlk_expand(const mlk_expansion *wanted) {
    progress p = {.wanted = wanted};
    keccak_pool pool;
    keccak_pool_run(&pool, blocks_of(wanted), next_stream, consume, &p);
    /* EXPAND_FRAMES reaches past a wide pool with room to spare, and its callers wipe that once. */
    if (wanted->noise_count && KECCAK_BATCH_LANES < 4)
        wipe(&pool, sizeof pool);
}

void mlk_finish(const mlk_digest *digest, uint64_t state[25], unsigned blocks) {
    const unsigned done = blocks * MLK_RATE;
    const keccak_function f = digest->function;
    keccak_pad(state, keccak_absorb(state, 0, f, digest->in + done, digest->bytes - done), f);
    keccak_squeeze(state, 0, f, digest->out, MLK_SEED_BYTES);
}

void mlk_expand_beside(mlk_expansion *wanted, const mlk_digest *digest) {
    const unsigned others = KECCAK_BATCH_LANES > 1 ? KECCAK_BATCH_LANES - 1 : 1;
    const unsigned calls = (blocks_of(wanted) + others - 1) / others;
    if (KECCAK_BATCH_LANES == 1 || calls >= blocks_of_digest(digest)) {
        wanted->digests = digest;
        wanted->digest_count = 1;
        mlk_expand(wanted);
        return;
    }
    uint64_t state[25] = {0};
    wanted->sponge = state;
    wanted->sponge_input = digest->in;
    wanted->sponge_blocks = calls;
    mlk_expand(wanted);
    wanted->sponge = NULL;
    mlk_finish(digest, state, calls);
    wipe(state, sizeof state);
}
