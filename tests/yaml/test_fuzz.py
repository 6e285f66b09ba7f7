"""Any text gives nodes or a located error, and the quick ways change nothing."""

from contextlib import suppress
from textwrap import indent
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from kustomize_engine.yaml import repeats
from kustomize_engine.yaml.emit.render import render
from kustomize_engine.yaml.nodes import Mapping, Scalar, walk
from kustomize_engine.yaml.parse import documents as parsing
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.roundtrip.as_written import AsWritten
from kustomize_engine.yaml.roundtrip.restyle import encode
from kustomize_engine.yaml.scalar_text import index_at, span_within
from kustomize_engine.yaml.scalars import is_yaml11_non_string
from kustomize_engine.yaml.spans import LocatedError, Span
from tests.yaml import awkward
from tests.yaml.oracle import EXAMPLES

texts = awkward.any_text | awkward.syntax_snippets | awkward.scalar_snippets
fuzz = settings(max_examples=EXAMPLES or 300, derandomize=not EXAMPLES, deadline=None)


@fuzz
@given(texts)
def test_any_text_gives_nodes_or_an_error_inside_it(text):
    is_yaml11_non_string(text)
    if (written := AsWritten(text)).root:
        encode(written.root, written, {})
    for document in parse("f", text):
        whole = Span(document.source, 0, len(document.source.text))
        if document.error:
            assert whole.contains(document.error.span)
        elif document.root:
            assert all(whole.contains(node.span) for _, node in walk(document.root))
            try:
                render(document.root)
            except LocatedError:
                assert document.may_not_render


@fuzz
@given(texts)
def test_each_character_of_a_value_maps_to_text_and_back(text):
    root = parse("f", text)[0].root
    for _, node in walk(root) if root else ():
        if isinstance(node, Scalar):
            for index, character in enumerate(node.text):
                span = span_within(node, index, index + 1)
                if not character.isspace():
                    assert span.text in (character, "''") or span.text[0] == "\\"
                    assert index_at(node, span.start) == index


def outline(document):
    if document.root is None:
        return document.error and (document.error.message, document.error.span[1:])
    printed = None
    with suppress(LocatedError):
        printed = render(document.root)
    nodes = [
        (path, node.span[1:], [key.span[1:] for key in node.keys.values()])
        if isinstance(node, Mapping)
        else (path, node.span[1:], repr(node))
        for path, node in walk(document.root)
    ]
    listed = [sorted(node.start for node in document.multiline), len(document.duplicates)]
    return printed, nodes, listed, len(document.aliases), document.may_not_render


@fuzz
@given(
    texts,
    st.lists(
        st.sampled_from(["", "", "", "|\n  s:", "[\n s:", "'\n s:", "\n- s:"]),
        min_size=2,
        max_size=3,
    ),
    st.sampled_from(["", "\n", "# c\n", "  t: 1\n", "    t: 1\n", "- t\n", "]\n", "'\n"]),
    st.sampled_from(["", "---\n"]),
)
def test_skipping_repeated_blocks_changes_nothing(snippet, openings, closing, between):
    block = indent(f"a: 1\nb: 1\nc: 1\nd: 1\ne: 1\nf: 1\n{snippet}\n", "    ")
    text = between.join(
        f"k{index}:{opening and ' ' + opening}\n{block}{closing * (index % 2)}"
        for index, opening in enumerate(openings)
    )
    expected = [outline(document) for document in parse("f", text)]
    with (
        patch.object(parsing, "_WORTH_SEARCHING_FOR_REPEATS", 0),
        patch.object(repeats, "_SHORTEST", 8),
    ):
        seen = parsing.Seen({}, {})
        for _ in range(2):
            assert [outline(found) for found in parse("f", text, seen=seen)] == expected
