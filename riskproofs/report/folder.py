"""The output folder, which may also hold files that are not ours.

A manifest lists the digest of each file that a report wrote. A file is replaced or removed only
while it still has that digest, so one that somebody has edited is theirs.
"""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from riskproofs.errors import InputError
from riskproofs.io.files import read_text

MANIFEST = ".riskproofs-report.json"
FORMAT = "riskproofs report manifest 1"
DIGEST_LENGTH = 24
_OUR_NAME = re.compile(r"([\w-]+/)*\w[\w.-]*")


def _digest(content: bytes) -> str:
    """Git may change the line ends of a committed report."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:DIGEST_LENGTH]


def _listing(digests: Mapping[str, list[str]]) -> bytes:
    return json.dumps({"format": FORMAT, "files": digests}, sort_keys=True).encode() + b"\n"


def read_manifest(folder: Path) -> dict[str, list[str]]:
    path = folder / MANIFEST
    if not os.path.lexists(path):
        return {}
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        found = json.loads(read_text(path))
        if found["format"] == FORMAT and all(map(_OUR_NAME.fullmatch, found["files"])):
            return {name: list(digests) for name, digests in found["files"].items()}
    raise InputError(f"{path}: this is not a report's manifest; use another folder")


def _is_ours(path: Path, digests: list[str]) -> bool:
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in digests


def _obstacle(folder: Path, name: str, digests: list[str]) -> Path | None:
    for parent in Path(name).parents[:-1]:
        place = folder / parent
        if os.path.lexists(place) and not place.is_dir():
            return place
    path = folder / name
    return path if os.path.lexists(path) and not _is_ours(path, digests) else None


def _insist(folder: Path, allowed: Mapping[str, list[str]]) -> None:
    if theirs := sorted({x for item in allowed.items() if (x := _obstacle(folder, *item))}):
        more = f" (and {len(theirs) - 1} more, such as {theirs[1]})" if theirs[1:] else ""
        raise InputError(
            f"{theirs[0]}{more}: riskproofs did not write this, or it has been edited since, "
            "so nothing was changed; move it away, or use another folder"
        )


def ensure_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse early if one of these files is somebody else's."""
    old = read_manifest(folder)
    _insist(folder, {name: old.get(name, []) for name in names})


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put these files in place of the last report's, or else change nothing."""
    old = read_manifest(folder)
    new = {name: [_digest(content)] for name, content in files.items()}
    either = {name: old.get(name, []) + new.get(name, []) for name in old | new}
    _insist(folder, {name: either[name] for name in new})
    # The first manifest admits old and new files, so a run that is cut short can be repeated.
    steps = [(MANIFEST, _listing(either)), *files.items(), (MANIFEST, _listing(new))]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".riskproofs-", dir=folder) as drafts:
            for i, (_, content) in enumerate(steps):  # a full disk shows here, and spoils nothing
                Path(drafts, str(i)).write_bytes(content)
            for i, (name, _) in enumerate(steps):
                if i == len(steps) - 1:
                    _remove(folder, {x: old[x] for x in old.keys() - new.keys()})
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                Path(drafts, str(i)).replace(folder / name)
    except OSError as error:
        raise InputError(f"{folder}: cannot write the report: {error.strerror}") from None


def _remove(folder: Path, stale: Mapping[str, list[str]]) -> None:
    for name, digests in stale.items():
        if _is_ours(folder / name, digests):
            (folder / name).unlink()
