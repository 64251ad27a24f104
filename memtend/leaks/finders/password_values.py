"""Whether the words that follow "the password is" can be one."""

import re
from enum import IntEnum

from memtend.leaks.finders.key_values import is_real, looks_random
from memtend.model.regex import regex


class Strength(IntEnum):
    """How much a value looks like a password. A weaker one needs plainer wording around it."""

    NONE = 0
    LETTERS = 1
    DIGITS = 2
    MIXED = 3
    """Letters together with digits or signs."""


# Generated text spells one of the short words now and then, and one of the long ones next to never.
_LONG_STAND_IN = regex(
    r"p[a@4]ssw|passphrase|s[e3]cr[e3]t|example|sample|change.?(?:me|it|this)|placeholder|redacted|masked"
    r"|hashed|encrypted|invalid|xxxxxx",
    re.IGNORECASE,
)
_STAND_IN = regex(
    rf"{_LONG_STAND_IN.pattern}|pass(?![a-z])|pwd|(?<![a-z])pw(?![a-z])|p[@4]ss|your|dummy|fake|mock"
    r"|(?<![a-z])(?:test|todo|tbd|foo|wrong)|xxx|\*\*|\.\.\.",
    re.IGNORECASE,
)
_WORD_SOUND = regex(r"[A-Z]{1,3}|db|pw|pwd|(?i:(?!.*[^aeiouy]{5})(?=.*[aeiouy]).+)")
_CODE = regex(
    r"^(?:[$%<{\[(/~\\:=&|>-]|\.{1,2}/|@[A-Za-z]|[#!][A-Za-z]+$|\^)|[(\[{<]|://|=>|[=>]=|\\"
    r"|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|^!?[A-Za-z_]\w*(?:[?!]?\.[A-Za-z_]\w*)+!?$|@[\w-]+\.[a-z]{2,}|/.*[/.]|^[a-z-]+[/:]"
    r"|^[a-z]+\d?(?:_[a-z]+\d?)+$|^[a-z]+(?:[A-Z][a-z]{2,})+(?:V\d)?$|^\w+=(?!=|$)"
)
_TERM = regex(
    r"(?:1password|(?:argon2|pbkdf2|sha|md|aes|rsa|hmac|base|utf|tls|ssl|oauth|fido|wpa|http|ipv|x|ed|pkcs|rfc|iso|cve|cwe"
    r"|gpio|ios|android|chrome|windows|macos|ubuntu|python|varchar|k8s|auth0|ec2|s3|log4j|i18n|e2e|sp"
    r"|gpt|claude|gemini|saml|[bs]crypt|keepass(?:xc)?|bitwarden|lastpass|keychain)(?<!^x)[-_#v]?\d*(?:id|[di])?"
    r"|(?:us|eu|ap|cn|sa|ca|me|af|asia|europe)-[a-z]+-?\d|(?:max|pro)\d\d?x"
    r"|[23]fa|(?:[a-z]+-)+v?\d+(?:\.\d+)+\w*|v?\d+(?:\.\d+)+\w*|\d+(?:[-~]\d+)?\+?-?(?:st|nd|rd|th|[dhms]|bits?|bytes?|chars?|characters?|digits?|days?|min|px))"
    r"(?:[-_/.+].*)?",
    re.IGNORECASE,
)
_IDENTIFIER = regex(
    r"[A-Z]{1,6}-\d+|[A-Z]\d{3,5}|#\d+|\d{4}[-/.]\d\d?(?:[-/.]\d\d?.*)?|[0-9a-f]{7}|[0-9a-f]{9}|[0-9a-f]{32,}"
)
_WORD = regex(
    r"\w*(?:ed|ing|ive|[ai]ble|al|[oa]ry|[ea]nt|[ea]nce|ect|ous|ly|[ts]ion|ful|less|[ae]te|ic|ity|own|en|where|ure|[an]ger|ted"
    r"|ault|warden|chain|plex|ique|ile|text|self|wise|ways|mise|ble|ault|ess|ars|ers|ings|ions|ents|als|ields|ize|ise)"
    r"|lastpass|dashlane|keepassxc|postgres(?:ql)?|username|hostname|localhost|database|minioadmin|rabbitmq|keycloak|wordpress"
)
_EVERYDAY_WORD = regex(
    "a|an|and|are|as|ask|at|be|by|for|from|has|have|i|if|in|is|it|kept|my|no|none|not|of|on|only|or|our|same"
    "|see|set|should|stored|that|the|this|to|use|was|we|when|will|with|you|your|must|never|can|cannot|needs?"
)


