"""What is known of one property, read off the theorem that the kernel checked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from math import isnan
from typing import Any, NoReturn

from flint import arb, fmpq

from riskproofs.display import Displayed
from riskproofs.formula.balls import ball
from riskproofs.formula.precision import working_precision
from riskproofs.formula.printer import to_text
from riskproofs.formula.tree import Expr, subterms
from riskproofs.kernel.certificates import Established
from riskproofs.kernel.claims import Knot, Profile, Undefined, Value
from riskproofs.kernel.domains import Extended
from riskproofs.kernel.replay import REFUSALS, Theorem
from riskproofs.prover.forms import simplified
from riskproofs.prover.solving import rational

ENCLOSURE_DIGITS = 20


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError('a verdict has three values, so compare it: verdict == "proved"')

    def __repr__(self) -> str:
        return repr(self.value)


def has_closed_form(term: Expr) -> bool:
    return all(part.op not in ("root", "Integral") for part in subterms(term))


def enclosure(constant: Expr) -> tuple[str, str]:
    """Decimals on either side of a constant."""
    with working_precision(256):
        x = ball(constant)
        middle = rational(x)
        places = ENCLOSURE_DIGITS + max(0, len(str(middle.q)) - len(str(middle.p)))
        ends = rational((x * 10**places).lower().floor()), rational((x * 10**places).upper().ceil())
    lo, hi = (decimal(end / 10**places, places) for end in ends)
    return lo, hi


def decimal(x: fmpq, places: int) -> str:
    """A number that has at most this many decimal places, written out."""
    digits = str(abs((x * 10**places).floor())).rjust(places + 1, "0")
    text = f"{digits[: len(digits) - places]}.{digits[len(digits) - places :]}".rstrip("0").rstrip(
        "."
    )
    return "-" * (x < 0) + text


def shown(value: Extended | None, digits: int = 15) -> str | None:
    """A value exactly if that is short, else to as many digits as are certain."""
    if not isinstance(value, Expr):
        return None if value is None else "none" if isnan(value) else str(value)
    if value.op == "num" and len(str(value.number)) <= 2 * digits:
        return str(value.number)
    with suppress(*REFUSALS):
        if (short := simplified(value)).op == "num" and short is not value:
            return shown(short, digits)
    integrated = any(part.op == "Integral" for part in subterms(value))  # digits are dear there
    for extra in (64, 256) if integrated else (64, 1024, 16_384):
        bits = 4 * digits + extra
        with working_precision(bits):
            x: arb = ball(value)
            if x.rel_accuracy_bits() > 3.4 * digits + 4:
                return x.str(digits, radius=False)
    return "0" if x.contains(0) and abs(x) < 1e-40 else to_text(value)


@dataclass(frozen=True)
class Witness:
    """Places in [0, 1], in increasing order, and the parameter values, that refute a property."""

    places: tuple[Expr, ...]
    parameters: dict[str, fmpq]
    values: tuple[Expr, ...] = ()  # of ρ at the places, where it has them
    limits: tuple[Extended | None, Extended | None] | None = None  # at a jump: left, right
    cause: str | None = None  # why the formula is undefined
    hill: bool = False  # the middle value is above the other two

    @property
    def points(self) -> tuple[fmpq, ...]:
        """The places, if they are rational."""
        return tuple(place.number for place in self.places if place.op == "num")

    @property
    def bandit(self) -> tuple[tuple[fmpq, fmpq], tuple[fmpq, fmpq]] | None:
        """Two arms, and the weights of a mixture that beats both."""
        if not self.hill:
            return None
        x, y, z = self.points
        return (x, z), ((z - y) / (z - x), (y - x) / (z - x))

    @property
    def digits(self) -> int:
        """Enough to check the witness from the printed values."""
        finest = max((len(str(x.q)) for x in self.points), default=1)
        for digits in range(min(6 + 3 * (finest - 1), 1999), 2000, 6):
            if len({shown(value, digits - 2) for value in self.values}) >= min(len(self.values), 2):
                break
        return digits

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"points": [str(x) for x in self.points]}
        if not self.points:
            found = {"enclosure": list(enclosure(self.places[0]))}
        found["parameters"] = {name: str(x) for name, x in self.parameters.items()}
        if self.values:
            digits = max(self.digits, 15)
            found["values"] = [shown(value, digits) for value in self.values]
        if self.limits:
            found["limits"] = dict(zip(("left", "right"), map(shown, self.limits), strict=True))
        if self.cause:
            found["cause"] = self.cause
        if self.bandit:
            arms, weights = self.bandit
            found["bandit"] = {"arms": [*map(str, arms)], "weights": [*map(str, weights)]}
        return found

    def __str__(self) -> str:
        given = ", ".join(f"{name} = {x}" for name, x in self.parameters.items())
        return f"with {given}: " * bool(given) + self.without_parameters()

    def without_parameters(self) -> str:
        if self.cause:
            return f"undefined at p = {_place(self.places[0])}: {self.cause}"
        if not self.values:
            return f"p = {', '.join(map(_place, self.places))}, by the sign of a derivative there"
        digits = self.digits
        pairs = zip(self.places, self.values, strict=True)
        text = ", ".join(f"ρ({_place(x)}) = {shown(y, digits)}" for x, y in pairs)
        if self.limits:
            sides = zip(("left", "right"), self.limits, strict=True)
            text += "".join(
                f", limit from the {s} {shown(x, digits)}" for s, x in sides if x is not None
            )
        return text


def _place(place: Expr) -> str:
    if place.op == "num":
        return to_text(place)
    digits = f"{shown(place, 12)}..."
    return f"{to_text(place)} = {digits}" if has_closed_form(place) else digits


def witness_of(established: Established) -> Witness | None:
    theorem, property = established.theorem, established.statement.property
    while theorem.step.rule == "implication":
        theorem, property = theorem.premises[0], theorem.step.arguments[0]
    parameters, rule = dict(established.statement.values), theorem.step.rule
    found = [(t.claim.place, t.answer) for t in theorem.premises if isinstance(t.claim, Value)]
    if rule == "undefined":
        fault: Undefined = found[0][1]
        return Witness((found[0][0],), parameters, cause=f"{fault.cause}, in {_brief(fault.part)}")
    if rule == "witness":
        places, values = zip(*found, strict=True)
        rational = all(place.op == "num" for place in places)
        return Witness(places, parameters, values, hill=property == "dominant" and rational)
    if rule == "stretch":
        return Witness(theorem.step.arguments[0], parameters)
    if rule == "jump":
        knot = _jumping_knot(theorem)
        assert isinstance(knot.value, Expr)
        return Witness((knot.place,), parameters, (knot.value,), (knot.left, knot.right))
    return None


def _jumping_knot(theorem: Theorem) -> Knot:
    layout = next(t.answer for t in theorem.premises if isinstance(t.claim, Profile))
    return layout.knots[(theorem.step.arguments[0] + 1) // 3]


def _brief(term: Expr) -> str:
    text = to_text(term)
    return text if len(text) <= 80 else text[:77] + "..."


@dataclass(frozen=True)
class Result(Displayed):
    """The verdict on one property. It cannot be used as a bool."""

    property: str
    verdict: Verdict
    reason: str | None = None  # why it is unknown
    witness: Witness | None = None
    by: tuple[str, ...] = ()  # for `dominant`: which of lemma2, lemma3 and remark7 are established
    pivot: Expr | None = None  # for `pivot`: a formula in the parameters, if one was certified
    established: Established | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> NoReturn:
        raise TypeError('a result has three values, so compare its verdict: .verdict == "proved"')

    def __str__(self) -> str:
        detail = self.reason or self.witness
        return f"{self.property}: {self.verdict}" + (f" ({detail})" if detail else "")

    def __repr__(self) -> str:
        return f"<{self}>"

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"verdict": self.verdict.value}
        if self.reason:
            found["reason"] = self.reason
        if self.witness:
            found["witness"] = self.witness.to_json()
        if self.verdict == "proved" and self.property == "dominant":
            found["by"] = list(self.by)
        if self.verdict == "proved" and self.property == "pivot":
            known = self.pivot is not None and not self.pivot.free
            exact = self.pivot is not None and (has_closed_form(self.pivot) or not known)
            found["pivot"] = to_text(self.pivot) if self.pivot and exact else None
            if self.pivot is None or (known and self.pivot.op != "num"):
                found["enclosure"] = list(enclosure(self.pivot)) if self.pivot else ["0", "1"]
        return found
