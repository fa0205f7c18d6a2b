/* The one parallel loop. Threads take turns from a counter, so they end together even if one starts
 * late or has a slower core. */
#ifndef N4M_LOOP_H
#define N4M_LOOP_H

#include "sums.h"

typedef struct {
    int64_t n_turns; /* below 2^31 */
    int n_threads;
    void *state;

    /* `own` is what the thread keeps from turn to turn. */
    n4m_outcome (*take_turn)(void *state, void *own, n4m_workspace *workspace, int64_t turn);

    /* These make that for each further thread, and take it in and free it at the end. Both run on
     * the calling thread. Where memory runs out, fewer threads take the turns. */
    void *(*equip)(void *state);
    void (*dismiss)(void *state, void *own);
} n4m_loop;

static inline int64_t turns_for(int64_t count, int64_t per_turn) {
    return (count + per_turn - 1) / per_turn;
}

/* Takes every turn, or stops soon after one that does not end well. */
n4m_outcome n4m_run_loop(const n4m_loop *loop, void *own, n4m_workspace *workspace);

#endif
