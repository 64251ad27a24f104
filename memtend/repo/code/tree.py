"""One version of the code, which can be asked whether it has what a fact names."""

import re
from contextlib import suppress
from fnmatch import translate
from functools import cache, cached_property
from typing import NamedTuple

from memtend.git.git import Git
from memtend.git.snapshot import Snapshot
from memtend.model.errors import UnreadableError
from memtend.model.regex import regex
from memtend.parse.claims import Claim
from memtend.parse.manifests import MANIFESTS, declared_in, package_name
from memtend.parse.paths import NOTE_SUFFIXES

_NOT_CODE = (*NOTE_SUFFIXES, ".jsonl", ".log", ".lock", "-lock.json", "-lock.yaml", ".sum")
_AGENTS_FOLDERS = (".claude/", ".serena/", ".cursor/", ".codex/", ".gemini/", ".memtend/")
ONLY_CODE = (
    *(f":(exclude,icase)*{suffix}" for suffix in _NOT_CODE),
    *(f":(exclude)*{folder}*" for folder in _AGENTS_FOLDERS),
)
"""Pathspecs without the notes, which would vouch for themselves, agents' settings and what tools generate."""

_KEYWORDS = "def|fn|func?|function|class|struct|enum|interface|type|trait|protocol|object|const|let|va[lr]"
_DEFINITION = (
    rf"(^|[^[:alnum:]_])({_KEYWORDS}) +NAME([^[:alnum:]_]|$)"
    r"|^[[:space:]]*(export +)?[\"']?NAME[\"']? *[:=]"
    r"|^[^=.]*[ *]NAME\([^;]*(\{|=>.*) *$"
)
"""After a keyword, as a key or a variable, or as a method with its body."""
_MANIFEST = regex("|".join(map(translate, MANIFESTS)))
_SEARCHES_BEFORE_READING = 20
_MOST_FILES_READ = 3000
_MOST_BYTES_READ = 2**17


class _Declared(NamedTuple):
    """What the manifests declare."""

    claims: set[Claim]
    is_whole: bool
    """All of them could be read."""


class CodeTree:
    def __init__(self, git: Git, snapshot: Snapshot) -> None:
        self._git, self._snapshot = git, snapshot
        self._searches = 0
        self.has = cache(self._has)

    def _has(self, claim: Claim) -> bool:
        """Tell whether the code has it. A path may end a longer one, and a version begin a longer one."""
        if claim.kind == "path":
            return f"/{claim.name}/" in self._paths
        if claim.kind == "name":
            return self._has_word(claim.name)
        if claim.kind == "version":
            return any(_agree(claim.version, version) for version in self.versions_of(claim))
        return claim in self._declared.claims

    def defines(self, claim: Claim) -> bool:
        """Like `has`, but not for a library's name. That stays what it is when the code stops using it."""
        if not self.has(claim):
            return False
        return claim.kind != "name" or self._search(_DEFINITION.replace("NAME", claim.name), "-E")

    def may_have(self, claim: Claim) -> bool:
        """Like `has`, but true too wherever there is a doubt."""
        if claim.kind == "name":
            return f"/{claim.name}." in self._paths or f"/{claim.name}/" in self._paths or self.has(claim)
        if claim.kind == "path":
            return self.has(claim)
        return self.has(claim) or not self._declared.is_whole or "" in self.versions_of(claim)

    def versions_of(self, claim: Claim) -> list[str]:
        return self._versions.get(package_name(claim.name), []) if claim.kind == "version" else []

    def _has_word(self, word: str) -> bool:
        self._searches += 1
        if self._searches > _SEARCHES_BEFORE_READING and word.encode() in self._common_words:
            return True
        return self._search(word, "--word-regexp", "--fixed-strings")

    def _search(self, pattern: str, *options: str) -> bool:
        is_commit = self._snapshot.source == "commit"
        search = ("-e", pattern, self._snapshot.tips[0]) if is_commit else ("--untracked", "-e", pattern)
        options = ("--quiet", "-I", "--no-recurse-submodules", *options)
        return self._git.answer("grep", *options, *search, "--", *ONLY_CODE) is not None

    @cached_property
    def _common_words(self) -> set[bytes]:
        """Some of the code's words. For many names, one reading is quicker than a search for each."""
        words: set[bytes] = set()
        files = [path for path in self._snapshot.nodes if not path.lower().endswith(_NOT_CODE)]
        files = [path for path in files if not any(folder in path for folder in _AGENTS_FOLDERS)]
        for path in filter(self._snapshot.is_file, files[:_MOST_FILES_READ]):
            with suppress(UnreadableError):
                content = self._snapshot.read(path)
                if len(content) <= _MOST_BYTES_READ and b"\0" not in content:
                    words.update(re.findall(rb"\w+", content))
        return words

    @cached_property
    def _paths(self) -> str:
        return "".join(f"/{path}/\0" for path in self._snapshot.nodes)

    @cached_property
    def _versions(self) -> dict[str, list[str]]:
        versions: dict[str, list[str]] = {}
        for kind, name, version in sorted(self._declared.claims):
            if kind == "version":
                versions.setdefault(name, []).append(version)
        return versions

    @cached_property
    def _declared(self) -> _Declared:
        declared, is_whole = set[Claim](), True
        for path in self._snapshot.nodes:
            is_own = _MANIFEST.match(path.rpartition("/")[2]) and "node_modules/" not in path
            if is_own and self._snapshot.is_file(path):
                try:
                    declared.update(
                        declared_in(path, self._snapshot.read(path).decode("utf-8-sig", "replace"))
                    )
                except (UnreadableError, ValueError, RecursionError):
                    is_whole = False
        return _Declared(declared, is_whole)


def _agree(stated: str, declared: str) -> bool:
    """Tell whether a version is, or begins with, the stated one. `4.2` is `4.2.0`."""
    return bool(declared) and f"{declared}.0.0.".startswith(f"{stated}.")
