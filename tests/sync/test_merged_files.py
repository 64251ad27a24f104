"""One file, changed on two sides. Each case gives the base, our side, theirs, and the merge."""

import random
import re

import pytest
from support.logs import FORMATS, SECTIONS
from support.samples import needs_git

from memtend.api import Memory
from memtend.edit.merging.files import Contents, merged_file
from memtend.edit.merging.joining import CannotMergeError

pytestmark = needs_git

SIGNED = " (agent: claude, date: 2026-05-02)"
GYM = f"- The gym opens at 6{SIGNED}\n"
TABLE = "| Host | Port |\n|---|---|\n"
CORE = "<!-- core-memory: start. -->\n{}<!-- core-memory: end -->\n\n# Rules\n"
CASES = {
    "both add to a list": (
        "# A\n\n- a\n",
        "# A\n\n- a\n- b\n",
        "# A\n\n- a\n- c\n",
        "# A\n\n- a\n- c\n- b\n",
    ),
    "both fill an empty section": (
        "## A\n\n## B\n",
        "## A\n\n- b\n\n## B\n",
        "## A\n\n- c\n\n## B\n",
        "## A\n\n- c\n- b\n\n## B\n",
    ),
    "a spaced list stays spaced": (
        "- a\n\n- b\n",
        "- a\n\n- b\n\n- c\n",
        "- a\n\n- b\n\n- d\n",
        "- a\n\n- b\n\n- d\n\n- c\n",
    ),
    "both add paragraphs": ("One.\n", "One.\n\nTwo.\n", "One.\n\nThree.\n", "One.\n\nThree.\n\nTwo.\n"),
    "the same fact, far apart": (
        "- a\n- b\n- c\n- d\n",
        "- x\n- a\n- b\n- c\n- d\n",
        "- a\n- b\n- c\n- d\n- x\n",
        "- a\n- b\n- c\n- d\n- x\n",
    ),
    "the same words by two agents": (
        "# A\n",
        "# A\n- x (agent: codex)\n",
        f"# A\n- x{SIGNED}\n",
        f"# A\n- x{SIGNED}\n",
    ),
    "both bring a fact, struck for two reasons": (
        "# A\n",
        "# A\n- ~~x~~ (retracted: wrong)\n",
        "# A\n- ~~x~~ (superseded: old)\n",
        "# A\n- ~~x~~ (retracted: wrong) (superseded: old)\n",
    ),
    "near equals are two facts": (
        "# A\n",
        "# A\n- 12 pills\n",
        "# A\n- 1~2 pills\n",
        "# A\n- 1~2 pills\n- 12 pills\n",
    ),
    "the same words under two headings": (
        "# A\n",
        "# A\n\n## Alice\n- Likes jazz\n",
        "# A\n\n## Bob\n- Likes jazz\n",
        "# A\n\n## Bob\n- Likes jazz\n\n## Alice\n- Likes jazz\n",
    ),
    "both start one section": (
        "# A\n",
        "# A\n\n## B\n- x\n",
        "# A\n\n## B\n- y\n",
        "# A\n\n## B\n- y\n- x\n",
    ),
    "a fact does not slip under a new heading": (
        "## Alice\n- a\n",
        "## Alice\n- a\n- b\n",
        "## Alice\n- a\n\n## Bob\n- c\n",
        "## Alice\n- a\n- b\n\n## Bob\n- c\n",
    ),
    "nor under a new lead-in": (
        "- a\n",
        "- a\n- Push often\n",
        "- a\n\nNever do these:\n- Delete\n",
        "- a\n- Push often\n\nNever do these:\n- Delete\n",
    ),
    "a nested item stays with its own": ("- a\n", "- a\n  - x\n", "- a\n- b\n", "- a\n  - x\n- b\n"),
    "rows": (
        f"{TABLE}| a | 1 |\n",
        f"{TABLE}| a | 1 |\n| b | 2 |\n",
        f"{TABLE}| a | 1 |\n| c | 3 |\n",
        f"{TABLE}| a | 1 |\n| c | 3 |\n| b | 2 |\n",
    ),
    "Hermes": ("One\n", "One\n§\nTwo\nlines\n", "One\n§\nThree\n", "One\n§\nThree\n§\nTwo\nlines\n"),
    "Hermes, with a removal": ("A\n§\nB\n§\nC", "B\n§\nC\n§\nD", "A\n§\nB\n§\nE", "B\n§\nE\n§\nD\n"),
    "equal rules and code stay with their texts": (
        "# A\n",
        "# A\n\nOne.\n\n```\nls\n```\n\n***\n",
        "# A\n\nTwo.\n\n```\nls\n```\n\n***\n",
        "# A\n\nTwo.\n\n```\nls\n```\n\n***\n\nOne.\n\n```\nls\n```\n\n***\n",
    ),
    "a removal stands": ("- a\n- b\n", "- a\n", "- a\n- b\n- c\n", "- a\n- c\n"),
    "neighbours are edited": ("- a 1\n- b 1\n", "- a 2\n- b 1\n", "- a 1\n- b 2\n", "- a 2\n- b 2\n"),
    "a strike beside an addition": ("- a\n", "- ~~a~~ (wrong)\n", "- a\n- b\n", "- ~~a~~ (wrong)\n- b\n"),
    "two strikes keep both reasons": (
        "- old words\n",
        "- ~~old words~~ (one)\n",
        "- ~~old words~~ (two)\n",
        "- ~~old words~~ (one) (two)\n",
    ),
    "a pin and a strike": (
        "- old words\n",
        "- old words (pinned: true)\n",
        "- ~~old words~~ (no)\n",
        "- ~~old words (pinned: true)~~ (no)\n",
    ),
    "a re-wrap and a strike": (
        "- old words\n",
        "- old\n  words\n",
        "- ~~old words~~ (no)\n",
        "- ~~old\n  words~~ (no)\n",
    ),
    "a strike follows a move": (
        f"## A\n{GYM}## B\n- b\n",
        f"## A\n## B\n- b\n{GYM}",
        f"## A\n- ~~{GYM[2:-1]}~~ (no)\n## B\n- b\n",
        f"## A\n## B\n- b\n- ~~{GYM[2:-1]}~~ (no)\n",
    ),
    "an addition follows a renamed heading": (
        "## A\n- a\n",
        "## B\n- a\n- b\n",
        "## A\n- a\n- c\n",
        "## B\n- a\n- c\n- b\n",
    ),
    "a removed section returns for a new fact": (
        "# T\n## A\n- a\n",
        "# T\n",
        "# T\n## A\n- a\n- b\n",
        "# T\n## A\n- b\n",
    ),
    "so does a lead-in": (
        "Never:\n- a\n",
        "",
        "Never:\n- a\n- b\n",
        "Never: <!-- conflict: changed elsewhere -->\n- b\n",
    ),
    "and a deleted note's front matter": (
        "---\nagent: codex\n---\n# A\n- a\n",
        "",
        "---\nagent: codex\n---\n# A\n- a\n- b\n",
        "---\nagent: codex\n---\n# A\n- b\n",
    ),
    "both make the note": (
        "",
        "---\nagent: codex\ndate: 2026-05-03\n---\n# A\n\n- b\n",
        "---\nagent: claude\ndate: 2026-05-02\n---\n# A\n\n- c\n",
        "---\nagent: claude\ndate: 2026-05-03\n---\n# A\n\n- c\n- b\n",
    ),
    "front matter by its keys": (
        "---\ntags:\n- a\n---\nText.\n",
        "---\ntags:\n- a\n- b\nname: x\n---\nText.\n",
        "---\ntags:\n- a\n- c\ntype: y\n---\nText.\n",
        "---\ntags:\n- a\n- c\n- b\ntype: y\nname: x\n---\nText.\n",
    ),
    "both start core memory": (
        "# Rules\n",
        CORE.format("- b\n"),
        CORE.format("- c\n"),
        CORE.format("- c\n- b\n"),
    ),
    "one has ticked what both added": ("", "- [x] a\n", "- [ ] a\n", "- [x] a\n"),
    "no last line break": ("- a", "- a\n- b", "- a\n- c", "- a\n- c\n- b\n"),
}


