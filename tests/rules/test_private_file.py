import json
import shlex

import pytest
from support.fakes import Fakes
from support.repo import Repo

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


def test_a_binary_database_is_found_and_an_ignored_file_is_not(repo):
    repo.write({"state.db": b"SQLite format 3\0", ".env": "A=1\n", ".gitignore": ".env\n"})
    assert repo.check().brief == ["state.db:1 error private-file"]


def test_it_blocks_though_the_base_has_it_until_the_remedy_is_followed(repo):
    repo.commit({"my app/.env": "A=1\n"})
    report = repo.gate({"other.md": "Text.\n"})
    assert report.code == 1
    repo.git(*shlex.split(report.only.remedy.split("`")[1])[1:])
    assert repo.gate({".gitignore": ".env\n"}).brief == []


def test_a_transcript_is_known_after_a_long_first_row(repo):
    rows = [{"type": "queue-operation", "content": "A long prompt. " * 400}]
    rows += [{"parentUuid": None, "sessionId": "one", "message": "Hello. " * 50}] * 20
    repo.write({"chat.jsonl": "".join(f"{json.dumps(each)}\n" for each in rows)})
    assert repo.check().brief == ["chat.jsonl:1 error private-file"]
