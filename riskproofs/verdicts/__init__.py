"""Verdicts on functionals: searched for by the prover, and issued by the kernel."""

from riskproofs.verdicts.checking import Checked, check
from riskproofs.verdicts.facts import Knot, Piece, Verified, sign, verified
from riskproofs.verdicts.results import Result, Verdict, Witness
from riskproofs.verdicts.session import MAX_EFFORT, negation

__all__ = [
    "MAX_EFFORT",
    "Checked",
    "Knot",
    "Piece",
    "Result",
    "Verdict",
    "Verified",
    "Witness",
    "check",
    "negation",
    "sign",
    "verified",
]
