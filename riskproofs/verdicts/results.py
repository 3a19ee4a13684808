"""What is known of one property, read off the theorem that the kernel checked."""

import builtins
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple, NoReturn

from flint import arb, fmpq

from riskproofs.catalog.variable import PROBABILITY
from riskproofs.display import Displayed
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import exclusive, exclusive_property, working_precision
from riskproofs.formula.print.decimals import bits_for, is_narrow, rounded
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.tree import Expr, node, subterms, sym
from riskproofs.kernel.algebra import identical
from riskproofs.kernel.answers import LayoutKnot
from riskproofs.kernel.claims import MEANINGS, Dependence, Profile, Value
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.replay import Theorem
from riskproofs.kernel.rules.curves import CHORD, chord_margins
from riskproofs.kernel.rules.refutations import margins
from riskproofs.kernel.rules.shapes import BENT, CURVED, STRICTLY
from riskproofs.kernel.scopes import Extended
from riskproofs.kernel.statements import Established
from riskproofs.prover.algebra.forms import simplified

ENCLOSURE_DIGITS = 20
# The digits of a witness's values. Past the most, the differences say it better.
TEXT_DIGITS, MOST_TEXT_DIGITS, JSON_DIGITS, MOST_JSON_DIGITS, DIGITS_STEP = 6, 18, 15, 45, 3
LEMMAS = {"lemma2": "Lemma 2", "lemma3": "Lemma 3", "remark7": "Remark 7"}  # for `Result.by`
_NOT_STRICT = dict(zip(STRICTLY, ("it does not rise", "it does not fall"), strict=True))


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
    return rounded(x, ENCLOSURE_DIGITS, "down"), rounded(x, ENCLOSURE_DIGITS, "up")


@lru_cache(maxsize=1024)
@exclusive
def _evaluated(constant: Expr, digits: int) -> fmpq | arb:
    """A rational; or a ball that is narrow enough for these digits, if one can be had."""
    forms = [constant]
    with suppress(*REFUSALS):  # in the simpler form, less may cancel
        if constant.op != "num" and identical(
            constant, simpler := simplified(constant, PROBABILITY.scope())
        ):
            forms.append(simpler)
    if forms[-1].op == "num":
        return forms[-1].number
    integrated = any(part.op == "Integral" for part in subterms(constant))  # digits are dear there
    balls = []
    extras = (64, 256) if integrated else (64, 1024, 16_384)
    for extra, form in product(extras, dict.fromkeys(forms)):
        with working_precision(4 * digits + extra):
            balls.append(ball(form))
        if is_narrow(balls[-1], digits):
            return balls[-1]
    return min(filter(arb.is_finite, balls), key=arb.rad, default=arb.nan())


def _is_short(x: fmpq | arb, digits: int) -> bool:
    return isinstance(x, fmpq) and len(str(x)) <= 2 * digits


@exclusive
def shown(value: Extended | None, digits: int = JSON_DIGITS) -> str | None:
    """A value exactly if that is short, else to this many digits, else as a formula.

    One that may be zero, and is so to at least 40 decimal places, is written as in 0e-40.
    """
    if not isinstance(value, Expr):
        return None if value is None else str(value).replace("nan", "none")
    x = _evaluated(value, digits)
    if _is_short(x, digits):
        return str(x)
    if isinstance(x, fmpq) or is_narrow(x, digits):
        return rounded(x, digits)
    if x.contains(0) and abs(x) < 1e-41:
        _, power = rounded(abs(x), 1, "up").split("e")
        return f"0e{int(power) + 1}"
    return to_text(value)


def _as_printed(value: Expr, digits: int) -> arb:
    """All that a reader of the printed digits can take a value to be."""
    x = _evaluated(value, digits)
    doubt = 0 if _is_short(x, digits) else abs(arb(x)) / 10 ** (digits - 1)
    return arb(x) + arb(0, 1) * doubt


class Gap(NamedTuple):
    """A positive amount by which a witness violates its property, and the words around it."""

    before: str
    size: Expr
    after: str = ""


