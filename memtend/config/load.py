"""Reads `.memtend.yaml` from a snapshot. A fault in it names its line."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NoReturn, Protocol

from memtend import schemas
from memtend.config.globs import Globs, glob_fault
from memtend.config.settings import (
    BUILT_IN_COLLECTIONS,
    CONFIG_PATH,
    Allowance,
    Budget,
    Catalog,
    Collection,
    Config,
    CoreMemory,
    HookSettings,
    Intervals,
    MapSettings,
    Pattern,
    StatedGlob,
    SyncSettings,
)
from memtend.git.snapshot import Snapshot, join
from memtend.model.errors import UnreadableError, UsageError
from memtend.model.wording import did_you_mean, listed, quoted
from memtend.parse.fields import field_name
from memtend.parse.sizes import Size
from memtend.parse.strict_yaml import KeyPath, Yaml, YamlError, line_of, load_yaml
from memtend.parse.text import decode, digest, nfc
from memtend.validation.documents import gather
from memtend.validation.schema import Schema, built_in_schema
from memtend.validation.time_limit import expression_fault


class Memo(Protocol):
    def once(self, key: str, snapshot: Snapshot, path: str, compute: Callable[[], Any]) -> Any:
        """Return a JSON value that follows from one file, from an earlier run if there was one."""


def load_config(snapshot: Snapshot, rule_ids: Sequence[str], memo: Memo) -> Config:
    """Return a snapshot's config, or the defaults if it has none. Raise a UsageError for a fault."""
    if CONFIG_PATH not in snapshot.nodes:
        return Config()
    values, lines = memo.once("config", snapshot, CONFIG_PATH, lambda: _validated(_parse(snapshot)))
    return _ConfigFile(Yaml(values, {tuple(key): line for key, line in lines}), snapshot, memo).read(rule_ids)


def time_zone_fault(name: str) -> str | None:
    """Say why a name is no time zone, if it is none."""
    import zoneinfo

    try:
        zoneinfo.ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        hint = did_you_mean(name, zoneinfo.available_timezones()) or " Use a name like `Asia/Seoul`."
        return f"{quoted(name)} is not a time zone.{hint}"
    return None


def _validated(yaml: Yaml) -> tuple[Any, list[tuple[KeyPath, int]]]:
    """Check the config against its schema, and return its values and lines in a form for the cache."""
    values = {} if yaml.value is None else yaml.value
    # A section whose lines are all commented out is null to YAML.
    known = schemas.built_in("config")["properties"]
    if isinstance(values, dict):
        values = {key: value for key, value in values.items() if value is not None or key not in known}
    if violations := built_in_schema("config").violations(values):
        violations.sort(key=lambda violation: line_of(yaml.lines, violation.path))
        messages = (
            f"{CONFIG_PATH}:{line_of(yaml.lines, path)}: {message}. {remedy}"
            for path, _, message, remedy in violations
        )
        raise UsageError("\n".join(messages))
    return values, list(yaml.lines.items())


def _parse(snapshot: Snapshot) -> Yaml:
    file = snapshot.file_at(CONFIG_PATH)
    if file is None:
        raise UsageError(f"{CONFIG_PATH} is a symlink to nothing within the repo. Make it a file.")
    try:
        text = decode(snapshot.read(file))
        return load_yaml(text)
    except UnreadableError as error:
        raise UsageError(f"{CONFIG_PATH} cannot be read: {error}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{CONFIG_PATH} is not UTF-8. Save it as UTF-8.") from None
    except YamlError as error:
        line = text.split("\n")[error.line - 1]
        hint = " Indent with spaces, not tabs." if line.lstrip(" ").startswith("\t") else ""
        if re.search(r"(?:^\s*(?:- )?|[:,] |[\[{])\*", line) or line[error.column - 1 :].startswith("{"):
            hint = " Put a glob in quotes."
        elif text.lstrip().startswith("```"):
            hint = " Delete the code fence around it."
        elif re.search("[:-][\xa0\u3000]|^ *[\xa0\u3000]", text, re.MULTILINE):
            hint = " Replace its no-break or full-width spaces with plain ones."
        raise UsageError(f"{CONFIG_PATH}:{error.line}: not valid YAML: {error.problem}.{hint}") from None


