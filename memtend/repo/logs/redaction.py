"""What `[redacted]` may replace besides the credentials that are found. An owner knows of others."""

import re

from memtend.model.regex import regex
from memtend.parse.dates import find_date
from memtend.repo.log import REDACTED

_MAY_BE_SECRET = regex(r"[!#-&*+\--9=?-Z^_a-z~]*[0-9A-Za-z][!#-&*+\-/-9=?-Z^_a-z~]")
_IS_PLAIN_WORD = regex(r"[*_~]*[A-Za-z][a-z-]*[*_~!?]*|.{0,3}")
_LOGIN = regex(r"log[ -]?in with|login|secret|token|로그인|계정|토큰|ログイン|合言葉|トークン|账号")
_ANY_PASSWORD = r'[^"|\n]{1,64}?'
_MAX_PASSWORDS = 4


def with_secrets_redacted(before: str, after: str) -> str:
    """A sentence is not a password. But where an entry speaks of one, any few words may be."""
    from memtend.leaks.finders.password_phrases import KEYWORD

    kept, lowered = after.split(REDACTED), after.lower()
    may_be_anything = len(kept) <= _MAX_PASSWORDS + 1 and (KEYWORD.search(lowered) or _LOGIN.search(lowered))
    if may_be_anything and re.fullmatch(_ANY_PASSWORD.join(map(re.escape, kept)), before):
        return after
    spare = after.count(REDACTED) - before.count(REDACTED)

    def redact(run: re.Match[str]) -> str:
        nonlocal spare
        if not spare or run[0] in after or _IS_PLAIN_WORD.fullmatch(run[0]) or find_date(run[0]) == run[0]:
            return run[0]
        spare -= 1
        return REDACTED

    return _MAY_BE_SECRET.sub(redact, before)
