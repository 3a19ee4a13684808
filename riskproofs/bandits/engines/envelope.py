"""A concave function that lies above h. Its tangents bound U on the whole simplex."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from riskproofs.bandits.engines.jit import inlined, inner
from riskproofs.bandits.engines.outline import CELLS

MARGIN = CELLS // 64


class Envelope(NamedTuple):
    lines: np.ndarray  # for each cell, the intercept and slope of the envelope there
    span: np.ndarray  # the lines lie above h between these two nodes
    corners: np.ndarray  # room to work in


def blank_envelope() -> Envelope:
    span = np.zeros(2, dtype=np.int64)
    return Envelope(np.zeros((CELLS + 1, 2)), span, np.zeros(CELLS + 1, dtype=np.int64))


@inlined
def _ceiling(outline: np.ndarray, node: int) -> float:
    """At least h, on both cells beside a node."""
    a, b = max(node - 1, 0), min(node + 1, CELLS)
    height = (outline[a, 0] + outline[b, 0] + (outline[b, 1] - outline[a, 1])) / 2
    return height + 1e-13 * (abs(height) + outline[CELLS, 1])  # for rounding


@inner
def cover(envelope: Envelope, outline: np.ndarray, lo: float, hi: float) -> None:
    """Make the envelope valid on [lo, hi], and little more, as it is lower on a short span."""
    lines, span, corners = envelope
    first, last = max(int(lo * CELLS) - 1, 0), min(int(hi * CELLS) + 2, CELLS)
    if 0 <= first - span[0] <= 3 * MARGIN and 0 <= span[1] - last <= 3 * MARGIN:
        return
    span[0], span[1] = max(first - MARGIN, 0), min(last + MARGIN, CELLS)
    count = 0
    for node in range(span[0], span[1] + 1):  # the upper hull, by Andrew's monotone chain
        height = _ceiling(outline, node)
        while count >= 2:
            a, b = corners[count - 2], corners[count - 1]
            if (lines[b, 0] - lines[a, 0]) * (node - a) > (height - lines[a, 0]) * (b - a):
                break
            count -= 1
        corners[count], lines[node, 0] = node, height
        count += 1
    for k in range(count - 1):
        a, b = corners[k], corners[k + 1]
        slope = (lines[b, 0] - lines[a, 0]) * CELLS / (b - a)
        intercept = lines[a, 0] - slope * a / CELLS
        for cell in range(a, b + (k == count - 2)):
            lines[cell, 0], lines[cell, 1] = intercept, slope
