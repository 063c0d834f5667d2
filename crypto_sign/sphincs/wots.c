/* WOTS+ (FIPS 205, section 5). */
#include <string.h>

#include "structure.h"

/* A set of steps is a mask. For longer chains, any set but the empty one stands for all steps. */
#define MASKED (SPX_W <= 32)
#define STOP_AT(step) (MASKED ? 1u << (step) % 32 : 1u)

/* Algorithm 7, lines 1 to 7. If the last digit passes the message's end, zeros follow. */
void spx_wots_digits(uint8_t digits[SPX_LEN], const uint8_t message[SPX_N]) {
    unsigned checksum = SPX_LEN1 * (SPX_W - 1);
    for (unsigned i = 0; SPX_W == 16 && i < SPX_N; i++) {
        digits[2 * i] = message[i] >> 4;
        digits[2 * i + 1] = message[i] & 15;
        checksum -= digits[2 * i] + digits[2 * i + 1];
    }
    for (unsigned i = 0; SPX_W != 16 && i < SPX_LEN1; i++) {
        const unsigned at = i * SPX_LG_W / 8, next = at + 1 < SPX_N ? message[at + 1] : 0;
        digits[i] = (message[at] << 8 | next) >> (16 - SPX_LG_W - i * SPX_LG_W % 8) & (SPX_W - 1);
        checksum -= digits[i];
    }
    for (unsigned i = SPX_LEN; i-- > SPX_LEN1; checksum >>= SPX_LG_W)
        digits[i] = checksum & (SPX_W - 1);
    assert_bound(checksum == 0);
}

/* Runs each lane's chain from its secret to its end. It pauses at the steps in the set `stops`, to
 * keep what belongs to the signature. */
static void run_chains(node_batch *values, const spx_forest *forest, address_batch *address,
                       unsigned stops) {
    const spx_wots_request *request = forest->context;
    *values = forest->signer->sk_seed;
    address->hash_or_index = (spx_indices){0};
    address->type = WOTS_PRF;
    spx_prf(values, &forest->signer->key, address);
    address->type = WOTS_HASH;
    for (unsigned step = 0;;) {
        if (MASKED ? stops >> step & 1 : stops)
            for (unsigned lane = 0; lane < address->lanes; lane++) {
                const unsigned chain = (unsigned)INDEX(address->chain_or_height, lane);
                if (INDEX(address->keypair, lane) == forest->position->keypair &&
                    request->digits[chain] == step)
                    node_store(request->signature + chain * SPX_N, values, lane);
            }
        if (step == SPX_W - 1)
            return;
        const unsigned steps =
            MASKED  ? 1 + (unsigned)__builtin_ctz((stops | STOP_AT(SPX_W - 1)) >> (step + 1))
            : stops ? 1
                    : SPX_W - 1;
        spx_chain(values, &forest->signer->key, address, steps);
        address->hash_or_index += steps;
        step += steps;
    }
}

/* Algorithms 6 and 7. The chains of all `count` leaves form one pool, so the lanes are full even
 * when a tree has fewer leaves than there are lanes. */
