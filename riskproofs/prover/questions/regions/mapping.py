"""Guessing a map by looking for witnesses at single values, then proving each stretch or box."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise, product
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.kernel.statements import Proof, Values
from riskproofs.prover.algebra.rationals import simplest
from riskproofs.prover.questions.regions import boundaries
from riskproofs.prover.questions.regions.boundaries import Boundary, Curves, Zone
from riskproofs.prover.questions.regions.surveys import (
    POINT_SHARE,
    Conditions,
    Ranges,
    Seen,
    Survey,
)
from riskproofs.prover.sampling.points import (
    NATURAL_CUTS,
    at_share,
    closed_ends,
    cut_point,
    simple_values,
)

MAX_HALVINGS = 6  # of a stretch that resists
MAX_CURVE_FAILURES, FITTING_DEPTH = 4, 4  # a coarser map costs less than fitting a curve
GAP_SHARE, BOX_SHARE, LEAST_SHARE = 0.2, 0.4, 0.1  # of one try: between probes, and for a box
_PROBES, _SPOTS = [fmpq(i, 12) for i in range(1, 12)], [fmpq(i, 32) for i in (1, 16, 31)]
_FAR = [fmpq(10) ** n for n in (6, 9, 12, 20)]  # further probes, if an unbounded stretch resists
FINENESS, MARGIN = 8, fmpq(1, 4)  # of a threshold's bracket, in steps of its last digit
NAMING_DIGITS = 6  # the least from which a threshold is recognised
CHANCE_OF_SIMPLE = fmpq(1, 1000)  # that so simple a threshold lies in its bracket by accident


class Tile(NamedTuple):
    """The parameter values in a box that meet some conditions, with a proof about all, or none."""

    ranges: Ranges
    proof: Proof | None
    conditions: Conditions = ()


class RangeEnd(NamedTuple):
    place: fmpq | None
    open: bool


class Switch(NamedTuple):
    """Neighbouring probes that differ, and what is seen at each."""

    a: fmpq
    b: fmpq
    before: Seen
    after: Seen


class Threshold(NamedTuple):
    """Where one stretch ends and the next begins; with a `bracket`, they leave a sliver."""

    finish: RangeEnd
    restart: RangeEnd
    bracket: Range | None = None


class Mapper:
    def __init__(
        self, survey: Survey, digits: int, depth: int, is_empty: Callable[[Ranges], bool]
    ) -> None:
        self.is_empty = is_empty  # of a box that `where` rules out, which needs no tile
        self.survey, self.digits, self.depth = survey, digits, depth
        self._curve_failures = 0

    def tiles(self, box: Ranges) -> list[Tile]:
        free = [name for name in self.survey.names if box[name].value is None]
        if len(free) == 2:
            return self._plane(box, free)
        if free:
            return list(self._line(box, free[0], MAX_HALVINGS))
        return [] if self.is_empty(box) else [Tile(box, self.survey.at_point(box))]

    def _line(self, box: Ranges, name: str, halvings: int) -> Iterator[Tile]:
        span, is_first = box[name], halvings == MAX_HALVINGS
        changes, last = self._changes(box, name, is_first)
        start, end = RangeEnd(span.lo, span.lo_open), RangeEnd(span.hi, span.hi_open)
        stretches: list[tuple[Range, Seen]] = []
        for change in changes:
            finish, restart, bracket = self._threshold(box, name, change)
            if bracket:
                forms = list(boundaries.thresholds(self.survey, box, name, bracket))
                reach = end if change is changes[-1] else RangeEnd(change.b, False)
                wide = {**box, name: _between(start, reach)}
                if both := self._both_sides(wide, forms, change):
                    yield from both
                    start = RangeEnd(reach.place, True)
                    if reach is end:
                        break
                    continue
                gap = {**box, name: Range(change.a, change.b, True, True)}
                if both := self._both_sides(gap, forms[:1], change):
                    yield from both
                    finish, restart = RangeEnd(change.a, False), RangeEnd(change.b, False)
                else:
                    sliver = Range(finish.place, restart.place, True, True)
                    yield from self._sliver({**box, name: sliver}, forms, change)
            stretches.append((_between(start, finish), change.before))
            start = restart
        else:
            stretches.append((_between(start, end), last))
        # Each gets its first try before any is halved, which may spend the budget.
        share = self.survey.first_share if is_first else 1
        resisting = []
        for stretch, holds in stretches:
            part = {**box, name: stretch}
            if stretch.value is not None:
                yield from self.tiles(part) if stretch.holds(stretch.value) else ()
            elif proof := self.survey.proof(part, holds, share):
                yield Tile(part, proof)
            elif not self.is_empty(part):
                resisting.append((part, holds))
        for part, holds in sorted(resisting, key=lambda pair: pair[1] is not False):
            yield from self._retried(part, name, holds, span, halvings)

    def _changes(self, box: Ranges, name: str, is_first: bool) -> tuple[list[Switch], Seen]:
        """Between probes along the range; and what is seen at the last probe."""
        span, survey = box[name], self.survey
        xs = {*simple_values(span), *[at_share(span.lo, span.hi, share) for share in _PROBES]}
        if not is_first:
            xs |= {x for x in _FAR if span.hi is None and span.holds(x)}
            xs |= {-x for x in _FAR if span.lo is None and span.holds(-x)}
        seen = {x: survey.seems(box, {name: x}) for x in sorted(xs)}
        runs = [list(run) for _, run in groupby(seen, seen.get)]
        for lower, upper in pairwise(runs):
            if (seen[lower[0]], seen[upper[0]]) == (False, True):
                overruled = self._overruled(box, name, lower[0], upper, span.hi)
            elif (seen[lower[0]], seen[upper[0]]) == (True, False):
                overruled = self._overruled(box, name, upper[-1], lower[::-1], span.lo)
            else:
                continue
            if overruled:
                return self._changes(box, name, is_first)
        changes = [Switch(a, b, seen[a], seen[b]) for a, b in pairwise(seen) if seen[a] != seen[b]]
        return changes, seen[max(xs)]

    def _overruled(
        self, box: Ranges, name: str, failing: fmpq, run: list[fmpq], end: fmpq | None
    ) -> bool:
        """Failure may fade from sight long before it stops, at a natural cut or the range's end."""
        first = run[0]
        if first in NATURAL_CUTS or first == end:
            return False
        if self.survey.proof({**box, name: Range(first, first)}, True, POINT_SHARE):
            return False
        for stop in [*[x for x in run if x in NATURAL_CUTS], end]:
            span = (
                Range(failing, stop, False, True) if failing < first else Range(stop, failing, True)
            )
            if self.survey.overrules({**box, name: span}, GAP_SHARE):
                return True
        return False

    def _threshold(self, box: Ranges, name: str, change: Switch) -> Threshold:
        # Near a simple threshold a witness can be out of reach, so a proof has the first word.
        a, b, before, _ = change
        middle = self.survey.seems(box, {name: (a + b) / 2})
        gap = {**box, name: Range(a, b, True, True)}
        if self.survey.is_refuted(gap) or self.survey.proof(gap, middle, GAP_SHARE):
            return _exactly(b if middle == before else a, middle != before)
        lo, hi = a, b
        # First its order of magnitude, from which the digits count.
        while lo * hi > 0 and (size := max(abs(lo), abs(hi))) > 10 * min(abs(lo), abs(hi)):
            lo, hi = boundaries.bracketed(self.survey, box, name, lo, hi, size / 2)
        size = magnitude(max(abs(lo), abs(hi)))
        step, fine = (size / 10 ** (n + 1) for n in (self.digits, max(self.digits, NAMING_DIGITS)))
        lo, hi = boundaries.bracketed(self.survey, box, name, lo, hi, fine / FINENESS)
        c = simplest(max(a, lo - fine), min(b, hi + fine))
        if c.q**2 * fine < CHANCE_OF_SIMPLE:
            return _exactly(c, self.survey.seems(box, {name: c}) == before)
        bracket = Range(lo - fine * MARGIN, hi + fine * MARGIN)
        lo, hi = (lo / step - MARGIN).floor() * step, (hi / step + MARGIN).ceil() * step
        return Threshold(RangeEnd(max(a, lo), False), RangeEnd(min(b, hi), False), bracket)

    def _both_sides(self, box: Ranges, forms: list[Boundary], change: Switch) -> list[Tile] | None:
        _, _, before, after = change
        if before is None or after is None:
            return None
        for form, with_lower in product(forms, (before, after)):
            lower, upper = form.sides(with_lower)
            cases = [Zone((lower,), before), Zone((upper,), after)]
            if found := self._proved(box, cases, self.survey.first_share * BOX_SHARE):
                return found
        return None

    def _sliver(self, box: Ranges, forms: list[Boundary], change: Switch) -> list[Tile]:
        """Close to a threshold other proofs may work, if only on one side."""
        _, _, before, after = change
        if before is None or after is None:  # `where` cuts it
            return [Tile(box, self.survey.proof(box, bool(before or after), GAP_SHARE))]
        tiles = [
            Tile(box, self.survey.proof(box, holds, GAP_SHARE, (side,)), (side,))
            for form in forms[:1]
            for side, holds in zip(form.sides(before), (before, after), strict=True)
        ]
        return [tile for tile in tiles if tile.proof]

    def _retried(
        self, box: Ranges, name: str, holds: Seen, whole: Range, halvings: int
    ) -> Iterator[Tile]:
        """A stretch that resists: stop short of its thresholds, or else halve it."""
        span = box[name]
        if holds is False and (short := self._short_of_thresholds(span, whole)) != span:
            part = {**box, name: short}
            if proof := self.survey.proof(part, holds):
                yield Tile(part, proof)
                return
        for half in halves(span) if halvings and not self.survey.spent else ():
            yield from self._line({**box, name: half}, name, halvings - 1)

    def _short_of_thresholds(self, span: Range, whole: Range) -> Range:
        """One witness may serve up to the last digit before an exact threshold, and no further."""
        lo, hi, lo_open, hi_open = span
        if lo is not None and lo_open and (lo, lo_open) != (whole.lo, whole.lo_open):
            lo, lo_open = lo + magnitude(abs(lo)) / 10 ** (self.digits + 1), False
        if hi is not None and hi_open and (hi, hi_open) != (whole.hi, whole.hi_open):
            hi, hi_open = hi - magnitude(abs(hi)) / 10 ** (self.digits + 1), False
        crossed = lo is not None and hi is not None and lo >= hi
        return span if crossed else Range(lo, hi, lo_open, hi_open)

    def _proved(self, box: Ranges, cases: list[Zone], share: float) -> list[Tile] | None:
        """A tile for each case, or nothing."""
        tiles = []
        for conditions, holds in sorted(cases, key=lambda case: case.holds):  # the cheaper first
            if not (proof := self.survey.proof(box, holds, share, conditions)):
                return None
            tiles.append(Tile(box, proof, conditions))
        return tiles

    def _plane(self, whole: Ranges, names: list[str]) -> list[Tile]:
        """Breadth first, so that a spent budget leaves small boxes undecided, not large ones."""
        curves = Curves(self.survey, whole, names, self.depth >= FITTING_DEPTH)
        tiles, waiting = [], [whole]
        for level in range(2 * self.depth + 1):
            boxes, waiting, name = waiting, [], names[level % 2]
            for box in boxes:
                found = None if self.survey.spent else self._settled(box, curves, level)
                if found is not None:
                    tiles += found
                elif level < 2 * self.depth and not self.survey.spent:
                    waiting += [{**box, name: half} for half in halves(box[name])]
        return tiles

    def _settled(self, box: Ranges, curves: Curves, level: int) -> list[Tile] | None:
        """The box's tiles, if it needs no cutting but along curves and at some of its sides."""
        names, share = curves.names, max(BOX_SHARE / (1 + level), LEAST_SHARE)
        spots: list[Values] = [
            *map(dict, product(*[[(n, x) for x in _spots(box[n])] for n in names]))
        ]
        inner = [spot for spot in spots if all(spot[n] not in closed_ends(box[n]) for n in names)]
        seen: set[Seen] = set()
        for spot in inner:
            if not {True, False} <= seen:
                seen.add(self.survey.seems(box, spot))
        if seen == {None} and self.is_empty(box):
            return []
        if len(seen - {None}) == 1:
            found = self._without_odd_sides(box, [Zone((), True in seen)], spots, share)
            if found or level:
                return found
        if self._curve_failures >= MAX_CURVE_FAILURES:
            return None
        cases = curves.cases(box, inner)
        if not cases or len(cases) == 1:
            return None
        found = self._without_odd_sides(box, cases, spots, share * self.survey.first_share)
        self._curve_failures += found is None
        return found

    def _without_odd_sides(
        self, box: Ranges, cases: list[Zone], spots: list[Values], share: float
    ) -> list[Tile] | None:
        """A boundary often runs along a side, which is then mapped as a line."""
        names = self.survey.names
        odd = [
            spot
            for spot, (conditions, holds) in product(spots, cases)
            if boundaries.meets(conditions, spot)
            and self.survey.seems(box, spot) not in (None, holds)
        ]
        core, sides = dict(box), []
        for name, upper in product(names, (False, True)):
            span = core[name]
            end = span.hi if upper else span.lo
            odd = [spot for spot in odd if all(core[n].holds(spot[n]) for n in names)]
            if any(spot[name] == end for spot in odd):
                sides.append({**core, name: Range(end, end)})
                core[name] = span._replace(hi_open=True) if upper else span._replace(lo_open=True)
        found = self._proved(core, cases, share)
        return found and [*found, *[tile for side in sides for tile in self.tiles(side)]]


def _exactly(c: fmpq, goes_before: bool) -> Threshold:
    return Threshold(RangeEnd(c, not goes_before), RangeEnd(c, goes_before))


def _between(start: RangeEnd, finish: RangeEnd) -> Range:
    return Range(start.place, finish.place, start.open, finish.open)


def magnitude(x: fmpq) -> fmpq:
    """The power of ten just above x."""
    scale = fmpq(10) ** (len(str(x.p)) - len(str(x.q)))
    return scale if x <= scale else 10 * scale


def _spots(span: Range) -> list[fmpq]:
    return [*closed_ends(span), *[at_share(span.lo, span.hi, share) for share in _SPOTS]]


def halves(span: Range) -> tuple[Range, Range]:
    c = cut_point(span)
    return span._replace(hi=c, hi_open=True), span._replace(lo=c, lo_open=False)
