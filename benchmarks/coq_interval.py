"""Coq Interval on one claim, as the baseline of `inequalities.py`.

Needs Debian's `coq` and `libcoq-interval`.
"""

import ast
import os
import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

CPU_SECONDS_PER_CLAIM = 10
SECONDS_PER_TACTIC = 4  # so that one slow tactic leaves time for the others
EFFORTS = ("i_depth 15", "i_depth 40, i_prec 90")  # machine floats first: they are much faster
PREAMBLE = "Require Import Reals Interval.Tactic.\nOpen Scope R_scope.\n"
SUCCESS = re.compile(r"call (?P<tactic>.*) ran for .*\((?P<user>[\d.]+)u,(?P<sys>[\d.]+)s\) \(succ")
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "="}
# Functions that Interval lacks are written with those it has, where a closed form exists.
FUNCTIONS = {name: name + " {0}" for name in ("exp", "sqrt", "sin", "cos", "tan", "atan")} | {
    "log": "ln {0}",
    "Abs": "Rabs {0}",
    "sinh": "(exp {0} - exp (- {0})) / 2",
    "cosh": "(exp {0} + exp (- {0})) / 2",
    "tanh": "1 - 2 / (exp (2 * {0}) + 1)",
    "asin": "2 * atan ({0} / (1 + sqrt (1 - {0} ^ 2)))",
    "acos": "PI / 2 - 2 * atan ({0} / (1 + sqrt (1 - {0} ^ 2)))",
    "atanh": "ln ((1 + {0}) / (1 - {0})) / 2",
    "Max": "({0} + {1} + Rabs ({0} - {1})) / 2",
    "Min": "({0} + {1} - Rabs ({0} - {1})) / 2",
    "kl": "{0} * ln ({0} / {1}) + (1 - {0}) * ln ((1 - {0}) / (1 - {1}))",
}


@dataclass(frozen=True)
class Outcome:
    id: str
    proved: bool
    detail: str  # the tactic that succeeded, or why none did
    tactic_seconds: float | None = None
    coqc_seconds: float | None = None


def term(node: ast.expr) -> str:
    """A formula in Coq's syntax. Variables get a prefix, to keep clear of Coq's own names."""
    match node:
        case ast.Constant(value):
            exact = Fraction(str(value))  # a decimal of up to 15 digits prints as it was written
            return str(exact) if exact.denominator == 1 else f"({exact})"
        case ast.Name(name):
            return "PI" if name == "pi" else f"v_{name}"
        case ast.UnaryOp(ast.USub(), operand):
            return f"(- {term(operand)})"
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))):
            return f"({term(base)} ^ {power})"
        case ast.BinOp(base, ast.Pow(), power):
            return f"(exp ({term(power)} * ln {term(base)}))"
        case ast.BinOp(left, operator, right):
            return f"({term(left)} {OPERATORS[type(operator)]} {term(right)})"
        case ast.Call(ast.Name(name), arguments) if name in FUNCTIONS:
            return f"({FUNCTIONS[name].format(*map(term, arguments))})"
        case ast.Compare(left, [relation], [right]):
            sign = RELATIONS[type(relation)]
            if "v_" in term(left) and "v_" in term(right):  # Interval wants one side constant
                return f"{term(left)} - {term(right)} {sign} 0"
            return f"{term(left)} {sign} {term(right)}"
    raise NotImplementedError(ast.unparse(node))


def translate(formula: str) -> str:
    return term(ast.parse(formula.strip().replace("^", "**"), mode="eval").body)


def script(row: dict[str, Any]) -> str:
    """The claim on the closed box: Interval makes no use of open ends or of `where`."""
    hypotheses = ""
    for name, span in row["parameters"].items():
        lower, upper = (end.strip() for end in span[1:-1].split(","))
        hypotheses += "" if lower == "-oo" else f"{translate(lower)} <= v_{name} -> "
        hypotheses += "" if upper == "oo" else f"v_{name} <= {translate(upper)} -> "
    variables = [f"v_{name}" for name in row["parameters"]]
    bisect = ", ".join(f"i_bisect {variable}" for variable in variables)
    methods = [f"{kind} {x}, " for kind in ("i_autodiff", "i_taylor") for x in variables] + [""]
    options = [f"{bisect}, {method}{effort}" for effort in EFFORTS for method in methods]
    tactics = ["interval"] + [f"interval with ({option})" for option in options]
    # Coq's own timeout counts wall time, so it is stretched on a busy machine.
    wall = round(SECONDS_PER_TACTIC * max(1, os.getloadavg()[0] / (os.cpu_count() or 1)))
    attempts = " | ".join(f'timeout {wall} (time "{t}" ({t}))' for t in tactics)
    goal = f"forall {' '.join(variables)} : R, {hypotheses}{translate(row['claim'])}"
    return f"{PREAMBLE}Goal {goal}.\nProof. intros. first [ {attempts} ]. Qed.\n"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def attempt(row: dict[str, Any]) -> Outcome:
    try:
        text = script(row)
    except NotImplementedError as error:
        return Outcome(row["id"], False, f"cannot state {error}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Claim.v").write_text(text)
        command = ["prlimit", f"--cpu={CPU_SECONDS_PER_CLAIM}", "coqc", "Claim.v"]
        start = children_seconds()
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = children_seconds() - start
    success = SUCCESS.search(" ".join(run.stdout.split()).rpartition("Tactic")[-1])
    if run.returncode == 0 and success:
        tactic_seconds = float(success["user"]) + float(success["sys"])
        return Outcome(row["id"], True, success["tactic"], tactic_seconds, seconds)
    reason = run.stderr.rpartition("Error:")[-1].strip() or "out of time"
    return Outcome(row["id"], False, reason, coqc_seconds=seconds)
