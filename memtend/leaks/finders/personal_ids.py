"""Finds national ids and bank accounts, by their shape and their checksum."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from memtend.leaks.finders.labels import cells_under
from memtend.leaks.hits import BANK_ACCOUNT, Hit, Span
from memtend.leaks.prefilter import ascii_lower, shape_of, vocabulary
from memtend.model.regex import regex


class IdFormat(NamedTuple):
    name: str
    module: str
    """The python-stdnum module that knows its checksum."""
    labels: str
    """Comma-separated, in lower case. About one number in ten passes a checksum, so most ids need a label."""
    pattern: str
    """`_` stands for a hyphen, a space, a dot or nothing."""


_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_KOREAN = IdFormat(
    "a Korean resident number", "kr.rrn", "주민,외국인,resident,rrn", rf"{_BIRTHDAY}(?:_| - )[1-8]\d{{6}}"
)
_CHINESE = IdFormat(
    "a Chinese resident id",
    "cn.ric",
    "身份证,身份證,证件号",
    rf"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|8[1-3])\d{{4}}_(?:19|20){_BIRTHDAY}_\d{{3}}[\dXx]",
)
_IBAN = IdFormat(
    BANK_ACCOUNT,
    "iban",
    "iban",
    r"[A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)",
)
ID_FORMATS = (
    _KOREAN,
    _CHINESE,
    _IBAN,
    IdFormat(
        "a Japanese My Number",
        "jp.in_",
        "マイナンバー,個人番号,マイナカード,my number,mynumber,my_number,individual number",
        r"\d{4}_\d{4}_\d{4}",
    ),
    IdFormat("a US Social Security number", "us.ssn", "ssn,social security", r"\d{3}_\d\d_\d{4}"),
    IdFormat("a Canadian social insurance number", "ca.sin", "sin,social insurance", r"\d{3}_\d{3}_\d{3}"),
    IdFormat("a British NHS number", "gb.nhs", "nhs", r"\d{3}_\d{3}_\d{4}"),
    IdFormat("an Australian tax file number", "au.tfn", "tfn,tax file", r"\d{3}_\d{3}_\d{3}"),
    IdFormat("an Indian Aadhaar number", "in_.aadhaar", "aadhaar,aadhar", r"\d{4}_\d{4}_\d{4}"),
    IdFormat("a Brazilian CPF", "br.cpf", "cpf", r"\d{3}_\d{3}_\d{3}_\d\d"),
    IdFormat("a Mexican CURP", "mx.curp", "curp", r"[A-Z]{4}\d{6}[A-Z]{6}[A-Z\d]\d"),
    IdFormat("a Spanish DNI or NIE", "es.nif", "dni,nie,nif", r"[\dXYZ]_\d{7}_[A-Z]"),
    IdFormat(
        "a French social security number",
        "fr.nir",
        "nir,sécu,insee",
        r"[12]_\d\d_\d\d_\d[\dAB]_\d{3}_\d{3}_\d\d",
    ),
    IdFormat("a German tax id", "de.idnr", "steuer,idnr", r"\d\d_\d{3}_\d{3}_\d{3}"),
    IdFormat(
        "an Italian fiscal code",
        "it.codicefiscale",
        "codice fiscale,fiscal code",
        r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
    ),
    IdFormat("a Dutch citizen number", "nl.bsn", "bsn,burgerservice", r"\d{9}"),
    IdFormat("a Polish PESEL", "pl.pesel", "pesel", r"\d{11}"),
    IdFormat("a Swedish personal number", "se.personnummer", "personnummer", r"(?:\d\d)?\d{6}_\d{4}"),
)

_WITHOUT_LABEL = (
    (_KOREAN, b"000000-0000000", regex(r"\d{6}-\d{7}")),
    (_CHINESE, b"0" * 17, regex(r"\w{18}")),
    (_IBAN, b"AA00", regex(".+")),
)
"""These need no label: a part of the shape to look for, and the spelling that is unmistakable."""
_PARTS = (b"00000", b"00-000", b"0.000", b"A000A")
"""The shape of every id has one of these, and that of a date has none."""
_BY_LABEL = {label: kind for kind in ID_FORMATS for label in kind.labels.split(",")}
_NUMBERS_A_THING = regex(
    r"(?i)(?:법인|사업자|주문|송장|order|invoice|tracking|订单|单号|[a-z]_id)[^\d\n]{0,16}\Z"
)
_WITHOUT_A_CHECK_DIGIT = regex(r"(?:201|2[1-9]\d|3\d\d)\d{3}[34]|\d{6}[5-8]")
"""Korea has given out random digits since October 2020, to newborns and to foreigners of any age."""
_SAMPLE = regex(r"123456789$|987654321$|\d{6}1234567$|11010519491231002X")
"""What forms and manuals show, and the example in China's standard."""
_IS_ALSO_A_WORD = ("sin", "nie", "nir")
_REST_OF_THE_LINE = regex(r".{0,60}[\w.-]{0,40}", re.ASCII)


