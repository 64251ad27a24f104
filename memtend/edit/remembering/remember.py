"""`remember`: writes one signed and dated fact where it belongs, if the commit gate would let it through."""

import posixpath
import re
from datetime import date, datetime

from memtend.edit.arguments import one_line
from memtend.edit.destination import destination
from memtend.edit.draft import Draft
from memtend.edit.judging import at_the_gate, judged, refuse_leaks
from memtend.edit.lock import writing_lock
from memtend.edit.remembering.beside import add_to_index, files_for_pins
from memtend.edit.remembering.new_fact import LIST_MARK, NewFact, agent_named, write_fact
from memtend.edit.remembering.retiring import fact_at, retire
from memtend.edit.remembering.retract import told_of_echoes
from memtend.edit.remembering.topics import file_for, start_note
from memtend.engine.checker import Checker
from memtend.memory.all_facts import facts_as_written
from memtend.memory.echoes import echoes_of, says, words_of
from memtend.memory.log import log_of
from memtend.memory.roles import MEMORY
from memtend.memory.version import Version
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Edit, Result
from memtend.model.plan import Outcome
from memtend.model.wording import listed, quoted
from memtend.parse.fields import labels
from memtend.parse.file_kinds import format_of, is_archived, is_log, is_plain_note
from memtend.parse.status import bookkeeping_names
from memtend.parse.terms import terms_of

_ALIKE_SHOWN = 3


def remember(
    checker: Checker, new: NewFact, file: str | None, place: str | None, today: date | None, *, dry_run: bool
) -> Outcome:
    """`place` is that of the fact which it supersedes."""
    refuse_leaks([new.text, new.agent, new.topic, new.kind, new.heading, file])
    with writing_lock(checker.workspace):
        version = checker.worktree()
        now, old = version.config.now(today), None
        new = _cleaned(new, now.date())
        if place is not None:
            old = fact_at(version, place, now)
            new = new._replace(supersedes=old, pin=new.pin or old.pinned)
        draft, path, twin = _drafted(version, new, file and version.path_of(file), now)
        draft.sync_core_memory(files_for_pins(draft) if new.pin else (), also_from=[path])
        findings = at_the_gate(checker, draft.version) if draft.plan else []
        if add_to_index(draft, findings, path, new.topic):
            findings = at_the_gate(checker, draft.version)
        findings = judged(checker, draft, findings)
        written = _live_in(draft.version, path, new.text, now)[-1]
        echoes = _echoes(draft, written, old, now.date())
        if not dry_run:
            draft.write()
    account = ["It was there already."] * bool(twin)
    if others := [each.path for each in draft.plan if each.path != path]:
        account.append(f"{'It would also change' if dry_run else 'Also changed'} {listed(others)}.")
    account += ["Git ignores that file, so no commit will hold it."] * version.is_left_out_by_git(path)
    account += told_of_echoes(
        echoes if old else echoes[:_ALIKE_SHOWN], "what the old one did" if old else "the same"
    )
    return Outcome(
        draft.plan,
        account,
        Result(tuple(findings)),
        place=f"{written.path}:{written.line}",
        echoes=tuple(echoes),
    )


def _cleaned(new: NewFact, today: date) -> NewFact:
    text = one_line(new.text, "the text")
    mark = LIST_MARK.match(text) if text.startswith(("- ", "* ")) else None
    if not re.search(r"\w", text):
        raise UsageError("the text has no words.")
    if new.expires and new.expires < today:
        raise UsageError(f"`--expires` is {new.expires}, which is past. Today is {today}.")
    topic, kind, heading = (
        None if value is None else one_line(value, f"`--{name}`")
        for name, value in (("topic", new.topic), ("kind", new.kind), ("heading", new.heading))
    )
    return new._replace(
        text=text[mark.end() if mark else 0 :],
        agent=agent_named(new.agent),
        topic=topic,
        kind=kind,
        heading=heading and heading.lstrip("# "),
    )


def _drafted(
    version: Version, new: NewFact, file: str | None, now: datetime
) -> tuple[Draft, str, Fact | None]:
    """Return the changes, the fact's file, and the fact itself if it was there already."""
    draft, old = Draft(version), new.supersedes
    path = _destination(draft, new, file, now.date())
    twin = _twin(version, new, path, now.date(), only_there=file is not None)
    if twin and new.expires and not old and not _has_expiry(version, twin, new.expires):
        return _drafted(version, new._replace(supersedes=twin, pin=new.pin or twin.pinned), file, now)
    if old and old.status == "superseded" and not twin:
        raise RefusedError(
            f"{old.path}:{old.line} was superseded already. `memtend recall` finds what holds now."
        )
    if twin and twin.path != path:
        draft, path = Draft(version), twin.path
    if twin and old and old.status not in RETIRED and twin.supersedes and old.id not in twin.supersedes:
        # Run again after lines have moved, the same command would strike another fact.
        raise RefusedError(
            f"{twin.path}:{twin.line} says that already. To retire the other, use `memtend retract`."
        )
    if twin is None:
        _write(draft, path, new, now)
    elif new.pin and not twin.pinned:
        _pin(draft, twin, new, now)
    is_named_by_a_row = (
        twin is None and old and format_of(path) == "jsonl" and version.config.live_path(old.path) == path
    )
    if old and old.status not in RETIRED and not is_named_by_a_row:
        moved = (each for each, _ in facts_as_written(draft.version, [old.path], now.date()))
        same = [each for each in moved if (each.id, each.text) == (old.id, old.text)]
        reason = "see the newer fact here" if old.path == path else f"see {path}"
        retire(
            draft, min(same, key=lambda each: abs(each.line - old.line)), "superseded", reason, new.agent, now
        )
    return draft, path, twin


