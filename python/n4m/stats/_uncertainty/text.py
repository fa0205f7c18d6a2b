"""Tables of intervals as they are printed."""

from collections import Counter
from typing import Any

from n4m._shared.binding import DTYPE_MISMATCH, N4mError
from n4m._shared.binding.resampling import DEFAULT_RESAMPLING, interval_text, p_text


def p_note(text: str) -> str:
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def frame_of(table: Any) -> Any:
    """A table of results as a frame of Narwhals."""
    import narwhals.stable.v2 as nw

    frame = nw.from_native(table, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise N4mError(
            f"table must be one of score_frame or rank_models, not {type(table).__name__}",
            DTYPE_MISMATCH,
        )
    return frame.lazy().collect()


def keys_of(frame: Any) -> list[tuple[Any, ...]]:
    """For each row of a Narwhals frame of results, its group and then its prediction."""
    return list(frame[:, : frame.columns.index("prediction") + 1].iter_rows())


def p_texts(frame: Any, name: str, n_resamples: int) -> list[str]:
    """Of a column of a Narwhals frame. Holm's correction spans the predictions of one group."""
    p_values = frame.get_column(name).to_numpy().astype(float).tolist()
    if name == "p" or "prediction" not in frame.columns:
        return [p_text(p, n_resamples) for p in p_values]
    groups = [repr(key[:-1]) for key in keys_of(frame)]
    compared = Counter(group for group, p in zip(groups, p_values, strict=True) if p == p)
    return [p_text(p, n_resamples, compared[x]) for x, p in zip(groups, p_values, strict=True)]


def format_intervals(table: Any, *, n_resamples: int = DEFAULT_RESAMPLING.n_resamples) -> Any:
    """Returns a table of `score_frame` with each score and its interval as one column of text.

    Each is rounded to the second digit of half its width. P-values become text with two digits,
    or such as "< 0.0001" where `n_resamples` can show no smaller one. Other columns stay as they
    are.

    >>> import pandas as pd
    >>> format_intervals(pd.DataFrame({"rmse": [2.6687], "rmse_low": 2.2371, "rmse_high": 3.3749}))
                    rmse
    0  2.67 [2.24, 3.37]
    """
    import narwhals.stable.v2 as nw

    frame = frame_of(table)
    names = [name for name in frame.columns if isinstance(name, str)]
    p_values = {f"{x.removesuffix('_diff')}_p" for x in names if x.endswith("_diff")}
    for name in names:
        parts = [name, f"{name}_low", f"{name}_high"]
        if set(parts) <= set(frame.columns):
            columns = (frame.get_column(part).to_numpy().tolist() for part in parts)
            texts = list(map(interval_text, *columns))
            frame = frame.drop(parts[1:])
        elif name in p_values or (name == "p" and "could_be_best" in names):
            if not frame.schema[name].is_numeric():
                continue
            texts = p_texts(frame, name, n_resamples)
        else:
            continue
        column = nw.new_series(name, texts, nw.String, backend=frame.implementation)
        frame = frame.with_columns(column)
    return frame.to_native()
