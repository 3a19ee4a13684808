"""Entries are read exactly, or refused with the place and the fix."""

import pickle

import pytest
from flint import fmpq

from riskproofs import InputError, functional
from riskproofs.catalog.variable import parse_condition_in_p, parse_in_p

SCALED = 'formula = "a*p"\n'


@pytest.fixture
def entry(tmp_path):
    def write(text, name="mine", encoding="utf-8"):
        path = tmp_path / f"{name}.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def test_a_full_entry(entry):
    path = entry(
        """title = "Mine"
        formula = "a*p - b*p*(1 - p) + c"
        definition = "a*E(X) - b*Var(X) + c"
        where = "a + b <= 1"
        [parameters]
        a = { range = "(0, 1]", default = 0.1 }
        b = "[0, oo)"
        c = 0.12345678901234567890123
        [expect]
        convex = true
        concave = "b <= 0"
        """
    )
    mine = functional(path)
    assert (mine.id, mine.title) == ("mine", "Mine")
    assert mine.parameters["a"].default == fmpq(1, 10)
    assert mine.values == {"c": fmpq(12345678901234567890123, 10**23)}
    assert mine.expect == {"convex": True, "concave": parse_condition_in_p("b <= 0", "b")}
    assert repr(mine.definition_tree) == "add(mul(a, E(X)), mul(-1, mul(b, Var(X))), c)"
    assert pickle.loads(pickle.dumps(mine)) == mine == functional(str(path))


def test_continuous_and_dominant_are_expected_by_default(entry):
    assert functional(entry('formula = "p"')).expect == {"continuous": True, "dominant": True}


def test_a_file_from_windows_reads_the_same(entry):
    text = SCALED + '[parameters]\na = "(0, 1]"\n'
    clean = functional(entry(text))
    assert functional(entry(text.replace("\n", "\r\n"), encoding="utf-8-sig")) == clean
    assert functional(entry(text, encoding="utf-16")) == clean
    assert functional(entry('title = "Bühlmann"\n' + text, encoding="cp1252")).title == "Bühlmann"
    with pytest.raises(InputError, match="save it as UTF-8"):
        functional(entry(text, encoding="utf-16-le"))  # with no byte-order mark


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no formula"),
        ('formual = "p"', "unknown key 'formual'; write formula"),
        ('formula = "p"\nconvex = true', "move it under [expect]"),
        ('formula =\u00a0"p"', "U+00A0 NO-BREAK SPACE"),
        ("formula = “p”", "LEFT DOUBLE QUOTATION MARK"),
        ("formula = p", "straight quotes"),
        ('formula = "2p"', "formula: column 2"),
        ('formula = "p"\ndistortion = "yes"', "true or false"),
        (SCALED + "[parameters]\na = 1/2", 'go in quotes, as in "1/2"'),
        (SCALED + "[parameters]\na = [0, 1]", "parameters.a: write a value, or a range in quotes"),
        (SCALED + "[parameters]\na = true", "not an exact rational"),
        (SCALED + "[parameters]\na = inf", "not an exact rational"),
        (SCALED + "[parameters]\na = 1e999999999", "the limit"),
        (SCALED + "[parameters]\na = " + "9" * 5000, "too long"),
        (SCALED + "[parameters]\na = 0x" + "f" * 5000, "too long"),
        (SCALED + '[parameters]\na = "(1, 0)"', "is empty"),
        (SCALED + '[parameters]\na = {range = "(0, 1)", default = 1}', "default 1 is outside"),
        (SCALED + '[parameters]\na = {range = "(0, 1)", defualt = 1}', "write default"),
        (SCALED + "[parameters]\na = {default = 1}", "there is no range"),
        (SCALED + '[parameters]\na = 1\nwhere = "a > 0"', "move it to the top"),
        ('formula = "p"\n[parameters]\np = 1', "p cannot be a parameter"),
        ('formula = "p"\n[parameters]\nrisk-level = 1', "is not a name"),
        (SCALED + 'where = "p > 0"\nparameters.a = 1', "p cannot stand"),
        (SCALED + 'where = "a != 1"\nparameters.a = 1', "rules out a = 1"),
        (SCALED + 'where = "a < log(2)"\nparameters.a = 1', "rules out a = 1"),
        (SCALED + 'where = "1 - 2*a >= 1"\nparameters.a = "(0, 1)"', "rules out a in (0, 1)"),
        (
            SCALED + 'where = "a != 0"\nparameters.a = {range = "(-1, 1)", default = 0}',
            "rules out the default a = 0",
        ),
        ('formula = "p"\nexpect.convx = true', "expect: unknown key 'convx'; write convex"),
        ('formula = "p"\nexpect.convex = "a > 0"', "expect: convex: column 1"),
        ('formula = "p"\ndefinition = "E(p)"', "in the reward X"),
        ('formula = "E(X)"', "write p for the mean"),
        ('formula = "p"\n[[terms]]\nfunctional = "cvar"', "remove that key"),
        ('[[terms]]\nfunctional = "cvr"', "term 1: cvr: no such file or catalogue id; write cvar"),
        ('[[terms]]\nfunctional = "cvar"\nweight = "p"', "cannot stand in a weight"),
        ('[[terms]]\nfunctional = "cvar"\nparameters.alpha = 1', "outside its range"),
        ('[[terms]]\nfunctional = "mine.toml"', "cannot contain itself"),
        (
            'parameters.X = 1\n[[terms]]\nfunctional = "entropic"\nparameters.theta = "X"',
            "X is the reward",
        ),
        ("terms = []", "[[terms]]"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 300_000, "the limit"),
        ('```toml\nformula = "p"\n```', "leave out the ``` lines"),
        ('formula =\u00a0"p"', "NO-BREAK SPACE; type a plain space"),
    ],
    ids=lambda text: text[-30:],
)
def test_bad_entries(entry, text, message):
    path = entry(text)
    with pytest.raises(InputError) as caught:
        functional(path)
    assert str(caught.value).startswith(f"{path}: ") and message in str(caught.value)


