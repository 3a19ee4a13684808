"""Cutting the range of a claim's one variable at the places where a choice inside a side flips."""

from dataclasses import replace
from math import inf

from riskproofs.formula.tree import Expr, subterms, sym
from riskproofs.kernel.claims import Branch, Truth, Which
from riskproofs.kernel.regularity import binders
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.rules.identities import WAVES
from riskproofs.kernel.scopes import Line
from riskproofs.kernel.signs import EACH, NONNEGATIVE, NONPOSITIVE, NONZERO
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.scouting.places import sign_changes
from riskproofs.prover.scouting.stretches import stretch_of
from riskproofs.prover.search import Search, by
from riskproofs.prover.tactics.sign.one_variable import touching_zeros

_HALVES = NONPOSITIVE, NONNEGATIVE


def by_both_signs(search: Search, claim: Truth) -> None:
    """Abs(f) <= g needs f <= g and -f <= g everywhere, so where f changes sign does not matter."""
    condition, scope = claim.formula, claim.scope
    if not claim.holds or condition.op not in ("lt", "le") or condition.args[0].op != "Abs":
        return
    inner, bound = (
        search.require(Branch(x, scope)) for x in (*condition.args[0].args, condition.args[1])
    )
    if isinstance(inner, Expr) and isinstance(bound, Expr) and len(inner.free) == 1:
        choice = -inner - inner  # as the kernel reads it
        is_open = choice not in dict(scope.facts) and not as_linear(inner, *inner.free)
        if is_open and search.samples(scope).signs(inner) & NONZERO == NONZERO:
            search.commit(claim, by(case_analysis, choice, _HALVES))


def at_kinks(search: Search, claim: Truth, mixed: Which) -> None:
    """Intervals are easier to work on than the sets where a term has a sign.

    A place with no closed form gets a narrow interval, and only that is split by the term's sign.
    """
    scope, term = claim.scope, mixed.term
    if len(scope.box) != 1 or binders(term) or as_linear(term, name := scope.box[0][0]):
        return
    is_weak = set(mixed.options) == set(_HALVES)
    parts = _HALVES if is_weak else EACH
    by_sign = by(case_analysis, term, parts)
    lo, hi = (end.place for end in stretch_of(scope, name).ends)
    line = Line(lo or -inf, hi or inf, name, Line.across(name, scope.ranges[name]).hull)
    is_endless = not (lo and hi) and any(part.op in WAVES for part in subterms(term))
    places = [] if is_endless else sign_changes(search, term, line, scope)
    if not (places or is_weak or is_endless):
        places = touching_zeros(search, term, scope)
    if not places:
        if is_weak and term not in dict(scope.facts):
            search.attempt(claim, by_sign)
        return
    x, place = sym(name), places[len(places) // 2]
    if place.op != "root":
        search.attempt(claim, by(case_analysis, x - place, parts))
        return
    _, _, start, finish = place.args
    onwards = scope.assuming(x - start, NONNEGATIVE)
    around = onwards and onwards.assuming(x - finish, NONPOSITIVE)
    if not (onwards and around) or search.failure_of(replace(claim, scope=around), by_sign):
        return
    if not search.failure_of(replace(claim, scope=onwards), by(case_analysis, x - finish, _HALVES)):
        search.attempt(claim, by(case_analysis, x - start, _HALVES))
