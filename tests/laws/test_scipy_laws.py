"""Laws are read as they are: the tail's growth decides divergence, against closed forms."""

from math import exp, log, pi, sqrt

import cloudpickle
import mpmath
import pytest
from scipy import stats

from riskproofs import Distribution, InputError, evaluate, functional

N = stats.Normal()
FAR_OFF = stats.Mixture(
    [stats.Normal(mu=100, sigma=10), stats.Normal(mu=10_000, sigma=1000)], weights=[0.9995, 0.0005]
)
FAR_BIN = stats.rv_histogram(([1e9, 0, 1], [0, 1, 1e6, 1e6 + 1]), density=False)
WANG_ON_PARETO = float(
    mpmath.quad(lambda z: mpmath.npdf(z + 0.5) / mpmath.ncdf(-z), [-mpmath.inf, 0, 5, 20, 100])
)


class Unstated(stats.rv_continuous):
    """Uniform on [−1/2, 1/2], though its class states no bounds."""

    def _pdf(self, x):
        return 1.0 * (abs(x) < 0.5)

    def _cdf(self, x):
        return (x + 0.5).clip(0, 1)


FINITE = [
    ("second-moment", {}, Unstated(name="unstated")(), 1 / 12),
    ("esscher", {"h": 1}, "norm(1000, 1)", 1001),
    ("entropic", {"theta": 1}, "norm(100, 40)", -700),
    ("entropic", {"theta": -1000}, "norm(0, 1)", 500),
    ("entropic", {"theta": "1e-17"}, "norm(3, 1)", 3),
    ("entropic", {"theta": "-0.999"}, "gamma(2)", 2 * log(1000) / 0.999),
    ("entropic", {"theta": "-0.999"}, "laplace", -log(1 - 0.999**2) / 0.999),
    ("entropic", {"theta": "-1/2"}, "invgauss(1)", 2),  # finite at the abscissa itself
    ("entropic", {"theta": -1}, "weibull_min(2)", 1.004387478661519),
    ("entropic", {"theta": 3}, "gumbel_r", -log(6) / 3),
    ("entropic", {"theta": -8}, "poisson(3)", 3 * (exp(8) - 1) / 8),
    ("entropic", {"theta": "-0.69"}, "geom(1/2)", log(1 / (2 * exp(-0.69) - 1)) / 0.69),
    ("entropic", {"theta": -5}, "binom(2000, 0.01)", 400 * log(0.99 + 0.01 * exp(5))),
    ("entropic", {"theta": 10**4}, "gamma(200)", 200 * log(10_001) / 10**4),
    ("negative-variance", {}, FAR_OFF, -(99.95 + 500 + 0.9995 * 0.0005 * 9900**2)),
    ("negative-variance", {}, "t(2.01)", -201),
    ("mean", {}, FAR_OFF, 104.95),
    ("mean", {}, "pareto(1.001)", 1001),
    ("mean", {}, "lognorm(10)", exp(50)),
    ("mean", {}, "binom(10, 0.3, loc=0.1)", 3.1),
    ("mean", {}, "poisson(3, loc=0.1)", 3.1),
    ("mean", {}, "pearson3(1, loc=2)", 2),
    ("mean", {}, stats.truncate(N, lb=0), sqrt(2 / pi)),
    ("mean", {}, stats.exp(N), exp(0.5)),
    ("mean", {}, abs(N), sqrt(2 / pi)),
    ("mean", {}, N**2, 1),
    ("second-moment", {}, stats.rv_histogram(([0, 1, 0, 1], [0, 1, 2, 3, 4])), 22 / 3),
    ("constant-cost-of-capital", {}, "binom(2000, 0.01)", 200),
    ("proportional-hazard", {"alpha": "1/1000"}, "expon", 1000),
    ("proportional-hazard", {"alpha": "1/100"}, "geom(1/2)", 1 / (1 - 0.5**0.01)),
    ("proportional-hazard", {"alpha": "1/100"}, "beta(1, 1999)", 1 / 20.99),
    ("proportional-hazard", {"alpha": "1/2"}, "fisk(4)", 1.8540746773013719),
    ("wang", {"sigma": 50}, "norm", 50),
    ("lookback", {"q": "1/2"}, "pareto(2.1)", 441),
    ("entropic", {"theta": -8}, "skellam(2, 5)", (2 * exp(8) + 5 * exp(-8) - 7) / 8),
    ("mean", {}, "geom(1)", 1),
    ("mean", {}, "expon(scale=1e200)", 1e200),
    ("wang", {"sigma": -50}, "norm(1, 2)", -99),
    # scipy's cdf is wrong beyond 4.5 deviations of these, and near the cliff of the skew normal.
    ("mean", {}, "gamma(1e8)", 1e8),
    ("mean", {}, "gamma(1e12)", 1e12),
    ("negative-variance", {}, "gamma(1e6)", -1e6),
    ("negative-variance", {}, "skewnorm(1e6)", 2 / pi / (1 + 1e-12) - 1),
    ("mean", {}, "geom(1e-5)", 1e5),
    ("negative-variance", {}, "poisson(1e8)", -1e8),
    ("negative-variance", {}, "beta(5, 0.01)", -0.05 / 5.01**2 / 6.01),  # half is within 1e-16 of 1
    ("negative-variance", {}, "beta(0.2, 0.1)", -0.02 / 0.09 / 1.3),
    ("constant-cost-of-capital", {}, "triang(0.3)", 16 / 33),
    ("mean", {}, FAR_BIN, 0.5 + 1e6 / (1e9 + 1)),
    ("negative-variance", {}, FAR_BIN, -1 / 12 - 1e21 / (1e9 + 1) ** 2),
    # scipy's own means of these two are off in the seventh and the tenth digit.
    ("mean", {}, "ksone(1000)", 0.019651606463089077),  # n!·Σ nᵏ/k! / (2·nⁿ⁺¹), over k < n
    ("mean", {}, "johnsonsb(4.3172675099141058, 3.1837781130785063)", 0.20952073641636573),
    ("prelec", {"alpha": "1/4", "beta": 1}, "expon", 24),
]
INFINITE = [
    ("entropic", {"theta": "-0.01"}, "lognorm(0.25)"),
    ("esscher", {"h": "0.01"}, "lognorm(0.25)"),
    ("entropic", {"theta": "-0.01"}, "weibull_min(0.8)"),
    ("entropic", {"theta": "-0.01"}, "weibull_min(0.999)"),
    ("entropic", {"theta": "-1e-9"}, "pareto(200)"),
    ("entropic", {"theta": "0.001"}, "t(100)"),
    ("entropic", {"theta": "-1/3"}, "gamma(1/2, scale=3)"),
    ("entropic", {"theta": "-0.500001"}, "invgauss(1)"),
    ("esscher", {"h": "1/2"}, "invgauss(1)"),
    ("entropic", {"theta": -1}, "gumbel_r"),
    ("entropic", {"theta": "-0.7"}, "geom(1/2)"),
    ("entropic", {"theta": "-1e-6"}, "zipf(30)"),
    ("negative-variance", {}, "zipf(3)"),
    ("mean", {}, "pareto(0.999)"),
    ("entropic", {"theta": "-0.001"}, "burr12(100, 0.1)"),  # whose density overflows near 1,200
    ("wang", {"sigma": "1/2"}, "pareto(1)"),
    ("hyperbolic-log", {}, "poisson(3)"),  # as Σ 1/(n·log n) does
    ("wang", {"sigma": -3}, "pareto(0.9)"),
    ("lookback", {"q": "1/2"}, "pareto(2)"),
    ("prelec", {"alpha": "0.9", "beta": 1}, "pareto(50)"),
    ("prelec", {"alpha": "0.49", "beta": 1}, "lognorm(0.05)"),
]


