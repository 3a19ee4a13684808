"""`prove` on the claims in tests/data, and Coq Interval on the true ones, in CPU time.

Each claim is timed in a fresh process: the call alone, and the whole command with its start-up.
Coq Interval gets the closed box, and tries bisection, automatic differentiation and Taylor models
at two precisions. Its times are those of the one tactic that succeeded, and of the whole `coqc`.
Name files to run only those. Without `coqc`, the comparison is left out.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

import coq_interval
from timing import report, timed

DATA = Path(__file__).parents[1] / "tests" / "data"
CALL = """
import json, sys, time
from riskproofs import prove
row, start = json.loads(sys.argv[1]), time.process_time()
verdict = prove(row["claim"], where=row.get("where"), parameters=row["parameters"]).verdict
print(verdict, time.process_time() - start)
"""


def attempt(row):
    """The verdict, the time of the call, and that of its process."""
    words = [sys.executable, "-c", CALL, json.dumps(row)]
    whole, printed = timed(lambda: subprocess.check_output(words, text=True))
    verdict, call = printed.split()
    return verdict, float(call), whole


def measure(path):
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    ours = {row["id"]: attempt(row) for row in rows}
    right = {x["id"] for x in rows if ours[x["id"]][0] == ("proved" if x["holds"] else "refuted")}
    unknown = {name for name, (verdict, _, _) in ours.items() if verdict == "unknown"}
    print(f"{path.name}: {len(right)} of {len(rows)} right; unknown: {sorted(unknown)}")
    report("  wrong verdicts", len(rows) - len(right) - len(unknown), most=0)
    report("  share decided", len(right) / len(rows), least=0.9)
    report("  median seconds", median(call for _, call, _ in ours.values()), most=0.5)
    if not shutil.which("coqc"):
        return
    true = [row for row in rows if row["holds"]]
    theirs = {x.id: x for x in map(coq_interval.attempt, true) if x.proved}
    proved = right & {row["id"] for row in true}
    print(f"  of {len(true)} true claims, prove has {len(proved)} and Coq Interval {len(theirs)}")
    report("  proved by Coq Interval alone", len(theirs.keys() - proved), most=0)
    report("  claims proved, over Coq Interval's", len(proved) / max(len(theirs), 1), least=2)
    common = [(ours[name], theirs[name]) for name in theirs.keys() & proved]
    calls = sum(call for (_, call, _), _ in common) / sum(x.tactic_seconds for _, x in common)
    wholes = sum(whole for (_, _, whole), _ in common) / sum(x.coqc_seconds for _, x in common)
    report("  time on those in common: the calls, over its successful tactics", calls, most=0.5)
    report("  time on those in common: the processes, over coqc", wholes, most=0.5)


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:] or sorted(DATA.glob("inequalities*.jsonl"))):
        measure(file)
