"""Play and regret where floats overflow or cancel."""

import math

import numpy as np
import pytest
from scipy import stats

from riskproofs import InputError, functional, make_policy, simulate
from riskproofs.catalog import builtin_ids
from riskproofs.laws.arms import Finite

POLICIES = [
    "rho-mts",
    "rho-npts",
    "mixture-ts",
    {"name": "rs-etc-m", "epsilon": 0.25},
    {"name": "rs-ucb-m", "epsilon": 0.25, "zeta": 0.05, "q": 1, "L": 0},
]


def play(thing, arms, policy, horizon=300, runs=2, **parameters):
    options = {"horizon": horizon, "runs": runs, "seed": 1, "jobs": 1, "checkpoints": 1}
    return simulate(thing, arms, policy=policy, **options, **parameters).results[0]


def coins(shift=0, scale=1):
    return [Finite([shift, shift + scale * step]) for step in (4, 2)]


def defined(folder, formula, definition):
    (folder / "mine.toml").write_text(f'formula = "{formula}"\ndefinition = "{definition}"')
    return functional(folder / "mine.toml")


def assert_same_play(result, expected, scale=1):
    assert result.pulls == expected.pulls
    for name in ("regret", "mixture_regret"):
        found, wanted = getattr(result, name).mean / scale, getattr(expected, name).mean
        assert found == pytest.approx(wanted, rel=1e-6, abs=1e-9)


def test_a_shift_of_a_billion_does_not_hide_the_steadier_arm():
    arms = "{1e9: 1/2, 1000000001: 1/2}, {1e9: 1/2, 1000000004: 1/2}"
    result = play("negative-variance", arms, None, 2000, 5)
    plain = play("negative-variance", "{0: 1/2, 1: 1/2}, {0: 1/2, 4: 1/2}", None, 2000, 5)
    assert result.pulls[0] > 1950
    assert_same_play(result, plain)


@pytest.mark.parametrize("policy", POLICIES, ids=str)
@pytest.mark.parametrize(
    "name", ["negative-variance", "mean-variance", "entropic", "esscher", "gini", "cvar-lower"]
)
def test_a_shift_does_not_change_play(name, policy):
    assert_same_play(play(name, coins(10**9), policy), play(name, coins(), policy))


@pytest.mark.parametrize("policy", POLICIES, ids=str)
@pytest.mark.parametrize(("name", "degree"), [("negative-variance", 2), ("wang", 1), ("gini", 1)])
def test_a_scale_does_not_change_play(name, degree, policy):
    plain = play(name, coins(), policy)
    for scale in (2.0**-30, 2.0**60):
        assert_same_play(play(name, coins(scale=scale), policy), plain, scale**degree)


@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_a_raw_variance_plays_as_the_variance(tmp_path, policy):
    mine = defined(tmp_path, "p**2 - p", "E(X)**2 - E(X**2)")
    assert_same_play(play(mine, coins(10**9), policy), play("negative-variance", coins(), policy))


@pytest.mark.parametrize("policy", POLICIES, ids=str)
@pytest.mark.parametrize(
    ("thing", "parameters"),
    [
        ("entropic", {"theta": -710}),
        ("entropic", {"theta": "1e-15"}),
        ("p**1000", {}),
        ("p**5000", {}),
        ("1 - (1 - p)**1000", {}),
        ("1e30 + p", {}),
    ],
)
def test_an_increasing_formula_plays_as_the_mean(thing, parameters, policy):
    result = play(thing, [0.3, 0.6], policy, **parameters)
    assert result.pulls == play("p", [0.3, 0.6], policy).pulls
    assert result.pulls[0] < 100


@pytest.mark.parametrize("theta", [-710, -715, -1000])
def test_ucb_plays_alike_once_its_constant_overflows(theta):
    def pulls(theta):
        rho = functional("entropic", theta=theta)
        return make_policy("rs-ucb-m", rho, [0.6, 0.3], horizon=99, seed=0).run(np.arange(1, 100))

    assert (pulls(theta) == pulls(-700)).all()


