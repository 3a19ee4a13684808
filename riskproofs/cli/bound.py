"""`riskproofs bound`."""

import click

from riskproofs.analysis.bound import bound
from riskproofs.analysis.numbers import written
from riskproofs.catalog import Functional
from riskproofs.cli import common
from riskproofs.cli.common import columns


@click.command("bound")
@common.functional_options
@click.option("--arms", required=True, metavar="P,...", help="The means of the Bernoulli arms.")
@common.digits_option
@common.json_option
def command(functional: Functional, arms: str, digits: int, as_json: bool) -> None:
    """Compute Theorem 3's constant C: the regret of rho-TS grows as C log T.

    It says whether the theorem's hypotheses are proved, and if not, which one fails.

    \b
      riskproofs bound mean-variance --param gamma=1/2 --arms 0.1,0.5,0.9
    """
    found = bound(functional, arms, digits=digits, parameters={})
    if as_json:
        common.print_json(found.to_json())
        return
    differ = any(arm.kinf != arm.nonstrict_kinf for arm in found.arms)
    rows: list[list[object]] = [["arm", "p", "value", "gap", "K_inf", "non-strict K_inf"]]
    for i, arm in enumerate(found.arms, start=1):
        last = ["best", ""] if arm.best else [arm.kinf, arm.nonstrict_kinf]
        rows.append([i, written(arm.p), arm.value, arm.gap, *last])
    lines = [*columns([row if differ else row[:-1] for row in rows]), f"C = {found.constant}"]
    if differ:
        lines.append(f"With the non-strict K_inf, C = {found.nonstrict_constant}")
    if found.applies:
        lines.append("Theorem 3 applies. C log T is the asymptote, and no bound at a finite T.")
    else:
        lines.append(f"Theorem 3 does not apply: {found.reason}.")
    common.print_lines(found.rho.functional, lines)
