"""Programs that import the first release's modules keep working, and nobody else pays for that."""

import inspect
import json
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support.repo import succeed

RELEASED = json.loads((Path(__file__).with_name("golden") / "names.json").read_text(encoding="utf-8"))


def can_be_called_with(function, parameters):
    """The record has a function as `name(a, b, c=)`, where `c` is passed by its name."""
    by_name = {each[:-1]: None for each in parameters if each.endswith("=")}
    by_place = [None] * (len(parameters) - len(by_name))
    if "self" in inspect.signature(function).parameters:
        by_place.append(None)
    try:
        inspect.signature(function).bind(*by_place, **by_name)
    except TypeError:
        return False
    return True


def faults_of(module):
    for recorded in RELEASED[module]:
        name, has_parameters, parameters = recorded.rstrip(")").partition("(")
        found = import_module(module)
        for step in name.split("."):
            found = getattr(found, step, ...)
        if found is ...:
            yield f"{module}.{name} is gone"
        elif has_parameters and not can_be_called_with(found, parameters.replace(",", " ").split()):
            yield f"{module}.{name} takes other arguments"


def test_every_released_module_name_and_member_is_there_and_takes_the_same_arguments():
    assert [fault for module in RELEASED for fault in faults_of(module)] == []


def test_a_module_that_never_was_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        import_module("memtend.care.nothing")


def test_a_command_does_not_load_compat(repo):
    program = "import sys; from memtend.cli.main import main; main(['check']); print(*sys.modules)"
    loaded = succeed(sys.executable, "-c", program, cwd=repo.write({"a.md": "A\n"}).root).split()
    assert ("memtend.checks" in loaded, "memtend.compat" in loaded) == (True, False)
