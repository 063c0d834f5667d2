/* One lane of load_lanes and store_lanes (halves.h), for processors that have no masked access. */
#ifndef MLK_LANES_OF_128_H
#define MLK_LANES_OF_128_H

#include "byte_order.h"
#include "lanes.h"

typedef uint64_t lane_of_128 __attribute__((vector_size(16)));

/* An exact load may start early, at 8 bytes before its end. */
ALWAYS_INLINE lane_of_128 load_lane(const uint8_t *in, unsigned bytes, int exactly) {
    lane_of_128 lane;
    if (!exactly) {
        __builtin_memcpy(&lane, in, sizeof lane);
        return lane;
    }
    const uint64_t end = load64_le(in + bytes - 8) >> (8 - bytes % 8) * 8;
    return bytes > 8 ? (lane_of_128){load64_le(in), end} : (lane_of_128){end, 0};
}

ALWAYS_INLINE void store_lane(uint8_t *out, lane_of_128 lane, unsigned bytes, int exactly) {
    if (!exactly && bytes > 4) {
        __builtin_memcpy(out, &lane, sizeof lane);
        return;
    }
    const uint64_t low = lane[0], high = lane[1];
    __builtin_memcpy(out, &low, bytes < 8 ? bytes : 8);
    if (bytes > 8)
        __builtin_memcpy(out + 8, &high, bytes - 8);
}

#endif
