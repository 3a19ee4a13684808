"""The columns of numbers in a table. What has two plausible readings is asked, never guessed."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from riskproofs.errors import InputError
from riskproofs.io import rows
from riskproofs.io.cells import MISSING
from riskproofs.io.columns import NumericColumn, numeric_columns, sample
from riskproofs.io.files import read_as_utf8
from riskproofs.io.grids import SEPARATORS, Grid, text_grid
from riskproofs.io.weights import EQUAL, insist_on_equal_rows, weights_of

MAX_BYTES = 2**30
SCALED = r"\W*\d[\d., ]*[^\d., ]{1,4}\.?$|[<>] ?\d"  # such as 5k or <100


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
    mark = {"point": ".", "comma": ","}.get(str(decimal), decimal)
    path = os.fspath(table) if isinstance(table, str | os.PathLike) else None
    workbook = str(path).lower().endswith((".xlsx", ".xlsm"))
    for fits, rule in [
        (mark in (None, ".", ","), f"decimal must be 'point' or 'comma', not {decimal!r}"),
        (separator in (None, *SEPARATORS), f"separator must be one of {', '.join(SEPARATORS)}"),
        (_are_lines([header or 0]), f"header must be a line number, or 0 for none, not {header!r}"),
        (_are_lines(skip), f"skip must be a list of line numbers, not {skip!r}"),
        (isinstance(all_rows, bool), f"all_rows must be true or false, not {all_rows!r}"),
        (workbook or sheet is None, "only a workbook has sheets"),
        (path or (header is None and not separator), "only a file has a header or a separator"),
    ]:
        if not fits:
            raise InputError(rule)
    if path is None or workbook:
        from riskproofs.io import objects
    if path is None:
        grid = objects.object_grid(table)
    elif workbook:
        grid = text_grid(path, objects.sheet_text(path, sheet).encode(), "tab", header, skip)
    else:
        grid = text_grid(path, read_as_utf8(path, MAX_BYTES), separator, header, skip)
    names = [re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", x).strip() for x in grid.names]
    names = [str(float(x)) if workbook and re.fullmatch(r"-?\d+e-\d+", x) else x for x in names]
    grid = (grid.without(skip) if skip else grid)._replace(names=names)
    wanted = [columns] if isinstance(columns, str) else [*map(str, columns)]
    named = wanted if weights in (None, EQUAL) else [*wanted, str(weights)]
    for name in (x for x in named if x not in names):
        known = ", ".join(filter(None, names))
        raise InputError(f"{grid.title} has no column {name!r}; it has {known}")
    if weights in wanted:
        raise InputError(f"{weights!r} cannot be both the weights and a column to use")
    numeric = numeric_columns(grid, named, mark)
    for column in numeric.values() if grid.separator == "," and not separator else ():
        column.insist_on_whole_cells()
    return _read(grid, numeric, wanted, weights, all_rows)


def _are_lines(given: Any) -> bool:
    return isinstance(given, Collection) and all(type(x) is int and x >= 0 for x in given)


def _read(
    grid: Grid, numeric: dict[int, NumericColumn], wanted: list[str], by: str | None, all_rows: bool
) -> Data:
    data = Data()
    chosen, keys = _choose(grid, numeric, wanted, by, data)
    weights = [x for x in numeric.values() if x.name == by][:1]
    used = [*chosen.values(), *weights]

    def drop(found: list[int], what: str) -> list[int]:
        if found:
            first = next(filter(None, grid.row(found[0])))
            more = f" and {len(found) - 1} more" if len(found) > 1 else ""
            data.notes.append(f"Left out as {what}: the row {first!r}{more}.")
            for column in numeric.values():
                column.drop(found)
        return found

    captions = drop(rows.captions(grid, numeric), "units or a footnote")
    for extra in (x for x in grid.columns[len(grid.names) :] if x.count()):
        for row in (x for x in (~extra.str.contains(MISSING)).arg_true() if x not in captions):
            problem = f"{extra[row]!r} lies beyond the {len(grid.names)} columns"
            raise grid.stop(row, f"{problem}; put quotation marks around its cell")
    for column in used:
        column.insist_on_one_meaning()
    if not all_rows:
        amounts = [x for x in used if x not in keys] or used
        drop(rows.totals(grid, numeric, amounts), "a total or a mean")
    for column in used:
        column.insist_on_numbers()
        if column.missing:
            data.notes.append(f"Left out of {column.name}: {column.missing} marked as missing.")
    if by is None and len(amounts := [x for x in numeric.values() if not x.key_signs()[0]]) > 1:
        for column in (x for x in numeric.values() if x.name not in wanted):
            insist_on_equal_rows(column, amounts[column is amounts[0]])
    data.columns = {name: column.filled for name, column in chosen.items()}
    data.weights = {name: weights_of(column, x) for name, column in chosen.items() for x in weights}
    return data


def _choose(
    grid: Grid, numeric: dict[int, NumericColumn], wanted: list[str], by: str | None, data: Data
) -> tuple[dict[str, NumericColumn], list[NumericColumn]]:
    """The columns to use, and those that are or may be keys. Both signs make a key."""
    chosen, keys, unsure, texts, labels = {}, [], [], [], []
    for i, name in enumerate(grid.names):
        if (column := numeric.get(i)) is None:
            cells = sample(grid.columns[i].cast(pl.String))
            texts += [name] if name else []
            scaled = sum(bool(re.match(SCALED, x)) for x in cells)
            unsure += [name] if 2 * scaled > len(cells) else []
            continue
        named = valued = False
        if len(grid.names) > 1 and name not in [*wanted, by]:
            named, valued = column.key_signs() if i or name else (True, True)
        keys += [column] if named or valued else []
        total = len(numeric) > 2 and re.search(rows.WORDS, name)
        unsure += [name] if named != valued or total else []
        if named:
            labels.append(name or "the first column")
        elif name in chosen:
            fix = "rename one, or pass --header LINE if the names are on another line"
            raise InputError(f"{grid.title}: two columns are named {name!r}; {fix}")
        elif name != by and name in (wanted or [name]):
            chosen[name or f"column {i + 1}"] = column
    if not chosen:
        raise InputError(f"{grid.title} has no column of amounts; name one with --column")
    if not wanted:
        left = {"not numeric": texts, "labels, which --column takes": labels}
        data.notes += [f"Left out as {why}: {', '.join(x)}." for why, x in left.items() if x]
        data.unsure = unsure
    return {name: chosen[name] for name in wanted or chosen}, keys
