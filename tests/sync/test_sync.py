"""`memtend sync` between clones of one remote."""

import shutil
import socket
import subprocess
from datetime import date

import pytest
from support.clones import Clone
from support.fakes import TOKEN
from support.git_server import log_in
from support.repo import Repo, passes, refusal
from support.samples import episode, posix_only

from memtend.api import Memory
from memtend.sync.remote import Remote
from memtend.sync.run import Options
from memtend.sync.sync import sync

NOTE = "domains/work.md"


def test_facts_topics_pins_and_entries_of_two_clones_all_arrive(clones, laptop, desktop):
    for clone, name in ((laptop, "garden"), (desktop, "car")):
        clone.remember(f"The {name} needs work")
        clone.remember(f"The {name} is dear", topic=name, pin=True)
        clone.remember(f"Both began this for the {name}", topic="money")
        clone.remember("Both learnt this")
        Memory(clone.root).add("incidents", {"agent": "codex", "title": "A leak", "cause": name})
    clones.settle(laptop, desktop)
    for name in ("garden", "car"):
        assert {f"The {name} needs work", f"Both began this for the {name}"} <= set(laptop.live())
        assert f"The {name} is dear" in laptop.read("AGENTS.md")
        assert f"domains/{name}.md" in laptop.read("context_index.md")
    assert (laptop.live().count("Both learnt this"), laptop.read("logs/incidents.md").count("A leak")) == (
        1,
        2,
    )


def test_a_plain_pull_merges_them_too(laptop, desktop):
    gone = laptop.remember("The safe is behind the clock")
    laptop.save()
    desktop.save().arm()
    desktop.remember("Zebras bite", pin=True)
    Memory(desktop.root).retract(gone, reason="It moved")
    desktop.commit()
    laptop.remember("Apples keep", pin=True)
    Memory(laptop.root).forget(gone, reason="Private")
    laptop.save()
    desktop.git("pull", "--no-rebase")
    assert {"Zebras bite", "Apples keep"} <= set(desktop.live())
    assert ("clock" in desktop.read(NOTE), desktop.check().code, desktop.is_clean) == (False, 0, True)


def test_the_driver_leaves_other_files_and_other_drivers_alone(repo):
    attributes = {".gitattributes": "mine.md merge=mine\n", "data/.gitattributes": "*.jsonl merge=union\n"}
    paths = ("mine.md", "data/testdata/a.jsonl", "prompts/a.md", "HANDOFF.md", "note.md")
    repo.commit({**attributes, **dict.fromkeys(paths, "1\n")})
    repo.git("config", "merge.mine.driver", "true")
    passes(repo.memtend("install-hooks"))
    repo.git("switch", "--quiet", "--create", "side")
    repo.commit(dict.fromkeys(paths, "2\n"))
    repo.git("switch", "--quiet", "main")
    repo.commit(dict.fromkeys(paths, "3\n"))
    repo.try_git("merge", "side")
    assert repo.git("diff", "--name-only", "--diff-filter=U").split() == ["HANDOFF.md", "prompts/a.md"]
    assert (repo.read("mine.md"), repo.read(paths[1])) == ("3\n", "3\n2\n")
    assert "<<<<<<< ours\n3\n=======\n2\n" in repo.read("HANDOFF.md")
    passes(repo.memtend("install-hooks", "--uninstall"))
    assert "memtend" not in repo.read(".git/info/attributes") + repo.read(".git/config")


@pytest.mark.parametrize("finish", [("sync",), ("check", "--fix")])
def test_a_pull_that_stopped_in_a_clone_without_the_driver_is_settled(laptop, desktop, finish):
    laptop.remember("Logs are kept for 30 days")
    laptop.save()
    desktop.remember("Invoices go out on the 5th")
    desktop.commit()
    assert "CONFLICT" in desktop.try_git("pull", "--no-rebase").out
    passes(desktop.memtend(*finish))
    assert {"Logs are kept for 30 days", "Invoices go out on the 5th"} <= set(desktop.live())
    assert ("<<<" in desktop.read(NOTE), desktop.is_clean) == (False, finish == ("sync",))