def _has_expiry(version: Version, fact: Fact, day: date) -> bool:
    return bool(re.search(rf"expires\W+{day}", version.text(fact.path).span(fact.line, fact.last_line)))


def _destination(draft: Draft, new: NewFact, file: str | None, today: date) -> str:
    version, config, old = draft.version, draft.version.config, new.supersedes
    home = old and config.live_path(old.path)
    if file is not None:
        path = file
    elif new.kind:
        path = destination(version, config.collection_named("episodes"), {"agent": new.agent}, None)
    elif home and not new.topic and _takes_a_successor(version, home, new.agent):
        path = home
    else:
        path = file_for(
            draft, new.topic or config.placeholders_in(home or "").get("project"), new.agent, today
        )
    if (
        format_of(path) not in ("markdown", "jsonl")
        or ".git" in path.lower().split("/")
        or path in version.snapshot.folders
    ):
        raise UsageError(f"{quoted(path)} is not a Markdown or JSONL file of this memory.")
    if version.role(path) not in MEMORY or not config.includes(path):
        reason = version.roles.of(path)[1] if config.includes(path) else "the config leaves it out"
        raise UsageError(f"{quoted(path)} is no place for a memory: {reason}. Name another with `--file`.")
    if (owner := config.placeholders_in(path).get("agent", new.agent)).casefold() != new.agent.casefold():
        raise RefusedError(
            f"{quoted(path)} is in the scope of {quoted(owner)}. Leave out `--file`, and name the "
            "project as the topic."
        )
    if is_plain_note(path):
        start_note(
            draft, path, new.topic or posixpath.splitext(posixpath.basename(path))[0], new.agent, today
        )
    return path


def _takes_a_successor(version: Version, path: str, agent: str) -> bool:
    """A new fact belongs in no past day's note, and in no other agent's."""
    config, log = version.config, log_of(version, path)
    is_own = config.placeholders_in(path).get("agent", agent).casefold() == agent.casefold()
    is_past = log.format == "markdown" and log.shape != "item" and is_log(path, among_topics=True)
    return is_own and not (
        is_past or is_archived(path) or (log.format == "markdown" and log.shape in ("row", "section"))
    )


def _twin(version: Version, new: NewFact, path: str, today: date, *, only_there: bool) -> Fact | None:
    """What a daily note, a page of current state or another project says is not yet remembered here."""
    config = version.config

    def counts(other: str) -> bool:
        is_passing = (
            format_of(other) == "markdown" and is_log(other, among_topics=True)
        ) or config.is_temporary(other)
        projects = {config.placeholders_in(each).get("project") for each in (path, other)} - {None}
        return not (only_there or is_passing or len(projects) > 1) and version.role(other) == "memory"

    same = (each for each in echoes_of(version, new.text, today) if says(version, each, new.text))
    twins = [each for each in same if each != new.supersedes and (each.path == path or counts(each.path))]
    return min(twins, key=lambda each: each.path != path, default=None)


def _write(draft: Draft, path: str, new: NewFact, now: datetime) -> None:
    """Read it back, since a file that leaves a comment or a code fence open would swallow it."""
    aliases = draft.version.config.aliases
    # `Status: deprecated` at the start of a fact is no label of the fact.
    opens_with_a_label = next(
        (name for name, _ in labels(new.text.partition("(")[0])), ""
    ) in bookkeeping_names(aliases) - {"expires"}
    is_escaped = opens_with_a_label and format_of(path) == "markdown"
    before = _live_in(draft.version, path, new.text, now)
    write_fact(draft, path, new._replace(text=re.sub("[:：]", r"\\:", new.text)) if is_escaped else new, now)
    known = {(each.line, each.text) for each in before}
    added = [
        each for each in _live_in(draft.version, path, new.text, now) if (each.line, each.text) not in known
    ]
    if not any((each.agent, each.date) == (new.agent.casefold(), now.date()) for each in added):
        raise RefusedError(
            f"in `{path}` this would not read as one fact of yours. Take any signature out of the text, and "
            "close any code fence or comment that the file leaves open."
        )


def _pin(draft: Draft, twin: Fact, new: NewFact, now: datetime) -> None:
    log = draft.open(twin.path).log
    if log.format == "jsonl":
        write_fact(draft, log.version.config.live_path(twin.path), new._replace(supersedes=twin), now)
    elif any(twin.line in each.rows for each in log.note.blocks.tables):
        raise RefusedError(
            f"{twin.path}:{twin.line} says that already. To pin a row, give it a `pinned` column."
        )
    else:
        end = len(log.text.lines[twin.last_line - 1].rstrip())
        draft.edit(twin.path, [Edit(twin.last_line, end + 1, "", " (pinned: true)")])


def _live_in(version: Version, path: str, text: str, now: datetime) -> list[Fact]:
    family = dict.fromkeys([path, version.config.live_path(path)])
    facts = (
        each
        for each, _ in facts_as_written(version, list(filter(version.snapshot.is_file, family)), now.date())
    )
    return [each for each in facts if each.status not in RETIRED and says(version, each, text)]


def _echoes(draft: Draft, written: Fact, old: Fact | None, today: date) -> list[Fact]:
    """An echo of a superseded fact has some of the words that its successor dropped."""
    said = words_of(draft.version, written)
    words = words_of(draft.before, old) if old else said
    dropped = terms_of(words) - terms_of(said)
    found = (each for each in echoes_of(draft.version, words, today) if each != written)
    return [each for each in found if not dropped or dropped & terms_of(each.text)]
