"""What the plots of a fit draw."""

import itertools
import math

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from n4m.fit import FitMapping, FitMetrics, FitSettings, OptimizationProblem
from n4m.fit.plot import curves, goodness_of_fit

matplotlib.use("agg")
TABLE = {
    "ID": [1.0, 1.0, 2.0, 2.0],
    "TIME": [2, 1, 1, 2],
    "DV": [1, 3, 5, 7],
    "IPRED": [2, 2, 6, 9],
}
PRED = {"PRED": [4] * 4}


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def fit(more=(), **options):
    return FitMetrics.from_frame(TABLE | dict(more), k=1, **options)


def points(ax):
    return ax.collections[0].get_offsets().tolist()


def labels(axes):
    return [f"{ax.get_ylabel()} ~ {ax.get_xlabel()}" for ax in axes.flat]


def guides(ax):
    return [line.get_ydata()[0] for line in ax.lines]


def test_the_usual_four_panels():
    metrics = fit(PRED | {"SD": [1, 2, 1, 1], "IPRED": [2, 2, 6, math.inf]})
    axes = goodness_of_fit(metrics)
    assert labels(axes) == ["DV ~ PRED", "DV ~ IPRED", "IWRES ~ TIME", "IWRES ~ IPRED"]
    assert [line.get_ydata()[1] / line.get_xdata()[1] for line in axes[0, 0].lines] == [1, 0.5, 2]
    assert (points(axes[1, 0]), guides(axes[1, 0])) == ([[2, -1], [1, 0.5], [1, -1]], [0, -2, 2])
    assert axes[0, 1].get_title("right") == "1 point out of range not shown"
    with pytest.raises(ValueError, match="needs 4"):
        goodness_of_fit(metrics, axes[0])


def test_an_unweighted_residual_says_so_and_has_no_guides():
    ax = goodness_of_fit(fit(PRED))[1, 0]
    assert (ax.get_ylabel(), guides(ax)) == ("DV − IPRED, unweighted", [0])


def test_any_residual_against_any_column():
    metrics = fit(PRED | {"CWRES": [1, 2, 3, 4], "TAD": [5, 6, 7, 8]})
    axes = goodness_of_fit(metrics, residual="CWRES", x="TAD")
    assert labels(axes)[2:] == ["CWRES ~ TAD", "CWRES ~ PRED"]
    assert points(axes[1, 0]) == [[5, 1], [6, 2], [7, 3], [8, 4]]
    axes = goodness_of_fit(metrics, residual="CWRES", only_residuals=True)
    assert all("CWRES" in label for label in labels(axes))


def test_steady_state_without_pred_leaves_no_panel_empty_or_repeated():
    axes = goodness_of_fit(fit({"TIME": [math.inf] * 4, "SD": [1] * 4}))
    assert labels(axes) == [
        "DV ~ IPRED",
        "IWRES ~ IPRED",
        "IWRES ~ normal quantile",
        "|IWRES| ~ IPRED",
    ]
    mixed = fit({"TIME": [1, 2, math.inf, math.inf]})
    assert all(len(points(ax)) == 4 for ax in [*axes.flat, *goodness_of_fit(mixed).flat])
    assert goodness_of_fit(mixed)[0, 1].get_xticklabels()[-1].get_text() == "∞"
    ax = curves(mixed)[0, 1]
    assert (len(points(ax)), ax.get_xticklabels()[-1].get_text()) == (2, "∞")


def test_observables_get_colours_or_panels():
    metrics = fit({"DVID": [1.0, 2.0, 1.0, 2.0]})
    legend = goodness_of_fit(metrics)[0, 1].get_legend()
    assert [text.get_text() for text in (legend.get_title(), *legend.get_texts())] == [
        "DVID",
        "1",
        "2",
    ]
    rows = goodness_of_fit(metrics, panels_by="observable")
    assert (rows[1, 0].get_title("left"), points(rows[1, 0])) == ("DVID 2", [[2, 3], [9, 7]])
    assert curves(metrics, mappings=2)[0, 1].get_title("left") == "ID 2, DVID 2"


