"""What a collection asks of each entry: a schema, required fields and real dates."""

from collections.abc import Container, Iterator
from typing import Any, Literal, NamedTuple

from memtend.model.wording import quoted
from memtend.parse.dates import read_date
from memtend.parse.entries import Entry, Shape
from memtend.parse.fields import Aliases, field_name, spellings
from memtend.parse.text import line_digest
from memtend.validation.schema import Schema

_DATE_FAULTS = {
    "impossible": ("an impossible date", "Write the real day as YYYY-MM-DD."),
    "ambiguous": ("which is ambiguous: day or month first?", "Write it as YYYY-MM-DD."),
    "unreadable": ("which is not a date", "Write the year, month and day, as YYYY-MM-DD."),
}
_NOUNS = {"row": "row", "section": "section", "item": "item", "file": "note"}


class Breach(NamedTuple):
    """One way in which an entry fails its contract."""

    rule: Literal["schema", "required-fields"]
    line: int
    field: str
    fault: str
    message: str
    remedy: str
    subject: str
    """A digest of the entry's first line. A whole file has none."""


class Contract(NamedTuple):
    shape: Shape
    schema: Schema | None
    require: tuple[str, ...]

    def breaches(self, entry: Entry, aliases: Aliases, declared: Container[str] | None) -> list[Breach]:
        """Return the ways in which an entry fails the contract.

        For Markdown, `declared` holds the keys of the front matter. For JSON it is None.
        """
        found = [*self._schema_breaches(entry, declared), *self._field_breaches(entry, aliases, declared)]
        if not found or self.shape == "file":
            return found
        subject = line_digest(entry.text.partition("\n")[0])
        return [breach._replace(subject=subject) for breach in found]

    def _schema_breaches(self, entry: Entry, declared: Container[str] | None) -> Iterator[Breach]:
        if self.schema is None:
            return
        data = entry.data if declared is None else self._schema_view(self.schema, entry.data, declared)
        for path, keyword, message, remedy in self.schema.violations(data):
            key = str(path[0]) if path else ""
            line = entry.line_of(key if declared is None or key in declared else field_name(key))
            yield Breach("schema", line, ".".join(map(str, path)), keyword, message, remedy, "")

    def _schema_view(self, schema: Schema, data: dict[str, Any], declared: Container[str]) -> dict[str, Any]:
        """Return the fields of a Markdown entry that the schema is to judge."""
        # Any line of prose can start with `Note:`, so outside front matter only the schema's own names count.
        named = {field_name(name): name for name in schema.field_names}
        labelled = {
            named.get(key, key): value
            for key, value in data.items()
            if key not in declared and value != "" and (key in named or self.shape == "row")
        }
        return labelled | {key: value for key, value in data.items() if key in declared}

    def _field_breaches(
        self, entry: Entry, aliases: Aliases, declared: Container[str] | None
    ) -> Iterator[Breach]:
        date_names = spellings("date", aliases)
        for name in self.require:
            if not entry.fields(spellings(name, aliases)):
                noun = "record" if declared is None else _NOUNS[self.shape]
                remedy = self._how_to_add(name, is_json=declared is None)
                yield Breach(
                    "required-fields", entry.line, name, "missing", f"the {noun} has no `{name}`", remedy, ""
                )

        dates = [(key, str(value), read_date(str(value))) for key, value in entry.fields(date_names)]
        lacks_date = all(day == "unreadable" for _, _, day in dates) and any(
            field_name(name) in date_names for name in self.require
        )
        for key, value, day in dates:
            if isinstance(day, str) and (day != "unreadable" or lacks_date):
                fault, remedy = _DATE_FAULTS[day]
                message = f"`{key}` is {quoted(value, 60)}, {fault}"
                yield Breach("required-fields", entry.line_of(key), key, day, message, remedy, "")

    def _how_to_add(self, name: str, *, is_json: bool) -> str:
        value = "YYYY-MM-DD" if name == "date" else "…"
        if is_json:
            return f'Add `"{name}": "{value}"`.'
        return {
            "file": f"Add `{name}: {value}` to its front matter.",
            "section": f"Add a line `- {name}: {value}` below its heading.",
            "item": f"Add `({name}: {value})` to it.",
            "row": f"Fill in its `{name}` column.",
        }[self.shape]
