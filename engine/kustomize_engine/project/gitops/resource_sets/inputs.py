"""The inputs of a set: its own, and those of its providers as far as the repository has them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.application_sets.parameters import requirements_of
from kustomize_engine.project.gitops.aside import is_example
from kustomize_engine.project.gitops.declarations import OPERATOR, PROVIDER, may_share_namespace
from kustomize_engine.project.gitops.go_templates.values import data_of
from kustomize_engine.workspace.decode import mapping_at, records_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Mapping, Node, find, items_at, text_at
from kustomize_engine.yaml.spans import Span

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

# gotpl reads `f.a` only as `(f).a`. This is as long as `inputs`, so that no place moves.
INPUTS = "(inpt)"
UNKNOWN = "${?}"  # Stands for a value that only the cluster has.
BUILT_IN = ("id", "provider")  # The keys that the operator adds to each input.
MOST_ROWS = 10_000  # The operator refuses more permutations.

_NESTED = re.compile(rf"(?m)^ +(- +)?kind: *{PROVIDER}\s+(apiVersion:.*\s+)?metadata:")

Providers = dict[str, list[Resource]]


class Provider(NamedTuple):
    """What an entry of `inputsFrom` finds. Without a `resource`, `why_not` says why.

    With `is_raw`, another build deploys it, and may change it.
    """

    entry: Mapping
    resource: Resource | None
    is_raw: bool = False
    why_not: str = ""


class Row(NamedTuple):
    """One run of the templates. `origins` are the maps that gave its values.

    With `is_raw`, the cluster may have other values, or more keys.
    """

    values: dict[str, Any]
    origins: tuple[Node, ...] = ()
    is_raw: bool = False


def is_open(value: Any, unread: Collection[str] = ()) -> bool:
    """Whether it has a Flux variable that is not filled in, or is otherwise unknown."""
    if isinstance(value, dict):
        return any(is_open(child, unread) for key, child in value.items() if key not in unread)
    if isinstance(value, list):
        return any(map(is_open, value))
    return isinstance(value, str) and "${" in value


def providers_among(objects: Iterable[Resource]) -> Providers:
    by_name: Providers = {}
    for found in objects:
        if (found.id.group, found.id.kind) == (OPERATOR, PROVIDER):
            by_name.setdefault(found.id.name, []).append(found)
    return by_name


def providers_of(
    workspace: Workspace, project: Project, resource: Resource, beside: Providers
) -> Iterator[Provider]:
    """Those that are deployed with the set come first, as another cluster may have a namesake."""
    for entry in records_at(resource.node, "spec", "inputsFrom"):
        own = _named_by(entry, resource, beside)
        others: Providers = {}
        if not (own and text_at(entry, "name")):
            taken = {found.first.id.name for found in own}
            for found in _named_by(entry, resource, _written(workspace, project)):
                if found.id.name not in taken:
                    others.setdefault(found.id.name, []).append(found)
        if mapping_at(entry, "selector") and _are_made(workspace, project):
            yield Provider(entry, None, why_not="A template may make more of these providers")
        elif not (own or others):
            yield Provider(entry, None, why_not="The repository has no such provider")
        yield from (_provider(entry, [found], is_raw=False) for found in own)
        yield from (_provider(entry, namesakes, is_raw=True) for namesakes in others.values())


def _named_by(entry: Mapping, resource: Resource, providers: Providers) -> list[Resource]:
    name, selector = text_at(entry, "name"), mapping_at(entry, "selector")
    meant = providers.get(name, [])
    if selector and not name:
        wanted = requirements_of(selector)
        meant = [
            found
            for found in itertools.chain(*providers.values())
            if all(each.holds(found.metadata_texts("labels")) for each in wanted)
        ]
    return [one for one in meant if may_share_namespace(one.id.namespace, resource.id.namespace)]


def _provider(entry: Mapping, namesakes: list[Resource], *, is_raw: bool) -> Provider:
    if any(text_at(found.node, "spec", "type") != "Static" for found in namesakes):
        return Provider(entry, None, why_not="This provider asks a service")
    if len(namesakes) > 1 or is_open(namesakes[0].id.name):
        return Provider(entry, None, why_not="Several providers may be meant")
    return Provider(entry, namesakes[0], is_raw)


@memoised
def _written(workspace: Workspace, project: Project) -> Providers:
    paths = _providing_files(workspace, project)
    return providers_among(one for path in paths for one in manifests_in(workspace, path).resources)


@memoised
def _are_made(workspace: Workspace, project: Project) -> bool:
    return any(summary(workspace, path, _nests) for path in _providing_files(workspace, project))


def _providing_files(workspace: Workspace, project: Project) -> list[str]:
    files = (f for f in project.tree(workspace).yaml_files if summary(workspace, f, _may_provide))
    return [path for path in files if not is_example(project, path)]


def _may_provide(text: str) -> bool:
    return PROVIDER in text


def _nests(text: str) -> bool:
    return "<<" in text and _NESTED.search(text) is not None


def rows_of(resource: Resource, providers: list[Provider]) -> tuple[list[Row], dict[Span, str]]:
    """Those that are known, and why there may be others."""
    spec = find(resource.node, "spec")
    gaps = {each.entry.span: each.why_not for each in providers if each.why_not}
    for node in (find(spec, "inputs"), *items_at(spec, "inputs")):
        if node and is_open(text_at(node)):
            gaps[node.span] = "These inputs are not known"
    own = [_row(resource, each) for each in records_at(spec, "inputs")]
    known = {each.resource.id.name: (each.resource, each) for each in providers if each.resource}
    provided = {
        name: [_row(found, mapping_at(found.node, "spec", "defaultValues"), is_raw=each.is_raw)]
        for name, (found, each) in sorted(known.items())
    }
    filled = [(name, rows) for name, rows in ((resource.id.name, own), *provided.items()) if rows]
    if not filled:
        return [] if gaps else [Row({})], gaps
    if text_at(spec, "inputStrategy", "name") != "Permute":
        return [row for _, rows in filled for row in rows], gaps
    # Each provider is a key, and a selector may also find one of another repository.
    selects = any(mapping_at(each.entry, "selector") for each in providers)
    return [] if gaps else [*itertools.islice(_permuted(filled, selects), MOST_ROWS + 1)], gaps


def _row(giver: Resource, values: Mapping | None, *, is_raw: bool = False) -> Row:
    _, _, kind, name, namespace = giver.id
    provider = {
        "apiVersion": giver.id.api_version,
        "kind": kind,
        "name": name,
        "namespace": namespace or UNKNOWN,
    }
    own = data_of(values, int) if values else {}
    is_raw |= is_open([name, *own])
    return Row({"id": UNKNOWN, **own, "provider": provider}, (values,) if values else (), is_raw)


def _permuted(groups: list[tuple[str, list[Row]]], is_raw: bool) -> Iterator[Row]:
    keys = ["_".join(re.findall("[a-z0-9]+", name.lower())) for name, _ in groups]
    for rows in itertools.product(*(rows for _, rows in groups)):
        values = {key: row.values for key, row in zip(keys, rows, strict=True)}
        origins = tuple(origin for row in rows for origin in row.origins)
        yield Row({**values, "id": UNKNOWN}, origins, is_raw or any(row.is_raw for row in rows))
