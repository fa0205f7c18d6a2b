/* Reads the members of a forecast. A block keeps none of them, as they may be many: it keeps which
 * rows count, and a kind's function reads those again, a tile or a member at a time. */
#ifndef N4M_MEMBERS_H
#define N4M_MEMBERS_H

#include "reader.h"

/* Turns to these rows of a column, and writes the prediction that stands for each: its point, or
 * any number if the source needs none. It is infinite if a member is, and else NaN if one is. */
void n4m_read_points(double *to, n4m_members *members, const n4m_source *source, n4m_rows rows,
                     int64_t column);

static inline n4m_stats_array_t member_view(const n4m_members *members, int k) {
    n4m_stats_array_t view = members->forecast->members[k];
    view.data = (const char *)view.data + members->column * view.column_stride;
    return view;
}

/* One member of all the rows, as n4m_read_view gives it. */
static inline const double *read_member(double *buffer, const n4m_members *members, int k) {
    const n4m_stats_array_t view = member_view(members, k);
    return n4m_read_view(buffer, members->kernel, &view, &members->rows);
}

/* The tile of the MEMBER_ROWS rows from `first`. The last row also fills the places after it. */
double *n4m_read_tile(n4m_members *members, int first);

/* What a kernel's sum_members gives for row i of a tile, but for any finite numbers. */
n4m_dyadic n4m_sum_of_row(n4m_arena *arena, const double *tile, int i, double y, int m,
                          const n4m_factors *factors);

#endif
