"""Fuzz the certificate reader and replay. It is run by hand, not in CI:

pip install atheris
python fuzz/certificates.py -max_total_time=120 -timeout=10 -artifact_prefix=/tmp/

The input edits a real certificate's terms, steps and statements. The formula stays, so whatever
replay accepts must agree with the original verdicts.
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["riskproofs.kernel", "riskproofs.verdicts.reading"]):
    from riskproofs import check
    from riskproofs.formula.functions import FUNCTIONS
    from riskproofs.kernel.claims import MEANINGS
    from riskproofs.kernel.errors import Rejected
    from riskproofs.kernel.replay import Checker
    from riskproofs.kernel.rules import RULES
    from riskproofs.kernel.statements import establish
    from riskproofs.verdicts.reading import read

ORIGINALS = [
    check("p**a", a="[1, 3]"),
    check("Min(p/a, 1)", a="(0, 1)"),
    check("p*log(p) + (1 - p)*log(1 - p)"),
    check("Max(cos(p), p)"),
    check("Phi(Phi_inv(p) + 1)"),
    check("Piecewise((sin(1/p), p > 0), (0, True))"),
    check("Integral(exp(-t**2), (t, 0, p)) - Integral(1/sqrt(t), (t, 0, p))"),
]
TEXTS = [json.dumps(checked.certificate) for checked in ORIGINALS]
OPERATIONS = ["add", "mul", "pow", "sym", "pi", "Min", "Abs", "Piecewise", "lt", "Integral", "root"]
WORDS = [
    *RULES,
    *MEANINGS,
    *FUNCTIONS,
    *OPERATIONS,
    *["holds", "fails", "fails at", "p", "a", "", "+", "-", "+-", "lu", ".", "m", "o", "p<1/2"],
    *["0", "1", "-1", "1/2", "1/0", "1000", "9" * 400, "(0, oo)", None, True, False, 0.5, 16_384],
]


def places(node):
    """Each entry of nested lists and dictionaries, as its container and key."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], list | dict):
            yield from places(node[key])


def edit(document, data):
    part = document[data.PickValueInList(["terms", "steps", "steps", "statements"])]
    entries = list(places(part))
    container, key = data.PickValueInList(entries)
    kind = data.ConsumeIntInRange(0, 3)
    if kind == 0:
        container[key] = data.PickValueInList(WORDS)
    elif kind == 1:
        container[key] = data.ConsumeIntInRange(-1, len(part))
    elif kind == 2:
        other, there = data.PickValueInList(entries)
        container[key] = json.loads(json.dumps(other[there]))
    elif container is not part:
        del container[key]


def one_input(raw: bytes) -> None:
    data = atheris.FuzzedDataProvider(raw)
    number = data.ConsumeIntInRange(0, len(TEXTS) - 1)
    document, results = json.loads(TEXTS[number]), ORIGINALS[number].properties
    for _ in range(data.ConsumeIntInRange(1, 4)):
        edit(document, data)
    try:
        heading, proofs = read(document)
    except Rejected:
        return
    checker = Checker()
    for proof in proofs:
        try:
            statement = establish(heading.subject, proof, checker).statement
        except Rejected:
            continue
        if statement.property in results:
            contrary = "refuted" if statement.kind == "holds" else "proved"
            assert results[statement.property].verdict != contrary, json.dumps(document)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
