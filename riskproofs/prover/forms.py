"""Useful ways to write a term: factored, or collected by its transcendental parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import floor, gcd, lcm
from zlib import crc32

from flint import fmpq, fmpq_mpoly_ctx

from riskproofs.formula.functions import exp
from riskproofs.formula.tree import ONE, Expr, add, mul, node
from riskproofs.kernel import algebra
from riskproofs.kernel.algebra import UNIT, Atom, Exponent, Poly, normal_form
from riskproofs.kernel.scopes import Scope

MAX_FACTORED_TERMS, MAX_FACTORED_DEGREE = 600, 200
E = exp(ONE)
Positive = frozenset[str]


@lru_cache(maxsize=100_000)
def rank(term: Expr) -> tuple[int, int]:
    """An order on terms that is the same in every process, simplest first."""
    label = repr(term) if not term.args else term.op
    return term.depth, hash((crc32(label.encode()), *[rank(arg)[1] for arg in term.args]))


@dataclass(frozen=True)
class Product:
    """coefficient * Π base**exponent."""

    coefficient: fmpq
    powers: dict[Expr, Poly]

    def __mul__(self, other: Product) -> Product:
        powers = dict(self.powers)
        for base, exponent in other.powers.items():
            powers[base] = algebra.total(powers.get(base, {}), exponent)
        return Product(self.coefficient * other.coefficient, {b: e for b, e in powers.items() if e})

    def __pow__(self, n: int) -> Product:
        return Product(
            self.coefficient**n, {b: algebra.scaled(e, n) for b, e in self.powers.items()}
        )

    def __truediv__(self, other: Product) -> Product:
        return _oriented(self * other**-1)

    @property
    def factors(self) -> list[Expr]:
        return [_power(base, self.powers[base]) for base in sorted(self.powers, key=rank)]

    @property
    def expr(self) -> Expr:
        return mul(self.coefficient, *self.factors)

    def keeping(self, wanted: Callable[[Expr], object]) -> Product:
        """The factors that pass a test."""
        return Product(fmpq(1), {b: e for b, e in self.powers.items() if wanted(_power(b, e))})


def _power(base: Expr, exponent: Poly) -> Expr:
    return exp(expanded(exponent)) if base is E else base ** expanded(exponent)


@lru_cache(maxsize=20_000)
def _atom_expr(atom: Atom) -> Expr:
    if atom.kind == "leaf":
        return atom.leaf
    if atom.kind == "sum":
        return _collected(atom.args[0])
    return node(atom.kind, *map(_collected, atom.args))


def _monomial(powers: Iterable[tuple[Atom, Exponent]], coefficient: fmpq) -> Product:
    result = Product(coefficient, {})
    for atom, e in powers:
        base, exponent = _as_power(atom)
        result *= Product(fmpq(1), {base: algebra.scaled(exponent, algebra.rational(e))})
    return result


def _as_power(atom: Atom) -> tuple[Expr, Poly]:
    """Read exp(e*log(b)) as b**e."""
    if atom.kind != "exp":
        return _atom_expr(atom), algebra.constant(1)
    (monomial,) = atom.args[0]
    logs = [_atom_expr(a).args[0] for a, e in monomial if a.kind == "log" and e == 1]
    if not logs:
        return E, atom.args[0]
    base = max(logs, key=lambda b: ("p" in b.free, bool(b.free), rank(b)))
    rest = [(a, e) for a, e in monomial if not (a.kind == "log" and _atom_expr(a).args[0] is base)]
    return base, {frozenset(rest): fmpq(1)}


def _sum(terms: Iterable[Expr]) -> Expr:
    return add(*sorted(terms, key=rank))


def expanded(poly: Poly) -> Expr:
    return _sum(_monomial(monomial, c).expr for monomial, c in poly.items())


def _free(poly: Poly) -> frozenset[str]:
    return frozenset().union(*[_atom_expr(atom).free for monomial in poly for atom, _ in monomial])


def variables(term: Expr) -> list[str]:
    """The one that plays the part of p comes first."""
    return sorted(term.free, key=_precedence)


def _precedence(name: str) -> tuple[bool, bool, str]:
    return name != "p", not name.startswith("_"), name


def fresh(scope: Scope) -> str:
    return next(name for i in count(1) if (name := f"_s{i}") not in scope.ranges)


def _collected(poly: Poly) -> Expr:
    parts = _groups(poly, min(_free(poly), key=_precedence, default="p")) if len(poly) > 2 else []
    return _sum(part.expr for part in parts) if parts else expanded(poly)


def _groups(poly: Poly, name: str) -> list[Product]:
    """Collect by all that is not polynomial in the variable; nothing, if that leaves one group."""
    coefficients: dict[algebra.Monomial, Poly] = {}
    for monomial, c in poly.items():
        outer, inner = [], []
        for atom, e in monomial:
            term = _atom_expr(atom)
            whole = e if name not in term.free else floor(e) if term.op == "sym" else 0
            inner += [(atom, whole)] * bool(whole)
            outer += [(atom, e - whole)] * bool(e - whole)
        coefficients.setdefault(frozenset(outer), {})[frozenset(inner)] = c
    if len(coefficients) == 1:
        return []
    parts = [(_monomial(outer, fmpq(1)), inner) for outer, inner in coefficients.items()]
    found = [_oriented(outer * _factored(inner)) for outer, inner in parts]
    return sorted(found, key=lambda part: rank(part.expr))


def _oriented(product: Product) -> Product:
    """Write p - 1 as -(1 - p) beside a fractional power of 1 - p, so that the exponents add."""
    for base in sorted(product.powers, key=rank):
        if base.op in ("add", "mul") and _whole(product.powers.get(base, {})) is None:
            mirror = _collected(algebra.scaled(normal_form(base), -1))
            if n := _whole(product.powers.get(mirror, {})):
                one = algebra.constant(1)
                product *= Product(fmpq(-1), {base: one, mirror: algebra.scaled(one, -1)}) ** n
    return product


def _whole(exponent: Poly) -> int | None:
    value = exponent.get(UNIT, fmpq(0))
    return int(value.p) if exponent.keys() <= {UNIT} and value.q == 1 else None


def _factored(poly: Poly) -> Product:
    content, powers, primitive = algebra.split(poly)
    if not primitive:
        return Product(fmpq(0), {})
    whole = {atom: e for atom, e in powers.items() if atom.kind == "sum" and e.denominator == 1}
    fractional = _monomial([item for item in powers.items() if item[0] not in whole], content)
    result = _irreducibles(primitive)
    for atom, e in whole.items():
        result *= _factored(atom.args[0]) ** int(e)
    return _oriented(fractional * result)


def _irreducibles(primitive: Poly) -> Product:
    if len(primitive) == 1:
        return Product(primitive[UNIT], {})
    result = Product(fmpq(1), {})
    for factor, n in _polynomial_factors(primitive):
        content, powers, core = algebra.split(factor)
        result *= _monomial(powers.items(), content) ** n
        if len(core) > 1:
            leading = min(core, key=lambda monomial: rank(_monomial(monomial, fmpq(1)).expr))
            sign = 1 if core[leading] > 0 else -1
            base = _collected(algebra.scaled(core, sign))
            result *= Product(fmpq(sign), {base: algebra.constant(1)}) ** n
    return result


def _steps(exponents: set[Exponent]) -> tuple[list[Exponent], dict[Exponent, list[int]]]:
    """A few powers of one atom, and each of these exponents as a whole combination of them."""
    scale = lcm(*[e.denominator for e in exponents])
    step = Fraction(gcd(*[int(e * scale) for e in exponents]), scale)
    if scale == 1 and max(exponents) <= MAX_FACTORED_DEGREE:
        step = Fraction(1)
    if scale == 1 or max(exponents) <= 8 * step:
        return [step], {e: [int(e / step)] for e in exponents}
    parts = sorted({e % 1 for e in exponents} - {0})
    for part in parts:
        multiples = {k * part % 1: k for k in (4, -4, 3, -3, 2, -2, -1, 1, 0)}
        if all(e % 1 in multiples for e in exponents):
            counts = {e: multiples[e % 1] for e in exponents}
            return [1, part], {e: [int(e - k * part), k] for e, k in counts.items()}
    return [1, *parts], {e: [floor(e), *[int(e % 1 == f) for f in parts]] for e in exponents}


def _polynomial_factors(poly: Poly) -> list[tuple[Poly, int]]:
    """Factor over the rationals, with the atoms as independent indeterminates."""
    rows = [dict(monomial) for monomial in poly]
    atoms = sorted({atom for row in rows for atom in row}, key=lambda atom: rank(_atom_expr(atom)))
    generators: list[tuple[Atom, Exponent]] = []
    vectors: list[list[int]] = [[] for _ in rows]
    for atom in atoms:
        steps, counts = _steps({row.get(atom, 0) for row in rows})
        generators += [(atom, step) for step in steps]
        for vector, row in zip(vectors, rows, strict=True):
            vector += counts[row.get(atom, 0)]
    least = [min(column) for column in zip(*vectors, strict=True)]
    shifted = [tuple(k - low for k, low in zip(v, least, strict=True)) for v in vectors]
    if len(poly) > MAX_FACTORED_TERMS or max(map(sum, shifted)) > MAX_FACTORED_DEGREE:
        return [(poly, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(generators)))
    content, factors = ring.from_dict(dict(zip(shifted, poly.values(), strict=True))).factor()
    if sum(n for _, n in factors) == 1:
        return [(poly, 1)]

    def term(vector: Iterable[int], c: fmpq) -> Poly:
        powers: dict[Atom, Exponent] = {}
        for (atom, step), k in zip(generators, vector, strict=True):
            powers[atom] = powers.get(atom, 0) + step * int(k)
        return algebra.monomial_form(powers, c)

    found = [(algebra.total(*[term(*item) for item in f.terms()]), int(n)) for f, n in factors]
    return [(term(least, content), 1), *found]


@lru_cache(maxsize=10_000)
def factored(term: Expr, positive: Positive) -> Product:
    return _factored(normal_form(term, positive))


@lru_cache(maxsize=10_000)
def groups(term: Expr, name: str, positive: Positive) -> tuple[Product, ...]:
    """Summands with unlike transcendental parts; for a polynomial, its powers of the variable."""
    poly = normal_form(term, positive)
    return tuple(_groups(poly, name) or map(_factored, by_powers(poly, name).values()))


def by_powers(poly: Poly, name: str) -> dict[algebra.Monomial, Poly]:
    """The terms of a form, gathered by the part that depends on a variable, in a fixed order."""
    found: dict[algebra.Monomial, Poly] = {}
    for monomial, c in poly.items():
        part = frozenset(item for item in monomial if name in _atom_expr(item[0]).free)
        found.setdefault(part, {})[monomial] = c
    return dict(sorted(found.items(), key=lambda item: rank(_monomial(item[0], fmpq(1)).expr)))


def simplified(term: Expr, positive: Positive = frozenset()) -> Expr:
    return _collected(normal_form(term, positive))


def ratio(term: Expr, other: Expr, positive: Positive) -> fmpq | None:
    """The constant c with term = c * other, if there is one."""
    first, second = normal_form(term, positive), normal_form(other, positive)
    if first.keys() != second.keys() or not first:
        return None
    ratios = [c / second[monomial] for monomial, c in first.items()]
    return ratios[0] if all(c == ratios[0] for c in ratios) else None