def test_the_worse_arm_is_seldom_pulled_at_an_overflowing_theta():
    for policy in ("rho-mts", "rho-npts", "rs-etc-m", "rs-ucb-m"):
        pulls = [play("entropic", [0.6, 0.3], policy, 1000, theta=t).pulls for t in (-700, -710)]
        assert pulls[1] == pytest.approx(pulls[0], abs=2)


@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_underflow_and_overflow_on_general_arms(tmp_path, policy):
    arms = "{2000: 0.8, 2001: 0.2}, {2000: 0.55, 2001: 0.45}"
    utility = defined(tmp_path, "-1 + p - p*exp(-1)", "-E(exp(-X))")
    assert play(utility, arms, policy, runs=1).pulls[1] > 200
    (tmp_path / "power.toml").write_text('formula = "p**1000"\ndistortion = true')
    assert play(tmp_path / "power.toml", arms, policy, runs=1).pulls[1] > 200


def test_steering_sees_across_a_valley_whose_sides_underflow():
    assert play("(2*p - 1)**2000", [0.45, 0.75], "mixture-ts", runs=5).pulls[1] > 200


def test_gaps_are_those_of_exact_values():
    arms = "{5: 0.4, 6: 0.6}, {5: 0.5, 6: 0.5}"
    result = play("dual-power", arms, "uniform", gamma=1000)
    assert result.pulls[1] * (2.0**-1000 - 0.4**1000) == pytest.approx(result.regret.mean, 1e-13, 0)
    shifted = play("entropic", coins(10**12), "uniform", theta=1)
    gap = math.log((1 + math.exp(-2)) / (1 + math.exp(-4)))
    assert shifted.regret.mean == pytest.approx(gap * shifted.pulls[1], rel=1e-13)


@pytest.mark.parametrize("name", ["rho-mts", "rho-npts", "mixture-ts", "rs-etc-m"])
def test_an_infinite_value_does_not_decide_a_pull(tmp_path, name):
    mine = defined(tmp_path, "(1 + p)/2", "E(1/(2 - X))")
    arms = "{2: 1/2, 0: 1/2}, {3: 1}"
    with pytest.raises(InputError, match="no value on the rewards|is infinite"):
        make_policy(name, mine, arms, horizon=200, seed=0).run(np.array([200]))


@pytest.mark.parametrize("policy", [None, *POLICIES], ids=str)
def test_a_law_has_one_play_however_it_is_written(policy):
    expected = play("gini", [0.4, 0.9], policy)
    for arms in ("{0: 0.6, 1: 0.4}, ber(0.9)", "bernoulli(0.4), binom(1, 0.9)"):
        assert_same_play(play("gini", arms, policy), expected)
    other = "{0: 1/2, 2: 1/2}"
    expected = play("gini", [0.4, other], policy)
    assert_same_play(play("gini", ["{0: 0.6, 1: 0.4}", other], policy), expected)
    expected = play("gini", ["{0: 1/4, 1: 1/2, 2: 1/4}", other], policy)
    for arm in (stats.binom(2, 0.5), np.array([2, 1, 0, 1])):
        assert_same_play(play("gini", [arm, other], policy), expected)


@pytest.mark.parametrize("name", [x for x in builtin_ids() if functional(x).distortion])
def test_no_distortion_s_play_moves_with_a_shift_or_a_scale(name):
    def pulls(arms):
        policy = make_policy("rho-mts", name, arms, horizon=100, seed=0)
        return policy.run(np.array([100])).tolist()

    assert pulls(coins(10**9)) == pulls(coins()) == pulls(coins(scale=2.0**-30))


def test_mixture_regret_keeps_its_digits_beside_a_large_constant():
    results = [play(f"{constant} + p*(1 - p)", [0.4, 0.9], "uniform") for constant in (0, 10**15)]
    assert_same_play(*results)
    assert results[0].mixture_regret.mean > 0.01
