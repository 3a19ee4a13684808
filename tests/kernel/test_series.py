"""Taylor coefficients, Taylor forms and the classical identities, held against mpmath."""

from itertools import product

import mpmath as mp
import pytest
from flint import arb, ctx, fmpq

from riskproofs.catalog.variable import parse_in_p
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.functions import by_definitions
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.kernel.rules.identities import IDENTITIES
from riskproofs.kernel.series import coefficients, taylor_form, vanishes

FUNCTIONS = {
    "exp(p**2)/(1 + p)**3": lambda x: mp.exp(x**2) / (1 + x) ** 3,
    "p**p + 2**p*sqrt(p)": lambda x: x**x + 2**x * mp.sqrt(x),
    "log(cos(p))*atan(sin(p))": lambda x: mp.log(mp.cos(x)) * mp.atan(mp.sin(x)),
    "asin(p**2) + asinh(3*p)": lambda x: mp.asin(x**2) + mp.asinh(3 * x),
    "Phi(p**3)": lambda x: mp.ncdf(x**3),
    "Phi_inv(p**2)": lambda x: mp.sqrt(2) * mp.erfinv(2 * x**2 - 1),
    "LambertW(2*p)": lambda x: mp.lambertw(2 * x).real,
    "betainc_regularized(3/2, 5/2, 0, p)": lambda x: mp.betainc(1.5, 2.5, 0, x, regularized=True),
}
OPERATIONS = {
    "add": lambda *xs: mp.fsum(xs),
    "mul": lambda *xs: mp.fprod(xs),
    "pow": mp.power,
    "Gamma": mp.gamma,
    "Beta": mp.beta,
    "Phi": mp.ncdf,
    "Phi_inv": lambda x: mp.sqrt(2) * mp.erfinv(2 * x - 1) if 0 < x < 1 else mp.mpc(0, 1),
}


def term(text):
    return by_definitions(parse_in_p(text))


@pytest.fixture(autouse=True)
def forty_digits():
    with mp.workdps(40), working_precision(100):
        yield


def holds(ball, value):
    return ball.overlaps(arb(mp.nstr(value, 38), "1e-30"))


@pytest.mark.parametrize("text", FUNCTIONS)
def test_coefficients_are_those_of_mpmath(text):
    before = ctx.cap
    found = coefficients(term(text), arb(0.5), 13)
    for ball, value in zip(found, mp.taylor(FUNCTIONS[text], 0.5, 12), strict=True):
        assert holds(ball, value) and ball.rad() < 1e-12
    assert ctx.cap == before


@pytest.mark.parametrize("text", FUNCTIONS)
@pytest.mark.parametrize("order", [1, 2, 5])
def test_a_form_encloses_the_function(text, order):
    box = intervals.of_range(Range(fmpq(7, 16), fmpq(9, 16)))
    form = taylor_form(term(text), box, arb(0.4375), 0, order)
    for x in (0.4375, 0.46875, 0.5, 0.5625):
        enclosure = intervals.to_ball(form.over(intervals.of_ball(arb(x))))
        assert enclosure.is_finite() and holds(enclosure, FUNCTIONS[text](mp.mpf(x)))


def test_there_is_no_form_across_a_pole():
    box = intervals.of_range(Range(fmpq(1), fmpq(2)))
    assert taylor_form(term("0*tan(p)"), box, arb(1), 0, 4) is None
    assert taylor_form(term("1/(p - 1/2)"), box, arb(0), 0, 4) is None


@pytest.mark.parametrize(
    ("text", "place", "order"),
    [
        ("tan(sin(p)) - sin(tan(p))", "0", 7),
        ("1 - sin(p)", "pi/2", 2),
        ("p*log(p) - p + 1 - (p - 1)**2/2", "1", 3),
        ("p**p - exp(-exp(-1))", "exp(-1)", 2),
        ("erf(p) - 2*p/sqrt(pi)", "0", 3),
    ],
)
def test_the_order_of_a_zero_is_exact(text, place, order):
    assert vanishes(term(text), term(place), order)
    assert not vanishes(term(text), term(place), order + 1)


def value(tree, point):
    if tree.op == "num":
        return mp.mpf(int(tree.number.p)) / int(tree.number.q)
    if tree.op == "sym":
        return point[tree.name]
    result = (OPERATIONS.get(tree.op) or getattr(mp, tree.op))(
        *[value(x, point) for x in tree.args]
    )
    if mp.im(result):
        raise ArithmeticError
    return result


@pytest.mark.parametrize("name", IDENTITIES)
def test_an_identity_holds_wherever_both_sides_are_real(name):
    first, second = IDENTITIES[name]
    assert second.free <= first.free
    compared = 0
    for numbers in product(map(mp.mpf, (-4.1, -0.7, 0.2, 0.9, 7.3)), repeat=len(first.free)):
        point = dict(zip(first.free, numbers, strict=True))
        try:
            gap = value(first, point) - value(second, point)
        except ArithmeticError:
            continue
        compared += 1
        assert abs(gap) < 1e-25
    assert compared >= 2
