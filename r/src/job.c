#include "job.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

static SEXP held_jump; /* where R was going when it was interrupted */

static SEXP check_for_interrupt(void *unused) {
    (void)unused;
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void hold_jump(void *back, Rboolean is_jumping) {
    if (is_jumping) longjmp(*(jmp_buf *)back, 1);
}

/* The core must first stop its threads and free its memory, so R's jump is held until then. */
static int32_t is_interrupted(void *argument) {
    job *j = argument;
    jmp_buf back;
    if (setjmp(back)) j->is_interrupted = true;
    if (!j->is_interrupted) R_UnwindProtect(check_for_interrupt, NULL, hold_jump, &back, held_jump);
    return j->is_interrupted;
}

static double from_one(int64_t place) { return place < 0 ? NA_REAL : (double)place + 1; }

/* Calls the R function of that name, which does not return. */
static void report(const job *j, const n4m_stats_error_t *error, const char *message, int status) {
    const char *names[] = {"message", "kind",   "argument", "problem", "advice", "status",
                           "row",     "column", "member",   "level",   ""};
    const char *texts[] = {message, error->kind, error->argument, error->problem, error->advice};
    const double numbers[] = {status, from_one(error->row), from_one(error->column),
                              from_one(error->member), error->level == -1 ? NA_REAL : error->level};
    SEXP failure = PROTECT(Rf_mkNamed(VECSXP, names));
    for (int i = 0; i < 5; i++) SET_VECTOR_ELT(failure, i, Rf_mkString(texts[i]));
    for (int i = 0; i < 5; i++) SET_VECTOR_ELT(failure, 5 + i, Rf_ScalarReal(numbers[i]));
    SEXP call = PROTECT(Rf_lang3(Rf_install("report"), failure, j->request));
    Rf_eval(call, R_FindNamespace(PROTECT(Rf_mkString("n4mstats"))));
    UNPROTECT(3);
}

void check(const job *j, n4m_status_t status) {
    if (j->is_interrupted) R_ContinueUnwind(held_jump);
    if (status != N4M_OK)
        report(j, n4m_stats_last_error(j->ctx), n4m_context_last_error(j->ctx), status);
}

void refuse(const job *j, const char *argument, int64_t column, const char *problem, ...) {
    char text[200];
    va_list values;
    va_start(values, problem);
    vsnprintf(text, sizeof text, problem, values);
    va_end(values);
    const n4m_stats_error_t error = {-1, column, "other", argument, text, "", "", -1, -1};
    report(j, &error, "", N4M_ERR_INVALID_ARGUMENT);
}

static SEXP work(void *argument) {
    job *j = argument;
    if (!held_jump) R_PreserveObject(held_jump = R_MakeUnwindCont());
    if (n4m_context_create(&j->ctx) != N4M_OK) Rf_error("out of memory");
    n4m_context_set_num_threads(j->ctx, (int32_t)whole_number(j, "threads", 0, 31, 0));
    n4m_stats_set_interrupt(j->ctx, is_interrupted, j);
    n4m_stats_set_spelling(j->ctx, "nan_policy", "na.rm");
    n4m_stats_set_spelling(j->ctx, "\"omit\"", "TRUE");
    n4m_stats_set_spelling(j->ctx, "score_interval", "bounds()");
    SEXP yours = part(j, "spellings"), ours = Rf_getAttrib(yours, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(ours); i++)
        n4m_stats_set_spelling(j->ctx, CHAR(STRING_ELT(ours, i)), CHAR(STRING_ELT(yours, i)));
    return j->task(j);
}

static void release(void *argument) {
    job *j = argument;
    n4m_stats_result_destroy(j->result);
    n4m_stats_accumulator_destroy(j->other);
    n4m_stats_accumulator_destroy(j->accumulator);
    n4m_stats_config_destroy(j->config);
    n4m_context_destroy(j->ctx);
}

SEXP run_job(SEXP (*task)(job *), SEXP request) {
    job j = {.task = task, .request = request};
    return R_ExecWithCleanup(work, &j, release, &j);
}
