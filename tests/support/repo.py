"""A memory repo on the disk, driven through real git and memtend's command line."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import jsonschema
import pytest

from memtend import schemas
from support.in_process import run_in_process

PROJECT = Path(__file__).parents[2]
HAS_GIT = bool(shutil.which("git"))
"""Without it, a repo is a plain folder, and a test ends as skipped where it first calls git."""

_OUTPUT = jsonschema.Draft202012Validator(schemas.built_in("output"))


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str
    line: int
    column: int
    message: str
    remedy: str
    fingerprint: str
    new: bool


class Report(NamedTuple):
    code: int
    findings: list[Finding]
    skipped: list[dict[str, str]]
    suppressed: int

    @property
    def brief(self):
        return [f"{each.path}:{each.line} {each.severity} {each.rule}" for each in self.findings]

    @property
    def new(self):
        return [brief for brief, each in zip(self.brief, self.findings, strict=True) if each.new]

    @property
    def only(self):
        assert len(self.findings) == 1, self.findings
        return self.findings[0]

    def why_skipped(self, rule):
        return "\n".join(each["reason"] for each in self.skipped if each["rule"] == rule)


def run(*command, cwd, env=None, stdin=""):
    program = shutil.which(str(command[0]))
    if not HAS_GIT and command[0] in ("git", "sh"):
        pytest.skip("needs git")
    assert program, f"{command[0]} is not installed"
    done = subprocess.run(
        [program, *map(str, command[1:])],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
    )
    return Run(done.returncode, done.stdout, done.stderr)


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.code == 0, result.text
    return result.out.strip()


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    @classmethod
    def init(cls, root, *options):
        repo = cls(root)
        if HAS_GIT or options:
            repo.git("init", "--quiet", *options)
        return repo

    def clone(self, name, *options):
        self.git("clone", "--quiet", *options, self.root.as_uri(), self.root.parent / name)
        return Repo(self.root.parent / name)

    def git(self, *arguments, **options):
        return succeed("git", *arguments, cwd=self.root, **options)

    def try_git(self, *arguments, **options):
        return run("git", *arguments, cwd=self.root, **options)

    def write(self, files):
        """Write texts or bytes by path, with no change to line endings. None deletes."""
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def append(self, path, text):
        return self.write({path: self.read(path) + text})

    def replace(self, path, old, new):
        assert old in self.read(path)
        return self.write({path: self.read(path).replace(old, new)})

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def contents(self):
        files = (file for file in self.root.rglob("*") if file.is_file())
        paths = {file.relative_to(self.root).as_posix(): file for file in files}
        return {path: file.read_bytes() for path, file in paths.items() if not path.startswith(".git/")}

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self

    def stage(self, files=None):
        self.write(files or {})
        self.git("add", "--all")
        return self

    def commit(self, files=None, message="Remember", on=None):
        """Commit everything past any hook, at noon UTC of a day if one is given. Return the commit's id."""
        times = {f"GIT_{role}_DATE": f"{on}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")} if on else None
        options = ("--quiet", "--no-verify", "--allow-empty", "--message", message)
        self.stage(files).git("commit", *options, env=times)
        return self.git("rev-parse", "HEAD")

    def try_commit(self, files=None, message="Remember"):
        """Commit everything through the hooks."""
        return self.stage(files).try_git("commit", "--message", message)

    def without_the_merge_driver(self):
        """Let merges conflict as they do in a clone that has only the hooks."""
        return self.write({".git/info/attributes": None})

    def push(self, *arguments, **options):
        return self.try_git("push", *(arguments or ("origin", "HEAD")), **options)

    def memtend(self, *arguments, inside="", own_process=False, **options):
        """Run a command in the test's process or, with `own_process`, start the installed one."""
        if own_process:
            result = run("memtend", *arguments, cwd=self.root / inside, **options)
        else:
            result = Run(*run_in_process(arguments, cwd=self.root / inside, **options))
        assert "Traceback" not in result.err, result.err
        if not HAS_GIT and "is not in a git repo" in result.err:
            pytest.skip("needs git")
        return result

    def check(self, *arguments, **options):
        return report_of(self.memtend("check", "--format", "json", *arguments, **options))

    def report(self, today, *arguments):
        return json.loads(passes(self.memtend("report", "--format", "json", "--today", today, *arguments)))

    def due(self, today, *arguments):
        return [Finding(**each) for each in self.report(today, *arguments)["due"]]

    def gate(self, files=None):
        """Stage everything, and return what the commit gate says of it."""
        return self.stage(files).check("--staged", "--base", "HEAD")


def refusal(result):
    assert result.code == 1, result.text
    return result.text


def passes(result):
    assert result.code == 0, result.text
    return result.text


def report_of(result):
    assert result.code in (0, 1), result.err
    output = json.loads(result.out)
    _OUTPUT.validate(output)
    findings = [Finding(**each) for each in output["findings"]]
    return Report(result.code, findings, output["skipped"], output["suppressed"])
