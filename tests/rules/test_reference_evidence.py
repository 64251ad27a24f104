"""How grave a dead reference is, and what its cause is said to be."""

import unicodedata

import pytest
from support.samples import body, linux_only, needs_git, posix_only


def severities(repo, *arguments):
    return [each.severity for each in repo.check("--select", "broken-reference", *arguments).findings]


def by_note(repo):
    """Return the severity of the one finding in each note that has any."""
    findings = repo.check("--select", "broken-reference").findings
    assert len({finding.path for finding in findings}) == len(findings)
    return {finding.path: finding.severity for finding in findings}


def written(cases):
    return {path: f"{line}\n" for path, (line, _) in cases.items()}


def expected(cases):
    return {path: severity for path, (_, severity) in cases.items() if severity}


def test_a_target_that_went_after_its_line_was_written(repo):
    gone = {path: body(path) for path in ("docs/old.md", "src/old.py", "old.png", "BOOTSTRAP.md")}
    cases = {
        "link.md": ("[it](docs/old.md)", "error"),
        "wikilink.md": ("[[old]]", "error"),
        "picture.md": ("![it](old.png)", "error"),
        "note.md": ("For removed users, read `docs/old.md`.", "error"),
        "activeContext.md": ("Rewrote `docs/old.md`.", "warning"),
        "CLAUDE.md": ("Run `src/old.py`.", "warning"),
        "program.md": ("Run `src/old.py`.", "note"),
        "AGENTS.md": ("If `BOOTSTRAP.md` exists, follow it.", "note"),
        "namesake.md": ("`other/old.md`", None),
        **dict.fromkeys(["CHANGELOG.md", "2026-05-02.md", "일지.md", "plans/q3.md"], ("`docs/old.md`", None)),
    }
    repo.commit(gone | written(cases))
    repo.commit(dict.fromkeys(gone))
    assert by_note(repo) == expected(cases)


def test_a_line_that_was_written_after_its_target_went_blocks_only_as_a_link(repo):
    gone = {path: body(path) for path in ("docs/old.md", "memory/old.md")}
    repo.commit({**gone, "memory/kept.md": "Text\n"})
    repo.commit(dict.fromkeys(gone))
    cases = {
        "a.md": ("We removed `docs/old.md`.", "note"),
        "b.md": ("See `memory/old.md`.", "warning"),
        "c.md": ("[it](docs/old.md)", "error"),
    }
    assert by_note(repo.write(written(cases))) == expected(cases)


def test_a_line_is_as_old_in_a_note_that_was_moved_with_its_target(repo):
    repo.commit({"in/list.md": body("list") + "Read `in/days/a.md`.\n", "in/days/a.md": body("a")})
    assert repo.move("in", "out").gate().only.severity == "error"
    repo.commit()
    assert severities(repo) == ["error"]


def test_a_target_that_git_never_tracked(repo):
    cases = {
        "link.md": ("[it](none.md)", "error"),
        "wikilink.md": ("[[none]]", "note"),
        "wrong-folder.md": ("[[other/guide]]", "warning"),
        "2026-05-02.md": ("[[other/guide]]", "note"),
        "no-suffix.md": ("[it](docs/guide)", "warning"),
        "near-program.md": ("[it](docs/run.py)", "warning"),
        "far-program.md": ("[it](services/run.py:12)", "note"),
        "misplaced-picture.md": ("![it](chart.png)", "warning"),
        "picture.md": ('![it](docs/none.png) <img src="none.png"> <a href="none.md">it</a>', None),
        "placeholder.md": ("Write links as [Title](url), or [제목](링크).", None),
        "backticks.md": ("`docs/none.md` `nowhere/none.md` `none.md` `docs/none.py`", None),
        "arrow.md": ("→ skill.md should stay short", None),
    }
    repo.commit({"docs/guide.md": "Text.\n", "docs/chart.png": b"\x89PNG\0", **written(cases)})
    assert by_note(repo) == expected(cases)
    strict = by_note(
        repo.write(
            {".memtend.yaml": "references: strict\n", "picture.md": "![](none.png)\n"}
            | dict.fromkeys(["placeholder.md", "backticks.md"])
        )
    )
    assert {path for path, severity in strict.items() if severity != "error"} == {"wikilink.md"}
    assert len(strict) == len(cases) - 2


