/* How many consecutive times to draw together. */
#ifndef N4M_RUN_LENGTH_H
#define N4M_RUN_LENGTH_H

#include "sample.h"

/* The length that the errors ask for, of a sample whose units are single times; 0 if out of memory.
 */
int64_t n4m_wanted_run_length(const n4m_sample *sample);

/* The longest that is chosen, which leaves ten runs. */
static inline int64_t longest_run(int64_t n_times) { return n_times < 10 ? 1 : n_times / 10; }

#endif
