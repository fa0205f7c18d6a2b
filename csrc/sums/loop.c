#include "loop.h"

#include <stdlib.h>

typedef struct {
    void *own;
    n4m_workspace *workspace;
    n4m_outcome outcome;
} worker;

typedef struct {
    const n4m_loop *loop;
    long next_turn, failures;
    worker worker[MAX_THREADS];
} crew;

void n4m_report(n4m_watch *w) {
    if (is_stopped(w)) return;
    const double fraction = w->fraction_done < 1 ? w->fraction_done : 1;
    if ((w->is_interrupted && w->is_interrupted(w->interrupt_state)) ||
        (w->progress && w->progress(w->progress_state, fraction)))
        n4m_count(&w->stops);
}

static void take_turns(void *argument, int part) {
    crew *c = argument;
    worker *w = &c->worker[part];
    long turn;
    while (!n4m_peek(&c->failures) && (turn = n4m_count(&c->next_turn)) < c->loop->n_turns)
        if ((w->outcome = c->loop->take_turn(c->loop->state, w->own, w->workspace, turn)))
            n4m_count(&c->failures);
}

static bool hire(worker *w, const n4m_loop *loop, const n4m_workspace *of_caller) {
    *w = (worker){NULL, malloc(sizeof *w->workspace), DONE};
    if (!w->workspace || !(w->own = loop->equip(loop->state))) return free(w->workspace), false;
    workspace_start(w->workspace, of_caller->watcher.watch, false);
    return true;
}

static n4m_outcome run_on_threads(const n4m_loop *loop, void *own, n4m_workspace *workspace) {
    crew c = {loop, 0, 0, {{own, workspace, DONE}}};
    int count = 1;
    while (count < loop->n_threads && hire(&c.worker[count], loop, workspace)) count++;
    n4m_run_parts(take_turns, &c, count);
    n4m_outcome outcome = c.worker[0].outcome;
    for (worker *w = c.worker + 1; w < c.worker + count; w++) {
        if (!outcome) outcome = w->outcome;
        note_spans(&workspace->reading, w->workspace->reading.spans);
        loop->dismiss(loop->state, w->own);
        free(w->workspace);
    }
    return outcome;
}

n4m_outcome n4m_run_loop(const n4m_loop *loop, void *own, n4m_workspace *workspace) {
    if (loop->n_threads > 1) return run_on_threads(loop, own, workspace);
    for (int64_t turn = 0; turn < loop->n_turns; turn++)
        STEP(loop->take_turn(loop->state, own, workspace, turn));
    return DONE;
}
