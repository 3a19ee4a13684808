"""ρ-TS against a numba loop that draws every arm's Beta in each round, in CPU time on one core.

The loop does not evaluate ρ. Our times include seeding each run and recording 40 checkpoints.
"""

import time
from pathlib import Path

import numpy as np
from numba import njit
from timing import command, report, timed

import riskproofs
from riskproofs.bandits.experiments.runner import play
from riskproofs.bandits.experiments.simulation import Simulation

TEN = [(2 * i + 1) / 20 for i in range(10)]
HORIZONS = (5_000, 10**6, 10**12)
BANDITS = {
    "10 arms, 0.05 to 0.95": ("p", TEN),
    "10 arms, 0.1 to 0.9": ("p", np.linspace(0.1, 0.9, 10).round(4).tolist()),
    "2 arms": ("p", [0.4, 0.6]),
    "100 arms": ("p", [(2 * i + 1) / 200 for i in range(100)]),
    "close arms, 0.50 and 0.51": ("p", [0.5, 0.51]),
    "valley, 10 arms": ("(p - 9/20)**2", TEN),
    "plateau, 5 of 10 arms on it": ("Min(2*p, 1)", TEN),
}


@njit
def plain_thompson(rng, means, horizon):
    alpha, beta = np.ones(len(means)), np.ones(len(means))
    for _ in range(horizon):
        best, top = 0, -1.0
        for arm in range(len(means)):
            theta = rng.beta(alpha[arm], beta[arm])
            if theta > top:
                best, top = arm, theta
        if rng.random() < means[best]:
            alpha[best] += 1
        else:
            beta[best] += 1
    return alpha + beta - 2


def seconds_each(work, least=0.6):
    """The mean time of work(0), work(1), ..., after one call to compile it."""
    work(0)
    count, start = 0, time.process_time()
    while (spent := time.process_time() - start) < least:
        work(count)
        count += 1
    return spent / count


def baseline(means, horizon):
    rng, array = np.random.default_rng(0), np.array(means)
    return seconds_each(lambda _: plain_thompson(rng, array, horizon))


def ours(formula, means, horizon):
    keys = {"formula": formula, "arms": means, "horizon": horizon, "policies": "rho-ts"}
    [case] = Simulation(None, keys).cases
    return seconds_each(lambda i: play(case, 1, range(20 * i, 20 * i + 20))) / 20


def command_seconds(formula):
    arguments = ["--expr", formula, "--arms", ",".join(map(str, TEN)), "--horizon", "5000"]
    return timed(lambda: command("simulate", *arguments, "--runs", 100), 2, time.perf_counter)[0]


def compiled_files():
    return {x: x.stat().st_mtime_ns for x in Path(riskproofs.__file__).parent.rglob("*.nbc")}


def main():
    print(f"{'ms a run':<30}{'T = 5,000':>22}{'T = 1e6':>24}{'T = 1e12':>22}")
    figures = {}
    for name, (formula, means) in BANDITS.items():
        small, large, huge = (ours(formula, means, horizon) for horizon in HORIZONS)
        faster = baseline(means, HORIZONS[0]) / small, baseline(means, HORIZONS[1]) / large
        figures[name] = *faster, huge / large
        print(
            f"{name:<30}{1e3 * small:8.3f} {faster[0]:5.1f}× faster{1e3 * large:9.3f} "
            f"{faster[1]:6.0f}× faster{1e3 * huge:9.3f} {huge / large:4.1f}× of 1e6"
        )
    print()
    for name in list(BANDITS)[:2]:
        small, large, growth = figures[name]
        report(f"{name}: speed-up at T = 5,000", small, least=10)
        report(f"{name}: speed-up at T = 1e6", large, least=500)
        report(f"{name}: cost of 1e12 over 1e6", growth, most=5)
    command_seconds("p")
    before = compiled_files()
    for formula in ("p", "Phi(Phi_inv(p) + 1/3)", "(p - 3/7)**2"):
        report(f"command, 100 runs to 5,000, {formula}: seconds", command_seconds(formula), most=2)
    assert before, "numba's cache is not beside the source"
    report(
        "files compiled for the new formulas",
        len(compiled_files().items() - before.items()),
        most=0,
    )


if __name__ == "__main__":
    main()
