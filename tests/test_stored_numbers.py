"""Release 0.1.0 took a float for the decimal that it prints as, and kept unused parameters."""

import json
import shutil
from pathlib import Path

import pytest
import sympy

from riskproofs import InputError, check, functional, load_results, make_policy, simulate

STORED = Path(__file__).parent / "data" / "version-1-numbers"
STATES = json.loads((STORED / "states.json").read_text())
BLEND = functional("cvar", alpha=1 / 3) * (1 / 3) + functional("mean") * (1 - 0.9)
MADE_FROM = {
    "third": functional("cvar", alpha=1 / 3),
    "difference": functional("cvar", alpha=1 - 0.95),
    "unused": functional("p**2"),
    "blend": BLEND,
    "sympy": functional(sympy.Min(sympy.Symbol("p") / 0.95, 1)),
}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


@pytest.mark.parametrize("name", MADE_FROM)
def test_a_state_opens_for_its_own_functional_and_no_other(name):
    state = STATES[name]["state"]
    policy = make_policy("rho-ts", MADE_FROM[name], 2, horizon=50, state=state)
    assert policy.to_json()["state"] == state["state"]
    assert policy.select() == STATES[name]["next"]
    others = [x for other, x in MADE_FROM.items() if other != name]
    for other in [*others, functional("cvar", alpha="0.333333333333")]:
        with pytest.raises(InputError, match="the saved state has"):
            make_policy("rho-ts", other, 2, horizon=50, state=state)


def test_an_entry_may_declare_a_parameter_that_it_does_not_use():
    assert check(STORED / "entry.toml").dominant.verdict == "proved"


def test_so_may_an_experiment_but_a_slip_beside_it_is_an_error(stored):
    before = load_results(stored / "unused")
    assert simulate(stored / "unused.toml", out=stored / "unused") == before
    with pytest.raises(InputError, match="no parameter spore"):
        simulate(stored / "unused.toml", spore=1)


def test_a_folder_made_with_floats_is_the_same_experiment(stored):
    keys = {"horizon": 50, "runs": 2, "checkpoints": 2, "out": stored / "blend"}
    assert simulate(BLEND, arms=[1 / 3, 0.1 * 7], **keys) == load_results(STORED / "blend")
    for other, arms in ((BLEND, [0.3333, 0.7]), (BLEND * 2, [1 / 3, 0.7])):
        with pytest.raises(InputError, match="a different experiment"):
            simulate(other, arms=arms, **keys)
