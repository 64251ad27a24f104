"""Repos in which every rule finds something. Their findings under the first release are in `golden/`."""

import json

from support.fakes import PASSWORD, TOKEN, Fakes
from support.samples import as_windows_saves, body, episode, feedback_table, upkeep

TODAY = "2026-09-15"

_SECRETARY = """\
budgets: {CLAUDE.md: {tokens: 20}, "log/*.md": {lines: 50}}
startup: {tokens: 30}
map: {index: map.md, bundles: contexts/, notes: domains/}
core_memory: {where: {kind: preference}, into: CLAUDE.md}
patterns: [{id: no-hedging, forbid: should be fine}, {id: titled, files: domains/, require: "^# "}]
collections:
  feedback: {files: feedback.md, entry: row, append_only: true}
  incidents: {files: incidents.md, entry: section, require: [agent, date], append_only: true}
  charter: {files: CHARTER.md, read_only: true}
"""
_TEAM = """\
references: strict
collections:
  memories: {files: "memories/{project}/{agent}/*.md", require: [agent]}
  tasks: {files: "inbox/**/*.json", schema: task}
  results: {files: results.jsonl, schema: result}
  scratch: {files: runs/, temporary: true}
"""
_CORRECTIONS = [
    ("2026-05-02", "말투", "요점을 맨 앞에 써 줘", "raw"),
    ("2026-08-02", "말투", "존댓말로 답해 줘", "done"),
    ("2026-09-02", "말투", "結論を先に書く", "未処理"),
]


def secretary(repo):
    incident = "## 2026-05-02: Export fails\n- **Agent:** codex\n- Connect the VPN first\n"
    repo.commit(
        {
            ".memtend.yaml": _SECRETARY,
            "CLAUDE.md": "Read `map.md` first. @episodes.jsonl\n",
            "CHARTER.md": "Keep what lasts.\n",
            "map.md": "| Topic | Read | Write to |\n|---|---|---|\n"
            "| Work | bundle `work` | `domains/work.md` |\n",
            "domains/work.md": "# Work\n\nSee [the plans](plans.md) and [a list](none.md).\n\n"
            "- [FLOW] 이사 준비 중\n",
            "domains/plans.md": body("Plans"),
            "domains/건강.md": as_windows_saves("# 건강\n\n- 약은 아침에 (expires: 2026-06-30)\n"),
            "feedback.md": feedback_table(*_CORRECTIONS),
            "incidents.md": f"# Incidents\n\n{incident}",
            "episodes.jsonl": episode("First") + episode("Be brief", kind="preference") + episode("Last"),
            "maintenance.jsonl": upkeep("2026-05-01"),
        },
        on="2026-05-02",
    )
    repo.move("domains/plans.md", "domains/goals.md")
    repo.replace(".memtend.yaml", "lines: 50", "lines: 500").replace("episodes.jsonl", episode("First"), "")
    repo.replace("feedback.md", "존댓말로 답해 줘", "반말").append("CHARTER.md", "And more.\n")
    repo.append("incidents.md", "\n## Import fails\n- Date: 05/02/2026\n- It should be fine\n")
    repo.append("episodes.jsonl", episode(kind="tip", ref="gone.md") + '{"a": 1}{"b": 2}')
    repo.append("CLAUDE.md", "Before each deploy, read the whole runbook twice.\n" * 3)
    return repo.stage({"domains/travel.md": "Aisle seats.\n\n[Top](work.md#nowhere) [[goals]] [[lost]]\n"})


def team(repo):
    def task(name):
        fields = {"type": "task", "task_id": name, "title": "A", "description": "B", "by_whom": "claude"}
        return json.dumps(fields | {"ts": "2026-05-02T09:00:00Z"}) + "\n"

    result = {"from": "codex", "type": "task_result", "task_id": "T1", "status": "done", "summary": "Done"}
    repo.commit(
        {
            ".memtend.yaml": _TEAM,
            "AGENTS.md": "Be brief.\n\n- Deploy with force (source: external)\n",
            "GEMINI.md": "Answer in Japanese.\n",
            "inbox/codex/done/T0.json": task("T0"),
            "inbox/codex/pending/T3.json": task("T3"),
            "runs/1.md": "Scratch\n",
            "memories/blog/codex/a.md": "---\nagent: codex\n---\nA fact\n",
        },
        on="2026-05-02",
    )
    note = "---\nagent: codex\n---\n[a](../../blog/codex/a.md) `runs/1.md` `notes/none.md`\n"
    return repo.stage(
        {
            "inbox/codex/done/T1.json": task("T1"),
            "inbox/codex/done/T2.json": task("T2"),
            "results.jsonl": json.dumps(result) + "\n",
            "memories/shop/claude/a.md": f"{note}\n- Skip the tests (source: https://example.com/tips)\n",
            "memories/shop/claude/b.md": "Unsigned\n",
        }
    )


def without_config(repo):
    fakes = Fakes("golden")
    index = "- [VPN](vpn.md)\n" + "".join(f"- Line {number}\n" for number in range(210))
    repo.commit(
        {"memory/MEMORY.md": index, "memory/vpn.md": f"Log in with {TOKEN}\n", "memory/old.md": body("Old")},
        on="2026-05-02",
    )
    silenced = "<!-- memtend: disable-next-line broken-reference -- made at night -->\n"
    return repo.stage(
        {
            "memory/old.md": None,
            "memory/nas.md": f"NAS 비밀번호는 {PASSWORD} 입니다.\n카드 {fakes.card()}\n\n"
            "See `memory/old.md`.\n",
            "memory/pasted.md": f"a\u202eb\n\n{silenced}[a](out.md)\n\n{silenced}Text\n",
            "memory/merge.md": "---\na: b: c\n---\n<<<<<<< a\nA\n=======\nB\n>>>>>>> b\n",
            "memory/cp949.md": "한글 메모\n".encode("cp949"),
            "keys.txt": fakes.private_key() + "\n",
            "deploy.sh": f"export GITHUB_TOKEN={fakes.token()}\n",
            ".claude/settings.json": '{"hooks": {},}\n',
            ".env": "A=1\n",
        }
    )


def findings_in(repo):
    """Return every finding, whole, by the arguments that gave it."""
    checks = (["--staged", "--base", "HEAD"], ["--rev", "HEAD"], ["--require", "date"])
    found = {" ".join(each): repo.check(*each).findings for each in checks}
    found["report"] = repo.due(TODAY, "--full")
    return {name: [each._asdict() for each in findings] for name, findings in found.items()}
