"""`remember`: writes one signed and dated fact where it belongs, if the commit gate would let it through."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.config.settings import REVIEW_PATH
from memtend.edit.arguments import agent_named, one_line, refuse_leaks
from memtend.edit.draft import Draft
from memtend.edit.remembering.linked_repo import are_of_two_repos, repo_called_from
from memtend.edit.remembering.new_fact import NewFact
from memtend.edit.remembering.placing import place_fact
from memtend.edit.remembering.retiring import reason_for_superseding, retire, retired_with
from memtend.edit.remembering.topics import add_to_index, choose_file
from memtend.edit.requests import add_request
from memtend.edit.transaction import Transaction, transaction
from memtend.engine.checker import Checker
from memtend.facts.identity import is_nested_in
from memtend.facts.wording import FACTS_HEADING, ask_if_still_true, described, listing_after
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Edit, Result
from memtend.model.plan import Outcome
from memtend.model.regex import regex
from memtend.model.wording import listed
from memtend.parse.core_block import PINNED_INTO
from memtend.parse.dates import real_date
from memtend.parse.file_kinds import format_of
from memtend.parse.text import nfc
from memtend.parse.words import phrases_in
from memtend.repo.core_memory import block_holders
from memtend.search.named import bare_line, fact_named

_TYPED_BULLET = regex(r"[-*] (?![\d$€£¥₩])")
_MARKUP = regex(r"[()（）\[\]<>:：`~*\\|｜·]|%%|(?<!\w)[@_]")
_LONGEST_FIELD = 300
_TYPED_EXPIRY = regex(r" \(expires: (\d{4}-\d\d-\d\d)\)$")


def remember(
    checker: Checker, new: NewFact, file: str | None, old_name: str | None, *, dry_run: bool
) -> Outcome:
    """Write a fact, unless its file has the same one already: its twin.

    `old_name` names the fact which it supersedes.
    """
    refuse_leaks(
        [new.text, new.agent, new.topic, new.kind, new.heading, new.reason, new.source, *new.when, file]
    )
    if new.reason is not None and old_name is None:
        raise UsageError("`--reason` says why a fact is superseded, so it goes with `--supersedes`.")
    with transaction(checker, dry_run=dry_run) as change:
        version, new = change.draft.before, _cleaned(new, change.today)
        if not new.everywhere:
            new = new._replace(linked_repo=repo_called_from(checker.workspace, new.text))
        file = file and version.path_of(file)
        if old_name is not None:
            new = new.superseding(fact_named(version, old_name, change.today))
        change.subjects, new = new.subjects, _held_back_if_needed(change, new)
        fact, twin = _draft_fact(change, new, file)
        if (old := new.supersedes) and _is_itself(old, fact):
            new, twin = new._replace(supersedes=None, reason=None), old
        if twin and (reason := _why_replaced(twin, fact, new)) and not new.supersedes:
            _refuse_if_it_has_nested_facts(change, twin)
            new = _held_back_if_needed(change, new.superseding(twin)._replace(reason=reason))
            fact, twin = _draft_fact(change, new, file)
        if twin:
            _refuse_a_stale_line(change, twin, new.supersedes, old_name)
            fact = _keep_the_twin(change, twin, new, file)
        struck = _retire_the_old(change, fact, new, is_new=twin is None)
        change.sync_core_memory(
            files_for_pins(change.draft) if new.pin and not new.is_candidate else (), also_from=[fact.path]
        )
        add_to_index(change.draft, fact.path, new.topic)
        warnings = change.judge()
        changes = change.diff()
        # The twin may have gained a pin, which is no harm to it.
        others = [pair for pair in changes.changed if pair.old != twin]
        retired = retired_with(changes._replace(changed=others), struck, version)
        fact = _as_it_now_reads(change, fact)
        plan = change.write()
    nearest = change.nearest_to([fact, *retired], new.agent)
    account = [*_describe(change, fact, twin, retired), *ask_if_still_true(nearest)]
    return Outcome(
        plan,
        account,
        Result(tuple(warnings)),
        place=fact.place,
        echoes=tuple(nearest),
        retired=tuple(retired),
    )


def _cleaned(new: NewFact, today: date) -> NewFact:
    """Check the arguments, and take a typed bullet or `(expires: DATE)` out of the text."""
    text = one_line(new.text, "the text")
    if not re.search(r"\w", text):
        raise UsageError("the text has no words.")
    if _TYPED_BULLET.match(text):
        text = text[2:]
    expires, typed = new.expires, _TYPED_EXPIRY.search(text)
    if typed and (day := real_date(typed[1])) and expires in (None, day):
        text, expires = text[: typed.start()], day
    if expires and expires < today:
        raise UsageError(f"`--expires` is {expires}, which is past. Today is {today}.")
    options = {"topic": new.topic, "kind": new.kind, "heading": new.heading, "reason": new.reason}
    topic, kind, heading, reason = (
        None if value is None else one_line(value, f"`--{name}`") for name, value in options.items()
    )
    return new._replace(
        text=text,
        agent=agent_named(new.agent),
        topic=topic,
        kind=kind,
        heading=heading and heading.lstrip("# "),
        expires=expires,
        reason=reason,
        when=_phrases(new.when),
        source=None if new.source is None else _source(new.source),
    )


def _phrases(typed: tuple[str, ...]) -> tuple[str, ...]:
    phrases = phrases_in(nfc(one_line(text, "`--when`")) for text in typed)
    joined = ", ".join(phrases)
    if (typed and not phrases) or len(joined) > _LONGEST_FIELD or _MARKUP.search(joined):
        raise UsageError(
            f"`--when` takes plain words, parted by commas: at most {_LONGEST_FIELD} characters, "
            "without brackets, colons or Markdown's marks."
        )
    return phrases


def _source(typed: str) -> str:
    source = one_line(typed, "`--source`")
    if re.match(r"https?://\S+$", source):
        return re.sub(r"[(),;|*~`<>\[\]\\]", lambda sign: f"%{ord(sign[0]):02X}", source)
    if len(source) > _LONGEST_FIELD or _MARKUP.search(source) or re.search("[,，、;；]", source):
        raise UsageError("`--source` takes a URL, or a few plain words such as `web` or `owner`.")
    return source


def _held_back_if_needed(change: Transaction, new: NewFact) -> NewFact:
    """Make a pin a candidate in a turn that has read the web, whatever source the model gives."""
    return new._replace(source="web") if change.has_read_outside and new.pin and not new.is_candidate else new


def _draft_fact(change: Transaction, new: NewFact, file: str | None) -> tuple[Fact, Fact | None]:
    """Begin a draft with the new fact. Return it, and its twin if its file has one."""
    draft, old = change.start_over(), new.supersedes
    fact = place_fact(draft, choose_file(draft, new, file, change.today), new, change.now)
    had = change.facts_in(draft.before, [fact.path])
    twins = (other for other in had if _is_the_same(other, fact) and other != old)
    twin = min(twins, key=lambda other: other.expires != fact.expires, default=None)
    if old and twin and _why_replaced(twin, fact, new):
        twin = None
    if old and old.status == "superseded" and not twin:
        raise RefusedError(f"{old.place} was superseded already. `memtend recall` finds what holds now.")
    return fact, twin


def _why_replaced(twin: Fact, fact: Fact, new: NewFact) -> str:
    """Say why a twin cannot stand for the new fact, or nothing if it can."""
    if twin.expires != fact.expires:
        return "its last day changed"
    return "it holds everywhere" if new.everywhere and twin.linked_repo else ""


def _is_itself(old: Fact, new: Fact) -> bool:
    """Tell whether a fact would supersede itself: its own writer says it again on the same day."""
    return (old.id, old.path, old.expires) == (new.id, new.path, new.expires) and _is_the_same(old, new)


def _is_the_same(one: Fact, other: Fact) -> bool:
    """Compare two facts of one note or log. The heading `Facts` says nothing, so it makes no difference."""
    # What holds already needs no candidate.
    is_as_sure = one.status == other.status or (one.status, other.status) == ("live", "candidate")
    if not is_as_sure or (one.words, one.context) != (other.words, other.context):
        return False
    if are_of_two_repos(one, other):
        return False
    if format_of(one.path) == "jsonl":
        return one.kind == other.kind
    first, second = (
        [title for title in fact.headings if not FACTS_HEADING.fullmatch(title)] for fact in (one, other)
    )
    return first == second


def _refuse_if_it_has_nested_facts(change: Transaction, twin: Fact) -> None:
    """Refuse to supersede a twin, if that would retire what is nested in it."""
    facts = change.facts_in(change.draft.before, [twin.path])
    if any(is_nested_in(fact, twin) and fact.status not in RETIRED for fact in facts):
        raise RefusedError(
            f"other facts stand under {twin.place}, so its signature has to be changed by hand."
        )


def _refuse_a_stale_line(change: Transaction, twin: Fact, old: Fact | None, old_name: str | None) -> None:
    """Refuse a command that is run again with a bare `PATH:LINE` on which another fact now stands."""
    is_another = old and old.status not in RETIRED and twin.supersedes and old.id not in twin.supersedes
    if is_another and old_name and bare_line(change.draft.before, old_name):
        raise RefusedError(f"{twin.place} says that already. To retire the other, use `memtend retract`.")


def _keep_the_twin(change: Transaction, twin: Fact, new: NewFact, file: str | None) -> Fact:
    """Drop the draft in favour of the fact that is there, and add the pin or phrases that it lacks."""
    draft = change.start_over()
    # A run that was killed may have left its new topic half made.
    choose_file(draft, new, file, change.today)
    more = tuple(phrase for phrase in new.when if phrase not in twin.when)
    marks = ["pinned: true"] if new.pin and not twin.pinned else []
    if more:
        marks.append(f"recall when: {', '.join(more)}")
    if new.is_candidate and twin.status == "live":
        if new.pin and not twin.pinned:
            add_request(draft, "pin", twin, new.agent, change.today)
        return twin
    if not marks:
        return twin
    log = draft.open(twin.path).log
    marked = twin._replace(pinned=twin.pinned or new.pin, when=twin.when + more)
    if log.format == "jsonl":
        again = new._replace(
            supersedes=twin, reason=None, pin=marked.pinned, when=marked.when, linked_repo=twin.linked_repo
        )
        return place_fact(draft, draft.before.config.live_path(twin.path), again, change.now)
    if any(twin.line in table.rows for table in log.note.blocks.tables):
        column = marks[0].partition(":")[0]
        raise RefusedError(f"{twin.place} says that already. To mark a row, give it a `{column}` column.")
    end = len(log.text.lines[twin.last_line - 1].rstrip())
    draft.edit(twin.path, [Edit(twin.last_line, end + 1, "", f" ({', '.join(marks)})")])
    return marked


def _retire_the_old(change: Transaction, fact: Fact, new: NewFact, *, is_new: bool) -> Fact | None:
    """Retire the fact that is superseded, and return it. Return None if none is left to retire."""
    draft, old = change.draft, new.supersedes
    if old is None or old.status in RETIRED:
        return None
    if new.is_candidate:
        deed, by = ("supersede", fact.id) if fact.status == "candidate" else ("retract", "")
        add_request(draft, deed, old, new.agent, change.today, new.reason or "it is superseded", by)
        return None
    # A new row's `supersedes` retires an earlier row of its log by itself.
    is_in_its_log = format_of(fact.path) == "jsonl" and draft.before.config.live_path(old.path) == fact.path
    if not (is_new and is_in_its_log):
        # Lines that were put in above the old fact have pushed it down.
        was, now = draft.before.text(old.path).lines, draft.version.text(old.path).lines
        shift = 0 if was[: old.last_line] == now[: old.last_line] or not is_new else len(now) - len(was)
        moved = old._replace(line=old.line + shift, last_line=old.last_line + shift)
        retire(
            draft, moved, "superseded", reason_for_superseding(old, fact, new.reason), new.agent, change.now
        )
    return old


def files_for_pins(draft: Draft) -> list[str]:
    """Return the entry files that need a block. One that leads to another needs none of its own."""
    version, chosen = draft.version, list[str]()
    if block_holders(version) or version.config.core_memory:
        return []
    for path in dict.fromkeys(filter(None, map(version.snapshot.file_at, PINNED_INTO))):
        is_a_last_resort = path == PINNED_INTO[-1] and chosen
        if not (is_a_last_resort or any(other in version.text(path).content for other in chosen)):
            chosen.append(path)
    if not chosen:
        draft.create(PINNED_INTO[0], "# Memory")
    return chosen or [PINNED_INTO[0]]


def _as_it_now_reads(change: Transaction, fact: Fact) -> Fact:
    """Return a fact on the line that it has once core memory has been written above it."""
    facts = change.facts_in(change.draft.version, [fact.path])
    same = [
        other
        for other in facts
        if (other.id, other.setting, other.status) == (fact.id, fact.setting, fact.status)
    ]
    if not same:
        raise RefusedError(
            f"in `{fact.path}` this would not hold once it was written, so nothing was written."
        )

    def distance(other: Fact) -> tuple[bool, bool, int]:
        return other.pinned != fact.pinned, other.expires != fact.expires, abs(other.line - fact.line)

    return min(same, key=distance)


def _describe(change: Transaction, fact: Fact, twin: Fact | None, retired: list[Fact]) -> Iterator[str]:
    would = change.dry_run
    if twin is None:
        yield f"{'Would write' if would else 'Wrote'}: {described(fact)}"
    else:
        pinned = ", and is now pinned" if fact.pinned and not twin.pinned else ""
        yield f"It was there already{pinned}: {described(fact)}"
    if fact.when:
        yield f"It comes with any prompt that has: {', '.join(fact.when)}."
    if fact.expires:
        yield f"It expires after {fact.expires}."
    if fact.status == "candidate":
        yield "It is a candidate, and waits for the owner in `memtend review`."
    elif REVIEW_PATH in change.draft.paths:
        yield "The rest waits for the owner in `memtend review`."
    if retired:
        yield f"{'Would supersede' if would else 'Superseded'}: {described(retired[0])}"
        yield from listing_after("With it:", retired[1:])
    if others := [file.path for file in change.draft.plan if file.path != fact.path]:
        yield f"{'It would also change' if would else 'Also changed'} {listed(others)}."
    if change.draft.before.is_left_out_by_git(fact.path):
        yield "Git ignores that file, so no commit will hold it."
