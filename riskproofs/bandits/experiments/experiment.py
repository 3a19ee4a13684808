"""An experiment: what a file or a call asks for, checked and laid out as cases."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictBool, ValidationError

from riskproofs import catalog
from riskproofs.analysis.evaluate import declared
from riskproofs.bandits.policies.base import Policy, digest, explain
from riskproofs.bandits.policies.registry import find_policy, policy_class
from riskproofs.bandits.problem import Problem
from riskproofs.catalog.arguments import own_share, refuse_ambiguous, unambiguous
from riskproofs.catalog.entry import find_entry, is_path, read_entry
from riskproofs.catalog.parameters import Assigned, as_number, located, merged
from riskproofs.errors import InputError
from riskproofs.laws.arms import Arm, Bernoulli, Finite
from riskproofs.laws.notation import parse_arm, split_arms
from riskproofs.laws.shape import single_arm_optimal
from riskproofs.laws.value import as_bernoullis
from riskproofs.verdicts import Verified, verified

MAX_HORIZON = 10**15  # counts stay exact as floats
MAX_ARMS = 10_000
MAX_CASES = MAX_CHECKPOINTS = 1_000
MAX_RUNS, MAX_SEED = 10**7, 2**128
MAX_COUNTS = 10**8  # runs × checkpoints × arms: what one case holds in memory
MAX_SMALL_SUPPORT = 30  # beyond it, a prior of one count on every value swamps the early data


def whole_number(given: object, least: int, most: int) -> int:
    """From 1000000, 1e6 or "1e6"."""
    number = None if isinstance(given, bool | list | dict) else as_number(given)
    if number is None or number.q != 1 or not least <= number <= most:
        raise InputError(f"give a whole number from {least} to {most:,}, not {given}")
    return int(number.p)


def _whole(least: int, most: int) -> Any:
    return BeforeValidator(lambda given: whole_number(given, least, most))


def _as_list(given: Any) -> list[Any]:
    found = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
    if not found:
        raise InputError("the list is empty")
    return found


Several = BeforeValidator(_as_list)


class Request(BaseModel):
    """The keys of an experiment file. A list of horizons or of a parameter's values is a sweep."""

    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    description: str | None = None
    functional: Any = None
    formula: str | None = None
    distortion: StrictBool = False
    parameters: dict[str, Annotated[list[Any], Several]] = {}
    arms: Any
    policies: Annotated[list[Any], Several] = [None]
    horizon: Annotated[list[Annotated[int, _whole(1, MAX_HORIZON)]], Several] = [10_000]
    runs: Annotated[int, _whole(1, MAX_RUNS)] = 100
    seed: Annotated[int, _whole(0, MAX_SEED)] = 0
    checkpoints: Annotated[int, _whole(1, MAX_CHECKPOINTS)] = 40


@dataclass(frozen=True)
class Case:
    """One policy, at one horizon and one value of each parameter."""

    name: str
    label: str
    problem: Problem
    policy: Policy
    source: str | None  # a digest of the code of a user's own policy
    checkpoints: np.ndarray

    @cached_property
    def told(self) -> dict[str, Any]:
        """A user's policy may rest on all that it is shown, and stated zeros are part of that."""
        if self.source is None:
            return self.policy.told()
        support = self.problem.support
        shown = np.array(self.problem.bounds) if support is None else support
        return self.policy.told() | {"rewards": digest(shown)}

    def identity(self) -> dict[str, Any]:
        return {
            "policy": self.name,
            "label": self.label,
            "source": self.source,
            "settings": self.policy.settings.model_dump(mode="json"),
            "functional": _meaning(self.problem.functional.functional),
            "horizon": self.problem.horizon,
            **({"told": self.told} if self.told else {}),
        }


def _meaning(functional: catalog.Functional) -> dict[str, Any]:
    """All that a functional's values depend on, on any arms."""
    return {
        "formula": functional.formula,
        "parameters": {name: str(value) for name, value in functional.values.items()},
        "distortion": functional.distortion,
        "definition": functional.definition,
        "terms": [_meaning(term.functional) for term in functional.terms],
    }


