"""Points of a scope, and the values of terms there, to see which claims are worth trying."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice, product
from random import Random
from typing import Any

from flint import arb

from riskproofs.formula.evaluate import balls
from riskproofs.formula.evaluate.intervals import NOUGHT
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import BINDERS, ZERO, Expr, operands, sym
from riskproofs.kernel.algebra import identical
from riskproofs.kernel.enclosures import COSTS
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.scopes import Fact, Scope, bounds
from riskproofs.kernel.signs import NEGATIVE, NONZERO, NULL, POSITIVE, Signs, opposite
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.sampling.points import Point, at_share, closed_ends, is_bounded

SAMPLE_BITS, CLOSER_BITS = 128, 1024
POINT_WORK, FACT_WORK, COLUMN_WORK, CLOSER_WORK = 30, 20, 8, 300
# Distances from the nearer end, as shares of a range. None is simple, to miss coincidences.
_NEAR = (2.0**-36, 2.0**-18, 0.0011, 0.0131, 0.053, 0.113, 0.197, 0.291, 0.383, 0.467)

SHARES = (*_NEAR, *[1 - share for share in reversed(_NEAR)])
_SCATTERED_SHARES, _PARAMETER_SHARES = SHARES[1:-1], SHARES[2:-2]
_FARTHEST = 0.01  # a share of an unbounded range; beyond it, values overflow
SCATTERED, MAX_CORNERS = 44, 8  # points, if they need not lie in rows
ROWS = (12, 18, 24, 30)  # by the number of other variables
KEPT_DRAWINGS = 256
TRIES_PER_ROW, STRIDE = 12, 7  # the stride is coprime to the number of shares
LETTERS = {POSITIVE: "+", NEGATIVE: "-"}


def sign_of(x: arb) -> Signs:
    """The sign if it is certain, else none."""
    if x > NOUGHT:
        return POSITIVE
    return NEGATIVE if x < NOUGHT else NULL * x.is_zero()


@lru_cache(maxsize=2_000)
def _compiled(*terms: Expr) -> Code:
    return Code(balls.operation, *terms)


def _is_solved(fact: Expr, signs: Signs) -> bool:
    """Whether it is an equation that eliminating a variable has turned into an identity."""
    try:
        return signs == NULL and identical(fact, ZERO)
    except REFUSALS:
        return False


@lru_cache(maxsize=KEPT_DRAWINGS)
class _Drawing:
    """The points of a scope. They are the same for every search, and each pays their `work`."""

    def __init__(self, scope: Scope, along: str | None) -> None:
        facts = tuple(fact for fact in scope.facts if not _is_solved(*fact))
        self.scope, self.work = replace(scope, facts=facts), 0
        self._conditions: dict[str, tuple[list[Fact], list[Fact]]] = {}  # names come in one order
        possible = all(signs != NULL for _, signs in facts)  # no equation is met by chance
        with working_precision(SAMPLE_BITS):
            self.rows = list(self._rows(along)) if possible else []

    def _rows(self, along: str | None) -> Iterator[list[Point]]:
        main = self.scope.axis.name
        # The last variable is drawn between its bounds, so a thin region needs them to be linear.
        ties = [term for term, _ in self.scope.facts if len(term.free) > 1]
        curved = {name for term in ties for name in term.free if not as_linear(term, name)}
        names = sorted(
            self.scope.ranges, key=lambda name: (name == along, name not in curved, name == main)
        )
        if not self._meets(
            {}, [(term, signs) for term, signs in self.scope.facts if not term.free]
        ):
            return
        if not names:
            yield [{}]
        elif len(names) == 1:
            yield from filter(None, [self._extended({}, names[0], self._shares(names[0], SHARES))])
        else:
            yield from self._drawn_rows(names, bool(along))

    def _drawn_rows(self, names: list[str], whole: bool) -> Iterator[list[Point]]:
        """Rows along the last variable, or single points: the corners, then some at random."""
        *first, last = names
        random, options = Random(len(names)), [self._shares(n, _PARAMETER_SHARES) for n in first]
        reaches_ends = whole or last == self.scope.axis.name
        final = self._shares(last, SHARES if reaches_ends else _SCATTERED_SHARES)

        def row(turn: int, corner: dict[str, float]) -> list[Point]:
            leading, *others = options  # the first takes its values in turn, so that none is missed
            drawn = [leading[turn * STRIDE % len(leading)], *map(random.choice, others)]
            ending = final if whole else (corner.get(last, random.choice(final)),)
            points: list[Point] = [{}]
            for name, share in zip(first, drawn, strict=True):
                points = points and self._extended(points[0], name, (corner.get(name, share),))
            return points and self._extended(points[0], last, ending)

        corners = self._corners(first if whole else names)
        yield from filter(None, map(row, range(-len(corners), 0), corners))
        wanted = ROWS[min(len(first), len(ROWS)) - 1] if whole else SCATTERED
        inside = (row(turn, {}) for turn in range(TRIES_PER_ROW * wanted))
        yield from islice(filter(None, inside), wanted)

    def _corners(self, names: list[str]) -> list[dict[str, float]]:
        """Closed ends taken together, where a family is most likely to degenerate."""
        ends = {name: shares for name in names if (shares := self._shares(name, ()))}
        combined = islice(product(*ends.values()), MAX_CORNERS) if ends else ()
        return [dict(zip(ends, shares, strict=True)) for shares in combined]

    def _shares(self, name: str, inside: tuple[float, ...]) -> tuple[float, ...]:
        span = self.scope.ranges[name]
        if span.value is not None:
            return (0.0,)
        if not is_bounded(span):
            inside = tuple(share for share in inside if _FARTHEST < share < 1 - _FARTHEST)
        return (0.0,) * (not span.lo_open) + inside + (1.0,) * (not span.hi_open)

    def _extended(self, point: Point, name: str, shares: tuple[float, ...]) -> list[Point]:
        """Points with one more coordinate, between the bounds that the facts put on it."""
        facts, open_ends = self._conditions.get(name) or self._conditions_on(name, {name, *point})
        lo, hi, unused = self._narrowed(point, name, facts)
        bounded = lo is not None and hi is not None
        points: list[Point] = []
        for share in shares:
            if share in (0, 1):  # a fact or the range may leave this bound out
                x, checks = hi if share else lo, facts + open_ends
            elif not bounded or lo < hi:
                x, checks = arb(at_share(lo, hi, share)).mid(), unused
            else:
                continue
            exists = x is not None and not (bounded and lo > hi)
            if exists and self._meets({**point, name: x}, checks):
                points.append({**point, name: x})
        return points

    def _conditions_on(self, name: str, known: set[str]) -> tuple[list[Fact], list[Fact]]:
        """The facts that this coordinate completes, and the open ends that they may run into."""
        facts = [(t, signs) for t, signs in self.scope.facts if name in t.free and t.free <= known]
        ends = bounds(sym(name), self.scope.ranges[name]) if facts else ()
        self._conditions[name] = facts, [(t, signs) for t, signs in ends if not signs & NULL]
        return self._conditions[name]

    def _narrowed(self, point: Point, name: str, facts: list[Fact]) -> tuple[Any, Any, list[Fact]]:
        """A variable's bounds, given the others; and the facts that are no bounds on it."""
        span, unused = self.scope.ranges[name], []
        lo, hi = (None if end is None else arb(end) for end in (span.lo, span.hi))
        for fact, signs in facts:
            line = as_linear(fact, name)
            slope, bound = _compiled(*line)(point) if line else (NOUGHT, NOUGHT)
            self.work += POINT_WORK
            if not sign_of(slope) & NONZERO or signs == NONZERO:
                unused.append((fact, signs))
            elif not signs & opposite(sign_of(slope)):
                lo = bound if lo is None or bound > lo else lo
            else:
                hi = bound if hi is None or bound < hi else hi
        return lo, hi, unused

    def _meets(self, point: Point, facts: list[Fact]) -> bool:
        self.work += FACT_WORK * len(facts)
        return not facts or all(sign_of(_compiled(term)(point)[0]) & signs for term, signs in facts)


