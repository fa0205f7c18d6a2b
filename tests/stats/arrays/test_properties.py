"""What must hold for any data. The examples are the same in every run."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n4m.stats import Accumulator, score
from suite import builds, oracle
from suite.case import Case
from suite.verdict import faults

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
finite = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-100, 100)
positive = st.floats(min_value=5e-324, allow_infinity=False) | st.floats(0.5, 2)
rows = st.lists(st.tuples(finite, finite, positive, finite), min_size=1, max_size=40)


def arguments(table, weighted):
    y, p, w, r = np.reshape(table, (-1, 4)).T
    return {"y_true": y, "y_pred": p, "weights": w if weighted else None, "reference": r}


def test_any_doubles_give_the_bits_of_the_oracle():
    cases = []

    @seeded
    @given(rows, st.booleans())
    def check(table, weighted):
        y, p, w, r = map(list, zip(*table, strict=True))
        cases.append(Case(y, p, weights=w if weighted else None, reference=r, k=2))
        for kernel in builds.KERNELS:
            (outcome,) = builds.in_python(cases[-1:], kernel)
            assert oracle.disagreement(oracle.expected(cases[-1]), outcome) is None

    check()
    wanted, portable = map(oracle.expected, cases), builds.in_python(cases, "portable")
    assert list(faults(cases, builds.in_node(cases), wanted, portable)) == []


@seeded
@given(rows, st.booleans(), st.randoms(use_true_random=False))
def test_shuffling_splitting_and_merging_change_no_bit(table, weighted, rng):
    whole = Accumulator("all", k=1).update(**arguments(table, weighted))
    in_memory = score(**arguments(table, weighted), metrics="all", k=1)
    rng.shuffle(table)
    assert score(**arguments(table, weighted), metrics="all", k=1) == in_memory

    parts = [Accumulator("all", k=1) for _ in range(4)]
    while table:
        count = rng.randint(0, len(table)) or 1
        rng.choice(parts).update(**arguments(table[:count], weighted))
        table = table[count:]
    merged = parts[3].merge(parts[0]).merge(parts[2].merge(parts[1]))
    assert merged.to_bytes() == whole.to_bytes()
    assert merged.result() == {name: in_memory[name] for name in merged.result()}


@seeded
@given(st.lists(st.tuples(finite, finite, st.integers(1, 4)), min_size=1, max_size=20))
def test_a_whole_weight_repeats_its_row(table):
    y, p, w = map(np.array, zip(*table, strict=True))
    weighted = score(y, p, weights=w, metrics="all")
    assert score(y.repeat(w), p.repeat(w), metrics=list(weighted)) == dict(weighted)


@pytest.mark.parametrize("shape", [(1_500_001,), (100_003, 18)])
def test_the_number_of_threads_changes_no_bit(shape):
    y, p, w = np.random.default_rng(0).lognormal(0, 3, (3, *shape))
    assert score(y, p, weights=w, metrics="all", threads=1) == score(y, p, weights=w, metrics="all")
