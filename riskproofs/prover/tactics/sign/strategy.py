"""Tactics for the sign of a term: algebra first, then intervals, then calculus."""

from functools import reduce

from riskproofs.formula.tree import ZERO, Expr, sym
from riskproofs.kernel.algebra import identical, normal_form
from riskproofs.kernel.claims import Regular, Sign, Truth, Which
from riskproofs.kernel.enclosures import BITS, cost, enclose
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.rules import numerical
from riskproofs.kernel.rules.cases import assumption, case_analysis, disjunct, stronger_sign
from riskproofs.kernel.rules.inequalities import domain_conditions, identity
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import (
    ANY,
    EACH,
    NONZERO,
    NULL,
    WEAK,
    Signs,
    of_interval,
    of_product,
    within,
)
from riskproofs.prover.algebra import forms
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.search import INVENTIVE_WORK, Memory, Search, Stuck, by, deepened
from riskproofs.prover.tactics.cases import ZEROS, changing_bases, essence, tidy, unwrapped
from riskproofs.prover.tactics.sign import constraints, identities, one_variable, several
from riskproofs.prover.tactics.sign.calculus import BOLD, by_calculus, by_subdivision
from riskproofs.prover.tactics.sign.detours import as_sum, summand_signs
from riskproofs.prover.tactics.sign.facts import from_facts, from_roots
from riskproofs.prover.tactics.sign.implicit import from_equations

PRECISIONS, FIRST_PRECISIONS = (256, 1024, 4096, 16_384), 2  # one more with each level
ENCLOSURE_WORK, WORK_PER_PART, CONSTANT_WORK, MONOMIAL_WORK = 20, 8, 4, 150
SHALLOW = 4  # the depth of a term that is tried as a polynomial before it is factored
_ENCLOSED = Memory[tuple[Expr, Scope], Signs]()
_FACTORS = Memory[Expr, bool]()  # terms that came out of factoring, so that factoring ends


def regular(search: Search, claim: Regular) -> None:
    """Prove each condition of the term's domain."""
    # A term's conditions are no part of the idea being tried, so they get a level of their own.
    if search.deepening and not search.level and not search.nesting(Regular) and claim.term.free:
        with search.nested(Regular), search.at_level(1), search.allowing(INVENTIVE_WORK[1]):
            search.commit(claim, by(domain_conditions))
        return
    search.commit(claim, by(domain_conditions))


def enclosed_signs(search: Search, term: Expr, scope: Scope) -> Signs:
    known = _ENCLOSED.of(search)
    if (term, scope) not in known:
        search.spend(ENCLOSURE_WORK + WORK_PER_PART * cost(term))
        known[term, scope] = of_interval(enclose(term, scope))
    return known[term, scope]


def which(search: Search, claim: Which) -> None:
    """Try the options that intervals or the samples support. If none holds, ask for cases."""
    known = _plain_signs(search, claim.term, claim.scope)
    options = [signs for signs in claim.options if within(known, signs)]
    if not options and search.nesting(Truth) and _is_on_border(search, claim):
        raise Stuck(final=True, mixed=claim)
    if not options:
        samples = search.samples(claim.scope)
        options = [signs for signs in claim.options if samples.agree(claim.term, signs)]
        if not samples.signs(claim.term) & NONZERO:
            options.sort(key=lambda signs: not signs & NULL)
            _unless_zero(search, claim)
        else:
            options = [signs for signs in options if signs != NULL]
    failure = Stuck(final=True)
    for signs in options:
        failure = search.attempt(claim, by(disjunct, signs))
    mixed = claim if failure.final or not search.deepening else None
    raise Stuck(failure.final, failure.point, mixed)


def _is_on_border(search: Search, claim: Which) -> bool:
    """Whether a weak fact lets the term be zero, which is an option apart. No sample shows that."""
    scope = claim.scope
    weak = [fact for fact, signs in scope.facts if signs in WEAK.values()]
    if not weak or NULL not in claim.options:
        return False
    alike = (claim.term, essence(search, claim.term, scope))
    return any(forms.ratio(term, fact, scope) for term in alike for fact in weak)


