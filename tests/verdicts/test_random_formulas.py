"""Verdicts on random formulas, against an evaluator that shares no code with the package.

Each formula is drawn as text together with a Python function. The function works in fractions
while it can and in mpmath after that, so it also checks how the text was parsed.
"""

import operator
import random
import re
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import mpmath as mp
import pytest

from riskproofs import check

DIGITS = 150
NOISE = mp.mpf(10) ** -100
NEAR, NEARER = Fraction(1, 10**20), Fraction(1, 10**40)
GRID = sorted({Fraction(k, 60) for k in range(61)} | {Fraction(1, 10**6), 1 - Fraction(1, 10**6)})
PLACES = ["1/2", "1/3", "1/4", "3/4", "2/3", "1/5"]
NUMBERS = ["1", "2", "3", "-1", "-2", "1/2", "1/3", "-1/2", "3/2", "1/10"]
RANGES = {
    "(0, 1)": ["1/100", "1/3", "1/2", "99/100"],
    "[0, 1]": ["0", "1/4", "1/2", "1"],
    "[1, 3]": ["1", "3/2", "2", "3"],
    "[-1, 1]": ["-1", "-1/3", "0", "1/2", "1"],
    "(0, oo)": ["1/50", "1/2", "1", "2", "7"],
    "(-oo, oo)": ["-5", "-1", "0", "1/2", "1", "4"],
}


class Undefined(Exception):
    """The formula has no real value here."""


class Unclear(Exception):
    """Rounding could have decided a choice, so this point is no evidence."""


class Formula(NamedTuple):
    text: str
    at: Any  # a function of p and the parameter a


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def mixed(operation, x, y):
    return operation(x, y) if type(x) is type(y) else operation(real(x), real(y))


def sign(x):
    if not isinstance(x, Fraction) and abs(x) < NOISE:
        raise Unclear
    return (x > 0) - (x < 0)


def moderate(x):
    if abs(x) > 10**4:
        raise Unclear
    return real(x)


def needs(condition):
    if not condition:
        raise Undefined


def divide(x, y):
    needs(sign(y))
    return mixed(operator.truediv, x, y)


def power(x, y):
    moderate(y)
    if isinstance(y, Fraction) and y.denominator == 1:
        needs(y > 0 or sign(x))
        return x ** int(y)
    if sign(x) == 0:
        needs(sign(y) > 0)
        return Fraction(0)
    if x < 0:
        sign(real(y) - mp.nint(real(y)))
        raise Undefined
    return x if x == 1 else real(x) ** real(y)


def log(x):
    needs(sign(x) > 0)
    return Fraction(0) if isinstance(x, Fraction) and x == 1 else mp.log(real(x))


def quantile(x):
    needs(sign(x) > 0 and sign(1 - x) > 0)
    return mp.sqrt(2) * mp.erfinv(2 * real(x) - 1)


def betainc(x):
    needs(sign(x) >= 0 and sign(1 - x) >= 0)
    return 2 * mp.asin(mp.sqrt(real(x))) / mp.pi


def odd(function):
    return lambda x: x if isinstance(x, Fraction) and x == 0 else function(moderate(x))


UNARY = {
    "exp({})": lambda x: mp.exp(moderate(x)),
    "log({})": log,
    "log(1 + {})": lambda x: log(1 + x),
    "sqrt({})": lambda x: power(x, Fraction(1, 2)),
    "Abs({})": abs,
    "(-{})": operator.neg,
    "(1 - {})": lambda x: 1 - x,
    "{}**2": lambda x: x**2,
    "{}**3": lambda x: x**3,
    "{}**(3/2)": lambda x: power(x, Fraction(3, 2)),
    "sin({})": odd(mp.sin),
    "cos(pi*{})": lambda x: mp.cospi(moderate(x)),
    "tan({})": odd(mp.tan),
    "atan({})": odd(mp.atan),
    "tanh({})": odd(mp.tanh),
    "sinh({})": odd(mp.sinh),
    "erf({})": odd(mp.erf),
    "Phi({})": lambda x: mp.ncdf(moderate(x)),
    "Phi_inv({})": quantile,
    "betainc_regularized(1/2, 1/2, 0, {})": betainc,
}
BINARY = {
    "({} + {})": lambda x, y: mixed(operator.add, x, y),
    "({} - {})": lambda x, y: mixed(operator.sub, x, y),
    "({} * {})": lambda x, y: mixed(operator.mul, x, y),
    "({} / {})": divide,
    "({} ** {})": power,
    "Min({}, {})": lambda x, y: x if mixed(operator.le, x, y) else y,
    "Max({}, {})": lambda x, y: y if mixed(operator.le, x, y) else x,
}


