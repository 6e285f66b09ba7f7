"""Malformed messages, and what we rely on in pygls."""

import inspect
import io
import json
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pytest_lsp import client_capabilities

from kustomize_ls.lsp.decoding import MessageDecoder, new_converter
from tests.support.raw_client import RawClient, place

PROJECT = """
    === kustomization.yaml
    namePrefix: a-
    resources: [map.yaml]
    === map.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
"""
DOCUMENT = {"uri": "file:///nowhere/a.yaml"}
SYMBOLS = {"jsonrpc": "2.0", "method": "workspace/symbol", "params": {"query": ""}}


@pytest.fixture(scope="module")
def client():
    with RawClient() as client:
        client.start()
        yield client


def hover(**params):
    position = {"line": 0, "character": 0}
    given = {"textDocument": DOCUMENT, "position": position, **params}
    return {"jsonrpc": "2.0", "id": 7, "method": "textDocument/hover", "params": given}


@pytest.mark.parametrize(
    ("message", "key", "code"),
    [
        (b"{not json", None, -32700),
        (b'{"a": "\xff"}', None, -32700),
        (b'{"id": NaN}', None, -32700),
        pytest.param(b"[" * 100_000, None, -32700, id="deep"),
        ([SYMBOLS | {"id": 7}], None, -32600),
        (5, None, -32600),
        ({}, None, -32600),
        ({"jsonrpc": "2.0", "id": 7}, 7, -32600),
        (SYMBOLS | {"id": 7, "jsonrpc": "1.0"}, 7, -32600),
        (SYMBOLS | {"id": 7, "method": ["a"]}, 7, -32600),
        (SYMBOLS | {"id": None}, None, -32600),
        (SYMBOLS | {"id": True}, None, -32600),
        (SYMBOLS | {"id": {"a": 1}}, None, -32600),
        (SYMBOLS | {"id": 1.5}, 1.5, -32600),
        (SYMBOLS | {"id": 0}, 0, None),
        (SYMBOLS | {"id": ""}, "", None),
        (SYMBOLS | {"id": 2**70}, 2**70, None),
        (SYMBOLS | {"id": 7, "method": "$/unknown"}, 7, -32601),
        (SYMBOLS | {"id": 7, "method": "textDocument/foldingRange"}, 7, -32601),
        (SYMBOLS | {"id": 7, "method": "textDocument/didOpen"}, 7, -32601),
        (SYMBOLS | {"id": 7, "params": None}, 7, -32602),
        (SYMBOLS | {"id": 7, "params": [""]}, 7, -32602),
        (SYMBOLS | {"id": 7, "params": {"query": None}}, 7, -32602),
        (SYMBOLS | {"id": 7, "params": {"query": "", "more": {"jsonrpc": 1}}}, 7, None),
        (hover(position={"line": 0, "character": -1}), 7, -32602),
        (hover(position={"line": "0", "character": 0}), 7, -32602),
        (hover(position={"line": 2**53, "character": 0.0}), 7, None),
        (hover(textDocument={"uri": 5}), 7, -32602),
        (hover(textDocument={"uri": "file://[/\ud800"}), 7, None),
        (hover(context={"triggerKind": 9}) | {"method": "textDocument/completion"}, 7, None),
        (hover(command="unknown") | {"method": "workspace/executeCommand"}, 7, -32602),
    ],
)
def test_each_request_gets_its_answer(client, message, key, code):
    client.send(message if isinstance(message, bytes) else json.dumps(message).encode())
    answer = client.receive()
    assert (answer["id"], answer.get("error", {}).get("code")) == (key, code)
    assert ("result" in answer) == (code is None)


@pytest.mark.parametrize(
    "header", [b"Content-Length: many", b"Content-Length: 0", b"Content-Length: 3", b"Accept: a"]
)
def test_a_bad_header_does_not_cost_the_next_message(client, header):
    client.write(header + b"\r\n\r\n{not json}")
    body = json.dumps(SYMBOLS | {"id": 7}).encode()
    client.write(b"content-length:%d\nContent-Type: a\n\n%s" % (len(body), body))
    answers = [client.receive() for _ in range(3)]
    assert [answer.get("error", {}).get("code") for answer in answers] == [-32700, -32700, None]


@pytest.mark.parametrize("params", [None, 5, {}, {"id": []}, {"changes": [5]}, {"event": {}}])
def test_malformed_notifications_and_responses_are_outlived(client, params):
    for method, (_, response, *_) in types.METHOD_TO_TYPES.items():
        if response is None and method != types.EXIT:
            client.send(method=method, params=params)
    client.send(id=params, result=params)
    assert client.request("workspace/symbol", {"query": ""})["result"] == []


def test_a_cancelled_request_and_one_that_gets_a_malformed_reply_are_answered(client):
    start = {"line": 0, "character": 0}
    locations = [DOCUMENT | {"range": {"start": start, "end": start}}] * 2
    command = {"command": "kustomize-ls.showLocations", "arguments": [{"locations": locations}]}
    client.send(id=7, method="workspace/executeCommand", params=command)
    client.receive("window/showMessageRequest")
    client.send(method="$/cancelRequest", params={"id": 7})
    assert client.receive()["error"]["code"] == -32800
    for reply in ({"result": 5}, {"error": "no"}, {}):
        client.send(id=8, method="workspace/executeCommand", params=command)
        client.send(id=client.receive("window/showMessageRequest")["id"], **reply)
        assert client.receive() == {"jsonrpc": "2.0", "id": 8, "result": None}


