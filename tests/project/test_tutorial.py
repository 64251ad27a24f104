"""The README, the tutorial, the quick starts and the pages on set-up and daily use print what they show.

A page's `console` blocks run from top to bottom in one shell, in an empty home folder. A comment
`<!-- given: COMMANDS -->` sets the scene for the next block. `...` stands for any text within a line,
and on a line of its own for any lines. A command has to fail if its output shows an error, and only then.
"""

import re
import shlex
import sys

import pytest
from support.repo import PROJECT, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The pages are written for a POSIX shell.")

DOCS = PROJECT / "docs"
PAGES = [
    page
    for page in (PROJECT / "README.md", *sorted(DOCS.glob("*.md")))
    if "```console" in page.read_text(encoding="utf-8")
]

_IN_THE_EXAMPLE = (
    f"cp -R {shlex.quote(str(PROJECT))}/examples/secretary memory && cd memory && git init -q "
    "&& git add --all && git commit -qm Start && memtend install-hooks"
)

_PART = re.compile(r"^<!-- given: ([^\n]*) -->$|^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_ERROR = re.compile(r": error [\w-]+:")


def steps(page):
    """Each command with the output that is shown, which is None for one that sets the scene."""
    for given, block in _PART.findall(page.read_text(encoding="utf-8")):
        assert given or block.startswith("$ "), block
        yield from [(given, None)] if given else _COMMAND.findall(block)


def matches(shown, printed):
    lines = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), printed) is not None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_prints_what_it_shows(page, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    expected = list(steps(page))
    assert expected
    if page.name == "README.md":
        expected.insert(0, (_IN_THE_EXAMPLE, None))
    script = "".join(f"{{ {command}\n}} 2>&1; printf '\\036%s\\036' $?\n" for command, _ in expected)
    result = run("sh", "-c", script, cwd=tmp_path)
    assert (result.code, result.err) == (0, "")
    parts = result.out.split("\x1e")
    for (command, shown), printed, code in zip(expected, parts[:-1:2], parts[1::2], strict=True):
        account = f"$ {command}\n{printed}(exit code {code})"
        assert shown is None or matches(shown, printed), account
        assert code == ("1" if _ERROR.search(shown or "") else "0"), account


def test_only_dots_stand_for_other_output():
    assert matches("a ... c\n...\nz\n", "a b c\nx\ny\nz\n")
    assert not matches("a ... c\n", "a b\nb c\n")
    assert not matches("a\n", "a\nb\n")
    assert not matches("", "a\n")
