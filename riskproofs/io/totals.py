"""Rows that sum up other rows. A label and the arithmetic are two signs: both make a total."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
import polars as pl

MEAN = "mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio"
WORDS = (  # (?-u) keeps to ASCII, which is quick
    r"(?i-u)\b((sub|grand)?tota+l(s|e|es|t|i)?|(zwischen|gesamt|end|del)?summ[ea]|(ins)?gesamt)\b"
    rf"|^[ *]*(sum|som|suma|all|median|(min|max)(imum)?|std\.? ?(dev)?|count|{MEAN})[ *:.]*$"
)
LABELLED, UNLABELLED = 5e-3, 1e-3  # how far a displayed total may be from the sum, relatively
BLOCK = 2_000  # the most rows under one unlabelled subtotal
CHANCE = 25  # a sum whose digits make a smaller number than this is often met by chance
TELLING_DIGITS, TELLING_TERMS = 4, 3  # either makes a sum too unlikely for chance


def find_totals(
    amounts: list[np.ndarray], labels: list[pl.Series], texts: list[pl.Series]
) -> tuple[list[int], dict[int, str]]:
    """The rows that are totals, and those that may be, with the reason.

    `amounts` have NaN in empty cells. `labels` tell the rows apart; `texts` are any other words.
    """
    worded = {
        row: column[row].strip()
        for column in labels + texts
        for row in column.str.contains(WORDS).arg_true()
        if not all(np.isnan(x[row]) for x in amounts)
    }
    sure = [row for row in _adding_up(amounts, worded) if not _has_own_key(labels, row)]
    doubts = {row: f"{word!r} may mark a total or the like" for row, word in worded.items()}
    if worded:
        amounts = [np.where(np.isin(np.arange(len(x)), [*worded]), np.nan, x) for x in amounts]
    votes: Counter[int] = Counter()
    edges = set(worded)
    for column in amounts:
        empty = np.isnan(column)
        rows = np.flatnonzero(~empty) if empty.any() else range(len(column))
        values = column[rows] if empty.any() else column
        edges |= {*rows[:1], *rows[-1:]}
        below, above = _sums(values), _sums(values[::-1])
        hits = [(rows[i], x) for i, x in below.items()] + [(rows[~i], x) for i, x in above.items()]
        # A word on the first or last row may say "total" in any language.
        ends = {*rows[:1], *rows[-1:]} if labels else set()
        hits += [(row, row in ends and _significant(column[row]) > 1) for row, _ in hits]
        votes.update({row for row, telling in hits if telling or _odd(labels, row)})
    for row, count in votes.items():
        if 2 * count >= len(amounts) and not _coded(labels, row):
            doubts[row] = "this row is the sum of others, so it may be a total"
    for row in (min(edges), max(edges)) if edges else ():
        if _odd(labels, row):
            shapes = _shapes(labels[0])[np.flatnonzero(~np.isnan(amounts).all(axis=0))]
            if len(shapes) > 2 and (shapes == _shapes(_near(labels[0], row))[0]).sum() == 1:
                doubts.setdefault(row, "this row is labelled unlike the others, as a total may be")
    if labels and (last := _set_apart(amounts, labels[0])) and not _coded(labels, last):
        doubts.setdefault(last, "this row is set apart from the others, as a total may be")
    return sure, {int(row): doubts[row] for row in sorted(doubts.keys() - {*sure})}


def _adding_up(amounts: list[np.ndarray], worded: dict[int, str]) -> list[int]:
    """Those that are the sum, or mean, of the block above or below, of all above, or of all."""
    if not worded:
        return []
    marks, table = np.array(sorted(worded)), np.column_stack(amounts)
    stated, table[marks] = table[marks], np.nan
    sums, counts = (
        np.vstack([np.zeros(len(amounts)), x.cumsum(axis=0)[[*marks, -1]]])
        for x in (np.nan_to_num(table), ~np.isnan(table))
    )
    means = np.array([[bool(re.match(rf"(?i)\W*({MEAN})\W*$", worded[row]))] for row in marks])
    before, here, after, start, end = np.s_[:-2], np.s_[1:-1], np.s_[2:], np.s_[:1], np.s_[-1:]
    found = np.zeros(len(marks), bool)
    for a, b in ((before, here), (here, after), (start, here), (start, end)):
        terms = counts[b] - counts[a]
        expected = (sums[b] - sums[a]) / np.where(means, terms.clip(1), 1)
        same = np.isclose(stated, expected, rtol=LABELLED, atol=0) & (terms > 0)
        found |= same.all(axis=1) | (same & (terms > 1) & (stated != 0)).any(axis=1)
    return marks[found].tolist()


def _sums(values: np.ndarray) -> dict[int, bool]:
    """Where values are the sum of those before them, and whether chance would hardly give that."""
    if len(values) > 2 and np.isclose(2 * values[-1], values.sum(), rtol=UNLABELLED / 2, atol=0):
        terms = int(np.count_nonzero(values)) - 1
        if terms >= TELLING_TERMS and _digits(values[-1]) >= CHANCE or _telling(values[-1], terms):
            return {len(values) - 1: True}
    found, start = [], 0
    while len(block := values[start : start + BLOCK]) > 2:
        hits = np.isclose(block.cumsum(), 2 * block, rtol=1e-9, atol=0) & (block != 0)
        if not (hits := hits & ((block != 0).cumsum() > 2)).any():
            break
        start += int(hits.argmax()) + 1
        found.append(start - 1)
    if found and start == len(values) - 1:
        total = values[found].sum()
        closing = [total, total / (start - len(found))]  # a grand total, or the mean
        found += [start] if np.isclose(closing, values[-1], rtol=UNLABELLED, atol=0).any() else []
    if len(found) > 1 and found[-1] == len(values) - 1 and _digits(values[-1]) >= CHANCE:
        return dict.fromkeys(found, True)
    return {i: _telling(values[i], 2) and values[:i].min() >= 0 for i in found}


def _set_apart(amounts: list[np.ndarray], labels: pl.Series) -> int | None:
    """The last row, if the table's only gap lies just above it."""
    rows = np.flatnonzero(~np.isnan(amounts).all(axis=0) | labels.is_not_null().to_numpy())
    apart = (
        len(rows) > TELLING_TERMS and rows[-2] - rows[0] == len(rows) - 2 < rows[-1] - rows[0] - 1
    )
    return int(rows[-1]) if apart and not np.isnan([x[rows[-1]] for x in amounts]).all() else None


