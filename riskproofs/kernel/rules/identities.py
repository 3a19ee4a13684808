"""What the normal form does not know: the classical identities, and periods."""

from dataclasses import replace

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.functions import (
    Beta,
    Gamma,
    Phi,
    Phi_inv,
    asin,
    asinh,
    atan,
    cos,
    digamma,
    log,
    sin,
)
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import (
    BINDERS,
    HALF,
    ONE,
    PI,
    Expr,
    node,
    num,
    replaced,
    substitute,
    subterms,
    sym,
)
from riskproofs.kernel.algebra import UNIT, normal_form
from riskproofs.kernel.claims import Sign, Terms, Truth
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.regularity import equal, introduce
from riskproofs.kernel.signs import NONNEGATIVE, POSITIVE

A, B, C = sym("a"), sym("b"), sym("c")
FRACTIONS = Range(fmpq(0), fmpq(1), False, True)
WAVES = ("sin", "cos", "tan")
# The two sides are equal wherever both are regular.
IDENTITIES: dict[str, tuple[Expr, Expr]] = {
    "sine of a sum": (sin(A + B), sin(A) * cos(B) + cos(A) * sin(B)),
    "cosine of a sum": (cos(A + B), cos(A) * cos(B) - sin(A) * sin(B)),
    "square of a cosine": (cos(A) ** 2, 1 - sin(A) ** 2),
    "symmetry of cos": (cos(-A), cos(A)),
    "symmetry of Phi": (Phi(-A), 1 - Phi(A)),
    "symmetry of Phi_inv": (Phi_inv(1 - A), -Phi_inv(A)),
    **{f"symmetry of {f.name}": (f(-A), -f(A)) for f in (sin, atan, asin, asinh)},
    "sine of atan": (sin(atan(A)), A * (1 + A**2) ** -HALF),
    "cosine of atan": (cos(atan(A)), (1 + A**2) ** -HALF),
    "sine of asin": (sin(asin(A)), A),
    "cosine of asin": (cos(asin(A)), (1 - A) ** HALF * (1 + A) ** HALF),
    "logarithm of a product": (log(A * B), log(A) + log(B)),
    "power of a product": ((A * B) ** C, A**C * B**C),
    "recurrence of gamma": (Gamma(A), Gamma(A + 1) / A),
    "recurrence of digamma": (digamma(A), digamma(A + 1) - 1 / A),
    "gamma form of beta": (Beta(A, B), Gamma(A) * Gamma(B) / Gamma(A + B)),
    "logarithmic form of asinh": (asinh(A), log(A + (1 + A**2) ** HALF)),
}


@rule("rewriting {1} by the {0}")
def classical_identity(claim: Sign, proof: Premises, name: str, part: Expr, at: Terms) -> None:
    """Premises: `part` is no number, and equals the first side of the identity `name` at the
    arguments `at`; the second side is regular too. The identities are the addition formulas,
    sin² + cos² = 1, the symmetries of sin, cos, atan, asin, asinh, Φ and Φ⁻¹, the sine and cosine
    of atan and asin, asinh as a logarithm, the logarithm and powers of a product, the recurrences
    of gamma and digamma, and beta as a ratio of gammas. With the second side put for `part`, t has
    the signs.
    Conclusion: t has the signs.
    """
    first, second = IDENTITIES[name]
    values = dict(zip(sorted(first.free), at, strict=True))
    old, new = substitute(first, values), substitute(second, values)
    # A whole exponent, or an end of an integral's path, has conditions of its own.
    ensure(part.op != "num" and part in subterms(claim.term), "that is not a part")
    equal(part, old, proof, claim.scope)
    introduce(new, old, proof, claim.scope)
    proof.signed(replaced(claim.term, part, new), claim.signs, claim.scope)


@rule("whatever the fractional part in {0}")
def fractional_part(claim: Truth, proof: Premises, part: Expr, name: str) -> None:
    """Premises: the claim is that a condition is true. `part` is floor(u) or ceiling(u). With u − s
    or u + s put for it, the condition is true for each s in [0, 1), a new variable called `name`.
    Conclusion: the claim holds.
    """
    scope = claim.scope
    ensure(claim.holds and part.op in ("floor", "ceiling"), "not a floor or a ceiling")
    taken = {scope.axis.name, *scope.ranges, *claim.formula.free, *claim.where.free}
    ensure(name not in taken, "the new variable is in use")
    whole = node("add", part.args[0], sym(name) if part.op == "ceiling" else -sym(name))
    formula = replaced(claim.formula, part, whole)
    proof.require(replace(claim, formula=formula, scope=scope.with_range(name, FRACTIONS)))


def has_period(tree: Expr, name: str, period: Expr) -> bool:
    """Whether the variable stands only in waves of a phase k·x + c, with k·period in 2πℤ."""

    def inside(part: Expr) -> tuple[Expr, ...]:
        slope = frequency(part.args[0], name) if part.op in WAVES else None
        if slope is None or slope.free:
            return part.args
        turns = normal_form(slope * period / (2 * PI))
        return () if all(m == UNIT and c.q == 1 for m, c in turns.items()) else part.args

    parts = subterms(tree, into=inside)
    return sym(name) not in parts and not any(part.op in BINDERS for part in parts)


def frequency(phase: Expr, name: str) -> Expr | None:
    """The slope of a phase that is linear as it is written."""
    moving = [arg for arg in phase.args if name in arg.free]
    if phase is sym(name):
        return ONE
    if phase.op == "add" or (phase.op == "mul" and len(moving) == 1):
        is_linear = all(frequency(arg, name) for arg in moving)
        return derivative(phase, name) if is_linear else None
    return None


@rule("over one period, {1}")
def periodicity(claim: Sign | Truth, proof: Premises, name: str, period: Expr, span: Range) -> None:
    """Premises: in the claim and the scope's facts, the variable `name` stands only in sin, cos
    and tan of k·x + c, where k·`period` is a whole multiple of 2π. `period` is a positive constant,
    and `span` is closed and at least that long. The claim holds with `span` for the range.
    Conclusion: the claim holds.
    """
    trees = [claim.term] if isinstance(claim, Sign) else [claim.formula, claim.where]
    trees += [fact for fact, _ in claim.scope.facts]
    ensure(name in claim.scope.ranges and not period.free, "the period must be a constant")
    ensure(all(has_period(tree, name, period) for tree in trees), "that is not a period")
    if span.lo is None or span.hi is None or span.lo_open or span.hi_open:
        raise Rejected("the range must be closed")
    proof.regular(period, claim.scope)
    proof.signed(period, POSITIVE, claim.scope)
    proof.signed(num(span.hi - span.lo) - period, NONNEGATIVE, claim.scope)
    proof.require(replace(claim, scope=claim.scope.with_range(name, span)))
