/* Compiled by the link command, so that other parameters cost a link and no more. */
#include "image.h"

#include "hal.h"

#ifndef PQRIG_MESSAGE_SET
#define PQRIG_MESSAGE_SET 0
#endif

#define PARAMETER(name) hal_parameter(#name, name)

const uint32_t image_id = PQRIG_IMAGE_ID;

struct parameters image_parameters(void) {
    return (struct parameters){
        .seed = PARAMETER(PQRIG_SEED),
        .iterations = (uint32_t)PARAMETER(PQRIG_ITERATIONS),
        .warmup = (uint32_t)PARAMETER(PQRIG_WARMUP),
        .keys = (uint32_t)PARAMETER(PQRIG_KEYS),
        .calls = (uint32_t)PARAMETER(PQRIG_CALLS),
        .message_set = PARAMETER(PQRIG_MESSAGE_SET),
    };
}
