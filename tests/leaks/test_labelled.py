"""Keys and accounts as people label them in notes, and the ids that look the same."""

import base64

import pytest
from support.fakes import HEX, Fakes

from memtend.leaks.credentials import find_credentials, without_credentials

SECRETS = [
    "- **Token**: `{hex}`",
    "- **Token:** {hex}",
    "- Key: {key}",
    "- Brave key (prod): `{key}`",
    "- API key for search: {key}",
    "| App Secret | `{key}` |",
    "| **Token** | {hex} |",
    "| Service | API Key |\n|---|---|\n| Search | `{key}` |",
    "name,secret\nsearch,{key}",
    "## API keys\n\n- Search: {key}",
    "Token:\n```\n{hex}\n```",
    "SECRET_KEY_BASE={hex}",
    "export SEARCH_TOKEN='{key}'",
    "APP_KEY=base64:{base64}",
    "X-Trigger-Key: {hex}",
    '{{"appSecret": "{key}"}}',
    '{{"token": "{hex}"}}',
    "Cookie: lang=en; session_id={hex}",
    "- **토큰**: {key}",
    "- 인증키: `{hex}`",
    "| 앱 시크릿 | {key} |",
    "- **トークン**：{hex}",
    "| APIキー | {key} |",
    "- シークレットは {key}",
    "- **密钥**：`{hex}`",
    "- 金鑰為 {key}",
    "| 令牌 | {uuid} |",
    "- Web shell: port 7000 (admin/{password})",
    "- root / {password}",
    "- kim@example.com / {password}",
    "- **账号**: 13000000000 / {password}",
    "- 아이디/비번: kim / {password}",
    "- 계정: 010-0000-0000 / {password}",
    "- アカウント: tanaka / {password}",
    "| Service | Account / Password |\n|---|---|\n| NAS | kim / {password} |",
    "| 服务 | 账号/密码 |\n|---|---|\n| NAS | wang/{password} |",
    "- Wi-Fi: HomeNet / {password}",
    "- Gmail app password: {groups}",
    "- 앱 비밀번호: {groups}",
    "- SMTP 授权码：{key}",
    "- 서비스키: {key}",
    'os.environ.get("SEARCH_API_KEY", "{key}")',
    "api_key: sk-ws-H.{aws}.{key}",
    "notify --bot-token {key}:{key} --quiet",
    '{{"tenant_access_token": "t-f18vda{aws}{aws}"}}',
]
LOOK_ALIKES = [
    "- **Commit**: `{hex}`",
    "- **SHA-256**: `{hex}`",
    "- **Sheet ID**: `{key}`",
    "- **Token**: in the keychain, as `search-api`",
    "- **Token**: `op://Private/search-api-2026/credential`",
    "- Key: `agent-main-discord-channel-123456789012`",
    "- Token: $SEARCH_TOKEN_PRODUCTION_2",
    "- Public key: {key}",
    "- Cache key: {hex}",
    "- Idempotency-Key: {uuid}",
    "- Session Key: {uuid}",
    "- Key ID: {key}",
    "- Token address: 0x{hex40}",
    "- folder_token: {key}",
    "- app_token: {feishu}",
    "- 공개 키: {key}",
    "- 公開キー: {key}",
    "- 文档 token: {feishu}",
    '{{"key": "{hex}"}}',
    '{{"nextPageToken": "{key}"}}',
    "https://example.com/a.png?alt=media&token={uuid}",
    "- Token: {key}, at https://example.com/docs/{key}",
    "| Key | Value |\n|---|---|\n| {hex} | 3 |",
    "- Account: AWS / us-east-1",
    "- 계정: openai / gpt-4o-mini",
    "- Login: OAuth2 / SAML2.0",
    "- Password: Bitwarden/NAS-01",
    "- App password: kept with your keys",
    "connected to wss://example.com/ws?device=1&access_key={hex}&service=2",
    "- Sign in as admin/owner",
    "- The page is admin/UserList2, or admin/page2",
    "- Logs are in /root/{password}",
    "- Pick a strong password (e.g., `{password}`)",
    "| full_pass | rewrite_round_2 |",
    "https://a.example/b?X-Amz-Credential=ASIA{aws}%2F20260101",
]


def values(seed):
    fakes = Fakes(seed)
    return {
        "hex": fakes.text(48, HEX),
        "hex40": fakes.text(40, HEX),
        "key": fakes.text(31) + "7",
        "feishu": fakes.text(26) + "7",
        "uuid": fakes.uuid(),
        "base64": base64.b64encode(fakes.text(32).encode()).decode(),
        "password": fakes.text(3, "BCDFGH") + fakes.text(2, "23456789") + fakes.text(4, "bcdfgh") + "4",
        "groups": " ".join(fakes.text(4, "bcdfghjkm") for _ in range(4)),
        "aws": fakes.text(16, "ABCDEFGHJK234567"),
    }


@pytest.mark.parametrize("template", SECRETS)
def test_a_labelled_secret_is_found_and_masked(template):
    for seed in range(20):
        text = template.format(**values(seed)) + "\n"
        assert len(find_credentials(text)) == 1, seed
        assert not any(value in without_credentials(text) for value in values(seed).values())


@pytest.mark.parametrize("template", LOOK_ALIKES)
def test_a_look_alike_passes(template):
    assert [seed for seed in range(20) if find_credentials(template.format(**values(seed)) + "\n")] == []
