"""Validates a value against a JSON Schema."""

import json
from functools import cache, cached_property
from typing import Any

from memtend import schemas
from memtend.model.errors import UsageError
from memtend.parse.text import digest
from memtend.validation.documents import Documents, address, path_of, subschemas
from memtend.validation.messages import Violation, violations_in
from memtend.validation.time_limit import LimitedPattern

_MOST_BACKTRACKING = 100_000


class Schema:
    def __init__(self, name: str, documents: Documents) -> None:
        self.name = name
        self._documents = documents
        self._timeout: UsageError | None = None
        self._part_at = cache(self._look_up)

    @cached_property
    def digest(self) -> str:
        return digest(self.name, json.dumps(self._documents))

    @property
    def paths(self) -> list[str]:
        """The repo's files that it is made of."""
        if self.name in (*schemas.RECORDS, "config"):
            return []
        return [path_of(location) for location in self._documents if location.startswith(address(""))]

    @cached_property
    def field_names(self) -> frozenset[str]:
        named = (part.get(keyword) for part in self._parts for keyword in ("properties", "required"))
        return frozenset(name for names in named if isinstance(names, dict | list) for name in names)

    def violations(self, data: Any) -> list[Violation]:
        try:
            errors = list(self._validator.iter_errors(data))
        except UnicodeEncodeError:
            return [
                Violation((), "text", "it has half of a character, such as `\\ud800`", "Write the whole one.")
            ]
        except ValueError:
            return [Violation((), "depth", "it nests too deeply to validate", "Flatten it.")]
        if self._timeout:
            raise UsageError(f"{self.name}: {self._timeout}")
        return list(
            dict.fromkeys(found for error in errors for found in violations_in(error, self._holder_of))
        )

    def verify(self) -> None:
        """Raise a UsageError if this is not a sound schema."""
        import jsonschema_rs

        for path in self.paths:
            document = self._documents[address(path)]
            if not isinstance(document, dict | bool):
                raise UsageError(f"{path}: a schema must be an object.")
            try:
                jsonschema_rs.meta.validate(document)
            except jsonschema_rs.ValidationError as error:
                _, _, message, remedy = violations_in(error, lambda _: {})[0]
                raise UsageError(f"{path}: not a valid schema: {message}. {remedy}") from None
        try:
            for part in self._parts:
                if isinstance(part.get("pattern"), str):
                    LimitedPattern(part["pattern"]).search("")
            self._validator.is_valid(None)
        except UsageError as error:
            raise UsageError(f"{self.name}: {error}") from None
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            problem = str(error).partition("\n")[0]
            raise UsageError(f"{self.name}: not a valid schema: {problem}.") from None

    @cached_property
    def _parts(self) -> list[dict[str, Any]]:
        return list(subschemas(list(self._documents.values())))

    @cached_property
    def _validator(self) -> Any:
        import jsonschema_rs

        location, root = next(iter(self._documents.items()))
        return jsonschema_rs.validator_for(
            root,
            base_uri=location,
            validate_formats=True,
            retriever=self._retrieve,
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=_MOST_BACKTRACKING),
            keywords={"pattern": self._limited_pattern_keyword()} if self.paths else None,
        )

    def _limited_pattern_keyword(self) -> Any:
        """Return a `pattern` keyword that has a time limit, and whose letters are those of any script."""
        schema = self

        class Pattern:
            def __init__(self, _holder: Any, expression: str, _path: Any) -> None:
                self._pattern = LimitedPattern(expression)

            def validate(self, value: Any) -> None:
                # The library takes any exception for a mismatch, so a timeout is kept for afterwards.
                try:
                    if isinstance(value, str) and not schema._timeout and not self._pattern.search(value):
                        raise ValueError(value)
                except UsageError as error:
                    schema._timeout = error

        return Pattern

    def _retrieve(self, location: str) -> Any:
        return self._documents[location]

    def _holder_of(self, error: Any) -> dict[str, Any]:
        """Return the part of the schema that has the keyword which an error is about."""
        location = error.absolute_keyword_location or f"#/{'/'.join(map(str, error.schema_path))}"
        return self._part_at(location.rpartition("/")[0])

    def _look_up(self, location: str) -> dict[str, Any]:
        import jsonschema_rs

        registry = jsonschema_rs.Registry(list(self._documents.items()), retriever=self._retrieve)
        try:
            holder = registry.resolver(next(iter(self._documents))).lookup(location).contents
        except (ValueError, jsonschema_rs.ReferencingError):
            return {}
        return holder if isinstance(holder, dict) else {}


@cache
def built_in_schema(name: str) -> Schema:
    return Schema(name, {address(name): schemas.built_in(name)})
