"""Which pieces of text are references, and where they stand."""

import pytest
from support.batch import findings_by_case
from support.repo import Repo
from support.samples import episode, needs_git

TARGETS = {
    "domains/work.md": (
        "# Work\n\n## Deploy rules\n\n## 배포 규칙\n\n## 設定（初回）\n\n## Notes\n\n## Notes\n\n"
        "## `make` & **run** it!\n\n## 🚀 Launch\n\n<a id='legacy'></a>\n\nA claim. ^claim-1\n\n"
        "Underlined\n---\n\n## [Linked](work.md) title\n\n```\n## Fenced\n```\n"
    ),
    "domains/my notes.md": "---\nname: alias-of-notes\naliases: [별명]\n---\nText.\n",
    "domains/건강.md": "Text.\n",
    "domains/snake_case.md": "Text.\n",
    "images/chart.png": b"\x89PNG\0",
    "src/deep/tool.py": "pass\n",
}

# Each case, with the line and column of its error.
DEAD = {
    "See [it](domains/none.md).": (1, 5),
    'See [it](domains/none.md "A title").': (1, 5),
    "See [it](<domains/no such.md>).": (1, 5),
    "See [it](domains/no such.md).": (1, 5),
    "See [it](domains/none%20at%20all.md).": (1, 5),
    "See [a\nlong label](domains/none.md).": (1, 5),
    "One\ntwo [it](domains/none.md)": (2, 5),
    "[![badge](images/chart.png)](domains/none.md)": (1, 1),
    "See [it][n].\n\n[n]: domains/none.md": (3, 1),
    '<a href="domains/work.md#none">': (1, 1),
    "한국어 뒤에 `domains/none.md`를 읽는다": (1, 8),
    "日本語の`domains/なし.md`を読む": (1, 5),
    "Read `domains/none.md:12`.": (1, 6),
    "Read `domains/none.md#part`.": (1, 6),
    "TRAVEL: → notes/travel.md": (1, 11),
    "- **Travel:** -> notes/travel.md": (1, 18),
    "- A fact (ref: domains/none.md)": (1, 16),
    "---\nref: domains/none.md\n---": (2, 6),
    "| fact | ref |\n|---|---|\n| one | notes/none.md |": (3, 9),
    "| a | b |\n|---|---|\n| x | [it](domains/none.md) |": (3, 7),
    "> - Quoted [it](domains/none.md)": (1, 12),
    "## See [it](domains/none.md)": (1, 8),
    "<rules>\nRead [it](domains/none.md).\n</rules>": (2, 6),
    "<team>\n    Read `domains/none.md`.\n</team>": (2, 10),
    "~~gone~~ but [it](domains/none.md) ~~gone~~": (1, 14),
    "<!-- aside --> [it](domains/none.md)": (1, 16),
    "```\ncode\n```\n[it](domains/none.md)": (4, 1),
    "[it](domains/work.md#no-such-heading)": (1, 1),
    "[it](domains/work.md#배포-절차)": (1, 1),
    "[it](domains/work.md#notes-2)": (1, 1),
    "[it](domains/work.md#fenced)": (1, 1),
    "# Top\n\n[below](#bottom)": (3, 1),
    "[[work#No such heading]]": (1, 1),
    "[exact only](work.md)": (1, 1),
}

