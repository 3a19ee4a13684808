"""`riskproofs holder`: a Hölder pair, and where the functional rises and falls."""

from pathlib import Path

import click

from riskproofs.catalog import Functional
from riskproofs.cli.common import functional_options, json_option, print_json
from riskproofs.cli.proofs import certificates_option, effort_option, heading, save
from riskproofs.errors import UndecidedError
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.tree import num
from riskproofs.verdicts import verified
from riskproofs.verdicts.results import shown

_TRENDS = {1: "strictly increasing", 0: "constant", -1: "strictly decreasing"}


@click.command("holder")
@functional_options
@json_option
@certificates_option
@effort_option
def command(
    functional: Functional, as_json: bool, certificates: Path | None, effort: float
) -> None:
    """Certify q and L with |ρ(x) - ρ(y)| <= L |x - y|^q, and the monotone pieces of ρ.

    A parameter that is left out takes its default.
    """
    rho = verified(functional, effort=effort, parameters={})
    pieces = [
        {"from": shown(x.lo.place), "to": shown(x.hi.place), "trend": _TRENDS[x.trend]}
        for x in rho.pieces
    ]
    exponent = constant = failure = None
    try:
        exponent, constant = (to_text(num(x)) for x in rho.holder)
    except UndecidedError as error:
        failure = error
    if certificates:
        save(rho.checked.certificate_of(), certificates / f"{functional.id}.holder.json")
    if as_json:
        found = {"exponent": exponent, "constant": constant, "pieces": pieces}
        print_json(rho.heading_json() | found)
    else:
        click.echo(heading(rho.functional))
        if not failure:
            click.echo(f"  Hölder with exponent {exponent} and constant {constant}")
        for piece in pieces:
            click.echo("  {trend} from {from} to {to}".format(**piece))
    if failure:
        raise failure
