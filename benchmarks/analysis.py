"""K_inf and the regret constant, against the scripts that a researcher would write.

Figures are medians over the catalogue, in CPU time, once each functional is verified. The scripts
have each formula written out, and are told which rising piece holds the root. Ours is told nothing,
gives both the strict and the non-strict value, and must agree with them. Use -v for every entry.
"""

import math
import sys
from contextlib import suppress
from functools import partial
from statistics import NormalDist, median
from types import SimpleNamespace

import mpmath
import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc
from timing import report, timed

import riskproofs
from riskproofs.laws.curves import level

POINTS, LOOPED, ARMS = 10**6, 2000, 1000
FLOATS = SimpleNamespace(
    exp=math.exp, log=math.log, sqrt=math.sqrt, betainc=betainc,
    Phi=NormalDist().cdf, Phi_inv=NormalDist().inv_cdf,
)  # fmt: skip
MPMATH = SimpleNamespace(
    exp=mpmath.exp, log=mpmath.log, sqrt=mpmath.sqrt,
    betainc=lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
    Phi=mpmath.ncdf, Phi_inv=lambda p: mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1),
)  # fmt: skip


def formulas(m, one):
    """Each entry that has a rising piece, at its defaults, in the arithmetic `m`."""
    exp, log, sqrt = m.exp, m.log, m.sqrt
    c = [one * k / 100 for k in range(201)]  # c[61] is 0.61
    third, eleventh, tk = one / 3, one / 11, 1 / c[61]
    e_half, e_tenth, e2, e3, log3 = exp(-c[50]), exp(c[10]), exp(-c[200]), exp(-3 * one), log(3)
    low, high = sqrt(third), sqrt(1 - third)
    # fmt: off
    return {
        "beta": lambda p: m.betainc(0.5, 3, p),
        "bi-tvar": lambda p: 0.75 * min(2 * p, 1) + min(10 * p, 1) / 4,
        "blend-cvar-entropic": lambda p: min(p / c[95], 1) / 2 - log(1 - p + p * e_half),
        "blend-hazard-lookback": lambda p: p ** c[70] + p ** c[60] * (1 - c[60] * log(p)),
        "blend-mean-variance-cvar": lambda p: p / 2 - p * (1 - p) + min(20 * p, 1),
        "blend-mean-variance-tilt": lambda p: 2 * p - p * (1 - p) + exp(2 * p),
        "capped-log-linear": lambda p: min(1, e_tenth * p ** c[90]),
        "constant-cost-of-capital": lambda p: eleventh + (1 - eleventh) * p,
        "constant-relative-sensitivity":
            lambda p: low * sqrt(p) if p <= third else 1 - high * sqrt(1 - p),
        "cvar": lambda p: min(p / c[95], 1),
        "cvar-lower": lambda p: max(0, 20 * p - 19),
        "delta-sharpe": lambda p: sqrt(c[90] * p / (1 - c[90] * p)),
        "dual-power": lambda p: 1 - (1 - p) ** 2,
        "entropic": lambda p: -2 * log(1 - p + p * e_half),
        "esscher": lambda p: p / (p + (1 - p) * e_half),
        "exponential-distortion": lambda p: (1 - exp(-2 * p)) / (1 - e2),
        "exponential-power": lambda p: exp(-2 * (1 - sqrt(p))),
        "exponential-tilt": lambda p: exp(2 * p),
        "gini": lambda p: p * (1 - p),
        "gini-principle": lambda p: 1.5 * p - p**2 / 2,
        "glue-value-at-risk":
            lambda p: 10 * p / 3 if p < c[10] else third + (p - c[10]) / c[120] if p <= 0.5 else 1,
        "goldstein-einhorn":
            lambda p: c[77] * p ** c[44] / (c[77] * p ** c[44] + (1 - p) ** c[44]),
        "hyperbolic-log": lambda p: 1 / (1 - log(p)),
        "inter-es-range": lambda p: min(4 * p, 1) + min(3 - 4 * p, 0),
        "kumaraswamy": lambda p: 1 - (1 - sqrt(p)) ** 3,
        "linear-yield": lambda p: (c[5] + c[190] * p) / (c[105] + c[90] * p),
        "logarithmic": lambda p: log(1 + 2 * p) / log3,
        "lookback": lambda p: sqrt(p) * (1 - log(p) / 2),
        "maxminvar": lambda p: (1 - (1 - p) ** 1.25) ** c[80],
        "maxvar": lambda p: p ** c[80],
        "mean": lambda p: p,
        "mean-cvar": lambda p: (p + max(0, 10 * p - 9)) / 2,
        "mean-median-deviation": lambda p: min(p, 1 - p),
        "mean-minus-deviation": lambda p: p - sqrt(p * (1 - p)),
        "mean-variance": lambda p: 2 * p - p * (1 - p),
        "minmaxvar": lambda p: 1 - (1 - p ** c[80]) ** 1.25,
        "minvar": lambda p: 1 - (1 - p) ** 1.25,
        "negative-variance": lambda p: -p * (1 - p),
        "neo-additive": lambda p: c[10] + c[80] * p,
        "prelec": lambda p: exp(-((-log(p)) ** c[65])),
        "proportional-hazard": lambda p: sqrt(p),
        "proportional-odds": lambda p: 2 * p / (1 + p),
        "quadratic-utility": lambda p: p**2 - p / 2,
        "range-value-at-risk": lambda p: min(max(2 * p - 0.5, 0), 1),
        "right-tail-deviation": lambda p: sqrt(p) - p,
        "second-moment": lambda p: p,
        "spectral-exponential": lambda p: (1 - exp(-3 * p)) / (1 - e3),
        "spectral-linear": lambda p: 1.5 * p - p**2 / 2,
        "square-root": lambda p: sqrt(1 + 3 * p) - 1,
        "standard-deviation-principle": lambda p: p + sqrt(p * (1 - p)) / 2,
        "sum-of-valleys": lambda p: min(4 * p, 1) - p * (1 - p),
        "target-semivariance": lambda p: (p - 1) / 4,
        "tversky-kahneman": lambda p: p ** c[61] / (p ** c[61] + (1 - p) ** c[61]) ** tk,
        "wang": lambda p: m.Phi(m.Phi_inv(p) + 0.5),
        "wang-two-factor": lambda p: m.Phi(c[60] * m.Phi_inv(p) + c[20]),
    }
    # fmt: on


