"""Fuzz the parser and the printers. It is run by hand, not in CI:

pip install atheris
python fuzz/formulas.py -max_total_time=120 -timeout=2 -artifact_prefix=/tmp/
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["riskproofs"]):
    from riskproofs.catalog.variable import parse_condition_in_p, parse_in_p
    from riskproofs.errors import InputError
    from riskproofs.formula.functions import FUNCTIONS
    from riskproofs.formula.print.latex import to_latex
    from riskproofs.formula.print.printer import to_text
    from riskproofs.formula.syntax.parser import parse_range

NAMES = ["a", "β", "pi"]
# A byte above 127 stands for a whole word, so that mutations reach past the tokeniser.
WORDS = [
    *[f"{name}(" for name in (*FUNCTIONS, "sqrt", "Abs", "Min", "Max", "Eq", "Ne", "Φ", "Φ⁻¹")],
    *["Piecewise((", ", True))", "),(", "Integral(", ",(t,0,", ",0,", "))", "**", "**-", "<="],
    *["1e1000", "1e-300", "9999", "0.61", "1/2", "(1-p)", "oo", "p<1"],
    *"βπ√²⁻−×≤≠∞½𝑝ⁿ₁٣\u00a0",
]


def one_input(data: bytes) -> None:
    text = "".join(chr(byte) if byte < 128 else WORDS[byte % len(WORDS)] for byte in data)
    with suppress(InputError):
        span = parse_range(text)
        assert len(str(span)) > 1000 or parse_range(str(span)) == span
    for read in (parse_in_p, parse_condition_in_p):
        try:
            tree = read(text, NAMES)
        except InputError:
            continue
        assert to_latex(tree).isascii()
        try:
            assert read(to_text(tree, NAMES), NAMES).free == tree.free
        except InputError as error:  # collected coefficients can make a number past a limit
            assert "the limit" in str(error), (text, error)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
