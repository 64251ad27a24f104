"""Files that hold an agent's state or logins, known by their path or by how they begin."""

import re
from typing import NamedTuple

from memtend.model.regex import regex


class PrivateKind(NamedTuple):
    what: str
    holds_logins: bool = False
    is_bookkeeping: bool = False
    """It holds counters, costs or locks, and no conversation."""


_TRANSCRIPT = PrivateKind("an agent's transcript")
_DATABASE = PrivateKind("an agent's database")
_STATE = PrivateKind("an agent's machine state")
_BOOKKEEPING = PrivateKind("an agent's bookkeeping", is_bookkeeping=True)
_LOGINS = PrivateKind("a file of logins or keys", holds_logins=True)
_ENVIRONMENT = PrivateKind("an environment file", holds_logins=True)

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
    (r"agents/[^/]+/sessions/(?:sessions\.json|[^/]+\.lock)$", _BOOKKEEPING),
    (r"agents/[^/]+/sessions/[^/]+\.jsonl[^/]*$", _TRANSCRIPT),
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
    (r"\.openclaw/agents/[^/]+/(?:agent|sessions)/|memos-plugin/(?:data|logs)/", _STATE),
    # OpenClaw's dreaming keeps chats, and snippets of them, beside its counters.
    (r"memory/\.dreams/(?:session-corpus/|short-term-recall\.json)", _STATE),
    (r"memory/\.dreams/|memos-plugin/daemon/|memories/[^/]+\.(?:lock|bak\.[^/]+)$", _BOOKKEEPING),
)
"""The first pattern that matches a path gives its kind."""
_ANY_PATH = regex(f"{_NAME_START}(?:{'|'.join(pattern for pattern, _ in _BY_PATH)})")
_CHAT_ROLE = r'"role": ?"(?:user|assistant)"'
_REAL_VALUE = r'": ?"(?![^"]*(?i:your|example|xxxx|redacted|[<$*]|\.\.\.))(?=[^"]*\d)[^"\s]{24,}"'
_SIGNS = (
    # Claude Code: a session, and the history of prompts.
    ("transcript", '"parentUuid"', r'"parentUuid": ?(?:null|"[0-9a-f-]{36}")', r'"sessionId": ?"'),
    ("transcript", '"pastedContents"', r'"display": ?"'),
    # Codex.
    ("transcript", '"payload"', r'"type": ?"(?:session_meta|response_item)"', r'"timestamp": ?"'),
    # OpenClaw: a session, and the list of them.
    ("transcript", '"cwd"', r'"type": ?"session"', r'"version": ?\d'),
    ("transcript", '"parentId"', r'"type": ?"message"', _CHAT_ROLE),
    ("state", '"agent:', r'"agent:[\w:-]+": ?\{', r'"sessionId": ?"'),
    # Hermes, Gemini CLI and Cline.
    ("transcript", '"session_meta"', r'"role": ?"session_meta"'),
    ("transcript", '"session_id"', r'"messages": ?\[', _CHAT_ROLE),
    ("transcript", '"projectHash"', r'"sessionId": ?"', r'"messages": ?\['),
    ("transcript", "<environment_details>", _CHAT_ROLE),
    # Any dated conversation in which tools are called, and the exports of ChatGPT and Claude.
    ("transcript", '"role"', _CHAT_ROLE, r'"tool_(?:call|use)_id": ?"', r'"timestamp": ?["\d]'),
    ("transcript", '"mapping"', r'"create_time": ?\d', _CHAT_ROLE),
    ("transcript", '"chat_messages"', r'"sender": ?"human"'),
    (
        "logins",
        'oken"',
        rf'"(?:access|refresh|id)_?[Tt]oken{_REAL_VALUE}',
        r'"(?:refresh|expir|token_?[Tt]ype|scope)',
    ),
    ("logins", '"OPENAI_API_KEY"', rf'"OPENAI_API_KEY{_REAL_VALUE}', r'"(?:tokens|auth_mode)":'),
    ("logins", '"profiles"', r'"type": ?"(?:api_key|oauth|token)"', rf'"(?:key|token|access){_REAL_VALUE}'),
    ("logins", '"service_account"', r'"private_key": ?"-----BEGIN[^".]{200}'),
    ("logins", '"httpOnly"', r'"httpOnly": ?true', r'"domain": ?"', rf'"value{_REAL_VALUE}'),
    ("a login", 'oken"', r'"(?:access_token|refresh_token|id_token)": ?"[^"\s]{16,}"'),
    ("a login", '_KEY"', r'"OPENAI_API_KEY": ?"[^"\s]{16,}"'),
)
"""A sign, a text to look for first, and the patterns that the file's head has to match."""
_FIRST_LINES = (("transcript", "# aider chat started at "), ("logins", "# Netscape HTTP Cookie File"))
_BY_SIGN = {
    "transcript": _TRANSCRIPT,
    "database": _DATABASE,
    "state": _BOOKKEEPING,
    "logins": _LOGINS,
    "backup": PrivateKind("an archive of an agent's state or logins", holds_logins=True),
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
            re.search(pattern, head) for pattern in patterns
        ):
            return sign
    return ""


def private_kind(path: str, sign: str) -> PrivateKind | None:
    """Return what kind of private file this is, from its path and its `content_sign`."""
    by_path = _kind_by_path(_COPY.sub("", path))
    if by_path and not by_path.is_bookkeeping:
        return by_path
    # Elsewhere than in an agent's folder, `auth.json` is as often a page's translations.
    if sign in ("logins", "a login") and path.rpartition("/")[2] in _LOGIN_NAMES:
        return _LOGINS
    return _BY_SIGN[sign] if sign in _BY_SIGN and not _FIXTURE.search(path) else by_path


def _kind_by_path(path: str) -> PrivateKind | None:
    if not _ANY_PATH.search(path):
        return None
    return next(kind for pattern, kind in _BY_PATH if re.search(f"{_NAME_START}(?:{pattern})", path))
