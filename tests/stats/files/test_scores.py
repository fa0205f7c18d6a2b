"""The command and `score_file` reach all that `score_frame` can do."""

import re

import numpy as np
import pandas as pd
import pytest

from n4m.stats import METRICS, score_file, score_frame, score_interval

from .readers import json_rows


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.random((60, 3)) + 1, columns=list("ypq"))
    return numbers.assign(site=rng.choice(["a", "b"], 60), id=rng.integers(0, 30, 60))


def test_every_metric_is_reached(run, write, frame):
    names = [re.sub(r"\((q|level)\)", "(0.5)", name) for name in METRICS]
    names = {re.sub(r"\((delta|f|r|power|floor)\)", "(3)", name) for name in names} - {"mean"}
    text, train = frame.assign(u=frame.p + 1).to_csv(), write("train", frame[["y", "q"]].to_csv())
    of_members, of_bounds = {"crps(fair)", "spread", "spread_skill"}, {"coverage", "width"}
    of_quantiles = {"coverage(0.5)", "width(0.5)"}
    for these, options in [
        (of_members, ["--member=u", "--member=q"]),
        (of_bounds | {"interval_score(0.5)"}, ["--upper=u"]),
        (of_quantiles, ["--quantile=.25=q", "--quantile=.75=u"]),
        (names, ["--reference=q", "-k2", "--train", train]),
    ]:
        predicts = ["--pred=p"] * (these not in (of_members, of_quantiles))
        (row,) = run(text, *options, "--metrics", ",".join(these), columns=["--true=y", *predicts])
        assert these <= set(row)
        names -= set(these)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("--ci=0.8 --by=site --seed=5", {"confidence_level": 0.8, "by": "site", "seed": 5}),
        ("--cluster=id --baseline=q", {"cluster": "id", "baseline": "q"}),
        ("--block=3", {"block": 3}),
    ],
)
def test_intervals_are_those_of_score_frame(run, write, frame, options, keywords):
    expected = json_rows(score_frame(frame, "y", "p", n_resamples=199, **keywords))
    file = write("f", frame.to_csv())
    assert run(file, "--resamples=199", *options.split()) == expected
    assert json_rows(score_file(file, "y", "p", n_resamples=199, **keywords)) == expected


def test_people_get_an_interval_in_one_cell_and_a_word_if_there_is_none(run, frame):
    options = "--ci=0.9", "--metrics=mae", "--resamples=199"
    (row,) = run(frame.to_csv(), *options)
    cell = "{mae:.3f} [{mae_low:.3f}, {mae_high:.3f}]".format(**row)
    for form in ("table", "markdown"):
        assert cell in run(frame.to_csv(), *options, form=form)
    assert "[NaN, NaN]" in run(frame.to_csv(), *options, "--cluster=site", form="table")
    assert run.notes.startswith("n4m-stats: the interval of mae is NaN: there are too few")
    missing = "id,y,p\n1,1,2\n,2,3\n"
    assert "line 3, column 'id' is missing" in run(missing, "--cluster=id", fails=True)


def test_a_training_file_scales_each_group(run, write, frame):
    past = frame[::-1].assign(y=frame.q)[["site", "y"]]
    train = write("train", "Sales\n" + past.to_csv(sep=";", decimal=",", index=False))
    expected = score_frame(frame, "y", "p", by="site", metrics="mase", train=past, season=2)
    options = "--train", train, "--season=2", "--by=site", "--metrics=mase"
    assert run(frame.to_csv(), *options) == json_rows(expected)
    assert "in the training file, left out 1 line" in run.notes
    train.write_text("site,y\na,1\nb,1\na,NA\na,2\na,5\n")
    assert f"{train}: line 4, column 'y' is missing" in run(frame.to_csv(), *options, fails=True)


def test_prediction_intervals(run):
    (row,) = run("y,p,u\n1,0,2\n5,2,4\n", "--upper=u")
    expected = score_interval([1, 5], [0, 2], [2, 4], level=0.5)
    assert (row["coverage"], row["width"]) == (expected["coverage"], expected["width"])
    crossed = run("y,p,u\n1,0,2\n5,4,2\n", "--upper=u", fails=True)
    assert "line 3, column 'p' is above its upper bound" in crossed


@pytest.mark.parametrize(
    ("given", "needed"),
    [
        ("--metrics=mase", "mase needs --train"),
        ("--metrics=q2", "q2 needs --reference"),
        ("--metrics=aic", "aic needs -k"),
        ("--metrics=width", "width needs --upper"),
        ("--season=4", "--train"),
        ("--seed=0", "--ci"),
    ],
)
def test_a_message_names_the_option_that_is_needed(run, given, needed):
    assert needed in run("y,p\n1,2\n", given, fails=True)


@pytest.mark.parametrize(
    ("history", "outcome"),
    [
        ("ID,y\na,1\nb,101\na,2\nb,102\n", "'ID' varies within a series of train"),
        ("day,y\n2024-01-01,1\n2024-01-04,4\n2024-01-02,2\n", "line 4"),
        ("day,y\n2024-01-01,1\n2024-01-02,3\n", 0.5),
        ("id,y\n9,1\n10,3\n11,5\n", 0.5),
        ("id;y\n2,5;1\n1,5;3\n", 0.5),
    ],
)
def test_a_training_file_that_shows_another_order_or_several_series_asks(
    run, write, history, outcome
):
    options = "id,y,p\na,4,5\n", "--train", write("train", history)
    if isinstance(outcome, str):
        assert outcome in run(*options, fails=True)
    else:
        assert run(*options)[0]["mase"] == outcome