def test_logarithms_are_drawn_as_values_on_log_axes():
    ax = goodness_of_fit(fit(dv_scale="log10"))[0, 0]
    assert (ax.get_ylabel(), ax.get_yscale(), points(ax)[0]) == ("10^DV", "log", [100, 10])


def test_the_smoother_follows_a_trend():
    time = np.linspace(0, 1, 50)
    metrics = FitMetrics.from_frame({"TIME": time, "DV": 1 + 3 * time, "IPRED": [1] * 50}, k=1)
    x, y = goodness_of_fit(metrics)[0, 1].lines[-1].get_data()
    np.testing.assert_allclose(y, 3 * x, atol=1e-12)


def test_curves():
    metrics = fit(PRED | {"kind": ["training"] * 2 + ["outlier"] * 2})
    assert [ax.get_title("left") for ax in curves(metrics).flat] == ["ID 1", "ID 2 (outlier)"]
    ax = plt.subplots()[1]
    assert curves(metrics, ax, mappings=1) is ax
    lines = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    assert (points(ax), lines) == ([[1, 3], [2, 1]], {"IPRED": [2, 2], "PRED": [4, 4]})
    assert curves(fit({"TIME": list("abcd")}))[0, 0].get_xlabel() == "point number"


def test_the_legend_of_curves_keeps_any_name():
    metrics = fit({"_y": [1] * 4, "$f$": [2] * 4}, dv="_y", ipred="$f$")
    texts = curves(metrics)[0, 0].get_legend().get_texts()
    assert [(x.get_text(), x.get_parse_math()) for x in texts] == [("_y", False), ("$f$", False)]


def test_residuals_by_a_text():
    ax = goodness_of_fit(fit(PRED | {"SEX": ["m", "m", "$f$", "$f$"]}), x="SEX")[1, 0]
    assert [(x.get_text(), x.get_parse_math()) for x in ax.get_xticklabels()] == [
        ("$f$", False),
        ("m", False),
    ]
    assert [[round(x), y] for x, y in points(ax)] == [[1, -1], [1, 1], [0, -1], [0, -2]]
    assert [line[0, 1] for line in ax.collections[1].get_segments()] == [-1.5, 0]


def test_fold_lines_are_labelled():
    ax = goodness_of_fit(fit())[0, 0]
    assert {x.get_text(): x.xy[1] / x.xy[0] for x in ax.texts} == {"2×": 2, "½×": 0.5}


@pytest.mark.parametrize(
    "ends", [(20, 60), (0.0011, 0.0095), (1e5, 1.1e5), (1e-3, 0.2), (0.1, 1e9)]
)
def test_ticks_of_a_log_axis_stay_apart(ends):
    axes = plt.subplots(1, 4, figsize=(10, 2.5))[1]
    ax = goodness_of_fit(FitMetrics.from_frame({"DV": ends, "IPRED": ends}), axes, log=True)[0]
    boxes = [x.get_window_extent() for x in ax.get_xticklabels(which="both") if x.get_text()]
    assert len(boxes) > 1
    assert all(a.x1 < b.x0 for a, b in itertools.pairwise(boxes))


def line_of(model, residual="ABSOLUTE"):
    curve = FitMapping("e", "m", [1, 2, 4], [1, 5, 15])
    problem = OptimizationProblem("p", [curve], model, [], FitSettings(residual))
    return curves(FitMetrics(problem, problem.parameter_set("s", [])))[0, 0].lines[0].get_data()


def test_a_python_model_is_drawn_between_its_points():
    x, y = line_of(lambda _, curve: curve.x**2)
    assert (len(x) > 100, y.tolist()) == (True, (x**2).tolist())
    x, y = line_of(lambda _, curve: curve.x**2, "ABSOLUTE_TO_BASELINE")
    assert (len(x) > 100, y.tolist()) == (True, (x**2 - 1).tolist())


@pytest.mark.parametrize("model", [lambda *_: [1, 3, 7], lambda _, curve: np.cumsum(curve.x)])
def test_a_model_that_holds_only_at_its_points_is_drawn_there(model):
    assert np.array(line_of(model)).tolist() == [[1, 2, 4], [1, 3, 7]]
