"""What the simulator needs of numba."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from numba import njit
from scipy import stats

from riskproofs.bandits.engines import jit
from riskproofs.bandits.engines.posterior import binomial

CALLEE = "from jit import inner\n@inner\ndef callee():\n    return {}\n"
CALLER = """
from callee import callee
from jit import jit

@jit
def caller():
    return callee()

print(caller(), len(caller.stats.cache_hits))
"""


def test_the_cache_notices_a_change_to_a_callee_in_another_file(tmp_path):
    shutil.copy(jit.__file__, tmp_path)
    (tmp_path / "caller.py").write_text(CALLER)

    def value_and_hits(constant):
        (tmp_path / "callee.py").write_text(CALLEE.format(constant))
        output = subprocess.check_output([sys.executable, "-B", tmp_path / "caller.py"], timeout=60)
        return [*map(int, output.split())]

    assert [value_and_hits(x) for x in (1, 1, 2)] == [[1, 0], [1, 1], [2, 0]]


@njit
def binomials(rng, n, p, size):
    return np.array([binomial(rng, n, p) for _ in range(size)])


@pytest.mark.parametrize(
    ("n", "p"), [(33, 0.5), (200, 0.3), (1e4, 0.997), (1e12, 0.6), (1e12, 1e-10), (1e15, 0.5)]
)
def test_binomial_draws_have_their_law(n, p):
    size, law = 400_000, stats.binom(int(n), p)
    counts = binomials(np.random.default_rng(0), float(n), p, size)
    edges = np.unique(np.floor(law.mean() + law.std() * np.linspace(-3.5, 3.5, 40)))
    seen = np.bincount(np.searchsorted(edges, counts), minlength=edges.size + 1)
    assert stats.chisquare(seen, size * np.diff(np.r_[0, law.cdf(edges), 1])).pvalue > 1e-3
