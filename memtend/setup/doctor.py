"""Proves that a clone's gates work, by trying to get faults past them in a throw-away copy."""

import json
import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from memtend.checks import public_repo
from memtend.config.settings import CONFIG_PATH
from memtend.edit.writing import read_file
from memtend.engine.checker import Checker
from memtend.git.git import Attempt
from memtend.git.snapshot import join
from memtend.git.workspace import Workspace
from memtend.model.errors import UsageError
from memtend.model.wording import listed
from memtend.parse.paths import is_note
from memtend.repo.collections import held_by
from memtend.repo.version import Version
from memtend.setup.choices import RECORD_PATH, Record, read_record
from memtend.setup.doctor_of_agents import AgentsDoctor
from memtend.setup.hook_commands import EQUIP_PATH
from memtend.setup.trial_copy import TrialCopy, Verdict

__all__ = ["Verdict", "examine"]

_INSTALL = "Run `memtend install-hooks`."
_EPISODE = {
    "date": "2026-01-01",
    "agent": "memtend",
    "kind": "gotcha",
    "context": "doctor",
    "learning": "A probe",
}


def examine(checker: Checker, working: Workspace | None = None) -> list[Verdict]:
    """`working` is the repo that is linked to this memory, if the doctor was called there."""
    workspace = checker.workspace
    if workspace.git is None:
        raise UsageError(f"{workspace.root} is not in a git repo, so it has no gates. Run `git init` first.")
    version, stored = checker.worktree(), read_file(workspace.root, RECORD_PATH)
    record = None if stored is None else read_record(stored)
    with TemporaryDirectory(prefix="memtend-", ignore_cleanup_errors=True) as scratch:
        copy = TrialCopy(version, Path(scratch), os.environ)
        gates = list(Doctor(version, copy).verdicts())
        gates += AgentsDoctor(version, copy, record).verdicts(working)
    return [
        *gates,
        _own_remotes(checker, version),
        *_workflows(version, record),
        *_fresh_clone(version, record),
    ]


class Doctor:
    def __init__(self, version: Version, copy: TrialCopy) -> None:
        self._version, self._copy = version, copy

    def verdicts(self) -> Iterator[Verdict]:
        folder = self._copy.checked_folder()
        if folder is None:
            yield Verdict(
                "config", False, f"no new note would be checked. Widen `include` in `{CONFIG_PATH}`."
            )
        else:
            yield from self._git_gates(folder)
        config = self._version.config
        held = {each.name: held_by(self._version, each) for each in config.collections}
        if hidden := [name for name, paths in held.items() if paths and not any(map(config.includes, paths))]:
            yield Verdict(
                "config", False, f"no file of {listed(hidden)} is checked. Mend `include` or `exclude`."
            )
        yield self._public_remote()

    def _git_gates(self, folder: str) -> Iterator[Verdict]:
        copy, config = self._copy, self._version.config
        logs = (path for path in self._version.files if config.is_append_only(path) and not is_note(path))
        log = next(logs, join(folder, "episodes-doctor.jsonl"))
        has_log = config.is_append_only(log) and config.includes(log)
        before = {log: f"{json.dumps(_EPISODE)}\n"} if has_log else {}
        note, linked = (join(folder, f"memtend-doctor{end}.md") for end in ("", "-linked"))
        copy.start({**before, linked: "A note\n"})
        faults = {
            "broken-reference": {note: "[A link](memtend-doctor-gone.md)\n"},
            "credential": {join(folder, "memtend-doctor-2.md"): f"ghp_{secrets.token_hex(18)}\n"},
            "syntax": {join(folder, "memtend-doctor-3.md"): "<<<<<<< a\nA\n=======\nB\n>>>>>>> b\n"},
        }
        if config.includes(join(folder, ".env")):
            faults["private-file"] = {join(folder, ".env"): "A=1\n"}
        if has_log:
            faults["append-only"] = {log: ""}
        planted = {path: text for files in faults.values() for path, text in files.items()}
        # A merge is blamed only for what neither side had: here, one links to what the other deletes.
        clashing = {note: "[A link](memtend-doctor-linked.md)\n"}
        trials: dict[str, tuple[Callable[[Mapping[str, str]], Attempt], Mapping[str, str], list[str]]] = {
            "commit": (copy.commit, planted, list(faults)),
            "merge": (partial(copy.merge, deleting=linked), clashing, ["broken-reference"]),
            "push": (copy.push, planted, list(faults)),
        }
        for gate, (attempt, files, rules) in trials.items():
            harmless = attempt({})
            yield self._judged(gate, attempt(files), rules) if harmless.passed else _stuck(gate, harmless)

    def _judged(self, gate: str, attempt: Attempt, rules: list[str]) -> Verdict:
        missed = [rule for rule in rules if attempt.passed or f"error {rule}:" not in attempt.output]
        if not missed:
            return Verdict(gate, True, f"refused {listed(rules)}, and let a harmless change through.")
        severities = self._version.config.severities
        remedy = _INSTALL
        if weakened := [rule for rule in missed if severities.get(rule, "error") != "error"]:
            remedy = f"Take {listed(weakened)} out of `rules` in `{CONFIG_PATH}`."
        elif self._copy.is_skipped:
            remedy = "Take memtend out of the `SKIP` variable."
        elif len(missed) < len(rules):
            remedy = "Use the hook id `memtend` in `.pre-commit-config.yaml`: it runs every rule."
        return Verdict(gate, False, f"did not refuse {listed(missed)}. {remedy}")

    def _public_remote(self) -> Verdict:
        config = self._version.config
        if config.visibility == "any":
            return Verdict("public remote", None, "the config has `visibility: any`.")
        if "error public-repo:" in self._copy.push_to_a_public_remote().output:
            return Verdict("public remote", True, "refused a push to one.")
        is_weakened = config.severities.get("public-repo", "error") != "error"
        remedy = f"Take `public-repo` out of `rules` in `{CONFIG_PATH}`." if is_weakened else _INSTALL
        return Verdict("public remote", False, f"did not refuse a push to one. {remedy}")


