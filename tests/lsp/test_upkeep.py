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


class Heap:
    """A clock and a collector, where every keystroke makes garbage of the one before."""

    def __init__(self, monkeypatch):
        self.now, self.young, self.frozen, self.full_scans = 0.0, 0, 0, 0
        monkeypatch.setattr(upkeep.time, "monotonic", lambda: self.now)
        monkeypatch.setattr(upkeep.sys, "getallocatedblocks", self.size)
        monkeypatch.setattr(upkeep, "gc", self)

    def size(self):
        return 2_000_000 + self.young + self.frozen

    def get_count(self):
        return self.young, 0, 0

    def collect(self):
        self.young = 0

    def freeze(self):
        self.young, self.frozen = 0, self.frozen + self.young

    def unfreeze(self):
        self.young, self.frozen = self.young + self.frozen, 0
        self.full_scans += 1


@pytest.mark.parametrize("is_interrupted", [False, True])
@pytest.mark.parametrize("stage", ["first_followers", "followers"])
def test_frozen_garbage_does_not_pile_up(monkeypatch, stage, is_interrupted):
    heap, session, sizes = Heap(monkeypatch), Session(), []

    def follow():
        heap.young += 400_000
        if is_interrupted:
            raise Interrupted

    background = upkeep.Upkeep(session)
    getattr(background, stage).append(follow)
    heap.now = 60
    for _ in range(100):
        session.revision += 1
        with suppress(Interrupted):
            background()
        sizes.append(heap.size())
    assert max(sizes) < 6_000_000
    assert heap.full_scans < 20


def test_quick_typing_after_a_long_pause_is_not_taken_for_that_pause(monkeypatch):
    heap, session, released = Heap(monkeypatch), Session(), []

    def follow():
        heap.young += 30_000
        raise Interrupted

    monkeypatch.setattr(session.workspace, "release_stale", lambda: released.append(heap.now))
    background = upkeep.Upkeep(session)
    background.followers.append(follow)
    for heap.now in range(60, 120):
        session.revision += 1
        with suppress(Interrupted):
            background()
    assert (released, heap.full_scans) == ([], 0)


def test_a_quick_file_is_answered_before_the_leftovers_of_a_slow_one_are_collected(monkeypatch):
    events = []

    def publish():
        events.append("answer")
        background.take_a_break()
        raise Interrupted

    monkeypatch.setattr(gc, "get_count", lambda: (30_000, 0, 0))
    monkeypatch.setattr(gc, "collect", lambda: events.append("collection"))
    session = Session()
    background = upkeep.Upkeep(session)
    background.followers.append(publish)
    for _ in range(3):
        session.revision += 1
        with suppress(Interrupted):
            background()
    assert events == ["answer", "answer", "collection", "answer", "collection"]