def kl(m, p, q):
    return p * m.log(p / q) + (1 - p) * m.log((1 - p) / (1 - q))


def questions(rho, count, seed):
    """Random p and r that are answered in the rising piece of most rise, and that piece's ends."""
    piece = max(rho.pieces, key=lambda x: level(x.hi.left) - level(x.lo.right))
    lo, hi = level(piece.lo.place), level(piece.hi.place)
    u, v = np.sort(np.random.default_rng(seed).uniform(0.01, 0.99, (2, count)), axis=0)
    p, q = lo + (hi - lo) * u, lo + (hi - lo) * v
    return p, riskproofs.rho_array(rho, q), (lo + (hi - lo) / 200, hi - (hi - lo) / 200)


def against_findroot(name, rho, digits, count):
    ps, rs, bracket = questions(rho, count, seed=digits)
    pairs = [(f"{p:.9f}", f"{r:.12f}") for p, r in zip(ps, rs, strict=True)]
    riskproofs.kinf(rho, *(f"{x.mean():.9f}" for x in (ps, rs)), digits=digits)  # Arb's tables
    ours, found = zip(
        *[timed(partial(riskproofs.kinf, rho, p, r, digits=digits)) for p, r in pairs], strict=True
    )
    with mpmath.workdps(digits):
        f = formulas(MPMATH, mpmath.mpf(1))[name]
        kl(MPMATH, mpmath.mpf(0.3), mpmath.mpf(0.7)), f(mpmath.mpf(0.3))  # and mpmath's

        def script(p, r, solver):
            p, r = mpmath.mpf(p), mpmath.mpf(r)
            start = bracket if solver == "anderson" else (p, (p + bracket[1]) / 2)
            with suppress(ValueError, TypeError, ZeroDivisionError):  # findroot is not robust
                q = mpmath.findroot(lambda q: f(q) - r, start, solver=solver, maxsteps=100)
                return kl(MPMATH, p, q)
            return mpmath.inf

        theirs = []
        for (p, r), result in zip(pairs, found, strict=True):
            runs = [timed(partial(script, p, r, solver)) for solver in ("anderson", "secant")]
            close = mpmath.mpf(10) ** (5 - digits)
            right = [seconds for seconds, k in runs if abs(k - result.strict.value) < close]
            theirs += [min(right)] if right else []
    return median(theirs) if theirs else math.nan, median(ours)


