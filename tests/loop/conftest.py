import shutil

import pytest
from support.kit import init
from support.repo import Repo, passes

FACTS = {
    "Work plans": [
        "The nightly export needs the office VPN",
        "Invoices go to the finance team by the fifth of each month",
        "The staging database listens on port 6432",
    ],
    "건강": ["갑각류 알레르기가 있어서 새우는 먹지 않는다"],
    "旅行": ["京都の出張では駅前のホテルに泊まる"],
}


@pytest.fixture(scope="session")
def kit_with_facts(tmp_path_factory):
    repo = Repo.init(tmp_path_factory.mktemp("kit"))
    init(repo)
    for topic, facts in FACTS.items():
        for fact in facts:
            passes(
                repo.memtend("remember", fact, "--agent", "codex", "--topic", topic, "--today", "2026-05-04")
            )
    repo.commit()
    return repo


@pytest.fixture
def memory(kit_with_facts, tmp_path):
    """A kit repo with a few facts, all committed."""
    return Repo(shutil.copytree(kit_with_facts.root, tmp_path / "memory", symlinks=True))
