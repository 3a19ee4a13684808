"""From text to a grid: the separator is what finds numbers, and the names stand above them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import islice
from typing import NamedTuple

import polars as pl

from riskproofs.errors import InputError
from riskproofs.io.cells import DAMAGED, MISSING, UNIT, is_number

MAX_COLUMNS = 2_000
HEAD_ROWS, HEAD_BYTES = 100, 2**20  # the names are among these
TITLE_ROWS = 5  # so many rows above the names may hold a number, as in "Year; 2024"
# A comma comes after its rivals, since it may be a decimal mark. With "none", a line is one cell.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
QUOTE = "A number with a comma in it needs quotation marks"
ONE_NUMBER = f"may be one number. {QUOTE}; if these are two, pass --separator comma"


class Grid(NamedTuple):
    """Cells under their column names: what a file, a workbook, a frame and an array all become."""

    title: str
    names: list[str]
    columns: list[pl.Series]  # any beyond the names hold the ends of overlong rows
    lines: Callable[[], Sequence[int]]  # of the rows; slow, so for messages only
    separator: str = ""

    def error(self, row: int, problem: str) -> InputError:
        place = f"{self.title}, {'line' if self.separator else 'row'} {self.lines()[row]}"
        return InputError(f"{place}: {problem}")

    def stop(self, row: int, problem: str) -> InputError:
        skip = f"--skip {self.lines()[row]}"
        return self.error(row, f"{problem}, or pass {skip} if this row holds no data")

    def row(self, row: int) -> list[str]:
        return ["" if x[row] is None else str(x[row]).strip() for x in self.columns]

    def without(self, skip: Collection[int]) -> "Grid":
        lines = pl.Series(self.lines(), dtype=pl.Int64)
        kept = ~lines.is_in([x for x in skip if x < 2**63])
        columns = [x.filter(kept) for x in self.columns]
        return self._replace(columns=columns, lines=lines.filter(kept).to_list)


class _Row(NamedTuple):
    line: int  # its last, as a quoted cell may span several
    cells: list[str]
    filled: set[int]
    numeric: set[int]

    @classmethod
    def of(cls, line: int, cells: list[str]) -> "_Row":
        filled = {i for i, cell in enumerate(cells) if cell}
        return cls(line, cells, filled, {i for i in filled if is_number(cells[i])})


def text_grid(
    title: str, text: bytes, separator: str | None, header: int | None, skip: Collection[int]
) -> Grid:
    if separator == "space":
        text = re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", text))

    @cache
    def head(mark: str) -> list[_Row]:
        rows = (_Row.of(*x) for x in _rows(title, text[:HEAD_BYTES], mark) if any(x[1]))
        kept = (row for row in rows if row.line >= (header or 0) and row.line not in skip)
        return list(islice(kept, HEAD_ROWS))

    mark = SEPARATORS[separator] if separator else _separator(title, head)
    first = head(mark)
    if not any(row.numeric for row in first):
        raise InputError(
            f"{title} has no numbers in the {HEAD_ROWS} rows from line {header or 1}; a data file "
            "has columns of plain numbers, separated by commas, semicolons or tabs"
        )
    if (width := max(len(row.cells) for row in first)) > MAX_COLUMNS:
        raise InputError(f"{title} has {width} columns; the limit is {MAX_COLUMNS}")
    if header and first[0].line != header:
        raise InputError(f"{title}, line {header}: there are no column names here")
    line, names = 0, [f"column {i + 1}" for i in range(width)]
    if header != 0:
        line, names, *_ = first[0] if header else _names(title, first)
    below = [row for row in first if row.line > line and row.numeric]
    if mark == "," and not separator and any(len(row.cells) <= len(names) for row in below):
        for row in (x for x in below if len(x.cells) > len(names) and not x.cells[-1]):
            if split := re.search(r"(?<![^,])-?\d{1,3},\d{3}(\.\d+)?(?=,)", ",".join(row.cells)):
                raise InputError(f"{title}, line {row.line}: {split[0]!r} {ONE_NUMBER}")
    try:
        body = pl.read_csv(
            text,
            skip_lines=line,
            has_header=False,
            separator=mark,
            schema={str(i): pl.String for i in range(width + 1)},
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )
    except pl.exceptions.ComputeError:
        sound = re.match(rf'(?:(?:"(?:[^"]|"")*+"|[^"\n{mark}]*+)[\n{mark}])*+'.encode(), text)
        line = text.count(b"\n", 0, sound.end() if sound else 0) + 1
        raise InputError(
            f"{title}, line {line}: a quotation mark is out of place; put the whole cell in "
            "quotation marks, and double any inside it"
        ) from None
    lines = cache(lambda: [at for at, _ in _rows(title, text, mark) if at > line])
    return Grid(title, names, body.get_columns(), lines, mark)


def _rows(title: str, text: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((x.decode(errors="ignore") for x in BytesIO(text)), delimiter=separator)
    try:
        yield from ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    except csv.Error as error:
        raise InputError(f"{title}, line {reader.line_num}: {error}") from None


def _separator(title: str, head: Callable[[str], list[_Row]]) -> str:
    """The one that finds numbers in most rows. Whole numbers under one name are one column."""
    lines = head(SEPARATORS["none"])
    start = "".join(row.cells[0] for row in lines)
    whole = [row for row in lines if row.numeric]

    def found(mark: str) -> list[_Row]:
        rows = [row for row in head(mark) if row.numeric] if mark in start else []
        above = [row for row in head(mark) if row.line < rows[0].line][-1:] if rows else []
        one_name = whole and above and len(above[0].cells) == 1
        return rows if any(len(row.cells) > 1 for row in rows) and not one_name else []

    if found(best := max("\t;|,", key=lambda mark: len(found(mark)))):
        return best
    if (spaced := found(" ")) and all(re.search(r"\d \d", row.cells[0]) for row in whole):
        raise InputError(
            f"{title}, line {spaced[0].line}: the spaces in {' '.join(spaced[0].cells)!r} may "
            "separate columns; pass --separator space if so, or --separator none for one column"
        )
    return SEPARATORS["none"]


def _names(title: str, head: list[_Row]) -> _Row:
    """The fullest row in the block of text that stands above the first numbers."""
    numeric = [row for row in head if row.numeric]
    after = 0
    for row in numeric[: TITLE_ROWS + 1]:
        needed = row.numeric - {0} or {0}  # a first column without a name may hold row labels
        above = [x for x in head if after < x.line < row.line and needed <= x.filled]
        above = [x for x in above if _may_name(x, needed, UNIT)] or above[:1]
        if above and (not after or above[-1].line > after + 1 or len(row.filled) > 2):
            block = [x for i, x in enumerate(above[::-1]) if x.line == above[-1].line - i]
            if len(row.cells) == 1:  # a title looks like a name here; a damaged value has digits
                return next((x for x in block if _may_name(x, needed, r"\d")), block[-1])
            return max(block[::-1], key=lambda x: len({*x.cells} - {""}))
        if row.filled == row.numeric or len(row.numeric) > 1:
            break
        after = row.line
    line, texts, _, places = numeric[0] if row is numeric[-1] else row
    raise InputError(
        f"{title}, line {line}: {texts[min(places)]!r} has no column name above it. Pass --header "
        f"{line} if this line holds the names, or --header 0 if the file has none. {QUOTE}"
    )


def _may_name(row: _Row, places: set[int], unlike: str) -> bool:
    own = [row.cells[i] for i in places]
    odd = (re.search(unlike, x) or re.match(DAMAGED, x) or re.match(MISSING, x) for x in own)
    return not (all(odd) or row.cells[0].endswith(":"))
