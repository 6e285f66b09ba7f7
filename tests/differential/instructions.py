"""Patches, replacements and field specs, aimed at objects that exist."""

import json

from tests.differential.objects import an_object, places
from tests.differential.values import KEYS, NAMES, NAMESPACES


def identity(target):
    group, _, version = target["apiVersion"].rpartition("/")
    metadata = {k: str(v) for k, v in target["metadata"].items() if k in ("name", "namespace")}
    return {"group": group, "version": version, "kind": target["kind"], **metadata}


def exact_selector(dice, target):
    wanted = identity(target)
    return dice.maybe(0.3, **wanted) | {"kind": wanted["kind"], "name": wanted["name"]}


def selector(dice, target):
    wanted = dice.maybe(**identity(target))
    wanted |= dice.maybe(0.1, name=dice.one("web.*", "db|app", ".*"), kind="Dep.*|Service")
    wanted |= dice.maybe(0.1, namespace=dice.one(*NAMESPACES))
    labels = dice.one("app=web", "app", "!tier", "app in (db, web)", "app!=db,a")
    return wanted | dice.maybe(0.1, labelSelector=labels, annotationSelector="a")


def _body(target):
    """The places whose change leaves the object's identity alone."""
    fixed = {("apiVersion",), ("kind",), ("metadata",), ("metadata", "name")}
    found = [(path, value) for path, value in places(target) if path not in fixed]
    return found or [(("metadata", "name"), "")]


def merge_patch(dice, target):
    patch = _thinned(dice, dice.one(target, an_object(dice, target["kind"])), 0)
    metadata = patch.get("metadata") or {}
    metadata.pop("namespace", None)
    metadata |= {k: v for k, v in target["metadata"].items() if k in ("name", "namespace")}
    head = {"apiVersion": target["apiVersion"], "kind": target["kind"], "metadata": metadata}
    return patch | head | dice.maybe(0.02, **{"$patch": "delete"})


def _thinned(dice, value, depth):
    if depth > 1 and dice.chance(0.06):
        return None
    directive = dice.maybe(0.06 * (depth > 1), **{"$patch": dice.one("replace", "delete", "merge")})
    if isinstance(value, dict):
        return directive | {
            key: child
            if key in ("name", "port", "containerPort")
            else _thinned(dice, child, depth + 1)
            for key, child in value.items()
            if key in ("name", "port", "containerPort") or dice.chance(0.75)
        }
    if isinstance(value, list):
        items = [_thinned(dice, item, depth + 1) for item in value]
        has_maps = any(isinstance(item, dict) for item in value)
        return [item for item in items if item is not None] + [directive] * bool(
            directive and has_maps
        )
    return dice.scalar() if dice.chance(0.3) else value


def json_patch(dice, target):
    def pointer(path):
        return "".join("/" + str(part).replace("/", "~1") for part in path)

    def operation():
        path, value = dice.one(*_body(target))
        name = dice.one("add", "add", "replace", "replace", "remove", "copy", "move", "test")
        if dice.chance(0.1):
            return {"op": "replace", "path": "/metadata/name", "value": dice.one(*NAMES)}
        if name in ("copy", "move"):
            return {"op": name, "from": pointer(path), "path": "/extra"}
        if name == "test":
            return {"op": name, "path": pointer(path), "value": value}
        if name == "add" and isinstance(value, dict | list):
            last = dice.one(*KEYS) if isinstance(value, dict) else dice.one("-", 0)
            value = dice.one(*value, {}) if isinstance(value, list) else dice.scalar()
            return {"op": name, "path": pointer((*path, last)), "value": value}
        return {"op": name, "path": pointer(path), "value": _thinned(dice, value, 2)}

    operations = dice.some(operation)
    return json.dumps(operations) + "\n" if dice.chance(0.2) else dice.dump(operations, flow=False)


def field_path(dice, target, path, *, wildcards):
    parts, node = [], target
    for key in path:
        node = node[key]
        if isinstance(key, str):
            parts.append(dice.one(f"[{key}]", key.replace(".", "\\.")) if "." in key else key)
        elif isinstance(node, dict) and "name" in node and dice.chance(0.6):
            parts.append(f"[name={node['name']}]")
        elif isinstance(node, str) and node.isalpha() and dice.chance(0.4):
            parts.append(f"[={node}]")
        else:
            parts.append("*" if wildcards and dice.chance(0.4) else str(key))
    return ".".join(parts)


