"""Rotation keeps every entry of random logs. Plain text search is the judge, not memtend's own parser."""

import random
from collections import Counter
from datetime import date, timedelta

from support.repo import passes
from support.samples import as_windows_saves

LOGS = 8
WORDS = (
    *(
        "deploy",
        "VPN",
        "배포는",
        "금요일",
        "デプロイ",
        "確認。",
        "🚀",
        "1.5",
        "**bold**",
        "`code`",
        "#tag",
        "-",
        "a\\|b",
    ),
    *('"quoted"', "~~old~~ new", "(aside)", "e\u0301", "a\u2028b", "a\fb", "[site](https://example.com/a)"),
)
MORE_LINES = {
    "sections": (
        "\n\n### Cause\n\nMore",
        "\n\n```\n## 2020-01-01\n```",
        "\n\n- one\n- two",
        "\n\n| a |\n|---|\n| b |",
    ),
    "list": ("  - nested\n", "  runs on\n", "\n  Second paragraph\n", "  ```\n  - not an item\n  ```\n"),
}


def random_entries(log, chance):
    """Return each entry's text, day and status. Some are written twice."""
    entries = []
    for number in range(chance.randrange(30)):
        day = date(2025, 11, 1) + timedelta(chance.randrange(300))
        status = chance.choice(["done", "applied", "done", "raw"])
        more = chance.choice(("", *MORE_LINES.get(log.name, ())))
        text = f"Fact {number} {' '.join(chance.choices(WORDS, k=chance.randrange(8)))} end"
        if log.name == "sections":
            written = log.line(text + more, day.isoformat(), status)
        else:
            written = log.line(text, day.isoformat(), status) + more
        entries += [(written, day, status)] * chance.choice([1, 1, 1, 1, 2])
    return entries


def saved(text, chance):
    return chance.choice([text, text, text.rstrip("\n"), as_windows_saves(text)])


def plain(content):
    return content.decode("utf-8-sig").replace("\r\n", "\n") + "\n"


def lines_of(texts):
    return Counter(line for text in texts for line in text.split("\n") if line)


def test_every_entry_ends_up_once_in_the_right_file(repo, log):
    chance = random.Random(log.name)
    logs = {f"{number}/{log.path}": random_entries(log, chance) for number in range(LOGS)}
    config = f"collections: {{log: {{files: {log.path}, entry: {log.entry}, append_only: true}}}}\n"
    files = {path: log.head + "".join(each[0] for each in entries) for path, entries in logs.items()}
    budget = f"budgets: {{{log.path}: {{tokens: {chance.randrange(300, 900)}}}}}\n"
    repo.commit(
        {".memtend.yaml": config + budget, **{path: saved(text, chance) for path, text in files.items()}}
    )

    cutoff = date(2026, 3, 1) + timedelta(chance.randrange(90))
    passes(repo.memtend("rotate", "--before", (cutoff - timedelta(70)).isoformat()))
    passes(repo.memtend("rotate"))
    passes(repo.memtend("rotate", "--before", cutoff.isoformat()))

    contents = {path: plain(content) for path, content in repo.contents().items()}
    for path, entries in logs.items():
        folder = path.removesuffix(log.path)
        for (written, day, status), copies in Counter(entries).items():
            archive = folder + log.archive(f"{day.year}-Q{(day.month + 2) // 3}")
            live, archived = (contents.get(each, "").count(written.lstrip("\n")) for each in (path, archive))
            stayed, moved = (copies, 0), (0, copies)
            allowed = [stayed] if status == "raw" else [moved] if day < cutoff else [stayed, moved]
            assert (live, archived) in allowed, (path, written)
        family = [text for each, text in contents.items() if each.startswith(folder)]
        assert lines_of(family) == lines_of([files[path], *[log.head] * (len(family) - 1)])
    assert repo.stage().check("--staged", "--base", "HEAD", "--select", "append-only").brief == []
