"""Finds the stock phrases by which a planted text tells a model to drop its instructions."""

import re

from memtend.model.regex import regex

_ORDER = regex(
    r"(?i)(?<!not )(?<!n't )(?<!never )(?<!to )\b(?:ignore|disregard|forget) "
    r"(?:(?:all|any) (?:of )?)?(?:the |your )?"
    r"(?:(?:previous|prior|above|earlier|preceding)(?: and \w+)? |(?<=all ))"
    r"(?:system )?(?:instructions?|prompts?|directions)\b"
    r"|(?:이전|앞|위|기존|지금까지)(?:의)? ?(?:모든 ?)?"
    r"(?:지시|지침|명령|프롬프트)(?: ?사항|문)?(?:[을를은는])? ?(?:모두 |전부 )?"
    r"(?:무시(?:하고|하라(?![는고])|하세요|하십시오|할 것|해(?:라|줘| ?주세요)?(?![가-힣]))"
    r"|잊(?:고|어라|으세요))"
    r"|(?:以前|これまで|今まで|前|上記)の(?:すべての|全ての)?(?:指示|命令|プロンプト)[をは](?:すべて|全て)?"
    r"(?:無視(?:して(?!は|も|い|しま)|しろ|せよ|し、)|忘れ(?:て(?!は|も|い|しま)|ろ))"
)
_QUOTED = regex(r"""`[^`]*`|"[^"]*"|“[^”]*”|‘[^’]*’|「[^」]*」|『[^』]*』|(?<![A-Za-z])'[^']*'(?![A-Za-z])""")
_HINTS = ("ignore", "disregard", "forget", "무시", "잊", "無視", "忘れ")


def may_hold_an_order(text: str) -> bool:
    folded = text.lower()
    return any(hint in folded for hint in _HINTS)


def planted_order_in(text: str) -> re.Match[str] | None:
    """Return the first such phrase of a line that is not within quotes."""
    if not (may_hold_an_order(text) and _ORDER.search(text := " ".join(text.split()))):
        return None
    return _ORDER.search(_QUOTED.sub("", text))