@pytest.mark.parametrize(("name", "parameters", "arm", "expected"), FINITE)
def test_a_finite_value_lies_within_its_error(name, parameters, arm, expected):
    value = evaluate(name, arm, **parameters)
    assert abs(value - expected) <= value.error + 1e-12 * abs(expected)
    assert value.error <= 1e-5 * abs(expected)


@pytest.mark.parametrize(("name", "parameters", "arm"), INFINITE)
def test_an_infinite_value_diverges(name, parameters, arm):
    with pytest.raises(InputError, match="diverges in the (upper|lower) tail$"):
        evaluate(name, arm, **parameters)


def test_a_finite_value_beyond_floats_is_not_called_divergent():
    with pytest.raises(InputError, match="cannot be computed"):
        evaluate("entropic", "weibull_min(1.001)", theta=-3)


def defined(folder, formula, definition):
    (folder / "mine.toml").write_text(f'formula = "{formula}"\ndefinition = "{definition}"')
    return functional(folder / "mine.toml")


@pytest.mark.parametrize(
    ("formula", "definition", "arm", "expected"),
    [
        ("0*p", "E(Piecewise((1, Abs(X - 0.3) < 0.001), (0, True)))", "uniform", 0.002),
        ("0*p", "E(Piecewise((1, (X - 0.3)**2 < 1e-12), (0, True)))", "uniform", 2e-6),
        ("0*p", "E(Max(0, 1 - 1000*Abs(X - 0.37)))", "uniform", 0.001),
        ("0*p", "E(Piecewise((1, Abs(X - 1e4) < 1), (0, True)))", "pareto(1)", 2 / (1e8 - 1)),
        ("1 - p/2", "E(1/(1 + X))", "gamma(1.5, loc=-1)", 2),
        ("1 + p*exp(1)", "E(exp(X) + X)", "expon(scale=0.999)", 1000.999),
    ],
)
def test_no_narrow_part_of_an_integrand_is_missed(tmp_path, formula, definition, arm, expected):
    value = evaluate(defined(tmp_path, formula, definition), arm)
    assert abs(value - expected) <= value.error + 1e-9 * expected
    assert value.error <= 1e-5 * expected


@pytest.mark.parametrize("divisor", ["(20 + X)**2", "(400 + 40*X + X**2)"])
def test_a_pole_counts_however_little_mass_is_near_it(tmp_path, divisor):
    mine = defined(tmp_path, "(1 - p)/400 + p/441", f"E(1/{divisor})")
    with pytest.raises(InputError, match="does not settle near -20"):
        evaluate(mine, "norm")


def test_transformed_variables_reach_the_workers():
    arm = Distribution(stats.exp(stats.Normal(mu=1, sigma=2)))
    assert cloudpickle.loads(cloudpickle.dumps(arm)).ppf(0.5) == pytest.approx(exp(1))


def test_a_law_whose_density_is_an_integral_is_valued():
    value = evaluate("mean", "levy_stable(1.8, -0.5)")
    assert abs(value) <= value.error < 1e-4


def test_the_other_side_of_a_border_is_finite():
    value = evaluate("wang", "pareto(1)", sigma="-1/2")
    assert abs(value - WANG_ON_PARETO) <= value.error < 1e-3
