"""The routines of `laws.moments`, made callable from compiled code.

Only the three that walk over an array are written again, as loops that allocate nothing.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from riskproofs.bandits.engines.jit import INNER, compiled_as
from riskproofs.laws import moments
from riskproofs.laws.moments import moment, moment_error, pooled, sum_rounding, summand

__all__ = ["moment", "moment_error", "pooled", "sum_rounding"]

for _routine in (summand, moment, pooled, sum_rounding, moment_error):
    register_jitable(**INNER)(_routine)


@compiled_as(moments.average)
def _average(what: int, g: Any, a: Any, centre: Any, masses: Any) -> Any:
    total, weight = 0.0, 0.0
    for j in range(len(masses)):
        if masses[j]:
            total += masses[j] * summand(what, g[j], a[j], centre)
            weight += masses[j]
    return total / weight


@compiled_as(moments.greatest)
def _greatest(g: Any, masses: Any) -> Any:
    top = -np.inf
    for j in range(len(masses)):
        if masses[j]:
            top = max(top, g[j])
    return top


@compiled_as(moments.anywhere)
def _anywhere(condition: Any) -> bool:
    return bool(condition)
