"""Signs that are settled by computing: with signs, intervals, boxes, or coefficients."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, permutations, product
from math import comb, prod

from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, subterms
from riskproofs.kernel.algebra import MAX_HEIGHT, height
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import Box, Boxes, box_of, cost, enclose, to_range
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    Signs,
    of_interval,
    of_number,
    of_operation,
    within,
)

MIN_BITS, MAX_BITS = 2, 16_384
MAX_COEFFICIENTS, MAX_DEGREE, MAX_CORNERS = 20_000, 1_000, 256
MAX_ORDERED, MAX_ROUNDS, ORDER_WORK, TERMS_PER_WORK = 6, 20, 40, 50  # in difference substitution
HALF_LINES = Range(None, fmpq(0), True, False), Range(fmpq(0), None, False, True)
# A subdivision, in preorder. "x<c" cuts a box; each other letter ends one, and says why it is done.
PLAIN, MEAN_VALUE, OUTSIDE = ".", "m", "o"


@rule("from the signs of its parts")
def rule_of_signs(claim: Sign, proof: Premises, parts: tuple[Signs, ...]) -> None:
    """Premises: t is a sum, a product or a whole power, whose operands have the signs `parts`.
    Conclusion: t has the signs that follow from those.
    """
    ensure(within(of_operation(claim.term, parts), claim.signs), "the parts do not give this sign")
    operands = claim.term.args[:1] if claim.term.op == "pow" else claim.term.args
    for operand, signs in zip(operands, parts, strict=True):
        if signs != ANY:
            proof.signed(operand, signs, claim.scope)


@rule("by interval arithmetic")
def interval_arithmetic(claim: Sign, proof: Premises, bits: int) -> None:
    """Premises: an enclosure of t over the scope's box, at a precision of `bits`, has the signs.
    Conclusion: t has the signs.
    """
    ensure(MIN_BITS <= bits <= MAX_BITS, "the precision is out of range")
    proof.spend(cost(claim.term, bits))
    signs = of_interval(enclose(claim.term, claim.scope, bits))
    ensure(within(signs, claim.signs), "the enclosure is too wide")


def halves(box: Box, name: str, cut: fmpq) -> tuple[Box, Box]:
    lo, hi, lo_open, hi_open = box[name]
    c = arb(cut).mid()
    ensure(lo < c < hi, "a cut is outside its box")
    return {**box, name: (lo, c, lo_open, False)}, {**box, name: (c, hi, False, hi_open)}


@rule("by interval arithmetic on a subdivision")
def subdivision(claim: Sign, proof: Premises, bits: int, plan: tuple[str, ...]) -> None:
    """Premises: `plan` cuts the scope's box into boxes, in preorder: "x<c" cuts one at x = c. On
    each last box, at a precision of `bits`, a fact of the scope is false ("o"), or an enclosure of
    t has the signs ("."), or t is regular and its mean-value form has them ("m").
    Conclusion: t has the signs.
    """
    ensure(MIN_BITS <= bits <= MAX_BITS, "the precision is out of range")
    terms = claim.term, *[term for term, _ in claim.scope.facts]
    proof.spend(len(plan) * sum(cost(term, bits) for term in terms))
    tests = Boxes(claim.term, claim.scope.facts)
    with working_precision(bits):
        waiting: list[Box] = [box_of(claim.scope)]
        for move in plan:
            ensure(waiting, "the subdivision has too many boxes")
            box = waiting.pop()
            if move == OUTSIDE:
                ensure(tests.outside(box), "a box is not outside the scope")
            elif move in (PLAIN, MEAN_VALUE):
                if move == PLAIN:
                    (found,) = tests.plain(box)
                else:
                    found = tests.mean_value(box, tests.slopes(box), claim.signs)
                ensure(within(of_interval(found), claim.signs), "an enclosure is too wide")
            else:
                name, _, cut = move.partition("<")
                waiting += reversed(halves(box, name, fmpq(cut)))
    ensure(not waiting, "the subdivision leaves boxes out")


@rule("as a polynomial whose Bernstein coefficients all have that sign")
def bernstein_coefficients(claim: Sign, proof: Premises) -> None:
    """Premises: t is a polynomial in some of its parts. Once the range of each is mapped to y ≥ 0,
    all its coefficients have one sign; for a strict sign, some term survives at each closed corner.
    Conclusion: t has that sign.
    """
    poly, leaves = _as_polynomial(claim.term)
    degrees = poly.degrees()
    proof.spend(prod(int(degree) + 2 for degree in degrees))
    faces: list[Sequence[int | None]] = []
    for i, leaf in enumerate(leaves):
        poly, surviving = _on_half_line(poly, i, degrees[i], _range_of(leaf, claim.scope))
        faces.append(surviving or [None])
    signs = {of_number(c) for c in poly.coeffs()}
    ensure(len(signs) <= 1 and within(sum(signs), claim.signs), "the coefficients' signs differ")
    if not claim.signs & NULL:
        ensure(prod(map(len, faces)) <= MAX_CORNERS, "too many corners")
        for corner in product(*faces):
            survives = (
                all(k in (None, n) for k, n in zip(corner, exponents, strict=True))
                for exponents in poly.monoms()
            )
            ensure(any(survives), "the polynomial has a zero")


@rule("as a polynomial, by successive difference substitution")
def difference_substitution(claim: Sign, proof: Premises, rounds: int) -> None:
    """Premises: t is a polynomial in some of its parts. The range of each is mapped to y ≥ 0, in
    two halves if it is the whole line, and the polynomial is made homogeneous. For each order of
    the variables, it is written in the least of them and their successive differences. Within
    `rounds` such rounds, all the coefficients of each polynomial have one sign.
    Conclusion: t has that sign, or is zero.
    """
    ensure(claim.signs in (NONNEGATIVE, NONPOSITIVE), "the sign must be weak")
    poly, leaves = _as_polynomial(claim.term if claim.signs == NONNEGATIVE else -claim.term)
    ensure(len(leaves) <= MAX_ORDERED and rounds <= MAX_ROUNDS, "too many orders")
    polys, degrees = [poly], poly.degrees()
    for i, leaf in enumerate(leaves):
        span = _range_of(leaf, claim.scope)
        pieces = HALF_LINES if span.lo is None and span.hi is None else (span,)
        proof.spend(len(polys) * prod(int(degree) + 2 for degree in degrees))
        polys = [_on_half_line(p, i, degrees[i], piece)[0] for p in polys for piece in pieces]
    forms = _unsettled(map(_homogeneous, polys))
    for _ in range(rounds):
        forms = _unsettled(part for form in forms for part in _in_differences(form, proof))
    ensure(not forms, "the coefficients' signs differ")


def _range_of(leaf: Expr, scope: Scope) -> Range:
    return scope.ranges[leaf.name] if leaf.op == "sym" else to_range(enclose(leaf, scope))


def _homogeneous(poly: fmpq_mpoly) -> fmpq_mpoly:
    """A form that equals the polynomial where its further variable, if it needs one, is 1."""
    degree = poly.total_degree()
    if all(sum(e) == degree for e in poly.monoms()):
        return poly
    ring = fmpq_mpoly_ctx.get(("x", poly.context().nvars() + 1))
    return ring.from_dict({(*e, degree - sum(e)): c for e, c in poly.terms()})


def _unsettled(forms: Iterable[fmpq_mpoly]) -> list[fmpq_mpoly]:
    """Those with a negative coefficient, each once."""
    found = {}
    for form in forms:
        coefficients = form.coeffs()
        if min(coefficients, default=0) < 0:
            ensure(sum(coefficients) >= 0, "the polynomial has the other sign somewhere")
            found[str(form)] = form
    return list(found.values())


def _in_differences(form: fmpq_mpoly, proof: Premises) -> Iterator[fmpq_mpoly]:
    """The form on each part of y >= 0 in which its variables are in one order."""
    ys = form.context().gens()
    size = comb(int(form.total_degree()) + len(ys) - 1, len(ys) - 1)
    ensure(size <= MAX_COEFFICIENTS, "a large polynomial")
    for rising in permutations(accumulate(ys)):
        proof.spend(ORDER_WORK + size * (len(ys) + len(form) // TERMS_PER_WORK))
        yield form.compose(*rising)


def _on_half_line(
    poly: fmpq_mpoly, i: int, degree: int, span: Range
) -> tuple[fmpq_mpoly, list[int]]:
    """A polynomial with the same signs, whose i-th variable y runs over y >= 0 in place of `span`.

    Also the exponent of y in the terms that survive at each closed end of the range.
    """
    ring, (lo, hi, lo_open, hi_open) = poly.context(), span
    ys = ring.gens()

    def putting(poly: fmpq_mpoly, value: fmpq_mpoly) -> fmpq_mpoly:
        return poly.compose(*ys[:i], value, *ys[i + 1 :])

    if lo is not None and hi is not None:  # x = lo + (hi - lo)/(1 + y), times (1 + y)**degree
        terms = putting(poly, lo + (hi - lo) * ys[i]).terms()
        inverted = ring.from_dict({(*e[:i], degree - e[i], *e[i + 1 :]): c for e, c in terms})
        ends = ((0, hi_open), (degree, lo_open))
        return putting(inverted, 1 + ys[i]), [power for power, is_open in ends if not is_open]
    if lo is not None:
        return putting(poly, lo + ys[i]), [] if lo_open else [0]
    if hi is not None:
        return putting(poly, hi - ys[i]), [] if hi_open else [0]
    ensure(all(e[i] % 2 == 0 for e in poly.monoms()), "an odd power of unknown sign")
    return poly, [0]


def _polynomial_operands(term: Expr) -> tuple[Expr, ...]:
    if term.op == "pow" and term.args[1].is_integer and 0 < term.args[1].number <= MAX_DEGREE:
        return term.args[:1]
    return term.args if term.op in ("add", "mul") else ()


def _as_polynomial(term: Expr) -> tuple[fmpq_mpoly, list[Expr]]:
    """The term as a polynomial in its largest parts that are not polynomials."""
    parts = subterms(term, into=_polynomial_operands)
    leaves = [part for part in parts if part.op != "num" and not _polynomial_operands(part)]
    ring = fmpq_mpoly_ctx.get(("x", len(leaves)))
    found = dict(zip(leaves, ring.gens(), strict=True))
    for part in parts:
        args = [found[arg] for arg in _polynomial_operands(part)]
        if part.op == "num":
            found[part] = ring.constant(part.number)
        elif part.op == "add":
            found[part] = sum(args[1:], args[0])
        elif args:
            n = int(part.args[1].number.p) if part.op == "pow" else 1
            degrees = [n * sum(column) for column in zip(*[a.degrees() for a in args], strict=True)]
            _ensure_small(degrees)
            ensure(n * sum(height(arg.coeffs()) for arg in args) <= MAX_HEIGHT, "a huge number")
            found[part] = prod(args[1:], start=args[0]) ** n
    _ensure_small(found[term].degrees())
    return found[term], leaves


def _ensure_small(degrees: Sequence[int]) -> None:
    size = prod(max(int(d), 0) + 1 for d in degrees)
    ensure(size <= MAX_COEFFICIENTS and max(degrees, default=0) <= MAX_DEGREE, "a large polynomial")
