"""The kinds of sentence that state a password, in English, Korean, Japanese and Chinese.

Patterns are matched against lower-cased text in which full-width ASCII is plain ASCII.
"""

import re
from typing import NamedTuple

from memtend.leaks.finders.labels import CLOSING_MARKS
from memtend.leaks.finders.password_values import Strength
from memtend.model.regex import regex

STEMS = (
    *("pass", "pw", "p/w", "pin", "psk", "비밀", "비번", "암호", "패스", "핀번호"),
    *("パス", "ぱすわーど", "暗証", "合言葉", "密码", "密碼", "口令", "授权码"),
)
KEYWORD = regex(
    r"pass(?:word|wd|phrase|code| phrase)|(?<![a-z])(?:p/?w|psk)(?![a-z])|(?<![a-z])(?P<pin>pin)"
    r"(?: ?(?:code|number|코드|번호|コード|码|碼))?(?![a-z])"
    r"|(?<![a-z])(?P<vague>pass|pwd)(?![a-z])|비밀 ?번호|비번|암호 ?문구?|암호(?![화학])|패스 ?"
    r"(?:워드|프레이즈|코드)|핀번호"
    r"|パス(?:ワード|コード|フレーズ|ワ(?!ー))"
    r"|(?<![ァ-ー가-힣])(?P<vague_cjk>パス(?![ァ-ー])|패스(?![가-힣]))"
    r"|ぱすわーど|暗証番号|合言葉|密[码碼](?:短[语語])?(?![学學])|口令"
    r"|授权码"
)

_ASIDE = rf"{CLOSING_MARKS}(?: ?\([^()\n]{{1,40}}\){CLOSING_MARKS})?"
_OWNER = r"(?: (?:for|of|on|to|at|in|from) (?:[^\s,;:=|]*[^\s,;:=|.!?] ){0,9}?[^\s,;:=|]*[^\s,;:=|.!?])?"
_ARROW = r"(?:→|->|=>|⇒)"
_STILL = r"(?:(?:now|literally|still|currently|just|simply|always|set to|actually) )*"
_CHANGED = r"(?:changed|reset|set|updated|rotated)"
_KO_ADVERB = (
    r"(?:(?:그냥|이제|현재|지금은?|아직도?|일단|새로|다시|여전히|임시로|기존|항상|모두|전부|둘 다|오늘"
    r"|어제) )*"
)
_KO_NOUN = r"(?: ?(?:[네여섯\d]{1,2} ?자리|값|변경|바뀜|재설정|초기화))?"
_JA_ADVERB = r"(?:(?:いま|今は?|現在は?|まだ|いつもの|確か|たしか|とりあえず|全部|すべて|昨日|今日),?、?)?"
_ZH_VERB = (
    r"(?:已经?|已經|现在|現在|还|還|就|都|仍然?|暂时|统一|統一|也|默认|預設|被)*"
    r"(?:(?:[修更]?改|更新|更?[换換]|重[置设設]|[设設][置定]?|[变變]更?)(?:[为為成]了?)?|[是为為])"
)


class Phrase(NamedTuple):
    """The words that join a keyword to its value."""

    pattern: re.Pattern[str]
    needs: Strength
    """The weakest value that counts after these words."""


def _phrase(pattern: str, needs: Strength) -> Phrase:
    return Phrase(regex(pattern), needs)


LABEL = _phrase(
    rf"{_ASIDE}{_OWNER}{CLOSING_MARKS}[ \t]*(?:{_ARROW}|:=?|=|[-–—] |\|)(?:[*_]{{1,3}}(?=\s))?",
    Strength.LETTERS,
)

# Matched against what precedes "pass" or "pwd" on its line, which elsewhere is a test's verdict or a command.
LOGIN_CONTEXT = regex(
    r"^[\s>*+-]*$|[a-z]_$"
    r"|(?:(?<![a-z])(?:user\w*|login|(?<!_)id|admin|root|account|wi-?fi|ssid|router|vpn|ssh)(?![a-z])"
    r"|아이디|계정|ユーザー|アカウント|ログイン|账号)(?!.*(?:\b(?:all|tests|checks)|\d/\d+) $)"
)

