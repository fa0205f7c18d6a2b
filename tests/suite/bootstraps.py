"""Holds tests/c/run_bootstraps.c to the stored bits of tests/data/uncertainty.json."""

import json
import math
import os

from . import builds
from .case import from_hex, outcome_of, to_hex
from .toolchains import run


def line_of_bootstrap(case):
    defaults = {"n_resamples": 9999, "seed": 0, "block": 0, "baseline": -1}
    words = [case.get("nan_policy", "raise"), case["metrics"]]
    words += [case.get(name, default) for name, default in defaults.items()]
    words.append(int(case.get("ranks", False)))
    arrays = [[case["confidence_level"]], case["y_true"], [x for p in case["y_pred"] for x in p]]
    for array in (*arrays, *(case.get(x, []) for x in ("weights", "reference", "times"))):
        words += [len(array), *(to_hex(math.nan if x is None else x) for x in array)]
    for codes in (case.get("groups", []), case.get("clusters", [])):
        words += [len(codes), *codes]
    return " ".join(map(str, words))


def check_bootstraps(command, kernel):
    cases = json.loads((builds.ROOT / "tests/data/uncertainty.json").read_text())
    answers = run(
        *command,
        "hostile",
        input="\n".join(map(line_of_bootstrap, cases)),
        env=os.environ | {"N4M_STATS_KERNEL": kernel},
    )
    for case, outcome in zip(cases, map(outcome_of, answers.splitlines()), strict=True):
        for field, wanted in case["expected"].items():
            values = map(from_hex, outcome[field].split(","))
            assert ["nan" if x != x else to_hex(x + 0.0) for x in values] == wanted, case["name"]
