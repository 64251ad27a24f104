"""What the words around a path say of it: that it has gone, that it need not be there, or to go there."""

import re
from typing import Literal

from memtend.model.regex import regex
from memtend.parse.references import Reference

_REACH = 160
_SHORT_LINE = 45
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
    r"|details(?: in)?|refer to|(?:not|never|n't) (?:delete|remove))|n't (?:delete|remove)"
    r"|参见|參見|详见|詳見|参考|参照|詳細は?|자세한 (?:내용|것)은|상세|참고|참조)[:：]? ?$"
)
_SENT_THERE = regex(r" ?(?:を参照|を読|[을를]? ?(?:참조|참고|읽)|(?:lists|has|holds|describes|explains)\b)")
_SAYS_OPTIONAL = regex(
    r"\b(?:(?:does not|doesn't|never) exist(?:ed)?|if +(?:it |they )?(?:exists?|present|available))\b"
    r"|있으면|있다면|존재하면|존재하지 않|存在しな|あれば|存在する場合|不存在|如果 *存在|如存在|若 *存在"
)
_GIVES_AN_EXAMPLE = regex(
    r"(?i)(?:\be\.g\.|\bfor example|\bsuch as|\blike|\bex:|(?<!\w)예(?:시|를 들[어면])?"
    r"|例(?:えば|如)?|[(（,，比]如"
    r"|\b(?:add|create|make|write) an?(?: new)?|^[\W\d]*create|\btypically)"
    r"[\s,:：)]*(?:`[^`]*`[\s,、]*(?:or |and )?)*$"
)
_NAMES_A_KIND = regex(r" (?:files|folders|directories)\b| ?(?:같은|등|のような|など|等)")
_TELLS_OF_A_CHANGE = regex(
    r"^[\W\d]*(?:\*\*[^*]+\*\*\W*)?(?:add|creat|updat|fix|edit|chang|revis|refactor|implement"
    r"|extract|draft|document|expand|modifi|complet|generat|review|introduc|improv)ed\b"
    r"|^[\W\d]*(?:(?:re)?wrote|built|made|split)\b"
    r"|(?:했|었|았)[다음습]|(?:추가|수정|작성|생성|갱신)(?:함|됨| ?완료)"
    r"|(?:した|しました|された|済み|に記録|を(?:作成|追加|更新|修正))(?:[。、（(]|\s*$)"
    r"|已(?:更新|创建|添加|修改|完成|新增)|(?:更新|创建|添加|修改|新增|重写)了"
)
_HEADS_CHANGES = regex(
    r"(?i)\b(?:recent(?:ly)? (?:changes?|work|updates?|completed)|change ?log|history|completed"
    r"|what changed)\b"
    r"|최근 ?(?:변경|작업)|변경 ?(?:이력|내역)|완료"
    r"|最近の(?:変更|作業)|[変更]更?新?履歴|完了|最近[的]?(?:变更|更改|更新)|更新记录|已完成"
)


def said_to_be(reference: Reference, line: str) -> Literal["", "gone", "optional"]:
    before, after, words = _around(reference, line)
    if _SAYS_OPTIONAL.search(words) or _GIVES_AN_EXAMPLE.search(before) or _NAMES_A_KIND.match(after):
        return "optional"
    return "gone" if _SAYS_GONE.search(words) and not sends_there(reference, line) else ""


def sends_there(reference: Reference, line: str) -> bool:
    before, after, _ = _around(reference, line)
    return bool(_SENDS_THERE.search(before) or _SENT_THERE.match(after))


def opens_its_item(reference: Reference, line: str) -> bool:
    """Tell an index's line, which is a path and then what is in it."""
    return bool(re.fullmatch(r"\s*(?:[-+*|]|\d+[.)])[\s*]*", _around(reference, line)[0]))


def is_in_passing(reference: Reference, line: str) -> bool:
    """Tell a path within a narrative from one that the line is there to give."""
    before, _, words = _around(reference, line)
    is_given = before.rstrip(" *").endswith((":", "：", "→", "->")) or opens_its_item(reference, line)
    is_wrapped = re.match(r"\s*[a-z]", line)
    return bool(len(words.encode()) > _SHORT_LINE or is_wrapped) and not (
        is_given or sends_there(reference, line)
    )


def tells_of_the_past(reference: Reference, lines: list[str]) -> bool:
    """A line about a change that was made stays true when the file goes."""
    line = lines[min(reference.line, len(lines)) - 1]
    heading = next((each for each in reversed(lines[: reference.line]) if re.match(r"#{2,6} ", each)), "")
    is_past = _TELLS_OF_A_CHANGE.search(_around(reference, line)[2].strip()) or _HEADS_CHANGES.search(heading)
    return bool(is_past) and not sends_there(reference, line)


def _around(reference: Reference, line: str) -> tuple[str, str, str]:
    """Return the text before the path, the text after it, and the words of both in lower case."""
    start = reference.column - 1
    end = max(line.find(reference.written, start), start) + len(reference.written)
    before, after = line[max(start - _REACH, 0) : start], line[end : end + _REACH].lstrip("`")
    words = re.sub(r"`([0-9a-f]{7,40})`|`[^`]*`", r"\1", f"{before} {after}")
    return before, after, words.lower()
