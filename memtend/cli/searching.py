"""`recall` and `mcp`."""

import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from memtend.api import Memory
from memtend.cli.common import given, memory_for
from memtend.config.settings import CONFIG_PATH
from memtend.model.errors import UsageError
from memtend.report.render.recalled import recalled_json, recalled_text


def recall(arguments: Namespace) -> int:
    options = ("limit", "agent", "kind", "since", "until", "within", "all", "half_life", "semantic")
    query = " ".join(arguments.words)
    found = memory_for(arguments).linked().recall(query, **given(arguments, *options))
    sys.stdout.write(recalled_json(found) if arguments.format == "json" else recalled_text(found, query))
    return 0


def mcp(arguments: Namespace) -> int:
    if find_spec("mcp") is None:
        raise UsageError("`mcp` needs the extra `mcp`. In a clone of memtend, run `pip install '.[mcp]'`.")

    from memtend.hooks.mcp_server import serve

    # Claude starts a server wherever it was started itself.
    folder = arguments.directory or os.environ.get("CLAUDE_PROJECT_DIR") or "."
    here = Memory(folder, today=arguments.today)
    memory = here.linked()
    with here.checker() as checker:
        is_elsewhere = (
            arguments.plugin and memory is here and not (checker.workspace.root / CONFIG_PATH).exists()
        )
    is_elsewhere |= arguments.linked and memory is here
    serve(None if is_elsewhere else memory, arguments.agent, read_only=arguments.read_only)
    return 0