def within(function, lo, hi, closed):
    def restricted(x):
        sides = [sign(x - lo), 1 if hi is None else sign(hi - x)]
        needs(min(sides) >= 0 if closed else min(sides) > 0)
        return function(moderate(x))

    return restricted


def floor(x):
    n = int(mp.nint(moderate(x)))
    return Fraction(n - (sign(x - n) < 0))


def gamma(x):
    needs(sign(x) > 0 or sign(x - int(mp.nint(moderate(x)))))
    return mp.gamma(moderate(x))


def lambert(x):
    needs(sign(real(x) + 1 / mp.e) > 0)
    return mp.lambertw(real(x)).real


def divergence(x, y):
    needs(min(sign(x), sign(1 - x), sign(y), sign(1 - y)) >= 0)
    pairs = [(u, v) for u, v in ((x, y), (1 - x, 1 - y)) if sign(u)]
    return sum(real(u) * real(log(divide(u, v))) for u, v in pairs)


def cube_root(x):
    """Of y**3 + y = x, by Cardano's formula."""
    radical = mp.sqrt(x**2 / 4 + mp.mpf(1) / 27)
    return mp.cbrt(radical + x / 2) - mp.cbrt(radical - x / 2)


FURTHER_UNARY = {
    "asin({})": within(mp.asin, -1, 1, closed=True),
    "acos({})": within(mp.acos, -1, 1, closed=True),
    "asinh({})": odd(mp.asinh),
    "acosh(1 + {})": within(lambda x: mp.acosh(1 + x), 0, None, closed=True),
    "atanh({})": within(mp.atanh, -1, 1, closed=False),
    "log2({})": lambda x: real(log(x)) / mp.log(2),
    "log10({})": lambda x: real(log(x)) / mp.log(10),
    "log1p({})": lambda x: log(1 + x),
    "expm1({})": odd(mp.expm1),
    "logit({})": lambda x: log(divide(x, 1 - x)),
    "expit({})": lambda x: mp.sigmoid(moderate(x)),
    "sign({})": lambda x: Fraction(sign(x)),
    "floor(3*{})": lambda x: floor(3 * x),
    "ceiling(2*{})": lambda x: -floor(-2 * x),
    "Heaviside({})": lambda x: Fraction(1 + sign(x), 2),
    "Heaviside({}, 0)": lambda x: Fraction(sign(x) > 0),
    "gamma({})": gamma,
    "gamma(1 + {})": lambda x: gamma(1 + x),
    "beta({}, 1/2)": lambda x: gamma(x) * mp.sqrt(mp.pi) * mp.rgamma(real(x) + 0.5),
    "binomial({}, 2)": lambda x: x * (x - 1) / 2,
    "binomial(2, {})": lambda x: mp.binomial(2, moderate(x)),
    "lowergamma(1/2, {})": within(lambda x: mp.gammainc(0.5, 0, x), 0, None, closed=True),
    "LambertW({})": lambert,
    "t_cdf({}, 2)": lambda x: (1 + real(x) / mp.sqrt(2 + real(x) ** 2)) / 2,
    "root(y**3 + y - {}, (y, -1, 1))": within(cube_root, -2, 2, closed=True),
    "root(y**2 - {}, (y, 0, 1))": within(mp.sqrt, 0, 1, closed=True),
    "Sum(k*{}**k, (k, 1, 2))": lambda x: x + 2 * x**2,
}
FURTHER = FURTHER_UNARY, BINARY | {"kl({}, {})": divergence}
COMPARISONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
# An integrand on (0, 1), and its integral from 0.
INTEGRALS = {
    "exp(-t**2)": lambda x: mp.sqrt(mp.pi) * mp.erf(x) / 2,
    "(1 - 2*t)": lambda x: x - x**2,
    "1/sqrt(t)": lambda x: 2 * mp.sqrt(x),
    "-log(t)": lambda x: x - x * mp.log(x) if x else x,
    "Abs(t - 1/2)": lambda x: (1 + (2 * x - 1) * abs(2 * x - 1)) / 8,
    "Piecewise((2, t < 1/2), (-1, True))": lambda x: min(2 * x, 1.5 - x),
    "sin(t)/t": mp.si,
}
ENDS = {"0": lambda p: 0 * p, "1": lambda p: 1 + 0 * p, "p": lambda p: p, "1 - p": lambda p: 1 - p}
ENDS |= {"p**2": lambda p: p**2, "p/2": lambda p: p / 2}


