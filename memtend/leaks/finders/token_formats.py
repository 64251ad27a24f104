"""The shapes of providers' tokens. Lengths are floors, since providers lengthen their tokens."""

from typing import NamedTuple

from memtend.leaks.hits import GOOGLE_KEY

_GITLEAKS = "gitleaks/gitleaks, config/gitleaks.toml"
_KINGFISHER = "mongodb/kingfisher, crates/kingfisher-rules/data/rules"
_TRUFFLEHOG = "trufflesecurity/trufflehog, pkg/detectors"
_GITHUB = "github.blog/changelog/2021-03-31-authentication-token-format-updates-are-generally-available"
_GITHUB_APPS = "docs.github.com, Generating an installation access token for a GitHub App"
_GITLAB = "gitlabhq/gitlabhq, doc/security/tokens/_index.md"
_PYPI = "pypi/warehouse, docs/user/api/secrets.md"
_CLOUDFLARE = "developers.cloudflare.com/fundamentals/api/get-started/token-formats"
_OPENAI_COMPATIBLE = "OpenAI's first format, which Moonshot, SiliconFlow and most relays copy"
_FEISHU = "open.feishu.cn, Custom bot usage guide"
_WECOM = "developer.work.weixin.qq.com, Group robot configuration"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BIP_32 = "bitcoin/bips, bip-0032.mediawiki"
_DOPPLER = "docs.doppler.com/docs/Auth-token-formats"


class TokenFormat(NamedTuple):
    name: str
    keywords: str
    """Space-separated. A text that has none of them is not searched."""
    pattern: str
    """An ASCII regular expression, in which `~` stands for a letter or a digit."""
    source: str


