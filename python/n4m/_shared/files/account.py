"""The account of what was left out, and why."""

from dataclasses import dataclass, field

from .text import counted


@dataclass
class Account:
    """A reason reads on from "left out 3 rows". `remarks` are about rows that were kept."""

    counts: dict[str, int] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    _firsts: dict[str, str] = field(default_factory=dict)

    def leave_out_rows(self, reason: str, count: int) -> None:
        self.counts[reason] = self.counts.get(reason, 0) + int(count)

    def leave_out_line(self, reason: str, place_and_text: str, count: int = 1) -> None:
        self.leave_out_rows(reason, count)
        self._firsts.setdefault(reason, place_and_text)

    def notes(self) -> list[str]:
        return [*map(self._note, self.counts), *self.remarks]

    def _note(self, reason: str) -> str:
        count = self.counts[reason]
        if reason not in self._firsts:
            return f"left out {counted(count, 'row')} {reason}"
        first = "the first is " * (count > 1) + self._firsts[reason]
        return f"left out {counted(count, 'line')} {reason} ({first})"
