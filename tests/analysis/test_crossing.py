"""Who finds a crossing, and what is said when numbers cannot be told apart."""

import mpmath
import pytest
from flint import arb, fmpq
from mpmath import mp
from mpmath.calculus.optimization import Newton

import riskproofs
from riskproofs import UndecidedError
from riskproofs.analysis import solver
from riskproofs.analysis.crossing import Crossing
from riskproofs.analysis.numbers import Certified

CURVES = {
    "p**(61/100)/(1 + p)**(1/3)": lambda p: p ** (mp.mpf(61) / 100) / mp.cbrt(1 + p),
    "1 - exp(-2*p) + log(1 + p)/7": lambda p: 1 - mp.exp(-2 * p) + mp.log(1 + p) / 7,
    "Phi(Phi_inv(p) + 1/2)": lambda p: mp.ncdf(mp.sqrt(2) * mp.erfinv(2 * p - 1) + 0.5),
    "atan(p) + sin(p)*p**pi": lambda p: mp.atan(p) + mp.sin(p) * p**mp.pi,
    "-1/(1 + p)**2 - (1 - p)*(2 - p)/9 + 1": lambda p: 1 - (1 + p) ** -2 - (1 - p) * (2 - p) / 9,
    "tanh(p) + erf(p)/5": lambda p: mp.tanh(p) + mp.erf(p) / 5,
}


@pytest.mark.parametrize(("digits", "found"), [(30, 27), (100, 97), (400, 200)])
@pytest.mark.parametrize("formula", CURVES)
def test_mpmath_s_solver_finds_the_crossing(formula, digits, found, monkeypatch):
    points = []
    steps = Newton.__iter__

    def watched(self):
        for x, change in steps(self):
            points.append(x._mpf_)
            yield x, change

    rho = riskproofs.verified(formula)
    with monkeypatch.context() as patch:
        patch.setattr(Newton, "__iter__", watched)
        patch.setattr(Crossing, "_bisect", lambda *_: pytest.fail("the solver was not enough"))
        q = riskproofs.kinf(rho, 0.01, 0.55, digits=digits).strict.minimiser
    with mpmath.workdps(digits + 20):
        true = mp.findroot(lambda p: CURVES[formula](p) - mp.mpf("0.55"), mp.mpf(float(q)))
        assert abs(mp.make_mpf(points[-1]) - true) < mp.mpf(10) ** -found
        assert abs(q - true) < mp.mpf(10) ** -digits


def test_a_wrong_answer_from_the_solver_is_not_believed(monkeypatch):
    monkeypatch.setattr(solver.Solver, "on_own_values", lambda _, __, x, *___: (x + 2**-30).mid())
    found = riskproofs.kinf("p**2", 0.1, 0.5, digits=20).strict
    assert str(found.minimiser) == "0.70710678118654752440"


@pytest.mark.parametrize(("a", "b"), [(10_000, 20_000), (3000, 6000), (150, 200)])
def test_a_steep_beta_distortion(a, b):
    found = riskproofs.kinf(f"betainc_regularized({a},{b},0,p)", 0.1, 0.4).strict
    with mpmath.workdps(50):
        q, n, p = +found.minimiser, a + b - 1, mp.mpf("0.1")
        term, chance = mp.binomial(n, a) * q**a * (1 - q) ** (n - a), 0
        for k in range(a, n + 1):  # I_q(a, b) is a binomial tail
            chance, term = chance + term, term * (n - k) / (k + 1) * q / (1 - q)
        assert abs(chance - mp.mpf("0.4")) < 1e-27
        divergence = p * mp.log(p / q) + (1 - p) * mp.log((1 - p) / (1 - q))
        assert abs(found.value - divergence) < 1e-29


HUGE = "betainc_regularized(1e9, 2e9, 0, p)"


@pytest.mark.parametrize(
    "ask",
    [
        lambda: riskproofs.kinf(HUGE, 0.1, 0.4),
        lambda: riskproofs.tail(HUGE, 3, 4, 0.4),
        lambda: riskproofs.bound(HUGE, [0.1, 0.6]),
        lambda: riskproofs.mixture(HUGE, [0.1, 0.6]),
    ],
)
def test_numbers_that_were_not_computed_are_not_said_to_agree(ask):
    with pytest.raises(UndecidedError, match="cannot be computed accurately enough"):
        ask()


def test_a_tie_without_a_proof_is_given_with_its_distance():
    machin = "4*atan(1/5) - atan(1/239) - pi/4"  # zero
    with pytest.raises(UndecidedError, match=r"differ by at most \de-12\d\d, and no exact proof"):
        riskproofs.kinf(f"p + {machin}", 0.5, 1)


@pytest.mark.parametrize("ball", [arb(1, 1e-10), arb(0, 1e-99), arb.nan()])
def test_a_wide_ball_is_never_printed(ball):
    with pytest.raises(UndecidedError):
        str(Certified(ball, 30))


def test_a_format_rounds_the_certified_digits():
    log_two = riskproofs.kinf("mean", 0, fmpq(1, 2)).strict.value
    assert f"{log_two:.25f}" == "0.6931471805599453094172321"
    assert f"{log_two:>8.3g}" == "   0.693"
    assert f"{riskproofs.tail('mean', 400, 600, 0.9).probability:.6g}" == "1.18586e-328"