QUIET = [
    "[it](domains/work.md), [it](./domains/work.md), [it](/domains/work.md), [folder](domains/)",
    "[it](domains/my%20notes.md) [it](<domains/my notes.md>) [it](domains/my notes.md)",
    "[it](domains/건강.md) [it](domains/%EA%B1%B4%EA%B0%95.md)",
    "[it](domains/work.md?plain=1) [it](domains/work.md#L3-L9)",
    "[it](src/deep/tool.py#L1) [it](src/deep/tool.py:1)",
    "[it](domains/work.md#deploy-rules) [it](domains/work.md#Deploy-Rules) [it](domains/work.md#notes-1)",
    "[it](domains/work.md#배포-규칙) [it](domains/work.md#設定初回)",
    "[it](domains/work.md#%EB%B0%B0%ED%8F%AC-규칙)",
    "[it](domains/work.md#make--run-it) [it](domains/work.md#-launch) [it](domains/work.md#legacy)",
    "[it](domains/work.md#underlined) [it](domains/work.md#linked-title) [top](#)",
    "[[work]] [[Work|the job]] [[domains/work]] [[work#Deploy rules]] [[work#^claim-1]] ![[chart.png]]",
    "[[alias-of-notes]] [[alias_of_notes]] [[별명]] [[my notes]] [[snake-case]]",
    "| a |\n|---|\n| [[work\\|the job]] |",
    "`work.md` `deep/tool.py` `src/deep/tool.py::main` `domains/work.md:3-9`",
    "```\n[it](domains/none.md) `domains/none.md`\n```",
    "~~~md\n[it](domains/none.md)\n~~~",
    "- item\n\n  ```\n  [it](domains/none.md)\n  ```",
    "Text.\n\n    [it](domains/none.md)",
    "`[it](domains/none.md)` and `[[none]]`",
    "<!-- [it](domains/none.md) -->",
    "Text <!-- one\n\n`domains/none.md`\n\ntwo --> more",
    "%% [[none]] %%",
    "~~Read [it](domains/none.md) and `domains/none.md`~~ (dropped)",
    "<del>[it](domains/none.md)</del>",
    "\\[it](domains/none.md)",
    "`domains/<topic>.md` `domains/{name}.md` `domains/YYYY-MM-DD.md` `domains/$NAME.md` `domains/….md`",
    "[it](path/to/file.md) [it]({{url}}) `domains/xxx.md`",
    "`domains/*.md` `domains/**/a.md` `domains/[ab].md`",
    "`~/domains/none.md` [it](~/none.md) `/home/me/domains/none.md` `C:\\domains\\none.md`",
    "[it](https://example.com/none.md) [it](mailto:me@example.com)",
    "[it](//example.com/a.md) [it](www.example.com)",
    "`cat domains/none.md` `/review` `@scope/package` `feature/new-thing` `/api/v1/users` `os.path`",
    "`src/never.py` `lib/other.md`",
    "[the issue](../../issues/4)",
    "handlers[name](event.data) and a[0](b)",
    "if [[ -f none ]]; then and [[1, 2]]",
    "[TODO]: later",
    "A footnote[^1].\n\n[^1]: none.md",
    "@domains/none.md is no import in a plain note",
    "ref: 4f2a9c1\n\nref: TICKET-12\n\nref: https://example.com/a.md",
    "Draft → review → done, 1.5 → 2.0",
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    repo = Repo.init(tmp_path_factory.mktemp("syntax")).write(TARGETS)
    return findings_by_case(repo, [*DEAD, *QUIET], "--select", "broken-reference")


def test_a_dead_reference_is_an_error_at_its_place(found):
    places = {case: [(each.severity, each.line, each.column) for each in found[case]] for case in DEAD}
    assert places == {case: [("error", *place)] for case, place in DEAD.items()}


def test_a_look_alike_passes(found):
    assert [case for case in QUIET if found[case]] == []


def test_a_dead_anchor_offers_the_nearest_heading(found):
    assert found["[it](domains/work.md#배포-절차)"][0].remedy == "Did you mean `#배포-규칙`?"


def test_imports_are_followed_from_the_files_that_agents_load(repo):
    repo.write(
        {
            "CLAUDE.md": "@rules/style.md\nAsk @alice about @scope/package, me@example.md.\nSee @none.md\n",
            "rules/style.md": "Also @../rules/gone.md and @~/own.md and `@quoted.md`\n",
        }
    )
    findings = repo.check().findings
    assert [(each.path, each.line, each.column, each.severity) for each in findings] == [
        ("CLAUDE.md", 3, 5, "error"),
        ("rules/style.md", 1, 6, "error"),
    ]


@needs_git
def test_an_episode_may_cite_from_its_folder_or_the_root(repo):
    refs = [
        "CHARTER.md#scope",
        "shared/CHARTER.md",
        "README.md",
        "https://example.com/a.md",
        "4f2a9c1",
        "OPS-12",
    ]
    log = "".join(episode(ref=ref) for ref in [*refs, "none.md", "CHARTER.md#none"])
    repo.write({"README.md": "Hi\n", "shared/CHARTER.md": "## Scope\n", "shared/episodes.jsonl": log})
    report = repo.check()
    assert report.brief == [f"shared/episodes.jsonl:{line} error broken-reference" for line in (7, 8)]
    assert report.findings[0].column == episode(ref="none.md").index("none.md") + 1
