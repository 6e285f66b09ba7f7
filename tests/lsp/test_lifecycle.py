import json
import subprocess
import sys

import pytest

PATIENCE_SECONDS = 60


@pytest.fixture
def server():
    command = [sys.executable, "-m", "kustomize_ls", "serve", "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process
        process.kill()


def send(process, body=None, **message):
    body = body or json.dumps({"jsonrpc": "2.0", **message}).encode()
    process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    process.stdin.flush()


def request(process, method, params):
    send(process, id=1, method=method, params=params)
    length = int(process.stdout.readline().split(b":")[1])
    while process.stdout.readline().strip():
        pass
    return json.loads(process.stdout.read(length))


def start(process, process_id=None):
    return request(process, "initialize", {"processId": process_id, "capabilities": {}})


def test_it_exits_with_0_after_shutdown(server):
    assert start(server)["result"]["capabilities"]["textDocumentSync"]["change"] == 2
    request(server, "shutdown", None)
    send(server, method="exit")
    assert server.wait(PATIENCE_SECONDS) == 0


def test_it_ends_when_its_input_does(server):
    start(server)
    server.stdin.close()
    assert server.wait(PATIENCE_SECONDS) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="there, only the end of input is noticed")
def test_it_ends_when_the_client_dies(server):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        start(server, client.pid)
        client.kill()
    assert server.wait(PATIENCE_SECONDS) == 1


def test_it_outlives_bad_messages(server):
    start(server)
    send(server, b"{not json")
    change = {"textDocument": {"uri": "untitled:1", "version": 1}, "contentChanges": []}
    send(server, method="textDocument/didChange", params=change)
    send(server, method="textDocument/didOpen", params={})
    assert request(server, "shutdown", None)["result"] is None