def test_two_successors_of_one_fact_are_kept_and_named(clones, laptop, desktop):
    old = laptop.remember("Deploys run on Tuesdays")
    clones.settle(laptop, desktop)
    laptop.remember("Deploys run on Mondays", supersedes=old)
    desktop.remember("We ship continuously", supersedes=old)
    laptop.save()
    assert "warning conflicting-facts" in desktop.memtend("sync").out
    clones.settle(laptop, desktop)
    assert laptop.read(NOTE).count("Tuesdays") == 1
    message = laptop.due_rules()["conflicting-facts"].message
    assert ("Mondays" in message, "continuously" in message) == (True, True)


@pytest.mark.parametrize("deed", ["retract", "forget"])
@pytest.mark.parametrize("move", ["to another note", "with its note", "to an archive"])
def test_what_one_clone_retires_stays_so_wherever_the_other_moved_it(clones, laptop, desktop, deed, move):
    if move == "to an archive":
        fields = {"agent": "codex", "date": "2026-01-05", "correction": "Tapes last", "status": "done"}
        Memory(laptop.root).add("feedback", fields)
    else:
        signed = "(agent: codex, date: 2026-01-05)"
        laptop.write({"a.md": f"- Bins go out at six\n- Tapes last {signed}\n", "b.md": "- Cats purr\n"})
    clones.settle(laptop, desktop)
    if move == "to an archive":
        Memory(laptop.root).rotate("feedback", before=date(2026, 6, 1))
    elif move == "with its note":
        laptop.move("a.md", "c.md")
    else:
        laptop.write({"a.md": "- Bins go out at six\n"}).append("b.md", f"- Tapes last {signed}\n")
    getattr(Memory(desktop.root), deed)("Tapes last", reason="They do not")
    clones.settle(laptop, desktop)
    assert ("Tapes last" in " ".join(laptop.live()), clones.has("Tapes last")) == (False, deed == "retract")
    assert b"".join(laptop.contents().values()).count(b"Tapes last") == (deed == "retract")


def test_a_forgotten_fact_stays_out_of_the_note_where_the_other_moved_and_pinned_it(clones, laptop, desktop):
    line = "- Tapes last (agent: codex, date: 2026-01-05)"
    laptop.write({"a.md": f"- Bins go out at six\n{line}\n", "b.md": "- Cats purr\n"})
    clones.settle(laptop, desktop)
    laptop.write({"a.md": "- Bins go out at six\n"}).append("b.md", f"{line}\n")
    Memory(laptop.root).remember("Tapes last", agent="codex", file="b.md", pin=True)
    Memory(desktop.root).forget("Tapes last", reason="Private")
    clones.settle(laptop, desktop)
    assert not clones.has("Tapes last")
    laptop.append("b.md", f"{line}\n")
    assert "Tapes last" not in laptop.live()


def test_a_stopped_pull_is_settled_when_one_side_has_rotated_every_row(clones, laptop, desktop):
    Memory(laptop.root, today=date(2026, 1, 5)).remember("Tapes last", agent="codex", kind="gotcha")
    clones.settle(laptop, desktop)
    Memory(laptop.root).remember("Disks fail", agent="codex", kind="gotcha")
    laptop.save()
    Memory(desktop.root).rotate("episodes", before=date(2026, 2, 1))
    desktop.commit({".git/info/attributes": "*.jsonl merge=text\n"})
    assert "CONFLICT" in desktop.try_git("pull", "--no-rebase").out
    desktop.save()
    assert [" ".join(desktop.live()).count(words) for words in ("Tapes last", "Disks fail")] == [1, 1]


def test_two_rewrites_of_a_state_page_are_given_up_cleanly_and_parked(clones, laptop, desktop):
    laptop.write({"HANDOFF.md": "Doing A.\n"})
    clones.settle(laptop, desktop)
    laptop.write({"HANDOFF.md": "Doing B.\n"}).save()
    for fact in ("Logs are kept for 30 days", "Invoices go out on the 5th"):
        desktop.write({"HANDOFF.md": "Doing C.\n"}).remember(fact)
        synced = desktop.sync()
    branch = synced["parked"].removeprefix("origin/")
    assert (synced["saved"], desktop.is_clean, desktop.read("HANDOFF.md")) == (False, True, "Doing C.\n")
    assert (clones.branches(), clones.has("the 5th", branch)) == (["main", branch], True)
    assert branch in laptop.save().due_rules()["unsaved-branch"].message

    desktop.try_git("pull", "--no-rebase")
    assert "HANDOFF.md" in refusal(desktop.memtend("sync"))
    desktop.write({"HANDOFF.md": "Doing B and C.\n"}).save()
    assert (clones.branches(), clones.has("30 days")) == (["main"], True)


