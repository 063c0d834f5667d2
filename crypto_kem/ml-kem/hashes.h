/* The hash functions of FIPS 203, section 4.1. */
#ifndef MLK_HASHES_H
#define MLK_HASHES_H

#include "keccak_serial.h"

#define MLK_G KECCAK_SHA3_512
#define MLK_H KECCAK_SHA3_256
#define MLK_J KECCAK_SHAKE256
#define MLK_PRF KECCAK_SHAKE256
#define MLK_XOF KECCAK_SHAKE128

#endif
