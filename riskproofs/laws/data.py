"""A table's columns as arms."""

from __future__ import annotations

import os
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats
from riskproofs.laws.arms import Arm, Column

if TYPE_CHECKING:
    from riskproofs.io.tables import Data

READING = {"weights", "decimal", "separator", "header", "sheet", "skip", "all_rows"}
WEIGHT_DECIMALS = 15
IN_PYTHON = (
    "In Python, pass riskproofs.read_data(table, ...) in the table's place, with keywords such as "
    'columns=["paid"], weights="count", skip=[7] or all_rows=True'
)


class WeightedColumn(Arm):
    """Observed values, each drawn in proportion to its weight."""

    def __init__(self, values: Floats, weights: Floats, name: str) -> None:
        self.values, self.weights, self.name = values, weights, name

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        return rng.choice(self.atoms[0], n, p=self.probabilities)

    def to_json(self) -> dict[str, Any]:
        weights = Column(self.weights).to_json()["sha256"]
        return Column(self.values, self.name).to_json() | {"weights": weights}

    @cached_property
    def atoms(self) -> tuple[Floats, Floats]:
        masses = self.weights
        for decimals in range(WEIGHT_DECIMALS):  # whole masses put 0.9 + 0.09 exactly at 0.99
            if (self.weights.round(decimals) == self.weights).all():
                masses = (self.weights * 10**decimals).round()
                break
        values, places = np.unique(self.values, return_inverse=True)
        masses = np.bincount(places, masses).astype(np.float64)
        return values[masses > 0], masses[masses > 0]

    def __str__(self) -> str:
        return self.name


def column_arms(data: Data, *, negate: bool = False, rivals: bool = False) -> dict[str, Arm]:
    """An arm for each column. Where they are `rivals`, a label among them would change the best."""
    if rivals and data.unsure:
        amounts = [name for name in data.columns if name not in data.unsure] or [*data.columns]
        example = " ".join(f"--column {name!r}" for name in amounts)
        raise InputError(
            f"the column {data.unsure[0]!r} may hold labels or totals, or be an arm; name the "
            f"columns to use, as in {example}"
        )
    arms: dict[str, Arm] = {}
    for name, values in data.columns.items():
        signed = -values if negate else values
        weights = data.weights.get(name)
        arms[name] = (
            Column(signed, name) if weights is None else WeightedColumn(signed, weights, name)
        )
    return arms


def table_arms(table: Any, *, rivals: bool, how: str, **reading: Any) -> dict[str, Arm]:
    """The arms of a file or a table, with its notes as warnings. `how` to give an option here."""
    from riskproofs.io.tables import Data, read_data  # polars is slow to import

    try:
        if isinstance(table, Data) and reading:
            raise InputError(f"this table is read already; give {min(reading)} to read_data")
        data = table if isinstance(table, Data) else read_data(table, **reading)
        arms = column_arms(data, rivals=rivals)
    except InputError as error:
        raise InputError(f"{error}. {how}" if " --" in str(error) else str(error)) from None
    for note in () if data is table else data.notes:
        warnings.warn(note, stacklevel=5)  # at the caller of `evaluate`
    return arms


def one_arm(table: Any, column: str | None = None, **reading: Any) -> Arm:
    """The arm of a table's only column, or of the one named."""
    how = (
        "In an arm, options are keys, as in "
        '{ data = "losses.csv", column = "paid", weights = "count", skip = [7], all_rows = true }'
        if isinstance(table, os.PathLike)
        else IN_PYTHON
    )
    columns = () if column is None else [str(column)]
    arms = [*table_arms(table, rivals=False, how=how, columns=columns, **reading).values()]
    if len(arms) > 1:
        name = table if isinstance(table, os.PathLike) else "the table"
        raise InputError(f"{name} has the columns {', '.join(map(str, arms))}; name one of them")
    return arms[0]
