/* The stored form of an accumulator, as docs/accumulator.md lays it out. Users keep these bytes: a
 * change needs a new version, and a migration from this one. New metrics and sums need neither. */
#include "../exact/float_env.h"
#include "../stored/format_1.h"
#include "../sums/allocate.h"
#include "accumulator.h"
#include "metric_names.h"

#define MAGIC "N4MA"
#define MAGIC_BYTES 4
#define FORMAT_VERSION 2
#define CHECKSUM_BYTES 4

/* The n4m_stats_with_t bits start at WITH_UNIT. WHOLE_ROWS has the place of that for streaming. */
enum { OMITS = 1, ALL = 2, HAS_K = 4, STARTED = 8, WITH_UNIT = 16, WHOLE_ROWS = 256 };
enum { UNNAMED = 2 * N4M_STATS_WITH_NO_MEDIAN * WITH_UNIT };

/* Room for the widest sum of each kind, and 8 kB for the names. */
STATIC_ASSERT(one_cell_fits_the_stated_size,
              N_KINDS * (4 * LONG_SUM_LIMBS + 8) + 8192 <= N4M_STATS_ACCUMULATOR_MAX_BYTES);

static bool has_parameter(n4m_kind_id kind) { return n4m_kind_table[kind].traits & KIND_PARAMETER; }

/* Default metrics follow the kind of prediction. Once that is plain, their names say it all. */
static bool has_unnamed_metrics(const n4m_stats_accumulator_t *a) {
    const bool is_plain = n4m_stats_default_metrics(a->with) == n4m_stats_default_metrics(0);
    return a->config.usual && !(a->started && is_plain);
}

/* ---- Writing ------------------------------------------------------------------------------- */

static void write_all(n4m_writer *w, const n4m_stats_accumulator_t *accumulator) {
    const n4m_stats_config_t *config = &accumulator->config;
    const n4m_plan *plan = &accumulator->selection->plan;
    put_bytes(w, MAGIC, MAGIC_BYTES);
    put_count(w, FORMAT_VERSION);
    put_count(w, (config->nan_policy != N4M_STATS_NAN_RAISE) * OMITS + config->all * ALL +
                     (config->k != NO_K) * HAS_K + accumulator->started * STARTED +
                     accumulator->with * WITH_UNIT + has_unnamed_metrics(accumulator) * UNNAMED +
                     (config->nan_policy == N4M_STATS_NAN_OMIT_ROW) * WHOLE_ROWS);
    put_count(w, config->count);
    for (int i = 0; i < config->count; i++) put_text(w, name_of(&config->request[i]));
    if (config->k != NO_K) put_count(w, config->k);
    put_count(w, config->season);
    put_count(w, plan->count);
    for (int i = 0; i < plan->count; i++) {
        put_text(w, n4m_kind_table[plan->id[i].kind].name);
        if (has_parameter(plan->id[i].kind)) put_fixed(w, to_bits(plan->id[i].parameter), 8);
    }
    put_count(w, accumulator->n_groups);
    put_count(w, accumulator->n_columns);
    for (int64_t c = 0; c < cells_in(accumulator); c++) {
        const n4m_cell *cell = accumulator->cell[c];
        put_count(w, cell ? cell->size : 0);
        if (cell) put_bytes(w, cell->bytes, cell->size);
    }
    put_fixed(w, w->bytes ? n4m_checksum(w->bytes, w->size) : 0, CHECKSUM_BYTES);
}

n4m_status_t n4m_stats_accumulator_to_bytes(n4m_context_t *ctx,
                                            const n4m_stats_accumulator_t *accumulator,
                                            void *buffer, size_t capacity, size_t *size) {
    REQUIRE(accumulator);
    REQUIRE(size);
    n4m_writer measure = {NULL, 0};
    write_all(&measure, accumulator);
    if (buffer && capacity < measure.size)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "capacity is %llu, but %llu bytes are needed", (unsigned long long)capacity,
                        (unsigned long long)measure.size);
    if (buffer) write_all(&(n4m_writer){buffer, 0}, accumulator);
    *size = measure.size;
    return N4M_OK;
}

/* ---- Reading ------------------------------------------------------------------------------- */

/* All that it points to is freed at the end, however far it got. */
typedef struct {
    n4m_context_t *ctx;
    n4m_reader r;
    uint8_t *migrated;
    n4m_request *requests;
    n4m_stats_accumulator_t *accumulator;
    n4m_plan layout; /* the sums, in the order of the bytes */
    n4m_sums *sums;
    n4m_status_t status;
} opening;

