"""What `init` and `upgrade` do to the owner's YAML, however it is laid out."""

import pytest
import yaml
from support.samples import as_windows_saves

from memtend.setup.first_files import with_missing_sections
from memtend.setup.pre_commit import repinned, with_memtend
from memtend.setup.source import Source

OLD, NEW = (
    Source("https://example.invalid/m.git", "1" * 40),
    Source("https://example.invalid/n.git", "2e" * 20),
)
CONFIGS = {
    "indented": "repos:\n  - repo: meta  # 첫째\n    hooks:\n      - id: identity\n",
    "at the margin": "---\n# Mine\nrepos:\n- repo: meta\n  hooks:\n  - {id: identity}\n"
    "\n# Last\nfail_fast: true\n",
    "mixed": "repos:\n-   repo: local\n    hooks:\n      - id: a\n"
    "        args: [ --a,   'b' ]\n        x: no\nci:\n    a: 1\n",
    "anchors": "x: &py\n  language: python\nrepos:\n  - repo: local\n"
    "    hooks:\n      - <<: *py\n        id: a\n",
    "block text": "exclude: |\n  (?x)^(\n    a|b\n  )$\n"
    "repos:\n  - repo: meta\n    hooks: [{id: identity}]\n",
    "no last line break": "repos:\n  - repo: meta\n    hooks:\n      - id: identity",
    "no repos": "fail_fast: true\n",
}
REWRITTEN = {
    "empty list": "repos: []\n",
    "flow": "{repos: [{repo: meta, hooks: [{id: identity}]}]}\n",
    "json": '{\n  "repos": [{"repo": "meta", "hooks": [{"id": "identity"}]}]\n}\n',
}


@pytest.mark.parametrize("saved", [str, as_windows_saves], ids=["plain", "windows"])
@pytest.mark.parametrize("name", CONFIGS | REWRITTEN)
def test_the_hooks_are_added_and_repinned_and_the_rest_stays(name, saved):
    text = (CONFIGS | REWRITTEN)[name]
    content, was = saved(text).encode(), yaml.safe_load(text)
    added = with_memtend(content, OLD)
    pinned = repinned(added, OLD, NEW)
    for result, source in ((added, OLD), (pinned, NEW)):
        entry = {"repo": source.url, "rev": source.rev, "hooks": [{"id": "memtend"}, {"id": "memtend-push"}]}
        assert yaml.safe_load(result) == was | {"repos": [*was.get("repos", []), entry]}
        assert result.count(b"\r") == result.count(b"\n") * (saved is not str)
        rest = iter(result.splitlines())
        assert name in REWRITTEN or all(line in rest for line in content.splitlines())
    assert b"# Last" not in added or added.index(b"memtend-push") < added.index(b"# Last")
    assert with_memtend(added, OLD) == added


@pytest.mark.parametrize(
    "content", [b"repos: [", b"- a\n", b"repos: text\n", b"repos: [1]\n", b"\xff: \xfe\n"]
)
def test_a_file_that_is_no_pre_commit_config_is_left_alone(content):
    assert (with_memtend(content, OLD), repinned(content, OLD, NEW)) == (None, content)


@pytest.mark.parametrize("own", ["# Mine\nb: 1", "{b: 1}\n", '{"b": 1}\n', "b: 1\n...\n"])
def test_a_config_gets_the_sections_that_it_lacks(own):
    kits = "a: 1\n\n# About b\nb: 2\n\n# About c\nc:\n  d: 3\n"
    extended, differing = with_missing_sections(own.encode(), kits)
    assert (yaml.safe_load(extended), differing) == ({"a": 1, "b": 1, "c": {"d": 3}}, ["b"])
    assert (b"# About b" in extended, b"# About c" in extended) == (False, own.startswith("#"))
