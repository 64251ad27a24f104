"""Whatever the text, the readers finish, stay within it, and take no notice of how it was saved."""

import random

import pytest
from support.fakes import TOKEN
from support.samples import as_windows_saves, episode

from memtend.config.globs import Globs
from memtend.config.settings import Catalog, Collection, Config
from memtend.git.snapshot import NO_FILES
from memtend.parse.markdown import Markdown
from memtend.parse.text import Text
from memtend.parse.topic_map import bundles_in, topics_in
from memtend.reading.reader import Reader
from memtend.repo.collections import breaches_in
from memtend.validation.schema import built_in_schema

PIECES = [
    *(
        "\n",
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "# ",
        "## ",
        "- ",
        "1. ",
        "> ",
        "|",
        "|---|---|",
        "---",
        "```",
        "`",
        "~~",
    ),
    *(
        "[",
        "]",
        "(",
        ")",
        "[[",
        "]]",
        "<!--",
        "-->",
        "<a>",
        "</a>",
        "\\",
        "{",
        "}",
        '"',
        ":",
        ",",
        "@",
        "#",
        "→ ",
    ),
    *(
        "a.md",
        "b/c.md",
        "agent: ",
        "date: ",
        "ref: ",
        "2026-02-30",
        "2026년 5월 2일",
        "필수",
        "記録",
        "\u202e",
        "\u2028",
    ),
    *(f" {TOKEN} ", episode(), "<<<<<<< a\n", "<!-- memtend: disable-next-line a -- b -->"),
]


def read(text, path, shape):
    snapshot, reader = NO_FILES.with_files({path: text.encode()}), Reader(None)
    collection = Collection("all", Globs([path]), shape, built_in_schema("task"), ("agent", "date"))
    document = reader.document(snapshot, path, is_in_a_collection=True)
    breaches = breaches_in(Config(catalog=Catalog((collection,))), path, document)
    return reader.scan(snapshot, path), [
        *document.flaws,
        *document.references,
        *breaches,
        *document.directives,
    ]


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        *(("a.md", shape) for shape in ("file", "section", "item", "row")),
        ("a.jsonl", "row"),
        ("a.json", "file"),
    ],
)
def test_random_text(path, shape):
    chance = random.Random(f"{path} {shape}")
    for _ in range(80):
        text = "".join(chance.choices(PIECES, k=chance.randrange(40)))
        scan, content = read(text, path, shape)
        placed = [*scan.credentials, *scan.unseen, *content]
        assert all(1 <= each.line <= text.count("\n") + 1 for each in placed), text
        assert TOKEN not in repr((scan, content)), text
        assert read(as_windows_saves(text), path, shape) == (scan, content), text
        note = Markdown(Text(text))
        assert all(each.line <= text.count("\n") + 1 for each in (*topics_in(note), *bundles_in(note))), text
