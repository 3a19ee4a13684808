"""Where in the parameters' ranges each property holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from flint import fmpq

from riskproofs.catalog import Functional
from riskproofs.catalog import functional as load
from riskproofs.catalog.arguments import Domain, unambiguous
from riskproofs.catalog.parameters import Assigned, merged
from riskproofs.catalog.properties import PROPERTIES, SHAPES
from riskproofs.errors import InputError
from riskproofs.formula.precision import exclusive
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import num
from riskproofs.kernel.statements import Kind, Statement
from riskproofs.prover.questions.regions import Mapper, Tile
from riskproofs.verdicts.results import Verdict
from riskproofs.verdicts.session import Session, Theorems

MAX_DIGITS, MAX_DEPTH = 30, 10
Box = Mapping[str, Range]


@dataclass(frozen=True)
class Region:
    """A box of parameter values. `refuted` here means that the property fails at every one."""

    ranges: Mapping[str, Range]
    verdict: Verdict

    def __str__(self) -> str:
        return ", ".join(inequality(name, span) for name, span in self.ranges.items()) or "always"

    def to_json(self) -> dict[str, Any]:
        ranges = {name: str(span) for name, span in self.ranges.items()}
        return {"verdict": self.verdict.value, "parameters": ranges}


def inequality(name: str, span: Range) -> str:
    lo, hi = (None if end is None else to_text(num(end)) for end in (span.lo, span.hi))
    if span.value is not None:
        return f"{name} = {lo}"
    if hi is None:
        above = ">" if span.lo_open else ">="
        return f"any {name}" if lo is None else f"{name} {above} {lo}"
    after_lo, before_hi = ("<" if is_open else "<=" for is_open in (span.lo_open, span.hi_open))
    left = "" if lo is None else f"{lo} {after_lo} "
    return f"{left}{name} {before_hi} {hi}"


@dataclass(frozen=True, repr=False)
class Regions(Theorems):
    """For each property, boxes that cover the values of the parameters in `names`."""

    functional: Functional
    names: tuple[str, ...]
    properties: dict[str, list[Region]]
    session: Session

    def __getitem__(self, property: str) -> list[Region]:
        return self.properties[property]

    def holds_somewhere(self, property: str) -> bool:
        """Whether a proved box has a value that provably meets `where`."""
        proved = [box for box in self[property] if box.verdict == "proved"]
        return any(next(self.session.members(box=x.ranges), None) is not None for x in proved)

    def __repr__(self) -> str:
        lines = [repr(self.functional)]
        for property, found in self.properties.items():
            lines += [f"  {property}: {region.verdict} for {region}" for region in found]
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.functional.id,
            "formula": self.functional.formula,
            "domain": str(self.functional.domain),
            "parameters": {n: str(x.range) for n, x in self.functional.parameters.items()},
            "where": self.functional.where,
            "regions": {p: [r.to_json() for r in found] for p, found in self.properties.items()},
        }


@exclusive
@unambiguous()
def regions(
    thing: object,
    /,
    properties: str | Iterable[str] = PROPERTIES,
    *,
    digits: int = 10,
    depth: int = 5,
    domain: Domain = None,
    effort: float = 1,
    progress: Callable[[], object] = lambda: None,
    parameters: Assigned = None,
    **keywords: object,
) -> Regions:
    """Split the range of one or two parameters into proved, refuted and unknown regions.

    A boundary in one parameter is exact, or enclosed to `digits` significant digits. A map in two
    halves each range up to `depth` times.
    """
    functional = load(thing, domain=domain, parameters=merged(parameters, keywords))
    wanted = [properties] if isinstance(properties, str) else list(properties)
    if strangers := [name for name in wanted if name not in SHAPES]:
        raise InputError(f"{strangers[0]!r} is not a property; they are {', '.join(SHAPES)}")
    if not (1 <= digits <= MAX_DIGITS and 0 <= depth <= MAX_DEPTH):
        raise InputError(f"digits must be from 1 to {MAX_DIGITS}, and depth from 0 to {MAX_DEPTH}")
    session = Session(functional, effort)
    ranges = session.heading.ranges
    names = tuple(name for name, span in ranges.items() if span.value is None)
    if len(names) > 2:
        raise InputError(
            f"{functional.id}: regions are drawn over one or two parameters, and "
            f"{', '.join(names)} vary; fix the others, as in --param {names[-1]}=VALUE"
        )

    found = {}
    for property in wanted:
        found[property] = _merged(_cover(session, property, names, digits, depth), names)
        progress()
    return Regions(functional, names, found, session)


def _cover(
    session: Session, property: str, names: tuple[str, ...], digits: int, depth: int
) -> list[Region]:
    """The search's tiles. What they leave out is unknown, unless `where` provably excludes it."""
    whole, excluded = session.subject.ranges, []

    def is_empty(box: Box) -> bool:
        if empty := session.is_empty(session.subject.part(box)):
            excluded.append({**whole, **box})
        return empty

    tiles = Mapper(session.decider, property, digits, depth, is_empty).tiles(whole)
    inside = [x for x in tiles if all(whole[name].covers(r) for name, r in x.ranges.items())]
    found = [_region(session, property, tile, names) for tile in inside]
    rest = _uncovered({name: whole[name] for name in names}, [x.ranges for x in found] + excluded)
    return found + [Region(box, Verdict.UNKNOWN) for box in rest]


