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


@pytest.mark.parametrize(
    ("note", "line", "expected"),
    [
        ("memory/a.md", "[it](lib/oven.py)", []),
        ("memory/a.md", "[it](./lib/oven.py:12) and [it](lib/oven.py#L3) and ![it](lib/)", []),
        ("memory/a.md", "[it](docs/guide.md#guide)", []),
        ("shop/.claude/memory/a.md", "[it](src/till.py)", []),
        ("memory/a.md", "[it](../../cafe/menu.md)", ["note"]),
        ("memory/a.md", "[it](../../docs/guide.md)", ["warning"]),
        ("memory/a.md", "[it](dump.json) is not committed", ["note"]),
        ("memory/a.md", "[덤프](dump.json) (커밋하지 않음)", ["note"]),
        ("memory/a.md", "[ダンプ](dump.json) は git 管理対象外", ["note"]),
        ("memory/a.md", "[덤프](dump.json) (git에 올리지 않음)", ["note"]),
        ("memory/a.md", "[导出](dump.json)，仅本地", ["note"]),
    ],
)
def test_a_link_that_its_reader_can_follow_blocks_only_when_strict(repo, note, line, expected):
    repo.commit({**FILES, note: line.replace("#guide", "") + "\n"})
    assert severities(repo) == expected
    assert set(severities(repo.write(STRICT))) == {"error"}


@pytest.mark.parametrize(
    "line",
    [
        "[it](lib/stove.py)",
        "[it](src/till.py)",
        "[it](../oven.py)",
        "[it](docs/guide.md#none)",
        "[it](North%20Bed.md)",
        "[it](untracked-files.md)",
        "How to clean untracked files: [it](gone.md)",
    ],
)
def test_a_link_that_nobody_can_follow_is_an_error(repo, line):
    assert severities(repo.write({**FILES, "memory/a.md": line + "\n"})) == ["error"]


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Rewrote `docs/old.md`.", []),
        ("- `docs/old.md` を書き直した。", []),
        ("- `docs/old.md` 를 새로 작성했다", []),
        ("- 更新了 `docs/old.md`", []),
        ("## Recent changes\n\n- A new chapter in `docs/old.md`", []),
        ("If `docs/old.md` exists, follow it.", []),
        ("Notes such as `docs/old.md` are short.", []),
        ("## Recent changes\n\n- For the steps, see `docs/old.md`", ["error"]),
        ("- The steps are in `docs/old.md`.", ["error"]),
        ("- `docs/old.md` に手順がある。", ["error"]),
    ],
)
def test_a_line_about_the_past_outlives_the_file(repo, text, expected):
    repo.commit({"docs/old.md": body("old"), "note.md": text + "\n"})
    repo.commit({"docs/old.md": None})
    assert severities(repo) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("The claim in `old.md` about the pump was wrong, as the second reading showed.", ["note"]),
        ("Whenever the pump stalls in cold weather and will not restart, read `old.md`", ["error"]),
        ("- Pump: `old.md`", ["error"]),
    ],
)
def test_a_file_named_after_it_went(repo, line, expected):
    repo.commit({"old.md": body("old")})
    repo.commit({"old.md": None})
    assert severities(repo.write({"note.md": line + "\n"})) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"MEMORY.md": "- See `pump.md` for the details\n"}, ["warning"]),
        ({"MEMORY.md": "- `pump.md`: how it stalls\n"}, ["warning"]),
        ({"MEMORY.md": "- Every client repo has a `NOTES.md`\n"}, []),
        ({"MEMORY.md": "- See `pump.md`\n", "SOUL.md": "Kind\n"}, []),
        ({"note.md": "Write links as [Title](url), or [제목](링크).\n"}, []),
    ],
)
def test_a_bare_name(repo, files, expected):
    assert severities(repo.write(files)) == expected


