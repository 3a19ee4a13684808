"""`riskproofs verify`: replay certificates."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from riskproofs.cli import BAD_INPUT, FAILED
from riskproofs.cli.common import jobs_option, json_option, print_json, progress
from riskproofs.cli.proofs import marked
from riskproofs.errors import InputError
from riskproofs.parallel import ordered_map
from riskproofs.verdicts.replaying import verify


@click.command("verify")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@json_option
@jobs_option
def command(paths: tuple[Path, ...], as_json: bool, jobs: int | None) -> None:
    """Replay certificate files, or folders of them, and print what each one proves."""
    files = [
        file for path in paths for file in (path.is_dir() and sorted(path.glob("*.json")) or [path])
    ]
    rows = []
    with progress("verifying", len(files)) as advance:
        for row in ordered_map(_replayed, files, jobs):
            rows.append(row)
            advance()
    if as_json:
        print_json({"certificates": rows})
    for row in rows:
        if "error" in row:
            click.echo(f"error: {row['error']}", err=True)
        elif not as_json:
            _print(row)
    if any("error" in row for row in rows):
        sys.exit(BAD_INPUT)
    sys.exit(0 if all(row["valid"] for row in rows) else FAILED)


def _replayed(path: Path) -> dict[str, Any]:
    try:
        if path.is_dir():
            raise InputError(f"{path}: there is no .json certificate in this folder")
        return {"path": str(path), **verify(path).to_json()}
    except InputError as error:
        return {"path": str(path), "valid": False, "error": str(error)}


def _print(row: dict[str, Any]) -> None:
    if not row["valid"]:
        click.echo(f"{row['path']}: {marked('refuted', 'INVALID')}: {row['failure']}")
        return
    definition = f" (stated definition: {row['definition']})" if row["definition"] else ""
    blend = ", each term of which takes its own limits at the ends" if row["blend"] else ""
    subject = " ".join(
        f"{row['formula']}{definition}{blend}".split()
    )  # no line break may hide a part
    click.echo(f"{row['path']}: {marked('proved', 'valid')}. For ρ(p) = {subject}:")
    for statement in row["statements"]:
        click.echo(f"  {statement}")
