/* A fixed piece of work that is timed between the rounds. It is the same in every run, so its time
 * tells how much the machine itself has drifted. */
#ifndef PQRIG_WORKLOAD_H
#define PQRIG_WORKLOAD_H

#include <stdint.h>

/* Prepares for `rounds` calls of workload_after. Those do nothing unless the platform has input and
 * PQRIG_WORKLOAD is set. */
void workload_begin(uint64_t rounds);

/* Works for an eighth of `time`, which a round has just taken, so that it meets the same
 * disturbances. Up to 32 times in a run, reports the usual and the mean time of one piece. */
void workload_after(uint64_t time);

#endif
