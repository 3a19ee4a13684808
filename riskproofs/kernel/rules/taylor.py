"""Signs from Taylor's theorem, for a term in one variable that may vanish to high order."""

from flint import arb, fmpq

from riskproofs.formula.evaluate import intervals
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import Expr, mul, sym
from riskproofs.kernel.claims import Sign, Terms
from riskproofs.kernel.enclosures import Box, Boxes, box_of, code, cost
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.rules.numerical import MAX_BITS, MIN_BITS, OUTSIDE, PLAIN, halves
from riskproofs.kernel.series import TaylorForm, taylor_form, vanishes
from riskproofs.kernel.signs import ANY, NULL, STRICT, Signs, of_interval, of_product

MAX_ORDER, CUT_WORK, PRODUCTS_PER_WORK = 64, 20, 12
EXPAND, BY_FORM = "t", "f"  # a plan's further moves; a zero's number may follow the first
Expansion = tuple[TaylorForm, int | None]  # with the number of the zero that it leaves out


class Deflated:
    """The quotient t/Π(x − c)ⁿ, continued across the zeros c, and its signs on a box."""

    def __init__(self, term: Expr, zeros: Terms, orders: tuple[int, ...], order: int) -> None:
        (self.name,), self.term = term.free, term
        self.zeros, self.orders, self.order = zeros, orders, order
        self.factors = [(sym(self.name) - c) ** n for c, n in zip(zeros, orders, strict=True)]
        self._factors = code(*self.factors)

    def expansion(self, box: Box, zero: int | None) -> Expansion | None:
        """About one of the zeros, or about the middle of the box."""
        x = box[self.name]
        if zero is None:
            form = taylor_form(self.term, x, intervals.to_ball(x).mid(), 0, self.order)
        else:
            form = taylor_form(self.term, x, self.place(zero), self.orders[zero], self.order)
        return form and (form, zero)

    def place(self, zero: int) -> arb:
        return intervals.to_ball(intervals.enclose(self.zeros[zero]))

    def signs(self, box: Box, expansion: Expansion | None) -> Signs:
        """From an expansion on a box around this one, or else by plain intervals."""
        form, zero = expansion or (None, None)
        signs = of_interval(form.over(box[self.name]) if form else code(self.term)(box)[0])
        for i, factor in enumerate(map(of_interval, self._factors(box))):
            if i != zero:
                signs = ANY if factor & NULL else of_product(signs, factor)
        return signs


@rule("by Taylor's theorem on a subdivision")
def taylor_forms(
    claim: Sign,
    proof: Premises,
    zeros: Terms,
    orders: tuple[int, ...],
    letter: str,
    order: int,
    bits: int,
    plan: tuple[str, ...],
) -> None:
    """Premises: t has one variable x. The claim holds of ±Π(x − c)ⁿ, with the sign `letter`, over
    the regular constants c in `zeros` and the n in `orders`. `plan` cuts the box as for
    `subdivision`, and t/Π(x − c)ⁿ has that sign strictly on each last box that is not outside the
    scope: by intervals ("."), or by the Taylor form last made on a box around it ("f"). "t" makes
    one of this `order` about a box's middle, with Lagrange's remainder, where t is regular; "t0"
    makes one about zero number 0, where the first n coefficients have the normal form 0.
    Conclusion: t has the signs.
    """
    ensure(MIN_BITS <= bits <= MAX_BITS, "the precision is out of range")
    ensure(max(orders, default=0) < order <= MAX_ORDER and all(orders), "an order is out of range")
    ensure(not any(c.free for c in zeros), "a zero moves")
    term, scope = claim.term, claim.scope
    quotient, tests = Deflated(term, zeros, orders, order), Boxes(term, scope.facts)
    work = sum(cost(part, bits) for part in (term, *zeros, *[fact for fact, _ in scope.facts]))
    for c, n in zip(zeros, orders, strict=True):
        proof.regular(c, scope)
        proof.spend(work * n * n)
    with working_precision(bits):
        waiting: list[tuple[Box, Expansion | None]] = [(box_of(scope), None)]
        for move in plan:
            ensure(waiting, "the subdivision has too many boxes")
            box, expansion = waiting.pop()
            proof.spend(CUT_WORK + work)
            if move == OUTSIDE:
                ensure(tests.outside(box), "a box is not outside the scope")
            elif move in (PLAIN, BY_FORM):
                found = quotient.signs(box, expansion if move == BY_FORM else None)
                ensure(found == STRICT[letter], "an enclosure is too wide")
            elif move.startswith(EXPAND) and "<" not in move:
                proof.spend(work * order * order // PRODUCTS_PER_WORK)
                waiting.append((box, _expansion(quotient, box, move.removeprefix(EXPAND))))
            else:
                name, _, cut = move.partition("<")
                waiting += [(half, expansion) for half in reversed(halves(box, name, fmpq(cut)))]
    ensure(not waiting, "the subdivision leaves boxes out")
    proof.signed(mul(1 if letter == "+" else -1, *quotient.factors), claim.signs, scope)


def _expansion(quotient: Deflated, box: Box, number: str) -> Expansion | None:
    ensure(not number or number.isdecimal(), "that is not the number of a zero")
    zero = int(number) if number else None
    expansion = quotient.expansion(box, zero)
    ensure(expansion, "the term may be singular on a box")
    if zero is not None:
        is_zero = vanishes(quotient.term, quotient.zeros[zero], quotient.orders[zero])
        ensure(is_zero, "that is not a zero of this order")
    return expansion
