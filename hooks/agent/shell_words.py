"""Cuts a shell script into its commands, and those into words. Nothing is expanded or run."""

import re

_PIECE = re.compile(
    r"""(?P<space>[^\S\n]+|\\\r?\n)|(?P<heredoc><<(?!<)(?P<tabs>-)?[^\S\n]*(?P<delimiter>[^\s;&|()<>]+))"""
    r"""|(?P<redirect>\d*(?:<<<|[<>]+&?|&>+)(?!\())|(?P<inner>[$<>]\(|`)|(?P<end>[\n;&|()])"""
    r"""|\$'(?P<with_escapes>(?:[^'\\]|\\.)*)'?|(?P<powershell_text>@['"]\r?\n.*?\n['"]@)"""
    r"""|'(?P<literal>[^']*)'?|(?P<quote>")|\\(?P<escaped>.)|(?P<plain>[^\s;&|()<>'"\\`$]+|.)""",
    re.DOTALL | re.ASCII,
)
_IN_QUOTES = re.compile(
    r"""\\(?P<escaped>["\\$`\n])|(?P<inner>\$\(|`)|(?P<quote>")|(?P<plain>[^"\\$`]+|.)""", re.DOTALL
)


def commands_in(script: str) -> list[list[str]]:
    """Return each command's words, those within `$(...)` too. Here-documents and comments are text."""
    reader = _Reader(script)
    reader.read(closer="")
    return [words for words in reader.commands if words]


class _Reader:
    def __init__(self, script: str) -> None:
        self._script = script
        self._position = 0
        self.commands: list[list[str]] = []

    def read(self, closer: str) -> None:
        words: list[str] = []
        self.commands.append(words)
        delimiters: list[str] = []
        is_in_word = is_target = False
        depth = 0
        while piece := self._next(_PIECE):
            kind = piece.lastgroup
            if piece[0] == closer and not depth:
                return
            if kind in ("space", "heredoc", "redirect", "end"):
                is_target = kind == "redirect" or (is_target and kind == "space" and not is_in_word)
                is_in_word = False
                if kind == "heredoc":
                    delimiter = re.sub(r"""['"\\]""", "", piece["delimiter"])
                    delimiters.append(("\t*" if piece["tabs"] else "") + re.escape(delimiter))
                if kind == "end":
                    depth += (piece[0] == "(") - (piece[0] == ")" and depth > 0)
                    self.commands.append(words := [])
                while piece[0] == "\n" and delimiters:
                    self._skip_past(rf"(?m)^{delimiters.pop(0)}(?=\r?$|\))")
            elif piece[0].startswith("#") and not is_in_word:
                self._skip_past(r"(?=\n)")
            else:
                text = self._quoted() if kind == "quote" else self._text_of(piece)
                if not is_target:
                    words.append(words.pop() + text if is_in_word else text)
                is_in_word = True

    def _quoted(self) -> str:
        parts = []
        while (piece := self._next(_IN_QUOTES)) and piece.lastgroup != "quote":
            parts.append(self._text_of(piece))
        return "".join(parts)

    def _text_of(self, piece: re.Match[str]) -> str:
        if piece.lastgroup == "inner":
            self.read(closer="`" if piece[0] == "`" else ")")
            return "$()"
        return piece[piece.lastgroup or 0]

    def _next(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        piece = pattern.match(self._script, self._position)
        self._position = piece.end() if piece else len(self._script)
        return piece

    def _skip_past(self, pattern: str) -> None:
        found = re.compile(pattern).search(self._script, self._position)
        self._position = found.end() if found else len(self._script)