def _unless_zero(search: Search, claim: Which) -> None:
    """No cases will give a strict sign to a term that cancels to zero."""
    strict = not any(signs & NULL for signs in claim.options)
    if strict and identical(claim.term, ZERO, claim.scope.positive):
        raise Stuck(final=True)


def _plain_signs(search: Search, term: Expr, scope: Scope) -> Signs:
    return enclosed_signs(search, term, scope) & dict(scope.facts).get(term, ANY)


def sign(search: Search, claim: Sign) -> None:
    """A claim that has been reduced to one variable may use every level, whatever the caller's."""
    if not several.is_reduced(search, claim):
        _sign(search, claim)
        return
    with search.nested(several.is_reduced), search.afresh():
        _sign(search, claim)


@deepened
def _sign(search: Search, claim: Sign) -> None:
    """Try what is plain; give up if a sample says no; then take the term apart, or factor it."""
    term, signs = claim.term, claim.signs
    _plainly(search, claim)
    if claim.scope.facts and one_variable.is_preferred(search):
        one_variable.check_closed_ends(claim)
    if claim.scope.facts and several.applies(search, claim):
        constraints.on_equations(search, claim)
    tidy(search, claim)
    samples = search.samples(claim.scope)
    if (point := samples.against(term, signs)) is not None:
        raise Stuck(final=True, point=point)
    seen = samples.signs(term)
    if signs == NONZERO and seen:
        if seen == NONZERO:
            raise Stuck(final=True)
        search.attempt(claim, by(stronger_sign, seen))
        return
    if not term.free and (seen or _factored(search, claim) is not ZERO):
        _constant(search, claim)
    if seen & NONZERO and term.depth <= SHALLOW:
        search.attempt(claim, by(numerical.bernstein_coefficients))
    if term.op == "add" and seen & NONZERO and one_variable.is_preferred(search):
        one_variable.as_written(search, claim)
    if seen & NONZERO or not samples.points:
        _by_parts(search, claim)
    elif term.op == "mul" and signs & NULL:  # it looks like zero, so some factor does
        for zero in [arg for arg in term.args if not samples.signs(arg) & NONZERO]:
            parts = tuple(NULL if arg is zero else ANY for arg in term.args)
            search.attempt(claim, by(numerical.rule_of_signs, parts))
    _by_factoring(search, claim)


def _plainly(search: Search, claim: Sign) -> None:
    """By one enclosure, by an assumption, or by the two together."""
    enclosed = enclosed_signs(search, claim.term, claim.scope)
    if within(enclosed, claim.signs):
        search.attempt(claim, by(numerical.interval_arithmetic, BITS))
    assumed = dict(claim.scope.facts).get(claim.term)
    if assumed and within(assumed & enclosed, claim.signs):
        search.attempt(claim, by(assumption, ANY if within(assumed, claim.signs) else enclosed))


def _by_factoring(search: Search, claim: Sign) -> None:
    """Pass to the factored form. A term that is in that form needs other means."""
    term = claim.term
    product = term if term in _FACTORS.of(search) else _factored(search, claim)
    if product is None:
        by_subdivision(search, claim)
    elif product is not term:
        if (failure := search.attempt(claim, by(identity, product))).final:
            raise failure
        if search.level and term.free and claim.signs != NULL:
            by_subdivision(search, claim)  # as typed, it may enclose better
    elif term.op not in ("mul", "pow"):
        _irreducible(search, claim)
    elif changing := changing_bases(search, term, claim.scope):  # factors change sign together
        if several.applies(search, claim):
            several.by_factors(search, claim, changing)
        else:
            search.attempt(claim, by(case_analysis, changing[0], EACH))


def _factored(search: Search, claim: Sign) -> Expr | None:
    """None if the term is too large to multiply out."""
    try:
        product = search.factored(claim.term, claim.scope).expr
    except Rejected:
        return None
    search.spend(MONOMIAL_WORK * len(normal_form(claim.term, claim.scope.positive)))
    for part in (product, *(product.args if product.op == "mul" else ())):
        base, _ = forms.base_and_exponent(part)
        _FACTORS.of(search).update({part: True, base: True})
    return product


