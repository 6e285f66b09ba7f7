"""An edit in a base that makes a patch in the top root start or stop matching."""

import time
from pathlib import Path

from benchmarks.measure import Editor

_PATCH = """\
patches:
- target: {kind: Deployment, annotationSelector: probe=wanted}
  patch: '[{"op": "add", "path": "/metadata/annotations/seen", "value": "x"}]'
"""


class Probe:
    """Changes both files on disk. The first `metadata` of `deep` must be a Deployment's."""

    def __init__(self, top: Path, deep: Path) -> None:
        self.top, self.deep = top, deep
        self._patch_line = top.read_text().count("\n")
        top.write_text(top.read_text() + _PATCH)
        before, metadata, after = deep.read_text().partition("metadata:\n")
        deep.write_text(f"{before}{metadata}  annotations: {{}}\n{after}")
        self.line = before.count("\n") + 1
        self._count = 0

    async def open(self, editor: Editor) -> None:
        editor.open(self.top)
        editor.open(self.deep)
        await self.settled(editor)

    def type(self, editor: Editor) -> None:
        self._count += 1
        value = "wanted" if self._count % 2 else "other"
        text = f"  annotations: {{probe: {value}, edit: n{self._count}}}"
        editor.replace_line(self.deep, self.line, text)

    async def settled(self, editor: Editor) -> None:
        def is_as_expected(found: list) -> bool:
            is_marked = any(d.range.start.line >= self._patch_line for d in found)
            return is_marked == (self._count % 2 == 0)

        await editor.until(self.top, is_as_expected)

    async def seconds_for_edit(self, editor: Editor) -> float:
        start = time.perf_counter()
        self.type(editor)
        await self.settled(editor)
        return time.perf_counter() - start
