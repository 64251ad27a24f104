"""Builds one file from the parts of two sides. It only chooses and orders their lines, and rewords none."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import TypeVar

from memtend.edit.merging.matching import Versions
from memtend.edit.merging.parts import Part
from memtend.edit.merging.wording import merged_wording, without_reasons
from memtend.model.fact import RETIRED
from memtend.parse.conflicts import conflict_mark
from memtend.parse.dates import find_date
from memtend.parse.fields import ALIASES, field_name

_Value = TypeVar("_Value")


class CannotMergeError(Exception):
    """The two sides contradict each other in a way that only their owner can settle."""


def changed_one(base: _Value, ours: _Value, theirs: _Value) -> _Value:
    """Return the side that differs from the base. If both do, that is ours."""
    return theirs if ours == base else ours


class Joined:
    """The parts that a merge keeps, each with its place and its text."""

    def __init__(self, file: Versions, versions: Mapping[Part, Versions]) -> None:
        self._file, self._versions = file, versions
        self.kept = {file}
        for same in dict.fromkeys(versions.values()):
            if len(same.sides) == 2 or any(self.is_changed(part) for part in same.sides):
                self._keep(same)
        if len(self.kept) > 1 and not all(side.children for side in file.sides):
            # A deleted note that returns for a new fact has its front matter again.
            for first in (part for side in file.sides for part in side.children[:1] if part.kind == "block"):
                self._keep(versions[first])

    def is_changed(self, part: Part) -> bool:
        """Tell whether a side added, edited or moved a part."""
        base = self._versions[part].base
        return base is None or base.said != part.said or self._parent_of(base) is not self._parent_of(part)

    def lines(self, newline: str, marks: Mapping[Versions, str], *, theirs_first: bool) -> list[str]:
        """Return the file's lines. `marks` has the comments to put after some facts."""
        lines: list[str] = []
        above: Versions | None = None
        for same in self._in_order(self._file, theirs_first):
            for number, text in enumerate(_texts(same, marks.get(same, ""), newline)):
                gap = _between(same.sides[0], same.sides[0]) if number else self._gap(above, same)
                lines += [*gap, *text]
            above = same
        base, ours, theirs = (part.gap if part else [] for part in self._file.all_three)
        lines += changed_one(base, ours, theirs)
        return [line if line.endswith(("\n", "\r")) else line + newline for line in lines]

    def _keep(self, same: Versions) -> None:
        """Keep a part with what it stands under, even if one side has removed that."""
        if same in self.kept:
            return
        self.kept.add(same)
        needed = [self._parent(same)]
        if len(same.sides) == 1:
            (part,) = same.sides
            needed += [self._versions[part.lead_in]] if part.lead_in else []
            if part.is_an_entry or part.kind == "block":
                needed += map(self._versions.__getitem__, part.walk())
        for other in filter(None, needed):
            self._keep(other)

    def _parent_of(self, part: Part | None) -> Versions | None:
        return self._versions[part.parent] if part and part.parent else None

    def _parent(self, same: Versions) -> Versions | None:
        if len(same.sides) == 1:
            return self._parent_of(same.sides[0])
        return changed_one(*map(self._parent_of, same.all_three))

    def _in_order(self, parent: Versions, theirs_first: bool) -> Iterator[Versions]:
        base, ours, theirs = (
            [self._versions[child] for child in part.children] if part else [] for part in parent.all_three
        )
        shared = set(ours) & set(theirs)
        was, with_us, with_them = ([same for same in side if same in shared] for side in (base, ours, theirs))
        old = set(was)
        order = with_them if [same for same in with_us if same in old] == was else with_us
        runs = [_runs_after(side, shared) for side in ((theirs, ours) if theirs_first else (ours, theirs))]
        children: list[Versions] = []
        for anchor in (None, *order):
            first, second = sorted((side[anchor] for side in runs), key=self._lateness)
            children += [*filter(None, [anchor]), *first, *second]
        for child in sorted(children, key=_depth):
            if child in self.kept and self._parent(child) is parent:
                yield child
                if any(part.children for part in child.sides):
                    yield from self._in_order(child, theirs_first)

    def _lateness(self, run: Sequence[Versions]) -> tuple[bool, bool]:
        """Order two runs that follow one part: a list goes on unbroken, and an edit stays in its place."""
        kinds = {same.sides[0].kind for same in run if same in self.kept}
        return bool(kinds - {"item", "row", "block"}), bool(run) and run[0] not in self.kept

    def _gap(self, above: Versions | None, same: Versions) -> list[str]:
        """Return the lines between two parts: those of a side on which they are neighbours, if any."""
        base, ours, theirs = (self._own_gap(above, part) for part in same.all_three)
        gaps = [gap for gap in (changed_one(base, ours, theirs), ours, theirs) if gap is not None]
        if gaps or above is None:
            return gaps[0] if gaps else []
        return _between(above.sides[0], same.sides[0], is_hermes=self._has_hermes_entries())

    def _own_gap(self, above: Versions | None, part: Part | None) -> list[str] | None:
        """Return the gap above a part, or above the like ones before it that are dropped."""
        while part and (previous := part.previous and self._versions[part.previous]) is not above:
            is_like = part.previous and part.previous.kind == part.kind and previous not in self.kept
            part = part.previous if is_like else None
        return part.gap if part else None

    def _has_hermes_entries(self) -> bool:
        return any(child.kind == "entry" for file in self._file.sides for child in file.children[-2:])


