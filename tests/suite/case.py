"""A case, and the lines of text in which it and its outcome travel to other languages."""

import struct
from dataclasses import dataclass


def to_hex(x):
    return struct.pack(">d", x).hex()


def from_hex(text):
    return struct.unpack(">d", bytes.fromhex(text))[0]


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """`call` is one of:

    score       the general entry point
    libn4m      n4m_stats_regression_scores
    accumulate  an accumulator for each piece between the `cuts`, each stored and opened again, all
                merged last to first, and the total merged with itself `doublings` times;
                without cuts, C skips the storing
    fit         the array functions of n4m.fit, with y as the residuals too (Python and JS only)
    """

    y: list | None  # without it, p has losses
    p: list | None
    call: str = "score"
    metrics: str = "all"
    weights: list | None = None
    reference: list | None = None
    groups: list | None = None
    k: int | None = None
    omit: bool = False
    cuts: tuple = ()
    doublings: int = 0
    upper: list | None = None
    train: list | None = None  # an accumulator gets it by itself, before all rows
    train_groups: list | None = None
    season: int = 1
    members: list | None = None  # those of each row, in place of p
    levels: list | None = None

    @property
    def n(self):
        return len(self.y or self.p or ())

    def line(self):
        arrays = [self.y, self.p, self.weights, self.reference]
        words = [self.call, self.metrics, -1 if self.k is None else self.k, int(self.omit)]
        words += [self.doublings, len(self.cuts), *self.cuts]
        for array in arrays:
            words += [len(array or ()), *map(to_hex, array or ())]
        words += [len(self.groups or ()), *(self.groups or ())]
        for array in (self.upper, self.train):
            words += [len(array or ()), *map(to_hex, array or ())]
        words += [len(self.train_groups or ()), *(self.train_groups or ()), self.season]
        for array in ([x for row in self.members or () for x in row], self.levels):
            words += [len(array or ()), *map(to_hex, array or ())]
        return " ".join(map(str, words))

    def __repr__(self):
        shown = {name: value for name, value in vars(self).items() if value not in (None, (), 0)}
        return f"Case of {self.n} rows {shown}"[:3000]


def outcome_of(line):
    """{field: its values in hex, between commas}, or {"status": ..., "row": ...} for an error."""
    return dict(word.split("=") for word in line.split())
