"""What the suite's cases cannot say of members: layouts, columns, merges, errors and peers."""

import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scoringrules
from utilsforecast import losses

from n4m._shared import binding
from n4m._shared.binding import Forecast, Groups, N4mError, Options, Rows, Sums, Training
from suite.builds import KERNELS, using_kernel
from suite.rounding import rounded

RNG = np.random.default_rng(0)
Y = RNG.normal(size=2100)
X = (Y[:, None] + RNG.normal(size=(len(Y), 5))).astype(np.float32).astype(float)
LEVELS = (0.5, 0.05, 0.95, 0.25, 0.75)
KINDS = [
    (None, "crps,crps(fair),spread,spread_skill,wql,rmse,median_ae"),
    (None, "rmse,mae"),
    (LEVELS, "wis,wql,coverage(0.9),pinball(0.25),mae"),
]


def rows_of(y, *forecasts, **more):
    return Rows(np.array(y, float).reshape(len(y), -1), None, forecasts=forecasts, **more)


def scores(metrics, rows, groups=None, threads=1, **options):
    fields = binding.score_rows(Options(metrics, **options), rows, groups, threads)
    return {name: values.tolist() for name, values in fields.items()}


@pytest.mark.parametrize(("levels", "metrics"), KINDS)
def test_no_layout_changes_a_bit(levels, metrics):
    unaligned = np.zeros(X.size * 8 + 1, np.uint8)[1:].view(float).reshape(X.shape)
    unaligned[:] = X
    layouts = [
        np.asfortranarray(X),
        X.astype(np.float32),
        np.hstack([X, X])[:, :5],
        X[::-1, ::-1].copy()[::-1, ::-1],
        unaligned,
        [x.astype(np.float32 if k % 2 else float) for k, x in enumerate(X.T)],
    ]
    wanted = scores(metrics, rows_of(Y, Forecast(X, levels)))
    for members in layouts:
        assert scores(metrics, rows_of(Y, Forecast(members, levels))) == wanted


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("weighted", [False, True])
def test_quantiles_with_gaps_are_scored_exactly_in_any_layout(weighted, kernel):
    x, weights = X.copy(), np.abs(Y[::-1, None]) if weighted else None
    x[::3] = np.sort(x[::3])[:, np.argsort(np.argsort(LEVELS))]
    x[[5, 204, 204, 1023, 2099], [0, 3, 4, 4, 1]] = np.nan
    kept = np.flatnonzero(~np.isnan(x).any(1))
    w = {i: Fraction(weights[i, 0]) if weighted else 1 for i in kept}
    loss = sum(
        w[i] * (max(d := Fraction(q) - Fraction(Y[i]), 0) - Fraction(level) * d)
        for i in kept
        for q, level in zip(x[i], LEVELS, strict=True)
    )
    crossed = (np.diff(x[kept][:, np.argsort(LEVELS)]) < 0).any(1).sum()
    wanted = [rounded(2 * loss / 5 / sum(w.values()))], [4], [crossed]
    narrow = x.astype(np.float32)
    for members in x, narrow, x.T.copy().T, narrow.T.copy().T, np.hstack([narrow, narrow])[:, :5]:
        with using_kernel(kernel):
            rows = rows_of(Y, Forecast(members, LEVELS), weights=weights)
            got = scores("wis", rows, nan_policy="omit")
        assert (got["wis"], got["n_omitted"], got["n_crossed"]) == wanted


@pytest.mark.parametrize(("levels", "metrics"), KINDS)
def test_each_column_and_group_is_scored_as_by_itself(levels, metrics):
    y, x = Y.reshape(-1, 21), X.reshape(-1, 21, 5).copy()
    x[7, 3, 2] = np.nan
    codes = np.arange(len(y), dtype=np.int32) % 2
    both = scores(metrics, rows_of(y, Forecast(x, levels)), Groups(codes, 2), nan_policy="omit")
    for cell, (g, j) in enumerate(itertools.product(range(2), range(21))):
        alone = scores(
            metrics, rows_of(y[g::2, j], Forecast(x[g::2, j], levels)), nan_policy="omit"
        )
        assert {name: [values[cell]] for name, values in both.items()} == alone


