"""Certificates of version 1.

Their steps lack the side conditions that the kernel now checks, and some rules have changed. So
each statement is proved afresh, by a search that tries the old step first at every claim. None of
this is trusted: the kernel checks the new proof like any other.
"""

from collections import deque
from typing import Any

from riskproofs.kernel.claims import Claim
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.replay import MAX_WORK, Step, working_conditions
from riskproofs.kernel.rules import RULES
from riskproofs.kernel.statements import Proof, Subject
from riskproofs.prover.questions.decisions import WORK
from riskproofs.prover.search import Search, by
from riskproofs.prover.tactics.table import TACTICS
from riskproofs.verdicts.reading import VERSION

UNGUIDED_WORK = 4 * WORK  # in a whole certificate, for claims on which the old steps fail
# fmt: off
RENAMED = {
    "choice": "disjunct", "cases": "case_analysis", "impossible": "contradiction",
    "excluded": "vacuous_truth", "regardless": "weakening", "eliminate": "elimination",
    "change": "change_of_variable", "enclosure": "interval_arithmetic",
    "coefficients": "bernstein_coefficients", "regular": "domain_conditions",
    "stronger": "stronger_sign", "arithmetic": "rule_of_signs", "rewrite": "identity",
    "cancel": "cancellation", "increasing": "increasing_function",
    "exponentials": "exponentiation", "beside": "side_of_root", "monotone": "monotonicity",
    "throughout": "constant_sign", "join": "concatenation", "sample": "point_value",
    "nearby": "sign_of_limit", "departure": "slope_near_end", "narrow": "restriction",
    "continuity": "direct_substitution", "parts": "limit_laws", "agreement": "equal_functions",
    "reading": "evaluation", "extension": "continuous_extension", "cells": "partition",
    "quadrature": "integrand", "slopes": "first_derivative_test",
    "curvature": "second_derivative_test", "smoothness": "matching_slopes",
    "valley": "unimodality", "turning": "minimum_at_knot", "pointwise": "pointwise_bounds",
    "majorant": "power_majorant", "pieces": "monotone_pieces", "lemma2": "pivot_lemma",
    "summands": "sum_of_functions", "multiple": "scalar_multiple",
    "extremum": "pointwise_extremum", "composition": "monotone_composition",
    "undefined": "undefined_point", "witness": "counterexample",
    "stretch": "mean_value_counterexample", "wrong_slope": "derivative_of_wrong_sign",
    "hill": "rise_then_fall", "kink": "kink_of_wrong_sign", "jump": "discontinuity",
}
# fmt: on


def in_current_format(document: dict[str, Any]) -> dict[str, Any]:
    """The same certificate in today's words. Its steps are now only hints."""

    def step(rule: str, arguments: list[Any], premises: list[int]) -> list[Any]:
        if rule == "extension" and document["terms"][arguments[0]] in ("0", "1"):
            arguments = [[]]  # an end stood for no inner point
        elif rule == "extension":
            arguments = [arguments]
        elif rule in ("composition", "reparametrisation"):  # the inner part mapped I into itself
            whole, inner, _, *rest = premises
            arguments, premises = [*arguments, "[0, 1]"], [whole, inner, *rest]
        return [RENAMED.get(rule, rule), arguments, premises]

    def statement(row: dict[str, Any]) -> dict[str, Any]:
        return row | {"when": row["when"][0]} if "when" in row else row

    try:
        steps = [step(*row) for row in document["steps"]]
        statements = list(map(statement, document["statements"]))
    except (LookupError, TypeError):
        raise Rejected("it is damaged: a key is missing or has the wrong type") from None
    implied = {
        "version": VERSION,
        "variable": "p",
        "domain": "[0, 1]",
        "blend": False,
        "claim": False,
    }
    return document | implied | {"steps": steps, "statements": statements}


class GuidedSearch(Search):
    def __init__(self) -> None:
        super().__init__(TACTICS)
        self._hints: deque[Step] = deque()  # the old premises of the step being followed
        self._unguided = 0  # the work spent without them

    def proved_afresh(self, subject: Subject, old: Proof) -> Proof:
        with working_conditions(), self.allowing(MAX_WORK - self.spent):
            claims, self._hints = old.statement.claims(subject), deque(old.steps)
            for claim in claims:
                self.require(claim)
            return Proof(old.statement, tuple(map(self.step, claims)))
        raise Rejected("the proof needs more work than a replay is allowed")

    def require(self, claim: Claim) -> Any:
        hints = self._hints
        while hints and not isinstance(claim, RULES[hints[0].rule].claims):
            hints.popleft()  # the rule no longer asks for that premise
        try:
            if hints:
                hint = hints.popleft()
                self._hints = deque(hint.premises)
                self.failure_of(claim, by(RULES[hint.rule].check, *hint.arguments))
            self._hints = deque()
            return super().require(claim) if claim in self.proofs else self._unaided(claim)
        finally:
            self._hints = hints

    def _unaided(self, claim: Claim) -> Any:
        if self.nesting(GuidedSearch):
            return super().require(claim)
        before = self.spent
        try:
            with self.nested(GuidedSearch), self.allowing(UNGUIDED_WORK - self._unguided):
                return super().require(claim)
            raise Rejected("no proof was found within the budget")
        finally:
            self._unguided += self.spent - before
