"""Asks a conversation that did real work, and remembered nothing, for what it has learnt. It asks once."""

from itertools import takewhile

from memtend.git.commits import FILES, walk
from memtend.git.reflog import reflog
from memtend.hooks.agent.call import Call
from memtend.parse.text import digest
from memtend.repo.roles import MEMORY
from memtend.repo.version import Version

_WRITES = 3
_TURNS = 8
_STEPS = 100
_COMMANDS = 10
_WHAT_TO_KEEP = "a decision with its reason, a preference that the owner stated, a trap, or a prerequisite"


def note_the_memory(call: Call) -> None:
    """Note what is unsaved and both repos' commits, as a conversation first finds them."""
    if not call.conversation.noted("memory"):
        heads = ("".join(repo.parents[:1]) or "none" for repo in (call.working, call.checker.workspace))
        call.conversation.note("memory", [_unsaved_memory(call.version), *heads])


def request_for_lessons(call: Call) -> str:
    conversation = call.conversation
    if not call.version.config.hooks.lessons or conversation.noted("asked"):
        return ""
    note_the_memory(call)
    conversation.note("turns")
    if len(at_first := conversation.noted("memory")) < 3:
        return ""
    unsaved, working_commit, memory_commit = at_first[:3]
    if _has_remembered(call.version, unsaved, memory_commit) or not _did_real_work(call, working_commit):
        return ""
    # The mark comes first: a request that cannot be noted would come at every turn.
    if not conversation.note("asked"):
        return ""
    return (
        "memtend: this conversation has done real work, and remembered nothing. "
        f"If it taught {_WHAT_TO_KEEP} that would spare a later agent a mistake, "
        f"run `{call.remember_command}`."
        f"{_pointer_to_the_charter(call)} "
        'Add `--when "TASK, OTHER WORDS"` so that it comes with those prompts, above all for a correction '
        "that keeps coming. "
        "If it taught nothing, just finish. This is asked only once."
    )


def _pointer_to_the_charter(call: Call) -> str:
    charter = next((path for path in call.version.files if path.endswith("CHARTER.md")), None)
    if charter is None:
        return ""
    shown = call.checker.workspace.root / charter if call.is_elsewhere else charter
    return f" `{shown}` says what is worth keeping."


def _did_real_work(call: Call, first_commit: str) -> bool:
    conversation = call.conversation
    has_committed = call.is_linked and bool(call.working.parents) and call.working.parents[0] != first_commit
    writes = len(conversation.noted("writes"))
    return (
        writes >= (1 if has_committed else _WRITES)
        or len(conversation.noted("turns")) >= _TURNS
        or bool(conversation.noted("was-compacted"))
        or len(conversation.noted("commands")) >= _COMMANDS
    )


def _has_remembered(version: Version, unsaved_at_first: str, first_commit: str) -> bool:
    """Tell whether this conversation has changed the memory. What a pull has brought does not count."""
    git = version.workspace.git
    if _unsaved_memory(version) not in (unsaved_at_first, digest()):
        return True
    if git is None or version.snapshot.tips[:1] in ((), (first_commit,)):
        return False
    moves = takewhile(lambda move: move.commit != first_commit, reflog(git, ["HEAD"], f"-{_STEPS}"))
    own = [move.commit for move in moves if move.reason.startswith("commit")]
    changed = (file.path for commit in walk(git, own, "--no-walk", *FILES) for file in commit.changed_files())
    return any(_is_memory(version, path) for path in changed)


def _unsaved_memory(version: Version) -> str:
    paths = version.changed_since(version.tips[0]) if version.tips else version.files
    return digest(*(version.snapshot.nodes[path].object_id for path in paths if _is_memory(version, path)))


def _is_memory(version: Version, path: str) -> bool:
    return version.has_file(path) and version.role(path) in MEMORY
