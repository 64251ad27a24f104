"""The page's building blocks, in the owner's language. Users' text stays text in them."""

from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

from memtend.model.catalogue import CATALOGUE
from memtend.model.fact import STOCK_REASONS
from memtend.model.message import Message, translated
from memtend.report.render.markdown import CODE_SPAN
from memtend.report.render.terminal import inert

_Item = TypeVar("_Item")

_ROWS_IN_VIEW = 8
_MOST_ROWS = 500


def escaped(text: str) -> str:
    return escape("\n".join(map(inert, text.expandtabs(4).split("\n"))))


def kind_name(kind: str) -> str:
    return Message(f"kind.{kind}") if f"kind.{kind}" in CATALOGUE else kind


def worth_saying(reason: str) -> str:
    """Leave out the reasons that memtend gives itself, in English. The page shows what they say."""
    return "" if reason in STOCK_REASONS else reason


class Html:
    def __init__(self, language: str) -> None:
        self.language = language

    def text(self, message: str) -> str:
        """Translate and escape a message, and show what stands in backticks as code."""
        return CODE_SPAN.sub(r"<code>\1</code>", escape(inert(translated(message, self.language))))

    def say(self, key: str, **values: object) -> str:
        return self.text(Message(key, **values))

    def lines(self, messages: Iterable[str]) -> str:
        return self.list(f"<li>{self.text(message)}</li>" for message in messages)

    def list(
        self, items: Iterable[_Item], in_view: int = _ROWS_IN_VIEW, as_html: Callable[[_Item], str] = str
    ) -> str:
        """Show the first few of some `<li>` elements, and fold the rest away."""
        every = tuple(items)
        first, rest = every[:in_view], every[in_view:_MOST_ROWS]
        summary = self.say(
            "page.more-of" if every[_MOST_ROWS:] else "more", count=len(rest), total=len(every)
        )
        more = self.folded(summary, f"<ul>{''.join(map(as_html, rest))}</ul>") if rest else ""
        return f"<ul>{''.join(map(as_html, first))}</ul>{more}"

    def folded(self, summary: str, body: str) -> str:
        return f"<details><summary>{summary}</summary>{body}</details>"
