"""Adds to the owner's config files. Every byte that was there stays, comments too."""

import json
import re
from collections.abc import Iterable
from typing import Any

from memtend.install.json_editing import rewritten
from memtend.install.source import Source
from memtend.model.errors import RefusedError
from memtend.notes.strict_yaml import YamlError, load_yaml
from memtend.notes.text import decode

PRE_COMMIT_PATH = ".pre-commit-config.yaml"

_HOOK_TYPES = "default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]\n"
_BLOCK = re.compile(r"(?m)^(?:#.*\n)*(\w+):.*\n(?:[ -].*\n)*")


def with_lines(content: bytes | None, title: str, lines: Iterable[str]) -> bytes:
    present = set(map(str.strip, decode(content or b"", "replace").split("\n")))
    missing = [line for line in dict.fromkeys(lines) if line not in present]
    return _appended(content, "".join(f"{line}\n" for line in (f"# {title}", *missing)) if missing else "")


def with_missing_keys(content: bytes | None, config: str) -> tuple[bytes, list[str]]:
    """Return memtend's config with the sections that it lacked, and the names of those that it had."""
    if content is None:
        return config.encode(), []
    own = load_yaml(decode(content)).value or {}
    blocks = {block[1]: block[0] for block in _BLOCK.finditer(config)}
    added = "\n".join(text for key, text in blocks.items() if key not in own)
    wanted = {**(load_yaml(added).value or {}), **own}
    is_json = decode(content).lstrip().startswith("{")
    extended = _as_json(content, wanted) if is_json else _appended(content, added)
    if extended is None or _parsed(extended) != wanted:
        raise RefusedError(
            "`.memtend.yaml` is written in a way that cannot be added to. Give each key its own line."
        )
    return extended, [key for key in blocks if key in own and own[key] != load_yaml(blocks[key]).value[key]]


def with_pre_commit_hooks(content: bytes | None, source: Source | None) -> bytes | None:
    """Return None if the file is written in a way that cannot be added to."""
    entry = _pre_commit_entry(source)
    if content is None or not content.strip():
        return f"{_HOOK_TYPES}repos:\n{_indented(entry, '  ')}".encode()
    config, text = _parsed(content), decode(content, "replace")
    if not isinstance(config, dict) or not isinstance(config.get("repos") or [], list):
        return None
    if re.search(r"""id["']?: *["']?memtend""", text):
        return content
    wanted = {**config, "repos": [*(config.get("repos") or []), *_parsed(entry.encode())]}
    extended = _as_json(content, wanted) if text.lstrip().startswith("{") else _into_repos(content, entry)
    return extended if extended and _parsed(extended) == wanted else None


def repinned(content: bytes, old: Source | None, new: Source) -> bytes:
    """Change the address and the commit of memtend's entry in a pre-commit config, and nothing else."""
    if old is None:
        return content
    url = re.escape(old.url)
    pin = rf"""(repo["']?: *)["']?{url}["']?(,?(?:\s|#.*)+["']?rev["']?: *)["']?[\w./-]+["']?"""
    quoted_url, quoted_rev = (json.dumps(each, ensure_ascii=False) for each in new)
    text = content.decode(errors="surrogateescape")
    changed = re.sub(pin, lambda match: f"{match[1]}{quoted_url}{match[2]}{quoted_rev}", text)
    return content if old == new else changed.encode(errors="surrogateescape")


def _pre_commit_entry(source: Source | None) -> str:
    if source is not None:
        url, rev = (json.dumps(each, ensure_ascii=False) for each in source)
        return f"- repo: {url}\n  rev: {rev}\n  hooks:\n    - id: memtend\n    - id: memtend-push\n"
    options = ("name: memtend", "entry: memtend hook pre-commit", "language: system", "always_run: true")
    more = ("pass_filenames: false", "verbose: true", "stages: [pre-commit, pre-merge-commit]")
    return "- repo: local\n  hooks:\n    - id: memtend\n" + "".join(
        f"      {each}\n" for each in (*options, *more)
    )


def _into_repos(content: bytes, entry: str) -> bytes | None:
    text = content.decode(errors="surrogateescape")
    repos = re.search(
        r"(?m)^\ufeff?repos: *(\[ *\])?.*\n?((?:(?:[ #-].*|\r?)(?:\n|\Z))*?)(?=(?:(?:#.*|\r?)\n)*(?:\w|\Z))",
        text,
    )
    if repos is None:
        return None
    indent = re.search(r"(?m)^( *)- ", repos[2])
    before = text[: repos.start(1)] + text[repos.end(1) : repos.end()] if repos[1] else text[: repos.end()]
    lines = _indented(entry, indent[1] if indent else "  ")
    added = (lines if before.endswith("\n") else f"\n{lines}").replace("\n", _newline(content))
    return (before + added + text[repos.end() :]).encode(errors="surrogateescape")


def _appended(content: bytes | None, text: str) -> bytes:
    if not (content and text):
        return content or text.encode()
    gap = "\n" if content.endswith(b"\n") else "\n\n"
    return content + (gap + text).replace("\n", _newline(content)).encode()


def _as_json(content: bytes, wanted: Any) -> bytes | None:
    try:
        return rewritten(content.decode(), wanted).encode()
    except ValueError:
        return None


def _parsed(content: bytes) -> Any:
    import yaml

    try:
        return load_yaml(decode(content)).value
    except YamlError:
        # pre-commit allows anchors, which memtend's own reader refuses.
        try:
            return yaml.safe_load(content)
        except yaml.YAMLError:
            return None
    except UnicodeDecodeError:
        return None


def _indented(text: str, indent: str) -> str:
    return "".join(indent + line for line in text.splitlines(keepends=True))


def _newline(content: bytes) -> str:
    return "\r\n" if b"\r\n" in content else "\n"
