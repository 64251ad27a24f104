"""Finds leaks in file names, and masks them wherever a name is shown or stored."""

from collections.abc import Iterable, Iterator

from memtend.leaks.credentials import Credential, masked, merged
from memtend.leaks.hits import Hit
from memtend.leaks.personal_ids import find_personal_ids
from memtend.leaks.tokens import find_providers_tokens
from memtend.model.regex import regex
from memtend.parse.text import digest

_MAY_HOLD_A_TOKEN = regex(r"[A-Za-z0-9]{16}|[a-z0-9][A-Z][\w-]{8}|-[0-9a-f]{12}")
_MAY_HOLD_AN_ID = regex(r"\d{5}|\d[-. _]\d{3}|[A-Z]\d{3}[A-Z]")
_SHORTEST_LEAK = 12
_OBJECT_ID = regex(r"[0-9a-f]{40,64}")
_DATE = regex(r"(?<!\d)(?:19|20)\d\d-?[01]\d-?[0-3]\d(?=[-_. ]\d)")
_BESIDE_A_WORD = regex(r"(?<![\d-])[-_]|[-_](?!\d)|(?<=\d)[-_. ](?=\d{6}[-_]\d{7}(?!\d)|\d{17})")


def find_in_name(path: str) -> list[Credential]:
    """Return a path's providers' tokens and personal ids. They are on line 0."""
    hits, found = _hits(path), []
    for start, end, kind, name in hits:
        identity = digest("name", path[start:end])
        if kind != "token":
            # A short value could be guessed from its digest.
            identity = digest("name", masked(path, [each[:2] for each in hits]), identity[:2])
        found.append(Credential(kind, name, 0, 1, start, end, identity))
    return found


def with_names_masked(text: str) -> str:
    """Mask what `find_in_name` finds, in a text that may quote paths."""
    return masked(text, [each[:2] for each in _hits(text)])


def any_name_leaks(names: Iterable[str]) -> bool:
    """Tell whether `find_in_name` finds anything in one of very many names."""
    suspects = [each for each in names if len(each) >= _SHORTEST_LEAK and not _OBJECT_ID.fullmatch(each)]
    with_numbers = filter(_MAY_HOLD_AN_ID.search, suspects)
    with_tokens = filter(_MAY_HOLD_A_TOKEN.search, suspects)
    return any(find_providers_tokens("\n".join(with_tokens))) or any(_ids("\n".join(with_numbers)))


def _hits(text: str) -> list[Hit]:
    tokens = find_providers_tokens(text) if _MAY_HOLD_A_TOKEN.search(text) else ()
    return merged([*tokens, *(_ids(text) if _MAY_HOLD_AN_ID.search(text) else ())])


def _ids(text: str) -> Iterator[Hit]:
    """A name joins its words with the signs that elsewhere join the parts of one number."""
    yield from find_personal_ids(text)
    undated = _DATE.sub(lambda date: "/" * len(date[0]), text)
    yield from find_personal_ids(_BESIDE_A_WORD.sub("/", undated).replace("_", "-"))