def _stuck(gate: str, attempt: Attempt) -> Verdict:
    said = [line for line in attempt.output.splitlines() if line.strip() and not line.startswith("skipped ")]
    return Verdict(
        gate, False, "\n  ".join(["refuses even a harmless change. Mend what it says:", *said[:8]])
    )


def _own_remotes(checker: Checker, version: Version) -> Verdict:
    result = checker._replace(select=(public_repo.RULE.id,)).check(version.snapshot)
    if result.findings:
        return Verdict("your remote", False, f"{result.findings[0].message}. {result.findings[0].remedy}")
    reasons = [f"{reason}." for rule, reason in result.skipped if rule == public_repo.RULE.id]
    return (
        Verdict("your remote", None, reasons[0])
        if reasons
        else Verdict("your remote", True, "strangers cannot read it.")
    )


def _workflows(version: Version, record: Record | None) -> Iterator[Verdict]:
    if record and record.choices.actions and record.choices.source:
        wanted = [path for path in record.files if path.startswith(".github/workflows/")]
        if missing := [path for path in wanted if path not in version.snapshot.nodes]:
            yield Verdict(
                "workflows", None, f"{listed(missing)} was deleted. `git log -- .github` shows when."
            )
        elif record.choices.source.is_reachable:
            yield Verdict("workflows", None, "only GitHub can run them. Look at the repo's Actions tab.")
        else:
            remedy = "Run `memtend upgrade --source URL --rev COMMIT`."
            yield Verdict("workflows", None, f"GitHub cannot reach {record.choices.source.url}. {remedy}")


def _fresh_clone(version: Version, record: Record | None) -> Iterator[Verdict]:
    """Whether a sandbox can fetch the source is known only there, so only what is surely amiss is told."""
    if record is None or not record.hooks:
        return
    if record.choices.source is None or EQUIP_PATH not in version.snapshot.nodes:
        remedy = "Run `memtend upgrade --source URL --rev COMMIT`."
        yield Verdict("fresh clone", None, f"without `{EQUIP_PATH}`, it cannot install memtend. {remedy}")
