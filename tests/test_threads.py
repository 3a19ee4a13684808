"""Calls from threads give the serial results, and leave the caller's state alone."""

import json
import os
import re
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from threading import Event

import mpmath
import pytest
from flint import ctx

import riskproofs
from riskproofs.formula.functions import exp
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import num, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.locks import quietly

PACKAGE = Path(riskproofs.__file__).parent
SETS_PRECISION = re.compile(
    r"\b(workprec|workdps|extraprec|extradps)\b|\b(ctx|mp)\.(prec|dps|cap) *[-+*]?=(?!=)"
)


def test_one_module_sets_the_precision():
    setters = [x.name for x in PACKAGE.rglob("*.py") if SETS_PRECISION.search(x.read_text("utf-8"))]
    assert setters == ["precision.py"]


def test_every_call_from_threads_at_another_precision_gives_the_serial_result():
    """In fresh processes, so that neither run finds the other's answers in a cache."""

    def results(how):
        script = Path(__file__).with_name("every_call.py")
        done = subprocess.run([sys.executable, script, how], capture_output=True, timeout=300)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    for threaded, serial in zip(results("threads"), results("serial"), strict=True):
        assert threaded == serial


@pytest.fixture
def pool():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(usual)


def test_warnings_are_silenced_only_for_the_call_that_asks(pool):
    with warnings.catch_warnings(record=True, action="always") as heard:
        with quietly():
            warnings.warn("inside", stacklevel=1)
            pool.submit(warnings.warn, "another thread").result()
        warnings.warn("afterwards", stacklevel=1)
    assert [str(x.message) for x in heard] == ["another thread", "afterwards"]


def test_tails_at_two_precisions_on_four_threads(pool):
    def ask(i):
        return riskproofs.tail("p**2", 3 + i % 5, 7, 0.5, digits=300 if i % 2 else 30).to_json()

    before = ctx.prec, sys.getrecursionlimit()
    found = list(pool.map(ask, range(1500)))
    assert (ctx.prec, sys.getrecursionlimit()) == before
    assert found == [ask(i) for i in range(10)] * 150
    with mpmath.workdps(320):
        true = mpmath.betainc(4, 7, mpmath.sqrt(0.5), 1, regularized=True)
        assert found[1]["probability"] == mpmath.nstr(true, 300, strip_zeros=False)


def test_threads_that_build_one_formula_get_one_object(pool):
    def build(_):
        trees = [exp(sym(f"x{i}") + num(i, 7919)) for i in range(2000)]
        return trees, [set(normal_form(tree)) for tree in trees]

    first, *others = pool.map(build, range(4))
    assert all(other == first for other in others)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_another_thread_s_turn_can_compute(pool):
    usual, started = ctx.prec, Event()

    def hold():
        with working_precision(999):
            started.set()
            time.sleep(0.2)

    def compute():
        assert ctx.prec == usual
        assert str(riskproofs.kinf("mean", 0, 0.5, digits=5).strict.value) == "0.69315"

    pool.submit(hold)
    started.wait()
    child = get_context("fork").Process(target=compute, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
