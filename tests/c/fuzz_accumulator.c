/* For libFuzzer. Whatever opens must also write itself again, merge to the limit, and score. */
#include "check.h"

static n4m_context_t *ctx;

static void try_bytes(const uint8_t *bytes, size_t size) {
    static uint8_t again[N4M_STATS_ACCUMULATOR_MAX_BYTES];
    n4m_stats_accumulator_t *a, *b;
    n4m_stats_result_t *result;
    size_t length;
    n4m_status_t status = n4m_stats_accumulator_from_bytes(ctx, bytes, size, &a);
    if (status == N4M_ERR_CORRUPT_BUFFER || status == N4M_ERR_VERSION_INCOMPATIBLE) return;
    OK(status);
    OK(n4m_stats_accumulator_to_bytes(ctx, a, again, sizeof again, &length));
    CHECK(length == size && memcmp(again, bytes, size) == 0);
    for (int i = 0; i < 54; i++) n4m_stats_accumulator_merge(ctx, a, a);
    if (n4m_stats_accumulator_result(ctx, a, &result) == N4M_OK) {
        const double *r = n4m_stats_result_values(result, "pearson_r");
        const double *r2 = n4m_stats_result_values(result, "r2");
        const double *rmse = n4m_stats_result_values(result, "rmse");
        CHECK(!(r && (*r > 1 || *r < -1)) && !(r2 && *r2 > 1) && !(rmse && *rmse < 0));
        n4m_stats_result_destroy(result);
    }
    OK(n4m_stats_accumulator_to_bytes(ctx, a, again, sizeof again, &length));
    OK(n4m_stats_accumulator_from_bytes(ctx, again, length, &b));
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!ctx) OK(n4m_context_create(&ctx));
    try_bytes(bytes, size);
    if (size < 4) return 0;

    uint8_t *sealed = malloc(size); /* the same behind a valid checksum */
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size - 4; i++) {
        crc ^= sealed[i] = bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
    }
    for (size_t i = 0; i < 4; i++) sealed[size - 4 + i] = (uint8_t)(~crc >> 8 * i);
    try_bytes(sealed, size);
    free(sealed);
    return 0;
}
