"""`recall`, `embed` and `mcp`."""

import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from memtend.api import Memory
from memtend.cli.common import call_with_options, memory_for, say
from memtend.config.settings import CONFIG_PATH
from memtend.model.errors import UsageError
from memtend.model.wording import counted
from memtend.report.render.progress import progress_in_lines
from memtend.report.render.recalled import recalled_json, recalled_text

# More threads spend more time on waiting for each other than they save on so small a model.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def recall(arguments: Namespace) -> int:
    wordings = [" ".join(arguments.words), *arguments.wordings] if arguments.words else arguments.wordings
    found = call_with_options(memory_for(arguments).linked().recall, arguments, query=wordings)
    sys.stdout.write(recalled_json(found) if arguments.format == "json" else recalled_text(found))
    return 0


def embed(arguments: Namespace) -> int:
    count = memory_for(arguments, in_a_pipe=progress_in_lines).linked().embed()
    say(f"Search by meaning is ready. Embedded {counted(count, 'new fact')}.")
    return 0


def mcp(arguments: Namespace) -> int:
    if find_spec("mcp") is None:
        raise UsageError("`mcp` needs the extra `mcp`. In a clone of memtend, run `pip install '.[mcp]'`.")

    from memtend.hooks.mcp_server import server_for

    # Claude starts a server wherever it was started itself.
    folder = arguments.directory or os.environ.get("CLAUDE_PROJECT_DIR") or "."
    here = Memory(folder, today=arguments.today)
    memory = here.linked()
    is_offered = memory is not here or _offers_without_a_link(here, arguments)
    server_for(memory if is_offered else None, arguments.agent, read_only=arguments.read_only).run()
    return 0


def _offers_without_a_link(memory: Memory, arguments: Namespace) -> bool:
    """Tell whether a clone that is linked to no memory gets the tools, to work on its own files."""
    if arguments.linked:
        return False
    if not arguments.plugin:
        return True
    with memory.checker() as checker:
        return (checker.workspace.root / CONFIG_PATH).exists()
