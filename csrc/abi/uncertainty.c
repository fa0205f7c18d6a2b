/* The entry points of the bootstrap. */
#include "../resampling/bootstrap.h"
#include "../sums/allocate.h"
#include "call.h"
#include "forecasts.h"
#include "series.h"

const char *n4m_stats_note_text(int32_t note) {
    static const char *const texts[] = {
        [N4M_STATS_NO_NOTE] = "",
        [N4M_STATS_FEW_UNITS] =
            "is NaN: there are too few rows, clusters or blocks for this confidence level (95% "
            "needs 6, and more if they differ much in size or weight)",
        [N4M_STATS_FEW_RESAMPLES] = "is NaN: too few resamples have a score for this confidence "
                                    "level (95% needs 39), so ask for more",
        [N4M_STATS_AT_BOUND] =
            "may be too narrow: no resample goes beyond the score, though new data may",
        [N4M_STATS_ONE_ROW_DECIDES] = "is NaN: each score is that of one row, of which resamples "
                                      "tell too little; use the p-value",
        [N4M_STATS_LASTING_ERRORS] =
            "may be too narrow: the errors stay alike for too much of the time that the rows span",
        [N4M_STATS_NONE_RULED_OUT] = "may be too narrow, and no model is ruled out: each score is "
                                     "that of one row; test them against a baseline",
    };
    return (uint32_t)note < sizeof texts / sizeof *texts ? texts[note] : "";
}

static n4m_status_t take_resampling(n4m_context_t *ctx, n4m_stats_resampling_t *r,
                                    const n4m_stats_resampling_t *given) {
    *r = n4m_stats_resampling();
    if (!given) return N4M_OK;
    if (given->struct_size != sizeof *given &&
        given->struct_size != offsetof(n4m_stats_resampling_t, times) &&
        given->struct_size != offsetof(n4m_stats_resampling_t, baselines))
        return n4m_fail(ctx, N4M_ERR_ABI_MISMATCH,
                        "the resampling has a struct_size of %lld; start it from "
                        "n4m_stats_resampling, with headers no newer than this library",
                        (long long)given->struct_size);
    memcpy(r, given, (size_t)given->struct_size);
    /* As bits, since comparing a NaN may trap in the caller's floating-point environment. */
    if (to_bits(r->confidence_level) - 1 >= to_bits(1.0) - 1)
        return REFUSE("confidence_level", "must be between 0 and 1, such as 0.95 for 95%%");
    if (r->n_resamples < 2 || r->n_resamples > N4M_STATS_MAX_RESAMPLES)
        return REFUSE("n_resamples", "is %lld; it must be from 2 to %d", (long long)r->n_resamples,
                      N4M_STATS_MAX_RESAMPLES);
    if (r->block < 0)
        return REFUSE("block", "is %lld; it counts the rows of a run", (long long)r->block);
    if (r->block && r->clusters)
        return REFUSE("block",
                      "cannot be combined with clusters; a cluster is drawn whole already");
    return N4M_OK;
}

static bool is_same_view(const n4m_stats_input_t *input, int which, int64_t a, int64_t b) {
    const n4m_stats_array_t x = column_view(input, which, a), y = column_view(input, which, b);
    return x.data == y.data && x.row_stride == y.row_stride && x.dtype == y.dtype;
}

static bool have_one_truth(const n4m_stats_input_t *input, int64_t a, int64_t b) {
    const n4m_stats_input_t training = training_of(input);
    return is_same_view(input, ARRAY_TRUTH, a, b) && is_same_view(input, ARRAY_WEIGHTS, a, b) &&
           is_same_view(&training, ARRAY_TRUTH, a, b) &&
           (!input->targets || input->targets[a] == input->targets[b]);
}

/* A swap mixes the rows of a column with its baseline's, so all else about them must be the same.
 */
