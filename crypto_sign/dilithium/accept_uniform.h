/* mld_accept_uniform for a rejection.c that has accept_all(out, count, in). That writes `count`
 * candidates, a multiple of 8, and returns whether all are good. */
#ifndef MLD_ACCEPT_UNIFORM_H
#define MLD_ACCEPT_UNIFORM_H

#include "rejection.h"

/* One candidate in 1,024 is rejected, so most blocks are taken whole, and of the others most
 * groups of eight. */
unsigned mld_accept_uniform(int32_t *out, unsigned room, const uint8_t *block) {
    enum { WHOLE = SHAKE128_RATE / 3, LAST = MLD_N % WHOLE };
    if (room >= WHOLE && accept_all(out, WHOLE, block))
        return WHOLE;
    if (room == LAST && accept_all(out, LAST, block))
        return LAST;
    unsigned count = 0, at = 0;
    for (; at < SHAKE128_RATE && count + 8 <= room; at += 24)
        count += accept_all(out + count, 8, block + at)
                     ? 8
                     : accept_uniform(out + count, 8, block + at, 24);
    return count + accept_uniform(out + count, room - count, block + at, SHAKE128_RATE - at);
}

#endif
