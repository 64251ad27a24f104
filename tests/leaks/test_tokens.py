import json
import re
import string

import pytest
from support.fakes import ALPHANUMERIC, HEX, TOKEN, Fakes, base64_url

from memtend.leaks.credentials import find_credentials, without_credentials
from memtend.leaks.finders.token_formats import TOKEN_FORMATS

URL_SAFE = ALPHANUMERIC + "_-"
UPPER = string.ascii_uppercase + "234567"


def tokens(seed):
    fakes = Fakes(seed)
    text, digits = fakes.text, fakes.digits
    return [
        ("an OpenAI key", f"sk-proj-{text(120, URL_SAFE)}"),
        ("an OpenAI key", f"sk-{text(20)}T3BlbkFJ{text(20)}"),
        ("an Anthropic key", f"sk-ant-api03-{text(93, URL_SAFE)}AA"),
        ("an OpenRouter key", f"sk-or-v1-{text(64, HEX)}"),
        ("a DeepSeek key", f"sk-{text(32, HEX)}"),
        ("a model provider's key", f"sk-{text(48)}"),
        ("a Tavily key", f"tvly-dev-{text(6)}-{text(42)}"),
        ("a Feishu webhook", f"open-apis/bot/v2/hook/{fakes.uuid()}"),
        ("a WeCom webhook", f"cgi-bin/webhook/send?key={fakes.uuid()}"),
        ("a Groq key", f"gsk_{text(52)}"),
        ("an xAI key", f"xai-{text(80)}"),
        ("a Perplexity key", f"pplx-{text(48)}"),
        ("a Hugging Face token", f"hf_{text(34)}"),
        ("a Replicate token", f"r8_{text(37)}"),
        ("an NVIDIA key", f"nvapi-{text(64, URL_SAFE)}"),
        ("a Tavily key", f"tvly-dev-{text(32)}"),
        ("a Firecrawl key", f"fc-{text(32, HEX)}"),
        ("a Pinecone key", f"pcsk_{text(6)}_{text(63)}"),
        ("a LangSmith key", f"lsv2_pt_{text(32, HEX)}_{text(10, HEX)}"),
        ("a GitHub token", f"ghs_{text(36)}"),
        ("a GitHub token", f"github_pat_{text(22)}_{text(59)}"),
        ("a GitLab token", f"glpat-{text(20)}"),
        ("a GitLab token", f"gloas-{text(64, HEX)}"),
        ("a GitHub token", f"ghs_{digits(7)}_{fakes.web_token(sub=text(12))}"),
        ("a PyPI token", f"pypi-AgENdGVzdC5weXBpLm9yZw{text(90)}"),
        ("a Slack token", f"xoxp-{digits(6)}-{digits(7)}-{digits(5)}-{text(32, HEX)}"),
        ("a Cloudflare token", f"cfut_{text(48)}"),
        ("an Amazon Bedrock key", f"ABSK{text(127)}="),
        ("an Amazon Bedrock key", f"bedrock-api-key-{base64_url('bedrock.amazonaws.com')}{text(400)}"),
        ("a Vercel token", f"vcp_{text(56)}"),
        ("an npm token", f"npm_{text(36)}"),
        ("a PyPI token", f"pypi-AgEIcHlwaS5vcmc{text(90, URL_SAFE)}"),
        ("a Docker token", f"dckr_pat_{text(27)}"),
        ("an AWS access key", f"AKIA{text(16, UPPER)}"),
        ("a Google API key", f"AIza{text(35, URL_SAFE)}"),
        ("a Google OAuth client secret", f"GOCSPX-{text(28)}"),
        ("a Google access token", f"ya29.{text(90, URL_SAFE)}"),
        ("a DigitalOcean token", f"dop_v1_{text(64, HEX)}"),
        ("a Databricks token", f"dapi{text(32, HEX)}"),
        ("a Supabase token", f"sbp_{text(40, HEX)}"),
        ("a Tailscale key", f"tskey-auth-{text(12)}-{text(32)}"),
        ("a Slack token", f"xoxb-{digits(12)}-{digits(13)}-{text(24)}"),
        ("a Slack token", f"xapp-1-{text(11, UPPER)}-{digits(13)}-{text(64, HEX)}"),
        ("a Slack webhook", f"hooks.slack.com/services/T{text(10, UPPER)}/B{text(10, UPPER)}/{text(24)}"),
        ("a Telegram bot token", f"{digits(10)}:AA{text(33)}"),
        ("a Discord bot token", f"{base64_url('1' + digits(18))}.{text(6)}.{text(38)}"),
        ("a Discord webhook", f"discord.com/api/webhooks/{digits(19)}/{text(68)}"),
        ("a Notion token", f"ntn_{digits(11)}{text(35)}"),
        ("a Linear key", f"lin_api_{text(40)}"),
        ("an Atlassian token", f"ATATT3{text(186)}"),
        ("an Airtable token", f"pat{text(14)}.{text(64, HEX)}"),
        ("a Figma token", f"figd_{text(40)}"),
        ("a Postman key", f"PMAK-{text(24, HEX)}-{text(34, HEX)}"),
        ("a Sentry token", f"sntryu_{text(64, HEX)}"),
        ("a Stripe key", f"sk_live_{text(24)}"),
        ("a Stripe webhook secret", f"whsec_{text(32)}"),
        ("a Shopify token", f"shpat_{text(32, HEX)}"),
        ("a SendGrid key", f"SG.{text(22)}.{text(43)}"),
        ("a Doppler token", f"dp.pt.{text(43)}"),
        ("a 1Password service token", f"ops_eyJ{text(260)}"),
        ("an age secret key", f"AGE-SECRET-KEY-1{text(58, UPPER)}"),
        ("a wallet's extended private key", f"xprv{text(107, 'ABCDEFGHJKabcdefghijk23456789')}"),
        ("a JSON web token", fakes.web_token(sub=text(12), role="service_role")),
    ]


