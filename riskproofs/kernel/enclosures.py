"""Rules that settle a sign by computing: intervals, subdivision, polynomial coefficients."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial, reduce
from itertools import product
from math import prod

from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from riskproofs.formula import balls, intervals
from riskproofs.formula.calculus import derivative
from riskproofs.formula.functions import log
from riskproofs.formula.intervals import WHOLE, Interval
from riskproofs.formula.precision import working_precision
from riskproofs.formula.program import Code
from riskproofs.formula.quadrature import integrate
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, Expr, subterms
from riskproofs.kernel.algebra import MAX_HEIGHT, height
from riskproofs.kernel.claims import Premises, Sign
from riskproofs.kernel.domains import Domain, Fact
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.registry import rule
from riskproofs.kernel.regularity import conditions
from riskproofs.kernel.signs import NULL, POSITIVE, Signs, of_interval, of_number, within

Box = Mapping[str, Interval]
BITS, MAX_BITS = 64, 16_384
MAX_COEFFICIENTS, MAX_DEGREE = 20_000, 1_000
COSTS = {"Integral": 12_000, "root": 600, "betainc_regularized": 30, "Phi_inv": 6, "Phi": 3}
# A subdivision, in preorder. "x<c" cuts a box; each other letter ends one, and says why it is done.
PLAIN, MEAN_VALUE, OUTSIDE = ".", "m", "o"


def _operation(term: Expr) -> Callable[..., Interval]:
    if term.op == "Integral":
        return partial(integrate, term)
    if term.op == "mul" and (pair := _power_and_logarithm(term)):
        return partial(_damped, *pair)
    return partial(_root, term) if term.op == "root" else intervals.operation(term)


def _power_and_logarithm(term: Expr) -> tuple[int, int, fmpq, int] | None:
    """The positions of factors u**a and log(u)**k with a > 0 and k > 0, then a and k."""
    powers = [arg.args if arg.op == "pow" else (arg, ONE) for arg in term.args]
    for (i, (u, a)), (j, (logarithm, k)) in product(enumerate(powers), repeat=2):
        if logarithm is log(u) and a.op == "num" and a.number > 0 and k.is_integer and k.number > 0:
            return i, j, a.number, int(k.number.p)
    return None


def _damped(i: int, j: int, a: fmpq, k: int, *factors: Interval) -> Interval:
    """With y = u**a <= 1, y·|log u|**k is at most √y·(k/a)**k, as |log y| <= k·y**(-1/(2k))."""
    pair, y = intervals.multiply(factors[i], factors[j]), factors[i][1]
    if 0 < y <= 1:
        size = intervals.above(y.sqrt() * arb(k / a) ** k)
        pair = intervals.meet(pair, (size.neg(exact=True), size, False, False)) or pair
    others = [x for n, x in enumerate(factors) if n not in (i, j)]
    return reduce(intervals.multiply, others, pair)


def _root(term: Expr, box: Box, lower: Interval, upper: Interval) -> Interval:
    hull = (lower[0], upper[1], True, True)
    values = {name: intervals.to_ball(box[name]) for name in term.free}
    return intervals.meet(hull, intervals.of_ball(balls.compiled(term)(values))) or hull


@lru_cache(maxsize=5_000)
def code(*terms: Expr) -> Code:
    return Code(_operation, *terms)


@lru_cache(maxsize=5_000)
def cost(term: Expr, bits: int = BITS) -> int:
    """The work of one evaluation."""
    return sum(COSTS.get(part.op, 1) for part in subterms(term)) * (1 + (bits // 256) ** 2)


def box_of(scope: Domain) -> dict[str, Interval]:
    return {name: intervals.of_range(span) for name, span in scope.box}


def enclose(term: Expr, scope: Domain, bits: int = BITS) -> Interval:
    """The term's values at its regular points in the scope's box."""
    with working_precision(bits):
        return code(term)(box_of(scope))[0]


@rule("by interval arithmetic")
def enclosure(claim: Sign, proof: Premises, bits: int) -> None:
    ensure(2 <= bits <= MAX_BITS, "the precision is out of range")
    proof.spend(cost(claim.term, bits))
    signs = of_interval(enclose(claim.term, claim.scope, bits))
    ensure(within(signs, claim.signs), "the enclosure is too wide")


class Boxes:
    """The tests that can close one box of a subdivision."""

    def __init__(self, term: Expr, facts: tuple[Fact, ...]) -> None:
        self.term, self.facts, self.names = term, facts, sorted(term.free)
        self.plain, self._facts = code(term), code(*[t for t, _ in facts])

    @cached_property
    def gradient(self) -> Code:
        slopes = [derivative(self.term, name) for name in self.names]
        return code(*slopes, *[t for t, _ in conditions(self.term)])

    def outside(self, box: Box) -> bool:
        found = self._facts(box)
        return any(not of_interval(x) & s for x, (_, s) in zip(found, self.facts, strict=True))

    def slopes(self, box: Box) -> list[Interval] | None:
        """The gradient on the closed box, if the term is regular on all of it."""
        if not all(intervals.bounded(box[name]) for name in self.names):
            return None
        found = self.gradient({name: (x[0], x[1], False, False) for name, x in box.items()})
        needed = zip(found[len(self.names) :], conditions(self.term), strict=True)
        regular = all(within(of_interval(x), signs) for x, (_, signs) in needed)
        return found[: len(self.names)] if regular else None

    def mean_value(self, box: Box, slopes: list[Interval] | None, signs: Signs) -> Interval:
        """g(X) lies in g(c) + g'(X)(X - c) for any c in X. If g is monotone, c is its worst end."""
        if slopes is None:
            return WHOLE
        centre, change = {}, intervals.of_ball(arb(0))
        for name, slope in zip(self.names, slopes, strict=True):
            lo, hi = box[name][:2]
            c = max(lo, min(hi, ((lo + hi) / 2).mid()))
            if slope[0] >= 0 or slope[1] <= 0:
                c = lo if (slope[0] >= 0) == bool(signs & POSITIVE) else hi
            centre[name] = (c, c, False, False)
            step = intervals.add((lo, hi, False, False), intervals.negate(centre[name]))
            change = intervals.add(change, intervals.multiply(slope, step))
        return intervals.add(self.plain(centre)[0], change)


