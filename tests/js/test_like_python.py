"""Series, times, distributions, losses and ranks give the bits of Python, or its errors."""

import json
import re
import warnings

import numpy as np
import pandas as pd
import pytest

from n4m import stats
from n4m.stats import Bounds, Ensemble, Quantiles
from suite.builds import ROOT
from suite.toolchains import run

DAYS = pd.date_range("2024-01-01", periods=60, tz="UTC")
LEVELS = [0.9, 0.1, 0.5]
SPREAD = ["high", "low", "a"]  # the columns of those levels


def panel():
    """A backtest in no order, and its history. UTF-16 would sort the last two items otherwise."""
    rng = np.random.default_rng(0)
    stores, items = [10, 9, 1, 2, 30, 4, 5, 6], ["b", "\U0001f600", "\uff21"]
    train = pd.MultiIndex.from_product([stores, items, DAYS], names=["store", "item", "day"])
    train = train.to_frame(index=False).assign(y=rng.normal(50, 10, len(train)))
    steps = [(DAYS[i], h, DAYS[i + h]) for i in (20, 30, 40) for h in range(1, 9)]
    data = train.merge(pd.DataFrame(steps, columns=["cutoff", "horizon", "day"]))
    for name, size in {"a": 3, "b": 3.2, "c": 6}.items():
        data[name] = data.y + rng.normal(0, size, len(data))
    data = data.assign(
        low=data.a - rng.uniform(-0.2, 5, len(data)),
        high=data.a + 4,
        floor=data.a - 4,
        w=rng.uniform(0, 2, len(data)),
        region=data.store.replace(30, 10),
        holed=data.b.where((data.store != 9) & (rng.random(len(data)) > 0.1)),
    )
    return data.sample(frac=1, random_state=0), train.sample(frac=1, random_state=0)


DATA, TRAIN = panel()
POINTS = {name: name for name in "abc"}
QUANTILES = Quantiles(dict(zip(LEVELS, SPREAD, strict=True)))
FORECASTS = {"few": Ensemble(["a", "b"]), "more": Ensemble(["a", "b", "c"]), "point": "a"}
BACKTEST = {"mean_over": ["store", "item"], "time": "day", "cutoff": "cutoff", "train": TRAIN}
ONE_SERIES = TRAIN.query("store == 1 and item == 'b'")[["day", "y"]]
SURE = {"confidence_level": 0.9, "n_resamples": 199, "seed": 3}

# The predictions, and the options of score_frame. Those with a `metric` are ranked.
TABLES = {
    "a mean": (POINTS, {"mean_over": ["item"], "weights": "w"}),
    "means by date": (POINTS, {"by": "cutoff", "mean_over": ["item", "store"], **SURE}),
    "a backtest": (POINTS, {"metrics": "mase,rmsse", "season": 7, **BACKTEST}),
    "by horizon": (POINTS, {"metrics": "mase", "by": "horizon", "baseline": "b", **BACKTEST}),
    "by cutoff": (POINTS, {"metrics": "mase", "by": "cutoff", **BACKTEST, **SURE}),
    "a history for each store": (
        POINTS,
        {"metrics": "mase", **BACKTEST, "train": TRAIN.query("item == 'b'").drop(columns="item")},
    ),
    "one history": (POINTS, {"metrics": "mase", "time": "day", "train": ONE_SERIES}),
    "a series without history": (
        POINTS,
        {"metrics": "mase", "nan_policy": "omit", **BACKTEST, "train": TRAIN.query("store != 9")},
    ),
    "missing values": (
        {"a": "a", "holed": "holed"},
        {"mean_over": ["store"], "nan_policy": "omit"},
    ),
    "coarser clusters": (POINTS, {"mean_over": ["store"], "cluster": "region", **SURE}),
    "runs of times": (POINTS, {"time": "day", "by": "item", "baseline": "a", **SURE}),
    "a given block": (POINTS, {"time": "day", "block": 2, **SURE}),
    "clusters with times": (POINTS, {"time": "day", "cluster": "store", **SURE}),
    "dates as clusters": (POINTS, {"cluster": "day", **SURE}),
    "ranks": (POINTS, {"metric": None, "by": "item", "cluster": "store", **SURE}),
    "ranks of series": (POINTS, {"metric": "mase", **BACKTEST, **SURE}),
    "ranks in time": (POINTS, {"metric": "r2", "time": "day", **SURE}),
    "bounds": ({"x": Bounds("floor", "high"), "z": Bounds("a", "high")}, {"by": "item", **SURE}),
    "quantiles": ({"q": QUANTILES}, {"weights": "w"}),
    "scaled quantiles": ({"q": QUANTILES}, {"metrics": "sql,mae", **BACKTEST, **SURE}),
    "ranks of quantiles": ({"q": QUANTILES, "r": Quantiles({0.5: "b"})}, {"metric": None, **SURE}),
    "ensembles": (FORECASTS, {"baseline": "point", **SURE}),
    "ranks of ensembles": (FORECASTS, {"metric": None, "mean_over": ["store"], **SURE}),
    "losses": (POINTS, {"y_true": None, "baseline": "c", **SURE}),
    "ranks of losses": (POINTS, {"y_true": None, "metric": None, **SURE}),
}

