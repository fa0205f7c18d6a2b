"""Labels, masks and units are never ignored, however they arrive."""

import contextlib

import astropy.units as astropy_units
import dask.array as da
import netCDF4
import numpy as np
import pandas as pd
import pint
import polars as pl
import pytest
import xarray as xr
from astropy.utils.masked import Masked

from n4m.stats import Accumulator, N4mError, regression_scores, score

PINT = pint.UnitRegistry()
ERRORS = xr.DataArray([[1, 3], [2, 4]], coords={"time": [2001, 2002], "lat": [0, 60]})
ZEROS = 0 * ERRORS
WEIGHTS = xr.DataArray([1, 0.5], coords={"lat": [0, 60]})


def test_xarray_is_matched_by_dimension_name():
    assert score(ERRORS, ERRORS.T).rmse.values.tolist() == [0, 0]
    assert score(ERRORS, ERRORS.T, dim=...).rmse == 0
    assert score(ZEROS, ERRORS, dim="lat") == score(ZEROS, ERRORS.T, axis=1)


@pytest.mark.parametrize("weights", [WEIGHTS, WEIGHTS.to_series()])
def test_weights_fall_on_the_dimension_of_their_name(weights):
    assert score(ZEROS, ERRORS, weights=weights).mae.values.tolist() == [1.5, 3.5]
    assert score(ZEROS, ERRORS, weights=weights, dim=["time", "lat"]).mae == 13 / 6


def test_scores_of_xarray_are_labelled():
    models = xr.concat([ERRORS, 2 * ERRORS], pd.Index(["a", "b"], name="model"))
    truth = ZEROS.assign_coords(zone=("lat", ["hot", "cold"]), leap=("time", [0, 0]))
    scores = score(truth, models, dim="time", metrics="mae")
    expected = abs(truth - models).mean("time").rename("mae")
    xr.testing.assert_identical(scores.mae, expected)
    assert scores.n.sel(model="a", lat=60) == 2
    assert scores.to_frame()["mae"].equals(expected.to_series())


def test_a_stacked_dimension_keeps_its_levels():
    grid = xr.DataArray(np.arange(8).reshape(2, 2, 2), dims=["t", "x", "y"]).stack(at=["x", "y"])
    table = score(0 * grid, grid).to_frame()
    assert (table.index.names, table.loc[(1, 0), "mae"]) == (["x", "y"], 4)


def test_a_dask_backed_grid_is_summed_chunk_by_chunk(monkeypatch):
    grid = xr.DataArray(
        np.random.default_rng(0).normal(size=(6, 2)), {"time": range(6), "lat": [0, 60]}
    )
    expected = score(grid, grid**2, weights=WEIGHTS)
    monkeypatch.setattr(da.Array, "__array__", lambda *_, **__: pytest.fail("it was gathered"))
    scores = score(grid.chunk(time=4), (grid**2).T.chunk(lat=1), weights=WEIGHTS)
    xr.testing.assert_identical(scores.r2, expected.r2)


LINE = xr.DataArray([1, 2, 4], coords={"lat": [10, 20, 30]})
CURVED = xr.DataArray([1, 2, 4], {"lon": ("x", [10, 20, 30])}, "x")


@pytest.mark.parametrize(
    ("y", "p", "options", "message"),
    [
        (LINE, LINE[::-1], {}, "different coordinates along 'lat'"),
        (LINE, LINE[::-1].to_series(), {}, "different coordinates along 'lat'"),
        (LINE.to_series(), LINE[::-1], {}, "different coordinates along 'lat'"),
        (CURVED, CURVED[::-1], {}, "different coordinates 'lon'"),
        (ERRORS, ERRORS.to_pandas()[[60, 0]], {}, "different coordinates along 'lat'"),
        (ERRORS, ERRORS, {"weights": WEIGHTS[::-1]}, "weights have different coordinates"),
        (ERRORS, ERRORS, {"weights": WEIGHTS.rename(lat="y")}, "weights has the dimensions"),
        (ERRORS, ERRORS.rename(lat="y"), {}, "dimensions differ"),
        (ERRORS, ERRORS[:, :1], {}, "same length along 'lat'"),
        (ERRORS, ERRORS[0], {}, "y_pred has no dimension 'time'"),
        (ERRORS, ERRORS, {"dim": "lon"}, "not among the dimensions"),
        (ERRORS, ERRORS, {"dim": "lat", "axis": 1}, "in place of axis"),
        (ERRORS.to_dataset(name="t"), ERRORS, {}, "y_pred is no Dataset"),
    ],
)
def test_xarray_that_disagrees_is_refused(y, p, options, message):
    with pytest.raises(N4mError, match=message):
        score(y, p, **options)


