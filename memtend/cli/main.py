"""The entry point. An agent's hook is told apart first, since it runs at every command of the agent's."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress

from memtend.cli import agent_hook

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_INTERRUPTED = 130


def command() -> None:
    """Run the command line, and exit without taking the interpreter apart: a twentieth of a hook's time."""
    code = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)


def main(argv: list[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() != "utf-8":
        # Git's paths are UTF-8 whatever the locale says, and Python fixes its own choice as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Most runs are short and free next to nothing, so looking for garbage only costs time, at the end too.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # After `>&-`, Python has no stream, and the exit code is all that is wanted.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = sys.argv[1:] if argv is None else argv
    if call := agent_hook.agent_call(words):
        return agent_hook.run(*call)

    try:
        from memtend.cli.commands import run_command

        return run_command(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
