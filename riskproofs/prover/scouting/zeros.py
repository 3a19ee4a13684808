"""The zeros at which an inequality in one variable is tight: their closed forms and orders."""

from collections.abc import Callable, Iterator

from flint import arb, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.functions import exp, log
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import HALF, PI, Expr, num
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.series import coefficients, is_analytic, vanishes
from riskproofs.prover.algebra.rationals import near
from riskproofs.prover.algebra.solving import zeros
from riskproofs.prover.search import Search

ZERO_BITS, NEGLIGIBLE, CLOSE = 512, 2.0**-300, fmpq(1, 2**50)
LENGTHS = (8, 24, 52)  # of the series in which a first coefficient other than 0 is sought
NEWTON_STEPS, NEWTON_WORK, MAX_HEIGHT_BITS, MAX_EXPONENT = 12, 6, 18, 12


def order_of_zero(search: Search, term: Expr, place: Expr) -> int:
    """0 if the term is singular there, or not zero, or not provably so."""
    (name,) = term.free
    search.spend(NEWTON_WORK * cost(term))
    with working_precision(ZERO_BITS):
        x = ball(place)
        if not abs(compiled(term)({name: x})) < NEGLIGIBLE:
            return 0
        for length in LENGTHS if is_analytic(term, intervals.of_ball(x)) else ():
            search.spend(2 * length * cost(term))
            for order, c in enumerate(coefficients(term, x, length)):
                if not abs(c) < NEGLIGIBLE:
                    search.spend(order * order * cost(term))
                    return order if vanishes(term, place, order) else 0
    return 0


def zero_near(search: Search, term: Expr, lo: arb, hi: arb) -> arb | None:
    """By Newton's method on t/t′, which is as quick at a zero of any order."""
    with working_precision(ZERO_BITS):
        x, width = ((lo + hi) / 2).mid(), hi - lo
        for _ in range(NEWTON_STEPS):
            search.spend(NEWTON_WORK * cost(term))
            value, slope, half_curve = coefficients(term, x, 3)
            if abs(value) < NEGLIGIBLE * width and value.contains(0):
                return x
            step = value * slope / (slope**2 - 2 * value * half_curve)
            x = (x - step).mid()
            if not (step.is_finite() and lo - width < x < hi + width):
                return None
            if abs(step) < width * CLOSE**2 and abs(value) < abs(slope) * CLOSE:
                return x
    return None


def closed_forms(x: arb, term: Expr, scope: Scope) -> Iterator[Expr]:
    """Guesses at a zero of a term, from its digits and then from the term's slope."""
    with working_precision(ZERO_BITS):
        sign, found = 1 if x > 0 else -1, []
        readings: list[tuple[arb, Callable[[fmpq], Expr]]] = [(x, num)]
        readings.append((x / arb.pi(), lambda q: q * PI))
        if abs(x) > CLOSE:
            readings.append((x * x, lambda q: sign * num(q) ** HALF))
            readings.append((abs(x).log(), lambda q: sign * exp(num(q))))
        if abs(x) < MAX_EXPONENT:
            readings.append((x.exp(), lambda q: log(num(q))))
        for value, meaning in readings:
            if (guess := near(value, CLOSE)).height_bits() <= MAX_HEIGHT_BITS:
                found.append(meaning(guess))
    yield from found
    (name,) = term.free
    for place in zeros(derivative(term, name), name, scope):
        if abs(ball(place) - x) < CLOSE:
            yield place