def test_backticks_claim_a_note_only_in_a_folder_of_memory_notes(repo):
    neighbours = ("memory/a.md", "memory/sub/a.md", "app/memory-bank/a.md", "kb/CHARTER.md", "mixed/run.py")
    cases = {
        "named.md": ("`memory/none.md`", "error"),
        "deep.md": ("`app/memory-bank/none.md`", "error"),
        "chartered.md": ("`kb/none.md`", "error"),
        "topics/own.md": ("`topics/none.md`", "error"),
        "memory/MEMORY.md": ("See `pump.md`. Every repo has a `NOTES.md`.", "warning"),
        "memory/bare.md": ("See `pump.md`.", None),
        "stranger.md": ("`topics/none.md` `memory/sub/none.md`", None),
        "mixed/own.md": ("`mixed/none.md`", None),
        "docs/own.md": ("`docs/none.md`", None),
    }
    repo.commit(dict.fromkeys(neighbours, "Text\n") | written(cases))
    assert by_note(repo) == expected(cases)


def test_strict_references_ask_every_backticked_note_to_exist(repo):
    mentions = "`none.md`\n`domians/work.md`\n`work.md`\n`domains/*.md`\n`none.py`\n`~/none.md`\n"
    repo.commit({"domains/work.md": "Text.\n", "note.md": mentions})
    assert repo.check().brief == []
    repo.write({".memtend.yaml": "references: strict\n"})
    assert repo.check().brief == ["note.md:1 error broken-reference", "note.md:2 error broken-reference"]


def test_a_mention_of_a_file_that_comes_and_goes_only_warns(repo):
    repo.commit({"RUN.md": body("first"), "a.md": "Each run writes `RUN.md`.\n", "b.md": "[it](RUN.md)\n"})
    repo.commit({"RUN.md": None})
    assert repo.check().brief == ["a.md:1 error broken-reference", "b.md:1 error broken-reference"]
    repo.commit({"RUN.md": body("second")})
    repo.commit({"RUN.md": None})
    assert repo.check().brief == ["a.md:1 warning broken-reference", "b.md:1 error broken-reference"]


def test_wrong_letter_case_is_named(repo):
    repo.commit({"domains/Work.md": "Text.\n", "note.md": "[it](domains/work.md)\n"})
    finding = repo.check().only
    assert finding.message == "`domains/work.md` has the wrong letter case"
    assert "`domains/Work.md`" in finding.remedy


@linux_only
def test_a_decomposed_name_is_named(repo):
    repo.commit({unicodedata.normalize("NFD", "건강.md"): "Text.\n", "note.md": "[it](건강.md)\n"})
    finding = repo.check().only
    assert "Unicode form" in finding.message
    assert "NFD" in finding.remedy


def test_a_link_to_an_ignored_file_is_an_error_and_a_mention_is_not(repo):
    note = "[it](domains/local.md)\n`domains/local.md`\n"
    repo.commit(
        {
            ".gitignore": "local.md\n",
            "domains/local.md": "Mine.\n",
            "domains/a.md": note.replace("(domains/", "("),
        }
    )
    finding = repo.check().only
    assert (finding.line, finding.message) == (1, "`local.md` is ignored by git, so no clone has it")


def test_a_target_that_is_not_staged_is_named_and_its_remedy_works(repo):
    repo.stage({"note.md": "[it](new.md)\n"}).write({"new.md": "Text.\n"})
    assert repo.check().brief == []
    assert repo.check("--staged").only.remedy == "Run `git add -- new.md`."
    repo.git("add", "--", "new.md")
    assert repo.check("--staged").brief == []


def test_a_rename_is_named_with_its_commit(repo):
    repo.commit({"domains/plans.md": body("plans"), "domains/work.md": "Read `domains/plans.md`.\n"})
    commit = repo.move("domains/plans.md", "domains/goals.md").commit()
    repo.commit({"later.md": "Text.\n"})
    assert repo.memtend("check").out.splitlines()[:2] == [
        "domains/work.md:1:6: error broken-reference: `domains/plans.md` does not exist",
        f"  It was renamed to `domains/goals.md` in {commit[:7]}. Run `memtend check --fix`.",
    ]


def test_a_deletion_is_named_with_its_commit(repo):
    repo.commit({"old.md": body("old"), "note.md": "[it](old.md)\n"})
    commit = repo.commit({"old.md": None})
    assert repo.check().only.remedy.startswith(f"It was deleted in {commit[:7]}.")


def test_a_shallow_clone_says_that_it_lacks_history(repo):
    repo.commit({"docs/old.md": body("old"), "note.md": "`docs/old.md`\n"})
    repo.commit({"docs/old.md": None})
    assert "shallow" not in repo.check().why_skipped("broken-reference")
    assert "git fetch --unshallow" in repo.clone("shallow", "--depth=1").check().why_skipped(
        "broken-reference"
    )


