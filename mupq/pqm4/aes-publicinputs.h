/* aes.h for keys and data that are public: it is faster, and NOT constant time. */
#ifndef AES_PUBLICINPUTS_H
#define AES_PUBLICINPUTS_H

#include "aes.h"

AES_DECLARE(aes128, _publicinputs, 44);
AES_DECLARE(aes192, _publicinputs, 52);
AES_DECLARE(aes256, _publicinputs, 60);

#endif
