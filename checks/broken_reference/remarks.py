"""What the words around a backticked path say of it: that it has gone, or that it need not be there."""

import re
from typing import Literal

from memtend.model.regex import regex
from memtend.notes.references import Reference

_REACH = 160
_SAYS_GONE = regex(
    r"\b(?:delet(?:ed?|ing)|remov(?:ed?|ing)|retired|renamed|moved|migrated|merged into|replace[ds]"
    r"|supersede[ds]"
    r"|formerly|dropped|no longer|used to|deprecated|obsolete|legacy|gone|missing|absent"
    r"|commit [0-9a-f]{7,})\b"
    r"|삭제|제거|폐기|폐지|이동|옮겼|지웠|통합|대체|없[다음는어었]|削除|廃止|移動|統合|移行|旧"
    r"|删除|刪除|移除|废弃|廢棄|迁移|遷移|合并|已删|取代"
)
_SENDS_THERE = regex(
    r"(?i)(?:\b(?:see|read|(?:is|are|lives?) (?:now )?in|(?:moved|renamed|merged) (?:in)?to|replaced by"
    r"|(?:not|never|n't) (?:delete|remove))|n't (?:delete|remove)|参见|參見|详见|詳見):? ?$"
)
_SENT_THERE = regex(r" ?(?:を参照|を読|[을를]? ?(?:참조|참고|읽)|(?:lists|has|holds|describes|explains)\b)")
_SAYS_OPTIONAL = regex(
    r"\b(?:(?:does not|doesn't|never) exist(?:ed)?|if (?:it |they )?(?:exists?|present|available))\b"
    r"|있으면|있다면|존재하지 않|存在しな|あれば|不存在|如果存在|如存在|若存在"
)


def said_to_be(reference: Reference, line: str) -> Literal["", "gone", "optional"]:
    start = reference.column - 1
    end = max(line.find(reference.written, start), start) + len(reference.written)
    before, after = line[max(start - _REACH, 0) : start], line[end : end + _REACH].lstrip("`")
    words = re.sub(r"`([0-9a-f]{7,40})`|`[^`]*`", r"\1", f"{before} {after}").lower()
    if _SAYS_OPTIONAL.search(words):
        return "optional"
    if not _SAYS_GONE.search(words):
        return ""
    return "" if _SENDS_THERE.search(before) or _SENT_THERE.match(after) else "gone"
