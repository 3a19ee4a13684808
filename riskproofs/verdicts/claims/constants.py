"""Telling a claim from a functional, and its constants from its other variables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from riskproofs.errors import InputError
from riskproofs.formula.syntax.tokens import plain_name
from riskproofs.verdicts.claims.calls import REAL_LINE
from riskproofs.verdicts.claims.conjecture import Conjecture, conjecture

USUAL_CONSTANTS = ("c", "C", "k", "K")
_COMPARISON = re.compile(r"[<>≤≥≠]|[=!]=")
_CALLED_COMPARISON = re.compile(r"\s*(Eq|Ne|Lt|Le|Gt|Ge|And|Or)\s*\(")


def is_claim(thing: object) -> bool:
    """Whether it is a comparison. One inside a call, such as Piecewise, does not count."""
    if not isinstance(thing, str):
        kinds = ("is_Relational", "is_Boolean")
        return isinstance(thing, bool) or any(getattr(thing, kind, False) for kind in kinds)
    in_calls, outside = [False], []
    for previous, piece in pairwise(["", *re.split(r"([()])", thing)]):
        if piece == "(":
            in_calls.append(in_calls[-1] or previous.rstrip()[-1:].isalpha())
        elif piece == ")":
            in_calls = in_calls[:-1] or [False]
        elif not in_calls[-1]:
            outside.append(piece)
    return bool(_COMPARISON.search(" ".join(outside)) or _CALLED_COMPARISON.match(thing))


def with_constants(
    claim: object,
    where: object,
    variables: Mapping[str, object],
    over: str | Iterable[object] | None,
) -> tuple[Conjecture, tuple[str, ...]]:
    """The claim, and the variables to map. One that is given no range is any real number."""
    chosen = over if isinstance(over, Iterable) and not isinstance(over, str) else [over]
    names = tuple(dict.fromkeys(str(name).strip() for name in chosen if name is not None))
    unranged = {x: str(REAL_LINE) for x in names if not variables.keys() & {x, f"{x}_"}}
    assumed = {str(x) for x in getattr(claim, "free_symbols", ()) if x.is_real}
    asked = conjecture(
        claim, where, {**variables, **{x: r for x, r in unranged.items() if x not in assumed}}
    )
    varying = [name for name, span in asked.heading.ranges.items() if span.value is None]
    if fixed := [name for name in names if name not in varying]:
        raise InputError(f"{fixed[0]} has one value, so there is nothing to map; give it a range")
    return asked, names or _evident(asked, varying)


def _evident(asked: Conjecture, varying: list[str]) -> tuple[str, ...]:
    """The one variable with a constant's usual name, or else the one that is written just once."""
    if not varying:
        raise InputError("nothing in this claim has a range to map; `riskproofs prove` decides it")
    uses = Counter(re.findall(r"\w+", plain_name(asked.text)))
    usual = [name for name in varying if name in USUAL_CONSTANTS]
    for found in (varying, usual or [name for name in varying if uses[plain_name(name)] == 1]):
        if len(found) == 1:
            return tuple(found)
    raise InputError(
        f"which of {', '.join(varying)} is the constant? Name it, as in --over {varying[-1]}, "
        f'or over="{varying[-1]}" in Python'
    )
