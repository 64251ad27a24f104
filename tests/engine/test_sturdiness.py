"""Odd repos, odd surroundings and input past the limits."""

import os
import shutil
import signal
import subprocess
import sys

from support.repo import Repo, passes, report_of, run
from support.samples import episode, linux_only

pytestmark = linux_only

BROKEN = {"a.md": "[a](none.md)\n"}
FOUND = ["a.md:1 error broken-reference"]
READING_COMMANDS = (["budget"], ["report", "--full"], ["report", "--format=html"], ["log"], ["replay"])


def every_command_finishes(repo):
    for command in READING_COMMANDS:
        passes(repo.memtend(*command))


def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"episodes.jsonl": episode(), "b.md": "[FLOW] Old\n"})
    repo.append("episodes.jsonl", episode("Second")).append("b.md", "More\n").commit(BROKEN)
    clone = repo.clone("partial", "--filter=blob:none")
    shutil.rmtree(repo.root)
    assert clone.check().brief == FOUND
    assert "lacks the content" in clone.check("--rev", "HEAD^").why_skipped("all")
    every_command_finishes(clone)


def test_a_worktree_on_a_detached_head_and_a_rebase_in_progress(repo, tmp_path):
    repo.commit({"b.md": "Base\n", "episodes.jsonl": episode()})
    repo.git("worktree", "add", "--detach", tmp_path / "other")
    other = Repo(tmp_path / "other")
    assert other.gate(BROKEN).new == FOUND
    other.commit({"b.md": "Theirs\n"})
    repo.commit({"b.md": "Ours\n"})
    assert other.try_git("rebase", "main").code == 1
    assert other.check().brief == [*FOUND, "b.md:1 error syntax"]
    every_command_finishes(other)


def test_odd_names_under_a_locale_that_is_not_utf8(repo, tmp_path):
    locale = "ko_KR.CP949"
    variables = {"LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LOCPATH": str(tmp_path)}
    # Where the system has no sources for that locale, Python falls back to `C`, which is no UTF-8 either.
    if shutil.which("localedef"):
        run("localedef", "-f", "CP949", "-i", "ko_KR", tmp_path / locale, cwd=tmp_path)
    names = ["-rf.md", "line\nbreak.md", "메모/계획.md", "😀.md"]
    config = "collections: {notes: {files: 메모/, require: [agent]}}\n"
    repo.commit({".memtend.yaml": config, "gone.md": "Text\n"})
    repo.commit(dict.fromkeys(names, "[FLOW] [a](/gone.md)\n"))
    repo.write({"메모/새것.md": "agent: a\n\n[a](계획.md)\n"}).move("gone.md", "옮김.md")
    plain = repo.check("--no-cache")
    others = [each.rule for each in plain.findings if each.rule != "broken-reference"]
    assert (len(plain.findings), sorted(others)) == (len(names) + 2, ["portable-name", "required-fields"])
    in_locale = {"env": variables, "own_process": True}
    assert repo.check("--no-cache", **in_locale) == plain
    assert [each.rule for each in repo.check("--fix", **in_locale).findings] == others
    every_command_finishes(repo)


def test_a_cache_that_cannot_be_written_only_costs_time(repo):
    repo.commit(BROKEN)
    (repo.root / ".git/memtend").write_text("Not a folder")
    assert repo.check().brief == FOUND


def test_a_closed_pipe_and_ctrl_c_end_quietly(repo, tmp_path):
    repo.write({f"{number}.md": "[a](none.md)\n" * 50 for number in range(20)})
    options = {"cwd": repo.root, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["memtend", "check", "--verbose"], **options) as closed:
        closed.stdout.close()
        assert (closed.stderr.read(), closed.wait()) == (b"", 3)
    # A suite that runs in a shell's background has the signal ignored, and would pass that on.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(["memtend", "check", "--verbose"], **options) as interrupted:
        interrupted.stdout.read(1)
        interrupted.send_signal(signal.SIGINT)
        assert (interrupted.communicate()[1], interrupted.returncode) == (b"", 130)


def test_with_no_output_at_all_the_exit_code_still_tells(repo):
    silent = ("sh", "-c", "memtend check >&- 2>&-")
    assert run(*silent, cwd=repo.write({"a.md": "Fine\n"}).root).code == 0
    assert run(*silent, cwd=repo.write(BROKEN).root).code == 1


def test_progress_is_drawn_on_a_terminal_only(repo, tmp_path):
    repo.write(BROKEN)
    (tmp_path / "sitecustomize.py").write_text(
        "import itertools, time\ntime.monotonic = itertools.count().__next__\n"
    )
    slow_clock = {"PYTHONPATH": str(tmp_path), "TERM": "xterm"}
    assert repo.memtend("check", env=slow_clock, own_process=True).err == ""
    ours, theirs = os.openpty()
    subprocess.run(
        ["memtend", "check"],
        cwd=repo.root,
        env=os.environ | slow_clock,
        stdout=subprocess.DEVNULL,
        stderr=theirs,
    )
    os.close(theirs)
    assert os.read(ours, 1000) == b"\r\x1b[Kmemtend: 0 of 1 files\r\x1b[K"


