"""Tactics that read a formula: finding its knots, its values and its antiderivatives."""

from __future__ import annotations

from itertools import pairwise

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate.intervals import bounded
from riskproofs.formula.functions import exp, log
from riskproofs.formula.tree import (
    ONE,
    TRUE,
    ZERO,
    Expr,
    P,
    fold,
    node,
    num,
    operands,
    subterms,
)
from riskproofs.kernel.answers import Integrand
from riskproofs.kernel.claims import Branch, Limit, Primitive, Profile, Regular, Value, Which
from riskproofs.kernel.enclosures import enclose
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.reading import integration
from riskproofs.kernel.regularity import at, conditions
from riskproofs.kernel.scopes import Line, Scope, relevant
from riskproofs.kernel.signs import EACH, NEGATIVE, NONZERO, NULL, POSITIVE, of_number
from riskproofs.prover.cases import bases, changing_bases, unwrapped
from riskproofs.prover.places import rational_zero, sign_changes
from riskproofs.prover.primitives import from_sympy, from_table
from riskproofs.prover.samples import linear_bound
from riskproofs.prover.search import Attempts, Search, Stuck, by, tactic
from riskproofs.prover.solving import rational, zeros
from riskproofs.prover.unit import NOWHERE, UNIT_AXIS, places_of

MAX_KNOTS = 400
IMPLICIT = "implicit"  # inside this, moving zeros are left as roots even if they have closed forms


@tactic(Branch)
def branch(search: Search, claim: Branch) -> Attempts:
    raise (yield by("evaluation"))


@tactic(Value)
def value(search: Search, claim: Value) -> Attempts:
    failure = yield by("substitution")
    if claim.place in (ZERO, ONE) and not failure.mixed:
        upper = claim.place is ONE
        knots = find_knots(search, claim.formula, claim.scope)
        inner = tuple(knots[1:-1])
        failure = yield by("continuous_extension", inner[-1:] if upper else inner[:1])
    raise failure


@tactic(Profile)
def profile(search: Search, claim: Profile) -> Attempts:
    knots = find_knots(search, claim.formula, claim.scope)
    for place in claim.through:
        knots = inserted(search, knots, place, claim.scope)
    raise (yield by("partition", tuple(knots[1:-1])))


def inserted(search: Search, knots: list[Expr], place: Expr, scope: Scope) -> list[Expr]:
    """Raises `Stuck`, with the sign to split on, if the order depends on the parameters."""
    lo, hi = 0, len(knots)
    while lo < hi:
        middle = (lo + hi) // 2 if not scope.box else lo
        side = search.which(place - knots[middle], EACH, scope)
        if side == NULL:
            return knots
        lo, hi = (middle + 1, hi) if side == POSITIVE else (lo, middle)
    return [*knots[:lo], place, *knots[lo:]] if 0 < lo < len(knots) else knots


def find_knots(search: Search, formula: Expr, scope: Scope) -> list[Expr]:
    """Knots between which each choice in the formula goes one way, or as many as can be found."""
    key = (find_knots, formula, scope)
    if key in search.notes:
        return search.notes[key]
    knots, i = [ZERO, ONE], 0
    while i < len(knots) - 1 and len(knots) < MAX_KNOTS:
        line = UNIT_AXIS.between(knots[i], knots[i + 1])
        try:
            search.require(Branch(formula, line.over(scope)))
            i += 1
        except Stuck as stuck:
            if not stuck.mixed or "p" not in stuck.mixed.term.free:
                raise
            before = len(knots)
            for place in zeros_on(search, stuck.mixed.term, line, scope):
                knots = inserted(search, knots, place, scope)
                if scope.box and len(knots) > before:
                    break
            if len(knots) == before:
                i += 1
    search.notes[key] = knots
    return knots


def zeros_on(search: Search, term: Expr, line: Line, scope: Scope) -> list[Expr]:
    """Places where a term may vanish, some perhaps off the line."""
    points, found = line.over(scope), []
    for base in bases(term, points):
        with search.at_level(1):
            if search.can(Which(base, (POSITIVE, NEGATIVE), relevant(points, base.free))):
                continue
        if "p" not in base.free:
            search.which(base, EACH, scope)
        elif base.free == {"p"} and not any(end.free for end in places_of(line)):
            found += _fixed_zeros(search, base, line)
        else:
            found += _moving_zeros(search, base, line, scope)
    if not found and scope.box and _crosses(search, term, line, scope):  # monotone as a whole
        return [_root(term, line)]
    return found


def _fixed_zeros(search: Search, term: Expr, line: Line) -> list[Expr]:
    points = line.over(NOWHERE)
    found = sign_changes(search, term, line)
    if found:
        return found
    try:  # a narrow dip, or a zero that only touches
        search.which(term, (POSITIVE, NEGATIVE), points)
    except Stuck as stuck:
        if stuck.point and "p" in stuck.point:
            x = stuck.point["p"]
            touch = rational_zero(search, term, "p", x, fmpq(1, 2**24))
            return [touch] if touch else sign_changes(search, term, line, (x,))
    return []


