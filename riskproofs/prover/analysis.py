"""Tactics for a sign that algebra does not settle: subdivision, monotonicity, new variables."""

from __future__ import annotations

from itertools import combinations, islice

from flint import arb, fmpq

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, Expr, add, replaced, subterms, sym
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import BITS, code, enclose, to_range
from riskproofs.kernel.scopes import Scope, relevant
from riskproofs.kernel.signs import (
    ANY,
    EACH,
    NEGATIVE,
    NULL,
    POSITIVE,
    Signs,
    is_part,
    mirrored,
    of_product,
)
from riskproofs.prover.cases import closed_ends, natural_splits, optional_split
from riskproofs.prover.detours import about, as_product, as_sum
from riskproofs.prover.facts import between_bounds
from riskproofs.prover.flatness import flat_end
from riskproofs.prover.forms import Product, fresh, groups, rank, variables
from riskproofs.prover.search import Attempts, Resistance, Search, Stuck, by
from riskproofs.prover.solving import near
from riskproofs.prover.subdivision import Planner, Trouble

BOXES = (40, 250, 1500, 6000, 30_000)  # by level
END_SHARES = (fmpq(1, 8), fmpq(1, 2**7), fmpq(1, 2**16), fmpq(1, 2**40), fmpq(1, 2**100))


def by_calculus(search: Search, claim: Sign) -> Attempts:
    scope = claim.scope
    needs_facts = not search.samples(Scope(scope.axis, scope.box)).agree(claim.term, claim.signs)
    if needs_facts:
        yield from between_bounds(search, claim)
    bounded = all(span.lo is not None and span.hi is not None for _, span in scope.box)
    if (bounded and len(scope.box) <= 2 + search.level) or search.level >= 2:
        yield from subdivided(search, claim)
    if not search.level:
        return
    _, trouble = search.notes.get((Trouble, claim), (0, None))
    ends = _touched(claim, trouble) if trouble else []
    for name, upper in ends[:1]:
        yield from flat_end(search, claim, name, upper)
    for name, _ in ends[:2]:
        yield from _by_leading_term(search, claim, name, trouble)
    for name in variables(claim.term):
        yield from _monotone(search, claim, name)
    yield from _regrouped(search, claim)
    if not needs_facts:
        yield from between_bounds(search, claim)
    if trouble:
        yield from _around(search, claim, trouble, ends)
    yield from _generalised(search, claim)
    if search.level >= 2 and len(scope.box) > 1:
        yield from natural_splits(claim, inventive=True)
    raise Stuck(point=trouble.point if trouble else None)


def subdivided(search: Search, claim: Sign) -> Attempts:
    """Leaves what went wrong in the search's notes."""
    level, trouble = search.notes.get((Trouble, claim), (-1, None))
    if level < search.level and not (trouble and trouble.tiny and search.level < 2):
        boxes = BOXES[search.level] * min(len(claim.scope.box), 2)
        for bits in (BITS, 4 * BITS):
            try:
                yield by("subdivision", bits, Planner(search, claim, bits).plan(boxes))
                return
            except Trouble as found:
                trouble = found.with_traceback(None)
            if not trouble.tiny or (_touched(claim, trouble) and search.level < 3):
                break
        hopeless = trouble.tiny and bits > BITS
        search.notes[Trouble, claim] = len(BOXES) if hopeless else search.level, trouble
    if trouble and (trouble.false or _touches_zero(claim, trouble)):
        search.samples(claim.scope).learn(trouble.point)
        raise Stuck(final=True, point=trouble.point)
    if trouble and "p" in trouble.box:
        search.note_resistance(Resistance(trouble.box["p"][0], trouble.box["p"][1], trouble.point))


def _touches_zero(claim: Sign, trouble: Trouble) -> bool:
    """Whether a strict sign fails at a simple point beside the trouble."""
    if (
        claim.signs & NULL
        or claim.scope.facts
        or not all(abs(x) < 2**30 for x in trouble.point.values())
    ):
        return False
    point = {name: near(x, fmpq(1, 2**10)) for name, x in trouble.point.items()}
    inside = all(span.holds(point[name]) for name, span in claim.scope.box)
    return inside and ball(claim.term, point).is_zero()


def _touched(claim: Sign, trouble: Trouble) -> list[tuple[str, bool]]:
    """The ends of ranges that the troublesome box is close to."""
    found = []
    for name, span in claim.scope.box:
        x = trouble.point[name]
        width = 1 if span.lo is None or span.hi is None else span.hi - span.lo
        for upper, end in enumerate(span[:2]):
            if (x if upper else -x) > 1000 if end is None else abs(x - end) < arb(width) / 4096:
                found.append((name, bool(upper)))
    order = variables(claim.term)
    return sorted((end for end in found if end[0] in order), key=lambda end: order.index(end[0]))


def quotients(search: Search, term: Expr, name: str, scope: Scope) -> list[tuple[Expr, Expr]]:
    """Ways to write a term as divisor * quotient, so that differentiating removes a summand."""
    parts, found = groups(term, name, scope.positive), {ONE: term}
    for part in parts[:8]:
        whole = _steady(search, part, name, scope)
        algebraic = whole.keeping(_is_algebraic)
        divisors = [algebraic, algebraic.keeping(lambda factor: factor.op == "exp")]
        # Dividing by a logarithm only makes matters worse, unless it is a power of one.
        for divisor in divisors + [whole] * (whole.expr.op not in ("log", "Phi_inv")):
            if divisor.expr not in found:
                search.spend(100 * len(parts))
                found[divisor.expr] = _divided(parts, divisor)
    return list(found.items())


def _steady(search: Search, part: Product, name: str, scope: Scope) -> Product:
    samples = search.samples(scope)
    return part.keeping(lambda f: name in f.free and samples.signs(f) in (POSITIVE, NEGATIVE))


