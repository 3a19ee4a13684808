"""Tactics for a term that seems to be zero, though its normal form is not."""

from functools import reduce
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula import tree
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, node, num, sym
from riskproofs.kernel.algebra import Monomial, Poly, identical, normal_form
from riskproofs.kernel.claims import Sign, Terms
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.rules.cases import case_analysis, change_of_variable, stronger_sign
from riskproofs.kernel.rules.identities import IDENTITIES, classical_identity
from riskproofs.kernel.rules.inequalities import identity
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import ANY, EACH, NEGATIVE, NULL, POSITIVE, opposite
from riskproofs.prover.algebra import forms
from riskproofs.prover.scouting.stretches import Stretch, stretch_of
from riskproofs.prover.search import Idea, Search, by
from riskproofs.prover.tactics.sign.detours import about
from riskproofs.prover.tactics.sign.one_variable import mean_value

MAX_MULTIPLE, MAX_REWRITINGS, MAX_DERIVATIVES, REWRITING_WORK = 32, 200, 3, 30
ANCHORS = (tree.ZERO, tree.ONE, -tree.ONE, num(1, 2))  # where functions have special values
_WIDER = [Range(fmpq(0), None, True, True), Range(None, fmpq(0), True, True)]
_NAMES = {"sin": "sine", "cos": "cosine"}
RECURRENCES = {"Gamma": "recurrence of gamma", "digamma": "recurrence of digamma"}


class Rewriting(NamedTuple):
    """One of the kernel's identities, and its arguments."""

    name: str
    at: Terms


def _by(name: str, *at: Expr) -> Rewriting:
    return Rewriting(name, at)


def as_identity(search: Search, claim: Sign) -> None:
    """By the classical identities; else by a zero derivative and one value."""
    if claim.signs != NULL:
        search.attempt(claim, by(stronger_sign, NULL))
        return
    by_rewriting(search, claim)
    if search.nesting(as_identity) < MAX_DERIVATIVES:
        for name in forms.variables(claim.term, claim.scope):
            _as_constant(search, claim, stretch_of(claim.scope, name))


def by_rewriting(search: Search, claim: Sign) -> None:
    """Write all waves in those of a few angles, with no square of a cosine."""
    steps = _expansion(search, claim.term, claim.scope) or _without_squares(claim.term, claim.scope)
    for term, idea in reversed(steps):
        if search.failure_of(about(claim, term), idea):
            return
    search.stop_if_proved(claim)


def _rewritten(term: Expr, part: Expr, rewriting: Rewriting) -> tuple[Expr, Idea]:
    old, new = IDENTITIES[rewriting.name]
    values = dict(zip(sorted(old.free), rewriting.at, strict=True))
    idea = by(classical_identity, rewriting.name, part, rewriting.at)
    return tree.replaced(term, part, tree.substitute(new, values)), idea


def _expansion(search: Search, term: Expr, scope: Scope) -> list[tuple[Expr, Idea]]:
    """Each term on the way, with the step that leads to the next."""
    steps: list[tuple[Expr, Idea]] = []
    for _ in range(MAX_REWRITINGS):
        search.spend(REWRITING_WORK * cost(term))
        parts = tree.subterms(term)
        arguments = _Arguments(search, parts, scope)
        options = ((part, found) for part in parts if (found := arguments.rewriting(part)))
        if not (option := next(options, None)):
            return steps
        result, idea = _rewritten(term, *option)
        steps.append((term, idea))
        term = result
    return []


