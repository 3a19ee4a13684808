"""`riskproofs prove`: one inequality or identity."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from riskproofs.cli import FAILED, UNKNOWN
from riskproofs.cli.common import json_option, param_option, print_json
from riskproofs.cli.proofs import certificates_option, effort_option, marked, save
from riskproofs.errors import InputError
from riskproofs.verdicts.claims.proving import prove

_STATUS = {"proved": 0, "refuted": FAILED, "unknown": UNKNOWN}

where_option = click.option(
    "--where",
    "conditions",
    metavar="CONDITION",
    multiple=True,
    help="A condition on the variables, such as 'x < y'. May be repeated.",
)


def all_of(conditions: Sequence[str]) -> str | None:
    return " & ".join(f"({x})" if len(conditions) > 1 else x for x in conditions) or None


# A claim may well start with a minus sign.
@click.command(
    "prove", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("words", metavar="CLAIM", nargs=-1)
@param_option
@where_option
@json_option
@certificates_option
@effort_option
@click.option("--explain", is_flag=True, help="Print the proof in words.")
@click.pass_context
def command(
    context: click.Context,
    words: tuple[str, ...],
    params: dict[str, str],
    conditions: tuple[str, ...],
    as_json: bool,
    certificates: Path | None,
    effort: float,
    explain: bool,
) -> None:
    """Prove or refute a comparison of two formulas, over the ranges of its variables.

    \b
      riskproofs prove 'log(1 + x) <= x' --param 'x=(-1, oo)'
      riskproofs prove 'wang(p, sigma=1) >= p' --param 'p=[0, 1]'

    It is proved if both sides are real, and it holds, at every point that meets --where. Exit
    status: 0, proved; 1, refuted; 3, unknown.
    """
    if words == ("-h",):
        click.echo(context.get_help())
        return
    if strangers := [word for word in words if word.startswith("--")]:
        raise InputError(
            f"prove has no option {strangers[0]}; `riskproofs prove --help` lists them"
        )
    if len(words) != 1:
        raise InputError("give one claim, in 'quotes', as in: riskproofs prove 'x**2 >= 0'")
    decision = prove(words[0], where=all_of(conditions), effort=effort, parameters=params)
    if certificates and decision.certificate:
        save(decision.certificate, certificates / f"{decision.certificate['id']}.json")
    proof = decision.explain() if explain else ""
    if as_json:
        print_json(decision.to_json() | ({"proof": proof} if explain else {}))
    else:
        click.echo(click.style(str(decision.claim), bold=True))
        verdict, detail = decision.verdict, decision.witness or decision.reason
        click.echo(f"  {marked(verdict, verdict)}" + (f"  {detail}" if detail else ""))
        if proof:
            click.echo(f"\n{proof}")
    sys.exit(_STATUS[decision.verdict])
