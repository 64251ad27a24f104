"""`memtend add`."""

import json
import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from support.fakes import PASSWORD, TOKEN
from support.logs import JSONL, LIST, SECTIONS, TABLE
from support.repo import passes, refusal
from support.samples import as_windows_saves, episode, needs_git, posix_only

TODAY = ("--today", "2026-05-02")
FIELDS = {key: value for key, value in json.loads(episode()).items() if key != "date"}


def add(repo, collection="episodes", *options, **fields):
    given = (f"{key}={value}" for key, value in fields.items() if value is not ...)
    return repo.memtend("add", collection, *given, *TODAY, *options)


def add_episode(repo, *options, **changes):
    return add(repo, "episodes", *options, **{**FIELDS, **changes})


def records(repo, path="episodes.jsonl"):
    return [json.loads(line) for line in repo.read(path).lstrip("\ufeff").splitlines()]


def collection(settings):
    return {".memtend.yaml": f"collections: {{log: {{{settings}}}}}\n"}


def test_the_first_episode_starts_the_log(armed):
    assert re.fullmatch(r"Added episodes.jsonl:1@[0-9a-f]{12}\.\n", passes(add_episode(armed)))
    assert records(armed) == [json.loads(episode())]
    passes(armed.try_commit())


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_the_date_is_that_of_the_configured_time_zone(repo, zone):
    repo.write({".memtend.yaml": f"timezone: {zone}\n"})
    before = datetime.now(ZoneInfo(zone)).date().isoformat()
    passes(repo.memtend("add", "episodes", *(f"{key}={value}" for key, value in FIELDS.items())))
    assert records(repo)[0]["date"] in (before, datetime.now(ZoneInfo(zone)).date().isoformat())


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"kind": "lesson"}, "schema"),
        ({"agent": ...}, "agent"),
        ({"date": "2026-02-30"}, "2026-02-30"),
        ({"context": f"logs in with {TOKEN}"}, "credential"),
        ({"context": f"first line\nthe NAS password is {PASSWORD}"}, "credential"),
        ({"context": "plain\u202etext"}, "invisible-text"),
        ({"ref": "notes/none.md"}, "broken-reference"),
    ],
)
@needs_git
def test_a_refusal_writes_nothing(repo, changes, said):
    before = repo.write({"episodes.jsonl": episode("Old")}).contents()
    text = refusal(add_episode(repo, **changes))
    assert said in text
    assert TOKEN not in text
    assert PASSWORD not in text
    assert repo.contents() == before


def test_a_credential_is_refused_in_every_format(repo, log):
    before = repo.write({**log.config(), log.path: log.of("Old")}).contents()
    assert "credential" in refusal(add(repo, "log", text=f"The bot uses {TOKEN}"))
    assert repo.contents() == before


def test_a_required_field_is_asked_for_in_every_format(repo, log):
    settings = f"files: {log.path}, entry: {log.entry}, require: [date, status]"
    repo.write({**collection(settings), log.path: log.of("Old")})
    assert "status" in refusal(add(repo, "log", text="Buy disks"))
    passes(add(repo, "log", text="Buy disks", status="raw"))
    assert repo.check().brief == []


def test_faults_of_older_entries_do_not_stand_in_the_way(repo):
    repo.write({"episodes.jsonl": episode(kind="lesson") + '{"date": "2026-05-01", "cut'})
    assert "episodes.jsonl:3" in passes(add_episode(repo))
    assert json.loads(repo.read("episodes.jsonl").split("\n")[2]) == json.loads(episode())


@pytest.mark.parametrize(
    "value", ['a "b" \\ c', "one\ntwo", "배포 デプロイ 🚀", "a=b", "$(id) `id`", "a\u2028b", "7"]
)
def test_a_value_stays_text_on_one_line(repo, value):
    passes(add_episode(repo, context=value))
    assert [each["context"] for each in records(repo)] == [value]


