"""Certified proofs about risk functionals in bandit problems."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each public name and its module, imported at first use so that start-up stays quick.
# A name stands here for Python and below for type checkers; a test holds the two together.
_EXPORTS = {
    "InputError": "errors",
    "UndecidedError": "errors",
    "Functional": "catalog",
    "builtin_ids": "catalog",
    "functional": "catalog",
    "check": "verdicts",
    "regions": "verdicts",
    "verified": "verdicts",
    "verify": "verdicts",
    "bound": "analysis.bound",
    "kinf": "analysis.kinf",
    "kinf_array": "analysis.arrays",
    "kl_array": "analysis.arrays",
    "mixture": "analysis.mixture",
    "rho_array": "analysis.arrays",
    "tail": "analysis.tail",
    "evaluate": "analysis.evaluate",
    "best_mixture": "analysis.evaluate",
    "read_data": "io.tables",
    "Bernoulli": "laws.arms",
    "Column": "laws.arms",
    "Distribution": "laws.arms",
    "Finite": "laws.arms",
    "simulate": "bandits.experiments.simulation",
    "make_policy": "bandits.experiments.experiment",
    "Policy": "bandits.policies.base",
    "load_results": "bandits.experiments.results",
    "write_report": "report.build",
}

if TYPE_CHECKING:
    from riskproofs.analysis.arrays import kinf_array as kinf_array
    from riskproofs.analysis.arrays import kl_array as kl_array
    from riskproofs.analysis.arrays import rho_array as rho_array
    from riskproofs.analysis.bound import bound as bound
    from riskproofs.analysis.evaluate import best_mixture as best_mixture
    from riskproofs.analysis.evaluate import evaluate as evaluate
    from riskproofs.analysis.kinf import kinf as kinf
    from riskproofs.analysis.mixture import mixture as mixture
    from riskproofs.analysis.tail import tail as tail
    from riskproofs.bandits.experiments.experiment import make_policy as make_policy
    from riskproofs.bandits.experiments.results import load_results as load_results
    from riskproofs.bandits.experiments.simulation import simulate as simulate
    from riskproofs.bandits.policies.base import Policy as Policy
    from riskproofs.catalog import Functional as Functional
    from riskproofs.catalog import builtin_ids as builtin_ids
    from riskproofs.catalog import functional as functional
    from riskproofs.errors import InputError as InputError
    from riskproofs.errors import UndecidedError as UndecidedError
    from riskproofs.io.tables import read_data as read_data
    from riskproofs.laws.arms import Bernoulli as Bernoulli
    from riskproofs.laws.arms import Column as Column
    from riskproofs.laws.arms import Distribution as Distribution
    from riskproofs.laws.arms import Finite as Finite
    from riskproofs.report.build import write_report as write_report
    from riskproofs.verdicts import check as check
    from riskproofs.verdicts import regions as regions
    from riskproofs.verdicts import verified as verified
    from riskproofs.verdicts import verify as verify
else:
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
