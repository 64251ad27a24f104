"""memtend finds links with a scanner of its own, which knows columns. A real parser must agree with it."""

import random
from urllib.parse import unquote

from markdown_it import MarkdownIt

from memtend.parse.markdown import Markdown
from memtend.parse.references import markdown_references
from memtend.parse.text import Text

INLINES = [
    *("[a]({})", "![a]({})", '[a]({} "title")', "[a](<{}>)", "[a [b] c]({})", "**[a]({})**", "[`a`]({})"),
    *("`[a]({})`", "``a ` [a]({})``", "\\[a]({})", "a <!-- [a]({}) -->", "[![a](b.png)]({})", "한글[가]({})"),
    *("plain words", "a * b", "[brackets]", "(round)"),
]
BLOCKS = [
    "{}",
    "# {}",
    "- {}",
    "1. a\n   - {}",
    "> {}",
    "```\n{}\n```",
    "~~~md\n{}\n~~~",
    "a\n\n    {}",
    "a\n{}",
]


def document(chance):
    def inline():
        return chance.choice(INLINES).format(
            f"{chance.choice(['a', 'b/c', '노트'])}{chance.randrange(999)}.md"
        )

    return "\n\n".join(chance.choice(BLOCKS).format(f"{inline()} {inline()}") for _ in range(8))


def parsed_targets(source):
    tokens = (child for block in MarkdownIt().parse(source) for child in block.children or ())
    return sorted(
        unquote(target) for each in tokens if (target := each.attrGet("href") or each.attrGet("src"))
    )


def test_the_same_links_are_found_at_the_right_places():
    for seed in range(120):
        text = Text(document(random.Random(seed)))
        links = [each for each in markdown_references(Markdown(text)) if each.syntax in ("link", "image")]
        assert sorted(each.path for each in links) == parsed_targets(text.content), seed
        for link in links:
            assert text.lines[link.line - 1][link.written_column - 1 :].startswith(link.written), seed
