"""Lines that say of what they refer to that it is kept out of git."""

from collections.abc import Iterable

from memtend.model.regex import regex
from memtend.parse.references import Reference
from memtend.parse.text import Text

_STEMS = (
    *("track", "commit", "ignore", "local", "pushed", "versioned", "checked in", "git", "the repo"),
    *(
        "추적",
        "커밋",
        "로컬",
        "올",
        "追",
        "管理",
        "コミット",
        "ローカル",
        "跟踪",
        "提交",
        "入库",
        "纳入",
        "本地",
    ),
)
_SAYS_UNTRACKED = regex(
    r"\b(?:(?:untracked|uncommitted)(?! (?:files|changes))"
    r"|(?:git-?)?ignored|gitignore|local[- ]only|only locally"
    r"|(?:not|never|n't) (?:yet )?(?:be )?"
    r"(?:tracked|committed|pushed|versioned|checked in|in (?:git|the repo)))\b"
    r"|미추적|추적 ?(?:안|하지|되지|제외)|커밋 ?(?:안|하지|되지|제외|금지)|로컬 ?(?:전용|에만)|git ?제외"
    r"|올리지 (?:않|말)|안 올[림린]"
    r"|未追跡|追跡(?:外|しない|していない|対象外)|管理(?:対象)?外"
    r"|コミット(?:しない|していない|せず|禁止|対象外)|未コミット|ローカル(?:のみ|専用)"
    r"|未[跟追]踪|未追蹤|[不未](?:提交|入库|纳入)|仅本地|僅本地"
)
_TARGET = regex(r"\]\([^)]*\)")


def lines_that_say_untracked(text: Text, references: Iterable[Reference]) -> tuple[int, ...]:
    lines = {each.line: text.lines[each.line - 1].lower() for each in references if each.syntax != "code"}
    if not any(map("\n".join(lines.values()).__contains__, _STEMS)):
        return ()
    return tuple(number for number, line in lines.items() if _SAYS_UNTRACKED.search(_TARGET.sub("", line)))
