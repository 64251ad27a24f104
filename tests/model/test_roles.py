"""Each file has one role, and a rule judges only the roles that it declares."""

import json

import pytest
from support.fakes import PASSWORD, TOKEN, Fakes
from support.repo import passes

ROLES = {
    "memory": [
        *("CLAUDE.md", "memory/2026-05-02.md", "episodes.jsonl", "notes.txt", ".cursor/rules/a.mdc"),
        *("skills/cooking.md", "vendor/acme.md", "commands/tar.md", "prompt-engineering.md", "mine/a.md"),
        *("handoffs/2026-05-02-handoff.md", "skills/own/memory/a.md", "feedback_templates_first.md"),
        *("memory/feedback_pr_template.md", "memory/prompt.md", ".claude/agents/bob/memory/n.md"),
        *(".roorules", ".goosehints", "memory.json"),
    ],
    "state": [
        "memory-bank/activeContext.md",
        "memory-bank/progress.md",
        "HANDOFF.md",
        "진행 상황.md",
        "引き継ぎ.md",
    ],
    "instructions": [
        *("skills/own/SKILL.md", "skills/own/references/a.md", ".claude/commands/go.md", "prompts/daily.md"),
        *("templates/AGENTS.md", "domains/_template.md", "90_템플릿/일지.md", ".github/prompts/a.prompt.md"),
        *(
            ".gemini/commands/go.toml",
            "memory/_template.md",
            "memory/templates/a.md",
            "skills/memory/SKILL.md",
        ),
    ],
    "vendored": [
        *("node_modules/a/README.md", "node_modules/a/episodes.jsonl", "env/pyvenv.cfg", "env/lib/a.txt"),
        *(
            "skills/hub/SKILL.md",
            "skills/hub/_meta.json",
            "skills/locked/SKILL.md",
            ".obsidian/plugins/a/main.js",
        ),
        *("copied/a.md", "deep/out/a.md", ".claude/plugins/cache/a/README.md"),
    ],
    "data": [
        *("plot.svg", "run.py", "memory/stats.json", "tests/fixtures/a.md", ".gitattributes"),
        *("deep/.gitattributes", "skills-lock.json", "skills/hub/.env", ".memtend/forgotten.jsonl"),
    ],
}
CONTENTS = {
    ".gitattributes": "copied/** linguist-vendored\nmine/** linguist-vendored\n"
    "mine/a.md -linguist-vendored\n",
    "deep/.gitattributes": "out/* text linguist-generated=true\r\n",
    "skills-lock.json": '{"skills": {"locked": {}}}',
}


def roles(repo, *arguments):
    listed = json.loads(passes(repo.memtend("check", "--show-files", "--format", "json", *arguments)))[
        "files"
    ]
    return {each["path"]: each["role"] for each in listed}


def test_the_guess(repo):
    expected = {path: role for role, paths in ROLES.items() for path in paths}
    assert roles(repo.write({**dict.fromkeys(expected, ""), **CONTENTS})) == expected
    shown = passes(repo.memtend("check", "--show-files", "copied"))
    assert shown == "vendored     copied/a.md (`.gitattributes` marks it `linguist-vendored`)\n"


def test_the_config_overrides_it_and_the_longer_glob_wins(repo):
    config = "roles: {vendored: [skills/], memory: [skills/mine/], state: [PLAN.md]}\n"
    repo.commit(dict.fromkeys(["skills/a.md", "skills/mine/SKILL.md", "PLAN.md"], ""))
    assert list(roles(repo.write({".memtend.yaml": config})).values())[1:] == ["state", "vendored", "memory"]
    assert roles(repo, "--rev", "HEAD")["skills/a.md"] == "memory"
    refused = repo.write({".memtend.yaml": "roles:\n  vendor: [a]\n"}).memtend("check")
    assert (refused.code, ".memtend.yaml:2" in refused.err, "`vendored`" in refused.err) == (2, True, True)


FAULTS = f"[a](none.md)\n\na\u202eb\n\n<<<<<<< a\n\nThe NAS password is {PASSWORD}\n\n{TOKEN}\n"
LEAKS = ["credential", "credential"]


@pytest.mark.parametrize(
    ("role", "rules"),
    [
        ("memory", ["broken-reference", "invisible-text", "syntax", *LEAKS]),
        ("state", ["broken-reference", "invisible-text", "syntax", *LEAKS]),
        ("instructions", ["invisible-text", "syntax", *LEAKS]),
        ("data", ["syntax", *LEAKS]),
        ("vendored", ["credential"]),
    ],
)
def test_what_each_role_is_judged_for(repo, role, rules):
    repo.write({".memtend.yaml": f"roles: {{{role}: a.md}}\n", "a.md": FAULTS})
    assert [each.rule for each in repo.check().findings] == rules


