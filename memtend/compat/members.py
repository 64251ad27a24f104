"""Gives classes the released members that they lost, and lets a `Listed` stand in for a `Fact`."""

from collections.abc import Callable
from typing import Any

from memtend.compat.engine import Context
from memtend.compat.memory import Listed
from memtend.engine.checker import Checker
from memtend.engine.rule import Rule
from memtend.memory.log import Log
from memtend.model.fact import Fact
from memtend.model.report_parts import Report

_MEMBERS: dict[type, dict[str, Any]] = {
    Fact: {"day": lambda fact: fact.date},
    Listed: {"date": lambda entry: entry.day, "id": lambda _: "", "status": lambda _: "live"},
    Log: {"context": lambda log: log.version.shared(Context.of)},
    Report: {"standing": lambda report: report.sync},
    Rule: {"judges_files": lambda rule: rule.judges not in ("config", "remote")},
}

for owner, members in _MEMBERS.items():
    for name, getter in members.items():
        setattr(owner, name, property(getter))


def _taking(owner: Any, **renamed: Callable[[Any], dict[str, Any]]) -> None:
    """Let a named tuple be made and copied with its released keywords."""

    def translating(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            for name in renamed.keys() & keywords.keys():
                keywords |= renamed[name](keywords.pop(name))
            return function(*arguments, **keywords)

        return call

    owner.__new__, owner._replace = translating(owner.__new__), translating(owner._replace)


_taking(
    Rule,
    is_care=lambda is_care: {"is_only_due": is_care},
    judges_files=lambda judges_files: {"judges": "text" if judges_files else "config"},
)
_taking(Report, standing=lambda standing: {"sync": standing})
_taking(Checker, facts=lambda facts: {"reader": facts})
