"""`import`: brings in what is new of a memory that was kept elsewhere, in one transaction."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path

from memtend.edit.arguments import one_line, refuse_leaks
from memtend.edit.importing.filing import Filing, note_of
from memtend.edit.importing.foreign import Foreign
from memtend.edit.importing.ledger import Ledger
from memtend.edit.importing.rendering import Renderer, author_of, headings_of
from memtend.edit.importing.source import Source, open_source
from memtend.edit.importing.usual_places import usual_places
from memtend.edit.remembering.home import repo_that_holds
from memtend.edit.transaction import Transaction, transaction
from memtend.engine.checker import Checker
from memtend.facts.wording import listing_after
from memtend.git.workspace import Workspace
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import STANDING, Fact
from memtend.model.finding import Finding, Result
from memtend.model.plan import Outcome
from memtend.model.wording import counted, listed, quoted
from memtend.parse.signatures import IMPORT_MARK, import_key
from memtend.repo.facts import facts_as_written

MOST_FACTS = 50_000
_PLACES_NAMED = 3
_WARNINGS_SHOWN = 20


def list_importable(workspace: Workspace) -> Outcome:
    """Name the memories in the usual places, each with the command that brings it in."""
    lines = []
    for kind, path in usual_places(workspace.called_from or workspace.root):
        with suppress(UsageError, OSError):
            source = open_source(path, kind)
            is_ours = source.path.is_relative_to(workspace.root.resolve())
            if not is_ours and (size := sum(file.stat().st_size for file in source.files.values())):
                about = f" about {source.project}" if source.project else ""
                files = f"{counted(len(source.files), 'file')}{about}, {counted(size, 'byte')}"
                private = ". Gemini keeps these out of repos" if kind == "gemini" and about else ""
                lines.append(f"memtend import {shlex.quote(str(path))} --from {kind}  # {files}{private}")
    opening = "Nothing was imported. These can be:" if lines else "No memory was found in the usual places."
    closing = "An export of mem0, a knowledge graph or a long `CLAUDE.md` can lie anywhere: give its path."
    return Outcome((), [opening, *lines, closing])


def import_memory(
    checker: Checker, path: Path, kind: str | None, topic: str | None, today: date | None, *, dry_run: bool
) -> Outcome:
    refuse_leaks([topic])
    workspace, topic = checker.workspace, topic if topic is None else one_line(topic, "`--topic`")
    source = _opened(workspace, path, kind)
    linked_repo = repo_that_holds(workspace, source.path)
    facts = [
        fact._replace(topic=topic or fact.topic, project=fact.project or linked_repo.partition("@")[0])
        for fact in islice(source.read(workspace.progress), MOST_FACTS + 1)
    ]
    if len(facts) > MOST_FACTS:
        raise UsageError(f"{quoted(str(path))} has over {MOST_FACTS:,} facts. Import it in parts.")
    with transaction(checker, today, dry_run=dry_run) as change:
        ledger = Ledger(change.draft.before, facts, change.today)
        warnings = _Drafting(change, ledger, Renderer(source.kind, linked_repo), bool(topic)).run()
        if any((workspace.root / file.path).resolve() in source.files.values() for file in change.draft.plan):
            raise RefusedError("that would write into the source itself. Name another topic with `--topic`.")
        plan = change.write()
    account = list(_describe(change, source, ledger, len(warnings)))
    unread = [fact.origin for fact in facts if fact.is_unreadable]
    return Outcome(plan, account, Result(tuple(warnings[:_WARNINGS_SHOWN])), left_alone=unread)


def _opened(workspace: Workspace, path: Path, kind: str | None) -> Source:
    root, whole = workspace.root.resolve(), path.resolve()
    if path.is_dir() and (whole.is_relative_to(root) or root.is_relative_to(whole)):
        raise UsageError(
            f"{quoted(str(path))} is part of this memory, or holds it. Name one file, or a folder apart."
        )
    within = [place for _, place in usual_places(root) if whole in place.resolve().parents]
    source = open_source(path, kind)
    if kind is None and source.path == whole and within and source.kind != "openclaw":
        raise UsageError(f"{quoted(str(path))} holds more than a memory. `memtend import` lists those in it.")
    if not source.files:
        raise UsageError(f"{quoted(str(path))} has no file of the kind `{source.kind}`.")
    return source


class _Drafting:
    """Drafts the new facts again and again, until each reads as it did and the gate takes them all."""

    def __init__(
        self, change: Transaction, ledger: Ledger, renderer: Renderer, is_topic_chosen: bool
    ) -> None:
        self._change, self._ledger, self._renderer = change, ledger, renderer
        self._is_topic_chosen = is_topic_chosen
        self._apart: set[str] = set()
        """The topics in whose own notes something was misread."""

    def run(self) -> list[Finding]:
        """Leave the finished draft in the transaction, and return the warnings that it causes."""
        while True:
            new = {fact.key: fact for fact in self._ledger.settled()[0]}
            if not self._draft(list(new.values())) or self._mend_the_misread(new):
                continue
            try:
                return self._change.judge()
            except RefusedError as refusal:
                if not self._leave_out(refusal.findings, new):
                    message = f"{refusal} One `--topic` for it all may fit."
                    raise RefusedError(message, refusal.findings) from None

    def _draft(self, new: list[Foreign]) -> bool:
        """Return False if some of the facts have turned out to be there already."""
        draft, today = self._change.start_over(), self._change.today
        filing = Filing(draft, self._renderer, new, today)
        filing.nest_under(self._ledger.present)
        for topic in dict.fromkeys(fact.topic for fact in new if not fact.context):
            note = note_of(draft, topic, today, is_chosen=self._is_topic_chosen)
            had = facts_as_written(draft.before, [note] if draft.before.has_file(note) else [], today)
            if self._ledger.note_twins(topic, (fact for fact, _ in had)):
                return False
            filing.add(topic, note, apart=topic in self._apart)
        return True

    def _mend_the_misread(self, new: dict[str, Foreign]) -> bool:
        """Find the facts that do not read as they did in the source, and tell whether there were any."""
        changes, escaped = self._change.diff(), self._renderer.without_labels
        written = {import_key(fact.text): fact for fact in changes.added}
        misread = {
            key: fact for key, fact in new.items() if not (fact.code or _reads_as(written.get(key), fact))
        }
        # What stands under a misread fact is misread with it.
        causes = [fact for fact in misread.values() if fact.parent not in misread]
        texts = {
            text for fact in causes for text in (fact.words, *headings_of(fact)) if {":", "："} & set(text)
        }
        topics = {fact.topic for fact in causes}
        if not texts <= escaped:
            escaped |= texts
        elif not topics <= self._apart:
            self._apart |= topics
        elif causes:
            for fact in causes:
                self._ledger.refuse(fact, "it would not read the same here")
        elif changes.changed or any(import_key(fact.text) for fact in changes.removed):
            raise RefusedError("that would change facts that the memory has, so nothing was written.")
        return bool(causes)

    def _leave_out(self, findings: Sequence[Finding], new: dict[str, Foreign]) -> bool:
        """Leave out the facts that the gate refuses, and tell whether there were any."""
        refused = []
        for finding in findings:
            # The first line stands for the whole note, and only a part's size is the fault of its one fact.
            is_of_a_fact = (finding.line or 0) > 1 or finding.rule == "size-budget"
            if finding.line and is_of_a_fact and (finding.severity == "error" or finding.is_leak):
                text = self._change.draft.version.text(finding.path)
                # A heading comes before its fact's mark, and so does code.
                mark = IMPORT_MARK.search(text.content, text.offset(finding.line))
                if fact := mark and new.get(mark[1]):
                    self._ledger.refuse(fact, f"`{finding.rule}` refuses it")
                    refused.append(fact)
        return bool(refused)


def _reads_as(fact: Fact | None, foreign: Foreign) -> bool:
    if fact is None:
        return False
    author, headings = author_of(foreign), headings_of(foreign)
    return (
        (fact.words, fact.agent, fact.date) == (foreign.words, author and author.casefold(), foreign.day)
        and (fact.expires, fact.pinned, fact.supersedes) == (foreign.expires, False, ())
        and fact.status == foreign.status
        and len(fact.context) == len(foreign.context)
        and (bool(fact.context) or len(fact.headings) >= len(headings))
    )


def _describe(change: Transaction, source: Source, ledger: Ledger, warnings: int) -> Iterator[str]:
    new, there, left_out = ledger.settled()
    read = f"{counted(len(ledger.read), 'fact')} in {counted(len(source.files), 'file')}"
    yield (
        f"Read {read} as `{source.kind}`: "
        f"{len(new):,} {'to be written' if change.dry_run else 'written'}, {len(there):,} already there, "
        f"{len(left_out):,} left out."
    )
    origins = defaultdict(list)
    for fact in left_out:
        origins[fact.left_out].append(fact.origin)
    for why, places in origins.items():
        is_for_the_owner = why.startswith(("it holds", "`"))
        named = listed(list(dict.fromkeys(places)), limit=len(places) if is_for_the_owner else _PLACES_NAMED)
        yield f"  {len(places):,} left out, since {why}: {named}"
    if retired := [fact for fact in new if fact.status not in STANDING]:
        yield f"The source has retired {len(retired):,} of the new facts, so only `recall --all` finds those."
    if repeated := [fact.origin for fact in new if ledger.repeats(fact)]:
        named = listed(repeated, limit=_PLACES_NAMED)
        yield f"The memory has the words of {len(repeated):,} of the new facts under other headings: {named}"
    yield from listing_after(
        "The source has since retired these. They still hold here:", ledger.retired_since()
    )
    if source.skipped:
        yield f"Not read, as no memory of that program's own: {listed(source.skipped, limit=5)}."
    if paths := [file.path for file in change.draft.plan]:
        yield f"{'It would change' if change.dry_run else 'Changed'} {listed(paths, limit=8)}."
        if ignored := list(filter(change.draft.before.is_left_out_by_git, paths)):
            yield f"Git ignores {listed(ignored, limit=3)}, so no commit will hold that."
        if warnings > _WARNINGS_SHOWN:
            yield f"It brings {warnings:,} warnings in all. `memtend check` lists them."
        if not change.dry_run and change.checker.workspace.git:
            yield "The source is as it was. `memtend sync` saves this. Run it before another clone imports."
