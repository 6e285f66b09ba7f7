"""Several threads write to the client."""

import os
from concurrent.futures import ThreadPoolExecutor

from kustomize_ls.lsp.transport import Writer, bodies


def test_long_messages_do_not_mix_on_an_unbuffered_pipe():
    messages = [letter.encode() * 500_000 for letter in "abcd"]
    incoming, outgoing = os.pipe()
    with ThreadPoolExecutor(5) as threads, open(incoming, "rb") as source:
        received = threads.submit(list, bodies(source))
        with open(outgoing, "wb", buffering=0) as sink:
            list(threads.map(Writer(sink, print).write, messages))
        assert sorted(bytes(set(body)) for body in received.result()) == [b"a", b"b", b"c", b"d"]
