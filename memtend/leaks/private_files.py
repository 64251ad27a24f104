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
    (r"\.openclaw/agents/[^/]+/(?:agent|sessions)/|memos-plugin/(?:data|logs|daemon)/", _STATE),
    (r"memory/\.dreams/|memories/[^/]+\.(?:lock|bak\.[^/]+)$", _STATE),
)
_ANY_PATH = regex(f"{_NAME_START}(?:{'|'.join(pattern for pattern, _ in _BY_PATH)})")
_TRANSCRIPT_ROW = regex(
    r'^\{(?:"parentUuid": ?(?:null|"[0-9a-f-]{36}"),.*"sessionId":'
    r'|"timestamp": ?"[^"]+", ?"type": ?"session_meta", ?"payload":'
    r'|"type": ?"session", ?"version": ?\d+, ?"id":.*"cwd":)',
    re.MULTILINE,
)
_LOGIN_FIELD = regex(r'"(?:access_token|refresh_token|id_token|OPENAI_API_KEY)": ?"[^"\s]{16,}"')
_FIXTURE = regex(r"(?:^|/)(?:_*fixtures_*|testdata)/")
HEAD_CHARACTERS = 64 * 1024


def content_sign(text: str) -> str:
    """Say what a text gives itself away as, whatever its name: `transcript`, `logins` or nothing."""
    if not text.startswith("{"):
        return ""
    if '"session' in text and _TRANSCRIPT_ROW.search(text, 0, HEAD_CHARACTERS):
        return "transcript"
    names_a_login = "_" in text and ('_token"' in text or '_KEY"' in text)
    return "logins" if names_a_login and _LOGIN_FIELD.search(text, 0, HEAD_CHARACTERS) else ""


def private_kind(path: str, sign: str) -> PrivateKind | None:
    if _ANY_PATH.search(path):
        return next(kind for pattern, kind in _BY_PATH if re.search(f"{_NAME_START}(?:{pattern})", path))
    if sign == "transcript" and not _FIXTURE.search(path):
        return _TRANSCRIPT
    # Elsewhere than in an agent's folder, `auth.json` is as often a page's translations.
    is_login_name = path.rpartition("/")[2] in ("auth.json", "token.json", "tokens.json", "credentials.json")
    return _LOGINS if sign == "logins" and is_login_name else None