def _runs_after(
    side: Sequence[Versions], shared: Container[Versions]
) -> dict[Versions | None, list[Versions]]:
    """Group the parts that only one side has by the shared part above them."""
    runs: dict[Versions | None, list[Versions]] = defaultdict(list)
    anchor = None
    for same in side:
        if same in shared:
            anchor = same
        else:
            runs[anchor].append(same)
    return runs


def _depth(same: Versions) -> tuple[bool, int]:
    """Order a section's own text before its subsections, lest it seem to be about one of them."""
    part = same.sides[0]
    return part.kind in ("heading", "end"), -part.level


def _between(above: Part, part: Part, *, is_hermes: bool = False) -> list[str]:
    """Return the lines between two parts that are neighbours on neither side."""
    if part.kind in ("row", "field", "end"):
        return []
    if (is_hermes or part.kind == "entry") and above.kind != "end" and part.kind != "block":
        return ["§"]
    if part.previous and part.previous.kind == above.kind:
        return part.gap
    return [] if part.kind == above.kind == "item" else [""]


def _texts(same: Versions, mark: str, newline: str) -> list[list[str]]:
    """Return a part's lines. If both sides changed it in ways that clash, return those of each."""
    base, ours, theirs = same.all_three
    if not (ours and theirs) or ours.text == theirs.text:
        return [_marked(same.sides[0], same.sides[0].lines, mark)]
    if base and base.text in (ours.text, theirs.text):
        part = theirs if ours.text == base.text else ours
        return [_marked(part, part.lines, mark)]
    if ours.kind == "field":
        return _one_field(ours, theirs)
    if ours.fact is None or theirs.fact is None or (ours.kind == "heading" and ours.name != theirs.name):
        if ours.said == theirs.said:
            return [theirs.lines]
        raise CannotMergeError
    origin = base.text if base else without_reasons(ours.text, theirs.text)
    if origin and (text := merged_wording(origin, ours.text, theirs.text)):
        return [_marked(ours, [line + newline for line in text.split("\n")], mark)]
    for part, other in ((theirs, ours), (ours, theirs)):
        if _says_all_of(part, other):
            return [_marked(part, part.lines, mark)]
    return [_marked(part, part.lines, conflict_mark(ours.fact.id)) for part in (theirs, ours)]


def _says_all_of(part: Part, other: Part) -> bool:
    """Tell whether one version of a fact makes another needless: it retires it, or has all its marks."""
    one, two = part.fact, other.fact
    assert one is not None
    assert two is not None
    if one.status in RETIRED or two.status in RETIRED:
        return one.status in RETIRED
    has_its_marks = one.pinned >= two.pinned and (one.expires, one.status) == (two.expires, two.status)
    says_as_much = one.words == two.words or two.words.startswith("[ ] ")
    return (
        has_its_marks and says_as_much and (part.kind != "row" or one.id != two.id or part.said == other.said)
    )


def _one_field(ours: Part, theirs: Part) -> list[list[str]]:
    """Settle a field of front matter. The later time of writing holds. A second value becomes a comment."""
    if ours.children or theirs.children:
        raise CannotMergeError
    values = {part: part.said.partition(":")[2].strip(" \"'") for part in (ours, theirs)}
    name = field_name(ours.name.strip(" :"))
    is_a_stamp = name.removeprefix("last_").removesuffix("_at") in ("date", *ALIASES["date"])
    if is_a_stamp and all(map(find_date, values.values())):
        return [max(values, key=values.__getitem__).lines]
    if ours.said == theirs.said or name in ("agent", *ALIASES["agent"]):
        return [theirs.lines]
    return [theirs.lines, [f"# {ours.said} {conflict_mark(None)}"]]


def _marked(part: Part, lines: list[str], mark: str) -> list[str]:
    if not mark or mark in lines[-1]:
        return lines
    last = lines[-1].rstrip()
    border = " |" if part.kind == "row" and not last.endswith("|") else ""
    return [*lines[:-1], f"{last}{border} {mark}"]
