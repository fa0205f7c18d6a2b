"""The C library in Python's terms."""

from ._native import ffi, lib
from .errors import DTYPE_MISMATCH, SHAPE_MISMATCH, N4mError
from .fields import Fields, fields_from, fields_of, is_count, metrics_of
from .library import VERSION, call, failure, kernel, returned, this_thread
from .options import (
    DEFAULT_METRICS,
    METRICS,
    Metric,
    MetricNames,
    NanPolicy,
    Options,
    config_of,
    describe,
    has_trait,
    metrics_with,
    thread_limit,
    whole_number,
)
from .resampling import (
    DEFAULT_RESAMPLING,
    UNLABELLED,
    Progress,
    Resampling,
    bootstrap_rows,
    note_text,
)
from .rows import Columns, Doubles, Floats, Groups, Rows, Training, address_of, call_with_input
from .scoring import Sums, score_rows

__all__ = [
    "DEFAULT_METRICS",
    "DEFAULT_RESAMPLING",
    "DTYPE_MISMATCH",
    "METRICS",
    "SHAPE_MISMATCH",
    "UNLABELLED",
    "VERSION",
    "Columns",
    "Doubles",
    "Fields",
    "Floats",
    "Groups",
    "Metric",
    "MetricNames",
    "N4mError",
    "NanPolicy",
    "Options",
    "Progress",
    "Resampling",
    "Rows",
    "Sums",
    "Training",
    "address_of",
    "bootstrap_rows",
    "call",
    "call_with_input",
    "config_of",
    "describe",
    "failure",
    "ffi",
    "fields_from",
    "fields_of",
    "has_trait",
    "is_count",
    "kernel",
    "lib",
    "metrics_of",
    "metrics_with",
    "note_text",
    "returned",
    "score_rows",
    "this_thread",
    "thread_limit",
    "whole_number",
]
