#include "arithmetic.h"

void mlk_add(poly *restrict a, const poly *restrict b) {
    for (unsigned i = 0; i < MLK_N; i++)
        a->c[i] = (int16_t)(a->c[i] + b->c[i]);
}

void mlk_subtract(poly *restrict a, const poly *restrict b) {
    for (unsigned i = 0; i < MLK_N; i++)
        a->c[i] = (int16_t)(a->c[i] - b->c[i]);
}
