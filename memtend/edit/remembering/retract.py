"""`retract`: says that a fact no longer holds."""

from datetime import date

from memtend.edit.account import nearest_to, told_of_nearest, told_of_others
from memtend.edit.arguments import one_line, refuse_leaks
from memtend.edit.remembering.new_fact import agent_named
from memtend.edit.remembering.retiring import retire, retired_with
from memtend.edit.transaction import transaction
from memtend.engine.checker import Checker
from memtend.facts.wording import described
from memtend.model.fact import RETIRED
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.search.named import fact_named


def retract(
    checker: Checker, name: str, reason: str, agent: str | None, today: date | None, *, dry_run: bool
) -> Outcome:
    refuse_leaks([reason, agent])
    reason, agent = one_line(reason, "`--reason`"), agent and agent_named(agent)
    with transaction(checker, today, dry_run=dry_run) as change:
        draft = change.draft
        fact = fact_named(draft.before, name, change.today)
        change.subjects, retired = [fact.words], []
        if fact.status not in RETIRED:
            retire(draft, fact, "retracted", reason, agent, change.now)
        change.sync_core_memory()
        if fact.status not in RETIRED:
            retired = retired_with(change.diff(), fact, draft.before)
        warnings = change.judge()
        plan = change.write()
    nearest = nearest_to(draft.before if dry_run else draft.version, retired or [fact], agent, change.today)
    deed = "Would retract" if dry_run else "Retracted"
    shown = retired[0] if retired else fact
    account = [
        f"{deed if retired else f'It was {fact.status} already'}: {described(shown)}",
        *told_of_others("With it:", retired[1:]),
        *change.told_of_sync(),
        *told_of_nearest(nearest),
    ]
    return Outcome(
        plan,
        account,
        Result(tuple(warnings)),
        place=shown.place,
        echoes=tuple(nearest),
        retired=tuple(retired),
    )
