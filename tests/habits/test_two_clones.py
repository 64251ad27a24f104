"""Two clones change one log, and `check --fix` finishes their merge."""

import pytest
from support.logs import JSONL, LIST, SECTIONS, TABLE
from support.repo import passes

UNION = pytest.mark.parametrize("attributes", ["", "* merge=union\n"], ids=["conflict", "union"])


def merged(ours, theirs):
    ours.try_git("pull", "--no-rebase", "--no-commit", theirs.root, "main")
    passes(ours.memtend("install-hooks"))
    passes(ours.memtend("check", "--fix"))
    passes(ours.stage().try_git("commit", "--allow-empty", "-m", "Merge"))
    return "".join(each.decode() for each in ours.contents().values())


@pytest.mark.parametrize(
    ("log", "attributes", "theirs"),
    [
        (JSONL, "* merge=union\n", ["2026-02-01", "2026-04-01"]),
        (JSONL, "", ["2026-02-01"]),
        (TABLE, "", ["2026-02-01", "2026-04-01"]),
        (SECTIONS, "* merge=union\n", ["2026-02-01"]),
        (SECTIONS, "", ["2026-04-01"]),
        (LIST, "* merge=union\n", ["2026-04-01"]),
    ],
)
def test_both_rotate_and_each_entry_is_there_once(repo, log, attributes, theirs):
    days = ["2026-02-05", "2026-01-05", "2026-03-05", "2026-05-05"]
    repo.commit({**log.config(), ".gitattributes": attributes, log.path: log.dated(days)})
    other = repo.clone("other")
    for clone, day in [*((other, each) for each in theirs), (repo, "2026-04-01")]:
        passes(clone.memtend("rotate", "log", "--before", day))
        clone.commit()
    everything = merged(repo, other)
    assert [everything.count(f"Fact {n} holds") for n in range(4)] == [1] * 4


@UNION
def test_sections_that_end_alike_come_out_whole(repo, attributes):
    first, ours, theirs = (
        f"\n## 2026-05-0{day}: {title}\n- agent: codex\n- cause: {cause}\n- status: open\n"
        for day, title, cause in [
            (1, "No boot", "A flat battery"),
            (2, "No sound", "A loose plug"),
            (3, "No mail", "Quota"),
        ]
    )
    repo.commit({**SECTIONS.config(), ".gitattributes": attributes, "log.md": f"# Log\n{first}"})
    other = repo.clone("other")
    other.append("log.md", theirs).commit()
    repo.append("log.md", ours).commit()
    merged(repo, other)
    sections = [each.split() for each in repo.read("log.md").split("## ")[1:]]
    assert sorted(sections) == [each.split()[1:] for each in (first, ours, theirs)]


def test_sections_with_one_heading_stay_two(repo):
    ours, theirs = (
        f"\n## 2026-05-02: No export\n- agent: {agent}\n- cause: {cause}\n"
        for agent, cause in [("codex", "The VPN"), ("claude", "A full disk")]
    )
    repo.commit(
        {**SECTIONS.config(), ".gitattributes": "* merge=union\n", "log.md": SECTIONS.of("Tapes last")}
    )
    other = repo.clone("other")
    other.append("log.md", theirs).commit()
    repo.append("log.md", ours).commit()
    merged(repo, other)
    assert repo.read("log.md") == SECTIONS.of("Tapes last") + ours + theirs


def test_a_retraction_outlasts_the_other_clones_rotation(repo):
    log = "- 2026-01-05 Deploys run on Fridays at noon\n- 2026-05-05 Tapes last ten years\n"
    repo.commit({**LIST.config(), ".gitattributes": "* merge=union\n", "log.md": log})
    other = repo.clone("other")
    passes(other.memtend("rotate", "log", "--before", "2026-04-01"))
    other.commit()
    passes(repo.memtend("retract", "log.md:1", "--reason", "Now daily", "--agent", "codex"))
    repo.commit()
    everything = merged(repo, other)
    assert (everything.count("on Fridays"), "Now daily" in everything) == (1, True)