@pytest.fixture
def merge(repo):
    repo.commit()

    def merged(base, ours, theirs, path="note.md", config=None):
        with Memory(repo.write(config or {}).root).checker() as checker:
            contents = Contents(*(text.encode() for text in (base, ours, theirs)))
            return merged_file(checker.worktree(), path, contents).decode()

    return merged


def test_what_a_merge_keeps(merge):
    assert {name: merge(*case[:3]) for name, case in CASES.items()} == {
        name: case[3] for name, case in CASES.items()
    }


def test_the_bom_and_the_line_ends_stay(merge):
    def on_windows(text):
        return "\ufeff" * bool(text) + text.replace("\n", "\r\n")

    for name, (base, ours, theirs, expected) in CASES.items():
        assert merge(*map(on_windows, (base, ours, theirs))) == on_windows(expected) or "\n" not in base, name
    assert merge("- a\n", on_windows("- a\n- b\n"), "- a\n- c\n") == on_windows("- a\n- c\n- b\n")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "named"),
    [
        (GYM, GYM.replace("6 ", "7 ", 1), GYM.replace("6 ", "8 ", 1), ["at 7", "at 8"]),
        ("- Rent: 100\n", "- Rent: 120\n", "- Rent: 130\n", ["120", "130"]),
        (f"{TABLE}| db | 1 |\n", f"{TABLE}| db | 2 |\n", f"{TABLE}| db | 3 |\n", ["db · 2", "db · 3"]),
        ("A b\nc d\ne f\ng h.\n", "X b\nc d\ne f\ng h.\n", "A b\nc d\ne f\ng Y.\n", ["X b c", "g Y."]),
        (f"- a\n{GYM}", "- a\n", f"- a\n{GYM.replace('6 ', '8 ', 1)}", ["at 8"]),
        (GYM, f"- ~~{GYM[2:-1]}~~ (shut)\n", GYM.replace("6 ", "8 ", 1), ["at 8"]),
    ],
)
def test_rival_edits_are_kept_and_named_until_one_is_retracted(repo, merge, base, ours, theirs, named):
    repo.write({"note.md": merge(base, ours, theirs)})
    facts = [fact for fact in Memory(repo.root).facts() if any(words in fact.words for words in named)]
    assert (len(facts), any("conflict" in fact.text for fact in facts)) == (len(named), False)
    assert repo.check().brief == []
    (due,) = (finding for finding in repo.due("2026-06-01") if finding.rule == "conflicting-facts")
    assert all(words in due.message for words in named)
    Memory(repo.root).retract(facts[0].place, reason="The other holds")
    assert "conflicting-facts" not in {finding.rule for finding in repo.due("2026-06-01")}


