"""Facts that a change took out of a note by accident.

An agent writes where it meant to append, or settles a merge by taking one side. The note still looks sound.

It is an error when a merge drops what one side wrote or undoes its retraction, when a placeholder replaces
facts, and when a signed fact leaves a note that the config names. It is a warning when a signed fact leaves
another note, most of a note goes, or all of its front matter does. A fact is not lost if it was moved or
struck through, or if an edit kept two thirds of its words. Condensing a fact further counts as losing it.

Remedy: `memtend check --fix` puts the facts back. To reword one, use `memtend remember --supersedes`. If the
removal was meant, run `memtend forget PATH --lost --reason TEXT` and commit its record.

Bad, where the entry was `- The nightly export needs the VPN`:

    [... remaining sections unchanged ...]

Good:

    - ~~The nightly export needs the VPN~~ (retracted 2026-06-01: the VPN is gone)
"""

import posixpath
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.engine.check import Check
from memtend.engine.former_terms import released_files
from memtend.engine.rule import Problem, Rule
from memtend.migrations import first_id
from memtend.model.fact import Fact
from memtend.model.finding import Severity, Skipped, Splice, Unset
from memtend.model.regex import regex
from memtend.model.wording import counted, excerpt, listed
from memtend.parse.file_kinds import format_of, is_entry_file, is_log, is_working_document
from memtend.parse.front_matter import FrontMatter
from memtend.parse.text import digest
from memtend.repo.edits import edited_file
from memtend.repo.indexes import is_index
from memtend.repo.log import log_of
from memtend.repo.losses import Loss, Revival, is_guarded, losses_since, merges_in, revivals, spans_commits
from memtend.repo.restoring import facts_restored
from memtend.repo.version import Version

_QUOTED = 3
_MOST_STEPS = 50
_THE_KIT = "memtend"
"""The kit signs a new note's front matter so. That signs none of the facts that come later."""

# What a model writes in place of the text that it did not care to repeat.
_REST = (
    r"(?:the |all )?(?:rest|remainder|remaining|existing|previous|prior|earlier|original|old(?:er)?|other"
    r"|everything(?: else)?|unchanged)"
)
_OF_THE_FILE = (
    r"(?: (?:of|the|this|\d+|files?|documents?|notes?|memor(?:y|ies)|contents?|text|sections?|entries|items"
    r"|lines|facts|rules|list|rows|parts?|above|below|instructions|code|information|bullets))"
)
_IS_THE_SAME = (
    r"(?:[ :,—–-]+(?:is|are|was|remains?|stays?|left|kept|goes|go|continues?|exactly|the|all))*"
    r"[ :,—–-]+(?:unchanged|same|as (?:before|is|it was|they [wa]e?re|above)|omitted|preserved|retained|kept"
    r"|intact|truncated|here|not (?:shown|changed)|elided|unmodified)(?: as (?:before|above))?"
    r"(?: for brevity| here| below| above| from [\w ]{1,24})?"
)
_PLACEHOLDER = regex(
    rf"(?i){_REST}{_OF_THE_FILE}*{_IS_THE_SAME}"
    rf"|(?:keep|retain|preserve) {_REST}{_OF_THE_FILE}+(?:{_IS_THE_SAME})?"
    r"|(?:(?:content|sections?|entries|\d+ (?:more )?(?:lines|entries|items)) )?"
    r"(?:omitted|truncated|snipped)(?: for brevity| \d+ (?:lines|chars|characters))?"
    r"|same as before|no (?:other )?changes (?:below|above|to the rest)"
    r"|(?:이하|나머지|기존|이전|그 ?외)[가-힣 ]{0,12}"
    r"(?:동일|생략|유지|그대로|같[음다습]|변경 ?없)[가-힣 ]{0,6}|중략|생략"
    r"|(?:以下|以降|残り|既存|以前|その他|他の)[\w、]{0,12}(?:同じ|同様|略|そのまま|変更(?:なし|ありません|無し)|維持)\w{0,4}|中略|省略"
    r"|(?:其[余他餘它]|以下|原有|[现現]有|之前|剩[余餘]|保[留持]原有)\w{0,10}(?:不[变變]|省略|略|同[上前]|保留|[内內]容)"
)
_ONLY_NAMES_THE_REST = regex(
    rf"(?i){_REST}{_OF_THE_FILE}+|\d+ more{_OF_THE_FILE}|unchanged|기존 내용|既存の内容"
)
_FRAME = " \t\n-+*_>#/<!()[]（）【】「」.。…⋯・`"
_LONGEST = 100


