"""Intervals with exact rational ends: the range of a parameter."""

from typing import NamedTuple

from flint import fmpq


class Range(NamedTuple):
    """A non-empty interval. An end of None is infinite, and open."""

    lo: fmpq | None
    hi: fmpq | None
    lo_open: bool = False
    hi_open: bool = False

    def __hash__(self) -> int:
        """Every scope is hashed, and flint's own hash of a rational is ten times as slow."""
        ends = [(int(x.numerator), int(x.denominator)) for x in (self.lo, self.hi) if x is not None]
        return hash((*ends, self.lo_open, self.hi_open))

    @property
    def value(self) -> fmpq | None:
        """The only member, if there is just one."""
        return self.lo if self.lo is not None and self.lo == self.hi else None

    def holds(self, x: fmpq) -> bool:
        above = self.lo is None or x > self.lo or (x == self.lo and not self.lo_open)
        return above and (self.hi is None or x < self.hi or (x == self.hi and not self.hi_open))

    def covers(self, other: "Range") -> bool:
        above = self.lo is None or (
            other.lo is not None and (other.lo, other.lo_open) >= (self.lo, self.lo_open)
        )
        below = self.hi is None or (
            other.hi is not None and (other.hi, self.hi_open) <= (self.hi, other.hi_open)
        )
        return above and below

    def __str__(self) -> str:
        if self.value is not None:
            return str(self.value)
        lo, hi = "-oo" if self.lo is None else self.lo, "oo" if self.hi is None else self.hi
        return f"{'(' if self.lo_open else '['}{lo}, {hi}{')' if self.hi_open else ']'}"
