"""`check --fix` puts lost entries back."""

import pytest
from support.fakes import TOKEN
from support.logs import LIST
from support.repo import passes
from support.samples import as_windows_saves, episode

FACTS = ("Backups go to the NAS", "Deploys run on Fridays", "Reports are due by noon")


@pytest.mark.parametrize("kept", [(), (2,), (0, 2)])
def test_lost_entries_return_to_their_places(repo, log, kept):
    repo.commit({**log.config(), log.path: log.of(*FACTS)})
    repo.write({log.path: log.of(*(FACTS[index] for index in kept))})
    passes(repo.memtend("check", "--fix"))
    assert repo.read(log.path) == log.of(*FACTS)


def test_a_deleted_log_returns_whole(repo, log):
    repo.commit({**log.config(), log.path: log.of(*FACTS)})
    passes(repo.write({log.path: None}).memtend("check", "--fix"))
    assert repo.read(log.path) == log.of(*FACTS)


def test_the_entry_that_overwrote_a_log_is_kept(repo, log):
    repo.commit({**log.config(), log.path: log.of(*FACTS)})
    passes(repo.write({log.path: log.of("The VPN needs a restart")}).memtend("check", "--fix"))
    assert sorted(repo.read(log.path).split("\n")) == sorted(
        log.of(*FACTS, "The VPN needs a restart").split("\n")
    )
    assert repo.gate().brief == []


def test_a_rewording_is_kept_beside_the_original(repo, log):
    repo.commit({**log.config(), log.path: log.of(*FACTS)})
    passes(repo.replace(log.path, "Fridays", "Mondays").memtend("check", "--fix"))
    assert repo.read(log.path) == log.of(*FACTS[:2], "Deploys run on Mondays", FACTS[2])


def test_a_credential_is_never_put_back(repo, log):
    repo.commit({**log.config(), log.path: log.of(f"The bot uses {TOKEN} at night", *FACTS)})
    repo.write({log.path: log.of(*FACTS)})
    assert TOKEN not in repo.memtend("check", "--fix", "--dry-run").text
    passes(repo.memtend("check", "--fix"))
    assert repo.read(log.path) == log.of("The bot uses [redacted] at night", *FACTS)


def test_line_endings_and_the_bom_are_kept(repo, log):
    repo.commit({**log.config(), log.path: as_windows_saves(log.of(*FACTS))})
    passes(repo.write({log.path: as_windows_saves(log.of(FACTS[1]))}).memtend("check", "--fix"))
    assert repo.read(log.path) == as_windows_saves(log.of(*FACTS))


def test_a_lost_day_gets_its_heading_back(repo):
    first, second = "## 2026-05-01\n\n- Renew the domain\n", "## 2026-05-02\n\n- Buy disks\n"
    repo.commit({**LIST.config(), "log.md": f"# Log\n\n{first}\n{second}"})
    passes(repo.write({"log.md": f"# Log\n\n{second}"}).memtend("check", "--fix"))
    assert first in repo.read("log.md")
    assert second in repo.read("log.md")


def test_a_loss_that_was_committed_is_mended_from_the_base_that_the_remedy_names(repo):
    base = repo.commit({"episodes.jsonl": episode("One") + episode("Two")})
    repo.commit({"episodes.jsonl": episode("Two")})
    command = repo.check("--rev", "HEAD", "--base", base).only.remedy.split("`")[1].split()
    passes(repo.memtend(*command[1:]))
    assert repo.read("episodes.jsonl") == episode("One") + episode("Two")
