"""Tactics for limits: by parts where that is determinate, else by algebra and l'Hôpital's rule."""

from __future__ import annotations

from dataclasses import replace

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.functions import exp, log
from riskproofs.formula.tree import HALF, ONE, ZERO, Expr, add, mul, node, replaced, subterms
from riskproofs.kernel.claims import Limit, Regular
from riskproofs.kernel.enclosures import code
from riskproofs.kernel.scopes import Extended
from riskproofs.kernel.signs import NEGATIVE, NONZERO, NULL, POSITIVE
from riskproofs.prover.forms import factored, simplified
from riskproofs.prover.places import along
from riskproofs.prover.search import Attempt, Attempts, Outcome, Search, Stuck, by, tactic

MAX_NESTED, MAX_DERIVATIVES = 20, 5  # indeterminate forms and uses of l'Hôpital's rule


def _passed_on(failure: Stuck) -> Stuck:
    """A limit that differs between parameter values is for the asker to split."""
    if failure.mixed and failure.mixed.term.free and "p" not in failure.mixed.term.free:
        raise Stuck(final=True, mixed=failure.mixed)
    return failure


def _trying(attempt: Attempt) -> Outcome:
    return _passed_on((yield attempt))


@tactic(Limit)
def limit(search: Search, claim: Limit) -> Attempts:
    with search.at_level(0), search.nested(Regular):
        yield by("direct_substitution")
    try:
        yield from _trying(by("limit_laws"))
    except Stuck:  # the parts may depend on the parameters where the whole does not
        product = factored(claim.term, claim.line.over(claim.scope).positive).expr
        if claim.term.op == "mul" and len(subterms(product)) < len(subterms(claim.term)):
            yield from _trying(by("identity", product))
        raise
    if search.nesting(limit) < MAX_NESTED:
        with search.nested(limit):
            yield from _indeterminate(search, claim)


def _known(search: Search, claim: Limit, term: Expr) -> Extended | None:
    try:
        return search.require(replace(claim, term=term)) if claim.line.name in term.free else term
    except Stuck:
        return None


def _rewritten(search: Search, claim: Limit, term: Expr, attempt: Attempt) -> Attempts:
    """Find the limit of an equal term in one given way."""
    if term is claim.term:
        yield from _trying(attempt)
    elif failure := search.failure_of(replace(claim, term=term), attempt):
        _passed_on(failure)
    else:
        yield by("identity", term)


def _indeterminate(search: Search, claim: Limit) -> Attempts:
    term, points = claim.term, claim.line.over(claim.scope)
    waves = [part for part in subterms(term) if part.op in ("sin", "cos")]
    for wave in [w for w in waves if isinstance(_known(search, claim, w.args[0]), float)]:
        yield from _wavy(search, claim, wave)
    if term.op not in ("add", "mul"):
        if term.op == "pow" and term.args[1].is_integer and _known(search, claim, term.args[0]):
            yield from _closer(search, claim)
        return
    limits = [_known(search, claim, arg) for arg in term.args]
    finite = sum(isinstance(limit, Expr) for limit in limits)
    if term.op == "add" and None in limits and finite == len(limits) - 1:
        return  # the trouble is all in one summand, which has had its chance
    search.spend(200 + 60 * code(term).size)
    product = factored(term, points.positive).expr
    if product is not term and (limit, term) not in search.notes:
        search.notes[limit, product] = True
        yield from _trying(by("identity", product))
    elif term.op == "mul":
        yield from _product(search, claim)
    else:
        yield from _difference(search, claim)


def _closer(search: Search, claim: Limit) -> Attempts:
    """What fails far from the end may hold near it."""
    if not search.nesting(_closer):
        share = fmpq(63 if claim.upper else 1, 64)
        with search.nested(_closer):
            yield by("restriction", along(claim.line, share), claim.upper)


def _wavy(search: Search, claim: Limit, wave: Expr) -> Attempts:
    term = claim.term
    if term.op in ("add", "mul"):
        for arg in term.args:
            if wave in subterms(arg):
                yield by("squeeze", arg)
    centre = simplified(replaced(term, wave, ZERO))
    yield by("oscillation", centre, simplified(replaced(term, wave, ONE) - centre), wave)


