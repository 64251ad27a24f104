"""The rules, in the order in which they are listed. Each is a module here that has a `RULE`."""

from importlib import import_module

from memtend.engine.rule import Rule

_MODULES = (
    "credential",
    "private_file",
    "personal_data",
    "public_repo",
    "invisible_text",
    "planted_order",
    "append_only",
    "lost_memory",
    "syntax",
    "damaged_text",
    "duplicate",
    "odd_date",
    "portable_name",
    "schema",
    "required_fields",
    "broken_reference",
    "unindexed_note",
    "map_drift",
    "size_budget",
    "load_limit",
    "scope",
    "unreviewed_source",
    "handoff",
    "core_memory",
    "patterns",
    "loosened_config",
    "unmatched_glob",
    "unsaved_branch",
    "awaiting_review",
    "maintenance_overdue",
    "feedback_pending",
    "stale_memory",
    "outdated_fact",
    "conflicting_facts",
    "repeated_mistake",
    "unused_suppression",
)

RULES: tuple[Rule, ...] = tuple(import_module(f"{__name__}.{name}").RULE for name in _MODULES)
