/* Counts the bytes that the code under test holds from any allocator, as it asked for them. */
#ifndef PQRIG_HEAP_H
#define PQRIG_HEAP_H

#include <stddef.h>

void heap_start(void);

/* Returns the most that was live at once since heap_start, with what earlier operations kept. */
size_t heap_stop(void);

#endif