def test_only_the_memorys_files_are_committed(clones, laptop, desktop):
    desktop.remember("Invoices go out on the 5th")
    desktop.save()
    laptop.write({"tools/staged.py": "1\n"}).stage().write({"tools/draft.py": "2\n", "plan.png": b"\x89PNG"})
    laptop.write({"lease.pdf": b"%PDF"}).append(
        NOTE, "\n![The plan](../plan.png), [the lease](../lease.pdf)\n"
    )
    synced = laptop.sync()
    assert (synced["saved"], synced["received"]) == (True, 1)
    assert synced["committed"] == [NOTE, "lease.pdf", "plan.png"]
    assert synced["left_alone"] == ["tools/draft.py", "tools/staged.py"]
    assert laptop.git("status", "--porcelain", "-uall").split("\n") == [
        "A  tools/staged.py",
        "?? tools/draft.py",
    ]


def test_a_refusal_says_when_a_note_needs_a_file_that_is_left_alone(laptop):
    laptop.write({"draft.py": "1\n", "a.md": "See [this](draft.py).\n"})
    assert "It needs some of `draft.py`" in refusal(laptop.memtend("sync"))


def test_a_refused_file_holds_back_only_the_notes_that_are_tied_to_it(clones, laptop):
    laptop.commit({"a.md": "- Cats purr\n- Dogs bark\n"})
    laptop.remember("Logs are kept for 30 days")
    laptop.write({"a.md": "- Cats purr\n", "b.md": f"- Dogs bark\n- The mirror takes {TOKEN}\n"})
    synced = laptop.sync()
    assert (synced["saved"], synced["committed"]) == (False, [NOTE])
    assert [clones.has(words) for words in ("30 days", "Dogs bark", "mirror")] == [True, True, False]


def test_what_only_the_sum_of_two_sides_breaks_is_saved_with_a_warning(clones, laptop, desktop):
    laptop.replace(".memtend.yaml", "budgets:\n", "budgets:\n  /a.md: {lines: 2}\n")
    clones.settle(laptop.write({"a.md": "- Cats purr\n", "b.md": "- Bins go out at six\n"}), desktop)
    laptop.append("a.md", "- Dogs bark\n").move("b.md", "c.md").save()
    synced = desktop.arm().append("a.md", "- Cows [moo](b.md)\n").sync()
    found = {finding["rule"]: finding["severity"] for finding in synced["findings"]}
    assert (synced["saved"], found) == (True, {"size-budget": "warning", "broken-reference": "warning"})
    desktop.append("a.md", "- Hens cluck\n").commit()
    assert "size-budget" in refusal(desktop.memtend("sync"))


def test_what_one_clone_adds_under_a_fact_that_the_other_forgets_is_not_given_to_another(laptop, desktop):
    laptop.write({"a.md": "- Alice\n- Bob is ill\n"}).save()
    desktop.save().append("a.md", "  - Needs insulin\n    - At noon\n")
    Memory(laptop.root).forget("Bob is ill", reason="Private")
    laptop.save()
    assert desktop.save().read("a.md") == (
        "- Alice\n- Needs insulin <!-- conflict: changed elsewhere -->\n  - At noon\n"
    )


def test_a_renamed_note_does_not_take_the_place_of_a_new_one(laptop, desktop):
    laptop.write({"a.md": "- Cats purr\n"}).save()
    desktop.save().move("a.md", "b.md")
    laptop.append("a.md", "- Dogs bark\n").write({"b.md": "- Cows moo\n"}).save()
    assert "both changed `b.md`" in refusal(desktop.memtend("sync"))


def test_two_configs_that_merge_into_a_faulty_one_are_given_up_and_parked(laptop, desktop):
    laptop.append(".memtend.yaml", "language: ko\n").save()
    synced = desktop.replace(".memtend.yaml", "version: 1\n", "version: 1\nlanguage: ja\n").sync()
    assert ("were not merged" in synced["problems"][0], bool(synced["parked"])) == (True, True)


