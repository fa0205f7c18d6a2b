/* One row says how a kind of sum is named, filled and bounded. */
#include "exact_terms.h"
#include "member_terms.h"
#include "null_deviance.h"
#include "order.h"
#include "ranks.h"
#include "relative_terms.h"
#include "rounded_terms.h"

#define FINE LEAST_EXPONENT
#define SIGNED KIND_SIGNED
#define TRUTH KIND_OF_TRUTH
#define PARAMETER KIND_PARAMETER
#define IN_MEMORY KIND_IN_MEMORY
#define CLIP (CLIPPED_EXPONENT + 2)

/* clang-format off */
const n4m_kind n4m_kind_table[N_KINDS] = {
    /*                          name                  fill                    finest    largest, traits */
    [SUM_W] =                  {"w",                  fill_weight,            0,        0,    TRUTH},
    [SUM_Y] =                  {"y",                  fill_moments,           FINE,     1024, TRUTH | SIGNED},
    [SUM_YY] =                 {"yy",                 fill_moments,           2 * FINE, 2048, TRUTH},
    [SUM_D] =                  {"d",                  fill_moments,           FINE,     1025, SIGNED},
    [SUM_ABS_D] =              {"abs_d",              fill_moments,           FINE,     1025, 0},
    [SUM_DD] =                 {"dd",                 fill_moments,           2 * FINE, 2050, 0},
    [SUM_YD] =                 {"yd",                 fill_moments,           2 * FINE, 2049, SIGNED},
    [SUM_ABS_Y] =              {"abs_y",              fill_abs_y,             FINE,     1024, TRUTH},
    [SUM_MAX_DISTANCE] =       {"max_abs_d",          fill_max_distance,      FINE,     1024, KIND_MAXIMUM},
    [SUM_MAX_Y] =              {"max_y",              fill_range,             FINE,     1024, KIND_MAXIMUM | TRUTH | SIGNED},
    [SUM_MAX_MINUS_Y] =        {"max_minus_y",        fill_range,             FINE,     1024, KIND_MAXIMUM | TRUTH | SIGNED},
    [SUM_REFERENCE_ABS_D] =    {"reference_abs_d",    fill_reference,         FINE,     1025, 0},
    [SUM_REFERENCE_DD] =       {"reference_dd",       fill_reference,         2 * FINE, 2050, 0},
    [SUM_NAIVE_ABS_D] =        {"naive_abs_d",        fill_naive,             FINE,     1025, KIND_OF_TRAINING},
    [SUM_NAIVE_DD] =           {"naive_dd",           fill_naive,             2 * FINE, 2050, KIND_OF_TRAINING},
    [SUM_NEAR_DD] =            {"near_dd",            fill_near_and_far,      2 * FINE, 2048, PARAMETER},
    [SUM_FAR_W] =              {"far_w",              fill_near_and_far,      0,        0,    PARAMETER},
    [SUM_FAR_ABS_D] =          {"far_abs_d",          fill_near_and_far,      FINE,     1025, PARAMETER},
    [SUM_COVERED_W] =          {"covered_w",          fill_interval,          0,        0,    0},
    [SUM_WIDTH] =              {"width",              fill_interval,          2 * FINE, OPEN_EXPONENT, KIND_CLIPPED},
    [SUM_MISS] =               {"miss",               fill_interval,          FINE,     1025, 0},
    [SUM_N_ZERO_TRUTH] =       {"n_zero_y",           fill_relative_errors,   0,        0,    KIND_COUNT},
    [SUM_RELATIVE] =           {"relative",           fill_relative_errors,   FINE,     2099, 0},
    [SUM_SIGNED_RELATIVE] =    {"signed_relative",    fill_relative_errors,   FINE,     2099, SIGNED},
    [SUM_RELATIVE_SQUARED] =   {"relative_squared",   fill_relative_errors,   2 * FINE, CLIPPED_SQUARE_EXPONENT + 2, KIND_CLIPPED},
    [SUM_WITHIN_PERCENT_W] =   {"within_percent_w",   fill_within_percent,    0,        0,    PARAMETER},
    [SUM_N_RATIO] =            {"n_ratio",            fill_ratios,            0,        0,    KIND_COUNT},
    [SUM_RATIO_W] =            {"ratio_w",            fill_ratios,            0,        0,    0},
    [SUM_WITHIN_2FOLD_W] =     {"within_2fold_w",     fill_within_2fold,      0,        0,    KIND_OF_RATIOS},
    [SUM_WITHIN_FOLD_W] =      {"within_fold_w",      fill_within_fold,       0,        0,    KIND_OF_RATIOS | PARAMETER},
    [SUM_LOG] =                {"log",                fill_log_ratios,        FINE,     12,   KIND_OF_RATIOS | SIGNED},
    [SUM_ABS_LOG] =            {"abs_log",            fill_log_ratios,        FINE,     12,   KIND_OF_RATIOS},
    [SUM_FLOORED] =            {"floored",            fill_floored_errors,    -2150,    2099, PARAMETER},
    [SUM_SYMMETRIC] =          {"symmetric",          fill_symmetric_errors,  -106,     1,    0},
    [SUM_N_WITHOUT_LOG] =      {"n_without_log",      fill_log_distances,     0,        0,    KIND_COUNT},
    [SUM_LOG_DD] =             {"log_dd",             fill_log_distances,     2 * FINE, 20,   0},
    [SUM_N_WITHOUT_DEVIANCE] = {"n_without_deviance", fill_deviances,         0,        0,    KIND_COUNT | PARAMETER},
    [SUM_DEVIANCE] =           {"deviance",           fill_deviances,         3 * FINE, CLIP, KIND_CLIPPED | PARAMETER},
    [SUM_SCALED_DEVIANCE] =    {"scaled_deviance",    fill_scaled_deviances,  3 * FINE, CLIP, KIND_CLIPPED | IN_MEMORY | PARAMETER},
    [SUM_SCALED_NULL] =        {"scaled_null",        fill_scaled_deviances,  3 * FINE, CLIP, KIND_CLIPPED | IN_MEMORY | PARAMETER},
    [SUM_QUANTILE_D] =         {"quantile_d",         n4m_fill_from_quantile, FINE,     1025, IN_MEMORY | PARAMETER | SIGNED},
    [SUM_QUANTILE_ABS_D] =     {"quantile_abs_d",     n4m_fill_from_quantile, FINE,     1025, IN_MEMORY | PARAMETER},
    [SUM_RANK_YY] =            {"rank_yy",            fill_ranks,             2 * FINE, 2154, IN_MEMORY},
    [SUM_RANK_PP] =            {"rank_pp",            fill_ranks,             2 * FINE, 2154, IN_MEMORY},
    [SUM_RANK_YP] =            {"rank_yp",            fill_ranks,             2 * FINE, 2154, IN_MEMORY | SIGNED},
    [SUM_DIVISOR] =            {"divisor",            fill_divisor,           0,        60,   0},
    [SUM_FAIR_LOSS] =          {"fair_loss",          fill_fair_loss,         FINE,     1086, 0},
    [SUM_VARIANCE] =           {"variance",           fill_spread,            2 * FINE, 2111, 0},
    [SUM_WIDENED_VARIANCE] =   {"widened_variance",   fill_spread,            2 * FINE, 2111, 0},
    [SUM_MEAN_DD] =            {"mean_dd",            fill_spread,            2 * FINE, 2111, 0},
    [SUM_LOSS] =               {"loss",               fill_loss,              2 * FINE, 1086, 0},
    [SUM_N_CROSSED] =          {"n_crossed",          fill_loss,              0,        0,    KIND_COUNT},
    [SUM_LEVEL_D] =            {"level_d",            fill_level,             FINE,     1025, PARAMETER | SIGNED},
    [SUM_LEVEL_ABS_D] =        {"level_abs_d",        fill_level,             FINE,     1025, PARAMETER},
    [SUM_CENTRAL_COVERED_W] =  {"central_covered_w",  fill_central_interval,  0,        0,    PARAMETER},
    [SUM_CENTRAL_WIDTH] =      {"central_width",      fill_central_interval,  FINE,     1025, PARAMETER | SIGNED},
    [SUM_CENTRAL_MISS] =       {"central_miss",       fill_central_interval,  FINE,     1025, PARAMETER},
};
/* clang-format on */
