"""The exact diff of two lists of facts."""

import random

from memtend.facts.diff import diff
from memtend.model.fact import Fact


def fact(name, line=1, path="a.md", **more):
    return Fact(name, name, path, line, line, **more)


def test_each_fate():
    before = [fact(name) for name in ("kept", "filed", "nested", "struck", "pinned", "removed")]
    after = [
        fact("added"),
        fact("kept", 9),
        fact("filed", path="b.md"),
        fact("nested", headings=("Bob",)),
        fact("struck", path="b.md", status="retracted"),
        fact("pinned", pinned=True),
    ]
    changes = diff(before, after)
    assert [[old.id for old, _ in pairs] for pairs in changes[:3]] == [
        ["kept"],
        ["filed", "nested"],
        ["struck", "pinned"],
    ]
    assert (changes.removed, changes.added) == (before[-1:], after[:1])


def test_of_twins_the_one_that_went_is_the_one_whose_setting_lacks_it():
    alice, bob = (fact("flu shot", headings=(name,)) for name in ("Alice", "Bob"))
    assert diff([alice, bob], [bob]).removed == [alice]


def test_every_fact_is_accounted_for_once():
    chance = random.Random(0)

    def facts():
        choices = (("a", "b", "c"), ("a.md", "b.md"), ("live", "retracted"))
        drawn = (map(chance.choice, choices) for _ in range(chance.randint(0, 8)))
        return [fact(name, line, path, status=status) for line, (name, path, status) in enumerate(drawn)]

    for _ in range(200):
        before, after = facts(), facts()
        changes = diff(before, after)
        assert sorted([*(old for old, _ in changes.pairs), *changes.removed]) == sorted(before)
        assert sorted([*(new for _, new in changes.pairs), *changes.added]) == sorted(after)
        assert not {one.id for one in changes.removed} & {one.id for one in changes.added}