def _product(search: Search, claim: Limit) -> Attempts:
    """Zero times infinity."""
    points, name = claim.line.over(claim.scope), claim.line.name
    steady, small, large = [], [], []
    for factor in claim.term.args:
        value = _known(search, claim, factor)
        if value is None:
            return
        if isinstance(value, float):
            large.append(factor)
        elif name in factor.free and search.which(value, (NONZERO, NULL), claim.scope) == NULL:
            small.append(factor)
        else:
            steady.append(factor)
    if not small or not large:
        return
    core = mul(*small, *large)
    if steady:
        search.notes[limit, core] = True
        whole = node("mul", mul(*steady), core)
        if _known(search, claim, core) is not None:
            yield from _rewritten(search, claim, whole, by("limit_laws"))
            if not isinstance(_known(search, claim, core), Expr):
                # A factor that is zero for some parameter values hides the infinity.
                search.which(
                    mul(*[f for f in steady if name not in f.free]),
                    (POSITIVE, NEGATIVE),
                    claim.scope,
                )
        else:
            search.require(replace(claim, term=core))
        return
    sign = search.samples(points).signs(core) & NONZERO
    unit = {POSITIVE: 1, NEGATIVE: -1}.get(sign)
    if unit and any(factor.op == "pow" and factor.args[1] in (HALF, -HALF) for factor in core.args):
        square = factored(core * core, points.positive).expr  # a root may hide a common factor
        if len(subterms(square)) < len(subterms(core)) - 2:
            yield by("equal_functions", unit * square**HALF)
    options = []
    for top, other in ((small, large), (large, small)):
        bottom = mul(*[factor**-1 for factor in other])
        slopes = derivative(mul(*top), name) / derivative(bottom, name)
        search.spend(200 + 60 * code(slopes).size)
        options.append(
            (_weight(factored(slopes, points.positive).expr), by("lhopital", mul(*top), bottom))
        )
    ordered = [attempt for _, attempt in sorted(options, key=lambda option: option[0])]
    if unit and any(_is_exponential(factor, name) for factor in core.args):
        power = exp(simplified(log(unit * core), points.positive))
        yield from _rewritten(search, claim, unit * power, by("limit_laws"))
    for attempt in ordered if search.nesting(derivative) < MAX_DERIVATIVES else ():
        with search.nested(derivative):
            failure = yield from _trying(attempt)
        if failure.final:  # the divisor or its slope has a zero, which a shorter line may miss
            yield from _closer(search, claim)
    yield from _closer(search, claim)


def _is_exponential(factor: Expr, name: str) -> bool:
    """Whether differentiating it again and again would never end."""
    if factor.op != "pow":
        return factor.op == "exp"
    base, exponent = factor.args
    logarithmic = any(part.op == "log" for part in subterms(base))
    return name in exponent.free or (logarithmic and not exponent.is_integer)


def _weight(term: Expr) -> tuple[int, int]:
    """Fewer transcendental parts first, then the shorter."""
    parts = subterms(term)
    powers = sum(
        abs(int(part.args[1].number.p)) - 1
        for part in parts
        if part.op == "pow" and part.args[1].is_integer and part.args[0].op not in ("sym", "add")
    )
    functions = sum(part.op not in ("add", "mul", "pow", "num", "sym") for part in parts)
    return powers + functions, len(parts)


def _difference(search: Search, claim: Limit) -> Attempts:
    """Infinity minus infinity: take out the summand that grows fastest."""
    term, points = claim.term, claim.line.over(claim.scope)
    large = [arg for arg in term.args if isinstance(_known(search, claim, arg), float)]
    if not large:
        return
    lead = large[0]
    for other in large[1:]:
        if isinstance(_known(search, claim, factored(other / lead, points.positive).expr), float):
            lead = other
    rest = add(*[factored(arg / lead, points.positive).expr for arg in term.args])
    search.failure_of(replace(claim, term=rest), by("limit_laws"))
    whole = node("mul", lead, rest)
    yield from _rewritten(search, claim, whole, by("limit_laws"))
    yield from _rewritten(search, claim, whole, by("lhopital", rest, 1 / lead))
    yield from _closer(search, claim)
