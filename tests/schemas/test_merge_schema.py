import pytest

from kustomize_schemas.merge_schema import BUILTIN, custom

GVK = "x-kubernetes-group-version-kind"
WIDGET = {"group": "example.com", "version": "v1", "kind": "Widget"}
BY_NAME = {
    "type": "array",
    "x-kubernetes-patch-strategy": "merge",
    "x-kubernetes-patch-merge-key": "name",
}


def merging(schema, path):
    for segment in path.split("."):
        schema = schema and (schema.elements() if segment == "[]" else schema.field(segment))
    return schema and (schema.strategy, schema.merge_keys)


def widget(properties, **definitions):
    return {"definitions": {"Widget": {GVK: [WIDGET], "properties": properties}, **definitions}}


@pytest.mark.parametrize(
    ("api_version", "kind", "path", "expected"),
    [
        ("v1", "Pod", "spec.containers", ("merge", ("name",))),
        ("v1", "Pod", "spec.containers.[].ports", ("merge", ("containerPort", "protocol"))),
        ("v1", "Pod", "spec.ephemeralContainers.[].ports", None),
        ("v1", "Pod", "spec.tolerations", None),
        ("v1", "Secret", "metadata.finalizers", ("merge", ())),
        ("apps/v1", "DaemonSet", "spec.template.spec.volumes", ("merge,retainKeys", ("name",))),
        ("autoscaling/v2", "HorizontalPodAutoscaler", "metadata.finalizers", None),
        ("apps/v1beta1", "Deployment", "spec.template.spec.containers", None),
    ],
)
def test_builtin_merge_keys(api_version, kind, path, expected):
    assert merging(BUILTIN.schema_for(api_version, kind), path) == expected


def test_only_kinds_known_in_1_21_are_cluster_scoped():
    assert BUILTIN.is_cluster_scoped("v1", "Namespace")
    assert not BUILTIN.is_cluster_scoped("v1", "Service")
    assert not BUILTIN.is_cluster_scoped("flowcontrol.apiserver.k8s.io/v1", "FlowSchema")


def test_custom_schema_drops_builtin_merge_keys_but_keeps_scopes():
    api = custom(widget({"parts": BY_NAME}))
    assert merging(api.schema_for("example.com/v1", "Widget"), "parts") == ("merge", ("name",))
    assert api.schema_for("apps/v1", "Deployment") is None
    assert api.schema_for("kustomize.config.k8s.io/v1beta1", "Kustomization")
    assert api.is_cluster_scoped("v1", "Namespace")


def test_custom_schema_can_refer_to_the_builtin_one_once_that_is_loaded():
    document = widget({"pod": {"$ref": "#/definitions/io.k8s.api.core.v1.PodSpec"}})
    found = {
        builtin: merging(
            custom(document, builtin).schema_for("example.com/v1", "Widget"), "pod.containers"
        )
        for builtin in ("dropped", "loses")
    }
    assert found == {"dropped": None, "loses": ("merge", ("name",))}


def test_references():
    properties = {
        "hidden": {"$ref": "#/definitions/List", **BY_NAME},
        "loop": {"$ref": "#/definitions/Loop"},
        "map": {"additionalProperties": BY_NAME},
    }
    document = widget(properties, List={"type": "array"}, Loop={"$ref": "#/definitions/Loop"})
    schema = custom(document).schema_for("example.com/v1", "Widget")
    assert merging(schema, "hidden") == ("", ())
    assert merging(schema, "loop") is None
    assert merging(schema, "map.any") == ("merge", ("name",))


@pytest.mark.parametrize(
    ("paths", "expected"),
    [(["/widgets"], True), (["/namespaces/{namespace}/widgets", "/widgets"], False), ([], False)],
)
def test_paths_give_the_scope(paths, expected):
    api = custom({"paths": {path: {"get": {GVK: WIDGET}} for path in paths}})
    assert api.is_cluster_scoped("example.com/v1", "Widget") is expected


@pytest.mark.parametrize(
    "document",
    [[1], {"definitions": []}, widget({"a": 1}), widget([]), {"definitions": {"A": {GVK: [{}]}}}],
)
def test_refuses_a_malformed_document(document):
    with pytest.raises(ValueError, match=r"must be|needs"):
        custom(document)
