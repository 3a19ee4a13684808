"""Planning a subdivision. It dives at the hardest box first, to fail early where it will fail."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb

from riskproofs.formula.calculus import NoDerivativeError
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.intervals import Interval
from riskproofs.formula.precision import working_precision
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import Box, Boxes, box_of, cost
from riskproofs.kernel.rules.numerical import MEAN_VALUE, OUTSIDE, PLAIN, halves
from riskproofs.kernel.signs import NEGATIVE, POSITIVE, of_interval, within
from riskproofs.prover.samples import Point
from riskproofs.prover.search import Search


class Trouble(Exception):
    """Where a subdivision failed: at a counterexample, at a tiny box, or for want of boxes."""

    def __init__(self, box: Box, false: bool = False, tiny: str | None = None) -> None:
        self.box, self.false, self.tiny = box, false, tiny
        self.point: Point = {name: _middle(x) for name, x in box.items()}


class _Task(NamedTuple):
    box: Box
    cuts: dict[str, int]  # so far, in each variable
    plan: list  # filled in with this box's move and its halves' plans


def _middle(x: Interval) -> arb:
    lo, hi = x[:2]
    if intervals.bounded(x):
        return ((lo + hi) / 2).mid()
    if hi.is_finite():
        return -_middle(intervals.negate(x))
    return (lo * lo + 1 if lo > 0 else arb(0 if lo < 0 else 1)).mid()


class Planner:
    def __init__(self, search: Search, claim: Sign, bits: int) -> None:
        self.search, self.signs, self.bits = search, claim.signs, bits
        self.tests, self.scope = Boxes(claim.term, claim.scope.facts), claim.scope
        self.names = [name for name, span in claim.scope.box if span.value is None]
        self.cost = 40 + 3 * cost(claim.term, bits)

    def plan(self, boxes: int) -> tuple[str, ...]:
        with working_precision(self.bits):
            self.whole = box_of(self.scope)
            top: list = []
            waiting = [_Task(self.whole, dict.fromkeys(self.names, 0), top)]
            while waiting:
                task = waiting.pop()
                if boxes < 0:
                    raise Trouble(task.box)
                boxes -= 1
                waiting += self._work(task)
        moves, stack = [], [top]
        while stack:
            move, *rest = stack.pop()
            moves.append(move)
            stack += reversed(rest)
        return tuple(moves)

    def _work(self, task: _Task) -> list[_Task]:
        box, tests = task.box, self.tests
        self.search.spend(self.cost)
        if tests.facts and tests.outside(box):
            task.plan.append(OUTSIDE)
            return []
        found = of_interval(tests.plain(box)[0])
        if within(found, self.signs):
            task.plan.append(PLAIN)
            return []
        slopes = self._slopes(box)
        if slopes and within(of_interval(tests.mean_value(box, slopes, self.signs)), self.signs):
            task.plan.append(MEAN_VALUE)
            return []
        name = self._widest(task, slopes)
        cut = self._cut(box, name, task.cuts[name])
        parts = halves(box, name, cut.fmpq())
        tasks = [_Task(part, {**task.cuts, name: task.cuts[name] + 1}, []) for part in parts]
        task.plan.extend([f"{name}<{cut.fmpq()}", tasks[0].plan, tasks[1].plan])
        return sorted(tasks, key=lambda half: self._urgency(half, name))

    def _slopes(self, box: Box) -> list[Interval] | None:
        try:
            self.search.spend(self.cost + 3 * self.tests.gradient.size)
            return self.tests.slopes(box)
        except NoDerivativeError:
            return None

    def _widest(self, task: _Task, slopes: list[Interval] | None) -> str:
        if slopes and len(self.names) > 1 and all(map(intervals.bounded, slopes)):
            change = {
                name: (slope[1] - slope[0] + min(abs(slope[0]), abs(slope[1])) / 4)
                * (task.box[name][1] - task.box[name][0])
                for name, slope in zip(self.tests.names, slopes, strict=True)
            }
            name = max(self.names, key=lambda name: change.get(name, arb(0)).mid())
            if not self.tests.facts or task.cuts[name] < 4 + min(task.cuts.values()):
                return name
        return min(self.names, key=lambda name: task.cuts[name] - (name == "p") / 2)

    def _cut(self, box: Box, name: str, cuts: int) -> arb:
        """Halve; but close in on the ends of the whole range geometrically."""
        (lo, hi, _, _), (start, finish, _, _) = box[name], self.whole[name]
        cut = _middle(box[name])
        if intervals.bounded(box[name]) and cuts >= 3:
            for end, near, far in ((start, lo, hi), (finish, hi, lo)):
                if near == end:
                    cut = end + (far - end) / 2 ** min(cuts - 1, 12)
                elif end.is_finite() and abs(far - end) > 16 * abs(near - end):
                    cut = end + (near - end) * _power_of_two(((far - end) / (near - end)).sqrt())
            if abs(hi) > 16 * abs(lo) > 16 or abs(lo) > 16 * abs(hi) > 16:
                cut = lo * _power_of_two(abs(hi / lo).sqrt()) if lo * hi > 0 else cut
        cut = cut.mid()
        touches = lo == start or hi == finish
        fine = hi - lo < abs(cut) * 2.0 ** (12 - self.bits)
        if not lo < cut < hi or fine or cuts > (14 * self.bits // 64 if touches else self.bits):
            raise Trouble(box, tiny=name)
        if abs(cut) > 2**200:
            raise Trouble(box, tiny=name)
        return cut

    def _urgency(self, task: _Task, name: str) -> tuple[bool, arb]:
        """A half at the range's end comes first, then the one that is closer to failing."""
        self.search.spend(self.cost)
        centre = {name: intervals.of_ball(_middle(x)) for name, x in task.box.items()}
        value = self.tests.plain(centre)[0]
        if not of_interval(value) & self.signs and not (
            self.tests.facts and self.tests.outside(centre)
        ):
            raise Trouble(centre, false=True)
        touches = any(task.box[name][i] == self.whole[name][i] for i in (0, 1))
        margin = value[0] if not self.signs & NEGATIVE else -value[1]
        return touches, -(margin if self.signs & (POSITIVE | NEGATIVE) != 5 else abs(margin)).mid()


def _power_of_two(x: arb) -> arb:
    return arb(2) ** int((x.log() / arb.const_log2()).mid().floor().fmpz())
