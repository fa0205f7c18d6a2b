"""`score_frame` and `rank_models`: each finds the source that suits the kind of table."""

import functools
from typing import Any, Unpack

from n4m._shared.binding import N4mError
from n4m._shared.input.containers import is_dask_frame, is_instance
from n4m.stats._engine import dask_tree
from n4m.stats._engine.reducer import Reducer
from n4m.stats._tables.options import TableOptions, of_one_metric, takes_table_options
from n4m.stats._tables.query import TableQuery, check_columns


@takes_table_options
def score_frame(data: Any, y_true: Any, y_pred: Any, **options: Unpack[TableOptions]) -> Any:
    """Scores the columns of a pandas, Polars, PyArrow, DuckDB or Dask table, group by group.

    Args:
        y_true, y_pred: A column or a list of them. Two lists pair in order. The predictions of one
            target are compared on identical rows. A prediction may be `Bounds`, `Quantiles` or an
            `Ensemble` of columns, and a dict gives each a name. With None as the truth, the
            predictions are losses of your own, whose metric is "mean".
        by: A column or a level of the index, or a list of them.
        weights: A column.
        reference: A column or a number, or a list with one for each prediction.
        upper: The upper bounds of prediction intervals whose lower bounds are `y_pred`, for the
            metrics coverage, width and interval_score.
        k: A number, or a list with one for each prediction.
        mean_over: A column, or a list. Each of its groups is a series and is scored alone, and the
            result is the mean of those scores. Intervals then draw whole series.
        train: A table with the `y_true` columns, for mase and rmsse. It is matched on those columns
            of `by` and `mean_over` that it has.
        time: The column of times; an index of dates serves too. The order of the rows then does not
            matter, and intervals draw runs of consecutive times.
        cutoff: The column with the last time that each forecast could see, up to which `train`
            scales it. Each cutoff is a series, unless it is in `by`.
        confidence_level: Adds the intervals of `bootstrap`, for which the rows are held in memory.
            A cluster, a block or a baseline asks for them too, at 0.95 unless this is given.
        cluster: A column, or a list of them, that labels the rows that are drawn together.
        baseline: The prediction that the others are compared with, or a list with one for each
            target.
        block, n_resamples, seed: As for `bootstrap`. Each group is resampled by itself.
        metrics, season, nan_policy, threads: As for `score`.

    Returns:
        A frame with a row for each group and prediction: the `by` columns, `target` if `y_true` is
        a list, `prediction`, `n`, `n_omitted` and the metrics. A mean over series adds `n_series`.
        Groups are sorted by key, a missing key last, and predictions are in the order given. The
        frame is of the kind of `data`; Dask gives pandas, and DuckDB and Arrow's datasets and
        readers give an Arrow table.

        With intervals, rmse is followed by `rmse_low` and `rmse_high`, and so is each metric. A
        baseline adds the results of `compare`: `rmse_diff`, `rmse_diff_low`, `rmse_diff_high` and
        `rmse_p`, which has Holm's correction across the predictions of one group and target.

    >>> import pandas as pd
    >>> data = pd.DataFrame({"site": ["a", "a", "b"], "y": [1, 2, 3], "p": [2, 3, 7]})
    >>> score_frame(data, "y", "p", by="site", metrics="mae")
      site prediction  n  n_omitted  mae
    0    a          p  2          0  1.0
    1    b          p  1          0  4.0
    """
    return _table(data, y_true, y_pred, options, ranks=False)


@takes_table_options
def rank_models(
    data: Any,
    y_true: Any,
    y_pred: Any,
    *,
    metric: str | None = None,
    **options: Unpack[TableOptions],
) -> Any:
    """Ranks several predictions by one metric, and says which of them could be the best.

    The arguments are those of `score_frame`, with one `metric` in place of `metrics` and without a
    baseline. That is rmse by default, or crps, wis or mean where those are.

    Returns:
        A frame with the best first: `prediction`, `rank`, the counts, the score with its interval,
        `p` and `could_be_best`. The last is the model confidence set of Hansen, Lunde and Nason
        (2011): at the confidence level, it holds every model that is truly best. `p` is its
        p-value. With `mean_over`, `win_rate` is the chance that a model beats another on a series.

    >>> import pandas as pd
    >>> data = pd.DataFrame({"y": range(30)})
    >>> data = data.assign(a=data.y * 1.5, b=data.y + data.y % 3)
    >>> rank_models(data, "y", ["a", "b"])[["prediction", "rank", "could_be_best"]]
      prediction  rank  could_be_best
    0          b     1           True
    1          a     2          False
    """
    return _table(data, y_true, y_pred, of_one_metric(options, metric), ranks=True)


def _table(data: Any, y_true: Any, y_pred: Any, options: TableOptions, ranks: bool) -> Any:
    from n4m.stats._tables import chunks, kinds, layout  # these import Narwhals
    from n4m.stats._tables.training import further_columns, training_of

    data = kinds.opened(data, "data")
    present = kinds.names_in(data)
    query = _query(y_true, y_pred, options, present, ranks)
    check_columns(wanted := query.columns(), present, "data")
    training, like = None, data
    if (train := options.get("train")) is not None:
        of_train = kinds.names_in(train := kinds.opened(train, "train"))
        check_columns(query.training_columns(), of_train, "train")
        train = kinds.whole(train, [*query.training_columns(), *further_columns(query, of_train)])
        training = training_of(query, train, present)

    if kinds.is_in_memory(data):
        reducer = Reducer(query.job, chunks.chunk_of(query, data, is_alone=True))
    elif is_dask_frame(data):
        make = functools.partial(chunks.chunk_of, query)
        partitions = kinds.needed(data, wanted).to_delayed()
        reducer = dask_tree.reducer_of(query.job, ((make, [each]) for each in partitions))
    else:
        reducer = Reducer(query.job)
        for like in kinds.batches(data, wanted):
            try:
                chunk = chunks.chunk_of(query, like, is_batch=True)
            except N4mError as error:
                raise error.after(reducer.n_rows) from None
            reducer.add(chunk)
    table = layout.result_table(query, reducer.fields(training), like)
    return table.lazy() if is_instance(data, "polars", "LazyFrame") else table


def _query(
    y_true: Any, y_pred: Any, options: TableOptions, present: Any, ranks: bool
) -> TableQuery:
    try:
        return TableQuery.checked(y_true, y_pred, options, present, ranks)
    except N4mError as error:
        if error.argument != "y_train":
            raise
        message = f"{error.metric} needs train, a table of the series that the model was trained on"
        raise N4mError(message, kind=error.kind, argument="train") from None
