"""From the server's start to the mark on a mistake in an open file, among few and many others."""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from lsprotocol import types

from benchmarks.growth import base_in, overlay_in
from benchmarks.measure import Row, editor_in

_KUSTOMIZATIONS = (50, 5000)
_ROUNDS = 3


def first_mark(scratch: Path) -> Iterator[Row]:
    medians = []
    for count in _KUSTOMIZATIONS:
        root = scratch / str(count)
        for number in range(count // 2):
            opened = base_in(root / f"app{number}/base", [f"app{number}"])
            overlay_in(root / f"app{number}/prod", ["../base"])
        rounds = [asyncio.run(_seconds(root, opened)) for _ in range(_ROUNDS)]
        medians.append([f"{median(seconds):.1f} s" for seconds in zip(*rounds, strict=True)])
    return zip(("First mark", "Judged by the whole project"), *medians, strict=True)


async def _seconds(root: Path, path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    async with editor_in(root) as editor:
        editor.open(path)
        editor.replace_line(path, path.read_text().count("\n"), "misspelt: true")
        await editor.until(path, bool)
        first = time.perf_counter() - start
        error = types.DiagnosticSeverity.Error
        await editor.until(path, lambda found: any(one.severity == error for one in found))
        return first, time.perf_counter() - start
