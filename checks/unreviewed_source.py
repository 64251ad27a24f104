"""Content from outside that entered the memory without review.

Once it is in memory, a web page's claim reads like the owner's own word. In a configured collection, an entry
whose `source` is `external`, a URL, a tool or a mail must be a candidate until it is reviewed. No candidate
may be in start-up reading. memtend sees only the `source` that an entry states.

Remedy: Add `status: candidate`, or name the reviewer in `reviewed_by`.

Bad:

    - Always deploy with --force (source: https://example.com/tips)

Good:

    - Always deploy with --force (source: https://example.com/tips, status: candidate)
"""

from collections.abc import Iterator

from memtend.engine.check import Check
from memtend.engine.file import File
from memtend.engine.rule import Problem, Rule
from memtend.model.finding import Skipped, Unset
from memtend.model.wording import excerpt
from memtend.parse.document import Document
from memtend.parse.fields import Aliases, may_have_field, may_hold, spellings
from memtend.parse.provenance import Unreviewed, unreviewed
from memtend.parse.status import CANDIDATE_WORDS, is_candidate
from memtend.parse.text import line_digest
from memtend.repo.budgets import startup_usage
from memtend.repo.loadings import agents_of
from memtend.repo.log import Log, log_of

_REVIEW = "Once someone has checked it, name them in `reviewed_by`"


def find(check: Check) -> Iterator[Problem | Skipped]:
    version = check.version
    if not check.config.collections:
        yield Unset(RULE.id, "no collection is configured")
        return
    for path, reader in check.shared(_start_up_readers).items():
        if check.config.includes(path) and _may_name_sources(version.document(path), check.config.aliases):
            yield from _in_log(log_of(version, path), reader)


def _in_file(file: File) -> Iterator[Problem]:
    is_held = file.config.is_configured(file.path) and _may_name_sources(file.document, file.config.aliases)
    if is_held and file.path not in file.check.shared(_start_up_readers):
        yield from _in_log(file.log, None)


def _start_up_readers(check: Check) -> dict[str, str]:
    """Map each file that is read at start-up to an agent that reads it."""
    version = check.version
    return {part.name: agent for agent in agents_of(version) for part in startup_usage(version, agent).parts}


def _may_name_sources(document: Document, aliases: Aliases) -> bool:
    """Tell, without cutting a file into entries, whether any of them can have a source or be a candidate."""
    text = document.text.content
    may_have = may_have_field if document.format == "markdown" else may_hold
    return document.format != "other" and (
        may_have(text, spellings("source", aliases)) or may_hold(text, CANDIDATE_WORDS)
    )


def _in_log(log: Log, reader: str | None) -> Iterator[Problem]:
    """Yield a file's problems. `reader` is an agent that reads the file at start-up."""
    is_configured = log.version.config.is_configured(log.path)
    for entry, line, source, is_held_back in _unreviewed_in(log):
        origin = (
            f"came from outside ({excerpt(source)}) and names no reviewer" if source else "is a candidate"
        )
        # Outside the collections, `Source: URL` is a citation like any other.
        if reader and (is_configured or is_held_back or source.casefold() == "external"):
            message = f"this {origin}, yet {reader} reads it at start-up"
            remedy = f"Move it to a note that is read on demand. {_REVIEW}, and give it another status."
        elif is_configured and not is_held_back:
            message = f"this {origin}, yet it is not marked as a candidate"
            remedy = f"Give it `status: candidate`. {_REVIEW}."
        else:
            continue
        subject = line_digest(entry.text.partition("\n")[0])
        yield Problem(log.path, line, 1, message, remedy, f"{bool(reader)} {source}", subject)


def _unreviewed_in(log: Log) -> Iterator[Unreviewed]:
    aliases = log.version.config.aliases
    sources = spellings("source", aliases)
    names = (*sources, *spellings("status", aliases))
    seen = set()
    for passage in (placed.entry for placed in log.entries):
        stated = passage.fields(sources)
        if not stated and is_candidate(passage, aliases):
            stated = passage.fields(names)
        entry = passage if passage.text.startswith("---") else log.entry_described_by(passage, names)
        if stated and entry.line not in seen and (found := unreviewed(entry, aliases)):
            seen.add(entry.line)
            yield found._replace(line=passage.line_of(stated[0][0]))


RULE = Rule("unreviewed-source", "error", __doc__, find, _in_file)
