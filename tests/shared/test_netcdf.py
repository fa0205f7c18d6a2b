"""netCDF data scores as netCDF4 reads it by default, or is a question."""

import netCDF4
import numpy as np
import pytest
import xarray as xr

from n4m.stats import N4mError, score

P = [1.0, 2.0, 3.0, 4.0]
PACKED = {"scale_factor": 0.01, "add_offset": 20.0}


def written(folder, kind, stored, **attributes):
    """The cells after those that are `stored` are never written."""
    with netCDF4.Dataset(path := folder / "file.nc", "w") as file:
        file.createDimension("x", 4)
        variable = file.createVariable("v", kind, "x")
        variable.setncatts(attributes)
        variable.set_auto_maskandscale(False)
        variable[: len(stored)] = stored
    return path


def readings(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        yield file["v"]
        assert (file["v"].mask, file["v"].scale) == (False, False)
    for options in {}, {"mask_and_scale": False}, {"chunks": {"x": 2}}:
        with xr.open_dataset(path, **options) as file:
            yield file.v


@pytest.mark.parametrize(
    ("kind", "stored", "attributes"),
    [
        ("f4", [1, 2, 5], {}),
        ("f8", [1, 2, 5], {}),
        ("i2", [1, 2, 5], {}),
        ("i2", [100, -32766, 500], PACKED),
        ("i1", [1, 2, -56, 4], {"_Unsigned": "true"}),
        ("i2", [0, 1, 2, 500], PACKED | {"valid_range": np.int16([0, 500])}),
        ("i2", [0, 1, 2, 500], PACKED | {"valid_range": np.float32([19.5, 25.5])}),
        ("f4", [0.1, 1, 2, 5], {"valid_min": np.float32(0.1)}),
    ],
)
@pytest.mark.filterwarnings("ignore:WARNING. valid_range")
def test_every_reading_gives_the_score_of_netcdf4(tmp_path, kind, stored, attributes):
    with netCDF4.Dataset(path := written(tmp_path, kind, stored, **attributes)) as file:
        expected = score(file["v"][:], P, nan_policy="omit")
    assert expected.n == len(stored)
    assert all(score(x, P, nan_policy="omit") == expected for x in readings(path))


@pytest.mark.parametrize(
    "attributes", [{"valid_range": [0.0, 9.0]}, {"valid_max": 9.0}, {"valid_min": 2.0}]
)
def test_a_value_outside_the_valid_range_is_masked_or_a_question(tmp_path, attributes):
    every = readings(written(tmp_path, "f8", [1, 2, 3, 99], **attributes))
    assert score(next(every), P, nan_policy="omit").n_omitted == 1
    for array in every:
        with pytest.raises(N4mError, match=r"'v' has .*, outside the range"):
            score(array, P, nan_policy="omit")


def test_what_may_be_unpacked_already_is_a_question():
    raw = xr.DataArray([100, 200, 300, 400], attrs=PACKED)
    by_hand = (raw * raw.scale_factor + raw.add_offset).assign_attrs(PACKED)
    with pytest.raises(N4mError, match="may be unpacked already"):
        score(by_hand, P)
    assert score(by_hand.drop_attrs(), P) == score(raw, P)
    assert score(xr.DataArray(P, attrs={"scale_factor": 1.0}), P).rmse == 0
