"""Reads what earlier releases stored: their ids, core memory, folders' names and agents' settings."""

import re

from memtend.model.fact import Fact
from memtend.model.regex import regex
from memtend.parse.fields import Aliases, labels
from memtend.parse.inline import STRIKE_MARK, without_strike_marks
from memtend.parse.status import bookkeeping_names
from memtend.parse.text import digest, nfc

_TARGET = regex(r"\]\([^()]*\)")
_BRACKET = regex(r"[(（][^()（）]*[)）]")
_PUNCTUATION = regex(r"[.,:!-](?:(?<=!)(?!=)|(?<!!)(?<!\d.)[.,:-]*(?!\d)|(?<=\d[.,:])[.,:]*(?!\d))")
_LAYOUT = regex(r"""[*_`~|\\;?()\[\]"'“”‘’「」『』【】（）、。，：；！？—–·・…\ufe0f]""")

FIRST_HOOK_COMMAND = regex(
    r"""PATH="\$PATH:\$\(dirname "\$\(git config memtend.command \|\| echo /\)"\)" memtend hook [\w-]+ """
    r"""--agent \w+ \|\| (?:true|\[ \$\? != 2 \] \|\| exit 2|echo '[^']*')"""
)
"""An agent's hook, as the first release wrote it."""
FIRST_HOOK_DEFAULTS = (60, 60_000, "Bash")
"""The timeouts and the matcher that came with it, and that are therefore not the owner's choice."""
FIRST_COPILOT_MATCHER = "create|edit|apply_patch"
FIRST_MCP_COMMAND = "memtend"
"""The server was started by its name, which a fresh clone does not have on the PATH."""
FIRST_HEDGING = "'(?i)should (?:be fine|work)|probably works|잘 될 (?:것|거)|たぶん大丈夫'"
"""The pattern `no-hedging`, as the first release wrote it into a team's config."""


def current_hook_command(command: str) -> str:
    """Return a hook's command as it is written now, with no exit code 2 and no empty name of a program."""
    return (
        command.replace("|| [ $? != 2 ] || exit 2", "|| true")
        .replace("; if ($LASTEXITCODE -eq 2) { exit 2 }", "")
        .replace('git config memtend.command)" hook', 'git config memtend.command || echo false)" hook')
    )


def first_id(fact: Fact, aliases: Aliases) -> str:
    """Return the id that version 1 of the marks gave a fact. Pointers, records and baselines hold those.

    It ignores case, most punctuation and the signature, so it is no evidence that two facts are the same.
    """
    text = fact.words if STRIKE_MARK.search(fact.text) else fact.text
    words = _first_words(text, aliases).casefold()
    words = _PUNCTUATION.sub("", words[3:] if words.startswith(("[ ]", "[x]")) else words)
    return digest(_LAYOUT.sub("", "".join(words.split())) or text)


def first_core_words(fact: Fact, aliases: Aliases) -> str:
    """Return a pinned fact's words as version 1 of the core block has them."""
    return re.sub(r"\\(?=[!-/:-@\[-`{-~])", "", _first_words(fact.text, aliases))


def without_combining_marks(name: str) -> str:
    """Return a slug as it was before vowel signs and tone marks counted as letters."""
    return re.sub(r"[\W_]+", "-", name).strip("-")


def _first_words(text: str, aliases: Aliases) -> str:
    """Return a text without its strike marks and its signature, as version 1 read it."""
    text = without_strike_marks(nfc(text))
    if "(" not in text and "（" not in text:
        return text.strip()
    bookkeeping = bookkeeping_names(aliases)

    def unless_a_signature(bracket: re.Match[str]) -> str:
        names = [name for name, _ in labels(bracket[0])]
        return "" if names and bookkeeping.issuperset(names) else bracket[0]

    return _BRACKET.sub(unless_a_signature, _TARGET.sub("]", text)).strip()
