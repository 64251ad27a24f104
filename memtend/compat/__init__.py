"""Keeps the first release's module paths and names working. New programs use `memtend.api`.

Nothing in memtend imports this package. Python loads it when an import of `memtend.SOMETHING` would fail.
`moves` says where things went, and the other modules rebuild what was merged or split. A module that is still
at its released path has to keep all its released names, since no import of it ever gets here.
"""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

from memtend.compat.moves import MODULES, NAMES


def find_spec(name: str) -> ModuleSpec | None:
    released = name.removeprefix("memtend.")
    if released not in MODULES:
        return None
    is_package = any(other.startswith(f"{released}.") for other in MODULES)
    return ModuleSpec(name, _ReleasedModule(), is_package=is_package)


class _ReleasedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        import_module("memtend.compat.members")
        released = module.__name__.removeprefix("memtend.")
        home = import_module(f"memtend.{MODULES[released]}") if MODULES[released] else None
        if home and released not in NAMES:
            sys.modules[module.__name__] = home
            return
        for name, place in NAMES.get(released, {}).items():
            holder, _, attribute = place.rpartition(".")
            setattr(module, name, getattr(import_module(f"memtend.{holder}"), attribute))
        if home:
            vars(module).update({name: each for name, each in vars(home).items() if name not in vars(module)})
            module.__class__ = _passing_on_to(home)


def _passing_on_to(home: ModuleType) -> type[ModuleType]:
    """A program that sets one of a module's constants means the code that reads it."""

    class PassingOn(ModuleType):
        def __setattr__(self, name: str, value: object) -> None:
            if vars(self).get(name, self) is getattr(home, name, None):
                setattr(home, name, value)
            super().__setattr__(name, value)

    return PassingOn
