"""Which styles go-yaml allows for a string, and how it writes each.

`column` is where the scalar starts, and `indent` is where its later lines start.
"""

from __future__ import annotations

import re

BREAKS = "\n\u2028\u2029"
NO_FOLDING = -(2**31)  # A column from which no line grows too long.
_WIDTH = 80

# go-yaml counts everything past U+FFFF as unprintable, emoji included.
_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff"
_UNPRINTABLE = _CONTROL + r"\U00010000-\U0010ffff"
BLOCK_OBSTACLE = re.compile(rf"[\t{_UNPRINTABLE}]| ++(?![^{BREAKS}])|(?P<harmless>  +)")
_NOT_IN_V2_BLOCK = re.compile(rf"[\t{_UNPRINTABLE}]")
_NOT_IN_V3_BLOCK = re.compile(rf"[{_UNPRINTABLE}]")
_NOT_IN_ANY_BLOCK = re.compile(rf"[{_CONTROL}\u2028\u2029]")
_INDICATOR_FIRST = re.compile(r"""[ #,\[\]{}&*!|>'"%@`]|[-?](?: |\Z)|---|\.\.\.""")
_FLOW_INDICATOR = re.compile(r"[,?\[\]{}:]")
_LINE_STARTS = re.compile(rf"(?<![^{BREAKS}])(?=[^{BREAKS}])")
_BREAK_RUNS = re.compile(rf"([{BREAKS}]+)")
_LONE_SPACE = re.compile(r" (?<=[^ ] )(?=[^ ])")
_FIRST_SPACE = re.compile(r" (?<=[^ ] )(?=.)")
_NEEDS_ESCAPE = re.compile(rf'["\\\t{BREAKS}{_UNPRINTABLE}]')
ESCAPES = dict(zip('\0\a\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', '0abtnvfre"\\N_LP', strict=True))


def has_break(text: str) -> bool:
    return "\n" in text or "\r" in text or "\u2028" in text or "\u2029" in text


def allows_plain(text: str, *, flow: bool = False) -> bool:
    if flow and (not text or _FLOW_INDICATOR.search(text)):
        return False
    if _INDICATOR_FIRST.match(text) or text.endswith((" ", ":")) or ": " in text or " #" in text:
        return False
    return _is_printable_ascii(text) or not (has_break(text) or _NOT_IN_V2_BLOCK.search(text))


def _is_printable_ascii(text: str) -> bool:
    """As most text is, which this tells several times sooner than a pattern."""
    return text.isascii() and text.isprintable()


def allows_single_quotes(text: str) -> bool:
    if any(f" {end}" in text or f"{end} " in text for end in BREAKS):
        return False
    return not _NOT_IN_V2_BLOCK.search(text)


def allows_block(text: str, *, tabs: bool = False) -> bool:
    """go-yaml v3 writes tabs in a block, and v2 does not."""
    if not text or text[-1] == " " or " \n" in text or " \u2028" in text or " \u2029" in text:
        return False
    if _is_printable_ascii(text.replace("\n", "")):
        return True
    return not (_NOT_IN_V3_BLOCK if tabs else _NOT_IN_V2_BLOCK).search(text)


def block_could_hold(text: str) -> bool:
    """YAML itself allows more in a block than go-yaml will write there."""
    return not _NOT_IN_ANY_BLOCK.search(text)


def plain(text: str, column: int, indent: int) -> str:
    return _fold(text, column, indent, _LONE_SPACE)


def single_quoted(text: str, column: int, indent: int) -> str:
    first, *rest = _BREAK_RUNS.split(text.replace("'", "''"))
    parts = ["'", plain(first, column + 1, indent)]
    for breaks, line in zip(rest[::2], rest[1::2], strict=True):
        parts.append("\n" + breaks if breaks[0] == "\n" else breaks)
        if line:
            start = NO_FOLDING if column == NO_FOLDING else indent
            parts.append(" " * indent + plain(line, start, indent))
    return "".join(parts) + "'"


def double_quoted(text: str, column: int, indent: int) -> str:
    if text.startswith("\ufeff"):  # go-yaml then takes every character for a byte-order mark.
        escaped = "".join(map(_escape, text))
    else:
        escaped = _NEEDS_ESCAPE.sub(lambda match: _escape(match[0]), text)
    return f'"{_fold(escaped, column + 1, indent, _FIRST_SPACE)}"'


def block_header(style: str, text: str, *, state_indent: bool = False) -> str:
    hint = "2" if state_indent or text[0] in " " + BREAKS else ""
    if text[-1] not in BREAKS:
        return f"{style}{hint}-"
    return f"{style}{hint}+" if len(text) == 1 or text[-2] in BREAKS else style + hint


def block_body(text: str, indent: int) -> str:
    """The indented lines, the last one ended."""
    margin = " " * indent
    if "\u2028" in text or "\u2029" in text:
        body = _LINE_STARTS.sub(margin, text)
    else:
        body = "\n".join([line and margin + line for line in text.split("\n")])
    return body if text[-1] in BREAKS else body + "\n"


def spread_for_folding(text: str) -> str:
    """The lines that go-yaml v3 writes below `>`.

    It should double a line feed unless the next line is indented, but it looks at the first line
    instead of the next, so the value can read back changed.
    """
    if text.lstrip(BREAKS)[:1] in " \t":
        return text
    return re.sub(rf"(?<![^{BREAKS}])([^ \t{BREAKS}][^{BREAKS}]*\n)", r"\1\n", text)


def _escape(character: str) -> str:
    if character in ESCAPES:
        return "\\" + ESCAPES[character]
    code = ord(character)
    if code <= 0xFF:
        return f"\\x{code:02X}"
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _fold(text: str, column: int, indent: int, space: re.Pattern[str]) -> str:
    """Breaks each line at the first fitting space past the width."""
    lines = []
    start = 0
    guard = ""
    while found := space.search(text, start + max(_WIDTH + 1 - column, 0)):
        lines.append(guard + text[start : found.start()])
        start = found.end()
        guard = "\\" if text[start] == " " else ""
        column = indent + len(guard)
    lines.append(guard + text[start:])
    return ("\n" + " " * indent).join(lines)
