"""`memtend upgrade`."""

import json

import pytest
from support.kit import SOURCE, init
from support.repo import passes, refusal
from support.samples import as_windows_saves

from memtend.setup import source

NEWER = ("--source", SOURCE[1], "--rev", "2" * 40)
RULES = "OPERATING_RULES.md"
CHECK = ".github/workflows/memtend-check.yml"


@pytest.fixture
def older(repo):
    """A repo as an older kit would have left it: with another rule 1, another hook and no review skill."""
    init(repo, "--actions")
    (repo.root / ".claude/skills/memory-review/SKILL.md").unlink()
    record = json.loads(repo.read(".memtend/kit.json"))
    del record["files"][".claude/skills/memory-review/SKILL.md"]
    repo.write({".memtend/kit.json": json.dumps(record)})
    for path in (RULES, ".memtend/kit.json"):
        repo.replace(path, "Sync first", "Fetch first")
    for path in (".claude/settings.json", ".memtend/kit.json"):
        repo.replace(path, "--agent claude || true", "--agent claude || :")
    repo.commit()
    return repo


def test_the_kits_changes_arrive_and_the_owners_stay(older):
    older.write({RULES: as_windows_saves(older.read(RULES).replace("Read little.", "조금만 읽는다."))})
    older.replace(CHECK, "timeout-minutes: 15", "timeout-minutes: 5").append(
        ".pre-commit-config.yaml", "# Mine\n"
    )
    older.write({"MAINTENANCE.md": None}).append("context_index.md", "\nMine\n")
    before = older.contents()
    assert "+1. **Sync first**" in passes(older.memtend("upgrade", *NEWER, "--dry-run"))
    assert older.contents() == before

    assert f"Your edits to `{RULES}` and `{CHECK}` are kept" in passes(older.memtend("upgrade", *NEWER))
    assert older.read(RULES) == before[RULES].decode().replace("Fetch first", "Sync first")
    for path in (CHECK, ".pre-commit-config.yaml"):
        assert older.read(path) == before[path].decode().replace("1" * 40, "2" * 40)
    assert "|| :" not in older.read(".claude/settings.json")
    assert older.contents().keys() - before.keys() == {".claude/skills/memory-review/SKILL.md"}
    assert "up to date" in passes(older.memtend("upgrade", *NEWER))


def test_a_conflict_is_shown_and_left_until_the_owner_settles_it(older):
    own = older.replace(RULES, "Fetch first", "Look first").read(RULES)
    for _ in range(2):
        shown = refusal(older.memtend("upgrade", *NEWER))
        assert ("Look first" in shown, "Sync first" in shown, older.read(RULES)) == (True, True, own)
    passes(older.memtend("upgrade", *NEWER, "--keep", RULES))
    passes(older.memtend("upgrade", *NEWER))
    assert older.read(RULES) == own


def test_it_does_not_guess_a_pin_nor_follow_a_damaged_record(older):
    assert "`--rev`" in older.memtend("upgrade").err
    older.replace(".memtend/kit.json", '"home": ""', '"home": "../"')
    assert "is damaged" in older.memtend("upgrade", *NEWER).err
    assert "memtend init" in older.write({".memtend/kit.json": None}).memtend("upgrade").err


def test_installed_from_a_wheel_it_says_that_the_pins_stay_until_it_is_told_the_commit(older, monkeypatch):
    monkeypatch.setattr(source, "_installed_from", lambda: (None, None))
    assert "The pins have not moved" in passes(older.memtend("upgrade"))
    assert "The pins have not moved" not in passes(older.memtend("upgrade", *NEWER[2:]))
    assert NEWER[3] in older.read(".memtend/equip.sh")


def test_a_second_init_upgrades_too_and_brings_back_no_hook_that_the_owner_took_out(older):
    settings = json.loads(older.read(".claude/settings.json"))
    del settings["hooks"]["Stop"]
    older.write({".claude/settings.json": json.dumps(settings), ".codex/hooks.json": None})
    assert "Add `cursor` to `agents`" in passes(older.memtend("init", "--agents", "cursor"))
    assert ("Sync first" in older.read(RULES), SOURCE[3] in older.read(CHECK)) == (True, True)
    assert "Stop" not in json.loads(older.read(".claude/settings.json"))["hooks"]
    assert older.contents().keys() & {".cursor/hooks.json", ".codex/hooks.json"} == {".cursor/hooks.json"}
