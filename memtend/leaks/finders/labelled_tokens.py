"""Finds keys that only their label gives away: after a name, in a table, or under a heading."""

import re
from collections.abc import Iterator

from memtend.leaks.finders.key_values import is_real, looks_random
from memtend.leaks.finders.labels import CLOSING_MARKS, cells_under
from memtend.leaks.finders.password_values import is_surely_a_password
from memtend.leaks.hits import LABELLED_TOKEN, Hit
from memtend.leaks.prefilter import ascii_lower, occurrences
from memtend.model.regex import regex

_STEMS = (
    *("key", "secret", "token", "bearer", "credential", "cookie"),
    *("키", "토큰", "시크릿"),
    *("キー", "トークン", "シークレット"),
    *("密钥", "密鑰", "秘钥", "金鑰", "秘密鍵", "令牌", "凭证"),
)
_WORD = regex("|".join(_STEMS))
_JOINT = regex(
    r"""(?:(?<=api_key)|(?<=_secret)|(?<=_token))["'], ?["']|"""
    r"(?:(?<=bearer)|(?<=authorization: token)) |"
    rf"(?:s|_base|[_ ]?(?:v?\d|value|값|prod|dev|live))?{CLOSING_MARKS}"
    rf"(?: ?\([^()\n]{{1,40}}\){CLOSING_MARKS}| for [\w .-]{{1,30}}?)?"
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
_SURE_LABEL = regex(
    r"(?:(?:api|secret|access|private|master|encryption|signing|license|auth|admin|service.?role)"
    r"[_ -]?(?:key|키|キー)"
    r"|(?:access|auth|bot|api|refresh|bearer|gateway)[_ -]?token|secret|bearer"
    r"|(?:인증|서비스) ?키|비밀 ?키|アクセスキー"
    r"|토큰|시크릿|トークン|シークレット|[密秘金][钥鑰]|秘密鍵|令牌)$"
)
_HARMLESS_LABEL = regex(
    r"(?:(?<![a-z])(?:pub(?:lic|lishable)?|anon|site|ssh|host|gpg|pgp|cache|primary|foreign|sort"
    r"|partition|idempoten\w+|citation"
    r"|dedupe?\w*|hash|object|s3|storage|file|image|img|media|session|thread|message|issue|project|row|lock"
    r"|unique|doc(?:x|ument)?|folder|wiki|node|obj|parent|sheet|spreadsheet|bitable|base|table|block|page"
    r"|next|cursor|sync|continuation|csrf|xsrf|xsec|mint|contract|quote"
    r"|input|output|verification|indexnow|ref|item|sec-web_?socket)"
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
    r"(?:secret(?:[_ -]?key)?|(?:api|master|encryption|wi-?fi|wpa2?|암호화|暗号化)[_ -]?(?:key|키|キー)"
    r"|시크릿(?: ?키)?|シークレット(?:キー)?)$"
)
_CHOSEN = regex(r"""[A-Za-z0-9][\w!#$%&*^@-]{7,63}(?<!\*)(?=\.?[\s`"'」*|,;]|\.?$|[^ -~])""", re.ASCII)
_IN_A_SOCKETS_ADDRESS = regex(r"wss?://\S*[?&](?:access_key|ticket)=\Z")
_FEISHU_ID = regex(r"[A-Za-z0-9]{27}")
"""Feishu calls a document's id its token."""


def find_labelled_tokens(text: str) -> Iterator[Hit]:
    positions = list(occurrences(text, _STEMS))
    for position in positions:
        if hit := _after_label(text, position):
            yield hit
    if positions:
        for cell in cells_under(text, _is_header_of_keys):
            if hit := _key_at(text, cell.value_start(text), "secret"):
                yield hit


def _after_label(text: str, position: int) -> Hit | None:
    """Return the key or the chosen secret that follows the label's last word, which is at `position`."""
    lowered = ascii_lower(text)
    word = _WORD.match(lowered, position)
    is_a_flag = _FLAG.search(lowered, max(position - 20, 0), position)
    joint = word and (_AFTER_A_FLAG if is_a_flag else _JOINT).match(lowered, word.end())
    if not (word and joint):
        return None
    lead = _COOKIE.match(lowered, joint.end()) if word[0] == "cookie" else joint
    if lead and _VALUE.match(text, lead.end()):
        label = text[max(position - 60, 0) : word.end()].rpartition("\n")[2].rpartition("|")[2]
        return _key_at(text, lead.end(), label)
    # A secret that a person chose is too short for a key, and looks like a password.
    if _NAMES_A_SECRET.search(lowered, max(position - 12, 0), word.end()):
        chosen = _CHOSEN.match(text, joint.end())
        if chosen and is_surely_a_password(chosen[0]):
            return Hit(*chosen.span(), "secret", "a labelled secret")
    return None


def _is_header_of_keys(header: str) -> bool:
    singular = ascii_lower(header).strip(' *`"').removesuffix("s")
    return bool(_SURE_LABEL.search(singular)) or header.strip(" *") == "Token"


def _key_at(text: str, start: int, label: str) -> Hit | None:
    """Return the key that starts here, if its label and its characters show that it is a secret one."""
    value, lowered = _VALUE.match(text, start), ascii_lower(label)
    if value is None or _HARMLESS_LABEL.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", label).lower()):
        return None
    key, is_sure = value[0], bool(_SURE_LABEL.search(lowered))
    # A socket's address has a key for that one connection, and logs are full of them.
    if not _is_generated(key, is_sure) or _IN_A_SOCKETS_ADDRESS.search(text, max(start - 400, 0), start):
        return None
    if not is_sure:
        is_in_a_url = re.search(r"[?&;][\w-]*$", label) or f"/{key}" in text
        is_just_a_key = lowered.endswith(("key", "키", "キー")) and not _NAMES_A_KEY.search(label)
        if (is_in_a_url and "cookie" not in lowered) or is_just_a_key or _FEISHU_ID.fullmatch(key):
            return None
    return Hit(*value.span(), "token", LABELLED_TOKEN)


def _is_generated(key: str, has_sure_label: bool) -> bool:
    """Tell a random key from words, numbers, samples and publishable keys."""
    is_random = (looks_random(key) or re.fullmatch(r"[0-9a-f][0-9a-f-]{31,}", key)) and not key.isdigit()
    has_random_part = has_sure_label and re.search(r"[a-z].*[A-Z0-9]{24}", key)
    if not (is_random or has_random_part) or _PUBLIC_VALUE.match(key) or _HAS_WORDS.search(key):
        return False
    return is_real(key) and bool(re.search(r"\d", key) or _is_random_letters(key))


def _is_random_letters(key: str) -> bool:
    """Tell generated letters from a name in camel case."""
    return len(key) >= 24 and key.isalpha() and len(re.findall(r"[A-Z]{2}", key)) >= 3