static n4m_status_t check_baselines(n4m_context_t *ctx, const n4m_stats_resampling_t *r,
                                    const n4m_stats_input_t *input) {
    if (r->baselines && !input->targets) return REFUSE("baseline", "for each target needs targets");
    for (int64_t t = 0; t < (r->baselines ? input->n_targets : 1); t++) {
        const int64_t baseline = r->baselines ? r->baselines[t] : r->baseline;
        if (baseline < 0 || baseline >= input->n_columns)
            return REFUSE("baseline", "is %lld; the columns run from 0 to %lld",
                          (long long)baseline, (long long)input->n_columns - 1);
        if (r->baselines && input->targets[baseline] != t)
            return REFUSE("baseline", "%lld is a column of another target", (long long)baseline);
    }
    for (int64_t j = 0; j < input->n_columns; j++) {
        const int64_t baseline = r->baselines ? r->baselines[input->targets[j]] : r->baseline;
        if (!have_one_truth(input, j, baseline))
            return REFUSE(
                "baseline",
                "needs predictions of one " NAMED(
                    "y_true") ", with the same "
                              "weights and " NAMED("y_train") "; compare each target by itself");
        if ((input->ks && input->ks[j] != input->ks[baseline]) ||
            (input->references && !is_same_view(input, ARRAY_REFERENCE, j, baseline)))
            return REFUSE("baseline", "needs predictions with one k and one reference");
    }
    return N4M_OK;
}

static n4m_status_t check_criterion(n4m_context_t *ctx, n4m_stats_config_t config) {
    const int32_t of_coverage = N4M_STATS_NEEDS_UPPER | N4M_STATS_FRACTION_OF_ROWS;
    if (config.count != 1)
        return REFUSE("metrics", "has %d names, but models are ranked by one; choose it",
                      config.count);
    if ((config.request->metric->about.traits & of_coverage) == of_coverage)
        return REFUSE("metrics", "has a coverage, by which the widest interval would win; rank by "
                                 "interval_score with the level, as in interval_score(0.9)");
    return N4M_OK;
}

/* The models of a target must have the same rows. Unlike a swap, a rank allows each its own k. */
static n4m_status_t check_rivals(n4m_context_t *ctx, const n4m_stats_resampling_t *r,
                                 const n4m_stats_input_t *input) {
    if (compares(r))
        return REFUSE("baseline", "has no place in a ranking, which compares all models");
    for (int64_t j = 1; j < input->n_columns; j++) {
        int64_t before = j - 1;
        while (input->targets && before >= 0 && input->targets[before] != input->targets[j])
            before--;
        if (before >= 0 && !have_one_truth(input, j, before))
            return REFUSE(
                "y_pred",
                "must be predictions of one " NAMED("y_true") ", with the same weights and " NAMED(
                    "y_train") "; rank each target by itself");
    }
    return N4M_OK;
}

static bool is_unlabelled(const n4m_stats_resampling_t *r, int64_t row) {
    return r->clusters && r->clusters[row] == N4M_STATS_UNLABELLED;
}

static bool lacks_label(const n4m_stats_resampling_t *r, int64_t row) {
    return is_unlabelled(r, row) || (r->times && is_nan(r->times[row]));
}

static n4m_status_t check_labels(n4m_context_t *ctx, const n4m_stats_resampling_t *r,
                                 const n4m_stats_input_t *input, int32_t nan_policy,
                                 bool *some_lack) {
    for (int64_t row = 0; (r->clusters || r->times) && row < input->n_rows; row++) {
        if (r->times && magnitude_bits(r->times[row]) == INFINITY_BITS)
            return n4m_refuse_value(
                ctx,
                (n4m_stats_error_t){input->first_row + row, -1, "infinite", "time", "is infinite",
                                    "each time must be finite, so fix or remove it", "", -1, -1});
        if (!lacks_label(r, row)) continue;
        if (nan_policy == N4M_STATS_NAN_RAISE)
            return n4m_refuse_missing(ctx, is_unlabelled(r, row) ? "cluster" : "time",
                                      input->first_row + row, -1);
        *some_lack = true;
    }
    return N4M_OK;
}

typedef struct {
    n4m_job job;
    bool some_lack_labels;
} bootstrap;

