"""Installed outside the checkout, memtend does the same job."""

import os
import shutil
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from support.project import project_files, published_project, without_memtend
from support.repo import report_of, run, succeed
from support.samples import episode

INSTALLED_FOLDERS = ("checks/", "hooks/", "kit/", "schemas/")


def installed(requirement, folder):
    """Install memtend alone, and lend it the dependencies that the tests have."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths(
        "nt" if os.name == "nt" else "posix_prefix", {"base": folder, "platbase": folder}
    )
    python = shutil.which("python", path=paths["scripts"])
    options = ("--python", python, "install", "--no-compile", "--no-deps")
    succeed(sys.executable, "-m", "pip", *options, requirement, cwd=folder, env=without_memtend())
    Path(paths["purelib"], "lent.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("memtend", path=paths["scripts"])


def assert_same_job(command, repo):
    repo.write({".memtend.yaml": "exclude: [b.md]\n", "a.md": "[it](none.md)\n", "b.md": "B\n"})
    repo.write({"episodes.jsonl": episode(kind="tip")})
    report = report_of(run(command, "check", "--format", "json", cwd=repo.root, env=without_memtend()))
    assert report.brief == ["a.md:1 error broken-reference", "episodes.jsonl:1 error schema"]
    assert report == repo.check()


@pytest.fixture
def project(tmp_path):
    return published_project(tmp_path / "project")


def test_a_wheel_built_from_the_sdist_holds_the_source_and_nothing_else(project, repo, tmp_path):
    succeed(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", cwd=project.root)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    tracked = project_files()
    links = {f"memtend/{folder[:-1]}" for folder in INSTALLED_FOLDERS}
    expected = {path for path in tracked if path.startswith("memtend/")} - links
    assert packed == expected | {f"memtend/{path}" for path in tracked if path.startswith(INSTALLED_FOLDERS)}
    assert_same_job(installed(wheel, tmp_path / "venv"), repo)


def test_installed_from_a_git_url_it_pins_that_commit(project, repo, tmp_path):
    command = installed(f"git+{project.root.as_uri()}", tmp_path / "venv")
    succeed(command, "init", cwd=repo.root, env=without_memtend())
    assert project.git("rev-parse", "HEAD") in repo.read(".pre-commit-config.yaml")