def leaf(rng, ranged):
    kind, text = rng.random(), rng.choice(PLACES)
    if kind < 0.4:
        return Formula("p", lambda p, a: p)
    if kind < 0.5:
        return Formula("(1 - p)", lambda p, a: 1 - p)
    if kind < 0.65:
        return Formula(f"(p - {text})", lambda p, a: p - Fraction(text))
    if kind < 0.69:
        body, (lo, hi) = rng.choice(list(INTEGRALS)), rng.sample(list(ENDS), 2)
        area = INTEGRALS[body]
        return Formula(
            f"Integral({body}, (t, {lo}, {hi}))",
            lambda p, a: area(real(ENDS[hi](p))) - area(real(ENDS[lo](p))),
        )
    if ranged and kind < 0.92:
        return Formula("a", lambda p, a: a)
    text = rng.choice(NUMBERS)
    return Formula(f"({text})", lambda p, a: Fraction(text))


def draw(rng, depth, ranged, tables=(UNARY, BINARY)):
    if depth == 0 or rng.random() < 0.1:
        return leaf(rng, ranged)
    kind, (unary, binary) = rng.random(), tables
    x, y = (draw(rng, depth - 1, ranged, tables) for _ in range(2))
    if kind < (0.33 if unary is UNARY else 0.55):
        form = rng.choice(list(unary))
        text = form.replace("k", f"k{depth}").format(x.text)  # an index is a new name
        return Formula(f"({text})", lambda p, a: unary[form](x.at(p, a)))
    if kind < 0.88:
        form = rng.choice(list(binary))
        return Formula(
            form.format(x.text, y.text), lambda p, a: binary[form](x.at(p, a), y.at(p, a))
        )
    relation = rng.choice(list(COMPARISONS))
    edge = rng.choice([*PLACES, "0", "1", *["a"] * 4 * ranged])

    def chosen(p, a):
        holds = sign(p - (a if edge == "a" else Fraction(edge))) in COMPARISONS[relation]
        return (x if holds else y).at(p, a)

    return Formula(f"Piecewise(({x.text}, p {relation} {edge}), ({y.text}, True))", chosen)


def value(formula, p, a):
    """ρ(p). An end that must take its limit is left out, since sampling cannot find a limit."""
    try:
        found = real(formula.at(p, a))
    except Undefined:
        if p in (0, 1):
            raise Unclear from None
        raise
    if abs(found) > 10**30:
        raise Unclear
    return found


def excess(name, points):
    """By how much two or three points, each (p, ρ(p)), go against a property."""
    if len(points) == 2:
        (_, u), (_, v) = points
        return u - v if name == "nondecreasing" else v - u
    (x, u), (y, v), (z, w) = points
    if name in ("dominant", "pivot"):
        return v - max(u, w)
    above = v - (u * real(z - y) + w * real(y - x)) / real(z - x)
    return above if name == "convex" else -above


def jumps(formula, p, a):
    """Whether ρ stays well away from ρ(p) on coming closer from one side."""
    for side in (-1, 1):
        if 0 < p + side * NEAR < 1:
            near, nearer = (
                abs(value(formula, p + side * step, a) - value(formula, p, a))
                for step in (NEAR, NEARER)
            )
            if nearer > NOISE and nearer > 0.999 * near:
                return True
    return False


