#include "expand.h"

#include "challenge.h"
#include "checked.h"
#include "crypto_declassify.h"
#include "wipe.h"

#define SUFFIX 0x1f
#define MASK_BYTES MLD_PACKED(MLD_Z_BITS)

/* In the order in which lanes take them: the longest first. */
enum kind { SPONGE, DIGEST, MATRIX, MASK, SECRET, CHALLENGE, KINDS };

typedef struct {
    const mld_expansion *wanted;
    uint16_t counts[KINDS], blocks[KINDS]; /* of each kind: its streams, and what each expects */
    unsigned kind, index;                  /* of the next stream */
    uint64_t signs[2];                     /* of each challenge */
} progress;

ALWAYS_INLINE void give_input(keccak_stream *s, const uint8_t *in, unsigned bytes,
                              uint32_t last_word) {
    s->in = in;
    s->words = (uint16_t)(bytes / 8);
    s->last_word = last_word;
}

/* Until it has ended, a digest's `done` says which it is. */
ALWAYS_INLINE void next_stream(void *context, keccak_stream *s) {
    progress *const p = context;
    const mld_expansion *const e = p->wanted;
    for (; p->kind < KINDS && p->index == p->counts[p->kind]; p->kind++)
        p->index = 0;
    if (p->kind == KINDS) {
        s->blocks = 0;
        return;
    }
    const unsigned n = p->index++, row = n / MLD_L, column = n % MLD_L, after_nonce = SUFFIX << 16;
    *s = (keccak_stream){
        .kind = (uint16_t)p->kind, .rate = SHAKE256_RATE / 8, .blocks = p->blocks[p->kind]};
    switch (p->kind) {
    case SPONGE:
        s->sponge = e->sponge;
        give_input(s, e->sponge_input, e->sponge_blocks * SHAKE256_RATE, 0);
        break;
    case DIGEST:
        s->done = (uint16_t)n;
        give_input(s, e->digests[n].in, e->digest_shape.input_bytes, SUFFIX);
        break;
    case MATRIX:
        s->out = e->matrix + row * e->stride + column;
        s->rate = SHAKE128_RATE / 8;
        give_input(s, e->rho, MLD_SEED_BYTES, column | (e->first_row + row) << 8 | after_nonce);
        break;
    case MASK:
        s->out = e->masks + n;
        give_input(s, e->secret_seed, MLD_MU_BYTES, (e->kappa + n) | after_nonce);
        break;
    case SECRET:
        s->out = e->secrets + n;
        give_input(s, e->secret_seed, MLD_MU_BYTES, n | after_nonce);
        break;
    default:
        s->out = e->challenge;
        give_input(s, e->commitment, MLD_COMMITMENT_BYTES, SUFFIX);
    }
}

ALWAYS_INLINE enum keccak_verdict end_digest(const mld_expansion *e, keccak_stream *s,
                                             const uint8_t *bytes) {
    const mld_digest *const digest = &e->digests[s->done];
    memcpy(digest->out, bytes, e->digest_shape.bytes);
    if (!digest->challenge)
        return KECCAK_ENDED;
    crypto_declassify(digest->out, MLD_COMMITMENT_BYTES);
    s->kind = CHALLENGE;
    s->out = digest->challenge;
    s->done = 0;
    give_input(s, digest->out, MLD_COMMITMENT_BYTES, SUFFIX);
    return KECCAK_BEGIN_AGAIN;
}

ALWAYS_INLINE enum keccak_verdict consume(void *context, keccak_stream *s, uint8_t *bytes) {
    progress *const p = context;
    const mld_expansion *const e = p->wanted;
    poly *const out = s->out;
    switch (s->kind) {
    case DIGEST:
        return end_digest(e, s, bytes);
    case MATRIX: /* Algorithm 30, which branches: no old secret may lie in the slack. */
        memset(bytes + SHAKE128_RATE, 0, MLD_BLOCK_SLACK);
        s->done += checked_accept_uniform(out->c + s->done, MLD_N - s->done, bytes);
        return s->done == MLD_N ? KECCAK_ENDED : KECCAK_GO_ON;
    case SECRET: /* Algorithm 31 */
        s->done += checked_accept_bounded(out->c + s->done, MLD_N - s->done, bytes);
        return s->done == MLD_N ? KECCAK_ENDED : KECCAK_GO_ON;
    case MASK:
        s->kept += SHAKE256_RATE;
        if (s->kept < MASK_BYTES)
            return KECCAK_GO_ON;
        checked_unpack(out, bytes, MLD_Z);
        return KECCAK_ENDED;
    default: {
        const int second = e->digest_count > 1 && out == e->digests[1].challenge;
        s->done = (uint16_t)mld_challenge_block(out, &p->signs[second], s->done, bytes);
        return s->done == MLD_TAU ? KECCAK_ENDED : KECCAK_GO_ON;
    }
    }
}

NEVER_INLINE void mld_expand(const mld_expansion *e) {
    const unsigned challenged = e->digest_count && e->digests[0].challenge;
    progress p = {
        .wanted = e,
        .counts = {e->sponge_blocks > 0, e->digest_count, e->rows * MLD_L, e->mask_count,
                   e->secrets ? MLD_L + MLD_K : 0, e->challenge != NULL},
        .blocks = {e->sponge_blocks, e->digest_shape.blocks + challenged,
                   3 * MLD_N / SHAKE128_RATE + 1, MASK_BYTES / SHAKE256_RATE + 1, 2, 1},
    };
    keccak_pool pool;
    unsigned blocks = 0;
    assert_bound(e->digest_count <= 2);
    for (unsigned kind = 0; kind < KINDS; kind++)
        blocks += p.counts[kind] * p.blocks[kind];
    keccak_pool_run(&pool, blocks, next_stream, consume, &p);
    /* EXPAND_FRAMES reaches past a wide pool with room to spare, and its callers wipe that once. */
    if (e->secret_seed && KECCAK_BATCH_LANES < 4)
        wipe(&pool, sizeof pool);
}
