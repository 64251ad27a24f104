"""How grave a dead reference is, and what its cause is said to be."""

import unicodedata

import pytest
from support.samples import body, linux_only, needs_git, posix_only


def severities(repo, *arguments):
    return [each.severity for each in repo.check("--select", "broken-reference", *arguments).findings]


@pytest.mark.parametrize(
    ("target", "mention", "expected"),
    [
        ("docs/old.md", "[it](docs/old.md)", ["error"]),
        ("docs/old.md", "[[old]]", ["error"]),
        ("docs/old.md", "`docs/old.md`", ["error"]),
        ("src/old.py", "`src/old.py`", ["warning"]),
        ("docs/old.md", "`other/old.md`", []),
    ],
)
def test_a_target_that_git_once_tracked(repo, target, mention, expected):
    repo.commit({target: body("old"), "note.md": f"Read {mention}.\n"})
    repo.commit({target: None})
    assert severities(repo) == expected


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("[it](none.md)", ["error"]),
        ("[it](none)", ["warning"]),
        ("[[none]]", ["note"]),
        ("`docs/none.md`", ["warning"]),
        ("`nowhere/none.md`", []),
        ("`none.md`", []),
        ("`docs/none.py`", []),
        ("`docs/none.md`, if it exists", []),
    ],
)
def test_a_target_that_git_never_tracked(repo, mention, expected):
    repo.commit({"docs/guide.md": "Text.\n", "note.md": f"Read {mention}.\n"})
    assert severities(repo) == expected


@pytest.mark.parametrize(
    ("neighbours", "source", "target", "expected"),
    [
        (["memory/a.md"], "note.md", "memory/none.md", "error"),
        (["app/memory-bank/a.md"], "note.md", "app/memory-bank/none.md", "error"),
        (["kb/CHARTER.md"], "note.md", "kb/none.md", "error"),
        (["topics/a.md"], "topics/b.md", "topics/none.md", "error"),
        (["topics/a.md"], "note.md", "topics/none.md", "warning"),
        (["topics/a.md", "topics/run.py"], "topics/b.md", "topics/none.md", "warning"),
        (["docs/a.md"], "docs/b.md", "docs/none.md", "warning"),
        (["memory/a.md", "memory/sub/a.md"], "note.md", "memory/sub/none.md", "warning"),
        (["memory/data.json"], "note.md", "memory/none.md", "warning"),
    ],
)
def test_a_folder_of_memory_notes_makes_a_mention_sure(repo, neighbours, source, target, expected):
    repo.commit({**dict.fromkeys(neighbours, "{}\n"), source: f"Read `{target}`.\n"})
    assert severities(repo) == [expected]


def test_strict_references_ask_every_backticked_note_to_exist(repo):
    mentions = "`none.md`\n`domians/work.md`\n`work.md`\n`domains/*.md`\n`none.py`\n`~/none.md`\n"
    repo.commit({"domains/work.md": "Text.\n", "note.md": mentions})
    assert repo.check().brief == []
    repo.write({".memtend.yaml": "references: strict\n"})
    assert repo.check().brief == ["note.md:1 error broken-reference", "note.md:2 error broken-reference"]


@pytest.mark.parametrize(
    "log", ["CHANGELOG.md", "journal/notes.md", "memory/2026-05-02.md", "일지.md", "plans/q3.md"]
)
def test_a_log_or_a_plan_may_name_a_file_that_has_gone(repo, log):
    repo.commit({"docs/old.md": body("old"), log: "Wrote `docs/old.md`.\n"})
    repo.commit({"docs/old.md": None})
    assert severities(repo) == []


def test_a_line_that_tells_of_the_deletion_passes_unless_it_was_there_before(repo):
    repo.commit({"docs/old.md": body("old"), "before.md": "For removed users, read `docs/old.md`.\n"})
    repo.commit({"docs/old.md": None})
    repo.commit({"after.md": "We removed `docs/old.md`.\n"})
    assert repo.check().brief == ["before.md:1 error broken-reference"]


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


