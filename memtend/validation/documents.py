"""Gathers a user's schema and all that it refers to, from the repo and nowhere else."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from memtend.git.snapshot import Snapshot, join, leaves_tree
from memtend.model.errors import UnreadableError, UsageError
from memtend.model.regex import regex
from memtend.parse.strict_json import JsonError, load_json
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import Text, decode

Documents = dict[str, Any]
"""Schemas by address. The first is the one to validate against."""

_KNOWN_DRAFT = regex(r"https?://json-schema\.org/(?:draft-0[467]|draft/20(?:19-09|20-12))/schema#?")
_REFERRING = ("$ref", "$dynamicRef")
_DATA = ("const", "enum", "default", "examples")
_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")


def address(path: str) -> str:
    """Return the URL by which the validator knows a file of the repo."""
    # Relative references resolve only against a known scheme. No `.invalid` host can exist.
    return f"https://repo.invalid/{quote(path, errors='surrogateescape')}"


def path_of(location: str) -> str:
    return unquote(location.removeprefix(address("")), errors="surrogateescape")


def gather(root: str, snapshot: Snapshot) -> Documents:
    """Read a schema and all that it refers to.

    A reference leads to the schema that declares its address. Failing that, a relative one names a file.
    """
    documents: Documents = {}
    declared: set[str] = set()
    # Each is a file, the address from which its reference counts, and the reference.
    pending: list[tuple[str, str, str]] = []

    def load(path: str) -> None:
        document = documents[address(path)] = _with_an_id(_read(path, snapshot), address(path))
        for part, base in with_bases(document, address(path)):
            declared.add(base)
            pending.extend(
                (path, base, urldefrag(reference).url)
                for reference in map(part.get, _REFERRING)
                if isinstance(reference, str)
            )

    load(root)
    # An absolute address can be declared in a file that is not read yet.
    while pending:
        pending.sort(key=lambda reference: not _is_absolute(reference[2]))
        path, base, target = pending.pop()
        location = urljoin(base, target)
        if (
            not target
            or location in declared
            or location in documents
            or urlsplit(location).hostname == "json-schema.org"
        ):
            continue
        if _is_absolute(target):
            raise UsageError(
                f"{path}: `$ref` names `{target}`, and schemas are read only from the repo. "
                "Copy that schema in, and refer to it by a relative path."
            )
        if address(inside := _inside(path, target, snapshot)) not in documents:
            load(inside)
        documents[location] = documents[address(inside)]
    return documents


def with_bases(schema: Any, base: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each subschema with the address from which its references count."""
    pending = [(schema, base)]
    while pending:
        part, base = pending.pop()
        if isinstance(part, list):
            pending += ((item, base) for item in part)
        elif isinstance(part, dict):
            own = part.get("$id", part.get("id"))
            base = urljoin(base, urldefrag(own).url) if isinstance(own, str) else base
            yield part, base
            for keyword, value in part.items():
                inner = value.values() if keyword in _BY_NAME and isinstance(value, dict) else [value]
                pending += ((item, base) for item in inner if keyword not in _DATA)


def _with_an_id(document: Any, location: str) -> Any:
    """Return a schema with an absolute id, and without a `$schema` that is no known draft."""
    if not isinstance(document, dict):
        return document
    if "json-schema.org/draft-03" in str(document.get("$schema")):
        raise UsageError("a schema is of JSON Schema's draft 3, which is not supported. Move to a later one.")
    if not _KNOWN_DRAFT.fullmatch(str(document.get("$schema"))):
        # No meta-schema is fetched, so one of the owner's own stands for the newest draft.
        document = {key: value for key, value in document.items() if key != "$schema"}
    key = "id" if "draft-04" in str(document.get("$schema")) else "$id"
    own = document.get(key)
    return {**document, key: urljoin(location, own) if isinstance(own, str) else location}


def _is_absolute(target: str) -> bool:
    return bool(urlsplit(target).scheme) or target.startswith("//")


def subschemas(schema: Any) -> Iterator[dict[str, Any]]:
    return (part for part, _ in with_bases(schema, ""))


def _inside(path: str, target: str, snapshot: Snapshot) -> str:
    """Return the repo's file that a relative reference names, or raise a UsageError."""
    inside = join(posixpath.dirname(path), unquote(target))
    if leaves_tree(inside):
        raise UsageError(f"{path}: `$ref` names `{target}`, which is outside the repo. Copy that schema in.")
    if snapshot.file_at(inside) is None:
        raise UsageError(f"{path}: `$ref` names `{target}`, which is not a file in the repo.")
    return inside


def _read(path: str, snapshot: Snapshot) -> Any:
    try:
        text = decode(snapshot.read(snapshot.file_at(path) or path))
        return load_yaml(text).value if path.endswith((".yaml", ".yml")) else load_json(text)
    except UnreadableError as error:
        raise UsageError(f"{path}: the schema cannot be read: {error}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: the schema is not UTF-8. Save it as UTF-8.") from None
    except YamlError as error:
        raise UsageError(f"{path}:{error.line}: the schema is not valid YAML: {error.problem}.") from None
    except JsonError as error:
        line = Text(text).place(error.offset)[0]
        message = f"{path}:{line}: the schema is not valid JSON: {error.problem}. {error.remedy}"
        raise UsageError(message) from None
