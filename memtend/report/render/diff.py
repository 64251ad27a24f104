"""A plan as a diff, for `--dry-run`."""

from difflib import unified_diff

from memtend.leaks.credentials import without_credentials
from memtend.model.plan import Plan
from memtend.model.regex import regex
from memtend.parse.text import decode
from memtend.report.render.terminal import inert_lines

_LINE = regex(r".*\n|.+")


def render_diff(plan: Plan) -> str:
    lines: list[str] = []
    for path, *versions in plan:
        before, after = (
            _LINE.findall(without_credentials(decode(content or b"", "replace"))) for content in versions
        )
        old_name, new_name = (
            "/dev/null" if content is None else f"{side}/{path}"
            for side, content in zip("ab", versions, strict=True)
        )
        for line in unified_diff(before, after, old_name, new_name, n=1):
            lines += [line[:-1]] if line.endswith("\n") else [line, "\\ No newline at end of file"]
    return inert_lines(line.expandtabs() for line in lines)