FAULTS = {
    "repeated_time": (POINTS, {"metrics": "mase", **BACKTEST, "mean_over": ["store"]}),
    "gap": (
        POINTS,
        {"metrics": "mase", "season": 7, **BACKTEST, "train": TRAIN[TRAIN.day != DAYS[9]]},
    ),
    "crossed": ({"x": Bounds("low", "a")}, {}),
    "level": ({"q": QUANTILES}, {"metrics": "pinball(0.2)"}),
    "missing": ({"e": Ensemble(["a", "holed"])}, {}),
}


def listed(frame, names):
    return frame[names].astype(object).where(frame[names].notna(), None).to_numpy().tolist()


def prediction_of(given, frame=DATA):
    if isinstance(given, Bounds):
        return {"lower": listed(frame, given.lower), "upper": listed(frame, given.upper)}
    if isinstance(given, Quantiles):
        return {"levels": [*given.values], "quantiles": listed(frame, [*given.values.values()])}
    if isinstance(given, Ensemble):
        return {"members": listed(frame, given.members)}
    return listed(frame, given)


def camel_case(name):
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def call_of(models, options):
    """The call in JavaScript that stands for that in Python."""
    options = dict(options)
    y_true, train = options.pop("y_true", "y"), options.pop("train", None)
    asked = {camel_case(name): x for name, x in options.items() if x is not None}
    for name in asked.keys() & {"by", "weights", "time", "cutoff", "cluster"}:
        asked[name] = listed(DATA, asked[name])
    if "by" in asked:
        asked["keys"] = asked.pop("by")
    series = options.get("mean_over", [])
    if series:
        asked["meanOver"] = [listed(DATA, name) for name in series]
    if train is not None:
        asked |= {"yTrain": listed(train, "y"), "trainTime": listed(train, "day")}
    if train is not None and series:
        asked["trainMeanOver"] = [listed(train, x) if x in train else None for x in series]
    predictions = {name: prediction_of(given) for name, given in models.items()}
    function = "rankModels" if "metric" in options else "scoreModels"
    return [function, y_true and listed(DATA, y_true), predictions, asked]


def in_python(models, options):
    function = stats.rank_models if "metric" in options else stats.score_frame
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", stats.IntervalWarning)
        return function(DATA, y_pred=models, **{"y_true": "y", **options})


def in_javascript(calls):
    given = json.dumps(calls, default=pd.Timestamp.isoformat)
    printed = run("node", ROOT / "tests/js/make-calls.js", input=given)
    return json.loads(printed, object_hook=lambda x: float(x["number"]) if "number" in x else x)


@pytest.fixture(scope="module")
def outcomes():
    cases = TABLES | FAULTS
    return dict(zip(cases, in_javascript([call_of(*x) for x in cases.values()]), strict=True))


@pytest.mark.parametrize("name", TABLES)
def test_a_table(name, outcomes):
    expected, found = in_python(*TABLES[name]), pd.DataFrame(outcomes[name])
    by = TABLES[name][1].get("by")
    if by == "cutoff":
        found["key"] = pd.to_datetime(found["key"])
    for column in expected:
        values = found["key" if column == by else column if column in found else camel_case(column)]
        np.testing.assert_array_equal(values.tolist(), expected[column].tolist(), column)


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault(kind, outcomes):
    with pytest.raises(stats.N4mError) as caught:
        in_python(*FAULTS[kind])
    assert outcomes[kind]["kind"] == caught.value.kind == kind
    assert outcomes[kind].get("row") == caught.value.row


@pytest.mark.parametrize("given", [Bounds("floor", "high"), QUANTILES, FORECASTS["more"]])
def test_an_accumulator_stores_the_same_bytes(given):
    batches = [
        [listed(x, "y"), prediction_of(given, x)] for x in (DATA[:100], DATA[:0], DATA[100:])
    ]
    assert in_javascript([["accumulated", batches]]) == [
        stats.Accumulator().update(DATA.y.to_numpy(), as_arrays(given)).to_bytes().hex()
    ]


@pytest.mark.parametrize("given", [QUANTILES, FORECASTS["more"]])
def test_calibration(given):
    call = ["calibration", listed(DATA, "y"), prediction_of(given), {"weights": listed(DATA, "w")}]
    expected = stats.calibration(DATA.y.to_numpy(), as_arrays(given), weights=DATA.w.to_numpy())
    assert in_javascript([call]) == [expected.to_dict("records")]


def as_arrays(given):
    if isinstance(given, Bounds):
        return Bounds(DATA[given.lower].to_numpy(), DATA[given.upper].to_numpy())
    if isinstance(given, Quantiles):
        return Quantiles({level: DATA[x].to_numpy() for level, x in given.values.items()})
    return Ensemble(DATA[given.members].to_numpy())