def _digits(value: float) -> int:
    return int(np.format_float_positional(abs(value), 12, fractional=False).replace(".", ""))


def _telling(value: float, terms: int) -> bool:
    return terms > 1 and _significant(value) >= TELLING_DIGITS


def _significant(value: float) -> int:
    return len(str(_digits(value)).rstrip("0"))


def _shapes(labels: pl.Series) -> pl.Series:
    """Codes such as B, Q3 and 2024-01 by their pattern; then notes, other words, and blanks."""
    text = labels.fill_null("").str.strip_chars()
    text = text.str.replace(r"^[#*].*|.*\p{L}:.*", ":").str.replace(r"^[^\d:]{2,}$", "word")
    return text.str.replace_all(r"\d+", "9").str.replace(r"^\p{L}$", "9").str.to_lowercase()


def _near(labels: pl.Series, row: int) -> pl.Series:
    """The row's label, and then its neighbours'."""
    return labels[[int(i) for i in (row, row - 1, row + 1) if 0 <= i < len(labels)]]


def _coded(labels: list[pl.Series], row: int) -> bool:
    """Whether the row's labels are all codes, of the same pattern as a neighbour's."""
    shapes = [_shapes(_near(column, row)).to_list() for column in labels]
    return bool(labels) and all("9" in own and own in others for own, *others in shapes)


def _has_own_key(labels: list[pl.Series], row: int) -> bool:
    return _coded(labels[:1], row) and _near(labels[0], row).is_unique()[0]


def _odd(labels: list[pl.Series], row: int) -> bool:
    """Whether the row's first label is no code, and is unlike its neighbours'."""
    own, *others = _shapes(_near(labels[0], row)) if labels else ["9"]
    return "9" not in own and own not in others