def _uncovered(whole: Box, boxes: list[Box]) -> Iterator[Box]:
    """The parts of a box that lie in none of these smaller ones."""
    if not boxes:
        yield whole
    elif whole:
        (name, span), *others = whole.items()
        ends = {end for box in boxes for end in (box[name].lo, box[name].hi)}
        cuts = sorted(x for x in ends if x is not None and span.holds(x))
        stretches = [Range(*pair, True, True) for pair in pairwise([span.lo, *cuts, span.hi])]
        points = [x for x in {span.lo, *cuts, span.hi} if x is not None and span.holds(x)]
        for strip in [x for x in stretches if x.value is None] + [Range(x, x) for x in points]:
            across = [box for box in boxes if box[name].covers(strip)]
            yield from ({name: strip, **rest} for rest in _uncovered(dict(others), across))


def _region(session: Session, property: str, tile: Tile, names: tuple[str, ...]) -> Region:
    box = {**session.subject.ranges, **tile.ranges}
    kinds: list[Kind] = ["holds", "fails"]
    if all(span.value is not None for span in box.values()):
        kinds.append("fails at")  # a witness speaks for all of a box only if that is one point
    questions = [Statement(property, kind, ranges=box) for kind in kinds]
    verdict = Verdict.UNKNOWN
    if established := session.accept(tile.proof, *questions):
        verdict = Verdict.PROVED if established.statement.kind == "holds" else Verdict.REFUTED
    return Region({name: box[name] for name in names}, verdict)


def window(spans: Iterable[Range]) -> tuple[fmpq, fmpq]:
    """The part of a parameter's range that is worth drawing."""
    ranges = list(spans)
    ends = sorted({x for span in ranges for x in (span.lo, span.hi) if x is not None}) or [fmpq(0)]
    lo, hi = ends[0], ends[-1]
    if any(span.hi is None for span in ranges):
        hi = min(hi, max(lo, fmpq(0)) + 3) + 1
    if any(span.lo is None for span in ranges):
        lo = max(lo, min(ends[-1], fmpq(0)) - 3) - 1
    return lo, hi


def _start(span: Range) -> tuple[bool, fmpq, bool]:
    return span.lo is not None, span.lo or fmpq(0), span.lo_open


def _merged(boxes: list[Region], names: tuple[str, ...]) -> list[Region]:
    """Join neighbours with one verdict, for as long as any are left."""
    count = 0
    while count != len(boxes):
        count = len(boxes)
        for name in names:
            boxes = list(_merged_along(boxes, name))
    return sorted(boxes, key=lambda box: [_start(span) for span in box.ranges.values()])


def _merged_along(boxes: list[Region], name: str) -> Iterator[Region]:
    rows: dict[Any, list[Range]] = {}
    for box in sorted(boxes, key=lambda box: _start(box.ranges[name])):
        across = tuple((n, None if n == name else span) for n, span in box.ranges.items())
        row, span = rows.setdefault((across, box.verdict), []), box.ranges[name]
        if row and row[-1].hi == span.lo and not (row[-1].hi_open and span.lo_open):
            row[-1] = row[-1]._replace(hi=span.hi, hi_open=span.hi_open)
        else:
            row.append(span)
    for (across, verdict), row in rows.items():
        yield from (Region({n: other or span for n, other in across}, verdict) for span in row)
