"""A tree flattened once into straight-line code, for any arithmetic."""

from collections.abc import Callable, Mapping
from typing import Any

from flint import ctx

from riskproofs.formula.tree import BINDERS, Expr, operands, subterms

# Gives the function that computes a node from its operands' values. A binder's function takes
# the variables' values first, since its body needs them.
Arithmetic = Callable[[Expr], Callable[..., Any]]
# A function; how many operands it has; the slots of the first, of the last, and of all of them.
Instruction = tuple[Callable[..., Any], int, int, int, list[int]]


class Code:
    """Evaluates several terms together; shared subterms are computed once."""

    def __init__(self, arithmetic: Arithmetic, *terms: Expr) -> None:
        order = sorted(subterms(*terms), key=lambda term: (bool(term.free), term.op != "sym"))
        slot = {term: i for i, term in enumerate(order, start=1)}  # slot 0 holds the variables

        def instruction(term: Expr) -> Instruction:
            args = [0] * (term.op in BINDERS) + [slot[arg] for arg in operands(term)]
            first, last = (args[0], args[-1]) if args else (0, 0)
            return arithmetic(term), len(args), first, last, args

        self.size = len(order)
        self._names = [term.name for term in order if term.op == "sym"]
        self._fixed = [instruction(term) for term in order if not term.free]
        self._varying = [instruction(term) for term in order if term.free and term.op != "sym"]
        self._outputs = [slot[term] for term in terms]
        self._constants: dict[int, list[Any]] = {}  # by precision

    def __call__(self, values: Mapping[str, Any]) -> list[Any]:
        constants = self._constants.get(ctx.prec)
        if constants is None:
            constants = self._constants[ctx.prec] = _run(self._fixed, [{}])[1:]
        slots = [values, *constants]
        for name in self._names:  # plain loops, since this is the innermost call of every search
            slots.append(values[name])
        _run(self._varying, slots)
        found = []
        for i in self._outputs:
            found.append(slots[i])  # noqa: PERF401
        return found


def _run(instructions: list[Instruction], slots: list[Any]) -> list[Any]:
    for function, count, first, last, args in instructions:
        if count == 2:
            slots.append(function(slots[first], slots[last]))
        elif count == 1:
            slots.append(function(slots[first]))
        else:
            slots.append(function(*map(slots.__getitem__, args)))
    return slots