def test_a_dry_run_changes_nothing(clones, laptop, desktop):
    desktop.remember("Invoices go out on the 5th")
    desktop.save()
    laptop.remember("Logs are kept for 30 days")
    before = laptop.contents(), laptop.git("rev-parse", "HEAD")
    assert "It would be saved" in passes(laptop.memtend("sync", "--dry-run"))
    assert (laptop.contents(), laptop.git("rev-parse", "HEAD"), clones.has("30 days")) == (*before, False)


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_leak_is_neither_pushed_nor_parked_even_with_no_hook(clones, laptop, is_committed):
    laptop.write({"a.md": f"The mirror takes {TOKEN}\n"})
    if is_committed:
        laptop.commit()
        laptop.commit({"a.md": None})
    with Memory(laptop.root).checker() as checker:
        synced = sync(checker, Options(parks=True))
    assert (synced.saved, synced.parked, synced.findings[0].rule) == (False, None, "credential")
    assert (clones.branches(), "mirror" in clones.remote.git("log", "--all", "-p")) == (["main"], False)


def test_nothing_goes_to_a_public_remote(laptop, public):
    log_in(laptop).git("remote", "set-url", "origin", public.url)
    with Memory(laptop.root).checker() as checker:
        synced = sync(checker, Options(parks=True))
    assert (synced.saved, synced.findings[0].rule, public.holds_nothing()) == (False, "public-repo", True)


def test_a_remote_that_is_away_wants_a_password_or_hangs_is_one_line(laptop, private):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        urls = {
            laptop.root / "gone": "does not appear to be",
            private.url: "could not read Username",
            f"http://127.0.0.1:{silent.getsockname()[1]}/a.git": "no answer within 1 seconds",
        }
        for number, (url, reason) in enumerate(urls.items()):
            laptop.git("remote", "set-url", "origin", url)
            laptop.remember(f"Fact number {number}")
            with Memory(laptop.root).checker() as checker:
                synced = sync(checker, Options(seconds=1 if "within" in reason else 60))
            assert (synced.saved, laptop.is_clean, len(synced.problems)) == (False, True, 1)
            assert reason in synced.problems[0]


def test_with_no_remote_it_commits_and_a_first_push_sets_the_upstream(repo, tmp_path, monkeypatch):
    clone = Clone(repo.root).write({"a.md": "- A fact\n"})
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
        assert "no remote" in passes(clone.memtend("sync"))
    clone.git("remote", "add", "origin", Repo.init(tmp_path / "remote.git", "--bare").root)
    assert "Saved on `origin/main`" in passes(clone.memtend("sync"))
    assert clone.git("status", "--short", "--branch") == "## main...origin/main"


def test_a_shallow_clone_of_one_branch_syncs(clones, laptop):
    cloud = clones.new("cloud", "--depth=1")
    laptop.remember("Logs are kept for 30 days")
    laptop.save()
    cloud.remember("Payments go through Toss")
    cloud.save()
    assert (clones.has("30 days"), clones.has("Toss")) == (True, True)


@posix_only
def test_a_protected_branch_is_called_so_and_the_work_is_parked(clones, laptop):
    clones.refuse_pushes("main", "error: GH006: Protected branch update failed for refs/heads/main.")
    laptop.remember("Logs are kept for 30 days")
    synced = laptop.sync()
    assert "`origin/main` is protected" in synced["problems"][0]
    assert clones.has("30 days", synced["parked"].removeprefix("origin/"))


def test_a_rewritten_remote_is_not_given_its_old_commits_again(clones, laptop, desktop):
    laptop.remember("Takes insulin")
    clones.settle(laptop, desktop)
    laptop.git("push", "--force", "origin", "HEAD~:main")
    desktop.remember("Cats purr", topic="pets")
    synced = desktop.sync()
    assert ("forced push" in synced["problems"][0], clones.branches()) == (True, ["main"])
    desktop.git("rebase", "--fork-point", "origin/main")
    desktop.save()
    assert (clones.has("insulin"), clones.has("Cats purr")) == (False, True)