class _ConfigFile:
    """Turns the values that fit the schema into a `Config`, and checks what a schema cannot."""

    def __init__(self, yaml: Yaml, snapshot: Snapshot, memo: Memo) -> None:
        self._values = yaml.value
        self._line = partial(line_of, yaml.lines)
        self._lines = yaml.lines
        self._snapshot = snapshot
        self._memo = memo
        self._stated: list[StatedGlob] = []

    def read(self, rule_ids: Sequence[str]) -> Config:
        values = self._values
        for rule in values.get("rules", {}):
            if rule not in (*rule_ids, *(pattern["id"] for pattern in values.get("patterns", []))):
                hint = did_you_mean(rule, rule_ids) or " `memtend explain` lists them."
                self._refuse(("rules", rule), f"{quoted(rule)} is not a rule.{hint}")

        startup, sync = values.get("startup", {}), values.get("sync", {})
        return Config(
            include=self._globs(("include",), values["include"]) if "include" in values else None,
            exclude=self._globs(("exclude",), values.get("exclude", [])),
            agents=tuple(values["agents"]) if "agents" in values else None,
            limits=values.get("limits", {}),
            timezone=self._timezone(),
            visibility=values.get("visibility", "private"),
            private_remotes=_texts(values.get("private_remotes", [])),
            strict_references=values.get("references") == "strict",
            aliases={field_name(name): _texts(more) for name, more in values.get("aliases", {}).items()},
            budgets=tuple(
                Budget(self._globs(("budgets", glob), glob), limits)
                for glob, limits in values.get("budgets", {}).items()
            ),
            startup_limits={unit: startup[unit] for unit in Size._fields if unit in startup},
            startup_also=self._globs(("startup", "also"), startup.get("also", [])),
            catalog=Catalog(
                tuple(self._collection(*named) for named in values.get("collections", {}).items())
            ),
            severities=values.get("rules", {}),
            allowed={
                str(allowed["fingerprint"]): Allowance(allowed["reason"], self._line(("allow", index)))
                for index, allowed in enumerate(values.get("allow", []))
            },
            map=self._map(),
            maintenance=Intervals(**values.get("maintenance", {})),
            patterns=tuple(self._patterns(rule_ids)),
            core_memory=self._core_memory(),
            roles={
                role: self._globs(("roles", role), globs) for role, globs in values.get("roles", {}).items()
            },
            semantic_model=values.get("semantic", {}).get("model"),
            language=values.get("language", "en"),
            hooks=HookSettings(**values.get("hooks", {})),
            sync=SyncSettings(sync.get("auto", False), _texts(sync.get("land", []))),
            stated_globs=tuple(self._stated),
            lines=self._lines,
            identity=self._snapshot.file_id(CONFIG_PATH) or "",
        )

    def _collection(self, name: str, values: dict[str, Any]) -> Collection:
        key = ("collections", name)
        return Collection(
            name,
            self._globs((*key, "files"), values["files"]),
            entry=values.get("entry", "file"),
            schema=self._schema((*key, "schema"), values["schema"]) if "schema" in values else None,
            require=_texts(values.get("require", [])),
            append_only=values.get("append_only", False),
            read_only=values.get("read_only", False),
            temporary=values.get("temporary", False),
        )

    def _patterns(self, rule_ids: Sequence[str]) -> Iterator[Pattern]:
        taken = set(rule_ids)
        for index, values in enumerate(self._values.get("patterns", [])):
            key, name = ("patterns", index), values["id"]
            if name in taken or not re.fullmatch(r"(?!.*(?:ignore|secret|hidden))[\w-]+", name):
                rule = "Use letters and `-`, without `ignore`, `secret` or `hidden`, and no other rule's id."
                self._refuse(key, f"{quoted(name)} cannot be a pattern's id. {rule}")
            taken.add(name)
            forbid, require = (nfc(values.get(field, "")) for field in ("forbid", "require"))
            if not (forbid or require):
                self._refuse(key, f"the pattern {quoted(name)} needs `forbid` or `require`.")
            for expression in filter(None, (forbid, require)):
                if fault := self._fault(f"expression {digest(expression)}", expression_fault, expression):
                    self._refuse(key, f"the expression of {quoted(name)} {fault}")
            files = self._globs((*key, "files"), values["files"]) if "files" in values else None
            message = values.get("message", "Reword it." if forbid else "Add that.")
            yield Pattern(
                name, files, forbid, require, values.get("entry"), " ".join(message.split()), self._line(key)
            )

    def _core_memory(self) -> CoreMemory | None:
        values = self._values.get("core_memory")
        if values is None:
            return None
        names = [
            *self._values.get("collections", {}),
            *(collection.name for collection in BUILT_IN_COLLECTIONS),
        ]
        if (name := values.get("from", "episodes")) not in names:
            self._refuse(
                ("core_memory", "from"), f"{quoted(name)} is not a collection.{did_you_mean(name, names)}"
            )
        into = tuple(join("", path.lstrip("/")) for path in _texts(values["into"]))
        return CoreMemory(name, values.get("where", {}), int(values.get("keep", 3)), into)

    def _map(self) -> MapSettings | None:
        values = self._values.get("map")
        if values is None:
            return None
        bundles, notes = (self._globs(("map", key), values.get(key, [])) for key in ("bundles", "notes"))
        return MapSettings(
            join("", values["index"].lstrip("/")), bundles, notes, self._line(("map", "index"))
        )

    def _schema(self, key: KeyPath, name: str) -> Schema:
        if name in schemas.RECORDS:
            return built_in_schema(name)
        path = join("", name)
        if self._snapshot.file_at(path) is None:
            choices = [*schemas.RECORDS, *(other for other in self._snapshot.nodes if "schema" in other)]
            hint = did_you_mean(name, choices) or " If it is a new file, `git add` it."
            built_in = listed(schemas.RECORDS, "or")
            self._refuse(key, f"the schema {quoted(name)} is not {built_in}, nor a file in the repo.{hint}")
        schema = Schema(path, gather(path, self._snapshot))
        self._memo.once(f"sound {schema.digest}", self._snapshot, path, schema.verify)
        return schema

    def _globs(self, key: KeyPath, written: str | list[str]) -> Globs:
        """Check some globs, and note each one for the rule `unmatched-glob`."""
        patterns = _texts(written)
        for index, pattern in enumerate(patterns):
            if fault := glob_fault(pattern):
                self._refuse((*key, index), f"the glob {quoted(pattern)} {fault}.")
            if not pattern.startswith("!"):
                self._stated.append(StatedGlob(str(key[0]), Globs([pattern]), self._line((*key, index))))
        return Globs(patterns)

    def _timezone(self) -> str | None:
        name: str | None = self._values.get("timezone")
        if name is not None and (fault := self._fault("zone", time_zone_fault, name)):
            self._refuse(("timezone",), fault)
        return name

    def _fault(self, key: str, find: Callable[[str], str | None], value: str) -> str | None:
        """Return what a slow check finds wrong with a value. It runs once for each version of the file."""
        fault: str | None = self._memo.once(key, self._snapshot, CONFIG_PATH, partial(find, value))
        return fault

    def _refuse(self, key: KeyPath, message: str) -> NoReturn:
        raise UsageError(f"{CONFIG_PATH}:{self._line(key)}: {message}")


def _texts(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
