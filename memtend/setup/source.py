"""Where a repo's pre-commit config and workflows fetch memtend from."""

import json
import os
import re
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
        """Whether one of GitHub's runners could fetch it."""
        address = parse_address(self.url)
        return bool(self.action) or (
            address.kind == "web" and not re.fullmatch(_NOT_ON_THE_INTERNET, address.host.lower())
        )


def next_source(was: Source | None, url: str | None, rev: str | None) -> Source | None:
    """Return what to pin a repo to, or None if that is neither given nor known to this installation."""
    if was and rev and not url:
        url = was.url
    source = _completed(url, rev)
    # An installation from a local clone does not replace an address that everyone can reach.
    if source and was and was.is_reachable and not (source.is_reachable or url):
        raise UsageError(
            f"the repo is pinned to {was.url}. Say with `--rev` which of its commits this memtend is."
        )
    return source


def _completed(url: str | None, rev: str | None) -> Source | None:
    """Take what is not given from this installation."""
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
        is_repo = (folder / ".git").exists() or (folder / "HEAD").exists()
        commit = Git(folder, os.environ).commit_id(rev or "HEAD") if is_repo else None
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
    """Return the address and the commit that pip has on record for this installation."""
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