def test_a_push_that_is_behind_is_told_to_sync(laptop, desktop):
    laptop.append("episodes.jsonl", episode()).save()
    desktop.arm().commit({"a.md": "A\n"})
    told = refusal(desktop.push())
    assert ("Run `memtend sync`" in told, "append-only" in told) == (True, False)


def test_a_lost_race_is_run_again(clones, laptop, desktop, monkeypatch):
    laptop.remember("Logs are kept for 30 days")
    desktop.remember("Invoices go out on the 5th")
    push = Remote.push

    def push_too_late(*arguments):
        monkeypatch.setattr(Remote, "push", push)
        Memory(desktop.root).sync()
        push(*arguments)

    monkeypatch.setattr(Remote, "push", push_too_late)
    laptop.save()
    assert (clones.has("30 days"), clones.has("the 5th")) == (True, True)


def test_syncs_at_once_in_one_clone_and_in_two(clones, laptop, desktop):
    laptop.remember("Logs are kept for 30 days")
    desktop.remember("Invoices go out on the 5th")
    command = [shutil.which("memtend"), "sync"]
    running = [subprocess.Popen(command, cwd=clone.root) for clone in (laptop, laptop, desktop)]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert (clones.has("30 days"), clones.has("the 5th")) == (True, True)


def test_a_checkout_that_died_half_way_is_undone_and_done_again(clones, laptop, desktop):
    desktop.write({"a.md": "- One\n- Two\n", "b.md": "- Three\n"})
    clones.settle(desktop, laptop)
    desktop.write({"a.md": "- One\n- Two\n- Four\n", "b.md": "- Three\n- Five\n", "c.md": "- Six\n"}).save()
    laptop.git("fetch")
    old, new = laptop.git("rev-parse", "HEAD", "origin/main").split()
    laptop.write({".git/memtend-syncing": f"{new} {old}", ".git/index.lock": ""})
    laptop.write({"a.md": "- On", "b.md": None, "c.md": "- Six\n"}).save()
    assert (laptop.git("rev-parse", "HEAD"), laptop.is_clean) == (new, True)


def test_a_lock_that_no_killed_sync_left_is_not_removed(laptop):
    laptop.write({"a.md": "- A fact\n", ".git/index.lock": ""})
    result = laptop.memtend("sync")
    assert (result.code > 0, "index.lock" in result.text) == (True, True)
    assert (laptop.root / ".git/index.lock").exists()


def test_a_read_only_git_folder_is_no_success(laptop, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)
    assert "sandbox" in refusal(laptop.memtend("sync"))


@pytest.mark.parametrize("other", ["forget", "rotate"])
def test_a_section_that_one_clone_retracts_while_the_other_removes_it(clones, laptop, desktop, other):
    fields = {"agent": "codex", "date": "2026-01-05", "title": "No backup", "text": "Tapes last"}
    Memory(laptop.root).add("incidents", fields)
    clones.settle(laptop, desktop)
    if other == "forget":
        Memory(laptop.root).forget("Tapes last", reason="Private")
    for clone in (laptop, desktop) if other == "rotate" else ():
        Memory(clone.root).rotate("incidents", before=date(2026, 6, 1))
    Memory(desktop.root).retract("Tapes last", reason="They do not")
    clones.settle(laptop, desktop)
    everything = b"".join(laptop.contents().values()).decode()
    assert (everything.count("No backup"), "Tapes last" in laptop.live()) == (other == "rotate", False)


def test_what_two_clones_both_imported_is_there_once_and_a_retraction_stands(clones, laptop, desktop, folder):
    items = [f"- Pot {number} is watered daily\n  - In the shade of wall {number}\n" for number in range(130)]
    for clone, first in ((laptop, 0), (desktop, 30)):
        source = folder.write({"pots.md": "".join(items[first:])}).root / "pots.md"
        passes(clone.memtend("import", source, "--topic", "work"))
    passes(desktop.memtend("retract", "Pot 110 is", "--reason", "It died"))
    for clone in (laptop, desktop, laptop):
        clone.save()
    live = [words for words in laptop.live() if words.startswith(("Pot", "In the shade"))]
    assert (len(live), len(set(live)), "Pot 110 is watered daily" in live) == (258, 258, False)
