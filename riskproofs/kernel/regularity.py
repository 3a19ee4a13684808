"""When a term is regular, and when one term may stand for another."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.evaluate.quadrature import PATH
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.precision import exclusive
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import BINDERS, ZERO, Expr, fold, substitute, subterms
from riskproofs.kernel.algebra import frozen, identical, normal_form, scaled
from riskproofs.kernel.claims import Limit
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.scopes import Axis, Fact, Line, Scope
from riskproofs.kernel.signs import NEGATIVE, NONZERO, POSITIVE, Signs, opposite

MAX_WHOLE = 2**60  # a bound that is larger says nothing
IDENTITY_WORK = 20  # for each part of the two terms


def path_of(integral: Expr) -> Axis:
    """An integral's variable, and the interval in which its bounds must lie."""
    _, variable, *_ = integral.args
    return Axis(variable.name, PATH)


@lru_cache(maxsize=20_000)
def conditions(term: Expr) -> tuple[Fact, ...]:
    """The signs that make a term regular, innermost first, apart from what its binders need."""
    return tuple(dict.fromkeys(fact for part in subterms(term) for fact in _own_conditions(part)))


def _own_conditions(term: Expr) -> Iterator[Fact]:
    if term.op == "pow":
        base, exponent = term.args
        if not exponent.is_integer:
            yield base, POSITIVE
        elif exponent.number <= 0:
            yield from _nonzero(base)
    elif term.op == "Integral":
        _, _, *ends = term.args
        start, finish = path_of(term).closed_ends
        for end in ends:
            if end not in (start, finish):
                yield from ((end - start, POSITIVE), (finish - end, POSITIVE))
    elif term.op not in ("num", "sym", "pi", "add", "mul", "root"):
        ensure(term.op in FUNCTIONS and FUNCTIONS[term.op].smooth, "a term is not smooth")
        yield from ((gap, POSITIVE) for _, _, gap in FUNCTIONS[term.op].gaps(*term.args))


def _nonzero(term: Expr) -> Iterator[Fact]:
    if term.op == "mul":
        for factor in term.args:
            yield from _nonzero(factor)
    elif term.op == "pow":
        base, exponent = term.args
        if exponent.is_integer:
            yield from _nonzero(base)
    elif term.op != "exp":
        yield term, NONZERO


@lru_cache(maxsize=20_000)
def binders(term: Expr) -> tuple[Expr, ...]:
    return tuple(part for part in subterms(term) if part.op in BINDERS)


def bracket_of(root: Expr, scope: Scope) -> Line:
    """A root in the axis's variable lies in I; any other may lie anywhere."""
    _, variable, lo, hi = root.args
    if variable is scope.axis.symbol:
        return scope.axis.between(lo, hi)
    ensure(lo.free | hi.free <= scope.ranges.keys() - variable.free, "a bound is out of scope")
    return Line(lo, hi, variable.name, _whole_numbers_around(lo, hi, scope))


@exclusive
def _whole_numbers_around(lo: Expr, hi: Expr, scope: Scope) -> Range:
    try:
        box = {name: intervals.of_range(span) for name, span in scope.box}
        (least, *_), (_, most, *_) = Code(intervals.operation, lo, hi)(box)
    except ArithmeticError:  # a bound holds a binder
        return Range(None, None, True, True)
    start = least.floor().fmpq() if abs(least) < MAX_WHOLE else None
    finish = most.ceil().fmpq() if abs(most) < MAX_WHOLE else None
    return Range(start, finish, True, True)


def crossing(root: Expr, proof: Premises, scope: Scope) -> Signs:
    """A root exists and is unique, by the intermediate value theorem. Gives its body's slope."""
    body, line = root.args[0], bracket_of(root, scope)
    scope = scope.without(line.name)
    proof.proper(line, scope)
    proof.regular(body, line.over(scope))
    slope = proof.which(derivative(body, line.name), (POSITIVE, NEGATIVE), line.over(scope))
    for upper, signs in ((False, opposite(slope)), (True, slope)):
        proof.rise(ZERO, proof.require(Limit(body, upper, line, scope)), signs, scope)
    return slope


def introduce(new: Expr, old: Expr, proof: Premises, scope: Scope) -> None:
    """`new` is regular wherever `old` is. Conditions that the two share need no proof."""
    ensure(new.free <= scope.ranges.keys(), "a term has a variable that is not in its scope")
    known = conditions(old)
    fresh = [
        (t, s) for t, s in conditions(new) if (t, s) not in known and (t, POSITIVE) not in known
    ]
    forms = _forms(known, scope.positive) if fresh else frozenset()
    for term, signs in fresh:
        if (frozen(normal_form(term, scope.positive)), signs) not in forms:
            proof.signed(term, signs, scope)
    for binder in binders(new):
        if binder not in binders(old):
            proof.regular(binder, scope)


@lru_cache(maxsize=2_000)
def _forms(facts: tuple[Fact, ...], positive: frozenset[str]) -> frozenset[tuple[Any, Signs]]:
    """Conditions in normal form. Each of them says that its term, or minus that, is not zero."""
    found = set()
    for term, signs in facts:
        form = normal_form(term, positive)
        found |= {(frozen(form), signs), (frozen(form), NONZERO)}
        found.add((frozen(scaled(form, -1)), NONZERO))
    return frozenset(found)


def equal(old: Expr, new: Expr, proof: Premises, scope: Scope) -> None:
    """Wherever `old` is regular, `new` is regular and has the same value."""
    proof.spend(IDENTITY_WORK * len(subterms(old, new)))
    introduce(new, old, proof, scope)
    ensure(identical(old, new, scope.positive), "two terms are not identical")


def at(term: Expr, name: str, value: Expr) -> Expr:
    return substitute(term, {name: value}, fold)


def ensure_continuous(term: Expr, name: str) -> None:
    """An integral is known to be continuous only in its bounds.

    A root is as smooth as its body, wherever it is regular, by the implicit function theorem.
    """
    for binder in binders(term):
        body, variable, *_ = binder.args
        if name in body.free - variable.free:
            ensure(binder.op == "root", "an integrand moves along the line")
            ensure_continuous(body, name)
            ensure_continuous(body, variable.name)
