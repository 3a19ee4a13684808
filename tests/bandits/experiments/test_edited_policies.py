"""Results are never served for a user's policy that has changed since."""

import subprocess
import sys

import pytest

import riskproofs
from riskproofs import InputError
from riskproofs.bandits.policies.fingerprint import fingerprint

POLICY = """
import functools, logging
from dataclasses import dataclass
import numpy as np
import riskproofs
import beside

CONSTANT, TABLE, WORDS = 10, {"weights": np.array([11.0])}, {"a", "b", "c"}
LOG = logging.getLogger("own")

@dataclass
class Tuning:
    rate: int = 12

@functools.cache
def helper(extra=13):
    return sum(x + 14 for x in [extra])

class Base(riskproofs.Policy):
    offset = 15

    @property
    def shift(self):
        return 16

    def update(self, arm, reward):
        pass

class Own(Base):
    class Settings(riskproofs.Policy.Settings):
        share: float = 0.5

    def select(self):
        from inside import LATE
        LOG.debug(WORDS)
        total = CONSTANT + TABLE["weights"][0] + Tuning().rate + helper() + self.offset
        return int(total + self.shift + beside.number() + LATE) % 2
"""
FILES = {"own.py": POLICY, "beside.py": "N = 17\ndef number(): return N", "inside.py": "LATE = 18"}
KEYS = {"arms": [0.1, 0.9], "horizon": 10, "runs": 2, "allow_code": True, "jobs": 1}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("number", range(10, 19))
def test_an_edit_to_anything_that_the_class_uses_is_noticed(study, number):
    keys = KEYS | {"policy": f"{study}/own.py:Own"}
    first = riskproofs.simulate("p", out=study / "out", **keys)
    assert riskproofs.simulate("p", out=study / "out", **keys) == first
    for name, text in FILES.items():
        (study / name).write_text(text.replace(str(number), str(number + 11)))
    with pytest.raises(InputError, match="different experiment"):
        riskproofs.simulate("p", out=study / "out", **keys)
    assert riskproofs.simulate("p", **keys).results[0].pulls == first.results[0].pulls[::-1]


def test_the_same_script_resumes_in_a_new_process_and_an_edited_one_does_not(study):
    def run(text):
        call = "riskproofs.simulate('p', [0.1, 0.9], policy=Own, horizon=9, runs=2, out='out')"
        (study / "own.py").write_text(text + call)
        return subprocess.run([sys.executable, "own.py"], cwd=study, capture_output=True, text=True)

    assert run(POLICY).stderr == run("# A comment changes nothing.\n" + POLICY).stderr == ""
    assert "different experiment" in run(POLICY.replace("14", "41")).stderr


def test_a_class_with_no_file_is_known_by_its_closure_and_globals():
    def made(number):
        class Own(riskproofs.Policy):
            def select(self):
                return number

        return Own

    def typed(number):
        names = {"__name__": "__main__"}
        exec(f"K = {number}\nclass Own:\n def select(self): return K", names)
        return names["Own"]

    for make in (made, typed):
        assert fingerprint(make(0)) == fingerprint(make(0)) != fingerprint(make(1))


@pytest.mark.parametrize(
    "helper",
    [
        "def helper(): pass\nhelper.rate = {}",
        "helper = collections.defaultdict(lambda: {})",
        "helper = functools.singledispatch(lambda x: 0)\nhelper.register(int, lambda x: {})",
        "class helper(pydantic.BaseModel): x: int = pydantic.Field(default_factory=lambda: {})",
        "helper = [numpy.sin, numpy.cos][{}]",
        "class Rates(list): pass\nhelper = Rates()\nhelper.rate = {}",
    ],
)
def test_an_edit_counts_wherever_a_helper_keeps_it(helper):
    def digest(number):
        names = {"__name__": "mine"}
        code = f"import collections, functools, numpy, pydantic\n{helper.format(number)}"
        exec(f"{code}\nclass Mine:\n def select(self): return helper", names)
        return fingerprint(names["Mine"])

    assert digest(0) == digest(0) != digest(1)
