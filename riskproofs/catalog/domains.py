"""The interval of p on which a functional is studied."""

from collections.abc import Iterable

from riskproofs.catalog.parameters import located
from riskproofs.errors import InputError
from riskproofs.formula.ranges import Range
from riskproofs.formula.syntax.parser import parse_range

Domain = str | Range | None  # a public function's `domain`; None leaves it as it is


def as_domain(given: object) -> Range:
    with located("domain"):
        span = parse_range(given) if isinstance(given, str) and "," in given else given
        if not isinstance(span, Range) or span.value is not None:
            raise InputError('write an interval of p with two different ends, such as "[0, 1)"')
    return span


def shared(domains: Iterable[Range]) -> Range:
    """The intersection of the domains of a blend's terms."""
    spans = list(dict.fromkeys(domains))
    lo = max((span.lo for span in spans if span.lo is not None), default=None)
    hi = min((span.hi for span in spans if span.hi is not None), default=None)
    if lo is not None and hi is not None and lo >= hi:
        raise InputError(f"the terms' domains, {' and '.join(map(str, spans))}, share no interval")
    lo_open, hi_open = (x is None or not all(span.holds(x) for span in spans) for x in (lo, hi))
    return Range(lo, hi, lo_open, hi_open)
