"""What the cache remembers of whole files never changes a result."""

import random

import pytest
from support.samples import episode, posix_only

CONFIG = """\
collections: {scoped: {files: "{project}/*.md"}, scratch: {files: t/, temporary: true}}
budgets: {"*.md": {lines: 5}}
patterns: [{id: calm, forbid: "!"}]
"""
NOTES = [f"{folder}{name}.md" for folder in ("", "p/", "q/", "t/") for name in "abc"]
LINES = [
    *("# One", "# Two", "Text", "Text", "Loud!", "[x](a.md#one)", "[x](../p/b.md#two)", "[[c]]", "[[a#One]]"),
    *("`q/b.md`", "[x](/t)", "[x](/link/a.md)", "<!-- memtend: disable-next-line calm -- why -->"),
]


@posix_only
@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_what_a_run_without_the_cache_gives(repo, seed):
    chance = random.Random(seed)
    repo.commit(
        {
            ".memtend.yaml": CONFIG,
            **dict.fromkeys(NOTES, "# One\n\n# Two\n"),
            "episodes.jsonl": episode(ref="p/a.md"),
        }
    )
    repo.commit({path: f"# One\n\n# Two\n{chance.choice(LINES[5:])}\n" for path in NOTES})
    (link := repo.root / "link").symlink_to("p")
    for _ in range(8):
        arguments = chance.choice([(), ("--staged",), ("--base", "HEAD"), ("--rev", "HEAD")])
        assert repo.check(*arguments) == repo.check(*arguments, "--no-cache")
        for path in chance.sample(NOTES, 2):
            is_deleted = (repo.root / path).exists() and chance.random() < 0.4
            repo.write({path: None if is_deleted else "\n\n".join(chance.sample(LINES, 2))})
        if chance.random() < 0.2:
            link.unlink()
            link.symlink_to(chance.choice("pqx"))
        chance.choice([repo.commit, repo.stage, dict])()
