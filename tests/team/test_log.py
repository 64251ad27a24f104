"""`memtend log`."""

import json

from support.fakes import TOKEN
from support.repo import passes
from support.samples import as_windows_saves, episode


def stories(repo, *arguments):
    return json.loads(passes(repo.memtend("log", "--format", "json", *arguments)))["entries"]


def deeds(story):
    return [(each["event"], each["commit"]) for each in story["events"]]


def test_an_entrys_life_in_every_format(repo, log):
    first, fact, last = ("Backups run at noon", "Deploys run on Fridays", "Reviews come first")
    repo.commit({**log.config(), log.path: log.of(first)})
    added = repo.append(log.path, log.line(fact, status="raw")).commit(
        message="Note the deploy day", on="2026-05-03"
    )
    repo.append(log.path, log.line(last, "2026-08-01")).commit()
    changed = repo.replace(log.path, "raw", "applied").commit()
    repo.commit({log.path: as_windows_saves(repo.read(log.path))})
    retracted = repo.replace(log.path, fact, f"~~{fact}~~ (now daily)").commit()
    passes(repo.memtend("rotate", "--before", "2026-07-01"))
    archived = repo.commit()

    archive = log.archive("2026-Q2")
    line = next(number for number, text in enumerate(repo.read(archive).split("\n"), 1) if fact in text)
    (story,) = stories(repo, f"{archive}:{line}")
    assert deeds(story) == [
        ("added", added),
        ("changed", changed),
        ("retracted", retracted),
        ("archived", archived),
    ]
    told = passes(repo.memtend("log", f"{archive}:{line}"))
    assert f"2026-05-03 added in {added[:7]} by memtend tests: `Note the deploy day`" in told
    assert sorted(len(each["events"]) for each in stories(repo, log.path)) == [1, 2, 4]


def test_filters_merges_and_what_is_uncommitted_or_forgotten(repo):
    repo.commit(
        {
            ".gitattributes": "*.jsonl merge=union\n",
            "episodes.jsonl": episode("Wrong") + episode(f"Key {TOKEN}"),
        }
    )
    repo.git("switch", "--create", "side")
    theirs = repo.append("episodes.jsonl", episode("Theirs", agent="claude", kind="decision")).commit(
        message=TOKEN
    )
    repo.git("switch", "main")
    ours = repo.append("episodes.jsonl", episode("Ours", date="2026-06-01")).commit()
    repo.git("merge", "side")
    passes(repo.memtend("forget", "episodes.jsonl:1", "--reason", "It was wrong"))
    repo.append("episodes.jsonl", episode("Fresh", date="2026-06-02"))

    for filter_ in (("--agent", "Claude"), ("--kind", "decision")):
        assert list(map(deeds, stories(repo, *filter_))) == [[("added", theirs)]]
    recent = stories(repo, "--since", "2026-06-01")
    assert list(map(deeds, recent)) == [[("added", None)], [("added", ours)], [("forgotten", None)]]
    told = passes(repo.memtend("log"))
    assert ("forgotten: `It was wrong`" in told, TOKEN in told) == (True, False)
    assert "and 3 older" in passes(repo.memtend("log", "--last", "1"))


def test_facts_and_a_task_are_followed_through_renames(repo):
    text = "# Plans\n\n" + "".join(f"- Fact {number} holds\n" for number in range(9))
    added = repo.commit({"a.md": text, "pending/t.json": '{"task_id": "T1"}\n'})
    changed = repo.append("a.md", "- Something else\n").commit()
    moved = repo.move("a.md", "계획.md").move("pending/t.json", "done/t.json").commit()
    assert deeds(stories(repo, "계획.md:3")[0]) == [("added", added), ("moved", moved)]
    assert len(stories(repo, "계획.md")) == len(stories(repo, "계획.md:1")) == 10
    assert deeds(stories(repo, "계획.md:12")[0]) == [("added", changed), ("moved", moved)]
    repo.append("계획.md", "- Signed (agent: codex)\n").replace(
        "계획.md", "# Plans", "# Plans\n\nagent: claude"
    )
    assert [each["text"] for each in stories(repo, "계획.md", "--agent", "codex")] == [
        "Signed (agent: codex)"
    ]
    assert deeds(stories(repo, "done/t.json")[0]) == [("added", added), ("moved", moved)]


def test_what_cannot_be_answered_is_said(repo):
    repo.commit({"a.md": "Text\n"})
    repo.commit()
    assert [repo.memtend("log", each).code for each in ("b.md", "a.md:9")] == [2, 2]
    assert "shallow clone" in passes(repo.clone("shallow", "--depth=1").memtend("log", "a.md"))


def test_a_fact_is_followed_into_another_note_and_a_rewording_is_a_new_fact(repo):
    added = repo.commit({"a.md": "- Tapes last ten years\n- Deploys run on Fridays at noon\n"})
    later = repo.commit({"a.md": "- Deploys run on Fridays at one\n", "b.md": "Tapes last\nten years\n"})
    assert deeds(stories(repo, "b.md")[0]) == [("added", added), ("moved", later)]
    assert deeds(stories(repo, "a.md")[0]) == [("added", later)]


def test_a_row_is_retracted_by_the_row_that_points_at_it(repo):
    added = repo.commit({"episodes.jsonl": episode("Deploys run on Fridays")})
    passes(repo.memtend("retract", "episodes.jsonl:1", "--reason", "Now daily", "--agent", "codex"))
    retracted = repo.commit()
    (story,) = stories(repo, "episodes.jsonl:1")
    assert deeds(story) == [("added", added), ("retracted", retracted)]


def test_the_words_of_a_forgotten_fact_are_not_shown(repo):
    repo.commit({"a.md": "- Mina takes insulin each morning\n- Mina takes the bus each morning\n"})
    passes(repo.memtend("forget", "a.md:1", "--reason", "Private"))
    repo.append("a.md", "- Mina takes tea each morning\n").commit()
    told = passes(repo.memtend("log")) + passes(repo.memtend("log", "--format", "json"))
    assert ("forgotten: `Private`" in told, "insulin" in told) == (True, False)


def test_each_twin_has_its_own_successor(repo):
    repo.commit({"a.md": "## Staging\n\n- The port is 80\n\n## Live\n\n- The port is 80\n"})
    for place, words in (("a.md:7", "The port is 443"), ("a.md:3", "The port is 8080")):
        passes(repo.memtend("remember", words, "--supersedes", place, "--agent", "codex"))
    successors = {story["line"]: [new["text"] for new in story["successors"]] for story in stories(repo)}
    assert (successors[3], successors[8]) == (["The port is 8080"], ["The port is 443"])
