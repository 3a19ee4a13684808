"""Sets of signs, as bit masks, and their arithmetic."""

from functools import reduce
from math import isnan

from flint import fmpq

from riskproofs.formula.evaluate.intervals import NOUGHT, Interval
from riskproofs.formula.tree import Expr
from riskproofs.kernel.errors import ensure

Signs = int
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | NULL, NEGATIVE | POSITIVE, NULL | POSITIVE
ANY = NEGATIVE | NULL | POSITIVE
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
    down = lo < NOUGHT or (lo.is_zero() and not lo_open)  # it reaches down to zero
    up = hi > NOUGHT or (hi.is_zero() and not hi_open)
    return NEGATIVE * (lo < NOUGHT) | NULL * (down and up) | POSITIVE * (hi > NOUGHT)


def of_sum(a: Signs, b: Signs) -> Signs:
    """A strict sign of either term may prevail, and the sum is zero only if they can cancel."""
    return (a | b) & NONZERO | (NULL if a & opposite(b) else 0)


def of_product(a: Signs, b: Signs) -> Signs:
    return (b if a & POSITIVE else 0) | (opposite(b) if a & NEGATIVE else 0) | a & NULL


def of_operation(term: Expr, parts: tuple[Signs, ...]) -> Signs:
    """Of a regular sum, product or whole power, from the signs of its operands or of its base."""
    if term.op == "add":
        return reduce(of_sum, parts, NULL)
    if term.op == "mul":
        return reduce(of_product, parts, POSITIVE)
    (base,), (_, exponent) = parts, term.args
    ensure(term.op == "pow" and exponent.is_integer, "not a sum, a product or a whole power")
    base = base if exponent.number > 0 else base & NONZERO
    return base if exponent.number.p % 2 else POSITIVE | base & NULL
