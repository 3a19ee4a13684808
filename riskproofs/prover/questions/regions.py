"""Splitting one or two parameters' ranges into where a property holds and where it fails."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.kernel.statements import Proof, Statement
from riskproofs.prover.algebra.rationals import simplest
from riskproofs.prover.questions.decisions import Decider
from riskproofs.prover.sampling.points import (
    at_share,
    closed_ends,
    cut_point,
    middling,
    simple_values,
)

Ranges = Mapping[str, Range]
Seen = bool | None  # whether the property seems to hold; None where `where` excludes the values
MAX_HALVINGS = 6  # of a stretch that resists
WORK_SHARES = 30  # the whole map's budget, in tries at one question
GAP_SHARE, BOX_SHARE, LEAST_SHARE = 0.2, 0.4, 0.1  # of one try: between probes, and for a box
_PROBES, _SPOTS = [fmpq(i, 12) for i in range(1, 12)], [fmpq(i, 32) for i in (1, 16, 31)]
FINENESS, MARGIN = 8, fmpq(1, 4)  # of a threshold's bracket, in steps of its last digit
CHANCE_OF_SIMPLE = fmpq(1, 1000)  # that so simple a threshold lies in its bracket by accident


class Tile(NamedTuple):
    """A box of parameter values, with a proof about all of it, or none."""

    ranges: Ranges
    proof: Proof | None


class RangeEnd(NamedTuple):
    place: fmpq | None
    open: bool


class Mapper:
    """Guesses by looking for witnesses at single values, then proves each stretch or box."""

    def __init__(
        self,
        decider: Decider,
        property: str,
        digits: int,
        depth: int,
        is_empty: Callable[[Ranges], bool],
    ) -> None:
        self.is_empty = is_empty  # of a box that `where` rules out, which needs no tile
        self.decider, self.property, self.digits, self.depth = decider, property, digits, depth
        self._limit = decider.search.spent + WORK_SHARES * decider.work

    @property
    def _spent(self) -> bool:
        return self.decider.search.spent > self._limit

    def tiles(self, box: Ranges) -> list[Tile]:
        free = [name for name, span in box.items() if span.value is None]
        if len(free) == 2:
            return self._plane(box, free)
        if free:
            return list(self._line(box, free[0], MAX_HALVINGS))
        if self.is_empty(box):
            return []
        found = self.decider.within(box).decide(self.property)
        return [Tile(box, found and Proof(replace(found.statement, ranges=box), found.steps))]

    def _seems(self, box: Ranges, values: Mapping[str, fmpq]) -> Seen:
        fixed = {name: span.value for name, span in box.items() if span.value is not None}
        return self.decider.seems(self.property, {name: (fixed | {**values})[name] for name in box})

    def _proof(self, box: Ranges, holds: Seen, share: float = 1) -> Proof | None:
        if self._spent or holds is None:
            return None
        statement = Statement(self.property, "holds" if holds else "fails", ranges=box)
        return self.decider.prove(statement, share)

    def _line(self, box: Ranges, name: str, halvings: int) -> Iterator[Tile]:
        span = box[name]
        xs = sorted({*simple_values(span), *[at_share(span.lo, span.hi, s) for s in _PROBES]})
        seen = [self._seems(box, {name: x}) for x in xs]
        start = RangeEnd(span.lo, span.lo_open)
        for (a, before), (b, after) in pairwise(zip(xs, seen, strict=True)):
            if before != after:
                finish, restart = self._boundary(box, name, a, b, before)
                yield from self._stretch(box, name, start, finish, before, halvings)
                if finish.place != restart.place:
                    yield Tile({**box, name: Range(finish.place, restart.place, True, True)}, None)
                start = restart
        finish = RangeEnd(span.hi, span.hi_open)
        yield from self._stretch(box, name, start, finish, seen[-1], halvings)

    def _boundary(
        self, box: Ranges, name: str, a: fmpq, b: fmpq, before: Seen
    ) -> tuple[RangeEnd, RangeEnd]:
        """Between two probes that differ: where one stretch ends, and where the next begins."""
        # Near a simple threshold a witness can be out of reach, so a proof has the first word.
        middle = self._seems(box, {name: (a + b) / 2})
        if self._proof({**box, name: Range(a, b, True, True)}, middle, GAP_SHARE):
            c = b if middle == before else a
            return RangeEnd(c, middle == before), RangeEnd(c, middle != before)
        step = _magnitude(max(abs(a), abs(b))) / 10 ** (self.digits + 1)
        lo, hi = a, b
        while hi - lo > step / FINENESS:
            x = middling(Range(lo, hi))
            lo, hi = (x, hi) if self._seems(box, {name: x}) == before else (lo, x)
        c = simplest(max(a, lo - step), min(b, hi + step))
        if c.q**2 * step < CHANCE_OF_SIMPLE:
            goes_before = self._seems(box, {name: c}) == before
            return RangeEnd(c, not goes_before), RangeEnd(c, goes_before)
        lo, hi = (lo / step - MARGIN).floor() * step, (hi / step + MARGIN).ceil() * step
        return RangeEnd(max(a, lo), False), RangeEnd(min(b, hi), False)

    def _stretch(
        self, box: Ranges, name: str, start: RangeEnd, finish: RangeEnd, holds: Seen, halvings: int
    ) -> Iterator[Tile]:
        span = Range(start.place, finish.place, start.open, finish.open)
        part = {**box, name: span}
        if span.value is not None:
            yield from self.tiles(part) if span.holds(span.value) else ()
        elif proof := self._proof(part, holds):
            yield Tile(part, proof)
        elif self.is_empty(part):
            return
        elif halvings and not self._spent:
            for half in _halves(span):
                yield from self._line({**box, name: half}, name, halvings - 1)
        else:
            yield Tile(part, None)

    def _plane(self, whole: Ranges, names: list[str]) -> list[Tile]:
        """Breadth first, so that a spent budget leaves small boxes undecided, not large ones."""
        tiles, waiting = [], [whole]
        for level in range(2 * self.depth + 1):
            boxes, waiting, name = waiting, [], names[level % 2]
            for box in boxes:
                found = None if self._spent else self._settled(box, names, level)
                if found is not None:
                    tiles += found
                elif level == 2 * self.depth or self._spent:
                    tiles.append(Tile(box, None))
                else:
                    waiting += [{**box, name: half} for half in _halves(box[name])]
        return tiles

    def _settled(self, box: Ranges, names: list[str], level: int) -> list[Tile] | None:
        """The box's tiles, if it needs no cutting beyond taking off some sides."""
        spots = list(map(dict, product(*[[(n, x) for x in _spots(box[n])] for n in names])))
        inner: set[Seen] = set()
        for spot in spots:
            if (
                all(spot[n] not in closed_ends(box[n]) for n in names)
                and not {True, False} <= inner
            ):
                inner.add(self._seems(box, spot))
        if inner == {None} and self.is_empty(box):
            return []
        if len(inner - {None}) != 1:
            return None
        (holds,) = inner - {None}
        odd = [spot for spot in spots if self._seems(box, spot) not in (None, holds)]
        core, sides = dict(box), []  # a boundary often runs along a side
        for name, upper in product(names, (False, True)):
            span = core[name]
            end = span.hi if upper else span.lo
            odd = [spot for spot in odd if all(core[n].holds(spot[n]) for n in names)]
            if any(spot[name] == end for spot in odd):
                sides.append({**core, name: Range(end, end)})
                core[name] = span._replace(hi_open=True) if upper else span._replace(lo_open=True)
        proof = self._proof(core, holds, max(BOX_SHARE / (1 + level), LEAST_SHARE))
        return proof and [Tile(core, proof), *[tile for side in sides for tile in self.tiles(side)]]


def _magnitude(x: fmpq) -> fmpq:
    """The power of ten just above x."""
    scale = fmpq(10) ** (len(str(x.p)) - len(str(x.q)))
    return scale if x <= scale else 10 * scale


def _spots(span: Range) -> list[fmpq]:
    return [*closed_ends(span), *[at_share(span.lo, span.hi, share) for share in _SPOTS]]


def _halves(span: Range) -> tuple[Range, Range]:
    c = cut_point(span)
    return span._replace(hi=c, hi_open=True), span._replace(lo=c, lo_open=False)
