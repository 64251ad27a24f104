"""Finds where one version of the config asks for less than another."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from memtend.agents.facts import AGENTS
from memtend.config.globs import Globs
from memtend.config.settings import Collection, Config
from memtend.engine.check import Check
from memtend.model.finding import SEVERITIES
from memtend.model.wording import listed, quoted
from memtend.parse.strict_yaml import KeyPath
from memtend.repo.loadings import agents_of
from memtend.repo.roles import EVERY_ROLE, Role
from memtend.repo.version import Version

Loosening = tuple[KeyPath, str]
"""The key, and what the change does."""

_STRICTEST_FIRST = (*SEVERITIES, "off")


def loosenings(check: Check, was: Config, usual_severities: Mapping[str, str]) -> Iterator[Loosening]:
    version = check.version
    now, paths = version.config, list(version.snapshot.nodes)
    yield from _budgets(
        was, now, [*paths, *(each for budget in now.budgets for each in _samples(budget.files))]
    )
    yield from _files(was, now, paths)
    yield from _roles(version, was)
    yield from _rules(was, now, usual_severities)
    yield from _exceptions(was, now)
    yield from _schemas(was, now)
    renames = {new: old for each in check.previous for new, old in version.former_paths(each).items()}
    former_paths = {path: renames.get(path, path) for path in paths}
    for collection in was.all_collections:
        yield from _collection(collection, was, now, former_paths)
    if was.agents != now.agents and (
        dropped := [each for each in agents_of(version.with_config(was)) if each not in agents_of(version)]
    ):
        yield ("agents",), f"drops the agent {listed(dropped)}"


def _budgets(was: Config, now: Config, paths: list[str]) -> Iterator[Loosening]:
    globs = {budget.files.patterns[0]: budget.limits for budget in now.budgets}
    for files, limits in was.budgets:
        name = files.patterns[0]
        # A glob can be respelled, or overridden by a narrower one, so each file's own limit counts.
        held = [path for path in paths if files.matches(path) and was.limits_of(path)]
        pairs = [(was.limits_of(path), now.limits_of(path), path) for path in held] or [
            (limits, globs.get(name, limits), name)
        ]
        for before, after, path in pairs:
            if raised := list(_raised(f"the budget of {quoted(path)}", before, after)):
                yield ("budgets", name), raised[0]
                break
    yield from (
        (("startup",), each)
        for each in _raised("the start-up budget", was.startup_limits, now.startup_limits)
    )
    if uncounted := _no_longer(was.startup_also, now.startup_also, paths):
        yield ("startup",), f"no longer counts {listed(uncounted, limit=3)} as start-up reading"
    for name, agent in AGENTS.items():
        usual = {key: limit.amount for key, limit in agent.limits.items()}
        before, after = ({**usual, **each.limits.get(name, {})} for each in (was, now))
        yield from ((("limits", name), each) for each in _raised(f"{name}'s limit", before, after))
    intervals = (was.maintenance._asdict(), now.maintenance._asdict())
    yield from ((("maintenance",), each) for each in _raised("the interval", *intervals))


def _raised(what: str, before: Mapping[str, int], after: Mapping[str, int]) -> Iterator[str]:
    for unit, limit in before.items():
        if unit not in after:
            yield f"drops {what} of {limit:,} {unit}"
        elif after[unit] > limit:
            yield f"raises {what} from {limit:,} to {after[unit]:,} {unit}"


def _files(was: Config, now: Config, paths: list[str]) -> Iterator[Loosening]:
    added = [each for each in now.exclude.patterns if each not in was.exclude.patterns and each[0] != "!"]
    if added:
        yield ("exclude",), f"excludes {listed(added, limit=3)}"
    if _globs_of(was) == _globs_of(now):
        return
    newly_excluded = Globs(added)
    lost = (path for path in paths if was.includes(path) and not now.includes(path))
    if others := [path for path in lost if not newly_excluded.matches(path)]:
        yield ("include",), f"no longer checks {listed(others, limit=3)}"


def _roles(version: Version, was: Config) -> Iterator[Loosening]:
    now, before = version.config.roles, version.with_config(was._replace(catalog=version.config.catalog))
    for role in EVERY_ROLE[1:] if now or was.roles else ():
        known = was.roles[role].patterns if role in was.roles else ()
        added = (
            [each for each in now[role].patterns if each not in known and each[0] != "!"]
            if role in now
            else []
        )
        # A glob that matches nothing yet stands for the files that are to come.
        unmatched = [each for each in added if not any(Globs([each]).among(version.snapshot))]
        if paths := demoted(version, [before], role) + unmatched:
            yield ("roles", role), f"gives {listed(paths, limit=3)} the role `{role}`"


def demoted(version: Version, earlier: Sequence[Version], role: Role) -> list[str]:
    """Return the files that now have a role, and are judged less than in each earlier version."""
    rank = EVERY_ROLE.index
    paths = (path for path in version.files if version.role(path) == role)
    return [
        path
        for path in paths
        if all(each.snapshot.is_file(path) and rank(each.role(path)) < rank(role) for each in earlier)
    ]


def _globs_of(config: Config) -> object:
    return config.include and config.include.patterns, config.exclude.patterns


def _rules(was: Config, now: Config, usual: Mapping[str, str]) -> Iterator[Loosening]:
    for rule in dict.fromkeys([*was.severities, *now.severities]):
        before, after = (each.severities.get(rule, usual.get(rule, "error")) for each in (was, now))
        if _STRICTEST_FIRST.index(after) > _STRICTEST_FIRST.index(before):
            yield (
                ("rules", rule),
                f"switches `{rule}` off" if after == "off" else f"makes `{rule}` only a {after}",
            )
    patterns = {each.id: each for each in now.patterns}
    for old in was.patterns:
        if old.id not in patterns:
            yield ("patterns",), f"drops the pattern `{old.id}`"
        elif not patterns[old.id].finds_all_of(old):
            yield (
                ("patterns", now.patterns.index(patterns[old.id])),
                f"changes what the pattern `{old.id}` finds",
            )
    settings: dict[str, tuple[Any, Any]] = {
        "map": (was.map, now.map),
        "core_memory": (was.core_memory, now.core_memory),
        "references": (was.strict_references, now.strict_references),
    }
    if was.core_memory and now.core_memory and was.core_memory != now.core_memory:
        yield ("core_memory",), "changes which core memories are kept, or where"
    for key, (before, after) in settings.items():
        if before and not after:
            yield (key,), "drops `references: strict`" if key == "references" else f"drops `{key}`"


def _exceptions(was: Config, now: Config) -> Iterator[Loosening]:
    for index, fingerprint in enumerate(now.allowed):
        if fingerprint not in was.allowed:
            yield ("allow", index), f"allows the finding {quoted(fingerprint)}"
    if was.visibility != now.visibility == "any":
        yield ("visibility",), "lets the repo be public"
    if set(now.private_remotes) - set(was.private_remotes):
        yield ("private_remotes",), "vouches for another remote"


def _schemas(was: Config, now: Config) -> Iterator[Loosening]:
    """Whether one schema admits more than another cannot be told in general, so any change counts."""
    digests = {each.schema.name: each.schema.digest for each in was.collections if each.schema}
    for each in now.collections:
        if each.schema and digests.pop(each.schema.name, each.schema.digest) != each.schema.digest:
            yield ("collections", each.name, "schema"), f"edits the schema {quoted(each.schema.name)}"


def _collection(
    old: Collection, was: Config, now: Config, former_paths: Mapping[str, str]
) -> Iterator[Loosening]:
    """It is judged by its files, since it may have been renamed or split."""
    if any(
        _terms(each) >= _terms(old) and each.files.patterns == old.files.patterns
        for each in now.all_collections
    ) and len(was.collections) == len(now.collections):
        return
    held = [path for path, former in former_paths.items() if old in was.collections_of(former)]
    for path in held or (_samples(old.files) if old in was.collections else ()):
        if lost := _terms(old).difference(*map(_terms, now.collections_of(path))):
            yield ("collections", old.name), f"no longer holds {quoted(path)} to {', '.join(sorted(lost))}"
            return


def _terms(collection: Collection) -> set[str]:
    flags = [f"`{name}`" for name in ("append_only", "read_only", "temporary") if getattr(collection, name)]
    schema = [f"the schema `{collection.schema.name}`"] if collection.schema else []
    scopes = [f"its `{{{name}}}`" for name in collection.files.placeholders]
    return {*flags, *schema, *scopes, *(f"the field `{name}`" for name in collection.require)}


def _no_longer(before: Globs, after: Globs, paths: list[str]) -> list[str]:
    return (
        []
        if before.patterns == after.patterns
        else [path for path in paths if before.matches(path) and not after.matches(path)]
    )


def _samples(files: Globs) -> list[str]:
    """Return a path for each glob, which stands for the files that are yet to come."""
    return [
        re.sub(r"\*+|\?|\{\w+\}|(?<=/)$", "x", each).lstrip("/") for each in files.patterns if each[0] != "!"
    ]
