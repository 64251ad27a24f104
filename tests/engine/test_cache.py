"""The cache never changes a result."""

import json
import os
import random
import sqlite3
from contextlib import closing

import pytest
from support.fakes import TOKEN
from support.samples import episode

from memtend.cache import Cache


@pytest.fixture
def cached(repo):
    repo.commit(
        {"a.md": f"[it](b.md#one) [it](none.md)\n{TOKEN}\n", "b.md": "# One\n", "episodes.jsonl": "{\n"}
    )
    assert len(repo.check().findings) == 3
    return repo


def database(repo):
    (file,) = (repo.root / ".git/memtend").glob("*.sqlite")
    return file


def agrees(repo):
    report = repo.check()
    assert report == repo.check("--no-cache")
    return report


def test_a_warm_run_searches_no_file_for_leaks_again(cached, monkeypatch):
    expected = cached.check("--rev=HEAD")
    monkeypatch.delattr("memtend.reading.reader.scan_file")
    assert cached.check("--rev=HEAD") == expected


def test_no_cache_writes_nothing(repo):
    repo.write({"a.md": "Text.\n"}).check("--no-cache")
    assert not (repo.root / ".git/memtend").exists()


def test_a_change_to_a_target_is_seen_from_an_unchanged_note(cached):
    assert len(agrees(cached.write({"b.md": "# Two\n", "none.md": "Here.\n"})).findings) == 3
    assert "#one" in agrees(cached).findings[0].message


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(repo):
    repo.write({"a.md": "[it](a.md)\n"}).check()
    before = (repo.root / "a.md").stat()
    repo.write({"a.md": "[it](b.md)\n"})
    os.utime(repo.root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert agrees(repo).code == 1


def test_the_same_content_is_judged_by_where_it_lies(repo):
    repo.write({"other.jsonl": episode(kind="tip"), "2026-05-02.md": "agent: codex\n"}).check(
        "--require", "date"
    )
    repo.write({"episodes.jsonl": episode(kind="tip"), "undated.md": "agent: codex\n"})
    assert repo.check("--require", "date").brief == [
        "episodes.jsonl:1 error schema",
        "undated.md:1 error required-fields",
    ]


def test_a_change_to_a_schema_that_another_refers_to_is_seen(repo):
    config = "collections: {rows: {files: rows.jsonl, schema: outer.json}}\n"
    repo.write({".memtend.yaml": config, "rows.jsonl": "{}\n", "outer.json": '{"$ref": "inner.json"}'})
    assert agrees(repo.write({"inner.json": "{}"})).code == 0
    assert agrees(repo.write({"inner.json": json.dumps({"required": ["id"]})})).code == 1


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:5000], lambda data: b"junk" * 999])
def test_a_damaged_file_is_a_miss(cached, damage):
    database(cached).write_bytes(damage(database(cached).read_bytes()))
    assert len(agrees(cached).findings) == 3


def test_a_damaged_row_is_a_miss(cached):
    with closing(sqlite3.connect(database(cached))) as connection, connection:
        connection.execute("UPDATE facts SET value = CAST(replace(value, 'none.md', 'b.md') AS BLOB)")
    assert len(agrees(cached).findings) == 3


def test_a_locked_cache_is_a_miss(cached):
    with closing(sqlite3.connect(database(cached))) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert len(agrees(cached.write({"c.md": "[it](none.md)\n"})).findings) == 4


def test_damage_at_any_place_is_a_miss_and_a_ruined_file_is_replaced(tmp_path):
    def filled():
        cache = Cache(tmp_path, "v")
        found = [cache.get(f"key {number}") for number in range(200)]
        for number in range(200):
            cache.put(f"key {number}", [number])
        cache.close()
        return found

    filled()
    [file] = tmp_path.iterdir()
    sound, chance = file.read_bytes(), random.Random(0)
    for start in [*(chance.randrange(len(sound)) for _ in range(100)), sound.index(b"CREATE TABLE") + 3]:
        noise = b"\xff" + chance.randbytes(chance.choice([0, 3000]))
        file.write_bytes(sound[:start] + noise + sound[start + len(noise) :])
        assert all(each in (None, [number]) for number, each in enumerate(filled()))
    filled()
    assert filled() == [[number] for number in range(200)]


def test_another_installation_takes_nothing_over(tmp_path, monkeypatch):
    with closing(Cache(tmp_path, "v")) as cache:
        cache.put("key", [1])
    assert Cache(tmp_path, "v").get("key") == [1]
    monkeypatch.setattr("memtend.cache.installation", lambda: "newer")
    assert Cache(tmp_path, "v").get("key") is None