AFTER_KEYWORD = (
    LABEL,
    _phrase(rf"{_ASIDE}{_OWNER}(?: (?:is|was|remains|will be)|'s):? {_STILL}", Strength.LETTERS),
    _phrase(
        rf"{_ASIDE}{_OWNER}(?: (?:is|was|has been|got))?(?: now)? {_CHANGED} (?:from \S+ )?to:? ",
        Strength.DIGITS,
    ),
    _phrase(rf"{_ASIDE}{_OWNER}(?: back| from \S+)? to:? ", Strength.DIGITS),
    _phrase(
        r"[^\n.]{0,60}?\b(?:(?:new|temporary|temp|current|old) one is|it(?:'s| is) now|, it(?:'s| is)):? ",
        Strength.MIXED,
    ),
    _phrase(
        rf"{_ASIDE}{_KO_NOUN}(?:(?:[은는을를이가도]|요),?|:)? ?(?:{_ARROW} ?)?{_KO_ADVERB}", Strength.LETTERS
    ),
    _phrase(r"(?: prompt| field| box)?,? (?:just )?(?:type|enter):? ", Strength.MIXED),
    _phrase(r"[^\n.!-~]{0,12}(?:물어보면|물으면|나오면|뜨면|란에는?|창에는?) ", Strength.MIXED),
    _phrase(
        rf"{_ASIDE}(?:の?(?:変更|再設定|更新)(?:済み?)?)?(?:(?:[はをがも]|って)[、,]?|[、:])? ?"
        rf"(?:{_ARROW} ?)?{_JA_ADVERB}",
        Strength.LETTERS,
    ),
    _phrase(r"[^\n。!-~]{0,12}(?:聞かれたら|求められたら|欄には?)、? ?", Strength.MIXED),
    _phrase(rf"{_ASIDE} ?{_ZH_VERB}[,:]? ?(?:{_ARROW} ?)?", Strength.LETTERS),
    _phrase(r"[^\n。!-~]{0,8}(?:输入|輸入|填)", Strength.MIXED),
    _phrase(r"(?:으?로는?|には?|として|就?用) ?| ?(?:\.\.\.|…|—+) ?", Strength.MIXED),
    _phrase(
        r"[^\n!-+/-~]{0,20}?(?:새 ?(?:거|것|걸로)[은는]?|新しい(?:の|もの)は|新的(?:是|为|為)) ?",
        Strength.MIXED,
    ),
    _phrase(r"[^\n。,!-~]{1,8}[设設改][的成为為]是? ?", Strength.DIGITS),
    _phrase(rf"{_ASIDE}[ \t]*\n(?=\S+[ \t]*(?:\n|$))", Strength.MIXED),
    # The new value of a change, where the old one comes first.
    _phrase(
        r"(?:[을를] ?[!-~]+에서|[をは] ?[!-~]+ ?から|已?[由从從] ?[!-~]+ ?[改换換][为為成]) ?",
        Strength.DIGITS,
    ),
)
AFTER_VAGUE_KEYWORD = (LABEL, _phrase(r"(?:は| is |(?<=ス))", Strength.MIXED))
PHRASE_KEYWORD = regex("phrase|프레이즈|フレーズ|合言葉|암호 ?문|口令|短[语語]")

# The value comes first. These are matched against the text that ends at the keyword.
BEFORE_KEYWORD = regex(
    r"""(?<![!#-&(-_a-~])(?P<value>[!#-&(-_a-~]{4,64})[`"'」”]?"""
    r"(?: (?:as|is|was|for) (?:the|a|my|our|your|his|her|their|its) (?:[\w'-]+ ){0,3}| as "
    r"| ?(?:이게|이?라는|이|가|[을를])(?: [^\s.,]+){0,3} "
    r"| ?(?:が|という|を)[^\s。、]{0,15}| ?(?:就?是|作为|作為|这个|這個)[^\s。,]{0,15})\Z"
)

_USER = r"""[`"']?(?:[a-z][\w.@+-]{1,40}|\+?\d[\d-]{6,14}(?:@[\w.-]+)?)[`"']?"""
ACCOUNT_STEMS = (
    *("log", "sign", "account", "cred", "wi-fi", "wifi", "계정", "로그인", "アカウント", "ログイン", "認証"),
    *("账号", "帐号", "帳號", "账户", "账密", "登录", "아이디", "用户名", "ユーザー", "id/p", "user/p"),
    *("basic auth", "접속 정보", "접속정보"),
)
# In a sentence about a password, a value that looks like one needs no particular wording.
SENTENCE_END = regex(r"[.!?](?: |$)|[\n。|]")
NEARBY_VALUE = regex(
    r"(?<![!#-&*+\--9<-Z\\^_a-z~])[A-Za-z][!#-&*+\-0-9@-Z^_a-z]{7,40}(?![(-)/:=A-Za-z0-9<\[]|\.\w)"
)

