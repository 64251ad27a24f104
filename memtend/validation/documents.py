"""Gathers a user's schema and all that it refers to, from the repo and nowhere else."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote, urldefrag, urlsplit

from memtend.model.errors import UnreadableError, UsageError
from memtend.notes.strict_json import JsonError, load_json
from memtend.notes.strict_yaml import YamlError, load_yaml
from memtend.notes.text import Text, decode
from memtend.repo.snapshot import Snapshot, join, leaves_tree

Documents = dict[str, Any]
"""Schemas by address. The first is the one to validate against."""

_REFERRING = ("$ref", "$dynamicRef")
_DATA = ("const", "enum", "default", "examples")
_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")


def address(path: str) -> str:
    # Relative references resolve only against a known scheme. No `.invalid` host can exist.
    return f"https://repo.invalid/{quote(path, errors='surrogateescape')}"


def path_of(location: str) -> str:
    return unquote(location.removeprefix(address("")), errors="surrogateescape")


def gather(root: str, snapshot: Snapshot) -> Documents:
    documents = {root: _read(root, snapshot)}
    pending, absolute = [root], []
    while pending:
        path = pending.pop()
        for reference in _references(documents[path]):
            target = urldefrag(reference).url
            if urlsplit(target).scheme or target.startswith("//"):
                absolute.append((path, target))
            elif target and (inside := _inside(path, target, snapshot)) not in documents:
                documents[inside] = _read(inside, snapshot)
                pending.append(inside)

    # A published `$id` would make its relative references point at the publisher's site.
    by_address = {
        address(path): {**document, "$id": address(path)} if isinstance(document, dict) else document
        for path, document in documents.items()
    }
    declared = {
        urldefrag(part["$id"]).url: by_address[address(path)] if part is document else part
        for path, document in documents.items()
        for part in subschemas(document)
        if isinstance(part.get("$id"), str)
    }
    for path, target in absolute:
        if target not in declared and urlsplit(target).hostname != "json-schema.org":
            raise UsageError(
                f"{path}: `$ref` names `{target}`, and schemas are read only from the repo. "
                "Copy that schema in, and refer to it by a relative path."
            )
    return by_address | {target: declared[target] for _, target in absolute if target in declared}


def subschemas(schema: Any) -> Iterator[dict[str, Any]]:
    pending = [schema]
    while pending:
        part = pending.pop()
        if isinstance(part, list):
            pending += part
        elif isinstance(part, dict):
            yield part
            for keyword, value in part.items():
                if keyword not in _DATA:
                    pending += value.values() if keyword in _BY_NAME and isinstance(value, dict) else [value]


def _references(schema: Any) -> list[str]:
    return [part[key] for part in subschemas(schema) for key in _REFERRING if isinstance(part.get(key), str)]


def _inside(path: str, target: str, snapshot: Snapshot) -> str:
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
