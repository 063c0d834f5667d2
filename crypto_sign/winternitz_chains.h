/* Walks the chains of a Winternitz key over any number of lanes. Define before including it:
 *
 *   CHAIN_LANES, MOST_CHAINS, CHAIN_LENGTH   a chain has at most so many values, 256 or fewer
 *   chain_node, chain_lanes                  a value in bytes; the lanes, and all that they need
 *   chain_enter(lanes, lane, node, i, from)  the lane takes value number `from` of chain i
 *   chain_advance(lanes, steps)              takes every lane so many steps further
 *   chain_leave(node, lanes, lane)           gives back a lane's value */
#ifndef PQRIG_WINTERNITZ_CHAINS_H
#define PQRIG_WINTERNITZ_CHAINS_H

#include <stdint.h>

#include "bounds.h"

/* Takes each chain, in place, from value from[i] to value to[i]. A lane that is done takes the
 * longest chain that is left. The time depends on those numbers, and an idle lane goes on hashing.
 */
static void walk_chains(chain_lanes *lanes, chain_node *chains, unsigned count, const uint8_t *from,
                        const uint8_t *to) {
    for (unsigned i = 0; i < count; i++) {
        assert_bound(from[i] <= to[i] && is_between(to[i], 0, CHAIN_LENGTH - 1));
        if (CHAIN_LANES == 1) {
            chain_enter(lanes, 0, chains[i], i, from[i]);
            chain_advance(lanes, (unsigned)(to[i] - from[i]));
            chain_leave(chains[i], lanes, 0);
        }
    }
#if CHAIN_LANES > 1
    uint16_t waiting[MOST_CHAINS], starts[CHAIN_LENGTH + 1] = {0}, chain[CHAIN_LANES] = {0};
    uint8_t left[CHAIN_LANES] = {0};
    for (unsigned i = 0; i < count; i++)
        starts[to[i] - from[i] + 1]++;
    for (unsigned length = 1; length <= CHAIN_LENGTH; length++)
        starts[length] += starts[length - 1];
    const unsigned idle = starts[1];
    for (unsigned i = 0; i < count; i++)
        waiting[starts[to[i] - from[i]]++] = (uint16_t)i;
    for (;;) {
        unsigned steps = CHAIN_LENGTH;
        for (unsigned lane = 0; lane < CHAIN_LANES; lane++) {
            if (!left[lane] && count > idle) {
                const unsigned i = waiting[--count];
                chain[lane] = (uint16_t)i;
                left[lane] = to[i] - from[i];
                chain_enter(lanes, lane, chains[i], i, from[i]);
            }
            steps = left[lane] && left[lane] < steps ? left[lane] : steps;
        }
        if (steps == CHAIN_LENGTH)
            return;
        chain_advance(lanes, steps);
        for (unsigned lane = 0; lane < CHAIN_LANES; lane++) {
            if (!left[lane])
                continue;
            left[lane] -= steps;
            if (!left[lane])
                chain_leave(chains[chain[lane]], lanes, lane);
        }
    }
#endif
}

#endif
