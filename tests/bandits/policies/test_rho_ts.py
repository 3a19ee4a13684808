"""Decisions of ρ-TS: ties, rounding, compiled values, and driving it by hand."""

import json
import math
import pickle

import mpmath as mp
import numpy as np
import pytest

import riskproofs
from riskproofs import InputError
from riskproofs.bandits.engines import skipping
from riskproofs.bandits.engines.rho import compile_rho, rho_with_error

PHI_INV = lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1)  # noqa: E731


@pytest.mark.parametrize(
    ("formula", "reference"),
    [
        ("1/3", lambda p: mp.mpf(1) / 3),
        ("Phi(Phi_inv(p) + 1/2)", lambda p: mp.ncdf(PHI_INV(p) + 0.5)),
        ("1 - (1 - p)**(7/2)", lambda p: 1 - (1 - p) ** 3.5),
        ("sqrt(p)*(1 - log(p)/2)", lambda p: mp.sqrt(p) * (1 - mp.log(p) / 2)),
        ("betainc_regularized(1/2, 5/2, 0, p)", lambda p: mp.betainc(0.5, 2.5, 0, p, True)),
        ("Piecewise((p, p < 1/3), (1 - p, True))", lambda p: p if 3 * p < 1 else 1 - p),
        (
            "tanh(p) + erf(p) + atan(p) + sin(p)",
            lambda p: mp.tanh(p) + mp.erf(p) + mp.atan(p) + mp.sin(p),
        ),
        (
            "Abs(p - 1/2)**3 + Max(p - 1/2, Min(p, 1/20))",
            lambda p: abs(p - 0.5) ** 3 + max(p - 0.5, min(p, mp.mpf(1) / 20)),
        ),
        ("Integral(exp(-t**3), (t, 0, p))", lambda p: mp.quad(lambda t: mp.exp(-(t**3)), [0, p])),
    ],
)
def test_compiled_values_are_within_their_stated_error(formula, reference):
    rho = pickle.loads(pickle.dumps(compile_rho(riskproofs.verified(formula))))
    for p in [1e-9, *np.random.default_rng(0).random(12), 1 - 1e-9]:
        value, error = rho_with_error(rho.program, p)
        with mp.workdps(40):
            assert abs(value - reference(mp.mpf(p))) <= error < 1e-6


def test_compiled_ends_take_their_limits():
    rho = compile_rho(riskproofs.verified("2 + p*log(p)"))
    assert (rho(0), rho(1)) == (2, 2)


def final_pulls(formula, arms, horizon, **keys):
    return (
        riskproofs.simulate(formula, arms, policy="rho-ts", horizon=horizon, runs=20, **keys)
        .results[0]
        .pulls
    )


@pytest.mark.parametrize("formula", ["Phi(Phi_inv(p) + 8)", "lookback", "1 + p**200"])
def test_an_increasing_functional_pulls_as_the_mean_does_though_it_is_flat_in_floats(formula):
    arms = [0.2, 0.7, 0.99, 1]
    assert final_pulls(formula, arms, 1e10) == final_pulls("p", arms, 1e10)


def test_a_valley_that_is_flat_in_floats_is_decided_by_balls():
    step = {"name": "rho-ts", "method": "step"}
    flat, plain = (
        riskproofs.simulate(f, [0.35, 0.6, 0.75], policy=step, horizon=150, runs=4).results[0].pulls
        for f in ("1 + (p - 1/2)**40", "(p - 1/2)**2")
    )
    assert flat == plain


def test_ties_are_uniform():
    policy = riskproofs.make_policy("rho-ts", "Min(2*p, 1)", 4, horizon=10, seed=0)
    policy.arms["alpha"], policy.arms["beta"] = [9e5, 7e5, 6e5, 3e5], [1e5, 3e5, 4e5, 7e5]
    counts = np.bincount([policy.select() for _ in range(6000)], minlength=4)
    assert counts[3] == 0
    assert abs(counts[:3] - 2000).max() < 4 * math.sqrt(6000 * 2 / 9)


@pytest.mark.parametrize("formula", ["p", "(p - 2/5)**2", "Min(2*p, 1)"])
def test_select_and_update_make_the_decisions_of_the_compiled_run(formula):
    means, pulls = [0.1, 0.6, 0.7], [0, 0, 0]
    policy = riskproofs.make_policy("rho-ts", formula, means, horizon=400, seed=5, method="step")
    compiled = policy.run(np.array([400]))[0].tolist()
    policy.start(5)
    for _ in range(400):
        arm = policy.select()
        pulls[arm] += 1
        policy.update(arm, float(policy.rng.random() < means[arm]))
    assert pulls == compiled


def drive(policy, rewards):
    arms = []
    for reward in rewards:
        arms.append(policy.select())
        policy.update(arms[-1], reward)
    return arms


@pytest.mark.parametrize("name", ["rho-ts", "uniform"])
def test_a_saved_state_carries_on_with_the_same_decisions(name):
    rewards = np.random.default_rng(0).integers(2, size=100).tolist()
    policy = riskproofs.make_policy(name, "cvar", 3, horizon=1000, seed=1)
    drive(policy, rewards)
    # Many JSON readers hold every number as a float.
    saved = json.loads(json.dumps(policy.to_json()), parse_int=lambda x: int(float(x)))
    again = riskproofs.make_policy(name, "cvar", 3, horizon=1000, state=saved)
    assert drive(again, rewards) == drive(policy, rewards)


def test_bad_states_and_updates_are_refused():
    policy = riskproofs.make_policy("rho-ts", "p", 2, horizon=10)
    saved = policy.to_json()
    with pytest.raises(InputError, match="formula = p, not p\\*\\*2"):
        riskproofs.make_policy("rho-ts", "p**2", 2, horizon=10, state=saved)
    for state in ({}, saved["state"] | {"alpha": [1]}, saved["state"] | {"beta": [1, -1]}):
        with pytest.raises(InputError, match="damaged"):
            policy.load_json(saved | {"state": state})
    with pytest.raises(InputError, match="gives 0 or 1"):
        policy.update(0, 0.5)
    with pytest.raises(InputError, match="no arm -1"):
        policy.update(-1, 1)


def test_a_new_formula_compiles_nothing():
    for formula in ("p", "(p - 1/3)**2", "Phi(p) - 3*p**2/8"):
        final_pulls(formula, [0.1, 0.9], 100)
    assert len(skipping.advance.signatures) == 1
