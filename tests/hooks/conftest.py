import json
import os
import sysconfig

import pytest
from filelock import FileLock
from support.project import published_project
from support.repo import Repo, succeed


@pytest.fixture(scope="session")
def pre_commit_source(tmp_path_factory, worker_id):
    """Return the project's URL and commit. pre-commit builds its environment once for all the workers."""
    shared = (
        tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent
    )
    with FileLock(shared / "project.lock"):
        if not (shared / "project").exists():
            published_project(shared / "project")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRE_COMMIT_HOME", str(shared / "pre-commit"))
        yield (shared / "project").as_uri(), Repo(shared / "project").git("rev-parse", "HEAD")


@pytest.fixture
def use_pre_commit(repo, pre_commit_source, monkeypatch):
    """Commit a config with some of the project's hooks, and install pre-commit for some stages."""
    # The hooks' environment gets memtend alone, and borrows pip and the dependencies from the tests'.
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"), prepend=os.pathsep)
    for name in ("VIRTUALENV_NO_SEED", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED"):
        monkeypatch.setenv(name, "1")

    def install(*hook_ids, stages=("pre-commit", "pre-merge-commit")):
        url, commit = pre_commit_source
        config = {"repos": [{"repo": url, "rev": commit, "hooks": [{"id": each} for each in hook_ids]}]}
        repo.commit({".pre-commit-config.yaml": json.dumps(config)})
        options = [f"--hook-type={stage}" for stage in stages]
        succeed("pre-commit", "install", "--install-hooks", *options, cwd=repo.root)
        return repo

    return install
