"""Arrays that C can read in place, and their description for it."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib
from .errors import SHAPE_MISMATCH, N4mError
from .series import Series

Doubles: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.floating[Any]]


# An array of shape (n, m), or (n, 1) to serve every column; or a list of m arrays of shape (n,).
# Only doubles may repeat one row through a stride of 0. C also reads int64 and int32.
Columns: TypeAlias = Floats | list[Floats]


class Groups(NamedTuple):
    codes: NDArray[np.int32]  # contiguous
    size: int


class Training(NamedTuple):
    """With groups, `codes` numbers them as the rows' `Groups` does."""

    values: Columns
    codes: NDArray[np.int32] | None = None


class Forecast(NamedTuple):
    """A n4m_stats_forecast_t. Without levels it is an ensemble.

    `members` has the shape (n, M) or (n, m, M), or is a list of M arrays of shape (n,) or (n, m).
    """

    members: Floats | list[Floats]
    levels: tuple[float, ...] | None = None

    @property
    def shape(self) -> tuple[int, int, int]:
        """Rows, columns and members."""
        x = self.members
        n, *columns, size = (*x[0].shape, len(x)) if isinstance(x, list) else x.shape
        return n, columns[0] if columns else 1, size

    @property
    def bits(self) -> int:
        """What it adds to the n4m_stats_with_t of a call."""
        return int(lib.n4m_stats_forecast_with(self.shape[2], self._levels()))

    def _levels(self) -> Any:
        if self.levels is None:
            return ffi.NULL
        if len(self.levels) != self.shape[2]:
            raise N4mError(
                f"there are {len(self.levels)} levels for {self.shape[2]} quantiles",
                SHAPE_MISMATCH,
                argument="y_pred",
            )
        return ffi.new("double[]", tuple(self.levels))

    def described(self) -> tuple[int, Any, Any]:
        x, size = self.members, self.shape[2]
        if isinstance(x, list) or size == 0:
            views = [_view(member) for member in x[:size]]
        else:
            start, *rest = _view(x[..., 0])
            bytewise = ffi.cast("char *", start)
            views = [(bytewise + k * x.strides[-1], *rest) for k in range(size)]  # type: ignore[misc]
        return size, ffi.new("n4m_stats_array_t[]", views), self._levels()


class Rows(NamedTuple):
    """A n4m_stats_input_t, but for its groups."""

    y_true: Columns | None  # without it, y_pred has losses
    y_pred: Columns | None
    weights: Floats | None = None
    reference: Columns | None = None
    y_upper: Columns | None = None
    training: Training | None = None
    targets: Groups | None = None  # of the columns
    ks: tuple[int, ...] | None = None
    series: Series | None = None
    forecasts: Sequence[Forecast] = ()  # in place of y_pred: one for all columns, or one for each

    @property
    def arrays(self) -> dict[str, Columns]:
        """Those with a value for each row."""
        every = zip(self._fields, self[:5], strict=False)
        return {name: x for name, x in every if x is not None}

    @property
    def n_rows(self) -> int:
        if self.forecasts:
            return self.forecasts[0].shape[0]
        return _shape(next(iter(self.arrays.values())))[0]

    @property
    def n_columns(self) -> int:
        widths = [_shape(x)[1] for x in self.arrays.values()]
        return max(len(self.forecasts), *widths, *(x.shape[1] for x in self.forecasts))

    @property
    def bits(self) -> int:
        """The n4m_stats_with_t of a call with them."""
        bits = bits_of([*self.arrays, *["y_train"] * (self.training is not None)])
        for forecast in self.forecasts:
            bits |= forecast.bits
        return bits


_WITH = {
    "weights": lib.N4M_STATS_WITH_WEIGHTS,
    "reference": lib.N4M_STATS_WITH_REFERENCE,
    "y_upper": lib.N4M_STATS_WITH_UPPER,
    "y_train": lib.N4M_STATS_WITH_TRAINING,
    "quantile": lib.N4M_STATS_WITH_QUANTILES,
    "members": lib.N4M_STATS_WITH_ENSEMBLE,
}


def bits_of(roles: Collection[str]) -> int:
    """Of a call with arrays in these roles."""
    bits: int = 0 if "y_true" in roles else lib.N4M_STATS_WITH_NO_TRUTH
    return bits | sum(bit for role, bit in _WITH.items() if role in roles)


_DTYPES: dict[Any, int] = {
    np.dtype(np.float64): lib.N4M_STATS_FLOAT64,
    np.dtype(np.float32): lib.N4M_STATS_FLOAT32,
    np.dtype(np.int64): lib.N4M_STATS_INT64,
    np.dtype(np.int32): lib.N4M_STATS_INT32,
}
_INPUT_BYTES = ffi.sizeof("n4m_stats_input_t")

# The field of the input that takes a list in place of an array.
_AS_LIST = {
    "y_true": "truths",
    "y_pred": "predictions",
    "reference": "references",
    "y_upper": "uppers",
    "y_train": "trainings",
}


def _shape(x: Columns) -> tuple[int, ...]:
    return (len(x[0]), len(x)) if isinstance(x, list) else x.shape


def _view(array: Floats) -> tuple[Any, int, int, int]:
    row_stride = array.strides[0] if len(array) > 1 else array.itemsize
    return (
        ffi.cast("void *", array.ctypes.data),
        row_stride,
        array.strides[1] if array.ndim > 1 and array.shape[1] > 1 else 0,
        _DTYPES[array.dtype] if row_stride or array.dtype != np.float64 else lib.N4M_STATS_CONSTANT,
    )


def address_of(codes: NDArray[np.int32] | None) -> Any:
    return ffi.NULL if codes is None else ffi.from_buffer("int32_t[]", codes)


def call_with_input(function: Any, rows: Rows, groups: Groups | None) -> Any:
    """Returns function(a n4m_stats_input_t), which is good only during that call."""
    arrays = rows.arrays
    parts: dict[str, Any] = {"n_rows": rows.n_rows, "n_columns": rows.n_columns}
    if rows.training is not None:
        arrays["y_train"], codes = rows.training
        parts |= {"n_train": _shape(arrays["y_train"])[0], "train_groups": address_of(codes)}
    for name, x in arrays.items():
        if isinstance(x, list):
            parts[_AS_LIST[name]] = ffi.new("n4m_stats_array_t[]", list(map(_view, x)))
        else:
            parts[name] = _view(x)
    for name, coded in ("groups", groups), ("targets", rows.targets):
        if coded is not None:
            parts |= {name: address_of(coded.codes), f"n_{name}": coded.size}
    if rows.ks is not None:
        parts["ks"] = ffi.new("int64_t[]", rows.ks)
    if rows.series is not None:
        parts["series"] = rows.series.described()
    forecasts = [forecast.described() for forecast in rows.forecasts]  # which own their memory
    if forecasts:
        parts["forecasts"] = ffi.new("n4m_stats_forecast_t[]", forecasts)
        parts["n_forecasts"] = len(forecasts)
    return function(ffi.new("n4m_stats_input_t *", parts | {"struct_size": _INPUT_BYTES}))
