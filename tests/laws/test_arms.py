import pickle
import subprocess
import sys

import numpy as np
import pytest
from flint import fmpq
from scipy import stats

from riskproofs import evaluate, simulate
from riskproofs.errors import InputError
from riskproofs.laws.arms import Column
from riskproofs.laws.notation import parse_arm, parse_arms, split_arms

LAWS = [  # a written arm, its mean, bounds and support
    (0.4, 0.4, (0, 1), [0, 1]),
    ("1/4", 0.25, (0, 1), [0, 1]),
    ("Bernoulli(1)", 1, (0, 1), [0, 1]),
    ({"p": "1/4"}, 0.25, (0, 1), [0, 1]),
    ("{2: 3/4, -1: 0.25}", 1.25, (-1, 2), [-1, 2]),
    ({"values": [1, 1, 4]}, 2, (1, 4), [1, 4]),
    ({"values": [0, 3, 9], "probabilities": [1 / 3, 2 / 3, 0]}, 2, (0, 3), [0, 3]),
    ("beta(1, 3)", 0.25, (0, 1), None),
    ("uniform(loc=-1, scale=1/2)", -0.75, (-1, -0.5), None),
    ({"distribution": "norm", "loc": 2}, 2, (-np.inf, np.inf), None),
    ("binom(2, 0.25)", 0.5, (0, 2), [0, 1, 2]),
    ("poisson(3)", 3, (0, np.inf), None),
    (stats.expon(), 1, (0, np.inf), None),
    (stats.Normal(mu=1, sigma=2), 1, (-np.inf, np.inf), None),
    (stats.rv_discrete(values=([1, 2.5], [0.5, 0.5])), 1.75, (1, 2.5), [1, 2.5]),
    ([3, 1, 1, 3], 2, (1, 3), [1, 3]),
]


@pytest.mark.parametrize(("spec", "mean", "bounds", "support"), LAWS)
def test_an_arm_samples_its_law_after_pickling(spec, mean, bounds, support):
    arm = pickle.loads(pickle.dumps(parse_arm(spec)))
    rewards = arm.sample(np.random.default_rng(1), 20_000)
    assert abs(rewards.mean() - mean) <= 4 * rewards.std() / 20_000**0.5
    assert (rewards == arm.sample(np.random.default_rng(1), 20_000)).all()
    assert arm.bounds == bounds
    assert (None if arm.support is None else arm.support.tolist()) == support
    assert arm.to_json() == parse_arm(spec).to_json()


def test_decimals_are_exact():
    assert parse_arm(0.1).p == parse_arm("0.1").p == fmpq(1, 10)


def test_a_list_splits_outside_brackets():
    assert split_arms("0.4, beta(1, 3),{0: 0.5, 1: 0.5}") == [
        "0.4",
        "beta(1, 3)",
        "{0: 0.5, 1: 0.5}",
    ]


def test_a_description_changes_with_the_law(tmp_path):
    def described(last):
        (tmp_path / "x.csv").write_text(f"a,b\n1,2\n3,{last}\n")
        assert parse_arm("x.csv:b", tmp_path).support.tolist() == [2, last]
        return parse_arm({"data": "x.csv", "column": "b"}, tmp_path).to_json()

    assert described(4) == described(4) != described(5)
    first, second = (stats.rv_histogram(([1, n], [0, 1, 2])) for n in (1, 2))
    assert parse_arm(first).to_json() != parse_arm(second).to_json()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.5", r"probability in \[0, 1\]"),
        ("0.4,,0.5", "empty item"),
        ("beta(1, 3", "brackets"),
        ("beta(1)", r"beta\(a, b, loc=0, scale=1\)"),
        ("beta(-1, 2)", "outside the distribution's range"),
        ("normal(0, 1)", "did you mean norm"),
        ("norm(loc=1, loc=2)", "twice"),
        ("{0: 0.5, 1: 0.4}", "add up to 0.9"),
        ("{0: 2, 1: -1}", "negative"),
        ("{0, 1}", "VALUE: PROBABILITY"),
        ("ttest_ind(1, 2)", "no distribution"),
        ("__import__('os')", "not an arm"),
        ("absent.csv:a", "cannot read"),
    ],
)
def test_a_bad_arm_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        parse_arms(text)


@pytest.mark.parametrize("values", [[], [1, float("nan")], [[1, 2]], ["a"]])
def test_a_column_holds_finite_numbers(values):
    with pytest.raises(InputError):
        Column(values)


