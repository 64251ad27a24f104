"""The one module that runs git, and the ssh that git would run."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from memtend.model.errors import MemtendError, UnreadableError

MAX_FILE_BYTES = 128 * 2**20
TOO_LARGE = f"larger than {MAX_FILE_BYTES // 2**20} MiB"
LFS_POINTER = re.compile(
    rb"version https://git-lfs\S+\s(?:ext-.*\s)*\s?oid sha256:([0-9a-f]{64})\s+size \d+\s*"
)

_SETTINGS = {
    # A check must not hold the index lock, fetch, or depend on the user's language.
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
    # A push sends the real commits, whatever `git replace` shows in their place.
    "GIT_NO_REPLACE_OBJECTS": "1",
}
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}
_IGNORE_FIELDS = ("source", "line", "pattern", "path")
_BATCH_BYTES = 32 * 1024
_SECONDS_FOR_REFS = 20
_SECONDS_FOR_SSH = 2
_SECONDS_TO_SIGN = 30
_SECONDS_FOR_A_FETCH = 240
_COMMAND = ("git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "log.follow=false")


class GitError(MemtendError):
    pass


class GitIsMissingError(MemtendError):
    pass


class Attempt(NamedTuple):
    passed: bool
    output: str

    @property
    def reason(self) -> str:
        """The line of the output that best says why it failed."""
        lines = [line.strip() for line in self.output.splitlines() if line.strip()]
        told = (line for line in lines if not line.startswith(("hint:", "warning:", "Warning:", "To ")))
        return re.sub(r"^(?:fatal|error|remote): |[.:]$", "", next(told, "git gave no reason"))


def as_lines(items: Iterable[str]) -> str:
    return "".join(f"{item}\n" for item in items)


class Git:
    def __init__(self, directory: Path, environment: Mapping[str, str]) -> None:
        self._directory = directory
        self._users_environment = environment
        self._environment = {**environment, **_SETTINGS}
        self._environment.pop("GIT_FLUSH", None)
        self._running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def output(self, *arguments: str, stdin: str = "") -> str:
        """Return a command's output. Raise a GitError if it fails."""
        return self.begin(*arguments, stdin=stdin)()

    def begin(self, *arguments: str, stdin: str = "") -> Callable[[], str]:
        """Start a command, and return what waits for its output."""
        process = self._start(arguments, errors=subprocess.PIPE)

        def finish() -> str:
            out, errors = process.communicate(stdin.encode(errors="surrogateescape"))
            if process.returncode:
                raise GitError(f"git {arguments[0]} failed: {errors.decode(errors='replace').strip()}")
            return out.decode(errors="surrogateescape")

        return finish

    def records(self, *arguments: str, stdin: str = "") -> list[str]:
        """Run a command that was given `-z`, and return its records."""
        return self.output(*arguments, stdin=stdin).split("\0")[:-1]

    def batches(self, *arguments: str) -> Iterator[list[str]]:
        """Yield the records of a command that was given `-z`, while git is still writing them."""
        with self._start(arguments, errors=subprocess.DEVNULL) as process:
            assert process.stdout is not None
            rest = b""
            while block := process.stdout.read(_BATCH_BYTES):
                whole, _, rest = (rest + block).rpartition(b"\0")
                if whole:
                    yield whole.decode(errors="surrogateescape").split("\0")
        if process.returncode:
            # Nothing could read its errors meanwhile, so it is asked again for them.
            self.output(*arguments)
            raise GitError(f"git {arguments[0]} failed")

    def answer(self, *arguments: str) -> str | None:
        """Return a command's output without its last line break, or None if the command fails."""
        try:
            return self.output(*arguments).removesuffix("\n")
        except GitError:
            return None

    def attempt(self, *arguments: str, stdin: str = "") -> Attempt:
        """Run a command as its user would, hooks and all, and return all that it prints."""
        done = subprocess.run(
            ("git", *arguments),
            cwd=self._directory,
            env={**self._users_environment, **_NO_PROMPTS},
            input=stdin.encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return Attempt(not done.returncode, done.stdout.decode(errors="replace"))

    def unattended(self, *arguments: str, seconds: float, stdin: str = "") -> Attempt:
        """Like `attempt`, for a command that might ask for a password or hang. It is stopped in time."""
        return self._unattended(("git", *arguments), seconds, stdin, errors=subprocess.STDOUT)

    def required(self, *arguments: str) -> str:
        """Return the output of a command that might ask for a key's passphrase. Raise if it fails."""
        attempt = self.unattended(*arguments, seconds=_SECONDS_TO_SIGN)
        if not attempt.passed:
            raise GitError(f"git {arguments[0]} failed: {attempt.reason}")
        return attempt.output

    def with_variables(self, variables: Mapping[str, str]) -> "Git":
        return Git(self._directory, {**self._users_environment, **variables})

    def with_settings(self, settings: Sequence[tuple[str, str]]) -> "Git":
        """Return a git that has some more config. It is in the environment, which others cannot read."""
        first = int(self.variable("GIT_CONFIG_COUNT") or 0)
        variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
        for number, (key, value) in enumerate(settings, first):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return self.with_variables(variables)

    def merged(self, base: bytes, ours: bytes, theirs: bytes, *, by_union: bool = False) -> bytes | None:
        """Merge three contents by their lines. Return None if they conflict or are binary."""
        attempt, content = self._merge_file(["--union"] if by_union else [], ours, base, theirs)
        return content if attempt.passed else None

    def merged_text(self, ours: str, base: str, theirs: str, labels: Sequence[str]) -> str:
        """Merge three texts. Where both sides changed the same lines, the result has conflict markers."""
        names = [word for label in labels for word in ("-L", label)]
        texts = (text.encode(errors="surrogateescape") for text in (ours, base, theirs))
        attempt, content = self._merge_file(names, *texts)
        if "error:" in attempt.output:
            raise GitError(f"git merge-file failed: {attempt.output.strip()}")
        return content.decode(errors="surrogateescape")

    def _merge_file(self, options: Sequence[str], *contents: bytes) -> tuple[Attempt, bytes]:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            files = [Path(folder, str(number)) for number in range(len(contents))]
            for file, content in zip(files, contents, strict=True):
                file.write_bytes(content)
            return self.attempt("merge-file", *options, *map(str, files)), files[0].read_bytes()

    def local_setting(self, name: str) -> str | None:
        """Return a setting of this clone's own config."""
        return self.answer("config", "--local", name)

    def is_ancestor(self, commit: str, of: str) -> bool:
        return commit == of or self.answer("merge-base", "--is-ancestor", commit, of) is not None

    def commit_id(self, revision: str) -> str | None:
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def ignores(self, path: str) -> bool:
        """Tell whether git's ignore rules match a path."""
        if re.search("[\0\ud800-\udc7f\udd00-\udfff]", path):
            return False
        command = ("check-ignore", "--no-index", "--verbose", "--non-matching", "-z", "--stdin")
        replies, answer = self._ask(command, f"./{path}\0"), b""
        while answer.count(b"\0") < len(_IGNORE_FIELDS):
            if not (more := os.read(replies.fileno(), _BATCH_BYTES)):
                # Git exits at a path that it cannot take, such as one behind a symlink.
                self.close()
                return False
            answer += more
        return answer.split(b"\0")[_IGNORE_FIELDS.index("pattern")][:1] not in (b"", b"!")

    def is_filtered(self, by: str = ".") -> bool:
        """Tell whether this is a partial clone, whose filter matches an expression."""
        return self.answer("config", "--get-regexp", r"^remote\..*\.partialclonefilter$", by) is not None

    def variable(self, name: str) -> str | None:
        """Return a variable of the user's environment."""
        return self._users_environment.get(name)

    def remote_refs(self, url: str, seconds: float = _SECONDS_FOR_REFS, *refs: str) -> dict[str, str] | None:
        """Ask a remote, logged in as for a push, what its refs point at."""
        passed, listing = self._unattended(("git", "ls-remote", "--", url, *refs), seconds)
        if not passed:
            return None
        return {ref: tip for tip, ref in re.findall(r"^([0-9a-f]+)\t(\S+)", listing, re.MULTILINE)}

    def fetch(self, *arguments: str, seconds: float = _SECONDS_FOR_A_FETCH) -> Attempt:
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
        return self.unattended("fetch", *options, *arguments, seconds=seconds)

    def ssh_host(self, alias: str) -> str:
        """Return the host that an alias stands for. `ssh -G` prints its config and connects to nothing."""
        import shutil

        if alias.startswith("-"):
            return alias
        custom = self.variable("GIT_SSH_COMMAND") or self.answer("config", "core.sshCommand")
        command: tuple[str, ...] = (self.variable("GIT_SSH") or "ssh",)
        if custom and (shell := shutil.which("sh")):
            command = (shell, "-c", f'{custom} "$@"', "ssh")
        config = self._unattended((*command, "-G", alias), _SECONDS_FOR_SSH).output
        named = re.search(r"^hostname (\S+)", config, re.MULTILINE)
        return named[1] if named else alias

    def blob(self, object_id: str) -> bytes:
        """Return a blob's content or, for a git-lfs pointer, the content that has been fetched for it."""
        replies = self._ask(("cat-file", "--batch"), f"{object_id}\n")
        header = replies.readline().split()
        found = len(header) == 3
        if not found or int(header[2]) > MAX_FILE_BYTES:
            if header[1:] != [b"missing"]:
                self.close()
            raise UnreadableError(TOO_LARGE if found else "this clone lacks the content")
        content = replies.read(int(header[2]))
        if replies.read(1) != b"\n":
            self.close()
            raise UnreadableError("git could not read the content")
        if pointer := LFS_POINTER.fullmatch(content):
            return self._from_lfs(pointer[1].decode()) or content
        return content

    def _from_lfs(self, name: str) -> bytes | None:
        """Return what git-lfs keeps for a pointer, if it has fetched that."""
        file = self._lfs_folder / "objects" / name[:2] / name[2:4] / name
        if file.is_file() and file.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableError(TOO_LARGE)
        return file.read_bytes() if file.is_file() else None

    @cached_property
    def _lfs_folder(self) -> Path:
        git_dir = self._directory / self.output("rev-parse", "--git-common-dir").strip("\n")
        return git_dir / (self.answer("config", "--path", "lfs.storage") or "lfs")

    def close(self) -> None:
        while self._running:
            with self._running.popitem()[1] as process:
                process.kill()

    def _ask(self, command: tuple[str, ...], request: str) -> IO[bytes]:
        """Put a request to a command that stays running, and return the stream of its replies."""
        if command not in self._running:
            self._running[command] = self._start(command, errors=subprocess.DEVNULL)
        requests, replies = self._running[command].stdin, self._running[command].stdout
        assert requests is not None
        assert replies is not None
        requests.write(request.encode(errors="surrogateescape"))
        requests.flush()
        return replies

    def _unattended(
        self, command: Sequence[str], seconds: float, stdin: str = "", errors: int = subprocess.DEVNULL
    ) -> Attempt:
        """Run a program in a session of its own, where it has no terminal to ask at."""
        from tempfile import TemporaryFile

        # A pipe would stay open for as long as a daemon that git has started lives.
        with TemporaryFile() as output:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self._directory,
                    env={**self._users_environment, **_NO_PROMPTS, "LANGUAGE": "en"},
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=errors,
                    start_new_session=True,
                )
            except OSError as error:
                return Attempt(False, str(error))
            with process:
                if not _ends_in_time(process, stdin, seconds):
                    return Attempt(False, f"there was no answer within {seconds:g} seconds")
            output.seek(0)
            return Attempt(not process.returncode, output.read().decode(errors="replace"))

    def _start(self, arguments: tuple[str, ...], errors: int) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                (*_COMMAND, *arguments),
                cwd=self._directory,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except ValueError:
            raise GitError(f"git {arguments[0]} was given a name that no file can have") from None
        except FileNotFoundError:
            raise GitIsMissingError("git is not on the PATH. Install git 2.31 or later.") from None


def _ends_in_time(process: "subprocess.Popen[bytes]", stdin: str, seconds: float) -> bool:
    """Wait for a process. If it takes too long, stop it and its children in a way that lets git clean up."""
    from signal import SIGTERM
    from threading import Timer

    def stop() -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                process.terminate()
            else:
                os.killpg(process.pid, SIGTERM)

    # With a timeout, `communicate` would poll, and so come back late.
    started, timers = time.monotonic(), [Timer(seconds, stop), Timer(seconds + 2, process.kill)]
    try:
        for timer in timers:
            timer.start()
        process.communicate(stdin.encode(errors="surrogateescape"))
    finally:
        for timer in timers:
            timer.cancel()
        if process.poll() is None:
            stop()
    return not process.returncode or time.monotonic() - started < seconds
