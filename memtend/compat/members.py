"""Gives classes the released members that they lost, and lets a `Listed` stand in for a `Fact`."""

from typing import Any

from memtend.compat.engine import Context
from memtend.compat.memory import Listed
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
