/* The stored form of an accumulator, as docs/accumulator.md lays it out. Users keep these bytes: a
 * change needs a new version, and this one must stay readable. */
#include "accumulator.h"

#define MAGIC "N4MA"
#define MAGIC_BYTES 4
#define FORMAT_VERSION 1
#define CHECKSUM_BYTES 4

enum { OMITS = 1, ALL = 2, HAS_K = 4, STARTED = 8, WEIGHTED = 16, HAS_REFERENCE = 32 };

/* The CRC-32 of zlib, four bits at a time. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    static const uint32_t remainder[16] = {
        0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
        0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
        0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C,
    };
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ remainder[crc & 15];
        crc = crc >> 4 ^ remainder[crc & 15];
    }
    return ~crc;
}

/* ---- Writing ------------------------------------------------------------------------------- */

typedef struct {
    size_t size;
    uint8_t bytes[N4M_STATS_ACCUMULATOR_MAX_BYTES];
} writer;

typedef char the_widest_state_fits[N_SUMS * (4 * LONG_SUM_LIMBS + 8) + N_METRICS + 64 <=
                                           N4M_STATS_ACCUMULATOR_MAX_BYTES
                                       ? 1
                                       : -1];

static void put_fixed(writer *w, uint64_t x, int width) {
    for (; width > 0; width--, x >>= 8) w->bytes[w->size++] = (uint8_t)x;
}

static void put_count(writer *w, int64_t x) {
    for (; x > 127; x >>= 7) put_fixed(w, (uint64_t)x | 128, 1);
    put_fixed(w, (uint64_t)x, 1);
}

static void put_sum(writer *w, exact x) {
    put_count(w, 2 * x.length + (x.sign < 0));
    if (x.length > 0) put_count(w, x.place + LONG_SUM_ORIGIN);
    for (int i = 0; i < x.length; i++) put_fixed(w, x.digit[i], 4);
}

static void encode(writer *w, const n4m_stats_accumulator_t *accumulator) {
    const n4m_stats_config_t *config = &accumulator->config;
    const n4m_sums *sums = &accumulator->sums;
    const n4m_situation situation = accumulator->situation;
    const n4m_needs needs = n4m_select(config, situation).needs;
    int flags = config->omit_missing * OMITS + config->all * ALL + (config->k != NO_K) * HAS_K;
    if (accumulator->started)
        flags += STARTED + situation.weighted * WEIGHTED + situation.has_reference * HAS_REFERENCE;

    memcpy(w->bytes, MAGIC, MAGIC_BYTES);
    w->size = MAGIC_BYTES;
    put_count(w, FORMAT_VERSION);
    put_count(w, flags);
    put_count(w, config->count);
    for (int i = 0; i < config->count; i++) put_count(w, config->metric[i]);
    if (config->k != NO_K) put_count(w, config->k);
    put_count(w, sums->n);
    put_count(w, sums->n_omitted);
    if (needs & NEED(RATIO_W)) put_count(w, sums->n_ratio);
    if (needs & NEED(RELATIVE)) put_count(w, sums->n_zero_truth);
    if (needs & NEED_MAX_DISTANCE) put_fixed(w, to_bits(sums->max_distance), 8);
    moments m;
    moments_of(&m, sums, NULL, NO_K);
    for (int i = 0; i < N_SUMS; i++)
        if (needs >> i & 1) put_sum(w, m.sum[i]);
    put_fixed(w, checksum(w->bytes, w->size), CHECKSUM_BYTES);
}

n4m_status_t n4m_stats_accumulator_to_bytes(n4m_context_t *ctx,
                                            const n4m_stats_accumulator_t *accumulator,
                                            void *buffer, size_t capacity, size_t *size) {
    REQUIRE(accumulator);
    REQUIRE(size);
    writer w;
    encode(&w, accumulator);
    if (buffer && capacity < w.size)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "capacity is %lu, but %lu bytes are needed",
                        (unsigned long)capacity, (unsigned long)w.size);
    if (buffer) memcpy(buffer, w.bytes, w.size);
    *size = w.size;
    return N4M_OK;
}

/* ---- Reading ------------------------------------------------------------------------------- */

/* A reader is lenient, and only keeps what it reads within bounds. The state is then written again
 * and compared, which refuses all that a writer would not have written. */
typedef struct {
    const uint8_t *at, *end;
} reader;

static uint64_t get_fixed(reader *r, int width) {
    uint64_t x = 0;
    for (int i = 0; i < width && r->at < r->end; i++) x |= (uint64_t)*r->at++ << 8 * i;
    return x;
}

/* Some count in [0, limit): the stored one if that is. */
static int64_t get_count(reader *r, int64_t limit) {
    uint64_t x = 0, byte = 128;
    for (int shift = 0; byte & 128 && shift < 56; shift += 7)
        x |= ((byte = get_fixed(r, 1)) & 127) << shift;
    return (int64_t)x < limit ? (int64_t)x : 0;
}

