"""Runs memtend's command line inside the test's process, since starting Python is most of a short run."""

import atexit
import gc
import io
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from memtend.cli.main import main

_CHECKOUT = str(Path(__file__).parents[2])
_READ_AS_PYTHON_STARTS = ("PYTHON", "LC_", "LANG", "TZ")


def run_in_process(arguments, cwd, env=None, stdin=""):
    """Return the exit code, the output and the errors, as a process would give them."""
    too_late = [name for name in env or {} if name.startswith(_READ_AS_PYTHON_STARTS)]
    assert not too_late, f"{too_late} would have no effect without `own_process=True`"
    words = [str(each) for each in arguments]
    streams = {"stdin": _stream(stdin), "stdout": _stream(), "stderr": _stream()}
    with pytest.MonkeyPatch.context() as patch, ExitStack() as afterwards:
        afterwards.callback(gc.set_threshold, *gc.get_threshold())
        afterwards.callback(atexit.unregister, gc.freeze)
        patch.chdir(cwd)
        # `python -m pytest` adds the checkout, whose egg-info would hide where memtend was installed from.
        patch.setattr(sys, "path", [each for each in sys.path if each != _CHECKOUT])
        patch.setattr(sys, "argv", ["memtend", *words])
        for name, value in (env or {}).items():
            patch.setenv(name, os.fspath(value))
        for name, stream in streams.items():
            patch.setattr(sys, name, stream)
        try:
            code = main(words)
        except SystemExit as stop:
            code = stop.code or 0
    return code, _written_to(streams["stdout"]), _written_to(streams["stderr"])


def _stream(text=""):
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8", errors="replace")


def _written_to(stream):
    stream.seek(0)
    return stream.read()
