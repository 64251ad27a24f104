"""Finds passwords stated in prose, labels, tables, commands and URLs."""

import re
from bisect import bisect
from collections.abc import Iterator

from memtend.leaks import password_phrases as phrases
from memtend.leaks.hits import Hit, ascii_lower, occurrences, vocabulary
from memtend.leaks.password_lists import password_slots
from memtend.leaks.password_values import (
    Likeness,
    can_log_in,
    is_jumbled,
    is_made_up,
    is_unlike_a_name,
    likeness,
)
from memtend.model.regex import regex

PASSWORD_IN_A_URL = "a password in a URL"

_Span = tuple[int, int]

_VALUE = regex(
    r"""[ \t]*(?:\*\*|__|~~)?(?:(?P<quote>[`"'])(?P<quoted>[ -~]{1,128}?)(?P=quote)|[「『“‘【]"""
    r"""(?P<bracketed>[ -~]{1,128}?)[」』”’】]"""
    r"""|(?P<bare>(?:(?!</)[!#-&(-+\--:<-_a-{}~]){1,129}))"""
)
_NEXT_LINE = regex(r"[ \t]*\n\s{0,9}(?:```\w*\n\s{0,9})?(?=\S+[ \t]*(?:\n|$))")
_WORDS = regex(r"[ \t]*`?([a-z]+(?:[ -][a-z]+){3,11})")
_FOR_AN_APP = regex("app|앱|アプリ|[应應]用")
_APP_PASSWORD = regex(
    r"[ \t*`]*(?!(?:x{4}|abcd|from|kept|with|that|used?) )((?:[a-z]{4} ){3}[a-z]{4})(?! ?[a-z])"
)
_QUOTED_WORDS = regex(r"""[ \t]*["'「『“‘]([\w !]{5,40})["'」』”’]""")
_INSTRUCTION = regex(
    "비밀|암호|금지|참조|보관|변경|없음|이상|パス|禁止|参照|保管|変更|以上|確認|密[码碼]|口令|错误|錯誤|修改|不[要能得]"
)
_COMPOUND = regex(r"\w| ?(?:hash|field|manager|reset|policy|관리|管理|欄)", re.ASCII)
_OTHER_STEMS = (phrases.LOGIN_VERBS, phrases.ACCOUNT_STEMS, phrases.COMMAND_STEMS)
_ELEMENT = regex(r"(?i)<(\w*pass(?:word|wd|phrase))>(?=[^<\n]{1,128}</\1>)")
"""Written as a label, it is just as long."""
_REACH = 60
_XKCD_936 = regex("(?i)tr0ub4dor|correct.?horse.?battery")
"""The comic's two passwords, which tutorials and API examples borrow."""
_FENCE = regex(r"^[ \t>]*```", re.MULTILINE)
_SPOKEN_VALUE = regex(r": ?([^\W\d!-~]{3,20}\d{2,})[ \t]*$", re.MULTILINE)
_TRAILING = regex(r"(?:\*\*|__|~~|[.:?)\]}]|\($)+$")
_URL_PASSWORD = regex(r"://[\w.%+~-]{0,64}:(?P<value>[^\s/@\"'`]{4,128})@[\w\[]", re.ASCII)


def find_passwords(text: str) -> Iterator[Hit]:
    words = vocabulary(text)
    spans: list[_Span] = []
    if words.among(phrases.STEMS):
        text = _ELEMENT.sub(r"\1: ", text) if "</" in text else text
        spans += (*_near_keywords(text, ascii_lower(text)), *_in_lists(text))
    if any(map(words.among, _OTHER_STEMS)):
        spans += _without_keyword(text, ascii_lower(text))
    if "/" in words.plain:
        spans += _in_bare_pairs(text)
    for start, end in _without_samples_in_code(text, spans):
        if not phrases.SAYS_EXAMPLE.search(text, max(start - 20, 0), start):
            yield Hit(start, end, "password", "a password")
    for match in _URL_PASSWORD.finditer(text) if "://" in words.plain else ():
        if can_log_in(match["value"]):
            yield Hit(*match.span("value"), "password", PASSWORD_IN_A_URL)


def _without_samples_in_code(text: str, spans: list[_Span]) -> list[_Span]:
    samples = {span for span in spans if _XKCD_936.search(text, *span)}
    fences = [each.start() for each in _FENCE.finditer(text)] if samples else []
    return [span for span in spans if span not in samples or bisect(fences, span[0]) % 2 == 0]


