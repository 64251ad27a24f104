import shutil

import pytest
from support.clones import Clones
from support.kit import init
from support.repo import Repo


@pytest.fixture(scope="session")
def pushed_kit(tmp_path_factory, isolated_environment):
    """A bare repo that holds a secretary's memory."""
    folder = tmp_path_factory.mktemp("pushed-kit")
    repo = Repo.init(folder / "first")
    init(repo, "--topics", "work")
    repo.commit()
    repo.git("clone", "--quiet", "--bare", ".", folder / "remote.git")
    return folder / "remote.git"


@pytest.fixture
def clones(tmp_path, pushed_kit):
    return Clones(Repo(shutil.copytree(pushed_kit, tmp_path / "remote.git")))


@pytest.fixture
def laptop(clones):
    return clones.new("laptop")


@pytest.fixture
def desktop(clones):
    return clones.new("desktop")
