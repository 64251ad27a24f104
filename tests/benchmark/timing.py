"""Times whole processes."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    command: tuple
    folder: object
    stdin: str = ""
    variables: tuple = ()
    prepare: object = None
    """Called before each run, outside the time."""
    codes: tuple = (0,)
    says: str = ""
    """What its output must hold, so that a run that did no work cannot count."""
    by_cpu: bool = False
    """Its time is that of the CPU, and not of the clock."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measured(*jobs, runs=15):
    """Return each job's median time and peak memory. They take turns, so that a busy spell hits all alike."""
    costs = [[] for _ in jobs]
    for _ in range(runs):
        for job, so_far in zip(jobs, costs, strict=True):
            so_far.append(run_once(job))
    return [
        Cost(statistics.median(each.seconds for each in series), max(each.megabytes for each in series))
        for series in costs
    ]


def run_once(job):
    if job.prepare:
        job.prepare()
    done = subprocess.run(
        [sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py"), *job.command],
        cwd=job.folder,
        env={**os.environ, **dict(job.variables)},
        input=job.stdin,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    code, seconds, kilobytes, cpu_seconds = json.loads(done.stdout)
    if code not in job.codes or job.says not in done.stderr:
        raise SystemExit(f"{job.command} exited with {code}:\n{done.stderr[-2000:]}")
    return Cost(cpu_seconds if job.by_cpu else seconds, kilobytes / 1024)
