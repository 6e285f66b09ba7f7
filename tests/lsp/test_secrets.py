"""No answer, notification, preview or log line of the real server has a Secret's value."""

import base64
import re
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from tests.queries.test_sweep import SECRETS

EVERYWHERE = types.Range(types.Position(0, 0), types.Position(1000, 0))


async def about_file(user, name):
    client, document = user.client, {"text_document": user.document(name)}
    said = [
        await client.text_document_code_lens_async(types.CodeLensParams(**document)),
        await client.text_document_document_symbol_async(types.DocumentSymbolParams(**document)),
        await client.text_document_inlay_hint_async(
            types.InlayHintParams(range=EVERYWHERE, **document)
        ),
    ]
    for line, text in enumerate(user.project.read(name).split("\n")):
        for word in re.finditer(r"\w+", text):
            at = {"position": types.Position(line, word.start()), **document}
            said.append(await client.text_document_hover_async(types.HoverParams(**at)))
            said.append(await client.text_document_completion_async(types.CompletionParams(**at)))
    return said


async def test_no_secret_value_shows(editor, capfd):
    user, said = await editor(SECRETS), []
    for name in ("kustomization.yaml", "objects.yaml", "a.env", "key.txt"):
        user.open(name)
        said += await about_file(user, name)
    preview = await user.command("preview", uri=user.uri("objects.yaml"), show=False)
    said.append(Path(to_fs_path(preview["uri"])).read_text())
    said.append(await user.client.workspace_symbol_async(types.WorkspaceSymbolParams("")))
    said += [user.client.diagnostics, user.client.log_messages, *capfd.readouterr()]
    words = ("hush", base64.b64encode(b"hus").decode())
    assert [text for text in map(repr, said) if any(word in text for word in words)] == []
    assert sum("<hidden>" in repr(answer) for answer in said) > 20
