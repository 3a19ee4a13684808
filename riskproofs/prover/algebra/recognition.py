"""Guessing a closed form from digits, by lattice reduction. A guess still needs a proof."""

from collections.abc import Iterator, Mapping, Sequence

from flint import arb, fmpq, fmpz_mat

from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.functions import exp, log
from riskproofs.formula.precision import working_precision
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import HALF, MINUS_ONE, ONE, PI, Expr, add, mul, num, sym
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.algebra.forms import base_and_exponent, simplified
from riskproofs.prover.algebra.solving import zeros

BITS = 320
CHANCE = fmpq(1, 2000)  # that a relation so simple fits the digits by accident
LARGEST = 2**200  # of a term in a relation, in units of the error
CONSTANTS = (PI, exp(ONE), log(num(2)), PI**2, exp(num(2)), log(num(3)), exp(HALF))


def integer_relation(
    terms: Sequence[Expr], points: Sequence[Mapping[str, fmpq]], error: fmpq
) -> Expr | None:
    """A sum of small whole multiples of the terms, which is about zero at each of the points."""
    with working_precision(BITS):
        sizes = [[ball(term, point) / error for point in points] for term in terms]
        if not all(abs(x) < LARGEST for row in sizes for x in row):
            return None
        columns = [[x.mid().floor().fmpz() for x in row] for row in sizes]
    count = len(terms)
    lattice = fmpz_mat([[int(i == j) for j in range(count)] + columns[i] for i in range(count)])
    multiples = [int(x) for x in lattice.lll().tolist()[0][:count]]
    rivals = (2 * max(map(abs, multiples)) + 1) ** sum(map(bool, multiples))
    if rivals * error ** len(points) > CHANCE:
        return None
    return add(*[n * term for n, term in zip(multiples, terms, strict=True)])


def equations_for(name: str, bracket: Range) -> Iterator[Expr]:
    """Terms that may be zero at a number of which only a narrow bracket is known."""
    assert bracket.lo is not None and bracket.hi is not None
    x, point = sym(name), {name: (bracket.lo + bracket.hi) / 2}
    families = [(ONE, x, x**2), (ONE, x**3), (ONE, exp(x)), (ONE, log(x))]
    families += [(ONE, x, constant, x * constant) for constant in CONSTANTS]
    families += [(ONE, x**2, constant, x**2 * constant) for constant in CONSTANTS[:2]]
    for terms in families:
        if found := integer_relation(terms, [point], bracket.hi - bracket.lo):
            yield found


def solutions(equation: Expr, name: str, scope: Scope) -> list[Expr]:
    """Closed forms for its zeros, each in its shortest spelling."""
    try:
        found = zeros(equation, name, scope) if name in equation.free else []
        return [min(map(_tidied, (x, simplified(x, scope))), key=length) for x in found]
    except REFUSALS:
        return []


def _tidied(term: Expr) -> Expr:
    """With sqrt(6) for sqrt(2)*sqrt(3), and 1/(b - a) for -1/(a - b)."""
    if term.op == "add":
        return add(*map(_tidied, term.args))
    if term.op != "mul":
        return term
    roots = [x for x in term.args if x.op == "pow" and x.args[1] is HALF and x.args[0].op == "num"]
    factors = [x for x in term.args if x not in roots] + [mul(*[x.args[0] for x in roots]) ** HALF]
    for i, (base, exponent) in enumerate(map(base_and_exponent, factors)):
        is_negative = factors[0].op == "num" and factors[0].number < 0
        if is_negative and base.op == "add" and exponent in (ONE, MINUS_ONE):
            factors[0], factors[i] = -factors[0], add(*[-x for x in base.args]) ** exponent
    return mul(*factors)


def length(term: Expr) -> int:
    return len(to_text(term))


def lies_in(constant: Expr, bracket: Range) -> bool:
    with working_precision(BITS):
        return not constant.free and arb(bracket.lo) < ball(constant) < arb(bracket.hi)
