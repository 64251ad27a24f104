"""Links to and from the entries that `rotate` moves keep working."""

import json

import pytest
from support.logs import JSONL, LIST, SECTIONS
from support.repo import passes
from support.samples import episode

CONFIG = "references: strict\ncollections:\n  log: {files: logs/log.md, entry: section, append_only: true}\n"
ARCHIVE = "logs/archive/log-2026-Q1.md"
NOTES = {"notes/vpn.md": "# VPN\n\n## Setup\n", "logs/near.md": "Near.\n", "notes/내 메모.md": "Mine.\n"}


def rotated(repo, files):
    """Rotate a commit's files, with no reference broken before or after."""
    repo.commit(files)
    assert repo.check("--select", "broken-reference").brief == []
    passes(repo.memtend("rotate", "--before", "2026-04-01"))
    assert repo.stage().check("--base", "HEAD").brief == []
    return repo


def log_with(old="Old.", new="New."):
    text = f"# Log\n\n## 2026-01-05 정전\n\n{old}\n\n### Cause\n\n## 2026-08-01 Move\n\n{new}\n\n### Cause\n"
    return {".memtend.yaml": CONFIG, "logs/log.md": text, **NOTES}


def test_links_from_a_moved_entry(repo):
    links = {
        "[a](../notes/vpn.md#setup)": "[a](../../notes/vpn.md#setup)",
        "[a](./near.md)": "[a](../near.md)",
        '![a](near.md "Title")': '![a](../near.md "Title")',
        "[a](<../notes/내 메모.md>)": "[a](<../../notes/내 메모.md>)",
        "[a](../notes/내%20메모.md)": "[a](../../notes/내%20메모.md)",
        '<a href="near.md">a</a>': '<a href="../near.md">a</a>',
        "[a](#2026-08-01-move)": "[a](../log.md#2026-08-01-move)",
        "`./near.md`": "`../near.md`",
        **{same: same for same in ("[a](#cause)", "[a](/notes/vpn.md)", "`notes/vpn.md`", "[[vpn]]")},
        "[a](https://example.com/near.md)": "[a](https://example.com/near.md)",
    }
    assert " ".join(links.values()) in rotated(repo, log_with(" ".join(links))).read(ARCHIVE)


def test_links_to_a_moved_entry_pass_both_gates(armed):
    links = {
        "[a](logs/log.md#2026-01-05-정전)": f"[a]({ARCHIVE}#2026-01-05-정전)",
        "[a](logs/log.md#cause)": f"[a]({ARCHIVE}#cause)",
        "[a](logs/log.md#cause-1)": "[a](logs/log.md#cause)",
        "[a](logs/log.md#L5)": f"[a]({ARCHIVE}#L5)",
        "[a](logs/log.md#L11)": "[a](logs/log.md#L5)",
        "`logs/log.md:5`": f"`{ARCHIVE}:5`",
        "[[log#2026-01-05 정전]]": "[[log-2026-Q1#2026-01-05 정전]]",
        **{same: same for same in ("[a](logs/log.md)", "[a](logs/log.md#2026-08-01-move)")},
    }
    rotated(armed, {**log_with(new="See [it](#2026-01-05-정전)."), "index.md": "\n".join(links)})
    passes(armed.push())
    assert armed.read("index.md") == "\n".join(links.values())
    assert "See [it](archive/log-2026-Q1.md#2026-01-05-정전)." in armed.read("logs/log.md")
    passes(armed.try_commit())
    passes(armed.push())


def test_an_episode_that_cites_a_moved_entry_is_repointed(repo):
    rotated(repo, {**log_with(), "episodes.jsonl": episode(date="2026-08-01", ref="logs/log.md#cause")})
    assert json.loads(repo.read("episodes.jsonl"))["ref"] == f"{ARCHIVE}#cause"


def test_a_row_that_is_cited_by_its_line(repo):
    files = {**JSONL.config(), "log.jsonl": JSONL.dated(["2026-08-01", "2026-01-05", "2026-08-02"])}
    rotated(repo, {**files, "index.md": "`log.jsonl:2` [a](log.jsonl#L3)\n"})
    assert repo.read("index.md") == "`archive/log-2026-Q1.jsonl:1` [a](log.jsonl#L2)\n"


@pytest.mark.parametrize("log", [LIST, SECTIONS], ids=lambda each: each.name)
def test_a_definition_is_in_each_file_that_uses_it(repo, log):
    entries = log.line("See [one][vpn]", "2026-01-05") + log.line("See [two][vpn]", "2026-08-01")
    rotated(repo, {**log.config(), **NOTES, "log.md": f"{log.head}{entries}\n[vpn]: notes/vpn.md\n"})
    assert "[vpn]: notes/vpn.md\n" in repo.read("log.md")
    assert "[vpn]: ../notes/vpn.md\n" in repo.read(log.archive("2026-Q1"))


def test_an_entry_that_a_read_only_file_links_to_stays(repo):
    config = CONFIG + "  charter: {files: CHARTER.md, read_only: true}\n"
    before = repo.write(
        {**log_with(), ".memtend.yaml": config, "CHARTER.md": "[a](logs/log.md#cause)\n"}
    ).contents()
    assert "cannot be repointed" in passes(repo.memtend("rotate", "--before", "2026-04-01"))
    assert repo.contents() == before


def test_a_range_of_lines_moves_only_if_it_is_within_one_entry(repo):
    log = SECTIONS.dated(["2026-01-05", "2026-02-06", "2026-08-01"])
    rotated(repo, {**SECTIONS.config(), "log.md": log, "a.md": "[a](log.md#L3-L6) [b](log.md#L8-L16)\n"})
    assert repo.read("a.md") == "[a](archive/log-2026-Q1.md#L3-L6) [b](log.md#L3-L11)\n"


def test_an_old_broken_link_does_not_become_new_by_moving(repo):
    repo.commit(log_with("See [it](../notes/none.md)."))
    passes(repo.memtend("rotate", "--before", "2026-04-01"))
    assert repo.gate().code == 0
    assert "none.md" in repo.read(ARCHIVE)


def test_a_link_may_not_be_pointed_at_something_else(repo):
    repo.commit(log_with("See [it](near.md)."))
    assert repo.replace("logs/log.md", "near.md", "../notes/vpn.md").gate().only.rule == "append-only"