def test_initialize_drops_only_what_cannot_be_read():
    item = {"snippetSupport": True, "tagSupport": True, "deprecatedSupport": "false"}
    document = {
        "completion": {"completionItem": item | {"documentationFormat": [5, "markdown"]}},
        "foldingRange": {"rangeLimit": -1, "lineFoldingOnly": True},
        "hover": 5,
    }
    workspace = {"symbol": {"symbolKind": {"valueSet": [1, 27]}}}
    given = {
        "processId": "me",
        "trace": "compact",
        "rootUri": "file://[",
        "workspaceFolders": [5, {"uri": "file:///a"}],
        "capabilities": {"textDocument": document, "workspace": workspace, "window": None},
    }
    params = MessageDecoder(new_converter()).params("initialize", given)
    can = params.capabilities.text_document
    assert can.completion.completion_item == types.ClientCompletionItemOptions(
        snippet_support=True, documentation_format=(types.MarkupKind.Markdown,)
    )
    assert can.folding_range == types.FoldingRangeClientCapabilities(line_folding_only=True)
    assert can.hover is None
    assert list(params.capabilities.workspace.symbol.symbol_kind.value_set) == [1, 27]
    assert [folder.uri for folder in params.workspace_folders] == ["file:///a"]
    with RawClient() as client:
        assert client.request("initialize", given)["result"]["capabilities"]["hoverProvider"]


def damaged(value, odd):
    """Each copy of a JSON value with one part replaced."""
    yield odd
    if isinstance(value, dict):
        yield from (value | {key: part} for key in value for part in damaged(value[key], odd))
    elif isinstance(value, list):
        yield [*value, odd]


@pytest.mark.parametrize("odd", [True, -1, "later", ["later", 99], {"later": None}])
def test_any_capability_may_have_any_shape(odd):
    converter = new_converter()
    capabilities = converter.unstructure(client_capabilities("neovim"))
    for given in damaged(json.loads(json.dumps(capabilities)), odd):
        params = MessageDecoder(converter).params(
            "initialize", {"processId": 5, "capabilities": given}
        )
        assert params.process_id == 5


def test_a_lost_change_is_told_and_the_file_is_not_edited_until_it_is_saved(sample):
    project = sample(PROJECT)
    path = project.path("map.yaml")
    document = {"uri": Path(path).as_uri()}
    asked = place(path, "settings") | {"newName": "other"}
    start = {"line": -1, "character": 0}
    changes = [{"range": {"start": start, "end": start}, "text": "# A line\n"}]
    with RawClient() as client:
        client.start(project.root, {"workspace": {"workspaceEdit": {"documentChanges": True}}})
        client.open(path)
        changed = {"textDocument": document | {"version": 2}, "contentChanges": changes}
        client.send(method="textDocument/didChange", params=changed)
        assert not client.request("textDocument/rename", asked).get("result")
        [message] = client.shown()
        assert "map.yaml" in message
        Path(path).write_text("# A line\n" + project.read("map.yaml"))
        client.send(method="textDocument/didSave", params={"textDocument": document})
        changed = {"textDocument": document | {"version": 3}, "contentChanges": []}
        client.send(method="textDocument/didChange", params=changed)
        asked |= place(path, "settings")
        [change] = client.request("textDocument/rename", asked)["result"]["documentChanges"]
        assert change["textDocument"]["version"] == 3
        assert change["edits"][0]["range"]["start"]["line"] == 4


def test_a_slip_beside_the_text_does_not_lose_the_text(sample):
    project = sample(PROJECT)
    document = {"uri": Path(project.path("kustomization.yaml")).as_uri(), "version": None}
    change = {"range": None, "rangeLength": -1, "text": "namePrefix: b-\nresources: [map.yaml]\n"}
    with RawClient() as client:
        client.start(project.root)
        client.send(method="textDocument/didOpen", params={"textDocument": document | {"text": ""}})
        changed = {"textDocument": document, "contentChanges": [change]}
        client.send(method="textDocument/didChange", params=changed)
        answer = client.request("textDocument/hover", place(project.path("map.yaml"), "settings"))
        assert "b-settings" in answer["result"]["contents"]["value"]
        assert not client.shown()


def test_pygls_still_has_the_private_parts_that_we_use():
    """If this fails after an upgrade of pygls, adapt `lsp/protocol.py`."""
    protocol = LanguageServer("a", "1").protocol
    for name, parameters in {
        "_send_handler_result": ["future", "msg_id"],
        "_handle_response": ["msg_id", "result", "error"],
        "_serialize_message": ["data"],
    }.items():
        assert list(inspect.signature(getattr(protocol, name)).parameters) == parameters
    assert "self._send_handler_result" in inspect.getsource(protocol._handle_request)
    assert protocol._shutdown is False
    protocol.set_writer(io.BytesIO())
    future = protocol.send_request(types.WORKSPACE_CODE_LENS_REFRESH, msg_id="a")
    assert protocol._request_futures == {"a": future}
    assert protocol._result_types == {"a": types.CodeLensRefreshResponse}
    assert types.TEXT_DOCUMENT_DID_OPEN in protocol.fm.builtin_features
