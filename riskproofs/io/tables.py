"""The columns of numbers in a table. What has two plausible readings is asked, never guessed."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from riskproofs.errors import InputError
from riskproofs.formula.floats import Floats
from riskproofs.io import cells
from riskproofs.io.grids import SEPARATORS, Grid, file_grid
from riskproofs.io.totals import find_totals

SAMPLE = 200  # cells that show whether a column is numeric
KEY = r"(?i)id|no|nr|num|number|nummer|code|zip|index|date|datum|year|jahr|month|monat|quarter|age"
WEIGHT = r"(?i)prob\w*|wahrscheinlichkeit|weights?|counts?|freq\w*|häufigkeit"
EQUAL = "none"  # as the weights
ROUNDING = 0.011  # by which probabilities may miss 1, as three of 0.33 do
CODE = r"^\s*(0?[1-9]|[1-9]\d|(19|20)\d\d)\.\d+\s*$"  # a month or a section: 01.2024, 2024.1, 3.2
DAMAGED = r"(?i)(?!\W*000)[-+$€£]*\d|#\S+[!?]|[+-]?(inf|infinity|∞)$"
NOTE = r".*[^\W\d]{2}.*[\s:)]|[#*=_-]{2}"
FIRST_YEAR = 1900


@dataclass
class Data:
    """Numeric columns by name, without their empty cells, and what was left out."""

    columns: dict[str, Floats] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    weights: dict[str, Floats] = field(default_factory=dict)  # of each column's values, if any
    unsure: list[str] = field(default_factory=list)  # columns that may be labels or amounts


def read_data(
    table: Any,
    *,
    columns: Sequence[str] = (),
    weights: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    skip: Collection[int] = (),
    all_rows: bool = False,
) -> Data:
    """Read every numeric column of a file, a data frame, a dict or an array, or those named.

    `weights` names a column of probabilities or counts. The other options are those of the
    command, and each is needed only where a message asks for it.
    """
    mark = cells.MARKS.get(str(decimal), decimal)
    for name, given, fits in [
        ("decimal must be 'point' or 'comma'", decimal, mark in (None, ".", ",")),
        (f"separator must be {', '.join(SEPARATORS)}", separator, separator in (None, *SEPARATORS)),
        ("header must be a line number, or 0 for none", header, _lines([header or 0])),
        ("skip must be a list of line numbers", skip, _lines(skip)),
        ("all_rows must be true or false", all_rows, isinstance(all_rows, bool)),
    ]:
        if not fits:
            raise InputError(f"{name}, not {given!r}")
    if isinstance(table, str | os.PathLike) and Path(table).suffix.lower() not in (
        ".xlsx",
        ".xlsm",
    ):
        grid = file_grid(Path(table), None, separator, header, skip)
    elif isinstance(table, str | os.PathLike):
        from riskproofs.io.objects import sheet_text

        text = sheet_text(Path(table), sheet, mark or ".")
        grid = file_grid(Path(table), text, "tab", header, skip)
    else:
        from riskproofs.io.objects import object_grid

        grid = object_grid(table, mark or ".")
    reader = _Reader(grid, [columns] if isinstance(columns, str) else [*map(str, columns)], weights)
    return reader.read(mark, skip, all_rows)


def _lines(given: Any) -> bool:
    return isinstance(given, Collection) and all(type(x) is int and x >= 0 for x in given)


class _Reader:
    def __init__(self, grid: Grid, wanted: list[str], weights: str | None) -> None:
        self.grid, self.wanted, self.weights, self.data = grid, wanted, weights, Data()
        self.title = grid.source.rpartition(",")[0] or "the table"
        self.names = [re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", x).strip() for x in grid.names]
        self.cells = list(grid.columns)
        self.values: dict[int, pl.Series] = {}  # of the numeric columns, by position
        for name in [*wanted, *[weights] * (weights not in (None, EQUAL))]:
            if name not in self.names:
                known = ", ".join(filter(None, self.names))
                raise InputError(f"{self.title} has no column {name!r}; it has {known}")

    def read(self, mark: str | None, skip: Collection[int], all_rows: bool) -> Data:
        if skip:
            self._blank([row for row, line in enumerate(self.grid.lines()) if line in skip])
        named = [*self.wanted, self.weights]
        numeric = [i for i, x in enumerate(self.names) if x in named or _numeric(self.cells[i])]
        self.values = {i: cells.numbers(self.cells[i], mark or ".") for i in numeric}
        for i in [i for i in numeric if mark == "," and not self.values[i].count()]:
            if self.names[i] not in named and self.cells[i].str.contains(CODE).all():
                numeric.remove(i)
                del self.values[i]
        self._drop_captions()
        for extra in self.cells[len(self.names) :]:
            if extra.count() and len(rows := cells.present(extra).is_not_null().arg_true()):
                problem = f"{extra[rows[0]]!r} lies beyond the {len(self.names)} columns"
                raise self._stop(
                    rows[0], f"{problem}; put a number with a comma in quotation marks"
                )
        chosen, keys = self._choose(numeric)
        used = [*chosen.values(), *(i for i in numeric if self.names[i] == self.weights)]
        marks = dict.fromkeys(numeric, mark) if mark else self._marks(used, keys)
        if not mark:
            commas = [i for i in marks if marks[i] == ","]
            self.values |= {i: cells.numbers(self.cells[i], ",") for i in commas}
        if not all_rows:
            self._drop_totals([i for i in used if i not in keys] or used, keys)
        for i in used:
            self._insist_on_numbers(i, marks[i])
        weights = self._weights(chosen)
        for name, i in chosen.items():
            self.data.columns[name] = self.values[i].drop_nulls().to_numpy()
            if weights is not None:
                self.data.weights[name] = weights.filter(self.values[i].is_not_null()).to_numpy()
        return self.data

    def _stop(self, row: int, problem: str) -> InputError:
        skip = f"--skip {self.grid.lines()[row]}"
        return self.grid.error(row, f"{problem}, or pass {skip} if this row holds no data")

    def _blank(self, rows: list[int], what: str = "") -> None:
        if rows and what:
            first = next(x for column in self.cells if (x := str(column[rows[0]] or "").strip()))
            more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
            self.data.notes.append(f"Left out as {what}: the row {first!r}{more}.")
        if rows:
            self.cells = [column.clone().scatter(rows, None) for column in self.cells]
            self.values = {i: x.clone().scatter(rows, None) for i, x in self.values.items()}

    def _drop_captions(self) -> None:
        """Rows without numbers: units above the first number, and notes below the last."""
        if not any(x.count() for x in self.values.values()):
            return
        filled = pl.select(pl.any_horizontal(x.is_not_null() for x in self.values.values()))
        first, last = filled.to_series().arg_max(), filled.to_series().reverse().arg_max()
        captions = []
        for row in [*range(first or 0), *range(len(filled) - (last or 0), len(filled))][:SAMPLE]:
            texts = [str(column[row] or "").strip() for column in self.cells]
            own = [texts[i] for i in self.values if texts[i].lower() not in cells.MISSING]
            if row < (first or 0):
                caption = bool(self.grid.separator) and not any(re.match(DAMAGED, x) for x in own)
            else:
                caption = bool(re.match(NOTE, texts[0])) and not any(
                    re.match(DAMAGED, x) for x in own
                )
            captions += [row] if caption and (own or any(texts[len(self.names) :])) else []
        self._blank(captions, "units or a footnote")

    def _choose(self, numeric: list[int]) -> tuple[dict[str, int], list[int]]:
        """The columns to use, and the numeric ones that are or may be keys.

        A name such as "Claim No" and values that count are two signs: both make a key.
        """
        chosen, keys, left = {}, [], []
        for i, name in enumerate(self.names):
            take = i in numeric and name != self.weights
            if take and len(self.names) > 1 and name not in self.wanted:
                words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W_A-Za-z]+|#", name) or [""]
                keyed = _counts(self.values[i])
                called = bool(re.fullmatch(f"{KEY}|#", words[-1])) and (
                    len(words) == 1 or (self.values[i] % 1 == 0).all()
                )
                take = not (called or (i == 0 and not name))
                keys += [i] if keyed or not take else []
                sure = keyed == called or (len(words) == 1 and not take)
                self.data.unsure += [] if sure or self.wanted else [name]
            elif i not in numeric and not self.wanted and _has_units(self.cells[i]):
                self.data.unsure.append(name)
            if self.wanted and name not in self.wanted:
                continue
            if take and name in chosen:
                raise InputError(
                    f"{self.title}: two columns are named {name!r}; rename one, or pass --header "
                    "LINE if the names are on another line"
                )
            if take:
                chosen[name or f"column {i + 1}"] = i
            elif name and name != self.weights:
                left.append(i)
        for why, these in [("not numeric", {*left} - {*keys}), ("labels", {*left} & {*keys})]:
            if these:
                names = ", ".join(self.names[i] for i in sorted(these))
                hint = "; --column NAME takes one" if why == "labels" else ""
                self.data.notes.append(f"Left out as {why}: {names}{hint}.")
        if not chosen:
            raise InputError(f"{self.title} has no column of amounts; name one with --column")
        return {name: chosen[name] for name in self.wanted or chosen}, keys

    def _marks(self, used: list[int], keys: list[int]) -> dict[int, Any]:
        """Each column's decimal mark: the one it shows, or else the one that the others show."""
        marks, lent, open_at = {}, set(), {}
        for i in self.values.keys() - {*keys} | {*used}:
            column, marks[i] = self.cells[i], "."
            if column.dtype != pl.String:
                continue
            for part in (column.head(SAMPLE), column):
                rows = part.str.contains("[.,]").arg_true()
                point, comma = (cells.numbers(part[rows], x) for x in ".,")
                if len(telling := (point.is_null() != comma.is_null()).arg_true()):
                    marks[i] = "," if point[telling[0]] is None else "."
                    lent |= set() if part[rows[telling]].str.contains(CODE).all() else {marks[i]}
                    break
            else:
                if len(differing := (point != comma).arg_true()) and i in used:
                    open_at[i] = rows[differing[0]], point[differing[0]], comma[differing[0]]
        for i, (row, point, comma) in open_at.items():
            bare = self.grid.separator == "," and not self.cells[i].str.contains(",").any()
            if len(lent) != 1 and not bare:
                raise self.grid.error(
                    row,
                    f"{self.cells[i][row]!r} in the column {self.names[i]!r} may mean {point:g} or "
                    f"{comma:g}; pass --decimal point for the first or --decimal comma for the "
                    "second",
                )
            marks[i] = min(lent) if len(lent) == 1 else "."
        return marks

    def _drop_totals(self, amounts: list[int], keys: list[int]) -> None:
        others = [i for i in range(len(self.names)) if i not in self.values or i in keys]
        others = [i for i in others if i not in amounts and (self.names[i] or i not in keys)]
        labels = [self.cells[i].cast(pl.String) for i in others if self.cells[i].count()]
        texts = [
            self.cells[i].cast(pl.String)
            for i, values in self.values.items()
            if values.count() < self.cells[i].count()
        ]
        sure, doubts = find_totals([self.values[i].to_numpy() for i in amounts], labels, texts)
        for row, reason in doubts.items():
            lines = ",".join(str(self.grid.lines()[x]) for x in [*doubts][:SAMPLE])
            remedy = f"pass --skip {lines} to leave such rows out, or --all-rows if all are data"
            raise self.grid.error(row, f"{reason}; {remedy}")
        self._blank(sure, "a total or a mean")

    def _insist_on_numbers(self, i: int, mark: str | None) -> None:
        name, column, values = self.names[i], self.cells[i], self.values[i]
        if values.count() < column.count():
            rows = (values.is_null() & column.is_not_null()).arg_true()
            if len(bad := rows.filter(cells.present(column[rows]).is_not_null())):
                raise self._stop(
                    bad[0],
                    f"{column[bad[0]]!r} in the column {name!r} is not a number"
                    f"{' with a decimal comma' if mark == ',' else ''}; correct it, empty the "
                    "cell, choose other columns with --column",
                )
            if missing := (column[rows].str.strip_chars() != "").sum():
                self.data.notes.append(f"Left out of {name}: {missing} marked as missing.")
        elif column.dtype != pl.String and values.null_count() > 0:
            self.data.notes.append(f"Left out of {name}: {values.null_count()} empty or missing.")
        if not values.count():
            raise InputError(f"{self.title}: the column {name!r} has no numbers")
        if column.dtype == pl.String and column.str.contains(r"[^0-9.,eE+\-]").any():
            signs = column.str.extract(f"({cells.CURRENCY})").str.strip_chars(".")
            if len(seen := signs.drop_nulls().unique(maintain_order=True)) > 1:
                row = (signs == seen[1]).arg_true()[0]
                problem = f"{column[row]!r} in the column {name!r} follows amounts in {seen[0]}"
                raise self.grid.error(row, f"{problem}; convert them to one currency")

    def _weights(self, chosen: dict[str, int]) -> pl.Series | None:
        """The column named as the weights. One that only looks so raises the question."""
        if self.weights not in self.names:
            for i, values in self.values.items() if len(self.values) > 1 else ():
                name = self.names[i]
                chances = abs(float(values.sum()) - 1) <= ROUNDING and (values < 1).all()
                looks = (chances or re.fullmatch(WEIGHT, name)) and (values >= 0).all()
                if looks and not self.weights and name not in self.wanted:
                    raise InputError(
                        f"{self.title}: the column {name!r} may hold the rows' probabilities or "
                        f"counts; pass --weights {shlex.quote(name)} if it does, or --weights "
                        f"{EQUAL} if the rows are equally likely"
                    )
            return None
        weights = self.values[self.names.index(self.weights)]
        for name, i in chosen.items():
            own = weights.filter(self.values[i].is_not_null())
            bad = ((weights < 0).fill_null(True) & self.values[i].is_not_null()).arg_true()
            if len(bad):
                raise self._stop(bad[0], f"give this row a weight of 0 or more in {self.weights!r}")
            if (total := own.sum()) < 1 - ROUNDING:
                raise InputError(
                    f"{self.title}: the weights of {name!r} add up to {total:.6g}; add a row for "
                    f"the other {1 - total:.6g}, such as a loss of 0, or scale them to add up to 1"
                )
        return weights


