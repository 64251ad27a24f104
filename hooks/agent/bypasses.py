"""Recognises the usual ways of getting past git's hooks. It is a reminder, and no sandbox."""

import re
from itertools import pairwise

from memtend.hooks.agent.shell_words import commands_in

_LEAD_INS = {"!", "{", "if", "then", "elif", "else", "do", "while", "until"}
_WRAPPERS = {
    *("env", "sudo", "command", "builtin", "exec", "time"),
    *("nohup", "nice", "timeout", "xargs", "stdbuf"),
}
_SETTERS = {"export", "declare", "typeset", "set"}
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell"}
_GLOBAL_WITH_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}
_WITH_VALUE = {
    *("--message", "--file", "--author", "--date", "--trailer", "--template", "--fixup", "--squash"),
    *("--reuse-message", "--reedit-message", "--push-option"),
}
_RUNS_NO_GATE = {
    *("status", "log", "diff", "show", "grep", "blame", "fetch", "clone", "add", "help", "config"),
    *("ls-files", "rev-parse", "rev-list", "shortlog", "reflog"),
}
_HOOKS_PATH = "core.hookspath"


def refusal_of(script: str) -> str:
    """Return what to tell the agent, or nothing."""
    bypass = _bypass_in(script)
    return bypass and (
        f"memtend: {bypass} skips the checks that guard this memory. Run the command without it, and mend "
        "what the checks report. If a check is wrong, tell the owner."
    )


def _bypass_in(script: str) -> str:
    return next(filter(None, map(_in_command, commands_in(script))), "")


def _in_command(words: list[str]) -> str:
    is_wrapped = False
    for index, word in enumerate(words):
        program, rest = re.sub(r"^.*[/\\]|\.exe$", "", word), words[index + 1 :]
        if assignment := re.fullmatch(r"(?s)(?:\$env:)?(\w+)=(.*)|\$env:(\w+)", word):
            if bypass := _in_variable(assignment[1] or assignment[3], assignment[2] or " ".join(rest[1:2])):
                return bypass
        elif program == "git":
            return _in_git(rest)
        elif program == "eval":
            return _bypass_in(" ".join(rest))
        elif program in _SHELLS:
            scripts = (after for flag, after in pairwise(rest) if re.fullmatch(r"-\w*c|-Command", flag))
            return _bypass_in(next(scripts, ""))
        elif program in _WRAPPERS or program in _SETTERS:
            is_wrapped = True
        elif word not in _LEAD_INS and not (
            is_wrapped and (word[:1] in "-0123456789" or words[index - 1] == "-u")
        ):
            break
    return ""


def _in_variable(name: str, value: str) -> str:
    if name == "SKIP" and any(hook.strip().startswith("memtend") for hook in value.split(",")):
        return "`SKIP=memtend`"
    is_config = name == "GIT_CONFIG_PARAMETERS" or name.startswith("GIT_CONFIG_KEY_")
    return "setting `core.hooksPath`" if is_config and _HOOKS_PATH in value.lower() else ""


def _in_git(words: list[str]) -> str:
    rest, moves_hooks = iter(words), False
    for word in rest:
        if not word.startswith("-"):
            break
        value = next(rest, "") if word in _GLOBAL_WITH_VALUE else word.partition("=")[2]
        moves_hooks |= word.startswith(("-c", "--config-env")) and value.lower().startswith(f"{_HOOKS_PATH}=")
    else:
        return ""
    subcommand, arguments = word, list(rest)
    if subcommand == "config":
        reads = any(word.startswith(("--get", "--unset")) or word in ("get", "unset") for word in arguments)
        sets = _HOOKS_PATH in map(str.lower, arguments[:-1]) and not arguments[-1].startswith("--")
        return "setting `core.hooksPath`" if sets and not reads else ""
    if subcommand in _RUNS_NO_GATE:
        return ""
    return "`-c core.hooksPath`" if moves_hooks else _in_options(subcommand, arguments)


def _in_options(subcommand: str, arguments: list[str]) -> str:
    """Find `--no-verify`, or for `commit` its short form `-n`, unless a later `--verify` takes it back."""
    rest, bypass = iter(arguments), ""
    takes_value = "mFCct" if subcommand == "commit" else "mFo"
    for word in rest:
        if word == "--":
            break
        if word in ("--no-verify", "--no-verif", "--no-veri"):
            bypass = "`--no-verify`"
        elif word == "--verify":
            bypass = ""
        elif word in _WITH_VALUE:
            next(rest, None)
        elif cluster := re.fullmatch(
            rf"(?s)-([^-uS{takes_value}]*)(?:([{takes_value}])|[uS{takes_value}].*)?", word
        ):
            if subcommand == "commit" and "n" in cluster[1]:
                bypass = "`commit -n`"
            if cluster[2]:
                next(rest, None)
    return bypass
