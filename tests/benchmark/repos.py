"""Generates the benchmark's memory repos. The same arguments give the same files."""

import json
import random
import subprocess

from prose import episode, note, note_path, sentence

IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0")
_CONFIG = "collections: {notes: {files: notes/, require: [agent, date]}}\nstartup: {tokens: 8000}\n"


def git(root, *arguments, stdin=None):
    return subprocess.run(
        ["git", *IDENTITY, *arguments], cwd=root, input=stdin, check=True, capture_output=True
    ).stdout


def committed(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8", newline="\n")
    git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message=Remember")
    return root


def notes_repo(root, count):
    """It has a commit for every five notes, drafts that were deleted or renamed, and installed packages."""
    chance = random.Random(count)
    first = {
        "CLAUDE.md": "@AGENTS.md\n",
        "AGENTS.md": f"Start at `{note_path(0)}`.\n",
        ".memtend.yaml": _CONFIG,
        # Without its version, skillsaw switches off the rules that read notes.
        ".skillsaw.yaml": 'version: "0.22.0"\ncontent-paths: ["**/*.md"]\n',
        "episodes.jsonl": "".join(map(episode, range(20))),
    }
    for number in range(count // 20):
        first[f"node_modules/package-{number}/README.md"] = f"{sentence(chance)} See [more](docs/more.md).\n"
        first[f"node_modules/package-{number}/index.js"] = f"exports.word = {sentence(chance)!r};\n" * 40
    drafts = {f"drafts/{number}.md": f"{sentence(chance)}\n" for number in range(min(count // 20, 200))}
    commits = [first | drafts]
    for start in range(0, count, 5):
        commits.append({note_path(number): note(number, count) for number in range(start, start + 5)})
    for number, (path, text) in enumerate(drafts.items()):
        commits.append({path: None} | ({f"done/{number}.md": f"{text}Done.\n"} if number % 2 else {}))
    return imported(root, commits)


def partial_clone(folder, files=24_000):
    """Clone a code repo with 350 notes, without its older contents. Its history renames code."""
    notes = notes_repo(folder / "origin", 350)
    code = {f"src/{number // 100}/{number}.py": f"VALUE = {number}\n" * 9 for number in range(files)}
    committed(notes, code | {"notes/code.md": "".join(f"- [code](../{path})\n" for path in list(code)[:20])})
    for path in list(code)[:20]:
        (notes / path).unlink()
        committed(notes, {path.replace(".py", "-new.py"): code[path] + "MORE = 1\n"})
    git(notes, "config", "uploadpack.allowFilter", "true")
    git(folder, "clone", "--quiet", "--filter=blob:none", notes.as_uri(), "partial")
    return folder / "partial"


def copy_of(source, root):
    """Check a repo's last commit out anew, since the benchmark edits a note. Contents may be missing."""
    git(root.parent, "clone", "--quiet", "--shared", "--no-checkout", source, root)
    git(root, "read-tree", "HEAD")
    subprocess.run(["git", "checkout-index", "--all", "--index"], cwd=root, capture_output=True)
    subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=root, capture_output=True)
    return root


def episodes_repo(root, count, escaped=False):
    rows = (episode(number, escaped, f"2026-0{1 + 5 * number // count}-02") for number in range(count))
    return committed(root, {"episodes.jsonl": "".join(rows)})


def imported(root, commits):
    """Make a repo of some commits, each a mapping from paths to texts. None deletes."""
    stream = []
    for number, files in enumerate(commits):
        stream.append(
            f"commit refs/heads/main\ncommitter a <a@example.invalid> {1_780_000_000 + number} +0000\n"
        )
        stream.append("data 8\nRemember\n")
        stream += (
            f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" if text else f"D {path}\n"
            for path, text in files.items()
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
