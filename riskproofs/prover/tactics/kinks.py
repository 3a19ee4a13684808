"""Cutting the range of a claim's one variable at the places where a choice inside a side flips."""

from dataclasses import replace
from math import inf

from riskproofs.formula.tree import Expr, subterms, sym
from riskproofs.kernel.claims import Truth, Which
from riskproofs.kernel.regularity import binders
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.scopes import Line
from riskproofs.kernel.signs import EACH, NONNEGATIVE, NONPOSITIVE
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.scouting.places import sign_changes
from riskproofs.prover.scouting.stretches import stretch_of
from riskproofs.prover.search import Idea, Search, by

_CHOICES, _HALVES = ("Abs", "Min", "Max", "Piecewise"), (NONPOSITIVE, NONNEGATIVE)


def at_kinks(search: Search, claim: Truth, mixed: Which, by_sign: Idea) -> None:
    """Intervals are easier to work on than the sets where a term has a sign.

    A place with no closed form gets a narrow interval of its own, and only there is `by_sign` used.
    """
    scope, term = claim.scope, mixed.term
    if len(scope.box) != 1 or binders(term) or _holds_in_each_case(claim.formula):
        return
    (name,) = term.free
    if as_linear(term, name):
        return
    lo, hi = (end.place for end in stretch_of(scope, name).ends)
    line = Line(lo or -inf, hi or inf, name, Line.across(name, scope.ranges[name]).hull)
    if not (places := sign_changes(search, term, line, scope)):
        return
    x, place = sym(name), places[len(places) // 2]
    if place.op != "root":
        parts = _HALVES if set(mixed.options) == set(_HALVES) else EACH
        search.attempt(claim, by(case_analysis, x - place, parts))
        return
    _, _, start, finish = place.args
    onwards = scope.assuming(x - start, NONNEGATIVE)
    around = onwards and onwards.assuming(x - finish, NONPOSITIVE)
    if not (onwards and around) or search.failure_of(replace(claim, scope=around), by_sign):
        return
    if not search.failure_of(replace(claim, scope=onwards), by(case_analysis, x - finish, _HALVES)):
        search.attempt(claim, by(case_analysis, x - start, _HALVES))


def _holds_in_each_case(condition: Expr) -> bool:
    """As in Abs(f) <= g: each branch meets the bound everywhere, so the places do not matter."""
    if condition.op not in ("lt", "le"):
        return False
    smaller, larger = condition.args
    outermost = [smaller] * (smaller.op in ("Abs", "Max")) + [larger] * (larger.op == "Min")
    return all(part in outermost for part in subterms(condition) if part.op in _CHOICES)
