"""Finds keys that only their label gives away: after a name, in a table, or under a heading."""

import re
from collections.abc import Iterator

from memtend.leaks.hits import Hit, ascii_lower, looks_random, occurrences
from memtend.leaks.password_lists import slots_under
from memtend.leaks.password_values import is_unlike_a_name
from memtend.leaks.samples import is_real
from memtend.model.regex import regex

LABELLED_TOKEN = "an API key or token"

_STEMS = (
    *("key", "secret", "token", "bearer", "credential", "cookie"),
    *(
        "키",
        "토큰",
        "시크릿",
        "キー",
        "トークン",
        "シークレット",
        "密钥",
        "密鑰",
        "秘钥",
        "金鑰",
        "秘密鍵",
        "令牌",
        "凭证",
    ),
)
_WORD = regex("|".join(_STEMS))
_MARKS = r"""[*_`"'」』】\]]{0,3}"""
_JOINT = regex(
    r"""(?:(?<=api_key)|(?<=_secret)|(?<=_token))["'], ?["']|"""
    rf"(?<=bearer) |(?:s|_base|[_ ]?(?:v?\d|value|값|prod|dev|live))?{_MARKS}"
    rf"(?: ?\([^()\n]{{1,40}}\){_MARKS}| for [\w .-]{{1,30}}?)?"
    r"""(?:[ \t]*(?:[:=]|=>|:=|→|->|\||[-–—] |is |[는은は是为為])| (?=[`"'])|[ \t]*(?=\n+(?:```|`)))"""
    r"""[*\s`"'「]{0,8}(?:(?<=```)\w*\n)?(?:bearer |base64:)?"""
)
_FLAG = regex(r"--[a-z-]*\Z")
_AFTER_A_FLAG = regex(r"""[ =]["']?""")
_COOKIE = regex(r"(?:[\w.-]+=[^\s;]*; ?){0,20}?[\w.-]*(?:sess|token|auth|sid)[\w.-]*=")
_VALUE = regex(
    r"(?:sk-[\w.-]{30,}\w|[A-Za-z0-9][\w+/-]{19,}(?:[.:][A-Za-z0-9]{16,})?)"
    r"={0,2}(?![\w+/(<{$*…@-]|\.[\w.])",
    re.ASCII,
)
_PUBLIC_VALUE = regex(
    r"pk[_-]|[sr]k_test_|sb_publishable_|phc_|0x[0-9a-fA-F]{40}$|[A-Z0-9]+(?:_[A-Z0-9]+)+$|(?:sha\d+|ssh)-"
)
_HAS_WORDS = regex(r"(?:(?:^|[-_/])[A-Za-z][a-z]{3,}(?=[-_/]|$).*){3}|20\d\d-\d\d-\d\d|^[a-z]+/[a-z]+/")

# These are matched against the label, up to the end of its last word.
_SURE = regex(
    r"(?:(?:api|secret|access|private|master|encryption|signing|license|auth|admin|service.?role)"
    r"[_ -]?(?:key|키|キー)"
    r"|(?:access|auth|bot|api|refresh|bearer|gateway)[_ -]?token|secret|bearer"
    r"|(?:인증|서비스) ?키|비밀 ?키|アクセスキー"
    r"|토큰|시크릿|トークン|シークレット|[密秘金][钥鑰]|秘密鍵|令牌)$"
)
_OF_NO_SECRET = regex(
    r"(?:(?<![a-z])(?:pub(?:lic|lishable)?|anon|site|ssh|host|gpg|pgp|cache|primary|foreign|sort"
    r"|partition|idempoten\w+|citation"
    r"|dedupe?\w*|hash|object|s3|storage|file|image|img|media|session|thread|message|issue|project|row|lock"
    r"|unique|doc(?:x|ument)?|folder|wiki|node|obj|parent|sheet|spreadsheet|bitable|base|table|block|page"
    r"|next|cursor|sync|continuation|csrf|xsrf|xsec|mint|contract|quote"
    r"|input|output|verification|indexnow|ref|item)"
    r"|공개|캐시|문서|시트|폴더|公開|公开|公共|キャッシュ|缓存|文[档件]夹?|表格)"
    r"[_ -]?(?:key|token|키|토큰|キー|トークン|[密秘]钥)$"
    r"|(?:mon|tur|don|hoc|joc|whis|hot)key$|(?:쿠|위|(?<!서비)스|터)키$|(?:クッ|ホット)キー$"
)
_NAMES_A_KEY = regex(
    r"""(?:^[\s>|#*+•・\d.)-]*(?:[^\w\s"'{]+ ?)?\**(?:[\w.]+[ -]){0,2}"""
    r"""|\b[A-Z][A-Z0-9_]*_|\b[Xx]-[\w-]+-|[a-z]_|[^\x00-\x7f] ?)"""
    r"(?:[Kk]ey|KEY|키|キー)$"
)
_NAMES_A_SECRET = regex(
    r"(?:secret(?:[_ -]?key)?|api[_ -]?(?:key|키|キー)|시크릿(?: ?키)?|シークレット(?:キー)?)$"
)
_CHOSEN = regex(r"""[A-Za-z0-9][\w!#$%&*^@-]{7,63}(?<!\*)(?=\.?[\s`"'」*|,;]|\.?$|[^ -~])""", re.ASCII)
_IN_A_SOCKETS_ADDRESS = regex(r"wss?://\S*[?&](?:access_key|ticket)=\Z")
_FEISHU_ID = regex(r"[A-Za-z0-9]{27}")
"""Feishu calls a document's id its token."""


