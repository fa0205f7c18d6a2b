"""The textbook definition of each metric, in Python's integers and fractions or in mpmath.

It works unlike the library on purpose: two passes, deviations from the mean, and real division.
"""

import functools
import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import cached_property

import mpmath

from .rounding import INF, NAN, Near, relatively, rounded, rounded_root, to_53_bits

# The textbook deviance may cancel by 2 * 70 bits for a close p, and by 52 for a power close to 1.
MP = mpmath.mp.clone()
MP.prec = 280


def as_float(x):
    return MP.mpf(x.numerator) / x.denominator


def as_fraction(x):
    return int(MP.sign(x)) * Fraction(int(x.man)) * Fraction(2) ** x.exp


def root(x):
    return as_fraction(MP.sqrt(as_float(x)))


@functools.lru_cache(maxsize=4096)
def unit_deviance(y, p, power):
    """None outside its domain."""
    if p <= 0 or (power >= 1 and y < 0) or (power >= 2 and y == 0):
        return None
    close = abs(y - p) * 2**70 < p
    y, p, d, a, b = map(as_float, (y, p, y - p, 2 - power, 1 - power))
    if close:
        return d * d * p ** (a - 2)
    if power == 1:
        return 2 * ((y * MP.log(y / p) if y else 0) - d)
    if power == 2:
        return 2 * (d / p - MP.log(y / p))
    return 2 * (max(y, 0 * y) ** a / (a * b) - p**b * (y / b - p / a))