def halves(box: Box, name: str, cut: fmpq) -> tuple[Box, Box]:
    lo, hi, lo_open, hi_open = box[name]
    c = arb(cut).mid()
    ensure(lo < c < hi, "a cut is outside its box")
    return {**box, name: (lo, c, lo_open, False)}, {**box, name: (c, hi, False, hi_open)}


@rule("by interval arithmetic on a subdivision")
def subdivision(claim: Sign, proof: Premises, bits: int, plan: tuple[str, ...]) -> None:
    ensure(2 <= bits <= MAX_BITS, "the precision is out of range")
    terms = claim.term, *[term for term, _ in claim.scope.facts]
    proof.spend(len(plan) * sum(cost(term, bits) for term in terms))
    tests = Boxes(claim.term, claim.scope.facts)
    with working_precision(bits):
        waiting: list[Box] = [box_of(claim.scope)]
        for move in plan:
            ensure(waiting, "the subdivision has too many boxes")
            box = waiting.pop()
            if move == OUTSIDE:
                ensure(tests.outside(box), "a box is not outside the domain")
            elif move in (PLAIN, MEAN_VALUE):
                if move == PLAIN:
                    found = tests.plain(box)[0]
                else:
                    found = tests.mean_value(box, tests.slopes(box), claim.signs)
                ensure(within(of_interval(found), claim.signs), "an enclosure is too wide")
            else:
                name, _, cut = move.partition("<")
                waiting += reversed(halves(box, name, fmpq(cut)))
    ensure(not waiting, "the subdivision leaves boxes out")


def to_range(x: Interval) -> Range:
    """Rational ends, rounded outwards where they would be absurdly long."""

    def end(value: arb, inwards: bool) -> fmpq | None:
        if value.is_zero() or 2.0**-500 < abs(value) < 2.0**500:
            return value.fmpq()
        return fmpq(0) if inwards else None

    lo, hi = end(x[0], x[0] > 0), end(x[1], x[1] < 0)
    return Range(lo, hi, x[2] or lo is None, x[3] or hi is None)


