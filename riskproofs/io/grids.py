"""From a file to a grid of cells under their column names."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import polars as pl

from riskproofs.errors import InputError
from riskproofs.io import cells
from riskproofs.io.files import read_text

MAX_BYTES, MAX_COLUMNS = 2**30, 2_000
HEAD_ROWS, HEAD_CHARACTERS = 100, 2**20  # the names are among these
TITLE_ROWS = 5  # so many rows above the names may hold numbers, as in "Year; 2024"
# A comma comes last, since it may be a decimal mark. With "none", a line is one cell.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
UNIT = rf"^\W*$|^[(\[].*[)\]]$|^in |\b000|%|(?:^|\s)(?:{cells.CURRENCY})(?:\s|$)|\p{{Sc}}"


class Grid(NamedTuple):
    source: str  # with the word for a row, as in "losses.csv, line"
    names: list[str]
    columns: list[pl.Series]  # any beyond the names hold the ends of overlong rows
    lines: Callable[[], list[int]]  # of the rows; slow, so for messages only
    separator: str = ""

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.source} {self.lines()[row]}: {problem}")


class _Row(NamedTuple):
    line: int  # its last, as a quoted cell may span several
    cells: list[str]
    filled: set[int]
    numeric: set[int]


def file_grid(
    path: Path, text: str | None, separator: str | None, header: int | None, skip: Collection[int]
) -> Grid:
    """The grid of a text file, or of `text` in its place."""
    text = read_text(path, MAX_BYTES) if text is None else text
    if separator == "space":
        text = re.sub(r"(?m)^[ \t]+|[ \t]+$", "", re.sub(r"[ \t]+", " ", text))

    @cache
    def head(mark: str) -> list[_Row]:
        rows = _rows(path, text[:HEAD_CHARACTERS], mark)
        return _head(row for row in rows if row[0] >= (header or 0) and row[0] not in skip)

    mark = SEPARATORS[separator] if separator else _separator(path, text, head)
    first = head(mark)
    if not any(row.numeric for row in first):
        raise InputError(
            f"{path} has no numbers in the {HEAD_ROWS} rows from line {header or 1}; a data file "
            "has columns of numbers, separated by commas, semicolons or tabs"
        )
    if (width := max(len(row.cells) for row in first)) > MAX_COLUMNS:
        raise InputError(f"{path} has {width} columns; the limit is {MAX_COLUMNS}")
    if header and first[0].line != header:
        raise InputError(f"{path}, line {header}: there are no column names here")
    if header == 0:
        line, names = 0, [f"column {i + 1}" for i in range(width)]
    else:
        line, names, *_ = first[0] if header else _names(path, first)
    try:
        body = pl.read_csv(
            text.encode(),
            skip_lines=line,
            has_header=False,
            separator=mark,
            schema={str(i): pl.String for i in range(width + 1)},
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )
    except pl.exceptions.ComputeError:
        sound = re.match(rf'(?:(?:"(?:[^"]|"")*+"|[^"\n{mark}]*+)[\n{mark}])*+', text)
        line = text.count("\n", 0, sound.end() if sound else 0) + 1
        raise InputError(
            f"{path}, line {line}: a quotation mark is out of place; put the whole cell in "
            "quotation marks, and double any inside it"
        ) from None
    lines = cache(lambda: [at for at, _ in _rows(path, text, mark) if at > line])
    return Grid(f"{path}, line", names, body.get_columns(), lines, mark)


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    try:
        yield from ((reader.line_num, row) for row in reader)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def _head(rows: Iterator[tuple[int, list[str]]]) -> list[_Row]:
    head = list(islice(((at, row) for at, row in rows if "".join(row).strip()), HEAD_ROWS))
    numeric = iter(cells.is_number(pl.Series([x for _, row in head for x in row], dtype=pl.String)))
    return [
        _Row(
            line,
            row,
            {i for i, cell in enumerate(row) if cell.strip()},
            {i for i, number in enumerate(islice(numeric, len(row))) if number},
        )
        for line, row in head
    ]


def _separator(path: Path, text: str, head: Callable[[str], list[_Row]]) -> str:
    """The one that finds numbers in most rows, and splits the names above them too."""

    def score(mark: str) -> int:
        rows = head(mark) if text.find(mark, 0, HEAD_CHARACTERS) >= 0 else []
        split = [i for i, row in enumerate(rows) if row.numeric and len(row.cells) > 1]
        top = next((i for i, row in enumerate(rows) if row.numeric), 0)
        one_name = mark == "," and top and len(rows[top - 1].cells) == 1
        if one_name and any(row.numeric for row in head(SEPARATORS["none"])):
            return 0  # 1,5 is one number
        return len(split) and sum(bool(row.numeric) for row in rows)

    scores = {mark: score(mark) for mark in "\t;|,"}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    rows = head(SEPARATORS["none"])
    numeric = [row for row in rows if row.numeric] or [x for x in head(" ") if x.numeric]
    above = [row for row in rows if numeric and row.line < numeric[0].line][-1:]
    spaced = all(re.search(r"\w +[-\w]", x.cells[0]) for x in above)
    if (
        numeric
        and spaced
        and all(re.search(r"\d \d", x.cells[0]) or len(x.filled) > 1 for x in numeric)
    ):
        raise InputError(
            f"{path}, line {numeric[0].line}: the spaces in {' '.join(numeric[0].cells)!r} may "
            "separate columns; pass --separator space if so, or --separator none for one column"
        )
    return SEPARATORS["none"]


def _names(path: Path, head: list[_Row]) -> _Row:
    """The row of text that names the columns of the numbers below it."""
    numeric = [row for row in head if row.numeric]
    after = 0
    for row in numeric[: TITLE_ROWS + 1]:
        needed = row.numeric - {0} or {0}  # a first column without a name may hold row labels
        above = [x for x in head if after < x.line < row.line and needed <= x.filled]
        above = [x for x in above if not all(_absent(x.cells[i]) for i in needed)]
        while len(above) > 1 and _units(above[-1], above[-2], needed):
            above.pop()
        if above and (not after or above[-1].line > after + 1 or len(row.filled) > 2):
            *upper, names = above
            if upper and _rival(upper[-1], names):
                raise InputError(
                    f"{path}, line {names.line}: {names.cells[max(needed)]!r} is not a number; "
                    f"correct it, or pass --header {names.line} if this line holds the names, or "
                    f"--skip {names.line} if it holds no data"
                )
            return names
        if row.filled == row.numeric or len(row.numeric) > 1:
            break
        after = row.line
    line, texts, _, places = numeric[0] if row is numeric[-1] else row
    raise InputError(
        f"{path}, line {line}: {texts[min(places)]!r} has no column name above it. Pass --header "
        f"{line} if this line holds the names, or --header 0 if the file has none. A number with "
        "a comma in it needs quotation marks"
    )


def _absent(cell: str) -> bool:
    return cell.strip().lower() in cells.MISSING


def _units(row: _Row, upper: _Row, places: set[int]) -> bool:
    texts = [row.cells[i].strip() for i in places]
    bare = all(len(x) < 16 and not re.search(r"[a-z]{4}.*[(\[$€£%]", x) for x in texts)
    looks = bare and pl.Series(texts).str.contains(UNIT).any()
    return looks or len(set(texts)) < len(texts) or row.filled < upper.filled


def _rival(upper: _Row, lower: _Row) -> bool:
    """Whether the upper row may hold the names, so that the lower has damaged values."""
    texts = [upper.cells[i].strip() for i in sorted(upper.filled)]
    if any(re.match(r"(?i)\W*\d|#\S+[!?]|[+-]?inf(inity)?$", x) for x in lower.cells):
        return True
    digits = re.search(r"\d", "".join(lower.cells))
    alike = upper.filled == lower.filled and (digits or len(set(texts)) == len(texts) > 1)
    return bool(alike) and upper.line + 1 == lower.line and not texts[0].endswith(":")
