/* One call from R. An R error or interrupt jumps out of any R function, so the job owns all that
 * the core hands out and frees it either way. No jump ever crosses a function of the core. */
#ifndef N4M_R_JOB_H
#define N4M_R_JOB_H

#include <Rinternals.h>
#include <n4m/n4m.h>
#include <stdbool.h>

typedef struct job {
    SEXP (*task)(struct job *);
    SEXP request; /* a named list; R/core.R says what it may hold */
    bool is_interrupted;
    n4m_context_t *ctx;
    n4m_stats_config_t *config;
    n4m_stats_accumulator_t *accumulator, *other;
    n4m_stats_result_t *result;
} job;

SEXP run_job(SEXP (*task)(job *), SEXP request);

/* Unless the status is N4M_OK, raises the core's error, or lets an interrupt go on. */
void check(const job *j, n4m_status_t status);

/* Raises the error "ARGUMENT PROBLEM". The column counts from 0, and is -1 for none. */
void refuse(const job *j, const char *argument, int64_t column, const char *problem, ...);

/* request.c checks and reads the parts of a request. One that it lacks is NULL, or the default. */
SEXP part(const job *j, const char *name);
int64_t whole_number(const job *j, const char *name, int64_t least, int bits, int64_t otherwise);
bool is_set(const job *j, const char *name);
const double *doubles(const job *j, const char *name, int64_t count);
const n4m_stats_config_t *config_of(job *j, const n4m_stats_input_t *input); /* which may be NULL */
n4m_stats_input_t input_of(const job *j);
n4m_stats_resampling_t resampling_of(const job *j, const n4m_stats_input_t *input);

#endif
