"""Files that hold an agent's state or logins, known by their path or by how they begin."""

import re
from typing import NamedTuple

from memtend.model.regex import regex


class PrivateKind(NamedTuple):
    what: str
    holds_logins: bool


_TRANSCRIPT = PrivateKind("an agent's transcript", False)
_DATABASE = PrivateKind("an agent's database", False)
_STATE = PrivateKind("an agent's machine state", False)
_LOGINS = PrivateKind("a file of logins or keys", True)
_ENVIRONMENT = PrivateKind("an environment file", True)

_NAME_START = "(?:^|/)"
_BY_PATH = (
    (
        r"\.env(?!.*[.-](?:example|sample|template|tpl|dist|defaults|schema|vault|md)\b)(?:\.[^/]+)?$",
        _ENVIRONMENT,
    ),
    (
        r"\.claude/projects/[^/]+/(?:[^/]+/subagents/)?[^/]+\.jsonl$|\.(?:claude|codex)/history\.jsonl$",
        _TRANSCRIPT,
    ),
    (r"\.codex/(?:archived_)?sessions/|\.hermes/sessions/|\.gemini/tmp/[^/]+/chats/", _TRANSCRIPT),
    (r"agents/[^/]+/sessions/(?:[^/]+\.jsonl[^/]*|sessions\.json)$", _TRANSCRIPT),
    (r"(?:state\.db|memos\.db|openclaw(?:-agent)?\.sqlite)$|memory/lancedb/", _DATABASE),
    (r"[^/]+\.(?:db|sqlite3?)-(?:wal|shm)$", _DATABASE),
    (
        r"(?:openclaw\.json(?:\.bak[^/]*)?|auth-profiles\.json|\.credentials\.json|oauth_creds\.json)$",
        _LOGINS,
    ),
    (r"(?:^|\.?(?:codex|hermes|openclaw)/)(?:auth\.json$|credentials/(?![^/]*\.md$|\.git))", _LOGINS),
    (r"memos-plugin/config\.yaml$|agents/[^/]+/agent/(?:codex-home/|auth\.json$|models\.json$)", _LOGINS),
    (r"(?:\.netrc|\.git-credentials|\.pgpass|\.aws/credentials|id_(?:rsa|dsa|ecdsa|ed25519))$", _LOGINS),
    (r"(?:Default|Profile \d+)/(?:Network/)?(?:Cookies|Login Data)$", _LOGINS),
    (r"\.openclaw/agents/[^/]+/(?:agent|sessions)/|memos-plugin/(?:data|logs|daemon)/", _STATE),
    (r"memory/\.dreams/|memories/[^/]+\.(?:lock|bak\.[^/]+)$", _STATE),
)
_ANY_PATH = regex(f"{_NAME_START}(?:{'|'.join(pattern for pattern, _ in _BY_PATH)})")
_SPEAKS = r'"role": ?"(?:user|assistant)"'
_LIVE = r'": ?"(?![^"]*(?i:your|example|xxxx|redacted|[<$*]|\.\.\.))(?=[^"]*\d)[^"\s]{24,}"'
_SIGNS = (
    # Claude Code: a session, and the history of prompts.
    ("transcript", '"parentUuid"', r'"parentUuid": ?(?:null|"[0-9a-f-]{36}")', r'"sessionId": ?"'),
    ("transcript", '"pastedContents"', r'"display": ?"'),
    # Codex.
    ("transcript", '"payload"', r'"type": ?"(?:session_meta|response_item)"', r'"timestamp": ?"'),
    # OpenClaw: a session, and the list of them.
    ("transcript", '"cwd"', r'"type": ?"session"', r'"version": ?\d'),
    ("transcript", '"parentId"', r'"type": ?"message"', _SPEAKS),
    ("state", '"agent:', r'"agent:[\w:-]+": ?\{', r'"sessionId": ?"'),
    # Hermes, Gemini CLI and Cline.
    ("transcript", '"session_meta"', r'"role": ?"session_meta"'),
    ("transcript", '"session_id"', r'"messages": ?\[', _SPEAKS),
    ("transcript", '"projectHash"', r'"sessionId": ?"', r'"messages": ?\['),
    ("transcript", "<environment_details>", _SPEAKS),
    # Any dated conversation in which tools are called, and the exports of ChatGPT and Claude.
    ("transcript", '"role"', _SPEAKS, r'"tool_(?:call|use)_id": ?"', r'"timestamp": ?["\d]'),
    ("transcript", '"mapping"', r'"create_time": ?\d', _SPEAKS),
    ("transcript", '"chat_messages"', r'"sender": ?"human"'),
    (
        "logins",
        'oken"',
        rf'"(?:access|refresh|id)_?[Tt]oken{_LIVE}',
        r'"(?:refresh|expir|token_?[Tt]ype|scope)',
    ),
    ("logins", '"OPENAI_API_KEY"', rf'"OPENAI_API_KEY{_LIVE}', r'"(?:tokens|auth_mode)":'),
    ("logins", '"profiles"', r'"type": ?"(?:api_key|oauth|token)"', rf'"(?:key|token|access){_LIVE}'),
    ("logins", '"service_account"', r'"private_key": ?"-----BEGIN[^".]{200}'),
    ("logins", '"httpOnly"', r'"httpOnly": ?true', r'"domain": ?"', rf'"value{_LIVE}'),
    ("a login", 'oken"', r'"(?:access_token|refresh_token|id_token)": ?"[^"\s]{16,}"'),
    ("a login", '_KEY"', r'"OPENAI_API_KEY": ?"[^"\s]{16,}"'),
)
"""A sign, a text to look for first, and the patterns that the file's head has to match."""
_FIRST_LINES = (("transcript", "# aider chat started at "), ("logins", "# Netscape HTTP Cookie File"))
_BY_SIGN = {
    "transcript": _TRANSCRIPT,
    "database": _DATABASE,
    "state": _STATE,
    "logins": _LOGINS,
    "backup": PrivateKind("an archive of an agent's state or logins", True),
}
_COPY = regex(r"(?:[._-](?:bak|backup|old|orig|save|copy)(?:[._-]?\d[\w.-]*)?|~|\.gz)$")
_STARTS_AS_JSON = regex(r"(?:\[\s*)?\{")
_LOGIN_NAMES = ("auth.json", "token.json", "tokens.json", "credentials.json")
_FIXTURE = regex(r"(?:^|/)(?:_*fixtures_*|testdata)/")
HEAD_CHARACTERS, _START_CHARACTERS = 64 * 1024, 2048
_CAN_COME_LATE = ('"parentUuid"', '"payload"', '"cwd"', 'oken"', '_KEY"')


def content_sign(text: str) -> str:
    """Say what a text gives itself away as, whatever its name: `transcript`, `logins`, `state` or nothing."""
    head = text[:HEAD_CHARACTERS]
    if not _STARTS_AS_JSON.match(head):
        return next((sign for sign, start in _FIRST_LINES if head.startswith(start)), "")
    start = head[:_START_CHARACTERS]
    for sign, word, *patterns in _SIGNS:
        if word in (head if word in _CAN_COME_LATE else start) and all(
            re.search(each, head) for each in patterns
        ):
            return sign
    return ""


def private_kind(path: str, sign: str) -> PrivateKind | None:
    if _ANY_PATH.search(name := _COPY.sub("", path)):
        return next(kind for pattern, kind in _BY_PATH if re.search(f"{_NAME_START}(?:{pattern})", name))
    # Elsewhere than in an agent's folder, `auth.json` is as often a page's translations.
    if sign in ("logins", "a login") and path.rpartition("/")[2] in _LOGIN_NAMES:
        return _LOGINS
    return _BY_SIGN.get(sign) if sign and not _FIXTURE.search(path) else None
