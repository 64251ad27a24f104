import pytest
import yaml

STRICT = """\
agents: [claude, codex]
references: strict
budgets: {"*.md": {tokens: 100, lines: 50}}
startup: {tokens: 500, also: [log.md]}
collections: {log: {files: log.md, entry: item, append_only: true, require: [date]}}
patterns: [{id: calm, forbid: "!"}]
rules: {unindexed-note: error}
"""


def warnings(repo, changes):
    repo.commit({".memtend.yaml": STRICT, "log.md": "", "AGENTS.md": "Rules\n"})
    config = {
        key: value for key, value in (yaml.safe_load(STRICT) | yaml.safe_load(changes)).items() if value
    }
    report = repo.gate({".memtend.yaml": yaml.safe_dump(config)})
    assert report.code == 0
    return [
        each.message.removeprefix("this change ")
        for each in report.findings
        if each.rule == "loosened-config"
    ]


def test_each_way_to_ask_for_less(repo):
    changes = """
        agents: [claude]
        references: evidence
        budgets: {"*.md": {tokens: 100, lines: 50}, AGENTS.md: {tokens: 200}}
        startup: {lines: 500}
        collections: {log: {files: log.md, entry: item}}
        patterns: [{id: calm, forbid: "!!"}]
        rules: {syntax: warning, loosened-config: "off"}
        exclude: [later/]
        include: [log.md]
        limits: {claude: {index_lines: 900}}
        maintenance: {every_days: 99}
        visibility: any
        allow: [{fingerprint: 3fa1c09b2d4e, reason: Because}]
    """
    assert sorted(warnings(repo, changes)) == [
        "allows the finding `3fa1c09b2d4e`",
        "changes what the pattern `calm` finds",
        "drops `references: strict`",
        "drops the agent `codex`",
        "drops the start-up budget of 500 tokens",
        "excludes `later/`",
        "lets the repo be public",
        "makes `syntax` only a warning",
        "makes `unindexed-note` only a warning",
        "no longer checks `.memtend.yaml` and `AGENTS.md`",
        "no longer counts `log.md` as start-up reading",
        "no longer holds `log.md` to `append_only`, the field `date`",
        "raises claude's limit from 200 to 900 index_lines",
        "raises the budget of `AGENTS.md` from 100 to 200 tokens",
        "raises the interval from 31 to 99 every_days",
        "switches `loosened-config` off",
    ]


@pytest.mark.parametrize(
    "changes",
    [
        (
            "{budgets: {'**/*.md': {tokens: 90, lines: 50, bytes: 999}}, timezone: "
            "Asia/Seoul, rules: {unindexed-note: error, unmatched-glob: error}}"
        ),
        "{collections: {renamed: {files: /log.md, entry: item, append_only: true, require: [date, agent]}}}",
        "{patterns: [{id: calm, forbid: '!|‼'}]}",
        "{patterns: [{id: calm, forbid: '!', message: Reworded.}, {id: more, forbid: '!!'}]}",
    ],
)
def test_tightening_and_respelling_pass(repo, changes):
    assert warnings(repo, changes) == []


def test_adopting_a_config_loosens_nothing_and_deleting_it_does(repo):
    repo.commit({"log.md": ""})
    repo.write({".memtend.yaml": f"{STRICT}exclude: [vendor/]\n"})
    assert repo.check("--select", "loosened-config").findings == []
    repo.commit()
    report = repo.write({".memtend.yaml": None}).check("--select", "loosened-config", "--strict")
    assert (report.code, "drops the pattern `calm`" in str(report.findings)) == (1, True)


def test_what_has_no_files_yet_can_be_loosened_too(repo):
    repo.commit(
        {".memtend.yaml": "collections: {a: {files: inbox/, schema: task}}\nbudgets: {'*.md': {lines: 9}}\n"}
    )
    report = repo.gate({".memtend.yaml": "budgets: {'*.md': {lines: 9}, 'later/*.md': {lines: 99}}\n"})
    assert [each.message.split()[2] for each in report.findings if each.rule == "loosened-config"] == [
        "raises",
        "no",
    ]


def test_editing_a_schema_of_ones_own_is_told_of_but_reformatting_it_is_not(repo):
    config = "collections: {a: {files: a.jsonl, schema: 규칙.json}}\n"
    repo.commit(
        {
            ".memtend.yaml": config,
            "a.jsonl": "",
            "규칙.json": '{"$ref": "part.json"}',
            "part.json": '{"required": ["by"]}',
        }
    )
    assert repo.gate({"part.json": '{\n  "required": ["by"]\n}\n'}).findings == []
    assert repo.gate({"part.json": "{}"}).only.message == "this change edits the schema `규칙.json`"
