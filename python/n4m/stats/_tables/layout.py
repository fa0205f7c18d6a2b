"""The table of results: a row for each group and pair."""

from typing import Any

import numpy as np

from n4m._shared.binding import N4mError
from n4m.stats._engine.reducer import Reduced
from n4m.stats._tables import kinds
from n4m.stats._tables.query import TableQuery
from n4m.stats._uncertainty import telling


def result_table(query: TableQuery, reduced: Reduced, like: Any) -> Any:
    fields, keys = reduced
    if query.job.resampling:
        telling.warn_of_table(fields)
    names = {"target": [pair.y_true for pair in query.pairs]} if query.names_targets else {}
    names["prediction"] = [pair.y_pred.name for pair in query.pairs]
    shown, ranks = fields.shown(), fields.names("rank")
    if keys is None and not ranks:
        return kinds.table_of(names | shown, like)
    for name in {*names, *shown}.intersection(query.by):
        raise N4mError(f"the by column {name!r} has the name of a result column; rename it")
    group, pair = np.divmod(np.arange(len(fields["n"])), len(query.pairs))
    for rank in ranks:
        targets = list(dict.fromkeys(truths := [each.y_true for each in query.pairs]))
        order = np.lexsort((fields[rank], np.take([*map(targets.index, truths)], pair), group))
        group, pair, shown = group[order], pair[order], {x: shown[x][order] for x in shown}
        if not np.isnan(shown[rank]).any():
            shown[rank] = shown[rank].astype(np.int64)
    of_pairs = kinds.keys_in(kinds.table_of(names, like), names)
    labels = [*(x[group] for x in keys or ()), *(x[pair] for x in of_pairs)]
    return kinds.table_of(dict(zip([*query.by, *names], labels, strict=True)) | shown, like)
