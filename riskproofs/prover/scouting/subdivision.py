"""Planning a subdivision. It dives at the hardest box first, to fail early where it will fail."""

from typing import NamedTuple

from flint import arb

from riskproofs.formula.calculus import NoDerivativeError
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.intervals import Interval
from riskproofs.formula.precision import working_precision
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import Box, Boxes, box_of, cost
from riskproofs.kernel.rules.numerical import MEAN_VALUE, OUTSIDE, PLAIN, halves
from riskproofs.kernel.signs import NEGATIVE, NONZERO, of_interval, within
from riskproofs.prover.sampling.points import Point
from riskproofs.prover.search import Search

BOX_WORK, WORK_PER_PART = 40, 3
MAX_LEAD = 4  # of one variable's cuts over another's, where facts bound the scope
SLOPE_WEIGHT = 0.25  # of a slope's size beside its spread, in choosing the variable to cut
PLAIN_HALVINGS, MAX_LEAP, LOPSIDED = 3, 12, 16  # before, and in, closing in on an end
GUARD_BITS, END_CUTS_PER_BIT, MAX_CUT = 12, 14 / 64, 2**200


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
    lo, hi, *_ = x
    if intervals.bounded(x):
        return ((lo + hi) / 2).mid()
    if hi.is_finite():
        return -_middle(intervals.negate(x))
    return arb(0) if lo < 0 else (lo * lo + 1).mid()


class Planner:
    def __init__(self, search: Search, claim: Sign, bits: int) -> None:
        self.search, self.signs, self.bits = search, claim.signs, bits
        self.tests, self.scope = Boxes(claim.term, claim.scope.facts), claim.scope
        self.names = [name for name, span in claim.scope.box if span.value is None]
        self.cost = BOX_WORK + WORK_PER_PART * cost(claim.term, bits)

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
        (found,) = tests.plain(box)
        if within(of_interval(found), self.signs):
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
        task.plan.extend([f"{name}<{cut.fmpq()}", *[half.plan for half in tasks]])
        return sorted(tasks, key=lambda half: self._urgency(half, name))

    def _slopes(self, box: Box) -> list[Interval] | None:
        try:
            self.search.spend(self.cost + WORK_PER_PART * self.tests.gradient.size)
            return self.tests.slopes(box)
        except NoDerivativeError:
            return None

    def _widest(self, task: _Task, slopes: list[Interval] | None) -> str:
        """The variable in which the term changes most; failing that, the one least cut."""
        if slopes and len(self.names) > 1 and all(map(intervals.bounded, slopes)):
            change = {}
            for name, (least, most, *_) in zip(self.tests.names, slopes, strict=True):
                lo, hi, *_ = task.box[name]
                change[name] = (most - least + min(abs(least), abs(most)) * SLOPE_WEIGHT) * (
                    hi - lo
                )
            name = max(self.names, key=lambda name: change.get(name, arb(0)).mid())
            if not self.tests.facts or task.cuts[name] < MAX_LEAD + min(task.cuts.values()):
                return name
        return min(self.names, key=lambda name: (task.cuts[name], name != self.scope.axis.name))

    def _touches_end(self, box: Box, name: str) -> bool:
        (lo, hi, *_), (start, finish, *_) = box[name], self.whole[name]
        return lo == start or hi == finish

    def _cut(self, box: Box, name: str, cuts: int) -> arb:
        """Where to cut next. Raises `Trouble` once the box is too small to be worth it."""
        lo, hi, *_ = box[name]
        cut = _middle(box[name])
        if intervals.bounded(box[name]) and cuts >= PLAIN_HALVINGS:
            cut = self._geometric_cut(box, name, cuts).mid()
        most = END_CUTS_PER_BIT * self.bits if self._touches_end(box, name) else self.bits
        fine = hi - lo < abs(cut) * 2.0 ** (GUARD_BITS - self.bits)
        if not lo < cut < hi or fine or cuts > most or abs(cut) > MAX_CUT:
            raise Trouble(box, tiny=name)
        return cut

    def _geometric_cut(self, box: Box, name: str, cuts: int) -> arb:
        """Close in on the ends of the whole range, and on infinity, by orders of magnitude."""
        (lo, hi, *_), (start, finish, *_) = box[name], self.whole[name]
        small, large = sorted((abs(lo), abs(hi)))
        if lo * hi > 0 and large > LOPSIDED * small > LOPSIDED:
            return lo * _power_of_two(abs(hi / lo).sqrt())
        for end, close, far in ((finish, hi, lo), (start, lo, hi)):
            if close == end:
                return end + (far - end) / 2 ** min(cuts - 1, MAX_LEAP)
            if end.is_finite() and abs(far - end) > LOPSIDED * abs(close - end):
                return end + (close - end) * _power_of_two(((far - end) / (close - end)).sqrt())
        return _middle(box[name])

    def _urgency(self, task: _Task, name: str) -> tuple[bool, arb]:
        """A half at the range's end comes first, then the one that is closer to failing."""
        self.search.spend(self.cost)
        centre = {name: intervals.of_ball(_middle(x)) for name, x in task.box.items()}
        (value,) = self.tests.plain(centre)
        if not (
            of_interval(value) & self.signs or (self.tests.facts and self.tests.outside(centre))
        ):
            raise Trouble(centre, false=True)
        least, most, *_ = value
        margin = -most if self.signs & NEGATIVE else least
        margin = abs(margin) if within(NONZERO, self.signs) else margin
        return self._touches_end(task.box, name), -margin.mid()


def _power_of_two(x: arb) -> arb:
    return arb(2) ** int((x.log() / arb.const_log2()).mid().floor().fmpz())
