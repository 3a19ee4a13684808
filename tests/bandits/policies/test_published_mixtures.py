"""RS-ETC-M and RS-UCB-M, decision for decision against the talk's formulas written out."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from riskproofs import catalog
from riskproofs.bandits.experiments.experiment import make_policy
from riskproofs.errors import InputError

BERNOULLI = {
    "p*(1-p)": lambda p: p * (1 - p),
    "sqrt(p) - p": lambda p: np.sqrt(p) - p,
    "Min(p, 1-p)": lambda p: np.minimum(p, 1 - p),
    "Min(3*p, 1, 3-3*p)": lambda p: np.minimum(np.minimum(3 * p, 1), 3 - 3 * p),
    "p**2*(1-p)": lambda p: p**2 * (1 - p),
    "1 - p*(1-p)": lambda p: 1 - p * (1 - p),
    "p/9 - (p-1/4)**2*(p-3/4)**2*20": lambda p: p / 9 - (p - 0.25) ** 2 * (p - 0.75) ** 2 * 20,
    "Piecewise((p, p < 1/sqrt(3)), (p/4, True))": lambda p: np.where(p < 3**-0.5, p, p / 4),
}


def distorted(h):
    """∫ h(1 − F) on increasing values x, for rows of masses."""

    def value(x, masses):
        above = np.cumsum(masses[:, ::-1], axis=1)[:, ::-1].clip(0, 1)
        return x[0] * h(np.ones(1)) + h(above[:, 1:]) @ np.diff(x)

    return value


def mean_variance_and_cvar(x, masses):
    mean, cvar = masses @ x, distorted(lambda u: np.minimum(20 * u, 1))(x, masses)
    return mean / 2 - (masses @ x**2 - mean**2) + cvar


def absolute_deviation(x, masses):
    return (masses * abs(x - (masses @ x)[:, None])).sum(axis=1)


def on_bernoulli(formula):
    return lambda x, masses: BERNOULLI[formula]((masses @ x).clip(0, 1))


def simplex(k, n):
    """In lexicographic order."""
    return np.array([(*a, n - sum(a)) for a in product(range(n + 1), repeat=k - 1) if sum(a) <= n])


def first_best(utility, samples, grid, bonus=0):
    x = np.unique(np.concatenate(samples))
    laws = [np.bincount(np.searchsorted(x, s), minlength=x.size) / len(s) for s in samples]
    index = utility(x, grid / grid[0].sum() @ np.array(laws)) + bonus
    return grid[np.argmax(index >= index.max() - 1e-12)]


def literal_ucb(utility, rewards, horizon, n, each, q, L, bonus_scale, tracking):
    k, grid = len(rewards), simplex(len(rewards), n)
    tau = np.zeros(k, int)
    for t in range(horizon):
        arm = t % k
        if t >= k * each:
            width = 16 * (math.sqrt(2 * math.e * math.log(horizon)) + 32) / np.sqrt(tau)
            bonus = bonus_scale * L * ((grid / n * width) ** q).sum(axis=1)
            alpha = first_best(utility, [rewards[i][: tau[i]] for i in range(k)], grid, bonus)
            arm = np.argmax((horizon if tracking == "horizon" else t) * alpha - n * tau)
        yield arm
        tau[arm] += 1


def literal_etc(utility, rewards, horizon, n, each):
    alpha = first_best(utility, [r[:each] for r in rewards], simplex(len(rewards), n))
    wanted = [max(horizon * Fraction(int(a), n) - each, 0) for a in alpha]
    shares = [(horizon - len(rewards) * each) * w / sum(wanted) for w in wanted]
    counts = [each + math.floor(share) for share in shares]
    for i in sorted(range(len(shares)), key=lambda i: -(shares[i] % 1))[: horizon - sum(counts)]:
        counts[i] += 1
    return counts


def rewards_of(policy, seed):
    rng = np.random.default_rng(seed)
    return [arm.sample(rng, policy.problem.horizon) for arm in policy.problem.arms]


def drive(policy, rewards):
    streams, arms = [iter(r) for r in rewards], []
    for _ in range(policy.problem.horizon):
        arms.append(policy.select())
        policy.update(arms[-1], next(streams[arms[-1]]))
    return arms


def check_ucb(functional, utility, arms, horizon, n, each, seed, noise=None, **settings):
    grid = {"epsilon": f"1/{n}", "zeta": f"{each}/{horizon}"}
    policy = make_policy("rs-ucb-m", functional, arms, horizon=horizon, **grid, **settings)
    if noise:
        policy.utility.arrays = policy.utility.arrays._replace(noise=noise, height=0.0)
    rewards = rewards_of(policy, seed)
    expected = list(literal_ucb(utility, rewards, horizon, n, each, **settings))
    assert drive(policy, rewards) == expected, (arms, n, settings)


@pytest.mark.parametrize("formula", BERNOULLI)
def test_ucb_makes_the_literal_decisions_on_bernoulli_arms(formula):
    rng = np.random.default_rng(len(formula))
    for (k, n), scale in product([(2, 100), (3, 40), (4, 12), (5, 9), (6, 5)], [0, 1e-3, 1]):
        settings = {"q": rng.choice([1, 0.5]), "L": 1.5, "bonus_scale": scale}
        settings["tracking"] = str(rng.choice(["horizon", "running"]))
        arms = (rng.integers(11, size=k) / 10).tolist()
        functional = catalog.from_formula(formula, {})
        check_ucb(functional, on_bernoulli(formula), arms, 120, n, 4, k, **settings)


def test_ties_are_measured_from_the_best_point_whatever_the_order_of_search():
    """On a plateau, this bonus spreads the indices over a few times a tolerance of 1e-12."""
    formula = "Min(3*p, 1, 3-3*p)"
    for seed in range(4):
        settings = {"q": 1, "L": 1, "bonus_scale": 10.0 ** (-13 + seed / 2), "tracking": "running"}
        functional, utility = catalog.from_formula(formula, {}), on_bernoulli(formula)
        check_ucb(functional, utility, [0.45, 0.5, 0.55], 150, 40, 5, seed, noise=1e-12, **settings)


def test_entropic_risk_does_not_underflow_on_rewards_in_money():
    def entropic(x, masses):
        return np.array([-logsumexp(-x[row > 0], b=row[row > 0]) for row in masses])

    settings = {"q": 0.5, "L": 1, "bonus_scale": 30, "tracking": "running"}
    functional = catalog.functional("entropic", theta=1)
    check_ucb(functional, entropic, "norm(5000, 900), norm(6000, 900)", 50, 10, 2, 0, **settings)


@pytest.fixture
def deviation(tmp_path):
    entry = tmp_path / "deviation.toml"
    entry.write_text('formula = "2*p*(1-p)"\ndefinition = "E(Abs(X - E(X)))"\n')
    return entry


@pytest.mark.parametrize(
    "arms", ["beta(1,3), norm(-1,1), {0: 1/4, 2: 3/4}", "{1: 1}, {0: 3/4, 2: 1/4}, 0.5"]
)
@pytest.mark.parametrize(
    ("functional", "utility"),
    [
        ("gini", distorted(lambda u: u * (1 - u))),
        ("right-tail-deviation", distorted(lambda u: np.sqrt(u) - u)),
        ("mean", distorted(lambda u: u)),
        ("blend-mean-variance-cvar", mean_variance_and_cvar),
        (None, absolute_deviation),
    ],
)
def test_ucb_makes_the_literal_decisions_on_general_arms(functional, utility, arms, deviation):
    for q, scale in [(1, 1e-3), (0.5, 1e-2)]:
        settings = {"q": q, "L": 1, "bonus_scale": scale, "tracking": "running"}
        check_ucb(functional or deviation, utility, arms, 90, 15, 3, 1, **settings)


@pytest.mark.parametrize("formula", BERNOULLI)
def test_etc_commits_to_the_literal_counts(formula):
    rng = np.random.default_rng(len(formula))
    for (k, n), seed in product([(2, 100), (3, 50), (4, 20), (5, 10)], range(3)):
        arms, functional = rng.random(k).tolist(), catalog.from_formula(formula, {})
        settings = {"epsilon": 1 / n, "exploration": 12 * k - 1}
        policy = make_policy("rs-etc-m", functional, arms, horizon=157, **settings)
        rewards = rewards_of(policy, seed)
        pulled = drive(policy, rewards)
        assert pulled[: 12 * k] == [*range(k)] * 12
        assert np.bincount(pulled).tolist() == literal_etc(
            on_bernoulli(formula), rewards, 157, n, 12
        )


def test_etc_on_general_arms():
    arms = "beta(1,3), norm(1,1), {0: 1/4, 2: 3/4}"
    policy = make_policy("rs-etc-m", "gini", arms, horizon=300, exploration=60)
    rewards = rewards_of(policy, 0)
    expected = literal_etc(distorted(lambda u: u * (1 - u)), rewards, 300, 100, 20)
    assert np.bincount(drive(policy, rewards)).tolist() == expected


def test_etc_never_commits_to_a_negative_count():
    """As printed, the counts here would be (100, 10, −10)."""
    policy = make_policy("rs-etc-m", "mean", [1, 0, 0], horizon=100, exploration=30)
    assert policy.run(np.array([100])).tolist() == [[80, 10, 10]]


def test_a_whole_etc_run_has_the_counts_of_single_decisions():
    arms = "{0: 1}, {1: 1}, {3: 1}"
    whole, stepped = (
        make_policy("rs-etc-m", "right-tail-deviation", arms, horizon=211) for _ in "ab"
    )
    pulled = drive(stepped, rewards_of(stepped, 0))
    assert whole.run(np.arange(1, 212)).tolist() == np.eye(3)[pulled].cumsum(axis=0).tolist()


def test_etc_reaches_a_horizon_of_a_trillion():
    policy = make_policy("rs-etc-m", "gini", [0.4, 0.9], horizon=10**12, seed=0)
    assert policy.run(np.array([10**12]))[0] / 1e12 == pytest.approx([0.8, 0.2], abs=1e-4)


def test_the_holder_pair_defaults_to_the_certified_one():
    policy = make_policy("rs-ucb-m", "right-tail-deviation", 2, horizon=100)
    assert (policy.q, policy.L) == tuple(map(float, policy.problem.functional.holder))
    assert policy.q <= 0.5


@pytest.mark.parametrize(
    ("name", "functional", "arms", "settings", "message"),
    [
        ("rs-ucb-m", "gini", 3, {"zeta": 0.34}, "3·34 = 102 rounds, and the horizon is 100"),
        ("rs-etc-m", "gini", 3, {"exploration": 100}, "3·34 = 102 rounds"),
        ("rs-ucb-m", "gini", 10, {"epsilon": 0.01}, "4,263,421,511,271 mixtures"),
        ("rs-etc-m", "gini", 2, {"epsilon": 0.3}, "1 over a whole number"),
        ("rs-ucb-m", "gini", 2, {"epsilon": 0}, "epsilon"),
        ("rs-ucb-m", "gini", 2, {"q": 2}, "q: "),
        ("rs-ucb-m", "gini", 2, {"tracking": "soon"}, "'horizon' or 'running'"),
        ("rs-ucb-m", "right-tail-deviation", 2, {"q": 1}, "give L as well"),
        ("rs-ucb-m", "value-at-risk", 2, {}, "needs the settings q and L"),
    ],
)
def test_infeasible_settings_are_refused(name, functional, arms, settings, message):
    with pytest.raises(InputError, match=message):
        make_policy(name, functional, arms, horizon=100, **settings)
