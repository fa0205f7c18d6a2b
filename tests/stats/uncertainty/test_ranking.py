"""The model confidence set of the C library, and its plot."""

import numpy as np
import pandas as pd
import pytest

from n4m._shared.binding import (
    METRICS,
    Groups,
    N4mError,
    Options,
    Resampling,
    Rows,
    bootstrap_rows,
    lib,
)
from n4m.stats import compare, format_intervals, plot
from stats.uncertainty import simulation
from stats.uncertainty.test_bits import (
    FORMS,
    allows,
    assert_as_reference,
    bits,
    in_core,
    of_form,
    ordinary,
    spelt,
)

RNG = np.random.default_rng(0)
Y = RNG.normal(20, 3, 80)
MODELS = Y + RNG.normal(size=(4, 80)) * [[1.05], [3], [1], [1.7]]


def ranked(models, metric="rmse", y=Y, **asked):
    resampling = Resampling(0.95, 999, 0, 0, ranks=True)._replace(**asked)
    return bootstrap_rows(
        Options.checked(metric), Rows(y[:, None], list(models)), resampling, lambda _: None
    )


def test_a_table_shows_ranks_first_and_drops_the_clearly_worse():
    table = ranked(MODELS).shown()
    assert " ".join(table) == "rank n n_omitted rmse rmse_low rmse_high p could_be_best"
    assert table["rank"].tolist() == (table["rmse"].argsort().argsort() + 1).tolist()
    assert table["could_be_best"].tolist() == [True, False, True, False]
    assert (table["p"][1], table["p"][table["rmse"].argmin()]) == (0.001, 1)
    assert format_intervals(pd.DataFrame(table), n_resamples=999).p[1] == "< 0.001"


def test_the_order_of_the_models_does_not_show():
    forwards = ranked(MODELS)
    assert bits(ranked(MODELS[::-1]).each(np.flip), forwards) == bits(forwards, forwards)


@pytest.mark.parametrize("metric", ["sep", "pearson_r", "kge", "median_ae"])
def test_two_models_have_the_p_value_of_their_difference(metric):
    pair = MODELS[[0, 3]]
    wanted = compare(Y, *pair, metric=metric, n_resamples=999).p_value
    assert ranked(pair, metric)["p"].min() == pytest.approx(wanted, abs=0.0021)


@pytest.mark.parametrize("name", [x for x in METRICS if not x.startswith("coverage")])
def test_every_metric_is_ranked_in_its_direction_with_the_intervals_of_a_bootstrap(name):
    cases = (of_form(form, 30, 4, metrics=spelt(name)) for form in FORMS)
    case = next(case for case in cases if allows(case, name))
    plain, fields = in_core(case), in_core(case | {"ranks": True})
    if name == "max_error":  # which rules none out, and says so
        assert (fields["max_error_note"] == lib.N4M_STATS_NONE_RULED_OUT).all()
        assert (np.isnan(fields["p"]) & (fields["could_be_best"] == 1)).all()
        fields["max_error_note"], fields["p"] = plain["max_error_note"], fields["could_be_best"]
    assert bits(fields, plain) == bits(plain, plain)
    x = fields[spelt(name)]
    loss = {"lower": x, "higher": -x, "near 0": abs(x), "near 1": abs(x - 1)}[METRICS[name].better]
    loss = abs(np.log(x)) if name == "afe" else loss
    assert fields["rank"].tolist() == [1 + (loss < each).sum() for each in loss]
    assert (fields["p"][fields["rank"] == 1] == 1).all()


@pytest.mark.parametrize(
    "more", [{}, {"weights": np.arange(40) % 3}, {"clusters": np.arange(40) % 13}]
)
@pytest.mark.parametrize(
    ("form", "metric"),
    [
        ("points", "kge"),
        ("points", "mdpe"),
        ("bounds", "interval_score(0.5)"),
        ("quantiles", "wis"),
        ("ensemble", "spread_skill"),
        ("losses", "mean"),
    ],
)
def test_every_round_is_that_of_the_reference(form, metric, more):
    assert_as_reference(of_form(form, 40, 5, metrics=metric, ranks=True, **more))


def test_more_models_than_share_their_draws_each_with_its_own_k():
    case = ordinary(20, 35, metrics="aic", ranks=True, k=1)
    assert_as_reference(case)
    ks = tuple(range(35))
    rows = Rows(case["y_true"][:, None], list(case["y_pred"]), ks=ks)
    ranks, alone = (
        bootstrap_rows(Options.checked("aic", 1), rows, Resampling(0.8, 29, 0, 0, ranks=x), print)
        for x in (True, False)
    )
    assert bits(ranks, alone) == bits(alone, alone)


def test_half_is_worse_than_one_and_three_quarters():
    assert ranked([Y * 0.5, Y * 1.75], "afe")["rank"].tolist() == [2, 1]


def test_equal_models_share_their_rank_and_their_p_value():
    fields = ranked(MODELS[[3, 2, 3, 2]])
    assert fields["rank"].tolist() == [3, 1, 3, 1]
    assert fields["p"][0] == fields["p"][2] < fields["p"][1] == fields["p"][3] == 1


def test_scores_that_are_not_finite():
    fields = ranked([np.ones(80), *MODELS[:2]], "pearson_r")
    assert np.isnan([fields["rank"][0], fields["p"][0]]).all()
    assert fields["could_be_best"].tolist() == [False, True, False]
    assert ranked([MODELS[0], Y, Y], "rpd")["could_be_best"].tolist() == [False, True, True]


def test_too_few_units_rule_out_no_model():
    fields = ranked(MODELS, block=20)
    assert np.isnan(fields["p"]).all()
    assert fields["could_be_best"].all()


def test_each_target_is_ranked_by_itself():
    rows = Rows(Y[:, None], list(MODELS), targets=Groups(np.array([0, 1, 1, 0], np.int32), 2))
    resampling = Resampling(0.95, 999, 0, 0, ranks=True)
    both = bootstrap_rows(Options.checked("rmse"), rows, resampling, lambda _: None)
    for columns in ([0, 3], [1, 2]):
        assert both["p"][columns].tolist() == ranked(MODELS[columns])["p"].tolist()


def test_what_cannot_be_ranked():
    with pytest.raises(N4mError, match="models are ranked by one"):
        ranked(MODELS, "rmse,mae")
    with pytest.raises(N4mError, match="baseline has no place"):
        ranked(MODELS, baselines=(0,))
    with pytest.raises(N4mError, match="rank each target by itself"):
        bootstrap_rows(
            Options.checked("mae"),
            Rows(MODELS.T, MODELS.T),
            Resampling(0.9, 99, 0, 0, ranks=True),
            print,
        )


def test_the_set_keeps_the_best_and_drops_the_worse():
    kept, dropped = simulation.ranking_rates(simulation.Setting("normal", 30), "rmse", 1000)
    assert kept >= 93
    assert dropped >= 90


def test_the_plot_tells_which_could_be_best():
    table = pd.DataFrame({"prediction": list("abcd")} | ranked(MODELS).shown()).sort_values("rank")
    ax = plot.ranking(table, n_resamples=999)
    assert [label.get_text() for label in ax.get_yticklabels()] == table.prediction.tolist()
    assert [x.get_text() for x in ax.texts][::3] == ["p = 1, could be best", "p < 0.001"]
    assert [len(line.get_xdata()) for line in ax.lines] == [2, 2]
    with pytest.raises(N4mError, match="one of rank_models"):
        plot.ranking(table.drop(columns="p"))
