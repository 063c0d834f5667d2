#include <arm_acle.h>

#include "arithmetic.h"

typedef uint32_t pair __attribute__((may_alias));

void mlk_add(poly *restrict a, const poly *restrict b) {
    pair *const x = (pair *)a->c;
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < MLK_N / 2; i++) {
        x[i] = __uadd16(x[i], ((const pair *)b->c)[i]);
    }
}

void mlk_subtract(poly *restrict a, const poly *restrict b) {
    pair *const x = (pair *)a->c;
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < MLK_N / 2; i++) {
        x[i] = __usub16(x[i], ((const pair *)b->c)[i]);
    }
}
