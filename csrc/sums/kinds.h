/* The kinds of sum: all that the streaming metrics know of the rows. */
#ifndef N4M_KINDS_H
#define N4M_KINDS_H

#include "reader.h"

/* Each is a sum of w times the term shown, with d = p - y, unless its row in kinds.c says
 * otherwise. Kinds that one function fills stand together. */
typedef enum {
    SUM_W,     /* 1 */
    SUM_Y,     /* y */
    SUM_YY,    /* y^2 */
    SUM_D,     /* d */
    SUM_ABS_D, /* |d| */
    SUM_DD,    /* d^2 */
    SUM_YD,    /* y d */
    N_MOMENTS, /* those above come straight from a kernel */

    SUM_ABS_Y = N_MOMENTS,  /* |y| */
    SUM_MAX_DISTANCE,       /* |d| rounded, which keeps the order */
    SUM_MAX_Y,              /* y */
    SUM_MAX_MINUS_Y,        /* -y */
    SUM_REFERENCE_ABS_D,    /* |reference - y| */
    SUM_REFERENCE_DD,       /* (reference - y)^2 */
    SUM_NAIVE_ABS_D,        /* |d| of the naive forecast */
    SUM_NAIVE_DD,           /* its square */
    SUM_NEAR_DD,            /* d^2 where |d| <= the parameter */
    SUM_FAR_W,              /* 1 elsewhere */
    SUM_FAR_ABS_D,          /* |d| there */
    SUM_COVERED_W,          /* 1 where p <= y <= upper */
    SUM_WIDTH,              /* upper - p; for an open interval, w times that is 2^OPEN_EXPONENT */
    SUM_MISS,               /* the distance of y from that interval */
    SUM_N_ZERO_TRUTH,       /* 1 where y = 0 */
    SUM_RELATIVE,           /* |d / y| rounded, elsewhere */
    SUM_SIGNED_RELATIVE,    /* the same with its sign */
    SUM_RELATIVE_SQUARED,   /* its square */
    SUM_WITHIN_PERCENT_W,   /* 1 where |d| is at most so many percent of |y| */
    SUM_N_RATIO,            /* 1 where y, p > 0 */
    SUM_RATIO_W,            /* the same */
    SUM_WITHIN_2FOLD_W,     /* 1 where also y/2 <= p <= 2y */
    SUM_WITHIN_FOLD_W,      /* the same for any fold, which is the parameter */
    SUM_LOG,                /* log2(p / y) rounded, where y, p > 0 */
    SUM_ABS_LOG,            /* its magnitude */
    SUM_FLOORED,            /* |d| / max(|y|, the parameter), rounded */
    SUM_SYMMETRIC,          /* 2 |d| / (|y| + |p|) rounded, or 0 for d = 0 */
    SUM_N_WITHOUT_LOG,      /* 1 where y or p <= -1 */
    SUM_LOG_DD,             /* the square of ln(1 + p) - ln(1 + y) rounded, elsewhere */
    SUM_N_WITHOUT_DEVIANCE, /* 1 outside the domain of the deviance with this power */
    SUM_DEVIANCE,           /* that deviance rounded, elsewhere */
    SUM_SCALED_DEVIANCE,    /* the same, times a power of two that suits the next */
    SUM_SCALED_NULL,        /* that of the mean of y; the sum is 0 if either has none */
    SUM_QUANTILE_D,         /* d, were p the quantile of y that the parameter names */
    SUM_QUANTILE_ABS_D,     /* |d| then */
    SUM_RANK_YY,            /* the square of y's rank: the weight below it, less that above */
    SUM_RANK_PP,            /* the same for p */
    SUM_RANK_YP,            /* the product of the two ranks */
    SUM_DIVISOR,            /* a whole number that clears the fractions of the next five */
    SUM_FAIR_LOSS,          /* it times the fair CRPS */
    SUM_VARIANCE,           /* it times the variance of the members, with m - 1 */
    SUM_WIDENED_VARIANCE,   /* the same times (m + 1) / m */
    SUM_MEAN_DD,            /* it times d^2 of their exact mean */
    SUM_LOSS,               /* it times the CRPS, or the WIS of quantiles */
    SUM_N_CROSSED,          /* 1 where a quantile is below one of a lower level */
    SUM_LEVEL_D,            /* d of the quantile whose level is the parameter */
    SUM_LEVEL_ABS_D,        /* its magnitude */
    SUM_CENTRAL_COVERED_W,  /* SUM_COVERED_W of the central interval of that level */
    SUM_CENTRAL_WIDTH,      /* its SUM_WIDTH */
    SUM_CENTRAL_MISS,       /* its SUM_MISS */
    N_KINDS
} n4m_kind_id;

/* What takes the place of a kind in a metric that takes its levels from quantiles. */
static inline n4m_kind_id kind_at_level(n4m_kind_id kind) {
    if (kind == SUM_D || kind == SUM_ABS_D) return kind == SUM_D ? SUM_LEVEL_D : SUM_LEVEL_ABS_D;
    if (kind < SUM_COVERED_W || kind > SUM_MISS) return kind;
    return (n4m_kind_id)(SUM_CENTRAL_COVERED_W + (kind - SUM_COVERED_W));
}

/* A set of kinds, as bits. */
typedef uint64_t n4m_kinds;
#define KIND_BIT(id) (UINT64_C(1) << (id))
#define NEED(name) KIND_BIT(SUM_##name)

STATIC_ASSERT(the_kinds_fit_their_bits, N_KINDS < 64);

enum {
    KIND_SIGNED = 1,       /* a term may be negative */
    KIND_COUNT = 2,        /* it counts rows, whatever they weigh */
    KIND_MAXIMUM = 4,      /* the largest term, in place of the sum */
    KIND_PARAMETER = 8,    /* there is one for each value of a metric's parameter */
    KIND_OF_TRUTH = 16,    /* the term depends on y alone */
    KIND_OF_RATIOS = 32,   /* the term is 0 unless y, p > 0 */
    KIND_OF_TRAINING = 64, /* the rows are the naive forecasts within y_train, without weights */
    KIND_IN_MEMORY = 128,  /* it is filled after the others, from all rows at once */
    KIND_CLIPPED = 256     /* its bounds hold for a term times its weight, as that is clipped */
};

/* Weights add up to between 2^-1074 and 2^1077. So a term beyond 2 to the plus or minus this makes
 * a mean infinite or adds nothing to it, clipped or not. */
#define CLIPPED_EXPONENT 3080

/* Such a term makes any mean of terms >= 0 infinite. */
#define OPEN_EXPONENT 2102

/* The same as the first, for the root of a mean. */
#define CLIPPED_SQUARE_EXPONENT 3126

typedef struct n4m_filling n4m_filling;

typedef struct {
    const char *name;                   /* in stored bytes, so a name keeps its terms for good */
    void (*fill)(const n4m_filling *f); /* adds the terms of a block, or of all rows */
    int finest, largest; /* a term is a multiple of 2^finest, and at most 2^largest in magnitude */
    unsigned traits;
} n4m_kind;

extern const n4m_kind n4m_kind_table[N_KINDS];

#endif
