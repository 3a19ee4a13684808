"""Points of a domain, to see which claims are worth trying."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from random import Random
from typing import Any

from flint import arb

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate import balls
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import BINDERS, ZERO, Expr, operands, sym
from riskproofs.kernel.enclosures import COSTS
from riskproofs.kernel.regularity import at
from riskproofs.kernel.scopes import Fact, Scope, bounds
from riskproofs.kernel.signs import NEGATIVE, NONZERO, NULL, POSITIVE, Signs

BITS = 128
Point = Mapping[str, arb]
# Distances from the nearer end, as shares of a range. None is simple, to miss coincidences.
_NEAR = (2.0**-36, 2.0**-18, 0.0011, 0.0131, 0.053, 0.113, 0.197, 0.291, 0.383, 0.467)
SHARES = (*_NEAR, *[1 - share for share in reversed(_NEAR)])
_PARAMETER_SHARES = SHARES[2:-2]
SCATTERED, LINES, MAX_CORNERS = 44, 12, 8


def sign_of(x: arb) -> Signs:
    """The sign if it is certain, else none."""
    return POSITIVE if x > 0 else NEGATIVE if x < 0 else NULL if x.is_zero() else 0


def between(lo: arb | None, hi: arb | None, share: float) -> arb:
    if lo is not None:
        return lo + (share / (1 - share) if hi is None else (hi - lo) * share)
    if hi is not None:
        return hi - (1 - share) / share
    return arb((share - 0.5) / (share * (1 - share)) / 2)


@lru_cache(maxsize=2_000)
def _compiled(*terms: Expr) -> Code:
    return Code(balls.operation, *terms)


@lru_cache(maxsize=5_000)
def linear_bound(term: Expr, name: str, order: int = 1) -> tuple[Expr, Expr] | None:
    """If a term is slope * (x - bound), the slope and the bound; with order 2, its derivative's."""
    try:
        term = derivative(term, name) if order == 2 else term
        slope = derivative(term, name)
    except NoDerivativeError:
        return None
    if slope is ZERO or name in slope.free:
        return None
    return slope, -at(term, name, ZERO) / slope


