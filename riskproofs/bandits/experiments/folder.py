"""An output folder. It belongs to one experiment, and keeps finished batches until the end."""

import hashlib
import io
import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from riskproofs.bandits.experiments.results import CSV_NAME, JSON_NAME, Results, load_results
from riskproofs.bandits.experiments.runner import Batch
from riskproofs.bandits.policies.base import DIGEST_LENGTH
from riskproofs.catalog.migration import is_same_functional, is_same_number
from riskproofs.errors import InputError
from riskproofs.io.files import read_text, write_atomically

FORMAT = 1
SHOWN_LENGTH = 80
# Keys of a case that say how its policy plays. A batch is saved under their digest, so that when
# they change, that case alone is played again.
RULES = ("source", "told")


class Folder:
    def __init__(self, path: Path, identity: dict[str, Any], versions: dict[str, str]) -> None:
        self.path, self.identity = path, identity
        self.claim = {"format": FORMAT, **identity, "versions": versions}
        self.claim_file = path / "unfinished" / "experiment.json"
        self._marks = [_mark(case) for case in identity["cases"]]

    @property
    def batches(self) -> Path:
        """Even two experiments that start here in the same instant cannot share a batch."""
        return self.claim_file.parent / _digest(self.claim)

    def finished(self) -> Results | None:
        """This experiment's results, if they are here. Another's are an error."""
        if (self.path / JSON_NAME).exists():
            results = load_results(self.path)
            self._insist(_without(results.experiment, "told"), _without(self.identity, "told"))
            self._insist_on_rules(results)
            return results
        if self.claim_file.exists():
            try:
                theirs = json.loads(read_text(self.claim_file))
                self._insist(_without(theirs, *RULES), _without(self.claim, *RULES))
            except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
                raise InputError(f"{self.claim_file} is damaged; use another folder") from None
            self.claim = theirs
        elif (self.path / CSV_NAME).exists():
            raise InputError(f"{self.path} already has a {CSV_NAME}; use another folder")
        return None

    def _insist(self, theirs: Any, ours: dict[str, Any]) -> None:
        if difference := _difference(theirs, ours, "experiment"):
            self._refuse(difference)

    def _insist_on_rules(self, results: Results) -> None:
        cases = results.experiment["cases"], self.identity["cases"]
        for result, theirs, ours in zip(results.results, *cases, strict=True):
            if theirs.get("told") != ours.get("told"):
                cause = result.earlier_rules or "The arms stated other rewards of probability 0."
                self._refuse(f"{result.label} plays differently now. {cause.removesuffix('.')}")

    def _refuse(self, difference: str) -> NoReturn:
        raise InputError(
            f"{self.path} holds a different experiment ({difference}); "
            "use another folder, or delete that one"
        )

    def begin(self) -> None:
        write_atomically(self.claim_file, json.dumps(self.claim))

    def _file(self, batch: Batch) -> Path:
        runs = f"{batch.runs.start}-{batch.runs.stop}"
        return self.batches / f"{batch.case}-{runs}{self._marks[batch.case]}.npy"

    def kept(self) -> list[Batch]:
        """The finished batches, in order. Their sizes depend on how fast the runs went."""
        found: list[Batch] = []
        names = [re.match(r"(\d+)-(\d+)-(\d+)", file.name) for file in self.batches.glob("*.npy")]
        for case, start, stop in sorted(tuple(map(int, name.groups())) for name in names if name):
            batch = Batch(case, range(start, stop))
            # Two processes that ran here at once may have cut the same runs differently.
            overlaps = found and found[-1].case == case and start < found[-1].runs.stop
            if not overlaps and self._file(batch).exists():
                found.append(batch)
        return found

    def load(self, batch: Batch, shape: tuple[int, ...]) -> np.ndarray | None:
        """None if the file is damaged, as a power cut may leave it."""
        try:
            pulls = np.load(self._file(batch))
        except (OSError, ValueError, EOFError):
            return None
        return pulls if pulls.shape == shape else None

    def save(self, batch: Batch, pulls: np.ndarray) -> None:
        np.save(content := io.BytesIO(), pulls)
        write_atomically(self._file(batch), content.getvalue())

    def finish(self, results: Results) -> None:
        earlier = self.finished()
        if earlier is None or not (self.path / CSV_NAME).exists():
            write_atomically(self.path / CSV_NAME, results.to_csv())
        if earlier != results:
            write_atomically(self.path / JSON_NAME, results.model_dump_json() + "\n")
        shutil.rmtree(self.batches, ignore_errors=True)
        if self.claim_file.exists():
            self.claim_file.unlink()
            with suppress(OSError):
                self.claim_file.parent.rmdir()


def _digest(document: Any) -> str:
    return hashlib.sha256(json.dumps(document).encode()).hexdigest()[:DIGEST_LENGTH]


def _mark(case: dict[str, Any]) -> str:
    rules = [case.get(key) for key in RULES]
    return f"-{_digest(rules)}" if any(rules) else ""


def _without(experiment: dict[str, Any], *keys: str) -> dict[str, Any]:
    """With these keys left out of each case."""
    cases = [{key: case[key] for key in case if key not in keys} for case in experiment["cases"]]
    return experiment | {"cases": cases}


def _difference(theirs: Any, ours: Any, key: str) -> str | None:
    """The first place at which two JSON documents differ, in words."""
    if theirs == ours or (key == "arms" and is_same_number(theirs, ours)):
        return None
    if isinstance(theirs, dict) and isinstance(ours, dict):
        if key in ("functional", "terms") and is_same_functional(theirs, ours):
            theirs = theirs | {name: ours[name] for name in ("formula", "parameters")}
        parts = [(theirs.get(name), ours.get(name), name) for name in ours | theirs]
    elif isinstance(theirs, list) and isinstance(ours, list):
        if len(theirs) != len(ours):
            return f"{key}: {len(theirs)} there, {len(ours)} here"
        parts = [(a, b, key) for a, b in zip(theirs, ours, strict=True)]
    else:
        return f"{key}: {str(theirs)[:SHOWN_LENGTH]} there, {str(ours)[:SHOWN_LENGTH]} here"
    return next(filter(None, (_difference(*part) for part in parts)), None)
