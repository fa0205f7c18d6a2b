"""The methods of docs/uncertainty.md in plain Python: every resample's rows are listed and scored.

A case is a dict as in tests/data/uncertainty.json. `scorer(case, rows)` gives the scores of rows,
each of which is a (row, column), so that a swap can take it from either prediction. A row of a
prediction may have several numbers: its bounds, or its members.
"""

import itertools
import math
import statistics
from fractions import Fraction

import numpy as np
from scipy import stats

from stats.uncertainty import confidence_set, run_length, studentizing
from suite.definitions import Sample

NAN, NORMAL = math.nan, statistics.NormalDist()
FEW_UNITS, FEW_RESAMPLES, AT_BOUND, ONE_ROW_DECIDES = 1, 2, 3, 4
SHARES = {"within_2fold": 100, "within_fold": 100, "within_percent": 100, "coverage": 1}
OF_RATIOS = {"within_2fold", "within_fold", "afe", "gmfe"}
UNSWAPPED = {"explained_variance", "sep", "rpd", "pearson_r", "ccc", "slope", "intercept"}
UNSWAPPED |= {"kge", "kge_2012", "spearman_r", "median_ae", "mdpe", "mdape", "rer"}
UNSWAPPED |= {"loa_lower", "loa_upper"}
RANGES = {
    (-math.inf, math.inf): "bias pbias slope intercept aic bic aicc mpe mdpe mean "
    "loa_lower loa_upper",
    (-math.inf, 1): "r2 nse q2 r2_adjusted explained_variance kge kge_2012 d2_pinball d2_deviance",
    (-1, 1): "pearson_r spearman_r ccc",
    (0, 1): "coverage",
    (0, 2): "smape",
    (0, 100): "within_2fold within_fold within_percent",
    (1, math.inf): "gmfe",
}


def word(seed, *places):
    for place in places:
        x = (seed + (place + 1) * 0x9E3779B97F4A7C15) % 2**64
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        seed = x ^ x >> 31
    return seed


def below(count, bits):
    return bits % 2**32 * count >> 32


