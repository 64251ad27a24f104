"""`memtend init`."""

import json
import re

import pytest
import yaml
from support.fakes import TOKEN
from support.git_server import log_in
from support.kit import CHOICES, LIVED_IN, SOURCE, init, live_in
from support.repo import passes, refusal
from support.samples import as_windows_saves


@pytest.fixture
def hosted(repo, private):
    log_in(repo).git("remote", "add", "origin", private.url)
    return repo


def config_of(repo):
    return yaml.safe_load(repo.read(".memtend.yaml"))


@pytest.mark.parametrize("layout", ["secretary", "shared", "team", "none"])
def test_a_new_layout_has_no_findings_and_a_second_run_changes_nothing(repo, layout):
    init(repo, "--layout", layout, "--actions")
    assert repo.stage().check("--staged", "--strict").findings == []
    repo.commit()
    assert repo.report(repo.git("log", "-1", "--format=%as"), "--full")["due"] == []
    startups = json.loads(repo.memtend("budget", "--format", "json").out)["startup"]
    assert max(each["used"]["tokens"] for each in startups) < 3000
    assert "No file was changed" in init(repo, "--layout", layout, "--actions")
    assert repo.git("status", "--porcelain") == ""


def test_the_secretarys_rules_work_as_they_are_written(repo):
    assert "+++ b/domains/건강.md" in init(repo, "--dry-run")
    assert (repo.contents(), (repo.root / ".git/hooks/pre-push").exists()) == ({}, False)
    assert "Layout: secretary." in init(repo)
    repo.commit()
    rules = repo.read("OPERATING_RULES.md")
    commands = re.findall(r"`memtend (add .*?)`", rules)
    assert (len(re.findall(r"(?m)^\d+\. ", rules)), len(commands)) == (14, 2)
    for command in commands:
        passes(repo.memtend(*command.split()))
    passes(repo.try_commit())
    assert repo.git("check-attr", "merge", "logs/feedback.md", "domains/건강.md").count("union") == 1

    faults = {
        "domains/new.md": "See `gone.md`.\n",
        "OPERATING_RULES.md": f"{rules}15. **One more.**\n",
        ".env": "A=1\n",
    }
    assert {each.rule for each in repo.gate(faults).findings} == {
        "map-drift",
        "required-fields",
        "broken-reference",
        "fourteen-rules",
    }


def test_in_a_lived_in_repo_the_records_stay_and_old_findings_do_not_block(hosted):
    before = live_in(hosted).contents()
    output = init(hosted)
    assert ("Layout: none." in output, "will not block" in output) == (True, True)
    assert hosted.contents().items() >= before.items()
    assert config_of(hosted)["collections"] == {
        "episodes": {"files": ["/episodes.jsonl"], "append_only": True},
        "feedback": {"files": "/feedback.md", "entry": "row"},
    }
    assert "Rows of `ledger.jsonl` and `state.jsonl` can be edited" in output
    passes(hosted.try_commit())
    passes(hosted.push())
    hosted.append("episodes.jsonl", LIVED_IN["episodes.jsonl"].replace("01-01", "01-02"))
    assert hosted.gate().code == 0
    today = hosted.git("log", "-1", "--format=%as")
    assert [each.rule for each in hosted.due(today)] == ["feedback-pending"]


def test_credentials_and_private_files_come_first(repo):
    live_in(repo).commit({"notes/keys.md": f"{TOKEN}\n", "auth-profiles.json": "{}"})
    output = init(repo)
    assert output.index("private-file") < output.index("error credential") < output.index("Layout:")
    assert TOKEN not in output
    assert passes(repo.try_commit()).count("Still leaking") == 2


def test_a_lone_entry_file_is_kept_and_the_layout_goes_beside_it(repo):
    long = "I live in Busan.\n" * 200
    repo.commit({"CLAUDE.md": long, "README.md": "Mine\n"})
    assert "give it the kit's text:\n  @AGENTS.md" in init(repo)
    assert repo.read("CLAUDE.md") == long
    assert repo.gate().code == 0


CODE = {
    "pyproject.toml": "",
    "src/app.py": "",
    "src/memory/store.py": "",
    "docs/a.md": "[a](gone.md)\n",
    ".gitignore": "logs/\n",
}


def test_in_a_code_repo_only_the_memory_folder_is_checked(repo):
    repo.commit({**CODE, "AGENTS.md": "Rules\n", ".claude/memory/MEMORY.md": "[a](gone.md)\n"})
    init(repo)
    assert config_of(repo)["include"] == [
        "/.claude/memory/",
        "/AGENTS.md",
        "/CLAUDE.md",
        "/GEMINI.md",
        "/.memtend/",
        "/.memtend.yaml",
    ]
    assert repo.check().brief == [".claude/memory/MEMORY.md:1 error broken-reference"]


