"""Tactics for a sign that algebra does not settle: subdivision, slopes, new variables."""

from itertools import combinations, islice

from flint import arb, fmpq

from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, add, replaced, subterms, sym
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import BITS, enclose, to_range
from riskproofs.kernel.rules.cases import case_analysis, change_of_variable
from riskproofs.kernel.rules.numerical import subdivision
from riskproofs.kernel.scopes import Scope, relevant
from riskproofs.kernel.signs import ANY, EACH, NEGATIVE, NULL, POSITIVE, Signs, of_product
from riskproofs.prover.algebra.forms import fresh, groups, is_whole_power, rank, variables
from riskproofs.prover.algebra.rationals import near
from riskproofs.prover.sampling.points import is_bounded
from riskproofs.prover.scouting.subdivision import Planner, Trouble
from riskproofs.prover.search import Idea, Memory, Resistance, Search, Stuck, by
from riskproofs.prover.tactics.cases import natural_split
from riskproofs.prover.tactics.sign import slopes
from riskproofs.prover.tactics.sign.detours import about, as_product, as_sum
from riskproofs.prover.tactics.sign.facts import between_bounds

BOXES = (40, 250, 1500, 6000, 30_000)  # by level, for each of the first two variables
BOLD, FINEST = 2, 3  # the levels for unbounded boxes and blind splits; for more bits at an end
MORE_BITS, EASY_DIMENSION, MAX_ENDS, MAX_SUMMANDS, MAX_ATOMS = 4 * BITS, 2, 2, 8, 6
END_SHARES = [fmpq(1, 2**k) for k in (3, 7, 16, 40, 100)]
NEAR_END, NEAR_INFINITY = fmpq(1, 4096), 1000  # the first is a share of the range
ZERO_GAP, MAX_ZERO, CUT_GAP, MAX_CUT_DENOMINATOR = fmpq(1, 2**10), 2**30, fmpq(1, 2**24), 10**5
_TROUBLES = Memory[Sign, tuple[int, Trouble | None]]()  # each with the level that met it
Ends = list[tuple[str, bool]]  # variables, each with whether its upper end is meant


def by_calculus(search: Search, claim: Sign) -> None:
    """Subdivide; if that fails, let the place where it failed suggest what to try."""
    scope, level = claim.scope, search.level
    needs_facts = not search.samples(Scope(scope.axis, scope.box)).agree(claim.term, claim.signs)
    if needs_facts:
        between_bounds(search, claim)
    bounded = all(map(is_bounded, scope.ranges.values()))
    if (bounded and len(scope.box) <= EASY_DIMENSION + level) or level >= BOLD:
        by_subdivision(search, claim)
    if not level:
        return
    for name in variables(claim.term, scope) if len(claim.term.free) > 1 else ():
        slopes.by_concavity(search, claim, name)
    _, trouble = _TROUBLES.of(search).get(claim, (0, None))
    ends = _touched(claim, trouble)[:MAX_ENDS] if trouble else []
    if trouble and ends:
        slopes.flat_end(search, claim, *ends[0])
        for name, _ in ends:
            _by_leading_term(search, claim, name, trouble)
    for name in variables(claim.term, scope):
        slopes.by_monotonicity(search, claim, name)
    _by_regrouping(search, claim)
    if not needs_facts:
        between_bounds(search, claim)
    if trouble:
        _around(search, claim, trouble, ends)
    _by_generalising(search, claim)
    if level >= BOLD and len(scope.box) > 1 and (split := natural_split(scope, inventive=True)):
        search.attempt(claim, split)
    raise Stuck(point=trouble.point if trouble else None)


def by_subdivision(search: Search, claim: Sign) -> None:
    """Cut the box until interval arithmetic settles each part."""
    if plan := _subdivision(search, claim):
        search.attempt(claim, plan)


def _subdivision(search: Search, claim: Sign) -> Idea | None:
    """A plan that works. What went wrong is remembered; a counterexample raises `Stuck`."""
    troubles = _TROUBLES.of(search)
    level, trouble = troubles.get(claim, (-1, None))
    if level < search.level and not (trouble and trouble.tiny and search.level < BOLD):
        boxes = BOXES[search.level] * min(len(claim.scope.box), EASY_DIMENSION)
        for bits in (BITS, MORE_BITS):
            try:
                return by(subdivision, bits, Planner(search, claim, bits).plan(boxes))
            except Trouble as found:
                trouble = found.with_traceback(None)
            if not trouble.tiny or (_touched(claim, trouble) and search.level < FINEST):
                break
        hopeless = trouble and trouble.tiny and bits == MORE_BITS
        troubles[claim] = len(BOXES) if hopeless else search.level, trouble
    if trouble and (trouble.false or _touches_zero(claim, trouble)):
        search.samples(claim.scope).learn(trouble.point)
        raise Stuck(final=True, point=trouble.point)
    if trouble and (stretch := trouble.box.get(claim.scope.axis.name)):
        lo, hi, *_ = stretch
        search.note_resistance(Resistance(lo, hi, trouble.point))
    return None


