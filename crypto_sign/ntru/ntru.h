#ifndef FALCON_NTRU_H
#define FALCON_NTRU_H

#include <stdint.h>

/* NTRUSolve (Algorithm 6): finds F and G such that f G - g F = q and both have coefficients of
 * at most 127 in size. The sum of f's coefficients must be odd. Returns -1 if there is no solution,
 * or for a rare f and g whose numbers outgrow their room. Only that verdict steers its time.
 * G may be NULL. */
int falcon_solve(int8_t *F, int8_t *G, const int8_t *f, const int8_t *g);

#endif
