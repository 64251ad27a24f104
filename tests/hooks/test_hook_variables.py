"""`memtend hook`, given the variables that git and pre-commit would set."""

import pytest
from support.fakes import TOKEN
from support.repo import Repo, report_of
from support.samples import body

BROKEN = "[it](none.md)\n"


def hook(repo, event, **variables):
    env = {f"PRE_COMMIT_{name}": value for name, value in variables.items()}
    return report_of(repo.memtend("hook", event, "--format", "json", env=env))


def at_a_commit(repo):
    return report_of(
        repo.memtend("hook", "pre-commit", "--format", "json", env={"GIT_INDEX_FILE": ".git/index"})
    )


@pytest.fixture
def backup(tmp_path):
    return Repo.init(tmp_path / "backup", "--bare").root


def test_a_run_by_hand_judges_the_disk_and_blocks_on_old_faults(repo):
    repo.commit({"old.md": BROKEN})
    report = hook(repo.write({"unstaged.md": BROKEN}), "pre-commit")
    assert (report.code, [each.path for each in report.findings]) == (1, ["old.md", "unstaged.md"])


def test_a_run_between_refs_compares_with_where_the_branch_forked(repo):
    repo.commit({"old.md": BROKEN})
    repo.git("branch", "side")
    repo.commit({"old.md": "Mended.\n"})
    repo.git("switch", "side")
    repo.commit({"new.md": BROKEN})
    for to_ref in ({"TO_REF": "side"}, {}):
        assert hook(repo, "pre-commit", FROM_REF="main", **to_ref).new == ["new.md:1 error broken-reference"]


def test_a_run_between_unrelated_refs_compares_with_the_first(repo):
    repo.commit({"old.md": BROKEN})
    repo.git("checkout", "--orphan", "apart")
    repo.commit({"new.md": BROKEN})
    assert hook(repo, "pre-commit", FROM_REF="main", TO_REF="apart").new == [
        "new.md:1 error broken-reference"
    ]


def test_a_commit_is_told_to_stage_only_the_faulty_file_that_was_edited_since(repo):
    repo.stage({"edited.md": BROKEN, "same.md": BROKEN}).write({"edited.md": "Mended.\n"})
    told = {
        each.path: each.remedy.endswith("If they mend it, `git add` it.")
        for each in at_a_commit(repo).findings
    }
    assert told == {"edited.md": True, "same.md": False}


def test_deleting_a_linked_file_blocks_though_the_note_is_untouched(repo):
    repo.commit({"work.md": "See [the plans](plans.md).\n", "plans.md": "Text.\n"})
    report = at_a_commit(repo.stage({"plans.md": None}))
    assert (report.code, report.new) == (1, ["work.md:1 error broken-reference"])


def test_a_target_that_is_only_on_the_disk_blocks(repo):
    repo.commit()
    report = at_a_commit(repo.stage({"a.md": "[it](b.md)\n"}).write({"b.md": "Text.\n"}))
    assert (report.code, "git add -- b.md" in report.only.remedy) == (1, True)


def test_a_placeholder_in_place_of_facts_blocks_and_the_other_rot_is_shown(repo):
    repo.commit({"plans.md": body("plans")})
    report = at_a_commit(repo.stage({"plans.md": "[... rest unchanged ...]\n"}))
    assert (report.code, "lost-memory" in [finding.rule for finding in report.findings]) == (1, True)
    rot = "- The fair is on 2026-06-13 (Fri)\n" + "- The pump needs \ufffd priming\n" * 2
    report = at_a_commit(repo.stage({"plans.md": body("plans"), "a.md": rot}))
    warnings = {finding.rule for finding in report.findings if finding.severity == "warning"}
    assert (report.code, warnings) == (0, {"odd-date", "duplicate", "damaged-text"})


def test_the_pushed_commit_is_the_to_ref_or_else_the_local_branch_or_else_head(repo, backup):
    clean = repo.commit({"a.md": "Text.\n"})
    repo.git("branch", "clean")
    repo.commit({"keys.md": f"{TOKEN}\n"})

    def leaks(**variables):
        return [
            (each.rule, each.path) for each in hook(repo, "pre-push", REMOTE_URL=backup, **variables).findings
        ]

    assert leaks(TO_REF=clean, LOCAL_BRANCH="refs/heads/main") == []
    assert leaks(LOCAL_BRANCH="refs/heads/clean") == []
    assert leaks() == [("credential", "keys.md")]


def test_the_remote_that_pre_commit_names_is_the_one_that_is_asked(repo, backup, public):
    repo.git("remote", "add", "origin", backup)
    repo.commit()
    report = hook(repo, "pre-push", REMOTE_NAME="origin", REMOTE_URL=public.url)
    assert (report.code, report.only.message) == (1, f"{public.url} is public: anyone can read it")


def test_a_push_hook_that_is_run_by_hand_names_the_command_to_use(repo):
    result = repo.memtend("hook", "pre-push")
    assert (result.code, "run `memtend check --select public-repo`" in result.err) == (2, True)


def test_a_push_hook_refuses_lines_that_are_not_gits(repo):
    result = repo.memtend("hook", "pre-push", "origin", "../backup", stdin="refs/heads/main\n")
    assert (result.code, "reads the lines that git gives a pre-push hook" in result.err) == (2, True)