# `ID/PW: admin / …`, where the keyword is the second of a pair.
USER_OF_PAIR = regex(rf"{CLOSING_MARKS} ?(?:[:=|]|[은는は]|是) ?{CLOSING_MARKS} ?{_USER} ?/ ?")
USER_IN_A_CELL = regex(rf" ?{_USER} ?/ ?")
# ``user `ann` / pass `…` ``. This is matched against what precedes "pass". After a bare word and a comma,
# as in "if the user agrees, pass …", it is a verb.
USER_BEFORE_PASS = regex(
    r"(?:(?<![a-z])(?:user(?: ?name| ?id)?|login|account|e-?mail|id)"
    r"|아이디|계정|사용자|ユーザー?名?|アカウント)[*_]{0,2}"
    r"""(?:(?: ?[:=는はが][*_]{0,2} ?[`"']?[^\s`"']{1,60}[`"']?| ?[`"'][^`"'\n]{1,60}[`"'])"""
    r"""(?: ?[/|,;、·] ?| )(?:and |with )?| [^\s`"']{1,60} ?[/|] ?)[*_]{0,2}\Z"""
)
NEAR_A_USER = regex(r"""(?<![a-z])(?:user(?:name)?|login|account) [^.]{1,40}\Z|[`"'] ?/ ?\Z""")
BEFORE_ITS_VALUE = regex(r"[*_]{0,2}(?: ?[:=は][*_]{0,2} ?| (?:is )?)")
# In these languages the verb comes last: `admin / … でログイン`.
PAIR_BEFORE_LOGIN = regex(rf"{_USER} / (?P<value>[!-~]{{6,64}}) ?(?:で|으?로 )?\Z")
LOGIN_VERBS = ("ログイン", "로그인", "登录", "登入")
# An account and its password, with no word for the password.
ACCOUNT = regex(
    r"(?:(?<![a-z])(?:log ?in|log ?on|logged in|sign[ -]?in|account|credentials?|creds|wi-?fi|"
    r"basic auth|(?:id|user)/p[a-z]+)(?![a-z]| shell)"
    r"|접속 ?정보|계정|로그인|アカウント|ログイン|認証|[账帐帳][号號户]|登录|아이디|用户名|ユーザー)"
    rf"(?:[^\n.。/]{{0,40}}?(?<![\w/.@-])(?:{_USER} / |(?:admin|root)/)"
    rf"|[^\n.。/]{{0,6}}?[はは은는]{_USER} ?/ ?"
    rf"|[^\n.]{{0,40}}? as {_USER} (?:with|using) )"
    rf"|(?:credentials?|creds)[^\n.:/]{{0,40}}?(?: are| is|:) {_USER}:(?! )"
    rf"|(?:login|basic auth|로그인|ログイン|認証)[*_]{{0,2}}[:은は][*_]{{0,2}} ?{_USER}:(?! )"
    rf"|(?:账密|(?:id|user)/p[a-z]+) ?[:=] ?{_USER} ?/ ?"
)

# With no label at all, the first of a pair has to be plainly an account.
PAIR_STEMS = ("admin", "root", "@")
PAIR = regex(
    r"(?:(?<![\w/.@~-])(?:admin|administrator|root)|(?<=\w)@[\w-]+(?:\.[a-z]{2,10}){1,3}(?=`? ))`? ?/ ?"
)
SAYS_EXAMPLE = regex(
    r"(?i)(?:\be\.g\.|\bfor (?:example|instance)|\bsuch as|\blike"
    r"|(?<!\w)예(?:시|를 들[어면])?|例(?:えば|如)?|比如)"
    r"""[\s,:)`"'「]{0,4}\Z"""
)

COMMAND_STEMS = (
    *("mysql", "mariadb", "mongo", "redis-cli", "identified by"),
    *("sshpass", "curl", "unzip", "docker login"),
)
COMMAND = regex(
    r"(?:mysql|mariadb)\w* (?:[^\n|;]{0,120}? )?-p(?! )|(?:mongo\w*|sshpass|unzip|docker login) "
    r"(?:[^\n|;]{0,120}? )?-p ?"
    r"|redis-cli (?:[^\n|;]{0,120}? )?-a |curl (?:[^\n|;]{0,200}? )?(?:-u|--user) ['\"]?[\w.@-]+:"
    r"|identified by (?=['\"])"
)

# What follows shows that the value was a count, a place or a method.
NOT_A_VALUE = regex(
    r" ?(?:에서?(?:[는만도의]|\s|$)|자리?|글자|회|번(?!이|입)|일|년|개|분|초|원|文字|桁|回|日|年|分|秒"
    r"|件|円|番(?!です)|位|个|個|次|天|元"
    r"|[にで](?:保[存管]|入って|ある|記載|管理|書)|[로으] ?(?:관리|해시|해싱|암호화)|[里中上](?![海午])"
    r"|加[密盐]|哈希"
    r"|(?:char|digit|bit|byte|day|hour|minute|second|time|attempt|iteration|round|user|test|line)\w*\b|%)"
)
NAMES_A_PLACE = regex(
    r" [가-힣]{1,6}에서? ?(?:있|문의|보관|저장|적[어혀]|물어|확인|참[조고]|관리)"
    r"|段階|の[^\s。、]{1,8}(?:に(?:ある|あり|保[存管]|記載)|を参照|で(?:管理|確認))"
    r"|的?(?:备忘录|備忘錄|频道|頻道)"
)
# A plain word is a password only where the statement ends with it.
STATEMENT_END = regex(
    r"""[`"'」』”’*]*(?:[ \t]*(?:$|\n|[.,;!。、)|}#])| ?"""
    r"""(?:입니다|이니|なので|이다|이고|이야|[이예]에?요|임|라고|으?로 |です|だ|のまま|に(?:変更|し|設定)))"""
)
