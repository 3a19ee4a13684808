"""The columns of numbers in a table. What has two plausible readings is asked, never guessed."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from operator import or_
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from riskproofs.errors import InputError
from riskproofs.io import cells
from riskproofs.io.columns import ROUNDING, NumericColumn, has_unknown_units, is_numeric
from riskproofs.io.grids import SEPARATORS, UNIT, Grid, file_grid
from riskproofs.io.totals import WORDS, find_totals

EQUAL = "none"  # as the weights
MAX_LISTED = 200  # rows of footnotes, and lines in one message
DAMAGED = r"(?i)(?!\W*000)[-+$€£]*\d|#\S+[!?]|[+-]?(inf|infinity|∞|[-–—])$"
FOOTNOTE = r"(?![a-z][^:]*$).*[^\W\d]{2}.*[\s:)]|[#*=_`-]{2}"


@dataclass
class Data:
    """Numeric columns by name, without their empty cells, and what was left out."""

    columns: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # of each column's values, if any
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
    file = isinstance(table, str | os.PathLike)
    workbook = file and Path(table).suffix.lower() in (".xlsx", ".xlsm")
    for fits, rule in [
        (mark in (None, ".", ","), f"decimal must be 'point' or 'comma', not {decimal!r}"),
        (separator in (None, *SEPARATORS), f"separator must be one of {', '.join(SEPARATORS)}"),
        (_are_lines([header or 0]), f"header must be a line number, or 0 for none, not {header!r}"),
        (_are_lines(skip), f"skip must be a list of line numbers, not {skip!r}"),
        (isinstance(all_rows, bool), f"all_rows must be true or false, not {all_rows!r}"),
        (workbook or sheet is None, "only a workbook has sheets"),
        (file or (header is None and not separator), "only a file has a header or a separator"),
    ]:
        if not fits:
            raise InputError(rule)
    if workbook:
        from riskproofs.io.objects import sheet_text

        text = sheet_text(Path(table), sheet, mark or ".")
        grid = file_grid(Path(table), text, "tab", header, skip)
    elif file:
        grid = file_grid(Path(table), None, separator, header, skip)
    else:
        from riskproofs.io.objects import object_grid

        grid = object_grid(table, mark or ".")
    wanted = [columns] if isinstance(columns, str) else [*map(str, columns)]
    return _Reader(grid, wanted, weights).read(mark, skip, all_rows)


def _are_lines(given: Any) -> bool:
    return isinstance(given, Collection) and all(type(x) is int and x >= 0 for x in given)


class _Reader:
    def __init__(self, grid: Grid, wanted: list[str], weights: str | None) -> None:
        self.grid, self.wanted, self.weights, self.data = grid, wanted, weights, Data()
        self.title = grid.source.rpartition(",")[0] or "the table"
        self.names = [re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", x).strip() for x in grid.names]
        self.named = wanted if weights in (None, EQUAL) else [*wanted, str(weights)]
        self.numeric: dict[int, NumericColumn] = {}  # by position
        if absent := [name for name in self.named if name not in self.names]:
            known = ", ".join(filter(None, self.names))
            raise InputError(f"{self.title} has no column {absent[0]!r}; it has {known}")

    def read(self, mark: str | None, skip: Collection[int], all_rows: bool) -> Data:
        if skip:
            self._blank([row for row, line in enumerate(self.grid.lines()) if line in skip])
        for i, (name, texts) in enumerate(zip(self.names, self.grid.columns, strict=False)):
            if name in self.named or is_numeric(texts, mark):
                self.numeric[i] = NumericColumn(name, texts, mark)
        self._drop_captions()
        for extra in self.grid.columns[len(self.names) :]:
            if extra.count() and len(rows := cells.present(extra).is_not_null().arg_true()):
                problem = f"{extra[rows[0]]!r} lies beyond the {len(self.names)} columns"
                raise self._stop(rows[0], f"{problem}; put quotation marks around its cell")
        chosen, keys = self._choose()
        weights = [x for x in self.numeric.values() if x.name == self.weights][:1]
        used = [*chosen.values(), *weights]
        self._settle_marks(used, {x.lends for x in self.numeric.values() if x not in keys})
        if not all_rows:
            self._drop_totals([x for x in used if x not in keys] or used)
        for column in used:
            self._insist_on_numbers(column)
        if self.weights is None and sum(not x.key_signs()[0] for x in self.numeric.values()) > 1:
            self._ask_for_weights(len(self.numeric) == len(self.names) == 2)
        for name, column in chosen.items():
            self.data.columns[name] = column.values.drop_nulls().to_numpy()
            if weights:
                self.data.weights[name] = self._weights(column, *weights)
        return self.data

    def _stop(self, row: int, problem: str) -> InputError:
        skip = f"--skip {self.grid.lines()[row]}"
        return self.grid.error(row, f"{problem}, or pass {skip} if this row holds no data")

    def _row(self, row: int) -> list[str]:
        return ["" if x[row] is None else str(x[row]).strip() for x in self.grid.columns]

    def _blank(self, rows: list[int], what: str = "") -> None:
        if rows and what:
            first = next(filter(None, self._row(rows[0])))
            more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
            self.data.notes.append(f"Left out as {what}: the row {first!r}{more}.")
        if rows:
            self.grid.columns[:] = [x.clone().scatter(rows, None) for x in self.grid.columns]
            for i, column in self.numeric.items():
                column.texts = self.grid.columns[i]
                column.values = column.values.clone().scatter(rows, None)

    def _drop_captions(self) -> None:
        """Rows without numbers: units above the first number, and footnotes below the last."""
        masks = [x.values.is_not_null() for x in self.numeric.values() if x.values.count()]
        if not masks or any(mask[0] and mask[-1] for mask in masks):
            return
        filled, captions = reduce(or_, masks), []
        first, end = filled.arg_max() or 0, len(filled) - (filled.reverse().arg_max() or 0)
        for row in islice(chain(range(first), range(end, len(filled))), MAX_LISTED):
            label, *_ = texts = self._row(row)
            own = [texts[i] for i in self.numeric if texts[i].lower() not in cells.MISSING]
            if row < first:
                units = pl.Series(own, dtype=pl.String).str.contains(UNIT).any()
                caption = bool(own) and (units or not label or len(set(own)) < len(own))
            else:
                caption = bool(re.match(FOOTNOTE, label)) and any(own + texts[len(self.names) :])
            captions += [row] if caption and not any(re.match(DAMAGED, x) for x in own) else []
        self._blank(captions, "units or a footnote")

    def _choose(self) -> tuple[dict[str, NumericColumn], list[NumericColumn]]:
        """The columns to use, and those that are or may be keys. Both signs make a key."""
        chosen, keys, unsure = {}, [], []
        left: dict[str, list[str]] = {"not numeric": [], "labels, which --column takes": []}
        for i, name in enumerate(self.names):
            if (column := self.numeric.get(i)) is None:
                left["not numeric"] += [name] if name else []
                unsure += [name] if has_unknown_units(self.grid.columns[i]) else []
                continue
            named = valued = False
            if len(self.names) > 1 and name not in self.named:
                named, valued = column.key_signs() if i or name else (True, True)
            keys += [column] if named or valued else []
            total = len(self.numeric) > 2 and pl.Series([name]).str.contains(WORDS).any()
            unsure += [name] if named != valued or total else []
            if named:
                left["labels, which --column takes"].append(name or "the first column")
            elif name in chosen:
                raise InputError(
                    f"{self.title}: two columns are named {name!r}; rename one, or pass "
                    "--header LINE if the names are on another line"
                )
            elif name != self.weights and name in (self.wanted or [name]):
                chosen[name or f"column {i + 1}"] = column
        if self.weights in self.wanted:
            raise InputError(f"{self.weights!r} cannot be both the weights and a column to use")
        if not chosen:
            raise InputError(f"{self.title} has no column of amounts; name one with --column")
        if not self.wanted:
            self.data.unsure = unsure
            self.data.notes += [
                f"Left out as {why}: {', '.join(x)}." for why, x in left.items() if x
            ]
        return {name: chosen[name] for name in self.wanted or chosen}, keys

    def _settle_marks(self, used: list[NumericColumn], shown: set[str | None]) -> None:
        """A column that leaves its decimal mark open takes the one that the others show."""
        marks = [*filter(None, shown)]
        for column in used:
            if (row := column.open_row) is None:
                continue
            if len(marks) == 1:
                column.parse(*marks)
            elif self.grid.separator != "," or "," in column.texts[row]:
                point, comma = (cells.numbers(column.texts[[row]], mark)[0] for mark in ".,")
                raise self.grid.error(
                    row,
                    f"{column.texts[row]!r} in the column {column.name!r} may mean {point:g} or "
                    f"{comma:g}; pass --decimal point for the first or --decimal comma for the "
                    "second",
                )

    def _drop_totals(self, amounts: list[NumericColumn]) -> None:
        labels, texts = [], []
        for i, (name, column) in enumerate(zip(self.names, self.grid.columns, strict=False)):
            numeric = self.numeric.get(i)
            # An unnamed column of numbers is a row count, which takes in the totals too.
            key = numeric is None or (name and numeric not in amounts and any(numeric.key_signs()))
            if key and column.count():
                labels.append(column.cast(pl.String))
            elif numeric and numeric.values.count() < column.count():
                texts.append(column.cast(pl.String))
        sure, doubts = find_totals([x.values.to_numpy() for x in amounts], labels, texts)
        if doubts:
            lines = ",".join(
                str(self.grid.lines()[x]) for x in sorted([*doubts, *sure])[:MAX_LISTED]
            )
            raise self.grid.error(
                min(doubts),
                f"{doubts[min(doubts)]}; pass --skip {lines} to leave such rows out, or --all-rows "
                "if they are data, with --skip for any that is not",
            )
        self._blank(sure, "a total or a mean")

    def _insist_on_numbers(self, column: NumericColumn) -> None:
        name, texts, values = column.name, column.texts, column.values
        if values.count() < texts.count():
            rows = (values.is_null() & texts.is_not_null()).arg_true()
            if len(bad := rows.filter(cells.present(texts[rows]).is_not_null())):
                kind = "number with a decimal comma" if column.mark == "," else "number"
                raise self._stop(
                    bad[0],
                    f"{texts[bad[0]]!r} in the column {name!r} is not a {kind}; correct it, empty "
                    "the cell, choose other columns with --column",
                )
            if missing := (texts[rows].cast(pl.String).str.strip_chars() != "").sum():
                self.data.notes.append(f"Left out of {name}: {missing} marked as missing.")
        if not values.count():
            raise InputError(f"{self.title}: the column {name!r} has no numbers")
        if column.dressed:
            signs = texts.str.extract(f"({cells.CURRENCY})").str.strip_chars(".")
            if len(seen := signs.drop_nulls().unique(maintain_order=True)) > 1:
                row = (signs == seen[1]).arg_true()[0]
                problem = f"{texts[row]!r} in the column {name!r} follows amounts in {seen[0]}"
                raise self.grid.error(row, f"{problem}; convert them to one currency")

    def _ask_for_weights(self, pair: bool) -> None:
        for column in self.numeric.values():
            if column.name not in self.wanted and column.looks_like_weights(pair):
                raise InputError(
                    f"{self.title}: the column {column.name!r} may hold the rows' probabilities or "
                    f"counts; pass --weights {shlex.quote(column.name)} if it does, or --weights "
                    f"{EQUAL} if the rows are equally likely"
                )

    def _weights(self, column: NumericColumn, weights: NumericColumn) -> np.ndarray:
        filled = column.values.is_not_null()
        if len(bad := ((weights.values < 0).fill_null(True) & filled).arg_true()):
            raise self._stop(bad[0], f"give this row a weight of 0 or more in {weights.name!r}")
        own = weights.values.filter(filled).to_numpy()
        if (total := own.sum()) < 1 - ROUNDING:
            raise InputError(
                f"{self.title}: the weights of {column.name!r} add up to {total:.6g}; add a row "
                f"for the other {1 - total:.6g}, such as a loss of 0, or scale them to add up to 1"
            )
        return own