def _near_keywords(text: str, lowered: str) -> Iterator[_Span]:
    for position in occurrences(text, phrases.STEMS):
        keyword = phrases.KEYWORD.match(lowered, position)
        if keyword is None:
            continue
        # "pass", "pwd" and a lower-case "pin" mostly mean something else.
        is_vague = keyword["vague"] or keyword["vague_ja"] or text[position : keyword.end()] == "pin"
        lead = lowered[max(position - 80, 0) : position].rpartition("\n")[2]
        if is_vague and not keyword["pin"] and (span := _after_its_user(text, lead, keyword.end())):
            yield span
            continue
        # `DB_PASS=` names a password, and `| full_pass |` a grade.
        is_a_cell = (
            lead.endswith("_") and keyword[0] == "pass" and re.match(r"`? *\|", text[keyword.end() :][:9])
        )
        if (keyword["vague"] or keyword["vague_ja"]) and (
            (is_a_cell and text[position] == "p") or not phrases.LOGIN_CONTEXT.search(lead)
        ):
            continue
        pair = lead.rstrip().endswith("/") and phrases.USER_OF_PAIR.match(lowered, keyword.end())
        if pair and (span := _value_at(text, pair.end(), Likeness.DIGITS)):
            yield span
            continue
        for pattern, needs in phrases.AFTER_VAGUE_KEYWORD if is_vague else phrases.AFTER_KEYWORD:
            if joint := pattern.match(lowered, keyword.end()):
                span = _value_after(text, lowered, keyword, joint, Likeness.MIXED if is_vague else needs)
                if span:
                    yield span
                    break
        else:
            if not is_vague and not _COMPOUND.match(lowered, keyword.end()):
                yield from _loosely_joined(text, lowered, keyword)


def _after_its_user(text: str, lead: str, position: int) -> _Span | None:
    joint = phrases.BEFORE_ITS_VALUE.match(text, position)
    if joint and phrases.USER_BEFORE_PASS.search(lead):
        # After a bare "pass", a number is a count and a word is a verdict.
        is_quoted = text.startswith(("`", '"', "'"), joint.end())
        return _value_at(text, joint.end(), Likeness.LETTERS if is_quoted else Likeness.MIXED)
    span = joint and phrases.NEAR_A_USER.search(lead) and _value_at(text, joint.end(), Likeness.MIXED)
    return span if span and is_unlike_a_name(text[span[0] : span[1]]) else None


def _loosely_joined(text: str, lowered: str, keyword: re.Match[str]) -> Iterator[_Span]:
    """Find a value that comes before the keyword, or later in its sentence."""
    position = keyword.start()
    if before := phrases.BEFORE_KEYWORD.search(lowered, max(position - 120, 0), position):
        is_numeric = keyword["pin"] or keyword[0] == "暗証番号"
        if span := _value_at(text, before.start("value"), Likeness.DIGITS if is_numeric else Likeness.MIXED):
            yield span
    if keyword["pin"] or re.match(r"\w", text[position - 1 : position], re.ASCII):
        return
    end = phrases.SENTENCE_END.search(text, keyword.end(), keyword.end() + _REACH)
    for value in phrases.NEARBY_VALUE.finditer(text, keyword.end(), keyword.end() + 2 * _REACH):
        if value.start() < (end.start() if end else keyword.end() + _REACH) and is_made_up(value[0]):
            if not phrases.NAMES_A_PLACE.match(lowered, value.end()):
                yield value.span()
            return


