"""Reads a sentence as giving something a value, so that two which differ only in that can be paired."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from memtend.model.regex import regex
from memtend.parse.dates import find_date
from memtend.parse.terms import CJK, terms_of

_LONGEST = 160
_MOST_TERMS_IN_A_NAME = 3

_VALUE = regex(
    r"(?i)https?://\S+|[\w.+-]+@[\w.-]+|(?<![A-Za-z\d#_/.:-])v?\d+(?:[.,:/-]\d+)*(?: ?[ap]m\b)?(?![\d_])"
    r"|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
    r"|\b(?:hourly|daily|nightly|weekly|monthly|yearly|noon|midnight)\b"
    r"|[월화수목금토일]요일|[月火水木金土日]曜日?|(?:周|星期)[一二三四五六日]|매[일주월년]|毎[日週月年]|每[天周月年]"
)
_VERB = regex(
    r"(?i)(?<=\w)(?:\W?:|\W{0,2} (?:is|are)(?: (?:at|in|on|called|named|hosted (?:at|on)|now))?|'s name is"
    r"| (?:lives?|works?|runs?) (?:in|at|on|for)| =) "
    r"|(?<=[\w)])[은는] |(?<=[^ぁ-ん])は、?|(?<=[^不但就还也])是|住在"
)
_NEGATION = regex(r"(?i)\b(?:not|never|no longer)\b|n't\b|\b안 |지 않|ない$|ません|不(?=[是要能用会])")
_HOLDS_ONE = regex(
    r"(?i)\b(?:name|favou?rite|preferred|default|main|primary|current|address|city|time ?zone|editor"
    r"|language|manager|boss|doctor|dentist|bank|database|server|host|port|branch|employer|car|phone"
    r"|e-?mail)\W*(?:is|are|:|=)|lives? in|works? (?:at|for)|hosted|runs? on|called|named"
    r"|이름|기본|주소|거주지|사는 곳|직장|회사|담당자?|시간대|주치의"
    r"|名前|住所|住まい|勤務先|担当者?|既定|名字|地址|默认|住在|负责人"
)
_ONE_OF_A_KIND = regex(
    r"(?i)^(?:lives in|works at) (\w+)\W*$|\b(?:uses?|prefers?) ([\w.+-]+) (?:for|as) \w"
    r"|(\w+?)에 (?:산다|삽니다|살고|거주)|([^\Wぁ-ん]+)に住んで"
)
_ENDING = regex(r"(?:이?다|입니다|이에요|예요|です|である|だ)?[.。 ]*$")


class Claim(NamedTuple):
    frame: tuple[str, ...]
    """What is said, apart from the value."""
    value: str
    is_label: bool = False


def is_a_sentence(words: str) -> bool:
    """A title, a task, a table's row and a line of links mean what the text around them does."""
    is_framed = re.search(r"^[^\w*`]|^`[^`]*\.(?:md|jsonl)`|^\*+[^*]*\*+(?: \(.*\))?$| · |[:：]\**$", words)
    return not is_framed and (len(words.split()) > 1 or len(re.findall(f"[{CJK}]", words)) > 3)


def claims_in(words: str) -> Iterator[Claim]:
    text = normalize("NFKC", words).replace("*", "").replace("`", "")
    if len(text) > _LONGEST or " · " in text:
        return
    verb = _VERB.search(text)
    is_label = bool(verb and ":" in verb[0])
    for value in _VALUE.finditer(text):
        # In `Step 2 takes an hour` the number says which step.
        is_a_stamp = is_label and (find_date(text) or value[0].startswith("http"))
        if value.start() >= (verb.end() if verb else len(text) / 3) and not is_a_stamp:
            rest = f"{text[: value.start()]} {text[value.end() :]}"
            yield Claim(("value", *_frame(rest)), value[0].casefold().removesuffix("s"), is_label)
    name = _ENDING.sub("", text[verb.end() :]) if verb else ""
    if slot := _ONE_OF_A_KIND.search(text):
        group = slot.lastindex or 0
        rest = f"{text[: slot.start(group)]} {text[slot.end(group) :]}"
        yield Claim(("choice", "of", *_frame(rest)), slot[group].casefold())
    elif verb and _HOLDS_ONE.search(text[: verb.end()]) and not _VALUE.search(name) and _is_a_name(name):
        yield Claim(("name", *_frame(text[: verb.end()])), name.casefold(), is_label)
    # A Korean verb changes its ending with its negation, so only its first syllable is compared.
    bare = re.sub(
        r"(?i)\b(?:does|do|is|are)(?=n't)|(?<=\b[가-힣])[가-힣]*(?:지 않[가-힣]+|[다요])\W*$", "", text
    )
    if len(plain := _frame(_NEGATION.sub(" ", bare))) > 1:
        yield Claim(("whether", *plain), "no" if _NEGATION.search(text) else "yes")


def _is_a_name(text: str) -> bool:
    return bool(terms_of(text)) and len(text.split()) <= _MOST_TERMS_IN_A_NAME and len(text) <= 24


def _frame(text: str) -> list[str]:
    """Numbers keep their order, which tells what each is the number of."""
    return [
        *sorted(each for each in terms_of(text) - {"now", "curren"} if not each.isdigit()),
        *re.findall(r"\d+", text),
    ]