class _Verdict(NamedTuple):
    severity: Severity
    message: str


def find(check: Check) -> Iterator[Problem | Skipped]:
    version, previous = check.version, check.previous
    if version.workspace.git is None or check.is_a_commit_without_a_base:
        yield Unset(RULE.id, "there is no earlier version to compare with")
        return
    for earlier in previous:
        guarded = (path for path in version.changed_since(earlier) if is_guarded(earlier, path))
        if unread := [path for path in guarded if not edited_file(version, earlier, path).is_readable]:
            yield Skipped(RULE.id, f"{listed(unread, limit=3)}: one version cannot be read")
    merges = merges_in(version, previous)
    problems = []
    for loss in losses_since(version, previous, merges):
        if verdict := _verdict(check, loss):
            problems.append(_lost(check, loss, verdict))
    revived = {revival.live: revival for merge in merges for revival in revivals(merge, version)}
    problems += [_revived(check, revival) for revival in revived.values()]
    problems += _wiped_front_matter(version, previous)
    # `append-only` still has the logs that this change takes out of its care.
    logs = {path for released in released_files(check) for path in released.paths} if problems else set()
    for problem in problems:
        if problem.path not in logs and check.covers(problem.path):
            yield problem


def _wiped_front_matter(version: Version, previous: Sequence[Version]) -> Iterator[Problem]:
    """Yield the notes that had a description, and now have no field with a value."""

    def fields(side: Version, path: str) -> list[str]:
        matter = side.document(path).note.front_matter if side.has_file(path) else FrontMatter()
        return ["unreadable"] if matter.flaw else [key for key, value in (matter.data or {}).items() if value]

    for path in version.changed_since(previous[0]) if previous else ():
        if format_of(path) != "markdown" or not version.has_file(path) or version.role(path) != "memory":
            continue
        if all("description" in fields(base, path) for base in previous) and not fields(version, path):
            message = f"this note has lost its front matter: {listed(fields(previous[0], path))}"
            remedy = "Take it from the earlier version. An agent picks a note by its description."
            yield Problem(path, 1, 1, message, remedy, "front matter", severity="warning", new=True)


def _verdict(check: Check, loss: Loss) -> _Verdict | None:
    """Return what a loss is told as, or None if it can be ordinary upkeep."""
    path, facts = loss.old.path, counted(len(loss.facts), "fact")
    is_remembered = any(fact.is_signed for fact in loss.facts)
    is_lasting = is_remembered or check.config.is_configured(path) or not is_working_document(path)
    vanished = f"{facts} left this note, and a signed fact may not just vanish"
    if loss.is_by_merge:
        return _Verdict("error", f"the merge drops {facts} that one side wrote") if is_lasting else None
    if _placeholders(loss):
        return _Verdict("error", f"a placeholder stands where {facts} stood")
    if _loses_a_signed_fact(loss):
        severity: Severity = "warning" if _was_edited_step_by_step(check, path) else "error"
        return _Verdict(severity, vanished)
    if not loss.new.exists:
        if posixpath.basename(path) == "MEMORY.md" and not is_index(loss.old.version, path):
            return _Verdict("warning", f"an agent's main memory is deleted, with {facts}")
        return None
    if is_remembered:
        return _Verdict("warning", vanished)
    if is_lasting and not is_entry_file(path) and _loses_most(loss):
        return _Verdict("warning", f"most of this note is gone, {facts} in all")
    return None


def _placeholders(loss: Loss) -> list[int]:
    """Return the lines on which the change wrote a placeholder."""
    had = set(map(str.strip, loss.old.text.lines))
    lines = enumerate(map(str.strip, loss.new.text.lines), 1)
    return [number for number, line in lines if line not in had and _is_placeholder(line)]


