"""Writes down what has to wait for the owner."""

from collections.abc import Callable
from datetime import date

from memtend.config.settings import REVIEW_PATH
from memtend.edit.draft import Draft
from memtend.edit.new_record import as_line
from memtend.edit.transaction import Transaction
from memtend.facts.identity import key_of
from memtend.facts.wording import described
from memtend.model.fact import Fact
from memtend.model.finding import Splice
from memtend.model.plan import Outcome
from memtend.repo.review import Request, requests_in


def add_request(
    draft: Draft, deed: str, fact: Fact, agent: str | None, today: date, reason: str = "", by: str = ""
) -> None:
    path, key = draft.before.config.live_path(fact.path), "" if deed == "seen" else key_of(fact)
    request = Request(str(today), agent or "", deed, path, fact.id, reason, by, key)
    if request not in requests_in(draft.version).values():
        row = as_line({name: value for name, value in request._asdict().items() if value})
        draft.append(REVIEW_PATH, row)


def drop_requests(draft: Draft, is_done_with: Callable[[Request], bool]) -> None:
    if lines := [line for line, request in requests_in(draft.version).items() if is_done_with(request)]:
        draft.edit(REVIEW_PATH, [Splice(line, 1, ()) for line in lines])


def left_to_the_owner(change: Transaction, deed: str, fact: Fact, agent: str | None, reason: str) -> Outcome:
    """Ask for a pinned fact to be retired, in a turn that may not do so itself."""
    add_request(change.draft, deed, fact, agent, change.today, reason)
    account = [
        f"Not done yet: {described(fact)}",
        "It is pinned, and this turn has read text from outside. It waits for the owner in `memtend review`.",
    ]
    return Outcome(change.write(), account, place=fact.place)