def test_a_heading_that_a_nested_fence_hides_is_there_for_an_agent(repo):
    repo.write({"a.md": "[Next](#next-step)\n\n```md\n```sh\nls\n```\n```\n\n## Next step\n"})
    assert severities(repo) == ["note"]
    assert severities(repo.write({"a.md": "[Next](#nextstep)\n\n## Next step\n```md\n```sh\n```\n"})) == [
        "error"
    ]
    assert severities(repo.write({"a.md": "[Next](#next-step)\n\n```md\n## Next step\n```\n"})) == ["error"]


def test_the_manual_of_a_copied_project_is_not_memory(repo):
    repo.write({"tool/LICENSE": "MIT\n", "tool/README.md": "![](a.gif)\n", "tool/CLAUDE.md": "![](a.gif)\n"})
    assert repo.check().brief == ["tool/CLAUDE.md:1 error broken-reference"]


def test_a_file_that_was_taken_out_of_git_on_purpose(repo):
    repo.commit({"user.md": "Private\n", "MEMORY.md": "- [User](user.md)\n"})
    repo.git("rm", "--cached", "user.md")
    assert repo.gate({".gitignore": "user.md\n"}).new == ["MEMORY.md:1 note broken-reference"]


def test_a_page_copied_from_another_project_keeps_that_projects_links(repo):
    repo.write({"saved/tool.md": "![](docs/a.png) [MIT](LICENSE)\n", "saved/own.md": "![](docs/a.png)\n"})
    assert [each for each in repo.check().brief if "error" in each] == [
        "saved/own.md:1 error broken-reference"
    ]


def test_a_remark_in_brackets_after_a_wikilink_is_no_target(repo):
    repo.write({"b.md": "B\n", "a.md": "[[b]](流程/工艺都在那边) [[1]](notes/none.md)\n"})
    assert "notes/none.md" in repo.check("--select", "broken-reference").findings[-1].message
    assert severities(repo).count("error") == 1


def test_a_name_that_every_folder_has_suggests_nothing(repo):
    repo.write({"skills/a/SKILL.md": "A\n", "a.md": "[it](skills/b/SKILL.md)\n"})
    assert "skills/a" not in repo.check().only.remedy


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".gitignore": "*.png\n", "a.md": "![](images/a.png)\n"}, ["note"]),
        ({"a.md": "![](images/a.png)\n"}, ["error"]),
        ({"daily/2026-05-02.md": "Fixed [it](services/pump.py)\n"}, ["note"]),
        ({"pump.md": "It is [here](services/pump.py:12)\n"}, ["note"]),
        ({"pump.md": "It is [here](services/pump.py:12)\n", "services/a.py": ""}, ["error"]),
        ({"b.md": "B\n", "a.md": "[A claim]([[b]]), [[b]](#24)\n"}, []),
        ({"cron/output/1/2026-05-02.md": "[it](none.md)\n"}, []),
        ({"site/LICENSE": "MIT\n", "site/docs/a.md": "[it](none.md)\n"}, []),
        ({".claude/settings.json": "{}", "a.md": "Spec: `.claude/specs/a.md`\n"}, []),
        ({"wiki/a.md": "Create `wiki/overview.md` later, and `wiki/sessionN_plan.md`.\n"}, []),
    ],
)
@needs_git
def test_a_target_that_was_never_meant_to_be_in_git(repo, files, expected):
    assert severities(repo.write(files)) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [("Keep a `CLAUDE.md` short.", ["note"]), ("For the rules, see `CLAUDE.md`.", ["error"])],
)
def test_an_agents_file_named_as_a_kind(repo, line, expected):
    repo.commit({"CLAUDE.md": body("rules"), "wiki/a.md": line + "\n"})
    repo.commit({"CLAUDE.md": None})
    assert severities(repo) == expected


@pytest.mark.parametrize(("moved", "other"), [("a.md", "z.md"), ("z.md", "a.md")])
def test_a_moved_note_and_its_neighbour_are_judged_apart(repo, moved, other):
    link = "[it](guide.md)\n"
    repo.commit({"guide.md": "Guide\n", moved: body("moved") + link, f"deep/{other}": link})
    repo.move(moved, f"deep/{moved}").commit()
    assert repo.check().only.path == f"deep/{moved}"
