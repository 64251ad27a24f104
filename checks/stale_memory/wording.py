"""Words that were never meant to stay: an undated "tomorrow", and a template's own text."""

from collections.abc import Iterator
from datetime import date

from memtend.checks._standing import holds_what_stands
from memtend.checks._upkeep import today_of
from memtend.checks.stale_memory.line_ages import by_their_age
from memtend.engine.check import Check
from memtend.engine.rule import Problem
from memtend.model.finding import Skipped
from memtend.model.regex import regex
from memtend.model.wording import counted, excerpt, quoted
from memtend.parse.claims import is_a_sentence
from memtend.parse.code_spans import CODE_SPAN
from memtend.parse.dates import find_date
from memtend.parse.text import line_digest
from memtend.repo.log import Log

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SOON = {
    2: regex(
        r"(?i)\b(?:tomorrow|tonight)\b(?!['’]s? (?:you|self))"
        r"|내일(?!로|배움)|모레|明日(?![香种展计])|明後日|明天|后天|後天(?![的性])"
    ),
    14: regex(
        rf"(?i)(?<!the )\b(?:next (?:week(?:end)?|{_WEEKDAY})|this (?:weekend|{_WEEKDAY}))\b"
        r"|다음 ?주(?![제소문요석인기])|이번 ?주말|来週|今週末|下周|下週|下星期"
    ),
    62: regex(r"(?i)(?<!the )\bnext month\b|다음 ?달|来月|下个月|下個月"),
}
"""By the days after which the time that they name is over."""
_A_HABIT = regex(
    r"(?i)\b(?:every|each|always|never|when(?:ever)?|if|daily|weekly|e\.g|example"
    r"|don['’]t|do not|instead|such as|not tomorrow)\b"
    r"|매[일주번달]|항상|경우|예[:)]|毎[日週朝晩月回]|場合|例[:：え]|每[天日周週次晚]|如果|例如|比如"
)
_QUOTED = regex(r'"[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』|(?<!\w)\'[^\']*\'(?!\w)')
_A_DAY = regex(
    r"\d\d?/\d\d?|\d\d-\d\d|\d ?[월月] ?\d|\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w*\.? \d"
)
_HINT = (
    r"(?:your |insert |enter |describe |add .* here|fill (?:this |it )?in|to be filled|project name"
    r"|brief description|placeholder|pick something|what do they care|여기에|ここに|在此|请填写|待填写)"
)
_UNFILLED = regex(
    rf"(?i)(?:^|[:：][*_]* *)[*_]*(?:\[{_HINT}[^\]]*\]|\({_HINT}[^)]*\)|（{_HINT}[^）]*）|<{_HINT}[^>]*>"
    r"|\{\{ ?[\w. -]+ ?\}\}|(?-i:\[[A-Z]+(?:_[A-Z]+)+\]))[*_.]*$|^[*_]*fill this in\b|^lorem ipsum dolor\b"
    r"|^[*_]*(?:(?:last )?updated|date|created)[*_]*[:：][*_ ]*\[?YYYY-MM-DD\]?$"
)
_LONGEST_REMINDER = 160
_DAYS_TO_FILL_IN = 30


def overtaken_words(check: Check, log: Log, rule: str) -> Iterator[Problem | Skipped]:
    if log.format != "markdown" or not holds_what_stands(check.version, log.path):
        return
    soon, unfilled = dict(_relative_days(log)), _template_lines(log)

    def judge(number: int, day: date) -> Iterator[Problem]:
        age, line = (today_of(check) - day).days, log.text.lines[number - 1].strip()
        if number in soon and age > soon[number][1]:
            message = f"{quoted(soon[number][0])} dates from {day}, and that time is over: {excerpt(line)}"
            remedy = "Write the date in its place, or strike the line through if it is over."
            yield Problem(
                log.path,
                number,
                1,
                message,
                remedy,
                f"relative {line_digest(line)}",
                cause="relative",
                new=False,
            )
        elif number not in soon and age > _DAYS_TO_FILL_IN:
            rest = f", and {counted(len(unfilled) - 1, 'more line')} here" * (len(unfilled) > 1)
            message = f"a template's text was never filled in{rest}: {excerpt(line)}"
            yield Problem(
                log.path,
                number,
                1,
                message,
                "Fill it in, or delete it.",
                "unfilled",
                cause="unfilled",
                new=False,
            )

    yield from by_their_age(
        check, log, rule, sorted({*soon, *unfilled[:1]}), judge, 'a "tomorrow" or a template\'s text'
    )


def _relative_days(log: Log) -> Iterator[tuple[int, tuple[str, int]]]:
    if not any(each.search(log.text.content) for each in _SOON.values()):
        return
    for fact, _ in log.facts:
        # A front matter's date is the whole note's, and says nothing of a line that came later.
        is_dated = any(find_date(each) or _A_DAY.search(each) for each in (*fact.headings, fact.words))
        is_a_reminder = len(fact.words.encode()) <= _LONGEST_REMINDER and is_a_sentence(
            fact.text.removeprefix("[ ] ")
        )
        if fact.status != "live" or is_dated or _A_HABIT.search(fact.text) or not is_a_reminder:
            continue
        for number in range(fact.line, fact.last_line + 1):
            prose = _QUOTED.sub("", CODE_SPAN.sub("", log.note.live_lines.get(number, "")))
            found = ((match[0], days) for days, words in _SOON.items() if (match := words.search(prose)))
            if not prose.lstrip().startswith(">"):
                yield from ((number, each) for each in found)


def _template_lines(log: Log) -> list[int]:
    marks = " \t-+>#"
    if not any(_UNFILLED.search(line.strip(marks)) for line in log.text.lines):
        return []
    return [
        number for number, line in sorted(log.note.live_lines.items()) if _UNFILLED.search(line.strip(marks))
    ]