@dataclass(frozen=True)
class Witness:
    """Places, in increasing order, and the parameter values, that refute a property."""

    places: tuple[Expr, ...]
    parameters: dict[str, fmpq]
    values: tuple[Expr, ...] = ()  # of ρ at the places, where it has them
    limits: tuple[Extended | None, Extended | None] | None = None  # at a jump: left, right
    cause: str | None = None  # why the formula is undefined
    refutes: str | None = None  # the property that the values at two or three places violate
    variable: str = "p"
    at: Expr | None = None  # if the places are values of a parameter: the point where ρ is taken
    remark: str | None = None  # what else refutes the property, or what the values show

    @property
    def points(self) -> tuple[fmpq, ...]:
        """The places, if they are rational."""
        return tuple(place.number for place in self.places if place.op == "num")

    @property
    def bandit(self) -> tuple[tuple[fmpq, fmpq], tuple[fmpq, fmpq]] | None:
        """Two arms, and the weights of a mixture that beats both."""
        if self.refutes != "dominant" or len(self.points) < len(self.places):
            return None
        x, y, z = self.points
        return (x, z), ((z - y) / (z - x), (y - x) / (z - x))

    @exclusive_property
    def gaps(self) -> list[Gap]:
        """The violation, as differences."""
        if self.limits:
            sides = zip(("left", "right"), self.limits, strict=True)
            return [gap for side, x in sides if (gap := _jump(self.values[0], side, x))]
        if not self.refutes:
            return []
        sizes = _margins(self.refutes, self.places, list(self.values))
        if self.refutes in BENT:
            widths = [self.places[i + CHORD - 1] - self.places[i] for i in (0, CHORD)]
            which = zip(("second", "fifth"), sizes, widths, strict=True)
            return [Gap(f"the {x} value is ", y / z, " off its chord") for x, y, z in which]
        if self.refutes == "dominant":
            ends = zip(sizes, ("first", "last"), strict=True)
            return [Gap("the middle value is ", size, f" above the {end}") for size, end in ends]
        if self.refutes in CURVED:
            where = " above the chord" if self.refutes == "convex" else " below the chord"
            width = self.places[-1] - self.places[0]
            return [Gap("the middle value is ", sizes[0] / width, where)]
        return [Gap("a fall of " if self.refutes == "nondecreasing" else "a rise of ", sizes[0])]

    def _digits_that_show(self, least: int, most: int) -> int | None:
        """The fewest with which a reader can check the violation, whatever was rounded off."""
        if self.refutes in (*CURVED, *BENT) and len(self.points) < len(self.places):
            return None  # the places are rounded too
        numbers = [x for x in (*self.values, *(self.limits or ())) if isinstance(x, Expr)]
        names = {x: sym(f"_value{i}") for i, x in enumerate(numbers)}
        if self.limits:
            (value,) = self.values
            apart = [x for x in self.limits if isinstance(x, Expr) and _jump(value, "", x)]
            tests = [node("Abs", names[x] - names[value]) for x in apart]
        elif self.refutes:
            tests = _margins(self.refutes, self.places, [names[x] for x in self.values])
        else:
            return least
        for digits in range(least, most + 1, DIGITS_STEP):
            with working_precision(bits_for(digits) + 64):
                printed = {name.name: _as_printed(x, digits) for x, name in names.items()}
                if all(ball(test, printed) > 0 for test in tests):
                    return digits
        return None

    @exclusive_property
    def _text_digits(self) -> int | None:
        return self._digits_that_show(TEXT_DIGITS, MOST_TEXT_DIGITS)

    @property
    def digits(self) -> int:
        """Of the values in a text. Where no few would show the violation, `stated_gaps` do."""
        return self._text_digits or TEXT_DIGITS

    @property
    def stated_gaps(self) -> list[Gap]:
        return [] if self._text_digits else self.gaps

    @exclusive
    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"points": [str(x) for x in self.points]}
        if self.places and not self.points:
            found = {"enclosure": list(enclosure(self.places[0]))}
        found["parameters"] = {name: str(x) for name, x in self.parameters.items()}
        digits = self._digits_that_show(JSON_DIGITS, MOST_JSON_DIGITS) or JSON_DIGITS
        if self.values:
            found["values"] = [shown(value, digits) for value in self.values]
        if self.limits:
            left, right = (shown(limit, digits) for limit in self.limits)
            found["limits"] = {"left": left, "right": right}
        if self.gaps:
            found["gaps"] = [shown(gap.size) for gap in self.gaps]
        if self.at is not None:
            found |= {"variable": self.variable, "at": to_text(self.at)}
        if self.remark:
            found["remark"] = self.remark
        if self.cause:
            found["cause"] = self.cause
        if self.bandit:
            arms, weights = self.bandit
            found["bandit"] = {"arms": [*map(str, arms)], "weights": [*map(str, weights)]}
        return found

    def __str__(self) -> str:
        given = ", ".join(f"{name} = {x}" for name, x in self.parameters.items())
        return f"with {given}: " * bool(given) + self.without_parameters()

    @property
    def undefined_at(self) -> str:
        """For a witness with a cause: such as "undefined at 1 for a = 2"."""
        given = ", ".join(f"{name} = {x}" for name, x in self.parameters.items())
        place = _place(self.places[0], self.parameters)
        return f"undefined at {place}" + f" for {given}" * bool(given)

    def without_parameters(self) -> str:
        place = partial(_place, names=self.parameters)
        if self.cause:
            return f"undefined at {self.variable} = {place(self.places[0])}: {self.cause}"
        if not self.places:
            return str(self.remark)
        if not self.values:
            places = ", ".join(map(place, self.places))
            return f"{self.variable} = {places}, by the sign of a derivative there"
        digits = self.digits
        pairs = zip(self.places, self.values, strict=True)
        if self.at is None:
            text = ", ".join(f"ρ({place(x)}) = {shown(y, digits)}" for x, y in pairs)
        else:
            heights = [f"{shown(y, digits)} for {self.variable} = {place(x)}" for x, y in pairs]
            text = f"ρ({place(self.at)}) = {', '.join(heights)}"
        text += f"; {self.remark}" * bool(self.remark)
        if self.limits:
            sides = zip(("left", "right"), self.limits, strict=True)
            text += "".join(
                f", limit from the {s} {shown(x, digits)}" for s, x in sides if x is not None
            )
        return text + "".join(
            f"; {gap.before}{shown(gap.size, TEXT_DIGITS)}{gap.after}" for gap in self.stated_gaps
        )


