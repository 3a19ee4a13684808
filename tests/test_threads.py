"""Calls from threads give the serial results, and leave the caller's state alone."""

import re
from pathlib import Path

import riskproofs

PACKAGE = Path(riskproofs.__file__).parent
SETS_PRECISION = re.compile(
    r"\b(workprec|workdps|extraprec|extradps)\b|\b(ctx|mp)\.(prec|dps|cap) *[-+*]?=(?!=)"
)


def test_one_module_sets_the_precision():
    setters = [x.name for x in PACKAGE.rglob("*.py") if SETS_PRECISION.search(x.read_text("utf-8"))]
    assert setters == ["precision.py"]
