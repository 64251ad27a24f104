"""Keeps users' text inert in a terminal and in a CI log."""

from memtend.model.regex import regex

_CONTROL = regex(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)

_MAY_BE_A_TOKEN = regex("[A-Za-z0-9]{16}")


def without_tokens(text: str) -> str:
    """What files say is masked as they are read. Their names have to stay whole until they are shown."""
    if not _MAY_BE_A_TOKEN.search(text):
        return text

    from memtend.leaks.credentials import masked
    from memtend.leaks.tokens import find_providers_tokens

    return masked(text, sorted((each.start, each.end) for each in find_providers_tokens(text)))


def inert(line: str) -> str:
    """Spell out control characters, and break up what a GitHub runner would take for a command."""
    line = without_tokens(line)
    spelled = line if line.isprintable() else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], line)
    if spelled.lstrip().startswith("::"):
        spelled = spelled.replace("::", "./::", 1)
    return spelled.replace("##[", "## [")