def find_labelled_tokens(text: str) -> Iterator[Hit]:
    positions = list(occurrences(text, _STEMS))
    for position in positions:
        lowered = ascii_lower(text)
        word = _WORD.match(lowered, position)
        is_a_flag = word and _FLAG.search(lowered, max(position - 20, 0), position)
        if word and (joint := (_AFTER_A_FLAG if is_a_flag else _JOINT).match(lowered, word.end())):
            value = _COOKIE.match(lowered, joint.end()) if word[0] == "cookie" else joint
            if value and _VALUE.match(text, value.end()):
                label = text[max(position - 60, 0) : word.end()].rpartition("\n")[2]
                yield from _judged(text, label.rpartition("|")[2], value.end())
            elif _NAMES_A_SECRET.search(lowered, max(position - 12, 0), word.end()):
                yield from _chosen_secret(text, joint.end())
    if positions:
        for start, _, _ in slots_under(text, _heads_keys):
            yield from _judged(text, "secret", start + 9 - len(text[start : start + 9].lstrip(' `*"')))


def _chosen_secret(text: str, start: int) -> Iterator[Hit]:
    """A secret that a person chose has the make of a password, and is too short for a key."""
    if (value := _CHOSEN.match(text, start)) and is_unlike_a_name(value[0]):
        yield Hit(*value.span(), "secret", "a labelled secret")


def _heads_keys(header: str, _: bool) -> bool:
    return (
        bool(_SURE.search(ascii_lower(header).strip(' *`"').removesuffix("s")))
        or header.strip(" *") == "Token"
    )


def _judged(text: str, label: str, start: int) -> Iterator[Hit]:
    value, lowered = _VALUE.match(text, start), ascii_lower(label)
    if value is None or _OF_NO_SECRET.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", label).lower()):
        return
    key, is_sure = value[0], _SURE.search(lowered)
    is_random = (looks_random(key) or re.fullmatch(r"[0-9a-f][0-9a-f-]{31,}", key)) and not key.isdigit()
    is_random = is_random or bool(is_sure and re.search(r"[a-z].*[A-Z0-9]{24}", key))
    if not (is_random and is_real(key)) or _PUBLIC_VALUE.match(key) or _HAS_WORDS.search(key):
        return
    if not (re.search(r"\d", key) or _is_jumble(key)):
        return
    # A socket's address has a key for that one connection, and logs are full of them.
    if _IN_A_SOCKETS_ADDRESS.search(text, max(start - 400, 0), start):
        return
    if not is_sure:
        is_in_a_url = re.search(r"[?&;][\w-]*$", label) or f"/{key}" in text
        is_just_a_key = lowered.endswith(("key", "키", "キー")) and not _NAMES_A_KEY.search(label)
        if (is_in_a_url and "cookie" not in lowered) or is_just_a_key or _FEISHU_ID.fullmatch(key):
            return
    yield Hit(*value.span(), "token", LABELLED_TOKEN)


def _is_jumble(key: str) -> bool:
    """Tell generated letters from a name in camel case."""
    return len(key) >= 24 and key.isalpha() and len(re.findall(r"[A-Z]{2}", key)) >= 3
