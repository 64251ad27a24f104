"""Validates against a JSON Schema: jsonschema-rs passes what is valid, and jsonschema judges the rest."""

import json
import re
from datetime import datetime
from functools import cache, cached_property
from typing import Any

from memtend import schemas
from memtend.model.errors import UsageError
from memtend.model.regex import regex
from memtend.parse.text import digest
from memtend.validation.documents import Documents, address, path_of, subschemas, with_bases
from memtend.validation.messages import Violation, described
from memtend.validation.patterns import is_a_pattern, time_limits

# The two libraries read these differently outside ASCII.
_UNICODE_CLASS = regex(r"\\[wWdDsSbB]")
_DATE_TIME = regex(r"(.{10}[Tt]\d\d:\d\d:\d\d)(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)", re.ASCII)


class Schema:
    def __init__(self, name: str, documents: Documents) -> None:
        self.name = name
        self._documents = documents
        self._root = next(iter(documents.values()))

    @cached_property
    def digest(self) -> str:
        return digest(self.name, json.dumps(self._documents))

    @property
    def paths(self) -> list[str]:
        """The repo's files that it is made of."""
        return (
            []
            if self.name in schemas.RECORDS
            else [path_of(each) for each in self._documents if each.startswith(address(""))]
        )

    @cached_property
    def field_names(self) -> frozenset[str]:
        named = (part.get(keyword) for part in self._parts for keyword in ("properties", "required"))
        return frozenset(name for names in named if isinstance(names, dict | list) for name in names)

    def violations(self, data: Any) -> list[Violation]:
        return [] if self.surely_passes([data]) else self.judge(data)

    def surely_passes(self, values: list[Any]) -> bool:
        try:
            return self._first_pass is not None and all(map(self._first_pass.is_valid, values))
        except ValueError:
            return False  # A lone surrogate, or nesting that only the slower library takes.

    def judge(self, data: Any) -> list[Violation]:
        from referencing.exceptions import Unresolvable

        try:
            with time_limits():
                found = [each for error in self._judge.iter_errors(data) for each in described(error)]
        except Unresolvable as error:
            raise UsageError(f"{self.name}: `$ref` names `{error.ref}`, which is not there.") from None
        except UsageError as error:
            raise UsageError(f"{self.name}: {error}") from None
        except RecursionError:
            return [
                Violation((), "depth", "it nests too deeply to validate, or the schema loops", "Flatten it.")
            ]
        return list(dict.fromkeys(found))

    def verify(self) -> None:
        """Raise a UsageError if this is not a sound schema."""
        import jsonschema

        formats = jsonschema.FormatChecker(())
        formats.checks("regex")(is_a_pattern)
        for name in self.paths:
            document = self._documents[address(name)]
            if not isinstance(document, dict | bool):
                raise UsageError(f"{name}: a schema must be an object.")
            dialect = _dialect(document)
            meta = dialect(dialect.META_SCHEMA, format_checker=formats)
            if error := jsonschema.exceptions.best_match(meta.iter_errors(document)):
                violation = described(error)[0]
                raise UsageError(f"{name}: not a valid schema: {violation.message}. {violation.remedy}")
            self._verify_references(address(name), name)

    def _verify_references(self, location: str, name: str) -> None:
        from referencing.exceptions import Unresolvable

        for part, base in with_bases(self._documents[location], location):
            seen: list[Any] = []
            resolver = self._registry.resolver(base)
            while isinstance(part, dict) and isinstance(reference := part.get("$ref"), str):
                if "//json-schema.org/" in reference:
                    break
                if any(part is earlier for earlier in seen):
                    raise UsageError(f"{name}: `$ref` names `{reference}`, which leads back to itself.")
                seen.append(part)
                try:
                    resolved = resolver.lookup(reference)
                except Unresolvable:
                    raise UsageError(f"{name}: `$ref` names `{reference}`, which is not there.") from None
                part, resolver = resolved.contents, resolved.resolver
                if not isinstance(part, dict | bool):
                    raise UsageError(f"{name}: `$ref` names `{reference}`, which is not a schema.")

    @cached_property
    def _parts(self) -> list[dict[str, Any]]:
        return list(subschemas(list(self._documents.values())))

    @cached_property
    def _first_pass(self) -> Any:
        import jsonschema_rs

        patterns = [str((part.get("pattern"), *part.get("patternProperties", ()))) for part in self._parts]
        if any(map(_UNICODE_CLASS.search, patterns)):
            return None
        try:
            # This engine never backtracks. A pattern that it cannot run is left to the other library.
            linear = jsonschema_rs.RegexOptions()
            return jsonschema_rs.validator_for(
                self._root, validate_formats=True, retriever=self._retrieve, pattern_options=linear
            )
        except (ValueError, jsonschema_rs.ReferencingError):
            return None

    def _retrieve(self, location: str) -> Any:
        return self._documents[location]

    @cached_property
    def _registry(self) -> Any:
        from referencing import Registry, Resource
        from referencing.jsonschema import DRAFT202012, specification_with

        def resource(document: Any) -> Resource[Any]:
            dialect = document.get("$schema", "") if isinstance(document, dict) else ""
            return specification_with(dialect, DRAFT202012).create_resource(document)

        resources = [(location, resource(document)) for location, document in self._documents.items()]
        return Registry().with_resources(resources).crawl()

    @cached_property
    def _judge(self) -> Any:
        import jsonschema

        formats = jsonschema.FormatChecker()
        formats.checks("date-time", raises=ValueError)(_is_date_time)
        return _dialect(self._root)(self._root, registry=self._registry, format_checker=formats)


@cache
def built_in_schema(name: str) -> Schema:
    return Schema(name, {address(name): schemas.built_in(name)})


def _dialect(document: Any) -> Any:
    import jsonschema

    names_one = isinstance(document, dict) and isinstance(document.get("$schema"), str)
    return jsonschema.validators.validator_for(document if names_one else {}, jsonschema.Draft202012Validator)


def _is_date_time(value: object) -> bool:
    if not isinstance(value, str):
        return True
    match = _DATE_TIME.fullmatch(value)
    return match is not None and bool(datetime.strptime(match[1].upper(), "%Y-%m-%dT%H:%M:%S"))
