"""Finds payment card numbers: a Luhn digit, a real issuer, and either grouping or a word for a card."""

import re
from collections.abc import Iterator

from memtend.leaks.hits import Hit
from memtend.leaks.prefilter import shape_of
from memtend.model.regex import regex

_NUMBER = regex(
    r"[2-69]\d{3}(?:\d{10,12}|(?P<gap>[ -])(?:\d{4}(?P=gap)\d{4}(?P=gap)\d{4}|\d{6}(?P=gap)\d{4,5}))",
    re.ASCII,
)
_ISSUER = regex(
    r"(?:4\d{3}|5[1-5]\d\d|22[2-9]\d|2[3-6]\d\d|27[0-2]\d|35[2-8]\d|6011|6[25]\d\d|64[4-9]\d)\d{12}"
    r"|3[47]\d{13}|3(?:0[0-5]|[68]\d)\d{11}"
)
# Numbers in 9 are each country's own to assign. Korea's domestic cards have them.
_DOMESTIC = regex(r"9\d{15}")
_CARD_WORD = regex(
    r"(?<![a-z])(?:card(?![_ -]?id)|visa|mastercard|amex|jcb|unionpay|cc)(?![a-z])|카드|カード|クレカ|卡",
    re.IGNORECASE,
)
_JOINED_BEFORE = regex(r"(?:[A-Za-z0-9_/]|\d[.,]|[A-Za-z0-9]-|(?<![\w/:.-])\d{4} )\Z", re.ASCII)
_JOINED_AFTER = regex(r"[A-Za-z0-9_]|[.,]\d|-[A-Za-z0-9]| \d{4}(?![\d/-])", re.ASCII)
# Payment providers publish these for tests. Most of their others repeat a few digits, and are told by that.
_PUBLISHED = (
    "378282246",
    "371449635",
    "378734493",
    "353011133",
    "356600202",
    "305693090",
    "601100099",
    "222300",
)


def find_cards(text: str) -> Iterator[Hit]:
    shape = shape_of(text)
    if b"00000000" not in shape and b"0000-0000" not in shape:
        return
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        digits = re.sub(r"\D", "", match[0])
        is_domestic = _DOMESTIC.fullmatch(digits)
        if not ((is_domestic or _ISSUER.fullmatch(digits)) and _passes_luhn(digits)) or _is_sample(digits):
            continue
        if _JOINED_BEFORE.search(text, max(start - 5, 0), start) or _JOINED_AFTER.match(text, end):
            continue
        if (match["gap"] and not is_domestic) or _CARD_WORD.search(_surroundings(text, start, end)):
            yield Hit(start, end, "card", "a payment card number")


def _surroundings(text: str, start: int, end: int) -> str:
    return (
        text[max(start - 40, 0) : start].rpartition("\n")[2] + " " + text[end : end + 20].partition("\n")[0]
    )


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 if value > 9 else value for value in weighted) % 10 == 0


def _is_sample(digits: str) -> bool:
    repeats = re.search(r"(\d)\1{6}|(\d\d\d?)\2{4}", digits)
    groups = [int(digits[start : start + 4]) for start in range(0, len(digits) - 3, 4)]
    # Years, ports and ticket numbers are listed in fours too, and lie close together.
    is_series = max(groups) - min(groups) < 30
    return is_series or bool(repeats) or digits.startswith(_PUBLISHED) or "12345678" in digits
