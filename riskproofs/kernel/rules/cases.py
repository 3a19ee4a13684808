"""Logic: cases, assumptions and changes of variable."""

from dataclasses import replace
from functools import reduce
from operator import or_

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import TRUE, Expr, num, replaced, substitute, subterms, sym
from riskproofs.kernel.claims import Conditional, Pattern, Shape, Sign, Somewhere, Truth, Which
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.reading import Reader
from riskproofs.kernel.registry import rule
from riskproofs.kernel.regularity import at, equal
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import ANY, NULL, Signs, within

Assertion = Sign | Pattern | Somewhere | Conditional  # the claims that have no answer


def _require_on(claim: Assertion, scope: Scope | None, proof: Premises) -> None:
    """The same claim on another scope. On an empty one there is nothing to prove."""
    if scope and isinstance(claim, Sign):
        proof.signed(claim.term, claim.signs, scope)
    elif scope:
        proof.require(replace(claim, scope=scope))


@rule("as follows")
def disjunct(claim: Which, proof: Premises, signs: Signs) -> Signs:
    """Premises: t has `signs`, which is one of the options.
    Conclusion: that option is the answer.
    """
    ensure(signs in claim.options, "that sign was not on offer")
    proof.signed(claim.term, signs, claim.scope)
    return signs


@rule("by assumption")
def assumption(claim: Sign, proof: Premises, rest: Signs) -> None:
    """Premises: the scope assumes some signs of t; t has the signs `rest`; those in both are among
    the claimed ones.
    Conclusion: t has the claimed signs.
    """
    known = dict(claim.scope.facts).get(claim.term, ANY)
    ensure(known != ANY and within(known & rest, claim.signs), "that is not assumed")
    if rest != ANY:
        proof.signed(claim.term, rest, claim.scope)


@rule("by a stronger statement")
def stronger_sign(claim: Sign, proof: Premises, signs: Signs) -> None:
    """Premises: t has `signs`, which are among the claimed ones.
    Conclusion: t has the claimed signs.
    """
    ensure(within(signs, claim.signs), "that is not stronger")
    proof.signed(claim.term, signs, claim.scope)


@rule("by cases on the sign of {0}")
def case_analysis(claim: Assertion, proof: Premises, term: Expr, parts: tuple[Signs, ...]) -> None:
    """Premises: `term` is regular; `parts` cover all three signs; the claim holds where `term` has
    the signs of each part.
    Conclusion: the claim holds.
    """
    ensure(reduce(or_, parts, 0) == ANY and all(parts), "the cases are not exhaustive")
    proof.regular(term, claim.scope)
    for signs in parts:
        _require_on(claim, claim.scope.assuming(term, signs), proof)


@rule("since this case cannot occur")
def contradiction(claim: Assertion, proof: Premises, fact: Expr) -> None:
    """Premises: the scope assumes some signs of `fact`, and the rest of the scope rules them out.
    Conclusion: the claim holds, since its scope is empty.
    """
    signs = dict(claim.scope.facts).get(fact, ANY)
    ensure(signs != ANY, "that is not a fact")
    proof.signed(fact, ANY ^ signs, claim.scope.forgetting(fact))


@rule("since the condition on the parameters excludes these values")
def vacuous_truth(claim: Conditional, proof: Premises) -> None:
    """Premises: the claim's condition `where` is false throughout the scope. For a claim about
    the truth of a condition, a comparison in `where` that is undefined counts as false.
    Conclusion: the claim holds.
    """
    reader = Reader(proof, claim.scope)
    is_met = reader.meets if isinstance(claim, Truth) else reader.decides
    ensure(not is_met(claim.where), "the condition holds")


@rule("for all these values")
def weakening(claim: Conditional, proof: Premises) -> None:
    """Premises: the claim holds without its condition `where`.
    Conclusion: the claim holds.
    """
    proof.require(replace(claim, where=TRUE))


@rule("with no need of the assumption on {0}")
def needless_fact(claim: Sign, proof: Premises, fact: Expr) -> None:
    """Premises: t has the signs on the scope without what it assumes of `fact`.
    Conclusion: t has the signs.
    """
    proof.signed(claim.term, claim.signs, claim.scope.forgetting(fact))


@rule("putting {0} = {1}")
def elimination(claim: Sign | Conditional, proof: Premises, name: str, value: Expr) -> None:
    """Premises: the variable `name` equals `value`, a regular term in the others; the claim holds
    with `value` put for it.
    Conclusion: the claim holds.
    """
    scope = claim.scope
    ensure(name in scope.ranges, "that is not a variable")
    proof.regular(value, scope.without(name))
    point = scope.ranges[name].value
    if point is None or num(point) is not value:
        proof.signed(sym(name) - value, NULL, scope)
    if isinstance(claim, Sign):
        claim = replace(claim, term=at(claim.term, name, value))
    else:  # as typed: folding could hide a fault
        formula, where = (substitute(tree, {name: value}) for tree in (claim.formula, claim.where))
        claim = replace(claim, formula=formula, where=where)
    if isinstance(claim, Shape):
        claim = replace(claim, data=tuple(substitute(x, {name: value}) for x in claim.data))
    _require_on(claim, scope.given(name, value), proof)


@rule("putting {3} = {4}, with {0} in {2}")
def change_of_variable(
    claim: Sign, proof: Premises, name: str, meaning: Expr, span: Range, part: Expr, new: Expr
) -> None:
    """Premises: `meaning` has a variable, is regular and lies in `span`; `part` of t has a
    variable, and equals `new` when the new variable `name` is `meaning`; with `new` put for `part`,
    t has the signs for all `name` in `span`.
    Conclusion: t has the signs.
    """
    scope = claim.scope
    ensure(name not in scope.ranges and name != scope.axis.name, "the new variable is in use")
    # Constants could hide a fault: x**1 is regular where x**s is not.
    ensure(meaning.free and part.free and part in subterms(claim.term), "nothing varies")
    proof.in_range(meaning, span, scope)
    equal(part, substitute(new, {name: meaning}), proof, scope)
    term = replaced(claim.term, part, new)
    gone = claim.term.free - term.free
    proof.signed(term, claim.signs, scope.without(*gone).with_range(name, span))
