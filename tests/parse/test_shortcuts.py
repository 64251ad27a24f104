"""Each shortcut around a slow library is taken, and gives that library's result, on seeded random input."""

import random
from inspect import getmodule
from itertools import product

import pytest
import yaml
from markdown_it.parser_block import ParserBlock
from pathspec import GitIgnoreSpec
from support.fakes import TOKEN
from support.samples import episode

from memtend.cache.pieces import pieces_of
from memtend.cache.reader import CachedReader
from memtend.config.globs import Globs
from memtend.git.snapshot import NO_FILES
from memtend.leaks import plain_text
from memtend.parse.parsed_blocks import parse_blocks
from memtend.parse.plain_blocks import read_plain_blocks
from memtend.parse.strict_yaml import YamlError, load_yaml, parse_yaml
from memtend.reading.content import Reading, read_content
from memtend.reading.scan import scan_file
from memtend.validation.contract import Contract
from memtend.validation.schema import built_in_schema

USUAL_LINES = [
    *(
        "",
        "",
        "",
        "",
        "Text",
        "한글 **a**",
        "**Bold** a",
        "2026-05-02",
        "# Title",
        "## Part ",
        "#tag",
        "- a",
        "* b",
    ),
    *(
        "1. c",
        "2. d",
        "10) e",
        "-   f",
        "---",
        "<!-- a -->",
        "> Quote",
        ">",
        "```\ncode\n\n```",
        "~~~ x\n- a\n~~~",
    ),
    *("| a | b |\n|---|:-:|", "| a |\n| - |\n| 1 | 2 |\n|"),
]
ODD_LINES = [
    *(
        "#",
        "# a #",
        "#\ta",
        "# \u3000a\u3000",
        "####### a",
        "-",
        "- - a",
        "- # a",
        "-     a",
        "-\ta",
        "\ta",
        "* * *",
    ),
    *(
        "===",
        "___",
        "--",
        "a | b",
        "--|--",
        ":-:",
        "|",
        "| a |",
        "|---|",
        "```",
        "````",
        "``` `a`",
        "~~a~~",
        "<rules>",
    ),
    *(
        "<!--",
        "-->",
        "<!-->",
        "<pre>",
        "> - a",
        ">  a",
        "> > a",
        "\u3000",
        " ",
        "[a]: b",
        "٣. a",
        "01. a",
        "- > a",
    ),
]


@pytest.fixture
def calls_of(monkeypatch):
    """Return a function that starts to list the arguments of each call of another."""

    def watch(owner, name):
        calls, original = [], getattr(owner, name)

        def watched(*arguments, **options):
            calls.append(arguments)
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)
        return calls

    return watch


def test_plain_blocks_are_markdown_its(calls_of):
    chance, taken = random.Random(0), []
    for _ in range(12_000):
        lines = []
        for _ in range(chance.randrange(1, 8)):
            indent = " " * chance.choice([0] * 9 + [1, 2, 2, 3, 4, 6])
            chosen = chance.choice(ODD_LINES if chance.random() < 0.12 else USUAL_LINES)
            lines += [indent + line for line in chosen.split("\n")]
        if plain := read_plain_blocks(lines):
            taken.append(lines)
            assert plain == parse_blocks(lines), lines
    assert len(taken) > 3000

    parses = calls_of(ParserBlock, "parse")
    for lines in taken[:300]:
        note = NO_FILES.with_files({"a.md": "\n".join(lines).encode()})
        CachedReader(None).content(note, "a.md", Reading("markdown"))
    assert len(parses) < 10


def test_flat_yaml_is_pyyamls(calls_of):
    def outcome(load, text):
        try:
            return repr(load(text))
        except YamlError as error:
            return error.problem

    chance = random.Random(0)
    pieces = [
        *"ab1 :#-'\"[{,&*!|>%@`.\t\\가\u3000\x85\u2028\ufeff\x7f",
        "true",
        "null",
        "1.5",
        ": ",
        " #",
        "---",
    ]
    parses, taken = calls_of(yaml, "parse"), 0
    for _ in range(8000):
        values = (
            "".join(chance.choices(pieces, k=chance.randrange(4))) for _ in range(chance.randrange(1, 3))
        )
        text = "\n".join(
            f"{chance.choice(['a', 'b-c', '1', '날짜', 'true'])}: {chance.choice('x1 ')}{each}"
            for each in values
        )
        parses.clear()
        ours = outcome(load_yaml, text)
        taken += not parses
        assert ours == outcome(parse_yaml, text), text
    assert taken > 2000

    starts = ["a:", "b:", "a: ", "c: ", "-", "- ", "  - ", "  a: ", "  b:", "   c: ", "  - a: "]
    values = [
        "",
        "",
        "x",
        "1",
        "x y ",
        '"x: y"',
        "''",
        "'it''s'",
        "[]",
        "[x, 1]",
        "[x,]",
        "[x y,null]",
        "[a: b]",
        "x:",
    ]
    taken = 0
    for _ in range(8000):
        text = "\n".join(chance.choice(starts) + chance.choice(values) for _ in range(chance.randrange(1, 4)))
        parses.clear()
        ours = outcome(load_yaml, f"z:\n{text}")
        taken += not parses
        assert ours == outcome(parse_yaml, f"z:\n{text}"), text
    assert taken > 1000


