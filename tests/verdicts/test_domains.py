"""Functionals on other intervals than [0, 1]."""

import json
import math

import mpmath
import numpy as np
import pytest
import sympy
from click.testing import CliRunner

import riskproofs
from riskproofs import InputError, check, functional, kinf, kinf_array, rho_array, verify
from riskproofs.cli import main

SHARPE = "p/sqrt(p*(1 - p))"


def run(*words):
    return CliRunner().invoke(main, [*map(str, words)])


def kl(p, q):
    return sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a)


def test_the_sharpe_ratio_is_dominant_short_of_its_pole():
    checked = check(SHARPE, domain="[0, 1)")
    assert checked.nondecreasing.verdict == checked.dominant.verdict == "proved"
    assert checked.to_json()["domain"] == "[0, 1)"
    assert checked.to_json()["limit_taken_at"] == ["0"]
    statements = verify(checked.certificate).statements
    assert all("[0, 1)" in x and "[0, 1]" not in x for x in statements)
    assert not verify(checked.certificate | {"domain": "[0, 1]"})


def test_verdicts_follow_the_interval():
    left, right = (check("p*(1 - p)", domain=x) for x in ("[0, 1/2]", "[1/2, 1]"))
    assert left.nondecreasing.verdict == right.nonincreasing.verdict == "proved"
    assert right.pivot.to_json()["pivot"] == "1"
    assert check("p*(1 - p)", domain="[1/2, 3/4]").pivot.to_json()["pivot"] == "3/4"
    points = check("p*(1 - p)", domain="(1/4, 2/3)").dominant.witness.points
    assert min(points) * 4 > 1 and max(points) * 3 < 2


def test_bandits_are_spoken_of_only_where_that_holds():
    assert "with means in [0, 1/2]." in run("check", "gini", "--domain", "[0, 1/2]").output
    beyond = run("check", "--expr", "log(p)", "--domain", "(0, oo)")
    assert beyond.exit_code == 0 and "bandit" not in beyond.output


def test_entries_and_blends(tmp_path):
    (tmp_path / "a.toml").write_text('formula = "-log(p)"\ndomain = "(0, 1]"')
    (tmp_path / "b.toml").write_text('formula = "-log(1 - p)"\ndomain = "[0, 1)"')
    (tmp_path / "c.toml").write_text('terms = [{functional = "a.toml"}, {functional = "b.toml"}]')
    assert str(functional(tmp_path / "c.toml").domain) == "(0, 1)"
    found = run("check", tmp_path, "--json", "--jobs", 1)
    domains = [row["domain"] for row in json.loads(found.output)["functionals"]]
    assert found.exit_code == 0 and domains == ["(0, 1]", "[0, 1)", "(0, 1)"]
    assert "(0, 1]" in run("show", tmp_path / "a.toml").output
    with pytest.raises(InputError, match="share no interval"):
        functional("p", domain="[0, 1/2]") + functional("p", domain="[1/2, 1]")


@pytest.mark.parametrize("bad", ["1/2", "[1, 0]", "[1, 1]", "0,1", (0, 1)])
def test_a_bad_domain_is_refused(bad):
    with pytest.raises(InputError, match="domain"):
        check("p", domain=bad)


def test_a_parameter_may_still_be_called_domain():
    assert check("domain*p", parameters={"domain": -1}).nonincreasing.verdict == "proved"


@pytest.mark.parametrize(
    ("formula", "offered"),
    [
        (SHARPE, "[0, 1)"),
        ("log(p)", "(0, 1]"),
        ("log(p/(1 - p))", "(0, 1)"),
        ("sqrt(p - 1/4)", "[1/4, 1]"),
        ("1/(3*p - 2)", "[0, 2/3)"),
        ("sqrt(-1 - p)", None),
    ],
)
def test_a_pole_is_named_and_a_domain_is_offered(formula, offered):
    row = check(formula).to_json()
    assert {x["verdict"] for x in row["properties"].values()} == {"refuted"}
    assert row["undefined"]["defined_on"] == offered


def test_a_pole_is_not_seven_crosses():
    for words in (["sharpe"], ["sharpe", "mean", "--jobs", 1]):
        output = run("check", *words).output
        assert "undefined at 1" in output and "--domain '[0, 1)'" in output
    assert "refuted" not in repr(check("sharpe"))
    with pytest.raises(InputError, match=r"undefined at 1.*--domain '\[0, 1\)'"):
        kinf("sharpe", 0.3, 2)