def _is_placeholder(line: str) -> bool:
    words = line.strip(_FRAME) if len(line) <= _LONGEST else ""
    # `Existing content` is one only between dots, or in a comment or square brackets.
    is_set_apart = "..." in line or "…" in line or line.endswith(("-->", "]"))
    return bool(_PLACEHOLDER.fullmatch(words) or (is_set_apart and _ONLY_NAMES_THE_REST.fullmatch(words)))


def _loses_a_signed_fact(loss: Loss) -> bool:
    """Tell whether a note that the config names has lost a fact that has an agent."""
    config, path = loss.old.version.config, loss.old.path
    is_named = config.is_configured(path) or bool(config.map and config.map.notes.matches(path))
    return is_named and any(fact.agent not in (None, _THE_KIT) for fact in loss.facts)


def _was_edited_step_by_step(check: Check, path: str) -> bool:
    """Tell whether a note lost no signed fact in any one commit since the base, so that each one passed."""
    version = check.version
    if not spans_commits(version, check.previous):
        return False
    commits = version.history.commits_since(
        check.previous[0].snapshot.tips[0], f"-{_MOST_STEPS}", paths=[path]
    )
    steps: list[tuple[Version, Version]] = [
        (version.at_commit(commit.id), version.at_commit(commit.parents[0]))
        for commit in commits
        if commit.parents
    ]
    if version.snapshot.source != "commit":
        steps += [(version, parent) for parent in version.tips]
    # A base that the commits do not lead from is one that a forced push replaces.
    starts = {then.snapshot.file_id(path) for _, then in steps}
    if not 1 < len(steps) < _MOST_STEPS or check.previous[0].snapshot.file_id(path) not in starts:
        return False
    losses = (loss for now, then in steps for loss in losses_since(now, [then], ()))
    return not any(loss.old.path == path and _loses_a_signed_fact(loss) for loss in losses)


def _loses_most(loss: Loss) -> bool:
    """Tell whether over half of a note's facts went. Except in a log, each new fact makes up for one."""
    made_up_for = 0 if is_log(loss.old.path, among_topics=True) else len(loss.unrelated)
    live = sum(fact.status == "live" for fact, _ in loss.old.facts)
    return (len(loss.facts) - made_up_for) * 2 > live


def _lost(check: Check, loss: Loss, verdict: _Verdict) -> Problem:
    new, facts = loss.new, loss.facts
    quotes = ", ".join(excerpt(fact.text, 120) for fact in facts[:_QUOTED])
    if len(facts) > _QUOTED:
        quotes += f" and {len(facts) - _QUOTED:,} more"
    base = check.previous[0].snapshot
    forget = f"memtend forget {shlex.quote(new.path)} --lost{check.base_option(base)} --reason TEXT"
    edits = facts_restored(loss.old, new, facts, [] if loss.is_by_merge else _placeholders(loss))
    return Problem(
        new.path,
        min(edits[0].line if edits else 1, len(new.text.lines) - 1) or 1,
        1,
        f"{verdict.message}: {quotes}",
        f"Run `{check.fix_command(base)}` to put back what was lost. If it was meant, run `{forget}`.",
        digest(*(_stored_id(check, fact) for fact in facts)),
        severity=verdict.severity,
        cause="" if new.exists else "deleted",
        new=True,
        edits=edits,
    )


def _revived(check: Check, revival: Revival) -> Problem:
    live, struck, side = revival
    is_struck_too = any(fact.text == struck.text for fact, _ in log_of(check.version, live.path).facts)
    lines = () if is_struck_too else tuple(side.entry_on(struck.line, struck.last_line).text.split("\n"))
    return Problem(
        live.path,
        live.line,
        1,
        f"the merge brings back a fact that one side retracted: {excerpt(live.text, 120)}",
        f"Run `{check.fix_command(check.previous[0].snapshot)}` to retract it again.",
        f"revived {_stored_id(check, live)}",
        new=True,
        edits=(Splice(live.line, live.last_line - live.line + 1, lines),),
    )


def _stored_id(check: Check, fact: Fact) -> str:
    """Return the id from which the fingerprints in owners' `allow` lists were made."""
    return first_id(fact, check.config.aliases)


RULE = Rule("lost-memory", "error", __doc__, find, judges="history", warns_after_a_write=True)
