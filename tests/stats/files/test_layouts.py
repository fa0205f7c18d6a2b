"""A known table, laid out in many ways, gives its own scores or a refusal, wherever blocks end."""

import os
import random

import pytest

from . import readers

SEEDS = range(int(os.environ.get("N4M_LAYOUTS", "150")))
TITLES = ["Results", "Run 12, 2024", "# y against p", "Exported: 2024-05-01", "y p of the report"]
FOOTERS = ["Source: lab 3", "* measured twice", "# 4 rows"]


class Layout:
    """`is_fair` is false where people, too, could not be sure of the table."""

    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.separator = rng.choice(",;\t| ")
        self.mark = rng.choice(".,")
        self.groups_digits = self.sometimes()
        self.quotes_all, self.ends_in_separator = self.sometimes(), self.sometimes()
        self.padding = " " * self.sometimes()
        self.digits, scale = rng.choice([0, 1, 2, 3, 6]), rng.choice([1, 30, 3000])
        self.is_fair = self.digits != 3 and not (self.groups_digits and self.digits == 0)
        self.rows = [
            {"id": f"S{i}", "site": rng.choice(["Bern", "New York", "a,b;c", 'x"y'])}
            | {name: round(rng.uniform(-0.2, 1) * scale, self.digits) for name in ("y", "p", "z")}
            for i in range(rng.randint(3, 30))
        ]
        self.text = rng.choice(["\n", "\r\n", "\r"]).join(
            [*self.lines(), *[""] * rng.randint(0, 2)]
        )

    def sometimes(self):
        return self.random.random() < 0.2

    def lines(self):
        rng, cut = self.random, self.random.randint(2, len(self.rows))
        titles = rng.sample(TITLES, rng.choice([0, 0, 1, 2]))
        self.is_fair &= self.separator != " " or TITLES[-1] not in titles  # as wide as the header
        lines = []
        for rows in filter(
            None, [self.rows[:cut], self.rows[cut:]] if self.sometimes() else [self.rows]
        ):
            names = rng.sample(list(rows[0]), 5)
            lines += [*titles, self.line(names)]
            if self.sometimes():
                lines.append(self.line("mg/L" if x in "ypz" else "-" for x in names))
            for row in rows:
                lines += [self.line(row[x] for x in names), *[""] * (rng.random() < 0.05)]
            if len(rows) > 2 and self.sometimes():
                lines.append(self.line(map(self.total(rows).get, names)))
            lines += rng.sample(FOOTERS, self.sometimes())
        if rng.random() < 0.1:
            self.is_fair = False
            lines.sort(reverse=rng.random() < 0.5)
        return lines

    def total(self, rows):
        label, divisor = self.random.choice([("Total", 1), ("Summe", 1), ("Moyenne", len(rows))])
        self.is_fair &= self.digits > 1 or divisor == 1
        self.is_fair &= all(len({row[name] for row in rows}) > 1 for name in "yp")
        sums = {name: sum(row[name] for row in rows) / divisor for name in "ypz"}
        return {"id": label, "site": ""} | sums

    def line(self, cells):
        cells = [*map(self.cell, cells), *[""] * (self.ends_in_separator and self.separator != " ")]
        return (self.separator + self.padding).join(cells)

    def cell(self, value):
        if not isinstance(value, str):
            value = f"{value:{',' * self.groups_digits}.{self.digits}f}"
            value = value.translate(str.maketrans(".,", ",.")) if self.mark == "," else value
        needs_quotes = (
            self.separator in value or '"' in value or (self.separator, value) == (" ", "")
        )
        return '"' + value.replace('"', '""') + '"' if needs_quotes or self.quotes_all else value

    @property
    def is_knowable(self):
        """1.234 beside no other kind of number is taken for a decimal, if its mark is usual."""
        values = [abs(row[name]) for row in self.rows for name in "yp"]
        return not (self.groups_digits and self.digits == 0 and max(values) >= 1000) or (
            self.separator != "," and any(0 < x < 1000 for x in values)
        )

    def judge(self, outcome):
        if outcome.error:
            assert not self.is_fair, f"{outcome.error}\n{self.text}"
        elif self.is_knowable:
            y, p, sites = ([row[name] for row in self.rows] for name in ("y", "p", "site"))
            assert outcome.scores == readers.scores_of(y, p, "site", sites), self.text


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder, layouts = tmp_path_factory.mktemp("layouts"), list(map(Layout, SEEDS))
    for seed, layout in enumerate(layouts):
        (folder / str(seed)).write_bytes(layout.text.encode())
    jobs = [{"path": folder / str(seed), "true": "y", "pred": "p", "by": "site"} for seed in SEEDS]
    assert sum(layout.is_fair for layout in layouts) > len(layouts) / 2
    return layouts, jobs


def test_the_command(samples, cut_text):
    for layout, job in zip(*samples, strict=True):
        cut_text(1 << 20)
        (whole,) = readers.command([job])
        layout.judge(whole)
        cut_text(layout.random.choice([1, 60, 300, 5000]))
        (in_blocks,) = readers.command([job])
        assert in_blocks[:2] == whole[:2], layout.text


def test_the_page(samples):
    layouts, jobs = samples
    for layout, outcome in zip(layouts, readers.page(jobs), strict=True):
        layout.judge(outcome)
