"""The sign of a term in one variable: Taylor forms where it is analytic, and each other end apart.

Near such an end, a new variable may make the term analytic, or one summand may outweigh the rest.
Failing that, the derivative of a quotient has one transcendental part less.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from math import lcm

from flint import arb, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.functions import Phi, exp, log
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import HALF, ONE, PI, Expr, replaced, subterms, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Sign, Truth
from riskproofs.kernel.enclosures import code, cost, enclose, to_range
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.regularity import binders
from riskproofs.kernel.rules.cases import case_analysis, change_of_variable, stronger_sign
from riskproofs.kernel.rules.identities import WAVES, frequency, has_period, periodicity
from riskproofs.kernel.rules.lines import mean_value_theorem
from riskproofs.kernel.rules.numerical import interval_arithmetic
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.series import is_analytic
from riskproofs.kernel.signs import ANY, NONZERO, NULL, Signs, of_interval, of_product, opposite
from riskproofs.prover.algebra import forms
from riskproofs.prover.algebra.rationals import near, rational
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.sampling.samples import LETTERS, sign_of
from riskproofs.prover.scouting.stretches import Extremity, Stretch, beyond, distance, stretch_of
from riskproofs.prover.scouting.subdivision import Trouble
from riskproofs.prover.scouting.taylor import TaylorPlanner, is_tame, simple_places
from riskproofs.prover.scouting.zeros import NEGLIGIBLE
from riskproofs.prover.search import Idea, Memory, Resistance, Search, Stuck, by
from riskproofs.prover.tactics.cases import unwrapped
from riskproofs.prover.tactics.sign import slopes
from riskproofs.prover.tactics.sign.detours import as_product

QUICK_WORK, FULL_WORK = 60_000, (500_000, 500_000, 2_500_000)  # the last is by level
MAX_NESTED, MAX_QUOTIENTS, MAX_GROUPS, MAX_ROOT = 12, 3, 6, 12
PROBE_BITS, PROBE_WORK, TAME_WORK, ENCLOSURE_BITS = 512, 3, 60, 64
_TRIED = Memory[tuple[Sign, int], bool]()  # each with the work that it was allowed


def is_in_one_variable(claim: Sign) -> bool:
    simple = len(claim.scope.box) == 1 and claim.term.free and not binders(claim.term)
    return (
        bool(simple and not as_linear(claim.term, *claim.term.free))
        and claim.signs & NONZERO in LETTERS
    )


def is_preferred(search: Search) -> bool:
    """For a user's inequality these methods come first. A shape's signs are mostly simpler."""
    return bool(search.nesting(Truth) or search.nesting(in_one_variable))


def check_closed_ends(claim: Sign) -> None:
    """Give up on a sign that fails at an irrational end, where no sample can lie."""
    if len(claim.scope.box) != 1 or not _is_interval(claim.scope):
        return
    ((name, _),) = claim.scope.box
    stretch = stretch_of(claim.scope, name)
    for place in [end.place for end in stretch.ends if end.place and end.place.op != "num"]:
        with working_precision(PROBE_BITS):
            value = ball(claim.term, point := {name: ball(place)})
            is_accurate = value.is_finite() and value.rad() < NEGLIGIBLE
        if is_accurate and not (sign_of(value) or NULL) & claim.signs and stretch.holds(place):
            raise Stuck(final=True, point=point)


def _is_interval(scope: Scope) -> bool:
    """Whether the facts of a scope in one variable only bound it."""
    ((name, _),) = scope.box
    return all(as_linear(fact, name) and signs != NONZERO for fact, signs in scope.facts)


def as_written(search: Search, claim: Sign) -> None:
    """A short try before factoring, which is costly and may spoil the enclosures."""
    if search.level or search.nesting(in_one_variable) or not is_in_one_variable(claim):
        return
    by_period(search, claim)
    stretch = stretch_of(claim.scope, *claim.term.free)
    if not all(is_analytic(claim.term, intervals.enclose(x)) for x in simple_places(claim.scope)):
        return  # factoring will clear the pole
    with search.allowing(QUICK_WORK):
        if not _wild_ends(search, claim.term, stretch):
            _by_taylor_forms(search, claim, stretch)


def in_one_variable(search: Search, claim: Sign) -> None:
    """Its lemmas come back here, at the lowest level, so no other guess takes their time."""
    work = FULL_WORK[min(search.level, len(FULL_WORK) - 1)]
    if not is_in_one_variable(claim) or search.nesting(in_one_variable) > MAX_NESTED:
        return
    if (claim, work) in _TRIED.of(search):
        return
    _TRIED.of(search)[claim, work] = True
    if not search.nesting(in_one_variable):  # the other tactics keep half
        work = min(work, (search.ceiling - search.spent) // 2)
    with search.allowing(work), search.nested(in_one_variable), search.at_level(0):
        by_period(search, claim)
        stretch = stretch_of(claim.scope, *claim.term.free)
        wild = _wild_ends(search, claim.term, stretch)
        if not wild:
            _by_taylor_forms(search, claim, stretch)
        has_tail = any(part.op == "Phi" for part in subterms(claim.term))  # no logarithm helps it
        if not has_tail and (inner := unwrapped(search, claim.term, claim.scope)):
            with search.allowing(work // 2):
                search.attempt(claim, inner.how)
        if wild:
            _without_quantiles(search, claim, stretch.name)
            _apart(search, claim, stretch, wild[-1])


def by_period(search: Search, claim: Sign | Truth) -> None:
    """On a range of many periods, one will do."""
    tree = claim.term if isinstance(claim, Sign) else claim.formula
    for name in sorted(tree.free):
        period, span = _period(tree, name), claim.scope.ranges[name]
        if period is None or not all(has_period(t, name, period) for t, _ in claim.scope.facts):
            continue
        reach = fmpq(rational(ball(period) / 2).floor() + 1)
        if span.lo is None or span.hi is None or span.hi - span.lo > 2 * reach:
            failure = search.attempt(claim, by(periodicity, name, period, Range(-reach, reach)))
            if failure.final and span.lo is None and span.hi is None:
                raise failure


def _period(tree: Expr, name: str) -> Expr | None:
    waves = [part for part in subterms(tree) if part.op in WAVES and name in part.free]
    rates = [rate for wave in waves if (rate := frequency(wave.args[0], name))]
    if not rates or any(rate.free for rate in rates):
        return None
    with suppress(*REFUSALS):
        sizes = [size for rate in rates for size in normal_form(rate).values()]
        period = 2 * PI * sizes[0] / (rates[0] * reduce(fmpq.gcd, sizes))
        period = period if ball(period) > 0 else -period
        return period if has_period(tree, name, period) else None
    return None


def _wild_ends(search: Search, term: Expr, stretch: Stretch) -> list[Extremity]:
    search.spend(TAME_WORK * cost(term))
    return [end for end in stretch.ends if not is_tame(term, stretch, end)]


def _by_taylor_forms(search: Search, claim: Sign, stretch: Stretch) -> None:
    try:
        planner = TaylorPlanner(search, claim, stretch)
        idea = planner.plan()
    except Trouble as trouble:
        if trouble.false:
            search.samples(claim.scope).learn(trouble.point)
            raise Stuck(final=True, point=trouble.point) from None
        if stretch.name == claim.scope.axis.name:
            lo, hi, *_ = trouble.box[stretch.name]
            search.note_resistance(Resistance(lo, hi, trouble.point))
    except REFUSALS:
        return
    else:
        for place in planner.orders if _is_interval(claim.scope) and not claim.signs & NULL else ():
            if stretch.holds(place):
                raise Stuck(final=True, point={stretch.name: ball(place)})
        search.attempt(claim, idea)


def touching_zeros(search: Search, term: Expr, scope: Scope) -> list[Expr]:
    """Where a term that keeps a weak sign is zero, in the range of its variable."""
    stretch = stretch_of(scope, *term.free)
    with search.allowing(QUICK_WORK):
        planner = TaylorPlanner(search, Sign(term, ANY, scope), stretch)
        with suppress(Trouble, *REFUSALS):
            planner.plan()
        return [place for place in planner.orders if stretch.holds(place)]
    return []


def _without_quantiles(search: Search, claim: Sign, name: str) -> None:
    """Take Φ⁻¹(u) as the variable, since the tails of Φ are simpler than those of its inverse."""
    scope, s = claim.scope, sym(forms.fresh(claim.scope))
    for part in subterms(claim.term):
        if part.op == "Phi_inv" and (line := as_linear(part.args[0], name)):
            span, old = to_range(enclose(part, scope)), line.zero + Phi(s) / line.slope
            search.attempt(claim, by(change_of_variable, s.name, part, span, sym(name), old))
            return


def _apart(search: Search, claim: Sign, stretch: Stretch, end: Extremity) -> None:
    """Prove the claim between some point and the end; the rest is then an easier claim."""
    x = sym(stretch.name)
    if end.place and not end.open:
        inside = opposite(end.side)
        search.attempt(claim, by(case_analysis, x - end.place, (inside, ANY ^ inside)))
        return
    for cut in _Near(search, claim, stretch, end).proved_cuts():
        failure = search.attempt(claim, by(case_analysis, x - cut, (end.side, ANY ^ end.side)))
        if failure.final:
            raise failure
        return


class _Near:
    """A claim near one open end."""

    def __init__(self, search: Search, claim: Sign, stretch: Stretch, end: Extremity) -> None:
        self.search, self.claim, self.stretch, self.end = search, claim, stretch, end
        self.name, self.points = stretch.name, stretch.approach(end)

    def proved_cuts(self) -> Iterator[fmpq]:
        for x, signs in zip(self.points, self._signs(self.claim.term), strict=True):
            if signs & NONZERO & ~self.claim.signs and not self.claim.scope.facts:
                raise Stuck(final=True, point={self.name: arb(x)})
        further = [self._by_root, self._by_squaring, self._by_exponential, self._by_slope]
        if not (self.end.place or self.end.upper):
            further = [self._by_mirroring]
        for method in (self._by_leading_term, *further):
            for cut in method():
                if self._piece(cut) in self.search.proofs:
                    yield cut

    def _piece(self, cut: fmpq) -> Sign:
        scope = self.claim.scope.assuming(sym(self.name) - cut, self.end.side)
        return Sign(self.claim.term, self.claim.signs, scope or self.claim.scope)

    def _values(self, term: Expr, points: list[fmpq]) -> list[arb]:
        self.search.spend(PROBE_WORK * len(points) * cost(term))
        with working_precision(PROBE_BITS):
            return [compiled(term)({self.name: x}) for x in points]

    def _signs(self, term: Expr) -> list[Signs]:
        return [sign_of(y) & NONZERO for y in self._values(term, self.points)]

    def _steady(self, term: Expr) -> tuple[Signs, int]:
        """The sign that a term ends with, and the number of the point from which it seems to."""
        signs = self._signs(term)
        last = next((s for s in reversed(signs) if s), 0)
        changed = [i for i, s in enumerate(signs) if s not in (0, last)]
        return last, min(changed[-1] + 2 if changed else 0, len(signs) - 1)

    def _by_leading_term(self) -> Iterator[fmpq]:
        """Divided by its largest monomial, the term may be bounded away from zero."""
        term, scope = self.claim.term, self.claim.scope
        parts = forms.monomials(normal_form(term, scope.positive), scope.axis.name)
        sizes = [abs(self._values(part.expr, self.points[-1:])[0]).mid() for part in parts]
        divisor = parts[sizes.index(max(sizes))].keeping(self._is_extreme)
        side, _ = self._steady(divisor.expr)
        quotient = slopes.divided(parts, divisor)
        for cut in self.points if side else ():
            self.search.spend(PROBE_WORK * cost(quotient))
            (found,) = code(quotient)({self.name: beyond(cut, self.end)})
            if of_product(of_interval(found), side) == self.claim.signs & NONZERO:
                how = by(interval_arithmetic, ENCLOSURE_BITS)
                as_product(self.search, self._piece(cut), divisor.expr, quotient, how)
                yield cut
                return

    def _is_extreme(self, factor: Expr) -> bool:
        """Whether it seems to tend to zero or to infinity, without changing its sign."""
        early, late = self._values(factor, self.points[-2:])
        steady = not any(part.op in WAVES for part in subterms(factor)) or self.end.place
        return bool(steady) and not abs(late / early - 1) < 1 / arb(len(self.points))

    def _by_mirroring(self) -> Iterator[fmpq]:
        """Roots and logarithms simplify better in a variable that is positive."""
        s, x = sym(forms.fresh(self.claim.scope)), sym(self.name)
        for cut in (self.points[0], self.points[len(self.points) // 3]):
            idea = by(change_of_variable, s.name, -x, Range(-cut, None, True, True), x, -s)
            self.search.failure_of(self._piece(cut), idea)
            yield cut

    def _by_root(self) -> Iterator[fmpq]:
        """In a root of the distance to the end, the term's factors may be analytic."""
        term, scope, end = self.claim.term, self.claim.scope, self.end
        roots = [t.args[1] for t in subterms(term) if t.op == "pow" and t.args[0].free]
        degree = lcm(*[int(e.number.q) for e in roots if e.op == "num"])
        if degree > MAX_ROOT or (degree == 1 and end.place and end.place.op == "num"):
            return
        s, x = sym(forms.fresh(scope)), sym(self.name)
        for n in dict.fromkeys((degree,) if end.place else (1, degree)):
            old = end.place + end.inwards * s**n if end.place else -end.inwards * s**-n
            meaning = distance(self.name, end) ** fmpq(1, n)
            for cut in self.points[1:2]:
                reach = rational(ball(meaning, {self.name: (self.points[0] + cut) / 2}))
                span = Range(fmpq(0), near(arb(reach), reach / (16 * n)), True, False)
                if self._is_tame(replaced(term, x, old), s.name, span):
                    idea = by(change_of_variable, s.name, meaning, span, x, old)
                    self.search.failure_of(self._piece(cut), idea)
                    yield cut

    def _by_squaring(self) -> Iterator[fmpq]:
        """Times its conjugate, the term loses a square root whose base is zero at the end."""
        term, place = self.claim.term, self.end.place
        for root in [t for t in subterms(term) if t.op == "pow" and t.args[1] is HALF and t.free]:
            if place is None or is_analytic(root, intervals.enclose(place)):
                continue
            conjugate = forms.simplified(replaced(term, root, -root), self.claim.scope)
            side, start = self._steady(conjugate)
            if side:
                cut, signs = self.points[start], of_product(self.claim.signs, side)
                product = forms.simplified(term * conjugate, self.claim.scope)
                how = by(stronger_sign, signs)  # the same signs, by any means
                with self.search.allowing(2 * QUICK_WORK):
                    as_product(self.search, self._piece(cut), 1 / conjugate, product, how)
                yield cut

    def _by_exponential(self) -> Iterator[fmpq]:
        """Exponentials of multiples of x become powers, which logarithms and roots let out."""
        term, s, x = self.claim.term, sym(forms.fresh(self.claim.scope)), sym(self.name)
        opaque = [t for t in subterms(term) if t.op != "exp" and not forms.is_rational_operation(t)]
        phases = [t.args[0] for t in subterms(*opaque) if t.op == "exp" and t.free]
        rates = [frequency(phase, self.name) for phase in phases]
        numbers = [abs(rate.number) for rate in rates if rate and rate.op == "num"]
        if self.end.place is None and rates and len(numbers) == len(rates):
            rate, cut = reduce(fmpq.gcd, numbers), self.points[0]
            meaning = exp(-rate * x)
            span = to_range(enclose(meaning, self._piece(cut).scope))
            idea = by(change_of_variable, s.name, meaning, span, x, -log(s) / rate)
            with self.search.allowing(QUICK_WORK):
                self.search.failure_of(self._piece(cut), idea)
            yield cut

    def _is_tame(self, term: Expr, name: str, span: Range) -> bool:
        scope = self.claim.scope.axis.scope({name: span})
        stretch = stretch_of(scope, name)
        powers = map(forms.base_and_exponent, self.search.factored(term, scope).factors)
        sums = [base for base, _ in powers if base.op == "add" and base.free]
        return all(is_tame(base, stretch, stretch.lo) for base in sums)

    def _by_slope(self) -> Iterator[fmpq]:
        """A quotient that is monotone near the end has the sign that it starts with."""
        search, name = self.search, self.name
        closer = self._piece(self.points[len(self.points) // 3]).scope
        options = sorted(
            self._quotients(closer), key=lambda q: self._difficulty(derivative(q[1], name))
        )
        for divisor, quotient in options[:MAX_QUOTIENTS]:
            (side, first), (slope, second) = map(
                self._steady, (divisor, derivative(quotient, name))
            )
            if not (side and slope):
                continue
            third = max((self._steady(factor)[1] for factor in divisor.args), default=0)
            cut = self.points[max(first, second, third)]
            piece, signs = self._piece(cut), of_product(self.claim.signs, side)
            how = mean_value(stretch_of(piece.scope, name), not signs & slope, slope | signs & NULL)
            with search.allowing((search.ceiling - search.spent) * 2 // 3):
                as_product(search, piece, divisor, quotient, how)
            yield cut

    def _quotients(self, scope: Scope) -> Iterable[tuple[Expr, Expr]]:
        """Divisors, each with its quotient, in which one summand has a constant coefficient."""
        parts = forms.by_functions(self.claim.term, scope)
        if len(parts) == 1:
            return slopes.quotients(self.search, self.claim.term, self.name, scope)
        found = {ONE: slopes.divided(parts, parts[0].keeping(lambda _: False))}
        for part in parts[:MAX_GROUPS]:
            varying = part.keeping(lambda factor: factor.free)
            simple = varying.keeping(lambda f: f.op == "exp" or forms.is_algebraic(f))
            for divisor in (simple, varying):
                found.setdefault(divisor.expr, slopes.divided(parts, divisor))
        return found.items()

    def _difficulty(self, slope: Expr) -> tuple[int, int]:
        """How many kinds of summand the slope has that are singular at the end; then its size."""
        scope = self._piece(self.points[0]).scope
        powers = map(forms.base_and_exponent, self.search.factored(slope, scope).factors)
        sums = [base for base, e in powers if base.op == "add" and e is ONE]
        atoms = [t for t in subterms(*sums) if t.free and not forms.is_rational_operation(t)]
        place = self.end.place
        wild = [t for t in atoms if not (place and is_analytic(t, intervals.enclose(place)))]
        functions = sum(t.op != "pow" or t.args[1].op != "num" for t in wild)
        return 2 * functions + len(wild), len(subterms(*sums))


def mean_value(stretch: Stretch, upper: bool, slope: Signs) -> Idea:
    """The mean value theorem on an open stretch, from one of its ends."""
    lo, hi = ((end.place,) if end.place else () for end in stretch.ends)
    return by(mean_value_theorem, stretch.name, lo, hi, upper, slope)
