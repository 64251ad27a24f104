"""The items, rows, paragraphs and sections that a note has twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from memtend.model.regex import regex
from memtend.parse.core_block import core_block_lines
from memtend.parse.dates import find_date
from memtend.parse.entry_words import unsigned_words
from memtend.parse.fields import Aliases, labels
from memtend.parse.inline import STRIKE_MARK
from memtend.parse.markdown import Markdown
from memtend.parse.markdown_entries import MarkdownEntries
from memtend.parse.outline import Titles
from memtend.parse.repeats import Repeat
from memtend.parse.terms import terms_of

_BULLET = regex(r"^\s*[-+*]\s+")
_NESTED_ITEM = regex(r"\n(?=\s*(?:[-+*]|\d+[.)])\s)")
_TO_FILL_IN = regex(r"<[^<>]*>|\[[^\[\]]*\](?!\()|\{[^{}]*\}")
_TERMS_IN_A_LIST = 2
_TERMS_IN_A_SECTION = 4
_TERMS_ELSEWHERE = 4
_SHARE_OF_A_SECTION = 0.9
_MOST_STRAY_COPIES = 5
CAN_RECUR = regex(r"[¥￥₩$€£] ?\d|\d ?[원円元]|\d:\d\d")
"""Two purchases, or two events of one minute, can look alike."""


_Kind = Literal["heading", "header", "matter", "code", "listed", "paragraph"]


class _Passage(NamedTuple):
    line: int
    last_line: int
    kind: _Kind
    text: str
    titles: Titles
    """A heading's own is the last."""
    section: int
    group: int
    """The line at which its list or table starts, or for other passages the section."""
    unsigned: str = ""


def repeated_passages(note: Markdown, aliases: Aliases) -> Iterator[Repeat]:
    passages = list(_passages(note, aliases))
    copies = _in_a_repeated_section(passages)
    copies |= _in_one_list([each for each in passages if each not in copies])
    frames = _emptied_frames(passages, copies)
    for is_copy, group in groupby(
        passages, lambda each: each in copies or each.kind in ("heading", "header")
    ):
        run = list(group)
        if is_copy and (said := [each for each in run if each in copies]):
            going = [each for each in run if each in copies or each in frames]
            facts = sum(each.kind in ("listed", "paragraph") for each in said)
            yield Repeat(going[0].line, copies[said[0]].line, facts or 1, _spans(going, passages))
    yield from _said_again([each for each in passages if each not in copies])


def _passages(note: Markdown, aliases: Aliases) -> Iterator[_Passage]:
    text, blocks, matter, cutter = (
        note.text,
        note.blocks,
        note.front_matter,
        MarkdownEntries(note, aliases, None),
    )
    if "§" in text.lines:
        for each in cutter.statements():
            first = each.line - (text.lines[each.line - 2 : each.line - 1] == ["§"])
            said, unsigned = _unwrapped(each.text), unsigned_words(each, aliases)
            yield _Passage(first, each.last_line, "listed", said, (), 0, 0, unsigned)
        return
    kinds: dict[int, _Kind] = {
        **{each.first: "code" for each in blocks.code},
        **{each.first: "listed" for each in blocks.items},
        **{row: "listed" for each in blocks.tables for row in each.rows},
        **{each.header: "header" for each in blocks.tables},
    }
    headings, apart = {each.line: each for each in blocks.headings}, set(core_block_lines(text))
    titles: Titles = ()
    section = group = 0
    # When a note is appended to itself, Markdown takes its second front matter for a rule and a heading.
    fields = f"{text.span(matter.first, matter.last)}\n" if matter.last else "\0"
    again = [text.place(each.start())[0] for each in re.finditer(re.escape(fields), text.content)]
    spans = {first: first + matter.last - matter.first for first in again}
    apart.update(line for first, last in spans.items() for line in range(first, last + 1))
    for each in cutter.passages():
        while spans and min(spans) <= each.line:
            yield _Passage(min(spans), spans.pop(min(spans)), "matter", fields, (), -1, -1)
            titles, section, group = (), each.line, 0
        if each.line in apart:
            continue
        # A procedure can have the same step twice, under two numbers.
        said = each.text if kinds.get(each.line) == "code" else _unwrapped(_BULLET.sub("", each.text))
        if heading := headings.get(each.line):
            titles = (
                *(title for title in titles if title[0] < heading.level),
                (heading.level, heading.title),
            )
            section, group = each.line, 0
            yield _Passage(each.line, each.last_line, "heading", said, titles, section, section)
            continue
        kind = kinds.get(each.line, "paragraph")
        group = each.line if kind == "header" else group or each.line if kind == "listed" else 0
        unsigned = unsigned_words(each, aliases)
        yield _Passage(each.line, each.last_line, kind, said, titles, section, group or section, unsigned)


