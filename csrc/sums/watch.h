/* How a call ends, and how its caller hears of its progress and stops it. */
#ifndef N4M_WATCH_H
#define N4M_WATCH_H

#include <n4m/context.h>
#include <stdbool.h>

#include "threads.h"

typedef enum { DONE, FAULTY_INPUT, NO_MEMORY, ARENA_EXHAUSTED, CANCELLED } n4m_outcome;

/* Returns from the function unless this ends well. */
#define STEP(call)                                                                                 \
    do {                                                                                           \
        const n4m_outcome outcome_of_step = (call);                                                \
        if (outcome_of_step != DONE) return outcome_of_step;                                       \
    } while (0)

/* Marks a word of a message that the caller may spell otherwise. */
#define NAMED(word) "\001" word "\002"

/* Work is counted in nanoseconds, roughly. */
#define WORK_BETWEEN_REPORTS (1 << 24)

/* One for each call. Either function may be NULL, and stops the call unless it returns 0. */
typedef struct {
    int32_t (*is_interrupted)(void *state);
    void *interrupt_state;
    int32_t (*progress)(void *state, double fraction);
    void *progress_state;
    double fraction_done; /* only the calling thread touches it */
    long stops;
    n4m_stats_error_t refusal; /* with a kind, if FAULTY_INPUT is not about one of the values */
} n4m_watch;

/* One for each thread of a call. */
typedef struct {
    n4m_watch *watch;
    bool is_caller;
    int64_t unreported_work;
} n4m_watcher;

static inline bool is_stopped(n4m_watch *watch) { return n4m_peek(&watch->stops) != 0; }

void n4m_report(n4m_watch *watch);

/* Counts work, and returns false once the call is to stop. Then any result will do but a crash,
 * since the call ends as CANCELLED whatever its steps return. */
static inline bool goes_on(n4m_watcher *watcher, int64_t work) {
    if (watcher->is_caller && (watcher->unreported_work += work) >= WORK_BETWEEN_REPORTS) {
        watcher->unreported_work = 0;
        n4m_report(watcher->watch);
    }
    return !is_stopped(watcher->watch);
}

#endif
