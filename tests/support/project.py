"""The project as a user gets it: from a git URL."""

import os
import shlex
import shutil
import sys
import sysconfig

from support.repo import PROJECT, Repo, succeed


def without_memtend():
    """Return the variables of a machine that has Python, and no memtend."""
    folders = [folder for folder in os.environ["PATH"].split(os.pathsep) if not folder.startswith(sys.prefix)]
    interpreter = os.path.dirname(os.path.realpath(sys.executable))
    return {"PATH": os.pathsep.join([interpreter, *folders]), "PYTHONPATH": ""}


def lending_dependencies(folder):
    """Like `without_memtend`, but a new environment borrows pip and the dependencies from the tests'."""
    variables, shim = without_memtend(), folder / "python3"
    folder.mkdir()
    shim.write_text(f'#!/bin/sh\nexec {shlex.quote(os.path.realpath(sys.executable))} "$@" --without-pip\n')
    shim.chmod(0o755)
    return {
        "PATH": f"{folder}{os.pathsep}{variables['PATH']}",
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
    }


def project_files():
    listed = succeed("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=PROJECT)
    paths = filter(None, listed.split("\0"))
    return [path for path in paths if (PROJECT / path).is_symlink() or (PROJECT / path).is_file()]


def published_project(root):
    """Commit the files as they are on the disk to a new repo, so that uncommitted work is tested too."""
    repo = Repo.init(root)
    for path in project_files():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / path, root / path, follow_symlinks=False)
    repo.commit(message="Release")
    return repo
