"""Nothing below the catalogue knows what the variable is called, or where its interval ends."""

import ast
import re
from pathlib import Path

import mpmath
import pytest

import riskproofs
from riskproofs.formula.evaluate.floats import vectorised
from riskproofs.formula.syntax.parser import parse

PACKAGE = Path(riskproofs.__file__).parent
LETTER = re.compile(r"(?<![\w\\])p(?!\w)")


def mentions(source):
    """The lines on which a text other than a docstring holds the letter, or `P` is imported."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {id(x.value) for x in nodes if isinstance(x, ast.Expr)}
    texts = [x for x in nodes if isinstance(x, ast.Constant) and id(x) not in docstrings]
    found = [x for x in texts if isinstance(x.value, str) and LETTER.search(x.value)]
    return [x.lineno for x in found + [x for x in nodes if getattr(x, "name", None) == "P"]]


@pytest.mark.parametrize("room", ["formula", "kernel", "prover"])
def test_no_code_names_the_variable(room):
    assert mentions('"""In p."""\nfrom tree import P\nx = f"at p = {1}"') == [3, 2]
    found = {x.name: mentions(x.read_text("utf-8")) for x in (PACKAGE / room).rglob("*.py")}
    assert len(found) > 10
    assert {name: lines for name, lines in found.items() if lines} == {}


def test_the_parser_holds_any_variable_to_the_rules():
    assert parse("Integral(p*t, (t, 0, x))", ["p"], variable="x").free == {"p", "x"}
    with pytest.raises(riskproofs.InputError, match="x may stand in the bounds"):
        parse("Integral(x*t, (t, 0, 1))", variable="x")
    with pytest.raises(riskproofs.InputError, match="p is not declared"):
        parse("p*x", variable="x")


def test_floats_keep_their_digits_at_the_ends_of_any_interval():
    function, x = vectorised(parse("exp(x) - exp(3)", variable="x"), (3.0, 7.0)), 3 + 1e-13
    with mpmath.workdps(40):
        assert function(x) == pytest.approx(float(mpmath.exp(x) - mpmath.exp(3)), rel=1e-14, abs=0)
