"""What an experiment measured, as the records that results.json holds."""

from typing import Any, Generic, Literal, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

Figure = TypeVar("Figure")
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class _Statistics(_Record, Generic[Figure]):
    mean: Figure
    std: Figure
    stderr: Figure
    q05: Figure
    q25: Figure
    median: Figure
    q75: Figure
    q95: Figure


class Summary(_Statistics[float]):
    """One quantity over the runs. `std` is the sample deviation, and 0 for a single run."""


class Trajectory(_Statistics[list[float]]):
    """A `Summary` at each checkpoint."""

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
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
    regret: Trajectory
    mixture_regret: Trajectory | None
    asymptote: list[float] | None  # C·log t
    pulls: list[Trajectory]  # one for each arm

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        curves = filter(None, [self.regret, self.mixture_regret, *self.pulls])
        lists = [self.asymptote or self.t, *(values for curve in curves for _, values in curve)]
        if not self.t or any(len(values) != len(self.t) for values in lists):
            raise ValueError("every list needs one number for each checkpoint")
        return self


class Studied(_Record):
    """The functional, with every parameter fixed, and its verdicts if the arms are Bernoulli."""

    id: str
    formula: str
    parameters: dict[str, str]
    verdicts: dict[str, str]


class CaseResult(_Record):
    """One policy, at one horizon and one value of each parameter."""

    policy: str
    label: str
    settings: dict[str, Any]
    functional: Studied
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


class Measurements(_Record):
    """The fields of `Results`, which the plots read."""

    format: Literal[1, 2]
    title: str | None
    description: str | None
    seed: int
    versions: dict[str, str]
    arms: list[str]
    swept: list[str]  # the parameters that have several values
    experiment: dict[str, Any]
    results: list[CaseResult]

    def name(self, result: CaseResult) -> str:
        """The policy's label and the values of the swept parameters."""
        values = [f"{name} = {result.functional.parameters[name]}" for name in self.swept]
        return ", ".join([result.label, *values])
