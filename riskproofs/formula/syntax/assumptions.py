"""What sympy symbols assume. sympy has simplified under it already, so it has to hold."""

from typing import Any

import sympy
from flint import fmpq

from riskproofs.errors import InputError
from riskproofs.formula.ranges import Range

# The facts that users state, before those that sympy derives from them.
_STATED = (
    *("prime", "even", "odd", "integer", "rational", "irrational", "imaginary", "zero"),
    *("positive", "negative", "nonnegative", "nonpositive", "nonzero"),
)


def assumed_range(symbol: Any) -> Range | None:
    """The half-line that a symbol's sign assumption gives, if it has one."""
    if symbol.is_zero:
        return Range(fmpq(0), fmpq(0))
    if symbol.is_nonnegative:
        return Range(fmpq(0), None, bool(symbol.is_positive), True)
    if symbol.is_nonpositive:
        return Range(None, fmpq(0), True, bool(symbol.is_negative))
    return None


def leaves_out_zero(symbol: Any, span: Range) -> bool:
    """Whether the symbol stands for all of `span` but 0, which no range can say."""
    signless = assumed_range(symbol) is None
    return bool(symbol.is_nonzero) and signless and span.value is None and span.holds(fmpq(0))


def unmet(symbol: Any, span: Range) -> str | None:
    """An assumption of the symbol that some value in `span` does not meet."""
    member = _member(span, leaves_out_zero(symbol, span))
    facts = symbol.assumptions0
    failing = [fact for fact in sorted(facts) if getattr(member, f"is_{fact}", None) != facts[fact]]
    stated = [fact for fact in _STATED if fact in failing and facts[fact]]
    return next((f"{fact}={facts[fact]}" for fact in (*stated, *failing)), None)


def check_assumptions(symbol: Any, span: Range) -> None:
    if fact := unmet(symbol, span):
        raise InputError(
            f"{span} contradicts the symbol's assumption {fact}; "
            "give one value that meets it, or make the symbol without it"
        )


def check_variable(symbol: Any, span: Range) -> None:
    """The ends are let off: a positive symbol may run from 0."""
    if fact := unmet(symbol, span._replace(lo_open=True, hi_open=True)):
        raise InputError(
            f"{symbol.name} runs over an interval in {span}, which contradicts the symbol's "
            f"assumption {fact}; make the symbol without it"
        )


def _member(span: Range, nonzero: bool) -> Any:
    """Any value in `span`, as far as sympy's assumptions can say it."""
    if span.value is not None:
        return sympy.Rational(int(span.value.p), int(span.value.q))
    facts = {
        "nonnegative": span.lo is not None and span.lo >= 0,
        "nonpositive": span.hi is not None and span.hi <= 0,
        "nonzero": nonzero or not span.holds(fmpq(0)),
    }
    return sympy.Dummy(real=True, **{fact: True for fact, holds in facts.items() if holds})
