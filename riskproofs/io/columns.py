"""A column of numbers: its decimal mark, its values, and the signs that it holds no amounts."""

import re
from collections.abc import Collection
from itertools import filterfalse

import numpy as np
import polars as pl

from riskproofs.errors import InputError
from riskproofs.io.cells import CURRENCY, MISSING, bare, is_number, numbers
from riskproofs.io.grids import ONE_NUMBER, Grid

SAMPLE = 100  # cells that show what a column holds
KEY = "#|id|no|nr|num|number|nummer|code|zip|index|date|datum|year|jahr|month|monat|quarter|age"
CODE = r"(0?[1-9]|[1-9]\d|(19|20)\d\d)\.\d+$"  # a month or a section: 01.2024, 2024.1, 3.2
EITHER_MARK = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}([^0-9.,][^0-9]*)?$"  # 1.234 may be 1234
FIRST_YEAR, THOUSAND = 1900, 1000


class NumericColumn:
    """`values` has NaN where a cell is no number; `words` are those of such cells not missing."""

    def __init__(self, grid: Grid, place: int, mark: str | None) -> None:
        self.grid, self.place, self.mark = grid, place, mark  # None if the table leaves it open
        self.name, self.texts = grid.names[place], grid.columns[place]
        self.phrase = " ".join(re.findall(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+|[^\W_]+|#", self.name)).lower()
        values = bare(self.texts, mark or ".")
        self.dressed = pl.Series(dtype=pl.UInt32)  # the rows with more than a bare number
        self.words: dict[int, str] = {}
        self.missing = 0
        if values.count() < self.texts.count():
            rows = (values.is_null() & self.texts.is_not_null()).arg_true()
            cells = self.texts[rows].cast(pl.String).str.strip_chars()
            read = numbers(cells, mark or ".")
            values = values.clone().scatter(rows, read)
            self.dressed = rows.filter(read.is_not_null())
            word = read.is_null() & ~(missing := cells.str.contains(MISSING))
            self.words = dict(zip(rows.filter(word), cells.filter(word), strict=True))
            self.missing = int((missing & (cells != "")).sum())
        self.values = self.filled = values.to_numpy()
        self.drop([])

    def drop(self, rows: list[int]) -> None:
        if rows:
            self.values = self.values.copy()
            self.values[rows] = np.nan
            self.words = {row: self.words[row] for row in sorted(self.words.keys() - rows)}
        empty = np.isnan(self.values)
        self.filled = self.values[~empty] if empty.any() else self.values

    def key_signs(self) -> tuple[bool, bool]:
        """Whether its name ends as a key's does, as in "Claim No"; whether its values look it."""
        if re.fullmatch(KEY, self.phrase):
            return True, True
        if ((x := self.filled[:SAMPLE]) % 1).any():
            return False, False
        named = re.fullmatch(rf"(?!.*\b(per|to|last) ).* ({KEY})", self.phrase)  # "Paid to date"
        serial = len(x) > 1 and x.min() >= max(FIRST_YEAR, 10 * np.ptp(x)) and (x % 10).any()
        counting = len(x) > 2 and np.mean(np.diff(x) == 1) > 2 / 3
        return bool(named), bool(serial or counting)

    def insist_on_one_meaning(self) -> None:
        """Of its decimal mark, and of its currency. Between commas, a bare 1.234 has a point."""
        texts, marks = self.texts, "," if self.grid.separator == "," else "[.,]"
        if self.mark is None and (marked := texts.str.contains(marks)).any():
            rows = (marked & texts.str.contains(EITHER_MARK)).arg_true()
            for row in (x for x in rows if x not in self.words):
                point, comma = (numbers(texts[[row]].str.strip_chars(), x)[0] for x in ".,")
                fix = "pass --decimal point for the first or --decimal comma for the second"
                problem = f"{self._cell(row)} may mean {point:g} or {comma:g}"
                raise self.grid.error(row, f"{problem}; {fix}")
        if len(self.dressed):
            signs = texts[self.dressed].str.extract(f"({CURRENCY})").str.strip_chars(".")
            first = signs.drop_nulls().first()
            for row in self.dressed.filter(signs != first) if first else ():
                problem = f"{self._cell(row)} follows amounts in {first!s}"
                raise self.grid.error(row, f"{problem}; convert them to one currency")

    def insist_on_numbers(self) -> None:
        for row in self.words:
            kind = "number with a decimal comma" if self.mark == "," else "number"
            fix = "correct it, empty the cell, choose other columns with --column"
            if self.grid.separator and np.isnan(self.values[:row]).all():
                fix = f"correct it, pass --header {self.grid.lines()[row]} if these are the names"
            raise self.grid.stop(row, f"{self._cell(row)} is not a {kind}; {fix}")
        if not len(self.filled):
            raise InputError(f"{self.grid.title}: the column {self.name!r} has no numbers")

    def insist_on_whole_cells(self) -> None:
        """An unquoted 1,200 leaves a small number, and three digits in a column that has few."""
        beside = self.grid.columns[self.place + 1]
        if not beside.count() or self.filled.max(initial=0) >= THOUSAND:
            return
        x = abs(self.values)
        split = bare(beside, ".").is_not_null().to_numpy() & (x > 0)
        heads, rest = x[split], x[~split & (x >= 0)]
        if len(heads) and len(rest) and not (heads % 1).any():
            groups, row = beside.filter(split), int(split.argmax())
            small = 5 * heads.min() < np.median(rest) or groups.str.starts_with("0").any()
            if small and groups.str.contains(r"^[0-9]{3}(\.[0-9]+)?$").all():
                raise self.grid.error(row, f"'{self.texts[row]},{beside[row]}' {ONE_NUMBER}")

    def _cell(self, row: int) -> str:
        return f"{self.texts[row]!r} in the column {self.name!r}"


def numeric_columns(
    grid: Grid, named: Collection[str], mark: str | None
) -> dict[int, NumericColumn]:
    """By position. One that leaves its decimal mark open takes the one that the others show."""
    marks: dict[int, str | None] = {}
    lent: set[str | None] = set()
    for i, (name, texts) in enumerate(zip(grid.names, grid.columns, strict=False)):
        if texts.dtype != pl.String:
            marks |= {i: "."} if texts.count() or name in named else {}
        elif _is_numeric(cells := sample(texts), mark) or name in named:
            marks[i] = own = mark or _own_mark(texts, cells)
            telling = (x for x in cells if own and own in x and not re.match(EITHER_MARK, x))
            lent |= {own} if any(is_number(x) and not re.match(CODE, x) for x in telling) else set()
    common = lent.pop() if len(lent) == 1 else None
    return {i: NumericColumn(grid, i, own or common) for i, own in marks.items()}


def sample(texts: pl.Series) -> list[str]:
    """Some of the cells that are not missing, spread over the whole column."""
    texts = texts.drop_nulls()
    spread = texts.gather_every(len(texts) // SAMPLE + 1).to_list()
    cells = [x.strip() for x in filterfalse(re.compile(MISSING).match, spread)]
    return cells or [x.strip() for x in texts.filter(~texts.str.contains(MISSING))[:SAMPLE]]


def _is_numeric(cells: list[str], mark: str | None) -> bool:
    """Whether half the cells with a letter or a digit are numbers."""
    count = sum(is_number(x, "," if mark == "," and re.match(CODE, x) else ".,") for x in cells)
    return count > 0 and len([*filter(re.compile(r"[^#]*\w").match, cells)]) <= 2 * count


def _own_mark(texts: pl.Series, cells: list[str]) -> str | None:
    """That of the first number which only one mark fits."""

    def shown(cells: list[str]) -> str | None:
        telling = (x for x in cells if re.search("[.,]", x) and not re.match(EITHER_MARK, x))
        fits = ([mark for mark in ".," if is_number(x, mark)] for x in telling)
        return next((marks[0] for marks in fits if len(marks) == 1), None)

    if mark := shown(cells):
        return mark
    if (rest := texts.filter(texts.str.contains("[.,]"))).is_empty():
        return "."  # either will do
    return shown([x.strip() for x in rest.filter(~rest.str.contains(EITHER_MARK))[:SAMPLE]])
