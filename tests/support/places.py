"""Positions in a sample's files, named by their text."""

import os

from kustomize_engine.yaml.spans import Source

CURSOR = "‸"


def place(sample, name, text):
    """The path and the position of `‸` within the first match of `text`, or of its start."""
    before, _, after = text.partition(CURSOR) if CURSOR in text else ("", "", text)
    path = sample.path(name)
    whole = (sample.workspace.buffers.get(path) or sample.read(name)).removeprefix("\ufeff")
    return path, Source(path, whole).position(whole.index(before + after) + len(before))


def typed(sample, name, text):
    """Lay unsaved text over a file, and give the path and the position of its `‸`."""
    path = sample.path(name)
    sample.workspace.set_buffer(path, text.replace(CURSOR, ""))
    position = Source(path, text).position(text.index(CURSOR))
    return path, position


def shown(sample, location):
    """`file:line text`, with the text that the location covers."""
    path, start, end = location
    text = sample.workspace.buffers.get(path) or sample.read(path)
    source = Source(path, text.removeprefix("\ufeff"))
    covered = source.text[source.offset(start) : source.offset(end)]
    return f"{os.path.relpath(path, sample.root)}:{start.line + 1} {covered}".strip()
