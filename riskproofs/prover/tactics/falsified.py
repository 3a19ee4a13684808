"""The tactic for a condition that is to fail somewhere along a variable."""

from contextlib import suppress

from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import TRUE, Expr
from riskproofs.kernel.claims import Falsified, Limit, Somewhere
from riskproofs.kernel.reading import COMPARISONS, Reader
from riskproofs.kernel.rules import lines
from riskproofs.kernel.rules.cases import vacuous_truth, weakening
from riskproofs.kernel.scopes import Line
from riskproofs.kernel.signs import NULL, STRICT, mirrored
from riskproofs.prover.search import Search, Stuck, by
from riskproofs.prover.tactics.cases import split_for, tidy

MAX_CONTACT, CONTACT_WORK = 8, 50_000  # derivatives to look at, and the work for one end


def falsified(search: Search, claim: Falsified) -> None:
    """Settle `where`; then look for a comparison whose sides are somewhere in the wrong order."""
    tidy(search, claim)
    if claim.where is not TRUE:
        try:
            included = Reader(search, claim.scope).decides(claim.where)
        except Stuck as failure:
            if split := split_for(search, claim.scope, failure.mixed, along_axis=True):
                search.commit(claim, split)
            raise
        search.commit(claim, by(weakening if included else vacuous_truth))
    line = Line.across(claim.name, claim.span)
    for i, link in enumerate(claim.formula.args if claim.formula.op == "and" else [claim.formula]):
        for letter, signs in STRICT.items():
            if link.op in COMPARISONS and not signs & COMPARISONS[link.op]:
                first, second = (search.term_of(x, line.over(claim.scope)) for x in link.args)
                wrong = Somewhere(first - second, letter, line, claim.scope)
                for upper in (False, True):
                    with suppress(Stuck), search.allowing(CONTACT_WORK):
                        _by_contact(search, wrong, upper, MAX_CONTACT)
                search.attempt(claim, by(lines.counterexample_on_line, i, letter))


def _by_contact(search: Search, claim: Somewhere, upper: bool, order: int) -> bool:
    """Where the sides touch at an end, the first derivative that differs there decides."""
    term, line, scope = claim.term, claim.line, claim.scope
    limit = search.require(Limit(term, upper, line, scope))
    if not (order and isinstance(limit, Expr) and search.samples(scope).agree(limit, NULL)):
        return not search.failure_of(claim, by(lines.sign_of_limit, upper))
    letter = mirrored(claim.pattern) if upper else claim.pattern
    slope = Somewhere(derivative(term, line.name), letter, line, scope, upper)
    if not _by_contact(search, slope, upper, order - 1):
        return False
    return not search.failure_of(claim, by(lines.slope_near_end, upper))
