"""`riskproofs regions`: where in the parameters' ranges each property holds."""

from collections import Counter
from pathlib import Path

import click
from flint import fmpq

from riskproofs.catalog import Functional
from riskproofs.catalog.properties import PROPERTIES, SHAPES
from riskproofs.cli import proofs
from riskproofs.cli.common import functional_options, json_option, print_json, progress
from riskproofs.cli.proofs import LABEL_WIDTH, VERDICT_WIDTH, heading, marked, save
from riskproofs.verdicts.parameter_regions import MAX_DEPTH, MAX_DIGITS, Region, regions, window

MAX_LISTED = 12  # more boxes than this are drawn
MAP_COLUMNS, MAP_ROWS, MAP_MARGIN = 48, 16, 16
_PIXELS = {"proved": "#", "refuted": ".", "unknown": "?"}


@click.command("regions")
@functional_options
@click.option(
    "--property",
    "properties",
    type=click.Choice(SHAPES),
    multiple=True,
    help="May be repeated.  [default: the first seven]",
)
@click.option(
    "--digits",
    type=click.IntRange(1, MAX_DIGITS),
    default=10,
    show_default=True,
    help="Significant digits of a boundary that is not a simple number.",
)
@click.option(
    "--depth",
    type=click.IntRange(0, MAX_DEPTH),
    default=5,
    show_default=True,
    help="How often to halve each range, in a map of two parameters.",
)
@json_option
@proofs.certificates_option
@proofs.effort_option
def command(
    functional: Functional,
    properties: tuple[str, ...],
    digits: int,
    depth: int,
    as_json: bool,
    certificates: Path | None,
    effort: float,
) -> None:
    """Split the range of one or two parameters into proved, refuted and unknown regions.

    In a refuted region the property fails at every value.
    """
    wanted = dict.fromkeys(properties or PROPERTIES)
    with progress("mapping", len(wanted)) as advance:
        found = regions(
            functional,
            wanted,
            digits=digits,
            depth=depth,
            effort=effort,
            progress=advance,
            parameters={},
        )
    if certificates:
        save(found.certificate, certificates / f"{functional.id}.regions.json")
    if as_json:
        print_json(found.to_json())
        return
    click.echo(heading(functional))
    is_map = len(found.names) > 1
    for property, boxes in found.properties.items():
        lines = [f"{marked(box.verdict, box.verdict.ljust(VERDICT_WIDTH))}{box}" for box in boxes]
        if len(boxes) > MAX_LISTED and is_map:
            lines = _drawn(boxes, *found.names)
        for i, line in enumerate(lines):
            click.echo(f"  {'' if i else property:<{LABEL_WIDTH}}{line}")
    if is_map and any(box.verdict == "unknown" for x in found.properties.values() for box in x):
        click.echo("For an exact boundary, state it under [expect] in an entry, and check that.")


def _drawn(boxes: list[Region], across: str, up: str) -> list[str]:
    xs, ys = _ticks(boxes, across, MAP_COLUMNS), _ticks(boxes, up, MAP_ROWS)

    def pixel(x: fmpq, y: fmpq) -> str:
        inside = [box for box in boxes if box.ranges[across].holds(x) and box.ranges[up].holds(y)]
        return marked(inside[0].verdict, _PIXELS[inside[0].verdict]) if inside else " "

    counts = Counter(box.verdict.value for box in boxes)
    legend = ", ".join(f"{_PIXELS[verdict]} {n} {verdict}" for verdict, n in sorted(counts.items()))
    rows = [(f"{up} = {float(y):.3g}", "".join(pixel(x, y) for x in xs)) for y in reversed(ys)]
    left, right, half = f"{across} = {float(xs[0]):.3g}", f"{float(xs[-1]):.3g}", MAP_COLUMNS // 2
    rows.append(("", left.ljust(half) + right.rjust(half)))
    return [f"boxes: {legend}; --json lists them", *(f"{y:>{MAP_MARGIN}} {row}" for y, row in rows)]


def _ticks(boxes: list[Region], name: str, count: int) -> list[fmpq]:
    lo, hi = window([box.ranges[name] for box in boxes])
    return [lo + (hi - lo) * fmpq(2 * i + 1, 2 * count) for i in range(count)]
