"""The first pass: its bounds hold, it settles ordinary data, and it changes no bit."""

import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from n4m._shared import binding
from n4m.stats import N4mError, regression_scores, score
from suite import builds
from suite.first_pass import DEFAULT, OTHERS, around_boundaries
from suite.toolchains import program, run

VECTOR_KERNELS = [name for name in builds.KERNELS if name != "portable"]
pytestmark = pytest.mark.skipif(not VECTOR_KERNELS, reason="only vector kernels have a first pass")


def counted(work):
    """How many cells the work gave to the first pass, and how many were in doubt."""
    counts = binding.ffi.new("int64_t[4]")
    binding.call(binding.lib.n4m_stats_get_first_pass_counts, counts, counts + 1)
    work()
    binding.call(binding.lib.n4m_stats_get_first_pass_counts, counts + 2, counts + 3)
    return counts[2] - counts[0], counts[3] - counts[1]


def ordinary(*shape):
    rng = np.random.default_rng(0)
    y = rng.normal(50, 10, shape)
    return y, y + rng.normal(1, 5, shape)


def test_the_exact_numbers_lie_inside_the_balls():
    run(*program("sanitized", "test_balls"), 600)


def test_both_paths_give_the_same_bits_and_the_same_refusals():
    cells, in_doubt = map(int, run(*program("sanitized", "compare_passes"), 100_000, 1).split())
    assert cells / 10 < in_doubt < cells * 3 / 4


@pytest.mark.parametrize("kernel", VECTOR_KERNELS)
@pytest.mark.parametrize("metrics", [DEFAULT, *OTHERS])
def test_ordinary_data_is_seldom_in_doubt(metrics, kernel):
    y, p = ordinary(101, 200)
    for prediction in (p, -p):
        with builds.using_kernel(kernel):
            cells, in_doubt = counted(lambda x=prediction: score(y, x, metrics=metrics, k=2))
        assert cells == 200
        assert in_doubt <= 10


@pytest.mark.parametrize("kernel", VECTOR_KERNELS)
def test_every_layout_is_settled_by_the_first_pass(kernel):
    y, p = ordinary(300_001)
    gaps, wide = np.where(y > 70, np.nan, p), 10 ** (y - 50)
    calls = [
        lambda: regression_scores(y, p),
        lambda: score(y[::-1], p.astype("f4")[::-1]),
        lambda: score(y.astype("f4"), gaps, nan_policy="omit"),
        lambda: score(y, p, weights=np.maximum(y - 40, 0)),
        lambda: score(wide, wide * p / y),
        lambda: score(np.rint(y).astype(np.int64), p),
        lambda: score(y, p, reference=p[::-1], metrics="q2,relative_mae"),
        lambda: score(y, p, y_train=p, metrics="mase,rmsse"),
    ]
    with builds.using_kernel(kernel):
        assert [counted(call) for call in calls] == [(1, 0)] * len(calls)


@pytest.mark.parametrize("kernel", VECTOR_KERNELS)
def test_the_boundary_cases_lie_where_they_should(kernel):
    close = around_boundaries([0, Fraction(1, 2**120), Fraction(-1, 2**200)])
    apart = around_boundaries([Fraction(1, 2**60), Fraction(-1, 2**60)])
    assert counted(lambda: builds.in_python(close, kernel)) == (len(close), len(close))
    assert counted(lambda: builds.in_python(apart, kernel)) == (len(apart), 0)


@pytest.mark.parametrize("kernel", builds.KERNELS)
@pytest.mark.parametrize("shape", [(4999,), (151, 33), (601, 3, 11)])
def test_integers_are_read_as_their_doubles(shape, kernel):
    """Those from 2^51 in size are beyond the kernel's way of converting."""
    y, p = ordinary(*shape)
    for edge in (2**31 - 1, 2**51 - 1, 2**51, -(2**51), -(2**51) - 1, 2**62, -(2**63)):
        whole = np.rint(y - 50).astype(np.int32 if 0 < edge < 2**31 else np.int64)
        whole.flat[2021] = edge
        with builds.using_kernel(kernel):
            assert score(whole, p, metrics="bias,r2") == score(1.0 * whole, p, metrics="bias,r2")
    whole.flat[2021] = 2**53 + 1
    with builds.using_kernel(kernel), pytest.raises(N4mError, match="cannot hold") as caught:
        score(whole, p)
    assert (caught.value.kind, caught.value.row) == ("inexact", 2021 // math.prod(shape[1:]))


@pytest.mark.parametrize("n_groups", [8192, 8193, 70_001])
def test_very_many_groups_find_their_rows(n_groups):
    """Whole errors have exact sums in NumPy. Those that cancel leave their group in doubt."""
    rng = np.random.default_rng(0)
    codes = np.r_[np.arange(n_groups), rng.integers(0, n_groups, 20_000) // 3][::-1].astype(
        np.int32
    )
    errors = rng.integers(-9, 9, len(codes)).astype(float)
    rows, groups = (
        binding.Rows(0 * errors[:, None], errors[:, None]),
        binding.Groups(codes, n_groups),
    )
    bias = binding.score_rows(binding.Options("bias"), rows, groups, 1)["bias"]
    assert bias.tolist() == (np.bincount(codes, errors) / np.bincount(codes)).tolist()


def test_the_switch_skips_the_first_pass():
    y, p = ordinary(100)
    with builds.using_kernel(VECTOR_KERNELS[0], exact_only=True):
        assert counted(lambda: (score(y, p), regression_scores(y, p))) == (0, 0)


@pytest.mark.parametrize(("value", "cells"), [("1", 0), ("0", 1), ("", 1)])
def test_the_environment_sets_the_switch_of_a_new_context(value, cells, monkeypatch):
    monkeypatch.setenv("N4M_STATS_EXACT_ONLY", value)
    with ThreadPoolExecutor(1) as new_thread:
        assert new_thread.submit(counted, lambda: score(*ordinary(9))).result() == (cells, 0)
