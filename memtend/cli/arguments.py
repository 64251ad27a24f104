"""The commands and their options. An option goes to the parameter of its name in `Memory`'s method."""

from argparse import (
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    HelpFormatter,
    Namespace,
)
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from memtend import __version__
from memtend.agents.facts import AGENTS
from memtend.agents.protocols import ALL_EVENTS, HOOKED_AGENTS

_EXIT_CODES = "Exit codes: 0 fine, 1 blocked or refused, 2 wrong usage or config, 3 could not finish."
# Without a width, each `add_argument` asks `shutil` for one, and importing that slows every hook.
_WHILE_BUILDING = partial(HelpFormatter, width=80)
_FACT = "its place, its id, or words that only it has"

_AddOptions = Callable[[ArgumentParser], None]
_COMMANDS: dict[str, tuple[str, str, _AddOptions]] = {}


def parse_arguments(argv: Sequence[str]) -> Namespace:
    parser = build_parser(*argv[:1])
    arguments, rest = parser.parse_known_args(argv)
    # argparse ends a list at the first option, but people go on with it afterwards.
    items = next(
        (getattr(arguments, name) for name in ("fields", "paths", "words") if name in arguments), None
    )
    is_more = bool(rest) and not any(word.startswith("-") for word in rest)
    if is_more and items is not None:
        items += rest
    elif is_more and arguments.command == "hook" and arguments.remote is None and len(rest) <= 2:
        arguments.remote, arguments.url = (*rest, None)[:2]
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def build_parser(only: str = "") -> ArgumentParser:
    """Build the parser for every command, or only for the named one, which spares a hook some time."""
    parser = ArgumentParser(
        prog="memtend",
        description="Guard a git repo of AI agents' memory, and search it.",
        epilog=_EXIT_CODES,
        formatter_class=_WHILE_BUILDING,
    )
    parser.add_argument("--version", action="version", version=f"memtend {__version__}")
    _add_common(parser, default=None)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in [only] if only in _COMMANDS else _COMMANDS:
        module, summary, add_options = _COMMANDS[name]
        command = commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False, formatter_class=_WHILE_BUILDING
        )
        command.set_defaults(module=module)
        _add_common(command, default=SUPPRESS)
        add_options(command)
        command.formatter_class = HelpFormatter
    parser.formatter_class = HelpFormatter
    return parser


def _command(name: str, module: str, summary: str) -> Callable[[_AddOptions], _AddOptions]:
    """Declare a command. The function of its name in `cli/MODULE.py` runs it."""

    def register(add_options: _AddOptions) -> _AddOptions:
        _COMMANDS[name] = module, summary, add_options
        return add_options

    return register


