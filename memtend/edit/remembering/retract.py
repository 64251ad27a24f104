"""`retract`: says that a fact no longer holds."""

from memtend.edit.arguments import agent_named, one_line, refuse_leaks
from memtend.edit.remembering.retiring import retire, retired_with
from memtend.edit.requests import left_to_the_owner
from memtend.edit.transaction import transaction
from memtend.engine.checker import Checker
from memtend.facts.wording import ask_if_still_true, described, listing_after
from memtend.model.fact import RETIRED
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.search.named import fact_named


def retract(checker: Checker, name: str, reason: str, agent: str | None, *, dry_run: bool) -> Outcome:
    refuse_leaks([reason, agent])
    reason, agent = one_line(reason, "`--reason`"), agent and agent_named(agent)
    with transaction(checker, dry_run=dry_run) as change:
        draft = change.draft
        fact = fact_named(draft.before, name, change.today)
        change.subjects, was_retired = [fact.words], fact.status in RETIRED
        if change.has_read_outside and fact.pinned and fact.status == "live":
            return left_to_the_owner(change, "retract", fact, agent, reason)
        if not was_retired:
            retire(draft, fact, "retracted", reason, agent, change.now)
        change.sync_core_memory()
        retired = [] if was_retired else retired_with(change.diff(), fact, draft.before)
        warnings = change.judge()
        plan = change.write()
    nearest = change.nearest_to(retired or [fact], agent)
    if was_retired:
        opening, shown = f"It was {fact.status} already", fact
    else:
        opening, shown = "Would retract" if dry_run else "Retracted", retired[0]
    account = [
        f"{opening}: {described(shown)}",
        *listing_after("With it:", retired[1:]),
        *change.core_memory_notice(),
        *ask_if_still_true(nearest),
    ]
    return Outcome(
        plan,
        account,
        Result(tuple(warnings)),
        place=shown.place,
        echoes=tuple(nearest),
        retired=tuple(retired),
    )
