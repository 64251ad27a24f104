"""Reads the memories that are kept as JSON: the MCP knowledge graph, and what mem0's `get_all` returns."""

from collections.abc import Iterator
from typing import Any

from memtend.edit.importing.foreign import Foreign, unreadable
from memtend.model.errors import UsageError
from memtend.model.wording import counted
from memtend.parse.dates import real_date
from memtend.parse.entries import Entry
from memtend.parse.records import read_json, read_jsonl
from memtend.parse.signatures import agent_in, date_in
from memtend.parse.status import expiry_in
from memtend.parse.text import Flaw, Text, nfc

_RELATIONS = ("Relations",)


def knowledge_graph(name: str, text: str) -> Iterator[Foreign]:
    """Read the server's file, or what its `read_graph` answers. An observation gets its entity's name."""
    for origin, row in _rows_of_a_graph(name, Text(text)):
        match row:
            case {"from": str(start), "relationType": str(relation), "to": str(end)}:
                yield Foreign(_words(f"{start} {relation} {end}"), origin, _RELATIONS)
            case {"name": str(entity), "observations": list(observations)}:
                headings = tuple(filter(None, [_words(str(row.get("entityType") or ""))]))
                for said in observations:
                    if isinstance(said, str):
                        yield Foreign(_words(f"{entity}: {said}"), origin, headings)
                    else:
                        yield unreadable(origin, "an observation is not text")
                if not observations:
                    yield Foreign(_words(entity), origin, headings)
            case Flaw():
                yield unreadable(origin, row.message)
            case _:
                yield unreadable(origin, "it is neither an entity nor a relation")


def mem0(name: str, text: str) -> Iterator[Foreign]:
    """Read `{"results": […]}`, a bare list, or a record on each line. The user is a fact's heading."""
    whole = next(read_json(Text(text), comments=False))
    if isinstance(whole, Entry):
        page = whole.data if isinstance(whole.data, dict) else {"results": whole.data}
        records = _list_in(page, "results") or _list_in(page, "memories") or [page][: "memory" in page]
    elif text.lstrip().partition("\n")[0].rstrip().endswith("}") and "\n" in text.strip():
        page, records = {}, [row for _, row in _lines(name, Text(text))]
    else:
        raise UsageError(f"{name}:{whole.line}: {whole.message}. {whole.remedy}")
    for number, record in enumerate([*records, *_list_in(page, "relations")], 1):
        yield _from_mem0(record, origin := f"{name}, record {number:,}")
        if isinstance(record, dict) and record.get("metadata"):
            yield Foreign("", origin, left_out="it is the `metadata` beside a record's text")
    if page.get("next") and isinstance(count := page.get("count"), int) and count > len(records):
        missing = counted(count - len(records), "record")
        yield unreadable(name, f"it is one page of mem0's answer, and the other pages have {missing}")


def _from_mem0(record: Any, origin: str) -> Foreign:
    match record:
        case {"memory": str(words)}:
            entry, user = Entry(1, 1, "{", record), record.get("user_id")
            signed = Entry(1, 1, "{", {"agent": record.get("agent_id")})
            # An update replaces the text, and leaves `created_at` as it was.
            written = real_date(str(record.get("updated_at") or record.get("created_at")))
            return Foreign(
                _words(words),
                origin,
                (_words(f"User {user}"),) if user else (),
                agent=agent_in(signed, {}),
                day=written or date_in(entry, {}),
                tags=tuple(_words(str(tag)) for tag in _list_in(record, "categories")),
                expires=expiry_in(entry, {}),
            )
        case {"source": str(start), "relationship": str(relation), "target": str(end)} | {
            "source": str(start),
            "relationship": str(relation),
            "destination": str(end),
        }:
            return Foreign(_words(f"{start} {relation} {end}"), origin, _RELATIONS)
    return unreadable(origin, record.message if isinstance(record, Flaw) else "it has no text under `memory`")


def _rows_of_a_graph(name: str, text: Text) -> Iterator[tuple[str, Any]]:
    whole = next(read_json(text, comments=False))
    graph = whole.data if isinstance(whole, Entry) else None
    if isinstance(graph, dict) and "entities" in graph:
        graph = [*_list_in(graph, "entities"), *_list_in(graph, "relations")]
    if isinstance(graph, list):
        return ((f"{name}, record {number:,}", row) for number, row in enumerate(graph, 1))
    return _lines(name, text)


def _lines(name: str, text: Text) -> Iterator[tuple[str, Any]]:
    """Yield each line's value, or the flaw of one that does not parse."""
    for row in read_jsonl(Text(f"{text.content}\n")):
        yield f"{name}:{row.line}", row.data if isinstance(row, Entry) else row


def _list_in(record: dict[str, Any], key: str) -> list[Any]:
    value = record.get(key)
    return value if isinstance(value, list) else []


def _words(text: str) -> str:
    return nfc(" ".join(text.split()))
