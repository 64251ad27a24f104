"""`sync`, and `merge-file` as git calls it."""

import sys
from argparse import Namespace

from memtend.cli.common import call_with_options, memory_for
from memtend.report.render.synced import synced_json, synced_text


def sync(arguments: Namespace) -> int:
    synced = call_with_options(memory_for(arguments).linked().sync, arguments)
    sys.stdout.write((synced_json if arguments.format == "json" else synced_text)(synced))
    return int(not synced.saved or bool(synced.problems))


def merge_file(arguments: Namespace) -> int:
    from memtend.hooks.git.merge_driver import merge_in_place

    with memory_for(arguments).checker() as checker:
        return merge_in_place(checker, arguments.path, arguments.base, arguments.ours, arguments.theirs)
