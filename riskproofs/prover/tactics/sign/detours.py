"""Proving a sign through an equal term whose proof is dictated, not searched for."""

from riskproofs.formula.tree import ONE, Expr, node
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.rules.inequalities import identity
from riskproofs.kernel.rules.numerical import rule_of_signs
from riskproofs.kernel.scopes import relevant
from riskproofs.kernel.signs import NONZERO, NULL, Signs, of_product
from riskproofs.prover.algebra.forms import rank
from riskproofs.prover.search import Idea, Search, Stuck, by


def about(claim: Sign, term: Expr, signs: Signs | None = None) -> Sign:
    """A claim about another term, as the kernel would put it."""
    return Sign(term, signs or claim.signs, relevant(claim.scope, term.free))


def summand_signs(search: Search, claim: Sign) -> tuple[Signs, ...] | None:
    """Signs for the summands, if all seem to lean the right way."""
    samples, weak, terms = search.samples(claim.scope), claim.signs | NULL, claim.term.args
    if not all(samples.agree(term, weak) for term in terms):
        return None
    parts = [weak] * len(terms)
    if weak != claim.signs:
        strict = [i for i, term in enumerate(terms) if samples.agree(term, claim.signs)]
        if not strict:
            return None
        parts[min(strict, key=lambda i: rank(terms[i]))] = claim.signs
    return tuple(parts)


def as_sum(search: Search, claim: Sign, *summands: Expr) -> Stuck | None:
    """Prove the claim from summands that all have its sign."""
    whole = about(claim, node("add", *summands))
    parts = summand_signs(search, whole)
    if not parts or whole.term is claim.term:
        return Stuck()
    failure = search.failure_of(whole, by(rule_of_signs, parts))
    return failure or search.failure_of(claim, by(identity, whole.term))


def as_product(search: Search, claim: Sign, factor: Expr, rest: Expr, how: Idea) -> Stuck | None:
    """Prove the claim from a factor that keeps its sign, and the rest by a given rule."""
    if factor is ONE and rest is claim.term:
        return search.failure_of(claim, how)
    side = search.samples(claim.scope).signs(factor) & NONZERO
    if side in (0, NONZERO):
        return Stuck()
    signs, whole = of_product(claim.signs, side), about(claim, node("mul", factor, rest))
    return (
        search.failure_of(about(claim, rest, signs), how)
        or search.failure_of(whole, by(rule_of_signs, (side | claim.signs & NULL, signs)))
        or search.failure_of(claim, by(identity, whole.term))
    )