def _value_after(
    text: str, lowered: str, keyword: re.Match[str], joint: re.Match[str], needs: Likeness
) -> _Span | None:
    start, said = joint.end(), joint[0].strip("*_ \t")
    if (quoted := _QUOTED_WORDS.match(text, start)) and _is_spoken(quoted[1], keyword[0], said):
        return quoted.span(1)
    if (
        said
        and (grouped := _APP_PASSWORD.match(text, start))
        and _FOR_AN_APP.search(lowered, max(keyword.start() - 14, 0), keyword.start())
    ):
        return grouped.span(1)
    if (spoken := _SPOKEN_VALUE.match(text, keyword.end())) and not _INSTRUCTION.search(spoken[1]):
        return spoken.span(1)
    if not said:
        # Nothing but a space joins them, as in "password reset".
        if " " not in joint[0] and keyword[0].isascii():
            return None
        needs = max(needs, Likeness.DIGITS)
    if said.endswith(("|", "-", "–", "—")):
        needs = max(needs, Likeness.DIGITS)
    if keyword["pin"]:
        needs = max(needs, Likeness.DIGITS)
    if said.endswith(":") and (next_line := _NEXT_LINE.match(text, start)):
        start, needs = next_line.end(), Likeness.MIXED

    is_phrase = phrases.PHRASE_KEYWORD.search(keyword[0]) and needs == Likeness.LETTERS
    words = _WORDS.match(text, start) if is_phrase else None
    if words and likeness(words[1].replace("-", " ")) and phrases.STATEMENT_END.match(lowered, words.end()):
        return words.span(1)
    span = _value_at(text, start, needs)
    if span is None:
        return None
    value = text[span[0] : span[1]]
    if keyword["pin"] and not value.isdigit():
        return None
    # `password=credentials` in code names a variable; only an environment file leaves a word unquoted.
    is_variable = (
        said == "="
        and span[0] - start <= 1
        and text[span[0] - 1] in "= "
        and not text[keyword.start()].isupper()
    )
    return None if is_variable and value.isalpha() else span


def _is_spoken(words: str, keyword: str, joint: str) -> bool:
    """Judge quoted words. In Korean, Japanese or Chinese they are more often a rule or an item's name."""
    if words.isascii():
        return " " in words and bool(phrases.PHRASE_KEYWORD.search(keyword) and likeness(words))
    if not joint or _INSTRUCTION.search(words):
        return False
    return bool(phrases.PHRASE_KEYWORD.search(keyword) or re.fullmatch(r"[^\W\d]+\d{2,}!?", words))


def _value_at(text: str, position: int, needs: Likeness) -> _Span | None:
    match = _VALUE.match(text, position)
    if match is None:
        return None
    group = next(name for name in ("quoted", "bracketed", "bare") if match[name])
    start, value = match.start(group), match[group]
    if group == "bare":
        # In Korean a bracket can hold a particle, as in `X(으)로`.
        value = (
            _TRAILING.sub("", value)
            if not value.endswith("(") or not text[match.end() :][:1].isascii()
            else value
        )
    end = start + len(value)
    found = likeness(value)
    after = text[match.end() if group != "bare" else end :][:24].lower()
    if found < needs or phrases.NOT_A_VALUE.match(after) or phrases.NAMES_A_PLACE.match(after):
        return None
    if found == Likeness.LETTERS and not phrases.STATEMENT_END.match(after):
        return None
    is_year = (
        found == Likeness.DIGITS
        and re.fullmatch(r"20[1-3]\d", value)
        and not phrases.STATEMENT_END.match(after)
    )
    return None if is_year else (start, end)


def _without_keyword(text: str, lowered: str) -> Iterator[_Span]:
    for position in occurrences(text, phrases.LOGIN_VERBS):
        pair = phrases.PAIR_BEFORE_LOGIN.search(lowered, max(position - 120, 0), position)
        if pair and (span := _value_at(text, pair.start("value"), Likeness.MIXED)):
            yield span
    for stems, pattern in (
        (phrases.ACCOUNT_STEMS, phrases.ACCOUNT),
        (phrases.COMMAND_STEMS, phrases.COMMAND),
    ):
        for position in occurrences(text, stems):
            if (lead := pattern.match(lowered, position)) and (
                span := _value_at(text, lead.end(), Likeness.MIXED)
            ):
                yield span


def _in_bare_pairs(text: str) -> Iterator[_Span]:
    """`admin/page2` is a path, so the value needs both cases or a sign."""
    for position in occurrences(text, phrases.PAIR_STEMS):
        if (lead := phrases.PAIR.match(text, position)) and (
            span := _value_at(text, lead.end(), Likeness.MIXED)
        ):
            value = text[span[0] : span[1]]
            has_the_make = re.search(r"[!#$%&*^@]", value) or (value.isalnum() and is_jumbled(value))
            if has_the_make and re.search(r"\d", value) and not re.search("[./?=]", value):
                yield span


def _in_lists(text: str) -> Iterator[_Span]:
    for start, end, needs in password_slots(text):
        if user := phrases.USER_IN_A_CELL.match(ascii_lower(text), start, end):
            start, needs = user.end(), Likeness.DIGITS
        if (span := _value_at(text, start, needs)) and span[1] <= end:
            yield span
