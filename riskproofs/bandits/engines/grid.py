"""The exact maximum of U + bonus over a grid of mixtures, without holding the grid.

A point is K whole numbers that add up to n = 1/ε. Its index is

    U(Σ (aᵢ/n)·Fᵢ) + Σ bonusᵢ·(aᵢ/n)^q,    0 < q ≤ 1.

The tangents of h's envelope and of the concave bonus at one point give a *cut*: an affine function
that is at least the index everywhere. The search walks the grid a plane at a time, and passes over
every branch, line and point on which some cut is below the best index so far, less the tolerance
for ties, which is the rounding error of an index. The cuts save work and never change the answer.
Every index leaves out xₙ·h(1), which is the same at all points.
"""

from __future__ import annotations

from math import comb, isfinite
from typing import NamedTuple

import numpy as np

from riskproofs.bandits.engines.envelope import Envelope, cover
from riskproofs.bandits.engines.jit import inlined, inner
from riskproofs.bandits.engines.outline import CELLS
from riskproofs.bandits.engines.utility import (
    Laws,
    Utility,
    defined_value,
    distorted_value,
    fill_law,
    search_tolerance,
)

MAX_CUTS = 8  # the oldest makes way
MAX_PROBES = 20  # halvings of one line
SLACK = 1e-6  # of a grid step, for rounding where a cut crosses a line
LEVEL = 1e-18  # the slope given to a cut that is level along the lines, relative to the tolerance
BEST, WINNER, CUTS, AGAIN, TOLERANCE = range(5)


class Grid(NamedTuple):
    """The grid, and what a search works in. Points are floats, to multiply with."""

    powers: np.ndarray  # at a = 0, …, n: (a/n)^q and a slope of a line above it there
    bonus: np.ndarray
    winner: np.ndarray  # the answer, and where the next search starts
    earlier: np.ndarray  # other answers, for a caller that has better places to start
    point: np.ndarray
    cuts: np.ndarray  # K slopes, then a constant; the last row is for the cut being made
    planar: np.ndarray  # each cut on the current plane: its constant, dj/dheight, and dj/di
    found: np.ndarray  # the best index, the winner's, the number of cuts, a flag, the tolerance


def grid_size(n_arms: int, steps: int) -> int:
    return comb(steps + n_arms - 1, n_arms - 1)


def new_grid(n_arms: int, steps: int, q: float = 1.0) -> Grid:
    powers = (np.arange(steps + 1) / steps) ** q
    winner = np.zeros(n_arms)
    winner[-1] = steps
    return Grid(
        np.column_stack([powers, np.gradient(powers)]),
        np.zeros(n_arms),
        winner,
        np.tile(winner, (min(n_arms, 16), 1)),
        np.zeros(n_arms),
        np.zeros((MAX_CUTS + 1, n_arms + 1)),
        np.zeros((MAX_CUTS, 3)),
        np.zeros(5),
    )


@inlined
def _cut_at_point(grid: Grid, utility: Utility, lines: np.ndarray, laws: Laws) -> float:
    """Put the cut of `grid.point` in the spare row, and return its height there. D is left out."""
    point, cuts, k = grid.point, grid.cuts, len(grid.point)
    values, tails, size = laws.values, laws.tails, laws.size
    step = 1 / (len(grid.powers) - 1)
    constant = 0.0
    for i in range(k):
        a = int(point[i])
        cuts[MAX_CUTS, i] = grid.bonus[i] * grid.powers[a, 1]
        constant += grid.bonus[i] * (grid.powers[a, 0] - a * grid.powers[a, 1])
    for j in range(size - 1 if len(utility.h) else 0):
        tail = 0.0
        for i in range(k):
            tail += point[i] * tails[i, j]
        cell, gap = min(int(tail * step * CELLS), CELLS), values[j] - values[j + 1]
        constant += gap * lines[cell, 0]
        slope = gap * lines[cell, 1] * step
        for i in range(k):
            cuts[MAX_CUTS, i] += slope * tails[i, j]
    cuts[MAX_CUTS, k] = constant + 1e-13 * abs(constant)
    return _height(grid, MAX_CUTS)


@inlined
def _height(grid: Grid, cut: int) -> float:
    height = grid.cuts[cut, -1]
    for i in range(len(grid.point)):
        height += grid.cuts[cut, i] * grid.point[i]
    return height


@inlined
def _rank(grid: Grid, index: float) -> bool:
    """Apply the tie rule to `grid.point`, in whatever order points come. Is it the best so far?"""
    found, point, winner = grid.found, grid.point, grid.winner
    if not isfinite(index):
        found[BEST] = np.nan
    if not index >= found[BEST] - found[TOLERANCE]:
        return False
    better = index > found[BEST]
    wins = found[WINNER] < index - found[TOLERANCE]
    if wins and found[BEST] >= index - found[TOLERANCE]:
        found[AGAIN] = 1  # a point that lost a tie to the old winner may still be tied
    if not wins:
        for i in range(len(point)):
            if point[i] != winner[i]:
                wins = point[i] < winner[i]
                break
    if wins:
        found[WINNER] = index
        for i in range(len(point)):
            winner[i] = point[i]
    if better:
        found[BEST] = index
    return better