def integers(*arrays):
    """The arrays as whole multiples of one unit, and that unit."""
    ratios = [[float(x).as_integer_ratio() for x in array] for array in arrays]
    scale = max(below for array in ratios for _, below in array)
    return [[above * (scale // below) for above, below in a] for a in ratios], Fraction(1, scale)


def quantile(values, fraction):
    ordered, place = sorted(values), (len(values) - 1) * fraction
    low, high = ordered[math.floor(place)], ordered[math.ceil(place)]
    return low + (high - low) * (place % 1)


class Sample:
    """Rows that all count, `copies` times each. Each metric is a method.

    One that is undefined divides by zero, or raises as if it did.
    """

    def __init__(self, y, p, weights=None, reference=None, upper=None, k=None, copies=1, naive=()):
        (self.y, self.p, self.r, self.u), self.unit = integers(y, p, reference or y, upper or p)
        self.naive = naive
        (self.w,), w_unit = integers(weights or [1] * len(y))
        self.d = [b - a for a, b in zip(self.y, self.p, strict=True)]
        self.n, self.k, self.total = len(y) * copies, k, sum(self.w)
        self.weight = self.total * w_unit * copies
        rows = zip(self.y, self.p, self.w, strict=True)
        self.ratios = [(y, p, w) for y, p, w in rows if y > 0 and p > 0]

    def weighted_sum(self, terms):
        return sum(w * term for w, term in zip(self.w, terms, strict=True))

    def mean(self, terms, degree=1):
        return Fraction(self.weighted_sum(terms), self.total) * self.unit**degree

    def covariance(self, a, b):
        sum_a, sum_b, total = self.weighted_sum(a), self.weighted_sum(b), self.total
        deviations = ((x * total - sum_a) * (z * total - sum_b) for x, z in zip(a, b, strict=True))
        return self.mean(deviations, 2) / total**2

    mean_square = cached_property(lambda s: s.mean((d * d for d in s.d), 2))
    var_y = cached_property(lambda s: s.covariance(s.y, s.y))
    var_p = cached_property(lambda s: s.covariance(s.p, s.p))
    var_d = cached_property(lambda s: s.covariance(s.d, s.d))
    cov = cached_property(lambda s: s.covariance(s.y, s.p))
    logs = cached_property(lambda s: [(MP.log(MP.mpf(p) / y), w) for y, p, w in s.ratios])

    def score(self, name):
        stem, _, inside = ("bias" if name == "mean" else name).rstrip(")").partition("(")
        try:
            if not inside or inside.isalpha():
                value = getattr(self, f"{stem}_{inside}".rstrip("_"))()
            else:
                value = getattr(self, stem)(Fraction(float(inside)))
        except ZeroDivisionError:
            return NAN
        return rounded(value) if isinstance(value, Fraction) else value

    def sse(self):
        return self.mean_square * self.weight

    def mse(self):
        return self.mean_square

    def rmse(self):
        return rounded_root(self.mean_square)

    def mae(self):
        return self.mean(map(abs, self.d))

    def r2(self):
        return 1 - self.mean_square / self.var_y

    def bias(self):
        return self.mean(self.d)

    def max_error(self):
        return max(map(abs, self.d)) * self.unit

    def nrmse(self):
        return rounded_root(self.mean_square / self.mean(self.y) ** 2)

    def nrmse_sd(self):
        return rounded_root(self.mean_square / self.var_y)

    def nrmse_range(self):
        return rounded_root(self.mean_square / ((max(self.y) - min(self.y)) * self.unit) ** 2)

    def nrmse_iqr(self):
        return rounded_root(self.mean_square / self.iqr() ** 2)

    nse = r2

    def wape(self):
        return self.mae() / self.mean(map(abs, self.y))

    def pbias(self):
        return 100 * self.bias() / self.mean(self.y)

    def pinball(self, q, errors=None):
        errors = errors or self.d
        under = self.mean(max(-d, 0) for d in errors)
        return q * under + (1 - q) * self.mean(max(d, 0) for d in errors)

    def huber(self, delta):
        sizes = (abs(d) * self.unit for d in self.d)
        return self.mean((x * x / 2 if x <= delta else delta * (x - delta / 2) for x in sizes), 0)

    def relative_mae(self):
        return self.mae() / self.mean(abs(r - y) for r, y in zip(self.r, self.y, strict=True))

    def mase(self):
        return self.mae() / Fraction(sum(map(abs, self.naive)), len(self.naive))

    def rmsse(self):
        scale = Fraction(sum(d * d for d in self.naive), len(self.naive))
        return rounded_root(self.mean_square / scale)

    def intervals(self):
        return zip(self.y, self.p, self.u, strict=True)

    def coverage(self, _level=None):
        return self.mean((low <= y <= high for y, low, high in self.intervals()), 0)

    def width(self, _level=None):
        return self.mean(high - low for _, low, high in self.intervals())

    def interval_score(self, level):
        miss = self.mean(max(low - y, 0) + max(y - high, 0) for y, low, high in self.intervals())
        return self.width() + 2 / (1 - level) * miss

    def explained_variance(self):
        return 1 - self.var_d / self.var_y

    def sep(self):
        return rounded_root(self.var_d * self.n / (self.n - 1))

    def rpd(self):
        return (
            INF
            if self.var_y and not self.var_d
            else rounded_root(self.var_y / self.var_d)
            if self.var_y
            else NAN
        )

    def rpd_rmse(self):
        if not self.var_y:
            return NAN
        spread = self.var_y * self.n / (self.n - 1)
        return rounded_root(spread / self.mean_square) if self.mean_square else INF

    def iqr(self):
        return (quantile(self.y, Fraction(3, 4)) - quantile(self.y, Fraction(1, 4))) * self.unit

    def rpiq(self):
        spread = self.iqr()
        return (
            INF if spread and not self.mean_square else rounded_root(spread**2 / self.mean_square)
        )

    def correlation(self, a, b):
        ab, aa, bb = self.covariance(a, b), self.covariance(a, a), self.covariance(b, b)
        return rounded_root(ab**2 / aa / bb) * (-1 if ab < 0 else 1)

    def pearson_r(self):
        return self.correlation(self.y, self.p)

    def ccc(self):
        return 2 * self.cov / (self.var_y + self.var_p + self.bias() ** 2)

    def slope(self):
        return self.cov / self.var_p

    def intercept(self):
        return self.mean(self.y) - self.slope() * self.mean(self.p)

    def q2(self):
        squares = ((r - y) ** 2 for r, y in zip(self.r, self.y, strict=True))
        return 1 - self.mean_square / self.mean(squares, 2)

    def r2_adjusted(self):
        return 1 - (1 - self.r2()) * (self.n - 1) / (self.n - self.k) if self.n > self.k else NAN

    def within_2fold(self):
        within = sum(w for y, p, w in self.ratios if Fraction(y, 2) <= p <= 2 * y)
        return Fraction(100 * within, sum(w for _, _, w in self.ratios))

    def within_fold(self, f):
        within = sum(w for y, p, w in self.ratios if to_53_bits(y / f) <= p <= to_53_bits(y * f))
        return Fraction(100 * within, sum(w for _, _, w in self.ratios))

    def mean_of_floats(self, terms):
        return as_fraction(self.weighted_sum(terms) / self.total)

    def mape(self, floor=0):
        least = as_float(floor / self.unit)
        terms = (abs(d) / max(abs(MP.mpf(y)), least) for d, y in zip(self.d, self.y, strict=True))
        return relatively(self.mean_of_floats(terms), 51)

    relative = cached_property(lambda s: [Fraction(d, y) for d, y in zip(s.d, s.y, strict=True)])

    def mpe(self):
        terms = list(map(as_float, self.relative))
        return Near(self.mean_of_floats(terms), self.mean_of_floats(map(abs, terms)) / 2**51)

    def rmspe(self):
        return relatively(root(self.mean_of_floats(as_float(x) ** 2 for x in self.relative)), 51)

    def median_of(self, values):
        middle = self.medians(values, Fraction(1, 2))
        if middle[0] <= -(2**1984) and middle[-1] >= 2**1984:
            return NAN
        return Near(sum(middle) / len(middle), sum(map(abs, middle)) / len(middle) / 2**51)

    def mdpe(self):
        return self.median_of(self.relative)

    def mdape(self):
        return self.median_of(map(abs, self.relative))

    def within_percent(self, r):
        def is_within(y, p):
            return to_53_bits(y - abs(y) * r / 100) <= p <= to_53_bits(y + abs(y) * r / 100)

        return 100 * self.mean(map(is_within, self.y, self.p), 0)

    def sec(self):
        return rounded_root(self.sse() / (self.n - self.k)) if self.n > self.k else NAN

    def rer(self):
        spread, variance = (
            (max(self.y) - min(self.y)) * self.unit,
            self.var_d * self.n / (self.n - 1),
        )
        return INF if spread and not variance else rounded_root(spread**2 / variance)

    def limit_of_agreement(self, side):
        square = Fraction("1.96") ** 2 * self.var_d * self.n / (self.n - 1)
        if square == self.bias() ** 2 and side * self.bias() <= 0:
            return 0.0
        scale = 2**9000  # far more bits than can cancel
        return relatively(
            self.bias() + Fraction(side * math.isqrt(int(square * scale**2)), scale), 51
        )

    def loa_lower(self):
        return self.limit_of_agreement(-1)

    def loa_upper(self):
        return self.limit_of_agreement(1)

    def smape(self):
        sizes = (abs(y) + abs(p) or 1 for y, p in zip(self.y, self.p, strict=True))
        terms = (MP.mpf(2 * abs(d)) / size for d, size in zip(self.d, sizes, strict=True))
        return relatively(self.mean_of_floats(terms), 50)

    @cached_property
    def mean_square_of_logs(self):
        one = self.unit.denominator
        if min(self.y + self.p) <= -one:
            raise ZeroDivisionError
        rows = zip(self.y, self.p, strict=True)
        return self.mean_of_floats(
            MP.log1p(MP.mpf(abs(p - y)) / (one + min(y, p))) ** 2 for y, p in rows
        )

    def msle(self):
        return relatively(self.mean_square_of_logs, 48)

    def rmsle(self):
        return relatively(root(self.mean_square_of_logs), 49)

    def mean_deviance(self, predictions, power):
        rows = zip(self.y, predictions, strict=True)
        if power == 0:
            return self.mean(((y - p) ** 2 for y, p in rows), 2)
        terms = [unit_deviance(y * self.unit, p * self.unit, power) for y, p in rows]
        if None in terms:
            raise ZeroDivisionError
        return self.mean_of_floats(terms)

    def deviance(self, power):
        mean = self.mean_deviance(self.p, power)
        return relatively(mean, 46) if power else mean

    def d2_deviance(self, power):
        null = self.mean_deviance([self.mean(self.y, 0)] * len(self.y), power)
        score = 1 - self.mean_deviance(self.p, power) / null
        return Near(score, (1 + abs(score)) / 2**46) if power else score

    def efficiency(self, divided_by_means):
        means = self.mean(self.p) / self.mean(self.y)
        spreads = root(self.var_p / self.var_y) / (means if divided_by_means else 1)
        correlation = self.cov / root(self.var_y * self.var_p)
        score = 1 - root(sum((ratio - 1) ** 2 for ratio in (correlation, spreads, means)))
        return Near(score, (1 + abs(score)) / 2**50)

    def kge(self):
        return self.efficiency(divided_by_means=False)

    def kge_2012(self):
        return self.efficiency(divided_by_means=True)

    def geometric_mean(self, size):
        if not self.ratios:
            return NAN
        mean = sum(size(log) * w for log, w in self.logs) / sum(w for _, w in self.logs)
        return relatively(as_fraction(MP.exp(mean)), 50)

    def afe(self):
        return self.geometric_mean(lambda log: log)

    def gmfe(self):
        return self.geometric_mean(abs)

    def steps(self, values):
        """Each distinct value in order, with the weight below it and the weight through it."""
        weights = Counter()
        for value, w in zip(values, self.w, strict=True):
            weights[value] += w
        ordered = sorted(weights)
        edges = itertools.pairwise(itertools.accumulate(map(weights.get, ordered), initial=0))
        return dict(zip(ordered, edges, strict=True))

    def medians(self, values, share):
        """Those with at most that share of the weight below them, and at most the rest above."""
        steps = self.steps(values).items()
        return [x for x, (below, through) in steps if below <= share * self.total <= through]

    def median_ae(self):
        middle = self.medians(map(abs, self.d), Fraction(1, 2))
        return relatively(Fraction(sum(middle), len(middle)) * self.unit, 52)

    def d2_pinball(self, q):
        best = self.medians(self.y, q)[-1]
        return 1 - self.pinball(q) / self.pinball(q, [best - y for y in self.y])

    def spearman_r(self):
        def ranks(values):
            steps = self.steps(values)
            return [sum(steps[x]) for x in values]

        return self.correlation(ranks(self.y), ranks(self.p))

    def criterion(self, penalty):
        if not self.mean_square:
            return -INF
        log = as_fraction(MP.log(as_float(self.mean_square)))
        return Near(self.n * log + penalty, (self.n * (1 + abs(log)) + penalty) / 2**50)

    def aic(self):
        return self.criterion(2 * self.k)

    def bic(self):
        return self.criterion(self.k * as_fraction(MP.log(self.n)))

    def aicc(self):
        if self.n <= self.k + 1:
            return NAN
        return self.criterion(2 * self.k + Fraction(2 * self.k * (self.k + 1), self.n - self.k - 1))
