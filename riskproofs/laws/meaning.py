"""What a functional means on general arms: a weighted sum of terms, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from flint import fmpq

from riskproofs.catalog import Functional
from riskproofs.errors import InputError, UndecidedError
from riskproofs.formula.evaluate.floats import nearest_float
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.tree import ONE, Expr, add, substitute
from riskproofs.verdicts import Knot, Verified, check, sign, verified

MOMENTS = ("E", "Var")
# A Functional here has its parameters fixed. It need not be a real function of p: the Sharpe ratio
# has a pole at p = 1, and a value on any law that varies.
Subject = Verified | Functional


@dataclass(frozen=True)
class WeightedTerm:
    coefficient: Expr  # an exact constant

    @property
    def weight(self) -> float:
        return float(nearest_float(self.coefficient))


@dataclass(frozen=True)
class DistortionTerm(WeightedTerm):
    """∫₀^∞ h(P(X > x)) dx − ∫₋∞⁰ (h(1) − h(P(X > x))) dx, where h(0) = 0.

    On values x₁ ≤ … ≤ xₙ this is x₁·h(1) + Σ (xᵢ₊₁ − xᵢ)·h(mass of xᵢ₊₁, …, xₙ).
    """

    h: Verified

    @property
    def jumps(self) -> dict[Expr, Knot]:
        """The places inside (0, 1) where h is discontinuous."""
        return jumps_of(self.h)

    def at(self, place: Expr) -> Expr:
        """The exact value of h at an end, or at a jump of this term or another."""
        if place.op == "num":
            return self.h.value(place.number)
        knot = self.jumps.get(place)
        return knot.value if knot else substitute(self.h.tree, {"p": place})


def jumps_of(h: Verified) -> dict[Expr, Knot]:
    if h.proved("continuous"):
        return {}
    try:
        return {x.place: x for x in h.knots[1:-1] if not x.left is x.value is x.right}
    except UndecidedError:  # the formula itself still says what h is
        return {}


@dataclass(frozen=True)
class ExpectationTerm(WeightedTerm):
    definition: Expr  # in X, E and Var, with the parameters' values put in


Terms = Sequence[DistortionTerm | ExpectationTerm]


def definition_of(terms: Terms) -> Expr:
    """The sum of the terms that are not distortions."""
    return add(*[t.coefficient * t.definition for t in terms if isinstance(t, ExpectationTerm)])


def log_mean_exponent(term: Expr) -> Expr | None:
    """A, if the term is log(E(exp(A))) with no moment in A."""
    for op in ("log", "E", "exp"):
        if term.op != op:
            return None
        term = term.args[0]
    return None if has_moment(term) else term


def has_moment(term: Expr) -> bool:
    return term.op in MOMENTS or any(map(has_moment, term.args))


def functional_of(subject: Subject) -> Functional:
    return subject.functional if isinstance(subject, Verified) else subject


@lru_cache(maxsize=128)
def meaning(subject: Subject) -> tuple[DistortionTerm | ExpectationTerm, ...]:
    """The terms whose weighted sum is U(F). InputError if the functional gives no meaning.

    A blend of distortions alone is one distortion.
    """
    functional = functional_of(subject)
    if functional.distortion or not functional.is_on_chances:
        functional.require_every_chance("a value on arms that are not Bernoulli")
    if functional.distortion:
        h = verified(subject)
        if sign(start := h.value(fmpq(0))) != 0:
            raise InputError(
                f"{functional.id} cannot be a distortion: it is {to_text(start)} at p = 0, "
                "and a distortion needs h(0) = 0"
            )
        return (DistortionTerm(ONE, h),)
    if functional.definition_tree is not None:
        if isinstance(subject, Verified):
            agreement = subject.checked.expectations["definition"]
        else:
            agreement = check(replace(functional, expect={})).expectations["definition"]
        if agreement.outcome == "failed":
            raise InputError(
                f"{functional.id}: its definition does not give its formula on Ber(p) "
                f"({agreement.detail}); correct one of them"
            )
        return (ExpectationTerm(ONE, substitute(functional.definition_tree, functional.values)),)
    if not functional.terms:
        raise InputError(
            f"{functional.id}: {functional.formula} has a meaning on Bernoulli arms only. If it is "
            "a distortion h, pass --distortion (`distortion = true` in an entry, distortion=True "
            'in Python); otherwise write an entry with a definition, such as "E(X) - Var(X)"'
        )
    terms: list[DistortionTerm | ExpectationTerm] = []
    for part in functional.terms:
        weight = substitute(part.weight, functional.values)
        if sign(weight) != 0:  # a term that is switched off cannot diverge
            inner = meaning(part.functional.fixed())
            terms += [replace(term, coefficient=weight * term.coefficient) for term in inner]
    if all(isinstance(term, DistortionTerm) for term in terms):
        functional.require_every_chance("a distortion")
        return (DistortionTerm(ONE, verified(subject)),)
    return tuple(terms)