@inlined
def _visit(grid: Grid, utility: Utility, lines: np.ndarray, laws: Laws) -> bool:
    """Consider `grid.point`. Say whether that gave a cut worth keeping."""
    point, found = grid.point, grid.found
    steps, floor = float(len(grid.powers) - 1), found[BEST] - found[TOLERANCE]
    index = 0.0
    if len(utility.moments):  # the cuts know nothing of D, so they are tried point by point
        index = defined_value(utility, laws, point, False)[0]
        if not isfinite(index):
            return _rank(grid, index)
        for cut in range(min(int(found[CUTS]), MAX_CUTS)):
            if index + _height(grid, cut) < floor:
                return False
    bounded = utility.outline[CELLS, 1] < np.inf
    useful = bounded and index + _cut_at_point(grid, utility, lines, laws) < floor
    if not useful:
        index += distorted_value(utility, laws, point, steps)
        for i in range(len(point)):
            index += grid.bonus[i] * grid.powers[int(point[i]), 0]
        useful = _rank(grid, index) and bounded
    if useful:
        row = int(found[CUTS]) % MAX_CUTS
        for i in range(len(point) + 1):
            grid.cuts[row, i] = grid.cuts[MAX_CUTS, i]
        found[CUTS] += 1
    return useful and not len(utility.moments)


@inlined
def _count_cuts(grid: Grid, utility: Utility) -> int:
    """How many cuts bound the whole index."""
    return 0 if len(utility.moments) else min(int(grid.found[CUTS]), MAX_CUTS)


@inlined
def _project(grid: Grid, cut: int, rest: int) -> None:
    """Restrict a cut to the plane of points (…, i, j, rest − i − j)."""
    cuts, k = grid.cuts, len(grid.point)
    constant = cuts[cut, k] + rest * cuts[cut, k - 1]
    for i in range(k - 3):
        constant += cuts[cut, i] * grid.point[i]
    rise = cuts[cut, k - 2] - cuts[cut, k - 1]
    level = LEVEL * grid.found[TOLERANCE]
    run = 1 / (rise if abs(rise) > level else level)
    grid.planar[cut, 0], grid.planar[cut, 1] = constant, run
    grid.planar[cut, 2] = (cuts[cut, k - 1] - cuts[cut, max(k - 3, 0)]) * run


@inlined
def _interval(grid: Grid, cuts: int, i: int, rest: int) -> tuple[float, float, float, float]:
    """The cuts leave lo ≤ j ≤ hi on line i. Return both ends, and how fast they move with i."""
    planar, floor = grid.planar, grid.found[BEST] - grid.found[TOLERANCE]
    lo, hi, lo_rate, hi_rate = 0.0, float(rest - i), 0.0, -1.0
    for cut in range(cuts):
        run, rate = planar[cut, 1], planar[cut, 2]
        j = (floor - planar[cut, 0]) * run + i * rate
        raises, lowers = (run > 0) & (j > lo), (run < 0) & (j < hi)
        lo, lo_rate = j if raises else lo, rate if raises else lo_rate
        hi, hi_rate = j if lowers else hi, rate if lowers else hi_rate
    return lo - SLACK, hi + SLACK, lo_rate, hi_rate


@inlined
def _search_line(
    grid: Grid, utility: Utility, lines: np.ndarray, laws: Laws, i: int, rest: int
) -> tuple[float, float, float, float]:
    """Visit the points (…, i, j, rest − i − j) that the cuts leave, and return the interval."""
    point, k = grid.point, len(grid.point)
    start, probes = 0.0, MAX_PROBES
    while True:
        interval = _interval(grid, _count_cuts(grid, utility), i, rest)
        j, end = max(np.ceil(interval[0]), start), np.floor(interval[1])
        if probes and end - j >= 2:  # a cut from the middle halves what is left
            j = end = np.floor((j + end) / 2)
        else:
            probes = 0
        changed = False
        while j <= end and not changed:
            point[max(k - 3, 0)] = i
            point[k - 2], point[k - 1] = j, rest - i - j
            changed = _visit(grid, utility, lines, laws)
            j += 1
        if changed:
            _project(grid, (int(grid.found[CUTS]) - 1) % MAX_CUTS, rest)
        if probes:
            probes = probes - 1 if changed else 0
        elif j > end:
            return interval
        else:
            start = j


