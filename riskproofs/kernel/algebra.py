"""A normal form for smooth terms, to check identities.

A term becomes a sum of monomials in atoms, with rational coefficients and rational exponents.
Every power is read as b**e = exp(e*log(b)), and exp splits over sums, so p**(2*a + 1) is
p * exp(a*log(p))**2. Equal forms are equal functions wherever both terms are regular. The converse
can fail, which costs a proof and never makes a false one.

Invariant, at the regular points of the term: an atom with a negative exponent is not zero, and one
with a fractional exponent is positive.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.tree import BINDERS, MAX_FOLDED_BITS, PI, ZERO, Expr, fold, num
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.locks import INTERNING

MAX_PRODUCTS = 40_000  # monomial products in one multiplication
MAX_EXPANDED_POWER, MAX_HEIGHT = 400, 100_000
MAX_CLEARINGS = 50  # of denominators, in one sum
MAX_FACTORED, MAX_TRIED, TRIAL_PRIMES = 2**40, 2**500, 100  # for a natural under a logarithm

Exponent = int | Fraction
Monomial = frozenset[tuple["Atom", Exponent]]
Poly = dict[Monomial, fmpq]  # never changed once built
UNIT: Monomial = frozenset()


class Atom:
    """An indeterminate: a `leaf` term, a `sum` kept whole, or a function of normal forms."""

    __slots__ = ("__weakref__", "args", "kind", "leaf", "positive")
    kind: str
    args: tuple[Poly, ...]
    leaf: Expr
    positive: bool  # by its nature


_atoms: WeakValueDictionary[Any, Atom] = WeakValueDictionary()


def frozen(poly: Poly) -> frozenset[tuple[Monomial, int, int]]:
    return frozenset([(m, int(c.p), int(c.q)) for m, c in poly.items()])


def _atom(kind: str, *args: Poly, leaf: Expr = ZERO, positive: bool = False) -> Atom:
    positive = positive or (kind == "sum" and _plainly_positive(args[0]))
    key = (kind, leaf, positive, *map(frozen, args))
    atom = _atoms.get(key)
    if atom is None:
        atom = Atom()
        atom.kind, atom.args, atom.leaf, atom.positive = kind, args, leaf, positive
        with INTERNING:  # of two threads' atoms, the first is kept
            atom = _atoms.setdefault(key, atom)
    return atom


def _plainly_positive(poly: Poly) -> bool:
    """No term can be negative, and one cannot be zero."""
    never_negative = all(
        c > 0 and all(atom.positive or e % 2 == 0 for atom, e in monomial)
        for monomial, c in poly.items()
    )
    return never_negative and any(all(atom.positive for atom, _ in m) for m in poly)


def constant(value: fmpq | int) -> Poly:
    return {UNIT: fmpq(value)} if value else {}


def rational(exponent: Exponent) -> fmpq:
    return fmpq(exponent.numerator, exponent.denominator)


def _exponent(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def _single(atom: Atom) -> Poly:
    return {frozenset([(atom, 1)]): fmpq(1)}


def total(*polys: Poly) -> Poly:
    result: Poly = {}
    for poly in polys:
        for monomial, c in poly.items():
            result[monomial] = result[monomial] + c if monomial in result else c
    return {monomial: c for monomial, c in result.items() if c}


def scaled(poly: Poly, factor: fmpq | int) -> Poly:
    return {monomial: c * factor for monomial, c in poly.items()} if factor else {}


def monomial_form(powers: dict[Atom, Exponent], coefficient: fmpq) -> Poly:
    """A product of powers. Whole positive powers of a sum are multiplied out."""
    kept, expansions = [], []
    for atom, e in powers.items():
        if atom.kind == "sum" and (e >= 1 or (e < 0 and list(atom.args[0]) == [UNIT])):
            expansions.append(integer_power(atom.args[0], floor(e)))
            e -= floor(e)
        if e:
            kept.append((atom, int(e) if e.denominator == 1 else e))
    result = {frozenset(kept): coefficient}
    for expansion in expansions:
        result = product(result, expansion)
    return result


@lru_cache(maxsize=100_000)
def _monomial_product(first: Monomial, second: Monomial) -> Poly:
    powers = dict(first)
    for atom, e in second:
        powers[atom] = powers.get(atom, 0) + e
    return monomial_form(powers, fmpq(1))


def height(coefficients: Iterable[fmpq]) -> int:
    """The bits in the longest of them."""
    return max(map(fmpq.height_bits, coefficients), default=0)


def product(first: Poly, second: Poly) -> Poly:
    ensure(len(first) * len(second) <= MAX_PRODUCTS, "the term is too large to multiply out")
    ensure(height(first.values()) + height(second.values()) <= MAX_HEIGHT, "a huge number")
    result: Poly = {}
    for m, c in first.items():
        for n, d in second.items():
            for monomial, unit in _monomial_product(m, n).items():
                value = c * d * unit
                result[monomial] = result[monomial] + value if monomial in result else value
    return {monomial: c for monomial, c in result.items() if c}


def integer_power(poly: Poly, n: int) -> Poly:
    if n == 1:
        return poly
    if n >= 0 and len(poly) != 1:
        ensure(n <= MAX_EXPANDED_POWER, "the power is too large to multiply out")
        result = constant(1)
        for _ in range(n):
            result = product(result, poly)
        return result
    ensure(poly, "division by zero")
    content, powers, primitive = split(poly)
    ensure(content in (1, -1) or abs(n) * content.height_bits() <= MAX_FOLDED_BITS, "a huge power")
    if len(primitive) > 1:
        _bump(powers, _atom("sum", primitive), 1)
    return monomial_form({atom: e * n for atom, e in powers.items()}, content**n)


def _bump(powers: dict[Atom, Exponent], atom: Atom, e: Exponent) -> None:
    powers[atom] = powers.get(atom, 0) + e


def split(poly: Poly) -> tuple[fmpq, dict[Atom, Exponent], Poly]:
    """Write a form as content * powers * primitive, where the last has no negative exponent.

    The primitive part is 1, or empty for zero, or a sum; then the content is positive.
    """
    powers: dict[Atom, Exponent] = {}
    for _ in range(MAX_CLEARINGS):  # clearing a denominator can bring a common factor to light
        rows = [dict(monomial) for monomial in poly]
        atoms = {atom for row in rows for atom in row}
        least = {atom: e for atom in atoms if (e := min([row.get(atom, 0) for row in rows]))}
        if not least:
            break
        for atom, e in least.items():
            _bump(powers, atom, e)
            for row in rows:
                _bump(row, atom, -e)
        poly = total(*map(monomial_form, rows, poly.values()))
    else:
        raise Rejected("the term has no normal form")
    content = next(iter(poly.values()), fmpq(1))
    if len(poly) > 1:
        for c in poly.values():
            content = abs(content.gcd(c))
    return content, {atom: e for atom, e in powers.items() if e}, scaled(poly, 1 / content)


def _logarithm(poly: Poly) -> Poly:
    """The logarithm of a positive form, split over the factors that are known to be positive."""
    content, powers, rest = split(poly)
    ensure(rest, "the logarithm of zero")
    parts = [_log_of_natural(abs(content.p)), scaled(_log_of_natural(content.q), -1)]
    fractional = {atom for monomial in poly for atom, e in monomial if e.denominator != 1}
    unsigned: dict[Atom, Exponent] = {}
    for atom, e in powers.items():
        if atom.positive or atom in fractional:
            parts.append(scaled(_log_of_atom(atom), rational(e)))
        else:
            unsigned[atom] = e
    if len(rest) > 1:
        _bump(unsigned, _atom("sum", rest), 1)
    unsigned = {atom: e for atom, e in unsigned.items() if e}
    sign = 1 if content > 0 else -1
    if len(unsigned) == 1 and (e := next(iter(unsigned.values()))) % 2 == 1:
        # All else is positive, so this one odd power carries the sign.
        (atom,) = unsigned
        if sign < 0:
            atom = _atom("sum", scaled(atom.args[0] if atom.kind == "sum" else _single(atom), -1))
        parts.append(scaled(_log_of_atom(atom), rational(e)))
    elif unsigned:
        parts.append(_log_of_atom(_atom("sum", monomial_form(unsigned, fmpq(sign)))))
    else:
        ensure(sign > 0, "the logarithm of a negative number")
    return total(*parts)


def _log_of_atom(atom: Atom) -> Poly:
    return atom.args[0] if atom.kind == "exp" else _single(_atom("log", _single(atom)))


def _log_of_natural(n: fmpz) -> Poly:
    factors = [(n, 1)]
    if n < MAX_TRIED:
        factors = n.factor() if n < MAX_FACTORED else n.factor(trial_limit=TRIAL_PRIMES)
    return total(*[scaled(_log_of_atom(_atom("sum", constant(int(q)))), e) for q, e in factors])


def _exponential(poly: Poly) -> Poly:
    powers: dict[Atom, Exponent] = {}
    for monomial, c in _cancelled(poly).items():
        inner = _only_atom({monomial: fmpq(1)})
        if inner and inner.kind == "log":
            atom = _only_atom(inner.args[0])
        else:
            atom = _atom("exp", {monomial: fmpq(1)}, positive=True)
        assert atom is not None
        _bump(powers, atom, _exponent(c))
    return monomial_form(powers, fmpq(1))


def _cancelled(poly: Poly) -> Poly:
    """Divide out linear denominators in an exponent: x/(1 + x) becomes 1 - 1/(1 + x)."""
    for monomial, c in poly.items():
        powers = dict(monomial)
        for atom, e in monomial:
            if atom.kind == "sum" and e <= -1 and len(atom.args[0]) == 2 and UNIT in atom.args[0]:
                ((lead, slope),) = [item for item in atom.args[0].items() if item[0]]
                x = _only_atom({lead: fmpq(1)})
                if x and x.kind == "leaf" and powers.get(x, 0) >= 1:
                    _bump(powers, x, -1)  # x = (sum - constant)/slope
                    lowered = monomial_form(powers, -c * atom.args[0][UNIT] / slope)
                    _bump(powers, atom, 1)
                    raised = monomial_form(powers, c / slope)
                    return _cancelled(total(poly, {monomial: -c}, lowered, raised))
    return poly


def _only_atom(poly: Poly) -> Atom | None:
    if len(poly) == 1:
        ((monomial, c),) = poly.items()
        if c == 1 and len(monomial) == 1:
            ((atom, e),) = monomial
            return atom if e == 1 else None
    return None


def _as_number(poly: Poly) -> Expr | None:
    """A rational, or a rational multiple of π: where functions have special values."""
    for unit in (num(1), PI):
        (monomial,) = normal_form(unit)
        if poly.keys() <= {monomial}:
            return poly.get(monomial, fmpq(0)) * unit
    return None


def _is_positive_leaf(leaf: Expr, positive: frozenset[str]) -> bool:
    if leaf.op == "root":  # it lies strictly above its lower bound
        _, _, lower, _ = leaf.args
        return lower is ZERO or _plainly_positive(normal_form(lower, positive))
    return leaf.op == "pi" or (leaf.op == "sym" and leaf.name in positive)


@lru_cache(maxsize=50_000)
def normal_form(term: Expr, positive: frozenset[str] = frozenset()) -> Poly:
    """`positive` names the variables that are known to be positive."""
    if not positive <= term.free:
        return normal_form(term, positive & term.free)
    if term.op == "num":
        return constant(term.number)
    if term.op in ("sym", "pi", *BINDERS):
        return _single(_atom("leaf", leaf=term, positive=_is_positive_leaf(term, positive)))
    if term.op == "pow" and term.args[1].is_integer and term.args[0].op == "mul":
        factors = [factor ** term.args[1] for factor in term.args[0].args]
        return normal_form(fold("mul", *factors), positive)
    args = [normal_form(arg, positive) for arg in term.args]
    if term.op == "add":
        return total(*args)
    if term.op == "mul":
        result = args[0]
        for arg in args[1:]:
            result = product(result, arg)
        return result
    if term.op == "pow":
        if term.args[1].is_integer:
            return integer_power(args[0], int(term.args[1].number.p))
        return _exponential(product(args[1], _logarithm(args[0])))
    if term.op in ("exp", "log"):
        return _exponential(args[0]) if term.op == "exp" else _logarithm(args[0])
    function = FUNCTIONS[term.op]
    numbers = [_as_number(poly) or arg for poly, arg in zip(args, term.args, strict=True)]
    if special := function.exact(*numbers):
        return normal_form(special, positive)
    inner = _only_atom(args[0])
    if inner and inner.kind == function.inverse:
        return inner.args[0]
    return _single(_atom(term.op, *args, positive=function.image[0] >= 0 and not function.closed))


def identical(first: Expr, second: Expr, positive: frozenset[str] = frozenset()) -> bool:
    if first is second:
        return True
    difference = total(normal_form(first, positive), scaled(normal_form(second, positive), -1))
    _, _, primitive = split(difference)
    return not primitive
