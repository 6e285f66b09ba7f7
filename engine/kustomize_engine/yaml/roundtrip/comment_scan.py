"""Finds the comments between libyaml's tokens, and sorts them as go-yaml v3 does.

A line comment follows a token on its line. The lines between two tokens are feet of what is
above, where a blank line or a dedent closes them, and otherwise the head of what is below.
"""

from __future__ import annotations

import re
from typing import Any, Literal, NamedTuple

import yaml

from kustomize_engine.yaml.events import tokens

Kind = Literal["head", "line", "foot"]

_SPACE = re.compile(r"[ \t\r\n]*").match
_BESIDE = re.compile(r"[ \t]*(#[^\r\n]*)").match
_IN_HEADER = re.compile(r"[|>][-+\d]*[ \t]*(#[^\r\n]*)").match
_NEXT = re.compile(r"[ \t]*(#[^\r\n]*|.|\Z)", re.DOTALL).match
BLOCK_STARTS = (yaml.BlockMappingStartToken, yaml.BlockSequenceStartToken)
_FLOW_STARTS = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken)
FLOW_ENDS = (yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken)


class Token(NamedTuple):
    kind: type
    start: int
    end: int = 0


class Comment(NamedTuple):
    """It goes to the first token that starts at or after `claimed_at`."""

    kind: Kind
    text: str
    claimed_at: int


class _Group(NamedTuple):
    """Comment lines, with `line` counted from the first line of their gap."""

    start: int
    column: int
    line: int


class Scan:
    """The tokens and comments of a text's first document."""

    def __init__(self, text: str) -> None:
        self.tokens = [Token(yaml.StreamStartToken, 0)]
        self.comments: list[Comment] = []
        self._text = text
        self._indents = [0]
        self._flow_depth = 0
        self._groups: list[_Group] = []
        self._block_end = self._comments_end = -1
        self._is_at_end = False
        self._read_gap(0, self.tokens[0])
        has_begun = False
        for token in tokens(text):
            self._add(token)
            kind = type(token)
            if kind is yaml.DocumentEndToken or (has_begun and kind is yaml.DocumentStartToken):
                break
            has_begun = kind is not yaml.DirectiveToken

    def _add(self, found: Any) -> None:
        kind, start, end = type(found), found.start_mark.index, found.end_mark.index
        if kind is yaml.BlockEndToken:
            self.tokens.append(Token(kind, self._close_block(start)))
            return
        previous = self.tokens[-1]
        self.tokens.append(token := Token(kind, start, end))
        if kind in BLOCK_STARTS:
            self._indents.append(found.start_mark.column)
        if start == end:
            return
        self._flow_depth += (kind in _FLOW_STARTS) - (kind in FLOW_ENDS)
        style = found.style if kind is yaml.ScalarToken else "no scalar"
        if style in ("|", ">") and (header := _IN_HEADER(self._text, start)):
            self.comments.append(Comment("line", header[1], start))
        if style in ("|", ">", "", None):  # Reading these takes the space after them too.
            end = _end_of(_SPACE(self._text, end))
        is_comma = kind is yaml.FlowEntryToken
        may_have_one = kind not in (yaml.BlockEntryToken, yaml.DocumentStartToken)
        if may_have_one and not self._line_ends_before(end) and (line := _BESIDE(self._text, end)):
            is_colon = kind is yaml.ValueToken and not self._flow_depth
            owner = previous if is_colon or is_comma else token
            self.comments.append(Comment("line", line[1], owner.start))
            end = line.end()
        self._read_gap(end, previous if is_comma else token)

    def _close_block(self, next_start: int) -> int:
        """A block ends at the first comment below it that is in line with its keys or dashes."""
        indent = self._indents.pop()
        last_column = len(self._text) - self._text.rfind("\n") - 1
        if next_start >= len(self._text) and indent <= last_column:
            # Blocks that only the end of the text closes see only comments that reach it.
            if self._comments_end < len(self._text) - 1:
                return len(self._text) - 1
            if not self._is_at_end:
                self._block_end, self._is_at_end = len(self._text) - 1, True
        in_line = (group.start for group in self._groups if group.column == indent)
        self._block_end = next(in_line, self._block_end)
        return self._block_end

    def _line_ends_before(self, at: int) -> int:
        start = at
        while start and self._text[start - 1] in " \t\r\n":
            start -= 1
        return self._text.count("\n", start, at)

    def _read_gap(self, start: int, above: Token) -> None:
        self._groups, self._block_end = [], start - 1
        at = _end_of(_SPACE(self._text, start))
        if self._text.startswith("#", at):
            line_ends = self._line_ends_before(at)
            is_first_line = self._text.find("\n", 0, start) < 0
            follows = line_ends == 1 and not is_first_line and above.kind is not yaml.ValueToken
            self._read_comments(at, above.start, may_close=line_ends <= 1, follows=follows)

    def _read_comments(self, at: int, owner: int, *, may_close: bool, follows: bool) -> None:
        """`follows` says that the comments start on the line below a value."""
        indent, text, group = self._indents[-1], "", _Group(at, 0, 0)
        column, line, after_blank = at - self._text.rfind("\n", 0, at) - 1, 0, False
        while found := _NEXT(self._text, min(at, len(self._text))):
            word, column = found[1], column + found.start(1) - found.start()
            closes_flow = self._flow_depth > 0 and word in ("]", "}")
            is_blank = word in ("", "\r", "\n")
            is_dedented = group.column < indent
            if is_blank or closes_flow:
                closes = may_close and ((follows and group.line == 0) or is_dedented)
                is_foot = closes_flow or (closes and not after_blank)
                owner = group.start if text and is_foot and is_dedented else owner
            else:
                is_foot = column < indent and column != group.column
            if text and is_foot:
                self.comments.append(Comment("foot", text, owner))
                text, owner = "", found.start(1)
                self._comments_end = owner
            if word in ("\r", "\n"):
                text += "\n" if text and not after_blank else ""
                at, column, line, may_close, after_blank = found.end(), 0, line + 1, False, True
            elif word.startswith("#"):
                if not text:
                    self._groups.append(group := _Group(found.start(1), column, line))
                text += "\n" + word if text else word
                line = self._text.count("\n", self._groups[0].start, found.end())
                at, column, after_blank = found.end() + 1, 0, False
            else:
                break
        if text:
            self.comments.append(Comment("head", text, group.start))
            self._comments_end = len(self._text) if not word else at


def _end_of(match: re.Match[str] | None) -> int:
    assert match
    return match.end()