@pytest.mark.parametrize(
    ("formula", "domain", "p", "r", "below", "expected"),
    [
        (SHARPE, "[0, 1)", 0.3, 2, False, kl(0.3, 0.8)),
        (SHARPE, "[0, 1)", 1, 2, False, 0),
        (SHARPE, "[0, 1)", 1, 2, True, kl(1, 0.8)),
        ("log(p)", "(0, 1]", 0.5, -2, True, kl(0.5, math.exp(-2))),
        ("p", "[0, 1/2)", 0.25, 0.5, False, math.inf),  # the level is only a limit
        ("p", "[0, 1/2)", 0.75, 0.25, False, kl(0.75, 0.5)),  # the set reaches an open end
        ("p", "[0, 1/2]", 0.75, 0.25, False, kl(0.75, 0.5)),
        ("1", "(1/4, 1/2)", 0.125, 0, False, kl(0.125, 0.25)),
        ("-p*(1 - p)", "[1/5, 1]", 0.3, -0.09, False, kl(0.3, 0.9)),  # 0.1 is not in the domain
        ("1/(1/2 - p)", "[0, 1/2)", 0.75, 8, False, kl(0.75, 0.5)),
        ("1/(1/2 - p)", "[0, 1/2)", 0.125, 8, False, kl(0.125, 0.375)),
    ],
)
def test_kinf_is_over_the_domain(formula, domain, p, r, below, expected):
    found = kinf(formula, p, r, below=below, domain=domain)
    for strict, infimum in ((True, found.strict), (False, found.nonstrict)):
        assert float(infimum.value) == pytest.approx(expected, rel=1e-12)
        rough = kinf_array(formula, p, r, below=below, strict=strict, domain=domain)
        assert rough == pytest.approx(expected, rel=1e-12)


def test_arrays_keep_to_the_domain():
    assert rho_array(SHARPE, [0, 0.8], domain="[0, 1)") == pytest.approx([0, 2])
    step = "Piecewise((p, p < 1/2), (1/(1 - p), True))"
    assert rho_array(step, [0.25, 0.5, 0.75], domain="[0, 1)") == pytest.approx([0.25, 2, 4])
    with pytest.raises(InputError, match="outside the domain"):
        rho_array(SHARPE, np.linspace(0, 1), domain="[0, 1)")


def test_other_numbers_are_right_or_refused():
    rho = functional(SHARPE, domain="[0, 1)")
    exact = mpmath.betainc(3, 2, mpmath.mpf(4) / 5, 1, regularized=True)
    assert float(riskproofs.tail(rho, 3, 2, 2).probability) == pytest.approx(float(exact))
    bound = riskproofs.bound(rho, [0.5, 0.8])
    assert float(bound.constant) == pytest.approx(1 / kl(0.5, 0.8)) and not bound.applies
    assert float(riskproofs.mixture("gini", [0.4, 0.8], domain="(0, 9/10)").mean) == 0.5
    assert riskproofs.evaluate(rho, "ber(0.8)") == pytest.approx(2)
    defined = functional("sharpe", domain="[0, 1)")
    assert riskproofs.evaluate(defined, "{1: 1/2, 3: 1/2}") == pytest.approx(2)
    half = functional("gini", domain="[0, 1/2]")
    for call in (
        lambda: riskproofs.tail(half, 1, 1, 0.1),
        lambda: riskproofs.bound(half, [0.1, 0.9]),
        lambda: riskproofs.bound(half, [k / 40 for k in range(40)]),
        lambda: riskproofs.mixture(half, [0.1, 0.9]),
        lambda: riskproofs.best_mixture(half, [0.1, 0.2]),
        lambda: riskproofs.evaluate(half, "ber(0.8)"),
        lambda: riskproofs.evaluate(half, [1.0, 2.0, 4.0]),
        lambda: riskproofs.simulate(half, [0.1, 0.2], horizon=10),
        lambda: riskproofs.make_policy("rho-ts", half, 2, horizon=10),
        lambda: kinf("p", 0.1, 0.5, domain="[0, 2]"),
    ):
        with pytest.raises(InputError, match="domain"):
            call()


def test_a_symbol_must_allow_its_domain():
    with pytest.raises(InputError, match="assumption"):
        check(sympy.Symbol("p", positive=True) ** 2, domain="[-1, 1]")


def test_a_blend_as_an_expression_keeps_its_jump_at_an_end():
    blend = functional("Piecewise((1, Eq(p, 0)), (p, True))") + functional("p*log(p)")
    p = sympy.Symbol("p")
    assert blend.expr.subs(p, 0) == 1 and blend.expr.subs(p, 1) == 1
    assert check(blend).continuous.verdict == check(blend.expr).continuous.verdict == "refuted"
    assert (functional("1/p") + functional("p - 1/p")).expr.subs(p, 0) is sympy.nan
    assert (functional("p") + functional("p*log(p)")).expr == p + p * sympy.log(p)


def test_reports_and_notebooks_name_the_interval(tmp_path):
    entry = tmp_path / "short.toml"
    entry.write_text(f'formula = "{SHARPE}"\ndomain = "[0, 1)"\n[expect]\ns_shaped = false')
    riskproofs.write_report([entry, "sharpe"], tmp_path / "out", audit=False, jobs=1)
    index = (tmp_path / "out" / "index.md").read_text().replace("\\", "")
    assert "undefined at 1" in index and "short on [0, 1)" in index
    page = (tmp_path / "out" / "functionals" / "short.md").read_text().replace("\\", "")
    assert "with means in [0, 1)" in page and "[0, 1]" not in page
    assert "with means in [0, 1)" in check(entry)._repr_html_()
    assert "undefined at 1" in check("sharpe")._repr_html_()
    assert "single arm" not in check("log(p)", domain="(0, oo)")._repr_html_()
