"""Runs the commands of SETUP.md and UPGRADE.md, as an agent that follows them would."""

import os
import re

import yaml
from support.git_server import log_in
from support.project import lending_dependencies, published_project
from support.repo import PROJECT, Repo, passes, run
from support.samples import posix_only


def follow(page, repo, answers, home):
    """Each block runs in a new shell, on a machine that has no memtend yet. Return what they printed."""
    # pip's settings stay where they were, since they name the package index.
    settings = {"XDG_CONFIG_HOME": os.environ.get("XDG_CONFIG_HOME", os.path.expanduser("~/.config"))}
    environment = {"HOME": str(home), **lending_dependencies(home.with_name(page)), **settings}
    output = ""
    text = (PROJECT / "kit" / page).read_text(encoding="utf-8")
    for block in re.findall(r"(?s)```sh\n(.*?)```", text):
        # This owner has no other repos.
        if "<OTHER>" in block:
            continue
        script = re.sub(r"<([A-Z,]+)>", lambda slot: answers[slot[1]], block)
        output += passes(run("sh", "-c", script, cwd=repo.root, env=environment))
        answers.update(
            (name.upper(), value) for name, value in re.findall(r"(?m)^(source|rev): (.*)", output)
        )
    return output


@posix_only
def test_setup_and_then_upgrade(repo, private, tmp_path):
    kit = published_project(tmp_path / "kit")
    log_in(repo).git("remote", "add", "origin", private.url)
    answers = {
        "KIT": kit.root.as_uri(),
        "TOPIC,TOPIC": "건강,일",
        "AGENT,AGENT": "codex",
        "ZONE": "Asia/Seoul",
        "LANGUAGE": "en",
        "MEMORY": str(Repo(tmp_path / "old").write({"MEMORY.md": "Uses zsh\n§\nLikes tea"}).root),
    }
    assert "Saved on `origin/main`." in follow("SETUP.md", repo, answers, tmp_path / "home")
    assert "domains/건강.md" in private.git("-c", "core.quotePath=false", "ls-tree", "-r", "main")
    assert "Likes tea (agent: hermes," in private.git("show", "main:domains/from-hermes.md")

    newer = kit.replace(
        "kit/templates/common/OPERATING_RULES.md.in", "Never go around", "Do not go around"
    ).commit()
    assert "Saved on `origin/main`." in follow("UPGRADE.md", repo, answers, tmp_path / "home")
    assert "Do not go around" in private.git("show", "main:OPERATING_RULES.md")
    assert yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"][0]["rev"] == newer