def _numeric(column: pl.Series) -> bool:
    """Whether half the cells are numbers, judged on some spread over the whole column."""
    column = column.drop_nulls()
    sample = column.gather_every(len(column) // SAMPLE + 1)
    if 0 < len(sample) <= 2 * sample.cast(pl.Float64, strict=False).is_finite().sum():
        return True
    if (sample := cells.present(sample).drop_nulls()).is_empty():  # a short one, padded with NA
        sample = cells.present(column).drop_nulls().head(SAMPLE)
    count = cells.is_number(sample).sum()
    return count > 0 and sample.str.contains(r"^[^#]*\w").sum() <= 2 * count


def _has_units(column: pl.Series) -> bool:
    """Whether text may be amounts with an unknown scale or currency, such as 5k."""
    sample = cells.present(column.head(SAMPLE))
    return 2 * sample.str.contains(r"^\W*\d[\d.,\s]*[^\d\s]{1,4}$").sum() > sample.count()


def _counts(values: pl.Series) -> bool:
    """Whether whole numbers run in steps of 1, or lie as close as years and serial numbers do."""
    x = values.drop_nulls().head(SAMPLE).to_numpy()
    if len(x) < 2 or (x % 1).any():
        return False
    close = x.min() >= FIRST_YEAR and np.ptp(x) <= x.min() / 10 and (x % 10).any()
    return bool(close or (len(x) > 2 and np.mean(np.diff(x) == 1) > 2 / 3))
