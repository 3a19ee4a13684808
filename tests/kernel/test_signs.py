"""The arithmetic of signs, against every combination of small numbers."""

from functools import reduce
from itertools import product
from operator import or_

import pytest
from flint import fmpq

from riskproofs.catalog.variable import P
from riskproofs.formula.tree import node, num
from riskproofs.kernel.signs import ANY, of_number, of_operation

SETS = range(1, ANY + 1)


def members(signs):
    return [fmpq(x) for x in range(-2, 3) if of_number(fmpq(x)) & signs]


def signs_of(numbers):
    return reduce(or_, map(of_number, numbers), 0)


def test_sums_and_products_have_exactly_the_signs_that_occur():
    for a, b in product(SETS, repeat=2):
        pairs = list(product(members(a), members(b)))
        assert of_operation(node("add", P, P), (a, b)) == signs_of(x + y for x, y in pairs)
        assert of_operation(node("mul", P, P), (a, b)) == signs_of(x * y for x, y in pairs)


@pytest.mark.parametrize("n", range(-3, 4))
def test_a_power_has_every_sign_that_occurs_where_it_is_regular(n):
    for base in SETS:
        occurring = signs_of(x**n for x in members(base) if x or n > 0)
        assert occurring & ~of_operation(node("pow", P, num(n)), (base,)) == 0
