"""The finders are loaded only when there is a text to search."""

import sys

from support.repo import succeed


def test_loading_the_rules_and_looking_at_a_plain_name_loads_no_finder(tmp_path):
    program = (
        "import sys, memtend.checks; from memtend.leaks.names import find_in_name; "
        "find_in_name('memory/2026-05-02.md'); print(*sys.modules)"
    )
    modules = succeed(sys.executable, "-c", program, cwd=tmp_path).split()
    assert "memtend.leaks.names" in modules
    assert [name for name in modules if name.startswith("memtend.leaks.finders")] == []
