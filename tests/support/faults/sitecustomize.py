"""Makes the Nth write of a Python process fail, when this folder is on its PYTHONPATH.

FAULT is `kill N`, `interrupt N` or `full N` (the disk is full from then on), or `limit N` for files of at
most N bytes, which has the system cut a write short.
"""

import errno
import os
import signal
import sys
from itertools import count

_FAULT, _NUMBER = os.environ["FAULT"].split()
_steps = count(1)
# A shell starts its background jobs with interrupts ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


def _at_a_write(event, arguments):
    takes_space = event in ("os.rename", "os.mkdir") or (event == "open" and arguments[2] & os.O_CREAT)
    is_write = takes_space or event in ("os.remove", "os.chmod")
    if not is_write or not str(arguments[0]).startswith(os.getcwd()):
        return
    step = next(_steps)
    if _FAULT == "full":
        if step >= int(_NUMBER) and takes_space:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    elif step == int(_NUMBER):
        if _FAULT == "kill":
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        signal.raise_signal(signal.SIGINT)


if _FAULT == "limit":
    import resource

    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(_NUMBER), int(_NUMBER)))
else:
    sys.addaudithook(_at_a_write)