def test_plain_arms_do_not_import_scipy():
    code = (
        "import sys; from riskproofs.laws.notation import parse_arms;"
        "parse_arms('0.4, ber(0.1), {1: 1}'); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("spec", "label", "stored"),
    [
        ("gamma(2, 1000)", "gamma(a=2, loc=1000)", "gamma(2, 1000)"),
        ("beta(1, 3)", "beta(a=1, b=3)", "beta(1, 3)"),
        ("norm(scale=2, loc=1)", "norm(loc=1, scale=2)", "norm(scale=2, loc=1)"),
        (stats.binom(10, 0.3, 1), "binom(n=10, p=0.3, loc=1)", "binom(10, 0.3, 1)"),
    ],
)
def test_arguments_are_echoed_by_name_and_stored_as_written(spec, label, stored):
    arm = parse_arm(spec)
    assert (str(arm), arm.to_json()) == (label, stored)
    assert str(parse_arm(label)) == label


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        (stats.binom(10, 0.3, loc=0.5), 3.5),
        (stats.binom(10, 0.3, loc=0.1), 3.1),
        (stats.poisson(2, loc=-0.7), 1.3),
        (stats.rv_discrete(values=([0.25, 2.5], [0.5, 0.5])), 1.375),
        (stats.rv_discrete(values=([0.25, 2.5], [0.5, 0.5]))(loc=0.1), 1.475),
        (stats.Binomial(n=10, p=0.3), 3),
        (stats.truncate(stats.Normal(), lb=0), (2 / np.pi) ** 0.5),
        (stats.exp(stats.Normal(mu=1, sigma=0.5)), np.exp(1.125)),
        (abs(stats.Normal()), (2 / np.pi) ** 0.5),
        (stats.Normal() ** 2, 1),
        (3 - 2 * stats.Normal(mu=1, sigma=2), 1),
        (stats.Mixture([stats.Normal(mu=4, sigma=2), stats.Uniform(a=0, b=2)]), 2.5),
    ],
    ids=lambda x: type(x).__name__,
)
def test_draws_have_the_laws_mean_and_lie_in_its_support(law, mean):
    arm = parse_arm(law)
    rewards = arm.sample(np.random.default_rng(1), 20_000)
    assert abs(rewards.mean() - mean) <= 4 * rewards.std() / 20_000**0.5
    assert arm.bounds[0] <= rewards.min() and rewards.max() <= arm.bounds[1]
    if arm.support is not None:
        assert np.isin(rewards, arm.support).all()
        assert arm.support @ arm.probabilities == pytest.approx(mean, rel=1e-14)


def test_an_outcome_whose_chance_underflows_is_in_the_support():
    assert parse_arm("binom(2000, 0.01)").support.tolist() == list(range(2001))
    assert parse_arm("binom(2000, 0)").support.tolist() == [0]


def test_bounds_leave_out_what_has_no_mass():
    assert parse_arm(stats.rv_histogram(([0, 1, 1, 0], [0, 1, 2, 3, 4]))).bounds == (1, 3)
    assert parse_arm("pearson3(-2, 1, 3)").bounds == (-np.inf, 4)


def test_a_dict_of_probabilities_is_a_law():
    law = {0: 0.9, 100: 0.09, 1000: 0.01}
    assert evaluate("cvar", law, alpha=0.95) == pytest.approx(280, rel=1e-14)
    assert evaluate("mean", {"a": law, "b": {1: "1/2", 3: "1/2"}}) == pytest.approx(
        {"a": 19, "b": 2}
    )
    assert evaluate("mean", {2023: [1, 3], 2024: [5]}) == {2023: 2, 2024: 5}
    with pytest.raises(InputError, match="add up to 0.9"):
        evaluate("mean", {0: 0.5, 1: 0.4})


def test_a_list_of_lists_of_arms_is_ambiguous(tmp_path):
    file = tmp_path / "x.toml"
    file.write_text('functional = "mean"\nhorizon = 9\narms = [[0.9, 0.8], [0.9, 0.85]]')
    with pytest.raises(InputError, match=r"arm 1.*sweep.*values = "):
        simulate(file, runs=1)
    file.write_text('functional = "mean"\nhorizon = 9\narms = [{ values = [0.9, 0.8] }, 0.5]')
    assert simulate(file, runs=1).arms[0] == "{0.8: 0.5, 0.9: 0.5}"


def test_a_dict_of_numbered_arms_is_no_finite_law():
    values = evaluate("mean", {0: "gamma(2, scale=3)", 1: "{0: 1/2, 4: 1/2}"})
    assert list(values.values()) == pytest.approx([6, 2])
