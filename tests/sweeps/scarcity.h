/* Memory and threads that run out. The linker sends the program's own calls for them here, and no driver's. */
#ifndef CLEAT_TESTS_SCARCITY_H
#define CLEAT_TESTS_SCARCITY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the `nth` allocation from now fail, counting from 1, and if the shortage lasts all later ones too. */
void fail_allocation(unsigned nth, bool lasts);

/* Ends the shortage, and returns whether it had struck. */
bool restore_memory(void);

/* Allocations count, and can fail, only while they are watched. */
void watch_allocations(bool is_watching);

/* The bytes that were allocated while watched, and have not been freed. */
size_t watched_bytes(void);

/* Lets only so many more threads start, and returns how many have been refused since the last call. */
unsigned allow_threads(int count);

#endif
