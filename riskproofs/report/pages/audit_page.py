"""The audit of the sources: what stands, and each claim that needs correcting."""

import math
import tomllib
from collections.abc import Mapping
from typing import Any

from riskproofs.report import document as doc
from riskproofs.report.audit import Recomputed
from riskproofs.report.document import Block, Section, Text, Words, number, said
from riskproofs.report.formats.html import asset
from riskproofs.report.phrases import badge, scope_of
from riskproofs.verdicts import Checked
from riskproofs.verdicts.wording import maths

WORDS = tomllib.loads(asset("audit.toml"))
_SOURCES = {"post": "Corrections to the post", "talk": "Notes on the talk"}

_OPENING = """This project rests on two sources: Joel Kindiak's post “Risky Bernoulli Bandits”
(2026), and a talk on “Risk-sensitive Bandits: Arm Mixture Optimality and Regret-efficient
Algorithms” by Tatli, Mukherjee, Prashanth, Shanmugam and Tajer (AISTATS 2025). Both are informal
accounts, and their main ideas hold. What is said here of the talk concerns its slides, and not the
paper. Every number below was computed when this report was written."""
_STANDING = """Lemmas 2 and 3 of the post are right: a continuous ρ that falls and then rises is
dominant, and so is one with a non-decreasing derivative. Lemma 2 is even stronger than printed,
since its converse holds too. Theorems 1 and 2 keep their form, with other constants. The talk's
message stands too: a mixture of arms can beat every single one."""
_NOTATION = r"""Below, $K$ is the least $\mathrm{kl}(\alpha/n, q)$ over the $q$ at which ρ reaches
the level $r$. The corrected theorems are proved in the project's `docs/theorems.md`."""


def page(outcomes: Mapping[str, Recomputed], examples: Mapping[str, Checked]) -> doc.Page:
    rows: list[list[Words]] = [
        [[name], [maths(x.functional.tree)], scope_of(x.functional), [badge(x.pivot)]]
        for name, x in examples.items()
    ]
    proved = sum(x.pivot.verdict == "proved" for x in examples.values())
    count = (
        "Examples 2 and 3 list functionals that meet Lemma 2. That is proved here for "
        f"{proved} of these {len(examples)} families, over the whole range shown."
    )
    blocks: list[Block] = [Text(said(_OPENING), "lead"), Section("What stands")]
    blocks += [Text(said(_STANDING)), Text([count])]
    blocks += [doc.Table([["Example"], ["ρ(p)"], ["Range"], ["Pivot"]], rows)]
    for source, title in _SOURCES.items():
        blocks += [Section(title), *[Text(said(_NOTATION))] * (source == "post")]
        for name, claim in WORDS["claims"].items():
            blocks += _claim(claim, outcomes[name]) if claim["source"] == source else []
    return doc.Page("audit", "An audit of the sources", blocks)


def _claim(claim: Mapping[str, Any], outcome: Recomputed) -> list[Block]:
    numbers = {name: number(x, claim.get("digits", 4)) for name, x in outcome.numbers.items()}
    labels = {"printed": "As printed", "found": "Recomputed", "right": "Corrected"}
    facts = doc.Facts([(label, said(claim[key], **numbers)) for key, label in labels.items()])
    blocks: list[Block] = [Section(claim["title"], 3), facts]
    if not outcome.confirmed:
        blocks.append(Text(["This run did not confirm the correction above."], "undecided"))
    return blocks + [doc.Commands([f"riskproofs {claim.get('command')}"])] * ("command" in claim)


def to_json(outcomes: Mapping[str, Recomputed], examples: Mapping[str, Checked]) -> dict[str, Any]:
    claims = {
        name: {
            "title": WORDS["claims"][name]["title"],
            "confirmed": confirmed,
            "numbers": {
                k: float(f"{x:.10g}") if math.isfinite(x) else str(x) for k, x in xs.items()
            },
        }
        for name, (confirmed, xs) in outcomes.items()
    }
    return {"claims": claims, "examples": {x: y.pivot.verdict.value for x, y in examples.items()}}
