"""What `memtend init` pins, by how memtend was installed and by what it is told."""

import json

import pytest
import yaml
from support.repo import Repo, passes

from memtend.setup.source import Source, next_source

URL, COMMIT = "https://git.example.org/a/memtend.git", "3" * 40
FROM_GIT = {"url": URL, "vcs_info": {"vcs": "git", "commit_id": COMMIT}}
FROM_A_WHEEL = {"url": "https://example.org/memtend.whl", "archive_info": {}}


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Put first on the path the record that pip keeps of an installation."""

    def record(origin):
        info = Repo(tmp_path / "site/memtend-1.dist-info")
        info.write({"METADATA": "Name: memtend\nVersion: 1\n"})
        info.write({"direct_url.json": json.dumps(origin)} if origin else {})
        monkeypatch.syspath_prepend(info.root.parent)

    return record


def pinned(repo, *arguments):
    passes(repo.memtend("init", "--layout", "none", *arguments))
    (entry,) = yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"]
    return entry["repo"], entry["rev"]


def complaint(repo, *arguments):
    result = repo.memtend("init", *arguments)
    assert (result.code, repo.contents()) == (2, {})
    return result.err


def test_what_is_not_given_comes_from_the_installation(repo, installed):
    installed(FROM_GIT)
    assert pinned(repo) == (URL, COMMIT)
    assert (next_source(None, URL, None), next_source(None, None, "v2")) == ((URL, COMMIT), (URL, "v2"))


def test_an_installation_from_a_clone_pins_its_folder_and_its_head(repo, installed, tmp_path):
    clone = Repo.init(tmp_path / "my clone")
    head = clone.commit()
    installed({"url": clone.root.as_uri(), "dir_info": {}})
    assert pinned(repo) == (str(clone.root.resolve()), head)


def test_a_tag_of_a_folder_is_pinned_as_its_commit(repo, tmp_path):
    clone = Repo.init(tmp_path / "clone")
    tagged = clone.commit()
    clone.git("tag", "v1")
    clone.commit()
    assert pinned(repo, "--source", "../clone", "--rev", "v1") == (str(clone.root.resolve()), tagged)


@pytest.mark.parametrize("origin", [None, FROM_A_WHEEL], ids=["index", "wheel"])
def test_an_installation_of_unknown_origin_needs_a_source_for_a_rev(repo, installed, origin):
    installed(origin)
    assert "`--rev` needs `--source`" in complaint(repo, "--rev", COMMIT)


def test_an_installation_from_an_index_needs_a_source_for_workflows(repo, installed):
    installed(None)
    assert "`--actions` needs `--source` and `--rev`" in complaint(repo, "--actions")


def test_an_installation_from_a_folder_outside_git_gets_a_local_hook(repo, installed, folder):
    installed({"url": folder.root.as_uri(), "dir_info": {}})
    passes(repo.memtend("init", "--layout", "none"))
    assert json.loads(repo.read(".memtend/kit.json"))["source"] is None
    assert [each["repo"] for each in yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"]] == [
        "local"
    ]


@pytest.mark.parametrize(
    ("url", "rev"), [(URL, "two words"), (f"{URL}\nmore", COMMIT), ("https://example.org/${{ a }}", COMMIT)]
)
def test_a_pin_that_would_not_stay_one_value_in_a_workflow_is_refused(repo, url, rev):
    assert "`--source` takes a git URL or a folder" in complaint(repo, "--source", url, "--rev", rev)


@pytest.mark.parametrize(
    ("url", "is_reachable"),
    [
        ("https://nas/memtend.git", False),
        ("https://nas.home.arpa/memtend.git", False),
        ("https://172.31.0.2/memtend.git", False),
        ("git@git.example.org:a/memtend.git", False),
        ("git@github.com:example/memtend", True),
        ("https://local.example.org/memtend.git", True),
        ("ssh://git@ssh.github.com:443/example/memtend.git", True),
    ],
)
def test_a_runner_reaches_only_github_and_the_open_web(url, is_reachable):
    assert Source(url, COMMIT).is_reachable == is_reachable


def test_a_hosts_letter_case_makes_no_difference():
    assert not next_source(None, "https://NAS.LOCAL/memtend.git", "v1").is_reachable