TOKEN_FORMATS = (
    TokenFormat("an OpenAI key", "sk-", r"sk-(?:proj|svcacct|admin)-[\w-]{40,}", _GITLEAKS),
    TokenFormat("an OpenAI key", "T3BlbkFJ", r"sk-[\w-]{20,200}T3BlbkFJ~{20,}", _GITLEAKS),
    TokenFormat("an Anthropic key", "sk-ant-", r"sk-ant-[a-z]{3,5}\d\d-[\w-]{40,}", _KINGFISHER),
    TokenFormat("an OpenRouter key", "sk-or-v1-", r"sk-or-v1-[0-9a-fA-F]{64,}", _KINGFISHER),
    TokenFormat("a DeepSeek key", "sk-", r"(?<!-)sk-[0-9a-f]{32}(?![\w-])", _TRUFFLEHOG),
    TokenFormat(
        "a model provider's key",
        "sk-",
        r"(?<!-)sk-(?:(?:[a-z]{2,4}-)?~{48,}(?![\w-])|(?:cp|api)-[\w-]{90,})",
        _OPENAI_COMPATIBLE,
    ),
    TokenFormat("a Groq key", "gsk_", r"gsk_~{52,}", _KINGFISHER),
    TokenFormat("an xAI key", "xai-", r"xai-\w{80,}", _TRUFFLEHOG),
    TokenFormat("a Perplexity key", "pplx-", r"pplx-~{48,}", _GITLEAKS),
    TokenFormat("a Hugging Face token", "hf_ api_org_", r"(?:hf|api_org)_~{34,}", _GITLEAKS),
    TokenFormat("a Replicate token", "r8_", r"r8_~{37,}", _KINGFISHER),
    TokenFormat("an NVIDIA key", "nvapi-", r"nvapi-[\w-]{60,}", _KINGFISHER),
    TokenFormat("a Tavily key", "tvly-", r"tvly-(?:[a-z]{3,4}-)?(?:~{4,12}-)?~{32,}", _KINGFISHER),
    TokenFormat("a Firecrawl key", "fc-", r"(?<!-)fc-[0-9a-f]{32}(?![\w-])", _KINGFISHER),
    TokenFormat("a Pinecone key", "pcsk_", r"pcsk_~{5,6}_~{63,}", _KINGFISHER),
    TokenFormat("a LangSmith key", "lsv2_", r"lsv2_(?:pt|sk)_[0-9a-f]{32}_[0-9a-f]{10}", _KINGFISHER),
    TokenFormat("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_~{36,}", _GITHUB),
    TokenFormat(
        "a GitHub token", "ghs_", r"ghs_~{1,30}_eyJ[\w-]{12,2000}\.[\w-]{12,}\.[\w-]{20,}", _GITHUB_APPS
    ),
    TokenFormat("a GitHub token", "github_pat_", r"github_pat_\w{82,}", _GITLEAKS),
    TokenFormat(
        "a GitLab token",
        "glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glwt- glsoat- glffct-",
        r"gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|wt|soat|ffct)-[\w-]{20,}(?:\.~{2,9})*",
        _GITLAB,
    ),
    TokenFormat("an npm token", "npm_", r"npm_~{36,}", _GITLEAKS),
    TokenFormat("a PyPI token", "pypi-", r"pypi-(?:AgEIcHlwaS5vcmc[\w-]{50,}|[\w-]{85,})", _PYPI),
    TokenFormat("a Docker token", "dckr_", r"dckr_[po]at_[\w-]{27,}", _KINGFISHER),
    TokenFormat(
        "an AWS access key",
        "AKIA ASIA",
        r"(?:AKIA[A-Z0-9]{16}|ASIA[A-Z2-7]{16})(?!~)(?:[\s/,:|`]{1,5}[A-Za-z0-9/+]{40}(?!~))?",
        _KINGFISHER,
    ),
    TokenFormat(
        "an Amazon Bedrock key",
        "ABSK bedrock-api-key-",
        r"(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/]{100,}={0,2}",
        _GITLEAKS,
    ),
    TokenFormat("a Vercel token", "vcp_ vci_ vca_ vcr_ vck_", r"vc[piark]_[\w-]{56,}", _KINGFISHER),
    TokenFormat(
        "a Cloudflare token",
        "cfk_ cfut_ cfat_ cfoat_",
        r"cf(?:k|ut|at)_~{40,}|cfoat_[\w.-]{39,}[\w-]",
        _CLOUDFLARE,
    ),
    TokenFormat(GOOGLE_KEY, "AIza", r"AIza[\w-]{35,}", _GITLEAKS),
    TokenFormat("a Google OAuth client secret", "GOCSPX-", r"GOCSPX-[\w-]{28,}", _KINGFISHER),
    TokenFormat("a Google access token", "ya29.", r"ya29\.[\w-]{40,}", _KINGFISHER),
    TokenFormat("a DigitalOcean token", "_v1_", r"do[por]_v1_[0-9a-f]{64}", _GITLEAKS),
    TokenFormat("a Databricks token", "dapi", r"dapi[0-9a-f]{32}(?!~)", _GITLEAKS),
    TokenFormat("a Supabase token", "sbp_ sb_secret_", r"sbp_[0-9a-f]{40}|sb_secret_[\w-]{31,}", _KINGFISHER),
    TokenFormat("a Tailscale key", "tskey-", r"tskey-[a-z]{3,10}-\w{6,}-\w{16,}", _TRUFFLEHOG),
    TokenFormat("a Slack token", "xox", r"xox[bpe]-(?:\d{5,14}-){1,3}~{18,}", _GITLEAKS),
    TokenFormat("a Slack token", "xapp-", r"xapp-\d-~{8,}-\d{8,}-~{32,}", _GITLEAKS),
    TokenFormat(
        "a Slack webhook",
        "hooks.slack.com",
        r"hooks\.slack\.com/(?:services|workflows|triggers)/[A-Za-z0-9+/]{43,}",
        _GITLEAKS,
    ),
    TokenFormat("a Telegram bot token", ":AA", r"(?:bot)?\d{6,16}:AA[\w-]{33,}", _GITLEAKS),
    TokenFormat(
        "a Discord bot token", "", r"[MNO][\w-]{22,27}\.[\w-]{6,7}\.[\w-]{27,38}(?![\w-])", _KINGFISHER
    ),
    TokenFormat(
        "a Discord webhook",
        "/api/webhooks/",
        r"discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60,}",
        _KINGFISHER,
    ),
    TokenFormat("a Feishu webhook", "/bot/v2/hook/", rf"open-apis/bot/v2/hook/{_UUID}", _FEISHU),
    TokenFormat("a WeCom webhook", "/webhook/send?", rf"cgi-bin/webhook/send\?key={_UUID}", _WECOM),
    TokenFormat("a Notion token", "ntn_", r"ntn_\d{11}~{35,}", _GITLEAKS),
    TokenFormat("a Linear key", "lin_api_", r"lin_api_~{40,}", _GITLEAKS),
    TokenFormat("an Atlassian token", "ATATT3", r"ATATT3[\w=-]{150,}", _GITLEAKS),
    TokenFormat("an Airtable token", "pat", r"pat~{14}\.[0-9a-f]{64}", _GITLEAKS),
    TokenFormat("a Figma token", "figd_", r"figd_[\w-]{38,}", _KINGFISHER),
    TokenFormat("a Postman key", "PMAK-", r"PMAK-[0-9a-fA-F]{24}-[0-9a-fA-F]{34}", _GITLEAKS),
    TokenFormat("a Sentry token", "sntry", r"sntryu_[0-9a-f]{64}|sntrys_eyJ[\w+/=]{80,}", _GITLEAKS),
    TokenFormat("a Stripe key", "k_live_", r"[sr]k_live_~{24,}", _KINGFISHER),
    TokenFormat("a Stripe webhook secret", "whsec_", r"whsec_~{32,}", _KINGFISHER),
    TokenFormat("a Shopify token", "shp", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}", _GITLEAKS),
    TokenFormat("a SendGrid key", "SG.", r"SG\.[\w-]{22}\.[\w-]{43,}", _GITLEAKS),
    TokenFormat(
        "a Doppler token", "dp.", r"dp\.(?:pt|ct|st|sa|said|scim|audit)\.(?:[\w-]{2,35}\.)?~{40,}", _DOPPLER
    ),
    TokenFormat("a 1Password service token", "ops_eyJ", r"ops_eyJ[\w+/=-]{250,}", _GITLEAKS),
    TokenFormat("an age secret key", "AGE-SECRET-KEY-1", r"AGE-SECRET-KEY-1[A-Z0-9]{58}", _GITLEAKS),
    TokenFormat("a wallet's extended private key", "prv", r"[xyz]prv[1-9A-HJ-NP-Za-km-z]{107}", _BIP_32),
    TokenFormat("a JSON web token", ".eyJ", r"eyJ[\w-]{12,2000}\.eyJ[\w-]{12,}\.[\w-]{20,}", _GITLEAKS),
)
