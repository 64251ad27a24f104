"""Finds passwords stated in prose, labels, tables, commands and URLs."""

import re
from bisect import bisect
from collections.abc import Iterator

from memtend.leaks.finders import password_phrases as phrases
from memtend.leaks.finders.labels import Cell, cells_under
from memtend.leaks.finders.password_values import (
    Strength,
    has_mixed_case,
    is_surely_a_password,
    is_usable_password,
    looks_chosen,
    strength,
)
from memtend.leaks.hits import PASSWORD_IN_A_URL, Hit, Span
from memtend.leaks.prefilter import ascii_lower, occurrences, vocabulary
from memtend.model.regex import regex

_VALUE = regex(
    r"""[ \t]*(?:\*\*|__|~~)?(?:(?P<quote>[`"'])(?P<quoted>[ -~]{1,128}?)(?P=quote)|[「『“‘【]"""
    r"""(?P<bracketed>[ -~]{1,128}?)[」』”’】]"""
    r"""|(?P<bare>(?:(?!</)[!#-&(-+\--:<-_a-{}~]){1,129}))"""
)
_NEXT_LINE = regex(r"[ \t]*\n\s{0,9}(?:```\w*\n\s{0,9}|(?<= )[-*+] )?(?=\S+[ \t]*(?:\n|$))")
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
"""An XML element. Rewritten as `password: `, its opening tag keeps its length."""
_REACH = 60
_XKCD_936 = regex("(?i)tr0ub4dor|correct.?horse.?battery")
"""The comic's two passwords, which tutorials and API examples borrow."""
_FENCE = regex(r"^[ \t>]*```", re.MULTILINE)
_CJK_VALUE = regex(r": ?([^\W\d!-~]{3,20}\d{2,})[ \t]*$", re.MULTILINE)
_TRAILING = regex(r"(?:\*\*|__|~~|[.:?)\]}]|\($)+$")
_GRADE_CELL = regex(r"pass`? {0,7}\|")
_HEADER_END = regex(r"(?:s| 목록|一覧|列表)?(?: ?\([^()]*\))?[*_`\"\s]*")
_USER_COLUMN = regex(r"(?i)\b(?:user(?:name)?|login|account)\b")
_ID_COLUMN = regex(r"(?i)(?<![a-z])(?:id|e-?mail)(?![a-z])|아이디|계정|ユーザ|アカウント")
_URL_PASSWORD = regex(r"://[\w.%+~-]{0,64}:(?P<value>[^\s/@\"'`]{4,128})@[\w\[]", re.ASCII)


def find_passwords(text: str) -> Iterator[Hit]:
    words = vocabulary(text)
    spans: list[Span] = []
    if words.present(phrases.STEMS):
        if "</" in text:
            text = _ELEMENT.sub(r"\1: ", text)
        for position in occurrences(text, phrases.STEMS):
            if keyword := phrases.KEYWORD.match(ascii_lower(text), position):
                spans += _near_keyword(text, ascii_lower(text), keyword)
        spans += _under_headers(text)
    if any(map(words.present, _OTHER_STEMS)):
        spans += _without_keyword(text, ascii_lower(text))
    if "/" in words.ascii:
        spans += _in_bare_pairs(text)
    for start, end in _without_samples_in_code(text, spans):
        if not phrases.SAYS_EXAMPLE.search(text, max(start - 20, 0), start):
            yield Hit(start, end, "password", "a password")
    if "://" in words.ascii:
        for match in _URL_PASSWORD.finditer(text):
            if is_usable_password(match["value"]):
                yield Hit(*match.span("value"), "password", PASSWORD_IN_A_URL)


def _without_samples_in_code(text: str, spans: list[Span]) -> list[Span]:
    samples = {span for span in spans if _XKCD_936.search(text, *span)}
    fences = [fence.start() for fence in _FENCE.finditer(text)] if samples else []
    return [span for span in spans if span not in samples or bisect(fences, span[0]) % 2 == 0]


