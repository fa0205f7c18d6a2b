#include "times.h"

#include "watch.h"

#define DAY 86400.0

/* Months, years and days with a change of clocks differ in length by far less. A missing step
 * doubles it. */
#define LONGEST_STEP 1.5

static double time_at(const n4m_stats_series_t *series, n4m_rows rows, int64_t i) {
    return series->train_times[rows.index ? rows.index[rows.first + i] : rows.first + i];
}

/* Counts Mondays to Fridays; NaN at a weekend. The fifth day of 1970 was a Monday. */
static double working_day(double seconds) {
    const int64_t weeks_before = INT64_C(1) << 30; /* so that the count is positive */
    if (magnitude(seconds) > (double)weeks_before * DAY) return not_a_number();
    const int64_t day = (int64_t)(seconds / DAY + (double)(7 * weeks_before - 4));
    return day % 7 < 5 ? (double)(day / 7 * 5 + day % 7) : not_a_number();
}

/* How many rows are successive working days, at this offset from UTC. */
static int64_t working_days(const n4m_stats_series_t *series, n4m_rows rows, double offset) {
    const double first = working_day(time_at(series, rows, 0) + offset);
    int64_t i = 1;
    while (i < rows.count && working_day(time_at(series, rows, i) + offset) == first + (double)i)
        i++;
    return i;
}

/* The place of the first row after a gap, or the count. */
static int64_t first_gap(const n4m_stats_series_t *series, n4m_rows rows, double least_step) {
    int64_t i = 1;
    while (i < rows.count &&
           time_at(series, rows, i) - time_at(series, rows, i - 1) <= LONGEST_STEP * least_step)
        i++;
    /* Midnight in the east is the day before in UTC, and an evening in the west the day after. */
    static const double hours[] = {0, 14, -12};
    for (int k = 0; k < 3 && series->times_are_dates && i < rows.count; k++) {
        const int64_t n_working = working_days(series, rows, hours[k] * DAY / 24);
        i = n_working > i ? n_working : i;
    }
    return i;
}

static n4m_stats_error_t fault(n4m_rows rows, int64_t i, const char *kind, const char *problem,
                               const char *advice) {
    const int64_t row = rows.index ? rows.index[rows.first + i] : rows.first + i;
    return (n4m_stats_error_t){.row = row,
                               .member = -1,
                               .level = -1,
                               .column = -1,
                               .kind = kind,
                               .argument = "y_train",
                               .problem = problem,
                               .advice = advice,
                               .metric = ""};
}

n4m_stats_error_t n4m_fault_of_times(const n4m_stats_series_t *series, n4m_rows rows,
                                     int64_t season) {
    double least_step = infinity();
    for (int64_t i = 0; i < rows.count; i++) {
        const double time = time_at(series, rows, i);
        const double step = i ? time - time_at(series, rows, i - 1) : infinity();
        if (!is_finite(time))
            return fault(rows, i, "no_time", "has no time", "give it one, or remove the row");
        if (step == 0)
            return fault(rows, i, "repeated_time", "repeats a time of its series",
                         "if it holds several series, name their key in " NAMED("mean_over"));
        if (step < 0)
            return fault(rows, i, "unordered_times", "goes back in time",
                         "name the column of times in " NAMED(
                             "time") ", and the key of any series in " NAMED("mean_over"));
        least_step = step < least_step ? step : least_step;
    }
    const int64_t gap = season > 1 ? first_gap(series, rows, least_step) : rows.count;
    if (gap >= rows.count) return (n4m_stats_error_t){.kind = NULL};
    return fault(rows, gap, "gap", "has a gap in time",
                 "a season is a number of rows, so add the lacking times with a missing value and "
                 "omit those, or number the times if they are meant to be uneven");
}
