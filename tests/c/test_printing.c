/* Intervals and p-values as text. */
#include <math.h>

#include "check.h"

static char text[N4M_STATS_TEXT_BYTES];

static void check_text(int64_t length, const char *wanted) {
    if (strcmp(text, wanted) != 0) fprintf(stderr, "%s is not %s\n", text, wanted);
    CHECK(strcmp(text, wanted) == 0 && length == (int64_t)strlen(wanted));
}

static void check_interval(double estimate, double low, double high, const char *wanted) {
    check_text(n4m_stats_format_interval(estimate, low, high, text, sizeof text), wanted);
}

static void check_p(double p, int64_t n_resamples, int64_t n_compared, const char *wanted) {
    check_text(n4m_stats_format_p(p, n_resamples, n_compared, text, sizeof text), wanted);
}

static void test_intervals(void) {
    check_interval(2.6712, 2.2391, 3.3708, "2.67 [2.24, 3.37]");
    check_interval(0.125, -0.375, 0.625, "0.12 [-0.38, 0.62]"); /* ties go to even */
    check_interval(-0.0004, -0.5, 0.25, "0.00 [-0.50, 0.25]");
    check_interval(9.996, 9.5, 10.004, "10.00 [9.50, 10.00]");
    check_interval(1234.5, 1000, 2000, "1234 [1000, 2000]");
    check_interval(2e9, 1.5e9, 2.5e9, "2.00e+09 [1.50e+09, 2.50e+09]");
    check_interval(2e-200, 1.5e-200, 2.5e-200, "2.00e-200 [1.50e-200, 2.50e-200]");
    check_interval(0x1p60, 0x1p60, 0x1.0000000000001p60,
                   "1.15292150460684698e+18 [1.15292150460684698e+18, 1.15292150460684723e+18]");
    check_interval(1234567, NAN, NAN, "1.23457e+06 [NaN, NaN]");
    check_interval(0.00001, -INFINITY, INFINITY, "1e-05 [-Inf, Inf]");
    check_interval(0, 1500, 1500, "0 [1500, 1500]");
}

static void test_p_values(void) {
    check_p(0.01234, 9999, 1, "0.012");
    check_p(1, 9999, 0, "1");
    check_p(0.0001, 9999, 1, "< 0.0001");
    check_p(0.001, 298, 2, "< 0.0067");
    check_p(0.5, 2, 3, "0.5");
    check_p(1e-9, 0, 1, "1e-09");
    check_p(1e-9, INT64_MAX, INT64_MAX, "1e-09");
    check_p(NAN, 9999, 1, "NaN");
}

static void test_short_buffers(void) {
    CHECK(n4m_stats_format_p(0.25, 0, 1, NULL, 9) == 4);
    CHECK(n4m_stats_format_interval(2, 1, 3, NULL, 9) == 14);
    memset(text, 'x', 9);
    CHECK(n4m_stats_format_p(0.25, 0, 1, text, 0) == 4 && text[0] == 'x');
    CHECK(n4m_stats_format_interval(2, 1, 3, text, 4) == 14 && !memcmp(text, "2.0\0x", 5));
}

int main(void) {
    test_intervals();
    test_p_values();
    test_short_buffers();
}
