import gzip
import io
import json
import re
import shlex
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import pytest
from support.fakes import Fakes
from support.repo import Repo
from support.samples import needs_git

PRIVATE = [
    ".env",
    "app/.env.local",
    ".claude/.credentials.json",
    ".claude/projects/-home-me-notes/3f9c.jsonl",
    ".claude/history.jsonl",
    ".codex/auth.json",
    ".codex/sessions/2026/rollout.jsonl",
    ".gemini/oauth_creds.json",
    "agents/main/sessions/3f9c.jsonl",
    "auth.json",
    "openclaw.json",
    "state.db",
    "index.sqlite-wal",
    ".ssh/id_ed25519",
    ".netrc",
    "chrome/Default/Login Data",
]
HARMLESS = [
    ".env.example",
    "app/.env.local.sample",
    ".envrc",
    "docs/environment.md",
    ".claude/projects/-home-me-notes/memory/MEMORY.md",
    ".claude/settings.json",
    "locales/ko/auth.json",
    "sessions/2026-05-02.md",
    "notes/credentials/where-they-are.md",
    ".ssh/id_ed25519.pub",
]


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    repo = Repo.init(tmp_path_factory.mktemp("private")).write(dict.fromkeys([*PRIVATE, *HARMLESS], "{}\n"))
    return {each.path for each in repo.check("--select", "private-file").findings}


@pytest.mark.parametrize("path", [*PRIVATE, *HARMLESS])
def test_a_file_is_known_by_its_path(reported, path):
    assert (path in reported) == (path in PRIVATE)


def test_a_file_is_known_by_how_it_begins(repo):
    row = json.dumps({"parentUuid": None, "isSidechain": False, "sessionId": "1", "type": "user"}) + "\n"
    logins = json.dumps({"refresh_token": Fakes().text(40)})
    repo.write({"backup/chat.jsonl": row, "tests/fixtures/chat.jsonl": row, "mail/token.json": logins})
    findings = repo.check("--select", "private-file").findings
    assert [each.path for each in findings] == ["backup/chat.jsonl", "mail/token.json"]


@needs_git
def test_a_binary_database_is_found_and_an_ignored_file_is_not(repo):
    repo.write({"state.db": b"SQLite format 3\0", ".env": "A=1\n", ".gitignore": ".env\n"})
    assert repo.check().brief == ["state.db:1 error private-file"]


def test_an_old_one_is_listed_until_the_remedy_is_followed(repo):
    repo.commit({"my app/.env": "A=1\n"})
    report = repo.gate({"other.md": "Text.\n"})
    assert (report.code, report.only.new) == (0, False)
    repo.git(*shlex.split(report.only.remedy.split("`")[1])[1:])
    assert repo.gate({".gitignore": ".env\n"}).brief == []


def test_a_transcript_is_known_after_a_long_first_row(repo):
    rows = [{"type": "queue-operation", "content": "A long prompt. " * 400}]
    rows += [{"parentUuid": None, "sessionId": "one", "message": f"Hello {n}. " * 50} for n in range(20)]
    repo.write({"chat.jsonl": "".join(f"{json.dumps(each)}\n" for each in rows)})
    assert repo.check().brief == ["chat.jsonl:1 error private-file"]


