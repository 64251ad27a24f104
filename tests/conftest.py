import gc
import os
import shutil
import sys
import sysconfig
from functools import cache
from pathlib import Path

import pytest
from support.git_server import git_host, log_in
from support.github_server import github_api
from support.kit import init
from support.logs import FORMATS, JSONL
from support.repo import Repo

_GIT_CONFIG = """\
[user]
    name = memtend tests
    email = tests@example.invalid
[init]
    defaultBranch = main
    templateDir = {template}
[core]
    autocrlf = false
    excludesFile = {nothing}
[gc]
    auto = 0
[maintenance]
    auto = false
[receive]
    autogc = false
[protocol "file"]
    allow = always
"""
_WITH_LONG_TESTS = ("test_accidents.py", "test_the_pages.py", "test_install.py")


def pytest_collection_modifyitems(items):
    """A long test that starts last would keep one core busy and the others idle."""
    items.sort(key=lambda each: each.path.name not in _WITH_LONG_TESTS)


def pytest_collection_finish():
    """What has been imported stays to the end, so the garbage collector need not go through it again."""
    gc.freeze()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """The extra worker has a core while another waits for a timeout, a lock or a server."""
    return (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1) + 1


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """Keep out the developer's git config, and the repo of any hook that runs the tests."""
    folder = tmp_path_factory.mktemp("environment")
    # Git's own template has a dozen sample hooks, to be copied into each of thousands of repos.
    template = Repo(folder / "template").write({"info/exclude": ""}).root
    (template / "hooks").mkdir()
    config = _GIT_CONFIG.format(nothing=(folder / "nothing").as_posix(), template=template.as_posix())
    (folder / "gitconfig").write_text(config)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (
                name.startswith(
                    ("GIT_", "PRE_COMMIT", "GITHEAD_", "GITHUB_", "CLAUDE_", "GEMINI_", "RUNNER_")
                )
                or name == "SKIP"
            ):
                patch.delenv(name)
        # Without bytecode, each of thousands of commands would compile the editable install anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(folder.parent))
        for name in ("CLAUDE_CONFIG_DIR", "HERMES_HOME", "OPENCLAW_STATE_DIR"):
            patch.setenv(name, str(folder / name))
        patch.setenv("TZ", "UTC")
        patch.setenv("GIT_EDITOR", "true")
        patch.setenv("GIT_TERMINAL_PROMPT", "0")
        patch.setenv("no_proxy", ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])))
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session", autouse=True)
def local_wheels(tmp_path_factory):
    """Have pip install from the wheels that `make test` fetched, if they are there."""
    wheels = Path(sys.prefix, "wheels")
    with pytest.MonkeyPatch.context() as patch:
        # pip takes any value for "do not compile". Python compiles the few modules that get imported.
        patch.setenv("PIP_NO_COMPILE", "0")
        if wheels.is_dir():
            patch.setenv("PIP_NO_INDEX", "1")
            patch.setenv("PIP_FIND_LINKS", wheels.as_uri())
            # Now nothing needs the system's certificates, and loading them is a tenth of each push.
            patch.setenv("SSL_CERT_FILE", str(tmp_path_factory.getbasetemp() / "no-certificates"))
        yield


@pytest.fixture(scope="session")
def empty_repo(tmp_path_factory, isolated_environment):
    return Repo.init(tmp_path_factory.mktemp("empty"))


@pytest.fixture
def repo(tmp_path, empty_repo):
    # Copying is cheaper than starting git.
    return Repo(shutil.copytree(empty_repo.root, tmp_path / "memory"))


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """Return a function that fills an empty repo with a committed kit. Each layout is set up only once."""

    @cache
    def original(layout):
        repo = Repo.init(tmp_path_factory.mktemp("kit") / "memory")
        init(repo, "--layout", layout)
        repo.commit()
        return repo.root

    def fill(repo, layout="secretary"):
        shutil.copytree(original(layout), repo.root, symlinks=True, dirs_exist_ok=True)
        return repo

    return fill


@pytest.fixture
def host(tmp_path):
    with git_host(tmp_path / "host") as running:
        yield running


@pytest.fixture
def private(host):
    return host.create("private")


@pytest.fixture
def public(host):
    return host.create("public", strangers_get=None)


@pytest.fixture
def armed(repo, private):
    """A repo with memtend's own git hooks, whose `origin` is private and empty."""
    log_in(repo).git("remote", "add", "origin", private.url)
    assert repo.memtend("install-hooks").code == 0
    return repo.without_the_merge_driver()


@pytest.fixture
def pushed(repo, tmp_path):
    """A repo without hooks, whose one log has been pushed to a folder."""
    repo.commit({**JSONL.config(), "log.jsonl": JSONL.of("Tapes last")})
    repo.git("remote", "add", "origin", Repo.init(tmp_path / "remote.git", "--bare").root)
    repo.git("push", "-u", "origin", "main")
    return repo


@pytest.fixture
def github():
    with github_api() as running:
        yield running


@pytest.fixture
def folder(tmp_path):
    """A plain folder, outside git."""
    return Repo(tmp_path / "plain")


@pytest.fixture(params=FORMATS, ids=lambda each: each.name)
def log(request):
    return request.param
