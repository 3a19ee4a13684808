"""Certified proofs about risk functionals in bandit problems.

`__init__.pyi` lists the public names. Each is imported at first use, so that start-up stays quick.
"""

from importlib import import_module

import lazy_loader

from riskproofs import display

_export, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    return globals().setdefault(name, _export(name))


display.RENDERERS["html"] = lambda x: import_module(f"{__name__}.report.notebook").as_html(x)
