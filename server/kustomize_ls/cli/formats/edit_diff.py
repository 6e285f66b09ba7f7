"""An edit to source files as a unified diff, in which no secret text shows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from kustomize_engine.analysis.masking import may_quote
from kustomize_engine.edits.trial import trial
from kustomize_engine.ide.fleet.members import Member
from kustomize_engine.model.secrets.redaction import MASK
from kustomize_engine.tools.address import without_credentials
from kustomize_engine.workspace.files import Kind, resolve
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Location, Position
from kustomize_ls.cli.common import relative

_CONTEXT = 3


def edit_diff(member: Member, texts: Mapping[str, str]) -> Iterator[str]:
    """`texts` are the files as they would be. `member` is the entry point that reads them."""
    before = {path: _lines(member, path) for path in texts}
    with trial(member.workspace, texts):
        edited = replace(member)
        after = {path: _lines(edited, path) for path in texts}
    for path in texts:
        (old, old_shown), (new, new_shown) = before[path], after[path]
        is_new = resolve(member.workspace, path).kind is Kind.MISSING
        yield "--- " + ("/dev/null" if is_new else f"a/{relative(path)}")
        yield f"+++ b/{relative(path)}"
        for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
            yield f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@"
            for tag, start, end, new_start, new_end in group:
                gone, added = old_shown[start:end], new_shown[new_start:new_end]
                if tag == "equal":
                    pairs = zip(gone, added, strict=True)
                    yield from (f" {one if one.endswith(MASK) else other}" for one, other in pairs)
                else:
                    yield from (*(f"-{line}" for line in gone), *(f"+{line}" for line in added))


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _lines(member: Member, path: str) -> tuple[list[str], list[str]]:
    """A file's lines as they are, and as they may be shown."""
    source = plain_source(member.workspace, path)
    count = len(source.line_starts) - (source.line_starts[-1] == len(source.text))
    lines, visible = [source.line(number) for number in range(count)], []
    for number, line in enumerate(lines):
        start = Position(number, 0)
        location = Location(path, start, start)
        is_secret = member.build.secrets.is_on_line(location)
        is_public = not is_secret and may_quote(member.workspace, [], location)
        hidden = line.removesuffix(line.lstrip()) + MASK
        visible.append(without_credentials(line) if is_public else hidden)
    return lines, visible
