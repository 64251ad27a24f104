"""`retract`: says that a fact no longer holds, and tells where else it is said."""

from collections.abc import Iterator, Sequence
from datetime import date

from memtend.edit.arguments import one_line
from memtend.edit.draft import Draft
from memtend.edit.judging import at_the_gate, judged, refuse_leaks
from memtend.edit.lock import writing_lock
from memtend.edit.remembering.new_fact import agent_named
from memtend.edit.remembering.retiring import fact_at, retire
from memtend.engine.checker import Checker
from memtend.memory.echoes import echoes_of, words_of
from memtend.model.fact import RETIRED, Fact
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.model.wording import counted, excerpt

_ECHOES_SHOWN = 10


def retract(
    checker: Checker, place: str, reason: str, agent: str | None, today: date | None, *, dry_run: bool
) -> Outcome:
    refuse_leaks([reason, agent])
    reason, agent = one_line(reason, "`--reason`"), agent and agent_named(agent)
    with writing_lock(checker.workspace):
        version = checker.worktree()
        draft, now = Draft(version), version.config.now(today)
        fact = fact_at(version, place, now)
        words = words_of(version, fact)
        if fact.status not in RETIRED:
            retire(draft, fact, "retracted", reason, agent, now)
        draft.sync_core_memory()
        findings = judged(checker, draft, at_the_gate(checker, draft.version)) if draft.plan else []
        echoes = echoes_of(draft.version, words, now.date())
        if not dry_run:
            draft.write()
    deed = f"It was {fact.status} already" if fact.status in RETIRED else "Retracted"
    account = [] if dry_run else [f"{deed}: {fact.path}:{fact.line}: {excerpt(words, 200)}"]
    account += told_of_echoes(echoes, "the same")
    return Outcome(
        draft.plan, account, Result(tuple(findings)), place=f"{fact.path}:{fact.line}", echoes=tuple(echoes)
    )


def told_of_echoes(echoes: Sequence[Fact], what: str) -> Iterator[str]:
    if echoes:
        facts = f"{counted(len(echoes), 'other live fact')} say{'s' * (len(echoes) == 1)}"
        yield f"{facts} {what}, or nearly. Retract what no longer holds:"
    yield from (f"  {each.path}:{each.line}: {excerpt(each.text, 160)}" for each in echoes[:_ECHOES_SHOWN])
    if len(echoes) > _ECHOES_SHOWN:
        yield f"  … and {len(echoes) - _ECHOES_SHOWN:,} more."