def against_brentq(name, rho):
    ps, rs, bracket = questions(rho, POINTS, seed=0)
    f = formulas(FLOATS, 1.0)[name]
    pairs = list(zip(ps[:LOOPED].tolist(), rs[:LOOPED].tolist(), strict=True))
    theirs, looped = timed(
        lambda: [kl(FLOATS, p, brentq(lambda q, r=r: f(q) - r, *bracket)) for p, r in pairs]
    )
    ours, found = timed(lambda: riskproofs.kinf_array(rho, ps, rs))  # its tables are built here
    if (
        not np.all(found[:LOOPED] <= np.array(looped) + 1e-9)
        or np.median(abs(found[:LOOPED] - looped)) > 1e-9
    ):
        raise SystemExit(f"{name}: the array and the loop disagree")
    return theirs * POINTS / LOOPED, ours


def main():
    arms = np.random.default_rng(1).uniform(0, 1, ARMS).tolist()
    contests = {
        "kinf, 50 digits, against findroot": (2, partial(against_findroot, digits=50, count=40)),
        "kinf, 1,000 digits, against findroot": (
            10,
            partial(against_findroot, digits=1000, count=3),
        ),
        "kinf_array, 10^6 points, against a brentq loop": (50, against_brentq),
    }
    rhos = {}
    for name in formulas(FLOATS, 1.0):
        try:
            rhos[name] = riskproofs.verified(name)
        except riskproofs.UndecidedError as error:
            print(f"left out: {error}")
    names = list(rhos)
    print(f"{len(names)} of {len(riskproofs.builtin_ids())} entries")
    for title, (target, contest) in contests.items():
        times = {name: contest(name, rho) for name, rho in rhos.items()}
        if unsolved := [name for name in names if math.isnan(times[name][0])]:
            print(f"  left out, since the script never agreed: {', '.join(unsolved)}")
        ratios = {name: a / b for name, (a, b) in times.items() if name not in unsolved}
        ratio, worst = median(ratios.values()), min(ratios, key=ratios.get)
        theirs, ours = (1e3 * median(times[name][i] for name in ratios) for i in (0, 1))
        report(f"{title}: speed-up", ratio, least=target)
        print(f"  {ours:.3g} ms against {theirs:.4g} ms; least {ratios[worst]:.1f}, {worst}")
        for name in ratios if "-v" in sys.argv else ():
            print(f"  {name:30} {1e3 * times[name][1]:9.3f} ms {ratios[name]:8.1f} times")
    seconds = {
        name: timed(lambda rho=rho: riskproofs.bound(rho, arms).to_json())[0]
        for name, rho in rhos.items()
    }
    typical, worst = median(seconds.values()), max(seconds, key=seconds.get)
    report(f"bound, {ARMS:,} arms: seconds", typical, most=2)
    print(f"  most {seconds[worst]:.2f} s, {worst}")


if __name__ == "__main__":
    main()
