"""Finding a policy: a built-in one by its name, or a user's own class."""

import inspect
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from riskproofs.bandits.policies import POLICIES
from riskproofs.bandits.policies.base import Policy
from riskproofs.bandits.policies.fingerprint import fingerprint
from riskproofs.errors import InputError
from riskproofs.io.files import read_text


def policy_class(name: str) -> type[Policy]:
    if name not in POLICIES:
        raise InputError(f"unknown policy {name!r}; the policies are: {', '.join(POLICIES)}")
    return resolve_name(f"{__package__}.{POLICIES[name]}")


class FoundPolicy(NamedTuple):
    name: str
    kind: type[Policy]
    source: str | None  # a digest of a user's code, so that changed code is another experiment


def find_policy(wanted: object, folder: Path = Path(), allow_code: bool = False) -> FoundPolicy:
    """From a built-in name, a subclass of `Policy`, or `FILE.py:CLASS`."""
    if isinstance(wanted, str) and ".py:" not in wanted:
        return FoundPolicy(wanted, policy_class(wanted), None)
    if not isinstance(wanted, str):
        return _own(wanted, wanted)
    if not allow_code:
        raise InputError(
            f"the policy {wanted} is Python code; if you trust it, "
            "pass --allow-code (allow_code=True in Python)"
        )
    file, _, name = wanted.rpartition(":")
    read_text(folder / file)  # for its plain message if the file cannot be read
    with _importing_afresh((folder / file).resolve().parent):
        return _own(runpy.run_path(str(folder / file)).get(name), wanted)


def _own(kind: object, wanted: object) -> FoundPolicy:
    if not (isinstance(kind, type) and issubclass(kind, Policy)) or inspect.isabstract(kind):
        raise InputError(
            f"the policy {wanted} must be a subclass of riskproofs.Policy with select and update"
        )
    return FoundPolicy(kind.__name__, kind, fingerprint(kind))


_neighbours: set[str] = set()  # the modules that policy files have imported from beside them


@contextmanager
def _importing_afresh(folder: Path) -> Iterator[None]:
    """Let a policy file import the files beside it, as a script can, and as they are now.

    They are then forgotten, so that they are sent to workers whole, as the policy file is.
    """
    for name in _neighbours:
        sys.modules.pop(name, None)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    known, usual = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # Python's cache misses an edit made within the same second
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual
        for name in set(sys.modules) - known:
            home = folder / name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file == home.with_suffix(".py") or file.is_relative_to(home):
                _neighbours.add(name)
                del sys.modules[name]
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for an import inside a method
