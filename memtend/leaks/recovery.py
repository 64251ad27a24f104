"""Finds what opens an account without its password: seed phrases, second factors and recovery codes."""

import re
from collections.abc import Iterator
from itertools import takewhile

from memtend.leaks.hits import Hit, ascii_lower, looks_random, occurrences
from memtend.leaks.samples import is_real
from memtend.model.regex import regex

_MARKS = r"""[*_`"'」』】\]]{0,3}"""
_OWNER = rf"{_MARKS}(?: ?\([^()\n]{{1,40}}\)| (?:for|of|on|from) [^\n:=|]{{1,40}}?)?{_MARKS}"
_SAYS = r"[ \t]*(?:[:=|]|→|->|[-–—] |(?:is|are|was|were):? |[은는はが是为為][:、]?|(?=\n)|(?<= )(?=[`\"']))"
_MARKER = r"(?:\d\d?[.):]|\d\d? ?\||[-*+>|])"
_OPENING = rf"""(?:```\w*\n|[\s*`"'「\[]|{_MARKER}(?!\d)){{0,24}}"""
_JOINT = rf"(?:{_OWNER}{_SAYS}|{_MARKS} ){_OPENING}"
_GAP = regex(rf"""(?:[\s,、/`"']|{_MARKER}(?!\d)){{1,24}}""")
_LONGEST_SERIES = 33

_SEED_STEMS = (
    *("seed", "mnemonic", "phrase", "words", "시드", "니모닉", "복구", "シード", "ニーモニック", "フレーズ"),
    *("助记词", "助記詞"),
)
_SEED_LABEL = regex(
    r"(?:seed|mnemonic|phrase|words|시드|니모닉|복구|シード|ニーモニック|フレーズ|助[记記][词詞])"
    rf"(?:[ _-]?(?:phrase|words|문구|구문|단어|프레이즈|フレーズ))?{_JOINT}"
)
_NAMES_A_SEED = regex(
    r"(?:recovery|backup|wallet|secret|1[258]|2[14]|リカバリー?|復元|秘密の|シークレット)[ _-]?\Z"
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
    r"otpauth://\S{1,300}?[?&;]secret="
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
_EXPORTED_FACTORS = regex(r"otpauth-migration://offline\?data=([\w%+/=-]{32,})", re.ASCII)
_FACTOR_SAMPLES = ("JBSWY3DP", "GEZDGNBVGY3TQOJQ", "HXDMVJECJJWSRB3H", "BASE32", "SECRET", "ABCDEFGH")
"""Those of Google's description of the address, and of RFC 6238."""

_CODE_STEMS = (
    *(
        "recovery",
        "backup",
        "scratch",
        "emergency",
        "복구",
        "백업",
        "リカバリ",
        "バックアップ",
        "回復",
        "復旧",
    ),
    *("復元", "恢复", "恢復", "备用", "備用"),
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


def find_recovery_secrets(text: str) -> Iterator[Hit]:
    for stems, name, value_at in (
        (_SEED_STEMS, "a seed phrase", _seed_phrase),
        (_FACTOR_STEMS, "a second factor's secret", _second_factor),
        (_CODE_STEMS, "a recovery code", _recovery_codes),
    ):
        for position in occurrences(text, stems):
            if span := value_at(text, position):
                yield Hit(*span, "secret", name)


def _seed_phrase(text: str, position: int) -> tuple[int, int] | None:
    lowered = ascii_lower(text)
    label = _SEED_LABEL.match(lowered, position)
    is_vague = lowered.startswith(("phrase", "words", "フレーズ"), position)
    if label is None or (is_vague and not _NAMES_A_SEED.search(lowered, max(position - 12, 0), position)):
        return None
    matches = _series(lowered, label.end(), _SEED_WORD)
    words = [each[0] for each in matches]
    first = words[:_SHORTEST_SEED]
    is_prose = (
        any(map(_IN_NO_SEED.fullmatch, first)) or sum(bool(_KOREAN_ENDING.search(each)) for each in first) > 4
    )
    # The phrases that test chains use repeat one word.
    if len(first) < _SHORTEST_SEED or len(set(first)) < 9 or is_prose:
        return None
    span = label.end(), matches[-1].end()
    # A bare "seed" heads other lists too, and words in other scripts are not told from prose by their length.
    doubts = bool(_BARE_SEED.match(label[0])) + (not all(map(str.isascii, first)))
    has_the_form = len(words) in _SEED_LENGTHS and _PLAIN_SERIES.fullmatch(text, *span)
    return span if doubts == 0 or (doubts == 1 and has_the_form) else None


def _second_factor(text: str, position: int) -> tuple[int, int] | None:
    if exported := _EXPORTED_FACTORS.match(text, position):
        return exported.span(1) if is_real(exported[1]) else None
    label = _FACTOR_LABEL.match(ascii_lower(text), position)
    value = label and _BASE32.match(text, label.end())
    if not (label and value):
        return None
    key = re.sub("[ -]", "", value[0]).upper()
    is_a_jumble = re.search(r"[2-7][A-Z].*[2-7]|[A-Z][2-7][A-Z].{8}|.{8}[A-Z][2-7]", key) or re.match(
        r"(?:.{4})*[^AEIOUY]{4}", key
    )
    is_sample = any(each in key for each in _FACTOR_SAMPLES) or not is_real(key)
    return value.span() if (is_a_jumble or label[0].endswith("secret=")) and not is_sample else None


def _recovery_codes(text: str, position: int) -> tuple[int, int] | None:
    lowered = ascii_lower(text)
    label = _CODE_LABEL.match(lowered, position)
    series = _series(lowered, label.end(), _CODE) if label else []
    codes = list(takewhile(lambda each: len(each[0]) == len(series[0][0]), series))
    if not codes or not _are_generated([text[each.start() : each.end()] for each in codes]):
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
