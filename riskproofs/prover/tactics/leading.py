"""A limit from leading terms: write a term as a ratio that settles, times a simple scale.

All of this is at zero, from above. A scale is a product of powers of x and of -log x, and of
whatever has no simpler form. Sums keep their largest summands. Where those cancel, and for a
function that tends to zero or infinity, the scale is found by integrating that of the derivative.
"""

from dataclasses import replace
from typing import NamedTuple

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.functions import log
from riskproofs.formula.tree import MINUS_ONE, ONE, ZERO, Expr, add, mul, node, sym
from riskproofs.kernel.algebra import identical
from riskproofs.kernel.claims import Limit
from riskproofs.kernel.rules.limits import lhopital, limit_laws
from riskproofs.kernel.scopes import Extended
from riskproofs.kernel.signs import EACH, NONZERO, NULL, POSITIVE
from riskproofs.prover.algebra.forms import factored, simplified
from riskproofs.prover.search import Idea, Memory, Search, Stuck, by

MAX_ORDER = 8  # derivatives and regroupings, one inside another


class Scale(NamedTuple):
    """x**order * (-log x)**logarithms * rest."""

    order: Expr = ZERO
    logarithms: Expr = ZERO
    rest: Expr = ONE

    def times(self, other: "Scale") -> "Scale":
        order, logarithms = self.order + other.order, self.logarithms + other.logarithms
        return Scale(order, logarithms, self.rest * other.rest)

    def to_the(self, exponent: Expr) -> "Scale":
        return Scale(self.order * exponent, self.logarithms * exponent, self.rest**exponent)


class Asymptotic(NamedTuple):
    """A term is ratio * scale, and the ratio is proved to have a finite limit other than zero."""

    ratio: Expr
    scale: Scale


_FORMS = Memory[Limit, Asymptotic]()


class Expansion:
    """The asymptotic forms of terms on the line of one claim. Each raises `Stuck` if it fails."""

    def __init__(self, search: Search, claim: Limit) -> None:
        self.search, self.claim, self.points = search, claim, claim.line.over(claim.scope)
        self.name, self.x = claim.line.name, sym(claim.line.name)

    def product(self, term: Expr) -> Expr | None:
        """An equal term whose limit follows from those of its two factors, if that is progress."""
        ratio, scale = self.form(term)
        return node("mul", ratio, self._written(scale)) if self.name in ratio.free else None

    def form(self, term: Expr) -> Asymptotic:
        known, key = _FORMS.of(self.search), replace(self.claim, term=term)
        if key not in known:
            known[key] = self._form(term)
        return known[key]

    def _form(self, term: Expr) -> Asymptotic:
        if self.name not in term.free:
            return Asymptotic(term, Scale())
        if term is self.x:
            return Asymptotic(ONE, Scale(ONE))
        if term is log(self.x):
            return Asymptotic(MINUS_ONE, Scale(ZERO, ONE))
        if term.op == "mul":
            return self._of_product(term)
        if term.op == "add":
            return self._of_sum(term)
        if term.op == "pow" and self.name not in term.args[1].free:
            return self._of_power(term)
        if self._settles(self._limit(term)):
            return Asymptotic(term, Scale())
        found = None if term.op in ("exp", "pow") else self._by_derivative(term)
        return found or Asymptotic(ONE, Scale(rest=term))

    def _written(self, scale: Scale) -> Expr:
        order, logarithms = (simplified(e, self.points) for e in (scale.order, scale.logarithms))
        rest = factored(scale.rest, self.points).expr
        return mul(self.x**order, (-log(self.x)) ** logarithms, rest)

    def _limit(self, term: Expr, idea: Idea | None = None) -> Extended:
        if self.name not in term.free:
            return term
        lemma = replace(self.claim, term=term)
        if idea and (failure := self.search.failure_of(lemma, idea)):
            raise failure
        return self.search.require(lemma)

    def _sign(self, constant: Expr, options: tuple[int, ...]) -> int:
        return self.search.which(simplified(constant, self.points), options, self.claim.scope)

    def _settles(self, limit: Extended) -> bool:
        return isinstance(limit, Expr) and self._sign(limit, (NONZERO, NULL)) == NONZERO

    def _of_product(self, term: Expr) -> Asymptotic:
        forms, scale = [self.form(factor) for factor in term.args], Scale()
        for form in forms:
            scale = scale.times(form.scale)
        ratio = node("mul", *[form.ratio for form in forms])
        self._limit(ratio, by(limit_laws))
        return Asymptotic(ratio, scale)

    def _of_power(self, term: Expr) -> Asymptotic:
        base, exponent = term.args
        ratio, scale = self.form(base)
        form = Asymptotic(ratio**exponent, scale.to_the(exponent))
        whole = form.ratio * self._written(form.scale)
        if exponent.is_integer or identical(term, whole, self.points.positive):
            self._limit(form.ratio)
            return form
        return Asymptotic(ONE, Scale(rest=term))

    def _outgrows(self, scale: Scale, other: Scale) -> bool:
        quotient = other.times(scale.to_the(MINUS_ONE))
        if self.name in factored(quotient.rest, self.points).expr.free:
            return self._limit(self._written(quotient)) is ZERO
        for exponent in (quotient.order, -quotient.logarithms):
            if (sign := self._sign(exponent, EACH)) != NULL:
                return sign == POSITIVE
        return False

    def _of_sum(self, term: Expr) -> Asymptotic:
        forms = [self.form(summand) for summand in term.args]
        lead = forms[0].scale
        for form in forms[1:]:
            lead = form.scale if self._outgrows(form.scale, lead) else lead
        inverse = lead.to_the(MINUS_ONE)
        shares = [node("mul", r, self._written(scale.times(inverse))) for r, scale in forms]
        for share in shares:
            self._limit(share, by(limit_laws))
        ratio = node("add", *shares)
        if self._settles(self._limit(ratio, by(limit_laws))):
            return Asymptotic(ratio, lead)
        product = self.search.factored(term, self.points).expr
        if product.op != "add":  # over one denominator, so that no summand has a pole
            return self.form(product)
        common = self._written(lead)
        if self.name in common.free:  # what cancels is the coefficient of that
            pairs = list(zip(term.args, forms, strict=True))
            lesser = [summand for summand, form in pairs if self._outgrows(lead, form.scale)]
            leading = add(*[summand for summand in term.args if summand not in lesser])
            coefficient = simplified(leading / common, self.points)
            with self.search.nested(Expansion):
                if self.search.nesting(Expansion) < MAX_ORDER:
                    return self.form(add(coefficient * common, *lesser))
        elif found := self._by_derivative(term):
            return found
        raise Stuck()

    def _by_derivative(self, term: Expr) -> Asymptotic | None:
        """For a term that tends to zero or infinity, by l'Hôpital's rule against the integral."""
        if self.search.nesting(Expansion) >= MAX_ORDER:
            return None
        try:
            slope = self.search.factored(derivative(term, self.name), self.points).expr
        except NoDerivativeError:
            return None
        with self.search.nested(Expansion):
            order, logarithms, rest = self.form(slope).scale
            if self.name in factored(rest, self.points).expr.free:
                return None
            if self._sign(order + 1, (NONZERO, NULL)) == NONZERO:
                scale = Scale(order + 1, logarithms)
            else:
                scale = Scale(ZERO, logarithms + 1)
            bottom = self._written(scale)
            if self.name not in bottom.free:
                return None
            ratio = node("mul", term, node("pow", bottom, MINUS_ONE))
            self._limit(ratio, by(lhopital, term, bottom))
        return Asymptotic(ratio, scale)
