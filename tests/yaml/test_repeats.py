"""Repeated blocks are parsed once. `test_fuzz.py` checks that this changes no result."""

import gc
import weakref
from textwrap import indent

import pytest

from kustomize_engine.edits.overriding.style import style_of
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.emit.render import render, render_each
from kustomize_engine.yaml.limits import MAX_NESTING
from kustomize_engine.yaml.nodes import find
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.repeats import Repeat
from tests.support.projects import Sample

BLOCK = "".join(f"  field{index}:\n    text: |\n      a\n" for index in range(500))


def test_a_repeated_block_has_nodes_of_its_own():
    [document] = parse("f", f"a:\n{BLOCK}b:\n{BLOCK}c: 1\n")
    assert isinstance(find(document.root, "b"), Repeat)
    node = find(document.root, "b", "field1", "text")
    assert node.span.locate().start == (1506, 10)
    assert node in document.multiline


def test_a_block_of_another_file_is_placed_in_its_own(tmp_path):
    workspace, first, second = Workspace(), str(tmp_path / "a.yaml"), str(tmp_path / "b.yaml")
    workspace.set_buffer(first, f"a:\n{BLOCK}")
    workspace.set_buffer(second, f"x: 1\n---\nc: 1\nb:\n{BLOCK}")
    documents(workspace, first)
    root = documents(workspace, second)[1].root
    assert isinstance(find(root, "b"), Repeat)
    assert find(root, "b", "field1", "text").span.locate()[:2] == (second, (8, 10))


def test_an_edit_does_not_keep_the_text_before_it(tmp_path):
    workspace, path = Workspace(), str(tmp_path / "a.yaml")
    sources = []
    for version in range(4):
        workspace.set_buffer(path, f"version: {version}\na:\n{BLOCK}")
        sources.append(weakref.ref(documents(workspace, path)[0].source))
    gc.collect()
    assert [source() for source in sources[:2]] == [None, None]


@pytest.mark.parametrize("flaw", ["  field1: again\n", "  tab: .inf\n", "  x: &a 1\n  y: *a\n"])
def test_what_needs_noting_in_a_block_is_noted_in_each_document(flaw):
    for document in parse("f", f"a:\n{BLOCK}{flaw}---\nb:\n{BLOCK}{flaw}"):
        assert document.duplicates or document.may_not_render or document.aliases


@pytest.mark.parametrize("excess", [0, 1])
def test_a_repeat_counts_towards_the_limit_of_nesting(excess):
    block = indent(BLOCK, " " * MAX_NESTING)
    keys = "".join(f"{' ' * level}k:\n" for level in range(MAX_NESTING - 2 + excess))
    _, deep = parse("f", f"a:\n{block}---\n{keys}{block}")
    if excess:
        assert "nested deeper" in deep.error.message
    else:
        assert isinstance(find(deep.root, *["k"] * (MAX_NESTING - 2)), Repeat)


def test_objects_that_share_a_block_print_as_they_do_alone():
    text = f"a:\n{BLOCK}---\nb:\n{BLOCK}---\nc:\n d:\n{BLOCK}"
    roots = [document.root for document in parse("f", text)]
    assert render_each(roots[::-1]) == [*map(render, roots[::-1])]


@pytest.mark.parametrize(
    "patch",
    [
        "{apiVersion: x/v1, kind: X, metadata: {name: x}, b: {field1: {text: patched}}}",
        "- {op: replace, path: /b/field1/text, value: patched}",
    ],
)
def test_a_patch_reaches_into_a_repeat(tmp_path, patch):
    files = {
        "x.yaml": f"apiVersion: x/v1\nkind: X\nmetadata:\n  name: x\na:\n{BLOCK}b:\n{BLOCK}",
        "kustomization.yaml": "resources: [x.yaml]\npatches: [{path: p.yaml, target: {kind: X}}]\n",
        "p.yaml": patch,
    }
    first, second = Sample(tmp_path, files).output().split("\nb:\n")
    assert (first.count("patched"), second.count("patched")) == (0, 1)


def test_a_repeat_shows_the_style_of_its_file():
    short = "".join(f"    key{index}: {'x' * 500}\n" for index in range(6))
    root = parse("f", f"a:\n{short}b:\n{short}")[0].root
    assert isinstance(find(root, "b"), Repeat)
    assert style_of([root])[0] == 4
