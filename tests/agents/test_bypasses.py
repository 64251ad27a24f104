"""Which shell commands `before-shell` refuses."""

import json

import pytest

from memtend.hooks.agent.bypasses import refusal_of

REFUSED = [
    "git commit --no-verify -m x",
    "git commit -m 'x' --no-veri",
    "git push --no-verify",
    "git merge --no-verify topic",
    "git commit -n",
    "git commit -anm '저장'",
    'git commit -m "a" "-n"',
    "git -C notes -c user.name=a commit -a \\\n  -n",
    "/usr/bin/git add . && git commit -qn; git push",
    "if true; then git commit -n; fi",
    "(cd a; git commit -n) 2>&1 | tail",
    'echo "$(git commit -n)"',
    "echo `git commit -n`",
    "git commit >/dev/null -n",
    "git commit -F - -n <<EOF\nText\nEOF",
    "cat <<'EOF' > a.md\nIt's text\nEOF\ngit commit -n",
    "git commit -m \"$(cat <<'EOF'\nDon't (ever) \"skip\n EOF is near\nEOF\n)\" --no-verify",
    "bash -lc 'git commit -n'",
    r"git commit -m $'it\'s done' --no-verify",
    'eval "git push --no-verify"',
    "sudo -u me timeout 10 git commit -n",
    "SKIP=memtend git commit",
    "SKIP='ruff,memtend-push' git push",
    "env A=1 SKIP=memtend git commit",
    "export SKIP=memtend",
    '$env:SKIP = "memtend"; git commit',
    "git -c core.hooksPath=/dev/null commit",
    "git -c CORE.HOOKSPATH= push",
    "git --config-env=core.hooksPath=NONE commit",
    "git config core.hooksPath /dev/null",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit",
]
PASSING = [
    "git push -n",
    r"git commit -m $'don\'t use -n here'",
    "git commit -m 記録\u3000-n\u3000を禁止",
    "git commit -m @'\nDon't use git commit -n\n'@",
    "cat <<EOF\n  EOF\ngit commit -n\nEOF",
    "git merge -n topic",
    "git cherry-pick -n abc",
    "git log -n 3 --grep --no-verify",
    "git commit -m --no-verify",
    "git commit -m 'Never use --no-verify, commit -n or SKIP=memtend'",
    'git commit -am "Refuse; git commit -n"',
    "git commit -am -n",
    "git commit -mnote",
    "git commit --message=-n -uno",
    "git commit --amend --no-edit -- -n",
    "git commit --no-verify --verify",
    "git pull --no-verify-signatures",
    "git commit -m \"$(cat <<'EOF'\nDon't run\ngit commit -n\nEOF\n)\"",
    "cat > a.md <<EOF\ngit push --no-verify\nEOF",
    "git commit -m x # not -n",
    "git commit -m x && echo -n done",
    "git commit -m x | head -n 3",
    "echo git commit --no-verify",
    "grep -rn SKIP=memtend .",
    "curl --no-verify localhost",
    "SKIP=ruff git commit",
    "git config core.hooksPath",
    "git config --unset core.hooksPath",
    "git -c core.hooksPath=/dev/null status",
    "git commit -m 'unclosed",
    "git",
    "",
]


@pytest.mark.parametrize("command", REFUSED)
def test_refused(command):
    assert "skips the checks" in refusal_of(command)


@pytest.mark.parametrize("command", PASSING)
def test_passing(command):
    assert refusal_of(command) == ""


def test_a_command_that_is_given_as_a_list(repo):
    sent = json.dumps({"tool_input": {"command": ["bash", "-lc", "git commit -n"]}})
    assert '"deny"' in repo.memtend("hook", "before-shell", "--agent", "codex", stdin=sent).out
