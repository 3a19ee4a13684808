"""Rows that are no data: captions, which have no number, and totals.

A total has two signs, its label and its arithmetic. With both it is left out; with one, we ask.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from riskproofs.io.cells import DAMAGED, MISSING, UNIT
from riskproofs.io.columns import NumericColumn
from riskproofs.io.grids import Grid

FOOTNOTE = r"(?![a-z][^:]*$).{0,99}[^\W\d]{2}.*[\s:)]|[#*=_`-]{2}"
MEAN = "mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio"
STATISTIC = rf"sum|som|suma|all|median|(min|max)(imum)?|std\.? ?(dev)?|count|{MEAN}"
WORDS = (
    r"(?i)\b((sub|grand)?tota+l(s|e|es|t|i)?|(zwischen|gesamt|end|del)?summ[ea]|(ins)?gesamt)\b"
    rf"|^[ *]*({STATISTIC})[ *:.]*$"
)
LABELLED, UNLABELLED = 5e-3, 1e-3  # how far a displayed total may be from the sum, relatively
BLOCK = 2_000  # the most rows under one unlabelled subtotal
EDGE = 100  # rows at either end that may be captions, and that show how rows are labelled
MAX_LISTED = 200  # lines in one message
# Chance would hardly give a sum of so many digits, or of so many terms if its digits make so much.
TELLING_DIGITS, TELLING_TERMS, TELLING_SIZE = 4, 3, 25


def captions(grid: Grid, numeric: dict[int, NumericColumn]) -> list[int]:
    """Rows without numbers: units above the first number, and footnotes below the last."""
    empty = np.all([np.isnan(x.values) for x in numeric.values()], axis=0)
    first, end, found = int(empty.argmin()), len(empty) - int(empty[::-1].argmin()), []
    for row in [*range(first)[:EDGE], *range(end, len(empty))[:EDGE]]:
        label, *_ = texts = grid.row(row)
        own = [texts[i] for i in numeric if not re.match(MISSING, texts[i])]
        if row < first:
            units = any(re.search(UNIT, x) for x in own)
            own = [x for x in own if not (units and x == "-")]  # among units, a dash is none
            caption = bool(own) and (units or not label or len({*own}) < len(own))
        else:
            caption = bool(re.match(FOOTNOTE, label)) and any(own + texts[len(grid.names) :])
        found += [row] if caption and not any(re.match(DAMAGED, x) for x in own) else []
    return found


def totals(
    grid: Grid, numeric: dict[int, NumericColumn], amounts: list[NumericColumn]
) -> list[int]:
    """The rows that are totals of `amounts`. Stops at those that may be."""
    labels: list[pl.Series] = []
    worded: dict[int, str] = {}
    doubts: dict[int, str] = {}
    for i, (name, texts) in enumerate(zip(grid.names, grid.columns, strict=False)):
        column = numeric.get(i)
        # An unnamed column of numbers is a row count, which takes in the totals too.
        key = column is None or (name and column not in amounts and any(column.key_signs()))
        labels += [texts] if key and texts.count() else []
        if texts.dtype == pl.String and (column is None or column.words):
            worded |= _worded(texts)
        if i == 0 and column is None and name and texts.dtype == pl.String:
            doubts |= dict.fromkeys((texts == name).arg_true(), "this row may start another table")
    table = np.array([x.values for x in amounts])
    empty = np.isnan(table).all(axis=0)
    for row in (x for x in worded if empty[x] and any(x in column.words for column in amounts)):
        if step := int(empty[row:].argmin()):
            doubts[row] = doubts[row + step] = f"{worded[row]!r} may mark a total below it"
    rows, marks = np.flatnonzero(~empty), sorted(row for row in worded if not empty[row])
    sure = [row for row in _adding_up(table, marks, worded) if not _has_own_key(labels, row)]
    if sure and sure[0] != rows[0]:
        doubts |= dict.fromkeys(rows[rows > sure[-1]].tolist(), "this row is below the total")
    table[:, marks] = np.nan
    doubts |= {int(row): f"this row {why}" for row, why in _strays(table, rows, labels)}
    doubts |= {row: f"{worded[row]!r} may mark a total or the like" for row in marks}
    if open_rows := doubts.keys() - {*sure}:
        skip = ",".join(str(grid.lines()[x]) for x in sorted({*doubts, *sure})[:MAX_LISTED])
        raise grid.error(
            min(open_rows),
            f"{doubts[min(open_rows)]}; pass --skip {skip} to leave such rows out, or --all-rows "
            "if they are data, with --skip for any that is not",
        )
    return sure


def _worded(texts: pl.Series) -> dict[int, str]:
    words = f"(?-u){WORDS}"  # keeping to ASCII is quick, and so is a search of a few categories
    if texts[:EDGE].n_unique() < EDGE / 4 and not texts.unique().str.contains(words).any():
        return {}
    return {row: texts[row].strip() for row in texts.str.contains(words).arg_true()}


def _adding_up(table: np.ndarray, marks: list[int], worded: dict[int, str]) -> list[int]:
    """Those that are the sum, or mean, of the block above or below, of all above, or of all."""
    if not marks:
        return []
    stated, rest = table.T[marks], table.T.copy()
    rest[marks] = np.nan
    sums, counts = (
        np.vstack([np.zeros(len(table)), x.cumsum(axis=0)[[*marks, -1]]])
        for x in (np.nan_to_num(rest), ~np.isnan(rest))
    )
    means = np.array([[bool(re.match(rf"(?i)\W*({MEAN})\W*$", worded[row]))] for row in marks])
    before, here, after, start, end = np.s_[:-2], np.s_[1:-1], np.s_[2:], np.s_[:1], np.s_[-1:]
    found = np.zeros(len(marks), bool)
    for a, b in ((before, here), (here, after), (start, here), (start, end)):
        terms = counts[b] - counts[a]
        expected = (sums[b] - sums[a]) / np.where(means, terms.clip(1), 1)
        same = np.isclose(stated, expected, rtol=LABELLED, atol=0) & (terms > 0)
        found |= same.all(axis=1) | (same & (terms > 1) & (stated != 0)).any(axis=1)
    return np.array(marks)[found].tolist()


def _strays(table: np.ndarray, rows: np.ndarray, labels: list[pl.Series]) -> Iterator[tuple]:
    """Rows that no word marks, but that stand out by one strong sign or two weak ones."""
    if len(rows) < TELLING_TERMS:
        return
    kinds = {row: _kind(labels, row) for row in sorted({*rows[:EDGE], *rows[-EDGE:]})}
    [(usual, _)] = Counter(kinds.values()).most_common(1)
    body = [row for row in kinds if kinds[row] == usual]
    known = {kinds[row] for row in kinds if body[0] <= row <= body[-1]} | {"code"}
    yield from ((row, "is labelled unlike the others") for row in kinds if kinds[row] not in known)
    block = bisect(range(len(rows)), rows[0], key=lambda i: rows[i] - i)  # above the first gap
    few_follow = 0 < len(rows) - block <= TELLING_TERMS <= block
    if few_follow and _kind(labels, rows[0] + block) == "blank":
        yield from ((row, "is set apart") for row in rows[block:] if not _coded(labels, row))
    first = table[:, rows[0]]
    if len(first) > 1 and first[0] in (-1, -2) and (np.diff(first) == -1).all():
        yield rows[0], "may number the columns, as in (1), (2)"
    votes: Counter[int] = Counter()
    for column in table:
        empty = np.isnan(column)
        places, x = (np.flatnonzero(~empty), column[~empty]) if empty.any() else (rows, column)
        hits = {places[~i]: telling for i, telling in _sums(x[::-1]).items()}
        for row, telling in (hits | {places[i]: y for i, y in _sums(x).items()}).items():
            # A word on the first or last row may say "total" in any language.
            end = labels and row in (places[0], places[-1]) and _significant(column[row]) > 1
            votes[row] += bool(telling or end or _kind(labels, row) not in (usual, "code"))
        if len(x) > 2 and _kind(labels, last := int(places[-1])) == "word":
            tiny = " " in labels[0][last].strip() and 10 * abs(x[-1]) < abs(x[:-1]).min()
            if tiny or x[-1] == len(x) - 1 > 2:
                yield last, "may hold a count or a rate, as a footer does"
    for row, count in votes.items():
        if 2 * count >= len(table) and not _coded(labels, row):
            yield row, "is the sum of others, so it may be a total"


def _sums(x: np.ndarray) -> dict[int, bool]:
    """Where values are the sum of those before them, and whether chance would hardly give that."""
    found, start, last = [], 0, len(x) - 1
    if last > 1 and x[last] and np.isclose(x[:last].sum(), x[last], rtol=UNLABELLED, atol=0):
        found, start = [last], len(x)
    while len(block := x[start : start + BLOCK]) > 2:
        hits = np.isclose(block.cumsum(), 2 * block, rtol=1e-9, atol=0) & (block != 0)
        if not (hits := hits & ((block != 0).cumsum() > 2)).any():
            break
        start += int(hits.argmax()) + 1
        found.append(start - 1)
    if found and start == last:
        closing = x[found].sum() / np.array([1, last - len(found)])  # a grand total, or the mean
        found += [last] if np.isclose(closing, x[last], rtol=UNLABELLED, atol=0).any() else []
    closed = last in found and np.count_nonzero(x) - len(found) >= TELLING_TERMS
    if closed and _digits(x[last]) >= TELLING_SIZE:
        return dict.fromkeys(found, True)
    telling = [i for i in found if _significant(x[i]) >= TELLING_DIGITS and x[:i].min() >= 0]
    return {i: i in telling and int(np.count_nonzero(x[:i])) > 1 for i in found}


def _digits(value: float) -> int:
    return int(np.format_float_positional(abs(value), 12, fractional=False).replace(".", ""))


def _significant(value: float) -> int:
    return len(str(_digits(value)).rstrip("0"))


def _pattern(labels: pl.Series, row: int) -> str:
    """Codes such as B, Q3 and 2024-01 have a 9 for each number; other labels, their kind."""
    label = labels[int(row)] if 0 <= row < len(labels) else None
    if label is None or not (text := str(label).strip().lower()):
        return "blank"
    if re.match(r"[#*]|.*[^\W\d]:", text):
        return "note"
    pattern = re.sub(r"\d+|^\w$", "9", text)
    return pattern if "9" in pattern else "word"


def _kind(labels: list[pl.Series], row: int) -> str:
    return "code" if not labels or "9" in (pattern := _pattern(labels[0], row)) else pattern


def _coded(labels: list[pl.Series], row: int) -> bool:
    """Whether the row's labels are all codes, in the pattern of a neighbour's."""
    patterns = [[_pattern(x, i) for i in (row, row - 1, row + 1)] for x in labels]
    return bool(labels) and all("9" in own and own in beside for own, *beside in patterns)


def _has_own_key(labels: list[pl.Series], row: int) -> bool:
    nearby = slice(max(0, row - 1), row + 2)
    return _coded(labels[:1], row) and (labels[0][nearby] == labels[0][row]).sum() == 1
