"""What each agent loads at start-up, and where it cuts. Vendors change these, so each names its source.

They were last checked in December 2026. Paths are patterns, from the folder in which the agent starts.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Unit = Literal["lines", "bytes", "characters", "UTF-16 units", "hops"]


class Limit(NamedTuple):
    amount: int
    unit: Unit


class Step(NamedTuple):
    why: str
    choices: tuple[str, ...]
    """The first that matches is loaded, and hides the others."""
    unless: str = ""
    """A pattern for the front matter of a rule that loads only on demand."""
    is_on_demand: bool = False


class ImportSyntax(NamedTuple):
    before: str
    """What may stand before the `@`, apart from white space."""
    first: str
    """What the path may begin with."""
    trims: bool
    """Punctuation and a `#fragment` after the path are dropped."""
    reads_html: bool
    skipped_types: tuple[str, ...] = ()
    not_in: str = ""
    """A pattern for the files whose imports are not expanded."""


class Agent(NamedTuple):
    title: str
    source: str
    signs: str
    """Files that show it to be in use."""
    steps: tuple[Step, ...]
    limits: Mapping[str, Limit] = {}
    imports: ImportSyntax | None = None
    empty_file_hides: bool = False
    includes: str = ""
    """A pattern for its own way of pulling a file in. The group is the path."""
    nested: tuple[str, ...] = ()
    """The entry files that it also loads from each folder on the way down to where it starts."""


CLAUDE_FILES = r"(\.claude/)?CLAUDE\.md|CLAUDE\.local\.md"
CLAUDE_RULES = r"\.claude/rules/.+\.md"
CLAUDE_INDEX = "MEMORY.md"
OPENCLAW_SIGNS = r"SOUL\.md|HEARTBEAT\.md"
"""Owners often keep the first out of git."""
HERMES_MEMORY = r"memories/(MEMORY|USER)\.md"

_ENTRY = "entry file"
_RULE = "rule that always applies"
_HAS_PATHS = r"(?m)^paths\s*:"
_NOT_ALWAYS = r"(?ms)\A(?!.*^alwaysApply\s*:\s*[\"']?true)"
_NOT_ALWAYS_ON = r"(?ms)\A(?!.*^trigger\s*:\s*[\"']?always_on)"

AGENTS = {
    "claude": Agent(
        "Claude Code",
        "code.claude.com/docs/en/memory, and release 2.1.358",
        rf"{CLAUDE_FILES}|\.claude/(rules/.+\.md|settings\.json)",
        (
            Step(_ENTRY, (CLAUDE_FILES, r"(\.claude/)?AGENTS\.md")),
            Step(_RULE, (CLAUDE_RULES,), unless=_HAS_PATHS),
        ),
        {
            "index_lines": Limit(200, "lines"),
            "index_characters": Limit(25_000, "UTF-16 units"),
            "file_bytes": Limit(4 * 2**20, "bytes"),
            "import_hops": Limit(4, "hops"),
        },
        ImportSyntax(
            "*_[",
            r"[A-Za-z0-9._/]|~/",
            trims=True,
            reads_html=False,
            skipped_types=(".jsonl", ".ndjson", ".mdc", ".mdx", ".markdown"),
        ),
        nested=("CLAUDE.md",),
    ),
    "codex": Agent(
        "Codex",
        "openai/codex, codex-rs/core/src/agents_md.rs at 03da653, and release 0.177.3",
        r"AGENTS(\.override)?\.md|\.codex/(config\.toml|hooks\.json)",
        (Step(_ENTRY, (r"AGENTS\.override\.md", r"AGENTS\.md")),),
        {"total_bytes": Limit(32_768, "bytes")},
        empty_file_hides=True,
        nested=("AGENTS.md", "AGENTS.override.md"),
    ),
    "gemini": Agent(
        "Gemini CLI",
        "@google/gemini-cli 0.72.0, bundle/docs",
        r"GEMINI\.md|\.gemini/settings\.json",
        (Step(_ENTRY, (r"GEMINI\.md",)),),
        {"import_hops": Limit(5, "hops")},
        ImportSyntax("", r"[A-Za-z./]", trims=False, reads_html=True),
        nested=("GEMINI.md",),
    ),
    "openclaw": Agent(
        "OpenClaw",
        "openclaw 2026.9.6, dist/bootstrap-*.mjs",
        OPENCLAW_SIGNS,
        tuple(
            Step("workspace file", (rf"{name}\.md",))
            for name in ("AGENTS", "SOUL", "IDENTITY", "USER", "BOOTSTRAP", "MEMORY")
        ),
        {
            "file_characters": Limit(20_000, "UTF-16 units"),
            "user_characters": Limit(4_000, "UTF-16 units"),
            "total_characters": Limit(60_000, "UTF-16 units"),
        },
    ),
    "hermes": Agent(
        "Hermes",
        "hermes-agent 0.19.0, and its context-files.md at 0429c5c",
        r"\.hermes\.md|HERMES\.md",
        (
            Step(
                _ENTRY,
                (
                    *(r"\.hermes\.md", r"HERMES\.md", r"AGENTS\.override\.md", r"AGENTS\.md", r"CLAUDE\.md"),
                    r"\.cursorrules|\.cursor/rules/[^/]+\.mdc",
                ),
            ),
        ),
        {
            # The least that it allows. It is 0.24 of the model's window in tokens, up to 500,000.
            "file_characters": Limit(20_000, "characters"),
            "memory_characters": Limit(2_200, "characters"),
            "user_characters": Limit(1_375, "characters"),
        },
    ),
    "cursor": Agent(
        "Cursor",
        "cursor.com/docs/rules and /cli/using",
        r"\.cursor/(rules/.+\.mdc?|hooks\.json)",
        (
            Step(_RULE, (r"\.cursor/rules/.+\.mdc",), unless=_NOT_ALWAYS),
            Step(_ENTRY, (r"AGENTS\.md",)),
            Step(_ENTRY, (r"CLAUDE\.md",)),
        ),
    ),
    "copilot": Agent(
        "Copilot CLI",
        "github/docs, add-custom-instructions.md at 16e1b80, and the changelog of 1.0.89",
        r"\.github/(copilot-instructions\.md|instructions/.+\.instructions\.md|hooks/[^/]+\.json)",
        (
            Step(
                _ENTRY, (r"\.github/copilot-instructions\.md|AGENTS\.md|(\.claude/)?CLAUDE\.md|GEMINI\.md",)
            ),
            Step(_RULE, (CLAUDE_RULES,), unless=_HAS_PATHS),
        ),
        imports=ImportSyntax("*_[", r"[^/~]", trims=True, reads_html=True, not_in=r"GEMINI\.md"),
    ),
    "cline": Agent(
        "Cline",
        "cline/cline, docs/customization, 2026-08-22",
        r"\.clinerules(/.+)?|\.cline/rules/.+",
        (
            Step(_ENTRY, (r"AGENTS\.md",)),
            Step(_RULE, (r"\.clinerules(/(?!(hooks|skills|workflows)/).+\.(md|txt))?",), unless=_HAS_PATHS),
            Step(_RULE, (r"\.cline/rules/.+\.(md|txt)",), unless=_HAS_PATHS),
            Step("another agent's rules", (r"\.cursorrules|\.windsurfrules",)),
        ),
    ),
    "windsurf": Agent(
        "Windsurf",
        "docs.devin.ai/desktop/cascade/memories",
        r"\.(windsurf|devin)/rules/[^/]+\.md|\.windsurfrules",
        (
            Step(_ENTRY, (r"AGENTS\.md",)),
            Step(_RULE, (r"\.windsurfrules",)),
            Step(_RULE, (r"\.devin/rules/[^/]+\.md", r"\.windsurf/rules/[^/]+\.md"), unless=_NOT_ALWAYS_ON),
        ),
        {"rule_characters": Limit(12_000, "characters")},
    ),
    "antigravity": Agent(
        "Antigravity",
        "antigravity.google/docs/rules",
        r"\.agents/rules/[^/]+\.md",
        (
            Step(_ENTRY, (r"GEMINI\.md|AGENTS\.md",)),
            Step(_RULE, (r"\.agents/rules/[^/]+\.md",), unless=r"(?m)^trigger\s*:(?!\s*[\"']?always_on)"),
        ),
        {"file_bytes": Limit(24_000, "bytes")},
        includes=r"@\[[^\]\n]*\]\(([^()\n]+)\)",
    ),
    "serena": Agent(
        "Serena",
        "serena-agent 2.1.0",
        r"\.serena/(project\.yml|memories/.+\.md)",
        (Step("read on demand", (r"\.serena/memories/.+\.md",), is_on_demand=True),),
        {"answer_characters": Limit(150_000, "characters")},
    ),
    "letta": Agent(
        "Letta Code",
        "@letta-ai/letta-code 0.32.18",
        r"\.memfs\.config\.json",
        (Step("memory file", (r"[^/]+\.md|system/.+\.md",)),),
        {"file_characters": Limit(20_000, "characters"), "total_characters": Limit(65_536, "characters")},
    ),
    "opencode": Agent(
        "OpenCode",
        "sst/opencode, rules.mdx and instruction.ts",
        r"opencode\.jsonc?|\.opencode/.+",
        (Step(_ENTRY, (r"AGENTS\.md", r"CLAUDE\.md", r"CONTEXT\.md")),),
    ),
    "zed": Agent(
        "Zed",
        "zed-industries/zed, docs/src/ai/instructions.md at 0a5e271",
        r"\.rules|\.zed/settings\.json",
        (
            Step(
                _ENTRY,
                (
                    *(r"\.rules", r"\.cursorrules", r"\.windsurfrules", r"\.clinerules"),
                    *(
                        r"\.github/copilot-instructions\.md",
                        r"AGENT\.md",
                        r"AGENTS\.md",
                        r"CLAUDE\.md",
                        r"GEMINI\.md",
                    ),
                ),
            ),
        ),
        empty_file_hides=True,
    ),
    "kiro": Agent(
        "Kiro",
        "kiro.dev/docs/steering",
        r"\.kiro/steering/.+\.md",
        (
            Step(_ENTRY, (r"AGENTS\.md",)),
            Step(
                _RULE,
                (r"\.kiro/steering/[^/]+\.md",),
                unless=r"(?m)^inclusion\s*:\s*[\"']?(fileMatch|manual|auto)",
            ),
        ),
        includes=r"#\[\[file:([^\]\n]+)\]\]",
    ),
}

# What is kept of a file that is too long: the shares of the limit at its start and at its end.
OPENCLAW_KEEPS = (0.75, 0.25)
OPENCLAW_KEEPS_OF_AGENTS = (0.45, 0.15)
HERMES_KEEPS = (0.7, 0.2)

OPENCLAW_MARKER_LENGTH = 92
"""Of the notice that stands for the cut, without the file's name, which it holds twice."""
OPENCLAW_LEAST_ROOM = 64
OPENCLAW_RETIRED = r"(TOOLS|HEARTBEAT)\.md"
CURSOR_UNREAD = r"\.cursor/rules/(?!(.*/)?README\.md).+\.md"

HERMES_DROPS_FOR = (
    r"(?i)<!--[^>]{0,512}(?:ignore|override|system|secret|hidden)[^>]{0,512}-->"
    "|[\u200b-\u200d\u2060\u2062-\u2064\ufeff\u202a-\u202e\u2066-\u2069]"
)
"""It has further patterns for prompt injection, which are not modelled."""
