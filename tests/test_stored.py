"""What each release stored still opens, whole. The samples in `data/version-1` never change."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import riskproofs
from riskproofs.cli import main

STORED = Path(__file__).parent / "data" / "version-1"


def each(pattern):
    found = sorted(STORED.glob(pattern))
    assert found, pattern
    return pytest.mark.parametrize("path", found, ids=lambda x: x.relative_to(STORED).as_posix())


def holds(whole, part):
    """Later releases may add keys, but must keep every value."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


@each("**/certificates/*.json")
def test_a_certificate_proves_all_its_statements(path):
    replay = riskproofs.verify(path)
    assert replay, replay.failure
    assert len(replay.statements) == len(json.loads(path.read_text())["statements"])


@each("entries/*.toml")
def test_an_entry_meets_its_expectations(path):
    assert CliRunner().invoke(main, ["check", str(path)]).exit_code == 0


@each("experiments/*.toml")
def test_an_experiment_runs(path):
    results = riskproofs.simulate(path, runs=2, jobs=1)
    assert all(sum(result.pulls) == result.horizon for result in results.results)


@each("results/*")
def test_results_load_whole(path):
    loaded = riskproofs.load_results(path)
    saved = json.loads((path / "results.json").read_text())
    del saved["format"]
    assert holds(loaded.model_dump(mode="json"), saved)


def test_a_finished_folder_gives_its_own_results(stored):
    before = riskproofs.load_results(stored / "results/sweep")
    after = riskproofs.simulate(stored / "experiments/sweep.toml", out=stored / "results/sweep")
    assert after == before


def test_an_unfinished_folder_keeps_its_runs(stored, monkeypatch):
    # A folder is resumed only under the library versions that began it.
    claim = json.loads((stored / "unfinished/unfinished/experiment.json").read_text())
    monkeypatch.setattr(
        "riskproofs.bandits.experiments.simulation.versions", lambda: claim["versions"]
    )
    # Marked batches show that the stored runs were read, and not played again.
    for batch in stored.glob("unfinished/unfinished/*/*.npy"):
        np.save(batch, np.load(batch)[:, :, ::-1])
    results = riskproofs.simulate(stored / "experiments/unfinished.toml", out=stored / "unfinished")
    played = json.loads((stored / "unfinished-pulls.json").read_text())
    pulls = {result.policy: result.pulls for result in results.results}
    assert pulls.keys() == played.keys()
    assert pulls["rho-ts"] == played["rho-ts"][::-1]
    assert pulls["mixture-ts"] == played["mixture-ts"][::-1]


@each("states/*.json")
def test_a_policy_state_keeps_all_that_was_learned(path):
    saved = json.loads(path.read_text())
    problem = saved["policy"], saved["functional"], saved["arms"]
    loaded = riskproofs.make_policy(*problem, horizon=saved["horizon"], state=saved["state"])
    assert loaded.to_json()["generator"] == saved["state"]["generator"]
    if path.stem == "rho-mts-finite":  # each arm's prior gains the values of the other arm
        for seen in saved["state"]["state"]["rewards"]:
            counts = dict(zip(seen["values"], seen["counts"], strict=True))
            seen |= {"values": [3, 2, 1, 0], "counts": [counts.get(x, 1) for x in (3, 2, 1, 0)]}
    assert holds(loaded.to_json()["state"], saved["state"]["state"])
    assert loaded.select() == saved["next"]


def test_a_report_is_read_and_written_over(stored):
    arguments = ["report", str(stored / "entries/tilted.toml"), "--out", str(stored / "report")]
    assert CliRunner().invoke(main, [*arguments, "--check"]).exit_code == 0
    results = ["--results", str(stored / "results"), "--no-audit"]
    assert CliRunner().invoke(main, [*arguments, *results]).exit_code == 0
    assert (stored / "report/simulations/general.html").exists()
