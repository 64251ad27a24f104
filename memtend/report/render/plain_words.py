"""What a finding means to the owner, who may run no commands."""

from collections.abc import Iterator

from memtend.model.finding import Finding
from memtend.model.report_parts import SyncState
from memtend.model.wording import counted
from memtend.report.render.language import Say, english

_LEAK = "Git's history keeps it even after it is deleted."
_MEANINGS = {
    "credential": ("A password or a key is written in the memory", f"Revoke or change it first. {_LEAK}"),
    "private-file": ("A private file is stored with the memory", f"Change any login that it holds. {_LEAK}"),
    "personal-data": ("An id or account number is written in the memory", f"Have it taken out. {_LEAK}"),
    "invisible-text": ("A note has text that you cannot see", "An agent reads it all the same."),
    "maintenance-overdue": ("The regular upkeep is overdue", "Ask an agent to do the check-up."),
    "feedback-pending": (
        "Corrections of yours have not been worked in",
        "Until they are, the same mistake can come again.",
    ),
    "repeated-mistake": (
        "You have corrected the same thing several times",
        "Ask an agent to turn it into a rule or a check.",
    ),
    "stale-memory": ("Some memories may be out of date", "Tell an agent which of them still hold."),
    "conflicting-facts": ("Some memories contradict each other", "Tell an agent which one is right."),
    "duplicate": ("Some things are written down twice", "An agent can remove the copies."),
    "handoff": ("Work between agents is waiting or unfinished", "Ask the agent whose task it is."),
    "append-only": (
        "Entries of a log were lost or rewritten",
        "An agent can put them back from the history.",
    ),
    "lost-memory": ("Memories have vanished", "An agent can put them back from the history."),
    "broken-reference": ("Some links lead nowhere", "An agent that follows one finds nothing."),
    "size-budget": ("Some files have grown too long", "Every conversation pays for reading them."),
    "load-limit": ("An agent does not read all that is meant for it", "What is past its limit is cut off."),
}
_OTHERWISE = ("Some files are not in order", "Ask an agent to do the check-up.")


def meaning_of(finding: Finding) -> tuple[str, str]:
    """Return a title, and a sentence on why it matters or what to do."""
    if finding.severity == "note" and finding.rule == "stale-memory":
        return "Some memories expire soon", "Tell an agent if they will hold for longer."
    if finding.severity == "note" and finding.rule == "repeated-mistake":
        return "A mistake that was cured has stayed away", "Nothing needs doing."
    return _MEANINGS.get(finding.rule, _OTHERWISE)


def for_the_owner(finding: Finding, say: Say) -> Finding:
    """A gate's own message is for the agent that mends the fault. The owner gets its meaning before it."""
    message = say(finding.message)
    if say is not english and message == finding.message:
        message = f"{say(meaning_of(finding)[0])} ({message})"
    return finding._replace(message=message, remedy=say(finding.remedy))


def safekeeping(sync: SyncState | None) -> Iterator[str]:
    if sync is None:
        yield "This folder is not in git, so it has no history."
        return
    if sync.missing_hooks:
        yield "Another program has switched the checks off. Ask an agent to run `memtend install-hooks`."
    if sync.unsaved:
        yield f"Not saved yet: {counted(len(sync.unsaved), 'file')}."
    if not sync.has_remote:
        yield "This memory is on this machine only."
    elif sync.unpushed:
        yield f"Only on this machine so far: {counted(sync.unpushed, 'commit')}."
    if sync.behind:
        yield f"Elsewhere there is newer work: {counted(sync.behind, 'commit')}."
    if sync.has_remote and not (sync.unsaved or sync.unpushed or sync.behind):
        yield "Everything is saved and pushed."
