"""One-sided limits."""

from dataclasses import replace
from math import inf, isinf, nan, prod

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.functions import FUNCTIONS, LINE, Function, as_term, exp, log
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import (
    MINUS_ONE,
    ONE,
    ZERO,
    Expr,
    add,
    fold,
    mul,
    node,
    operands,
    substitute,
    sym,
)
from riskproofs.kernel.claims import Limit
from riskproofs.kernel.enclosures import enclose
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.regularity import at, bracket_of, crossing, ensure_continuous, equal
from riskproofs.kernel.scopes import Extended, Line, Scope
from riskproofs.kernel.signs import NEGATIVE, NONZERO, NULL, POSITIVE, opposite

NEAR_ZERO = Range(fmpq(0), fmpq(1), True, True)


def _limit(term: Expr, claim: Limit, proof: Premises) -> Extended:
    """The limit of another regular term on the same line, which must exist."""
    if claim.line.name not in term.free:
        return term
    limit = proof.require(replace(claim, term=term))
    ensure(isinstance(limit, Expr) or isinf(limit), "a part has no limit")
    return limit


def _direction(limit: Extended, proof: Premises, scope: Scope) -> int:
    """The sign of a limit that is not zero."""
    if isinstance(limit, float):
        return 1 if limit > 0 else -1
    return 1 if proof.which(limit, (POSITIVE, NEGATIVE), scope) == POSITIVE else -1


@rule("by continuity")
def direct_substitution(claim: Limit, proof: Premises) -> Expr:
    """Premises: t is constant along the line; or the end is finite, t is regular at the end itself,
    and no integrand in t moves along the line.
    Conclusion: the limit is its value there.
    """
    end = claim.line.end(claim.upper)
    if claim.line.name not in claim.term.free:
        return claim.term
    if not isinstance(end, Expr):
        raise Rejected("the end is infinite")
    ensure_continuous(claim.term, claim.line.name)
    proof.regular(substitute(claim.term, {claim.line.name: end}), claim.scope)
    return at(claim.term, claim.line.name, end)


@rule("from the limits of its parts")
def limit_laws(claim: Limit, proof: Premises) -> Extended:
    """Premises: each operand of t has a limit, and together they are no indeterminate form.
    Conclusion: the limit is the sum, product, power or function of those limits.
    """
    term = claim.term
    if term.op == "sym":
        return claim.line.end(claim.upper) if term.name == claim.line.name else term
    if term.op == "pow":
        return _of_power(claim, proof)
    ensure(term.op in ("add", "mul") or term.op in FUNCTIONS, "that has no parts")
    limits = [_limit(arg, claim, proof) for arg in term.args]
    finite = [limit for limit in limits if isinstance(limit, Expr)]
    infinite = {limit for limit in limits if isinstance(limit, float)}
    if term.op == "add":
        ensure(len(infinite) <= 1, "infinity minus infinity")
        return infinite.pop() if infinite else add(*finite)
    if term.op == "mul" and infinite:
        return inf * prod(_direction(limit, proof, claim.scope) for limit in limits)
    return mul(*finite) if term.op == "mul" else _of_function(claim, limits, proof)


def _of_function(claim: Limit, limits: list[Extended], proof: Premises) -> Extended:
    function, args = FUNCTIONS[claim.term.op], claim.term.args
    swapped = function.symmetric and claim.line.name in args[0].free
    parameters, x = (args[1:], limits[0]) if swapped else (args[:-1], limits[-1])
    ensure(all(claim.line.name not in arg.free for arg in parameters), "a moving parameter")
    if isinstance(x, float):
        ensure(x == function.domain[-1][x > 0], "the argument leaves the domain")
        return _at_edge(function, x > 0)
    for upper, edge in zip((False, True), function.domain[-1], strict=True):
        # The argument is inside the domain, so its limit is inside or on the edge.
        if (
            edge not in LINE
            and proof.which(x - as_term(edge), (NONZERO, NULL), claim.scope) == NULL
        ):
            return _at_edge(function, upper)
    return function.exact(*parameters, x) or function(*parameters, x)


def _at_edge(function: Function, upper: bool) -> Extended:
    if function.limits is None:
        raise Rejected("the function has no limit there")
    return function.limits[upper]


def _of_power(claim: Limit, proof: Premises) -> Extended:
    base, exponent = claim.term.args
    if not exponent.is_integer:
        return _limit(exp(exponent * log(base)), claim, proof)
    n, limit = int(exponent.number.p), _limit(base, claim, proof)
    if isinstance(limit, float):
        if n <= 0:
            return ZERO if n else ONE
        return limit if n % 2 else inf
    if n > 0 or proof.which(limit, (NONZERO, NULL), claim.scope) == NONZERO:
        return limit**n
    ensure(n < 0, "zero to the power zero")
    if n % 2 == 0:
        return inf
    return inf * _direction(base, proof, claim.line.over(claim.scope))


