"""A link is an error only if it leads nowhere for an agent, an editor or Obsidian."""

import pytest
from support.samples import body, needs_git

STRICT = {".memtend.yaml": "references: strict\n"}
FILES = {
    "lib/oven.py": "x = 1\n",
    "docs/guide.md": "# Guide\n",
    "shop/CLAUDE.md": "# Shop\n",
    "shop/src/till.py": "x = 1\n",
    "beds/North Bed.md": "# North\n",
}


def severities(repo):
    return [each.severity for each in repo.check("--select", "broken-reference").findings]


def test_a_link_that_its_reader_can_follow_blocks_only_when_strict(repo):
    links = (
        "[it](lib/oven.py) [it](./lib/oven.py:12) [it](lib/oven.py#L3) ![it](lib/) [it](docs/guide.md#guide)"
    )
    notes = {
        "memory/a.md": f"{links}\n[it](../../cafe/menu.md)\n",
        "shop/.claude/memory/a.md": "[it](src/till.py)\n",
    }
    repo.commit(FILES | notes)
    assert repo.check().brief == ["memory/a.md:2 note broken-reference"]
    assert severities(repo.write(STRICT)) == ["error"] * 7


def test_a_link_that_nobody_can_follow_is_an_error(repo):
    links = "[it](docs/none.md) [it](../guide.md) [it](docs/guide.md#none) [it](North%20Bed.md)\n"
    assert severities(repo.write({**FILES, "memory/a.md": links})) == ["error"] * 4


@pytest.mark.parametrize("sign", [{".obsidian/app.json": "{}"}, {".gitignore": ".obsidian/\n"}])
def test_obsidian_finds_a_note_anywhere_in_its_vault(repo, sign):
    repo.write(
        {**FILES, **sign, "hub/a.md": "[a](North%20Bed.md) [b](north%20bed) [c](beds/North%20Bed.md#north)\n"}
    )
    assert severities(repo) == []
    assert (
        severities(repo.write({"hub/a.md": "[a](South%20Bed.md) [b](pots/North%20Bed.md)\n"}))
        == ["error"] * 2
    )


def test_a_vault_ends_at_its_folder(repo):
    repo.write({**FILES, "vault/.obsidian/app.json": "{}", "vault/a.md": "[a](North%20Bed.md)\n"})
    assert severities(repo) == ["error"]


def test_a_link_from_the_root_is_guarded_and_mended_like_any_other(repo):
    repo.commit({"docs/guide.md": body("guide"), "memory/a.md": "[it](docs/guide.md)\n"})
    assert repo.gate({"b.md": "Text\n"}).findings == []
    repo.move("docs/guide.md", "docs/manual.md")
    assert repo.gate().new == ["memory/a.md:1 error broken-reference"]
    repo.memtend("check", "--fix")
    assert repo.read("memory/a.md") == "[it](../docs/manual.md)\n"


def test_a_namesake_at_the_root_does_not_stand_in_for_a_deleted_target(repo):
    repo.commit({"README.md": "Root\n", "memory/README.md": "Own\n", "memory/a.md": "[it](README.md)\n"})
    assert repo.gate({"memory/README.md": None}).new == ["memory/a.md:1 error broken-reference"]


def test_a_link_from_the_root_into_a_submodule(repo):
    repo.commit({"memory/a.md": "[it](engine/src/a.c)\n"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},engine")
    assert repo.check("--staged").findings == []


def test_the_manual_of_a_copied_project_is_not_memory(repo):
    repo.write({"tool/LICENSE": "MIT\n", "tool/README.md": "[a](a.md)\n", "tool/CLAUDE.md": "[a](a.md)\n"})
    assert repo.check().brief == ["tool/CLAUDE.md:1 error broken-reference"]


def test_a_file_that_was_taken_out_of_git_on_purpose(repo):
    repo.commit({"user.md": "Private\n", "MEMORY.md": "- [User](user.md)\n"})
    repo.git("rm", "--cached", "user.md")
    assert repo.gate({".gitignore": "user.md\n"}).new == ["MEMORY.md:1 note broken-reference"]


def test_a_remark_in_brackets_after_a_wikilink_is_no_target(repo):
    repo.write({"b.md": "B\n", "a.md": "[[b]](流程/工艺都在那边) [[1]](notes/none.md)\n"})
    assert "notes/none.md" in repo.check("--select", "broken-reference").findings[-1].message
    assert severities(repo).count("error") == 1


def test_a_name_that_every_folder_has_suggests_nothing(repo):
    repo.write({"skills/a/SKILL.md": "A\n", "a.md": "[it](skills/b/SKILL.md)\n"})
    assert "skills/a" not in repo.check().only.remedy


@needs_git
def test_a_target_that_was_never_meant_to_be_in_git(repo):
    files = {
        ".gitignore": "*.png\n",
        "a.md": "![](images/a.png) [A claim]([[b]]), [[b]](#24)\n",
        "b.md": "B\n",
        "cron/output/1/2026-05-02.md": "[it](none.md)\n",
        "wiki/a.md": "Write `wiki/sessionN_plan.md`.\n",
    }
    assert severities(repo.write(files)) == []


@pytest.mark.parametrize(("moved", "other"), [("a.md", "z.md"), ("z.md", "a.md")])
def test_a_moved_note_and_its_neighbour_are_judged_apart(repo, moved, other):
    link = "[it](guide.md)\n"
    repo.commit({"guide.md": "Guide\n", moved: body("moved") + link, f"deep/{other}": link})
    repo.move(moved, f"deep/{moved}").commit()
    assert repo.check().only.path == f"deep/{moved}"