def _moving_zeros(search: Search, term: Expr, line: Line, scope: Scope) -> list[Expr]:
    points = line.over(scope)
    for _ in range(4):
        if not (inner := unwrapped(search, term, points)):
            break
        varying = changing_bases(search, inner.term, points)
        if len(varying) != 1:
            break
        term = varying[0]
    candidates = zeros(term, "p", points.positive)
    if candidates and (linear_bound(term, "p") or not search.nesting(IMPLICIT)):
        return [place for place in candidates if _is_real(search, place, scope)]
    for whole in (UNIT_AXIS.line, line):
        if _crosses(search, term, whole, scope):
            return [_root(term, whole)]
    return []


def _root(term: Expr, line: Line) -> Expr:
    return node("root", term, P, *places_of(line))


def _is_real(search: Search, term: Expr, scope: Scope) -> bool:
    return all(search.which(part, EACH, scope) & signs for part, signs in conditions(term))


def _crosses(search: Search, term: Expr, line: Line, scope: Scope) -> bool:
    points = line.over(scope)
    slope = derivative(term)
    if not search.can(Regular(term, relevant(points, term.free))):
        return False
    if not search.can(Which(slope, (POSITIVE, NEGATIVE), relevant(points, slope.free))):
        return False
    ends = [search.require(Limit(term, upper, line, scope)) for upper in (False, True)]
    signs = [search.which(x, EACH, scope) if isinstance(x, Expr) else of_number(x) for x in ends]
    return sum(signs) == NONZERO


@tactic(Primitive)
def primitive(search: Search, claim: Primitive) -> Attempts:
    scope = claim.scope
    knots = find_knots(search, claim.formula, scope)
    lines = [UNIT_AXIS.between(lo, hi) for lo, hi in pairwise(knots)]
    bodies = [search.require(Branch(claim.formula, line.over(scope))) for line in lines]
    positive = UNIT_AXIS.line.over(scope).positive
    if not all(isinstance(body, Expr) for body in bodies):
        return
    yield from _antiderivative(search, claim, lines, [from_table(b, positive) for b in bodies])
    body = bodies[0] if len(lines) == 1 else None
    if body and not body.free - {"p"} and (tame := _tamed(search, body, scope)):
        yield by("integrand", tame)
    yield from _antiderivative(search, claim, lines, [from_sympy(b) for b in bodies])
    if body:
        yield by("integrand", body)


def _antiderivative(
    search: Search, claim: Primitive, lines: list[Line], terms: list[Expr | None]
) -> Attempts:
    found = [term for term in terms if term]
    if len(found) == len(lines):
        through = tuple(line.lo for line in lines[1:] if isinstance(line.lo, Expr))
        failure = yield by("antiderivative", _joined(search, found, lines, claim.scope), through)
        if failure.mixed:
            raise failure


def _tamed(search: Search, body: Expr, scope: Scope) -> Expr | None:
    """A bounded integrand, in a form whose enclosure is bounded too, as that of sin(t)/t is not."""
    points = UNIT_AXIS.line.over(scope)
    if bounded(enclose(body, points)):
        return body
    ends = [Limit(body, upper, UNIT_AXIS.line, scope) for upper in (False, True)]
    if not all(search.can(end) and isinstance(search.require(end), Expr) for end in ends):
        return None
    height = max(abs(y).mid() for y in search.samples(points).values(body) if y.is_finite())
    bound = num(2 * int(rational(height).ceil()) + 1)
    # Intervals keep to the domain of a logarithm, so each of these cuts off one side.
    return bound - exp(log(2 * bound - exp(log(body + bound))))


def _joined(search: Search, terms: list[Expr], lines: list[Line], scope: Scope) -> Expr:
    """One continuous formula from an antiderivative on each cell."""
    if len(terms) == 1:
        return terms[0]
    parts, current = [], terms[0]
    for before, after, term in zip(lines, lines[1:], terms[1:], strict=False):
        height = search.require(Limit(current, True, before, scope))
        start = search.require(Limit(term, False, after, scope))
        if not (isinstance(height, Expr) and isinstance(start, Expr)):
            raise Stuck(final=True)
        knot = places_of(after)[0]
        parts += [current, node("lt", P, knot), height, node("le", P, knot)]
        current = term - start + height
    return node("Piecewise", *parts, current, TRUE)


def closed_form(search: Premises, formula: Expr, scope: Scope) -> Expr:
    """The formula with its constants folded and its integrals done, for computing with."""
    done: dict[Expr, Expr] = {}
    for part in subterms(formula):
        args = [done[arg] for arg in operands(part)]
        if part.op == "Integral":
            done[part] = _integral(search, part, args, scope)
        else:
            op = "add" if part.op == "blend" else part.op
            done[part] = fold(op, *args) if args and op != "root" else part
    return done[formula]


def _integral(search: Premises, integral: Expr, ends: list[Expr], scope: Scope) -> Expr:
    try:
        found: Integrand = search.require(integration(integral, scope))
    except Rejected:
        return integral
    if found.limits is None:
        return node("Integral", found.formula, P, *ends)
    primitive = closed_form(search, found.formula, scope)
    start, finish = (
        found.limits[end is ONE] if end in (ZERO, ONE) else at(primitive, "p", end) for end in ends
    )
    return finish - start if isinstance(start, Expr) and isinstance(finish, Expr) else integral