def _near_keyword(text: str, lowered: str, keyword: re.Match[str]) -> Iterator[Span]:
    """Find the value that a word for "password" introduces."""
    start, end = keyword.span()
    before = lowered[max(start - 80, 0) : start]
    lead = before.rpartition("\n")[2]
    # "pass", "pwd" and a lower-case "pin" mostly mean something else.
    is_short_form = bool(keyword["vague"] or keyword["vague_cjk"])
    is_vague = is_short_form or text[start:end] == "pin"
    if is_short_form:
        if span := _after_user_name(text, before, end):
            yield span
            return
        # `DB_PASS=` names a password, and `| full_pass |` a grade.
        is_a_grade = lead.endswith("_") and _GRADE_CELL.match(text, start)
        if is_a_grade or not phrases.LOGIN_CONTEXT.search(lead):
            return
    pair = lead.rstrip().endswith("/") and phrases.USER_OF_PAIR.match(lowered, end)
    if pair and (span := _value_at(text, pair.end(), Strength.DIGITS)):
        yield span
        return
    for pattern, needs in phrases.AFTER_VAGUE_KEYWORD if is_vague else phrases.AFTER_KEYWORD:
        joint = pattern.match(lowered, end)
        if joint and (
            span := _value_after(text, lowered, keyword, joint, Strength.MIXED if is_vague else needs)
        ):
            yield span
            return
    if not is_vague and not _COMPOUND.match(lowered, end):
        yield from _elsewhere_in_sentence(text, lowered, keyword)


def _after_user_name(text: str, before: str, position: int) -> Span | None:
    """Find the value after a "pass" that ends at `position`, if the text before it names a user."""
    joint = phrases.BEFORE_ITS_VALUE.match(text, position)
    if joint and phrases.USER_BEFORE_PASS.search(before.rpartition("\n")[2]):
        # After a bare "pass", a number is a count and a word is a verdict.
        is_quoted = text.startswith(("`", '"', "'"), joint.end())
        return _value_at(text, joint.end(), Strength.LETTERS if is_quoted else Strength.MIXED)
    span = joint and phrases.NEAR_A_USER.search(before) and _value_at(text, joint.end(), Strength.MIXED)
    return span if span and is_surely_a_password(text[span[0] : span[1]]) else None


def _elsewhere_in_sentence(text: str, lowered: str, keyword: re.Match[str]) -> Iterator[Span]:
    """Find a value that comes before the keyword, or later in its sentence."""
    position = keyword.start()
    if before := phrases.BEFORE_KEYWORD.search(lowered, max(position - 120, 0), position):
        is_numeric = keyword["pin"] or keyword[0] == "暗証番号"
        if span := _value_at(text, before.start("value"), Strength.DIGITS if is_numeric else Strength.MIXED):
            yield span
    if keyword["pin"] or re.match(r"\w", text[position - 1 : position], re.ASCII):
        return
    end = phrases.SENTENCE_END.search(text, keyword.end(), keyword.end() + _REACH)
    for value in phrases.NEARBY_VALUE.finditer(text, keyword.end(), keyword.end() + 2 * _REACH):
        if value.start() < (end.start() if end else keyword.end() + _REACH) and looks_chosen(value[0]):
            if not phrases.NAMES_A_PLACE.match(lowered, value.end()):
                yield value.span()
            return


def _value_after(
    text: str, lowered: str, keyword: re.Match[str], joint: re.Match[str], needs: Strength
) -> Span | None:
    """Find the value after a keyword and the words that join the two."""
    start, wording = joint.end(), joint[0].strip("*_ \t")
    if (quoted := _QUOTED_WORDS.match(text, start)) and _is_password_of_words(quoted[1], keyword[0], wording):
        return quoted.span(1)
    if (
        wording
        and (grouped := _APP_PASSWORD.match(text, start))
        and _FOR_AN_APP.search(lowered, max(keyword.start() - 14, 0), keyword.start())
    ):
        return grouped.span(1)
    if (in_cjk := _CJK_VALUE.match(text, keyword.end())) and not _INSTRUCTION.search(in_cjk[1]):
        return in_cjk.span(1)
    if not wording:
        # Nothing but a space joins them, as in "password reset".
        if " " not in joint[0] and keyword[0].isascii():
            return None
        needs = max(needs, Strength.DIGITS)
    if keyword["pin"] or wording.endswith(("|", "-", "–", "—")):
        needs = max(needs, Strength.DIGITS)
    if wording.endswith(":") and (next_line := _NEXT_LINE.match(text, start)):
        start, needs = next_line.end(), Strength.MIXED

    is_phrase = phrases.PHRASE_KEYWORD.search(keyword[0]) and needs == Strength.LETTERS
    words = _WORDS.match(text, start) if is_phrase else None
    if words and strength(words[1].replace("-", " ")) and phrases.STATEMENT_END.match(lowered, words.end()):
        return words.span(1)
    span = _value_at(text, start, needs)
    if span is None:
        return None
    value = text[span[0] : span[1]]
    if keyword["pin"] and not value.isdigit():
        return None
    # `password=credentials` in code names a variable; only an environment file leaves a word unquoted.
    is_variable = (
        wording == "="
        and span[0] - start <= 1
        and text[span[0] - 1] in "= "
        and not text[keyword.start()].isupper()
    )
    return None if is_variable and value.isalpha() else span


