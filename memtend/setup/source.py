"""Where a repo's pre-commit config and workflows fetch memtend from."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from memtend.git.address import parse_address
from memtend.git.git import Git
from memtend.model.errors import UsageError
from memtend.model.wording import quoted

_NOT_ON_THE_INTERNET = (
    r"[^.]+|.*\.(?:local|lan|internal|home\.arpa|localhost)"
    r"|(?:127|10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+"
)


class Source(NamedTuple):
    url: str
    rev: str

    @property
    def action(self) -> str | None:
        """What follows `uses:`, if this is a repo on github.com."""
        host, _, path = (*parse_address(self.url).identity, "", "")[:3]
        is_on_github = host in ("github.com", "ssh.github.com") and re.fullmatch(r"[\w.-]+/[\w.-]+", path)
        return f"{path}@{self.rev}" if is_on_github else None

    @property
    def is_reachable(self) -> bool:
        """Tell whether one of GitHub's runners could fetch it."""
        address = parse_address(self.url)
        return bool(self.action) or (
            address.kind == "web" and not re.fullmatch(_NOT_ON_THE_INTERNET, address.host.lower())
        )


def source_from(url: str | None, rev: str | None, environment: Mapping[str, str]) -> Source | None:
    """What is not given comes from this installation. None if that does not know where it came from."""
    installed_url, installed_rev = _installed_from()
    if url is None or url == installed_url:
        url, rev = installed_url, rev or installed_rev
    if not url:
        if rev:
            raise UsageError("this memtend does not know where it came from, so `--rev` needs `--source`.")
        return None
    address = parse_address(url)
    if address.kind == "local":
        folder = _folder(url)
        git = Git(folder, environment)
        commit = (
            git.commit_id(rev or "HEAD") if (folder / ".git").exists() or (folder / "HEAD").exists() else None
        )
        if commit is None and rev is None and url == installed_url:
            return None
        url, rev = str(folder), commit or rev
    else:
        url = address.shown
    if not rev:
        raise UsageError(f"say with `--rev` which commit of {quoted(url)} to pin.")
    if not re.fullmatch(r"\w[\w./-]*", rev, re.ASCII) or not url.isprintable() or "${{" in url:
        raise UsageError("`--source` takes a git URL or a folder, and `--rev` a commit.")
    return Source(url, rev)


def _installed_from() -> tuple[str | None, str | None]:
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        origin = json.loads(distribution("memtend").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None, None
    if "archive_info" in origin:
        return None, None
    return origin.get("url"), origin.get("vcs_info", {}).get("commit_id")


def _folder(url: str) -> Path:
    from urllib.request import url2pathname

    return Path(url2pathname(urlsplit(url).path) if url.startswith("file://") else url).expanduser().resolve()
