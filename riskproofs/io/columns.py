"""A column of numbers: its decimal mark, its values, and the signs that it holds no amounts."""

from __future__ import annotations

import re

import numpy as np
import polars as pl

from riskproofs.io import cells

SAMPLE = 200  # cells that show what a column holds
KEY = (
    r"(?i)#|id|no|nr|num|number|nummer|code|zip|index|date|datum|year|jahr|month|monat|quarter|age"
)
WEIGHT = r"(?i)\b(prob(abil\w*)?|wahrscheinlichkeit)\b|^(weights?|counts?|freq\w*|häufigkeit)\W*$"
COUNT = r"(?i)(\b|_)(n|counts?|number of|anzahl|weights?|freq\w*)(\b|_)"  # beside one other column
CODE = r"^\s*(0?[1-9]|[1-9]\d|(19|20)\d\d)\.\d+\s*$"  # a month or a section: 01.2024, 2024.1, 3.2
ROUNDING = 0.011  # by which probabilities may miss 1, as three of 0.33 do
FIRST_YEAR = 1900


class NumericColumn:
    def __init__(self, name: str, texts: pl.Series, mark: str | None) -> None:
        self.name, self.texts = name, texts
        self.lends: str | None = None  # the mark that it shows beyond doubt
        self.open_row: int | None = (
            None  # where it has a number that either mark fits, and no other
        )
        self.parse(mark or self._own_mark())

    def parse(self, mark: str) -> None:
        self.mark = mark
        self.values, self.dressed = cells.parse(self.texts, mark)

    def _own_mark(self) -> str:
        if self.texts.dtype != pl.String:
            return "."
        for part in (self.texts.head(SAMPLE), self.texts):
            rows = part.str.contains_any([".", ","]).arg_true()
            point, comma = (cells.numbers(part[rows], mark) for mark in ".,")
            if len(telling := (point.is_null() != comma.is_null()).arg_true()):
                mark = "," if point[telling[0]] is None else "."
                self.lends = None if part[rows[telling]].str.contains(CODE).all() else mark
                return mark
        self.open_row = next(iter(rows.filter(point != comma)), None)
        return "."

    def key_signs(self) -> tuple[bool, bool]:
        """Whether its name ends as a key's does, as in "Claim No"; whether its values look it."""
        *start, end = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W_A-Za-z]+|#", self.name) or [""]
        x = self.values.drop_nulls().head(SAMPLE).to_numpy()
        whole = not (x % 1).any()
        named = bool(re.fullmatch(KEY, end)) and (whole or not start)
        named &= not {"per", "to", "last"} & {word.lower() for word in start}  # "Paid to date"
        if named and not start:
            return True, True
        if len(x) < 2 or not whole:
            return named, False
        serial = x.min() >= FIRST_YEAR and np.ptp(x) <= x.min() / 10 and (x % 10).any()
        counting = len(x) > 2 and np.mean(np.diff(x) == 1) > 2 / 3
        return named, bool(serial or counting)

    def looks_like_weights(self, in_a_pair: bool) -> bool:
        total = float(self.values.sum())
        chances = abs(total - 1) <= ROUNDING and (self.values < 1).all()
        percents = in_a_pair and abs(total - 100) <= ROUNDING and (self.values % 10 != 0).any()
        named = re.search(WEIGHT, self.name) or (in_a_pair and re.search(COUNT, self.name))
        return bool(chances or percents or named) and (self.values >= 0).all()


def is_numeric(texts: pl.Series, mark: str | None) -> bool:
    """Whether half the cells are numbers, judged on some spread over the whole column."""
    texts = texts.drop_nulls()
    sample = texts.gather_every(len(texts) // SAMPLE + 1)
    if mark != "," and 0 < len(sample) == sample.cast(pl.Float64, strict=False).is_finite().sum():
        return True
    if (sample := cells.present(sample).drop_nulls()).is_empty():  # a short column, padded with NA
        sample = cells.present(texts).drop_nulls().head(SAMPLE)
    if mark == "," and texts.dtype == pl.String and cells.numbers(sample, ",").count() == 0:
        return bool(cells.is_number(sample).any()) and not sample.str.contains(CODE).all()
    count = cells.is_number(sample).sum()
    return count > 0 and sample.str.contains(r"^[^#]*\w").sum() <= 2 * count


def has_unknown_units(texts: pl.Series) -> bool:
    """Whether text may be amounts with an unknown scale or currency, such as 5k."""
    sample = cells.present(texts.head(SAMPLE))
    return 2 * sample.str.contains(r"^\W*\d[\d.,\s]*[^\d\s]{1,4}$").sum() > sample.count()
