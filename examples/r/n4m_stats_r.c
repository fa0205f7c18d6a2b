/* R CMD SHLIB n4m_stats_r.c, in this folder. */
#include <Rinternals.h>
#include <n4m/n4m.h>
#include <stdio.h>

/* Takes two double vectors of one length. */
SEXP n4m_r_scores(SEXP y, SEXP pred) {
    /* An R error jumps out of here, so all that may raise one comes before or after the context. */
    SEXP scores = PROTECT(Rf_allocVector(REALSXP, 3));
    n4m_stats_input_t input = n4m_stats_pairs(REAL(y), REAL(pred), XLENGTH(y));
    input.first_row = 1; /* as R counts */
    char message[512] = "out of memory";

    n4m_context_t *ctx = NULL;
    n4m_stats_result_t *result = NULL;
    n4m_status_t status = n4m_context_create(&ctx);
    if (status == N4M_OK) status = n4m_stats_score(ctx, NULL, &input, &result);
    if (status == N4M_OK) {
        REAL(scores)[0] = *n4m_stats_result_values(result, "rmse");
        REAL(scores)[1] = *n4m_stats_result_values(result, "mae");
        REAL(scores)[2] = *n4m_stats_result_values(result, "r2");
    } else if (ctx) {
        snprintf(message, sizeof message, "%s", n4m_context_last_error(ctx));
    }
    n4m_stats_result_destroy(result);
    n4m_context_destroy(ctx);

    if (status != N4M_OK) Rf_error("%s", message);
    UNPROTECT(1);
    return scores;
}
