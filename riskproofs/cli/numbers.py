"""What the commands that print certified numbers share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

from riskproofs.display import legible, width

if TYPE_CHECKING:
    from riskproofs.verdicts import Verified


digits_option = click.option(
    "--digits", type=int, default=30, show_default=True, help="Significant digits, up to 10000."
)


def print_lines(rho: Verified, lines: Iterable[str]) -> None:
    """Below the functional and the parameter values that were used."""
    functional = rho.functional
    values = "".join(f", {name} = {value}" for name, value in functional.values.items())
    heading = f"{functional.id}: ρ(p) = {functional.formula}{functional.on_domain}{values}"
    click.echo("\n".join([heading, *lines]))


def columns(rows: Sequence[Sequence[object]], indent: str = "  ") -> list[str]:
    cells = [[legible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(_padded, row, widths))).rstrip() for row in cells]


def _padded(text: str, room: int) -> str:
    return text + " " * (room - width(text))