static n4m_status_t corrupt(opening *o, const char *how) {
    return n4m_fail(o->ctx, N4M_ERR_CORRUPT_BUFFER, "the accumulator's bytes are corrupt: %s", how);
}
static n4m_status_t malformed(opening *o) { return corrupt(o, "they do not follow the format"); }
static n4m_status_t impossible(opening *o) { return corrupt(o, "no data could give these sums"); }

static n4m_status_t too_new(opening *o) {
    return n4m_fail(o->ctx, N4M_ERR_VERSION_INCOMPATIBLE,
                    "the accumulator's bytes were written by a later version of n4m-stats than "
                    "this one, " N4M_STATS_VERSION "; upgrade to read them");
}

static bool reads(n4m_reader text, const char *name) {
    return (size_t)(text.end - text.at) == strlen(name) && !memcmp(text.at, name, strlen(name));
}

static n4m_status_t read_metrics(opening *o, n4m_stats_config_t *config) {
    const int count = (int)get_count(&o->r, MAX_METRICS + 1);
    if (count == 0) return malformed(o);
    if (!(o->requests = allocate_array(count, sizeof *o->requests)))
        return n4m_out_of_memory(o->ctx);
    for (int i = 0; i < count; i++) {
        const n4m_reader name = get_part(&o->r);
        n4m_request *request = &o->requests[i];
        if (o->r.bad) return malformed(o);
        if (n4m_read_metric(o->ctx, (const char *)name.at, (size_t)(name.end - name.at), request))
            return too_new(o);
        if (!reads(name, name_of(request)) || n4m_is_among(request, o->requests, i))
            return malformed(o);
    }
    config->request = o->requests;
    config->count = count;
    return N4M_OK;
}

static n4m_status_t read_options(opening *o) {
    const int flags = (int)get_count(&o->r, 2 * UNNAMED);
    const int32_t with = (flags & ~(WHOLE_ROWS | UNNAMED)) / WITH_UNIT;
    n4m_stats_config_t config = {.all = flags & ALL, .usual = flags & UNNAMED};
    TRY(read_metrics(o, &config));
    config.nan_policy = flags & WHOLE_ROWS ? N4M_STATS_NAN_OMIT_ROW : flags & OMITS;
    config.k = flags & HAS_K ? get_count(&o->r, COUNT_LIMIT) : NO_K;
    config.season = get_count(&o->r, COUNT_LIMIT);
    if (o->r.bad || config.season == 0 || (flags & (WHOLE_ROWS | OMITS)) == WHOLE_ROWS ||
        (!(flags & STARTED) && with & ~N4M_STATS_WITH_TRAINING))
        return malformed(o);
    const n4m_status_t status =
        n4m_accumulator_make(o->ctx, &config, flags & STARTED, with, NULL, &o->accumulator);
    if (status == N4M_ERR_OUT_OF_MEMORY) return status;
    if (status || o->accumulator->config.count != config.count) return impossible(o);
    for (int i = 0; config.usual && i < config.count; i++)
        if (!n4m_is_among(&config.request[i], &o->accumulator->config.request[i], 1))
            return malformed(o);
    return config.usual && (config.all || !has_unnamed_metrics(o->accumulator)) ? malformed(o)
                                                                                : N4M_OK;
}

/* The sums must be those that the metrics need, in any order. */
static n4m_status_t read_layout(opening *o) {
    const n4m_plan *plan = &o->accumulator->selection->plan;
    o->layout.id = allocate_array(plan->count, sizeof *o->layout.id);
    o->sums = n4m_sums_create(plan, 1);
    if (!o->layout.id || !o->sums) return n4m_out_of_memory(o->ctx);
    for (int64_t left = get_count(&o->r, COUNT_LIMIT); left > 0; left--) {
        const n4m_reader name = get_part(&o->r);
        int kind = 0;
        while (kind < N_KINDS && !reads(name, n4m_kind_table[kind].name)) kind++;
        if (kind == N_KINDS) return o->r.bad ? malformed(o) : too_new(o);
        n4m_sum_id id = {(n4m_kind_id)kind, 0};
        if (has_parameter(id.kind)) id.parameter = from_bits(get_fixed(&o->r, 8));
        const n4m_total *total = total_of(o->sums, id.kind, id.parameter);
        for (int i = 0; total && i < o->layout.count; i++)
            if (total_of(o->sums, o->layout.id[i].kind, o->layout.id[i].parameter) == total)
                total = NULL;
        if (!total) return malformed(o);
        o->layout.id[o->layout.count++] = id;
    }
    return o->layout.count == plan->count ? N4M_OK : malformed(o);
}