class Samples:
    """Values of terms at fixed points. With `along`, the points lie in rows, rising in it."""

    def __init__(self, scope: Scope, along: str | None, spend: Callable[[int], None]) -> None:
        self.scope, self._spend = scope, spend
        self._columns: dict[Expr, list[Any]] = {}
        self.rows: list[list[Point]] = []
        if all(signs != NULL for _, signs in scope.facts):  # an equation is never met by chance
            with working_precision(BITS):
                self.rows = list(self._rows(along))
        self.points = [point for row in self.rows for point in row]
        spend(30 * len(self.points))

    def learn(self, point: Point) -> None:
        """Add a counterexample that the samples of one variable had missed."""
        if len(self.scope.box) == 1 and self.rows:
            (name,) = point
            self.rows[0] = self.points = sorted([*self.points, point], key=lambda x: x[name].mid())
            self._columns.clear()

    def _rows(self, along: str | None) -> Iterator[list[Point]]:
        names = sorted(self.scope.ranges, key=lambda name: (name == along, name == "p"))
        if not self._meets({}, [fact for fact in self.scope.facts if not fact[0].free]):
            return
        if not names:
            yield [{}]
            return
        *first, last = names
        random, found = Random(len(names)), 0
        wanted = 1 if not first else LINES + 6 * min(len(first) - 1, 3) if along else SCATTERED
        corners = self._corners(first if along else names) if first else []
        options = {name: self._shares(name, _PARAMETER_SHARES) for name in first}
        final = self._shares(last, SHARES if along or last == "p" or not first else SHARES[1:-1])
        for tried in range(-len(corners), 12 * wanted if first else 1):
            corner = corners[tried] if tried < 0 else {}
            row: list[Point] = [{}]
            for name, shares in options.items():
                # The first variable takes its values in turn, so that none is missed.
                share = (
                    shares[tried * 7 % len(shares)] if name == first[0] else random.choice(shares)
                )
                row = row and self._extended(row[0], name, (corner.get(name, share),))
            shares = (corner.get(last, random.choice(final)),) if first and not along else final
            if row := row and self._extended(row[0], last, shares):
                yield row
                found += tried >= 0
                if found == wanted:
                    return

    def _corners(self, names: list[str]) -> list[dict[str, float]]:
        """Closed ends taken together, where a family is most likely to degenerate."""
        ends = {name: shares for name in names if (shares := self._shares(name, ()))}
        combined = islice(product(*ends.values()), MAX_CORNERS) if ends else ()
        return [dict(zip(ends, shares, strict=True)) for shares in combined]

    def _shares(self, name: str, inside: tuple[float, ...]) -> tuple[float, ...]:
        span: Range = self.scope.ranges[name]
        if span.value is not None:
            return (0.0,)
        if span.lo is None or span.hi is None:
            inside = tuple(share for share in inside if 0.01 < share < 0.99)
        return (0.0,) * (not span.lo_open) + inside + (1.0,) * (not span.hi_open)

    def _extended(self, point: Point, name: str, shares: tuple[float, ...]) -> list[Point]:
        """Points with one more coordinate, between the bounds that the facts put on it."""
        span = self.scope.ranges[name]
        lo, hi = (None if end is None else arb(end) for end in span[:2])
        facts = [f for f in self.scope.facts if name in f[0].free and f[0].free <= {name, *point}]
        open_ends = [gap for gap in bounds(sym(name), span) if facts and not gap[1] & NULL]
        unused = []
        for fact, signs in facts:
            line = linear_bound(fact, name)
            slope, bound = _compiled(*line)(point) if line else (arb(0), arb(0))
            self._spend(30)
            if not (slope > 0 or slope < 0) or signs == NONZERO:
                unused.append((fact, signs))
            elif not signs & (NEGATIVE if slope > 0 else POSITIVE):
                lo = bound if lo is None or bound > lo else lo
            else:
                hi = bound if hi is None or bound < hi else hi
        points: list[Point] = []
        for share in shares:
            if share in (0, 1):  # a fact or the range may leave this bound out
                x, checks = hi if share else lo, facts + open_ends
            else:
                roomy = lo is None or hi is None or lo < hi
                x, checks = between(lo, hi, share).mid() if roomy else None, unused
            if x is not None and not (lo is not None and hi is not None and lo > hi):
                points += [{**point, name: x}] * self._meets({**point, name: x}, checks)
        return points

    def _meets(self, point: Point, facts: list[Fact]) -> bool:
        if facts:
            self._spend(20 * len(facts))
        return all(sign_of(_compiled(term)(point)[0]) & signs for term, signs in facts)

    def values(self, term: Expr) -> list[arb]:
        if term not in self._columns:
            with working_precision(BITS):
                self._column(term)
        return self._columns[term]

    def _column(self, term: Expr) -> list[Any]:
        column = self._columns.get(term)
        if column is None:
            count = len(self.points)
            if term.op == "sym":
                column = [point[term.name] for point in self.points]
            else:
                args = [self._column(arg) for arg in operands(term)]
                args = [self.points, *args] if term.op in BINDERS else args
                operation, n = balls.operation(term), count if term.free else min(count, 1)
                self._spend(8 + n * COSTS.get(term.op, 1) // 2)
                column = list(map(operation, *[arg[:n] for arg in args])) if args else [operation()]
                column = column if term.free else column[:1] * count
            self._columns[term] = column
        return column

    def signs(self, term: Expr) -> Signs:
        """The signs that the term certainly takes."""
        return sum({sign_of(x) for x in self.values(term)})

    def agree(self, term: Expr, signs: Signs) -> bool:
        return self.against(term, signs) is None

    def against(self, term: Expr, signs: Signs) -> Point | None:
        """A point at which the term has none of these signs, or seems not to."""
        for point, x in zip(self.points, self.values(term), strict=True):
            found = sign_of(x)
            if (
                not found
                and not signs & NULL
                and x.is_finite()
                and self._is_closed_zero(term, point)
            ):
                found = NULL
            if found & ~signs:
                return point
        return None

    def _is_closed_zero(self, term: Expr, point: Point) -> bool:
        """Rounding can hide a zero at a closed end of a range; more precision would show a sign."""
        ends = {
            name: end
            for name, span in self.scope.box
            for end in span[:2]
            if end is not None and span.holds(end) and point[name].overlaps(arb(end))
        }
        if not ends:
            return False
        self._spend(300)
        with working_precision(8 * BITS):
            return sign_of(balls.compiled(term)({**point, **ends})) in (0, NULL)

    def patterns(self, term: Expr) -> set[str]:
        """The runs of signs along the rows."""
        values, found = iter(self.values(term)), set()
        for row in self.rows:
            pattern = ""
            for _ in row:
                letter = {POSITIVE: "+", NEGATIVE: "-"}.get(sign_of(next(values)), "")
                pattern += letter * (not pattern.endswith(letter))
            found.add(pattern)
        return found
