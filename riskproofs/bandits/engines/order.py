"""Which of two posterior draws has the larger ρ, with no tie made or broken by rounding.

A draw θ is held as its odds θ/(1 − θ), which keep their digits at both ends of [0, 1]. The proved
shape decides most comparisons without evaluating ρ. Floats decide the rest where the gap exceeds
their error, and balls where it does not.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cmp_to_key
from typing import Any

import numpy as np
from flint import arb

from riskproofs.bandits.engines.jit import inner
from riskproofs.bandits.engines.rho import ROUNDING, ROW, compile_rho, rho_with_error
from riskproofs.errors import UndecidedError
from riskproofs.formula.evaluate.balls import compiled
from riskproofs.formula.evaluate.floats import nearest_float
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import Expr
from riskproofs.laws import curves
from riskproofs.verdicts import Verified, sign

# A piece runs from `lo` to `hi`, in odds. `bottom` and `top` are the limits of ρ at its ends, and
# `least` and `most` are their ranks among those of all pieces. `parts` is filled by `mark_level`.
PIECE = np.dtype(
    [(name, np.float64) for name in ("lo", "hi", "bottom", "top")]
    + [(name, np.int64) for name in ("trend", "least", "most")]
    + [("parts", np.float64, (2, 2))]
)
UNDER, OVER = 0, 1
UNDECIDED = 2  # as a comparison, and as the trend of a functional whose shape is not known
NEAR_ONE, EXTREME_ODDS = 1e12, 1e15
PRECISIONS = (128, 512, 2048, 8192)


class Order:
    """The tables that compiled code compares with, and the last resort when it cannot."""

    def __init__(self, functional: Verified) -> None:
        self.tree = functional.tree
        try:
            self.pieces = _table(functional)
        except UndecidedError:
            self.pieces = np.zeros(1, PIECE)
            self.pieces["hi"], self.pieces["trend"] = np.inf, UNDECIDED
        least, most = self.pieces["least"], self.pieces["most"]
        overlaps = (least[:, None] < most) & (least < most[:, None])
        np.fill_diagonal(overlaps, not self.known)
        self._rho = compile_rho(functional) if overlaps.any() else None

    @property
    def known(self) -> bool:
        return self.pieces["trend"][0] != UNDECIDED

    @property
    def program(self) -> np.ndarray:
        return np.zeros(0, ROW) if self._rho is None else self._rho.program

    def best(self, draws: Sequence[float]) -> list[int]:
        """The draws with the largest ρ, where compiled code could not tell."""
        key = cmp_to_key(self._compare)
        top = key(max(draws, key=key))
        return [i for i, odds in enumerate(draws) if key(odds) == top]

    def _compare(self, x: float, y: float) -> int:
        if x == y:
            return 0
        pieces = self.pieces
        order = compare(pieces, self.program, piece_of(pieces, x), x, piece_of(pieces, y), y)
        if order != UNDECIDED:
            return order
        rho = compiled(self.tree)
        for bits in PRECISIONS:
            with working_precision(bits):
                gap = rho({"p": x / (1 + arb(x))}) - rho({"p": y / (1 + arb(y))})
            if gap > 0 or gap < 0 or gap.is_zero():
                return (gap > 0) - (gap < 0)
        return 0  # equal to 2,400 digits


def _table(functional: Verified) -> np.ndarray:
    pieces = functional.pieces
    plateaus = {piece.lo.right for piece in pieces if piece.trend == 0}

    def order(a: Any, b: Any) -> int:
        if not (isinstance(a, Expr) and isinstance(b, Expr)):  # an infinite limit
            a, b = (0 if isinstance(limit, Expr) else limit for limit in (a, b))
            return (a > b) - (a < b)
        found = sign(a - b)
        # Limits too close to separate matter only if draws can sit on both.
        if found is None and {a, b} <= plateaus:
            raise UndecidedError("two plateaus may have the same height")
        return found or 0

    ends: list[Any] = [(x.lo.right, x.hi.left if x.trend else x.lo.right) for x in pieces]
    limits = sorted(dict.fromkeys(limit for pair in ends for limit in pair), key=cmp_to_key(order))
    rank = {limits[0]: 0}
    for below, limit in zip(limits, limits[1:], strict=False):
        rank[limit] = rank[below] + (order(limit, below) != 0)

    table = np.zeros(len(pieces), PIECE)
    edges = [nearest_float(x.lo.place / (1 - x.lo.place)) for x in pieces[1:]]
    table["lo"], table["hi"] = [0, *edges], [*edges, np.inf]
    table["trend"] = [piece.trend for piece in pieces]
    table["least"], table["most"] = np.sort([[rank[a], rank[b]] for a, b in ends]).T
    heights = [[curves.level(x) for x in pair] for pair in ends]
    table["bottom"], table["top"] = np.sort(np.array(heights)).T
    return table


@inner
def piece_of(pieces: np.ndarray, odds: float) -> int:
    j = 0
    while j < len(pieces) - 1 and odds > pieces[j]["hi"]:
        j += 1
    return j


@inner
def compare_by_shape(pieces: np.ndarray, i: int, x: float, j: int, y: float) -> int:
    """The sign of ρ(x) − ρ(y) for x inside piece i and y inside piece j, or UNDECIDED."""
    a, b = pieces[i], pieces[j]
    if i == j:
        return UNDECIDED if a["trend"] == UNDECIDED else a["trend"] * ((x > y) - (x < y))
    above, below = a["least"] >= b["most"], b["least"] >= a["most"]
    return above - below if above or below else UNDECIDED


@inner
def estimate(program: np.ndarray, odds: float) -> tuple[float, float]:
    """ρ at these odds, and its error."""
    return rho_with_error(program, odds / (1 + odds))


@inner
def compare_estimates(a: tuple[float, float], b: tuple[float, float]) -> int:
    gap = a[0] - b[0]
    return (gap > 0) - (gap < 0) if abs(gap) > a[1] + b[1] else UNDECIDED


@inner
def compare(pieces: np.ndarray, program: np.ndarray, i: int, x: float, j: int, y: float) -> int:
    order = compare_by_shape(pieces, i, x, j, y)
    if order != UNDECIDED:
        return order
    return compare_estimates(estimate(program, x), estimate(program, y))


@inner
def _rounded(value: float) -> tuple[float, float]:
    return value, ROUNDING * abs(value)


@inner
def _height(piece: Any, program: np.ndarray, odds: float) -> tuple[float, float]:
    """`estimate`, even where p rounds to 1: ρ there lies between its limit and a nearer value."""
    if not piece["lo"] < NEAR_ONE < odds:
        return estimate(program, odds)
    value, error = estimate(program, NEAR_ONE)
    limit = piece["top"] if piece["trend"] > 0 else piece["bottom"]
    return value, error + abs(value - limit) + ROUNDING * abs(limit)


@inner
def _bracket(
    program: np.ndarray,
    height: tuple[float, float],
    trend: int,
    left: float,
    right: float,
    tolerance: float,
    doubt: int,
) -> tuple[float, float]:
    """Bisect towards where ρ crosses `height`. An undecided comparison counts as `doubt`."""
    while min(right, EXTREME_ODDS) > max(left, 1 / EXTREME_ODDS) * (1 + tolerance):
        middle = math.sqrt(max(left, 1 / EXTREME_ODDS) * min(right, EXTREME_ODDS))
        order = compare_estimates(estimate(program, middle), height)
        order = doubt if order == UNDECIDED else order
        if order == UNDECIDED:
            break
        left, right = (left, middle) if order == trend else (middle, right)
    return left, right


@inner
def _set_part(piece: Any, side: int, lo: float, hi: float) -> None:
    piece["parts"][side, 0], piece["parts"][side, 1] = lo, hi


@inner
def mark_level(
    pieces: np.ndarray, program: np.ndarray, level: float, tolerance: float, only_ties: bool
) -> None:
    """Mark where on each piece ρ is surely UNDER ρ(level), and where surely OVER or equal to it.

    A crossing is bracketed to a relative `tolerance`. With `only_ties`, OVER means equal.
    """
    home = piece_of(pieces, level)
    height = (np.nan, np.nan)
    for j in range(len(pieces)):
        piece = pieces[j]
        lo, hi, trend = piece["lo"], piece["hi"], piece["trend"]
        _set_part(piece, UNDER, np.inf, 0.0)
        _set_part(piece, OVER, np.inf, 0.0)
        order = compare_by_shape(pieces, j, level, home, level)
        if order == UNDECIDED:
            height = _height(pieces[home], program, level) if math.isnan(height[0]) else height
            if compare_estimates(_rounded(piece["top"]), height) == -1:
                order = -1
            elif compare_estimates(_rounded(piece["bottom"]), height) == 1:
                order = 1
        if trend == 0 or abs(order) == 1:
            if order == -1:
                _set_part(piece, UNDER, lo, hi)
            elif order == 0 or (order == 1 and not only_ties):
                _set_part(piece, OVER, lo, hi)
            continue
        left, right = (level, level) if j == home else (lo, hi)
        if j != home:
            left, right = _bracket(program, height, trend, left, right, tolerance, UNDECIDED)
            # Floats may be unable to tell a whole stretch from the level; find both its ends.
            left, right = (
                _bracket(program, height, trend, left, right, tolerance, trend)[0],
                _bracket(program, height, trend, left, right, tolerance, -trend)[1],
            )
        if left > lo and not (only_ties and trend < 0):
            _set_part(piece, UNDER if trend > 0 else OVER, lo, left)
        if right < hi and not (only_ties and trend > 0):
            _set_part(piece, OVER if trend > 0 else UNDER, right, hi)


@inner
def marked_interval(pieces: np.ndarray, side: int, odds: float) -> tuple[float, float]:
    """The widest interval round `odds` that is marked as `side`; empty if there is none."""
    first = last = piece_of(pieces, odds)
    lo, hi = pieces[first]["parts"][side, 0], pieces[first]["parts"][side, 1]
    if not lo <= odds <= hi:
        return odds, odds
    while first > 0 and pieces[first - 1]["parts"][side, 1] == lo:
        first -= 1
        lo = pieces[first]["parts"][side, 0]
    while last < len(pieces) - 1 and pieces[last + 1]["parts"][side, 0] == hi:
        last += 1
        hi = pieces[last]["parts"][side, 1]
    return lo, hi