@pytest.mark.parametrize("where", ["1 - 2*a >= 1", "a**2 < 1/9", "a < 0 | a > 1/2"])
def test_a_where_that_some_value_meets_is_accepted(entry, where):
    assert functional(entry(f'{SCALED}where = "{where}"\nparameters.a = "[0, 1)"')).where == where


def test_a_blend_shares_fixes_and_renames_parameters(entry):
    entry('formula = "p**a"\nwhere = "a != 1"\nparameters.a = "(0, oo)"', "power")
    terms = [("w", 'parameters.a = "k"'), ("1 - w", "parameters.a = 2"), ("2", ""), ("3", "")]
    text = 'parameters = { w = "[0, 1]", k = "[2, 3]" }\n' + "".join(
        f'[[terms]]\nfunctional = "power.toml"\nweight = "{w}"\n{rest}\n' for w, rest in terms
    )
    blend = functional(entry(text))
    assert blend.formula == "w*p**k + (1 - w)*p**2 + 2*p**a + 3*p**a_2"
    assert blend.tree is parse_in_p(blend.formula, blend.parameters)
    assert blend.where == "k != 1 & a != 1 & a_2 != 1"
    fixed = blend.fixed(w=0, k=3, a=4, a_2=5)
    assert [list(term.functional.values.values()) for term in fixed.terms] == [[3], [2], [4], [5]]


def test_blends_that_double_at_each_level_are_refused(entry):
    entry('formula = "p"', "level0")
    for level in range(1, 12):
        path = entry(f'[[terms]]\nfunctional = "level{level - 1}.toml"\n' * 30, f"level{level}")
    for too_large in (path, path.with_name("level5.toml")):
        with pytest.raises(InputError, match="the limit"):
            functional(too_large)


def test_a_path_that_is_taken_for_a_formula_gets_its_fix(entry):
    path = entry('formula = "p"')
    with pytest.raises(InputError, match=r"write \S+\.toml"):
        functional(str(path.with_suffix("")))
    with pytest.raises(InputError, match="is a folder"):
        functional(str(path.parent))
