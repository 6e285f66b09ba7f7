"""A pod or a HelmRelease asks for a key that the build's ConfigMap or Secret does not have.

Under a generator's `files`, the key is the file's base name, and `behavior: replace` drops the keys
of the base. Flux's `valuesFrom` reads `values.yaml` unless it has a `valuesKey`.

An `optional` reference is not marked, nor one to an object that is defined elsewhere, is empty, or
is a plain Secret that something may fill in later.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.references.links import links_of
from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.analysis.validation.builds import builtin_kind
from kustomize_engine.kubernetes.placeholders import is_template
from kustomize_engine.kubernetes.workloads import WORKLOADS, containers, entries, in_pod, text_set
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import did_you_mean, may_show, place_of, respelling
from kustomize_engine.rules.common.validity import is_whole, pod_example
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity, Verdicts
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, Path, fields_at, find, text_at
from kustomize_schemas import kubernetes

_PROJECT = pod_example(
    "env:\n        - name: LEVEL\n          valueFrom:\n"
    "            configMapKeyRef: {name: logging, key: %s}"
).replace("=== pod", "configMapGenerator:\n  - {name: logging, literals: [level=debug]}\n=== pod")

RULE = Rule("missing-data-key", Severity.WARNING, _PROJECT % "levels", _PROJECT % "level")


_Store = tuple[str, str, str]  # A kind, a name and a namespace.


class _Use(NamedTuple):
    kind: str
    name: str
    key: str
    path: Path


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    objects = context.build.tracked_resources
    stores = objects.index(_as_store)

    def look(workload: Resource) -> tuple[list[tuple[Resource, _Use, Resource]], list[_Store]]:
        uses = workload.derived(_uses, _uses) if _is_user(workload) else []
        wanted = [(use.kind, use.name, workload.scope) for use in uses]
        absent = [
            (workload, use, store)
            for use, key in zip(uses, wanted, strict=True)
            for store in stores.at(key)[-1:]
            if use.key not in store.derived(_keys, _keys)
        ]
        return absent, wanted

    for workload, use, store in objects.join(RULE, look, _as_store).flat() if stores else ():
        is_served = workload.id.kind == "HelmRelease" or builtin_kind(
            workload, kubernetes.release(context.project.settings.kubernetes_version)
        )
        if is_served and is_whole(store, context):
            yield from _judge(workload, use, store)


def _is_user(resource: Resource) -> bool:
    return resource.id.kind in WORKLOADS or resource.id.kind == "HelmRelease"


def _as_store(resource: Resource) -> list[_Store]:
    is_store = resource.id.api_version == "v1" and resource.id.kind in ("ConfigMap", "Secret")
    return [(resource.id.kind, resource.id.name, resource.scope)] if is_store else []


def _keys(store: Resource) -> frozenset[str]:
    fields = ("data", "binaryData", "stringData")
    return frozenset(key for field in fields for key in fields_at(store.node, field))


def _uses(workload: Resource) -> list[_Use]:
    found = _values(workload) if workload.id.kind == "HelmRelease" else _references(workload.node)
    return [use for use in found if use.key and not is_template(use.key)]


def _values(release: Resource) -> Iterator[_Use]:
    for link in links_of(release):
        if link.field == "valuesFrom" and not link.is_optional:
            key = text_set(link.holder, "valuesKey") or "values.yaml"
            yield _Use(link.kind, link.name, key, (*link.mention.path[:-1], "valuesKey"))


def _references(root: Mapping) -> Iterator[_Use]:
    for path, container in containers(root):
        for at, variable in entries(container, path, "env"):
            for kind, field in (("ConfigMap", "configMapKeyRef"), ("Secret", "secretKeyRef")):
                if _is_needed(source := find(variable, "valueFrom", field)):
                    place = (*at, "valueFrom", field, "key")
                    yield _Use(kind, text_at(source, "name"), text_set(source, "key"), place)
    for path, volume in in_pod(root, "volumes"):
        for kind, field, name in (
            ("ConfigMap", "configMap", "name"),
            ("Secret", "secret", "secretName"),
        ):
            if _is_needed(source := find(volume, field)):
                for at, item in entries(volume, path, field, "items"):
                    yield _Use(kind, text_at(source, name), text_set(item, "key"), (*at, "key"))


def _is_needed(source: Node | None) -> bool:
    return source is not None and text_at(source, "optional") != "true"


def _judge(workload: Resource, use: _Use, store: Resource) -> Iterator[Finding]:
    keys = store.derived(_keys, _keys)
    meant = nearest(use.key, keys)
    # A hashed name is made for this content, so nothing adds to it in the cluster.
    is_final = store.marks.needs_hash or use.kind == "ConfigMap"
    if not keys or not (is_final or meant) or not may_show(workload.node, use.path):
        return
    effect = "the release fails" if workload.id.kind == "HelmRelease" else "the pod cannot start"
    message = f"{store.first.label} has no key '{use.key}', so {effect}"
    related = (Related(store.span, f"The {use.kind}"),)
    fix = respelling(find(workload.node, *use.path), meant)
    yield Finding(place_of(workload.node, use.path), message + did_you_mean(meant), related, fix)
