"""Any dimensions, axes and strides."""

import tracemalloc

import dask.array as da
import numpy as np
import pytest

from n4m._shared.input import tiles
from n4m.stats import Accumulator, N4mError, score
from suite.definitions import Sample

NAMES = ["rmse", "mae", "r2", "q2"]


@pytest.fixture
def small_tiles(monkeypatch, summed_pieces):
    monkeypatch.setattr(tiles, "TILE_VALUES", 6)
    monkeypatch.setattr(tiles, "_LEAST_ROWS", 2)


def laid_out(rng, shape, values):
    """An array of this shape with random strides and dtype."""
    order = rng.permutation(len(shape))
    steps = rng.choice([1, 1, 1, -1, 2], len(shape))
    stored = values([shape[i] * abs(step) for i, step in zip(order, steps, strict=True)])
    stored = stored.astype(rng.choice(["f8", "f8", "f4", "i4", ">f8"]))
    return stored[tuple(slice(None, None, step) for step in steps)].transpose(np.argsort(order))


def random_call(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 5, rng.integers(2, 5)).tolist()
    axis = tuple(rng.permutation(len(shape))[: rng.integers(1, len(shape) + 1)].tolist())

    def thinned(spared):
        return [n if i in spared or rng.random() < 0.7 else 1 for i, n in enumerate(shape)]

    y, p = (laid_out(rng, thinned(axis), lambda size: rng.normal(0, 50, size)) for _ in "yp")
    shape = np.broadcast_shapes(y.shape, p.shape)
    weights = laid_out(rng, thinned(()), lambda size: rng.uniform(1, 9, size))
    reference = laid_out(rng, thinned(()), lambda size: rng.normal(0, 50, size))
    return y, p, {"weights": weights, "reference": reference, "axis": axis}


def by_oracle(y, p, weights, reference, axis):
    arrays = [
        np.moveaxis(x, axis, range(len(axis)))
        for x in np.broadcast_arrays(y, p, weights, reference)
    ]
    shape = arrays[0].shape[len(axis) :]
    samples = [
        Sample(*(x[(..., *cell)].ravel().tolist() for x in arrays)) for cell in np.ndindex(shape)
    ]
    return {name: np.reshape([s.score(name) for s in samples], shape) for name in NAMES}


@pytest.mark.parametrize("tiled", [False, True])
def test_random_shapes_axes_and_strides_equal_the_oracle(tiled, request):
    if tiled:
        request.getfixturevalue("small_tiles")
    for seed in range(150):
        y, p, options = random_call(seed)
        scores = score(y, p, metrics=NAMES, **options)
        assert scores == by_oracle(y, p, **options), seed
        summed = Accumulator(NAMES).update(y, p, **options).result()
        assert np.array_equal(np.ravel(summed.rmse), np.ravel(scores.rmse)), seed


def test_random_dask_chunks_equal_the_oracle():
    for seed in range(12):
        y, p, options = random_call(seed)
        lazy = da.from_array(y, 2), da.from_array(p, 3) if seed % 2 else p
        assert score(*lazy, metrics=NAMES, **options) == by_oracle(y, p, **options), seed


def test_order_statistics_are_whole_in_every_tile(small_tiles):
    y, p = np.random.default_rng(0).integers(0, 99, (2, 3, 9, 4))
    assert np.array_equal(score(y, p, metrics="all", axis=1).median_ae, np.median(abs(p - y), 1))


def test_the_ways_to_name_axes():
    y, p = np.random.default_rng(0).normal(size=(2, 3, 4, 5))
    assert score(y, p).rmse.shape == (4, 5)
    assert score(y, p, axis=-1) == score(y, p, axis=np.int64(2)) == score(y, p, axis=[2])
    assert score(y, p, axis=None) == score(y.ravel(), p.ravel())
    assert score(y[0, 0], p[0, 0, :, None], axis=-1) == score(y[0, 0], p[0, 0])
    assert np.array_equal(score(y, p, axis=()).mae, abs(p - y))


def test_many_candidates_against_one_truth():
    y, candidates = np.array([1, 2, 4]), np.array([[1, 2], [2, 3], [4, 5]])
    assert score(y[:, None], candidates).mae.tolist() == [0, 1]
    assert score(y[None], candidates.T, axis=1).mae.tolist() == [0, 1]
    assert score(y[:, None], candidates, reference=y + 2, metrics="q2").q2.tolist() == [1, 0.75]