def _margins(property: str, places: tuple[Expr, ...], values: list[Expr]) -> list[Expr]:
    return (chord_margins if property in BENT else margins)(property, places, values)


def _jump(value: Expr, side: str, limit: Extended | None) -> Gap | None:
    """None unless the limit is finite and is seen to differ from the value."""
    if not isinstance(limit, Expr) or limit is value:
        return None
    rise, opening = _evaluated(limit - value, TEXT_DIGITS), f"the limit from the {side} is "
    if rise > 0:
        return Gap(opening, limit - value, " higher")
    return Gap(opening, value - limit, " lower") if rise < 0 else None


def _place(place: Expr, names: Iterable[str]) -> str:
    if place.op == "num":
        return to_text(place)
    digits = f"{shown(place, 12)}..."
    return f"{to_text(place, names)} = {digits}" if has_closed_form(place) else digits


def witness_of(established: Established) -> Witness | None:
    theorem, property = established.theorem, established.statement.property
    while theorem.step.rule == "implication":
        theorem, property = theorem.premises[0], theorem.step.arguments[0]
    rule, name = theorem.step.rule, established.subject.axis.name
    witness = partial(Witness, parameters=dict(established.statement.values), variable=name)
    found = [(t.claim.place, t.answer) for t in theorem.premises if isinstance(t.claim, Value)]
    if rule == "undefined_point":
        ((place, fault),) = found
        part = brief(fault.part, established.subject.ranges)
        return witness((place,), cause=f"{fault.cause}, in {part}")
    places, values = tuple(x for x, _ in found), tuple(y for _, y in found)
    if rule == "counterexample":
        return witness(places, values=values, refutes=property)
    if rule == "no_rise":
        return witness(places, values=values, remark=_NOT_STRICT[property])
    if rule == "opposite_bends":
        remark = "three points that are not {}, then three that are not {}".format(*BENT[property])
        return witness(places, values=values, refutes=property, remark=remark)
    if rule == "other_curvature":
        return witness((), remark=f"it is {MEANINGS[theorem.step.arguments[0]]}")
    if isinstance(claim := theorem.claim, Dependence):
        at, places = theorem.step.arguments
        tie = _NOT_STRICT.get(claim.property)
        about = {"refutes": None if tie else claim.property, "remark": tie, "at": at}
        return witness(places, values=values, variable=claim.name, **about)
    if rule == "mean_value_counterexample":
        return witness(theorem.step.arguments[0])
    if rule == "discontinuity":
        knot = _jumping_knot(theorem)
        assert isinstance(knot.value, Expr)
        return witness((knot.place,), values=(knot.value,), limits=(knot.left, knot.right))
    return None