def _constant(search: Search, claim: Sign) -> None:
    """Raise the precision until the sign shows."""
    for bits in PRECISIONS[: FIRST_PRECISIONS + search.level]:
        search.spend(CONSTANT_WORK * cost(claim.term, bits))
        found = of_interval(enclose(claim.term, claim.scope, bits))
        if not found & claim.signs:
            raise Stuck(final=True, point={})
        if within(found, claim.signs):
            search.attempt(claim, by(numerical.interval_arithmetic, bits))


def _guess(search: Search, part: Expr, claim: Sign) -> Signs:
    """The weakest sign of a part that would serve, judging by the samples."""
    seen = search.samples(claim.scope).signs(part) & NONZERO
    return (seen or _plain_signs(search, part, claim.scope)) | claim.signs & NULL


def _by_parts(search: Search, claim: Sign) -> None:
    """From the signs of its summands, its factors or its base, as the samples show them."""
    term, signs = claim.term, claim.signs
    strict = not signs & NULL
    if term.op in ZEROS and (inner := unwrapped(search, term, claim.scope)):
        search.attempt(claim, inner.how)
    if term.op == "add":
        if parts := summand_signs(search, claim):
            search.attempt(claim, by(numerical.rule_of_signs, parts))
        return
    if forms.is_whole_power(term):
        base, exponent = term.args
        n = exponent.number.p
        parts = (_guess(search, base, claim) | NULL * (n < 0),)
        if n % 2 == 0:
            parts = (NONZERO if strict and n > 0 else ANY,)
    elif term.op == "mul":
        parts = tuple(_guess(search, factor, claim) for factor in term.args)
        if not within(reduce(of_product, parts), signs):
            return
    else:
        return
    failure = search.attempt(claim, by(numerical.rule_of_signs, parts))
    if failure.final and (strict or term in _FACTORS.of(search)):
        raise failure


def _irreducible(search: Search, claim: Sign) -> None:
    """A sum that does not factor: use the scope, then other ways to write it, then calculus."""
    term, scope = claim.term, claim.scope
    from_roots(search, claim)
    from_equations(search, claim)
    with several.sparingly(search, claim):
        from_facts(search, claim)
    if claim.signs != NULL and term.free:
        search.attempt(claim, by(numerical.bernstein_coefficients))
    samples = search.samples(scope)
    if claim.signs & NULL and samples.points and not samples.signs(term) & NONZERO:
        identities.as_identity(search, claim)
    elif one_variable.is_preferred(search):
        one_variable.in_one_variable(search, claim)
    elif search.level >= BOLD:
        with search.allowing((search.ceiling - search.spent) // 2):  # the rest is for calculus
            one_variable.in_one_variable(search, claim)
    if inner := unwrapped(search, term, scope):
        work = INVENTIVE_WORK[1] + INVENTIVE_WORK[search.level]
        with search.allowing(work), several.sparingly(search, claim):
            search.attempt(claim, inner.how)
    if claim.signs == NULL or not term.free:
        return
    form, main = normal_form(term, scope.positive), scope.axis.name
    if len(term.free) > 1:
        for name in sorted(term.free):
            if 1 < len(parts := forms.by_powers(form, name, main)) < len(form):
                as_sum(search, claim, *[forms.expanded(part, main) for part in parts])
                search.stop_if_proved(claim)
        _completed_square(search, claim)
    if several.applies(search, claim):
        several.by_reductions(search, claim)
    else:
        by_calculus(search, claim)


def _completed_square(search: Search, claim: Sign) -> None:
    """A quadratic in some variable is a square, plus a rest without that variable."""
    for name in forms.variables(claim.term, claim.scope):
        line = as_linear(claim.term, name, order=2)
        if line and search.samples(claim.scope).agree(line.slope, claim.signs & NONZERO):
            square = line.slope / 2 * (sym(name) - line.zero) ** 2
            as_sum(search, claim, square, forms.factored(claim.term - square, claim.scope).expr)
            search.stop_if_proved(claim)