def test_forecasts_of_any_kind_and_size_share_their_rows():
    gappy = X[:, :3].copy()
    gappy[1500, 2] = np.nan
    models = [(gappy, None), (X, None), (X, LEVELS), (X[:, :1], None)]
    together = scores("wis,rmse", rows_of(Y, *(Forecast(*x) for x in models)), nan_policy="omit")
    assert together["n_omitted"] == [1] * 4
    for j, (x, levels) in enumerate(models):
        kept = rows_of(np.delete(Y, 1500), Forecast(np.delete(x, 1500, 0), levels))
        alone = scores("wis,rmse", kept)
        assert [together["wis"][j], together["rmse"][j]] == alone["wis"] + alone["rmse"]


def test_sizes_without_a_common_multiple_are_scored_too():
    x = RNG.normal(size=(9, 60))
    models = [Forecast(x[:, :m]) for m in range(2, 60)]
    alone = [scores("crps(fair)", rows_of(Y[:9], model))["crps(fair)"][0] for model in models]
    assert scores("crps(fair)", rows_of(Y[:9], *models))["crps(fair)"] == alone


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("m", [1000, 2048, 2049, 5001])
def test_many_members_in_any_order(m, kernel):
    """For the members 0 to m - 1 and a truth of 0, the sums have closed forms."""
    x = RNG.permuted(np.tile(np.arange(m, dtype=float), (9, 1)), axis=1)
    with using_kernel(kernel):
        found = scores("crps", rows_of(np.zeros(9), Forecast(x)))
    assert found["crps"] == [rounded(Fraction(m - 1, 2) - Fraction(m * m - 1, 6 * m))]


def test_threads_change_no_bit():
    y, x = np.tile(Y, 200), np.tile(X, (200, 1))
    for levels, metrics in (None, "crps,spread,mae"), (LEVELS, "wis"):
        many = scores(metrics, rows_of(y, Forecast(x, levels)), threads=4)
        few = scores(metrics, rows_of(Y, Forecast(X, levels)))
        assert [many[x] for x in metrics.split(",")] == [few[x] for x in metrics.split(",")]


def test_the_crps_and_wis_of_a_plain_prediction_are_its_mae():
    found = scores("crps,wis,mae", Rows(Y[:, None], X[:, :1]))
    assert found["crps"] == found["wis"] == found["mae"]


@pytest.mark.parametrize(
    ("other", "words"),
    [(Forecast(X[:, :4]), "another number of members"), (Forecast(X, LEVELS), "another kind")],
)
def test_an_accumulator_refuses_other_forecasts_and_stays_as_it_was(other, words):
    sums = Sums(Options("wis")).update(rows_of(Y, Forecast(X)))
    before = sums.to_bytes()
    with pytest.raises(N4mError, match=words):
        Sums.from_bytes(before).merge(Sums(Options("wis")).update(rows_of(Y, other)))
    with pytest.raises(N4mError, match=words):
        sums.update(rows_of(Y, other))
    assert sums.to_bytes() == before


def test_an_accumulator_scores_each_row_at_its_own_levels():
    sums = Sums(Options("wis,pinball(0.5)"))
    sums.update(rows_of([0], Forecast(np.array([[1.0, 2]]), (0.25, 0.5))))
    sums.update(rows_of([0], Forecast(np.array([[4.0, 8]]), (0.5, 0.75))))
    assert (sums.fields()["wis"][0], sums.fields()["pinball(0.5)"][0]) == ((1.75 + 4) / 2, 1.5)


@pytest.mark.parametrize(
    ("levels", "place", "level"), [(None, "member 3", None), (LEVELS, "level 0.25", 0.25)]
)
@pytest.mark.parametrize(("value", "kind"), [(np.nan, "missing"), (np.inf, "infinite")])
def test_an_error_names_the_row_and_the_member(levels, place, level, value, kind):
    x = X.copy()
    x[1500, 3] = x[1600, 0] = value
    with pytest.raises(N4mError, match=f"y_pred is {kind} at row 1500, {place}; ") as caught:
        scores("wis,rmse", rows_of(Y, Forecast(x, levels)))
    assert (caught.value.member, caught.value.level) == (3, level)
    assert f"at row 1510, {place}; " in str(caught.value.after(10))