@pytest.fixture
def netcdf(tmp_path):
    with netCDF4.Dataset(tmp_path / "data.nc", "w") as file:
        file.createDimension("t", 3)
        file.createDimension("x", 3)
        packed = file.createVariable("y", "i2", ["t"], fill_value=-999)
        packed.scale_factor, packed.units = 0.5, "km"
        packed[:] = np.ma.masked_equal([1, 0, 3], 0)
        file.createVariable("tx", "f8", ["t", "x"])[:] = np.eye(3)
        file.createVariable("xt", "f8", ["x", "t"])[:] = np.eye(3)
        yield file


def test_a_mask_counts_however_it_arrives(netcdf):
    masked = np.ma.masked_equal([1.0, -999, 3], -999)
    raw = xr.DataArray([2, -999, 6], attrs={"_FillValue": -999, "scale_factor": 0.5})
    for y in (
        netcdf["y"],
        Masked(masked.data, masked.mask),
        Masked(masked.data * astropy_units.km, masked.mask),
        PINT.Quantity(masked, "km"),
        da.from_array(masked, 2),
        list(masked),
        raw,
    ):
        with pytest.raises(N4mError, match="y_true is missing at row 1"):
            score(y, [2, 2, 4])
        assert score(y, [2, 2, 4], nan_policy="omit").to_frame().values.tolist() == [
            [2, 1, 1, 1, 0]
        ]
    for y in ([[netcdf["y"]]], [[masked]], [[list(masked)]]):
        assert score(y, np.ones((1, 1, 3)), axis=None, nan_policy="omit").n == 2


def test_netcdf_variables_have_dimensions_and_units(netcdf):
    with pytest.raises(N4mError, match="'x' is axis 1 of y_true"):
        score(netcdf["tx"], netcdf["xt"])
    with pytest.raises(N4mError, match="different units"):
        score(netcdf["y"], [1, 2, 3] * astropy_units.m)


def test_the_coordinates_in_a_netcdf_file_are_compared(tmp_path):
    days = xr.date_range("2000-02-27", periods=3, calendar="noleap", use_cftime=True)
    grid = xr.DataArray(np.eye(3), {"time": days, "lat": np.float32([0.1, 0.2, 0.3])}, name="v")
    usual = grid.assign_coords(time=pd.date_range("2000-02-27", periods=3))
    for name, x in {"grid": grid, "flipped": grid[:, ::-1], "usual": usual}.items():
        x.to_netcdf(tmp_path / name)
    with contextlib.ExitStack() as files:
        on_disk = {x.name: files.enter_context(netCDF4.Dataset(x))["v"] for x in tmp_path.iterdir()}
        assert score(on_disk["grid"], grid, axis=None).rmse == 0
        assert score(usual, on_disk["usual"], axis=None).rmse == 0
        for truth in (grid, on_disk["grid"]):
            for other, dim in ("flipped", "lat"), ("usual", "time"):
                with pytest.raises(N4mError, match=f"different labels along '{dim}'"):
                    score(truth, on_disk[other])
    other_calendar = xr.date_range("2000-02-27", periods=3, calendar="360_day", use_cftime=True)
    for other in (usual, grid.assign_coords(time=other_calendar)):
        with pytest.raises(N4mError, match="different coordinates along 'time'"):
            score(grid, other)


def test_a_bare_xarray_variable_is_matched_by_name():
    assert score(ERRORS.variable, ERRORS.T.variable).rmse.values.tolist() == [0, 0]


def test_a_reduced_dimension_that_the_truth_lacks_is_named():
    with pytest.raises(N4mError, match="y_true has no dimension 'model', which is reduced"):
        score(ZEROS, ERRORS.expand_dims(model=2), dim=...)


def test_batches_must_be_scores_of_the_same_things():
    table = pd.DataFrame({"fat": [1], "water": [2], "ash": [3]})
    zoned = ERRORS.assign_coords(zone=("lat", ["hot", "cold"]))
    for first, second, message in [
        (table[["fat", "water"]], table[["ash", "water"]], "different labels"),
        (ERRORS.drop_vars("lat"), ERRORS.drop_vars("lat").rename(lat="x"), "'lat' and 'x'"),
        (zoned, zoned.assign_coords(zone=("lat", ["wet", "dry"])), "coordinates 'zone'"),
    ]:
        sums = Accumulator().update(first, first)
        before = sums.to_bytes()
        with pytest.raises(N4mError, match=message):
            sums.update(second, second)
        assert sums.to_bytes() == before
    lone = Accumulator().update(table[["fat"]], table[["fat"]]).update(*[table[["ash"]]] * 2)
    assert lone.result().n == 2


