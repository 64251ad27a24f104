"""What stands between the entries of an append-only log."""

import pytest
from support.fakes import PASSWORD
from support.garden import FACTS
from support.logs import LIST, SECTIONS, TABLE
from support.repo import passes

PROSE = "The landlord will mend the roof before winter."
LEGEND = "| who | allergy |\n|---|---|\n| Mina | peanuts |\n"


def with_prose(log, prose):
    return log.of(FACTS[0]).replace("# Log\n", f"# Log\n\n{prose}\n", 1)


@pytest.mark.parametrize("log", [SECTIONS, TABLE], ids=lambda each: each.name)
def test_an_overwrite_that_drops_it_is_a_warning(repo, log):
    repo.commit({**log.config(), log.path: with_prose(log, PROSE)})
    assert repo.gate({log.path: log.of(FACTS[0])}).only[:2] == ("append-only", "warning")


def test_both_gates_tell_of_it(armed):
    armed.commit({**LIST.config(), "log.md": with_prose(LIST, PROSE)})
    armed.git("push", "--no-verify", "origin", "HEAD")
    said = f"warning append-only: text between the entries is gone: `{PROSE}`"
    assert said in passes(armed.try_commit({"log.md": LIST.of(FACTS[0])}))
    assert said in passes(armed.push())


def test_a_row_of_a_second_table_counts(repo):
    repo.commit({**TABLE.config(), "log.md": with_prose(TABLE, f"{LEGEND}| Joon | penicillin |\n")})
    assert "penicillin" in repo.gate({"log.md": with_prose(TABLE, LEGEND)}).only.message


@pytest.mark.parametrize(
    "text",
    [
        with_prose(LIST, "The roof is to be mended in October."),
        with_prose(LIST, PROSE.replace(" the ", "\nthe ")),
        with_prose(LIST, f"~~{PROSE}~~ (sold)"),
        LIST.of(FACTS[0], PROSE),
    ],
    ids=["reworded", "wrapped", "struck", "made an entry"],
)
def test_it_may_be_edited(repo, text):
    repo.commit({**LIST.config(), "log.md": with_prose(LIST, PROSE)})
    assert repo.gate({"log.md": text}).findings == []


@pytest.mark.parametrize("was_shared", [False, True])
def test_a_merge_is_told_only_of_what_a_side_added(repo, was_shared):
    texts = [LIST.of(FACTS[0]), with_prose(LIST, PROSE)]
    repo.commit({**LIST.config(), "log.md": texts[was_shared]})
    repo.git("switch", "--quiet", "--create", "side")
    repo.commit({"log.md": texts[not was_shared]})
    repo.git("switch", "--quiet", "main")
    repo.commit({"a.md": "A note.\n"})
    repo.git("merge", "--no-commit", "side")
    assert len(repo.stage({"log.md": texts[0]}).check("--staged").findings) == (not was_shared)


def test_no_credential_is_quoted(repo):
    repo.commit({**LIST.config(), "log.md": with_prose(LIST, f"The NAS password is {PASSWORD}")})
    assert repo.gate({"log.md": LIST.of(FACTS[0])}).only.message.endswith("is [redacted]`")
