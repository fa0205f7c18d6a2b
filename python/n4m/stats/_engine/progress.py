"""A progress bar, on a terminal."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def progress_bar(**settings: Any) -> Iterator[Any]:
    from tqdm import tqdm

    is_watched = sys.stderr is not None and sys.stderr.isatty()
    with tqdm(leave=False, disable=not is_watched, **settings) as bar:
        yield bar
