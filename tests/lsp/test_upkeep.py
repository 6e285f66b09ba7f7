"""Garbage is collected in small steps, also while typing leaves no pause."""

import gc
from contextlib import suppress

import pytest

from kustomize_ls.lsp import upkeep
from kustomize_ls.lsp.engine_thread import Interrupted
from kustomize_ls.lsp.session import Session


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_garbage_does_not_pile_up(monkeypatch, is_interrupted):
    young, collected = [0], []

    def follow():
        young[0] += 15_000
        if is_interrupted:
            raise Interrupted

    def collect():
        collected.append(young[0])
        young[0] = 0

    monkeypatch.setattr(upkeep.time, "monotonic", lambda: 0.0)
    monkeypatch.setattr(gc, "get_count", lambda: (young[0], 0, 0))
    monkeypatch.setattr(gc, "collect", collect)
    session = Session()
    background = upkeep.Upkeep(session)
    background.followers.append(follow)
    for _ in range(9):
        session.revision += 1
        with suppress(Interrupted):
            background()
    assert collected == [30_000] * 4


def test_a_first_look_does_not_wait_for_a_collection(monkeypatch):
    events = []

    def scan():
        raise Interrupted

    monkeypatch.setattr(gc, "get_count", lambda: (30_000, 0, 0))
    monkeypatch.setattr(gc, "collect", lambda: events.append("collection"))
    session = Session()
    background = upkeep.Upkeep(session)
    background.first_followers.append(lambda: events.append("look"))
    background.followers.append(scan)
    for _ in range(2):
        session.revision += 1
        with suppress(Interrupted):
            background()
    assert events == ["look", "look", "collection"]
