"""Holds a draft against the commit gate."""

from collections.abc import Iterable

from memtend.edit.draft import Draft
from memtend.engine.checker import Checker
from memtend.leaks.credentials import find_credentials
from memtend.memory.version import Version
from memtend.model.errors import RefusedError
from memtend.model.finding import Finding


def refuse_leaks(texts: Iterable[str | None]) -> None:
    """This comes first, since any later message may repeat a text."""
    for text in filter(None, texts):
        if found := find_credentials(text):
            raise RefusedError(
                f"the text holds {found[0].name}, so nothing was written. Name the place that keeps it."
            )


def at_the_gate(checker: Checker, version: Version) -> list[Finding]:
    bases = list(map(checker.workspace.commit, checker.workspace.parents))
    result = checker.check(version.snapshot, bases)
    return [each for each in result.findings if not each.tolerated and each.severity != "note"]


def judged(checker: Checker, draft: Draft, findings: list[Finding]) -> list[Finding]:
    """Return those of the gate's findings that are the draft's doing, if none of them refuses it."""
    earlier = {each.fingerprint for each in at_the_gate(checker, draft.before)} if findings else set()
    own = [each for each in findings if each.fingerprint not in earlier]
    grave = {rule.id for rule in checker.rules if rule.reports_flaws or rule.finds_leaks}
    if any(each.severity == "error" or each.rule in grave for each in own):
        refusal = RefusedError("the commit gate would refuse that, so nothing was written.")
        refusal.findings = tuple(own)
        raise refusal
    return own
