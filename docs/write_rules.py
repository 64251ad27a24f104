"""Writes rules.md from the rules' docstrings. `make docs` runs it."""

import re
from pathlib import Path

from memtend.checks import RULES
from memtend.engine.rule import Rule

PAGE = Path(__file__).with_name("rules.md")

_INTRODUCTION = """\
<!-- Written by `make docs` from the docstrings in checks/. Edit those. -->
# Rules

`memtend explain RULE` prints a rule's text with a bad and a good example. A rule's severity is the most that
it reports, and [the config](config.md#rules-and-exceptions) can change it or allow one false alarm.
[Only new errors block](setup.md#what-blocks).

"""


def _kind(rule: Rule) -> str:
    return "upkeep" if rule.is_for_the_report else rule.severity


def render() -> str:
    titles = {
        "error": "Errors",
        "warning": "Warnings",
        "note": "Notes",
        "upkeep": "Upkeep, in the report only",
    }
    contents = (
        f"- **{title}:** {', '.join(f'[{rule.id}](#{rule.id})' for rule in RULES if _kind(rule) == kind)}\n"
        for kind, title in titles.items()
    )
    sections = (f"\n## {rule.id}\n\n**{_kind(rule).title()}.** {_without_examples(rule)}" for rule in RULES)
    return "".join([_INTRODUCTION, *contents, *sections])


def _without_examples(rule: Rule) -> str:
    return re.split(r"\nBad\b.*:\n", rule.documentation)[0]


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
