"""Tactics for the sign of a term: algebra first, then intervals, then calculus."""

from __future__ import annotations

from functools import reduce

from riskproofs.formula.tree import ZERO, Expr, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Regular, Sign, Which
from riskproofs.kernel.enclosures import BITS, code, cost, enclose
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.signs import ANY, EACH, NONZERO, NULL, Signs, of_interval, of_product, within
from riskproofs.prover import analysis
from riskproofs.prover.cases import ZEROS, changing_bases, tidied, unwrapped
from riskproofs.prover.detours import as_sum, summand_signs
from riskproofs.prover.facts import from_facts, from_roots
from riskproofs.prover.forms import by_powers, expanded, factored, variables
from riskproofs.prover.samples import linear_bound
from riskproofs.prover.search import INVENTIVE_WORK, Attempts, Search, Stuck, by, deepened, tactic

PRECISIONS = (256, 1024, 4096, 16_384)


@tactic(Regular)
def regular(search: Search, claim: Regular) -> Attempts:
    # A term's conditions are no part of the idea being tried, so they get a level of their own.
    if search.deepening and not search.level and not search.nesting(Regular) and claim.term.free:
        with search.nested(Regular), search.at_level(1), search.allowing(INVENTIVE_WORK[1]):
            raise (yield by("domain_conditions"))
        return
    raise (yield by("domain_conditions"))


def enclosed_signs(search: Search, claim: Sign | Which) -> Signs:
    key = (enclose, claim.term, claim.scope)
    if key not in search.notes:
        search.spend(20 + 8 * cost(claim.term))
        search.notes[key] = of_interval(enclose(claim.term, claim.scope))
    return search.notes[key]


@tactic(Which)
def which(search: Search, claim: Which) -> Attempts:
    known = enclosed_signs(search, claim) & dict(claim.scope.facts).get(claim.term, ANY)
    options = [signs for signs in claim.options if within(known, signs)]
    if not options:
        samples = search.samples(claim.scope)
        options = [signs for signs in claim.options if samples.agree(claim.term, signs)]
        if not samples.signs(claim.term) & NONZERO:
            options.sort(key=lambda signs: not signs & NULL)
        else:
            options = [signs for signs in options if signs != NULL]
    failure = Stuck(final=True)
    for signs in options:
        failure = yield by("disjunct", signs)
    raise Stuck(
        failure.final, failure.point, claim if failure.final or not search.deepening else None
    )


@tactic(Sign)
@deepened
def sign(search: Search, claim: Sign) -> Attempts:
    term, signs, scope = claim.term, claim.signs, claim.scope
    enclosed = enclosed_signs(search, claim)
    if within(enclosed, signs):
        yield by("interval_arithmetic", BITS)
    if assumed := dict(scope.facts).get(term):
        if within(assumed, signs):
            yield by("assumption", ANY)
        elif within(assumed & enclosed, signs):
            yield by("assumption", enclosed)
    yield from tidied(search, claim)
    samples = search.samples(scope)
    if (point := samples.against(term, signs)) is not None:
        raise Stuck(final=True, point=point)
    seen = samples.signs(term)
    if signs == NONZERO and seen:
        if seen == NONZERO:
            raise Stuck(final=True)
        yield by("stronger_sign", seen)
        return
    if not term.free and (seen or not _is_zero(search, claim)):
        yield from _constant(search, claim)
    if seen & NONZERO and term.depth <= 4:
        yield by("bernstein_coefficients")
    if seen & NONZERO or not samples.points:
        yield from _by_parts(search, claim)
    elif term.op == "mul" and signs & NULL:  # it looks like zero, so some factor does
        for zero in [arg for arg in term.args if not samples.signs(arg) & NONZERO]:
            yield by("rule_of_signs", tuple(NULL if arg is zero else ANY for arg in term.args))
    try:
        product = search.notes.get((factored, term)) or _factored(search, claim)
    except Rejected:  # too large to multiply out
        yield from analysis.subdivided(search, claim)
        return
    if product is not term:
        failure = yield by("identity", product)
        if failure.final:
            raise failure
        if search.level and term.free and signs != NULL:
            yield from analysis.subdivided(search, claim)  # as typed, it may enclose better
    elif term.op not in ("mul", "pow"):
        yield from _irreducible(search, claim)
    else:
        yield from _across_zeros(search, claim)


