"""Workbooks, arrays and data frames, in the form in which a text file is read."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import polars as pl

from riskproofs.errors import InputError
from riskproofs.io.cells import written
from riskproofs.io.grids import MAX_COLUMNS, Grid
from riskproofs.locks import quietly

MAX_UNPACKED_BYTES = 200_000_000  # of a workbook, whose size on disk says little


def sheet_text(path: Path, sheet: str | None, mark: str) -> str:
    """The sheet named, or else the only one with numbers, with tabs between its cells."""
    from openpyxl import load_workbook

    found = {}
    try:
        with open(path, "rb") as file, quietly():
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES:,} bytes unpacked"
                raise InputError(f"{path}: too large; the limit is {limit}. Save it as CSV")
            book = load_workbook(file, read_only=True, data_only=True)
            for page in (x for x in book.worksheets if sheet in (None, x.title)):
                page.reset_dimensions()  # some programs state them wrongly
                text, numeric = io.StringIO(), False
                writer = csv.writer(text, delimiter="\t", lineterminator="\n")
                for row in page.values:
                    if len(row) > MAX_COLUMNS:
                        raise InputError(
                            f"{path} has {len(row)} columns; the limit is {MAX_COLUMNS}"
                        )
                    numeric = numeric or any(isinstance(cell, Real) for cell in row)
                    writer.writerow(" ".join(written(cell, mark).split()) for cell in row)
                found[page.title] = text.getvalue(), numeric
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in any of many ways
        cause = getattr(error, "strerror", "it is damaged or locked; save it again as .xlsx")
        raise InputError(f"{path}: cannot read it: {cause}") from None
    texts = [text for text, numeric in found.values() if numeric]
    texts = texts or [text for text, _ in found.values() if text.strip()]
    if len(texts) != 1:
        sheets = ", ".join(book.sheetnames)
        raise InputError(f"{path} has the sheets {sheets}; pass --sheet NAME for one with data")
    return texts[0]


def object_grid(table: Any, mark: str) -> Grid:
    """A data frame, a dict of columns, or an array of one or two dimensions."""
    if isinstance(table, Mapping | pl.DataFrame):
        pairs = [(name, table[name]) for name in getattr(table, "columns", table)]
    elif hasattr(table, "columns"):  # pandas, where two columns may share a name
        pairs = list(table.items())
    elif fields := getattr(getattr(table, "dtype", None), "names", None):
        pairs = [(name, table[name]) for name in fields]
    elif getattr(table, "ndim", 1) == 2:
        pairs = [(f"column {i + 1}", x) for i, x in enumerate(table.T)]
    else:
        pairs = [(getattr(table, "name", None) or "data", table)]
    if hasattr(table, "iloc") and table.index.dtype.kind == "O":  # its labels may mark a total
        pairs.insert(0, ("", [str(label) for label in table.index]))
    columns = [_series(name, column, mark) for name, column in pairs]
    height = max(map(len, columns), default=0)
    columns = [column.extend_constant(None, height - len(column)) for column in columns]
    return Grid("row", [str(name) for name, _ in pairs], columns, lambda: [*range(height)])


def _series(name: object, column: Any, mark: str) -> pl.Series:
    try:
        array = column if np.ma.isMaskedArray(column) else np.ma.asarray(np.asarray(column))
    except ValueError:  # rows of unequal length
        array = np.ma.empty((0, 0))
    if array.ndim != 1:
        raise InputError(f"{name} must be one column of numbers; give a table as a dict of columns")
    if array.dtype.kind in "biuf":
        return pl.Series(np.ma.filled(array.astype(float), np.nan))
    items = (
        None if hidden else x for x, hidden in zip(column, np.ma.getmaskarray(array), strict=True)
    )
    real = (float(x) if isinstance(x, Real | Decimal) else x for x in items)
    return pl.Series([written(x, mark) for x in real], dtype=pl.String)
