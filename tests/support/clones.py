"""Clones of one remote. They have no hooks unless they are armed, since a sync runs the gates itself."""

import json

from memtend.api import Memory
from support.repo import Repo, passes


class Clone(Repo):
    def remember(self, text, topic="work", **options):
        return Memory(self.root).remember(text, agent="claude", topic=topic, **options).place

    def sync(self, *arguments):
        result = self.memtend("sync", "--format", "json", *arguments)
        synced = json.loads(result.out)
        assert result.code == (0 if synced["saved"] and not synced["problems"] else 1)
        return synced

    def save(self):
        passes(self.memtend("sync"))
        return self

    def arm(self):
        passes(self.memtend("install-hooks"))
        return self

    def push_a_branch(self, name, files=None):
        self.git("switch", "--quiet", "--create", name)
        self.commit(files)
        self.git("push", "--quiet", "origin", name)

    def live(self):
        return [fact.words for fact in Memory(self.root).facts() if fact.status == "live"]

    def due_rules(self):
        return {finding.rule: finding for finding in Memory(self.root).report().due}

    @property
    def is_clean(self):
        return not self.git("status", "--porcelain") and not (self.root / ".git/MERGE_HEAD").exists()


class Clones:
    def __init__(self, remote):
        self.remote = remote

    def new(self, name, *options):
        return Clone(self.remote.clone(name, *options).root)

    def has(self, words, branch="main"):
        return self.remote.try_git("grep", "--quiet", "--fixed-strings", words, branch).code == 0

    def branches(self):
        return self.remote.git("for-each-ref", "--format=%(refname:short)").split()

    def settle(self, *clones):
        """Sync each clone until all are equal, clean and without a new error."""
        for clone in (*clones, *clones[:-1]):
            clone.save()
        assert len({repo.git("rev-parse", "HEAD") for repo in (*clones, self.remote)}) == 1
        assert all(clone.is_clean for clone in clones)
        assert [brief for brief in clones[0].check().brief if " note " not in brief] == []

    def refuse_pushes(self, to, saying):
        hook = self.remote.root / "hooks/update"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f'#!/bin/sh\n[ "$1" != refs/heads/{to} ] || {{ echo "{saying}" >&2; exit 1; }}\n')
        hook.chmod(0o755)