static bool counts_fit_options(const n4m_sums *sums, const n4m_stats_accumulator_t *a) {
    return (a->started || sums->n + sums->n_omitted == 0) &&
           (a->config.nan_policy != N4M_STATS_NAN_RAISE || sums->n_omitted == 0) &&
           ((a->with & N4M_STATS_WITH_TRAINING && sums->plan->of_training) || sums->n_naive == 0);
}

static n4m_status_t read_cells(opening *o) {
    n4m_stats_accumulator_t *a = o->accumulator;
    n4m_arena *arena = &o->ctx->arena;
    const bool weighted = a->with & N4M_STATS_WITH_WEIGHTS, has_cells = a->started || a->with;
    a->n_groups = get_count(&o->r, INT64_C(1) + INT32_MAX + 1);
    /* A cell takes a byte at least, so that short bytes cannot ask for much memory. */
    a->n_columns = get_count(&o->r, (o->r.end - o->r.at) / (a->n_groups ? a->n_groups : 1) + 1);
    if ((a->n_groups > 0) != has_cells || (a->n_columns > 0) != has_cells) return malformed(o);
    TRY(n4m_accumulator_reserve(o->ctx, a, cells_in(a)));
    bool has_rows = false;
    for (int64_t c = 0; c < cells_in(a); c++) {
        const n4m_reader cell = get_part(&o->r);
        if (cell.at == cell.end) continue;
        n4m_sums_clear(o->sums);
        if (!n4m_cell_read(o->sums, &o->layout, cell)) return malformed(o);
        if (!counts_fit_options(o->sums, a) || !n4m_sums_are_possible(o->sums, weighted, arena))
            return impossible(o);
        if (!n4m_cell_pack(&a->cell[c], o->sums, arena)) return n4m_out_of_memory(o->ctx);
        has_rows |= o->sums->n + o->sums->n_omitted > 0;
    }
    if (!is_read_whole(&o->r)) return malformed(o);
    /* Only rows of weight zero leave no trace. */
    return a->started && !has_rows && !weighted ? impossible(o) : N4M_OK;
}

static n4m_status_t migrate(opening *o) {
    n4m_writer w = {NULL, 0};
    if (!n4m_migrate_format_1(&w, o->r)) return malformed(o);
    w = (n4m_writer){o->migrated = malloc(w.size), 0};
    if (!w.bytes) return n4m_out_of_memory(o->ctx);
    n4m_migrate_format_1(&w, o->r);
    o->r = (n4m_reader){w.bytes, w.bytes + w.size, false};
    return N4M_OK;
}

static n4m_status_t read_all(opening *o) {
    const uint8_t *bytes = o->r.at;
    const size_t size = (size_t)(o->r.end - bytes);
    if (size <= MAGIC_BYTES + CHECKSUM_BYTES) return corrupt(o, "they are too short");
    if (memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
        return corrupt(o, "they do not start with \"" MAGIC "\"");
    o->r = (n4m_reader){bytes + MAGIC_BYTES, bytes + size - CHECKSUM_BYTES, false};
    n4m_reader trailer = {o->r.end, bytes + size, false};
    if (get_fixed(&trailer, CHECKSUM_BYTES) != n4m_checksum(bytes, size - CHECKSUM_BYTES))
        return corrupt(o, "the checksum shows that they were truncated or altered");
    const int64_t version = get_count(&o->r, COUNT_LIMIT);
    if (version == 0) return malformed(o);
    if (version > FORMAT_VERSION) return too_new(o);
    if (version == 1) TRY(migrate(o));
    TRY(read_options(o));
    TRY(read_layout(o));
    return read_cells(o);
}

static void open_bytes(void *argument) { ((opening *)argument)->status = read_all(argument); }

n4m_status_t n4m_stats_accumulator_from_bytes(n4m_context_t *ctx, const void *bytes, size_t size,
                                              n4m_stats_accumulator_t **out) {
    REQUIRE(bytes);
    REQUIRE(out);
    opening o = {.ctx = ctx, .r = {bytes, (const uint8_t *)bytes + size, false}};
    n4m_in_default_float_env(open_bytes, &o);
    free(o.migrated);
    free(o.requests);
    free(o.layout.id);
    free(o.sums);
    if (o.status == N4M_OK)
        *out = o.accumulator;
    else
        n4m_stats_accumulator_destroy(o.accumulator);
    return o.status;
}
