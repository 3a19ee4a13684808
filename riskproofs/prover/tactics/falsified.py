"""The tactic for a condition that is to fail somewhere along a variable."""

from riskproofs.formula.tree import TRUE
from riskproofs.kernel.claims import Falsified
from riskproofs.kernel.reading import COMPARISONS, Reader
from riskproofs.kernel.rules.cases import vacuous_truth, weakening
from riskproofs.kernel.rules.lines import counterexample_on_line
from riskproofs.kernel.signs import STRICT
from riskproofs.prover.search import Search, Stuck, by
from riskproofs.prover.tactics.cases import split_for, tidy
from riskproofs.prover.tactics.truth import links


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
    for link in links(claim.formula):
        for letter, signs in STRICT.items():
            if not signs & COMPARISONS[link.op]:
                search.attempt(claim, by(counterexample_on_line, link, letter))
