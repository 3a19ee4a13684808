"""What the commands that prove things share."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

from riskproofs.catalog import Functional
from riskproofs.cli import BAD_INPUT, FAILED, UNKNOWN
from riskproofs.errors import InputError
from riskproofs.io.files import ensure_writable, write_atomically
from riskproofs.verdicts import MAX_EFFORT

_OPENING_BYTES = 200  # within which a certificate names its format
LABEL_WIDTH, VERDICT_WIDTH = 14, 9
MARKS = {"proved": "yes", "refuted": "no", "unknown": "?"}
_COLOURS = {"proved": "green", "refuted": "red", "unknown": "yellow"}


certificates_option = click.option(
    "--certificates",
    callback=lambda _context, _option, folder: folder and ensure_writable(folder),
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each certificate to this folder.",
)
effort_option = click.option(
    "--effort",
    type=click.FloatRange(min=0, max=MAX_EFFORT, min_open=True),
    default=1,
    metavar="X",
    help="Multiply the budget of the proof search.",
)


def exit_status(bad_input: bool, outcomes: Collection[str]) -> int:
    """Of a command that compares verdicts with what entries expect."""
    if bad_input:
        return BAD_INPUT
    if "failed" in outcomes:
        return FAILED
    return UNKNOWN if "unknown" in outcomes else 0


def marked(verdict: str, text: str) -> str:
    return click.style(text, fg=_COLOURS[verdict])


def verdict_line(label: str, verdict: str, note: str) -> str:
    padded = verdict.ljust(VERDICT_WIDTH) if note else verdict
    return f"  {label:<{LABEL_WIDTH}}{marked(verdict, padded)}{note}"


def heading(functional: Functional) -> str:
    scope = f", for {functional.scope}" if functional.scope else ""
    text = f"ρ(p) = {functional.formula}{functional.on_domain}{scope}"
    return click.style(" ".join(text.split()), bold=True)


def save(certificate: dict[str, Any], path: Path) -> None:
    """Replaces an earlier certificate, and no other file."""
    text = json.dumps(certificate, separators=(",", ":")) + "\n"
    if path.exists():
        with open(path, "rb") as file:
            if certificate["format"].encode() not in file.read(_OPENING_BYTES):
                raise InputError(f"{path}: this is not a certificate, so it was left; move it away")
    write_atomically(path, text)