def _without_squares(term: Expr, scope: Scope) -> list[tuple[Expr, Idea]]:
    """cosⁿ becomes a power of cos², and that becomes 1 - sin²."""
    spread = forms.expanded(normal_form(term, scope.positive), scope.axis.name)
    powers = [t for t in tree.subterms(spread) if forms.is_whole_power(t) and t.args[0].op == "cos"]
    powers = [t for t in powers if t.args[1].number > 1]
    for power in powers:
        wave, n = power.args[0], int(power.args[1].number.p)
        if n > 2:
            squares = node("pow", wave**2, num(n // 2))
            spread = tree.replaced(spread, power, tree.mul(squares, wave ** (n % 2)))
    steps = [(term, by(identity, spread))] * bool(powers and spread is not term)
    for wave in dict.fromkeys(power.args[0] for power in reversed(powers)):
        result, idea = _rewritten(spread, wave**2, _by("square of a cosine", wave.args[0]))
        steps.append((spread, idea))
        spread = result
    return steps


class _Arguments:
    """The arguments of a term's functions, and the few angles of which its phases are sums."""

    def __init__(self, search: Search, parts: list[Expr], scope: Scope) -> None:
        self.samples = search.samples(scope)
        self.scope, self.main = scope, scope.axis.name
        self.quantiles = [part.args[0] for part in parts if part.op == "Phi_inv"]
        self.recurring = [part for part in parts if part.op in RECURRENCES]
        self.phases = [self._form(part.args[0]) for part in parts if part.op in ("sin", "cos")]

    def _form(self, term: Expr) -> Poly:
        return normal_form(term, self.scope.positive)

    def _summands(self, form: Poly) -> list[tuple[Monomial, Expr]]:
        bare = [(monomial, forms.expanded({monomial: fmpq(1)}, self.main)) for monomial in form]
        return sorted(bare, key=lambda pair: (not pair[1].free, forms.rank(pair[1])))

    def rewriting(self, part: Expr) -> Rewriting | None:
        if part.op == "Phi_inv":
            (x,) = part.args
            mirrors = (y for y in self.quantiles if forms.rank(y) < forms.rank(x))
            mirror = next((y for y in mirrors if identical(x + y, tree.ONE)), None)
            return _by("symmetry of Phi_inv", mirror) if mirror else None
        if part.op == "Beta":
            return _by("gamma form of beta", *part.args)
        if part.op in RECURRENCES:  # up to the largest argument that is a whole number away
            kin = (x.args[0] for x in self.recurring if x.op == part.op)
            gaps = (forms.simplified(x - part.args[0], self.scope) for x in kin)
            is_below = any(gap.is_integer and 0 < gap.number <= MAX_MULTIPLE for gap in gaps)
            return _by(RECURRENCES[part.op], *part.args) if is_below else None
        if part.op == "asinh":
            return _by("logarithmic form of asinh", *part.args)
        if part.op == "log" or (part.op == "pow" and not part.args[1].is_integer):
            return self._of_product(part)
        if f"symmetry of {part.op}" not in IDENTITIES or not (form := self._form(part.args[0])):
            return None
        (monomial, angle), *others = self._summands(form)
        if part.op in ("sin", "cos") and others:
            first = form[monomial] * angle
            return _of_sum(part, first, forms.simplified(part.args[0] - first, self.scope))
        if form[monomial] < 0:
            return _by(f"symmetry of {part.op}", forms.simplified(-part.args[0], self.scope))
        if part.op in ("sin", "cos") and angle is not tree.PI:
            return self._of_multiple(part, monomial, angle, form[monomial])
        return None

    def _of_product(self, part: Expr) -> Rewriting | None:
        """Split off a factor that keeps its sign, which the normal form cannot know."""
        base, *exponent = part.args
        powers = map(forms.base_and_exponent, forms.factored(base, self.scope).factors)
        whole = [(b, e) for b, e in powers if b.free and e.is_integer and b.op != "exp"]
        if sum(abs(e.number) for _, e in whole) < 2:
            return None
        for factor, e in whole:
            if (side := self.samples.signs(factor)) in (POSITIVE, NEGATIVE):
                first = (factor if side == POSITIVE else -factor) ** (1 if e.number > 0 else -1)
                rest = forms.factored(base / first, self.scope).expr
                name = "power of a product" if exponent else "logarithm of a product"
                return _by(name, first, rest, *exponent)
        return None

    def _of_multiple(
        self, wave: Expr, monomial: Monomial, angle: Expr, size: fmpq
    ) -> Rewriting | None:
        is_inverse = angle.op in ("atan", "asin")
        sizes = [phase[monomial] for phase in self.phases if monomial in phase]
        unit = abs(reduce(fmpq.gcd, sizes + [fmpq(1)] * is_inverse))
        if 1 < (n := int((size / unit).p)) <= MAX_MULTIPLE:
            return _of_sum(wave, n // 2 * unit * angle, (n - n // 2) * unit * angle)
        if is_inverse and size == 1 == unit:
            return _by(f"{_NAMES[wave.op]} of {angle.op}", *angle.args)
        return None


def _of_sum(wave: Expr, a: Expr, b: Expr) -> Rewriting:
    return _by(f"{_NAMES[wave.op]} of a sum", a, b)


def _on_wider_range(search: Search, claim: Sign, name: str) -> None:
    s, x = sym(forms.fresh(claim.scope)), sym(name)
    for span in _WIDER:
        if span.covers(claim.scope.ranges[name]):
            search.attempt(claim, by(change_of_variable, s.name, x, span, x, s))


def _as_constant(search: Search, claim: Sign, stretch: Stretch) -> None:
    """Start from a point with a special value, inside the stretch or at an end of it."""
    x, (lo, hi) = sym(stretch.name), (end.place for end in stretch.ends)
    for anchor in ANCHORS:
        if anchor in (lo, hi):
            break
        if stretch.surrounds(anchor):
            search.attempt(claim, by(case_analysis, x - anchor, EACH))
            return
    else:
        _on_wider_range(search, claim, stretch.name)
    for end in stretch.ends:
        if end.place and not end.open:
            inside = opposite(end.side)
            search.attempt(claim, by(case_analysis, x - end.place, (inside, ANY ^ inside)))
            return
    for end in sorted(stretch.ends, key=lambda end: end.place not in ANCHORS):
        with search.nested(as_identity):
            search.attempt(claim, mean_value(stretch, end.upper, NULL))