def shares_of_shelves(seed, m):
    stream = (word(seed, 2**63 + i) for i in itertools.count())

    def binomial(n, chance):
        hits = 0
        while n and chance:
            zeros = sum(
                (next(stream) >> max(64 - left, 0)).bit_count() for left in range(n, 0, -64)
            )
            bit, chance = divmod(2 * chance, 1)
            hits, n = (hits + zeros, n - zeros) if bit else (hits, zeros)
        return hits

    counts, half = {0: m}, 2**30
    while (half := half // 2) >= 256:
        for first, count in sorted(counts.items()):
            if first + half < m:
                counts[first] = binomial(count, Fraction(half, min(2 * half, m - first)))
                counts[first + half] = count - counts[first]
    return sorted(counts.items())


def resample(seed, number, m):
    seed, drawn = word(seed, 0, number), []
    for first, count in shares_of_shelves(seed, m):
        size = min(m - first, 256)
        words = [
            word(seed, first * 2**24 + i) for i in range(-(-count // (8 if size == 256 else 2)))
        ]
        if size == 256:
            places = [byte for x in words for byte in x.to_bytes(8, "little")]
        else:
            places = [below(size, x >> shift) for shift in (0, 32) for x in words]
        drawn += [first + place for place in places[:count]]
    return drawn


def jackknife(seed, m):
    parts = range(m) if m <= 256 else [below(256, word(seed, 2, unit)) for unit in range(m)]
    return [[unit for unit in range(m) if parts[unit] != part] for part in range(min(m, 256))]


def swaps(seed, m, count):
    if 2**m <= count:
        return list(itertools.product([0, 1], repeat=m))
    return [[word(seed, 1, i, u // 32) >> u % 32 & 1 for u in range(m)] for i in range(count)]


def in_fractions(case, rows):
    y = [case["y_true"][i] for i, _ in rows]
    p = [case["y_pred"][j][i] for i, j in rows]
    w, r = (case.get(x) and [case[x][i] for i, _ in rows] for x in ("weights", "reference"))
    sample = Sample(y, p, w, r)
    return {name: sample.score(name) for name in case["metrics"].split(",")}


def units_of(case, group, columns):
    needed = [case["y_true"], *(case["y_pred"][j] for j in columns)]
    rows = [
        i for i in range(len(case["y_true"])) if "groups" not in case or case["groups"][i] == group
    ]
    units, times = {}, sorted({case["times"][i] for i in rows}) if "times" in case else None
    for place, i in enumerate(rows):
        if all(x[i] is not None for x in needed) and ("weights" not in case or case["weights"][i]):
            step = times.index(case["times"][i]) if times else place
            label = case["clusters"][i] if "clusters" in case else step // case.get("block", 1)
            units.setdefault(label, []).append(i)
    return [units[label] for label in (sorted(units) if times else units)]


def places(estimate, values, left_out, level, m):
    """Of the lower end from the bottom, and of the upper from the top; 0 is beyond all values."""
    z = stats.t.ppf((1 + level) / 2, m - 1) * math.sqrt(m / (m - 1))
    n = len(values)
    share = sum(1 if x < estimate else (x == estimate) / 2 for x in values) / n
    bias = NORMAL.inv_cdf(min(max(share, 0.5 / n), 1 - 0.5 / n))
    finite = [Fraction(x) for x in left_out if math.isfinite(x) and math.isfinite(estimate)]
    mean = statistics.mean(finite or [0])
    squares, cubes = (sum((mean - x) ** power for x in finite) for power in (2, 3))
    a = math.sqrt(cubes**2 / squares**3) / 6 * (1 if cubes > 0 else -1) if squares else 0

    def place(bias, a):
        stretch = 1 - a * (bias - z)
        return int((n + 1) * (NORMAL.cdf(bias + (bias - z) / stretch) if stretch > 0 else bias > z))

    return place(bias, a), place(-bias, -a)


def margin(estimate, left_out, level):
    finite = [Fraction(x) for x in left_out if math.isfinite(x) and math.isfinite(estimate)]
    n, mean = len(finite), statistics.mean(finite or [0])
    squares, fourths = (sum((mean - x) ** power for x in finite) for power in (2, 4))
    if n * fourths <= 15 * squares**2:
        return 0
    doubt = (math.sqrt(n * fourths / squares**2 - 1) - math.sqrt(14)) / math.sqrt(n) / 2
    return math.floor(NORMAL.inv_cdf((1 + level) / 2) * doubt * 2**16) / 2**16


def is_enough(m, level):
    return m >= 2 and 2 ** (1 - m) <= 1 - level


def range_of(name):
    stem = name.partition("(")[0]
    for bounds, stems in RANGES.items():
        if stem in stems.split():
            return bounds
    return 0, math.inf


def interval(name, estimate, resampled, left_out, drawn, level, m, rows_alike):
    """With the p-value that a difference has by it."""
    name, is_difference = name.removesuffix("_diff"), name.endswith("_diff")
    least, most = range_of(name)
    bounds = (least - most, most - least) if is_difference else (least, most)
    extreme = name == "max_error"
    values = sorted(x for x in resampled if not math.isnan(x))
    n = len(values)
    found = {"low": NAN, "high": NAN, "se": NAN, "undefined": len(resampled) - n, "note": 0}
    if math.isnan(estimate):
        return found
    if m > 1 and n > 1:
        is_finite = all(map(math.isfinite, values))
        found["se"] = statistics.stdev(values) if is_finite else math.inf
        found["se"] = 0.0 if values[0] == values[-1] else found["se"]
    t = studentizing.Pivots(name, estimate, values, found["se"], left_out, drawn, m)
    found["p"] = t.p_value()
    all_alike = n > 1 and set(values) == {estimate}
    if all_alike and rows_alike and m > 2:
        return found | {"low": estimate, "high": estimate}
    if extreme and is_difference:
        return found | {"note": ONE_ROW_DECIDES}
    if not is_enough(m, level):
        return found | {"note": FEW_UNITS}
    if (n + 1) * (1 - level) < 2:
        return found | {"note": FEW_RESAMPLES}
    if all_alike and name.partition("(")[0] in SHARES:
        reach = bounds[1] * math.ceil(stats.beta.ppf((1 + level) / 2, 1, m) * 2**32) / 2**32
        low, high = max(estimate - reach, bounds[0]), min(estimate + reach, bounds[1])
        return found | {"low": low, "high": high}
    ends = [estimate]
    lower, upper = (min(max(x, 1), n) for x in places(estimate, values, left_out, level, m))
    takes_both = not is_difference or math.isinf(estimate)
    ends += [min(values[lower - 1], estimate)] * (takes_both or estimate < 0)
    ends += [max(values[-upper], estimate)] * (takes_both or estimate > 0)
    if not extreme:
        low, high = t.ends(
            level, is_difference, 0 if is_difference else margin(estimate, left_out, level)
        )
        low = bounds[0] if low < bounds[0] <= values[0] else low
        ends += [x for x in (low, bounds[1] if high > bounds[1] >= values[-1] else high) if x == x]
    found |= {"low": min(ends), "high": max(ends)}
    return found | {"note": 0 if values[0] < estimate < values[-1] and not extreme else AT_BOUND}


def cell(case, group, column, scorer):
    base, count, seed = case.get("baseline"), case["n_resamples"], case["seed"]
    is_alone = base is None and not case.get("ranks")
    units = units_of(case, group, [column] if is_alone else range(len(case["y_pred"])))
    m, y = len(units), case["y_true"]
    rows = [i for unit in units for i in unit]
    lists = [range(m), *(resample(seed, i, m) for i in range(count)), *jackknife(seed, m)]

    parts = [resample(seed, i, min(m, 256)) for i in range(count)], m

    def scores(listed, columns):
        return scorer(case, [(i, j) for u, j in zip(listed, columns) for i in units[u]])  # noqa: B905

    def alike(j):
        return len({abs(np.array(case["y_pred"][j][i]) - y[i]).tobytes() for i in rows}) == 1

    def effective(name, j):
        def weight(i):
            counts = (
                name.partition("(")[0] not in OF_RATIOS
                or min(y[i], np.min(case["y_pred"][j][i])) > 0
            )
            return Fraction(case["weights"][i] if "weights" in case else 1) if counts else 0

        sizes = [sum(map(weight, unit)) for unit in units]
        kish = sum(sizes) ** 2 / sum(size**2 for size in sizes) if any(sizes) else 0
        return round(kish * 2**16) / 2**16

    def described(name, x, *traits):
        found = interval(
            name, x[0], x[1 : count + 1], x[count + 1 :], parts, case["confidence_level"], *traits
        )
        return {name: x[0]} | {f"{name}_{end}": value for end, value in found.items()}

    every = {j: [scores(x, itertools.repeat(j)) for x in lists] for j in {column, base} - {None}}
    fields = {"n": len(rows), "n_units": m}
    swapped = [
        [
            scores(range(m), [pair[side] for side in swap])
            for pair in ((column, base), (base, column))
        ]
        for swap in (swaps(seed, m, count) if base not in (None, column) else ())
    ]
    for name in every[column][0]:
        whole, own = SHARES.get(name.partition("(")[0], 0), [x[name] for x in every[column]]
        rows_alike = alike(column) and not whole
        fields |= described(name, own, effective(name, column), rows_alike)
        fields.pop(f"{name}_p", None)
        if case.get("ranks"):
            fields["replicates"] = own, parts, effective(name, column)
        if base is None:
            continue
        x = [a - b[name] for a, b in zip(own, every[base], strict=True)]
        same = all(np.array_equal(case["y_pred"][column][i], case["y_pred"][base][i]) for i in rows)
        fewer = min(effective(name, column), effective(name, base))
        rows_alike = same or (rows_alike and alike(base))
        fields |= described(f"{name}_diff", x, fewer, rows_alike)
        of_interval = fields.pop(f"{name}_diff_p", NAN)
        p, added = NAN, 2**m > count
        if swapped and not math.isnan(x[0]):
            larger = sum(not abs(a[name] - b[name]) < abs(x[0]) for a, b in swapped)
            p = (larger + added) / (len(swapped) + added)
            if name in UNSWAPPED:
                p = of_interval
        fields[f"{name}_p"] = p
    return fields


def holm(p_values):
    ranked = sorted(p for p in p_values if not math.isnan(p))
    scaled = [(p, min(1, p * (len(ranked) - i))) for i, p in enumerate(ranked)]
    return [max((x for q, x in scaled if q <= p), default=NAN) for p in p_values]


def expected(case, scorer=in_fractions):
    """A list for each field, group after group."""
    fields = {}
    if "times" in case and not {"block", "clusters"} & set(case):
        case = case | {"block": run_length.chosen(case, case.get("baseline", 0))}
        fields["block"] = [float(case["block"])] * len(case["y_pred"])
    for group in range(max(case.get("groups", [0])) + 1):
        cells = [cell(case, group, column, scorer) for column in range(len(case["y_pred"]))]
        if case.get("ranks"):
            scores, parts, units = zip(*(each.pop("replicates") for each in cells), strict=True)
            level = case["confidence_level"]
            verdicts = confidence_set.ranked(case["metrics"], scores, parts[0], min(units), level)
            for name, values in verdicts.items():
                fields.setdefault(name, []).extend(map(float, values))
        for name in cells[0]:
            values = [float(each[name]) for each in cells]
            fields.setdefault(name, []).extend(holm(values) if name.endswith("_p") else values)
    return fields