def test_plain_globs_are_pathspecs(calls_of):
    names = ["a", "b.md", "ab", "가"]
    paths = ["/".join(parts) for length in (1, 2, 3) for parts in product(names, repeat=length)]
    steps = ["a", "*", "**", "*.md", "a?", "a*", "가"]
    bodies = ("/".join(parts) for length in (1, 2, 3) for parts in product(steps, repeat=length))
    compiled, taken = calls_of(GitIgnoreSpec, "from_lines"), 0
    for body, start, end in product(bodies, ("", "/"), ("", "/")):
        ours, theirs = Globs([start + body + end]), GitIgnoreSpec.from_lines([start + body + end])
        compiled.clear()
        assert list(filter(ours.matches, paths)) == list(filter(theirs.match_file, paths)), ours.patterns
        taken += not compiled
    assert taken > 1000


ODD_ROWS = [
    *(
        episode(kind="tip"),
        episode(date="2026-02-30"),
        episode(ts="05/02/2026"),
        episode(ref="gone.md"),
        "\n",
    ),
    *(
        episode(f"Key {TOKEN}"),
        episode("a\u202eb"),
        episode(agent=" "),
        episode()[:-1] + episode(),
        '{"a": NaN}\n',
    ),
    *(
        episode().replace("{", '{"kind" : "decision", '),
        episode().replace("{", '{"agent": "b", '),
        '{"a": "}\n{"}\n',
    ),
    *('{\n  "a": 1\n}\n', episode(extra={"a": 1}), episode("비밀번호 " + "é" * 3), '{"a": [1}\n{"b": 2]}\n'),
]


@pytest.mark.parametrize("seed", range(3))
def test_a_log_in_pieces_and_at_one_go_gives_what_it_gives_row_by_row(monkeypatch, calls_of, seed):
    chance = random.Random(seed)
    rows = [episode(f"사실 {number}") for number in range(6000)]
    for row in ODD_ROWS:
        rows.insert(chance.randrange(len(rows)), row)
    content = "".join(rows).replace("\n", "\r\n" if seed else "\n").encode()
    snapshot = NO_FILES.with_files({"a.jsonl": content})
    reading = Reading("jsonl", (Contract("row", built_in_schema("episode"), ("agent",)),))
    facts = CachedReader(None)
    scans = calls_of(getmodule(CachedReader), "scan_file")
    row_by_row = calls_of(getmodule(read_content), "read_jsonl")
    scan, quick = facts.scan(snapshot, "a.jsonl"), facts.content(snapshot, "a.jsonl", reading)
    assert [piece for piece, _ in scans] == pieces_of(content)
    assert 0 < sum(len(text.lines) for (text,) in row_by_row) < len(rows) * 0.75
    assert (len(pieces_of(content)) > 20, scan) == (True, scan_file(content, "jsonl"))
    monkeypatch.setattr("memtend.reading.content.flat_rows", lambda _: None)
    assert quick == read_content(facts.text(snapshot, "a.jsonl"), reading)
    assert all([scan.credentials, scan.unseen, quick.flaws, quick.references, quick.breaches])


@pytest.mark.parametrize(
    ("start", "rows_above", "sign"),
    [("", 10, "transcript"), ("", 60, "transcript"), ("", 70, ""), ("", 80, ""), ("\n", 40, "")],
)
def test_a_log_in_pieces_is_taken_for_a_transcript_when_the_whole_is(calls_of, start, rows_above, sign):
    filler = f'{{"text": "{"x" * 987}"}}\n'
    content = f'{start}{filler * rows_above}{{"parentUuid": null, "sessionId": "a"}}\n{filler * 99}'.encode()
    scans = calls_of(getmodule(CachedReader), "scan_file")
    in_pieces = CachedReader(None).scan(NO_FILES.with_files({"a.jsonl": content}), "a.jsonl")
    assert len(scans) > 1
    assert in_pieces.sign == scan_file(content, "jsonl").sign == sign


def test_escapes_undone_at_one_go_are_those_undone_one_by_one(monkeypatch, calls_of):
    parts = ["\\", "\\", '"', "u", "ud55c", "ud83d", "ude00", "uff1a", "n", "b", "_", "/", "\n", "a"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(parts, k=chance.randrange(1, 9))) for _ in range(20_000)]
    one_by_one, at_one_go, taken = calls_of(plain_text, "_undone"), [], 0
    for text in texts:
        one_by_one.clear()
        at_one_go.append(plain_text.PlainText(text).content)
        taken += at_one_go[-1] != text and not one_by_one
    assert taken > 3000
    assert sum("\\" in each and bool(plain_text._as_one_json_string(each)) for each in texts) > 1000
    monkeypatch.setattr(plain_text, "_as_one_json_string", lambda _: None)
    assert at_one_go == [plain_text.PlainText(each).content for each in texts]