def test_two_values_of_a_field_are_both_kept_and_named(repo, merge):
    merged = merge(*(f"---\ndue: 2026-05-0{day}\n---\nText.\n" for day in (1, 2, 3)))
    assert ("\ndue: 2026-05-03\n" in merged, "\n# due: 2026-05-02" in merged) == (True, True)
    due = repo.write({"note.md": merged}).due("2026-06-01")
    assert [each.line for each in due if each.rule == "conflicting-facts"] == [3]


@pytest.mark.parametrize("log", FORMATS, ids=lambda log: log.name)
def test_logs_keep_whole_entries_once(merge, log):
    def merged(*sides):
        return merge(*(log.of(*side) for side in sides), log.path, log.config())

    assert merged(["A"], ["A", "B", "D"], ["A", "C", "D"]).count("D") == 1
    assert merged(["A"], ["A", "B"], ["A", "C"]) == log.of("A", "C", "B")
    assert merged(["A", "B"], ["B", "C"], ["D"]) in (log.of("C", "D"), log.of("D", "C"))


def test_a_section_that_one_side_rotated_and_the_other_closed_stays_whole(merge):
    was, closed = (SECTIONS.head + SECTIONS.line("A", status=status) for status in ("open", "done"))
    assert merge(was, SECTIONS.head, closed, "log.md", SECTIONS.config()) == closed


def test_a_page_of_state_takes_additions_but_not_two_rewrites(merge):
    assert merge("- a\n", "- a\n- b\n", "- a\n- c\n", "HANDOFF.md") == "- a\n- c\n- b\n"
    with pytest.raises(CannotMergeError):
        merge("Doing A.\n", "Doing B.\n", "Doing C.\n", "HANDOFF.md")


@pytest.mark.parametrize(
    ("path", "base", "ours", "theirs"),
    [
        ("note.md", "## A\n- a\n", "## B\n- a\n", "## C\n- a\n"),
        ("note.md", "- a\n", "- a\n- b\n", "- a\n\0"),
        ("log.jsonl", "", '{\n"a": 1\n}\n', '{\n"b": 2\n}\n'),
    ],
)
def test_what_cannot_be_proved_is_not_merged(merge, path, base, ours, theirs):
    with pytest.raises(CannotMergeError):
        merge(base, ours, theirs, path)


def test_random_edits_lose_double_and_revive_nothing(merge):
    shapes = (
        "- {}",
        "- {}",
        "  - {}",
        "\n{}.\n",
        "\n## {}\n",
        "\n### {}\n",
        "\n{}:\n- {}x",
        "\n```\n{}\n```\n",
    )
    settled = 0
    for seed in range(60):
        chance, names = random.Random(seed), (f"mk{number}z" for number in range(999))

        def part(chance=chance, names=names):
            return chance.choice(shapes).replace("{}", next(names))

        base = ["# Title\n", "- first", *(part() for _ in range(6))]
        sides = [list(base), list(base)]
        for side in (*sides, *sides, *sides):
            index, deed = chance.randrange(2, len(side)), chance.random()
            if deed < 0.6:
                side.insert(chance.choice([index, len(side)]), part())
            elif deed < 0.8:
                del side[index]
            else:
                side[index] = re.sub(r"^- (mk\d+z)$", r"- ~~\1~~ (wrong)", side[index])
        texts = ["\n".join([*side, ""]) for side in (base, *sides)]
        try:
            merged = merge(*texts)
        except CannotMergeError:
            continue
        settled += 1
        was, ours, theirs = (set(re.findall(r"mk\d+zx?", text)) for text in texts)
        found = re.findall(r"mk\d+zx?", merged)
        # A heading or code is no fact. Where both sides gave it another place, it stands in both.
        facts = re.findall(r"mk\d+zx?", re.sub(r"(?m)^#.*|```\n.*\n```", "", merged))
        assert len(facts) == len(set(facts)), seed
        assert (ours & theirs) | ((ours | theirs) - was) <= set(found) <= ours | theirs, seed
        assert all(struck in merged for struck in re.findall(r"~~\w+~~", "".join(texts[1:]))), seed
    assert settled >= 50
