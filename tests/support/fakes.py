"""Credentials that were never issued. They are made at run time, so that none stands in the project."""

import base64
import json
import random
import string

ALPHANUMERIC = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


class Fakes:
    def __init__(self, seed=0):
        self._random = random.Random(seed)

    def text(self, length, alphabet=ALPHANUMERIC):
        return "".join(self._random.choices(alphabet, k=length))

    def digits(self, length):
        return "".join(self._random.sample("123456789" * 3, length))

    def uuid(self):
        return "-".join(self.text(length, HEX) for length in (8, 4, 4, 4, 12))

    def resident_number(self, born="9001011"):
        digits = born + self.digits(5)
        total = sum(int(digit) * (2 + place % 8) for place, digit in enumerate(digits))
        return f"{digits[:6]}-{digits[6:]}{(11 - total % 11) % 10}"

    def token(self):
        return "ghp_" + self.text(36)

    def password(self):
        syllables = "".join(self.text(1, "bdgkmnrvz") + self.text(1, "aeiou") for _ in range(3))
        return f"{syllables.title()}{self.digits(2)}!{self.text(2, 'hjkqz')}"

    def card(self, issuer="4", length=16):
        body = issuer + self.digits(length - 1 - len(issuer))
        doubled = (int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(body)))
        return body + str(-sum(value // 10 + value % 10 for value in doubled) % 10)

    def private_key(self, kind="OPENSSH "):
        body = "\n".join(self.text(64, ALPHANUMERIC + "+/") for _ in range(4))
        label = f"{kind}PRIVATE KEY"
        return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----"

    def web_token(self, **claims):
        parts = (json.dumps(part, separators=(",", ":")) for part in ({"alg": "HS256", "typ": "JWT"}, claims))
        return ".".join([*map(base64_url, parts), self.text(43)])


def base64_url(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


TOKEN = Fakes("token").token()
PASSWORD = Fakes("password").password()
