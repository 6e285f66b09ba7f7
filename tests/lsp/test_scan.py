"""While a large workspace is scanned, open files get marks and requests get answers."""

import asyncio
import json
import os
import threading
from functools import partial
from types import SimpleNamespace

import pytest
from lsprotocol import types

from kustomize_engine.project import lookup
from kustomize_ls.lsp import scan, upkeep
from kustomize_ls.lsp.decoding import new_converter
from kustomize_ls.lsp.programs import ContentModified
from kustomize_ls.lsp.server import Server
from tests.lsp.conftest import Editor
from tests.support.deployment import DEPLOYMENT

WEB, OWN = "app/base/web.yaml", "app/base/kustomization.yaml"
MISSPELT = DEPLOYMENT.replace("replicas", "replicaz")
FILES = {
    OWN: "resources: [web.yaml]\n",
    WEB: DEPLOYMENT,
    "far/prod/kustomization.yaml": "resources: [../../app/base]\nnamespace: shop\n",
}
INFO, ERROR = types.DiagnosticSeverity.Information, types.DiagnosticSeverity.Error


class Held(Editor):
    """A server in this process, whose scan goes on, interruptibly, until `finish` is set."""

    def __init__(self, project, monkeypatch):
        self.server, self.finish, self.published = Server(), threading.Event(), []
        client = SimpleNamespace(
            text_document_did_open=partial(self._notify, types.TEXT_DOCUMENT_DID_OPEN),
            text_document_did_change=partial(self._notify, types.TEXT_DOCUMENT_DID_CHANGE),
        )
        super().__init__(client, project)
        discover = scan.roots_near

        def slowly(*arguments):
            while not self.finish.wait(0.001):
                self.server.engine.checkpoint()
            return discover(*arguments)

        monkeypatch.setattr(scan, "roots_near", slowly)
        self.server.text_document_publish_diagnostics = self.published.append
        self.server.protocol.is_initialized = True
        self.server.engine.start()

    def _notify(self, method, params):
        message = {
            "jsonrpc": "2.0",
            "method": method,
            "params": new_converter().unstructure(params),
        }
        self.server.protocol.receive(json.dumps(message).encode())

    def marks(self, name):
        own = (each for each in self.published if each.uri == self.uri(name))
        return [[(one.code, one.severity) for one in each.diagnostics] for each in own]

    def request(self, method, **params):
        answer = self.server.protocol.fm.features[method]
        return asyncio.create_task(answer(SimpleNamespace(**params)))

    async def waiting(self, method, **params):
        task = self.request(method, **params)
        await asyncio.sleep(0)
        await self.server.ask(lambda _: None)
        return task


@pytest.fixture
def held(sample, monkeypatch):
    monkeypatch.setattr(lookup, "LARGE_TREE", 3)
    monkeypatch.setattr(lookup, "NEAR_TREE", 3)
    monkeypatch.setattr(upkeep.Upkeep, "_free_memory", lambda self: None)
    made = Held(sample(FILES), monkeypatch)
    made.server.change(lambda session: session.folders.append(made.project.root))
    yield made
    made.server.engine.submit(threading.Event().wait)  # Its thread never runs again.


async def test_marks_follow_the_typing_and_get_their_severity_after_the_scan(held):
    held.open(WEB, MISSPELT)
    for count, text in enumerate((DEPLOYMENT, MISSPELT), 1):
        await held.until(lambda count=count: len(held.marks(WEB)) == count)
        held.type(WEB, text)
    await held.until(lambda: len(held.marks(WEB)) == 3)
    held.finish.set()
    await held.until(lambda: len(held.marks(WEB)) == 4)
    first, last = [("unknown-field", INFO)], [("unknown-field", ERROR)]
    assert held.marks(WEB) == [first, [], first, last]
    assert held.published[-1].diagnostics[0].message.endswith("(in far/prod)")


async def test_a_file_is_not_called_clean_before_the_scan_ends(held):
    held.open(WEB, MISSPELT)
    held.open(OWN)
    await held.until(lambda: held.marks(WEB))
    assert held.marks(OWN) == []
    held.finish.set()
    assert await held.until(lambda: held.marks(OWN)) == [[]]


async def test_a_hover_waits_for_the_scan_and_nothing_waits_for_it(held):
    held.open(WEB)
    hover = await held.waiting(types.TEXT_DOCUMENT_HOVER, **held.at(WEB, "web"))
    lenses = await held.waiting(types.TEXT_DOCUMENT_CODE_LENS, text_document=held.document(WEB))
    held.open(OWN, "resources: [web.yaml]\nnamePrefx: a-\n")
    await held.until(lambda: held.marks(OWN))
    held.type(OWN, FILES[OWN])
    assert not hover.done()
    lenses.cancel()
    held.finish.set()
    assert "far/prod" in (await hover).contents.value


async def test_a_request_whose_file_was_edited_while_it_waited_is_refused(held):
    held.open(WEB)
    hover = await held.waiting(types.TEXT_DOCUMENT_HOVER, **held.at(WEB, "web"))
    held.type(WEB, f"# a line\n{DEPLOYMENT}")
    held.finish.set()
    with pytest.raises(ContentModified):
        await hover


async def test_a_kustomization_has_its_links_and_definitions_at_once(held):
    held.open(OWN)
    links = await held.request(types.TEXT_DOCUMENT_DOCUMENT_LINK, text_document=held.document(OWN))
    places = await held.request(types.TEXT_DOCUMENT_DEFINITION, **held.at(OWN, "web.yaml"))
    assert [link.target for link in links] == [place.uri for place in places] == [held.uri(WEB)]


async def test_completion_offers_keys_at_once_and_values_after_the_scan(held):
    def at(line, character):
        where = {"text_document": held.document(OWN), "position": types.Position(line, character)}
        return held.request(types.TEXT_DOCUMENT_COMPLETION, **where)

    held.open(OWN, "resources: [web.yaml]\nnameP\n")
    keys = await at(1, 5)
    assert keys.is_incomplete
    assert "namePrefix" in [item.label for item in keys.items]
    held.type(OWN, "resources: [web.yaml]\nimages:\n- name: ex\n")
    assert (await at(2, 10)).items == []
    held.finish.set()
    await held.until(lambda: held.marks(OWN)[-1:] == [[("unmatched-image", 2)]])
    values = await at(2, 10)
    assert not values.is_incomplete
    assert [item.label for item in values.items] == ["example.com/shop/web"]


@pytest.mark.parametrize("has_folder", [True, False])
async def test_the_real_server_ends_with_the_judgment_of_the_whole(editor, sample, has_folder):
    project = sample({**FILES, ".kustomize-ls.yaml": ""})
    for number in range(lookup.LARGE_TREE):
        os.mkdir(project.path(f"d{number}"))

    def adjust(params):
        params.workspace_folders = params.workspace_folders if has_folder else None

    opened = await editor(project, adjust=adjust)
    opened.open(WEB, MISSPELT)
    assert await opened.command("entryPoints", uri=opened.uri(WEB))
    (found,) = await opened.marked(WEB, "unknown-field")
    assert found.message.endswith("(in far/prod)")