def test_in_data_a_credential_has_to_be_surely_one(repo):
    card = Fakes().card()
    grouped = " ".join(card[start : start + 4] for start in range(0, 16, 4))
    doubtful = {
        "plot.svg": f'<svg>\n<path d="M 10 20\nQ {grouped}\nz"/>\n',
        "log.js": 'debug("pw:launcher");\n',
    }
    sure = {
        "a.csv": f"name,card\n{'me,none' * 50}\nme,{grouped}\n",
        "b.py": f'password = "{PASSWORD}"\n',
        "c.yaml": f"url: postgres://me:{PASSWORD}@db/a\n",
    }
    assert [each.path for each in repo.write(doubtful | sure).check().findings] == list(sure)
    assert len(repo.write({".memtend.yaml": "roles: {memory: [plot.svg, log.js]}\n"}).check().findings) == 5


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({".memtend.yaml": "roles: {vendored: [notes/]}\n"}, "adds `notes/` under `roles.vendored`"),
        ({".memtend.yaml": "roles: {state: [a.md]}\n"}, "adds `a.md` under `roles.state`"),
        ({".memtend.yaml": "roles: {data: [later/]}\n"}, "adds `later/` under `roles.data`"),
        ({".gitattributes": "*.md linguist-generated\n"}, "marks `notes/a.md` as vendored"),
        ({".memtend.yaml": "roles: {memory: [run.py]}\n"}, None),
        ({".gitattributes": "*.md text\nnew/* linguist-vendored\n", "new/a.md": ""}, None),
    ],
)
@pytest.mark.parametrize(
    "config", [{}, {".memtend.yaml": "version: 1\n"}], ids=["first config", "edited config"]
)
def test_loosened_config_notices_a_role_that_is_judged_less(repo, config, change, told):
    repo.commit({"notes/a.md": "A\n", "run.py": "", **config})
    said = [each.message for each in repo.gate(change).findings if each.rule == "loosened-config"]
    assert said == [f"this change {told}"] * bool(told)


def test_dropping_a_role_is_noticed_too(repo):
    repo.commit({".memtend.yaml": "roles: {memory: [prompts/]}\n", "prompts/a.md": "A\n"})
    assert (
        "removes `prompts/` under `roles.memory`" in repo.gate({".memtend.yaml": "version: 1\n"}).only.message
    )


def test_the_gates_go_by_roles(armed):
    installed = {
        "node_modules/a/README.md": "[Hacking](HACKING.md)\n",
        "skills/a/SKILL.md": "[Out](out.md)\n",
    }
    passes(armed.try_commit(installed))
    passes(armed.push())
    assert "error credential" in armed.try_commit({"node_modules/a/a.js": f"t = '{TOKEN}'\n"}).text


def test_the_push_gate_knows_a_role_from_neighbours_that_the_commit_did_not_touch(armed):
    passes(armed.try_commit({"skills/a/SKILL.md": "A\n", "skills/a/_meta.json": "{}\n"}))
    passes(armed.try_commit({"skills/a/SKILL.md": f"The demo password is {PASSWORD}\n"}))
    passes(armed.push())


def test_a_commit_message_is_prose(armed):
    armed.commit({"a.md": "A\n"}, message=f"Note the wifi\n\nThe wifi pw is {PASSWORD}")
    assert "in its message" in armed.push().text


def test_what_an_entry_file_imports_is_memory(repo):
    repo.commit({"CLAUDE.md": "# Rules\n", "prompts/core.md": "[Rules](rules.md)\n"})
    assert repo.check().findings == []
    found = repo.write({"CLAUDE.md": "# Rules\n\n@prompts/core.md\n"}).check().only
    assert (found.rule, found.path) == ("broken-reference", "prompts/core.md")


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", '{"비번": "%s"}'), ("a.yaml", "pass: %s"), ("a.ini", "pwd=%s")]
)
def test_a_plain_label_counts_in_data(folder, name, text):
    assert folder.write({name: text % PASSWORD}).check().only.rule == "credential"


def test_marking_ones_own_skill_as_installed_is_warned_of(repo):
    repo.commit({"skills/a/SKILL.md": "# A\n"})
    assert repo.gate({"skills/a/_meta.json": "{}"}).only.rule == "loosened-config"


def test_raw_is_source_material_only_beside_a_wiki(repo):
    repo.commit({"raw/page.md": "[Next](next.md)\n", "Clippings/a.md": "[Next](next.md)\n"})
    assert repo.check().only.path == "raw/page.md"
    repo.commit({"wiki/index.md": "# Wiki\n"})
    assert repo.check().findings == []
    assert repo.write({"wiki/index.md": None}).check().only.path == "raw/page.md"


def test_what_a_published_page_serves_to_everyone_is_no_secret(folder):
    fakes, head = Fakes(), '<link rel="canonical" href="https://example.com/">\n'
    script = f'<script>a = {{token: "{fakes.text(47)}7", maps: "AIza{fakes.text(35)}"}}</script>\n'
    app = f'c = {{apiKey: "AIza{fakes.text(35)}", authDomain: "a.firebaseapp.com"}}\n'
    folder.write({"saved.html": head + script, "own.html": script, "slip.html": head + TOKEN, "app.js": app})
    assert [(each.path, each.severity) for each in folder.check().findings] == [
        ("app.js", "warning"),
        ("own.html", "error"),
        ("own.html", "error"),
        ("slip.html", "error"),
    ]


def test_the_skills_that_came_with_hermes_are_vendored(folder):
    skills = {f"skills/ops/{name}/SKILL.md": f"The password is {PASSWORD}\n" for name in ("came", "own")}
    assert (
        folder.write({**skills, "skills/.bundled_manifest": "came:1f\n"})
        .check()
        .only.path.endswith("own/SKILL.md")
    )


def test_what_no_person_wrote_or_meant_passes(folder):
    stated = f'password = "{PASSWORD}"\n'
    attributes = b"\0\5\26\7\0\2\0\0Mac OS X" + b"\0" * 99
    folder.write({"._a.md": attributes, "lib/a.min.js": stated, "test_a.py": stated, "a.py": stated})
    assert folder.check().only.path == "a.py"
