"""`riskproofs tail`."""

import click

from riskproofs.analysis.numbers import written
from riskproofs.analysis.tail import tail
from riskproofs.catalog import Functional
from riskproofs.cli import common
from riskproofs.cli.common import columns

_LABELS = "upper bound (Theorem 1)", "probability", "lower bound (Theorem 2)", "K_inf"


@click.command("tail")
@common.functional_options
@click.option("--alpha", required=True, metavar="A", help="The posterior's first parameter.")
@click.option("--beta", required=True, metavar="B", help="The posterior's second parameter.")
@click.option("--r", required=True, metavar="R", help="The level of rho.")
@common.digits_option
@common.json_option
def command(
    functional: Functional, alpha: str, beta: str, r: str, digits: int, as_json: bool
) -> None:
    """Compute P(rho(X) >= R) and P(rho(X) <= R) for X ~ Beta(A, B), with their bounds.

    The upper bound is Theorem 1's and the lower bound Theorem 2's. The functional's own
    parameters go after --param, even if they too are called alpha or beta.

    \b
      riskproofs tail mean --alpha 400 --beta 600 --r 0.9
      riskproofs tail cvar --param alpha=1/2 --alpha 3 --beta 7 --r 0.9
    """
    found = tail(functional, alpha, beta, r, digits=digits, parameters={})
    if as_json:
        common.print_json(found.to_json())
        return
    lines = [f"X ~ Beta({written(found.alpha)}, {written(found.beta)})"]
    for relation, event in ((">=", found), ("<=", found.below)):
        floor = f"does not apply: {event.reason}" if event.reason else event.lower_bound
        lines.append(f"P(rho(X) {relation} {written(found.r)})")
        numbers = event.upper_bound, event.probability, floor, event.kinf
        lines += columns([*zip(_LABELS, numbers, strict=True)])
    common.print_lines(found.rho.functional, lines)
