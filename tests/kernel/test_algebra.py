"""A normal form, read back as a number by mpmath, is the term's value at its regular points."""

import random
from fractions import Fraction

import mpmath as mp
import pytest

from riskproofs.catalog.variable import parse_in_p
from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import PI, fold, node, num, sym
from riskproofs.kernel.algebra import identical, normal_form
from riskproofs.kernel.errors import Rejected

NAMES = ("x", "y", "s")
POSITIVE = frozenset("s")
NUMBERS = [num(*x) for x in [(1,), (1,), (-1,), (-1,), (2,), (-2,), (4,), (6,), (1, 2), (-1, 3)]]
EXPONENTS = [num(*x) for x in [(2,), (3,), (-1,), (-1,), (-2,), (1, 2), (1, 2), (-1, 2), (2, 3)]]
TINY = mp.mpf(10) ** -25


class Irregular(Exception):
    """The term is not regular here, or too nearly so to tell."""


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(120):
        yield


def real(x):
    return mp.mpf(int(x.p)) / int(x.q)


def clear(x):
    if not x > TINY:
        raise Irregular
    return x


FUNCTIONS = {
    "exp": lambda x: mp.exp(x) if abs(x) < 40 else clear(0),
    "log": lambda x: mp.log(clear(x)),
    "sin": mp.sin,
    "cos": mp.cos,
    "atan": mp.atan,
    "Phi": lambda x: mp.ncdf(x) if abs(x) < 8 else clear(0),
    "Phi_inv": lambda x: mp.sqrt(2) * mp.erfinv(clear(x) - clear(1 - x)),
}


def value(term, point):
    if term.op in ("num", "sym", "pi"):
        return real(term.number) if term.op == "num" else +mp.pi if term is PI else point[term.name]
    args = [value(arg, point) for arg in term.args]
    if term.op in ("add", "mul"):
        return mp.fsum(args) if term.op == "add" else mp.fprod(args)
    if term.op != "pow":
        return FUNCTIONS[term.op](*args)
    if not term.args[1].is_integer:
        return FUNCTIONS["exp"](args[1] * FUNCTIONS["log"](args[0]))
    if args[1] <= 0:
        clear(abs(args[0]))
    return args[0] ** int(args[1])


def form_value(poly, point):
    """It also asserts the normal form's invariants."""
    total = mp.mpf(0)
    for monomial, coefficient in poly.items():
        product = real(coefficient)
        for atom, e in monomial:
            args = [form_value(arg, point) for arg in atom.args]
            if atom.kind in ("leaf", "sum"):
                base = value(atom.leaf, point) if atom.kind == "leaf" else args[0]
            else:
                assert atom.kind != "log" or args[0] > 0
                base = FUNCTIONS[atom.kind](*args)
            assert base > 0 or not (atom.positive or e.denominator != 1)
            product *= base ** (e if e.denominator == 1 else mp.mpf(e.numerator) / e.denominator)
        total += product
    return total


def draw(rng, depth, earlier):
    """A term that often repeats its own parts, so that things cancel."""
    if earlier and rng.random() < 0.2:
        return rng.choice(earlier)
    if depth == 0:
        return rng.choice([*map(sym, NAMES * 4), *NUMBERS, PI])
    kind, first = rng.random(), draw(rng, depth - 1, earlier)
    if kind < 0.5:
        term = node(rng.choice(["add", "mul"]), first, draw(rng, rng.randrange(depth), earlier))
    elif kind < 0.8:
        term = node(
            "pow", first, rng.choice([*EXPONENTS, draw(rng, 1, earlier)]) if depth > 1 else num(2)
        )
    else:
        term = node(rng.choice([*FUNCTIONS, "log", "log", "log", "exp", "exp"]), first)
    earlier.append(term)
    return term


def points(rng):
    for _ in range(5):
        sizes = [Fraction(rng.randrange(1, 300), 97) for _ in NAMES]
        signs = [1 if name in POSITIVE else rng.choice([1, -1]) for name in NAMES]
        yield {
            n: s * mp.mpf(x.numerator) / x.denominator
            for n, s, x in zip(NAMES, signs, sizes, strict=True)
        }


def close(a, b):
    return abs(a - b) <= TINY * (1 + abs(a))


@pytest.mark.parametrize("seed", range(4))
def test_a_normal_form_has_the_terms_value(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(400):
        term = draw(rng, rng.randrange(2, 6), [])
        try:
            form = normal_form(term, POSITIVE)
        except Rejected:
            continue
        for point in points(rng):
            try:
                assert close(value(term, point), form_value(form, point)), (term, point)
                compared += 1
            except Irregular:
                continue
    assert compared > 500


def folded(term):
    return fold(term.op, *map(folded, term.args)) if term.args else term


@pytest.mark.parametrize("seed", range(2))
def test_folding_and_derivatives_keep_values_and_regular_points(seed):
    rng, step, compared = random.Random(seed), mp.mpf(10) ** -45, 0
    for _ in range(200):
        term = draw(rng, rng.randrange(2, 5), [])
        for point in points(rng):
            try:
                here = value(term, point)
                before, after = (value(term, point | {"x": point["x"] + h}) for h in (-step, step))
                slope = value(derivative(term, "x"), point)
            except Irregular:
                continue
            assert close(here, value(folded(term), point)), term
            assert close(slope, (after - before) / (2 * step)), term
            compared += 1
    assert compared > 300


def same(first, second):
    try:
        return identical(parse_in_p(first, NAMES), parse_in_p(second, NAMES), POSITIVE)
    except Rejected:
        return False


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("sqrt(x**2)", "x"),
        ("sqrt(x**2)", "-x"),
        ("(x**6)**(1/2)", "x**3"),
        ("(x**2)**(3/2)", "x**3"),
        ("sqrt(x**2*y**2)", "x*y"),
        ("sqrt(x**2 - 2*x + 1)", "x - 1"),
        ("sqrt(-x**3)", "x*sqrt(-x)"),
        ("sqrt(x*y)/x", "sqrt(y/x)"),
        ("exp(log(x**2)/2)", "x"),
        ("sqrt(sin(x)**2)", "sin(x)"),
        ("sqrt(log(s)**2)", "log(s)"),
        ("sin(7*pi/6)", "1/2"),
        ("cos(4*pi/5)", "sin(3*pi/10)"),
    ],
)
def test_what_fails_for_negative_values_is_no_identity(first, second):
    assert not same(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("sqrt(s**2)", "s"),
        ("s**(2*x + 1)", "s*(s**x)**2"),
        ("log(6*s)", "log(2) + log(3) + log(s)"),
        ("1/(1 + x) + x/(1 + x)", "1"),
        ("Phi(Phi_inv(x))", "x"),
    ],
)
def test_identities_are_found(first, second):
    assert same(first, second)
