"""The YAML block at the top of a note."""

from typing import Any, NamedTuple

from memtend.model.regex import regex
from memtend.parse.strict_yaml import KeyPath, YamlError, load_yaml
from memtend.parse.text import Flaw, Text

_MAX_BANNER_LINES = 20
_FIRST_KEY = regex(r"""["']?[^\W\d][\w.$-]*["']?\s*:(?:\s|$)""")
_ANY_KEY = regex(r"""["']?[^\W\d][\w .$-]*["']?\s*[:：]""")
_NOT_YAML = regex(r"#{2,6} |```|\*\*")
_DATE_LABELS = ("Date:", "날짜:", "日付:", "日期:")
_LISTS_PROSE = regex(r"\s*[-*] .* ")
_TEMPLATE = regex(r"\{\{.*?\}\}|<%.*?%>|\{%.*?%\}")
_UNQUOTED = regex(r"""\s*(?:- )?([\w.-]+):\s+(?:[^"'\s].*:(?:\s|$)|[`@*%\[{>|"'&!].+|- )""")


class FrontMatter(NamedTuple):
    first: int = 0
    last: int = 0
    """The lines of the two fences, or 0 if the note has no front matter."""
    data: dict[str, Any] | None = None
    """None if there is none, or if it does not parse."""
    lines: dict[KeyPath, int] | None = None
    flaw: Flaw | None = None


def read_front_matter(text: Text) -> FrontMatter:
    lines = text.lines
    first = _opening_line(lines)
    if first is None:
        return FrontMatter()
    closers = (n for n in range(first + 1, len(lines) + 1) if lines[n - 1].rstrip() in ("---", "..."))
    last = next(closers, None)
    body = lines[first : last - 1 if last else None]
    opening = next((line for line in body if line.strip() and not line.startswith("# ")), "")
    at_top = not any(line.strip() for line in lines[: first - 1])
    # `---` is also a rule across the page, with ordinary prose below it.
    if not (_ANY_KEY if at_top and last else _FIRST_KEY).match(opening):
        return FrontMatter()
    if _starts_a_log(opening, body, lines[last:] if last else []):
        return FrontMatter()
    if last is None:
        remedy = "Add a `---` line after its last field."
        return FrontMatter(
            flaw=Flaw(first, 1, "the front matter is never closed", remedy) if at_top else None
        )

    source = _TEMPLATE.sub(lambda match: "_" * len(match[0]), "\n".join(body))
    try:
        data, key_lines = load_yaml(source)
    except YamlError as error:
        has_markup = any(map(_NOT_YAML.match, body))
        # Cline's logs rule off each entry, and start it with `Date:`.
        if (has_markup and opening.startswith("Date:")) or (
            not at_top and (has_markup or not body[0].strip())
        ):
            return FrontMatter()
        return FrontMatter(first, last, flaw=_flaw(text, first + error.line, error))
    if not isinstance(data, dict):
        remedy = "Write each as `name: value`, with an ASCII colon and a space after it."
        message = "this looks like front matter, but YAML finds no fields in it"
        return FrontMatter(flaw=Flaw(first + 1, 1, message, remedy, "warning"))
    return FrontMatter(first, last, data, {path: first + line for path, line in key_lines.items()})


def _starts_a_log(opening: str, body: list[str], rest: list[str]) -> bool:
    """Tell whether the fences are rules between a log's entries, which all start with one label."""
    label = opening.partition(":")[0] + ":"
    if next((line for line in rest if line.strip() not in ("", "---")), "").startswith(label):
        return True
    has_prose = any(line[:1].isalpha() and not _ANY_KEY.match(line) for line in body[1:2])
    return label in _DATE_LABELS and (has_prose or ("" in body and any(map(_LISTS_PROSE.match, body))))


def _opening_line(lines: list[str]) -> int | None:
    """Find the first fence, which may follow a banner of quotes and comments."""
    in_comment = False
    for number, line in enumerate(lines[:_MAX_BANNER_LINES], 1):
        if in_comment or line.startswith("<!--"):
            in_comment = "-->" not in line
        elif line.rstrip() == "---":
            return number
        elif line.strip() and not line.startswith(">"):
            break
    return None


def _flaw(text: Text, line: int, error: YamlError) -> Flaw:
    """Put a YAML error into words that name its usual cause."""
    problem, remedy = error.problem, "Mend the YAML. A value in double quotes can hold any text."
    if "twice" in problem:
        remedy = "Keep one of them: readers silently drop all but the last."
    elif "alias" in problem:
        remedy = "Write the value out. If it is text that starts with `*`, put it in double quotes."
    elif "nested" in problem:
        remedy = "Flatten it."
    elif text.lines[line - 1].lstrip(" ").startswith("\t"):
        problem, remedy = "a line is indented with a tab", "Indent with spaces."
    elif unquoted := _UNQUOTED.match(text.lines[line - 1]):
        problem = f"the value of `{unquoted[1]}` needs quotes"
        remedy = f'Quote the whole value, as in `{unquoted[1]}: "a: b"`.'
    elif "expected ':'" in problem:
        problem = "a line is not `name: value`"
        remedy = "Use an ASCII colon with a space after it, or close the front matter above with `---`."
    return Flaw(line, error.column, f"the front matter is not valid YAML: {problem}", remedy)