class Experiment:
    """Every policy is built here, so that infeasible settings are refused before any run."""

    def __init__(
        self, keys: Mapping[str, Any], folder: Path, allow_code: bool, declared: Collection[str]
    ) -> None:
        self._declared = declared  # the parameters of a file, which its formula need not use
        try:
            self.request = request = Request.model_validate(keys)
        except ValidationError as error:
            raise InputError(explain(error, Request)) from None
        self.arms = read_arms(request.arms, folder)
        sweeps = [request.horizon, request.policies, *request.parameters.values()]
        if (count := math.prod(map(len, sweeps))) > MAX_CASES:
            raise InputError(f"the sweeps make {count:,} cases; the limit is {MAX_CASES:,}")
        if (counts := request.runs * request.checkpoints * len(self.arms)) > MAX_COUNTS:
            raise InputError(
                f"runs × checkpoints × arms is {counts:,}, and the limit is {MAX_COUNTS:,}; "
                "ask for fewer checkpoints"
            )
        choices = [_Choice(given, folder, allow_code) for given in request.policies]
        labels = [choice.label for choice in choices]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise InputError(f"the policy {twice[0]} is there twice; give each its own `label`")
        self.cases: list[Case] = []
        for values in product(*request.parameters.values()):
            rho = self._functional(dict(zip(request.parameters, values, strict=True)), folder)
            for choice, horizon in product(choices, sorted(set(request.horizon))):
                problem = make_problem(rho, self.arms, horizon)
                self.cases.append(choice.case(problem, log_spaced(horizon, request.checkpoints)))

    def _functional(self, values: dict[str, Any], folder: Path) -> Verified:
        thing, formula = self.request.functional, self.request.formula
        if (thing is None) == (formula is None):
            raise InputError('give either functional = "ID or PATH" or formula = "FORMULA IN p"')
        if formula is not None:
            thing, values = catalog.from_formula(formula, values, self._declared), {}
        elif isinstance(thing, str) and is_path(thing):
            thing = read_entry(find_entry(str(folder / thing)))
        return _verified_as(thing, self.request.distortion, values)

    def identity(self) -> dict[str, Any]:
        """Two experiments give the same numbers if this, and the versions, are the same."""
        return {
            "arms": [arm.to_json() for arm in self.arms],
            "runs": self.request.runs,
            "seed": str(self.request.seed),
            "checkpoints": self.request.checkpoints,
            "cases": [case.identity() for case in self.cases],
        }


def _verified_as(thing: object, distortion: bool, values: Mapping[str, Any]) -> Verified:
    rho = verified(thing, parameters=values)
    rho.functional.require_every_chance("a policy")
    return verified(declared(rho.functional, True, {}), effort=rho.effort) if distortion else rho


class _Choice:
    """An item of `policies`: a name, a class, None for the default, or a table with settings."""

    def __init__(self, given: Any, folder: Path, allow_code: bool) -> None:
        self.settings = dict(given) if isinstance(given, Mapping) else {"name": given}
        wanted, label = self.settings.pop("name", None), self.settings.pop("label", None)
        self.found = None if wanted is None else find_policy(wanted, folder, allow_code)
        self.given_label = None if label is None else str(label)
        self.label = self._label(self.found.name if self.found else "the default")

    def _label(self, name: str) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in self.settings.items())
        return self.given_label or (f"{name} ({settings})" if settings else name)

    def case(self, problem: Problem, checkpoints: np.ndarray) -> Case:
        name, kind, source = self.found or find_policy(default_policy(problem))
        with located(name):
            policy = kind(problem, **self.settings)
        return Case(name, self._label(name), problem, policy, source, checkpoints)


