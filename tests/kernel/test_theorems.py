"""Only the kernel makes a theorem, on any axis, and its rules say what they do."""

import copy
import re
from inspect import getdoc
from pathlib import Path

import pytest

from riskproofs import check, verify
from riskproofs.kernel.replay import Theorem
from riskproofs.kernel.rules import RULES
from riskproofs.kernel.statements import Established

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("kind", [Theorem, Established])
def test_a_theorem_has_no_constructor(kind):
    with pytest.raises(TypeError, match="only the kernel"):
        kind()


def test_a_theorem_cannot_be_changed():
    established = check("p").convex.established
    for record, field in ((established, "statement"), (copy.copy(established.theorem), "claim")):
        with pytest.raises(TypeError, match="only the kernel"):
            setattr(record, field, None)


def test_nothing_outside_the_kernel_issues_a_theorem():
    users = {x.name for x in (ROOT / "riskproofs").rglob("*.py") if "_issue(" in x.read_text()}
    assert users == {"replay.py", "statements.py"}


def about_x(formula, domain, property, rule):
    """A certificate in another variable: one cell with no knot inside, and a sign by intervals."""
    return {
        "format": "riskproofs-certificate", "version": 2, "id": "by-hand", "formula": formula,
        "variable": "x", "domain": domain, "parameters": {},
        "where": None, "definition": None, "blend": False, "terms": [],
        "steps": [
            ["domain_conditions", [], []], ["evaluation", [], [0]], ["partition", [[]], [1]],
            ["interval_arithmetic", [64], []], [rule, [], [2, 3]],
        ],
        "statements": [{"property": property, "kind": "holds", "proof": [4]}],
    }  # fmt: skip


def test_the_kernel_works_on_any_variable_and_interval():
    replay = verify(about_x("exp(x)", "(-oo, oo)", "convex", "second_derivative_test"))
    assert replay.statements == ["ρ is convex on (-oo, oo)"]
    assert verify(about_x("x**2", "(0, oo)", "nondecreasing", "first_derivative_test"))
    assert not verify(about_x("x**2", "(-1, oo)", "nondecreasing", "first_derivative_test"))


def stated(name):
    text = " ".join(getdoc(RULES[name].check).split())
    return re.fullmatch(r"Premises: (.+) Conclusion: (.+)", text).groups()


def rule_table():
    """Run this file to rewrite the tables of docs/kernel.md."""
    lines = []
    for module in dict.fromkeys(rule.check.__module__ for rule in RULES.values()):
        lines += ["", f"### `{module.rpartition('.')[2]}.py`", ""]
        lines += ["| Rule | Premises | Conclusion |", "|---|---|---|"]
        for name, rule in RULES.items():
            if rule.check.__module__ == module:
                lines.append(" | ".join([f"| `{name}`", *stated(name)]) + " |")
    return "\n".join(lines[1:]) + "\n"


def tables_on(page):
    return page[page.index("### `") : page.index("\n## The certificate")]


def test_the_docs_give_each_rule_as_its_code_states_it():
    page = (ROOT / "docs" / "kernel.md").read_text()
    assert tables_on(page) == rule_table(), f"to refresh them, run python {__file__}"


@pytest.mark.parametrize("name", RULES)
def test_a_rule_names_no_argument_that_it_lacks(name):
    known = {*RULES[name].arguments, *RULES, "where", "Primitive"}
    assert set(re.findall(r"`(\w+)`", " ".join(stated(name)))) <= known


if __name__ == "__main__":
    page = (path := ROOT / "docs" / "kernel.md").read_text()
    path.write_text(page.replace(tables_on(page), rule_table()))
    print(rule_table())
