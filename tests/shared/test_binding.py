"""Groups, columns and errors as the binding hands them on, against scores of one plain column."""

import pickle

import numpy as np
import pytest

from n4m._shared.binding import Groups, N4mError, Options, Rows, Sums, Training, score_rows

RNG = np.random.default_rng(0)
N, M, GROUPS = 2500, 18, 5
Y, W = RNG.normal(3, 1, (N, 1)), RNG.integers(0, 3, (N, 1)) / 3
P = np.where(RNG.random((N, M)) < 0.0005, np.nan, Y + RNG.normal(size=(N, M)))
CODES = RNG.integers(0, GROUPS, N, dtype=np.int32)
METRICS = "r2,wape,nrmse(range),huber(1),afe"
ON_SAME_ROWS = np.where(np.isnan(P).any(axis=1, keepdims=True), np.nan, P)


def assert_same(fields, expected):
    assert list(fields) == list(expected)
    for name in fields:
        np.testing.assert_array_equal(fields[name], expected[name], strict=True)


def cell_by_cell(options, p, codes):
    cells = [
        score_rows(options, Rows(Y[codes == g], p[codes == g, j, None], W[codes == g]))
        for g in range(codes.max() + 1)
        for j in range(M)
    ]
    return {name: np.concatenate([cell[name] for cell in cells]) for name in cells[0]}


@pytest.mark.parametrize("codes", [CODES, 0 * CODES], ids=["groups", "one group"])
def test_candidates_share_one_truth_and_their_rows(codes):
    options = Options(METRICS, nan_policy="omit")
    expected, groups = cell_by_cell(options, ON_SAME_ROWS, codes), Groups(codes, codes.max() + 1)
    assert_same(score_rows(options, Rows(Y, P, W), groups), expected)
    apart = [P[:, j].copy() if j % 2 else P[:, j] for j in range(M)]
    assert_same(score_rows(options, Rows(Y, apart, W), groups), expected)
    assert_same(Sums(options).update(Rows(Y, apart, W), groups).fields(), expected)


def test_pieces_that_number_their_groups_differently_merge():
    options = Options(METRICS, nan_policy="omit")
    total = Sums(options)
    for piece in np.array_split(np.argsort(CODES // 2, kind="stable"), 7):
        keys, local = np.unique(-CODES[piece], return_inverse=True)
        groups = Groups(local.astype(np.int32), len(keys))
        part = Sums(options).update(Rows(Y[piece], P[piece], W[piece]), groups)
        total.merge(pickle.loads(pickle.dumps(part)), -keys)
    assert (total.n_groups, total.n_columns) == (GROUPS, M)
    assert_same(total.fields(), cell_by_cell(options, ON_SAME_ROWS, CODES))
    whole = Sums(options).update(Rows(Y, P, W), Groups(CODES, GROUPS))
    assert total.to_bytes() == whole.to_bytes()
    pooled = total.blank().merge(total, np.zeros(GROUPS, int))
    assert_same(pooled.fields(), score_rows(options, Rows(Y, P, W)))


def test_a_merge_that_fails_halfway_changes_nothing():
    one, options = np.ones((1, 1)), Options("mae")
    full = Sums(options).update(Rows(one, 2 * one), Groups(np.array([1], np.int32), 2))
    for _ in range(52):
        full.merge(full)
    before = full.update(Rows(one, 5 * one)).to_bytes()
    for merge, words in [
        (lambda: full.merge(full), r"2\^53"),
        (lambda: full.merge(Sums.from_bytes(before), np.array([7, 1])), r"2\^53"),
        (lambda: full.merge(full, np.array([0, 1])), "itself"),
        (lambda: full.merge(Sums.from_bytes(before), np.array([0])), "1 codes for 2 groups"),
        (lambda: full.merge(Sums.from_bytes(before), np.array([0, -1])), "negative"),
        (lambda: full.merge(Sums(Options("mae", season=2))), "differ in season"),
    ]:
        with pytest.raises(N4mError, match=words):
            merge()
        assert full.to_bytes() == before


def test_one_number_serves_as_a_column():
    constant = np.broadcast_to(3.0, (N, 1))
    rows = Rows(Y, P[:, :1], constant, constant)
    options = Options("q2,sse", nan_policy="omit")
    copied = Rows(*map(np.array, rows[:4]))
    assert_same(score_rows(options, rows), score_rows(options, copied))


def test_an_accumulator_needs_its_training_only_for_the_result():
    rows, none = Rows(Y[:9], Y[9:18]), Rows(Y[:0], Y[:0], training=Training(Y[:, 0]))
    for metrics in ("mase", "all"):
        sums = Sums(Options(metrics)).update(rows)
        if metrics == "all":
            assert "mase" not in sums.fields()
        else:
            with pytest.raises(N4mError, match="mase needs y_train"):
                sums.fields()
        expected = score_rows(Options("mase"), rows._replace(training=none.training))["mase"]
        assert sums.update(none).fields()["mase"] == expected


GAP = np.array([[1.0, 2], [3, np.nan]])
TWO = np.ones((2, 1))


@pytest.mark.parametrize(
    ("metrics", "rows", "expected"),
    [
        ("mae", Rows(TWO, GAP), ("missing", "y_pred", 1, 1)),
        ("mae", Rows(TWO * np.inf, GAP), ("infinite", "y_true", 0, None)),
        ("mae", Rows(TWO, TWO, -TWO), ("negative", "weights", 0, None)),
        ("width", Rows(TWO, TWO, 0 * TWO, y_upper=0 * TWO), ("crossed", "y_pred", 0, None)),
        ("mase", Rows(TWO, TWO, training=Training(GAP[1])), ("missing", "y_train", 1, None)),
        ("mae", Rows(TWO[:0], TWO[:0]), ("no_rows", None, None, None)),
        ("mae", Rows(TWO, TWO, 0 * TWO), ("zero_weights", "weights", None, None)),
        ("sep", Rows(TWO, TWO, TWO), ("no_weighted_form", "weights", None, None)),
        ("q2", Rows(TWO, TWO), ("needs_argument", "reference", None, None)),
    ],
)
def test_an_error_is_data(metrics, rows, expected):
    with pytest.raises(N4mError) as caught:
        score_rows(Options(metrics), rows)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.argument, error.row, error.column) == expected
    assert str(error.reworded()) == str(caught.value)


def test_an_error_is_reworded_in_steps():
    error = N4mError.about("y_pred", "is odd", "mend it", row=1, column=2)
    error = error.reworded(subject="column 'p'", column=None).reworded(row=8)
    assert (str(error), error.argument) == ("column 'p' is odd at row 8; mend it", "y_pred")
    assert str(error.reworded(place="line 9")) == "column 'p' is odd at line 9; mend it"
