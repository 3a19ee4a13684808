"""Freeing a sign in several variables from the facts of its scope."""

from contextlib import suppress

from flint import fmpq

from riskproofs.formula.evaluate.balls import compiled
from riskproofs.formula.tree import ZERO, Expr, fold, node, substitute, subterms
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.rules.cases import needless_fact
from riskproofs.kernel.rules.inequalities import identity
from riskproofs.kernel.rules.numerical import rule_of_signs
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import NULL, Signs, of_product, within
from riskproofs.prover.algebra.forms import simplified
from riskproofs.prover.search import Search, Stuck, by
from riskproofs.prover.tactics.sign import anchors
from riskproofs.prover.tactics.sign.detours import about

DEGREE_RATIOS = [fmpq(x) for x in ("1", "1/2", "1/3", "2/3", "1/4", "3/2", "2")]


def with_fewer_facts(search: Search, claim: Sign) -> None:
    """Drop a fact that the others imply, or subtract a multiple of one that binds."""
    term, scope = claim.term, claim.scope
    for fact, signs in scope.facts:
        wider = scope.forgetting(fact)
        samples = search.samples(wider)
        if samples.points and samples.agree(fact, signs):
            if _keeps_sign(search, fact, signs, wider):
                search.commit(claim, by(needless_fact, fact))
        elif is_rational(fact) and is_rational(term) and not samples.agree(term, claim.signs):
            _by_multiplier(search, claim, fact, signs)


def on_equations(search: Search, claim: Sign) -> None:
    """Samples cannot guide the search on a curved equation, so a multiplier is tried first."""
    for fact, signs in claim.scope.facts:
        if signs == NULL and is_rational(fact) and is_rational(claim.term):
            _by_multiplier(search, claim, fact, signs)


def _keeps_sign(search: Search, term: Expr, signs: Signs, scope: Scope) -> bool:
    with search.at_level(0), suppress(Stuck):
        search.signed(term, signs, scope)
        return True
    return False


def _by_multiplier(search: Search, claim: Sign, fact: Expr, signs: Signs) -> None:
    """Lagrange's: for forms plus constants, the ratio of the constants times that of degrees."""
    term, wider = claim.term, claim.scope.forgetting(fact)
    origin = dict.fromkeys(term.free | fact.free, 0)
    own, assumed = (substitute(t, origin, fold) for t in (term, fact))
    if not all(compiled(constant)({}).is_finite() for constant in (own, assumed)):
        return
    for degrees in DEGREE_RATIOS if own is not ZERO and assumed is not ZERO else ():
        multiple = degrees * own / assumed
        side = search.samples(wider).signs(multiple)
        rest = simplified(term - multiple * fact, wider)
        leans = within(of_product(side, signs), claim.signs | NULL)
        if side and leans and rest.free and search.samples(wider).agree(rest, claim.signs):
            parts = (of_product(side, signs), claim.signs)
            product = node("mul", multiple, fact)
            whole = node("add", product, rest)
            failure = (
                search.failure_of(about(claim, rest), by(needless_fact, fact))
                or search.failure_of(
                    about(claim, product, parts[0]), by(rule_of_signs, (side, signs))
                )
                or search.failure_of(about(claim, whole), by(rule_of_signs, parts))
            )
            if not failure:
                search.attempt(claim, by(identity, whole))


def is_rational(term: Expr) -> bool:
    return not any(map(anchors.is_transcendental, subterms(term)))