def test_scores_of_batches_keep_only_the_scalar_coordinates_that_all_share():
    sums = Accumulator()
    for year in (0, 1, 0):
        sums.update(ZEROS[year].assign_coords(height=2), ERRORS[year], dim=[])
    assert set(sums.result().mae.coords) == {"lat", "height"}


@pytest.mark.parametrize("hold", [pd.Series, lambda x, dates: xr.DataArray(x, {"t": dates})])
def test_a_training_series_with_dates_is_taken_in_their_order(hold):
    train = hold([1, 3, 2, 6], pd.date_range("2020", periods=4))
    for ordered in (train, train[::-1]):
        assert score([5, 7], [6, 6], metrics="mase", y_train=ordered).mase == 3 / 7
    shuffled = hold([2, 1, 6, 3], pd.date_range("2020", periods=4)[[2, 0, 3, 1]])
    assert score([5, 7], [6, 6], metrics="mase", y_train=shuffled).mase == 3 / 7


def test_regression_scores_takes_no_candidates():
    with pytest.raises(N4mError, match="the input has 2 columns"):
        regression_scores([[1], [2]], [[1, 5], [2, 6]])


WITH_UNIT = {
    "pint": lambda values, unit: PINT.Quantity(np.array(values, float), unit),
    "astropy": astropy_units.Quantity,
    "xarray attribute": lambda values, unit: xr.DataArray(values, attrs={"units": unit}),
    "xarray of pint": lambda values, unit: xr.DataArray(PINT.Quantity(np.array(values), unit)),
    "list": lambda values, unit: [astropy_units.Quantity(x, unit) for x in values],
}


@pytest.mark.parametrize("hold", WITH_UNIT.values(), ids=WITH_UNIT)
def test_different_units_are_an_error(hold):
    km, m = hold([1, 2, 3], "km"), hold([1000, 2000, 3000], "m")
    for call in (
        lambda: score(km, m),
        lambda: score(km, km, reference=m),
        lambda: regression_scores(km, m),
        lambda: Accumulator().update(km, km).update(m, m),
    ):
        with pytest.raises(N4mError, match="different units"):
            call()
    assert score(km, hold([2, 3, 4], "km"), weights=m).mae == score(km, [2, 3, 4]).mae == 1


def test_a_list_is_checked_item_by_item():
    a, b = pd.Series([1, 2], name="a"), pd.Series([3, 5], name="b")
    assert score([a, b], [a + 1, b + 2], axis=1).to_frame()["mae"].to_dict() == {"a": 1, "b": 2}
    for y, p, message in [
        ([a, b], [a[::-1], b[::-1]], "different indexes"),
        ([a, b[::-1]], np.ones((2, 2)), r"y_true\[1\] have different indexes"),
        ([a, b], [b, a], "different orders"),
        ([LINE], [LINE[::-1]], "different indexes"),
        ([1 * astropy_units.km, 1 * astropy_units.m], [1, 1], "different units"),
        ([a, a[:1]], [a, a], "differ in shape"),
    ]:
        with pytest.raises(N4mError, match=message):
            score(y, p)


@pytest.mark.parametrize("hold", [pl.Series, lambda rows: pl.Series(rows).to_arrow()])
def test_structs_are_tables(hold):
    y = hold([{"a": 1, "b": 10}, None, {"a": 2, "b": 20}])
    assert score(y, [[2, 13], [0, 0], [3, 23]], nan_policy="omit").mae.tolist() == [1, 3]
    with pytest.raises(N4mError, match="different orders"):
        score(y, hold([{"b": 10, "a": 1}] * 3))


def test_weights_across_columns_must_have_their_labels():
    y = pd.DataFrame({"a": [0], "b": [0]}, index=["first"])
    weights = pd.Series({"a": 3, "b": 1})
    assert score(y, y + np.array([1, 5]), weights=weights, axis=1).to_frame().mae["first"] == 2
    with pytest.raises(N4mError, match="different indexes"):
        score(y, y, weights=weights[::-1], axis=1)


def test_column_names_are_compared_in_linear_time():
    class Name(str):
        comparisons = 0
        __hash__ = str.__hash__

        def __eq__(self, other):
            Name.comparisons += 1
            return str.__eq__(self, other)

    y, p = ([pd.Series([1.0], name=Name(f"{letter}{i}")) for i in range(200)] for letter in "yp")
    assert score(y, p, axis=1).mae.shape == (200,)
    assert Name.comparisons < 1000
