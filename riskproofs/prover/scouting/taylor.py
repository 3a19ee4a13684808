"""Planning a proof by Taylor forms: the zeros to divide out, the cuts, and where to expand."""

from dataclasses import dataclass

from flint import arb

from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.evaluate.intervals import Interval
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import ONE, ZERO, Expr
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import Box, Boxes, box_of, code, cost
from riskproofs.kernel.rules.numerical import OUTSIDE, PLAIN, halves
from riskproofs.kernel.rules.taylor import BY_FORM, EXPAND, Deflated, Expansion, taylor_forms
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.series import is_analytic
from riskproofs.kernel.signs import NEGATIVE, POSITIVE, Signs, of_interval, opposite
from riskproofs.prover.sampling.samples import LETTERS
from riskproofs.prover.scouting.stretches import Extremity, Stretch, beyond
from riskproofs.prover.scouting.subdivision import Trouble
from riskproofs.prover.scouting.zeros import closed_forms, order_of_zero, zero_near
from riskproofs.prover.search import Idea, Search, by

TAYLOR_BITS, SPARE_ORDERS, BOX_WORK, WORK_PER_PART = 192, 10, 120, 4
MAX_CUTS, NEWTON_EVERY, MAX_ZEROS = 90, 7, 40  # the first two count cuts on the way to one box
LOPSIDED, NEARBY = 8, 16  # ratios: of a box's ends; of a range to its distance from a zero
PLAIN_TRIES = (0, 3, 7, 10, -1)  # which points of the approach to an end


def is_tame(term: Expr, stretch: Stretch, end: Extremity) -> bool:
    """Whether the term is analytic at an end, or intervals give it a strict sign near there."""
    if end.place and is_analytic(term, intervals.enclose(end.place)):
        return True
    points = stretch.approach(end)
    found = (code(term)({stretch.name: beyond(points[i], end)})[0] for i in PLAIN_TRIES)
    return any(of_interval(x) in (POSITIVE, NEGATIVE) for x in found)


def simple_places(scope: Scope) -> list[Expr]:
    """0 and 1, if they are in the range of a scope's one variable or close to it."""
    ((lo, hi, *_),) = box_of(scope).values()
    margin = min((hi - lo) / NEARBY, arb(1))
    return [x for x in (ZERO, ONE) if not (ball(x) < lo - margin or ball(x) > hi + margin)]


@dataclass
class _Expanded:
    """An expansion, and whether any box has needed it."""

    expansion: Expansion
    used: bool = False


class _NewZero(Exception):
    """The plan must start again, with one more zero divided out."""