def _is_zero(search: Search, claim: Sign) -> bool:
    try:
        return _factored(search, claim) is ZERO
    except Rejected:
        return False


def _factored(search: Search, claim: Sign) -> Expr:
    search.spend(200 + 60 * code(claim.term).size)
    search.spend(150 * len(normal_form(claim.term, claim.scope.positive)))
    product = factored(claim.term, claim.scope.positive).expr
    for part in (product, *(product.args if product.op == "mul" else ())):
        for same in (part, *part.args[: part.op == "pow"]):
            search.notes.setdefault((factored, same), same)  # so that factoring ends
    return product


def _constant(search: Search, claim: Sign) -> Attempts:
    for bits in PRECISIONS[: 2 + search.level]:
        search.spend(4 * cost(claim.term, bits))
        found = of_interval(enclose(claim.term, claim.scope, bits))
        if not found & claim.signs:
            raise Stuck(final=True, point={})
        if within(found, claim.signs):
            yield by("interval_arithmetic", bits)


def _guess(search: Search, part: Expr, claim: Sign) -> Signs:
    """The weakest sign of a part that would serve, judging by the samples."""
    seen = search.samples(claim.scope).signs(part) & NONZERO
    if not seen:
        seen = enclosed_signs(search, Sign(part, ANY, claim.scope))
        seen &= dict(claim.scope.facts).get(part, ANY)
    return seen | claim.signs & NULL


def _by_parts(search: Search, claim: Sign) -> Attempts:
    term, signs = claim.term, claim.signs
    strict = not signs & NULL
    if term.op in ZEROS and (inner := unwrapped(search, term, claim.scope)):
        yield inner.how
    if term.op == "add":
        if parts := summand_signs(search, claim):
            yield by("rule_of_signs", parts)
        return
    if term.op == "pow" and term.args[1].is_integer:
        n = term.args[1].number.p
        parts = (_guess(search, term.args[0], claim) | NULL * (n < 0),)
        if n % 2 == 0:
            parts = (NONZERO if strict and n > 0 else ANY,)
    elif term.op == "mul":
        parts = tuple(_guess(search, factor, claim) for factor in term.args)
        if not within(reduce(of_product, parts), signs):
            return
    else:
        return
    failure = yield by("rule_of_signs", parts)
    if failure.final and (strict or search.notes.get((factored, term)) is term):
        raise failure


def _irreducible(search: Search, claim: Sign) -> Attempts:
    term, scope = claim.term, claim.scope
    yield from from_roots(search, claim)
    yield from from_facts(search, claim)
    if claim.signs != NULL and term.free:
        yield by("bernstein_coefficients")
    if inner := unwrapped(search, term, scope):
        with search.allowing(INVENTIVE_WORK[1] + INVENTIVE_WORK[search.level]):
            yield inner.how
    if claim.signs == NULL or not term.free:
        return
    form = normal_form(term, scope.positive)
    if len(term.free) > 1:
        for name in sorted(term.free):
            if 1 < len(parts := by_powers(form, name)) < len(form):
                as_sum(search, claim, *map(expanded, parts.values()))
                yield from search.if_proved(claim)
        yield from _completed_square(search, claim)
    yield from analysis.by_calculus(search, claim)


def _completed_square(search: Search, claim: Sign) -> Attempts:
    positive = claim.scope.positive
    for name in variables(claim.term):
        slope = linear_bound(claim.term, name, order=2)
        if slope and search.samples(claim.scope).agree(slope[0], claim.signs & NONZERO):
            square = slope[0] / 2 * (sym(name) - slope[1]) ** 2
            as_sum(search, claim, square, factored(claim.term - square, positive).expr)
            yield from search.if_proved(claim)


def _across_zeros(search: Search, claim: Sign) -> Attempts:
    """A product whose factors change sign together."""
    for base in changing_bases(search, claim.term, claim.scope)[:1]:
        yield by("case_analysis", base, EACH)
