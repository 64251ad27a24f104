"""Tells a saved chat from a note or a log. What was said in one is kept as it was, repeats and all."""

from memtend.model.regex import regex

_IN_A_PATH = regex(r"(?i)(?:^|[/_. -])(?:chats?|chat[-_]?logs?|conversations?|transcripts?)(?:[/_. -]|$)")
_SPEAKS = r"""(?im)^[\W\d]{{0,30}}(?:{0})[*_\]]*(?:[ \t]*[:：(]|[ \t]*$)|"role": ?"(?:{0})\""""
_SPEAKERS = (regex(_SPEAKS.format("user|human")), regex(_SPEAKS.format("assistant")))


def is_saved_chat(path: str, text: str) -> bool:
    """Tell whether a file is named as a chat, or has turns of both a user and an assistant."""
    return bool(_IN_A_PATH.search(path)) or all(speaker.search(text) for speaker in _SPEAKERS)