def _is_password_of_words(words: str, keyword: str, joint: str) -> bool:
    """Tell whether quoted words are a password. In CJK text they are more often a rule or an item's name."""
    if words.isascii():
        return " " in words and bool(phrases.PHRASE_KEYWORD.search(keyword) and strength(words))
    if not joint or _INSTRUCTION.search(words):
        return False
    return bool(phrases.PHRASE_KEYWORD.search(keyword) or re.fullmatch(r"[^\W\d]+\d{2,}!?", words))


def _value_at(text: str, position: int, needs: Strength) -> Span | None:
    """Return the value at a position, if it is strong enough and is not a count or a place."""
    match = _VALUE.match(text, position)
    if match is None:
        return None
    group = next(name for name in ("quoted", "bracketed", "bare") if match[name])
    start, value = match.start(group), match[group]
    # In Korean a bracket can hold a particle, as in `X(으)로`. Before ASCII it opens a call.
    is_a_call = value.endswith("(") and text[match.end() : match.end() + 1].isascii()
    if group == "bare" and not is_a_call:
        value = _TRAILING.sub("", value)
    end = start + len(value)
    found = strength(value)
    rest = end if group == "bare" else match.end()
    after = text[rest : rest + 24].lower()
    if found < needs or phrases.NOT_A_VALUE.match(after) or phrases.NAMES_A_PLACE.match(after):
        return None
    if found == Strength.LETTERS and not phrases.STATEMENT_END.match(after):
        return None
    is_year = (
        found == Strength.DIGITS
        and re.fullmatch(r"20[1-3]\d", value)
        and not phrases.STATEMENT_END.match(after)
    )
    return None if is_year else (start, end)


def _without_keyword(text: str, lowered: str) -> Iterator[Span]:
    """Find the passwords that follow an account's name, or a command's option."""
    for position in occurrences(text, phrases.LOGIN_VERBS):
        pair = phrases.PAIR_BEFORE_LOGIN.search(lowered, max(position - 120, 0), position)
        if pair and (span := _value_at(text, pair.start("value"), Strength.MIXED)):
            yield span
    for stems, pattern in (
        (phrases.ACCOUNT_STEMS, phrases.ACCOUNT),
        (phrases.COMMAND_STEMS, phrases.COMMAND),
    ):
        for position in occurrences(text, stems):
            if (lead := pattern.match(lowered, position)) and (
                span := _value_at(text, lead.end(), Strength.MIXED)
            ):
                yield span


def _in_bare_pairs(text: str) -> Iterator[Span]:
    """Find `admin/…` with no label. `admin/page2` is a path, so the value needs both cases or a sign."""
    for position in occurrences(text, phrases.PAIR_STEMS):
        if (lead := phrases.PAIR.match(text, position)) and (
            span := _value_at(text, lead.end(), Strength.MIXED)
        ):
            value = text[span[0] : span[1]]
            is_unlike_a_path = re.search(r"[!#$%&*^@]", value) or (value.isalnum() and has_mixed_case(value))
            if is_unlike_a_path and re.search(r"\d", value) and not re.search("[./?=]", value):
                yield span


def _under_headers(text: str) -> Iterator[Span]:
    for cell in cells_under(text, _header_keyword):
        start, needs = cell.start, Strength.LETTERS if cell.is_in_markdown_table else Strength.MIXED
        if user := phrases.USER_IN_A_CELL.match(ascii_lower(text), cell.start, cell.end):
            start, needs = user.end(), Strength.DIGITS
        span = _value_at(text, start, needs)
        if span and span[1] <= cell.end and _fits_header(text[span[0] : span[1]], cell):
            yield span


def _header_keyword(header: str) -> str:
    """Return the word for "password" with which a header ends, or nothing."""
    lowered = ascii_lower(header)
    for keyword in phrases.KEYWORD.finditer(lowered):
        if _HEADER_END.fullmatch(lowered, keyword.end()) and (not keyword["pin"] or "PIN" in header):
            return keyword[0]
    return ""


def _fits_header(value: str, cell: Cell) -> bool:
    """Tell whether a value counts under its header. A bare "pass" also heads verdicts, and パス paths."""
    keyword = _header_keyword(cell.header)
    if keyword not in ("pass", "パス", "패스"):
        return True
    if keyword == "pass" and _USER_COLUMN.search(cell.header_row):
        return True
    return bool(_ID_COLUMN.search(cell.header_row)) and is_surely_a_password(value)
