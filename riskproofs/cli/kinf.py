"""`riskproofs kinf`."""

import click

from riskproofs.analysis.kinf import Infimum, kinf
from riskproofs.analysis.numbers import written
from riskproofs.catalog import Functional
from riskproofs.cli import common
from riskproofs.cli.common import columns
from riskproofs.formula.ranges import Range


@click.command("kinf")
@common.functional_options
@click.option("--p", required=True, metavar="P", help="The arm's mean, in [0, 1].")
@click.option("--r", required=True, metavar="R", help="The level of rho to reach.")
@click.option("--below", is_flag=True, help="Minimise over rho(q) < R and rho(q) <= R instead.")
@common.digits_option
@common.json_option
def command(
    functional: Functional, p: str, r: str, below: bool, digits: int, as_json: bool
) -> None:
    """Compute the least kl(P, q) over rho(q) > R, and over rho(q) >= R.

    The minimum is global, and every digit is certified.

    \b
      riskproofs kinf wang --param sigma=1/2 --p 0.3 --r 0.8
      riskproofs kinf --expr '-p*(1 - p)' --p 0.3 --r -0.09 --digits 100
    """
    found = kinf(functional, p, r, digits=digits, below=below, parameters={})
    if as_json:
        common.print_json(found.to_json())
        return
    lines, relation = [], "<" if below else ">"
    kinds = ("Strict", relation, found.strict), ("Non-strict", relation + "=", found.nonstrict)
    for name, sign, infimum in kinds:
        within = f"q in {functional.domain} with " * functional.has_own_domain
        event = f"{within}rho(q) {sign} {written(found.r)}"
        lines.append(f"{name}: inf kl({written(found.p)}, q) over {event}")
        lines += _describe(infimum, functional.domain)
    common.print_lines(found.rho.functional, lines)


def _describe(infimum: Infimum, domain: Range) -> list[str]:
    if infimum.minimiser is None:
        return columns([("K_inf", "inf"), ("at q", "none: no such q is at a finite divergence")])
    rows: list[tuple[str, object]] = [("K_inf", infimum.value), ("at q", infimum.minimiser)]
    if (place := infimum.minimiser.exact) is not None and not domain.holds(place):
        rows.append(("", "which is an open end of the domain, so no q attains it"))
    if infimum.rival is not None:
        rows.append(("or at q", f"{infimum.rival} (equal to these digits; a tie is not certified)"))
    return columns(rows)