def _polynomial_operands(term: Expr) -> tuple[Expr, ...]:
    if term.op == "pow" and term.args[1].is_integer and 0 < term.args[1].number <= MAX_DEGREE:
        return term.args[:1]
    return term.args if term.op in ("add", "mul") else ()


def _as_polynomial(term: Expr) -> tuple[fmpq_mpoly, list[Expr]]:
    """The term as a polynomial in its largest parts that are not polynomials."""
    parts = subterms(term, into=_polynomial_operands)
    leaves = [part for part in parts if part.op != "num" and not _polynomial_operands(part)]
    ring = fmpq_mpoly_ctx.get(("x", len(leaves)))
    found = dict(zip(leaves, ring.gens(), strict=True))
    for part in parts:
        args = [found[arg] for arg in _polynomial_operands(part)]
        if part.op == "num":
            found[part] = ring.constant(part.number)
        elif part.op == "add":
            found[part] = sum(args[1:], args[0])
        elif args:
            n = int(part.args[1].number.p) if part.op == "pow" else 1
            degrees = [n * sum(column) for column in zip(*[a.degrees() for a in args], strict=True)]
            _ensure_small(degrees)
            ensure(n * sum(height(arg.coeffs()) for arg in args) <= MAX_HEIGHT, "a huge number")
            found[part] = prod(args[1:], start=args[0]) ** n
    _ensure_small(found[term].degrees())
    return found[term], leaves


def _ensure_small(degrees: Sequence[int]) -> None:
    size = prod(max(int(d), 0) + 1 for d in degrees)
    ensure(size <= MAX_COEFFICIENTS and max(degrees, default=0) <= MAX_DEGREE, "a large polynomial")


@rule("as a polynomial whose Bernstein coefficients all have that sign")
def coefficients(claim: Sign, proof: Premises) -> None:
    """Map each indeterminate's range to y >= 0, and read the signs of the coefficients."""
    poly, leaves = _as_polynomial(claim.term)
    ring, degrees = poly.context(), poly.degrees()
    proof.spend(prod(int(d) + 2 for d in degrees))
    ys, faces = ring.gens(), list[Sequence[int | None]]()
    for i, leaf in enumerate(leaves):
        known = claim.scope.ranges[leaf.name] if leaf.op == "sym" else None
        lo, hi, lo_open, hi_open = known or to_range(enclose(leaf, claim.scope))

        def moved(poly: fmpq_mpoly, y: fmpq_mpoly, i: int = i) -> fmpq_mpoly:
            return poly.compose(*ys[:i], y, *ys[i + 1 :])

        # The exponent of y in the terms that survive at each closed end of the range.
        if lo is not None and hi is not None:  # x = lo + (hi - lo)/(1 + y), times (1 + y)**degree
            terms = moved(poly, lo + (hi - lo) * ys[i]).terms()
            flipped = {(*e[:i], degrees[i] - e[i], *e[i + 1 :]): c for e, c in terms}
            poly = moved(ring.from_dict(flipped), 1 + ys[i])
            closed = [0] * (not hi_open) + [degrees[i]] * (not lo_open)
        elif (end := hi if lo is None else lo) is not None:
            poly = moved(poly, end - ys[i] if lo is None else end + ys[i])
            closed = [0] * (not (lo_open and hi_open))
        else:
            ensure(all(e[i] % 2 == 0 for e in poly.monoms()), "an odd power of unknown sign")
            closed = [0]
        faces.append(closed or [None])
    signs = {of_number(c) for c in poly.coeffs()}
    ensure(len(signs) <= 1 and within(sum(signs), claim.signs), "the coefficients' signs differ")
    if not claim.signs & NULL:
        ensure(prod(map(len, faces)) <= 256, "too many corners")
        for face in product(*faces):
            survives = (
                all(k in (None, n) for k, n in zip(face, e, strict=True)) for e in poly.monoms()
            )
            ensure(any(survives), "the polynomial has a zero")