def test_korean_is_written_as_it_reads(repo):
    passes(add_episode(repo, context="배포"))
    assert "배포" in repo.read("episodes.jsonl")


@pytest.mark.parametrize(
    ("last", "written"),
    [
        ("2026-04-01", "2026-05-02"),
        ("2026-04-01T08:00:00Z", r"2026-05-02T[\d:]{8}\+09:00"),
        (1775000000, r"1777\d{6}"),
        (1775000000000, r"1777\d{9}"),
    ],
)
def test_the_date_is_written_as_the_last_record_writes_it(repo, last, written):
    repo.write({**JSONL.config("timezone: Asia/Seoul\n"), "log.jsonl": json.dumps({"ts": last})})
    passes(add(repo, "log", text="One"))
    assert re.fullmatch(written, str(records(repo, "log.jsonl")[1]["ts"]))


def test_values_get_the_types_that_the_schema_asks_for(repo):
    types = {"tries": "integer", "ok": "boolean", "tags": "array", "code": "string"}
    schema = json.dumps({"properties": {key: {"type": kind} for key, kind in types.items()}})
    repo.write({**collection("files: log.jsonl, schema: log.schema.json"), "log.schema.json": schema})
    passes(add(repo, "log", tries=3, ok="true", tags="net, ops", code="007"))
    assert records(repo, "log.jsonl") == [
        {"date": "2026-05-02", "tries": 3, "ok": True, "tags": ["net", "ops"], "code": "007"}
    ]


@pytest.mark.parametrize("log", [TABLE, SECTIONS, LIST], ids=lambda each: each.name)
@pytest.mark.parametrize(
    ("old", "saved"), [((), str), ((), str.rstrip), (("Old",), str.rstrip), (("Old",), as_windows_saves)]
)
def test_a_markdown_entry_looks_like_its_neighbours(repo, log, old, saved):
    repo.write({**log.config(), log.path: saved(log.of(*old))})
    passes(add(repo, "log", status="done", text="Buy disks"))
    expected = log.of(*old, "Buy disks")
    assert repo.read(log.path) == (expected if saved is str.rstrip else saved(expected))


def test_a_missing_file_is_started_in_every_format(repo, log):
    repo.write(log.config())
    passes(add(repo, "log", status="done", text="One"))
    passes(add(repo, "log", status="done", text="Two"))
    assert "2 -> 0 entries" in passes(repo.memtend("rotate", "--before", "2027-01-01"))


def test_a_row_goes_into_the_table_and_not_below_the_prose(repo):
    repo.write({**TABLE.config(), "log.md": TABLE.of("Old") + "\nReviewed monthly.\n"})
    passes(add(repo, "log", status="done", text="a | b\nc"))
    assert repo.read("log.md") == TABLE.of("Old", "a \\| b<br>c") + "\nReviewed monthly.\n"
    assert "no column `txt`" in refusal(add(repo, "log", txt="Typo"))


def test_a_table_with_korean_columns_takes_english_keys(repo):
    table = "| 날짜 | 상태 | 내용 |\n|---|---|---|\n"
    repo.write({**TABLE.config(), "log.md": table})
    passes(add(repo, "log", status="미처리", 내용="배포"))
    assert repo.read("log.md") == table + "| 2026-05-02 | 미처리 | 배포 |\n"


def test_a_log_that_has_its_newest_first_gets_the_entry_on_top(repo):
    older = TABLE.line("Second", "2026-04-02") + TABLE.line("First", "2026-04-01")
    repo.write({**TABLE.config(), "log.md": TABLE.head + older})
    passes(add(repo, "log", status="done", text="Third"))
    assert repo.read("log.md") == TABLE.of("Third") + older


