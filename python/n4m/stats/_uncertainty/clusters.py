"""The clusters of arrays, whose labels come in any container."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from n4m._shared.binding import SHAPE_MISMATCH, N4mError
from n4m._shared.input.arguments import Arguments
from n4m._shared.input.axes import Axes
from n4m._shared.input.containers import is_dask_frame, native
from n4m._shared.input.keys import Keys
from n4m._shared.input.labelling import Labelling
from n4m._shared.input.labels import check_agreement, labels_of


def clusters_of(cluster: Any, arguments: Arguments, axes: Axes) -> Labelling:
    """For one reduced axis, with at least one row."""
    keys = _as_keys(cluster, axes.size(axes.reduced))
    labels = {name: labels_of(x, name).moved(axes.spanned(name)) for name, x in arguments.items()}
    along = labels_of(cluster, "cluster").moved({0: axes.reduced[0]})
    check_agreement({**labels, "cluster": along._replace(unit=None)})
    return Labelling.of(keys, "cluster")


def _as_keys(cluster: Any, n_rows: int) -> Keys:
    """A vector of labels in any container, or a table of them."""
    import pandas as pd
    import pyarrow as pa

    cluster = cluster.compute() if is_dask_frame(cluster) else native(cluster)
    if isinstance(cluster, pa.Array):
        cluster = pa.chunked_array([cluster])
    elif isinstance(cluster, list | tuple):
        cluster = np.fromiter(cluster, object)
    keys = nw.from_native(cluster, eager_only=True, allow_series=True, pass_through=True)
    if not isinstance(keys, nw.Series | nw.DataFrame):
        if (values := np.asanyarray(cluster)).ndim not in (1, 2):
            raise N4mError(
                "cluster must have a label for each row; score_frame takes the name of a column",
                SHAPE_MISMATCH,
            )
        # pandas would turn masked integers into floats, which may round.
        kind = object if np.ma.is_masked(values) else values.dtype.newbyteorder("=")
        keys = nw.from_native(pd.DataFrame(values.astype(kind)))
    if len(keys) != n_rows:
        raise N4mError(f"cluster has {len(keys)} labels for {n_rows} rows", SHAPE_MISMATCH)
    return [keys] if isinstance(keys, nw.Series) else list(keys.iter_columns())