def replacement(dice, objects):
    def delimited(indexes):
        return dice.maybe(
            0.2, options={"delimiter": dice.one(*":/-."), "index": dice.one(*indexes)}
        )

    source = dice.one(*objects)
    found = [place for place in places(source) if place[1] not in (None, {}, [])]
    path, value = dice.one(*found)
    if dice.chance(0.5):
        path, value = dice.one(*(place for place in found if isinstance(place[1], str)))
    is_scalar = not isinstance(value, dict | list)

    def target():
        chosen = dice.one(*objects)
        alike = [p for p, old in _body(chosen) if isinstance(old, dict | list) != is_scalar]
        at = dice.one(*alike) if alike and dice.chance(0.9) else dice.one(*_body(chosen))[0]
        text = field_path(dice, chosen, at, wildcards=True)
        entry = {"select": exact_selector(dice, chosen)} | (
            delimited((-1, 0, 1, 5)) if is_scalar else {}
        )
        if at[-1] == "file":
            text += dice.one("", ".a.b", ".c.0", ".a", ".c.*", ".a.new")
        if dice.chance(0.4) or not alike:
            entry["options"] = entry.get("options", {}) | {"create": True}
            if dice.chance(0.6):
                entry["select"] = selector(dice, chosen)
                text = dice.one(*_CREATED)
        entry |= dice.maybe(0.15, reject=[selector(dice, dice.one(*objects))])
        return entry | {"fieldPaths": [text]} if dice.chance(0.96) or not is_scalar else entry

    origin = exact_selector(dice, source) | (delimited((0,)) if is_scalar else {})
    origin |= dice.maybe(0.85, fieldPath=field_path(dice, source, path, wildcards=False))
    head = {"source": origin} if dice.chance(0.85) else {"sourceValue": dice.string()}
    return head | {"targets": dice.some(target)}


_CREATED = [
    *("metadata.annotations.a", "metadata.labels.app", "metadata.annotations.[x.io/name]"),
    *("spec.made.0.deep", "spec.items.[name=web].value", "data.a", "spec.list.[=a]"),
    *("metadata.namespace", "spec.template.spec.containers.[name=db].env.[name=A].value"),
]


def variable(dice, name, target):
    found = [path for path, value in places(target) if not isinstance(value, dict | list)]
    path = field_path(dice, target, dice.one(*found), wildcards=False)
    wanted = identity(target)
    reference = {"apiVersion": target["apiVersion"], "kind": wanted["kind"], "name": wanted["name"]}
    reference |= dice.maybe(0.15, namespace=wanted.get("namespace", "default"))
    return {"name": name, "objref": reference} | dice.maybe(fieldref={"fieldPath": path})


def field_specs(dice, *paths):
    creates = dice.maybe(0.5, create=True)  # Specs that disagree on this mostly fail the build.

    def spec():
        kind = dice.maybe(0.6, kind=dice.one("Widget", "Widget", "Deployment", "ConfigMap"))
        return {"path": dice.one(*paths), **kind} | creates | dice.maybe(0.05, create=not creates)

    return dice.some(spec)


MAPS = ("metadata/labels", "metadata/annotations", "spec/tags", "spec/template/metadata/labels")
TEXTS = ("metadata/name", "spec/ref/name", "spec/items[]/name", "spec/size", "data/a")


def crds(dice):
    marks = dice.maybe(
        tags={dice.one("x-kubernetes-label-selector", "x-kubernetes-annotation"): ""},
        size={"x-kubernetes-identity": ""},
        ref={
            "x-kubernetes-object-ref-api-version": "v1",
            "x-kubernetes-object-ref-kind": dice.one("ConfigMap", "Service"),
        },
    )
    top = {"apiVersion": {}, "kind": {}, "metadata": {}, "spec": {"$ref": "x.Spec"}}
    return {
        "x.Widget": {"Schema": {"properties": top}},
        "x.Spec": {"Schema": {"properties": marks}},
    }


def openapi():
    merge = {"x-kubernetes-patch-merge-key": "name", "x-kubernetes-patch-strategy": "merge"}
    spec = {"properties": {"items": {"type": "array", "items": {"type": "object"}, **merge}}}
    kinds = [{"group": "example.com", "version": "v1", "kind": "Widget"}]
    widget = {"properties": {"spec": spec}, "x-kubernetes-group-version-kind": kinds}
    return {"definitions": {"Widget": widget}}


def configuration(dice):
    referrer = {"kind": "Widget", "path": dice.one("spec/ref", "spec/ref/name", "spec/items")}
    return dice.maybe(
        0.3,
        nameReference=[{"kind": dice.one("ConfigMap", "Service"), "fieldSpecs": [referrer]}],
        commonLabels=field_specs(dice, *MAPS[2:]),
        labels=field_specs(dice, "spec/tags"),
        templateLabels=field_specs(dice, "spec/tags"),
        commonAnnotations=field_specs(dice, "spec/notes"),
        namePrefix=field_specs(dice, *TEXTS[1:]),
        nameSuffix=field_specs(dice, *TEXTS[1:]),
        namespace=field_specs(dice, "spec/ref/namespace", "subjects/namespace"),
        varReference=field_specs(dice, "data", "spec/size"),
        images=field_specs(dice, "spec/image"),
        replicas=field_specs(dice, "spec/size"),
    )
