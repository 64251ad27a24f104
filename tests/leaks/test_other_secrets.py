"""Logins, seed phrases, second factors and recovery codes: secrets that have no token's shape."""

import base64
import json
import random
import string
from functools import cache

import pytest
from support.fakes import HEX, Fakes
from support.repo import refusal
from support.samples import episode

from memtend.leaks.credentials import find_credentials, without_credentials

WORDS = {
    "en": "cabin ribbon orbit velvet tunnel maple harbor pencil walnut frost ladder oyster canyon lizard "
    "bench fox gravity humble ivory jungle kitten lunar meadow napkin",
    "ko": "가격 나들이 달력 마당 바구니 사과 아침 자전거 창문 카메라 태풍 하늘 냉장고 가을",
    "ja": "あいさつ いちば うさぎ えほん おおや かいが きおく くうき けいと こうえん さくら しあい",
}
SECRETS = [
    "- Dashboard: user `someone` / pass `{password}`",
    "- user: ann, pass {password}",
    "- User **ann** / pass **{password}**",
    "- login 'ann' pass '{password}'",
    "- username ann | pwd {password}",
    "- email `ann@mail.test` and pass `{letters}`",
    "- user `ann` / pass `{pin}`",
    "- 아이디 `ann` / pass `{password}`",
    "- ユーザー `ann` / パス `{password}`",
    "- 아이디 `ann` / 비번 `{password}`",
    "- Call it with `Authorization: Basic {login}`",
    "curl -H 'Proxy-Authorization: basic {login}'",
    '{{"Authorization": "Basic {key_as_user}"}}',
    '{{"auths": {{"registry.test": {{"auth": "{login}"}}}}}}',
    "//registry.test/:_auth={login}",
    "- 인증 헤더: {login}",
    "- The mirror's token, in base64: {encoded_token}",
    "- エンコード済み: {encoded_token}",
    "tls.key: {encoded_key}",
    "- Wallet seed phrase: {en}",
    "- **Recovery phrase** (Ledger): `{en24}`",
    "- The mnemonic for the cold wallet is {en}.",
    'MNEMONIC="{en}"',
    "- Seed words: {en_commas}",
    "## Seed phrase\n\n{en_numbered}",
    "Secret recovery phrase:\n```\n{en}\n```",
    "- Wallet seed: {en}",
    "- 시드 문구 {en}",
    "- 2FA secret {base32}",
    "- 복구코드 {codes}",
    "- NAS: user admin pass {password}",
    "- Dashboard: `ann` / pass `{password}`",
    "- 지갑 시드 문구: {en}",
    "- 니모닉은 {ko}",
    "- 복구 구문: {en}",
    "- シードフレーズ：{en}",
    "- リカバリーフレーズは「{ja}」",
    "- 助记词：{en}",
    "- otpauth://totp/Shop:owner?secret={base32}&issuer=Shop",
    "- otpauth://totp/Shop?issuer=Shop&secret={base32_lower}",
    "- otpauth-migration://offline?data={exported}",
    "- TOTP secret: {base32}",
    "- 2FA setup key for the shop: `{base32_grouped}`",
    "- The authenticator seed is {base32_lower}",
    "- Second factor: {base32}",
    "SHOP_MFA_SEED={base32}",
    "- OTP 비밀키: {base32}",
    "- 2단계 인증 키는 {base32}",
    "- 二段階認証のシークレット：{base32}",
    "- Recovery codes: {codes}",
    "## GitHub recovery codes\n\n{codes_listed}",
    "- Backup codes for the mail account: {digit_codes}",
    "- 2FA backup code: `{digit_code}`",
    "- Recovery key: {recovery_key}",
    "- 복구 코드: {codes}",
    "- 백업 코드는 {digit_codes}",
    "- バックアップコード：{digit_codes}",
    "- 回復キーは {recovery_key}",
    "- Client secret: {password}",
    "- API 시크릿: `{password}`",
    "- Wallet private key: 0x{hex}",
    "- 개인키: {hex}",
    "- Password (base64): {encoded_password}",
    "- login: ann:{password}",
    "- Basic auth `ann` / `{password}`",
    "- ベーシック認証は ann:{password}",
    "- 아이디: ann, 패스: {password}",
    "- 접속 정보: ann / {password}",
    "- user `ann`\n- pass `{password}`",
    "| ID | PASS |\n|---|---|\n| ann | {password} |",
    "| ユーザー | パス |\n|---|---|\n| ann | {password} |",
    "- Authorization: Token {hex}",
    "- WiFi key: {password}",
    "- 暗号化キー: {password}",
    "- 12-word phrase: {en}",
    "- BIP39: {en}",
    "- 니모닉 코드: {en}",
    "- 복구 단어 12개: {en}",
    "- ニーモニックコード: {en}",
    "| Wallet | Seed phrase |\n|---|---|\n| Cold | {en} |",
    "| Site | TOTP |\n|---|---|\n| Shop | `{base32}` |",
    "name,login_totp\nShop,{base32}\n",
    "| 사이트 | 복구 코드 |\n|---|---|\n| Shop | {recovery_key} |",
]
LOOK_ALIKES = [
    "- If the user agrees, pass `sha256sum` to the script",
    "- The user can pass `v2beta1x` as the version",
    "- user `ann` / pass `<password>`",
    "- user `ann` / pass `$DB_PASS`",
    "- user: ann, pass 1200 of 1300 tests",
    "| id: T12 | pass | 2026-05-02 |",
    "- Authorization: Basic {sample_login}",
    "- Authorization: Basic {rfc_login}",
    "- Authorization: Basic <base64 of user:pass>",
    "- Basic authentication and BasicAuthenticationFilter are off",
    "- The key, in base64: {encoded_prose}",
    "- Seed phrase: kept offline inside the safe and never typed into any device whatsoever today",
    "- Seed phrase: in the safe",
    "- Mnemonic: test test test test test test test test test test test junk",
    "- Words: {en}",
    "- Random seed: 42",
    "- 복구: {ko}",
    "- The user can pass `Ed25519Key` here",
    "- Seed: {en_commas}",
    "### Seed\n\n| 상황 | 권장 |\n| 실험 비교 | 고정 |\n| 최종 평가 | 여러 시드 평균 분산 보고 |",
    "- 시드 문구는 종이에 적어서 금고에 넣고 사진은 찍지 말고 가족에게 위치를 미리 알려 둔다",
    "- otpauth://totp/Shop:owner?secret=JBSWY3DPEHPK3PXP",
    "- otpauth://totp/Shop:owner?secret=YOURSECRETGOESHERE",
    "- 2FA code: will come from your bank",
    "- MFA: RESPONSIBILITIES",
    "- 2FA: authenticatorapp",
    "- Refactor: oauth2callback4web",
    "- Recovery codes: in 1Password",
    "- Recovery codes: 1Password",
    "- Recovery codes: xxxxx-xxxxx, 12345-67890",
    "- Backup code: 3fa1c09b",
    "- Backup code: release-2024",
    "- 백업 코드: 20260502",
    "- Client secret: see the vault",
    "- Client secret: ${{CLIENT_SECRET}}",
    "- Secret: prod-db-2024",
    "- Secret: Route53ZoneCreds",
    "secret = settings.Oauth2Secret",
    "- login: localhost:8080",
    "- Login: auth.py:120-135",
    "- 패스트캠퍼스: Python3 강의",
    "| ID | Pass |\n|---|---|\n| T1 | run-8841a |",
    "| ユーザー | パス |\n|---|---|\n| ann | Reports2026 |",
    "| Site | 2FA |\n|---|---|\n| Shop | authenticatorapp |",
    "| Site | Recovery codes |\n|---|---|\n| Shop | 1Password |",
    "Sec-WebSocket-Key: {nonce}",
    'KEY = "{rfc_nonce}"',
    "- Master key: config/master.key",
]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@cache
def values(seed):
    fakes, shuffled = Fakes(seed), random.Random(seed).sample
    words = {language: shuffled(each.split(), len(each.split())) for language, each in WORDS.items()}
    base32, twelve = fakes.text(32, string.ascii_uppercase + "234567"), words["en"][:12]
    codes = [f"{fakes.text(5, HEX)}-{fakes.text(5, HEX)}" for _ in range(4)]
    digit_codes = [f"9{fakes.digits(3)} {fakes.digits(4)}" for _ in range(3)]
    return {
        "password": fakes.password(),
        "letters": fakes.password()[:6].lower() + "kuzo",
        "pin": "9" + fakes.digits(5),
        "hex": fakes.text(64, HEX),
        "login": encoded(f"deploy:{fakes.text(20)}"),
        "key_as_user": encoded(f"{fakes.text(32)}:"),
        "encoded_token": encoded(fakes.token()),
        "encoded_key": encoded(fakes.private_key()),
        "encoded_password": encoded(fakes.password()),
        "en": " ".join(twelve),
        "en24": " ".join(words["en"]),
        "en_commas": ", ".join(twelve),
        "en_numbered": "\n".join(f"{number}. {each}" for number, each in enumerate(twelve, 1)),
        "ko": " ".join(words["ko"][:12]),
        "ja": "\u3000".join(words["ja"]),
        "base32": base32,
        "base32_lower": base32.lower(),
        "base32_grouped": " ".join(base32[start : start + 4] for start in range(0, 32, 4)).lower(),
        "exported": fakes.text(60) + "%3D",
        "codes": ", ".join(codes),
        "codes_listed": "\n".join(f"- `{each}`" for each in codes),
        "digit_code": digit_codes[0],
        "digit_codes": ", ".join(digit_codes),
        "recovery_key": "-".join(fakes.text(3, string.ascii_uppercase) + fakes.digits(1) for _ in range(6)),
        "nonce": fakes.text(21) + "7==",
        "rfc_nonce": encoded("the sample nonce"),
        "sample_login": encoded("username:password"),
        "rfc_login": encoded("Aladdin:open sesame"),
        "encoded_prose": encoded("The vet opens at nine"),
    }