class Samples:
    """Values of terms at fixed points. With `along`, the points lie in rows, rising in it."""

    def __init__(self, scope: Scope, along: str | None, spend: Callable[[int], None]) -> None:
        self.scope, self._spend = scope, spend
        self._columns: dict[Expr, list[Any]] = {}
        self._signs: dict[Expr, list[Signs]] = {}
        drawing = _Drawing(scope, along)
        self.rows = list(drawing.rows)
        self.points = [point for row in self.rows for point in row]
        spend(drawing.work + POINT_WORK * len(self.points))

    def learn(self, point: Point) -> None:
        """Add a counterexample that the samples of one variable had missed."""
        if len(self.scope.box) == 1 and self.rows:
            (name,) = point
            self.rows[0] = self.points = sorted([*self.points, point], key=lambda x: x[name].mid())
            self._columns, self._signs = {}, {}

    def values(self, term: Expr) -> list[arb]:
        if term not in self._columns:
            with working_precision(SAMPLE_BITS):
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
                self._spend(COLUMN_WORK + n * COSTS.get(term.op, 1) // 2)
                column = list(map(operation, *[arg[:n] for arg in args])) if args else [operation()]
                column = column if term.free else column[:1] * count
            self._columns[term] = column
        return column

    def _sign_column(self, term: Expr) -> list[Signs]:
        if term not in self._signs:
            self._signs[term] = list(map(sign_of, self.values(term)))
        return self._signs[term]

    def signs(self, term: Expr) -> Signs:
        """The signs that the term certainly takes."""
        return sum(set(self._sign_column(term)))

    def agree(self, term: Expr, signs: Signs) -> bool:
        return self.against(term, signs) is None

    def against(self, term: Expr, signs: Signs) -> Point | None:
        """A point at which the term has none of these signs, or seems not to."""
        for point, x, found in zip(
            self.points, self.values(term), self._sign_column(term), strict=True
        ):
            may_hide_zero = not found and not signs & NULL and x.is_finite()
            if found & ~signs or (may_hide_zero and self._is_closed_zero(term, point)):
                return point
        return None

    def _is_closed_zero(self, term: Expr, point: Point) -> bool:
        """Rounding can hide a zero at a closed end of a range; more precision would show a sign."""
        corners = [(name, end) for name, span in self.scope.box for end in closed_ends(span)]
        ends = {name: end for name, end in corners if point[name].overlaps(arb(end))}
        if not ends:
            return False
        self._spend(CLOSER_WORK)
        with working_precision(CLOSER_BITS):
            return not sign_of(balls.compiled(term)({**point, **ends})) & NONZERO

    def patterns(self, term: Expr) -> set[str]:
        """The runs of signs along the rows."""
        signs = iter(self._sign_column(term))
        rows = [filter(None, map(LETTERS.get, islice(signs, len(row)))) for row in self.rows]
        return {"".join(letter for letter, _ in groupby(row)) for row in rows}
