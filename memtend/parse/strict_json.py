"""JSON as its standard has it, and an account of what is wrong where it is not."""

import json
import re
from typing import Any, NoReturn

from memtend.model.regex import regex

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = regex(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = regex(rf"({_STRING})|,(?=\s*[\]}}])")


class JsonError(Exception):
    def __init__(self, problem: str, remedy: str, offset: int) -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.offset = problem, remedy, offset


class _RefusedError(Exception):
    def __init__(self, problem: str, remedy: str, token: str) -> None:
        self.problem, self.remedy, self.token = problem, remedy, token


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        last_places = {key: index for index, (key, _) in enumerate(pairs)}
        key = next(key for index, (key, _) in enumerate(pairs) if last_places[key] != index)
        remedy = "Keep one of them, or rename the other: readers silently drop all but the last."
        raise _RefusedError(f"the key `{key}` is there twice", remedy, f'"{key}"')
    return mapping


def _refuse_constant(name: str) -> NoReturn:
    raise _RefusedError(f"`{name}` is not a JSON value", "Write `null`, or put it in quotes.", name)


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)
_AS_PYTHON_READS = json.JSONDecoder(object_pairs_hook=_unique_keys)


def load_json(text: str, *, takes_nan: bool = False) -> Any:
    try:
        return (_AS_PYTHON_READS if takes_nan else _DECODER).decode(text)
    except json.JSONDecodeError as error:
        raise _explained(text, error) from None
    except _RefusedError as error:
        raise JsonError(error.problem, error.remedy, max(text.rfind(error.token), 0)) from None
    except RecursionError:
        raise JsonError("it is nested too deeply to read", "Flatten it.", 0) from None
    except ValueError:
        raise JsonError("a number is too long to read", "Put the number in quotes.", 0) from None


def without_comments(text: str) -> str:
    """Blank the comments and trailing commas of JSONC, keeping every offset."""
    for pattern in (_COMMENT, _TRAILING_COMMA):
        text = pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    return text


def _explained(text: str, error: json.JSONDecodeError) -> JsonError:
    before, rest = text[: error.pos].rstrip(), text[error.pos :].strip()
    if error.msg == "Extra data" and rest.lstrip(", ").startswith("{"):
        if "\n" in text[len(before) : error.pos]:
            return JsonError(
                "a second record starts here", "Name the file `.jsonl`, or use a list.", error.pos
            )
        return JsonError("two records are glued on one line", "Put a line break between them.", error.pos)
    if error.msg == "Extra data":
        return JsonError("text follows the end of the record", "Remove it, or move it inside.", error.pos)
    if (before.endswith(",") and rest[:1] in ("}", "]")) or "trailing comma" in error.msg:
        offset = len(before) - 1 if before.endswith(",") else error.pos
        return JsonError("a comma has nothing after it", "Remove the comma.", offset)
    if not rest or error.msg.startswith("Unterminated"):
        remedy = "Complete it. In JSONL a record takes exactly one line: write a line break in it as `\\n`."
        return JsonError("the record is cut off", remedy, len(text.rstrip()))
    problem, remedy = _unexpected(error.msg, before, rest)
    return JsonError(problem, remedy, error.pos)


def _unexpected(parser_message: str, before: str, rest: str) -> tuple[str, str]:
    """Return the problem and the remedy for a character that the parser did not expect."""
    if "control character" in parser_message:
        return "a string holds a raw tab, line break or control character", "Write it as `\\t` or `\\n`."
    if "escape" in parser_message:
        return "a backslash starts no known escape", "Write a backslash as `\\\\`."
    if rest[0] in "'“”‘’":
        return f"`{rest[0]}` is used as a quote", 'Use straight double quotes: `"`.'
    if before.endswith('""') or (before.endswith('"') and rest.startswith('""')):
        return "its quotes are doubled", 'Write each quote once, and a quote inside a string as `\\"`.'
    if before.endswith('{"') and rest[0].isalnum():
        return "a record is cut off, with the next glued on", "Complete it, and start a new line before `{`."
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments", "Move the remark into a field, or remove it."
    if "delimiter" in parser_message:
        missing = "colon" if ":" in parser_message else "comma"
        return f"a {missing} is missing, or a quote ends a string early", 'Write an inner quote as `\\"`.'
    if "property name" in parser_message:
        return "a key is not in double quotes", 'Write it as `"key"`.'
    return "this is not a JSON value", "Put text in double quotes. The only words are true, false and null."