def rows(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def archive(suffix, name, text="{}"):
    packed = io.BytesIO()
    if suffix == "zip":
        with zipfile.ZipFile(packed, "w") as file:
            file.writestr(name, text)
    else:
        with tarfile.open(fileobj=packed, mode=f"w:{suffix}") as file:
            file.addfile(tarfile.TarInfo(name))
    return packed.getvalue()


def database(folder, *tables):
    with closing(sqlite3.connect(folder / "made")) as connection:
        connection.executescript("".join(f"CREATE TABLE {each};" for each in tables))
    content = (folder / "made").read_bytes()
    (folder / "made").unlink()
    return content


def test_what_is_private_is_so_under_any_name(repo, tmp_path):
    key, said = Fakes().text(39) + "7", {"role": "user", "content": "Hello"}
    claude = rows(
        {"type": "summary"}, {"type": "user", "sessionId": "1", "message": said, "parentUuid": None}
    )
    private = {
        "a/claude.txt": claude,
        "a/claude.gz": gzip.compress(claude.encode()),
        "a/codex.log": rows({"type": "response_item", "payload": said, "timestamp": "2026-05-02"}),
        "a/claw.jsonl": rows({"type": "message", "id": "2", "parentId": "1", "message": said}),
        "a/hermes.json": json.dumps({"session_id": "1", "messages": [said]}, indent=2),
        "a/gemini.json": json.dumps({"sessionId": "1", "projectHash": "f", "messages": []}, indent=2),
        "a/cline.json": json.dumps([{"role": "user", "content": "<environment_details>"}]),
        "a/list.json": json.dumps({"agent:main:main": {"sessionId": "1"}}),
        "a/mail.json": json.dumps({"claudeAiOauth": {"accessToken": key, "expiresAt": 1}}),
        "a/keys.json": json.dumps({"profiles": {"a": {"type": "api_key", "key": key}}}),
        "a/browser.json": json.dumps({"cookies": [{"value": key, "domain": "a", "httpOnly": True}]}),
        "a/jar.txt": "# Netscape HTTP Cookie File\n",
        "a/auth-profiles.json.backup-20260502": "{}",
        "a/old.bin": database(tmp_path, "sessions (id)", "messages (tool_call_id)"),
        "a/mem0.db": database(tmp_path, "memory_history (memory_id, action, is_deleted)"),
        "a/may.tgz": archive("gz", "./.openclaw/openclaw.json"),
        "a/june.zip": archive("zip", "chat.jsonl", claude),
        "a/may.zip": archive("zip", "home/.codex/auth.json"),
    }
    harmless = {
        "b/training.jsonl": rows({"messages": [said]}),
        "b/schema.json": json.dumps({"properties": {"parentUuid": {}, "sessionId": {}}}),
        "b/sample.json": json.dumps({"access_token": "your-access-token-here-1", "expires_in": 1}),
        "b/about.md": f"A transcript looks like this:\n\n```\n{claude}```\n",
        "b/shop.db": database(tmp_path, "sessions (id)", "orders (id)"),
        "b/photos.zip": archive("zip", "a.jpg"),
        "b/cut.tgz": archive("gz", "notes.md")[:30],
        "b/.env.example.bak": "A=\n",
    }
    findings = repo.write(private | harmless).check("--select", "private-file").findings
    assert sorted(each.path for each in findings) == sorted(private)


@pytest.mark.parametrize(("rule", "path"), [("private-file", "tests/.env"), ("credential", "tests/keys.py")])
def test_explain_tells_how_to_allow_one_false_alarm(repo, rule, path):
    text = repo.write({path: f"KEY = '{Fakes().token()}'\n"}).memtend("check", "--select", rule).text
    entry = re.search(r"`(allow: .*?)`", repo.memtend("explain", rule).text)[1]
    repo.write({".memtend.yaml": entry.replace("3fa1c09b2d4e", re.search(r"fingerprint (\w+)", text)[1])})
    assert repo.check("--select", rule).findings == []
    repo.write({"other/.env": f"KEY = '{Fakes(1).token()}'\n"})
    assert repo.check("--select", rule).only.path == "other/.env"


def test_an_empty_lock_file_gives_nothing_away(repo):
    assert repo.write({"memories/MEMORY.md.lock": ""}).check().only.severity == "note"


@pytest.mark.parametrize(
    "row",
    [
        {"timestamp": "2026-05-02", "type": "session_meta", "payload": {}},
        {"type": "session", "version": 3, "id": "1", "cwd": "/"},
    ],
)
def test_a_session_is_known_below_other_rows_too(repo, row):
    repo.write({"a.jsonl": rows(*[{"text": "x" * 1000}] * 10, row)})
    assert repo.check("--select", "private-file").only.path == "a.jsonl"


def test_bookkeeping_is_a_warning_unless_it_holds_a_chat_or_the_config_raises_it(folder):
    chat = rows({"type": "message", "parentId": "1", "message": {"role": "user", "content": "Hello"}})
    bookkeeping = {
        "memory/.dreams/phase-signals.json": "{}",
        "agents/main/sessions/sessions.json": "{}",
        "costs.json": json.dumps({"agent:main:main": {"sessionId": "1", "totalTokens": 900}}),
    }
    chats = {
        "memory/.dreams/session-corpus/2026-05-02.txt": "User: Hello\n",
        "memory/.dreams/short-term-recall.json": "{}",
        "memory/.dreams/other.jsonl": chat,
    }
    folder.write({**bookkeeping, **chats, "counters.zip": archive("zip", "memory/.dreams/events.jsonl")})
    severities = {found.path: found.severity for found in folder.check("--select", "private-file").findings}
    assert severities == dict.fromkeys(bookkeeping, "warning") | dict.fromkeys(chats, "error")
    folder.write({".memtend.yaml": "rules: {private-file: error}\n"})
    assert {found.severity for found in folder.check("--select", "private-file").findings} == {"error"}
