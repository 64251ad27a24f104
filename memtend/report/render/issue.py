"""The body of the maintenance Issue. Nothing in it changes merely because a day has passed."""

import re
from collections.abc import Sequence

from memtend.leaks.credentials import without_credentials
from memtend.model.finding import Finding
from memtend.report.render.language import Say, english
from memtend.report.render.markdown import CODE_SPAN, Link, finding_lines
from memtend.report.render.plain_words import for_the_owner

_MOST_BYTES = 60_000
_LINES_PER_RULE = (30, 10, 3, 1, 0)

_REQUEST = (
    "Do the maintenance of this memory repo. Pull, run `memtend report --full`, and work through the "
    "errors and "
    "what is due.",
    "Each finding says what to do. Ask me before you drop a memory or change a rule.",
    'Then run `memtend add maintenance agent=YOUR-NAME summary="WHAT YOU DID"`, and again with '
    "`kind=review` if "
    "you did the quarterly review.",
    "Commit, push, and confirm that the push arrived.",
)
_CLOSING = "The patrol closes this Issue at its next run after nothing is left."


def issue_body(
    marker: str, findings: Sequence[Finding], link: Link, require: Sequence[str], say: Say = english
) -> str:
    """A body over GitHub's limit is refused, so a long list shows fewer findings of each rule."""
    safe = [_harmless(for_the_owner(each, say)) for each in findings]
    links = {
        shown: link(each)
        for shown, each in zip(safe, findings, strict=True)
        if without_credentials(each.path) == each.path
    }
    names = ",".join(name for name in require if re.fullmatch(r"[\w-]+", name))
    asked = "\n".join(map(say, _REQUEST)).replace("--full", "--full" + f" --require {names}" * bool(names))
    request = f"{say('To have an agent do it, paste this:')}\n\n```text\n{asked}\n```\n\n{say(_CLOSING)}"
    sections = {
        "Leaks": [each for each in safe if each.is_leak],
        "Care that is due": [each for each in safe if each.is_due],
        "Errors to mend": [each for each in safe if not (each.is_due or each.is_leak)],
    }
    for limit in _LINES_PER_RULE:
        lines = [marker]
        for title, listed in sections.items():
            if listed:
                checklist = finding_lines(listed, limit, links.get, "- [ ] ")
                lines += ["", f"### {say(title)}", "", *checklist]
        body = "\n".join([*lines, "", request, ""])
        if len(body.encode()) <= _MOST_BYTES:
            break
    return body


def _harmless(finding: Finding) -> Finding:
    path, message, remedy = (
        _unlinked(without_credentials(each)) for each in (finding.path, finding.message, finding.remedy)
    )
    return finding._replace(path=path, message=message, remedy=remedy)


def _unlinked(text: str) -> str:
    """No escape keeps GitHub from notifying an `@name` or linking a `#12`, so the signs go full-width."""
    parts = CODE_SPAN.split(text.replace("@", "＠"))
    return "".join(
        f"`{part}`" if index % 2 else re.sub(r"#(?=\d)", "＃", part) for index, part in enumerate(parts)
    )
