/* Vectors of one element. An implementation's own fft_vector.h comes before this. */
#ifndef FALCON_FFT_VECTOR_H
#define FALCON_FFT_VECTOR_H

#define WIDTH 1
typedef real reals;
#define spread(x) (x)

#endif