def default_policy(problem: Problem) -> str:
    """A policy that seeks a single arm only where a single arm is proved optimal."""
    if problem.means is not None:
        return "rho-ts" if problem.functional.proved("dominant") else "mixture-ts"
    bounded = all(map(math.isfinite, problem.bounds))
    if not (bounded and single_arm_optimal(problem.functional)):
        return "mixture-ts"
    if problem.support is not None and problem.support.size <= MAX_SMALL_SUPPORT:
        return "rho-mts"
    # ρ-NPTS is published, and known to do well, with the largest reward as its start.
    return "rho-npts" if problem.functional.proved("nondecreasing") else "mixture-ts"


def read_arms(given: Any, folder: Path) -> tuple[Arm, ...]:
    if isinstance(given, Mapping) or not hasattr(given, "__len__"):
        raise InputError(f"arms: give a list, such as [0.4, 0.9], not {given}")
    specs = split_arms(given) if isinstance(given, str) else list(given)
    if not 1 <= len(specs) <= MAX_ARMS:
        raise InputError(f"arms: give 1 to {MAX_ARMS:,} arms, not {len(specs):,}")
    arms = []
    for number, spec in enumerate(specs, 1):
        with located(f"arm {number}"):
            if isinstance(spec, list | tuple):
                raise InputError(
                    "a list inside `arms` could be a set of arms to sweep over, or observed "
                    "rewards. For several sets of arms, run one experiment for each. For rewards "
                    "to resample, write { values = [...] }, or in Python Column([...])"
                )
            arms.append(parse_arm(spec, folder))
    return tuple(as_bernoullis(arms) or arms)  # the same law is played alike however it is written


def make_problem(functional: Verified, arms: tuple[Arm, ...], horizon: int) -> Problem:
    means = tuple(arm.p for arm in arms if isinstance(arm, Bernoulli))
    if len(means) == len(arms):
        return Problem(functional, arms, horizon, means)
    # Beside other arms, Ber(p) must give the rewards that any other spelling of it would.
    spelled = [Finite([0, 1], [1 - x.p, x.p]) if isinstance(x, Bernoulli) else x for x in arms]
    return Problem(functional, tuple(spelled), horizon, None)


def log_spaced(horizon: int, count: int) -> np.ndarray:
    """At most `count` rounds, from 1 to the horizon."""
    earlier = np.geomspace(1, horizon, count)[:-1].round().astype(np.int64)
    return np.unique([*earlier, horizon])


@unambiguous(lambda _name, functional, /, *_arms, **_keywords: [functional])
def make_policy(
    name: str | type[Policy],
    functional: object,
    /,
    arms: Any,
    *,
    horizon: object,
    seed: int | np.random.Generator | None = None,
    state: Mapping[str, Any] | None = None,
    distortion: bool = False,
    parameters: Assigned = None,
    **keywords: Any,
) -> Policy:
    """A policy to drive one decision at a time, with `select` and `update`.

    `arms` is the number of Bernoulli arms, or a list of arms, of which only the stated rewards are
    used. `state` is an earlier `to_json()`. `distortion=True` declares a formula a distortion h.
    A keyword is a setting of the policy, or else a parameter of the functional.
    """
    kind = policy_class(name) if isinstance(name, str) else name
    if parameters is None:
        refuse_ambiguous("make_policy", keywords.keys() & kind.Settings.model_fields, functional)
    others = {key: x for key, x in keywords.items() if key not in kind.Settings.model_fields}
    values = own_share(functional, others)
    settings = {key: x for key, x in keywords.items() if key not in values}
    if isinstance(arms, int | np.integer):
        with located("arms"):
            arms = [0.5] * whole_number(arms, 1, MAX_ARMS)
    with located("horizon"):
        rounds = whole_number(horizon, 1, MAX_HORIZON)
    rho = _verified_as(functional, distortion, merged(parameters, values))
    policy = kind(make_problem(rho, read_arms(arms, Path()), rounds), **settings)
    policy.start(seed)
    if state is not None:
        policy.load_json(state)
    return policy
