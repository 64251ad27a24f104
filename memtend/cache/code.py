"""Which code worked a stored value out. An upgrade then drops only what the code that it changed had made."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import memtend
from memtend import schemas
from memtend.cache.store import Cache
from memtend.parse.text import digest

_PARSERS = ("ftfy-", "markdown_it_py-", "pyyaml-", "jsonschema-", "jsonschema_rs-", "python_stdnum-")
_NEVER_STORED = ("__pycache__", "cli", "edit", "hooks", "setup", "kit", "memory_tool", "report")
_IMPORT = r"from memtend\.([\w.]+) import (\([^)]*|.*)"


class Code(NamedTuple):
    """Each is a digest of some modules, and of all that they import."""

    history: str = ""
    scans: str = ""
    contents: str = ""
    search: str = ""
    everything: str = ""


class _Installation(NamedTuple):
    files: dict[str, str]
    """Each file's path, by the name of its module."""
    outside: str
    """A digest of the versions of Python and of the parsers."""
    stamp: str
    """A digest of that, and of the files' sizes and times."""


def installed_code(store: Cache) -> Code:
    """The files' times tell at once whether the code can have changed. Only then is it read."""
    key = f"code {_installation().stamp}"
    if (known := store.get(key)) is None:
        store.put(key, known := _read_code())
    return Code(*known)


@cache
def _installation() -> _Installation:
    """A server goes on with the code that it started with, even if that is upgraded on the disk."""
    packages = (name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
    outside = digest(sys.version, *sorted(name for name in packages if name.lower().startswith(_PARSERS)))
    # Importing the rules from here would cross the layers.
    rules = find_spec("memtend.checks")
    assert rules is not None
    folders = {
        "": memtend.__path__[0],
        "schemas.": schemas.__path__[0],
        "checks.": (rules.submodule_search_locations or [""])[0],
    }
    files = {name: file for prefix, folder in folders.items() for name, file in _files(prefix, folder)}
    times = sorted(f"{each.path} {each.stat().st_size} {each.stat().st_mtime_ns}" for each in files.values())
    return _Installation({name: file.path for name, file in files.items()}, outside, digest(outside, *times))


@cache
def _read_code() -> Code:
    files, outside, _ = _installation()
    sources = {name: Path(file).read_text(encoding="utf-8") for name, file in files.items()}

    def of(*roots: str) -> str:
        pending, reached = [name for name in sources if name.startswith(roots)], set()
        while pending:
            if (name := pending.pop()) in sources and name not in reached:
                reached.add(name)
                pending += _imported_by(sources[name])
        return digest(outside, *(sources[name] for name in sorted(reached)))

    return Code(
        of("git.history"),
        digest(of("reading.scan"), sources["cache.pieces"]),
        of("cache.reader", "schemas."),
        of("search.", "schemas."),
        digest(outside, *(sources[name] for name in sorted(sources))),
    )


def _imported_by(source: str) -> Iterator[str]:
    for module, names in re.findall(_IMPORT, source):
        yield from (module, f"{module}.__init__")
        yield from (f"{module}.{each}" for each in re.findall(r"\w+", names))


def _files(prefix: str, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for each in os.scandir(folder):
        if each.is_dir():
            is_apart = each.name in _NEVER_STORED or (not prefix and each.name in ("checks", "schemas"))
            yield from () if is_apart else _files(f"{prefix}{each.name}.", each.path)
        else:
            yield prefix + each.name.removesuffix(".py"), each
