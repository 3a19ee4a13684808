"""The one way in which the kernel says no."""


class Rejected(Exception):
    """A step does not prove its claim. This says nothing about whether the claim is true."""


def ensure(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


# What a malformed step can make a rule raise. Each of them only ever loses a proof.
REFUSALS = (Rejected, ArithmeticError, LookupError, ValueError, RecursionError)
