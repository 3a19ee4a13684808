"""Replaying a certificate. Nothing here searches."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple

from riskproofs.errors import InputError
from riskproofs.files import read_text
from riskproofs.formula.precision import exclusive
from riskproofs.kernel import certificates
from riskproofs.kernel.certificates import Established, Heading, establish
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.replay import REFUSALS, Checker, working_conditions
from riskproofs.verdicts.results import witness_of
from riskproofs.verdicts.wording import plain, statement_of


class Replay(NamedTuple):
    """The statements that a certificate proves; or, in `failure`, why it is not valid."""

    heading: Heading | None
    established: tuple[Established, ...] = ()
    failure: str | None = None

    def __bool__(self) -> bool:
        return self.failure is None

    @property
    def statements(self) -> list[str]:
        found = []
        for established in self.established:
            assert self.heading is not None
            with working_conditions():
                found.append(plain(statement_of(self.heading.subject, established)))
                with suppress(*REFUSALS):  # it stands even if its witness is too large to print
                    if established.statement.kind == "fails at" and (x := witness_of(established)):
                        found[-1] += f": {x.without_parameters()}"
        return found

    def to_json(self) -> dict[str, Any]:
        heading = self.heading
        about = (
            {key: getattr(heading, key) for key in ("id", "formula", "definition", "blend")}
            if heading
            else {}
        )
        outcome = {"statements": self.statements} if self else {"failure": self.failure}
        return {**about, "valid": bool(self), **outcome}


@exclusive
def verify(certificate: dict[str, Any] | str | os.PathLike[str]) -> Replay:
    """Replay a certificate, or the file that holds one. `InputError` if it is something else."""
    if isinstance(certificate, dict):
        return _replay(certificate)
    text = read_text(certificate, certificates.MAX_CHARACTERS)
    try:
        return _replay(json.loads(text))
    except InputError as error:
        raise InputError(f"{certificate}: {error}") from None
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        hint = "`check --certificates DIR` writes certificates"
        raise InputError(f"{certificate}: not valid JSON: {cause}; {hint}") from None


def _one_line(text: str) -> str:
    """A certificate's own text must not move the cursor, or pass for a line about another file."""
    return "".join(char if char.isprintable() else " " for char in text.partition("\n")[0])


def _replay(document: Any) -> Replay:
    try:
        with working_conditions():
            heading, proofs = certificates.read(document)
    except Rejected as error:
        return Replay(None, failure=_one_line(str(error)))
    checker, established = Checker(), []
    for number, proof in enumerate(proofs, start=1):
        try:
            established.append(establish(heading.subject, proof, checker))
        except REFUSALS as error:
            where = f"statement {number} ({proof.statement.property[:40]})"
            return Replay(heading, failure=_one_line(f"{where} is not proved: {error}"))
    return Replay(heading, tuple(established), None if established else "it states nothing")
