"""The sign of a term in several variables: reduce it to signs in fewer, or of simpler terms.

A reduction keeps the search's level, as a proof may need many in a row. What ends a bad one is its
share of the work. They serve claims only: shapes are asked by the thousand, and most need none.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from itertools import chain, islice, product

from flint import arb, fmpq

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.balls import compiled
from riskproofs.formula.tree import Expr, sym
from riskproofs.kernel.claims import Sign, Truth
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.regularity import conditions
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.rules.numerical import difference_substitution
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import EACH, NONZERO, NULL
from riskproofs.prover.algebra.forms import variables
from riskproofs.prover.sampling.samples import sign_of
from riskproofs.prover.search import Idea, Search, Stuck, by
from riskproofs.prover.tactics.cases import end_split, straightened, unwrapped
from riskproofs.prover.tactics.sign import anchors, constraints, sides, slopes, substitutions
from riskproofs.prover.tactics.sign.calculus import by_calculus, by_subdivision
from riskproofs.prover.tactics.sign.detours import as_product
from riskproofs.prover.tactics.sign.facts import between_bounds

WORK = (0, 200_000, 700_000, 2_000_000, 3_000_000)  # for one reduction, by level
LEVEL_WORK = (0, 1_000_000, 1_500_000, 3_000_000, 6_000_000)  # for all of them together
SHARE = 0.8  # of the work that is left, at most
MAX_NESTED, ROUNDS, MAX_ORDER = 9, 8, 3
BREADTH = (0, 2, 4, 6, 10)  # reductions of one kind, by level
SIMPLE, MAX_SIMPLE = (fmpq(0), fmpq(1), fmpq(1, 2)), 81
GLANCES, GLANCE_WORK = 4, 70_000
Reduction = Callable[[], object]


def applies(search: Search, claim: Sign) -> bool:
    return bool(search.nesting(Truth)) and len(claim.scope.box) > 1


def sparingly(search: Search, claim: Sign) -> AbstractContextManager[None]:
    """For a guess that comes before the reductions, and must leave them their time."""
    return search.allowing(GLANCE_WORK) if applies(search, claim) else nullcontext()


def is_reduced(search: Search, claim: Sign) -> bool:
    """Whether reductions have led to one variable, where the search starts from level 0 again."""
    inside = search.nesting(by_reductions) and not search.nesting(is_reduced)
    return bool(inside and search.level) and len(claim.scope.box) == 1


def by_reductions(search: Search, claim: Sign) -> None:
    """Try each reduction in turn, and then calculus."""
    _look_at_simple_points(search, claim)
    constraints.with_fewer_facts(search, claim)
    if not search.level:
        by_calculus(search, claim)
        return
    with search.allowing(LEVEL_WORK[search.level]):
        if search.level > 1 and search.nesting(by_reductions):
            _glance(search, claim)
        _try_each(search, claim, chain(_lossless(search, claim), _reductions(search, claim)))
    with search.allowing(WORK[search.level] // 2):
        by_calculus(search, claim)


def _glance(search: Search, claim: Sign) -> None:
    """The right curve is often cheap but not ranked first, so each gets a short try."""
    for divisor, quotient, how, _ in anchors.descents(search, claim)[:GLANCES]:
        work = min(GLANCE_WORK, int(SHARE * (search.ceiling - search.spent)) // 2)
        with search.nested(by_reductions), search.allowing(work), search.at_level(1):
            as_product(search, claim, divisor, quotient, how)
        search.stop_if_proved(claim)


def by_factors(search: Search, claim: Sign, changing: list[Expr]) -> None:
    """For a product whose factors change sign together."""
    if search.level:
        _try_each(search, claim, _lossless(search, claim))
    simplest = min(changing, key=lambda base: anchors.hardness(search, base, claim.scope))
    search.attempt(claim, by(case_analysis, straightened(search, simplest, claim.scope), EACH))


def _look_at_simple_points(search: Search, claim: Sign) -> None:
    """Samples avoid coincidences, so they miss the zeros that spoil a strict sign."""
    if claim.signs & NULL:
        return
    scope = claim.scope
    options = [[x for x in SIMPLE if span.holds(x)] for _, span in scope.box]
    for values in islice(product(*options), MAX_SIMPLE):
        search.spend(cost(claim.term))
        point = dict(zip(scope.ranges, map(arb, values), strict=True))
        needed = [(claim.term, NULL), *scope.facts, *conditions(claim.term)]
        if all(sign_of(compiled(term)(point)) & signs for term, signs in needed):
            raise Stuck(final=True, point=point)


def _try_each(search: Search, claim: Sign, reductions: Iterable[Reduction]) -> None:
    for reduction in reductions if search.nesting(by_reductions) < MAX_NESTED else ():
        work = min(WORK[search.level], int(SHARE * (search.ceiling - search.spent)))
        with search.nested(by_reductions), search.allowing(work), suppress(*REFUSALS):
            reduction()
        search.stop_if_proved(claim)


def _lossless(search: Search, claim: Sign) -> Iterator[Reduction]:
    """Those that leave a claim as true as it was, and simpler."""
    term, scope = claim.term, claim.scope
    needs_facts = not search.samples(Scope(scope.axis, scope.box)).agree(term, claim.signs)
    is_polynomial = constraints.is_rational(term)
    if is_polynomial and claim.signs & NULL and not needs_facts:
        yield partial(search.attempt, claim, by(difference_substitution, ROUNDS))
    for changes in islice(substitutions.symmetries(search, claim), BREADTH[search.level]):
        yield partial(substitutions.substituted, search, claim, changes)
    if changes := substitutions.without_roots(claim):
        yield partial(substitutions.substituted, search, claim, changes)
    if is_polynomial and needs_facts:
        yield partial(between_bounds, search, claim)


def _reductions(search: Search, claim: Sign) -> Iterator[Reduction]:
    term, scope, breadth = claim.term, claim.scope, BREADTH[search.level]

    def trying(idea: Idea) -> Reduction:
        return partial(search.attempt, claim, idea)

    yield from map(trying, islice(_projections(search, claim), 1))
    descents = [
        partial(as_product, search, claim, divisor, quotient, how)
        for divisor, quotient, how, _ in anchors.descents(search, claim)[:breadth]
    ]
    yield from descents[:1]
    yield from map(trying, islice(sides.squarings(search, claim), breadth))
    yield from map(trying, sides.logarithms(search, claim)[:breadth])
    yield from descents[1:]
    if inner := unwrapped(search, term, scope):
        yield trying(inner.how)
    if scope.facts:
        yield partial(between_bounds, search, claim)
    for name in variables(term, scope):
        yield partial(slopes.by_monotonicity, search, claim, name)
    if all(span.lo is not None and span.hi is not None for _, span in scope.box):
        yield partial(by_subdivision, search, claim)
    if split := end_split(scope):
        yield trying(split)
        return
    yield from map(trying, islice(_cuts(search, claim), breadth))
    if search.level > 1 and not search.nesting(substitutions.inner_terms):
        for change in islice(substitutions.inner_terms(search, claim), 2 * breadth):
            yield partial(_with_inner_term, search, claim, change)


def _with_inner_term(search: Search, claim: Sign, change: substitutions.Substitution) -> None:
    with search.nested(substitutions.inner_terms), search.at_level(search.level - 1):
        substitutions.substituted(search, claim, [change])


def _cuts(search: Search, claim: Sign) -> Iterator[Idea]:
    """Cases on each side of a curve on which a derivative changes sign, or the term is tight."""
    term, scope, samples = claim.term, claim.scope, search.samples(claim.scope)
    tight, offsets = [], []
    for name in variables(term, scope):
        with suppress(NoDerivativeError, *REFUSALS):
            slope = term
            for _ in range(MAX_ORDER):
                slope = derivative(slope, name)
                if samples.signs(slope) & NONZERO == NONZERO:
                    offsets += [
                        sym(name) - x for x in anchors.crossings(search, slope, name, scope)
                    ]
            tight += [sym(name) - x for x in anchors.tight_curves(search, claim, name)]
    for offset in dict.fromkeys(tight + offsets):
        is_real = all(x.is_finite() for x in samples.values(offset))
        if is_real and samples.signs(offset) & NONZERO == NONZERO:
            yield by(case_analysis, offset, EACH)


def _projections(search: Search, claim: Sign) -> Iterator[Idea]:
    """A curved bound on one variable exists only for some values of the others. Set those apart."""
    scope, samples = claim.scope, search.samples(claim.scope)
    for name in variables(claim.term, scope):
        for fence in anchors.fences(search, scope, name):
            rest = search.samples(scope.without(name))
            for term, signs in conditions(fence):
                if samples.agree(term, signs) and not rest.agree(term, signs):
                    yield by(case_analysis, term, EACH)
