"""How much a hit counts, by the kind of file that it stands in and by what stands around it."""

from collections.abc import Callable
from typing import Literal

from memtend.leaks.credentials import Credential
from memtend.leaks.hits import GOOGLE_KEY, LABELLED_TOKEN, PASSWORD_IN_A_URL
from memtend.model.regex import regex
from memtend.parse.text import Text

Source = Literal["prose", "data", "foreign"]
"""`foreign` is what someone else wrote, or what the config leaves out."""
Weight = Literal["leak", "shipped", "none"]
"""A `shipped` key is handed to every user of an app, by design."""

_PLAIN_LABELS = {
    "password": regex(
        r"(?i)pass(?:word|wd|phrase)|(?:_|\b(?=(?-i:P)))p(?:ass|wd?|in)\b|sshpass|mysql|curl"
        r"|(?<![^\s\"'])p(?:ass|wd)[\"']? ?[:=]|비밀 ?번호|비번|암호|패스워드|パスワード|暗証|密[码碼]|口令"
    ),
    "card": regex(r"(?i)card|visa|amex|카드|カード|卡"),
}
"""One of these has to stand before the value in a file of data, or in its header line."""
_TEST_CODE = regex(r"(?:^|/)test_[^/]+\.py$|[._](?:test|spec)\.(?:[jt]sx?|py|go|rb)$")
_PUBLISHED_PAGE = regex(
    r"""rel=["']?canonical|["']og:(?:url|site_name)["']|<!-- saved from url=|data-cf-beacon"""
)
_IN_AN_APP = regex(
    r"(?:^|/)(?:(?:GoogleService-)?Info[^/]*\.plist|google-services[^/]*\.json|firebase_options[^/]*\.dart"
    r"|AndroidManifest\.xml|res/values[^/]*/[^/]+\.xml|resources\.arsc)$"
)
_GOOGLE_CLIENT_CODE = regex(
    r"\.firebaseapp\.com|\.firebaseio\.com|firebaseConfig|maps\.googleapis\.com/maps/api/js"
    r"|GMSServices\.provideAPIKey|com\.google\.android\.geo\.API_KEY|googleMapsApiKey"
)
_BUNDLED_VARIABLE = regex(
    r"(?<!\w)(?:(?:NEXT|NUXT|EXPO)_PUBLIC|PUBLIC|VITE|GATSBY|(?:REACT|VUE)_APP)_"
    r"""(?!\w*(?:SECRET|PRIVATE|ADMIN|SERVICE_ROLE))[A-Z0-9_]+[*`"' ]*[:=|][*`"' ]*\Z"""
)
"""A bundler copies a variable with such a prefix into the code that browsers get."""


def is_known_by_format(found: Credential) -> bool:
    """Tell whether its format alone gives it away, as with a provider's token or a private key."""
    return found.kind == "token" and found.name != LABELLED_TOKEN


def is_in_an_app_file(found: Credential, path: str) -> bool:
    """Tell whether it is a Google key in a file that is built into an iOS, Android or Flutter app."""
    return found.name == GOOGLE_KEY and bool(_IN_AN_APP.search(path))


def weight(found: Credential, path: str, source: Source, read: Callable[[], Text]) -> Weight:
    """Say how much a hit counts in its file. `read` gives the file's text, which few hits need."""
    if source == "foreign" and not is_known_by_format(found):
        return "none"
    if found.name in (LABELLED_TOKEN, GOOGLE_KEY):
        return _weight_of_key(found, path, read().content)
    if source != "data" or found.kind in ("token", "personal") or found.name == PASSWORD_IN_A_URL:
        return "leak"
    if _TEST_CODE.search(path):
        return "none"
    if found.kind not in _PLAIN_LABELS:
        return "leak"
    # Outside prose, a short label or a row of numbers is more often something else.
    text = read()
    before = f"{text.lines[0][:500]} {text.content[max(found.start - 200, 0) : found.start]}"
    return "leak" if _PLAIN_LABELS[found.kind].search(before) else "none"


def _weight_of_key(found: Credential, path: str, content: str) -> Weight:
    """Weigh a key of a kind that apps and web pages hand out."""
    # A saved page has the keys that its site serves to every visitor, and they are not the owner's.
    if path.endswith((".html", ".htm")) and _PUBLISHED_PAGE.search(content):
        return "none"
    start, near = found.start, max(found.start - 300, 0)
    is_in_a_client = found.name == GOOGLE_KEY and _GOOGLE_CLIENT_CODE.search(content, near, start + 300)
    is_bundled = _BUNDLED_VARIABLE.search(content, near, start)
    return "shipped" if is_in_a_client or is_bundled or is_in_an_app_file(found, path) else "leak"