@inlined
def _search_plane(grid: Grid, utility: Utility, lines: np.ndarray, laws: Laws, rest: int) -> None:
    """The points (…, i, j, rest − i − j), a line at a time. With two arms there is no i."""
    for cut in range(_count_cuts(grid, utility)):
        _project(grid, cut, rest)
    last = rest if len(grid.point) > 2 else 0
    i, resume, near, far = 0, 0, 0, last + 1
    while i <= last:
        before = grid.found[BEST]
        lo, hi, lo_rate, hi_rate = _search_line(grid, utility, lines, laws, i, rest)
        # Up a ridge every line beats the one before, so look ahead for its top by bisection.
        if grid.found[BEST] > before:
            near, resume = i, resume or i + 1
        elif resume:
            far = i
        if resume:
            i, resume = ((near + far) // 2, resume) if far - near > 2 else (resume, 0)
        elif lo > hi and lo_rate >= hi_rate:
            return
        else:
            ahead = 1
            while i + ahead <= last and np.ceil(lo + ahead * lo_rate) > hi + ahead * hi_rate:
                ahead += 1
            i += ahead


@inlined
def _is_cut_off(grid: Grid, utility: Utility, depth: int, rest: int) -> bool:
    """Whether one cut rules out every point that starts with `grid.point[:depth]`."""
    cuts, k = grid.cuts, len(grid.point)
    for cut in range(_count_cuts(grid, utility)):
        height, steepest = cuts[cut, k], -np.inf
        for i in range(depth):
            height += cuts[cut, i] * grid.point[i]
        for i in range(depth, k):
            steepest = max(steepest, cuts[cut, i])
        if height + rest * steepest < grid.found[BEST] - grid.found[TOLERANCE]:
            return True
    return False


@inlined
def _climb(grid: Grid, utility: Utility, lines: np.ndarray, laws: Laws) -> None:
    """Visit the last answer; move one unit as its cut suggests and, if that helps, all of them."""
    point, cuts, k = grid.point, grid.cuts, len(grid.point)
    for i in range(k):
        point[i] = grid.winner[i]
    for attempt in range(3):
        before = grid.found[BEST]
        if not _visit(grid, utility, lines, laws) or grid.found[BEST] == before:
            return
        worst, best = -1, 0
        for i in range(k):
            if point[i] and (worst < 0 or cuts[attempt, i] < cuts[attempt, worst]):
                worst = i
            if cuts[attempt, i] > cuts[attempt, best]:
                best = i
        if not cuts[attempt, best] > cuts[attempt, worst]:
            return
        moved = point[worst] if attempt else 1.0
        point[worst] -= moved
        point[best] += moved


@inlined
def _surround(grid: Grid, utility: Utility, lines: np.ndarray, laws: Laws) -> None:
    """Where the bonus is curved the best point is isolated, and cuts beside it fence it in."""
    point, k = grid.point, len(grid.point)
    for move in range(2 * k):
        a, b = move // 2, (move // 2 + 1) % k
        source, target = (a, b) if move % 2 else (b, a)
        for i in range(k):
            point[i] = grid.winner[i] - (i == source) + (i == target)
        if point[source] >= 0 and not _is_cut_off(grid, utility, k - 1, int(point[k - 1])):
            _visit(grid, utility, lines, laws)


@inner
def maximise(
    grid: Grid, utility: Utility, envelope: Envelope, atoms: np.ndarray, laws: Laws
) -> bool:
    """Leave in `grid.winner` the first point that ties with the best. False if floats fail.

    The arms' laws are the empirical ones of a pooled history's atoms; `laws` is room for them.
    """
    point, found, k = grid.point, grid.found, len(grid.point)
    if k == 1:
        return True
    for i in range(k):
        fill_law(utility, atoms, atoms[len(atoms) - k + i], laws, i)
    bonus = 0.0
    for i in range(k):
        bonus += grid.bonus[i]
    found[TOLERANCE] = search_tolerance(utility, laws, k, 0.0, bonus)
    if not isfinite(found[TOLERANCE]):
        return False
    lo, hi = 0.0, 1.0
    if laws.size == 2 and not utility.concave:  # a concave h is its own envelope on any span
        lo, hi = 1.0, 0.0
        for i in range(k):
            lo, hi = min(lo, laws.tails[i, 0]), max(hi, laws.tails[i, 0])
    if utility.outline[CELLS, 1] < np.inf:
        cover(envelope, utility.outline, lo, hi)
    found[BEST] = found[WINNER] = -np.inf
    found[CUTS], found[AGAIN] = 0, 1
    _climb(grid, utility, envelope.lines, laws)
    if grid.powers[0, 1] > 2 * grid.powers[-1, 1]:
        _surround(grid, utility, envelope.lines, laws)
    while found[AGAIN] and found[BEST] == found[BEST]:
        found[AGAIN] = 0
        depth, rest = 0, len(grid.powers) - 1
        while True:  # depth first, through the coordinates before the last three
            if not _is_cut_off(grid, utility, depth, rest):
                if depth < k - 3:
                    point[depth] = 0
                    depth += 1
                    continue
                _search_plane(grid, utility, envelope.lines, laws, rest)
            while depth and not rest:
                depth -= 1
                rest += int(point[depth])
            if not depth:
                break
            point[depth - 1] += 1
            rest -= 1
    return found[BEST] == found[BEST]
