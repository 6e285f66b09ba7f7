"""Makes half-typed YAML parse, and leaves all else where it is."""

from __future__ import annotations

import re
from collections.abc import Callable

from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.parse.documents import Document, parse

_MOST_ROUNDS = 12
_LINES = re.compile(r"\r\n|\r|\n")
_CLOSING = {"[": "]", "{": "}"}
_TOKEN = re.compile(
    r"""\#.* | "(?:[^"\\\n]|\\.)*+(?P<double>")? | '(?:[^'\n]|'')*+(?P<single>')?
    | [\[\]{},:] | -(?=\s) | [^\s](?:[^\n\[\]{},:#]|(?<!\s)\#|:(?=[^\s"]))*+""",
    re.VERBOSE,
)


def lines_of(text: str) -> list[str]:
    return _LINES.split(text)


def unchanged_lines(old: str, new: str) -> Callable[[int], int | None]:
    """Where a line of `old` is in `new`, if it lies before or after all that differs."""
    before, after = lines_of(old), lines_of(new)
    shorter = min(len(before), len(after))
    head = next((at for at in range(shorter) if before[at] != after[at]), shorter)
    rest = range(shorter - head)
    tail = next((at for at in rest if before[~at] != after[~at]), len(rest))
    shift = len(after) - len(before)
    return lambda at: at if at < head else at + shift if at >= len(before) - tail else None


def closers(text: str) -> str:
    """What closes the quote and the brackets that the text leaves open."""
    opened: list[str] = []
    quote = ""
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        quote = first if first in "'\"" and not (token["double"] or token["single"]) else ""
        starts_value = text[: token.start()].rstrip(" ")[-1:] in ("", "\n", ":", "-")
        if first in _CLOSING and (opened or starts_value):
            opened.append(_CLOSING[first])
        elif opened and first == opened[-1]:
            opened.pop()
    return quote + "".join(reversed(opened))


def parse_lines(path: str, lines: list[str]) -> Document:
    found = parse(path, "\n".join(lines))
    return next((document for document in found if document.root or document.error), found[0])


def recovered(path: str, lines: list[str], keep: int = -1) -> Document:
    """One document, with the lines at fault closed or emptied, but for the line `keep`."""
    lines = list(lines)
    document = parse_lines(path, lines)
    for _ in range(_MOST_ROUNDS):
        if document.error is None:
            break
        at = _culprit(lines, document.error.span.locate().start.line, keep)
        if at is None:
            break
        lines[at] = lines[at] + end if (end := closers(lines[at])) else ""
        document = parse_lines(path, lines)
    return document


def _culprit(lines: list[str], noticed: int, keep: int) -> int | None:
    """An open quote or a key without its colon is noticed only some lines later."""
    above = [at for at in range(min(noticed, len(lines) - 1), -1, -1) if at != keep]
    above = [at for at in above if lines[at].strip()[:1] not in ("", "#")]
    unfinished = (at for at in above[:30] if closers(lines[at])[:1] in ("'", '"'))
    unclosed = (at for at in above[:30] if closers(lines[at]) and closers("\n".join(lines[at:])))
    bare = (at for at in above[:2] if re.fullmatch(r"\s*\w[^:]*", lines[at]))
    return next((at for found in (unfinished, unclosed, bare, above) for at in found), None)


def readable(document: Document) -> Document:
    """The document itself if it parses, or else as much of it as does, at the same lines."""
    if document.error is None:
        return document
    source = document.source
    result = recovered(source.path, lines_of(source.text))
    result.source.first_line += source.first_line
    return result


def recovered_file(workspace: Workspace, path: str) -> dict[str, str]:
    """For `trial`: the file's text with its broken documents mended, if it has any."""
    found = documents(workspace, path)
    if not any(document.error for document in found):
        return {}
    text = "---\n".join(readable(document).source.text for document in found)
    last = found[-1].source
    keeps_lines = len(lines_of(text)) == last.first_line + len(last.line_starts)
    return {path: text} if keeps_lines else {}
