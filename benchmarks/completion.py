"""Completion at each keystroke of a half-typed line."""

import asyncio
from pathlib import Path

from lsprotocol import types

from benchmarks.kubeflow import copy_of_kubeflow
from benchmarks.measure import Row, editor_in, p95

_TOP = "platform/kustomization.yaml"
_BASE = "applications/jupyter/jupyter-web-app/upstream/base/"
_TARGET = "patches:\n- target:\n    kind: Deployment\n"
_POD = "---\napiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n"

# A file, what is added to it, the start of the next line, and the word typed there.
_CASES = {
    "Key of the top kustomization": (_TOP, "", "", "replacements"),
    "Name among all objects": (_TOP, _TARGET, '    name: "', "jupyter-web-app"),
    "JSON pointer": (
        _TOP,
        _TARGET + "  patch: |\n    - op: add\n",
        "      path: /spec/",
        "template",
    ),
    "Image": (_TOP, "images:\n", "- name: ", "ghcr.io/kubeflow"),
    "Field of a resource": (_BASE + "deployment.yaml", _POD, "  ", "securityContext"),
    "Reference in a base": (
        _BASE + "deployment.yaml",
        _POD,
        "  serviceAccountName: ",
        "service-account",
    ),
}
_KEYSTROKE_SECONDS = 0.12
_ROUNDS = 4


def completion(scratch: Path) -> list[Row]:
    return asyncio.run(_completion(copy_of_kubeflow(scratch)))


async def _completion(root: Path) -> list[Row]:
    rows = []
    async with editor_in(root) as editor:
        editor.open(root / _TOP)
        await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("wait for the scan"))
        for what, (name, added, start, word) in _CASES.items():
            path = root / name
            editor.open(path)
            end = path.read_text().count("\n")
            editor.replace_line(path, end, added + start)
            line, seconds = end + added.count("\n"), []
            await asyncio.sleep(2)
            for typed in [start + word[:count] for count in range(len(word))] * _ROUNDS:
                await asyncio.sleep(_KEYSTROKE_SECONDS)
                editor.replace_line(path, line, typed)
                method = types.TEXT_DOCUMENT_COMPLETION
                seconds.append(await editor.seconds_for(method, path, line, len(typed)))
            rows.append((what, f"{p95(seconds) * 1000:.0f} ms"))
            editor.open(path)
    return rows
