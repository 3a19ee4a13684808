"""Many zeros at once, in floats, each to its last bit however near 0 it lies."""

from collections.abc import Callable
from typing import Any

import numpy as np

FLOAT_BITS = 64
SIGN_BIT = np.int64(-(2**63))


def _mirrored(bits: Any) -> Any:
    """Between a float's bits and its rank among all floats, either way."""
    return np.where(bits < 0, SIGN_BIT - bits, bits)


def zero_between(height: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
    """Of a monotone function, which may be undefined at the ends. NaN where there is none."""
    start, finish = height(lower), height(upper)
    width = upper - lower
    inside = height(upper - width / 4) - height(lower + width / 4)
    direction = np.sign(np.where(abs(finish - start) > 0, finish - start, inside))
    missing = (
        (np.sign(start) * np.sign(finish) > 0) | np.logical_not(width >= 0) | np.isnan(direction)
    )
    lo, hi = (_mirrored(np.asarray(end, np.float64).view(np.int64)) for end in (lower, upper))
    for _ in range(0 if missing.all() else FLOAT_BITS):
        middle = (lo >> 1) + (hi >> 1) + (lo & hi & 1)
        past = direction * height(_mirrored(middle).view(np.float64)) >= 0
        lo, hi = np.where(past, lo, middle), np.where(past, middle, hi)
    zero = np.where(start == 0, lower, _mirrored(hi).view(np.float64))
    zero = np.where(finish == 0, upper, zero)
    return np.where(missing, np.nan, zero)
