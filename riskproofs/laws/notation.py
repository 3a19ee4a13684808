"""The ways to write an arm down: as text, as a TOML table or as a Python object."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq

from riskproofs.errors import InputError
from riskproofs.formula.syntax.parser import parse_number
from riskproofs.laws.arms import LARGEST_WHOLE, Arm, Bernoulli, Finite, exact, to_float
from riskproofs.laws.data import READING, one_arm
from riskproofs.laws.distribution import Distribution

DATA_FILE = re.compile(r".+?\.(?:csv|tsv|txt|xlsx|xlsm)", re.IGNORECASE)
FORMS = "0.4, beta(1, 3), {0: 1/4, 2: 3/4} or FILE.csv:COLUMN"


def parse_arms(specs: Any) -> list[Arm]:
    """Arms from a comma-separated string, or from a list of what `parse_arm` takes."""
    arms = [parse_arm(s) for s in (split_arms(specs) if isinstance(specs, str) else specs)]
    if not arms:
        raise InputError(f"no arms are given; write each as {FORMS}")
    return arms


def parse_arm(spec: Any, folder: str | Path = ".") -> Arm:
    """An arm from a number, text, a TOML table, a scipy.stats law or an array of observations.

    Text is `0.4`, `beta(1, 3)`, `norm(loc=1, scale=2)`, `{0: 1/4, 2: 3/4}` or `FILE.csv:COLUMN`.
    A table has the keys `p`; or `values` and `probabilities`; or `distribution` and its
    parameters by name; or `data` and `column`, with the options of `read_data` if need be.
    A dict from values to probabilities is a finite law. Files are relative to `folder`.
    """
    if isinstance(spec, Arm):
        return spec
    if isinstance(spec, str):
        return _from_text(spec.strip(), Path(folder))
    if isinstance(spec, Mapping):
        return _from_table(dict(spec), Path(folder))
    if isinstance(spec, Real | fmpq):
        return Bernoulli(spec)
    if hasattr(spec, "cdf"):
        return Distribution(spec)
    if hasattr(spec, "__len__") or hasattr(spec, "columns"):
        return one_arm(spec)
    raise InputError(f"{spec!r} is not an arm; write one as {FORMS}")


def is_finite_law(spec: Any) -> bool:
    """Whether it maps numbers to numbers, as {0: 0.9, 100: 0.1} does."""
    if not isinstance(spec, Mapping) or not spec:
        return False
    numbered = all(isinstance(value, Real | fmpq) for value in spec)
    return numbered and all(map(_is_number, spec.values()))


def _is_number(given: object) -> bool:
    """Text such as "1/3" is one, and text such as "beta(1, 3)" is an arm."""
    if not isinstance(given, str):
        return isinstance(given, Real | fmpq)
    try:
        parse_number(given)
    except InputError:
        return False
    return True


def _from_text(text: str, folder: Path) -> Arm:
    if file := re.fullmatch(rf"({DATA_FILE.pattern})(?::(.+))?", text, re.IGNORECASE):
        return one_arm(folder / file[1], file[2])
    if text.startswith("{") and text.endswith("}"):
        pairs = [pair.split(":") for pair in split_arms(text[1:-1])]
        if any(len(pair) != 2 for pair in pairs):
            raise InputError(f"write the arm {text} as {{VALUE: PROBABILITY, ...}}")
        return Finite(*zip(*pairs, strict=True))
    if call := re.fullmatch(r"([A-Za-z]\w*)\s*(?:\((.*)\))?", text, re.DOTALL):
        given = [part.rpartition("=") for part in split_arms(call[2])] if call[2] else []
        named = {key.strip(): value for key, equals, value in given if equals}
        if len(named) != sum(bool(equals) for _, equals, _ in given):
            raise InputError(f"the arm {text} gives a parameter twice")
        return _from_name(call[1], [value for _, equals, value in given if not equals], named)
    if not _is_number(text):
        raise InputError(f"{text!r} is not an arm; write one as {FORMS}")
    return Bernoulli(text)


def _from_table(table: dict[str, Any], folder: Path) -> Arm:
    if "distribution" in table:
        name = str(table.pop("distribution"))
        return _from_name(name, [], table) if table else _from_text(name, folder)
    if is_finite_law(table):
        return Finite(table.keys(), table.values())
    if table.keys() == {"p"}:
        return Bernoulli(table["p"])
    if "values" in table and table.keys() <= {"values", "probabilities"}:
        if not all(isinstance(entry, list | tuple | np.ndarray) for entry in table.values()):
            raise InputError("an arm's `values` and `probabilities` are lists of numbers")
        return Finite(**table)
    if "data" in table and table.keys() <= {"data", "column", *READING}:
        return one_arm(folder / str(table.pop("data")), **table)
    raise InputError(
        f"an arm has the keys {', '.join(map(str, table)) or '(none)'}; give `p`, or `values` and "
        "`probabilities`, or `distribution` and its parameters, or `data` and `column`"
    )


def _from_name(name: str, positional: list[Any], named: dict[str, Any]) -> Arm:
    if name.lower() in ("ber", "bernoulli") and len(positional) + len(named) == 1:
        return Bernoulli(positional[0] if positional else named.get("p"))
    import scipy.stats

    kinds = scipy.stats.rv_continuous | scipy.stats.rv_discrete
    family = getattr(scipy.stats, name.lower(), None)
    if not isinstance(family, kinds):
        families = [key for key, law in vars(scipy.stats).items() if isinstance(law, kinds)]
        close = get_close_matches(name.lower(), families, 1)
        hint = f"did you mean {close[0]}?" if close else f"write an arm as {FORMS}"
        raise InputError(f"scipy.stats has no distribution {name!r}; {hint}")

    def plain(value: Any) -> int | float:
        number = exact(value)
        return int(number.p) if number.q == 1 and abs(number) < LARGEST_WHOLE else to_float(number)

    args, kwds = [*map(plain, positional)], {key: plain(value) for key, value in named.items()}
    try:
        return Distribution(family(*args, **kwds))
    except (TypeError, IndexError):
        scale = ["scale=1"] if isinstance(family, scipy.stats.rv_continuous) else []
        signature = ", ".join([*filter(None, [family.shapes]), "loc=0", *scale])
        raise InputError(f"the arm {name} is written {family.name}({signature})") from None


def split_arms(text: str) -> list[str]:
    """Split a list such as `0.4, beta(1, 3)` at the commas outside brackets."""
    parts, depth, start = [], 0, 0
    for i, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            parts.append(text[start:i].strip())
            start = i + 1
    parts.append(text[start:].strip())
    if depth:
        raise InputError(f"the brackets do not match in {text!r}")
    if not all(parts):
        raise InputError(f"{text!r} has an empty item; separate items by single commas")
    return parts