def test_a_topic_is_no_log_or_plan_for_a_word_in_its_name(repo):
    topics = [f"domains/{name}.md" for name in ("plans", "운동계획", "medical-history", "log-format")]
    notes = dict.fromkeys([*topics, "domains/history.md", "logs/work.md"], "[it](../domains/gone.md)\n")
    repo.commit({"domains/gone.md": "B\n", **notes})
    assert by_note(repo.write({"domains/gone.md": None})) == dict.fromkeys(topics, "error")


def test_deleting_a_note_breaks_a_wikilink_to_the_name_in_its_front_matter(repo):
    repo.commit({"x.md": "---\nname: vpn\n---\n", "a.md": "[[vpn]]\n"})
    assert repo.gate({"x.md": None}).new == ["a.md:1 error broken-reference"]


@posix_only
def test_a_dangling_symlink_is_named(repo):
    (repo.write({"a.md": "[it](d.md)\n"}).root / "d.md").symlink_to("gone.md")
    assert repo.check().only.message == "`d.md` is a symlink to nothing"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("domains/a.md", "[it](a%00.md)"),
        ("episodes.jsonl", '{"ref": "a/\\ud800.md"}'),
        ("domains/a.md", "좋아요~~ [it](none.md) 감사~~"),
        ("domains/a.md", "TRAVEL: → domains/없는 여행.md"),
        ("domains/a.md", "`/domains/none.md`"),
        ("domains/a.md", "`domains/[초안] 계획.md`"),
    ],
)
@needs_git
def test_odd_spellings_of_a_dead_reference_are_reported(repo, path, text):
    repo.write({".memtend.yaml": "references: strict\n", path: f"{text}\n"})
    assert repo.check("--select", "broken-reference").brief == [f"{path}:1 error broken-reference"]


@pytest.mark.parametrize("both_delete", [False, True])
def test_a_note_that_a_merge_brings_the_deletion_of_is_no_scratch_file(repo, both_delete):
    line = {"a.md": "See `notes/plans.md`.\n"}
    repo.commit(
        {"notes/plans.md": body("plans"), "notes/kept.md": body("kept"), **(line if both_delete else {})}
    )
    repo.git("switch", "--create", "side")
    repo.commit({"notes/plans.md": None})
    repo.git("switch", "main")
    repo.commit({"notes/plans.md": None, "b.md": "B\n"} if both_delete else line)
    repo.git("merge", "--no-commit", "side")
    assert severities(repo, "--staged") == ["error"]


def test_a_clone_without_older_trees_is_checked_and_says_what_it_cannot_know(repo):
    repo.commit({"a.md": "A\n"})
    repo.commit({"a.md": "Run `src/main.py`, and read [it](b.md).\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    report = repo.clone("treeless", "--filter=tree:0").check()
    assert report.brief == ["a.md:1 error broken-reference"]
    assert "lacks older trees" in report.why_skipped("broken-reference")


def test_a_damaged_clone_is_not_taken_for_one_without_older_trees(repo):
    repo.commit({"notes/plans.md": body("plans"), "notes/kept.md": body("kept")})
    tree = repo.git("rev-parse", "HEAD^{tree}")
    repo.commit({"notes/plans.md": None})
    repo.write({"a.md": "Read `notes/plans.md`.\n", f".git/objects/{tree[:2]}/{tree[2:]}": None})
    result = repo.memtend("check")
    assert (result.code, tree in result.err) == (3, True)


def test_a_scratch_file_of_merged_branches_is_one_and_history_is_asked_once(repo, tmp_path):
    repo.commit({"notes/kept.md": body("kept"), "a.md": "Write to `notes/draft.md`.\n"})
    for branch in ("first", "second"):
        repo.git("switch", "--create", branch)
        repo.commit({"notes/draft.md": body(branch)})
        repo.commit({"notes/draft.md": None})
        repo.git("switch", "main")
        repo.git("merge", "--no-ff", "--no-edit", branch)

    def walks_for_additions(trace):
        assert repo.check(env={"GIT_TRACE": str(trace)}).brief == ["a.md:1 warning broken-reference"]
        return trace.read_text().count("--diff-filter=A ")

    assert walks_for_additions(tmp_path / "cold") == 1
    repo.commit({"b.md": "Later\n"})
    assert walks_for_additions(tmp_path / "warm") == 0
