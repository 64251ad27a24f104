"""Adds to the owner's config files. What was there stays, comments too."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import Any

from memtend.edit.saved_text import SavedText
from memtend.model.errors import RefusedError
from memtend.model.finding import Splice
from memtend.parse.strict_yaml import YamlError, load_yaml
from memtend.parse.text import decode
from memtend.setup.source import Source
from memtend.setup.yaml_editing import edited

PRE_COMMIT_PATH = ".pre-commit-config.yaml"

_NEW_PRE_COMMIT = b"default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]\nrepos:\n"
_LOCAL_HOOK = {
    "id": "memtend",
    "name": "memtend",
    "entry": "memtend hook pre-commit",
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "verbose": True,
    "stages": ["pre-commit", "pre-merge-commit"],
}


def with_lines(content: bytes | None, title: str, lines: Iterable[str]) -> bytes:
    present = set(map(str.strip, decode(content or b"", "replace").split("\n")))
    missing = [line for line in dict.fromkeys(lines) if line not in present]
    return _appended(content, [f"# {title}", *missing] if missing else [])


def with_missing_keys(content: bytes | None, config: str) -> tuple[bytes, list[str]]:
    """Return memtend's config with the sections that it lacked, and the names of those that it had."""
    if content is None:
        return config.encode(), []
    own, (kits, places) = load_yaml(decode(content)).value or {}, load_yaml(config)
    missing = {key: value for key, value in kits.items() if key not in own}
    # The kit's sections come as text, so that each keeps the comment above it.
    lines = config.splitlines()
    starts = [places[(key,)] - 1 for key in kits]
    starts = [
        start - sum(1 for _ in takewhile(lambda line: line.startswith("#"), reversed(lines[:start])))
        for start in starts
    ]
    sections = (
        lines[start:end]
        for key, start, end in zip(kits, starts, [*starts[1:], None], strict=True)
        if key in missing
    )
    extended = _appended(content, [line for section in sections for line in section])
    differing = [key for key in kits if key in own and own[key] != kits[key]]
    with suppress(YamlError):
        if load_yaml(decode(extended)).value == own | missing:
            return extended, differing
    if merged := edited(content, lambda document: document.update(missing)):
        return merged, differing
    raise RefusedError(
        "`.memtend.yaml` is written in a way that cannot be added to. Give each key its own line."
    )


def with_pre_commit_hooks(content: bytes | None, source: Source | None) -> bytes | None:
    """Return None if the file is written in a way that cannot be added to."""
    entry: dict[str, Any] = {"repo": "local", "hooks": [_LOCAL_HOOK]}
    if source is not None:
        entry = {"repo": source.url, "rev": source.rev, "hooks": [{"id": "memtend"}, {"id": "memtend-push"}]}

    def add(config: Any) -> None:
        repos = config.get("repos") or []
        if not any(
            str(hook["id"]).startswith("memtend") for repo in repos for hook in repo.get("hooks") or ()
        ):
            repos.append(entry)
            config["repos"] = repos

    return edited(content if content and content.strip() else _NEW_PRE_COMMIT, add)


def repinned(content: bytes, old: Source | None, new: Source) -> bytes:
    """Change the address and the commit of memtend's entry in a pre-commit config, and nothing else."""

    def repin(config: Any) -> None:
        for repo in (each for each in config["repos"] if old and each["repo"] == old.url):
            repo["repo"], repo["rev"] = new

    return content if old in (None, new) else edited(content, repin) or content


def _appended(content: bytes | None, lines: list[str]) -> bytes:
    saved = SavedText.of(content or b"")
    gap = [""] * bool(saved.lines and lines)
    return saved.edited([Splice(len(saved.lines) + 1, 0, (*gap, *lines))]).encoded()