def _touches_zero(claim: Sign, trouble: Trouble) -> bool:
    """Whether a strict sign fails at a simple point beside the trouble."""
    moderate = all(abs(x) < MAX_ZERO for x in trouble.point.values())
    if claim.signs & NULL or claim.scope.facts or not moderate:
        return False
    point = {name: near(x, ZERO_GAP) for name, x in trouble.point.items()}
    inside = all(span.holds(point[name]) for name, span in claim.scope.box)
    return inside and ball(claim.term, point).is_zero()


def _touched(claim: Sign, trouble: Trouble) -> Ends:
    """The ends of ranges that the troublesome box is close to."""
    ends = [(name, upper) for name in variables(claim.term, claim.scope) for upper in (False, True)]
    return [(x, up) for x, up in ends if _is_near(trouble.point[x], claim.scope.ranges[x], up)]


def _is_near(x: arb, span: Range, upper: bool) -> bool:
    end = span.hi if upper else span.lo
    if end is None:
        return x > NEAR_INFINITY if upper else x < -NEAR_INFINITY
    return abs(x - end) < abs(_inset(span, upper, NEAR_END) - end)


def _inset(span: Range, upper: bool, share: fmpq) -> fmpq:
    end, other = (span.hi, span.lo) if upper else (span.lo, span.hi)
    inwards = -1 if upper else 1
    if end is None:
        return (other or fmpq(0)) - inwards / share
    return end + (inwards if other is None else other - end) * share


def _by_regrouping(search: Search, claim: Sign) -> None:
    """Share the summands between two sums that both lean the right way."""
    parts = claim.term.args if claim.term.op == "add" else ()
    for size in (1, 2) if 2 < len(parts) <= MAX_SUMMANDS else ():
        for chosen in combinations(parts, size):
            with search.at_level(search.level - 1):
                as_sum(search, claim, add(*chosen), add(*[t for t in parts if t not in chosen]))
            search.stop_if_proved(claim)


def _by_leading_term(search: Search, claim: Sign, name: str, trouble: Trouble) -> None:
    """Divide by what is largest at the trouble, so that the rest stays bounded there."""
    parts = groups(claim.term, name, claim.scope)
    sizes = [abs(compiled(part.expr)(trouble.point)).mid() for part in parts]
    divisor = slopes.steady_factors(search, parts[sizes.index(max(sizes))], name, claim.scope)
    side = search.samples(claim.scope).signs(divisor.expr)
    if divisor.powers and side in (POSITIVE, NEGATIVE):
        quotient = slopes.divided(parts, divisor)
        if how := _subdivision(search, about(claim, quotient, of_product(claim.signs, side))):
            as_product(search, claim, divisor.expr, quotient, how)
        search.stop_if_proved(claim)


def _around(search: Search, claim: Sign, trouble: Trouble, ends: Ends) -> None:
    """Treat the place where subdivision failed on its own."""
    if not ends and trouble.tiny:
        place = near(trouble.point[trouble.tiny], CUT_GAP)
        if place.q < MAX_CUT_DENOMINATOR:
            search.attempt(claim, by(case_analysis, sym(trouble.tiny) - place, EACH))
    for name, upper in ends:
        span = claim.scope.ranges[name]
        end, side = (span.hi, POSITIVE) if upper else (span.lo, NEGATIVE)
        piece = _around, name, upper, end
        if search.nesting(piece):
            continue  # this is such an end piece already
        cuts = [sym(name) - _inset(span, upper, share) for share in END_SHARES]
        steady = (c for c in cuts if _has_steady_slope(search, claim, name, c, side))
        for cut in dict.fromkeys([*islice(steady, 1), *cuts[: search.level]]):
            with search.nested(piece):
                failure = search.attempt(claim, by(case_analysis, cut, (side, ANY ^ side)))
            if failure.final:
                raise failure


def _has_steady_slope(search: Search, claim: Sign, name: str, cut: Expr, side: Signs) -> bool:
    scope = claim.scope.assuming(cut, side)
    if scope is None:
        return False
    options = slopes.quotients(search, claim.term, name, scope)
    return any(slopes.slope_patterns(search, q, name, scope) in ({"+"}, {"-"}) for _, q in options)


def _by_generalising(search: Search, claim: Sign) -> None:
    """Treat a transcendental part as a variable of its own, if the claim seems to survive."""
    term, scope, new = claim.term, claim.scope, fresh(claim.scope)
    parts = [part for part in subterms(term) if part.free and part is not term]
    atoms = [t for t in parts if t.op not in ("sym", "add", "mul") and not is_whole_power(t)]
    for atom in sorted(atoms, key=rank, reverse=True)[:MAX_ATOMS]:
        span, general = to_range(enclose(atom, scope)), replaced(term, atom, sym(new))
        wider = scope.without(*(term.free - general.free)).with_range(new, span)
        wider = relevant(wider, general.free)
        if span.value is None and search.samples(wider).agree(general, claim.signs):
            search.attempt(
                claim, by(change_of_variable, new, atom, span, atom, sym(new), inventive=True)
            )
