"""The shell script that git runs as a hook. It names no path, so a hooks folder can be shared."""

import os
from pathlib import Path

MARKER = "# Written by `memtend install-hooks`."
COMMAND_SETTING = "memtend.command"
KEPT_SUFFIX = ".before-memtend"

# On Windows, pre-commit can start a script only through `/usr/bin/env`.
_START = f"""\
#!/usr/bin/env sh
{MARKER} `memtend install-hooks --uninstall` removes it.
hook="$(dirname "$0")/@HOOK@"

# Runs the hook that was here first. A shell script keeps its name in $0, since hook managers go by that.
run_kept() {{
    [ -x "$hook{KEPT_SUFFIX}" ] || return 0
    shell=$(sed -n '1s,^#! *\\(/usr/bin/env \\)*\\([a-z/]*/\\)*\\(\\(ba\\)*sh\\)$,\\3,p' "$hook{KEPT_SUFFIX}")
    if [ -n "$shell" ] && [ ! -L "$hook{KEPT_SUFFIX}" ]; then
        "$shell" -c '. "$0{KEPT_SUFFIX}"' "$hook" "$@"
    else
        "$hook{KEPT_SUFFIX}" "$@"
    fi
}}

run_memtend() {{
    memtend=$(git config --local {COMMAND_SETTING})@UNLESS_ARMED@
    [ -x "$memtend" ] || memtend=memtend
    "$memtend" "$@" && return 0
    "$memtend" --version >/dev/null 2>&1 || cat >&2 <<'END'
memtend guards this repo, but it is missing or broken, so nothing was checked and nothing goes through.
Install it with `pipx install` and the git URL or folder of its source, then run `memtend install-hooks`.
END
    return 1
}}

"""

# At a commit memtend runs last, since another hook may restage. At a push first, since another may upload.
_AT_COMMIT = """\
run_kept "$@" || exit
run_memtend hook pre-commit
"""
# A hook need not read the refs, and `printf` would complain of that.
_AT_PUSH = """\
refs=$(cat)
give_refs() { [ -z "$refs" ] || printf '%s\\n' "$refs" 2>/dev/null; }
give_refs | run_memtend hook pre-push -- "$@" || exit
give_refs | run_kept "$@"
"""


def hook_script(hook: str, *, is_shared: bool) -> bytes:
    """Return a hook's script. In a folder that all repos share, it acts only in those that were armed."""
    start = _START.replace("@HOOK@", hook).replace("@UNLESS_ARMED@", " || return 0" if is_shared else "")
    return (start + (_AT_PUSH if hook == "pre-push" else _AT_COMMIT)).encode()


def write_script(file: Path, script: bytes) -> None:
    """Replace a file with an executable one in a single step, since a hook may start at any moment."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}.draft")
    draft.write_bytes(script)
    draft.chmod(0o755)
    os.replace(draft, file)
