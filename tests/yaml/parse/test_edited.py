"""A document that is read again after an edit is as if it were read anew."""

import random
import textwrap

import pytest

from kustomize_engine.yaml.nodes import Mapping, Scalar, find, walk
from kustomize_engine.yaml.parse.documents import read_whole
from kustomize_engine.yaml.parse.edited import read_edited
from kustomize_engine.yaml.spans import Source
from tests.support.work import calls_in

TEXT = """\
# The shop
resources:
- base  # ours
- "../é"
namespace: shop
nameSuffix:
labels: [{pairs: {team: a}}]

patches:
  - path: one.yaml
  - patch: |+
      kind: Pod

    target:
  -
  - patch: >-
      folded
"quoted": 'over
  lines'
images:
- name: web
  newTag: v1
"""
PIECES = [*"ab1 \n\n:#-'\"[]{},|?\t", "\n  ", "\nkey: ", "- ", "\n...\n", "&a ", "*a", "<<: ", "\r"]


def seen(document):
    def shown(node):
        keys = node.keys.values() if isinstance(node, Mapping) else ()
        value = (node.text, node.style, node.tag) if isinstance(node, Scalar) else node.flow
        return node.source.text, node.start, node.end, value, [shown(key) for key in keys]

    return (
        document.error and (document.error.message, document.error.span[1:]),
        [(path, shown(node)) for path, node in walk(document.root)] if document.root else None,
        sorted({shown(node)[1:3] for node in document.multiline}),
        (len(document.duplicates), len(document.aliases), document.may_not_render),
    )


def after(document, text):
    return read_edited(document, Source("k", text))


ITEMS = """\
- name: é
  newTag: v1  # pinned
- patch: |+
    kind: Pod

- two
  lines
# A note
- {name: web}
-
  name: below
- - inner
-
- "quoted"
"""
LISTS = f"images:\n{ITEMS * 2}namespace: shop\npatches:\n{textwrap.indent(ITEMS * 2, '  ')}"


@pytest.mark.parametrize("first", [TEXT, LISTS], ids=["fields", "long lists"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_any_edits_give_the_nodes_of_a_fresh_reading(line_end, first):
    chance = random.Random(line_end)
    for _ in range(60):
        document = after(None, first.replace("\n", line_end))
        for _ in range(20):
            text = document.source.text
            at = chance.randrange(len(text) + 1)
            piece = chance.choice(["", *PIECES]).replace("\n", line_end)
            text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 9]) :]
            now = after(document, text)
            assert seen(now) == seen(read_whole(Source("k", text))), text
            is_plain = isinstance(now.root, Mapping) and not (now.aliases or now.duplicates)
            if is_plain and "<<" not in text and not now.may_not_render:
                document = now


def test_the_entries_around_an_edit_stay_and_move_with_their_text():
    document = after(None, TEXT)
    paths = [("resources",), ("namespace",), ("patches", 1), ("images", 0)]
    nodes = [find(document.root, *path) for path in paths]
    kept = nodes[-1].span
    document = after(document, TEXT.replace("one.yaml", "one.yaml\n  - path: two.yaml"))
    document = after(document, document.source.text.replace("shop\nname", "shop # !\n\nname"))
    paths[2] = ("patches", 2)
    assert [find(document.root, *path) for path in paths] == nodes
    assert kept.locate().start.line == TEXT.splitlines().index("- name: web") + 2
    assert kept.current == nodes[-1].span


def test_an_edit_of_a_long_list_parses_only_the_items_around_it():
    def cost(count):
        text = "images:\n" + "".join(f"- name: app{n}\n  newTag: v{n}.0\n" for n in range(count))
        document = after(None, text)
        return calls_in(lambda: after(document, text.replace("v9.0", "v9.1")))

    assert cost(400) / cost(20) < 1.3
