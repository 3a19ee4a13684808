"""The table of proof rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

Check = Callable[..., Any]


@dataclass(frozen=True)
class Rule:
    """`check(claim, proof, *arguments)` returns the claim's answer, or raises `Rejected`.

    Its docstring states its premises and its conclusion. Its annotations say which claims it
    takes, and what a certificate must supply.
    """

    check: Check
    reason: str  # how a proof words the step; {0}, {1}, ... stand for the arguments

    @cached_property
    def claims(self) -> Any:
        return get_type_hints(self.check)["claim"]

    @cached_property
    def arguments(self) -> dict[str, Any]:
        hints = get_type_hints(self.check)
        return {name: hints[name] for name in hints if name not in ("claim", "proof", "return")}


RULES: dict[str, Rule] = {}


def rule(reason: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        assert check.__name__ not in RULES
        RULES[check.__name__] = Rule(check, reason)
        return check

    return register
