/* The constants of SamplerZ (Falcon v1.2, section 3.9.3), and what it derives from a width. */
#ifndef FALCON_SAMPLER_CONSTANTS_H
#define FALCON_SAMPLER_CONSTANTS_H

#include "bounds.h"
#include "complex.h"
#include "constant_time.h"
#include "params.h"

#define LN2 0.693147180559945309417232121458176568
#define WIDEST_SPREAD (1 / (2 * FALCON_SIGMA_MAX * FALCON_SIGMA_MAX))
#define RCDT_ENTRIES (sizeof rcdt / sizeof *rcdt)
#define EXP_COEFFICIENTS (sizeof exp_coefficients / sizeof *exp_coefficients)

/* Table 3.1's RCDT, as its top 56 bits and its last 16. */
static const struct {
    uint64_t high;
    uint16_t low;
} rcdt[] = {
    {0xa3f7f42ed3ac39, 0x1802},
    {0x54d32b181f3f7d, 0xdb82},
    {0x227dcdd0934829, 0xc1ff},
    {0xad1754377c799, 0x4ae4},
    {0x295846caef33f, 0x1f6f},
    {0x774ac754ed74, 0xbd5f},
    {0x1024dd542b77, 0x6ae4},
    {0x1a1ffdc65ad, 0x63da},
    {0x1f80d88a7b, 0x6428},
    {0x1c3fdb204, 0x0c69},
    {0x12cf24d0, 0x31fb},
    {0x949f8b, 0x091f},
    {0x3665d, 0xa998},
    {0xebf, 0x6ebb},
    {0x2f, 0x5d7e},
    {0x0, 0x7098},
    {0x0, 0x00c6},
    {0x0, 0x0001},
};

/* C of ApproxExp (Algorithm 13). */
static const uint64_t exp_coefficients[] = {
    0x00000004741183A3, 0x00000036548CFC06, 0x0000024FDCBF140A, 0x0000171D939DE045,
    0x0000D00CF58F6F84, 0x000680681CF796E3, 0x002D82D8305B0FEA, 0x011111110E066FD0,
    0x0555555555070F00, 0x155555555581FF00, 0x400000000002B400, 0x7FFFFFFFFFFF4800,
    0x8000000000000000,
};

/* 2^64 x for x in [1/2, 1), and 2^64 - 1 for x = 1, whose exponent alone is odd. */
static inline uint64_t fixed_near_one(real x) {
    const uint64_t bits = real_bits(x);
    return bits << 11 | (uint64_t)1 << 63 | ct_mask64(bits >> 52);
}

static inline void assert_sampler_z_takes(real mu, real inverse_sigma) {
    assert_bound(real_bits(mu) << 1 < real_bits(REAL(0x1p30)) << 1);
    assert_bound(!real_below(inverse_sigma, REAL(1 / FALCON_SIGMA_MAX)));
    assert_bound(!real_below(REAL(1 / FALCON_SIGMA_MIN), inverse_sigma));
}

#endif