void spx_wots_leaves(node_batch *out, const spx_forest *forest, uint32_t first, unsigned count) {
    const spx_wots_request *request = forest->context;
    const uint32_t signing = request ? forest->position->keypair - first : count;
    node_batch ends[SPX_LEN];
    address_batch address;
    address_init(&address, forest->position, WOTS_HASH);

    if (count == SPX_LANES) {
        count_from(&address.keypair, first);
        for (unsigned chain = 0; chain < SPX_LEN; chain++) {
            run_chains(&ends[chain], forest, &address,
                       signing < count ? STOP_AT(request->digits[chain]) : 0);
            address.chain_or_height += 1;
        }
    } else if (SPX_LANES > 1) {
        memset(ends, 0, sizeof ends);
        for (unsigned item = 0, leaf = 0, chain = 0; item < count * SPX_LEN; item += SPX_LANES) {
            unsigned stops = 0;
            address.lanes = lanes_for(count * SPX_LEN - item);
            for (unsigned lane = 0; lane < address.lanes; lane++) {
                INDEX(address.keypair, lane) = first + leaf;
                INDEX(address.chain_or_height, lane) = chain;
                if (leaf == signing)
                    stops |= STOP_AT(request->digits[chain]);
                if (++leaf == count) {
                    leaf = 0;
                    chain++;
                }
            }
            run_chains(out, forest, &address, stops);
            for (unsigned lane = 0; lane < address.lanes; lane++)
                node_copy(&ends[INDEX(address.chain_or_height, lane)],
                          (unsigned)(INDEX(address.keypair, lane) - first), out, lane);
        }
    }

    address_init(&address, forest->position, WOTS_PK);
    count_from(&address.keypair, first);
    address.lanes = (uint8_t)count;
    spx_hash_nodes(out, &forest->signer->key, &address, ends, SPX_LEN);
}

#if SPX_LANES <= 8
typedef uint8_t lane_set;
#else
typedef uint64_t lane_set;
#endif

/* Sorts the chains by digit, so with the longest way to go first. */
static void sort_chains(uint8_t order[SPX_LEN], const uint8_t digits[SPX_LEN]) {
    uint8_t place[SPX_W + 1] = {0};
    for (unsigned chain = 0; chain < SPX_LEN; chain++)
        place[digits[chain] + 1]++;
    for (unsigned digit = 1; digit < SPX_W; digit++)
        place[digit] += place[digit - 1];
    for (unsigned chain = 0; chain < SPX_LEN; chain++)
        order[place[digits[chain]]++] = (uint8_t)chain;
}

/* Algorithm 8. A lane takes the next chain as soon as its own has ended. The longest go first, so
 * the short ones level out the finish. */
void spx_wots_recover(uint8_t node[SPX_N], const spx_key *key, const spx_position *position,
                      const uint8_t signature[SPX_WOTS_BYTES]) {
    uint8_t digits[SPX_LEN], order[SPX_LEN], ends[SPX_WOTS_BYTES];
    spx_wots_digits(digits, node);
    sort_chains(order, digits);
    memcpy(ends, signature, sizeof ends);

    node_batch values = {0};
    address_batch address;
    address_init(&address, position, WOTS_HASH);
    lane_set due[SPX_W] = {0}; /* due[t % SPX_W] is the set of lanes that end after t steps */
    lane_set vacant = (lane_set)(UINT64_MAX >> (64 - SPX_LANES)), busy = 0;
    for (unsigned next = 0, time = 0;;) {
        for (; vacant && next < SPX_LEN && digits[order[next]] < SPX_W - 1; vacant &= vacant - 1) {
            const unsigned lane = (unsigned)__builtin_ctzll(vacant), chain = order[next++];
            node_load(&values, lane, signature + chain * SPX_N);
            INDEX(address.chain_or_height, lane) = chain;
            INDEX(address.hash_or_index, lane) = digits[chain];
            due[(time + SPX_W - 1 - digits[chain]) % SPX_W] |= (lane_set)1 << lane;
            busy |= (lane_set)1 << lane;
        }
        if (!busy)
            break;
        unsigned steps = 1;
        while (!due[(time + steps) % SPX_W])
            steps++;
        spx_chain(&values, key, &address, steps);
        address.hash_or_index += steps;
        time += steps;
        vacant = due[time % SPX_W];
        due[time % SPX_W] = 0;
        busy &= ~vacant;
        for (lane_set ended = vacant; ended; ended &= ended - 1) {
            const unsigned lane = (unsigned)__builtin_ctzll(ended);
            node_store(ends + INDEX(address.chain_or_height, lane) * SPX_N, &values, lane);
        }
    }

    address_init(&address, position, WOTS_PK);
    spx_hash_bytes(node, key, &address, ends, SPX_LEN);
}