def strength(value: str) -> Strength:
    """Rate a value. Placeholders, code, technical terms and ordinary words get `NONE`."""
    if not 4 <= len(value) <= 128:
        return Strength.NONE
    if value[0] == value[-1] == "*":
        # Stars around a word are Markdown's emphasis, or a glob, and no signs of its own.
        return strength(value[1:-1])
    if " " in value:
        return Strength.LETTERS if _is_passphrase(value) else Strength.NONE
    if value.isdigit():
        is_sample = len(set(value)) == 1 or value in "01234567890"
        return Strength.NONE if is_sample or len(value) > 12 else Strength.DIGITS
    if _is_generated(value):
        return Strength.MIXED
    if (
        _STAND_IN.search(value)
        or _CODE.search(value)
        or _TERM.fullmatch(value)
        or _IDENTIFIER.fullmatch(value)
    ):
        return Strength.NONE
    if (
        len(value) >= 6
        and re.search("[A-Za-z]", value)
        and re.search(r"\d|[!@#$%^&*+]\w|[A-Z].*[@#$%^&]", value)
    ):
        return Strength.MIXED
    if len(value) >= 5 and re.fullmatch(r"\d{4,}[!@#$*]+", value):
        return Strength.MIXED
    if value.isalpha() and len(value) >= 8 and not _WORD.fullmatch(value.lower()):
        return Strength.LETTERS if value.islower() or looks_random(value) else Strength.NONE
    return Strength.NONE


def looks_chosen(value: str) -> bool:
    """Tell whether a value looks chosen by a person: words and digits, with capitals or signs."""
    has_parts = re.search("[a-z]{3}", value) and re.search(r"\d", value)
    has_sign = re.search(r"[!#$%&*^@]", value)
    is_titled = re.fullmatch(r"[A-Z][a-z]{2,}(?:\d+[A-Z][a-z]{2,}|[-_]?[A-Z][a-z]{2,}\d{2,})", value)
    return bool(has_parts and (has_sign or is_titled)) and strength(value) == Strength.MIXED


def is_surely_a_password(value: str) -> bool:
    """Tell a password from any identifier, where its label is weak: it has a sign, or was generated."""
    if re.search(r"[!#$%&*^@]", value):
        return looks_chosen(value)
    has_all_kinds = all(re.search(pattern, value) for pattern in ("[a-z]", "[A-Z]", r"\d"))
    return len(value) >= 12 and value.isalnum() and has_all_kinds and looks_random(value) and is_real(value)


def has_mixed_case(value: str) -> bool:
    """Tell `Kx93mfq2` and `Garden2024` from names such as `UserList2`."""
    has_both_cases = value not in (value.lower(), value.upper())
    return has_both_cases and len(value) >= 8 and not re.fullmatch(r"(?:[A-Z]?[a-z]{2,})+V?\d", value)


def is_usable_password(value: str) -> bool:
    """Tell a password from a placeholder, where nothing else can stand, as before the `@` of a URL."""
    is_long = len(value) >= 16 and value.isalnum() and not _LONG_STAND_IN.search(value)
    return is_long or strength(value) == Strength.MIXED


def _is_generated(value: str) -> bool:
    if not value.isalnum() or len(value) < 10 or _LONG_STAND_IN.search(value) or _IDENTIFIER.fullmatch(value):
        return False
    if len(value) >= 16 and looks_random(value):
        return True
    has_both_cases = value not in (value.lower(), value.upper())
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", value)
    is_spelled = all(map(_WORD_SOUND.fullmatch, words)) and not re.search(r"\d[a-z]", value)
    return (
        has_both_cases
        and not is_spelled
        and (len(value) >= 16 or not value.isalpha())
        and not _TERM.fullmatch(value)
    )


def _is_passphrase(value: str) -> bool:
    words = value.split(" ")
    is_plain = all(word.isalpha() and word.islower() for word in words)
    return (
        len(words) >= 4
        and is_plain
        and not any(map(_EVERYDAY_WORD.fullmatch, words))
        and not _STAND_IN.search(value)
    )
