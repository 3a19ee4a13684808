"""Scripts with no main guard start workers, however Python would start its own."""

import signal
import subprocess
import sys

import pytest

WAYS = {
    "spawn": "import multiprocessing; multiprocessing.set_start_method('spawn')",
    "forkserver": "import multiprocessing; multiprocessing.set_start_method('forkserver')",
    "threads": "from threading import *; Thread(target=Event().wait, daemon=True).start()",
}
WORK = """
import os, pathlib
import riskproofs
from beside import ARM

print("began")

class Own(riskproofs.Policy):
    def select(self):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        return ARM

    def update(self, arm, reward):
        pass

    def seconds(self):
        return 1.0

results = riskproofs.simulate("mean", [0.2, 0.7], policy=Own, horizon=5, runs=4, jobs=2)
assert results.results[0].pulls == [0, 5]
assert not pathlib.Path(f"{os.getpid()}.pid").exists()
"""
REPORT = 'riskproofs.write_report(["mean", "gini"], "report", jobs=2, audit=False)\n'
SLEEP = """
import signal, time
from riskproofs.parallel import ordered_map
signal.signal(signal.SIGINT, signal.default_int_handler)
for _ in ordered_map(time.sleep, [0, 600, 600, 600], 2):
    print("started", flush=True)
"""


def start(folder, text):
    (folder / "script.py").write_text(text)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "script.py"], cwd=folder, **pipes)


@pytest.mark.parametrize("way", ["spawn", "forkserver"])
def test_a_plain_script_runs_once(tmp_path, way):
    (tmp_path / "beside.py").write_text("ARM = 1")
    with start(tmp_path, WAYS[way] + WORK + REPORT) as process:
        assert process.communicate(timeout=600) == ("began\n", "")
    assert process.returncode == 0 and (tmp_path / "report/functionals/gini.html").exists()


def test_a_lock_that_another_thread_holds_does_not_reach_the_workers(tmp_path):
    (tmp_path / "locks.py").write_text(
        "import threading\nLOCK = threading.Lock()\ndef held(_): return LOCK.locked()"
    )
    script = """
import locks
from riskproofs.parallel import ordered_map
with locks.LOCK:
    print(*ordered_map(locks.held, [0, 1], 2))
"""
    with start(tmp_path, WAYS["threads"] + script) as process:
        assert process.communicate(timeout=600) == ("False False\n", "")


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("way", ["", WAYS["spawn"]], ids=["default", "spawn"])
def test_workers_end_with_their_parent(tmp_path, way, blow):
    with start(tmp_path, way + SLEEP) as process:
        assert process.stdout.readline() == "started\n"
        process.send_signal(blow)
        _, errors = process.communicate(timeout=120)  # the pipes close once every worker is gone
    assert errors.count("Traceback") == (blow == signal.SIGINT)
