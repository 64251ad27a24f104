"""Findings as Markdown, in which users' text can neither format, link nor embed anything."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from urllib.parse import quote

from memtend.model.finding import Finding, Skipped
from memtend.model.message import Message
from memtend.model.regex import regex
from memtend.report.render.terminal import inert, without_leaks

CODE_SPAN = regex(r"(?<!`)`([^`]+)`(?!`)")

Link = Callable[[Finding], str | None]

# The look-arounds keep GitHub from making links of bare addresses.
_MARKUP = regex(r"[\\`*_\[\]<>&~|$#!]|:(?=[^\s\d])|(?<=www)\.|^[-+=]", re.IGNORECASE)


def as_markdown(text: str) -> str:
    """Keep what stands in backticks as code, and make the rest plain."""
    return outside_code(inert(text), _plain)


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Change the stretches of a text that are not in backticks."""
    parts = CODE_SPAN.split(text)
    return "".join(f"`{part}`" if index % 2 else change(part) for index, part in enumerate(parts))


def finding_lines(
    findings: Sequence[Finding], limit: int, link: Link = lambda _: None, mark: str = "- "
) -> Iterator[str]:
    """List at most `limit` of each rule. A remedy is not repeated from one finding to the next."""
    for rule in dict.fromkeys(finding.rule for finding in findings):
        of_rule, said = [finding for finding in findings if finding.rule == rule], ""
        for finding in of_rule[:limit]:
            place, address = _plain(inert(f"{finding.path}:{finding.line}")), link(finding)
            age = " (old)" if finding.tolerated else ""
            shown = f"[{place}]({address})" if address else place
            yield f"{mark}`{rule}` {shown}: {as_markdown(finding.message)}{age}"
            if finding.remedy != said:
                yield f"  - {as_markdown(said := finding.remedy)}"
        if len(of_rule) > limit:
            yield f"{mark}`{rule}`: {len(of_rule) - limit:,} more"


def line_links(repo_url: str, revision: str, paths: Container[str]) -> Link:
    """Return what gives the address of a finding's line. GitHub shows a note's lines only with `plain=1`."""

    def link(finding: Finding) -> str | None:
        file = quote(f"{revision}/{finding.path}", errors="surrogateescape")
        return (
            f"{repo_url}/blob/{file}?plain=1#L{finding.line}"
            if finding.path in paths and without_leaks(finding.path) == finding.path
            else None
        )

    return link


def skipped_markdown(skipped: Sequence[Skipped]) -> list[str]:
    return folded(
        Message("skipped.title"), [f"- `{rule}`: {as_markdown(reason)}" for rule, reason in skipped]
    )


def folded(title: str, lines: Sequence[str]) -> list[str]:
    return ["", f"<details><summary>{title}</summary>", "", *lines, "", "</details>"] if lines else []


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
