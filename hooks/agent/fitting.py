"""Keeps what an agent is told within its share of the context."""

from collections.abc import Iterable, Iterator, Sequence

from memtend.model.finding import Finding
from memtend.parse.sizes import measure
from memtend.report.render.terminal import inert
from memtend.report.render.text import collapsed

TOKENS_WITHIN_A_TURN = 1500

_GROUPS_PER_RULE = 5


def error_lines(errors: Sequence[Finding]) -> Iterator[str]:
    return collapsed(errors, _GROUPS_PER_RULE, "`memtend check`")


def within(lines: Iterable[str], tokens: int, command: str) -> str:
    """Join as many lines as fit, made inert. If some do not, name the command that shows them."""
    more = f"… `{command}` shows the rest."
    kept: list[str] = []
    for line in map(inert, lines):
        if measure("\n".join([*kept, line, more])).tokens > tokens:
            return "\n".join([*kept, more])
        kept.append(line)
    return "\n".join(kept)