def found(text):
    return [(each.name, text[each.start : each.end]) for each in find_credentials(text)]


def test_every_format_has_a_case():
    cases = [token for _, token in tokens(0)]
    patterns = (each.pattern.replace("~", "[A-Za-z0-9]") for each in TOKEN_FORMATS)
    assert [each for each in patterns if not any(re.fullmatch(each, token) for token in cases)] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "{}",
        "Use `{}` here.",
        "값은{}입니다",
        "値は「{}」です",
        "| a | {} |",
        "?t={}&a=1",
        "\x1b[1;31m{}\x1b[0m",
        '{{"a": "{}"}}',
    ],
)
def test_each_format_is_found_whole(sentence):
    for seed in range(2):
        for name, token in tokens(seed):
            assert found(sentence.format(token)) == [(name, token)]


@pytest.mark.parametrize("kind", ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "])
def test_a_private_key_is_found_on_its_lines_or_inside_json(kind):
    key = Fakes().private_key(kind)
    for text in (key, json.dumps({"private_key": key}), key.replace("\n", "\n> ")):
        assert [name for name, _ in found(text)] == ["a private key"]


@pytest.mark.parametrize(
    "label",
    ["api_key: {}", "API key is {}", "Authorization: Bearer {}", "API 키는 {}", "トークンは{}", "密钥：{}"],
)
def test_a_label_gives_away_a_key_of_no_known_format(label):
    key = f"{Fakes().text(30)}7a"
    assert found(label.format(key)) == [("an API key or token", key)]


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-key-goes-here-when-you-have-one-from-the-console",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "Tokens start with `ghp_` or `sk-ant-`.",
        TOKEN[:12] + "…",
        "task-" + Fakes().text(48),
        "commit " + Fakes().text(40, HEX),
        "api_key: ${OPENAI_API_KEY}",
        "api_key: pk_live_" + Fakes().text(24),
        "sk_test_" + Fakes().text(24),
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5" + Fakes().text(48),
        "-----BEGIN RSA " + "PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----",
        Fakes().web_token(iss="supabase", role="anon"),
    ],
    ids=range(13),
)
def test_samples_stand_ins_and_public_values_pass(text):
    assert found(text) == []


def test_masking_keeps_every_offset_and_leaves_json_valid():
    text = json.dumps({"note": f"토큰\n{TOKEN}", "card": int(Fakes().card())})
    safe = without_credentials(text)
    assert len(safe) == len(text)
    assert json.loads(safe) == {"note": "토큰\n" + "x" * 40, "card": int("1" * 16)}
