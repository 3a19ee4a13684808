"""Simple points of a range or a line. A *share* between 0 and 1 says how far along one lies."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from flint import arb, fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, lift
from riskproofs.kernel.scopes import Line
from riskproofs.kernel.statements import Values
from riskproofs.prover.algebra.rationals import near, rational, simplest

MAX_RANDOM, MAX_GRID_DIMENSION = 2000, 3  # with more parameters, combinations are drawn at random
DRAWS_PER_RANK = 4  # before the next simplest value is allowed
MIDDLE, THIRD = fmpq(1, 2), fmpq(1, 3)
NATURAL_CUTS = (fmpq(0), fmpq(1))  # families tend to change their nature there
_SIMPLEST = [fmpq(x) for x in ("1/2", "2", "1", "-1", "0", "-1/2", "-2")]
_INSETS = [fmpq(1, n) for n in (2, 4, 10, 100, 10**4)]
_DIGITS = (1, 2, 4, 8, 20)
Point = Mapping[str, arb]


def at_share(lo: Any, hi: Any, share: Any) -> Any:
    """The one increasing map from (0, 1) onto (lo, hi), for rationals, balls or terms.

    None stands for an infinite end.
    """
    if lo is None and hi is None:
        return (2 * share - 1) / (4 * share * (1 - share))
    if lo is None:
        return hi - (1 - share) / share
    return lo + (share / (1 - share) if hi is None else (hi - lo) * share)


def along(line: Line, share: fmpq) -> Expr:
    lo, hi = (end if isinstance(end, Expr) else None for end in (line.lo, line.hi))
    return lift(at_share(lo, hi, share))


def closed_ends(span: Range) -> list[fmpq]:
    return [end for end in (span.lo, span.hi) if end is not None and span.holds(end)]


def is_bounded(span: Range) -> bool:
    return span.lo is not None and span.hi is not None


def is_fixed(line: Line) -> bool:
    """Whether its ends are the same for all parameter values."""
    return not any(isinstance(end, Expr) and end.free for end in (line.lo, line.hi))


@lru_cache(maxsize=256)
def simple_places(span: Range, denominator: int) -> list[fmpq]:
    """The closed ends, and the points at shares with up to this denominator, in order."""
    shares = {fmpq(a, b) for b in range(2, denominator + 1) for a in range(1, b)}
    return sorted([*closed_ends(span), *[at_share(span.lo, span.hi, share) for share in shares]])


def simple_values(span: Range) -> list[fmpq]:
    """The simplest first."""
    lo, hi = span.lo, span.hi
    values = [*_SIMPLEST, *closed_ends(span)]
    for share in _INSETS:
        if lo is not None and hi is not None:
            values += [lo + (hi - lo) * share, hi - (hi - lo) * share]
        else:
            values += [(lo or 0) + x for x in (share, 1 / share)] if hi is None else []
            values += [(hi or 0) - x for x in (share, 1 / share)] if lo is None else []
    return [x for x in dict.fromkeys(values) if span.holds(x)]


def grid(ranges: Mapping[str, Range]) -> Iterator[Values]:
    """Combinations of simple values, the simplest first."""
    options = [simple_values(span) for span in ranges.values()]
    if sum(len(values) > 1 for values in options) <= MAX_GRID_DIMENSION:
        ranks = iter(sorted(product(*[range(len(values)) for values in options]), key=sum))
    else:
        random = Random(0)
        ranks = (
            tuple(random.randrange(min(len(values), 1 + i // DRAWS_PER_RANK)) for values in options)
            for i in range(MAX_RANDOM)
        )
    for rank in ranks:
        yield {name: values[i] for name, values, i in zip(ranges, options, rank, strict=True)}


def rounded(point: Point, usual: Values) -> Iterator[Values]:
    """Ever closer rationals for a point's coordinates; `usual` fills in those that it lacks."""
    known = {name: x for name, x in point.items() if name in usual}
    for digits in _DIGITS:
        yield {**usual, **{n: near(x, abs(rational(x)) / 10**digits) for n, x in known.items()}}


def natural_cut(span: Range) -> fmpq | None:
    return next((c for c in NATURAL_CUTS if span.holds(c) and c not in (span.lo, span.hi)), None)


def cut_point(span: Range) -> fmpq:
    """Where to cut a parameter's range."""
    if (c := natural_cut(span)) is not None:
        return c
    if not is_bounded(span):
        return 2 * (span.lo or span.hi or -MIDDLE)
    return middling(span)


def middling(span: Range, margin: fmpq = THIRD) -> fmpq:
    """The simplest rational that keeps this share away from both ends."""
    return simplest(at_share(span.lo, span.hi, margin), at_share(span.lo, span.hi, 1 - margin))
