"""Runs a command, and prints its exit code, seconds, peak memory and CPU time.

What it prints goes to stderr.
A child's peak memory starts at its parent's, so the parent has to be this small.
"""

import os
import sys
import time

started = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print(
    [
        os.waitstatus_to_exitcode(status),
        time.perf_counter() - started,
        usage.ru_maxrss,
        usage.ru_utime + usage.ru_stime,
    ]
)
