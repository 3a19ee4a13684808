"""Any arm, or mixture of arms, as quadrature sees it."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np

from riskproofs.formula.evaluate.floats import Floats
from riskproofs.laws.arms import Arm
from riskproofs.laws.distribution import Distribution
from riskproofs.laws.integration.atoms import Atoms, Lattice
from riskproofs.laws.integration.continuous import Continuous
from riskproofs.laws.integration.quadrature import Estimate, Scaled
from riskproofs.laws.integration.tails import LogFunction


class Mixed:
    """A mixture. Each part is read by itself, so that none is too far off to see."""

    def __init__(self, weights: Sequence[float], laws: Sequence[Any]) -> None:
        self.parts = list(zip(weights, laws, strict=True))
        self.centre = laws[int(np.argmax(weights))].centre
        self.spread = max(law.spread for law in laws)
        self.edges = np.unique(np.concatenate([law.edges for law in laws]))
        self.tails = [tail for law in laws for tail in law.tails]

    def sf(self, x: Floats) -> Floats:
        return reduce(np.add, (weight * law.sf(x) for weight, law in self.parts))

    def cdf(self, x: Floats) -> Floats:
        return reduce(np.add, (weight * law.cdf(x) for weight, law in self.parts))

    def doubt(self, x: Floats) -> Floats:
        return reduce(np.add, (weight * law.doubt(x) for weight, law in self.parts))

    def log_tail(self, x: Floats, side: int) -> Floats:
        return np.logaddexp.reduce([np.log(w) + law.log_tail(x, side) for w, law in self.parts])

    def mean(self, g: LogFunction, marks: Floats) -> Scaled:
        total = Scaled(Estimate(0.0))
        for weight, law in self.parts:
            own = law.mean(g, marks)
            total += Scaled(own.part, own.shift + np.log(weight), own.blur)
        return total

    @cached_property
    def nodes(self) -> tuple[Floats, Floats]:
        points, masses = zip(*((x.nodes[0], w * x.nodes[1]) for w, x in self.parts), strict=True)
        return np.concatenate(points), np.concatenate(masses)


Integrated = Lattice | Continuous | Mixed  # the laws whose means are taken in logarithms
Law = Atoms | Continuous | Mixed


def is_plain(arm: Arm) -> bool:
    """Whether it has finitely many atoms, and floats hold all their masses."""
    return arm.atoms is not None and not (isinstance(arm, Distribution) and arm.log_atoms)


def law_of(arm: Arm) -> Law:
    if arm.atoms is not None and is_plain(arm):
        return Atoms(*arm.atoms, arm.mass_error)
    assert isinstance(arm, Distribution)
    with np.errstate(all="ignore"):
        if arm.discrete:
            return Lattice(arm)
        if not arm.components:
            return Continuous(arm)
        weights, parts = zip(*arm.components, strict=True)
        return Mixed(weights, [*map(Continuous, parts)])
