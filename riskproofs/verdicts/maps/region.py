"""A region of parameter values, and how it reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import fmpq

from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import working_precision
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, node, num, sym
from riskproofs.verdicts.results import Verdict

END_BITS = 512
Box = Mapping[str, Range]


class Border(NamedTuple):
    """An end of an interval, which need not be rational."""

    value: Expr
    is_open: bool


class Reach(NamedTuple):
    """The values of one parameter. An end of None is infinite."""

    name: str
    lower: Border | None
    upper: Border | None

    def text(self, names: Iterable[str]) -> str:
        name, lower, upper = self
        if lower and lower == upper:
            return f"{name} = {to_text(lower.value, names)}"
        if not upper:
            above = ">" if lower and lower.is_open else ">="
            return f"{name} {above} {to_text(lower.value, names)}" if lower else f"any {name}"
        start = f"{to_text(lower.value, names)} {_below(lower)} " if lower else ""
        return f"{start}{name} {_below(upper)} {to_text(upper.value, names)}"

    @property
    def is_rational(self) -> bool:
        return all(end.value.op == "num" for end in (self.lower, self.upper) if end)


def _below(border: Border) -> str:
    return "<" if border.is_open else "<="


@dataclass(frozen=True)
class Region:
    """The values in a box that meet some conditions. `refuted` means a failure at every one."""

    ranges: Box
    verdict: Verdict
    conditions: tuple[Expr, ...] = ()

    @property
    def when(self) -> str | None:
        """The conditions, as a formula."""
        return to_text(node("and", *self.conditions), self.ranges) if self.conditions else None

    def outline(self) -> tuple[list[Reach], list[Expr]]:
        """An interval for each parameter, and the conditions that those do not express."""
        rest, extents = list(self.conditions), []
        for name, span in self.ranges.items():
            lower = None if span.lo is None else Border(num(span.lo), span.lo_open)
            upper = None if span.hi is None else Border(num(span.hi), span.hi_open)
            for condition in [x for x in rest if x.op in ("lt", "le") and x.free == {name}]:
                (left, right), is_open = condition.args, condition.op == "lt"
                if left is sym(name) and not right.free:
                    tighter = _tighter(upper, Border(right, is_open), 1)
                    upper = tighter or upper
                elif right is sym(name) and not left.free:
                    tighter = _tighter(lower, Border(left, is_open), -1)
                    lower = tighter or lower
                else:
                    continue
                if tighter:
                    rest.remove(condition)
            extents.append(Reach(name, lower, upper))
        return extents, rest

    def __str__(self) -> str:
        extents, rest = self.outline()
        parts = [extent.text(self.ranges) for extent in extents]
        parts += [to_text(node("and", *rest), self.ranges)] if rest else []
        return ", ".join(parts) or "always"

    def to_json(self) -> dict[str, Any]:
        ranges = {name: str(span) for name, span in self.ranges.items()}
        found = {"verdict": self.verdict.value, "parameters": ranges}
        return found | ({"when": self.when} if self.conditions else {})


def _tighter(known: Border | None, new: Border, outwards: int) -> Border | None:
    """The one that is further in, if balls can tell."""
    if known is None:
        return new
    if known.value is new.value:
        return known if known.is_open else new
    with working_precision(END_BITS):
        lead = outwards * (ball(known.value) - ball(new.value))
    if lead > 0:
        return new
    return known if lead < 0 else None


def window(spans: Iterable[Range]) -> tuple[fmpq, fmpq]:
    """The part of a parameter's range that is worth drawing."""
    ranges = list(spans)
    ends = sorted({x for span in ranges for x in (span.lo, span.hi) if x is not None}) or [fmpq(0)]
    lo, hi = ends[0], ends[-1]
    if any(span.hi is None for span in ranges):
        hi = min(hi, max(lo, fmpq(0)) + 3) + 1
    if any(span.lo is None for span in ranges):
        lo = max(lo, min(ends[-1], fmpq(0)) - 3) - 1
    return lo, hi