class TaylorPlanner:
    """Its `plan` raises `Trouble` where it fails."""

    def __init__(self, search: Search, claim: Sign, stretch: Stretch) -> None:
        self.search, self.claim, self.name = search, claim, stretch.name
        self.tests, self.cost = Boxes(claim.term, claim.scope.facts), cost(claim.term)
        self.orders: dict[Expr, int] = {}
        self.letter: Signs = 0  # the sign of the quotient, once it has been seen
        simple = simple_places(claim.scope)
        for place in dict.fromkeys([*simple, *[end.place for end in stretch.ends if end.place]]):
            self._is_new_zero(place)

    def _is_new_zero(self, place: Expr) -> bool:
        known = any(ball(place - other).contains(0) for other in self.orders)
        if order := not known and order_of_zero(self.search, self.claim.term, place):
            self.orders[place] = order
        return bool(order)

    def plan(self) -> Idea:
        while True:
            zeros, orders = tuple(self.orders), tuple(self.orders.values())
            order = SPARE_ORDERS + max(orders, default=0)
            self.quotient, self.letter = Deflated(self.claim.term, zeros, orders, order), 0
            try:
                with working_precision(TAYLOR_BITS):
                    self.places = [self.quotient.place(i) for i in range(len(zeros))]
                    self._see_sign()
                    moves = self._moves(box_of(self.claim.scope), None, 0)
            except _NewZero:
                continue
            letter = LETTERS[self.letter]
            return by(taylor_forms, zeros, orders, letter, order, TAYLOR_BITS, tuple(moves))

    def _see_sign(self) -> None:
        points = self.search.samples(self.claim.scope).points
        for point in points[len(points) // 2 :] + points:
            self.letter = self.quotient.signs(self._at(point[self.name]), None)
            if self.letter in LETTERS:
                return
        raise Trouble(box_of(self.claim.scope))

    def _at(self, x: arb) -> Box:
        return {self.name: intervals.of_ball(x)}

    def _moves(self, box: Box, inherited: _Expanded | None, cuts: int) -> list[str]:
        self.search.spend(BOX_WORK + WORK_PER_PART * self.cost)
        if self._closes(box, inherited):
            return [BY_FORM]
        if self.tests.facts and self.tests.outside(box):
            return [OUTSIDE]
        if self._serves(box, inherited):
            return self._halved(box, inherited, cuts)
        if self.quotient.signs(box, None) == self.letter:
            return [PLAIN]
        own = self._expanded(box)
        moves = [BY_FORM] if self._closes(box, own) else self._halved(box, own, cuts)
        if own and own.used:
            _, zero = own.expansion
            return [EXPAND if zero is None else f"{EXPAND}{zero}", *moves]
        return moves

    def _closes(self, box: Box, form: _Expanded | None) -> bool:
        if form and self.quotient.signs(box, form.expansion) == self.letter:
            form.used = True
            return True
        return False

    def _serves(self, box: Box, form: _Expanded | None) -> bool:
        """Whether an expansion's remainder is small enough that cuts alone may do."""
        if form is None:
            return False
        (polynomial, zero), (lo, hi, *_) = form.expansion, box[self.name]
        seen = (of_interval(polynomial.over(intervals.of_ball(x))) for x in (lo, hi))
        return set(self._zeros_in(lo, hi)) <= {zero} and all(s in LETTERS for s in seen)

    def _zeros_in(self, lo: arb, hi: arb) -> list[int]:
        return [i for i, c in enumerate(self.places) if not (c < lo or c > hi)]

    def _expanded(self, box: Box) -> _Expanded | None:
        lo, hi, *_ = x = box[self.name]
        inside = self._zeros_in(lo, hi)
        if len(inside) > 1 or not intervals.bounded(x):
            return None
        self.search.spend(self.cost * self.quotient.order)
        expansion = self.quotient.expansion(box, next(iter(inside), None))
        return expansion and _Expanded(expansion)

    def _halved(self, box: Box, form: _Expanded | None, cuts: int) -> list[str]:
        lo, hi, *_ = x = box[self.name]
        cut = _cut(x)
        self._look_at(cut, form)
        if cuts > MAX_CUTS or not lo < cut < hi:
            raise Trouble(box, tiny=self.name)
        if form and cuts and cuts % NEWTON_EVERY == 0 and not self._zeros_in(lo, hi):
            self._seek_zero(box)
        lower, upper = (
            self._moves(half, form, cuts + 1) for half in halves(box, self.name, cut.fmpq())
        )
        return [f"{self.name}<{cut.fmpq()}", *lower, *upper]

    def _look_at(self, x: arb, form: _Expanded | None) -> None:
        """Give up at a point of the scope where the quotient has the other sign."""
        point = self._at(x)
        signs = self.quotient.signs(point, form.expansion if form else None)
        if signs == opposite(self.letter) and not self.tests.outside(point):
            (value,) = self.tests.plain(point)
            raise Trouble(point, false=not of_interval(value) & self.claim.signs)

    def _seek_zero(self, box: Box) -> None:
        term, (lo, hi, *_) = self.claim.term, box[self.name]
        x = zero_near(self.search, term, lo, hi)
        if x is None or self._zeros_in(x - (hi - lo), x + (hi - lo)):
            return
        guesses = closed_forms(x, term, self.claim.scope)
        if len(self.orders) < MAX_ZEROS and any(map(self._is_new_zero, guesses)):
            raise _NewZero


def _cut(x: Interval) -> arb:
    """The middle; or by orders of magnitude, where the ends differ by several."""
    lo, hi, *_ = x
    if lo < 0 and not hi > 0:
        return -_cut(intervals.negate(x))
    if lo < 0 and not intervals.bounded(x):
        return arb(0)
    if not hi.is_finite():
        return (lo * lo + 1).ceil().mid() if lo < LOPSIDED**2 else (lo * lo.sqrt()).ceil().mid()
    if lo >= 0 and hi > LOPSIDED * (start := lo if lo > 0 else arb(1)):
        return arb(2) ** int(((start * hi).log_base(2) / 2).mid().floor().fmpz())
    return ((lo + hi) / 2).mid()
