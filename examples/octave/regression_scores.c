/* mkoctfile --mex regression_scores.c $(pkg-config --cflags --libs n4m-stats)
 *
 * s = regression_scores(y, pred) has s.rmse, s.mae and s.r2, each correctly rounded, for any finite
 * double or single vectors. */
#include <mex.h>
#include <n4m/n4m.h>
#include <stdio.h>

static n4m_stats_array_t view(const mxArray *x) {
    if (!(mxIsDouble(x) || mxIsSingle(x)) || mxIsComplex(x) || mxIsSparse(x) ||
        mxGetNumberOfDimensions(x) > 2 || (mxGetM(x) > 1 && mxGetN(x) > 1))
        mexErrMsgIdAndTxt("n4m:type", "y and pred must be real vectors, double or single");
    return (n4m_stats_array_t){mxGetData(x), (int64_t)mxGetElementSize(x), 0,
                               mxIsDouble(x) ? N4M_STATS_FLOAT64 : N4M_STATS_FLOAT32};
}

void mexFunction(int n_out, mxArray *out[], int n_in, const mxArray *in[]) {
    /* An Octave error jumps out of here, so all that may raise one comes before or after the
     * context. */
    if (n_in != 2 || n_out > 1) mexErrMsgIdAndTxt("n4m:usage", "s = regression_scores(y, pred)");
    n4m_stats_input_t input = n4m_stats_pairs(NULL, NULL, (int64_t)mxGetNumberOfElements(in[0]));
    input.y_true = view(in[0]);
    input.y_pred = view(in[1]);
    input.first_row = 1; /* as Octave counts */
    if (mxGetNumberOfElements(in[0]) != mxGetNumberOfElements(in[1]))
        mexErrMsgIdAndTxt("n4m:length", "y and pred must have the same length");
    const char *names[] = {"rmse", "mae", "r2"};
    double scores[3] = {0};
    char message[512] = "out of memory";

    n4m_context_t *ctx = NULL;
    n4m_stats_result_t *result = NULL;
    n4m_status_t status = n4m_context_create(&ctx);
    if (status == N4M_OK) status = n4m_stats_score(ctx, NULL, &input, &result);
    if (status == N4M_OK)
        for (int i = 0; i < 3; i++) scores[i] = *n4m_stats_result_values(result, names[i]);
    else if (ctx)
        snprintf(message, sizeof message, "%s", n4m_context_last_error(ctx));
    n4m_stats_result_destroy(result);
    n4m_context_destroy(ctx);

    if (status != N4M_OK) mexErrMsgIdAndTxt("n4m:input", "%s", message);
    out[0] = mxCreateStructMatrix(1, 1, 3, names);
    for (int i = 0; i < 3; i++) mxSetFieldByNumber(out[0], 0, i, mxCreateDoubleScalar(scores[i]));
}
