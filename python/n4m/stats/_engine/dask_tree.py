"""Reduces the partitions of a Dask collection, as a tree of merges.

An error is passed along, not raised, so that the first faulty row wins every time.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from n4m._shared.binding import N4mError
from n4m._shared.extras import import_extra
from n4m.stats._engine.chunk import Chunk
from n4m.stats._engine.reducer import Job, Reducer

_FAN_IN = 16


def task(name: str, function: Callable[..., Any], *inputs: Any) -> Any:
    """Delayed inputs are computed first. Anything else belongs in the function."""
    delayed = import_extra("dask", "dask").delayed
    return delayed(functools.partial(_attempted, function), name=f"n4m-{name}")(*inputs)


def _attempted(function: Callable[..., Any], *inputs: Any) -> Any:
    try:
        return function(*inputs)
    except N4mError as error:
        return error


def tree(job: Job, partitions: Iterable[tuple[Callable[..., Chunk], Sequence[Any]]]) -> Any:
    """A delayed reducer. Each partition is a function that makes its chunk, and delayed inputs."""
    job = job._replace(threads=job.threads or 1)  # Dask has the other cores
    tasks = [task("sums", functools.partial(_leaf, job, make), *x) for make, x in partitions]
    merged = functools.partial(_merged, job)
    while len(tasks) > 1:
        starts = range(0, len(tasks), _FAN_IN)
        tasks = [task("merge", merged, *tasks[i : i + _FAN_IN]) for i in starts]
    return tasks[0]


def _leaf(job: Job, make: Callable[..., Chunk], *inputs: Any) -> Reducer:
    return Reducer(job, make(*inputs)).compact()


def _merged(job: Job, *parts: Reducer | N4mError) -> Reducer:
    sound: list[Any] = list(itertools.takewhile(lambda x: isinstance(x, Reducer), parts))
    total = Reducer(job).merge(sound)
    for error in parts:
        if isinstance(error, N4mError):
            total.refuse_faults()
            raise error.after(total.n_rows)
    return total.compact()


def raised(value: Any) -> Any:
    if isinstance(value, N4mError):
        raise value
    return value


def computed(*tasks: Any) -> list[Any]:
    return [raised(value) for value in import_extra("dask", "dask").compute(*tasks)]


def reducer_of(
    job: Job, partitions: Iterable[tuple[Callable[..., Chunk], Sequence[Any]]]
) -> Reducer:
    """The same, computed. It finishes here, with all the threads of the job."""
    return Reducer(job).merge(computed(tree(job, partitions)))
