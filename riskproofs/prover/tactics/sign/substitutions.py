"""Changes of variable that remove a variable, a root or an inner term."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import lcm
from typing import NamedTuple

from flint import arb, fmpq

from riskproofs.formula.evaluate.balls import compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, num, replaced, subterms, sym
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import cost, enclose, to_range
from riskproofs.kernel.rules.cases import change_of_variable
from riskproofs.kernel.scopes import Scope, relevant
from riskproofs.kernel.signs import NEGATIVE, NULL, POSITIVE
from riskproofs.prover.algebra.forms import fresh, rank, variables
from riskproofs.prover.algebra.solving import zeros
from riskproofs.prover.sampling.points import Point
from riskproofs.prover.sampling.samples import SAMPLE_BITS
from riskproofs.prover.search import Search, by
from riskproofs.prover.tactics.sign.anchors import SOLVING_WORK, is_transcendental

WEIGHTS, MAX_WEIGHED, MAX_ROOT = (0, 1, -1, 2), 4, 6
NUDGE, CLOSE = fmpq(1, 37), 1e-13  # a step along a supposed symmetry, and the error allowed
_USUAL_ENDS = (fmpq(-1), fmpq(0), fmpq(1))
NEW = sym("_new")  # stands for the new variable, until it has a name


class Substitution(NamedTuple):
    """The variable `name` gives way to `meaning`, in terms of which it is `old`."""

    name: str
    meaning: Expr
    old: Expr


def substituted(search: Search, claim: Sign, changes: Sequence[Substitution]) -> None:
    """Prove the claim in new variables, if it seems to hold on their whole ranges."""
    steps = []
    for name, meaning, old in changes:
        new, span = fresh(claim.scope), _span(search, meaning, claim.scope)
        old = replaced(old, NEW, sym(new))
        steps.append((claim, by(change_of_variable, new, meaning, span, sym(name), old)))
        term = replaced(claim.term, sym(name), old)
        scope = claim.scope.without(name).with_range(new, span)
        claim = Sign(term, claim.signs, relevant(scope, term.free))
    if search.samples(claim.scope).agree(claim.term, claim.signs) and search.can(claim):
        for earlier, how in reversed(steps):
            if search.failure_of(earlier, how):
                return


def _span(search: Search, meaning: Expr, scope: Scope) -> Range:
    """An enclosure, narrowed to the usual ends that the scope's facts seem to give."""
    new = sym(fresh(scope))
    found = scope.axis.scope({new.name: to_range(enclose(meaning, scope))})
    samples = search.samples(scope)
    strict = all(not signs & NULL for fact, signs in scope.facts if fact.free & meaning.free)
    for end, side in product(_USUAL_ENDS if scope.facts else (), (POSITIVE, NEGATIVE)):
        if samples.agree(meaning - end, side | NULL):
            found = found.assuming(new - end, side if strict else side | NULL) or found
    return found.ranges[new.name]


def symmetries(search: Search, claim: Sign) -> Iterator[list[Substitution]]:
    """Where scaling or shifting some variables only multiplies the term, one of them can go."""
    term, scope = claim.term, claim.scope
    names, samples = variables(term, scope), search.samples(scope)
    inside = [x for x, y in zip(samples.points, samples.values(term), strict=True) if abs(y) > 0]
    if not inside:
        return
    point = inside[-1]
    for weights in product(WEIGHTS if len(names) <= MAX_WEIGHED else (0, 1), repeat=len(names)):
        moving = {name: w for name, w in zip(names, weights, strict=True) if w}
        pivots = [name for name, w in moving.items() if w == 1]
        if len(moving) < 2 or not pivots:
            continue
        search.spend(6 * cost(term))
        positive = [name for name in pivots if name in scope.positive]
        scaled = [{x: point[x] * (1 + NUDGE) ** (k * w) for x, w in moving.items()} for k in (1, 2)]
        if positive and _is_geometric(term, point, scaled):
            y = sym(positive[-1])
            yield [
                Substitution(x, sym(x) / y**w, NEW * y**w) for x, w in moving.items() if x != y.name
            ]
        shifted = [{x: point[x] + NUDGE * k * w for x, w in moving.items()} for k in (1, 2)]
        if _is_geometric(term, point, shifted):
            y = sym(pivots[-1])
            yield [
                Substitution(x, sym(x) - w * y, NEW + w * y)
                for x, w in moving.items()
                if x != y.name
            ]


def _is_geometric(term: Expr, point: Point, moves: list[dict[str, arb]]) -> bool:
    """Whether the term's values at a point and two further ones are in geometric progression."""
    with working_precision(SAMPLE_BITS):
        first, second, third = (compiled(term)({**point, **move}) for move in ({}, *moves))
        return abs(first * third / second**2 - 1) < CLOSE


def without_roots(claim: Sign) -> list[Substitution]:
    """x = s**k, for each variable that stands under a root."""
    orders: dict[str, int] = {}
    for base, exponent in (part.args for part in subterms(claim.term) if part.op == "pow"):
        if base.op == "sym" and exponent.op == "num" and not exponent.is_integer:
            orders[base.name] = lcm(orders.get(base.name, 1), int(exponent.number.q))
    return [
        Substitution(name, sym(name) ** num(1, k), NEW**k)
        for name, k in orders.items()
        if k <= MAX_ROOT and name in claim.scope.positive
    ]


def inner_terms(search: Search, claim: Sign) -> Iterator[Substitution]:
    """A function's argument, a power, or a ratio of two variables, in place of one variable."""
    term, scope = claim.term, claim.scope
    functions = [part for part in subterms(term) if is_transcendental(part)]
    inner = {arg for part in functions for arg in part.args} | {
        part for part in functions if part.op == "pow"
    }
    positive = [sym(name) for name in sorted(term.free & scope.positive)]
    ratios = [x / y for x, y in product(positive, repeat=2) if x is not y]
    wider = scope.with_range(NEW.name, Range(None, None, True, True))
    for meaning in [*sorted((t for t in inner if len(t.free) > 1), key=rank), *ratios]:
        for name in sorted(meaning.free):
            search.spend(SOLVING_WORK)
            for old in zeros(meaning - NEW, name, wider)[:1]:
                yield Substitution(name, meaning, old)
