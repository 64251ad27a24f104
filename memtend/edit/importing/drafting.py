"""Drafts an import again and again, until each fact reads as it did and the gate takes them all."""

from collections.abc import Sequence

from memtend.edit.importing.filing import Filing, note_of, note_with_its_parts
from memtend.edit.importing.foreign import Foreign
from memtend.edit.importing.ledger import Ledger
from memtend.edit.importing.rendering import Renderer, author_of, headings_of
from memtend.edit.transaction import Transaction
from memtend.model.errors import RefusedError
from memtend.model.fact import Fact
from memtend.model.finding import Finding
from memtend.parse.signatures import IMPORT_MARK, import_key
from memtend.repo.facts import facts_as_written


class Drafting:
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
            had = facts_as_written(draft.before, note_with_its_parts(draft.before, note), today)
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
