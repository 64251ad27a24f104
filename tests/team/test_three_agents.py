"""Three clones of a new team layout, each used by one agent, through the real gates."""

import re
import shlex

from support.git_server import log_in
from support.kit import init
from support.repo import Repo, passes, refusal

NOTE = "---\nproject: {}\nagent: {}\ndate: 2026-05-02\n---\n{}\n"


def as_the_map_says(clone, index, **words):
    """Run one of the blocks of commands in TEAM.md."""
    block = re.findall(r"```sh\n(.*?)```", clone.read("TEAM.md"), re.DOTALL)[index]
    for line in re.sub("|".join(words), lambda word: words[word[0]], block).splitlines():
        program, *arguments = shlex.split(line)
        passes(clone.memtend(*arguments) if program == "memtend" else clone.try_git(*arguments))


def save(clone):
    passes(clone.try_commit())
    passes(clone.try_git("pull", "--no-rebase", "origin", "main"))
    passes(clone.push())


def test_they_hand_over_append_at_once_merge_and_are_refused_each_fault(repo, private):
    log_in(repo).git("remote", "add", "origin", private.url)
    init(repo, "--layout", "team")
    passes(repo.try_commit({"memories/건강/claude/diet.md": NOTE.format("건강", "claude", "Less salt.")}))
    passes(repo.push())
    claude, codex, gemini = repo, *(log_in(Repo(repo.clone(name).root)) for name in ("codex", "gemini"))
    for clone in (codex, gemini):
        clone.git("remote", "set-url", "origin", private.url)
        passes(clone.memtend("install-hooks"))

    as_the_map_says(claude, 0, THEM="codex", ID="T1", YOU="claude")
    save(claude)
    passes(codex.try_git("pull", "origin", "main"))
    codex.git("mv", "inbox/codex/pending/T1.json", "inbox/codex/done/")
    assert "is finished, but has no result" in refusal(codex.try_commit())
    codex.git("reset", "--hard")
    as_the_map_says(codex, 1, ID="T1", YOU="codex")

    for name, clone in {"claude": claude, "codex": codex, "gemini": gemini}.items():
        kind = "preference" if clone is gemini else "gotcha"
        passes(
            clone.memtend(
                "add", "episodes", f"agent={name}", f"kind={kind}", "context=a", f"learning=By {name}"
            )
        )
        passes(
            clone.memtend("add", "ledger", f"agent={name}", "task_id=T1", "type=note", "description=Wrote")
        )
    assert "By gemini" in gemini.read("AGENTS.md")
    for clone in (claude, codex, gemini):
        save(clone)
    passes(claude.try_git("pull", "origin", "main"))
    assert [claude.read(path).count("\n") for path in ("episodes.jsonl", "logs/ledger.jsonl")] == [3, 3]
    assert "- a: By gemini" in claude.read("AGENTS.md")
    assert claude.check("--strict").findings == []
    assert "By codex" in passes(claude.memtend("log", "--agent", "codex"))

    own = "memories/旅行/claude/trip.md"
    faults = {
        "error scope: `project` is": {own: NOTE.format("건강", "claude", "Text")},
        "belongs to the project": {own: NOTE.format("旅行", "claude", "See `memories/건강/claude/diet.md`.")},
        "is temporary": {own: NOTE.format("旅行", "claude", "See `runs/out.md`."), "runs/out.md": "Out\n"},
        "error unreviewed-source": {
            own: NOTE.format("旅行", "claude", "- Pay in advance (source: external)")
        },
        "is read-only": {"CHARTER.md": "Keep everything.\n"},
        "has no evidence": {
            "results/T1.json": claude.read("results/T1.json").replace('"evidence"', '"notes"')
        },
        "error no-hedging": {
            "results/T1.json": claude.read("results/T1.json").replace("TEXT", "It should work")
        },
    }
    for message, files in faults.items():
        assert message in refusal(claude.stage(files).memtend("check", "--staged", "--base", "HEAD"))
        claude.git("reset", "--hard")

    claude.replace(".memtend.yaml", ", read_only: true", "").commit()
    assert "warning loosened-config: this change edits `charter` under `collections`" in passes(claude.push())
    passes(claude.append("CHARTER.md", "\nKeep invoices too.\n").try_commit())
    passes(claude.push())
