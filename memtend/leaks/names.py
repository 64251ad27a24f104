"""Finds leaks in file names, and masks them wherever a name is shown or stored."""

from collections.abc import Iterable, Iterator

from memtend.leaks.credentials import Credential, masked
from memtend.leaks.hits import Hit, merged
from memtend.model.regex import regex
from memtend.parse.text import digest

_MAY_HOLD_A_TOKEN = regex(r"[A-Za-z0-9]{16}|[a-z0-9][A-Z][\w-]{8}|-[0-9a-f]{12}")
_MAY_HOLD_AN_ID = regex(r"\d{5}|\d[-. _]\d{3}|[A-Z]\d{3}[A-Z]")
_SHORTEST_LEAK = 12
_OBJECT_ID = regex(r"[0-9a-f]{40,64}")
_DATE = regex(r"(?<!\d)(?:19|20)\d\d-?[01]\d-?[0-3]\d(?=[-_. ]\d)")
_BESIDE_A_WORD = regex(r"(?<![\d-])[-_]|[-_](?!\d)|(?<=\d)[-_. ](?=\d{6}[-_]\d{7}(?!\d)|\d{17})")


def find_in_name(path: str) -> list[Credential]:
    """Return the providers' tokens and personal ids in a path. They are on line 0."""
    found = []
    for start, end, kind, name in _hits(path):
        identity = digest("name", path[start:end])
        if kind != "token":
            # A short value could be guessed from its digest.
            identity = digest("name", with_names_masked(path), identity[:2])
        found.append(Credential(kind, name, 0, 1, start, end, identity))
    return found


def with_names_masked(text: str) -> str:
    """Mask what `find_in_name` finds, in a text that may quote paths."""
    return masked(text, [(hit.start, hit.end) for hit in _hits(text)])


def any_name_leaks(names: Iterable[str]) -> bool:
    """Tell whether `find_in_name` finds anything in one of very many names."""
    suspects = [name for name in names if len(name) >= _SHORTEST_LEAK and not _OBJECT_ID.fullmatch(name)]
    with_tokens = "\n".join(filter(_MAY_HOLD_A_TOKEN.search, suspects))
    with_numbers = "\n".join(filter(_MAY_HOLD_AN_ID.search, suspects))
    return any(_tokens(with_tokens)) or any(_ids(with_numbers))


def _hits(text: str) -> list[Hit]:
    return merged([*_tokens(text), *_ids(text)])


def _tokens(text: str) -> Iterator[Hit]:
    if _MAY_HOLD_A_TOKEN.search(text):
        # Every command looks at names, and few names need a finder loaded.
        from memtend.leaks.finders.tokens import find_provider_tokens

        yield from find_provider_tokens(text)


def _ids(text: str) -> Iterator[Hit]:
    if _MAY_HOLD_AN_ID.search(text):
        from memtend.leaks.finders.personal_ids import find_personal_ids

        yield from find_personal_ids(text)
        # A name joins its words with the signs that elsewhere join the parts of one number.
        undated = _DATE.sub(lambda date: "/" * len(date[0]), text)
        yield from find_personal_ids(_BESIDE_A_WORD.sub("/", undated).replace("_", "-"))
