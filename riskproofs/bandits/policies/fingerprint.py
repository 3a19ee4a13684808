"""A digest of all that a user's policy class is made of, so that edited code is another policy.

It reads the objects that will run, not their files: a module may have been edited since it was
imported, and a notebook's class has no file. Library code counts by its name and version.
"""

import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from copyreg import dispatch_table
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

ATOMS = (type(None), type(...), bool, int, float, complex, str, bytes, range, PurePath)
INSTALLED = {"site-packages", "dist-packages"}
# What Python, abc and pydantic keep on a class or a module for themselves.
BOOKKEEPING = ("__", "_abc_")
PICKLE_PROTOCOL = 4


def fingerprint(kind: type) -> str:
    """Of a class, its bases, and the functions, constants and modules that they name."""
    digest, own_package = hashlib.sha256(), _package(kind.__module__)
    met: dict[int, tuple[int, object]] = {}  # each object is kept, so that its id is not reused
    waiting: list[object] = [kind]
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, ATOMS):
            word = repr(thing)
        elif isinstance(thing, tuple):  # whether equal tuples are one object is an accident
            word = f"tuple {len(thing)}"
            waiting += thing
        elif id(thing) in met:
            word = f"again {met[id(thing)][0]}"
        else:
            met[id(thing)] = len(met), thing
            word = type(thing).__name__
            waiting.append(_parts(thing, own_package))
        digest.update(ascii(word).encode())
    return digest.hexdigest()


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _is_library(module: str | None, file: str | None, own_package: str) -> bool:
    package = _package(module)
    if package == "riskproofs" or package in sys.stdlib_module_names:
        return True
    return package != own_package and not INSTALLED.isdisjoint(PurePath(file or "").parts)


def _parts(thing: Any, own_package: str) -> tuple[object, ...]:
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, thing.co_consts
    if isinstance(thing, ModuleType | type | FunctionType):
        return _parts_of_named(thing, own_package)
    if type(thing) is list:  # a subclass may hold more, which its pickle shows
        return tuple(thing)
    if type(thing) in (dict, MappingProxyType):
        return tuple(thing.items())
    if isinstance(thing, set | frozenset):
        return tuple(sorted(thing, key=repr))
    if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        return str(thing.dtype), thing.shape, hashlib.sha256(thing.tobytes()).digest()
    if isinstance(thing, property):
        return thing.fget, thing.fset
    if isinstance(thing, cached_property):
        return (thing.func,)
    if hasattr(thing, "__wrapped__"):  # a static method, or a cached or compiled function
        return (thing.__wrapped__,)
    with suppress(Exception):  # an object that cannot be pickled, such as a file, has no parts
        reducer = dispatch_table.get(type(thing))  # as NumPy's functions have
        recipe = reducer(thing) if reducer else thing.__reduce_ex__(PICKLE_PROTOCOL)
        return tuple(tuple(part) if isinstance(part, Iterator) else part for part in recipe)
    return ()


def _parts_of_named(thing: Any, own_package: str) -> tuple[object, ...]:
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    if _is_library(module, getattr(sys.modules.get(module), "__file__", None), own_package):
        version = getattr(sys.modules.get(_package(module)), "__version__", None)
        ours = _package(module) == "riskproofs"  # whose version the results record
        return module, thing.__name__, None if ours else str(version)
    if isinstance(thing, FunctionType):
        return _parts_of_function(thing, own_package)
    members = {
        name: member
        for name, member in sorted(vars(thing).items())
        if not name.startswith(BOOKKEEPING) or isinstance(member, FunctionType)
    }
    fields = vars(thing).get("__pydantic_fields__", {})  # pydantic takes defaults off the class
    defaults = tuple((name, x.default, x.default_factory) for name, x in fields.items())
    return getattr(thing, "__bases__", ()), members, defaults


def _parts_of_function(function: FunctionType, own_package: str) -> tuple[object, ...]:
    # Its attributes count, but not the cache that `singledispatch` keeps behind a bound method.
    named: list[object] = [x for x in vars(function).values() if not isinstance(x, MethodType)]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is empty
            named.append(cell.cell_contents)
    steps = list(_instructions(function.__code__))
    for i, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            named.append(function.__globals__.get(step.argval))
        elif step.opname == "IMPORT_NAME":  # an import in the function's body
            level, names = (earlier.argval for earlier in steps[i - 2 : i])
            with suppress(ImportError, TypeError):
                package = function.__globals__.get("__package__")
                name = resolve_name("." * level + step.argval, package)
                spec = find_spec(_package(name))
                if spec and not _is_library(name, spec.origin, own_package):
                    __import__(name, fromlist=names or ())
                    named.append(import_module(name))
    return function.__code__, function.__defaults__, function.__kwdefaults__, *named


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