@rule("since its equation ends up with opposite signs on the two sides of {0}")
def limit_of_root(claim: Limit, proof: Premises, value: Expr) -> Expr:
    """Premises: t is the root of g, in a variable of its own, between bounds with finite limits.
    `value` is regular and lies between those, ends included. At each point between them and below
    `value`, g has a limit with the strict sign that g has below its root; likewise above.
    Conclusion: t tends to `value`.
    """
    root, scope = claim.term, claim.scope
    ensure(root.op == "root" and claim.line.name not in value.free, "not a root and a constant")
    bracket = bracket_of(root, claim.line.over(scope))
    ensure(bracket.name not in (claim.line.name, *scope.ranges), "the root's variable is in use")
    slope = crossing(root, proof, claim.line.over(scope))
    lo, hi = (_limit(bound, claim, proof) for bound in operands(root))
    proof.regular(value, scope)
    for start, finish, signs in ((lo, value, opposite(slope)), (value, hi, slope)):
        if not (isinstance(start, Expr) and isinstance(finish, Expr)):
            raise Rejected("a bound grows without limit")
        if proof.which(finish - start, (POSITIVE, NULL), scope) == POSITIVE:
            side = replace(bracket, lo=start, hi=finish).over(scope)
            proof.rise(ZERO, _limit(root.args[0], replace(claim, scope=side), proof), signs, side)
    return value


@rule("by l'Hôpital's rule, as {0} over {1}")
def lhopital(claim: Limit, proof: Premises, top: Expr, bottom: Expr) -> Extended:
    """Premises: t = `top`/`bottom`; `bottom` tends to ±∞, or both tend to 0; `bottom`′ is not zero
    on the line; `top`′/`bottom`′ has a limit.
    Conclusion: t has that limit.
    """
    points, name = claim.line.over(claim.scope), claim.line.name
    equal(claim.term, node("mul", top, node("pow", bottom, MINUS_ONE)), proof, points)
    below = _limit(bottom, claim, proof)
    if isinstance(below, Expr):
        proof.signed(below, NULL, claim.scope)
        proof.rise(ZERO, _limit(top, claim, proof), NULL, claim.scope)
    proof.signed(derivative(bottom, name), NONZERO, points)
    return _limit(derivative(top, name) / derivative(bottom, name), claim, proof)


@rule("since it equals {0}")
def equal_functions(claim: Limit, proof: Premises, term: Expr) -> Extended:
    """Premises: `term` is regular on the line, t − `term` is zero there, and `term` has a limit.
    Conclusion: t has that limit.
    """
    points = claim.line.over(claim.scope)
    proof.regular(term, points)
    proof.signed(claim.term - term, NULL, points)
    return _limit(term, claim, proof)


@rule("measuring from the end")
def limit_at_zero(claim: Limit, proof: Premises, reach: Expr) -> Extended:
    """Premises: put for x the point at distance x from the end, or ±1/x if that is infinite. The
    term that results has a limit as x falls to 0, on the line from 0 to `reach` ≤ 1.
    Conclusion: t has that limit.
    """
    name, end = claim.line.name, claim.line.end(claim.upper)
    ensure(name not in reach.free, "the reach moves along the line")
    inwards = -sym(name) if claim.upper else sym(name)
    term = at(claim.term, name, end + inwards if isinstance(end, Expr) else -1 / inwards)
    return proof.require(Limit(term, False, Line(ZERO, reach, name, NEAR_ZERO), claim.scope))


@rule("since {0} is bounded")
def squeeze(claim: Limit, proof: Premises, bounded: Expr) -> Extended:
    """Premises: the part `bounded` has a bounded enclosure; t is that plus a term that tends to ±∞,
    or that times a term that tends to 0.
    Conclusion: t has the limit of that other term.
    """
    term = claim.term
    ensure(term.op in ("add", "mul") and bounded in term.args, "not a summand or factor")
    ensure(intervals.bounded(enclose(bounded, claim.line.over(claim.scope))), "it is not bounded")
    i = term.args.index(bounded)
    limit = _limit(fold(term.op, *term.args[:i], *term.args[i + 1 :]), claim, proof)
    if term.op == "add":
        ensure(isinstance(limit, float), "the rest is not infinite")
        return limit
    proof.rise(ZERO, limit, NULL, claim.scope)
    return ZERO


@rule("since {2} oscillates")
def oscillation(claim: Limit, proof: Premises, centre: Expr, amplitude: Expr, wave: Expr) -> float:
    """Premises: t = `centre` + `amplitude`·`wave`; `wave` is a sine or cosine whose phase tends to
    ±∞; `centre` has a finite limit, and `amplitude` a limit other than 0.
    Conclusion: t has no limit.
    """
    ensure(wave.op in ("sin", "cos"), "not a wave")
    whole = node("add", centre, node("mul", amplitude, wave))
    equal(claim.term, whole, proof, claim.line.over(claim.scope))
    (phase,) = wave.args
    ensure(isinstance(_limit(phase, claim, proof), float), "the phase is bounded")
    ensure(isinstance(_limit(centre, claim, proof), Expr), "the centre is unbounded")
    _direction(_limit(amplitude, claim, proof), proof, claim.scope)
    return nan
