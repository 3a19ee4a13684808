"""Keeping a public function's options apart from the parameters of its functional."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from riskproofs.catalog.domains import Domain as Domain
from riskproofs.catalog.entry import ready_made, stored
from riskproofs.catalog.parameters import Assigned as Assigned
from riskproofs.catalog.parameters import merged as merged
from riskproofs.catalog.variable import P
from riskproofs.errors import InputError

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
_NAME = re.compile(r"\b\w+\b(?!\s*\()")  # before a bracket it would be a function's
_INTEGRATED = re.compile(r",\s*\(\s*(\w+)\s*,")


def parameter_names(thing: object) -> set[str]:
    """Of any kind of functional. A formula is not parsed, since that needs these very names."""
    with suppress(InputError):  # reported when the functional is loaded
        if made := ready_made(thing) or stored(thing):
            return set(made.parameters)
    if isinstance(thing, str):
        return set(_NAME.findall(thing)) - {"p", *_INTEGRATED.findall(thing)}
    return {str(symbol) for symbol in getattr(thing, "free_symbols", ())} - P.free


def own_share(thing: object, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those that set a parameter of this functional, as `lambda_` sets lambda."""
    names = parameter_names(thing) if values else set()
    return {key: x for key, x in values.items() if names & {key, key.removesuffix("_")}}


def refuse_ambiguous(function: str, options: set[str], thing: object) -> None:
    """A parameter that the caller has fixed on a `Functional` is taken to be dealt with."""
    made = ready_made(thing)
    for name in sorted(options & (made.parameters.keys() if made else parameter_names(thing))):
        if made and name in made.values:
            continue
        raise InputError(
            f"{name}= could be the argument of {function} or the functional's parameter. For the "
            f'parameter, write parameters={{"{name}": ...}}. For the argument, keep {name}= and '
            "also pass parameters=, which may be {}"
        )


def _first(thing: object = None, /, *_others: object, **_keywords: object) -> list[object]:
    return [thing]


def unambiguous(
    functionals: Callable[..., Iterable[object]] = _first,
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """Refuse a keyword that names both an option and a parameter, unless `parameters` is given.

    `functionals` picks them out of a call's arguments.
    """

    def decorate(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        options = {
            name: x.default
            for name, x in inspect.signature(function).parameters.items()
            if x.kind in (x.POSITIONAL_OR_KEYWORD, x.KEYWORD_ONLY) and name != "parameters"
        }

        @wraps(function)
        def guarded(*arguments: Any, **keywords: Any) -> Returned:
            used = options.keys() & keywords
            if used and keywords.get("parameters") is None:
                for thing in functionals(*arguments, **keywords):
                    refuse_ambiguous(function.__qualname__.partition(".")[0], used, thing)
            for name in used:  # "no" would count as true
                if isinstance(options[name], bool) and isinstance(keywords[name], str):
                    raise InputError(f"{name} is True or False, without quotes")
            return function(*arguments, **keywords)

        return guarded

    return decorate
