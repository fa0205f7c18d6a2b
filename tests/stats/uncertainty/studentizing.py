"""The bootstrap-t of docs/uncertainty.md in plain Python, rounded as the core rounds."""

import math

from n4m._shared.binding import describe


def influences(left_out):
    """As whole numbers up to 2^22, and the largest over 4."""
    finite = [x for x in left_out if math.isfinite(x)]
    mean = 0.0
    for x in finite:
        mean += (finite[0] / 4 - x / 4) / len(finite)
    changes = [finite[0] / 4 - x / 4 - mean if math.isfinite(x) else 0 for x in left_out]
    largest = max(map(abs, changes))
    return [int(x / largest * 2**22) if largest else i for i, x in enumerate(changes)], largest


def spread_of(x):
    return len(x) * sum(each**2 for each in x) - sum(x) ** 2


class Pivots:
    """`values` are the sorted scores of resamples, and `drawn` their lists of parts and n_units."""

    def __init__(self, name, estimate, values, deviation, left_out, drawn, m):
        (lists, n_units), (whole, largest) = drawn, influences(left_out)
        n, spread = len(whole), spread_of(whole)
        self.estimate, self.m, self.squares = estimate, m, []
        for x in ([whole[i] for i in listed] for listed in lists):
            lead, own = float(sum(x) - sum(whole)), max(spread_of(x) or spread, spread // 9)
            self.squares.append(lead * abs(lead) * (n - 1) / own if own else 0.0)

        self.error, self.slack = largest * (math.sqrt(float(spread) * (n - 1)) / n * 2**-20), 0
        if m <= 1 or len(values) < 2:
            self.error = math.nan
        elif n_units > 256 or not describe(name).streams or not self.error:
            self.error = deviation * math.sqrt(m / (m - 1))
        if name.startswith("kge") and values:
            middle = values[(len(values) - 1) // 2], values[len(values) // 2]
            self.slack = 2 * max(middle[0] - estimate, estimate - middle[1], 0)

    def ends(self, level, is_symmetric, margin):
        outside = len(self.squares) + 1 - (len(self.squares) + 1) * level

        def reach(squares, place):
            t = math.sqrt(max(sorted(squares)[-max(int(place), 1)], 0))
            return (t + margin) * self.error + self.slack

        if is_symmetric:
            down = up = reach(map(abs, self.squares), outside)
        else:
            down, up = (reach([side * x for x in self.squares], outside / 2) for side in (1, -1))
        return self.estimate - down, self.estimate + up

    def evidence(self):
        lead = abs(self.estimate) - self.slack
        t = 0 if not lead > 0 else lead / self.error if self.error else math.inf
        return t * t

    def p_value(self):
        as_large = sum(not abs(x) < self.evidence() for x in self.squares)
        return max((as_large + 1) / (len(self.squares) + 1), 1 if self.m < 2 else 2 ** (1 - self.m))
