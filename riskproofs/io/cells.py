"""Numbers as spreadsheets display them: 1234.5, 1.234,5, $1,234.50, (12), 5%, −3, $ -."""

from __future__ import annotations

import polars as pl

MISSING = ["", "na", "n/a", "#n/a", "<na>", "nan", "null"]
MARKS = {"point": ".", "comma": ","}
# Letters beside a number may be a code (Q1) or a scale (5k), so only known ones are a currency.
_CODES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD"
CURRENCY = rf"[A-Z]{{0,2}}\p{{Sc}}|(?:{_CODES}|[kK]r|zł|Kč|Ft|Fr|Rs|lei)\.?|^R\s"


def present(cells: pl.Series) -> pl.Series:
    """The cells as text without padding; null where one is empty or marks a missing value."""
    cells = cells.cast(pl.String).str.strip_chars()
    return cells.set(cells.str.to_lowercase().is_in(MISSING).fill_null(False), None)


def numbers(cells: pl.Series, mark: str) -> pl.Series:
    """The finite numbers that cells show with this decimal mark; null elsewhere."""
    return parse(cells, mark)[0]


def parse(cells: pl.Series, mark: str) -> tuple[pl.Series, bool]:
    """`numbers`, and whether any cell has more than a bare number."""
    bare = cells
    if mark == "," and cells.dtype == pl.String:
        bare = cells.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
    values = bare.cast(pl.Float64, strict=False)
    if dressed := values.count() < cells.count():  # only the other cells take the slow route
        rows = (values.is_null() & cells.is_not_null()).arg_true()
        values.scatter(rows, _dressed(cells[rows], mark))
    finite = values.is_finite()
    return values if finite.all() else values.set(~finite.fill_null(True), None), dressed


def is_number(cells: pl.Series) -> pl.Series:
    """Whether each cell is a number with one decimal mark or the other."""
    point = numbers(cells, ".").is_not_null()
    return point if point.all() else point | numbers(cells, ",").is_not_null()


def _dressed(cells: pl.Series, mark: str) -> pl.Series:
    other = "," if mark == "." else "."
    # Words, dates and plain numbers with the other mark need none of the slow patterns below.
    hopeless = rf"^[^0-9−–—-]*$|[0-9][-/:][0-9]|[{other}]([0-9]{{1,2}}|[0-9]{{4,}})$"
    if cells.str.contains(hopeless).all():
        return pl.Series([], dtype=pl.Float64).extend_constant(None, len(cells))
    cells = (
        cells.str.strip_chars()
        .str.replace_all("[−–—]", "-")
        .str.replace(rf"^(?:{CURRENCY})\s*-$|^-\s*(?:{CURRENCY})$", "0")  # the accounting format
        .str.replace(rf"^([-+(]?)\s*(?:{CURRENCY})|(?:{CURRENCY})(\)?)$", "$1$2")
        .str.strip_chars()
        .str.replace(r"^\(\s*([^-+].*?)\s*\)$|^([^-+].*)-$", "-$1$2")
        .str.replace_all(r"^([-+])\s+|\s+(%)$", "$1$2")
        .str.replace_all(r"[\s'’]", "_")
    )
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}_][0-9]{{3}})+"
    whole += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""  # as in 12,34,567
    number = rf"^[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?%?$"
    valid = cells.str.contains(number) & (cells != "000")  # $000 is a unit
    bare = cells.str.replace_many([other, "_", mark, "%"], ["", "", ".", "e-2"])
    return bare.cast(pl.Float64, strict=False).set(~valid, None)


def written(cell: object, mark: str) -> str:
    """A cell of a workbook or an array as text. A float leaves no doubt about its mark."""
    if isinstance(cell, float):
        return repr(float(cell)).replace(".", mark) + "0" * (f"{cell}"[-4:-3] == ".")
    return "" if cell is None else str(cell)
