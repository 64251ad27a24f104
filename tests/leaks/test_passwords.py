import json
import unicodedata

import pytest
from support.fakes import PASSWORD, Fakes

from memtend.leaks.credentials import find_credentials

STATED = [
    "The password is {}.",
    "The password for the staging database is `{}`",
    "**Password:** {}",
    "I changed the router's password to {} last night",
    'Use "{}" as the password.',
    "{} is the new wifi password",
    "DB_PASSWORD={}",
    '{{"password": "{}"}}',
    "postgres://app:{}@db.internal/main",
    "mysql -u root --password={}",
    "ID/PW: admin / {}",
    "비밀번호는 {}입니다",
    "공유기 비번: {}",
    "NAS 비밀번호를 {}로 바꿨음",
    "관리자 암호는 {} 이다",
    "パスワードは{}です",
    "Wi-Fiのパスワードを「{}」に変更した",
    "パスワード：{}",
    "{} がNASのパスワード",
    "密码是{}",
    "service,user,password\nnas,,{}\n",
    "サービス\tパスワード\tメモ\nNAS\t{}\t居間\n",
    "- NAS password:\n  - {}\n",
    "## 비밀번호\n\n- NAS: {}\n- 은행: 금고에",
    "服务器密码改成了{}",
    "登入密碼為 {}",
    "| Service | User | Password |\n|---|---|---|\n| NAS | admin | {} |",
    "| 서비스 | 비밀번호 |\n|---|---|\n| NAS | `{}` |",
    "| 項目 | 値 |\n|---|---|\n| パスワード | {} |",
]

NOT_STATED = [
    "The password is in the password manager.",
    "The password is hashed with argon2id.",
    "The password is required.",
    "The password was rotated on 2026-05-02.",
    "Password: [redacted]",
    "password: ********",
    "password: <your-password>",
    "password = os.environ['DB_PASSWORD']",
    "DB_PASSWORD=${DB_PASSWORD}",
    "password: op://vault/nas/password",
    "The password reset bug is AUTH-1423.",
    "All 214 tests pass: run-8841a",
    '{"task_id": "Q7", "summary": "export.py PASS: run-8841a"}',
    "The login checks ALL PASS: run-8841a",
    "postgres://user:password@localhost/db",
    "비밀번호는 1Password에 보관한다",
    "비밀번호는 12자 이상이어야 한다",
    "비밀번호를 절대 기록하지 말 것",
    "パスワードはBitwardenで管理する",
    "パスワードは90日ごとに変更",
    "비밀번호는 iPhone15 메모에 있음",
    "비밀번호는 Slack#infra2 채널에 문의",
    "パスワードはGoogle2段階認証と併用",
    "パスワードはiPhone15のメモにある",
    "- To reset the password:\n  - Settings\n- Password:\n- Python3.11\n",
    "## Password policy\n- Hash: Argon2id-v19x",
    "service,password_set,build\nnas,yes,Rc42!beta\n",
    "密码不要写在这里",
    "密码使用bcrypt加密",
    "| Service | Password |\n|---|---|\n| NAS | see 1Password |",
    "| Field | Type |\n|---|---|\n| password | varchar(255) |",
]


def values(text):
    return [text[each.start : each.end] for each in find_credentials(text)]


@pytest.mark.parametrize("sentence", STATED)
def test_a_stated_password_is_found_exactly(sentence):
    for seed in range(4):
        password = Fakes(seed).password()
        assert values(sentence.format(password)) == [password]


@pytest.mark.parametrize(
    "sentence", ["The door PIN is {}", "현관 비밀번호 {}", "暗証番号は{}", "门锁密码：{}"]
)
def test_a_pin_is_found(sentence):
    pin = Fakes().digits(6)
    assert values(sentence.format(pin)) == [pin]


@pytest.mark.parametrize("sentence", NOT_STATED)
def test_talk_about_passwords_passes(sentence):
    assert values(sentence) == []


@pytest.mark.parametrize("saved", [json.dumps, lambda text: unicodedata.normalize("NFD", text)])
def test_escaped_and_decomposed_text_is_read(saved):
    assert values(saved(f"비밀번호는 {PASSWORD}입니다")) == [PASSWORD]


def test_the_fingerprint_tells_too_little_to_guess_the_value():
    fakes = Fakes()
    identities = {find_credentials(f"Password: {fakes.password()}")[0].identity for _ in range(600)}
    assert 1 < len(identities) <= 256


def test_the_well_known_sample_passes_only_in_a_code_block():
    sample, own = (json.dumps({"password": each}) for each in ("Tr0ub" + "4dor!12", PASSWORD))
    texts = (f"```json\n{sample}\n```\n", f"```\nls\n```\n{sample}\n", f"```json\n{own}\n```\n")
    assert [len(find_credentials(each)) for each in texts] == [0, 1, 1]


@pytest.mark.parametrize("text", ["Password: *unknown*", "*secret*\n*password*\n*token*\n"])
def test_the_stars_around_a_word_do_not_make_it_a_password(text):
    assert values(text) == []


def test_a_password_between_stars_is_found():
    starred = f"*{Fakes().password()}*"
    assert values(f"Password: {starred}") == [starred]