def test_a_vector_of_weights_runs_along_the_reduced_axis():
    errors, zeros = np.array([[1, 3], [2, 4]]), np.zeros((2, 2))
    assert score(zeros, errors, weights=[3, 1]).mae.tolist() == [1.25, 3.25]
    assert score(zeros, errors, weights=[3, 1], axis=1).mae.tolist() == [1.5, 2.5]
    assert score(zeros, errors, weights=[[1, 0.5]], axis=None).mae == 13 / 6


@pytest.mark.parametrize("number", [3, 3.0, np.float32(3)])
def test_the_reference_may_be_a_number(number):
    y, p = [1, 2, 6], [2, 2, 5]
    assert score(y, p, metrics="q2", reference=number) == score(
        y, p, metrics="q2", reference=[3] * 3
    )


@pytest.mark.parametrize(
    ("y", "p", "options", "message"),
    [
        ((3, 2), (1, 2), {}, "same length along axis 0"),
        ((3, 1), (3, 2), {"axis": None}, "same length along axis 1"),
        ((3, 2), (3, 3), {}, "same length along axis 1"),
        ((3,), (3, 2), {}, r"as many axes, as in y_true\[:, None\]"),
        ((3, 0), (3, 0), {}, "no column"),
        ((3, 2), (3, 2), {"axis": 2}, "outside"),
        ((3, 2), (3, 2), {"axis": (0, -2)}, "twice"),
        ((3, 2), (3, 2), {"axis": "time"}, "axis must be a whole number"),
        ((3, 2), (3, 2), {"dim": "time"}, "dim is for xarray"),
        ((3,), (3,), {"weights": [1]}, "weights has shape"),
        ((3,), (3,), {"weights": np.ones((3, 2))}, "weights has shape"),
        ((3, 1), (3, 1), {"weights": np.ones((3, 2))}, "weights has shape"),
        ((3, 2), (3, 2), {"weights": [1, 1]}, "weights has shape"),
        ((2, 2), (2, 2), {"weights": [1, 1], "axis": None}, "which axis it runs along"),
        ((2, 2), (2, 2), {"reference": [1, 1]}, "which axis it runs along"),
    ],
)
def test_what_does_not_fit_is_refused(y, p, options, message):
    with pytest.raises(N4mError, match=message):
        score(np.ones(y), np.ones(p), **options)


@pytest.mark.parametrize("hold", [np.asarray, np.asfortranarray, lambda x: da.from_array(x, 2)])
@pytest.mark.parametrize("axis", [0, 1, (0, 2), None])
def test_an_error_names_the_place_in_its_argument(small_tiles, hold, axis):
    ones = np.ones((3, 4, 5))
    p, weights = ones.copy(), ones[0, :, :1].copy()
    p[2, 1, 3], weights[3] = np.nan, -1
    with pytest.raises(N4mError, match=r"y_pred is missing at index \(2, 1, 3\)"):
        score(hold(ones), hold(p), axis=axis)
    with pytest.raises(N4mError, match="weights is negative at row 3;"):
        score(hold(ones), hold(ones), weights=weights, axis=axis)
    if axis != (0, 2):
        with pytest.raises(N4mError, match="y_true is missing at row 1, column 3;"):
            score(hold(p[2]), hold(ones[2]), axis=axis)


@pytest.mark.parametrize("hold", [np.asarray, lambda x: da.from_array(x, 2)])
def test_columns_without_weight_have_no_scores_in_whichever_tile(small_tiles, hold):
    y, weights = hold(np.ones((3, 6), int)), np.array([[0, 0, 0, 0, 0, 1]])
    scores = score(y, 2 * y, weights=weights, metrics="mae")
    assert scores == {"mae": [np.nan] * 5 + [1]}
    assert scores.n.tolist() == [0] * 5 + [3]
    with pytest.raises(N4mError, match="all zero"):
        score(y, y, weights=0 * weights)


@pytest.mark.parametrize(
    ("view", "options", "allowed"),
    [
        (lambda x: x, {"axis": None}, 1e5),
        (lambda x: x.T, {"axis": None, "reference": 1.5}, 1e5),
        (lambda x: x.T, {"axis": 2}, 3e6),
        (lambda x: x.transpose(1, 0, 2), {"axis": (0, 2), "weights": np.ones((200, 1, 200))}, 1e5),
        (lambda x: x, {"axis": 1}, 3e7),
        (lambda x: x, {"axis": None, "weights": np.ones((200, 1))}, 2e7),
    ],
)
def test_a_grid_is_not_copied_whole(view, options, allowed):
    x = view(np.ones((200, 200, 200)))
    tracemalloc.start()
    score(x, x, **options)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < allowed
