"""What the plots draw."""

import io

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import PolyCollection

from n4m.stats import N4mError
from n4m.stats.plot import predicted_vs_observed, residual_qq, residuals

matplotlib.use("agg")
ALL = [predicted_vs_observed, residuals, residual_qq]
Y, P = [1, 3, 5, 7], [2, 2, 6, 6]


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close("all")


def points(ax):
    return ax.collections[0].get_offsets().tolist()


def rendered(ax):
    ax.figure.savefig(buffer := io.BytesIO(), format="png", dpi=30)
    return buffer.getvalue()


def test_predicted_against_observed_has_the_identity_and_the_scores(ax):
    assert predicted_vs_observed(Y, P, ax) is ax
    assert points(ax) == [[1, 2], [3, 2], [5, 6], [7, 6]]
    assert tuple(ax.lines[0].get_xdata()) == tuple(ax.lines[0].get_ydata()) == ax.get_xlim()
    assert "R² = 0.8" in ax.texts[0].get_text()


def test_residuals_are_prediction_less_truth_of_the_rows_that_count(ax):
    with pytest.raises(N4mError, match="row 1"):
        residuals([1, None, 5], [2, 2, 3], ax)
    residuals([1, None, 5, 9], [2, 2, 3, 9], ax, weights=[1, 1, 1, 0], nan_policy="omit")
    assert points(ax) == [[2, 1], [3, -2]]


def test_qq_pairs_sorted_residuals_with_normal_quantiles(ax):
    drawn = points(residual_qq([0, 0], [5, -1], ax))
    np.testing.assert_allclose(drawn, [[-0.6744897501960817, -1], [0.6744897501960817, 5]])


@pytest.mark.parametrize("plot", ALL)
def test_groups_get_colours_and_their_labels_stay_text(ax, plot):
    plot(Y, P, ax, groups=["$\\bad$", "_hidden", None, "_hidden"])
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["$\\bad$", "_hidden", "NA"]
    assert len(np.unique(ax.collections[0].get_facecolors(), axis=0)) == 3
    assert rendered(ax)


@pytest.mark.parametrize("plot", ALL)
def test_two_models_share_axes(ax, plot):
    plot(Y, P, ax, label="_first")
    plot(Y, [20, 2, 6, -9], ax, label="$\\bad$", color="red")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_first", "$\\bad$"]
    assert ax.collections[1].get_facecolor()[0, :3].tolist() == [1, 0, 0]
    low, high = ax.get_ylim()
    assert all(low < y < high for _, y in ax.collections[1].get_offsets())
    assert rendered(ax)
    with pytest.raises(N4mError, match="cannot go with color or label"):
        plot(Y, P, ax, label="a", groups=Y)


def test_shared_axes_have_one_set_of_fold_lines_and_the_notes_of_both(ax):
    for label, p in {"a": [0, 2, 6, 6], "b": [0, 0, 6, 60]}.items():
        predicted_vs_observed(Y, p, ax, label=label, folds=[4, 2], log=True)
    assert [line.get_ydata()[1] / line.get_xdata()[1] for line in ax.lines] == [1, 0.5, 2, 0.25, 4]
    assert ax.get_title("right") == "a: 1 point ≤ 0 not shown\nb: 2 points ≤ 0 not shown"
    assert [text.get_text().count("n = 4") for text in ax.texts] == [2]
    with pytest.raises(N4mError, match="above 1"):
        predicted_vs_observed(Y, P, ax, folds=0.5)


def test_log_axes_say_how_many_points_they_leave_out(ax):
    predicted_vs_observed([0, 1, 2, 3], [1, -1, 2, 4], ax, log=True)
    assert (ax.get_title("right"), ax.get_xscale()) == ("2 points ≤ 0 not shown", "log")
    assert "n = 4" in ax.texts[0].get_text()


@pytest.mark.parametrize("plot", [predicted_vs_observed, residuals])
def test_a_million_points_are_a_density(ax, plot):
    (cells,) = plot(*np.random.default_rng(0).normal(size=(2, 10**6)), ax).collections
    assert isinstance(cells, PolyCollection)
    assert cells.get_array().sum() == 10**6


@pytest.mark.parametrize("plot", ALL)
@pytest.mark.parametrize("y", [[1], [2, 2], [1e308, -1e308], [None]])
def test_degenerate_data_draws(ax, plot, y):
    assert rendered(plot(y, y[::-1], ax, nan_policy="omit"))
