"""memtend's entry in a repo's pre-commit config."""

import re
from pathlib import Path
from typing import Any

from memtend.setup.source import Source
from memtend.setup.yaml_editing import edited

PRE_COMMIT_PATH = ".pre-commit-config.yaml"

_COMMIT_HOOK_ID = r"memtend(?:-(?:references|episodes|fields|budgets|secrets))?"
_OWN_ENTRY = r"\bmemtend (?:hook pre-commit|check)\b"
_NEW_CONFIG = b"default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]\nrepos:\n"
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


def with_memtend(content: bytes | None, source: Source | None) -> bytes | None:
    """Add memtend's hooks to a config that has none. Return None if it cannot be added to."""
    entry: dict[str, Any] = {"repo": "local", "hooks": [_LOCAL_HOOK]}
    if source is not None:
        entry = {"repo": source.url, "rev": source.rev, "hooks": [{"id": "memtend"}, {"id": "memtend-push"}]}

    def add(config: Any) -> None:
        repos = config.get("repos") or []
        ids = [str(hook["id"]) for repo in repos for hook in repo.get("hooks") or ()]
        if not any(name.startswith("memtend") for name in ids):
            repos.append(entry)
            config["repos"] = repos

    return edited(content if content and content.strip() else _NEW_CONFIG, add)


def repinned(content: bytes, old: Source, new: Source) -> bytes:
    """Change the address and the commit of memtend's entry, and nothing else."""

    def repin(config: Any) -> None:
        for repo in config["repos"]:
            if repo["repo"] == old.url:
                repo["repo"], repo["rev"] = new

    return edited(content, repin) or content


def runs_memtend(root: Path, stage: str) -> bool:
    for config, repo, hook in _hooks(root):
        if repo["repo"] == "local":
            is_memtend = re.search(_OWN_ENTRY, str(hook.get("entry")))
            stages = hook.get("stages") or config.get("default_stages")
        else:
            is_memtend, stages = re.fullmatch(_COMMIT_HOOK_ID, str(hook["id"])), hook.get("stages")
        if is_memtend and (not stages or stage in stages or stage.removeprefix("pre-") in stages):
            return True
    return False


def other_hook_ids(root: Path) -> list[str]:
    hooks = (hook for _, _, hook in _hooks(root))
    return [str(hook["id"]) for hook in hooks if "memtend" not in f"{hook['id']} {hook.get('entry')}"]


def _hooks(root: Path) -> list[tuple[Any, Any, Any]]:
    """Return each hook after its config and its repo, or none if the config cannot be read."""
    import yaml

    try:
        config = yaml.safe_load((root / PRE_COMMIT_PATH).read_bytes())
        hooks = [(config, repo, hook) for repo in config["repos"] for hook in repo["hooks"]]
        return [(config, repo, hook) for config, repo, hook in hooks if repo["repo"] and hook["id"]]
    except (OSError, yaml.YAMLError, TypeError, KeyError, AttributeError):
        return []
