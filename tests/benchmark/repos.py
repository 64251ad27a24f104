"""Generates the benchmark's memory repos. The same arguments give the same files."""

import json
import random
import subprocess

_SAMPLE = "the nightly export needs a VPN before deploy runs from main and review comes first if it can"
_WORDS = [*_SAMPLE.split(), "배포는", "매일", "한다", "결론을", "먼저", "쓴다", "会議は", "月曜日", "です"]
IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0")
_NOTES_PER_FOLDER = 50
_CONFIG = "collections: {notes: {files: notes/, require: [agent, date]}}\nstartup: {tokens: 8000}\n"


def git(root, *arguments, stdin=None):
    return subprocess.run(
        ["git", *IDENTITY, *arguments], cwd=root, input=stdin, check=True, capture_output=True
    ).stdout


def note_path(number):
    return f"notes/{number // _NOTES_PER_FOLDER}/note-{number}.md"


def note(number, count):
    """Return about 1.7 kB of front matter, prose, links and backticked paths."""
    chance = random.Random(number)

    def sentence():
        return " ".join(chance.choices(_WORDS, k=14)).capitalize() + "."

    lines = ["---", "agent: claude", "date: 2026-05-02", "---", f"# Note {number}"]
    for part in range(3):
        linked, named = (note_path(chance.randrange(count)) for _ in range(2))
        lines += [
            "",
            f"## Part {part}",
            "",
            f"{sentence()} {sentence()} See [more](../../{linked}#part-1).",
            "",
        ]
        lines += [f"- {sentence()}", f"- {sentence()} It is in `{named}`.", f"- {sentence()}"]
    return "\n".join(lines) + "\n"


def episode(number, escaped=False):
    learning = " ".join(random.Random(number).choices(_WORDS, k=14))
    fields = {"date": "2026-05-02", "agent": "codex", "kind": "gotcha", "context": f"job {number}"}
    return json.dumps(fields | {"learning": learning}, ensure_ascii=escaped) + "\n"


def committed(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8", newline="\n")
    git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message=Remember")
    return root


def notes_repo(root, count):
    files = {
        "CLAUDE.md": "@AGENTS.md\n",
        "AGENTS.md": f"Start at `{note_path(0)}`.\n",
        ".memtend.yaml": _CONFIG,
        # Without its version, skillsaw switches off the rules that read notes.
        ".skillsaw.yaml": 'version: "0.22.0"\ncontent-paths: ["**/*.md"]\n',
        "episodes.jsonl": "".join(map(episode, range(20))),
    }
    return committed(root, files | {note_path(number): note(number, count) for number in range(count)})


def episodes_repo(root, count, escaped=False):
    return committed(root, {"episodes.jsonl": "".join(episode(number, escaped) for number in range(count))})


def imported(root, commits):
    """Make a repo of some commits, each a mapping from paths to texts."""
    stream = []
    for number, files in enumerate(commits):
        stream.append(
            f"commit refs/heads/main\ncommitter a <a@example.invalid> {1_780_000_000 + number} +0000\n"
        )
        stream.append("data 8\nRemember\n")
        stream += (
            f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in files.items()
        )
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(root, "reset", "--quiet", "--hard")
    return root


def history_repo(root, count):
    """Each commit adds an episode, and extends one of 50 notes."""
    notes, episodes = {note_path(number): note(number, 50) for number in range(50)}, ""
    commits = [dict(notes)]
    for number in range(1, count):
        path, episodes = note_path(number % 50), episodes + episode(number)
        notes[path] += f"- Fact {number} holds.\n"
        commits.append({path: notes[path], "episodes.jsonl": episodes})
    return imported(root, commits)


def task_with_result(number):
    task = {"type": "task", "task_id": f"T{number}", "title": "Export", "description": f"Run export {number}"}
    result = {
        "from": "codex",
        "type": "task_result",
        "task_id": f"T{number}",
        "status": "done",
        "summary": "Ran",
    }
    return {
        f"inbox/codex/done/T{number}.json": json.dumps(task | {"by_whom": "claude", "ts": "2026-05-02"})
        + "\n",
        f"results/T{number}.json": json.dumps(result | {"evidence": f"make export: {number} rows"}) + "\n",
    }


def tasks_repo(root, count):
    files = {path: text for number in range(count) for path, text in task_with_result(number).items()}
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "--quiet", "--initial-branch=main")
    # With the blobs packed beforehand, `git add` writes no object of its own.
    git(
        root,
        "fast-import",
        "--quiet",
        stdin="".join(f"blob\ndata {len(text)}\n{text}\n" for text in files.values()).encode(),
    )
    committed(root, files)
    subprocess.run(
        ["memtend", "init", "--layout=team", "--agents=claude,codex"],
        cwd=root,
        check=True,
        capture_output=True,
    )
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message=Set up")
    return root