def _unwrapped(text: str) -> str:
    """Collapse white space, except where it has a meaning: in fenced code, and before a nested item."""
    if "```" in text or "~~~" in text:
        return text
    items = _NESTED_ITEM.split(text)
    return "\n".join(each.removesuffix(each.lstrip()) + " ".join(each.split()) for each in items)


def _in_one_list(passages: list[_Passage]) -> dict[_Passage, _Passage]:
    """Outside a list, only a paragraph that follows itself is surely no refrain."""
    first: dict[tuple[int, str], _Passage] = {}
    copies = {}
    for above, each in zip([None, *passages], passages, strict=False):
        original = first.setdefault((each.group, each.text), each)
        is_beside = each.kind in ("listed", "matter") or (
            each.kind == "paragraph" and above and above.text == each.text
        )
        if (
            original is not each
            and is_beside
            and len(terms_of(_TO_FILL_IN.sub("", each.text))) >= _TERMS_IN_A_LIST
        ):
            copies[each] = original
    runs = [list(group) for is_copy, group in groupby(passages, copies.__contains__) if is_copy]
    strays = [run for run in runs if len(run) < 3 and run[0].kind != "matter"]
    # Where copies turn up all along, the note lists things of which there are several.
    is_a_listing = len(strays) > _MOST_STRAY_COPIES
    labelled = Counter((each.group, _label(each)) for each in passages if copies and _label(each))
    for each in (each for run in strays for each in run):
        if (
            is_a_listing
            or labelled[each.group, _label(each)] > 2
            or (CAN_RECUR.search(each.text) and find_date(each.text))
        ):
            del copies[each]
    return copies


def _label(passage: _Passage) -> str:
    return next((name for name, _ in labels(passage.text.partition("(")[0])), "")


def _in_a_repeated_section(passages: list[_Passage]) -> dict[_Passage, _Passage]:
    """Sections of one name can share a line or two of their form. A copy shares most of what it says."""
    earlier: dict[Titles, list[dict[tuple[str, str], _Passage]]] = defaultdict(list)
    copies: dict[_Passage, _Passage] = {}
    for _, group in groupby((each for each in passages if each.kind != "matter"), lambda each: each.section):
        body = [each for each in group if each.kind != "heading"]
        for part in _halves(body) if body else ():
            lead_ins = _lead_ins(part)
            keys = {each: (lead.text if lead else "", each.text) for each, lead in lead_ins.items()}
            for known in earlier[part[0].titles][-20:]:
                shared = {each: known[key] for each, key in keys.items() if key in known}
                is_most = len(shared) >= min(len(keys), len(known)) * _SHARE_OF_A_SECTION
                is_all = len(shared) >= min(len(keys), len(known))
                said = " ".join(_TO_FILL_IN.sub("", each.text) for each in shared if _says_something(each))
                if is_most and (is_all or len(shared) > 2) and len(terms_of(said)) >= _TERMS_IN_A_SECTION:
                    copies |= shared
            for lead in (lead for each, lead in lead_ins.items() if lead and each not in copies):
                copies.pop(lead, None)
            earlier[part[0].titles].append({key: each for each, key in keys.items()})
    return copies


