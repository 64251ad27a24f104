"""The words by which two texts are compared, in languages with and without spaces."""

from unicodedata import normalize

from memtend.model.regex import regex

HAN = r"\u3400-\u9fff々"
HIRAGANA = r"\u3041-\u309f"
KATAKANA = r"\u30a1-\u30fa\u30fc"
HANGUL = "가-힣"
CJK = HAN + HIRAGANA + KATAKANA + HANGUL

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can
    could did do does doing done for from had has have having he her here him his how i if in into is it its
    just me more most my of off on once only or other our out over own s same she should so some such t than
    that the their them then there these they this those through to too up us very was we were what when
    where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)

_RUN = regex(rf"([{HAN}]+)|([{HANGUL}]+)|([{HIRAGANA}]+)|([{KATAKANA}]+|[^\W_{CJK}]+)")
_KOREAN_ENDING = regex(
    r"(?<=.)(?:(?:에서|으로|에게|부터|까지|보다|[에로와과])?[은는도만의]|에서|으로|에게|부터|까지|보다|[이가을를에로와과]"
    r"|(?:[합됩입]|했습|습)니다|[한된했됐하이]?다|해요|하[고며면여기]|해야|[함됨임])$"
)
_ENGLISH_ENDING = regex(r"(?<=...)(?:ing|ed|ly|(?<!s)s|e|es|ies|y)$")
_STEM = 6


def terms_of(text: str) -> frozenset[str]:
    """Return what a text is about: rough stems, without the words that only hold a sentence together."""
    terms: list[str] = []
    kana: list[str] = []
    for han, hangul, hiragana, word in _RUN.findall(normalize("NFKC", text).casefold()):
        if han or hangul:
            terms += pairs_in(han or without_korean_ending(hangul))
        elif hiragana:
            kana += pairs_in(hiragana)
        elif word not in STOP_WORDS:
            terms.append(_ENGLISH_ENDING.sub("", word)[:_STEM] if word.isalpha() else word)
    return frozenset(terms or kana)


def without_korean_ending(word: str) -> str:
    return _KOREAN_ENDING.sub("", word)


def pairs_in(run: str) -> list[str]:
    """Cut a run of characters into overlapping pairs. That finds words without a dictionary."""
    return [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
