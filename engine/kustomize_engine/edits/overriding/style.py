"""Spells new YAML as the text around it is spelled."""

from __future__ import annotations

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.edits.overriding.values import (
    Data,
    Hidden,
    Inherited,
    Placeholder,
    UnwritableError,
    item_name,
    leaves,
    put,
)
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, walk
from kustomize_engine.yaml.quoting import allows_block, allows_plain, allows_single_quotes
from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_engine.yaml.scalars import is_yaml11_non_string

if TYPE_CHECKING:
    from ruamel.yaml import YAML

PLACEHOLDER_COMMENT = "# Listed to keep the order."
_ENOUGH_SAMPLES = 50


class Style(NamedTuple):
    """How far a map's keys, and a list's dashes, are indented under their key.

    `is_json` is for text that other programs may read as JSON, which it must then stay.
    """

    keys: int = 2
    dashes: int = 2
    is_json: bool = False

    def block(self, data: Data) -> str:
        """A map or a list, from the first column and without a last line break."""
        text = _dump(self, _spelled(data, flow=False))
        return dedent(text) if isinstance(data, list) else text

    def inline(self, data: Data) -> str:
        """For a patch within a string, from whose end kustomize trims the line breaks."""
        *_, (path, last) = ((), None), *leaves(_spelled(data, flow=False))
        if isinstance(last, str) and last.endswith("\n"):
            data = put(data, path, _quoted(str(last)))
        return self.block(data)

    def scalar(self, value: Data, quote: str = "") -> str:
        """On one line. A string keeps the `quote` of the value that it replaces, if it can."""
        if self.is_json:
            return self.flow(value)
        if isinstance(value, str) and ("\n" in value or quote in ("'", '"')):
            is_single = quote == "'" and "\n" not in value and allows_single_quotes(value)
            return _dump(self, [_quoted(value, single=is_single)]).lstrip()[2:]
        return self.block([value])[2:]

    def flow(self, data: Data) -> str:
        if self.is_json:
            return json.dumps(_spelled(data, flow=True), ensure_ascii=False)
        if isinstance(data, dict):  # In a list, a single pair would lose its braces.
            return _dump(self, _spelled(data, flow=True), flow=True)
        return _dump(self, [_spelled(data, flow=True)], flow=True)[1:-1]


def style_of(roots: Iterable[Node | None]) -> Style:
    """The first of these that shows a habit decides it."""
    keys = dashes = None
    for root in filter(None, roots):
        seen: dict[str, Counter[int]] = {Mapping.shape: Counter(), Sequence.shape: Counter()}
        for key, child in islice(_nested(root), _ENOUGH_SAMPLES):
            seen[child.shape][column_of(child) - column_of(key)] += 1
        keys = keys or next((n for n, _ in seen[Mapping.shape].most_common() if 1 < n < 9), None)
        if dashes is None:
            dashes = next((n for n, _ in seen[Sequence.shape].most_common() if 0 <= n < 9), None)
        if keys and dashes is not None:
            break
    return Style(keys or max(dashes or 0, 2), 2 if dashes is None else dashes)


def _nested(root: Node) -> Iterator[tuple[Scalar, Node]]:
    """Each block collection that is written below a key, and not an alias of an earlier one."""
    for node in (node for _, node in walk(root) if isinstance(node, Mapping)):
        for name, key in node.keys.items():
            child = node.fields.get(name)
            if isinstance(child, Mapping | Sequence) and not child.flow and child.start > key.start:
                yield key, child


def column_of(node: Mapping | Sequence | Scalar) -> int:
    return node.start - node.source.text.rfind("\n", 0, node.start) - 1


@cache
def _dumper(style: Style, flow: bool) -> YAML:
    from ruamel.yaml import YAML

    yaml = YAML()
    yaml.width = 1 << 30
    yaml.default_flow_style = flow
    yaml.indent(mapping=style.keys, sequence=style.dashes + 2, offset=0 if flow else style.dashes)
    yaml.representer.add_representer(
        type(None), lambda own, _: own.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def _dump(style: Style, data: Data, *, flow: bool = False) -> str:
    stream = io.StringIO()
    _dumper(style, flow).dump(data, stream)
    # A block that keeps its last line breaks makes it end the document.
    return stream.getvalue().replace("\n...\n", "\n").removesuffix("\n")


def _spelled(data: Data, *, flow: bool, is_item: bool = False) -> Data:
    """ruamel.yaml writes YAML 1.2, and kustomize may read `yes` or `1:30` as 1.1 does."""
    from ruamel.yaml.comments import CommentedMap, CommentedSeq
    from ruamel.yaml.scalarstring import LiteralScalarString

    if isinstance(data, Hidden | Inherited):
        raise UnwritableError
    if isinstance(data, dict):
        first = item_name(data) if is_item and "op" not in data else None
        keys = sorted(data, key=lambda key: key != first)
        fields = CommentedMap((_spelled(k, flow=True), _spelled(data[k], flow=flow)) for k in keys)
        if data.get("op") == "test" and "value" in data:  # A guard should take little room.
            fields["value"] = _spelled(data["value"], flow=True)
        if flow:
            fields.fa.set_flow_style()
        if isinstance(data, Placeholder) and not flow:
            fields.yaml_add_eol_comment(PLACEHOLDER_COMMENT, keys[0], column=0)
        return fields
    if isinstance(data, list):
        items = CommentedSeq(_spelled(item, flow=flow, is_item=True) for item in data)
        if flow:
            items.fa.set_flow_style()
        return items
    if type(data) is not str:
        return data
    if "\n" in data:
        is_block = not flow and allows_block(data) and not data[0].isspace()
        return LiteralScalarString(data) if is_block else _quoted(data)
    is_text = resolve_plain(data, yaml11=True)[0] == "!!str" and not is_yaml11_non_string(data)
    if is_text and allows_plain(data, flow=flow):
        return data
    return _quoted(data, single='"' in data and allows_single_quotes(data))


def _quoted(text: str, *, single: bool = False) -> str:
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

    quoted: str = SingleQuotedScalarString(text) if single else DoubleQuotedScalarString(text)
    return quoted
