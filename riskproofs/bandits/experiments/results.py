"""The results of an experiment, and their JSON and CSV forms."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, Final, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from riskproofs.bandits.policies.base import explain
from riskproofs.display import Displayed
from riskproofs.errors import InputError
from riskproofs.io.files import read_text

FORMAT: Final = 2
JSON_NAME, CSV_NAME = "results.json", "results.csv"
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}
MAX_JSON_CHARACTERS = 500_000_000
SEPARATORS = re.compile(r"[;|\x00-\x1f\x85\u2028\u2029]")  # some reader ends a cell or a row there


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Summary(_Record):
    """One quantity over the runs. `std` is the sample deviation, and 0 for a single run."""

    mean: float
    std: float
    stderr: float
    q05: float
    q25: float
    median: float
    q75: float
    q95: float


class Curve(_Record):
    """A `Summary` at each checkpoint."""

    mean: list[float]
    std: list[float]
    stderr: list[float]
    q05: list[float]
    q25: list[float]
    median: list[float]
    q75: list[float]
    q95: list[float]

    @classmethod
    def of(cls, values: np.ndarray) -> Curve:
        """From an array of runs × checkpoints."""
        runs = len(values)
        std = values.std(axis=0, ddof=int(runs > 1))
        columns = {"mean": values.mean(axis=0), "std": std, "stderr": std / np.sqrt(runs)}
        columns |= zip(QUANTILES, np.quantile(values, [*QUANTILES.values()], axis=0), strict=True)
        # Fifteen digits hold any count exactly, and drop the noise of interpolation.
        return cls(**{key: [float(f"{x:.15g}") for x in xs] for key, xs in columns.items()})

    def last(self) -> Summary:
        return Summary(**{key: values[-1] for key, values in self})


class Checkpoints(_Record):
    t: list[int]
    regret: Curve
    mixture_regret: Curve | None
    asymptote: list[float] | None  # C·log t
    pulls: list[Curve]  # one for each arm

    @model_validator(mode="after")
    def _aligned(self) -> Checkpoints:
        curves = filter(None, [self.regret, self.mixture_regret, *self.pulls])
        lists = [self.asymptote or self.t, *(values for curve in curves for _, values in curve)]
        if not self.t or any(len(values) != len(self.t) for values in lists):
            raise ValueError("every list needs one number for each checkpoint")
        return self


class Subject(_Record):
    """The functional, with every parameter fixed, and its verdicts if the arms are Bernoulli."""

    id: str
    formula: str
    parameters: dict[str, str]
    verdicts: dict[str, str]


class Result(_Record):
    """One policy, at one horizon and one value of each parameter."""

    policy: str
    label: str
    settings: dict[str, Any]
    functional: Subject
    horizon: int
    runs: int
    regret: Summary
    mixture_regret: Summary | None
    pulls: list[float]  # the mean count of each arm
    values: list[float]  # of each arm
    gaps: list[float]
    best_weights: list[float] | None
    best_value: float | None
    constant: float | None  # of Theorem 3, where it is proved to apply
    notes: list[str]
    checkpoints: Checkpoints
    earlier_rules: str | None = None  # in format 1, how the policy differed from today's

    @property
    def remarks(self) -> list[str]:
        """All that a reader of this result should be told."""
        return [*self.notes, *filter(None, [self.earlier_rules])]


class Results(_Record, Displayed):
    """What `simulate` returns. `experiment` holds all that the numbers depend on."""

    format: Literal[1, 2]
    title: str | None
    description: str | None
    seed: int
    versions: dict[str, str]
    arms: list[str]
    swept: list[str]  # the parameters that have several values
    experiment: dict[str, Any]
    results: list[Result]

    def __repr__(self) -> str:
        cases = [f"{self.name(x)}: regret {x.regret.mean:.4g}" for x in self.results]
        return f"<Results {'; '.join(cases)}>"

    __str__ = __repr__

    @property
    def bernoulli(self) -> bool:
        """Whether every arm is Bernoulli. Such an arm is saved as its mean."""
        arms = self.experiment.get("arms", [])
        return all(isinstance(arm, str) and re.fullmatch(r"[\d/]+", arm) for arm in arms)

    def name(self, result: Result) -> str:
        """The policy's label and the values of the swept parameters."""
        values = [f"{name} = {result.functional.parameters[name]}" for name in self.swept]
        return ", ".join([result.label, *values])

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def rows(self) -> Iterator[dict[str, Any]]:
        """Tidy records, one for each case, checkpoint and quantity, as `pandas.DataFrame` takes."""
        for result in self.results:
            points = result.checkpoints
            values = {f"param_{name}": x for name, x in result.functional.parameters.items()}
            case = {"policy": result.label, **values, "horizon": result.horizon}
            curves: list[tuple[str, int | None, Curve | None]] = [
                ("regret", None, points.regret),
                ("mixture_regret", None, points.mixture_regret),
            ]
            curves += [("pulls", arm, curve) for arm, curve in enumerate(points.pulls, 1)]
            for quantity, arm, curve in curves:
                for i, t in enumerate(points.t if curve else ()):
                    asymptote = (
                        points.asymptote[i] if points.asymptote and quantity == "regret" else None
                    )
                    place = {"runs": result.runs, "t": t, "quantity": quantity, "arm": arm}
                    statistics = {key: xs[i] for key, xs in curve or ()}
                    yield case | place | statistics | {"asymptote": asymptote}

    def to_csv(self) -> str:
        rows, text = list(self.rows()), io.StringIO()
        plain = csv.DictWriter(text, rows[0], lineterminator="\n")
        quoted = csv.DictWriter(text, rows[0], lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        plain.writeheader()
        for row in rows:
            if row["policy"].lstrip().startswith(("=", "+", "-", "@")):
                row["policy"] = f"'{row['policy']}"  # else a spreadsheet runs it
            writer = quoted if SEPARATORS.search(row["policy"]) else plain
            # A spreadsheet would read the parameter 1/2 as a date.
            writer.writerow(
                {k: float(Fraction(x)) if k.startswith("param_") else x for k, x in row.items()}
            )
        return text.getvalue()

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw both regrets in a PNG, SVG or PDF file."""
        from riskproofs.bandits.experiments.plots import save

        save(self, path)


def load_results(path: str | os.PathLike[str]) -> Results:
    """From a results.json, or from the folder that holds it."""
    file = Path(path, JSON_NAME) if os.path.isdir(path) else path
    try:
        results = Results.model_validate_json(read_text(file, MAX_JSON_CHARACTERS))
    except ValidationError as error:
        cause = explain(error, Results)[:200]
        raise InputError(
            f"{file}: not results of riskproofs simulate, format 1 or 2: {cause}"
        ) from None
    if results.format == FORMAT:
        return results
    marked = [
        result.model_copy(update={"earlier_rules": _earlier_rules(result, results.bernoulli)})
        for result in results.results
    ]
    return results.model_copy(update={"results": marked})


def _earlier_rules(result: Result, bernoulli: bool) -> str | None:
    """What a reader of format 1 must know, wherever today's policy may play differently."""
    rules = {}
    if result.functional.verdicts.get("nondecreasing") != "proved":
        rules["rho-npts"] = "started each history with the largest reward, optimistic or not"
    if not bernoulli:
        rules["rho-mts"] = "told the policy each arm's own support"
    if not bernoulli and result.settings.get("L") is None:
        rules["rs-ucb-m"] = "took the constant L of Bernoulli arms, whatever the rewards"
    rule = rules.get(result.policy)
    return rule and f"These runs are from release 0.1.0, which {rule}."
