"""The tactic for a condition that is to hold, or to fail, throughout a scope."""

from riskproofs.formula.tree import TRUE, Expr, subterms
from riskproofs.kernel.claims import Branch, Truth, Which
from riskproofs.kernel.reading import COMPARISONS, Reader
from riskproofs.kernel.rules.cases import case_analysis, vacuous_truth, weakening
from riskproofs.kernel.rules.formulas import truth_value
from riskproofs.kernel.rules.identities import fractional_part
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import NONNEGATIVE, NONZERO, NULL
from riskproofs.prover.algebra.forms import fresh
from riskproofs.prover.search import Idea, Search, Stuck, by
from riskproofs.prover.tactics.cases import changing_bases, essence, split_for, tidy
from riskproofs.prover.tactics.kinks import at_kinks, by_both_signs
from riskproofs.prover.tactics.sign.one_variable import by_period

STEP_WORK = 300_000


def truth(search: Search, claim: Truth) -> None:
    """Split into cases until `where` is settled and each side is one term; then it is a sign."""
    with search.nested(Truth):
        tidy(search, claim)
        by_period(search, claim)
        _without_steps(search, claim)
        _by_cases(search, claim)


def _without_steps(search: Search, claim: Truth) -> None:
    """A floor may have no end of cases, and all that matters may be that it is within 1."""
    steps = [part for part in subterms(claim.formula) if part.op in ("floor", "ceiling")]
    if claim.holds and (step := next((part for part in steps if part.free), None)):
        with search.allowing(STEP_WORK):
            search.attempt(claim, by(fractional_part, step, fresh(claim.scope)))


def _by_cases(search: Search, claim: Truth) -> None:
    try:
        if claim.where is not TRUE:
            included = Reader(search, claim.scope).meets(claim.where)
            search.commit(claim, by(weakening if included else vacuous_truth))
        by_both_signs(search, claim)
        for link in links(claim.formula) if claim.holds else ():
            _compare(search, claim, link)
        search.commit(claim, by(truth_value))
    except Stuck as failure:
        if split := _square_apart(search, claim.scope, failure.mixed):
            search.commit(claim, split)
        if split := split_for(search, claim.scope, failure.mixed, along_axis=True):
            assert failure.mixed
            at_kinks(search, claim, failure.mixed)
            search.commit(claim, split)
        raise


def _square_apart(search: Search, scope: Scope, mixed: Which | None) -> Idea | None:
    """A sum of squares is zero only where each is, so one of them is the thing to split on."""
    if not mixed or len(mixed.term.free) < 2 or not mixed.term.free <= scope.ranges.keys():
        return None
    samples, summands = search.samples(scope), essence(search, mixed.term, scope).args
    for squares in (mixed.term.args if mixed.term.op == "add" else (), summands):
        if all(samples.agree(x, NONNEGATIVE) for x in squares):
            for base in [base for x in squares for base in changing_bases(search, x, scope)]:
                if base not in dict(scope.facts):
                    return by(case_analysis, base, (NULL, NONZERO))
    return None


def links(condition: Expr) -> list[Expr]:
    """The comparisons that must all hold, if the condition does."""
    if condition.op == "and":
        return [link for part in condition.args for link in links(part)]
    return [condition] if condition.op in COMPARISONS else []


def _compare(search: Search, claim: Truth, link: Expr) -> None:
    """Prove one comparison. Unlike a choice inside a side, its sign is never split on."""
    first, second = (search.require(Branch(side, claim.scope)) for side in link.args)
    if not (isinstance(first, Expr) and isinstance(second, Expr)):
        raise Stuck(final=True, point=next(iter(search.samples(claim.scope).points), None))
    try:
        search.signed(first - second, COMPARISONS[link.op], claim.scope)
    except Stuck as failure:
        raise Stuck(failure.final, failure.point) from None