def _lead_ins(part: list[_Passage]) -> dict[_Passage, _Passage | None]:
    """Map each item, row and block of code to the paragraph or the table's header that it stands under."""
    lead_ins: dict[_Passage, _Passage | None] = {}
    above = None
    for each in part:
        if each.kind != "header":
            lead_ins[each] = None if each.kind == "paragraph" else above
        above = each if each.kind in ("paragraph", "header") else above
    return lead_ins


def _says_something(passage: _Passage) -> bool:
    """A tool's output can be the same twice, and so can the words that lead up to it."""
    return passage.kind != "code" and not passage.text.rstrip("*").endswith((":", "："))


def _halves(body: list[_Passage]) -> list[list[_Passage]]:
    """Cut a section where its own opening comes again, as when text with no heading is appended twice."""
    again = (
        n
        for n, each in enumerate(body)
        if n > 1 and [one.text for one in body[n : n + 2]] == [body[0].text, body[1].text]
    )
    start = next(again, None)
    return [body] if start is None else [body[:start], body[start:]]


def _emptied_frames(passages: list[_Passage], copies: dict[_Passage, _Passage]) -> set[_Passage]:
    """Return the repeated headings and table headers without which every passage keeps its own."""
    seen: set[tuple[Titles, str]] = set()
    emptied: set[_Passage] = set()
    waiting: list[_Passage] = []
    standing: Titles = ()
    for each in passages:
        is_frame = each.kind in ("heading", "header")
        if is_frame and (each.titles, each.text) in seen:
            waiting.append(each)
        elif each not in copies:
            outer = each.titles[:-1] if each.kind == "heading" else each.titles
            is_in_place = standing == outer or (each.kind == "heading" and standing[: len(outer)] == outer)
            needed = (
                one
                for one in waiting
                if one.kind == "heading" and not is_in_place and outer[: len(one.titles)] == one.titles
            )
            emptied |= (
                set(waiting)
                - set(needed)
                - {one for one in waiting if one.kind == "header" and one.group == each.group}
            )
            waiting, standing = [], each.titles
        seen.update([(each.titles, each.text)] * is_frame)
    return emptied | set(waiting)


def _spans(going: list[_Passage], passages: list[_Passage]) -> list[tuple[int, int]]:
    gone = set(going)
    within = (each for each in passages if going[0].line <= each.line <= going[-1].line)
    runs = (list(group) for is_gone, group in groupby(within, gone.__contains__) if is_gone)
    return [(run[0].line, run[-1].last_line) for run in runs]


def _said_again(passages: list[_Passage]) -> Iterator[Repeat]:
    """Find a fact with another signature, or under another heading. Which one stays is a choice."""
    by_words = defaultdict(list)
    for each in passages:
        if each.kind in ("listed", "paragraph") and not STRIKE_MARK.search(each.text):
            by_words[each.unsigned].append(each)
    # What comes three times is a form, and so is what two sections share in more than one line.
    pairs = [each for each in by_words.values() if len(each) == 2]
    repeated = Counter(each.section for same in by_words.values() if len(same) > 1 for each in same)
    for first, second in pairs:
        terms = len(terms_of(first.unsigned))
        if first.group == second.group and first.kind == "listed":
            is_twice = terms >= _TERMS_IN_A_LIST + 1 and first.text != second.text
        else:
            days = {find_date(" ".join(title for _, title in each.titles)) for each in (first, second)}
            is_twice = (
                terms >= _TERMS_ELSEWHERE
                and len(days) == 1
                and all(
                    _stands_alone(each) and repeated[each.section] <= 1 + (first.section == second.section)
                    for each in (first, second)
                )
            )
        if is_twice:
            yield Repeat(second.line, first.line, 1, ())


def _stands_alone(passage: _Passage) -> bool:
    """A label's value, a step, and what stands deep in an outline are about what is above them."""
    is_near_the_top = all(level <= 2 for level, _ in passage.titles)
    is_a_sentence = re.match(r"\w", passage.text) and not re.search(
        r"[:：]|^http", passage.text.partition(" (")[0]
    )
    return passage.kind == "listed" and is_near_the_top and bool(is_a_sentence)
