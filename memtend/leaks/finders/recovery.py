"""Finds what opens an account without its password: seed phrases, second factors and recovery codes."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from memtend.leaks.finders.key_values import is_real, looks_random
from memtend.leaks.finders.labels import CLOSING_MARKS, cells_under
from memtend.leaks.hits import Hit, Span
from memtend.leaks.prefilter import ascii_lower, occurrences
from memtend.model.regex import regex

_OWNER = rf"{CLOSING_MARKS}(?: ?\([^()\n]{{1,40}}\)| (?:for|of|on|from) [^\n:=|]{{1,40}}?)?{CLOSING_MARKS}"
_SAYS = r"[ \t]*(?:[:=|]|→|->|[-–—] |(?:is|are|was|were):? |[은는はが是为為][:、]?|(?=\n)|(?<= )(?=[`\"']))"
_MARKER = r"(?:\d\d?[.):]|\d\d? ?\||[-*+>|])"
_OPENING = rf"""(?:```\w*\n|[\s*`"'「\[]|{_MARKER}(?!\d)){{0,24}}"""
_JOINT = rf"(?:{_OWNER}{_SAYS}|{CLOSING_MARKS} ){_OPENING}"
_GAP = regex(rf"""(?:[\s,、/`"']|{_MARKER}(?!\d)){{1,24}}""")
_LONGEST_SERIES = 33

_SEED_STEMS = (
    *("seed", "mnemonic", "phrase", "words", "시드", "니모닉", "복구", "シード", "ニーモニック", "フレーズ"),
    *("bip39", "bip-39", "助记词", "助記詞"),
)
_SEED_LABEL = regex(
    r"(?:seed|mnemonic|bip-?39|phrase|words|시드|니모닉|복구|シード|ニーモニック|フレーズ|助[记記][词詞])"
    rf"(?:[ _-]?(?:phrase|words|문구|구문|단어|프레이즈|フレーズ|(?<=니모닉 )코드|(?<=ニーモニック)コード))?"
    rf"(?: ?\d\d개)?{_JOINT}"
)
_NAMES_A_SEED = regex(
    r"(?:recovery|backup|wallet|secret|1[258]|2[14]|リカバリー?|復元|秘密の|シークレット)"
    r"[ _-]?(?:word )?\Z"
)
"""What has to come before "phrase" or "words"."""
_SEED_WORD = regex(r"[a-z]{3,8}(?![\w'-])|[가-힣]{2,4}(?!\w)|[ぁ-ゖ]{2,10}(?!\w)|[一-鿿](?!\w)")
_BARE_SEED = regex(r"(?:seed|시드|복구|シード)(?![ _-]?(?:phrase|words|문구|구문|단어|프레이즈|フレーズ))")
_PLAIN_SERIES = regex(r"[\w\s.)]+")
_SEED_LENGTHS = (12, 15, 18, 21, 24, 25)
_SHORTEST_SEED = 12
_IN_NO_SEED = regex(
    "the|and|are|was|were|for|with|from|not|has|had|his|her|its|our|your|their|but|which|should|would|could"
    "|kept|stored|been|than"
)
"""Frequent words of prose that BIP 39's list lacks."""
_KOREAN_ENDING = regex("[을를에서는은다며게로의요할된]$")

_FACTOR_STEMS = (
    *("otp", "2fa", "mfa", "factor", "2-step", "two-step", "authenticator", "2단계", "2차", "이중"),
    *("段階認証", "要素認証", "ワンタイム", "認証アプリ", "两步", "兩步", "二步", "双重", "雙重"),
)
_FACTOR_LABEL = regex(
    r"otpauth://\S{1,300}?[?&;]secret=|otpauth-migration://offline\?data="
    r"|(?:otp|2fa|mfa|(?:(?<=two.)|(?<=second )|(?<=multi.)|(?<=2.))factor"
    r"|(?:2|two)-step|authenticator|(?:2단계|2차|이중) ?인증|(?:段階|要素)認証"
    r"|ワンタイム|認証アプリ|(?:[两兩二]步|[双雙]重)[验驗认認][证證])"
    r"(?:[^\n:=|]{0,30}?(?:secret|seed|key|code|시크릿|비밀|시드|키|코드"
    r"|シークレット|シード|キー|鍵|コード|密[钥鑰]))?" + _JOINT
)
_BASE32 = regex(
    r"(?:[A-Z2-7]{16,128}|[a-z2-7]{16,128}|[A-Z2-7]{4}(?:[ -][A-Z2-7]{4}){3,15}"
    r"|[a-z2-7]{4}(?:[ -][a-z2-7]{4}){3,15})"
    r"(?![\w/-]|\.\w)",
    re.ASCII,
)
_UNLIKE_WORDS = regex(r"[2-7][A-Z].*[2-7]|[A-Z][2-7][A-Z].{8}|.{8}[A-Z][2-7]|^(?:.{4})*[^AEIOUY]{4}")
_EXPORTED_FACTORS = regex(r"[\w%+/=-]{32,}", re.ASCII)
_FACTOR_SAMPLES = ("JBSWY3DP", "GEZDGNBVGY3TQOJQ", "HXDMVJECJJWSRB3H", "BASE32", "SECRET", "ABCDEFGH")
"""Those of Google's description of the address, and of RFC 6238."""

_CODE_STEMS = (
    *("recovery", "backup", "scratch", "emergency", "복구", "백업"),
    *("リカバリ", "バックアップ", "回復", "復旧", "復元", "恢复", "恢復", "备用", "備用"),
)
_CODE_LABEL = regex(
    r"(?:recovery[ _-]?(?:code|key)s?|(?:backup|scratch)[ _-]?codes?|emergency[ _-]?codes|복구 ?(?:코드|키)"
    r"|백업 ?코드|(?:リカバリー?|回復|復旧|復元)(?:コード|キー)|バックアップコード"
    r"|(?:恢[复復]|[备備]用)(?:代?[码碼]|密[钥鑰]))" + _JOINT
)
_CODE = regex(
    r"(?:\d{4} \d{4}(?: \d{4}(?! \d))?|[a-z0-9]{4,8}(?:-[a-z0-9]{4,8}){1,7}|[a-z0-9]{8,32})(?![\w/-]|\.\w)",
    re.ASCII,
)
_NO_CODE = regex(r"(?i)20[1-3]\d[01]\d[0-3]\d|12345|abcd|xxxx|0000")
"""How a date or a sample starts."""
_COMMIT_OR_NAME = regex(r"(?=.*[a-f])[0-9a-f]+|[A-Za-z-]{4,}\d+")


class _SecretKind(NamedTuple):
    name: str
    stems: tuple[str, ...]
    label: re.Pattern[str]
    value_at: Callable[[str, int, re.Match[str]], Span | None]
    """Is given a text, the offset at which the value would start, and the label."""

    def header_label(self, header: str) -> re.Match[str] | None:
        """Return the label with which a column's header ends."""
        as_label = f"{header.strip().lower()}:"
        label = self.label.search(as_label)
        return label if label and label.end() == len(as_label) else None


def find_recovery_secrets(text: str) -> Iterator[Hit]:
    for kind in _KINDS:
        positions = list(occurrences(text, kind.stems))
        for position in positions:
            label = kind.label.match(ascii_lower(text), position)
            if label and (span := kind.value_at(text, label.end(), label)):
                yield Hit(*span, "secret", kind.name)
        if positions:
            yield from _under_headers(text, kind)


def _under_headers(text: str, kind: _SecretKind) -> Iterator[Hit]:
    for cell in cells_under(text, kind.header_label):
        start, label = cell.value_start(text), kind.header_label(cell.header)
        if label and (span := kind.value_at(text[start : cell.end], 0, label)):
            yield Hit(start + span[0], start + span[1], "secret", kind.name)


def _seed_phrase(text: str, start: int, label: re.Match[str]) -> Span | None:
    is_vague = label[0].startswith(("phrase", "words", "フレーズ"))
    if is_vague and not _NAMES_A_SEED.search(label.string, max(label.start() - 12, 0), label.start()):
        return None
    matches = _series(ascii_lower(text), start, _SEED_WORD)
    first = [word[0] for word in matches[:_SHORTEST_SEED]]
    inflected = [word for word in first if _KOREAN_ENDING.search(word)]
    is_prose = any(map(_IN_NO_SEED.fullmatch, first)) or len(inflected) > 4
    # The phrases that test chains use repeat one word.
    if len(first) < _SHORTEST_SEED or len(set(first)) < 9 or is_prose:
        return None
    span = start, matches[-1].end()
    # A bare "seed" heads other lists too, and words in other scripts are not told from prose by their length.
    has_plain_label, is_english = not _BARE_SEED.match(label[0]), all(map(str.isascii, first))
    if has_plain_label and is_english:
        return span
    has_the_form = len(matches) in _SEED_LENGTHS and _PLAIN_SERIES.fullmatch(text, *span)
    return span if has_the_form and (has_plain_label or is_english) else None


def _second_factor(text: str, start: int, label: re.Match[str]) -> Span | None:
    if label[0].startswith("otpauth-migration:"):
        exported = _EXPORTED_FACTORS.match(text, start)
        return exported.span() if exported and is_real(exported[0]) else None
    value = _BASE32.match(text, start)
    if value is None:
        return None
    key = re.sub("[ -]", "", value[0]).upper()
    if any(sample in key for sample in _FACTOR_SAMPLES) or not is_real(key):
        return None
    return value.span() if _UNLIKE_WORDS.search(key) or label[0].endswith("secret=") else None


def _recovery_codes(text: str, start: int, _label: re.Match[str]) -> Span | None:
    series = _series(ascii_lower(text), start, _CODE)
    codes = list(takewhile(lambda code: len(code[0]) == len(series[0][0]), series))
    if not codes or not _are_generated([text[code.start() : code.end()] for code in codes]):
        return None
    return codes[0].start(), codes[-1].end()


def _are_generated(codes: list[str]) -> bool:
    joined = re.sub("[ -]", "", "".join(codes))
    if not re.search(r"\d", joined) or _NO_CODE.match(joined) or len(set(joined)) < 3:
        return False
    # "Backup code" also means a copy of a program, which a commit's id or a branch may name.
    if len(codes) == 1 and _COMMIT_OR_NAME.fullmatch(codes[0]):
        return False
    return bool(re.fullmatch("[0-9a-f]+", joined.lower())) or looks_random(joined)


def _series(text: str, position: int, item: re.Pattern[str]) -> list[re.Match[str]]:
    """Return the items that follow one another from a position, on one line or in a list."""
    found: list[re.Match[str]] = []
    while len(found) < _LONGEST_SERIES and (match := item.match(text, position)):
        found.append(match)
        between = _GAP.match(text, match.end())
        if between is None or "\n\n" in between[0]:
            break
        position = between.end()
    return found


_KINDS = (
    _SecretKind("a seed phrase", _SEED_STEMS, _SEED_LABEL, _seed_phrase),
    _SecretKind("a second factor's secret", _FACTOR_STEMS, _FACTOR_LABEL, _second_factor),
    _SecretKind("a recovery code", _CODE_STEMS, _CODE_LABEL, _recovery_codes),
)
