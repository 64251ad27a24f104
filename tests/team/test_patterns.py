import json
import re
import unicodedata

import pytest
from support.repo import PROJECT, refusal
from support.samples import episode

HEDGING = (
    "patterns: [{id: no-hedging, files: 'inbox/**', "
    "forbid: '(?i)should be fine|아마 될', message: Run it.}]\n"
)


def test_forbid_finds_live_text_in_every_format(repo):
    quiet = "```\nshould be fine\n```\n\n~~Should be fine~~ (it was not)\n\n<!-- should be fine -->\n"
    files = {
        "inbox/a.md": f"{quiet}\nIt Should be fine.\n",
        "inbox/b.json": json.dumps({"a": 1, "summary": "아마 될 거예요"}, indent=1),
        "inbox/c.jsonl": episode() + episode("should be fine"),
        "inbox/d.md": unicodedata.normalize("NFD", "아마 될 듯\n"),
        "inbox/e.md": "<!-- memtend: disable-next-line no-hedging -- a quotation -->\nshould be fine\n",
        "other.md": "should be fine\n",
    }
    report = repo.write({".memtend.yaml": HEDGING, **files}).check()
    assert report.brief == [
        f"inbox/{each} error no-hedging" for each in ("a.md:9", "b.json:3", "c.jsonl:2", "d.md:1")
    ]
    assert (report.findings[0].column, report.findings[0].remedy, report.suppressed) == (4, "Run it.", 1)


def test_a_pattern_is_a_rule_like_any_other(armed):
    armed.commit({".memtend.yaml": HEDGING, "inbox/old.md": "should be fine\n"})
    assert armed.gate({"inbox/new.md": "This should be fine\n"}).new == ["inbox/new.md:1 error no-hedging"]
    assert [len(armed.check("--select", each).findings) for each in ("no-hedging", "patterns", "syntax")] == [
        2,
        2,
        0,
    ]
    armed.commit()
    assert "inbox/new.md:1:6: error no-hedging" in refusal(armed.push())
    assert armed.append(".memtend.yaml", "rules: {no-hedging: warning}\n").check().code == 0


RECIPE_CASES = {
    "no-hedging": ("results/a.md", "The export probably works.\n", "The export wrote 212 rows.\n"),
    "done-needs-evidence": (
        "tasks.md",
        "- [x] Export\n- Deploy: done\n",
        "- [x] Export (evidence: 4f2a9c1)\n- [ ] Deploy, not done yet\n",
    ),
    "rules-cite-incidents": (
        "RULES.md",
        "- Pull first\n- Test restores (incident 2026-03-02)\n",
        "- Pull (INC-7)\n",
    ),
}


def test_the_manuals_recipes(repo):
    page = (PROJECT / "docs/config.md").read_text(encoding="utf-8")
    repo.write({".memtend.yaml": re.search(r"```yaml\n(patterns:.*?)```", page, re.DOTALL)[1]})
    bad = repo.write({path: text for path, text, _ in RECIPE_CASES.values()}).check()
    assert bad.brief == [
        "RULES.md:1 error rules-cite-incidents",
        "results/a.md:1 error no-hedging",
        *(f"tasks.md:{line} error done-needs-evidence" for line in (1, 2)),
    ]
    assert repo.write({path: text for path, _, text in RECIPE_CASES.values()}).check().findings == []


def test_a_runaway_expression_is_an_error_each_time(repo):
    files = {f"{number}.md": "a" * 60 + "!\n" for number in range(30)}
    repo.commit({".memtend.yaml": "patterns:\n  - {id: slow, forbid: '^(a|aa|a{3})+(?<!x)\\1$'}\n", **files})
    for _ in range(2):
        assert repo.gate().new == [".memtend.yaml:2 error slow"]


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("{id: a, forbid: '('}", "is not valid"),
        ("{id: a}", "needs `forbid` or `require`"),
        ("{id: syntax, forbid: a}", "cannot be a pattern's id"),
        ('{id: a, forbid: "\\bdone"}', "single quotes"),
        ("{id: a, forbid: '(a{9999}){9999}'}", "too large"),
    ],
)
def test_a_wrong_pattern_names_its_line(repo, pattern, hint):
    result = repo.write({".memtend.yaml": f"patterns:\n  - {pattern}\n"}).memtend("check")
    assert (result.code, ".memtend.yaml:2: " in result.err, hint in result.err) == (2, True, True)
