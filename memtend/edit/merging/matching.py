"""Finds which parts of a base and its two sides are the same part."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from memtend.edit.merging.parts import Part
from memtend.facts.diff import paired


@dataclass(eq=False)
class Versions:
    """One part as the base and each side have it."""

    base: Part | None = None
    ours: Part | None = None
    theirs: Part | None = None

    @property
    def all_three(self) -> tuple[Part | None, Part | None, Part | None]:
        return self.base, self.ours, self.theirs

    @property
    def sides(self) -> list[Part]:
        return [part for part in (self.theirs, self.ours) if part]


def matched(base: Part, ours: Part, theirs: Part, *, is_a_log: bool) -> dict[Part, Versions]:
    """Return the versions of every part of three files. In a log, no part is taken to have moved."""
    in_ours, in_theirs = (_counterparts(base, side, follows_moves=not is_a_log) for side in (ours, theirs))
    versions: dict[Part, Versions] = {}
    for part in base.walk():
        same = Versions(part, in_ours.get(part), in_theirs.get(part))
        versions |= dict.fromkeys([part, *same.sides], same)
    for part in theirs.walk():
        versions.setdefault(part, Versions(theirs=part))
    _match_additions(ours, versions, is_a_log=is_a_log)
    return versions


def _counterparts(base: Part, side: Part, *, follows_moves: bool) -> dict[Part, Part]:
    found = dict(_pairs_below(base, side, follows_moves=follows_moves))
    if follows_moves:
        taken = set(found.values())
        gone, came = _unique_facts(base), _unique_facts(side)
        for name in gone.keys() & came.keys():
            if gone[name] not in found and came[name] not in taken:
                pairs = _pairs_below(gone[name], came[name], follows_moves=False)
                new = {old: now for old, now in pairs if old not in found and now not in taken}
                found |= new
                taken.update(new.values())
    return found


def _pairs_below(old: Part, new: Part, *, follows_moves: bool) -> Iterator[tuple[Part, Part]]:
    yield old, new
    if not old.children:
        return
    pairs, gone, came = paired(
        old.children,
        new.children,
        lambda part: (part.kind, part.whole),
        lambda part: (part.kind, part.said, part.first_fact),
        lambda part: (part.kind, part.name, part.first_fact),
    )
    for heading in gone if follows_moves else ():
        if renamed := next((part for part in came if _is_renamed(heading, part)), None):
            came.remove(renamed)
            pairs.append((heading, renamed))
    for before, after in pairs:
        yield from _pairs_below(before, after, follows_moves=follows_moves)


def _is_renamed(old: Part, new: Part) -> bool:
    """Tell whether a new heading has all that stood under an old one."""
    if not (old.kind == new.kind == "heading" and any(part.fact for part in old.walk() if part is not old)):
        return False
    return {part.name for part in old.children} <= {part.name for part in new.children}


def _unique_facts(file: Part) -> dict[str, Part]:
    parts = [part for part in file.walk() if part.fact and part.kind != "heading"]
    counts = Counter(part.name for part in parts)
    return {part.name: part for part in parts if counts[part.name] == 1}


def _match_additions(parent: Part, versions: dict[Part, Versions], *, is_a_log: bool) -> None:
    """Give versions to what we added under a part. What they added there too is one part with it."""
    ours, other = [part for part in parent.children if part not in versions], versions[parent].theirs
    theirs = [part for part in (other.children if other else ()) if not versions[part].base]
    keys: list[Callable[[Part], Hashable]] = [
        lambda part: (part.kind, part.whole) if _stands_alone(part) else part,
        lambda part: (
            (part.kind, part.names if part.is_an_entry else part.name) if _stands_alone(part) else part
        ),
    ]
    if not is_a_log:
        keys.append(lambda part: _without_its_signature(part) or part)
    twins = dict(paired(ours, theirs, *keys)[0])
    followers = {versions[part.previous] if part.previous else None: part for part in theirs}
    for part in parent.children:
        if part not in versions:
            twin = twins.get(part)
            if not _stands_alone(part):
                follower = followers.get(versions[part.previous] if part.previous else None)
                twin = follower if follower and follower.whole == part.whole else None
            versions[part] = versions[twin] if twin and not versions[twin].ours else Versions()
            versions[part].ours = part
        if part.children:
            _match_additions(part, versions, is_a_log=is_a_log)


def _stands_alone(part: Part) -> bool:
    """Tell a fact or a title from a rule, a label or code, which belongs to whatever it follows."""
    return bool(part.fact) or part.kind not in ("other", "item")


def _without_its_signature(part: Part) -> Hashable:
    fact = part.fact
    if fact is None or fact.status != "live" or part.children or part.kind == "heading":
        return None
    return fact.words, fact.context, fact.pinned, fact.expires, fact.supersedes, fact.repo
