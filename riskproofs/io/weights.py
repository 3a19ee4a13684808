"""Rows are equally likely unless a column may say otherwise. Then the user says which."""

import re
import shlex

import numpy as np

from riskproofs.errors import InputError
from riskproofs.io.columns import SAMPLE, NumericColumn

EQUAL = "none"  # as the weights
WEIGHT = r"\b(prob(abil\w*)?|wahrscheinlichkeit)\b|^(weights?|counts?|freq\w*|häufigkeit)$"
COUNT = r"\b(n|counts?|number of|anzahl|weights?|freq\w*)\b"  # beside one other column
CURVE = r"exceed[ae]nce|return period|wiederkehr|cum\w* prob|^([ao]?ep|rp|cdf|(percen|quan)tile)$"
ROUNDING = 0.011  # by which probabilities may miss 1, as three of 0.33 do
NO_SAMPLE = (
    "may hold return periods or cumulative probabilities, and a curve is no sample; add a column "
    "with each row's own probability and name it with --weights"
)


def insist_on_equal_rows(column: NumericColumn, amounts: NumericColumn) -> None:
    """Stop if the column is named as the chances of `amounts` are, or adds up or runs like them."""
    x, y, total = column.filled, amounts.filled, column.filled.sum()
    pair = len(column.grid.names) == 2
    if not len(x) or x.min() < 0:
        return
    chances = abs(total - 1) <= ROUNDING and x.max() < 1
    percents = pair and abs(total - 100) <= ROUNDING and (x % 10).any()
    steady = all(len(z) > 3 and len({*np.sign(np.diff(z[:SAMPLE]))}) == 1 for z in (x, y))
    cumulative = steady and x.min() < x.max() <= 1 < y.max() and not chances
    if cumulative or re.search(CURVE, column.phrase):
        problem = NO_SAMPLE
    elif chances or percents or re.search(f"{WEIGHT}|{COUNT}" if pair else WEIGHT, column.phrase):
        option = f"--weights {shlex.quote(column.name)}"
        problem = f"may hold the rows' probabilities or counts; pass {option} if it does"
    else:
        return
    fix = f"or pass --weights {EQUAL} if the rows are equally likely"
    raise InputError(f"{column.grid.title}: the column {column.name!r} {problem}, {fix}")


def weights_of(column: NumericColumn, weights: NumericColumn) -> np.ndarray:
    grid, filled = column.grid, ~np.isnan(column.values)
    for row in np.flatnonzero(filled & ~(weights.values >= 0)).tolist():
        raise grid.stop(row, f"give this row a weight of 0 or more in {weights.name!r}")
    if re.search(CURVE, weights.phrase):
        raise InputError(f"{grid.title}: the column {weights.name!r} {NO_SAMPLE}")
    own = weights.values[filled]
    problem = f"{grid.title}: the weights of {column.name!r} add up to {(total := own.sum()):.6g}"
    if total < 1 - ROUNDING:
        fix = f"add a row for the other {1 - total:.6g}, such as a loss of 0"
        raise InputError(f"{problem}; {fix}, or scale them to add up to 1")
    chances = own.max() <= 1 and (own % 1).any() and not re.search("expos|weight", weights.phrase)
    if chances and total > 1 + ROUNDING:
        fix = "give each row its own probability, not a cumulative one"
        raise InputError(f"{problem}; {fix}, or name the column 'weight' to have it scaled")
    return own
