import pytest

from tests.support.deployment import COMPONENT, marks, message, overlay
from tests.support.rules.steps import SITE, beside
from tests.support.rules.widgets import codes


def test_an_object_that_a_later_step_puts_back_in_its_namespace(sample):
    made = sample("""
        === kustomization.yaml
        namespace: shop
        resources: [dns.yaml]
        patchesJson6902:
          - target: {kind: ConfigMap, name: dns}
            patch: '[{"op": "replace", "path": "/metadata/namespace", "value": "kube-system"}]'
        === dns.yaml
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: dns, namespace: kube-system}
    """)
    assert "forced-namespace" not in codes(made)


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


@pytest.mark.parametrize(
    ("name", "place", "count"),
    [
        ("_", "app", 0),
        ("not-used", "app", 0),
        ("NAMESPACE", "app", 0),
        ("any", "part", 0),
        ("monitoring", "app", 1),
    ],
)
def test_a_namespace_that_is_there_to_be_named(sample, name, place, count):
    listing = {place: "resources: [ns.yaml]\n"}
    files = {
        "app/kustomization.yaml": "namespace: shop\n"
        + listing.get("app", "components: [../part]\nconfigMapGenerator: [{name: a}]\n"),
        "part/kustomization.yaml": COMPONENT + listing.get("part", "resources: []\n"),
        f"{place}/ns.yaml": f"apiVersion: v1\nkind: Namespace\nmetadata: {{name: {name}}}\n",
    }
    assert len(marks(sample(files), "forced-namespace")) == count


def test_a_namespace_that_becomes_the_clusters_own_is_a_warning(sample):
    def is_loud(target):
        files = {
            "kustomization.yaml": f"namespace: {target}\nresources: [a.yaml]\n",
            "a.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: spire}\n",
        }
        return [d.is_loud for d in sample(files).diagnostics() if d.code == "forced-namespace"]

    assert (is_loud("kube-system"), is_loud("shop")) == ([True], [False])


READER = """
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: kube-system}
roleRef: {kind: Role, name: extension-apiserver-authentication-reader}
subjects: [{kind: ServiceAccount, name: hook, namespace: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: hook}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get], resourceNames: [%s]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: hook}
roleRef: {kind: ClusterRole, name: hook}
subjects: [{kind: ServiceAccount, name: %s, namespace: shop}]
"""


@pytest.mark.parametrize(
    ("names", "account", "severity"),
    [
        ("extension-apiserver-authentication", "hook", "info"),
        ("", "hook", "info"),
        ("leader", "hook", "warning"),
        ("", "other", "warning"),
    ],
)
def test_another_binding_grants_what_the_moved_one_did(sample, names, account, severity):
    made = sample(beside("namespace: shop\n", READER % (names, account)))
    assert marks(made, "forced-namespace") == [f"{severity}: shop"]
