"""Real pushes, through memtend's own hook, to a git host on loopback."""

import pytest
from support.fakes import PASSWORD
from support.git_server import LOGIN, USER
from support.repo import Repo, passes, refusal


@pytest.fixture
def memory(armed):
    armed.commit({"profile.md": "Allergic to nuts.\n"})
    return armed


@pytest.mark.parametrize(
    ("refs", "by_url"),
    [(["main"], True), (["v1"], False), (["--mirror"], False), (["HEAD:refs/notes/x"], True)],
)
def test_a_push_to_a_public_remote_uploads_nothing(memory, public, refs, by_url):
    memory.git("tag", "--message", "First", "v1")
    memory.git("branch", "side")
    memory.git("remote", "add", "open", public.url)
    text = refusal(memory.push(public.url if by_url else "open", *refs))
    assert f"error public-repo: {public.url} is public" in text
    assert public.holds_nothing()


def test_a_push_after_set_url_uploads_nothing(memory, public):
    passes(memory.push("--no-verify", "origin", "main"))
    memory.git("remote", "set-url", "origin", public.url)
    assert "is public" in refusal(memory.push())
    assert public.holds_nothing()


def test_each_push_url_of_a_remote_is_asked(memory, private, public):
    for url in (private.url, public.url):
        memory.git("remote", "set-url", "--add", "--push", "origin", url)
    refusal(memory.push())
    assert private.tip()
    assert public.holds_nothing()


def test_an_alias_made_with_instead_of_is_seen_through(memory, public):
    memory.git("config", f"url.{public.url}.insteadOf", "backup:")
    refusal(memory.push("backup:", "main"))
    assert public.holds_nothing()


def test_a_remote_that_has_become_public_takes_no_more_but_lets_a_ref_be_deleted(memory, host, private):
    passes(memory.push("--no-verify", "origin", "main", "main:side"))
    host.strangers_get["private"] = None
    memory.commit({"more.md": "More.\n"})
    refusal(memory.push())
    passes(memory.push("origin", ":side"))
    assert not private.tip("side")


def test_a_private_remote_takes_a_push_and_stored_logins_do_not_make_it_look_public(
    memory, host, private, tmp_path
):
    (tmp_path / ".netrc").write_text(f"machine 127.0.0.1 login {USER} password {PASSWORD}\n")
    memory.git("config", f"http.{host.url}.extraHeader", f"Authorization: {LOGIN}")
    passes(
        memory.push(private.url.replace("//", f"//{USER}:{PASSWORD}@"), "main", env={"HOME": str(tmp_path)})
    )
    assert private.tip() == memory.git("rev-parse", "HEAD")
    asked = [headers for _, headers in host.requests if "memtend" in headers["User-Agent"]]
    assert [headers["Authorization"] for headers in asked] == [None]


@pytest.mark.parametrize("strangers_get", [None, 404])
def test_a_password_in_the_url_is_not_printed(memory, host, strangers_get):
    url = host.create("other", strangers_get).url.replace("//", f"//{USER}:{PASSWORD}@")
    text = refusal(memory.push(url, "main"))
    assert "public-repo" in text
    assert PASSWORD not in text


def test_an_unknown_remote_blocks_until_it_is_vouched_for_and_again_once_it_is_public(memory, host):
    shy = host.create("shy", strangers_get=404)
    text = refusal(memory.push(shy.url, "main"))
    assert "HTTP 404" in text
    assert shy.holds_nothing()

    vouching = next(part for part in text.split("`") if part.startswith("private_remotes"))
    memory.write({".memtend.yaml": f"{vouching}\n"})
    refusal(memory.push(shy.url, "main"))
    memory.commit()
    assert "`private_remotes` vouches for it" in passes(memory.push(shy.url, "main"))

    host.strangers_get["shy"] = None
    memory.commit({"more.md": "More.\n"})
    assert "is public" in refusal(memory.push(shy.url, "main"))


def test_vouching_covers_a_tag_that_is_older_than_the_config(memory, host):
    shy = host.create("shy", strangers_get=404)
    memory.git("tag", "old")
    memory.commit({".memtend.yaml": f"private_remotes: ['{shy.url.removesuffix('.git')}/']\n"})
    passes(memory.push(shy.url, "old"))


def test_memory_that_is_public_on_purpose_passes_but_not_a_branch_that_does_not_say_so(memory, public):
    memory.git("tag", "old")
    memory.git("switch", "--create", "diary")
    memory.commit({"diary.md": "Private.\n"})
    memory.git("switch", "main")
    memory.commit({".memtend.yaml": "visibility: any\n"})
    passes(memory.push(public.url, "main", "old"))
    passes(memory.push(public.url, "old:refs/tags/older"))
    refusal(memory.push(public.url, "diary"))


@pytest.mark.parametrize("spell", [lambda path: path.as_uri(), lambda _: "../backup.git"])
def test_a_local_path_passes(memory, tmp_path, spell):
    passes(memory.push(spell(Repo.init(tmp_path / "backup.git", "--bare").root), "main"))


def test_commits_and_plain_checks_use_no_network(memory, host):
    passes(memory.try_commit({"more.md": "More.\n"}))
    assert "at a push" in memory.check().why_skipped("public-repo")
    assert host.requests == []


def test_selecting_the_rule_asks_every_remote(memory, public):
    assert memory.check("--select", "public-repo").findings == []
    memory.git("remote", "add", "open", public.url)
    assert public.url in memory.check("--select", "public-repo").only.message
