"""Where a claim comes nearest to failing, as the constants in it change."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf
from operator import attrgetter
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from riskproofs.formula.evaluate.balls import compiled
from riskproofs.formula.precision import working_precision
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.statements import Subject, Values
from riskproofs.prover.sampling.points import Point, at_share
from riskproofs.prover.search import Search
from riskproofs.prover.tactics.truth import links

BITS = 400
NUDGE = 2.0**-40  # of the constants, to see how fast a gap moves with them
IMMOVABLE = 1e100  # the room in a comparison that does not move with them
REACHES, STARTS_PER_REACH, FARTHEST = (1, 3, 8, 30), 10, 100  # in the log-odds of shares
KEPT, DESCENTS, MAX_STEPS = 4, 2, 200
FIRST_STEP, SHRINK, FLAT = 0.25, 4, 0.05  # the last is a share of the room
Place = tuple[arb, ...]  # the log-odds of each variable's share of its range


class Extreme(NamedTuple):
    room: float  # about how far the constants may move before it fails; negative if it does
    place: Place


class Extremes:
    """A descent on the room, which unlike the gap does not vanish where the sides touch."""

    def __init__(self, search: Search, subject: Subject, constants: Sequence[str], digits: int):
        self.search, self.ranges = search, subject.ranges
        self.free = [x for x, r in self.ranges.items() if r.value is None and x not in constants]
        self._constants, self._least_step = constants, 10.0 ** -(digits + 6)
        self._where = compiled(subject.where)
        comparisons = [x for x in links(subject.formula) if x.op != "ne"]
        self._sides = [(x.op, compiled(x.args[0]), compiled(x.args[1])) for x in comparisons]
        self._cost = 30 + 4 * cost(subject.formula) + cost(subject.where)
        random = Random(0)
        self._starts = [
            tuple(arb(random.uniform(-reach, reach)) for _ in self.free)
            for reach in REACHES
            for _ in range(STARTS_PER_REACH * len(self.free))
        ] or [()]
        self._kept: list[Place] = []  # the latest results, from which the next descent is short

    def fails(self, values: Values) -> bool:
        with working_precision(BITS):
            known = any(self._room(place, values) < 0 for place in self._kept)
        return known or self.worst(values).room < 0

    def worst(self, values: Values) -> Extreme:
        with working_precision(BITS):
            kept, fresh = (
                sorted((Extreme(self._room(x, values), x) for x in places), key=attrgetter("room"))
                for places in (self._kept, self._starts)
            )
            starts = kept[:1] + fresh[: DESCENTS - len(kept[:1])]
            found = min((self._descent(start, values) for start in starts), key=attrgetter("room"))
        self._kept = [found.place, *self._kept][:KEPT]
        return found

    def point(self, place: Place) -> Point:
        point = {}
        with working_precision(BITS):
            for name, odds in zip(self.free, place, strict=True):
                span = self.ranges[name]
                lo, hi = (None if end is None else arb(end) for end in (span.lo, span.hi))
                point[name] = at_share(lo, hi, 1 / (1 + (-odds).exp())).mid()
        return point

    def _room(self, place: Place, values: Values) -> float:
        self.search.spend(self._cost)
        point: dict[str, arb | fmpq] = {**values, **self.point(place)}
        if self._where(point) is not True:
            return inf
        nudged = dict(point)
        for i, name in enumerate(self._constants):  # unequally, or they might cancel
            nudged[name] = arb(values[name]) + NUDGE * arb.pi() ** i
        rooms = [inf]
        for op, first, second in self._sides:
            a, b = first(point), second(point)
            if a < b or a > b:
                new_a, new_b = first(nudged), second(nudged)
                size = _distance(b - a, new_b - new_a)
                if a * b > 0:  # a side may be exponential in the constants
                    size = max(size, _distance((b / a).log(), (new_b / new_a).log()))
                rooms.append(-size if a > b or op == "eq" else size)
        return min(rooms)

    def _descent(self, best: Extreme, values: Values) -> Extreme:
        """A compass search, until the ground is flat beside the room that is left."""
        step = FIRST_STEP
        for _ in range(MAX_STEPS if self.free and best.room < inf else 0):
            rises = []
            for place in _around(best.place, step):
                if (room := self._room(place, values)) < best.room:
                    gain, best = best.room - room, Extreme(room, place)
                    if step > 1 and gain < FLAT * abs(room):
                        return best
                    step *= 2
                    break
                rises += [room - best.room] * (room < inf)
            else:
                if step < self._least_step or (rises and max(rises) < FLAT * abs(best.room)):
                    break
                step /= SHRINK
        return best


def _distance(gap: arb, nudged: arb) -> float:
    """To where the gap is zero, by the secant."""
    speed = abs(nudged - gap) / NUDGE
    return min(float(abs(gap) / speed), IMMOVABLE) if speed > 0 else IMMOVABLE


def _around(place: Place, step: float) -> Iterator[Place]:
    """Along each axis, then along the diagonals, which conditions such as x < y tend to follow."""
    axes = range(len(place))
    moves = [{i: 1} for i in axes] + [
        {i: 1, j: s} for i, j in combinations(axes, 2) for s in (1, -1)
    ]
    for move in moves:
        for signed in (step, -step):
            moved = tuple(x + signed * move.get(i, 0) for i, x in enumerate(place))
            if all(abs(x) < FARTHEST for x in moved):
                yield moved
