"""The one error of bad input."""

from typing import Any

from ._native import lib

SHAPE_MISMATCH: int = lib.N4M_ERR_SHAPE_MISMATCH
DTYPE_MISMATCH: int = lib.N4M_ERR_DTYPE_MISMATCH


class N4mError(ValueError):
    """Input that cannot be scored.

    Attributes:
        status: The status of the C library.
        kind: What is wrong: "missing", "infinite", "inexact", "negative", "crossed",
            "no_rows", "zero_weights", "unknown_metric", "cannot_stream", "no_weighted_form",
            "needs_argument", "wrong_prediction", "level" or "other".
        argument: The name of the argument at fault, or None.
        metric: The metric that the input does not allow, or None.
        row, column: The position of the value at fault, from 0, or None.
        member, level: Which member of a forecast that is, and the level of a quantile, or None.

    >>> from n4m.stats import N4mError, score
    >>> try:
    ...     score([1, 2], [1, None])
    ... except N4mError as error:
    ...     print(error.kind, error.argument, error.row)
    missing y_pred 1
    """

    metric: str | None = None
    member: int | None = None
    level: float | None = None

    def __init__(
        self,
        message: str,
        status: int = lib.N4M_ERR_INVALID_ARGUMENT,
        row: int | None = None,
        *,
        column: int | None = None,
        kind: str = "other",
        argument: str | None = None,
        problem: str = "",
        advice: str = "",
    ) -> None:
        super().__init__(message)
        self.status, self.kind, self.argument = status, kind, argument
        self.row, self.column = row, column
        self._subject, self._problem, self._advice = argument, problem, advice

    @classmethod
    def about(
        cls,
        argument: str,
        problem: str,
        advice: str,
        *,
        row: int | None = None,
        column: int | None = None,
        kind: str = "other",
        status: int = lib.N4M_ERR_INVALID_ARGUMENT,
    ) -> "N4mError":
        """The error "ARGUMENT PROBLEM at row R, column C; ADVICE", which can be reworded."""
        parts = cls(
            "",
            status,
            row,
            column=column,
            kind=kind,
            argument=argument,
            problem=problem,
            advice=advice,
        )
        return parts.reworded()

    def reworded(
        self,
        *,
        argument: str | None = None,
        subject: str | None = None,
        row: int | None = None,
        column: Any = ...,
        place: str | None = None,
        advice: str | None = None,
        is_final: bool = False,
    ) -> "N4mError":
        """The same error in a caller's terms. One that was not made of parts stays as it is.

        `subject` is what the message calls the argument with its column, and `place` its words for
        the position. A `column` of None drops the column. One that `is_final` has no parts.
        """
        if not self._problem:
            return self
        row = self.row if row is None else row
        column = self.column if column is ... else column
        subject, argument = subject or argument or self._subject, argument or self.argument
        advice = advice or self._advice
        if place is None and row is not None:
            place = f"row {row}" + f", column {column}" * (
                column is not None and subject == argument
            )
        if place and self.member is not None:
            place += f", member {self.member}" if self.level is None else f", level {self.level}"
        error = N4mError(
            f"{subject} {self._problem}{f' at {place}' if place else ''}; {advice}",
            self.status,
            row,
            column=column,
            kind=self.kind,
            argument=argument,
            problem="" if is_final else self._problem,
            advice=advice,
        )
        error._subject, error.member, error.level = subject, self.member, self.level
        return error

    def after(self, n_rows: int) -> "N4mError":
        """The same error, if so many rows come before those that it counts."""
        return self.reworded(row=n_rows + self.row) if n_rows and self.row is not None else self