def sampled(formula, a):
    points = []
    for p in GRID:
        try:
            points.append((p, value(formula, p, a)))
        except Unclear:
            continue
    return points


def against_proof(name, formula, a, points):
    """Samples that contradict a proved property."""
    if name in ("continuous", "pivot"):
        for p in map(Fraction, ["0", "1", *PLACES]):
            try:
                if jumps(formula, p, a):
                    yield f"a jump at {p}"
            except Unclear:
                continue
    if name in ("nondecreasing", "nonincreasing"):
        groups = list(pairwise(points))
    elif name in ("convex", "concave"):
        groups = list(zip(points, points[1:], points[2:], strict=False))
    elif name != "continuous":
        lowest = partial(min, key=operator.itemgetter(1))
        middle = range(1, len(points) - 1)
        groups = [(lowest(points[:i]), points[i], lowest(points[i + 1 :])) for i in middle]
    else:
        groups = []
    for group in groups:
        if excess(name, group) > 1e-40:
            yield f"the points {[str(p) for p, _ in group]}"


def witness_stands(name, witness, formula):
    """Whether a witness shows what it says; `Unclear` if its places are not rational."""
    places = [Fraction(str(x)) for x in witness.points]
    a = Fraction(str(witness.parameters.get("a", 0)))
    if len(places) != len(witness.places):
        raise Unclear
    if witness.cause:
        try:
            formula.at(places[0], a)
        except Undefined:
            if places[0] not in (0, 1):
                return True
            inside = [value(formula, abs(places[0] - step), a) for step in (NEAR, NEARER)]
            return abs(inside[0] - inside[1]) > 1e-9  # no finite limit
        return False
    if witness.limits:
        return jumps(formula, places[0], a)
    if len(places) != (2 if name.startswith("non") else 3) or places != sorted(set(places)):
        return False
    margin = excess(name, [(p, value(formula, p, a)) for p in places])
    return margin > 0


def review(seed, depth, effort=1, tables=(UNARY, BINARY)):
    """A random formula's text, its range, its verdicts, and what contradicts them."""
    rng = random.Random(seed)
    formula = draw(rng, depth, seed % 3 == 0, tables)
    span = rng.choice(list(RANGES)) if re.search(r"\ba\b", formula.text) else None
    results = check(formula.text, effort=effort, **({"a": span} if span else {})).properties
    proved = [name for name, result in results.items() if result.verdict == "proved"]
    faults = []
    with mp.workdps(DIGITS):
        for a in map(Fraction, RANGES.get(span, ["0"]) if proved else []):
            try:
                points = sampled(formula, a)
                for name in proved:
                    faults += [(name, a, why) for why in against_proof(name, formula, a, points)]
            except Undefined:
                faults.append((proved, a, "it is undefined somewhere"))
        for name, result in results.items():
            try:
                if result.witness and not witness_stands(name, result.witness, formula):
                    faults.append((name, str(result.witness)))
            except (Unclear, Undefined):
                continue
    return formula.text, span, {name: str(x.verdict) for name, x in results.items()}, faults


@pytest.mark.parametrize("tables", [(UNARY, BINARY), FURTHER], ids=["elementary", "further"])
@pytest.mark.parametrize("first", range(0, 90, 15))
def test_no_verdict_is_contradicted(first, tables):
    verdicts = []
    for seed in range(first, first + 15):
        text, span, found, faults = review(seed, depth=2, effort=0.2, tables=tables)
        assert not faults, (text, span)
        verdicts += found.values()
    # An engine that answered "unknown" to everything would never be contradicted.
    assert verdicts.count("proved") >= 15 and verdicts.count("refuted") >= 15


@pytest.mark.parametrize("name", ["continuous", "nondecreasing", "convex", "concave", "dominant"])
def test_the_evaluator_contradicts_a_false_proof(name):
    spike = Formula("", lambda p, a: Fraction(p == Fraction(1, 2)))
    with mp.workdps(DIGITS):
        assert list(against_proof(name, spike, 0, sampled(spike, 0)))
