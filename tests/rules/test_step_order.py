"""Values that a later step overwrites, outdates or forces on an object."""

import pytest

from tests.support.deployment import (
    COMPONENT,
    CONTAINER,
    marks,
    message,
    overlay,
    patch_of,
    project,
)

IMAGE = "/spec/template/spec/containers/0/image"
RETAG = "images: [{name: example.com/shop/web, newTag: v3}]\n"
MERGED = "configMapGenerator: [{name: site, behavior: merge, literals: [tier=%s]}]\n"
SITE = "configMapGenerator: [{name: site, literals: [tier=test]}]\n"


def setting(*changes):
    entry = "  - target: {name: web}\n    patch: |\n      - {op: add, path: %s, value: %s}\n"
    return "patches:\n" + "".join(entry % change for change in changes)


def copy(source, path="metadata.labels.tier"):
    target = f"{{select: {{kind: Deployment}}, fieldPaths: [{path}]}}"
    return f"replacements:\n  - {{{source}, targets: [{target}]}}\n"


@pytest.mark.parametrize(
    ("steps", "lost"),
    [
        (setting(("/spec/replicas", "6")) + "replicas: [{name: web, count: 2}]\n", "6"),
        (setting(("/metadata/namespace", "own")) + "namespace: shop\n", "own"),
        (setting((IMAGE, "example.com/shop/web:v2")) + RETAG, "example.com/shop/web:v2"),
        (setting(("/metadata/labels/tier", "edge")) + copy("sourceValue: back"), "edge"),
        (setting(("/metadata/labels/log", "DEBUG"), ("/metadata/labels/log", "INFO")), "DEBUG"),
        ("namespace: shop\nconfigMapGenerator: [{name: c, namespace: own}]\n", "own"),
        (RETAG.replace("[", "[{name: example.com/shop/web, newTag: v2}, "), "v2"),
        ("labels: [{pairs: {team: a}}, {pairs: {team: b}}]\n", "a"),
    ],
)
def test_a_later_step_overwrites(sample, steps, lost):
    assert marks(sample(project(steps)), "overwritten-value") == [f"warning: {lost}"]


@pytest.mark.parametrize(
    "files",
    [
        project(setting(("/spec/replicas", "2")) + "replicas: [{name: web, count: 2}]\n"),
        project(setting(("/metadata/name", "shop")) + "namePrefix: qa-\n"),
        project(setting((IMAGE, "example.com/shop/web")) + RETAG),
        project(
            setting(("/metadata/labels/new", "x")) + copy("sourceValue: z", "metadata.labels.new")
        ),
        project(setting(("/metadata/labels/tier", "placeholder")) + copy("sourceValue: back")),
        project(SITE + "labels: [{pairs: {tier: all}}]\n" + copy("sourceValue: back")),
        overlay(setting(("/spec/replicas", "6")), "replicas: [{name: web, count: 2}]\n"),
    ],
)
def test_values_that_are_there_to_be_overwritten(sample, files):
    assert marks(sample(files), "overwritten-value") == []


def test_a_component_runs_after_the_generators(sample):
    part = COMPONENT + MERGED % "part"
    made = sample(overlay(SITE, MERGED % "live" + "components: [c]\n", c__kustomization_yaml=part))
    assert marks(made, "overwritten-value") == ["warning: live"]


FROM_SITE = copy("source: {name: site, fieldPath: data.tier}")
FROM_IMAGE = f"source: {{kind: Deployment, fieldPath: {CONTAINER}.image%s}}"
TO_ENV = f"{CONTAINER}.env.0.value"


@pytest.mark.parametrize(
    ("base", "steps", "expected"),
    [
        (SITE + FROM_SITE, MERGED % "live", ["warning: live"]),
        (copy(FROM_IMAGE % "", TO_ENV), RETAG, ["warning: v3"]),
        (copy("source: {kind: Deployment}", TO_ENV), "namePrefix: qa-\n", ["warning: qa-"]),
        (SITE + FROM_SITE, MERGED % "test", []),
        (SITE + FROM_SITE, MERGED % "live" + FROM_SITE, []),
        (SITE + FROM_SITE, MERGED % "live" + setting(("/metadata/labels/tier", "own")), []),
        (copy(FROM_IMAGE % ", options: {delimiter: ':'}", TO_ENV), RETAG, []),
        (SITE + copy("source: {name: site}", TO_ENV), "", []),
    ],
)
def test_a_source_changes_after_it_was_copied(sample, base, steps, expected):
    assert marks(sample(overlay(base, steps)), "stale-copy") == expected


