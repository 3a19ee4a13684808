"""The questions that a map asks about the constants in a claim."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product

from flint import arb, fmpq

from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, num, substitute, sym
from riskproofs.kernel.claims import Branch
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.scopes import Line, Scope
from riskproofs.kernel.statements import Proof, Statement, Subject, Values
from riskproofs.prover.algebra.rationals import near, rational
from riskproofs.prover.algebra.recognition import equations_for, lies_in, solutions
from riskproofs.prover.counterexamples.extremes import BITS, Extremes
from riskproofs.prover.counterexamples.points import Exact, Terrain
from riskproofs.prover.questions.conjectures import PROOF_SHARE, refutation
from riskproofs.prover.questions.decisions import Decider
from riskproofs.prover.questions.regions import surveys
from riskproofs.prover.questions.regions.boundaries import meets
from riskproofs.prover.questions.regions.surveys import Conditions, Ranges, Seen, Survey
from riskproofs.prover.sampling.points import MIDDLE, Point, at_share, closed_ends, grid
from riskproofs.prover.tactics.truth import links

SPARE_DIGITS, HAIR = 4, fmpq(1, 10**60)  # from a boundary: to seek a counterexample, and to test it
FAR = fmpq(1, 1000)  # the share that stands for an infinite end
SNAP, FORM_SNAP = fmpq(1, 10**4), fmpq(1, 10**7)  # to a rational, and to a closed form
MAX_SCREENED, MAX_FIXED, MAX_SUSPECTS = 40, 2, 2
MAX_SIMPLE = 30  # the denominator of a coordinate that is taken to be exact
MAX_LINES, LINE_SHARE, MAX_CENTRE_BITS = 6, 0.5, 6  # the last is of a line's own end
REACH = fmpq(1, 2)  # of a line on one side of the worst point


def conditions_on(subject: Subject, names: Sequence[str]) -> Conditions:
    """The parts of `where` that speak of the constants alone."""
    parts = [subject.where]
    while any(x.op == "and" for x in parts):
        parts = [y for x in parts for y in (x.args if x.op == "and" else [x])]
    return tuple(x for x in parts if x.free and x.free <= {*names})


class ConstantSurvey(Survey):
    """A claim holds at a value of its constants if it is true for all the other variables."""

    shares, first_share = 12, PROOF_SHARE

    def __init__(self, decider: Decider, names: Sequence[str], digits: int) -> None:
        super().__init__(decider, "true", names)
        self._given = conditions_on(decider.subject, names)
        self._extremes = Extremes(decider.search, decider.subject, names, digits)
        self._step = fmpq(1, 10 ** (digits + SPARE_DIGITS))
        self._seen: dict[tuple[fmpq, ...], Seen] = {}
        self._latest: Values | None = None  # at which the claim failed

    def at_point(self, box: Ranges) -> Proof | None:
        return self.proof(box, self.seems(box, {}), self.first_share)

    def _look(self, values: Values) -> Seen:
        key = tuple(values[name] for name in self.names)
        if key not in self._seen:
            self._seen[key] = None
            if meets(self._given, values):
                self._seen[key] = not self._fails(values)
        return self._seen[key]

    def _fails(self, values: Values) -> bool:
        with self.decider.trying():
            if self._extremes.fails(values):
                self._latest = values
                return True
            # A tie, or a side that is undefined, is for the kernel to see.
            fixed = self._fixing(values)
            suspects = islice(Terrain(fixed.search, fixed.subject).simple(), MAX_SUSPECTS)
            return bool(refutation(fixed, suspects))
        return False

    def _fixing(self, values: Values) -> Decider:
        return self.decider.within({name: Range(values[name], values[name]) for name in self.names})

    def _may_fail(self, box: Ranges, conditions: Conditions) -> bool:
        edges = self._edges(box, (*self._given, *conditions), self._step)
        return not any(self.seems(box, values) for values in edges)

    def _refutation(self, box: Ranges, share: float, conditions: Conditions) -> Proof | None:
        """One counterexample for all these values, or else a line on which each has its own."""
        conditions = (*self._given, *conditions)
        edges, tests = (self._edges(box, conditions, step) for step in (self._step, HAIR))
        fixed, lines, rest = list[Exact](), list[tuple[str, Range]](), dict[str, Expr]()
        with self.decider.trying():
            worst = [(self._extremes.worst(values), values) for values in edges]
            for extreme, hardest in sorted(worst, key=lambda pair: -pair[0].room)[:1]:
                point = self._extremes.point(extreme.place)
                lines, rest = list(self._lines(point)), dict(self._snapped(point))
                survivors = (
                    x for x in self._fixed_points(point, hardest) if self._survives(x, tests)
                )
                fixed.extend(islice(survivors, MAX_FIXED))
        for exact in fixed:
            if found := self._at(exact, box, conditions, surveys.POINT_SHARE):
                return found
        for name, span in lines[:MAX_LINES]:
            path, along = {**rest, name: sym(name)}, {**box, name: span}
            if found := self._at(path, along, conditions, share * LINE_SHARE, name):
                return found
        return None

    def _at(
        self, point: Exact, box: Ranges, conditions: Conditions, share: float, along: str = ""
    ) -> Proof | None:
        data = tuple(sym(name) if name in self.names else point[name] for name in self.whole)
        statement = Statement("true", "fails", {}, box, surveys.all_of(conditions), data, along)
        _, admitted = statement.claims(self.decider.subject)
        is_admitted = self.decider.step_for(admitted, surveys.POINT_SHARE)
        return self.decider.prove(statement, share) if is_admitted else None

    def _edges(self, box: Ranges, conditions: Conditions, step: fmpq) -> list[Values]:
        """Values of the constants at the edges of a region, where failure is hardest to show."""
        fixed = {name: span.value for name, span in box.items() if span.value is not None}
        options = [[(name, x) for x in _marks(box[name], step)] for name in self.names]
        found = [fixed | dict(pairs) for pairs in product(*options)]
        for condition, values in product(conditions, list(found)):
            for side, other in zip(condition.args, reversed(condition.args), strict=True):
                if side.op == "sym" and (x := _value(other, values)).is_finite():
                    found += [values | {side.name: near(x, step / 4) + h} for h in (step, -step)]
        inside = [x for x in found if all(box[name].holds(x[name]) for name in self.names)]
        return list({tuple(x.items()): x for x in inside if meets(conditions, x)}.values())

    def _fixed_points(self, point: Point, values: Values) -> Iterator[Exact]:
        terrain = Terrain(self.decider.search, self._fixing(values).subject)
        sources = (
            terrain.simple(),
            [self._snapped(point)],
            terrain.special(),
            [{**self._snapped(point), **{x: self._closed_form(x, point[x]) for x in point}}],
            terrain.beside([point]),
            self._on_borders(point),
        )
        return chain.from_iterable(islice(source, MAX_SCREENED) for source in sources)

    def _on_borders(self, point: Point) -> Iterator[Exact]:
        """Points that move with the constants, on a border that `where` ties to them."""
        subject, rest = self.decider.subject, self._snapped(point)
        for link, name in product(links(subject.where), point):
            others = {x: value for x, value in rest.items() if x != name and x not in self.names}
            border = substitute(link.args[1] - link.args[0], others)
            for x in solutions(border, name, subject.axis.scope(self.whole)):
                yield {**rest, name: x}

    def _survives(self, point: Exact, tests: list[Values]) -> bool:
        """Whether balls leave it a counterexample at each of these values, by more than a tie."""
        subject = self.decider.subject
        weak = [x.args[1] - x.args[0] for x in links(subject.formula) if x.op in ("le", "eq")]
        with working_precision(BITS):
            for values in tests:
                at = {name: ball(x, values) for name, x in point.items()}
                at |= {name: arb(x) for name, x in values.items()}
                truth = compiled(subject.formula)(at)
                gaps = (compiled(gap)(at) for gap in weak)
                tied = truth is None and any(x.is_finite() and x.contains(0) for x in gaps)
                if truth or tied or compiled(subject.where)(at) is False:
                    return False
        return True

    def _snapped(self, point: Point) -> Exact:
        """The simplest rationals nearby, within the ranges."""
        found = dict(next(grid(self.whole)))
        for name, x in point.items():
            simple, span = near(x, SNAP), self.whole[name]
            gaps = [abs(rational(x) - end) for end in (span.lo, span.hi) if end is not None]
            found[name] = simple if span.holds(simple) else near(x, min(gaps) / 2)
        return {name: num(x) for name, x in found.items()}

    def _closed_form(self, name: str, x: arb) -> Expr:
        bracket = Range(rational(x) - FORM_SNAP, rational(x) + FORM_SNAP)
        scope = self.decider.subject.axis.scope({name: bracket})
        forms = (y for term in equations_for(name, bracket) for y in solutions(term, name, scope))
        return next((y for y in forms if lies_in(y, bracket)), num(near(x, FORM_SNAP)))

    def _lines(self, point: Point) -> Iterator[tuple[str, Range]]:
        """Along each variable: each side of the worst point, and its whole range."""
        for name, x in point.items():
            whole, centre = self.whole[name]._replace(lo_open=True, hi_open=True), near(x, SNAP)
            for lo, hi in ((centre, centre + REACH), (centre - REACH, centre)):
                lo = lo if whole.lo is None else max(lo, whole.lo)
                hi = hi if whole.hi is None else min(hi, whole.hi)
                if lo < hi and centre.height_bits() < MAX_CENTRE_BITS:
                    yield name, Range(lo, hi, True, True)
            yield name, whole

    def _features(self, scope: Scope) -> Iterator[Expr]:
        """The gap at the worst point; and its extreme values along each variable from there."""
        if self._latest is None:
            return
        search, point = self.decider.search, self._extremes.worst(self._latest).place
        worst = self._extremes.point(point)
        rest = {x: value for x, value in self._snapped(worst).items() if x not in self.names}
        for link in links(self.decider.subject.formula):
            gap = link.args[1] - link.args[0]
            forms = {name: self._closed_form(name, x) for name, x in worst.items()}
            for exact in (rest, rest | forms):
                with suppress(*REFUSALS):  # any point near a tangency would give the same digits
                    if all(x.op != "num" or x.number.q < MAX_SIMPLE for x in exact.values()):
                        yield search.term_of(substitute(gap, exact), scope)
            for name in worst:
                line = Line.across(name, self.whole[name])
                along = Branch(substitute(gap, {**rest, name: sym(name)}), line.over(scope))
                if search.can(along) and isinstance(term := search.require(along), Expr):
                    yield from surveys.extreme_values(search, term, line, scope)


def _value(term: Expr, values: Values) -> arb:
    with working_precision(BITS):
        return ball(term, values)


def _marks(span: Range, step: fmpq) -> list[fmpq]:
    """The middle and the ends; a little inside an open end, and far out for an infinite one."""
    if span.value is not None:
        return [span.value]
    shares = [step if span.lo is not None else FAR, MIDDLE, 1 - (FAR if span.hi is None else step)]
    return [*closed_ends(span), *[at_share(span.lo, span.hi, share) for share in shares]]