@pytest.mark.parametrize(
    ("path", "is_topic"),
    [
        *((f"domains/{name}.md", True) for name in ("plans", "운동계획", "medical-history", "log-format")),
        *((path, False) for path in ("domains/history.md", "domains/2026-05-02.md", "logs/work.md")),
    ],
)
def test_a_topic_is_no_log_or_plan_for_a_word_in_its_name(repo, path, is_topic):
    repo.commit({"domains/a.md": "A\n", "domains/gone.md": "B\n", path: "[it](../domains/gone.md)\n"})
    report = repo.append(path, "`domains/nothing.md`\n").gate({"domains/gone.md": None})
    assert len(report.new) == (2 if is_topic else 0)


def test_a_word_for_deleting_excuses_no_line_that_sends_the_reader_there(repo):
    repo.commit({"domains/gone.md": "Text.\n"})
    repo.commit({"domains/gone.md": None})
    lines = [
        *(
            "Do not delete {}",
            "{} lists removed features.",
            "削除の手順は {} を参照",
            "We moved; the address is in {}",
        ),
        *("We deleted {} in May.", "{}는 삭제했다"),
    ]
    repo.write({"domains/a.md": "".join(f"- {line.format('`domains/gone.md`')}\n" for line in lines)})
    assert [each.line for each in repo.check().findings] == [1, 2, 3, 4]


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


@pytest.mark.parametrize(
    ("link", "note", "expected"),
    [
        ("../people/mina", "people/mina.md", "error"),
        ("../mina", "work/team/mina.md", "error"),
        ("contacts/mina", "people/mina.md", "error"),
        ("../auth/auth", "home/auth/auth.md", "warning"),
        ("../auth/auth", "school/network/auth/auth.md", "warning"),
        ("../plan", "home/plan.md", "warning"),
    ],
)
def test_a_namesake_is_evidence_only_if_one_slip_would_miss_it(repo, link, note, expected):
    repo.commit({note: body("target"), "work/team/a.md": f"[[{link}]]\n"})
    assert severities(repo) == [expected]


def test_the_nearest_namesake_is_the_one_suggested(repo):
    files = {path: body(path) for path in ("db/jpa.md", "school/old/db/jpa.md")}
    repo.commit(files | {"api/signup/a.md": "[[../db/jpa]]\n"})
    assert repo.check().only.remedy.endswith("write `../../db/jpa`.")


@pytest.mark.parametrize("both_delete", [False, True])
def test_a_note_that_a_merge_brings_the_deletion_of_is_no_scratch_file(repo, both_delete):
    repo.commit({"notes/plans.md": body("plans"), "notes/kept.md": body("kept")})
    repo.git("switch", "--create", "side")
    repo.commit({"notes/plans.md": None})
    repo.git("switch", "main")
    repo.commit({"a.md": "See `notes/plans.md`.\n"} | ({"notes/plans.md": None} if both_delete else {}))
    repo.git("merge", "--no-commit", "side")
    assert severities(repo, "--staged") == ["error"]
    repo.commit()
    assert severities(repo) == ["error"]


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
    repo.commit({"notes/kept.md": body("kept")})
    for branch in ("first", "second"):
        repo.git("switch", "--create", branch)
        repo.commit({"notes/draft.md": body(branch)})
        repo.commit({"notes/draft.md": None})
        repo.git("switch", "main")
        repo.git("merge", "--no-ff", "--no-edit", branch)
    repo.commit({"a.md": "Write to `notes/draft.md`.\n"})

    def walks_for_additions(trace):
        assert repo.check(env={"GIT_TRACE": str(trace)}).brief == ["a.md:1 warning broken-reference"]
        return trace.read_text().count("--diff-filter=A ")

    assert walks_for_additions(tmp_path / "cold") == 1
    repo.commit({"b.md": "Later\n"})
    assert walks_for_additions(tmp_path / "warm") == 0
