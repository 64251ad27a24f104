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
        "adds `3fa1c09b2d4e` under `allow`",
        "adds `AGENTS.md` under `budgets`",
        "adds `claude` under `limits`",
        "adds `include`",
        "adds `later/` under `exclude`",
        "adds `loosened-config` under `rules`",
        "adds `syntax` under `rules`",
        "adds `visibility`",
        "edits `calm` under `patterns`",
        "edits `log` under `collections`",
        "edits `maintenance`",
        "removes `codex` under `agents`",
        "removes `log.md` under `startup.also`",
        "removes `references`",
        "removes `tokens` under `startup`",
        "removes `unindexed-note` under `rules`",
    ]


def test_whole_items_that_ask_for_more_pass_and_so_do_other_keys(repo):
    changes = """
        agents: [claude, codex, gemini]
        budgets: {"*.md": {lines: 50, tokens: 100}, "*.jsonl": {lines: 900}}
        collections:
          more: {files: more.jsonl, append_only: true}
          log: {files: log.md, entry: item, append_only: true, require: [date]}
        patterns: [{id: more, forbid: "!!"}, {id: calm, forbid: "!", message: Reworded.}]
        rules: {unindexed-note: error, duplicate: error}
        timezone: Asia/Seoul
    """
    assert warnings(repo, changes) == []


def test_a_new_collection_that_releases_the_episodes_is_named(repo):
    repo.commit({".memtend.yaml": "version: 1\n", "episodes.jsonl": ""})
    report = repo.gate({".memtend.yaml": "collections: {scratch: {files: episodes.jsonl}}\n"})
    assert report.only.message == "this change adds `scratch` under `collections`"


def test_allowing_one_value_allows_no_other(repo):
    budget = "budgets: {a.md: {lines: %d}}\n"
    repo.commit({".memtend.yaml": budget % 5, "a.md": "A\n"})
    assert len({repo.gate({".memtend.yaml": budget % lines}).only.fingerprint for lines in (6, 600)}) == 2


def test_adopting_a_config_loosens_nothing_and_deleting_it_does(repo):
    repo.commit({"log.md": ""})
    repo.write({".memtend.yaml": f"{STRICT}exclude: [vendor/]\n"})
    assert repo.check("--select", "loosened-config").findings == []
    repo.commit()
    report = repo.write({".memtend.yaml": None}).check("--select", "loosened-config", "--strict")
    assert (report.code, "removes `calm` under `patterns`" in str(report.findings)) == (1, True)


def test_what_has_no_files_yet_can_be_loosened_too(repo):
    repo.commit(
        {".memtend.yaml": "collections: {a: {files: inbox/, schema: task}}\nbudgets: {'*.md': {lines: 9}}\n"}
    )
    report = repo.gate({".memtend.yaml": "budgets: {'*.md': {lines: 9}, 'later/*.md': {lines: 99}}\n"})
    assert sorted(each.message for each in report.findings if each.rule == "loosened-config") == [
        "this change adds `later/*.md` under `budgets`",
        "this change removes `a` under `collections`",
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
    assert repo.gate({"part.json": "{}"}).only.message == "this change edits `a` under `collections`"
