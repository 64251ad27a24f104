"""The package's modules import each other in one direction only."""

import ast
from graphlib import TopologicalSorter

from support.repo import PROJECT


def modules():
    """Return each module's file by its name. The folders beside `memtend/` install under it."""
    found = {}
    for folder in ("memtend", "checks", "hooks", "kit", "schemas"):
        for file in (PROJECT / folder).rglob("*.py"):
            parts = file.relative_to(PROJECT).with_suffix("").parts
            name = ".".join(parts if folder == "memtend" else ("memtend", *parts))
            found[name.removesuffix(".__init__")] = file
    return found


def imports_of(file, known):
    """Yield every module that a file imports, within a function or under `TYPE_CHECKING` too."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in known else node.module for name in names)


def test_no_modules_import_each_other_in_a_circle():
    known = modules()
    graph = {name: set(imports_of(file, known)) & known.keys() for name, file in known.items()}
    assert "memtend.api" in graph["memtend.cli.common"]
    # A circle raises a CycleError that names its modules.
    assert set(TopologicalSorter(graph).static_order()) == known.keys()
