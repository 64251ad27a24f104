"""What a sentence of a prompt is about: its tokens, each with the share of a word that it stands for."""

import re
from unicodedata import normalize

from memtend.model.regex import regex
from memtend.parse.terms import CJK, HAN, HANGUL, KATAKANA, STOP_WORDS, pairs_in, without_korean_ending

_LONGEST = 1000
_RUN = regex(rf"([{HANGUL}]+)|([{HAN}]+)|([{KATAKANA}]+)")
_A_KOREAN_VERB = regex(
    r"(?:[까줘요돼죠냐봐해야게어아래]|[어아여해]도|[는은인을]지|[는은인]데|[으되하]면|[하되했었았]\w)$"
)
_OF_A_VERB = 0.3
_ONLY_ASKING = frozenset(
    """add ahead anything change check continue create draft explain find fix get give go good great help
    know let like look make need next no not now ok okay one please remember remove right run see show start
    sure tell thank thanks try update use want way work works write yes
    감사 계속 고마워 괜찮아 너무 다시 다음 뭐 부탁 어떻게 어디 언제 오늘 이거 이번 정말 좀 지금 추가 확인
    追加 変更 確認 必要 作成 修正 今日 教 書 考 見 戻 直 作 願 続 何 今""".split()  # noqa: SIM905
)
"""These say what to do, or only keep the talk going."""


class Subjects:
    def __init__(self, sentence: str) -> None:
        self._shares: dict[str, float] = {}
        for hangul, han, katakana in _RUN.findall(normalize("NFKC", sentence[:_LONGEST])):
            word = without_korean_ending(hangul) or han or katakana
            pairs = pairs_in(word)
            # A long run of Han characters is several words, and a lone character says less than one.
            words = len(word) / 2 if han or len(word) == 1 else 1.0 if katakana else max(len(word) / 3, 1)
            ends_a_question = hangul.endswith(tuple("지나니내")) and sentence.endswith(f"{hangul}?")
            words *= _OF_A_VERB if ends_a_question or _A_KOREAN_VERB.search(hangul) else 1
            if word not in _ONLY_ASKING and hangul not in _ONLY_ASKING:
                self._shares |= dict.fromkeys(pairs, words / len(pairs))

    def share_of(self, token: str) -> float:
        if re.match(f"[{CJK}]", token):
            return self._shares.get(token, 0)
        return float(token not in STOP_WORDS and token not in _ONLY_ASKING)


def mere_syllables(query: str) -> set[str]:
    """Return the first syllables of Korean nouns. They help to rank, but a fact with no more is no match."""
    words = re.findall(f"[{HANGUL}]+", normalize("NFKC", query[:_LONGEST]))
    stems = (
        each
        for each in words
        if len(without_korean_ending(each)) == 1 or each[-1] == "다" or _A_KOREAN_VERB.search(each)
    )
    return {each[0] for each in words} - {each[0] for each in stems}
