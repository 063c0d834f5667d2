/* The loop that the speed, stack and hashing programs share. */
#ifndef PQRIG_ROUNDS_H
#define PQRIG_ROUNDS_H

#include "subject.h"

#include <stdint.h>

/* Runs the operation and returns its status. Sends its figures if `reported`. */
typedef int measure_function(const struct operation *operation, bool reported);

/* Of the round that is under way. The warm-up and the reported ones each count from 0. */
extern uint32_t current_round;

/* Runs the warm-up rounds and the reported ones. The inputs of a reported round depend on the seed
 * and on its number alone, so every implementation gets the same. */
void run_rounds(measure_function *measure);

/* Runs the first reported rounds again, on the same inputs. */
void replay_rounds(measure_function *measure, uint32_t rounds);

#endif
