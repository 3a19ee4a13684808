"""Claims of the sources, recomputed by the prover, the analysis and the simulator.

Each function is named after a table of `assets/audit.toml`, which has the words. It returns the
numbers for them, and whether those numbers do contradict the printed claim.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from riskproofs.analysis.evaluate import evaluate
from riskproofs.analysis.kinf import kinf
from riskproofs.analysis.tail import tail
from riskproofs.bandits.experiments.records import CaseResult
from riskproofs.bandits.experiments.simulation import simulate
from riskproofs.bandits.policies.base import Policy
from riskproofs.catalog import from_formula
from riskproofs.catalog.variable import parse_condition_in_p
from riskproofs.laws.arms import Finite
from riskproofs.verdicts import Checked, check

_REALS = "(-oo, oo)"
PRINTED_C1 = math.exp(1 / 12) / (2 * math.pi)
PRINTED_C2 = math.sqrt(2 * math.pi / 2.13)


class Recomputed(NamedTuple):
    confirmed: bool
    numbers: dict[str, float]


def _outcome(confirmed: bool, **numbers: Any) -> Recomputed:
    return Recomputed(bool(confirmed), {name: float(x) for name, x in numbers.items()})


def _run(formula: str, arms: object, policy: object, horizon: int, runs: int) -> CaseResult:
    keys: dict[str, Any] = {"policy": policy, "horizon": horizon, "runs": runs, "checkpoints": 1}
    return simulate(formula, arms, seed=1, jobs=1, **keys).results[0]


class PrintedUpdate(Policy):
    """Thompson sampling in which every pull adds 1 to α."""

    def reset(self) -> None:
        self.alpha = [1] * self.problem.n_arms

    def select(self) -> int:
        draws = [self.rng.beta(alpha, 1) for alpha in self.alpha]
        return draws.index(max(draws))

    def update(self, arm: int, reward: float) -> None:
        self.alpha[arm] += 1


def update() -> Recomputed:
    printed, right = (_run("p", [0.1, 0.9], x, 500, 60).regret for x in (PrintedUpdate, "rho-ts"))
    return _outcome(printed.mean > 20 * right.mean, printed=printed.mean, right=right.mean)


def endpoints() -> Recomputed:
    value = kinf("p", 0, "1/2").strict.value
    return _outcome(value > 0, value=value)


def upper_constant() -> Recomputed:
    found = tail("p", 1, 1, "3/4")
    printed = PRINTED_C1 * math.sqrt(2) * found.upper_bound
    numbers = {"probability": found.probability, "printed": printed, "right": found.upper_bound}
    return _outcome(printed < found.probability <= found.upper_bound, **numbers)


def strictness() -> Recomputed:
    strict, found = kinf("Min(2*p, 1)", "1/2", 1).strict.value, tail("Min(2*p, 1)", 1, 1, 1)
    printed = PRINTED_C1 * math.sqrt(2) * math.exp(-2 * strict)
    numbers = {"probability": found.probability, "printed": printed, "right": found.upper_bound}
    return _outcome(printed < found.probability <= found.upper_bound, **numbers)


def lower_tail() -> Recomputed:
    found = tail("p", 10, 10, "0.9")
    printed, below = PRINTED_C1 * math.sqrt(20) * found.upper_bound, found.below
    numbers = {"probability": below.probability, "factor": found.upper_bound}
    holds = printed < below.probability <= below.upper_bound
    return _outcome(holds, right=below.upper_bound, **numbers)


def lower_constant() -> Recomputed:
    found = tail("p", 1, 1, "1/2")
    printed = PRINTED_C2 / 2 * found.upper_bound
    numbers = {"probability": found.probability, "printed": printed, "right": found.lower_bound}
    return _outcome(found.lower_bound <= found.probability < printed, **numbers)


def sums() -> Recomputed:
    first, second = "Min(4*p, 1)", "-p*(1 - p)"
    valleys = all(check(term).pivot.verdict == "proved" for term in (first, second))
    total = check(f"{first} {second}")
    values = (evaluate(total.functional, p, distortion=True) for p in (0, 0.25, 0.5))
    numbers = dict(zip(("left", "middle", "right"), values, strict=True))
    return _outcome(valleys and total.dominant.verdict == "refuted", **numbers)


def quadratics() -> Recomputed:
    family = from_formula("a*p**2 + b*p + c", {"a": "(-oo, 0)", "b": _REALS, "c": _REALS})
    exactly = parse_condition_in_p("(b <= 0) | (b >= -2*a)", family.parameters)
    region = check(replace(family, expect={"dominant": exactly})).expectations["dominant"]
    gini = family.fixed(a=-1, b=1, c=0)
    refuted = check(gini).dominant.verdict == "refuted"
    return _outcome(refuted and region.outcome == "met", peak=evaluate(gini, 0.5, distortion=True))


def rescaling() -> Recomputed:
    before, after = (kinf("p", p, r).nonstrict.value for p, r in (("0.4", "0.8"), ("1/2", 1)))
    return _outcome(before != after, before=before, after=after)


def convexity() -> Recomputed:
    formula = "Piecewise((1, Eq(p, 0)), (p, True))"
    found = check(formula)
    short, long = (_run(formula, [0, 0.5], "rho-ts", t, 20).regret.mean for t in (1000, 10_000))
    shape = found.convex.verdict == "proved" and found.continuous.verdict == "refuted"
    return _outcome(shape and long > 9 * short, short=short, long=long)


def band() -> Recomputed:
    found = _run("p", [f"{9 + 8 * i}/90" for i in range(10)], "rho-ts", 10_000, 100)
    asymptote = (found.checkpoints.asymptote or [math.nan])[-1]
    ratio, spread = found.regret.mean / asymptote, found.regret.std / asymptote
    return _outcome(ratio + spread < 1, ratio=ratio, spread=spread)


def sign() -> Recomputed:
    arm = Finite([-1])
    right = evaluate("p", arm, distortion=True)
    # The printed integrals are the means of the negative part and of the positive part.
    parts = (Finite([max(side * x, 0) for x in arm.law]) for side in (-1, 1))
    printed = sum(evaluate("p", part, distortion=True) for part in parts)
    return _outcome(printed != right, printed=printed, right=right)


def commit() -> Recomputed:
    horizon, each, weights = 100, 10, (1, 0, 0)
    printed = [max(each, math.floor(horizon * weight)) for weight in weights[:-1]]
    printed.append(horizon - sum(printed))
    policy = {"name": "rs-etc-m", "exploration": 3 * each}
    right = _run("p", [1, 0, 0], policy, horizon, 1).pulls
    numbers = dict(zip("abcxyz", [*printed, *right], strict=True))
    return _outcome(min(printed) < 0 <= min(right) and sum(right) == horizon, **numbers)


def bonus() -> Recomputed:
    def play(scale: float, horizon: int, runs: int) -> CaseResult:
        policy = {"name": "rs-ucb-m", "epsilon": 0.05, "zeta": 0.05, "L": 1, "q": 1}
        return _run("p*(1 - p)", [0.4, 0.9], policy | {"bonus_scale": scale}, horizon, runs)

    runs = {
        "short": play(1, 10**4, 10),
        "long": play(1, 10**6, 1),
        "scaled": play(1e-3, 10**4, 100),
    }
    numbers = {name: x.mixture_regret.mean for name, x in runs.items() if x.mixture_regret}
    single = (runs["short"].best_value or math.nan) - max(runs["short"].values)
    return _outcome(numbers["scaled"] < single < numbers["long"], single=single, **numbers)


def example(formula: str, parameters: dict[str, str], where: str | None) -> Checked:
    """One of the post's Examples 2 and 3, over the whole range of its parameters."""
    family = from_formula(formula, parameters)
    if where:
        family = replace(family, where=where, where_tree=parse_condition_in_p(where, parameters))
    return check(family)
