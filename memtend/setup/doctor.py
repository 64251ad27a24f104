"""Proves that a clone's gates work, by trying them in a throw-away copy."""

import json
import os
import posixpath
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from memtend.config.settings import CONFIG_PATH
from memtend.engine.checker import Checker
from memtend.git.git import Attempt
from memtend.git.snapshot import join
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.wording import listed
from memtend.parse.paths import is_note
from memtend.repo.collections import paths_held_by
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version
from memtend.setup import merge_driver
from memtend.setup.agent_doctor import AgentDoctor
from memtend.setup.trial_copy import Files, TrialCopy, Verdict
from memtend.setup.upgrade import about_auto_sync

_EPISODE = {"date": "2026-01-01", "agent": "memtend", "kind": "gotcha", "context": "doctor", "learning": "A"}


def examine(checker: Checker, working: Workspace | None = None) -> list[Verdict]:
    """Try every gate. `working` is the repo that is linked to this memory, if the doctor was called there."""
    workspace = checker.workspace
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo, so it has no gates. Run `git init` first.")
    version = checker.worktree()
    with TemporaryDirectory(prefix="memtend-", ignore_cleanup_errors=True) as scratch:
        copy = TrialCopy(version, Path(scratch))
        doctor = _Doctor(version, copy)
        verdicts = [*doctor.git_gates(), *_unchecked_collections(version), doctor.public_remote()]
        agents = AgentDoctor(version, copy, doctor.planted_fact)
        verdicts += agents.in_the_memory()
        if working:
            verdicts += agents.in_a_linked_repo(working.root)
    return [*verdicts, _own_remote(checker, version), *_about_syncing(version)]


class _Doctor:
    def __init__(self, version: Version, copy: TrialCopy) -> None:
        self._version, self._config, self._copy = version, version.config, copy
        self._folder = _checked_folder(version)
        words = " ".join(f"probe{secrets.token_hex(3)}" for _ in range(3))
        self.planted_fact = "" if self._folder is None else words

    def git_gates(self) -> Iterator[Verdict]:
        if self._folder is None:
            yield Verdict(
                "config", False, f"no new note would be checked. Widen `include` in `{CONFIG_PATH}`."
            )
            return
        copy, config, here = self._copy, self._config, partial(join, self._folder)
        fact, linking = here("memtend-doctor.md"), here("memtend-doctor-1.md")
        before = {fact: f"- {self.planted_fact}\n"}
        faults = {
            "broken-reference": (linking, "[A link](memtend-doctor-gone.md)\n"),
            "credential": (here("memtend-doctor-2.md"), f"ghp_{secrets.token_hex(18)}\n"),
            "syntax": (here("memtend-doctor-3.md"), "<<<<<<< a\nA\n=======\nB\n>>>>>>> b\n"),
        }
        if config.includes(here(".env")):
            faults["private-file"] = (here(".env"), "A=1\n")
        for log in (*self._version.files, here("episodes-doctor.jsonl")):
            if config.is_append_only(log) and config.includes(log) and not is_note(log):
                before[log], faults["append-only"] = f"{json.dumps(_EPISODE)}\n", (log, "")
                break
        # A merge is blamed only for what neither side had: here, one links to what the other deletes.
        linked = here("memtend-doctor-linked.md")
        clash = {"broken-reference": (linking, "[A link](memtend-doctor-linked.md)\n")}
        copy.start(before | {linked: "A note\n"})
        yield self._try("commit", copy.commit, faults)
        yield self._try("merge", partial(copy.merge, deleting=linked), clash)
        yield self._try("push", copy.push, faults)
        copy.restart()

    def public_remote(self) -> Verdict:
        if self._config.visibility == "any":
            return Verdict("public remote", None, "the config has `visibility: any`.")
        if "error public-repo:" in self._copy.push_to_a_public_remote().output:
            return Verdict("public remote", True, "refused a push to one.")
        remedy = self._remedy(["public-repo"], has_run=False)
        return Verdict("public remote", False, f"did not refuse a push to one. {remedy}")

    def _try(
        self, gate: str, attempt: Callable[[Files], Attempt], faults: dict[str, tuple[str, str]]
    ) -> Verdict:
        """Put a harmless change through a gate, and then one with a faulty file for each of some rules."""
        harmless = attempt({})
        if not harmless.passed:
            lines = harmless.output.splitlines()
            said = [line for line in lines if line.strip() and not line.startswith("skipped ")]
            account = "\n  ".join(["refuses even a harmless change. Mend what it says:", *said[:8]])
            return Verdict(gate, False, account)
        faulty = attempt(dict(faults.values()))
        if missed := [rule for rule in faults if faulty.passed or f"error {rule}:" not in faulty.output]:
            remedy = self._remedy(missed, has_run=len(missed) < len(faults))
            return Verdict(gate, False, f"did not refuse {listed(missed)}. {remedy}")
        return Verdict(gate, True, f"refused {listed(list(faults))}, and let a harmless change through.")

    def _remedy(self, missed: list[str], *, has_run: bool) -> str:
        if weakened := [rule for rule in missed if self._config.severities.get(rule, "error") != "error"]:
            return f"Take {listed(weakened)} out of `rules` in `{CONFIG_PATH}`."
        if "memtend" in os.environ.get("SKIP", ""):
            return "Take memtend out of the `SKIP` variable."
        if has_run:
            return "Use the hook id `memtend` in `.pre-commit-config.yaml`: it runs every rule."
        return "Run `memtend install-hooks`."


def _checked_folder(version: Version) -> str | None:
    """Return a folder in which a new note would count as memory."""
    for folder in dict.fromkeys(["", *map(posixpath.dirname, version.files)]):
        note = join(folder, "memtend-doctor.md")
        if version.config.includes(note) and version.role(note) in MEMORY:
            return folder
    return None


def _unchecked_collections(version: Version) -> Iterator[Verdict]:
    held = {collection.name: paths_held_by(version, collection) for collection in version.config.collections}
    if names := [
        name for name, paths in held.items() if paths and not any(map(version.config.includes, paths))
    ]:
        yield Verdict("config", False, f"no file of {listed(names)} is checked. Mend `include` or `exclude`.")


def _own_remote(checker: Checker, version: Version) -> Verdict:
    result = checker._replace(select=("public-repo",)).check(version.snapshot)
    if result.findings:
        return Verdict("your remote", False, f"{result.findings[0].message}. {result.findings[0].remedy}")
    if reasons := [reason for rule, reason in result.skipped if rule == "public-repo"]:
        return Verdict("your remote", None, f"{reasons[0]}.")
    return Verdict("your remote", True, "strangers cannot read it.")


def _about_syncing(version: Version) -> Iterator[Verdict]:
    if not merge_driver.is_registered(version.workspace):
        yield Verdict("merge driver", None, "a plain `git pull` can conflict. Run `memtend install-hooks`.")
    for suggestion in about_auto_sync(version):
        yield Verdict("sync", None, f"it is by hand. {suggestion}")