def test_a_code_repo_without_memory_gets_the_layout_in_a_folder(repo):
    repo.commit(CODE)
    init(repo.write({"memory/logs/mine.md": "Private\n"}), "--layout", "secretary")
    assert repo.check("--strict").findings == []
    repo.stage()
    assert [each in repo.git("ls-files") for each in ("memory/logs/feedback.md", "mine.md")] == [True, False]


def test_an_ignored_folder_is_not_opened_to_git(repo):
    repo.commit({**CODE, ".gitignore": "memory/\n"})
    assert "git ignores `memory/`" in refusal(repo.write({"memory/mine.md": "Private\n"}).memtend("init"))
    assert repo.git("status", "--porcelain") == ""


OWN_FILES = {
    ".memtend.yaml": "# Mine\nbudgets:\n  AGENTS.md: {tokens: 900} # roomy\nexclude: [vendor/]",
    ".gitignore": "# Mine\n.env\n*.log",
    ".gitattributes": "* text=auto # Mine\n",
    ".pre-commit-config.yaml": (
        "# Mine\nrepos:\n-   repo: meta # first\n    hooks:\n"
        "    -   id: identity\n\n# Last\nfail_fast: true\n"
    ),
}


def test_files_that_it_extends_keep_every_line_and_their_line_endings(repo):
    repo.write({path: as_windows_saves(text) for path, text in OWN_FILES.items()})
    assert "keeps its own `budgets`" in init(repo)
    for path, text in OWN_FILES.items():
        extended = repo.read(path)
        rest = iter(extended.splitlines())
        assert all(line in rest for line in as_windows_saves(text).splitlines())
        assert extended.count("\r") == extended.count("\n")
    hooks = yaml.safe_load(repo.read(".pre-commit-config.yaml"))
    assert [each.get("rev") for each in hooks["repos"]] == [None, SOURCE[-1]]
    assert (config_of(repo)["references"], repo.read(".gitignore").split().count(".env")) == ("strict", 1)


def test_a_public_repo_is_refused_unless_it_is_public_on_purpose(repo, public):
    repo.git("remote", "add", "origin", public.url)
    assert "is public, so nothing was written" in refusal(repo.memtend("init", *CHOICES))
    assert repo.contents() == {}
    init(repo.write({".memtend.yaml": "visibility: any\n"}))


@pytest.mark.parametrize(
    ("source", "pinned", "is_reachable"),
    [
        (f"https://me:{TOKEN}@github.com/example/memtend.git", f"uses: example/memtend@{'2' * 40}", True),
        ("https://git.example.org/a/memtend.git", 'SOURCE: "https://git.example.org/a/memtend.git"', True),
        ("/srv/memtend", 'SOURCE: "/srv/memtend"', False),
    ],
    ids=["https", "other host", "folder"],
)
def test_the_pins_are_what_was_given(repo, source, pinned, is_reachable):
    output = init(repo, "--actions", "--source", source, "--rev", "2" * 40)
    assert ("GitHub cannot reach" not in output) == is_reachable
    assert all(pinned in repo.read(f".github/workflows/memtend-{name}.yml") for name in ("check", "patrol"))
    assert not any(
        TOKEN.encode() in content or b"OWNER/REPO" in content for content in repo.contents().values()
    )


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (["--agents", "claud"], "`claude`"),
        (["--timezone", "Seoul"], "`Asia/Seoul`"),
        (["--topics", "../"], "no letters"),
        (["--source", "https://example.org/other.git"], "`--rev`"),
    ],
)
def test_a_wrong_choice_writes_nothing(repo, wrong, hint):
    result = repo.memtend("init", *wrong)
    assert (result.code, hint in result.err, repo.contents()) == (2, True, {})


def test_odd_topics_stay_text(repo):
    init(repo, "--topics", "a|b `c` [d](e.md) @f.md,../../up,Index,CON")
    assert repo.check("--strict").findings == []
    assert {"domains/up.md", "domains/index-topic.md"} < repo.contents().keys()


def test_in_a_lived_in_repo_budgets_leave_room_and_other_agents_are_led_to_the_rules(repo):
    repo.commit({"CLAUDE.md": "Rules\n", "notes/a.md": "A\n"})
    init(repo)
    assert (repo.read("GEMINI.md"), "`CLAUDE.md`" in repo.read("AGENTS.md")) == ("@./CLAUDE.md\n", True)
    assert repo.check("--strict").findings == []
    repo.commit()
    swollen = repo.gate(dict.fromkeys(["CLAUDE.md", "notes/a.md"], "word " * 20_000))
    assert {"CLAUDE.md", "notes/a.md"} <= {
        each.path for each in swollen.findings if each.rule == "size-budget"
    }
