"""`--fix` repoints where git recorded the rename, and nowhere else."""

import pytest
from support.samples import as_windows_saves, body, episode

RESPELLED = [
    ("[it](../domains/plans.md#plans)", "[it](../life/goals.md#plans)"),
    ("[../domains/plans.md](../domains/plans.md)", "[../life/goals.md](../life/goals.md)"),
    ("[it](/domains/plans.md 'Title')", "[it](/life/goals.md 'Title')"),
    ("[it][p]\n\n[p]: ../domains/plans.md", "[it][p]\n\n[p]: ../life/goals.md"),
    ("계획은 `domains/plans.md:3`과 `domains/plans.md`", "계획은 `life/goals.md:3`과 `life/goals.md`"),
    ("[[plans|the plan]] [[domains/plans]]", "[[goals|the plan]] [[life/goals]]"),
    ("PLANS: → domains/plans.md", "PLANS: → life/goals.md"),
    ("---\nref: domains/plans.md\n---", "---\nref: life/goals.md\n---"),
]


def test_each_syntax_keeps_its_style(repo):
    paths = [f"notes/{number}.md" for number in range(len(RESPELLED))]
    notes = {path: f"{before}\n" for path, (before, _) in zip(paths, RESPELLED, strict=True)}
    repo.commit({"domains/plans.md": body("plans"), **notes})
    repo.move("domains/plans.md", "life/goals.md").commit()
    assert repo.check("--fix").brief == []
    assert list(map(repo.read, paths)) == [f"{after}\n" for _, after in RESPELLED]


def test_serenas_references_stay_names_unless_the_note_has_left_its_folder(repo):
    notes = {f".serena/memories/{name}.md": body(name) for name in ("auth/login", "cache")}
    repo.commit({".serena/memories/build.md": "See `mem:auth/login` and `mem:cache`.\n", **notes})
    repo.move(".serena/memories/auth/login.md", ".serena/memories/signin.md")
    repo.move(".serena/memories/cache.md", "docs/cache.md")
    assert repo.check("--fix").brief == []
    assert repo.read(".serena/memories/build.md") == "See `mem:signin` and `docs/cache.md`.\n"


def test_it_follows_a_chain_of_renames_and_one_that_is_only_staged(repo):
    repo.commit({"a.md": body("a"), "CLAUDE.md": "@a.md\n"})
    repo.move("a.md", "b.md").commit()
    repo.move("b.md", "c d.md")
    assert repo.check("--fix").brief == []
    assert repo.read("CLAUDE.md") == "@c\\ d.md\n"


def test_a_new_name_with_spaces_is_escaped_in_a_link(repo):
    repo.commit({"a.md": body("a"), "note.md": "[it](a.md)\n"})
    repo.move("a.md", "새 (노트).md").commit()
    assert repo.check("--fix").brief == []
    assert repo.read("note.md") == "[it](새%20%28노트%29.md)\n"


def test_a_moved_note_has_its_own_links_mended(repo):
    repo.commit({"a.md": body("a") + "[it](b.md)\n", "b.md": body("b")})
    repo.move("a.md", "deep/a.md").commit()
    assert repo.check("--fix").brief == []
    assert repo.read("deep/a.md").endswith("[it](../b.md)\n")


def test_it_never_guesses_from_a_like_name(repo):
    files = {"days/2026-10-03.md": body("rain"), "guide.md": body("guide")}
    repo.commit({**files, "note.md": "[day](days/2026-10-03.md) [it](docs/guide.md) [it](Guide.md)\n"})
    repo.commit({"days/2026-10-03.md": None, "days/2026-10-08.md": "Another day altogether.\n"})
    before = repo.contents()
    assert len(repo.check("--fix").findings) == 3
    assert repo.contents() == before


def test_two_empty_files_are_not_a_rename(repo):
    repo.commit({"a.md": "", "note.md": "[it](a.md)\n"})
    repo.commit({"a.md": None, "unrelated.md": ""})
    assert repo.check("--fix").code == 1
    assert repo.read("note.md") == "[it](a.md)\n"


def test_a_bom_and_line_endings_survive(repo):
    repo.commit({"a.md": body("a"), "note.md": as_windows_saves("[it](a.md)\n\n[it](a.md)\n")})
    repo.move("a.md", "b.md").commit()
    repo.check("--fix")
    assert repo.read("note.md") == as_windows_saves("[it](b.md)\n\n[it](b.md)\n")


def test_a_dry_run_shows_the_diff_and_writes_nothing(repo):
    repo.commit({"a.md": body("a"), "note.md": "[it](a.md)\n"})
    repo.move("a.md", "b.md").commit()
    result = repo.memtend("check", "--fix", "--dry-run")
    assert "-[it](a.md)\n+[it](b.md)\n" in result.out
    assert (result.code, repo.read("note.md")) == (1, "[it](a.md)\n")


def test_an_unstaged_edit_is_not_overwritten(repo):
    repo.commit({"a.md": body("a"), "note.md": "[it](a.md)\n"})
    repo.move("a.md", "b.md").write({"note.md": "Rewritten.\n"})
    assert "Left `note.md` alone" in repo.memtend("check", "--staged", "--fix").out
    assert repo.read("note.md") == "Rewritten.\n"


def test_in_a_log_only_a_new_entry_is_repointed(repo):
    repo.commit({"a.md": body("a"), "episodes.jsonl": episode("old", ref="a.md")})
    repo.move("a.md", "b.md").commit()
    repo.append("episodes.jsonl", episode("new", ref="a.md"))
    assert repo.check("--fix").brief == []
    assert repo.read("episodes.jsonl") == episode("old", ref="a.md") + episode("new", ref="b.md")


@pytest.mark.parametrize("new", ["domains/여행 계획.md", "여행 계획.md"])
def test_a_pointer_that_was_repointed_to_a_name_with_a_space_is_still_read(repo, new):
    repo.commit({"a.md": "TRAVEL: → domains/trips.md\n", "domains/trips.md": body("trips")})
    assert repo.move("domains/trips.md", new).check("--fix").brief == []
    repo.commit()
    assert repo.gate({new: None}).code == 1


def test_git_can_apply_the_diff_of_a_dry_run(repo):
    repo.commit({"a.md": "[it](b.md)\n", "b.md": body("b"), "log.jsonl": "{}"})
    diff = repo.move("b.md", "c.md").memtend("check", "--fix", "--dry-run", "--format", "json").err
    repo.git("apply", stdin=diff)
    assert repo.check().brief == []