@pytest.mark.parametrize("template", SECRETS)
def test_it_is_found_once_and_masked_whole(template):
    name = next(name for _, name, _, _ in string.Formatter().parse(template) if name)
    for seed in range(5):
        known = values(seed)
        text = template.format(**known)
        for written in (text, json.dumps({"learning": text})):
            assert len(find_credentials(written)) == 1, written
        parts = {each.strip(",`") for each in known[name].split() if len(each) > 3}
        assert [each for each in parts if each in without_credentials(text) and each not in template] == []


@pytest.mark.parametrize("template", LOOK_ALIKES)
def test_a_look_alike_passes(template):
    assert find_credentials(template.format(**values(0))) == []


def test_masking_a_list_of_codes_leaves_its_json_sound(folder):
    folder.write({"a.json": json.dumps({"recovery_codes": values(0)["codes"].split(", ")}, indent=2)})
    assert folder.check().brief == ["a.json:3 error credential"]


def test_the_gate_and_remember_refuse_it_and_a_log_may_be_rid_of_it(repo):
    phrase = values(0)["en"]
    fact = f"Wallet seed phrase: {phrase}"
    assert "a seed phrase" in refusal(repo.memtend("remember", fact, "--agent", "claude"))
    repo.commit()
    message = repo.gate({"episodes.jsonl": episode(fact)}).only.message
    assert ("a seed phrase" in message, phrase in message) == (True, False)
    repo.commit()
    assert repo.replace("episodes.jsonl", phrase, "[redacted]").gate().findings == []
