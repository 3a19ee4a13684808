"""Limits of random products and differences of vanishing terms, held against mpmath."""

from random import Random

import mpmath
import pytest

from riskproofs.catalog.variable import parse_in_p
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.syntax.parser import parse_range
from riskproofs.formula.tree import Expr
from riskproofs.kernel.claims import Branch, Limit
from riskproofs.kernel.replay import Checker, working_conditions
from riskproofs.kernel.scopes import Axis
from riskproofs.prover.search import Search
from riskproofs.prover.tactics.table import TACTICS

SMALL = ["x", "2*x", "sqrt(x)", "x**2", "sin(x)", "log(1 + x)", "(exp(x) - 1)", "(1 - cos(x))"]
SMALL += ["atan(x)", "(sqrt(1 + x) - 1)", "x*log(x/2)", "((1 + x)**(1/3) - 1)", "log(1 - x/2)"]
FORMS = ["({0} + x**3)/({1})", "1/({0}) - 1/({1})", "({0} - {1} + x**5)/({2})**2"]
FORMS += ["({0})*({1})/({2})**2", "(1 + {0})**(1/({1}))"]
# An interval, which of its ends is meant, the distance x to that end, and the point at a distance.
ENDS = [
    ("(0, 1/8)", False, "p", lambda x: x),
    ("(7/8, 1)", True, "(1 - p)", lambda x: 1 - x),
    ("(8, oo)", True, "(1/p)", lambda x: 1 / x),
    ("(-oo, -8)", False, "(-1/p)", lambda x: -1 / x),
]
WORK, DIGITS, CLOSE, HUGE = 1_000_000, 3000, 300, 100


@pytest.mark.parametrize("seed", range(40))
def test_a_limit_is_found_and_agrees_with_a_value_near_the_end(seed):
    random = Random(seed)
    domain, upper, distance, point = random.choice(ENDS)
    text = random.choice(FORMS).format(*random.sample(SMALL, 3))
    text = text.replace("exp", "E").replace("x", distance).replace("E", "exp")
    axis, search = Axis("p", parse_range(domain)), Search(TACTICS)
    step = None
    with working_conditions(), search.allowing(WORK):
        term = search.require(Branch(parse_in_p(text, []), axis.line.over(axis.scope())))
        claim = Limit(term, upper, axis.line, axis.scope())
        search.require(claim)
        step = search.step(claim)
    assert step, text
    limit = Checker().check(claim, step).answer
    with mpmath.workdps(DIGITS):
        # A term that settles like 1/log x is still 1/700 from its limit.
        value = eval(text, {**vars(mpmath), "p": point(mpmath.mpf(10) ** -CLOSE)})  # noqa: S307
    if isinstance(limit, Expr):
        assert float(value) == pytest.approx(float(ball(limit)), abs=0.02, rel=0.02), text
    else:
        assert value * limit > 0 and abs(value) > HUGE, text
