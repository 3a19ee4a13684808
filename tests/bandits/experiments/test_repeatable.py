"""One seed gives one set of numbers: on any number of cores, after a kill, and on Dask."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import pytest

import riskproofs
from riskproofs import InputError

# A policy that waits while a file exists holds an experiment in mid-run, with no race.
GATED = """
import os, pathlib, time
import riskproofs

class Gated(riskproofs.Policy):
    class Settings(riskproofs.Policy.Settings):
        folder: str

    def reset(self):
        folder, self.arm = pathlib.Path(self.settings.folder), 0
        while self.rng.bit_generator.seed_seq.spawn_key[0] >= 3 and (folder / "gate").exists():
            (folder / f"waiting-{os.getpid()}").touch()
            time.sleep(0.05)

    def select(self):
        return self.arm

    def update(self, arm, reward):
        self.arm = arm if reward else int(self.rng.integers(2))

    def seconds(self):
        return 0.2
"""
COMMAND = [sys.executable, "-m", "riskproofs", "simulate"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def start(tmp_path):
    """Start a process in a group of its own, which ends with the test."""

    def stop(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    with ExitStack() as stack:

        def started(*command, stderr=subprocess.DEVNULL):
            process = subprocess.Popen(
                command, cwd=tmp_path, start_new_session=True, text=True,
                stdout=subprocess.DEVNULL, stderr=stderr,
            )  # fmt: skip
            stack.callback(stop, process)
            return process

        yield started


@pytest.fixture
def gated(tmp_path):
    """The file of a gated experiment, and its results when nothing disturbs it."""
    (tmp_path / "gated.py").write_text(GATED)
    (file := tmp_path / "experiment.toml").write_text(
        'functional = "wang"\narms = [0.3, 0.6]\nhorizon = 300\nruns = 8\nseed = 7\n'
        f'policies = ["rho-ts", {{ name = "gated.py:Gated", folder = "{tmp_path}" }}]'
    )
    results = riskproofs.simulate(file, allow_code=True, jobs=1)
    (tmp_path / "gate").touch()
    return file, results


def test_the_numbers_depend_on_the_seed_and_not_on_the_jobs_or_other_policies():
    def simulate(policy="rho-ts", **keys):
        return riskproofs.simulate(
            "(p - 2/5)**2", [0.1, 0.8], policy=policy, horizon=1e5, runs=1500, **keys
        ).results[-1]

    alone = simulate(jobs=1)
    assert alone == simulate(jobs=3) == simulate(["uniform", "rho-ts"], jobs=2)
    assert alone.pulls != simulate(seed=1).pulls
    assert alone.regret.std > 0


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_experiment_resumes_to_the_same_numbers(tmp_path, start, gated, blow, status):
    file, undisturbed = gated
    out = tmp_path / "out"
    process = start(
        *COMMAND, file, "--allow-code", "--jobs", "2", "--out", out, stderr=subprocess.PIPE
    )
    wait_for(lambda: len([*out.rglob("*.npy")]) == 4 or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()
    process.send_signal(blow)  # the pipe closes only when the workers have gone too
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == status and not (out / "results.json").exists()

    with pytest.raises(InputError, match=r"different experiment \(seed: 7 there, 8 here\)"):
        riskproofs.simulate(file, seed=8, allow_code=True, out=out)
    next(out.rglob("0-*.npy")).write_bytes(b"")  # as after a power cut
    (tmp_path / "gate").unlink()
    again = subprocess.run(
        [*COMMAND, file, "--allow-code", "--out", out], capture_output=True, text=True
    )
    assert "11 of 16 runs are already" in again.stderr
    assert riskproofs.load_results(out) == undisturbed
    assert sorted(x.name for x in out.iterdir()) == ["results.csv", "results.json"]


@pytest.mark.parametrize(
    "change",
    [{"runs": 6}, {"horizon": 51}, {"alpha": 0.2}, {"arms": [0.1, 0.3]}, {"checkpoints": 3},
     {"policy": {"name": "rho-ts", "label": "rho-ts", "prior": [2, 2]}}],
)  # fmt: skip
def test_other_results_are_never_overwritten(tmp_path, change):
    keys = {"arms": [0.1, 0.2], "horizon": 50, "runs": 5, "alpha": 0.1, "out": tmp_path}
    first = riskproofs.simulate("cvar", **keys)
    with pytest.raises(InputError, match="different experiment"):
        riskproofs.simulate("cvar", **keys | change)
    assert riskproofs.load_results(tmp_path) == first == riskproofs.simulate("cvar", **keys)


@pytest.mark.parametrize("name", ["results.json", "results.csv"])
def test_a_strangers_file_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=name):
        riskproofs.simulate("p", [0.1, 0.2], out=tmp_path)
    assert [x.read_text() for x in tmp_path.iterdir()] == ["{}"]


def test_dask_gives_the_same_numbers_though_a_worker_is_killed(tmp_path, start, gated):
    pytest.importorskip("distributed")
    file, undisturbed = gated
    dask = [sys.executable, "-m", "dask"]
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start(*dask, "scheduler", *loopback, "--port", "0", "--scheduler-file", "scheduler.json")
    found = tmp_path / "scheduler.json"
    wait_for(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
    address = json.loads(found.read_text())["address"]
    workers = [
        start(*dask, "worker", address, *loopback, "--no-nanny", "--nthreads", "1") for _ in "ab"
    ]
    client = start(*COMMAND, file, "--allow-code", "--scheduler", address, "--out", "out")

    busy = wait_for(lambda: [x for x in workers if (tmp_path / f"waiting-{x.pid}").exists()])
    busy[0].kill()
    busy[0].wait()
    (tmp_path / "gate").unlink()
    assert client.wait(120) == 0
    assert riskproofs.load_results(tmp_path / "out") == undisturbed


def test_a_malformed_scheduler_address_is_refused():
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="cannot reach the Dask scheduler"):
        riskproofs.simulate("p", [0.1, 0.2], scheduler="foo://127.0.0.1:0")
