"""The textbook definitions for quantiles, ensembles and losses, in fractions.

Unlike the library, they visit every pair of members and sort nothing.
"""

import itertools
import math
from fractions import Fraction
from functools import cached_property

from .definitions import Sample, integers
from .rounding import INF, rounded, rounded_root

OF_ENSEMBLES = ["crps", "crps(fair)", "spread", "spread_skill"]
OF_MEMBERS = [*OF_ENSEMBLES, "wis", "wql", "sql"]
OF_INTERVALS = {"coverage", "width", "interval_score"}
TAKE_LEVELS = {"pinball", "d2_pinball", *OF_INTERVALS}


def place_of(level, levels):
    """None if there is no such level."""
    near = (k for k, x in enumerate(levels) if abs(Fraction(x) - level) <= Fraction(1, 2**50))
    return next(near, None)


def levels_for(name):
    """Those of the quantiles that a metric scores."""
    stem, _, inside = name.rstrip(")").partition("(")
    if stem not in TAKE_LEVELS or not inside:
        return [] if name in OF_MEMBERS else [Fraction(1, 2)]
    x = Fraction(float(inside))
    return [(1 - x) / 2, (1 + x) / 2] if stem in OF_INTERVALS else [x]


def point_of(members, levels):
    """What stands for a forecast, which is as bad as its worst member."""
    if not all(map(math.isfinite, members)):
        return INF if any(map(math.isinf, members)) else math.nan
    if levels:
        return members[place_of(Fraction(1, 2), levels) or 0]
    return rounded(sum(map(Fraction, members)) / len(members))


class Forecasts(Sample):
    def __init__(self, y, p, weights, reference, upper, members, levels, *rest):
        super().__init__(y, p, weights, reference, upper, *rest)
        self.given, self.members, self.levels, self.m = (
            (y, weights),
            members,
            levels,
            len(members[0]),
        )
        (self.truths, *self.x), self.fine = integers(y, *members)

    def score(self, name):
        if not self.levels or name.partition("(")[0] not in TAKE_LEVELS:
            return super().score(name)
        places = [place_of(level, self.levels) for level in levels_for(name)]
        lower, upper = ([row[k] for row in self.members] for k in (places[0], places[-1]))
        return Sample(self.given[0], lower, self.given[1], upper=upper).score(name)

    def mean_of(self, term, degree=1):
        return self.mean(map(term, self.truths, self.x), 0) * self.fine**degree

    @cached_property
    def distances(self):
        """Between the members, over ordered pairs."""
        return 2 * self.mean_of(
            lambda _, x: sum(abs(a - b) for a, b in itertools.combinations(x, 2))
        )

    def crps(self, pairs=None):
        errors = self.mean_of(lambda y, x: sum(abs(a - y) for a in x)) / self.m
        return errors - self.distances / (2 * (pairs or self.m**2))

    def crps_fair(self):
        return self.crps(self.m * (self.m - 1))

    @cached_property
    def variance(self):
        def squares(_, x):
            total = sum(x)
            return sum((self.m * a - total) ** 2 for a in x)

        return self.mean_of(squares, 2) / self.m**2 / (self.m - 1)

    def spread(self):
        return rounded_root(self.variance)

    def spread_skill(self):
        error = self.mean_of(lambda y, x: (Fraction(sum(x), self.m) - y) ** 2, 2)
        widened = self.variance * (self.m + 1) / self.m
        return INF if widened and not error else rounded_root(widened / error)

    def wis(self):
        if not self.levels:
            return self.crps()
        losses = (
            self.mean_of(lambda y, x, k=k, q=q: (q - (y < x[k])) * (y - x[k]))
            for k, q in enumerate(map(Fraction, self.levels))
        )
        return 2 * sum(losses) / self.m

    def wql(self):
        return self.wis() / self.mean(map(abs, self.y))

    def sql(self):
        return self.wis() / Fraction(sum(map(abs, self.naive)), len(self.naive))

    def crossed(self):
        order = sorted(range(self.m), key=self.levels.__getitem__)
        return sum(any(x[a] > x[b] for a, b in itertools.pairwise(order)) for x in self.x)
