"""Finds logins, passwords and tokens that are written in base64 after a label."""

from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import suppress

from memtend.leaks.finders.key_values import is_real, looks_random
from memtend.leaks.finders.password_values import is_usable_password, strength
from memtend.leaks.finders.tokens import find_provider_tokens
from memtend.leaks.hits import Hit, Kind
from memtend.leaks.prefilter import occurrences
from memtend.model.regex import regex

_NAMES_A_LOGIN = ("basic", "auth", "cred", "인증", "認証")
_NAMES_A_PASSWORD = ("passw", "secret", "비밀번호", "비번", "시크릿", "パスワード", "シークレット", "密码")
_STEMS = (
    *(*_NAMES_A_LOGIN, *_NAMES_A_PASSWORD),
    *("base64", "b64", "encoded", "key", "token", "인코딩", "토큰", "エンコード", "トークン"),
)
_ENCODED_ASCII = regex(r"(?<![A-Za-z0-9+/])(?:[C-Za-f]\S[ABEFIJMNQRUVYZcdghklopstwx014589]\S){3}")
"""How base64 starts if it stands for ASCII. That spares decoding most words and hashes."""
_RUN = regex(r"[A-Za-z0-9+/]{12,}={0,2}")
_LOGIN = regex(r"(?P<user>[\w.@+\\/|-]{0,200}):(?P<password>.{0,200})\n?")
_ONE_WORD = regex("[!-~]+")
_REACH = 48


def find_encoded(text: str) -> Iterator[Hit]:
    for position in occurrences(text, _STEMS):
        lead = text[position : position + _REACH + 12].partition("\n")[0]
        for start in _ENCODED_ASCII.finditer(text, position, position + len(lead)):
            run = _RUN.match(text, start.start())
            if run and (found := _secret_in(_decoded(run[0]), lead.lower())):
                kind, name = found
                yield Hit(*run.span(), kind, f"{name} in base64")


def _secret_in(decoded: str, label: str) -> tuple[Kind, str] | None:
    """Return the kind and the name of the secret that a decoded value holds."""
    if not decoded:
        return None
    if token := next(find_provider_tokens(decoded), None):
        return "token", token.name
    if label.startswith(_NAMES_A_LOGIN) and _is_a_login(decoded):
        return "secret", "a login"
    word = decoded.removesuffix("\n")
    if label.startswith(_NAMES_A_PASSWORD) and _ONE_WORD.fullmatch(word) and is_usable_password(word):
        return "secret", "a password"
    return None


def _decoded(run: str) -> str:
    with suppress(ValueError):
        return a2b_base64(run + "==").decode()
    return ""


def _is_a_login(decoded: str) -> bool:
    """Tell whether it is `user:password`. Some services take a key as the user, with no password."""
    login = _LOGIN.fullmatch(decoded)
    if login is None or not login[0].strip().isprintable():
        return False
    user, password = login["user"], login["password"]
    is_a_key = any(len(part) >= 20 and looks_random(part) and is_real(part) for part in (user, password))
    return bool(is_a_key or strength(password) or is_usable_password(password))
