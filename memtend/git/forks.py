"""Runs functions in copies of this process.

A pool's workers would need shared semaphores, which agents' sandboxes deny, and would outlive a hook that is
killed at its timeout. These end when their work does.
"""

import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO

_MAX_PROCESSES = 4


def usable_cores() -> int:
    """A fork is safe only on Linux, and with one thread."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MAX_PROCESSES)


@contextmanager
def forked(jobs: Sequence[Callable[[], Any]]) -> Iterator[Iterator[Any]]:
    """Give the results of those jobs that could be started and came to their end."""
    with ExitStack() as stack:
        pipes = []
        with suppress(OSError):
            for job in jobs:
                pipes.append(stack.enter_context(_started(job)))
        yield _results(pipes)


def in_order(jobs: Sequence[Callable[[], Any]]) -> Iterator[Any]:
    """Yield each job's result, while the next ones run. A job that a copy fails to do is done here."""
    ahead = usable_cores() + 1 if len(jobs) > 1 and usable_cores() > 1 else 0
    running: deque[tuple[ExitStack, Iterator[Any]]] = deque()
    with ExitStack() as everything:
        for number, job in enumerate(jobs):
            for later in jobs[number + len(running) : number + ahead]:
                stack = everything.enter_context(ExitStack())
                running.append((stack, stack.enter_context(forked([later]))))
            stack, results = running.popleft() if running else (ExitStack(), iter(()))
            with stack:
                done = list(results)
            yield done[0] if done else job()


@contextmanager
def _started(job: Callable[[], Any]) -> Iterator[BinaryIO]:
    reading, writing = os.pipe()
    with open(reading, "rb") as answer:
        with open(writing, "wb") as pipe:
            child = os.fork()
            if not child:
                try:
                    answer.close()
                    pickle.dump(job(), pipe)
                    pipe.flush()
                finally:
                    os._exit(0)
        try:
            yield answer
        finally:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _results(pipes: Sequence[BinaryIO]) -> Iterator[Any]:
    for pipe in pipes:
        with suppress(EOFError, pickle.UnpicklingError):
            yield pickle.load(pipe)