class _Once(Action):
    """Refuses an option that is given twice, of which argparse would keep the last in silence."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: object, name: str | None = None
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{name} takes one fact. Run the command again for the next, with the same text.")
        setattr(namespace, self.dest, values)


@_command("check", "checking", "Check the working tree, the index or a commit.")
def _check(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files and folders")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--staged", action="store_true", help="check the index")
    source.add_argument("--rev", metavar="REV", help="check a commit")
    parser.add_argument("--base", metavar="REV", help="block only what this commit lacks")
    deed = parser.add_mutually_exclusive_group()
    deed.add_argument("--fix", action="store_true", help="make the edits that are sure, on the disk")
    deed.add_argument("--show-files", action="store_true", help="only list each file, with its role and why")
    _add_dry_run(parser)
    _add_checking(parser, "github", "sarif")


@_command("budget", "reporting", "Show what files and start-up reading use, against their budgets.")
def _budget(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=AGENTS, help="show only this agent's start-up reading")
    _add_format(parser)


@_command("report", "reporting", "Show what is unsaved, unpushed and due.")
def _report(parser: ArgumentParser) -> None:
    parser.add_argument("--full", action="store_true", help="add all that the monthly check-up looks at")
    parser.add_argument(
        "--since", type=_day_or_word, metavar="DATE", help="add what each agent has done since then"
    )
    _add_selection(parser)
    _add_format(parser, "markdown", "html")


@_command("patrol", "reporting", "Keep one GitHub Issue open while care is due, and only then.")
def _patrol(parser: ArgumentParser) -> None:
    _add_selection(parser)
    _add_dry_run(parser)


@_command("recall", "searching", "Search the memory's facts, archives included.")
def _recall(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="QUERY", help="words or a question; without any, filters list"
    )
    parser.add_argument(
        "--or", dest="wordings", action="append", default=[], metavar="QUERY", help="another wording of it"
    )
    parser.add_argument("--limit", type=_count, default=10, metavar="N", help="the best N; 10 unless given")
    parser.add_argument("--agent", metavar="NAME", help="only this agent's facts")
    parser.add_argument("--kind", metavar="KIND", help="only facts of this kind")
    parser.add_argument("--since", type=_day_or_word, metavar="DATE", help="only facts dated from this day")
    parser.add_argument("--until", type=_day_or_word, metavar="DATE", help="only facts dated up to this day")
    parser.add_argument(
        "--in", dest="within", action="append", default=[], metavar="GLOB", help="only in these files"
    )
    parser.add_argument("--all", action="store_true", help="retracted, superseded and expired facts too")
    parser.add_argument("--as-of", type=_day_or_word, metavar="DATE", help="what held on this day")
    parser.add_argument("--half-life", type=float, metavar="DAYS", help="halve a fact's score at this age")
    parser.add_argument(
        "--semantic",
        action=BooleanOptionalAction,
        help="by meaning too; unless given, when words find little",
    )
    parser.add_argument(
        "--no-wait",
        dest="wait",
        action="store_false",
        help="with --semantic, use only the vectors that are ready",
    )
    _add_format(parser)


@_command("embed", "searching", "Download the model for search by meaning, and embed the facts that are new.")
def _embed(parser: ArgumentParser) -> None:
    """It has no options of its own."""


@_command("remember", "editing", "Write one signed and dated fact where it belongs, and print its place.")
def _remember(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="one fact, in a sentence or two")
    parser.add_argument("--agent", required=True, metavar="NAME", help="who signs it")
    parser.add_argument("--topic", metavar="NAME", help="follow the map to its note; a new topic is made")
    parser.add_argument("--file", metavar="PATH", help="write to this file")
    parser.add_argument("--heading", metavar="TITLE", help="write under this heading, or `OUTER > INNER`")
    parser.add_argument("--kind", metavar="KIND", help="write an episode of this kind, such as gotcha")
    parser.add_argument("--expires", type=_day, metavar="YYYY-MM-DD", help="the last day on which it holds")
    parser.add_argument("--pin", action="store_true", help="put it before every agent at its start")
    parser.add_argument(
        "--supersedes", action=_Once, metavar="FACT", help=f"retire what it replaces: {_FACT}"
    )
    parser.add_argument("--reason", metavar="TEXT", help="why it supersedes that")
    parser.add_argument("--source", metavar="NAME", help="where it is from; from outside, it awaits review")
    parser.add_argument(
        "--when",
        action="append",
        default=[],
        metavar='"WORDS, WORDS"',
        help="show it with prompts that have these",
    )
    parser.add_argument("--everywhere", action="store_true", help="it is not about this linked repo alone")
    _add_dry_run(parser)


@_command("retract", "editing", "Strike a fact through with the reason, and list the nearest live ones.")
def _retract(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="FACT", help=_FACT)
    parser.add_argument("--reason", required=True, metavar="TEXT")
    parser.add_argument("--agent", metavar="NAME", help="who retracts it")
    _add_dry_run(parser)


@_command("add", "editing", "Append one valid entry to a collection, dated today.")
def _add(parser: ArgumentParser) -> None:
    parser.add_argument("collection", metavar="COLLECTION")
    parser.add_argument("fields", nargs="+", metavar="KEY=VALUE")
    parser.add_argument(
        "--file", metavar="PATH", help="where the collection has several files, the one to write"
    )
    _add_dry_run(parser)


@_command("forget", "editing", "Remove an entry on purpose, and record that it was.")
def _forget(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="FACT", help=_FACT)
    parser.add_argument("--reason", required=True, metavar="TEXT")
    parser.add_argument(
        "--lost", action="store_true", help="only record that what has left PATH was meant to"
    )
    parser.add_argument("--base", metavar="REV", help="with `--lost`, since this commit and not the last")
    _add_dry_run(parser)


@_command("undo", "editing", "Take back a fact's last change, a commit, or what an agent did since a day.")
def _undo(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="FACT|COMMIT", help=f"a commit, or a fact: {_FACT}")
    parser.add_argument("--agent", metavar="NAME", help="all that this agent wrote and retired")
    parser.add_argument("--since", type=_day_or_word, metavar="DATE", help="from this day on")
    _add_dry_run(parser)


@_command("review", "editing", "List what awaits the owner, or accept or reject one of those things.")
def _review(parser: ArgumentParser) -> None:
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--accept", metavar="FACT", help=_FACT)
    verdict.add_argument("--reject", metavar="FACT", help="retract a candidate, or drop a request")
    _add_dry_run(parser)
    _add_format(parser)


@_command("import", "editing", "Bring in memory that was kept elsewhere. With no path, list what there is.")
def _import(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file or a folder, which is never changed")
    parser.add_argument(
        "--from",
        dest="kind",
        metavar="KIND",
        help="claude, codex, gemini, openclaw, hermes, knowledge-graph, basic-memory, mem0 or markdown",
    )
    parser.add_argument("--topic", metavar="NAME", help="put it all under this topic")
    _add_dry_run(parser)


@_command("rotate", "editing", "Move old, closed entries to quarterly archives.")
def _rotate(parser: ArgumentParser) -> None:
    parser.add_argument("collection", nargs="?", metavar="COLLECTION")
    parser.add_argument(
        "--before", type=_day, metavar="YYYY-MM-DD", help="move what is older than this, whatever the budget"
    )
    _add_dry_run(parser)


@_command("sync", "syncing", "Commit the memory, merge the other machines', land side branches, and push.")
def _sync(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--land", action="append", default=[], metavar="BRANCH", help="bring this branch in too"
    )
    parser.add_argument("--dry-run", action="store_true", help="fetch, and only say what would be done")
    _add_format(parser)


@_command("merge-file", "syncing", "Act as git's merge driver.")
def _merge_file(parser: ArgumentParser) -> None:
    for name in ("base", "ours", "theirs"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("path", metavar="PATH", help="the file's path in the repo")


@_command("log", "reporting", "Show where entries came from: who added each, and what happened to it since.")
def _log(parser: ArgumentParser) -> None:
    parser.add_argument("place", nargs="?", default="", metavar="PATH[:LINE]")
    parser.add_argument("--agent", metavar="NAME", help="only this agent's entries")
    parser.add_argument("--kind", metavar="KIND", help="only entries of this kind")
    parser.add_argument("--since", type=_day, metavar="YYYY-MM-DD", help="only entries dated from this day")
    parser.add_argument("--last", type=_count, default=50, metavar="N", help="the newest N; 50 unless given")
    _add_format(parser)


@_command("replay", "reporting", "Show what the commit gate would have said to past commits.")
def _replay(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--last", type=_count, default=100, metavar="N", help="the newest N; 100 unless given"
    )
    _add_checking(parser, verbose="list every finding that would have blocked")


@_command(
    "init", "installing", "Set this repo up: a layout, the config and every gate. It overwrites nothing."
)
def _init(parser: ArgumentParser) -> None:
    for option, summary in (("--topics", "what the memory is about"), ("--agents", "who uses it")):
        parser.add_argument(option, nargs="+", action="extend", default=[], metavar="NAME,NAME", help=summary)
    parser.add_argument("--timezone", metavar="ZONE", help="such as Asia/Seoul")
    parser.add_argument(
        "--language", choices=["en", "ko", "ja"], help="of the kit, and of the owner's reports"
    )
    parser.add_argument("--actions", action="store_true", help="add the two GitHub workflows")
    parser.add_argument("--layout", choices=["secretary", "shared", "team", "none"])
    parser.add_argument("--folder", metavar="DIR", help="where the memory is, or is to be, in a larger repo")
    _add_source(parser)


@_command("upgrade", "installing", "Bring the kit's files up to this version, and keep your edits.")
def _upgrade(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--keep", action="append", default=[], metavar="PATH", help="settle a conflict by keeping this file"
    )
    _add_source(parser)


@_command("doctor", "installing", "Prove that the gates work, by planting faults in a throw-away copy.")
def _doctor(parser: ArgumentParser) -> None:
    """It has no options of its own."""


@_command("install-hooks", "installing", "Guard this clone's commits, merges and pushes with git hooks.")
def _install_hooks(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent", action="append", default=[], choices=HOOKED_AGENTS, help="also add this agent's own hooks"
    )
    parser.add_argument("--memory", metavar="DIR", help="link this working repo's agents to the memory there")
    parser.add_argument(
        "--auto-memory", action="store_true", help="keep Claude's own notes in the memory too"
    )
    parser.add_argument(
        "--uninstall", action="store_true", help="take the git hooks out again, or with `--agent` the agent's"
    )
    _add_dry_run(parser)


@_command("mcp", "searching", "Serve the memory to an MCP client, over standard input and output.")
def _mcp(parser: ArgumentParser) -> None:
    parser.add_argument("--read-only", action="store_true", help="offer no tool that writes")
    parser.add_argument("--agent", metavar="NAME", help="who signs, unless a call names another")
    parser.add_argument(
        "--linked", action="store_true", help="offer tools only if this clone is linked to a memory"
    )
    parser.add_argument(
        "--plugin", action="store_true", help="offer tools only in a memory or a linked clone"
    )


@_command("explain", "checking", "Show a rule's documentation, or list the rules.")
def _explain(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE")


@_command("hook", "checking", "Act as a git hook, or with `--agent` as an agent's.")
def _hook(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=["pre-commit", "pre-push", *ALL_EVENTS])
    parser.add_argument("--agent", choices=HOOKED_AGENTS, help="the agent that calls")
    parser.add_argument("--linked", action="store_true", help="act only if this clone is linked to a memory")
    parser.add_argument(
        "--plugin", action="store_true", help="act only in a memory or a linked clone without hooks"
    )
    parser.add_argument("--away", action="store_true", help="the agent works outside the memory's folder")
    parser.add_argument("remote", nargs="?", metavar="REMOTE", help="at a push, as git gives it")
    parser.add_argument("url", nargs="?", metavar="URL", help="at a push, as git gives it")
    _add_checking(parser, "github", "sarif")


@_command("action", "github_action", "Act as the GitHub Action.")
def _action(parser: ArgumentParser) -> None:
    parser.add_argument("mode", metavar="check|patrol|land")
    parser.add_argument("--strict", default="false", metavar="true|false", help="let warnings block too")
    _add_selection(parser)


def _add_common(parser: ArgumentParser, default: object) -> None:
    parser.add_argument(
        "-C", dest="directory", type=_folder, default=default, metavar="DIR", help="work in DIR"
    )
    parser.add_argument(
        "--today", type=_day, default=default, metavar="YYYY-MM-DD", help="take this as today"
    )


def _add_selection(parser: ArgumentParser) -> None:
    for option, metavar, summary in (
        ("--select", "ID,ID", "run only these rules"),
        ("--require", "FIELD,FIELD", "require these fields in every note"),
    ):
        parser.add_argument(option, type=_names, action="extend", default=[], metavar=metavar, help=summary)


def _add_checking(
    parser: ArgumentParser, *formats: str, verbose: str = "list every finding, old ones too"
) -> None:
    _add_selection(parser)
    parser.add_argument("--strict", action="store_true", help="let warnings block too")
    parser.add_argument("--verbose", action="store_true", help=verbose)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    _add_format(parser, *formats)


def _add_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--source", metavar="URL", help="memtend's repo, if not the one that it was installed from"
    )
    parser.add_argument("--rev", metavar="COMMIT", help="the commit of it to pin")
    _add_dry_run(parser)


def _add_format(parser: ArgumentParser, *others: str) -> None:
    parser.add_argument("--format", choices=["text", "json", *others], default="text")


def _add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help="show what would be written, and write nothing"
    )


def _names(text: str) -> list[str]:
    names = [name.strip() for name in text.replace("\n", ",").split(",") if name.strip()]
    if not names:
        raise ArgumentTypeError("give at least one name")
    return names


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise ArgumentTypeError(f"`{text}` is not a folder")
    return Path(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"`{text}` is not a date of the form YYYY-MM-DD") from None


def _day_or_word(text: str) -> date | str:
    # Which day a word means depends on the config's time zone.
    return text if text in ("today", "yesterday") else _day(text)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text)):
        raise ArgumentTypeError(f"`{text}` is not a number above 0")
    return int(text)
