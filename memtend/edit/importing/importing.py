"""`import`: brings in what is new of a memory that was kept elsewhere, in one transaction."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from memtend.edit.arguments import one_line, refuse_leaks
from memtend.edit.importing.drafting import Drafting
from memtend.edit.importing.ledger import Ledger
from memtend.edit.importing.rendering import Renderer
from memtend.edit.importing.source import Source, open_source
from memtend.edit.importing.usual_places import project_folder, usual_places
from memtend.edit.transaction import Transaction, transaction
from memtend.engine.checker import Checker
from memtend.facts.wording import listing_after
from memtend.git.identity import identity_of
from memtend.git.workspace import Workspace, open_workspace
from memtend.model.errors import RefusedError, UsageError
from memtend.model.fact import STANDING
from memtend.model.finding import Result
from memtend.model.plan import Outcome
from memtend.model.wording import counted, listed, quoted

_MOST_FACTS = 50_000
_PLACES_NAMED = 3
_WARNINGS_SHOWN = 20


def list_importable(workspace: Workspace) -> Outcome:
    """Name the memories in the usual places, each with the command that brings it in."""
    lines = []
    for kind, path in usual_places(workspace.called_from or workspace.root):
        with suppress(UsageError, OSError):
            source = open_source(path, kind)
            is_ours = workspace.git and source.path.is_relative_to(workspace.root.resolve())
            if not is_ours and (size := sum(file.stat().st_size for file in source.files.values())):
                about = f" about {source.project}" if source.project else ""
                files = f"{counted(len(source.files), 'file')}{about}, {counted(size, 'byte')}"
                private = ". Gemini keeps these out of repos" if kind == "gemini" and about else ""
                lines.append(f"memtend import {shlex.quote(str(path))} --from {kind}  # {files}{private}")
    opening = (
        "Nothing was imported. These can be:" if lines else "No other memory was found in the usual places."
    )
    closing = "An export of mem0, a knowledge graph or a long `CLAUDE.md` can lie anywhere: give its path."
    return Outcome((), [opening, *lines, closing])


def import_memory(
    checker: Checker, path: Path, kind: str | None, topic: str | None, *, dry_run: bool
) -> Outcome:
    refuse_leaks([topic])
    workspace, topic = checker.workspace, topic if topic is None else one_line(topic, "`--topic`")
    source = _opened(workspace, path, kind)
    repo = _repo_of(source, workspace)
    facts = [
        fact._replace(
            topic=topic or fact.topic,
            project=fact.project or repo.partition("@")[0],
            # Claude gives this type to what it knows of the owner.
            linked_repo="" if fact.kind == "user" else repo,
        )
        for fact in islice(source.read(workspace.progress), _MOST_FACTS + 1)
    ]
    if len(facts) > _MOST_FACTS:
        raise UsageError(f"{quoted(str(path))} has over {_MOST_FACTS:,} facts. Import it in parts.")
    with transaction(checker, dry_run=dry_run) as change:
        ledger = Ledger(change.draft.before, facts, change.today)
        warnings = Drafting(change, ledger, Renderer(source.kind), bool(topic)).run()
        if any((workspace.root / file.path).resolve() in source.files.values() for file in change.draft.plan):
            raise RefusedError("that would write into the source itself. Name another topic with `--topic`.")
        plan = change.write()
    account = list(_describe(change, source, ledger, len(warnings)))
    unread = [fact.origin for fact in facts if fact.is_unreadable]
    return Outcome(plan, account, Result(tuple(warnings[:_WARNINGS_SHOWN])), left_alone=unread)


def _repo_of(source: Source, memory: Workspace) -> str:
    """Return the code repo that a source is about: its project, or the linked repo that it lies in."""
    project = project_folder(source.kind, source.path)
    if (folder := project or memory.called_from) is None or not folder.is_dir():
        return ""
    with closing(open_workspace(folder, os.environ)) as code:
        is_about_it = (
            folder.samefile(code.root) if project else source.path.is_relative_to(code.root.resolve())
        )
        is_a_code_repo = code.git and not code.root.samefile(memory.root)
        return str(identity_of(code)._replace(commit="")) if is_about_it and is_a_code_repo else ""


def _opened(workspace: Workspace, path: Path, kind: str | None) -> Source:
    root, whole = workspace.root.resolve(), path.resolve()
    if path.is_dir() and (whole.is_relative_to(root) or root.is_relative_to(whole)):
        raise UsageError(
            f"{quoted(str(path))} is part of this memory, or holds it. Name one file, or a folder apart."
        )
    within = [place for _, place in usual_places(root) if whole in place.resolve().parents]
    source = open_source(path, kind)
    if kind != "markdown" and source.path == whole and within and source.kind != "openclaw":
        raise UsageError(f"{quoted(str(path))} holds more than a memory. `memtend import` lists those in it.")
    if not source.files:
        raise UsageError(f"{quoted(str(path))} has no file of the kind `{source.kind}`.")
    return source


def _describe(change: Transaction, source: Source, ledger: Ledger, warnings: int) -> Iterator[str]:
    new, there, left_out = ledger.settled()
    read = f"{counted(len(ledger.read), 'fact')} in {counted(len(source.files), 'file')}"
    yield (
        f"Read {read} as `{source.kind}`: "
        f"{len(new):,} {'to be written' if change.dry_run else 'written'}, {len(there):,} already there, "
        f"{len(left_out):,} left out."
    )
    origins = defaultdict(list)
    for fact in left_out:
        origins[fact.left_out].append(fact.origin)
    for why, places in origins.items():
        is_for_the_owner = why.startswith(("it holds", "`"))
        named = listed(list(dict.fromkeys(places)), limit=len(places) if is_for_the_owner else _PLACES_NAMED)
        yield f"  {len(places):,} left out, since {why}: {named}"
    if retired := [fact for fact in new if fact.status not in STANDING]:
        yield f"The source has retired {len(retired):,} of the new facts, so only `recall --all` finds those."
    if repeated := [fact.origin for fact in new if ledger.repeats(fact)]:
        named = listed(repeated, limit=_PLACES_NAMED)
        yield f"The memory has the words of {len(repeated):,} of the new facts under other headings: {named}"
    yield from listing_after(
        "The source has since retired these. They still hold here:", ledger.retired_since()
    )
    if source.skipped:
        yield f"Not read, as no memory of that program's own: {listed(source.skipped, limit=5)}."
    if paths := [file.path for file in change.draft.plan]:
        yield f"{'It would change' if change.dry_run else 'Changed'} {listed(paths, limit=8)}."
        if ignored := list(filter(change.draft.before.is_left_out_by_git, paths)):
            yield f"Git ignores {listed(ignored, limit=3)}, so no commit will hold that."
        if warnings > _WARNINGS_SHOWN:
            yield f"It brings {warnings:,} warnings in all. `memtend check` lists them."
        if not change.dry_run and change.checker.workspace.git:
            yield "The source is as it was. `memtend sync` saves this."
