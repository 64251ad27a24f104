"""Two agents keep one memory from two clones, through the real hooks, while its facts keep changing."""

import random
from datetime import date, timedelta

from support.git_server import log_in
from support.kit import init
from support.repo import Repo, passes, refusal

from memtend.api import Memory

CHANGING = {
    "codex": ("The staging database listens on port {}", {"topic": "Work plans"}),
    "claude": ("아침 혈압약은 {}mg 먹는다", {"topic": "건강", "pin": True}),
}
IN_EPISODES = "The nightly export may run for {} minutes"
CROPS = ("tomato", "bean", "leek", "kale")
SHARED_NOTE = "domains/旅行.md"


def standing(repo, day, words):
    return [
        each for each in Memory(repo.root, today=day).facts() if each.status == "live" and words in each.text
    ]


def change(repo, day, agent, frame, value, options):
    old = [f"{each.path}:{each.line}" for each in standing(repo, day, frame.partition("{")[0])]
    Memory(repo.root, today=day).remember(
        frame.format(value), agent=agent, supersedes=next(iter(old), None), **options
    )


def save(repo, day):
    times = {f"GIT_{role}_DATE": f"{day}T03:00:00Z" for role in ("AUTHOR", "COMMITTER")}
    return repo.stage().try_git("commit", "--message", "Remember", env=times)


def test_six_months_end_with_one_live_value_for_each_fact_and_none_lost(armed, private):
    chance, day = random.Random(6), date(2025, 1, 6)
    init(armed, "--today", str(day))
    passes(save(armed, day))
    passes(armed.push("--set-upstream", "origin", "main"))
    other = log_in(Repo.init(armed.root.with_name("other")))
    other.git("remote", "add", "origin", private.url)
    other.git("pull", "--quiet", "origin", "main")
    passes(other.memtend("install-hooks"))
    other.without_the_merge_driver()
    clones, written, values = {"claude": armed, "codex": other}, [], {}

    for quarter in range(2):
        day += timedelta(90)
        for agent, repo in clones.items():
            frame, options = CHANGING[agent]
            values[frame] = chance.randrange(10, 9999)
            change(repo, day, agent, frame, values[frame], options)
            crop = CROPS[len(written) // 2]
            written += [f"{crop.title()} grows in plot {len(written)}", f"Soak {crop} overnight"]
            Memory(repo.root, today=day).remember(written[-2], agent=agent, topic="旅行")
            Memory(repo.root, today=day).remember(written[-1], agent=agent, kind="gotcha")
        values[IN_EPISODES] = 20 + quarter
        change(armed, day, "claude", IN_EPISODES, 20 + quarter, {"kind": "decision"})
        if quarter:
            assert "moved" in passes(
                armed.memtend("rotate", "episodes", "--before", str(day - timedelta(20)))
            )
        for repo in clones.values():
            passes(save(repo, day))
        passes(armed.push())

        # Both have added to one note, and the second settles that the lazy way.
        assert other.try_git("pull", "--no-rebase", "origin", "main").code == 1
        other.git("checkout", "--theirs" if quarter else "--ours", SHARED_NOTE)
        assert "the merge drops 1 fact" in refusal(save(other, day))
        passes(other.memtend("check", "--fix"))
        passes(save(other, day))
        passes(other.push())
        armed.git("pull", "--quiet")

    assert armed.write({".claude/settings.local.json": None}).contents() == other.contents()
    assert [each for each in written if len(standing(armed, day, each)) != 1] == []
    for frame, value in values.items():
        assert [
            frame.format(value) in each.text for each in standing(armed, day, frame.partition("{")[0])
        ] == [True]
    assert armed.read("AGENTS.md").count("혈압약") == 1
    assert any(path.startswith("archive/") for path in armed.contents())
    assert armed.check("--strict").findings == []
    assert {each.rule for each in armed.due(str(day), "--full")} == {"maintenance-overdue", "awaiting-review"}
