/* What an architecture may replace, a file at a time. Unless its comment says otherwise, each
 * function runs in constant time, and its arguments do not overlap. Algorithms are FIPS 203's, and
 * coefficients are in their order. checked.h asserts these bounds. */
#ifndef MLK_ARITHMETIC_H
#define MLK_ARITHMETIC_H

#include "lanes.h"
#include "params.h"

typedef struct {
    _Alignas(MLK_VECTOR_BYTES) int16_t c[MLK_N];
} poly;

/* Of a matrix or of a key, in the NTT domain. Coefficients are in [0, 2^12). */
typedef union {
    poly p;
    int16_t with_overrun[MLK_N + MLK_OVERRUN];
} mlk_entry;

/* A polynomial in the NTT domain, in whatever form mlk_dot reads fastest. */
typedef struct {
    _Alignas(MLK_VECTOR_BYTES) int16_t c[2 * MLK_N];
} mlk_multiplier;

/* ntt.c. Algorithm 9, from coefficients under q in size to ones under 6 q. */
void mlk_ntt(poly *p);

/* Algorithm 10, from coefficients under q in size to ones under 8 q. */
void mlk_inverse_ntt(poly *p);

/* products.c. From coefficients under 6 q in size. */
void mlk_prepare(mlk_multiplier *out, const poly *b);

/* The sum of a[j] b[j] by Algorithm 11, with coefficients under q in size. */
void mlk_dot(poly *out, const mlk_entry a[MLK_K], const mlk_multiplier b[MLK_K]);

/* sums.c. In place, modulo 2^16. */
void mlk_add(poly *a, const poly *b);
void mlk_subtract(poly *a, const poly *b);

/* rejection.c. Algorithm 7 on one block of the XOF, after `count` < 256 coefficients. Returns the
 * new count, which may pass 256. Its time depends on the block. */
#define MLK_XOF_BYTES 168
unsigned mlk_accept(mlk_entry *out, unsigned count, const uint8_t block[MLK_XOF_BYTES]);

/* packing.c. Noise is only decoded, by Algorithm 8. */
enum mlk_encoding { MLK_KEY, MLK_U, MLK_V, MLK_MESSAGE, MLK_NOISE1, MLK_NOISE2 };

#define MLK_BITS(encoding)                                                                         \
    ((encoding) == MLK_KEY       ? 12u                                                             \
     : (encoding) == MLK_U       ? MLK_DU                                                          \
     : (encoding) == MLK_V       ? MLK_DV                                                          \
     : (encoding) == MLK_MESSAGE ? 1                                                               \
     : (encoding) == MLK_NOISE1  ? 2 * MLK_ETA1                                                    \
                                 : 2 * MLK_ETA2)

/* Algorithm 5 on any coefficients, which it reduces and, but for a key, compresses (4.7). `out`
 * may be where the polynomial starts. */
void mlk_encode(uint8_t *out, const poly *p, enum mlk_encoding encoding);

/* Algorithm 6 and (4.8), to [0, q). A key's coefficients are not reduced; it returns 0 if they are
 * below q all the same, and for the other encodings. */
uint32_t mlk_decode(poly *p, const uint8_t *in, enum mlk_encoding encoding);

/* Each calls f with the encoding as a constant. */
#define MLK_BY_ENCODING(f, to, from, encoding)                                                     \
    ((encoding) == MLK_KEY ? f(to, from, MLK_KEY)                                                  \
     : (encoding) == MLK_U ? f(to, from, MLK_U)                                                    \
     : (encoding) == MLK_V ? f(to, from, MLK_V)                                                    \
                           : f(to, from, MLK_MESSAGE))
#define MLK_BY_DECODING(f, to, from, encoding)                                                     \
    ((encoding) < MLK_NOISE1                            ? MLK_BY_ENCODING(f, to, from, encoding)   \
     : (encoding) == MLK_NOISE1 && MLK_ETA1 != MLK_ETA2 ? f(to, from, MLK_NOISE1)                  \
                                                        : f(to, from, MLK_NOISE2))

#endif