def _jumping_knot(theorem: Theorem) -> LayoutKnot:
    layout = next(t.answer for t in theorem.premises if isinstance(t.claim, Profile))
    return layout.moves[theorem.step.arguments[0]].knot


def brief(term: Expr, names: Iterable[str]) -> str:
    text = to_text(term, names)
    return text if len(text) <= 80 else text[:77] + "..."


class Landmark(NamedTuple):
    """A certified point of a graph, as a formula in the parameters."""

    place: Expr
    is_unique: bool = False  # for a fixed point: it is proved to be the only inner one

    @property
    def exact(self) -> str | None:
        """None for a number with no closed form."""
        known = has_closed_form(self.place) or self.place.free
        return to_text(self.place, self.place.free) if known else None

    @property
    def enclosure(self) -> tuple[str, str] | None:
        """None if it moves with the parameters."""
        return None if self.place.free else enclosure(self.place)

    def __str__(self) -> str:
        if not self.place.free:
            return _place(self.place, ())
        return str(self.exact) if has_closed_form(self.place) else "an implicit root"

    def to_json(self) -> dict[str, Any]:
        return {"exact": self.exact, "enclosure": self.enclosure and list(self.enclosure)}


@dataclass(frozen=True)
class Result(Displayed):
    """The verdict on one property. It cannot be used as a bool."""

    property: str
    verdict: Verdict
    reason: str | None = None  # why it is unknown
    witness: Witness | None = None
    by: tuple[str, ...] = ()  # for `dominant`: which of lemma2, lemma3 and remark7 are established
    pivot: Expr | None = None  # for `pivot`: a formula in the parameters, if one was certified
    inflection: Landmark | None = None  # for an S shape or an inverse one, if it was certified
    fixed_point: Landmark | None = None  # likewise
    established: Established | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> NoReturn:
        raise TypeError('a result has three values, so compare its verdict: .verdict == "proved"')

    def __str__(self) -> str:
        detail = self.reason or self.witness or self.landmarks
        return f"{self.property}: {self.verdict}" + (f" ({detail})" if detail else "")

    def __repr__(self) -> str:
        return f"<{self}>"

    @builtins.property
    def landmarks(self) -> str:
        found = [f"inflection at {self.inflection}"] if self.inflection else []
        if self.fixed_point:
            which = "one inner" if self.fixed_point.is_unique else "a"
            found.append(f"{which} fixed point, at {self.fixed_point}")
        return "; ".join(found)

    def _ends(self) -> list[str]:
        axis = self.established.subject.axis if self.established else PROBABILITY
        return [str(shown(end)) for end in (axis.line.lo, axis.line.hi)]

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"verdict": self.verdict.value}
        if self.reason:
            found["reason"] = self.reason
        if self.witness:
            found["witness"] = self.witness.to_json()
        if self.verdict == "proved" and self.property == "dominant":
            found["by"] = list(self.by)
        if self.verdict == "proved" and self.property in BENT:
            fixed = self.fixed_point
            found["inflection"] = self.inflection and self.inflection.to_json()
            found["fixed_point"] = fixed and fixed.to_json() | {"proved_unique": fixed.is_unique}
        if self.verdict == "proved" and self.property == "pivot":
            known = self.pivot is not None and not self.pivot.free
            exact = self.pivot is not None and (has_closed_form(self.pivot) or not known)
            names = self.established.subject.ranges if self.established else ()
            found["pivot"] = to_text(self.pivot, names) if self.pivot and exact else None
            if self.pivot is None or (known and self.pivot.op != "num"):
                found["enclosure"] = list(enclosure(self.pivot)) if self.pivot else self._ends()
        return found