def test_a_component_copies_before_its_parent_patches(sample):
    part = COMPONENT + copy("source: {kind: Deployment, fieldPath: metadata.labels.tier}", TO_ENV)
    steps = "components: [c]\n" + setting(("/metadata/labels/tier", "edge"))
    made = sample(project(steps, c__kustomization_yaml=part))
    assert marks(made, "stale-copy") == ["warning: edge"]


@pytest.mark.parametrize(
    ("base", "parent", "part", "expected"),
    [
        ("", "", SITE + "nameSuffix: -x\n", ["warning: -x"]),
        ("namespace: shop\n", "", SITE + "namespace: own\n", ["warning: own"]),
        ("", "", SITE + "namespace: own\n", ["info: own"]),
        ("", "namespace: shop\n", SITE + "namespace: own\n", []),
        ("namespace: own\n", "", SITE + "namespace: own\n", []),
        ("", "", "namePrefix: qa-\n", []),
    ],
)
def test_a_component_reaches_its_parent(sample, base, parent, part, expected):
    files = overlay(base, parent + "components: [c]\n", c__kustomization_yaml=COMPONENT + part)
    assert marks(sample(files), "component-leak") == expected


def beside(steps, other):
    return project(f"resources: [web.yaml, other.yaml]\n{steps}", other_yaml=other)


BINDING = """
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: view}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: default, namespace: ci}]
"""


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: edge}}", "out of 'edge'"),
        ("{apiVersion: v1, kind: Namespace, metadata: {name: edge}}", "Namespace/edge"),
        ("{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: i}}", "scoped"),
        (BINDING, "overwrites 'ci'"),
    ],
)
def test_a_namespace_is_forced(sample, other, words):
    assert words in message(sample(beside("namespace: shop\n", other)), "forced-namespace")


def test_moving_a_whole_base_is_normal(sample):
    files = overlay("namespace: test\n" + SITE, "namespace: shop\n")
    assert marks(sample(files), "forced-namespace") == []


def service(spec):
    return patch_of(f"spec: {{ports: [{{port: 80}}]{spec}}}\n", "Service", "v1")


def policy(peer):
    spec = f"spec: {{podSelector: {{}}, ingress: [{{from: [{{{peer}}}]}}]}}\n"
    return patch_of(spec, "NetworkPolicy", "networking.k8s.io/v1")


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (service("") + "---\n" + patch_of("", "Endpoints", "v1"), "warning"),
        (service(", type: ExternalName, externalName: db.test"), "info"),
        (service(", selector: {app: theirs}"), "info"),
        (policy("namespaceSelector: {}, podSelector: {matchLabels: {app: nginx}}"), "warning"),
        (policy("podSelector: {matchLabels: {app: web}}"), None),
        (policy("podSelector: {matchLabels: {team: theirs}}"), "info"),
        (policy("podSelector: {matchLabels: {}}"), "info"),
        (service(", selector: {app: web}"), None),
        (service(""), None),
    ],
)
def test_a_selector_is_forced(sample, other, expected):
    made = sample(beside("labels: [{pairs: {team: a}, includeSelectors: true}]\n", other))
    assert marks(made, "forced-selector") == [f"{expected}: pairs"] * bool(expected)
    if expected:
        assert marks(made.fix("forced-selector"), "forced-selector") == []


def test_a_common_label_erases_the_difference_between_workloads(sample):
    files = beside("commonLabels: {app: shop}\n", "")
    files["other.yaml"] = files["web.yaml"].replace("web", "api")
    assert "each now selects the pods of both" in message(sample(files), "forced-selector")


def test_a_listed_transformer_is_not_named_as_a_key(sample):
    sample("""
        === kustomization.yaml
        configMapGenerator: [{name: settings}]
        labels:
          - pairs: {team: shop}
        #                 ^^^^ overwritten-value a transformer of this kustomization
        transformers: [labels.yaml]
        === labels.yaml
        apiVersion: builtin
        kind: LabelTransformer
        metadata: {name: labels}
        labels: {team: web}
        fieldSpecs: [{path: metadata/labels, create: true}]
    """).check()
