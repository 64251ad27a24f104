"""On seeded random input, what memtend reads in its own way agrees with an independent reading."""

import random
from itertools import product

import pytest
from markdown_it import MarkdownIt
from pathspec import GitIgnoreSpec
from support.fakes import TOKEN
from support.samples import episode

from memtend.config.globs import Globs
from memtend.git.snapshot import NO_FILES
from memtend.leaks import plain_text
from memtend.parse.block_parser import parse_blocks
from memtend.reading.pieces import pieces_of
from memtend.reading.reader import Reader
from memtend.reading.scan import scan_file

LINES = [
    "", "", "", "Text", "한글 **a**", "# Title", "## 부분 ##", "#tag", "- a", "* b", "1. c", "10) e", "- - a",
    "---", "===", "<!-- a -->", "> Quote", "> - a", "```\ncode\n\n```", "~~~ x\n- a\n~~~",
    "[a]: b", "\u3000a",
]  # fmt: skip


def test_blocks_are_those_of_markdown_it():
    chance, parser = random.Random(0), MarkdownIt("commonmark").disable("reference")
    for _ in range(1500):
        indented = ((" " * chance.choice([0] * 9 + [1, 2, 3]), each) for each in chance.choices(LINES, k=6))
        lines = [indent + line for indent, block in indented for line in block.split("\n")]
        tokens, blocks = parser.parse("\n".join(lines)), parse_blocks(lines)
        starts = {
            kind: [each.map[0] + 1 for each in tokens if each.type == kind]
            for kind in ("heading_open", "inline")
        }
        assert [each.line for each in blocks.headings] == starts["heading_open"], lines
        assert [each.first for each in blocks.prose if "<!--" not in lines[each.first - 1]] == starts[
            "inline"
        ], lines


@pytest.mark.parametrize(
    ("text", "prose", "code"),
    [
        ("<rules>\n- a\n- b\n</rules>", [(1, 1), (2, 2), (3, 3), (4, 4)], []),
        ("<rules>\n\n    Indented\n\n</rules>\n\n    code", [(1, 1), (3, 3), (5, 5)], [(7, 7)]),
        ("<div>a\n# b", [(1, 1), (2, 2)], []),
        ("<pre>\na\n</pre>\nb", [(4, 4)], [(1, 3)]),
        ("| a |\n|---|\n| 1 |\n\n| 2 |\n| 3 |", [(1, 1), (3, 3), (5, 5), (6, 6)], []),
    ],
)
def test_tags_and_stray_rows_are_read_as_they_were_meant(text, prose, code):
    assert parse_blocks(text.split("\n"))[:2] == (prose, code)


def test_globs_are_those_of_pathspec():
    names = ["a", "b.md", "ab", "가"]
    paths = ["/".join(parts) for length in (1, 2, 3) for parts in product(names, repeat=length)]
    steps = ["a", "*", "**", "*.md", "a?", "a**b", "[!a]*", "[a-c]", "가"]
    bodies = ["/".join(parts) for length in (1, 2) for parts in product(steps, repeat=length)]
    for body, start, end, more in product(bodies, ("", "/"), ("", "/", "/a"), ([], ["!*.md"])):
        patterns = [start + body + end, *([] if (body + end).endswith("**/") else more)]
        theirs = GitIgnoreSpec.from_lines(patterns, backend="simple")
        assert list(filter(Globs(patterns).matches, paths)) == list(filter(theirs.match_file, paths)), (
            patterns
        )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_log_searched_in_pieces_gives_what_it_gives_whole(line_end):
    chance, rows = random.Random(0), [episode(f"사실 {number}") for number in range(2000)]
    for row in (
        episode(f"Key {TOKEN}"),
        episode("a\u202eb"),
        "\n",
        episode()[:-1] + episode(),
        '{\n"a": 1\n}\n',
    ):
        rows.insert(chance.randrange(len(rows)), row)
    content = "".join(rows).replace("\n", line_end).encode()
    scan = Reader(None).scan(NO_FILES.with_files({"a.jsonl": content}), "a.jsonl")
    assert (len(pieces_of(content)) > 5, scan) == (True, scan_file(content, "jsonl"))
    assert all([scan.credentials, scan.unseen])


@pytest.mark.parametrize(
    ("start", "rows_above", "sign"),
    [("", 10, "transcript"), ("", 60, "transcript"), ("", 70, ""), ("", 80, ""), ("\n", 40, "")],
)
def test_a_log_in_pieces_is_taken_for_a_transcript_when_the_whole_is(start, rows_above, sign):
    filler = f'{{"text": "{"x" * 987}"}}\n'
    content = f'{start}{filler * rows_above}{{"parentUuid": null, "sessionId": "a"}}\n{filler * 99}'.encode()
    in_pieces = Reader(None).scan(NO_FILES.with_files({"a.jsonl": content}), "a.jsonl")
    assert len(pieces_of(content)) > 1
    assert in_pieces.sign == scan_file(content, "jsonl").sign == sign


def test_escapes_undone_at_one_go_are_those_undone_one_by_one(monkeypatch):
    parts = ["\\", "\\", '"', "u", "ud55c", "ud83d", "ude00", "uff1a", "n", "b", "_", "/", "\n", "a"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(parts, k=chance.randrange(1, 9))) for _ in range(5000)]
    at_one_go = [plain_text.PlainText(text).content for text in texts]
    assert sum("\\" in each and bool(plain_text._as_one_json_string(each)) for each in texts) > 200
    monkeypatch.setattr(plain_text, "_as_one_json_string", lambda _: None)
    assert at_one_go == [plain_text.PlainText(each).content for each in texts]
