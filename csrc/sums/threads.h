/* Threads live for one call: no pool, so nothing to lock and nothing that a fork could break.
 * Compile with N4M_NO_THREADS to leave them out. */
#ifndef N4M_THREADS_H
#define N4M_THREADS_H

#include <stdint.h>

#define MAX_THREADS 64

/* How many threads are worth starting for work that costs as much as this many plain pairs. */
int n4m_threads_for(int64_t pairs, int max_threads);

/* Calls work(job, part) for each part below n_parts <= MAX_THREADS, and returns when all are done.
 * A part whose thread cannot start runs on the caller's. */
void n4m_run_parts(void (*work)(void *job, int part), void *job, int n_parts);

/* Both return a counter that threads share. The first also adds one, atomically. */
long n4m_count(volatile long *counter);
long n4m_peek(volatile long *counter);

#endif