static n4m_outcome resample(n4m_context_t *ctx, n4m_call *call, n4m_job *job) {
    n4m_watch *watch = call->workspace->watcher.watch;
    watch->progress = job->resampling->progress;
    watch->progress_state = job->resampling->progress_state;
    STEP(n4m_fill_table(job->scores, call, &ctx->first_pass));
    job->on_balls = n4m_can_score_balls(job->scores, ctx->kernel, &ctx->first_pass);
    job->max_threads = call->max_threads;
    /* The length of a run is chosen from the errors of points. */
    if (call->source.forecasts && draws_times(job->resampling)) call->source.needs_no_point = false;
    call->max_threads = 1; /* the threads share out the resamples instead */
    return n4m_visit_bands(call, n4m_bootstrap_band, job);
}

/* The reader takes a row without a time for one without a cluster. */
static n4m_outcome resample_labelled(n4m_context_t *ctx, n4m_call *call, void *state) {
    bootstrap *b = state;
    if (!b->some_lack_labels) return resample(ctx, call, &b->job);
    const int64_t n_rows = call->source.input->n_rows;
    int32_t *codes = allocate_array(n_rows, sizeof *codes);
    if (!codes) return NO_MEMORY;
    for (int64_t row = 0; row < n_rows; row++)
        codes[row] = lacks_label(b->job.resampling, row) ? N4M_STATS_UNLABELLED : 0;
    call->source.gaps.clusters = codes;
    const n4m_outcome outcome = resample(ctx, call, &b->job);
    free(codes);
    return outcome;
}

static n4m_status_t run_job(n4m_context_t *ctx, const n4m_stats_config_t *config,
                            const n4m_stats_input_t *input,
                            const n4m_stats_resampling_t *resampling, bool ranks,
                            n4m_stats_result_t **out) {
    REQUIRE(input);
    REQUIRE(out);
    config = n4m_config_or_default(config);
    n4m_stats_input_t rows;
    n4m_stats_resampling_t asked;
    TRY(n4m_take_input(ctx, &rows, input));
    TRY(take_resampling(ctx, &asked, resampling));
    if (ranks) TRY(check_criterion(ctx, n4m_config_for(config, with_of(&rows))));
    if (rows.n_rows > 0 && ranks) TRY(check_rivals(ctx, &asked, &rows));
    if (rows.n_rows > 0 && compares(&asked)) TRY(check_baselines(ctx, &asked, &rows));
    if (rows.n_rows >= MAX_RESAMPLED_ROWS)
        return n4m_fail(ctx, N4M_ERR_UNSUPPORTED,
                        "the input has %lld rows; a bootstrap takes fewer than 2^30",
                        (long long)rows.n_rows);
    if (rows.n_rows > 0 && takes_means(&rows))
        return n4m_average_series(ctx, (n4m_averaging){config, &rows, NULL, &asked, ranks}, out);
    bootstrap b = {{.resampling = &asked, .ranks = ranks}, false};
    TRY(check_labels(ctx, &asked, &rows, config->nan_policy, &b.some_lack_labels));

    n4m_stats_result_t *result;
    TRY(n4m_result_for(ctx, config, &rows, added_by(&b.job), &result));
    b.job.scores = &result->table;
    const n4m_task task = {config, &rows, &result->table.selection->plan, resample_labelled, &b};
    const n4m_status_t status =
        compares(&asked) && !n4m_share_a_divisor(&rows, task.plan)
            ? REFUSE("y_pred", "has forecasts of too many sizes to compare; compare fewer at once")
            : n4m_run(ctx, task);
    return n4m_result_deliver(ctx, status, result, out);
}

n4m_status_t n4m_stats_bootstrap(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                 const n4m_stats_input_t *input,
                                 const n4m_stats_resampling_t *resampling,
                                 n4m_stats_result_t **out) {
    return run_job(ctx, config, input, resampling, false, out);
}

n4m_status_t n4m_stats_rank(n4m_context_t *ctx, const n4m_stats_config_t *config,
                            const n4m_stats_input_t *input,
                            const n4m_stats_resampling_t *resampling, n4m_stats_result_t **out) {
    return run_job(ctx, config, input, resampling, true, out);
}
