"""Runs a command, and turns whatever stops it into a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword

from memtend.cli.arguments import parse_arguments
from memtend.model.errors import MemtendError
from memtend.report.render.terminal import inert

_COULD_NOT_FINISH = 3


def run_command(argv: Sequence[str]) -> int:
    arguments = parse_arguments(argv)
    try:
        # Each command loads only what it needs: a hook's start-up time is felt at every commit.
        module = import_module(f"memtend.cli.{arguments.module}")
        name = arguments.command.replace("-", "_")
        code: int = getattr(module, f"{name}_" if iskeyword(name) else name)(arguments)
        sys.stdout.flush()
    except MemtendError as error:
        _complain(str(error))
        return error.exit_code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _COULD_NOT_FINISH
    except OSError as error:
        _complain(f"{error.filename or 'error'}: {error.strerror or error}")
        return _COULD_NOT_FINISH
    except Exception:
        import traceback

        # Python's own exit code, 1, would read as "the check found something".
        traceback.print_exc()
        _complain("this is a fault in memtend, and nothing was checked. Please report it.")
        return _COULD_NOT_FINISH
    return code


def _complain(message: str) -> None:
    sys.stderr.write("".join(f"memtend: {inert(line)}\n" for line in message.split("\n")))
