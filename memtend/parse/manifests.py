"""What a project's manifests declare: scripts, make targets, and the versions of dependencies."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from memtend.model.regex import regex
from memtend.parse.claims import Claim
from memtend.parse.toml import load_toml

MANIFESTS = (
    "package.json",
    "pyproject.toml",
    "Cargo.toml",
    "go.mod",
    "requirements*.txt",
    "*[Mm]akefile",
    "*.mk",
)
"""Globs of their names."""

_RULE = regex(r"^(\w[\w./ -]*)::?(?![:=])", re.MULTILINE)
_REQUIREMENT = regex(r"\s*([A-Za-z][\w.-]*)(?:\[[^\]]*\])?\s*\(?((?:[=~>]=)[^;#]*)?")
_MODULE = regex(r"^(?:require)?\s+(\S+) (v\d\S*)", re.MULTILINE)
_ONE_VERSION = regex(r"(?:[=~>]=|[v^~=])?\s*(\d+(?:\.\d+)*)(?!.*\|)")


def declared_in(path: str, text: str) -> list[Claim]:
    """Return what a manifest declares. Raise a ValueError if it does not parse."""
    name = posixpath.basename(path)
    if name.endswith(("akefile", ".mk")):
        return [Claim("target", target) for targets in _RULE.findall(text) for target in targets.split()]
    if name == "go.mod":
        modules = ((re.sub(r"/v\d+$", "", module), version) for module, version in _MODULE.findall(text))
        return [
            _dependency(called, version)
            for module, version in modules
            for called in (module, posixpath.basename(module))
        ]
    if name.endswith(".txt"):
        return list(_dependencies(text.splitlines()))
    data = json.loads(text) if name == "package.json" else load_toml(text)
    scripts = data.get("scripts") if isinstance(data, dict) and name == "package.json" else None
    return [*(Claim("script", script) for script in _table(scripts)), *_dependencies_within(data)]


def package_name(written: str) -> str:
    """Return a name as it is compared. People write `Next.js` for the package `next`."""
    return written.lower().replace("_", "-").removesuffix(".js")


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _dependencies_within(data: Any) -> Iterator[Claim]:
    for key, value in _table(data).items():
        yield from _dependencies(value) if "dependenc" in key.lower() else _dependencies_within(value)


def _dependencies(listed: Any) -> Iterator[Claim]:
    """Read a list of Python's requirements, or a table of versions or of such lists."""
    for line in listed if isinstance(listed, list) else ():
        if isinstance(line, str) and (found := _REQUIREMENT.match(line)):
            yield _dependency(found[1], found[2] or "")
    for name, value in _table(listed).items():
        if isinstance(value, list):
            yield from _dependencies(value)
        else:
            yield _dependency(name, str(_table(value).get("version", value)))


def _dependency(name: str, wanted: str) -> Claim:
    """Return a dependency as a claim. Its version is empty unless it names a single one."""
    found = _ONE_VERSION.match(wanted)
    return Claim("version", package_name(name), found[1] if found else "")
