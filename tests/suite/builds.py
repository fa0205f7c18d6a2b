"""The builds that run cases. Each turns a list of them into a list of outcomes."""

import contextlib
import itertools
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from n4m import fit, stats
from n4m._shared import binding

from .case import outcome_of, to_hex

ROOT = Path(__file__).parents[2]


@contextlib.contextmanager
def using_kernel(name, exact_only=False):
    before = stats.kernel()
    binding.call(binding.lib.n4m_stats_set_kernel, name.encode())
    binding.call(binding.lib.n4m_stats_set_exact_only, exact_only)
    try:
        yield
    finally:
        binding.call(binding.lib.n4m_stats_set_kernel, before.encode())
        binding.call(binding.lib.n4m_stats_set_exact_only, False)


def _usable(kernel):
    with contextlib.suppress(stats.N4mError), using_kernel(kernel):
        return True
    return False


KERNELS = [name for name in ("portable", "sse2", "avx2", "avx512", "neon") if _usable(name)]


def _rows(case, part=slice(None), train=True):
    def column(x):
        return None if x is None else np.array(x[part], float).reshape(-1, 1)

    codes = case.train_groups and np.array(case.train_groups, np.int32)
    training = (
        binding.Training(np.array(case.train, float), codes) if train and case.train else None
    )
    arrays = map(column, (case.y, case.p, case.weights, case.reference, case.upper))
    groups = case.groups and binding.Groups(
        np.array(case.groups[part], np.int32), max(case.groups) + 1
    )
    members = case.members and np.array(case.members, float)[part]
    forecasts = [binding.Forecast(members, case.levels)] if case.members else []
    return binding.Rows(*arrays, training, forecasts=forecasts), groups


def _accumulate(case, options):
    total = binding.Sums(options).update(*_rows(case, slice(0)))
    for start, stop in reversed(list(itertools.pairwise([0, *case.cuts, case.n]))):
        piece = binding.Sums(options).update(*_rows(case, slice(start, stop), train=False))
        total.merge(binding.Sums.from_bytes(piece.to_bytes()))
    for _ in range(case.doublings):
        total.merge(total)
    return total


def _fit(y, f, k):
    size = abs(y[0])
    fields = {"sse": fit.sse(y), "mse": fit.mse(y), "rmse": fit.rmse(y)}
    fields |= {"aic": fit.aic(y, k), "bic": fit.bic(y, k), "r_squared": fit.r_squared(y, f)}
    fields["within"], fields["ratios"] = fit.fold_counts(y, f, 1.25)
    return fields | {
        "within_fold": fit.within_fold(y, f, 1.25),
        "rmse_from_mse": fit.rmse_from_mse(size),
        "aic_from_mse": fit.aic_from_mse(size, len(y), k),
        "bic_from_mse": fit.bic_from_mse(size, len(y), k),
    }


def _in_python(case):
    options = {"metrics": case.metrics, "k": case.k, "nan_policy": "omit" if case.omit else "raise"}
    y, p, extra = np.array(case.y, float), np.array(case.p, float), {}
    try:
        if case.call == "libn4m":
            fields = stats.regression_scores(y, p)._asdict()
        elif case.call == "fit":
            fields = _fit(y, p, case.k)
        elif case.call == "accumulate":
            total = _accumulate(case, binding.Options.checked(**options, season=case.season))
            fields, extra = total.fields(), {"bytes": total.to_bytes().hex()}
        elif case.groups or case.upper or case.train or case.members or case.y is None:
            checked = binding.Options.checked(**options, season=case.season)
            fields = binding.score_rows(checked, *_rows(case))
        else:
            fields = stats.score(
                y, p, weights=case.weights, reference=case.reference, **options
            )._fields
    except stats.N4mError as error:
        return {"status": str(error.status), "row": str(-1 if error.row is None else error.row)}
    return {name: ",".join(map(to_hex, np.ravel(x))) for name, x in fields.items()} | extra


def in_python(cases, kernel, exact_only=False):
    with using_kernel(kernel, exact_only):
        return [_in_python(case) for case in cases]


def in_program(cases, command, kernel="", exact_only=False):
    """For a program that answers each line of its input with a line."""
    done = subprocess.run(
        command,
        input="".join(case.line() + "\n" for case in cases),
        env=os.environ | {"N4M_STATS_KERNEL": kernel, "N4M_STATS_EXACT_ONLY": str(int(exact_only))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-4000:]
    outcomes = list(map(outcome_of, done.stdout.splitlines()))
    assert len(outcomes) == len(cases)
    return outcomes


def in_node(cases, exact_only=False):
    return in_program(cases, ["node", ROOT / "tests/js/cases-in-node.js"], exact_only=exact_only)


def browser():
    """The path of Chromium. Without one the test is skipped, unless N4M_REQUIRE_BROWSER is set."""
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    for path in filter(None, map(shutil.which, filter(None, names))):
        return path
    give_up = pytest.fail if os.environ.get("N4M_REQUIRE_BROWSER") else pytest.skip
    give_up("NO BROWSER FOUND, so nothing was tested in one: install Chromium, or set CHROMIUM")


def in_browser(cases):
    return in_program(cases, ["node", ROOT / "tests/js/cases-in-browser.js", browser()])