def test_an_item_never_goes_under_another_days_heading(repo):
    repo.write({**LIST.config(), "log.md": "# Log\n\n## 2026-05-01\n\n- Old\n"})
    passes(add(repo, "log", text="One"))
    passes(add(repo, "log", text="Two"))
    assert repo.read("log.md").endswith(
        "- Old\n\n## 2026-05-02\n\n- One (date: 2026-05-02)\n- Two (date: 2026-05-02)\n"
    )


@pytest.mark.parametrize(
    ("old", "text"),
    [("", "One\n\n## 2026-01-01\nTwo"), ("\n```\nleft open\n", "One")],
    ids=["heading", "fence"],
)
def test_what_would_not_read_as_one_entry_is_refused(repo, old, text):
    repo.write({**SECTIONS.config(), "log.md": SECTIONS.of("Old") + old})
    assert "one section" in refusal(add(repo, "log", text=text))


def test_a_fence_that_would_swallow_later_entries_is_refused(repo):
    repo.write({**SECTIONS.config(), "log.md": SECTIONS.of("Old")})
    assert "never closed" in refusal(add(repo, "log", text="```\nmake test"))


def test_a_note_is_created_where_the_placeholders_say_and_never_overwritten(repo):
    repo.write(collection('files: "notes/{agent}/{name}.md", entry: file, require: [agent, date]'))
    passes(add(repo, "log", agent="codex", name="vpn", text="Restart it."))
    assert repo.read("notes/codex/vpn.md").endswith("---\n\nRestart it.\n")
    assert repo.check().brief == []
    assert "exists" in refusal(add(repo, "log", agent="codex", name="vpn", text="Other."))
    assert add(repo, "log", agent="../..", name="vpn").code == 2


def test_among_several_files_one_has_to_be_named(repo):
    repo.write({**collection('files: "logs/*.jsonl"'), "logs/a.jsonl": "", "logs/b.jsonl": ""})
    assert "--file" in add(repo, "log", text="One").err
    assert add(repo, "log", "--file", "other.jsonl", text="One").code == 2
    passes(add(repo, "log", "--file", "logs/b.jsonl", text="One"))
    assert (repo.read("logs/a.jsonl"), len(records(repo, "logs/b.jsonl"))) == ("", 1)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (episode("배포").encode("cp949"), "UTF-8"),
        (episode().encode("utf-16"), "UTF-8"),
        (f"{'<' * 7} HEAD\n{episode()}{'=' * 7}\n{'>' * 7} side\n", "conflict"),
    ],
    ids=["cp949", "utf-16", "conflict"],
)
def test_a_file_that_an_entry_would_spoil_is_left_alone(repo, content, said):
    before = repo.write({"episodes.jsonl": content}).contents()
    assert said in refusal(add_episode(repo))
    assert repo.contents() == before


def test_a_read_only_collection_takes_nothing(repo):
    repo.write(collection("files: log.jsonl, read_only: true"))
    assert "read-only" in refusal(add(repo, "log", text="One"))


@posix_only
def test_nothing_is_written_through_a_symlink(repo, folder):
    (repo.root / "episodes.jsonl").symlink_to(folder.write({"outside": ""}).root / "outside")
    assert "symlink" in add_episode(repo).err
    assert folder.read("outside") == ""


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("episode", "a=b"), "`episodes`"),
        (("episodes", TOKEN), "KEY=VALUE"),
        (("episodes", "a=1", "a=2"), "repeats"),
    ],
    ids=["collection", "no key", "twice"],
)
def test_wrong_usage_is_explained(repo, arguments, said):
    result = repo.memtend("add", *arguments)
    assert (result.code, said in result.err, TOKEN in result.text) == (2, True, False)


def test_a_dry_run_shows_the_line_and_writes_nothing(repo):
    assert '+{"date":"2026-05-02"' in passes(add_episode(repo, "--dry-run"))
    assert repo.contents() == {}


def test_a_plain_folder_takes_entries_too(folder):
    passes(add_episode(folder))
    assert list(folder.contents()) == ["episodes.jsonl"]
