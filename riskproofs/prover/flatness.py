"""A zero of high order at an end: differentiate until it is gone, then integrate back."""

from __future__ import annotations

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, sym
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.signs import ANY, NEGATIVE, NULL, POSITIVE, opposite
from riskproofs.prover.forms import simplified
from riskproofs.prover.samples import BITS
from riskproofs.prover.search import INVENTIVE_WORK, Attempts, Search, by

MAX_ORDER, MAX_SIZE = 14, 400
_SHARES = (fmpq(1), fmpq(1, 2), fmpq(1, 4), fmpq(1, 16), fmpq(1, 256))


def flat_end(search: Search, claim: Sign, name: str, upper: bool) -> Attempts:
    """For a weak sign of a term in one variable that is analytic at the end."""
    span = claim.scope.ranges[name]
    if len(claim.scope.box) > 1 or not claim.signs & NULL or span.lo is None or span.hi is None:
        return
    end, other = (span.hi, span.lo) if upper else (span.lo, span.hi)
    chain = _derivatives(search, claim, name, end)
    if len(chain) < 3:
        return
    signs = [opposite(claim.signs) if upper and k % 2 else claim.signs for k in range(len(chain))]
    for share in _SHARES:
        cut = end + (other - end) * share
        piece = Range(min(end, cut), max(end, cut), True, True)
        scope = claim.scope.without(name).with_range(name, piece)
        if search.samples(scope).agree(chain[-1], signs[-1]):
            break
    else:
        return
    with search.allowing(2 * INVENTIVE_WORK[search.level] + INVENTIVE_WORK[2]):
        for k in reversed(range(len(chain) - 1)):
            slope = derivative(chain[k], name)
            how = by(
                "monotonicity", name, "+" if signs[k + 1] & POSITIVE else "-", "u" if upper else "l"
            )
            if slope is not chain[k + 1] and slope.free:
                search.failure_of(Sign(slope, signs[k + 1], scope), by("identity", chain[k + 1]))
            if search.failure_of(Sign(chain[k], signs[k], scope), how):
                return
        yield from search.if_proved(claim)
        side = POSITIVE if upper else NEGATIVE
        yield by("case_analysis", sym(name) - cut, (side, ANY ^ side)) if share < 1 else how


def _derivatives(search: Search, claim: Sign, name: str, end: fmpq) -> list[Expr]:
    """The term and its derivatives, up to the first that is not zero at the end."""
    chain = [claim.term]
    while len(chain) <= MAX_ORDER and cost(chain[-1]) <= MAX_SIZE:
        search.spend(100 * cost(chain[-1]))
        with working_precision(BITS):
            value = ball(chain[-1], {name: end})
        if not value.is_finite():
            break
        if not value.contains(0):
            return chain
        chain.append(simplified(derivative(chain[-1], name), claim.scope.positive))
    return []
