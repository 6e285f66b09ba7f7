"""Objects as they may be shown: with Secret values, and copies of them, hidden."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from kustomize_engine.analysis.pairing import counterpart, is_same
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.model.secrets.kinds import Role
from kustomize_engine.model.secrets.redaction import MASK, Redactor
from kustomize_engine.model.secrets.spans import secret_spans
from kustomize_engine.model.secrets.values import Secrets, may_show_secrets
from kustomize_engine.model.writes import differences
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents, plain_source
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, put, string, walk
from kustomize_engine.yaml.spans import Location, Span

CHANGED_MASK = "<hidden, changed>"


class MaskedObject(NamedTuple):
    """A version of an object. `node` has a mask at each of the `hidden` paths.

    `hidden_keys` has the mask of each key that is hidden too, and `path_to` follows them.
    """

    resource: Resource
    node: Mapping
    hidden: tuple[Path, ...]
    hidden_keys: dict[Path, str]

    @property
    def label(self) -> str:
        return id_of(self.node).label if self.hidden else self.resource.label

    def path_to(self, path: Path) -> Path:
        """Where a field of the resource lies in `node`."""
        return tuple(
            self.hidden_keys.get(path[: at + 1], segment) for at, segment in enumerate(path)
        )


def shown(build: Build, resource: Resource) -> MaskedObject:
    """The same node for as long as the version lasts, so that its text can be kept."""
    secrets = build.secrets
    last: list[tuple[Hashable, MaskedObject]] = resource.derived(shown, lambda _: [])
    if not last or last[0][0] is not secrets.state:
        last[:] = [(secrets.state, _shown(secrets, resource))]
    return last[0][1]


def _shown(secrets: Secrets, resource: Resource) -> MaskedObject:
    suspects = resource.derived(_suspects, _suspects)
    hidden = tuple(p for p, node in suspects if isinstance(node, Scalar) and secrets.reveals(node))
    keys = tuple(
        (*path, key)
        for path, node in suspects
        if isinstance(node, Mapping)
        for key in node.fields
        if secrets.hides_key(node, key)
    )
    if not hidden and not keys:
        return MaskedObject(resource, resource.node, (), {})
    masks = {path: f"<hidden key {number}>" for number, path in enumerate(keys, 1)}
    node = resource.derived(
        (shown, hidden, keys),
        lambda _: _with_keys_masked(_masked(resource.node, hidden, MASK), masks),
    )
    return MaskedObject(resource, node, hidden, masks)


def side_by_side(old: MaskedObject, new: MaskedObject) -> tuple[MaskedObject, MaskedObject]:
    """Two versions of an object, neither of which shows a value that the other hides."""
    old, new = _hiding_too(old, new), _hiding_too(new, old)
    return old, _against(old, new)


def _hiding_too(one: MaskedObject, other: MaskedObject) -> MaskedObject:
    own, theirs, hidden = one.resource.node, other.resource.node, set(one.hidden)
    more = tuple(
        there
        for path in other.hidden
        if (there := counterpart(theirs, own, path)) and there not in hidden
        if is_same(find(own, *there), find(theirs, *path))
    )
    node = _masked(one.node, tuple(map(one.path_to, more)), MASK)
    return one._replace(node=node, hidden=one.hidden + more)


def _against(old: MaskedObject, new: MaskedObject) -> MaskedObject:
    """`new`, with another mask where a hidden value, or its hidden key, is not what `old` has."""
    before, after = old.resource.node, new.resource.node

    def has_changed(path: Path) -> bool:
        if there := counterpart(after, before, path):
            return not is_same(find(before, *there), find(after, *path))
        return path in new.hidden_keys and find(old.node, *new.path_to(path)) is not None

    changed = tuple(map(new.path_to, filter(has_changed, new.hidden)))
    return new._replace(node=_masked(new.node, changed, CHANGED_MASK))


def may_quote(workspace: Workspace, entry_points: Iterable[EntryPoint], location: Location) -> bool:
    """Whether the line on which a place starts is free of secret text."""
    if "\0" in plain_source(workspace, location.path).text:  # UTF-16, whose lines lie elsewhere.
        return False
    if any(build_of(workspace, found).secrets.is_on_line(location) for found in entry_points):
        return False
    return location.start.line not in _secret_lines_in(workspace, location.path)


@memoised
def _secret_lines_in(workspace: Workspace, path: str) -> set[int]:
    places = (span.locate() for span in _secret_spans_in(workspace, path))
    return {line for _, start, end in places for line in range(start.line, end.line + 1)}


def redactor_of_file(workspace: Workspace, path: str) -> Redactor:
    """For what is said of a file from its text alone, which no build need have read."""
    spans = _secret_spans_in(workspace, path)

    def is_public(text: str) -> bool:
        everywhere = sum(found.source.text.count(text) for found in documents(workspace, path))
        return everywhere > sum(span.text.count(text) for span in set(spans))

    return Redactor((span.text for span in spans), is_public)


def _secret_spans_in(workspace: Workspace, path: str) -> list[Span]:
    role = Role.KUSTOMIZATION if path.endswith(FILE_NAMES) else Role.ANY
    spans: list[Span] = []
    follows_secret = False
    for found in documents(workspace, path):
        own = secret_spans(found, role)
        if find(found.root, "kind") is None and follows_secret:  # A stray `---` has cut it off.
            own = (Span(found.source, 0, len(found.source.text.rstrip())),)
        follows_secret = bool(own)
        spans += own
    return spans


def _suspects(resource: Resource) -> list[tuple[Path, Node]]:
    """In most objects, only what a step wrote can come from a Secret. That spares walking a CRD."""
    if may_show_secrets(resource):
        return list(walk(resource.node))
    changed = [(path, new) for path, _, new in differences(resource.first.node, resource.node)]
    found = {path: node for start, new in changed if new for path, node in walk(new, start)}
    parents = {path[:-1]: find(resource.node, *path[:-1]) for path, new in changed if new}
    return [(path, node) for path, node in (parents | found).items() if node]


def _masked(root: Mapping, paths: tuple[Path, ...], mask: str) -> Mapping:
    result: Node = root
    for path in paths:
        value = find(root, *path)
        assert value is not None
        result = put(result, path, string(mask, value.span, value.write))
    assert isinstance(result, Mapping)
    return result


def _with_keys_masked(root: Mapping, masks: dict[Path, str]) -> Mapping:
    result = root
    for parent in sorted({path[:-1] for path in masks}, key=len, reverse=True):
        holder = find(result, *parent)
        assert isinstance(holder, Mapping)
        fields = {masks.get((*parent, key), key): value for key, value in holder.fields.items()}
        keys = {key: node for key, node in holder.keys.items() if key in fields}
        changed = put(result, parent, holder.with_fields(fields, keys))
        assert isinstance(changed, Mapping)
        result = changed
    return result
