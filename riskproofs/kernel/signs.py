"""Sets of signs, as bit masks, and their arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from math import isnan

from flint import fmpq

from riskproofs.formula.evaluate.intervals import NOUGHT, Interval

Signs = int
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | NULL, NEGATIVE | POSITIVE, NULL | POSITIVE
ANY = NEGATIVE | NULL | POSITIVE
RELATIONS = {
    NEGATIVE: "<",
    NULL: "=",
    NONPOSITIVE: "<=",
    POSITIVE: ">",
    NONZERO: "!=",
    NONNEGATIVE: ">=",
}
EACH = (NEGATIVE, NULL, POSITIVE)
# The letters of a pattern, such as "-+": first at most 0, then at least 0.
WEAK = {"+": NONNEGATIVE, "-": NONPOSITIVE}
STRICT = {"+": POSITIVE, "-": NEGATIVE}


def within(signs: Signs, allowed: Signs) -> bool:
    return not signs & ~allowed


def opposite(signs: Signs) -> Signs:
    return (signs & NULL) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def mirrored(pattern: str) -> str:
    return pattern.translate(str.maketrans("+-", "-+"))


def is_part(pattern: str, of: str) -> bool:
    """Whether a function that follows `pattern` follows `of` too, with some stretches empty."""
    remaining = iter(of)
    merged = [letter for i, letter in enumerate(pattern) if pattern[i - 1 : i] != letter]
    return all(letter in remaining for letter in merged)


def of_number(x: fmpq | float) -> Signs:
    if isinstance(x, float) and isnan(x):
        return ANY
    if x == 0:
        return NULL
    return POSITIVE if x > 0 else NEGATIVE


def of_interval(x: Interval) -> Signs:
    lo, hi, lo_open, hi_open = x
    zero = (lo < NOUGHT or (lo.is_zero() and not lo_open)) and (
        hi > NOUGHT or (hi.is_zero() and not hi_open)
    )
    return NEGATIVE * (lo < NOUGHT) | NULL * zero | POSITIVE * (hi > NOUGHT)


def _lifted(single: Callable[[Signs, Signs], Signs]) -> Callable[[Signs, Signs], Signs]:
    """From an operation on single signs to one on sets of them."""

    def combined(first: Signs, second: Signs) -> Signs:
        result = 0
        for a in EACH:
            for b in EACH:
                if a & first and b & second:
                    result |= single(a, b)
        return result

    return combined


@_lifted
def of_sum(a: Signs, b: Signs) -> Signs:
    if a == NULL:
        return b
    return a if b in (NULL, a) else ANY


@_lifted
def of_product(a: Signs, b: Signs) -> Signs:
    if NULL in (a, b):
        return NULL
    return POSITIVE if a == b else NEGATIVE