def find_personal_ids(text: str) -> Iterator[Hit]:
    shape = shape_of(text)
    for kind, part, spelling in _WITHOUT_LABEL:
        if part not in shape:
            continue
        for match in _pattern(kind).finditer(text):
            is_of_a_thing = _NUMBERS_A_THING.search(text, max(match.start() - 30, 0), match.start())
            if spelling.fullmatch(match[0]) and not is_of_a_thing:
                yield from _if_valid(kind, match, is_labelled=False)
    if not any(part in shape for part in _PARTS):
        return
    for label in vocabulary(text).present(tuple(_BY_LABEL)):
        for start, end in _places_after(text, label):
            for match in _pattern(_BY_LABEL[label]).finditer(text, start, end):
                yield from _if_valid(_BY_LABEL[label], match, is_labelled=True)


def _pattern(kind: IdFormat) -> re.Pattern[str]:
    number = kind.pattern.replace("_", "[-. ]?")
    return regex(rf"(?<![^\W_]|-)(?<!\d[. ]){number}(?![^\W_]|-\w|\.(?!0\b)\d)", re.ASCII)


def _places_after(text: str, label: str) -> Iterator[Span]:
    """Yield what follows the label on each line that has it, and the cells below it."""
    # A label that is looked for first, and its start checked afterwards, is found much faster.
    word = re.compile(rf"{label}(?<![a-z]{label})(?![a-z])" if label.isascii() and len(label) <= 4 else label)
    if " " not in label and not word.search(vocabulary(text).words):
        return
    ends = [found.end() for found in word.finditer(ascii_lower(text)) if _is_a_label(text, *found.span())]
    for end in ends:
        if rest := _REST_OF_THE_LINE.match(text, end):
            yield rest.span()
    if ends:
        for cell in cells_under(text, lambda header: word.search(header.lower())):
            yield cell.start, cell.end


def _is_a_label(text: str, start: int, end: int) -> bool:
    """Tell an id's name from the same letters as a word, such as the Spanish `sin`."""
    word = text[start:end]
    is_set_apart = re.match(
        r"""(?i)[*_`"']*(?: ?[:=|,\t\n/]| ?\d| (?:is|no|number)\b|_)""", text[end : end + 12]
    )
    return word.lower() not in _IS_ALSO_A_WORD or word.isupper() or bool(is_set_apart)


def _if_valid(kind: IdFormat, match: re.Match[str], *, is_labelled: bool) -> Iterator[Hit]:
    """Yield the match as a hit if its checksum holds and it is no sample."""
    checksums, written = import_module(f"stdnum.{kind.module}"), match[0]
    # What follows an IBAN can look like its last group.
    for spelling in (written, written.rpartition(" ")[0]) if kind is _IBAN else (written,):
        number = re.sub(r"[-. ]", "", spelling).upper()
        if kind in (_KOREAN, _CHINESE):
            # The library also wants a place of birth that it knows, which real numbers can lack.
            is_valid = checksums.calc_check_digit(number[:-1] if kind is _KOREAN else number) == number[-1]
            is_valid |= kind is _KOREAN and is_labelled and bool(_WITHOUT_A_CHECK_DIGIT.match(number))
        else:
            is_valid = checksums.is_valid(number) and len(set(number)) > 1
        if is_valid and not _SAMPLE.match(number):
            yield Hit(match.start(), match.start() + len(spelling), "personal", kind.name)
            return
