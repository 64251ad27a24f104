"""What makes two statements the same fact."""

import re

from memtend.model.regex import regex
from memtend.parse.fields import Aliases, labels
from memtend.parse.inline import without_strike_marks
from memtend.parse.status import bookkeeping_names
from memtend.parse.text import digest, nfc

_TARGET = regex(r"\]\([^()]*\)")
_BRACKET = regex(r"[(（][^()（）]*[)）]")
_PUNCTUATION = regex(r"[.,:!-](?:(?<=!)(?!=)|(?<!!)(?<!\d.)[.,:-]*(?!\d)|(?<=\d[.,:])[.,:]*(?!\d))")
"""Within a number, before one, and in `!=`, these marks mean something."""
_LAYOUT = regex(r"""[*_`~|\\;?()\[\]"'“”‘’「」『』【】（）、。，：；！？—–·・…\ufe0f]""")


def fact_id(text: str, aliases: Aliases) -> str:
    """Layout and letter case do not count."""
    words = unsigned(text, aliases).casefold()
    words = _PUNCTUATION.sub("", words[3:] if words.startswith(("[ ]", "[x]")) else words)
    return digest(_LAYOUT.sub("", "".join(words.split())) or text)


def unsigned(text: str, aliases: Aliases) -> str:
    """Return what a fact says, without strike marks, links' targets and a signature in brackets."""
    text = without_strike_marks(nfc(text))
    if "(" not in text and "（" not in text:
        return text.strip()
    apart = bookkeeping_names(aliases)

    def unless_a_signature(bracket: re.Match[str]) -> str:
        names = [name for name, _ in labels(bracket[0])]
        return "" if names and apart.issuperset(names) else bracket[0]

    return _BRACKET.sub(unless_a_signature, _TARGET.sub("]", text)).strip()
