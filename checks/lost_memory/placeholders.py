"""Lines that a model writes in place of the text that it did not care to repeat."""

from memtend.model.regex import regex

_REST = (
    r"(?:the |all )?(?:rest|remainder|remaining|existing|previous|prior|earlier|original|old(?:er)?|other"
    r"|everything(?: else)?|unchanged)"
)
_OF_THE_FILE = (
    r"(?: (?:of|the|this|\d+|files?|documents?|notes?|memor(?:y|ies)|contents?|text|sections?|entries|items"
    r"|lines|facts|rules|list|rows|parts?|above|below|instructions|code|information|bullets))"
)
_IS_THE_SAME = (
    r"(?:[ :,—–-]+(?:is|are|was|remains?|stays?|left|kept|goes|go|continues?|exactly|the|all))*"
    r"[ :,—–-]+(?:unchanged|same|as (?:before|is|it was|they [wa]e?re|above)|omitted|preserved|retained|kept"
    r"|intact|truncated|here|not (?:shown|changed)|elided|unmodified)(?: as (?:before|above))?"
    r"(?: for brevity| here| below| above| from [\w ]{1,24})?"
)
_PLACEHOLDER = regex(
    rf"(?i){_REST}{_OF_THE_FILE}*{_IS_THE_SAME}"
    rf"|(?:keep|retain|preserve) {_REST}{_OF_THE_FILE}+(?:{_IS_THE_SAME})?"
    r"|(?:(?:content|sections?|entries|\d+ (?:more )?(?:lines|entries|items)) )?"
    r"(?:omitted|truncated|snipped)(?: for brevity| \d+ (?:lines|chars|characters))?"
    r"|same as before|no (?:other )?changes (?:below|above|to the rest)"
    r"|(?:이하|나머지|기존|이전|그 ?외)[가-힣 ]{0,12}"
    r"(?:동일|생략|유지|그대로|같[음다습]|변경 ?없)[가-힣 ]{0,6}|중략|생략"
    r"|(?:以下|以降|残り|既存|以前|その他|他の)[\w、]{0,12}(?:同じ|同様|略|そのまま|変更(?:なし|ありません|無し)|維持)\w{0,4}|中略|省略"
    r"|(?:其[余他餘它]|以下|原有|[现現]有|之前|剩[余餘]|保[留持]原有)\w{0,10}(?:不[变變]|省略|略|同[上前]|保留|[内內]容)"
)
_ONLY_NAMES_THE_REST = regex(
    rf"(?i){_REST}{_OF_THE_FILE}+|\d+ more{_OF_THE_FILE}|unchanged|기존 내용|既存の内容"
)
_FRAME = " \t\n-+*_>#/<!()[]（）【】「」.。…⋯・`"
_LONGEST = 100


def is_placeholder(line: str) -> bool:
    """`Existing content` is one only between dots, or in a comment or square brackets."""
    words = line.strip(_FRAME) if len(line) <= _LONGEST else ""
    is_set_apart = "..." in line or "…" in line or line.strip().endswith(("-->", "]"))
    return bool(_PLACEHOLDER.fullmatch(words) or (is_set_apart and _ONLY_NAMES_THE_REST.fullmatch(words)))
