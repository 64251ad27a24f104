"""UTF-8 that a program read in another encoding, and saved so."""

from collections.abc import Iterator

from memtend.model.regex import regex

_WESTERN_SIGN = regex("[\xc2-\xf0][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")
_OPENS_A_HAN_LETTER = range(0xE4, 0xEA)
_ONE_LETTER = r"(?:[\xe3-\xed\xef][\x80-\xbf]{2})"
# Such a program loses the bytes that its encoding lacks, so the letters come in broken runs.
_LETTERS_IN_UTF8 = regex(rf"{_ONE_LETTER}{{4}}|{_ONE_LETTER}{{2}}(?:[\x80-\xff? ]{{0,6}}{_ONE_LETTER}){{3}}")
# Looking for two letters by the roles of their bytes, leading or trailing, is a quick first sieve.
_ROLES_OF_BYTES = b" " * 0x80 + b"t" * 0x40 + b" " * 0x23 + b"L" * 0x0D + b" " * 0x10
_ASCII_AS_SPACES = b" " * 0x80 + bytes(range(0x80, 0x100))
_TWO_LETTERS = b"LttLtt"
_EAST_ASIAN = {"gbk": "GBK", "cp932": "Shift JIS", "cp949": "CP949"}


def garbled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line's number, with the encoding that it was read in."""
    if text.isascii():
        return
    # Most of a text is ASCII, which only parts the other letters. The sieves are quicker without it.
    utf8 = b" ".join(text.encode(errors="replace").translate(_ASCII_AS_SPACES).split())
    letters = utf8.decode()
    if _WESTERN_SIGN.search(letters):
        yield from ((number, "a Western encoding") for number in _read_as_western(text))
    # ftfy knows only the encodings that have one byte for each letter.
    has_han = any(map(utf8.__contains__, _OPENS_A_HAN_LETTER))
    for encoding, name in _EAST_ASIAN.items() if has_han else ():
        if _TWO_LETTERS in letters.encode(encoding, "replace").translate(_ROLES_OF_BYTES):
            for number, line in enumerate(text.encode(encoding, "replace").split(b"\n"), 1):
                if _TWO_LETTERS in line.translate(_ROLES_OF_BYTES) and _LETTERS_IN_UTF8.search(
                    line.decode("latin-1")
                ):
                    yield number, name


def _read_as_western(text: str) -> Iterator[int]:
    from ftfy import fix_encoding

    for number, line in enumerate(text.split("\n"), 1):
        if _WESTERN_SIGN.search(line) and fix_encoding(line) != line:
            yield number
