"""Users' text as HTML in which it stays text."""

from html import escape

from memtend.report.render.markdown import CODE_SPAN
from memtend.report.render.terminal import inert


def escaped(text: str) -> str:
    return escape("\n".join(map(inert, text.expandtabs(4).split("\n"))))


def as_html(sentence: str) -> str:
    return CODE_SPAN.sub(r"<code>\1</code>", escape(inert(sentence)))