static void get_sum(reader *r, n4m_long_sum *sum) {
    const int64_t max_digits = LONG_SUM_LIMBS - 3; /* all that a sum can fill, and be added to */
    int64_t head = get_count(r, 2 * (max_digits + 1)), length = head / 2;
    int place = length > 0 ? (int)get_count(r, max_digits - length + 1) - LONG_SUM_ORIGIN : 0;
    for (int i = 0; i < length; i++)
        n4m_long_sum_add(sum, (head % 2 ? -1 : 1) * (int64_t)get_fixed(r, 4),
                         DIGIT_BITS * (place + i));
}

/* Into an empty accumulator. False if it names a metric that is not in the table. */
static bool decode(reader *r, n4m_stats_accumulator_t *accumulator) {
    n4m_stats_config_t *config = &accumulator->config;
    n4m_sums *sums = &accumulator->sums;
    const int64_t flags = get_count(r, 2 * HAS_REFERENCE);
    config->omit_missing = flags & OMITS;
    config->all = flags & ALL;
    accumulator->started = flags & STARTED;
    if (accumulator->started)
        accumulator->situation = (n4m_situation){flags & WEIGHTED, flags & HAS_REFERENCE, true};
    config->count = 0;
    for (int64_t left = get_count(r, 256); left > 0; left--) {
        uint8_t metric = (uint8_t)get_count(r, 256);
        if (metric >= N_METRICS) return false;
        if (!memchr(config->metric, metric, (size_t)config->count))
            config->metric[config->count++] = metric;
    }
    config->k = flags & HAS_K ? get_count(r, COUNT_LIMIT) : NO_K;

    const n4m_needs needs = n4m_select(config, accumulator->situation).needs;
    sums->n = get_count(r, COUNT_LIMIT);
    sums->n_omitted = get_count(r, COUNT_LIMIT);
    if (needs & NEED(RATIO_W)) sums->n_ratio = get_count(r, COUNT_LIMIT);
    if (needs & NEED(RELATIVE)) sums->n_zero_truth = get_count(r, COUNT_LIMIT);
    if (needs & NEED_MAX_DISTANCE) sums->max_distance = from_bits(get_fixed(r, 8));
    for (int i = 0; i < N_SUMS; i++)
        if (needs >> i & 1) get_sum(r, &sums->sum[i]);
    return true;
}

static n4m_status_t corrupt(n4m_context_t *ctx, const char *how) {
    return n4m_fail(ctx, N4M_ERR_CORRUPT_BUFFER, "the accumulator's bytes are corrupt: %s", how);
}

static n4m_status_t too_new(n4m_context_t *ctx) {
    return n4m_fail(ctx, N4M_ERR_VERSION_INCOMPATIBLE,
                    "the accumulator's bytes were written by a later version of n4m-stats than "
                    "this one, " N4M_STATS_VERSION "; upgrade to read them");
}

static n4m_status_t restore(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                            const uint8_t *bytes, size_t size) {
    if (size <= MAGIC_BYTES + CHECKSUM_BYTES) return corrupt(ctx, "they are too short");
    if (memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
        return corrupt(ctx, "they do not start with \"" MAGIC "\"");
    reader body = {bytes + MAGIC_BYTES, bytes + size - CHECKSUM_BYTES};
    reader trailer = {body.end, bytes + size};
    if (get_fixed(&trailer, CHECKSUM_BYTES) != checksum(bytes, size - CHECKSUM_BYTES))
        return corrupt(ctx, "the checksum shows that they were truncated or altered");
    if (get_count(&body, COUNT_LIMIT) > FORMAT_VERSION || !decode(&body, accumulator))
        return too_new(ctx);

    writer again;
    encode(&again, accumulator);
    if (again.size != size || memcmp(again.bytes, bytes, size) != 0)
        return corrupt(ctx, "they do not follow the format");
    if (accumulator->config.count == 0 || !n4m_is_possible(accumulator))
        return corrupt(ctx, "no data could give these sums");
    return N4M_OK;
}

n4m_status_t n4m_stats_accumulator_from_bytes(n4m_context_t *ctx, const void *bytes, size_t size,
                                              n4m_stats_accumulator_t **out) {
    REQUIRE(bytes);
    REQUIRE(out);
    n4m_stats_accumulator_t *accumulator;
    TRY(n4m_stats_accumulator_create(ctx, NULL, &accumulator));
    n4m_status_t status = restore(ctx, accumulator, bytes, size);
    if (status == N4M_OK)
        *out = accumulator;
    else
        n4m_stats_accumulator_destroy(accumulator);
    return status;
}
