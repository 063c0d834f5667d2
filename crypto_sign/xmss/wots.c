/* WOTS+ (RFC 8391, 3.1) and its L-tree (4.1.5). The lanes work on the chains of one key. */
#include "xmss.h"

#include "bounds.h"
#include "wipe.h"

#define LAST (XMSS_W - 1)

/* The message in base w (Algorithm 1), and its checksum (Algorithm 5). */
static void digits_of(uint8_t digits[XMSS_LEN], const xmss_node message) {
    unsigned checksum = 0;
    for (unsigned i = 0; i < 2 * XMSS_N; i++) {
        digits[i] = message[i / 2] >> (i % 2 ? 0 : 4) & LAST;
        checksum += LAST - digits[i];
    }
    for (unsigned i = XMSS_LEN; i-- > 2 * XMSS_N; checksum /= XMSS_W)
        digits[i] = checksum % XMSS_W;
    assert_bound(checksum == 0);
}

typedef struct {
    xmss_batch values;
    xmss_address address;
    const xmss_key *key;
} chain_lanes;

ALWAYS_INLINE void chain_enter(chain_lanes *lanes, unsigned lane, const xmss_node node, unsigned i,
                               unsigned from) {
    xmss_put(&lanes->values, lane, node);
    XMSS_LANE(lanes->address.chain_or_height, lane) = i;
    XMSS_LANE(lanes->address.hash_or_index, lane) = from;
}

ALWAYS_INLINE void chain_advance(chain_lanes *lanes, unsigned steps) {
    xmss_chain(&lanes->values, lanes->key, &lanes->address, steps);
    lanes->address.hash_or_index += steps;
}

#define chain_leave(node, lanes, lane) xmss_take(node, &(lanes)->values, lane)
#define CHAIN_LANES XMSS_LANES
#define MOST_CHAINS XMSS_LEN
#define CHAIN_LENGTH XMSS_W
typedef xmss_node chain_node;
#include "winternitz_chains.h"

/* Algorithm 2 on each chain, in place. What the lanes end with is public. */
static void walk(xmss_node *chains, const uint8_t *from, const uint8_t *to, const xmss_key *key,
                 xmss_address address) {
    walk_chains(&(chain_lanes){.address = address, .key = key}, chains, XMSS_LEN, from, to);
}

/* Each chain's secret (SP 800-208, 7.2.1), so many steps on. */
static void start(xmss_node *chains, const xmss_seeds *seeds, xmss_address address,
                  unsigned steps) {
    xmss_batch values;
    for (unsigned first = 0; first < XMSS_LEN; first += XMSS_LANES) {
        for (unsigned lane = 0; lane < XMSS_LANES; lane++)
            XMSS_LANE(address.chain_or_height, lane) = first + lane;
        xmss_secrets(&values, &seeds->secret, &seeds->public_key, &address);
        xmss_chain(&values, &seeds->public_key, &address, steps);
        for (unsigned lane = 0; lane < XMSS_LANES && first + lane < XMSS_LEN; lane++)
            xmss_take(chains[first + lane], &values, lane);
    }
    wipe(&values, sizeof values);
}

/* Algorithm 8. Destroys the nodes. */
static void l_tree(xmss_node out, xmss_node *nodes, const xmss_seeds *seeds, xmss_address address) {
    xmss_batch children[2] = {0};
    for (unsigned count = XMSS_LEN; count > 1; count = (count + 1) / 2) {
        for (unsigned first = 0; first < count / 2; first += XMSS_LANES) {
            const unsigned lanes = count / 2 - first < XMSS_LANES ? count / 2 - first : XMSS_LANES;
            for (unsigned lane = 0; lane < lanes; lane++) {
                XMSS_LANE(address.hash_or_index, lane) = first + lane;
                xmss_put(&children[0], lane, nodes[2 * (first + lane)]);
                xmss_put(&children[1], lane, nodes[2 * (first + lane) + 1]);
            }
            xmss_parent(children, &seeds->public_key, &address);
            for (unsigned lane = 0; lane < lanes; lane++)
                xmss_take(nodes[first + lane], &children[0], lane);
        }
        if (count % 2)
            memcpy(nodes[count / 2], nodes[count - 1], XMSS_N);
        address.chain_or_height += 1;
    }
    memcpy(out, nodes[0], XMSS_N);
}

/* Algorithm 5. */
void xmss_wots_sign(uint8_t *signature, const xmss_node message, const xmss_seeds *seeds,
                    unsigned layer, uint64_t leaf) {
    const xmss_address address = xmss_address_of(layer, leaf, XMSS_OTS);
    uint8_t digits[XMSS_LEN];
    digits_of(digits, message);
    start((xmss_node *)signature, seeds, address, 0);
    walk((xmss_node *)signature, (const uint8_t[XMSS_LEN]){0}, digits, &seeds->public_key, address);
    /* No more than xmss_leaf takes: its chains, two children, and a state. */
    wipe_stack(XMSS_WOTS_BYTES + 4 * sizeof(xmss_batch));
}

/* Algorithms 4 and 8. */
void xmss_leaf(xmss_node out, const xmss_seeds *seeds, unsigned layer, uint64_t leaf) {
    xmss_node ends[XMSS_LEN];
    start(ends, seeds, xmss_address_of(layer, leaf, XMSS_OTS), LAST);
    l_tree(out, ends, seeds, xmss_address_of(layer, leaf, XMSS_L_TREE));
}

/* Algorithms 6 and 8. */
void xmss_recover_leaf(xmss_node node, const uint8_t *signature, const xmss_seeds *seeds,
                       unsigned layer, uint64_t leaf) {
    xmss_node ends[XMSS_LEN];
    uint8_t digits[XMSS_LEN], last[XMSS_LEN];
    digits_of(digits, node);
    memset(last, LAST, sizeof last);
    memcpy(ends, signature, sizeof ends);
    walk(ends, digits, last, &seeds->public_key, xmss_address_of(layer, leaf, XMSS_OTS));
    l_tree(node, ends, seeds, xmss_address_of(layer, leaf, XMSS_L_TREE));
}
