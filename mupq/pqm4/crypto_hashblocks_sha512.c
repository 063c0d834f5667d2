#include "crypto_hashblocks_sha512.h"

#include <string.h>

#include "sha2.h"

int crypto_hashblocks_sha512(unsigned char *statebytes, const unsigned char *in,
                             unsigned long long inlen) {
    sha512ctx s = {{0}};
    memcpy(s.ctx, statebytes, 64);
    sha512_inc_blocks(&s, in, (size_t)(inlen / 128));
    memcpy(statebytes, s.ctx, 64);
    return (int)(inlen % 128);
}