def _is_algebraic(factor: Expr) -> bool:
    return (factor.args[0] if factor.op == "pow" else factor).op in ("sym", "add", "exp")


def _divided(parts: tuple[Product, ...], divisor: Product) -> Expr:
    return add(*[(part / divisor).expr for part in parts])


def slope_patterns(search: Search, term: Expr, name: str, scope: Scope) -> set[str] | None:
    try:
        return search.samples(scope, name).patterns(derivative(term, name))
    except NoDerivativeError:
        return None


def _monotone(search: Search, claim: Sign, name: str) -> Attempts:
    span = claim.scope.ranges[name]
    scope = claim.scope.without(name).with_range(name, Range(span.lo, span.hi, True, True))
    if not search.samples(scope, name).agree(claim.term, claim.signs | NULL):
        return
    found = []
    for divisor, quotient in quotients(search, claim.term, name, scope):
        side = search.samples(scope).signs(divisor)
        runs = slope_patterns(search, quotient, name, scope)
        up = "+" if of_product(claim.signs, side) & POSITIVE else "-"
        for slopes, ends in ((up, "l"), (mirrored(up), "u"), (up + mirrored(up), "lu")):
            if runs and all(is_part(run, slopes) for run in runs):
                size = len(slopes), code(derivative(quotient, name)).size
                how = by("monotonicity", name, slopes, ends, inventive=True)
                found.append((size, divisor, quotient, how))
                break
    found.sort(key=lambda item: item[0])
    closed = not (span.lo_open and span.hi_open)
    for _, divisor, quotient, how in found[:4]:
        if closed and (divisor is not ONE or not claim.signs & NULL):
            yield from closed_ends(claim, name)
            return
        failure = as_product(search, claim, divisor, quotient, how)
        yield from search.if_proved(claim)
        if failure and failure.mixed and name not in failure.mixed.term.free:
            yield from optional_split(search, claim, failure.mixed)


def _regrouped(search: Search, claim: Sign) -> Attempts:
    """Share the summands between two sums that both lean the right way."""
    parts = claim.term.args if claim.term.op == "add" else ()
    for size in (1, 2) if 3 <= len(parts) <= 8 else ():
        for chosen in combinations(parts, size):
            with search.at_level(search.level - 1):
                as_sum(search, claim, add(*chosen), add(*[t for t in parts if t not in chosen]))
            yield from search.if_proved(claim)


def _by_leading_term(search: Search, claim: Sign, name: str, trouble: Trouble) -> Attempts:
    """Divide by what is largest at the trouble, so that the rest stays bounded there."""
    parts = groups(claim.term, name, claim.scope.positive)
    sizes = [abs(compiled(part.expr)(trouble.point)).mid() for part in parts]
    divisor = _steady(search, parts[sizes.index(max(sizes))], name, claim.scope)
    side = search.samples(claim.scope).signs(divisor.expr)
    if divisor.powers and side in (POSITIVE, NEGATIVE):
        quotient = _divided(parts, divisor)
        for how in subdivided(search, about(claim, quotient, of_product(claim.signs, side))):
            as_product(search, claim, divisor.expr, quotient, how)
        yield from search.if_proved(claim)


def _around(
    search: Search, claim: Sign, trouble: Trouble, ends: list[tuple[str, bool]]
) -> Attempts:
    """Treat the place where subdivision failed on its own."""
    if not ends and trouble.tiny:
        place = near(trouble.point[trouble.tiny], fmpq(1, 2**24))
        if place.q < 10**5:
            yield by("case_analysis", sym(trouble.tiny) - place, EACH)
    for name, upper in ends[:2]:
        span = claim.scope.ranges[name]
        piece, side = (_around, name, upper, span[upper]), POSITIVE if upper else NEGATIVE
        if search.nesting(piece):
            continue  # this is such an end piece already
        cuts = [sym(name) - _inset(span, upper, share) for share in END_SHARES]
        steady = (c for c in cuts if _has_steady_slope(search, claim, name, c, side))
        for cut in dict.fromkeys([*islice(steady, 1), *cuts[: search.level]]):
            with search.nested(piece):
                failure = yield by("case_analysis", cut, (side, ANY ^ side))
            if failure.final:
                raise failure


def _has_steady_slope(search: Search, claim: Sign, name: str, cut: Expr, side: Signs) -> bool:
    scope = claim.scope.assuming(cut, side)
    if scope is None:
        return False
    options = quotients(search, claim.term, name, scope)
    return any(slope_patterns(search, q, name, scope) in ({"+"}, {"-"}) for _, q in options)


def _inset(span: Range, upper: bool, share: fmpq) -> fmpq:
    end, other = (span.hi, span.lo) if upper else (span.lo, span.hi)
    inwards = -1 if upper else 1
    if end is None:
        return (other or fmpq(0)) - inwards / share
    return end + (inwards if other is None else other - end) * share


def _generalised(search: Search, claim: Sign) -> Attempts:
    """Treat a transcendental part as a variable of its own, if the claim seems to survive."""
    term, scope, new = claim.term, claim.scope, fresh(claim.scope)
    atoms = [
        part
        for part in subterms(term)[:-1]
        if part.free and part.op not in ("sym", "add", "mul")
        if not (part.op == "pow" and part.args[1].is_integer)
    ]
    for atom in sorted(atoms, key=rank, reverse=True)[:6]:
        span, general = to_range(enclose(atom, scope)), replaced(term, atom, sym(new))
        wider = scope.without(*(term.free - general.free)).with_range(new, span)
        if span.value is None and search.samples(relevant(wider, general.free)).agree(
            general, claim.signs
        ):
            yield by("change_of_variable", new, atom, span, atom, sym(new), inventive=True)