@pytest.mark.parametrize(
    ("metric", "levels", "words"),
    [
        ("wis", (0.5, 90), "has a quantile of level 90; levels run from 0 to 1"),
        ("wis", (0.5, 0.5), "has two quantiles of level 0.5;"),
        ("wis", (0.5,), "1 levels for 2 quantiles"),
        ("coverage(0.9)", (0.5, 0.95), "no quantile of level 0.05; .* interval of level 0.9,"),
        ("pinball(0.1)", (0.5, 0.95), "no quantile of level 0.1;"),
        ("rmse", (0.1, 0.9), "rmse scores the median"),
        ("coverage", (0.1, 0.9), "needs the level of a central interval"),
        ("crps", (0.1, 0.9), "for quantiles use wis"),
        ("pinball(0.1)", None, "an ensemble has no levels"),
    ],
)
def test_an_error_names_the_level(metric, levels, words):
    with pytest.raises(N4mError, match=words):
        scores(metric, rows_of(Y, Forecast(X[:, :2], levels)))


def test_a_single_member_has_no_fair_score():
    with pytest.raises(N4mError, match=r"crps\(fair\) needs at least two members"):
        scores("crps(fair)", rows_of(Y, Forecast(X[:, :1])))


def test_calibration_is_the_weighted_share_at_or_below_each_level():
    y, x, w = Y.round(1), X.round(1), RNG.integers(0, 9, len(Y))
    x[5, 1] = np.nan
    codes = (np.arange(len(y)) % 2).astype(np.int32)
    rows = rows_of(y, Forecast(x, LEVELS), Forecast(x[:, 2:]), weights=w[:, None] / 8)
    found = binding.calibrate_rows(Options("mae", nan_policy="omit"), rows, Groups(codes, 2))
    ascending = x[:, np.argsort(LEVELS)], np.sort(x[:, 2:])
    for g, j in itertools.product(range(2), range(2)):
        kept = (codes == g) & (np.arange(len(y)) != 5)
        shares = [w[kept & (y <= q)].sum() / w[kept].sum() for q in ascending[j].T]
        levels = [sorted(LEVELS), [0.25, 0.5, 0.75, np.nan, np.nan]][j]
        np.testing.assert_array_equal(found["share"][g, j], shares + [np.nan] * 2 * j)
        np.testing.assert_array_equal(found["level"][g, j], levels)
        assert (found["n"][g, j, 0], found["n_omitted"][g, j, 0]) == ((w[kept] > 0).sum(), g)


def test_ensembles_agree_with_scoringrules():
    found = scores("crps,crps(fair)", rows_of(Y, Forecast(X)))
    for name, estimator in ("crps", "nrg"), ("crps(fair)", "fair"):
        theirs = scoringrules.crps_ensemble(Y, X, estimator=estimator, backend="numpy")
        assert found[name] == pytest.approx([theirs.mean()], rel=1e-13)


def test_quantiles_agree_with_scoringrules_and_utilsforecast():
    x, levels, past = np.sort(X), np.sort(LEVELS), RNG.normal(size=50)
    rows = rows_of(Y, Forecast(x, tuple(levels)), training=Training(past[:, None]))
    found = scores("wis,wql,sql,coverage(0.9),interval_score(0.9)", rows)
    names = ["m-lo-90", "m-lo-50", "m", "m-hi-50", "m-hi-90"]
    frame = pd.DataFrame(x, columns=names).assign(unique_id=0, y=Y)
    train = pd.DataFrame({"unique_id": 0, "ds": range(50), "y": past})
    bounds = x[:, 0], x[:, 4]
    for name, theirs in [
        ("wis", scoringrules.crps_quantile(Y, x, levels, backend="numpy")),
        ("interval_score(0.9)", scoringrules.interval_score(Y, *bounds, 0.1, backend="numpy")),
        ("wis", 2 * losses.mqloss(frame, {"m": names}, levels)["m"]),
        ("wql", losses.scaled_crps(frame, {"m": names}, levels)["m"]),
        ("sql", 2 * losses.scaled_mqloss(frame, {"m": names}, levels, 1, train)["m"]),
        ("coverage(0.9)", losses.coverage(frame, ["m"], 90)["m"]),
    ]:
        assert found[name] == pytest.approx([theirs.mean()], rel=1e-12), name
