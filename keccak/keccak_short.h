/* For a backend's `inline` header: KECCAK_FUSED_SHORT, from its routines for SPHINCS+'s function F
 * with n = 16, 24 and 32. They load and store only the words that matter. */
#include <stdint.h>

#define KECCAK_SHORT_JOINED(symbol, shape) symbol##shape
#define KECCAK_SHORT_JOIN(symbol, shape) KECCAK_SHORT_JOINED(symbol, shape)
#define KECCAK_SHORT(shape) KECCAK_SHORT_JOIN(KECCAK_BATCH_SYMBOL, shape)

void KECCAK_SHORT(_9_to_2)(keccak_lanes state[25]);
void KECCAK_SHORT(_11_to_3)(keccak_lanes state[25]);
void KECCAK_SHORT(_13_to_4)(keccak_lanes state[25]);

#define KECCAK_FUSED_SHORT keccak_short
ALWAYS_INLINE int keccak_short(keccak_lanes state[25], unsigned used, unsigned wanted) {
    if (wanted < 2 || wanted > 4 || used > 2 * wanted + 5)
        return 0;
    for (unsigned i = used; i < 2 * wanted + 5; i++)
        state[i] = (keccak_lanes){0};
    if (wanted == 2)
        KECCAK_SHORT(_9_to_2)(state);
    else if (wanted == 3)
        KECCAK_SHORT(_11_to_3)(state);
    else
        KECCAK_SHORT(_13_to_4)(state);
    return 1;
}
