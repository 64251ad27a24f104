"""`recall`."""

import sys
from argparse import Namespace

from memtend.cli.common import given, memory_for
from memtend.output.recalled import recalled_json, recalled_text


def recall(arguments: Namespace) -> int:
    options = ("limit", "agent", "kind", "since", "until", "within", "all", "half_life", "semantic")
    query = " ".join(arguments.words)
    found = memory_for(arguments).recall(query, **given(arguments, *options))
    sys.stdout.write(recalled_json(found) if arguments.format == "json" else recalled_text(found, query))
    return 0
