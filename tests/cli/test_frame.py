"""What all commands share, with `list` and `show` as the examples."""

import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hatchling.builders.wheel import WheelBuilder

import riskproofs
from riskproofs.cli import COMMANDS, main
from riskproofs.cli.common import Unreadable, load_all, progress
from riskproofs.errors import InputError, UndecidedError
from riskproofs.io.files import write_atomically
from riskproofs.parallel import ordered_map

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "riskproofs"]


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def imported_by(*words):
    call = [sys.executable, "-X", "importtime", "-m", "riskproofs", *words]
    report = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip() for line in report.splitlines()}


def test_start_up_imports_only_what_is_needed():
    heavy = {"numpy", "sympy", "scipy", "rich", "pydantic", "matplotlib", "numba"}
    assert imported_by("--help").isdisjoint({*heavy, "flint", "riskproofs.cli.common"})
    needed = imported_by("show", "--expr", "p**2")
    assert "flint" in needed and needed.isdisjoint(heavy)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert name in run("--help").stdout
    assert run(name, "-h").stdout == run(name, "--help").stdout
    assert run(name, "--help").stdout.startswith(f"Usage: riskproofs {name} ")


def test_list_and_search():
    ids = [row["id"] for row in json.loads(run("list", "--json").stdout)["functionals"]]
    assert sorted(ids) == sorted(path.stem for path in (ROOT / "catalog").glob("*.toml"))
    found = [line.split()[0] for line in run("list", "CVAR", "lower").stdout.splitlines()]
    assert "cvar-lower" in found and "wang" not in found
    assert "wang" in run("list", "distortion").stdout.split()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["chekc", "gini"], "write check"),
        (["help"], "riskproofs --help"),
        (["evaluate", "wang", "losses.csv"], "goes after --data"),
        (["simulate", "gini", "--arms", "0.4,", "0.9"], "0.9: simulate takes one functional"),
        (["simulate", "--plot", "experiment.toml"], "experiment.toml"),
        (["check", "–expr", "p"], "two plain hyphens"),
        (["check", "elsewhere/"], "the built-in one is"),
        (["show", str(ROOT / "reports/experiments/gini.toml")], "this is an experiment"),
        (["mixture", "gini"], "--data FILE.csv or --arms"),
    ],
)
def test_a_slip_on_the_command_line_gets_its_fix(words, message):
    result = run(*words)
    assert result.exit_code == 2 and message in result.stderr


def test_show():
    assert "concave exactly when sigma >= 0" in run("show", "wang").stdout
    shown = json.loads(run("show", "wang", "--param", "sigma = (0, 1]", "--json").stdout)
    assert shown["parameters"] == {"sigma": {"range": "(0, 1]", "default": "1/2"}}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name a functional"),
        (["wnag"], "write wang"),
        (["p*(1-p)"], "after --expr"),
        (["."], "is a folder"),
        (["wang", "--expr", "p"], "not both"),
        (["--expr", "2p"], "column 2"),
        (["--expr", "p", "+", "1"], "needs 'quotes'"),
        (["wang", "--param", "sigma"], "NAME=VALUE"),
        (["wang", "--param", "sigma=1", "--param", "sigma=2"], "twice"),
    ],
)
def test_bad_input_exits_with_2(words, message):
    result = run("show", *words, "--json")
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize(("error", "status"), [(UndecidedError(), 3), (KeyboardInterrupt(), 130)])
def test_other_exits(monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr("riskproofs.cli.common.load", fail)
    assert run("show", "wang").exit_code == status


@pytest.mark.parametrize("words", [["list"], ["--help"]])
def test_a_closed_pipe_ends_quietly(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gives_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, "list"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"error: No space left on device\n")


def test_one_bad_file_does_not_stop_the_rest(tmp_path):
    for name, text in {"a": "formula = 2p", "b": 'formula = "p"', ".#b": "", "cvar": ""}.items():
        (tmp_path / f"{name}.toml").write_text(text)
    names = ["cvar", str(tmp_path), str(tmp_path / "b.toml"), "gone.toml"]
    cvar, a, b, twin, gone = load_all(names, None, {"alpha": "1/2"})
    assert (cvar.scope, b.formula) == ("alpha = 1/2", "p")
    assert all(isinstance(entry, Unreadable) for entry in (a, twin, gone))
    assert "a.toml: not valid TOML" in a.error and "same id" in twin.error
    with pytest.raises(InputError, match="none of these"):
        load_all(["cvar", "wang"], None, {"nu": "1"})


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    target = tmp_path / "new" / "out.json"
    write_atomically(target, "old ρ")

    def fill_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(InputError, match="out.json: cannot write it: No space"):
        write_atomically(target, "new")
    assert list(target.parent.iterdir()) == [target] and target.read_bytes() == "old ρ".encode()
    with pytest.raises(InputError, match="is not a folder"):
        write_atomically(target / "below", "new")


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_parallel_map_keeps_order_and_errors(jobs):
    assert list(ordered_map(abs, range(0, -20, -1), jobs)) == list(range(20))
    with pytest.raises(ValueError, match="invalid literal"):
        list(ordered_map(int, ["1", "x"], jobs))


def test_ctrl_c_stops_the_workers():
    script = (
        "import time; from riskproofs.parallel import ordered_map\n"
        "for _ in ordered_map(time.sleep, [0, 600, 600], 2): print('started', flush=True)"
    )
    with subprocess.Popen(
        [
            sys.executable,
            "-c",
            "import signal; signal.signal(2, signal.default_int_handler)\n" + script,
        ],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdout.readline() == b"started\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=120)  # the pipes close once every worker is gone
    assert errors.count(b"KeyboardInterrupt") == 1


def test_the_wheel_holds_the_catalogue(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path)
    script = "import riskproofs as r; print(r.__file__, *r.builtin_ids(), sep='\\n')"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    origin, *ids = done.stdout.decode().splitlines()
    assert Path(origin).is_relative_to(tmp_path) and ids == riskproofs.builtin_ids()


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with progress("checking", 2) as advance:
        advance()
    out, err = capsys.readouterr()
    assert out == "" and ("checking  [" in err and "1/2" in err if terminal else err == "")