def capped_check(repo):
    """Allow one gigabyte, and a minute of the processor."""
    script = f"ulimit -v {2**20} && ulimit -t 60 && exec {sys.executable} -m memtend check --format json"
    return report_of(run("sh", "-c", script, cwd=repo.root))


def test_a_long_log_and_a_long_note_are_ordinary(repo):
    log = episode("배포는 매일 한다. " * 8) * 4_000
    note = "## Part\n\n- A fact, with `code` and [a link](episodes.jsonl).\n\n" * 1_500
    report = capped_check(
        repo.write({"episodes.jsonl": log + episode(kind="tip"), "a.md": BROKEN["a.md"] + note})
    )
    assert report.brief == [
        *FOUND,
        "a.md:8 warning duplicate",
        "episodes.jsonl:2 warning duplicate",
        "episodes.jsonl:4001 error schema",
    ]


def test_input_past_a_limit_is_refused_and_says_which(repo):
    nested = {
        "deep.json": "[" * 100_000,
        "deep.jsonl": '{"a":' * 100_000 + "\n",
        "front.md": "---\na: " + "[" * 10_000 + "\n---\n",
        "lists.md": "".join(f"{'  ' * depth}- a\n" for depth in range(500)),
        "quotes.md": ">" * 100_000 + " a\n",
        "aliases.md": "---\na: &a [x, x]\nb: [*a, *a]\n---\n",
    }
    long_lines = {
        f"long{number}.md": each * 100_000
        for number, each in enumerate(["[", "[a](", "`a ", "~~a", "<!--", "@a"])
    }
    repo.write({**nested, **long_lines, "CLAUDE.md": long_lines["long5.md"], "huge.md": "", "huge.bin": ""})
    os.truncate(repo.root / "huge.md", 2**31)
    os.truncate(repo.root / "huge.bin", 2**31)
    report = capped_check(repo)
    assert {each.path for each in report.findings if each.rule == "syntax"} == {*nested, "huge.md"} - {
        "lists.md",
        "quotes.md",
    }
    assert "`huge.bin` and `huge.md`: larger than 128 MiB" in report.why_skipped("all")


def test_nothing_in_a_repo_runs_code_or_reaches_outside_it(repo, tmp_path):
    outside, ran = Repo(tmp_path / "outside"), tmp_path / "ran"
    outside.write({"secret.md": "Outside words\n", "episodes.jsonl": "", "settings.json": "{}"})
    before = outside.contents()
    code = f"open({str(ran)!r}, 'w')\n"
    files = {f"{name}.py": code for name in ("yaml", "json", "regex", "sitecustomize", "memtend")}
    config = "core_memory: {into: [../outside/secret.md, link.md]}\nmap: {index: ../outside/secret.md}\n"
    repo.write(
        {
            **files,
            ".memtend.yaml": config,
            "CLAUDE.md": "@../outside/secret.md @link.md\n",
            "b/episodes.jsonl": episode(),
        }
    )
    repo.write(
        {
            ".gitattributes": "* filter=a diff=a merge=a\n",
            "a.md": f"---\na: !!python/object/apply:os.mkdir [{ran}]\n---\n",
        }
    )
    for link, target in {
        "link.md": "secret.md",
        "episodes.jsonl": "episodes.jsonl",
        ".claude": "",
        ".memtend": "",
    }.items():
        (repo.root / link).symlink_to(outside.root / target)
    repo.commit()
    writing = (
        ["check", "--fix"],
        ["init"],
        ["install-hooks", "--agent=claude"],
        ["rotate", "--before=2030-01-01"],
    )
    forgetting = ["forget", "b/episodes.jsonl:1", "--reason=Why"]
    adding = ["add", "episodes", "--file=episodes.jsonl", "agent=a", "kind=gotcha", "context=a", "learning=a"]
    # Only a process of its own could import a module from the repo.
    assert "Outside words" not in repo.memtend("report", "--full", own_process=True).text
    for command in (*READING_COMMANDS, forgetting, adding, *writing):
        assert "Outside words" not in repo.memtend(*command).text
    assert (outside.contents(), ran.exists()) == (before, False)


def test_a_plain_folder_needs_no_git_and_a_repo_says_that_it_does(folder, tmp_path):
    nowhere = {"PATH": str(tmp_path)}
    for command in (
        ("remember", "Tapes last", "--agent", "codex"),
        ("check",),
        ("report",),
        ("recall", "tapes"),
    ):
        said = passes(folder.memtend(*command, env=nowhere))
    assert "Tapes last" in said
    assert "git is not on the PATH" in folder.write({".git/HEAD": ""}).memtend("check", env=nowhere).err
