import pytest

from tests.support.lowering import application, committed, fleet, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

CLAIM = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: %s}\n"
SIZE = "spec: {resources: {requests: {storage: 2Gi}}}\n"


def claims(names):
    files = {f"{name}.yaml": CLAIM % name + SIZE for name in names}
    return files | {"kustomization.yaml": f"resources: [{', '.join(files)}]\n"}


def test_a_habit_of_leaving_a_field_out(sample):
    assert len(reasons(committed(sample, claims("abc")))) == 3


def test_one_object_or_uncommitted_ones_are_mistakes(sample):
    assert loud(committed(sample, claims("a"))) == ["missing-field"]
    assert loud(sample(claims("abc"))) == ["missing-field"] * 3


@pytest.mark.parametrize(("name", "codes"), [("size-patch", []), ("claim", ["missing-field"])])
def test_a_patch_that_flux_applies_as_an_object(sample, name, codes):
    files = {f"apps/web/{path}": text for path, text in claims([name]).items()}
    assert loud(committed(sample, fleet("web") | files)) == codes


@pytest.mark.parametrize(("more", "codes"), [("", []), ("parameters: {a: b}\n", ["missing-field"])])
def test_an_object_with_only_metadata(sample, more, codes):
    text = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\n"
    text += "metadata: {name: fast, annotations: {default: 'true'}}\n"
    files = {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": text + more}
    assert loud(committed(sample, files)) == codes


def test_a_mistake_that_was_copied_into_whole_objects(sample):
    whole = {n: t.replace("spec: {", "spec: {volumeName: a, ") for n, t in claims("abc").items()}
    assert loud(committed(sample, whole)) == ["missing-field"] * 3


@pytest.mark.parametrize(("more", "is_loud"), [("", False), (", containers: []", True)])
def test_a_workload_without_containers_that_flux_applies(sample, more, is_loud):
    text = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: dns}\n"
    text += f"spec: {{template: {{spec: {{nodeSelector: {{a: b}}{more}}}}}}}\n"
    assert bool(loud(committed(sample, fleet("web") | {"apps/web/map.yaml": text}))) == is_loud


def test_a_workload_without_containers_that_argo_cd_applies(sample):
    text = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: dns, namespace: dns}\n"
    files = {
        "argo/dns.yaml": application("dns", "dns"),
        "dns/it.yaml": text + "spec: {replicas: 3}\n",
    }
    assert set(reasons(committed(sample, files))) == {
        "it has no containers, so it likely updates an existing workload"
    }


@pytest.mark.parametrize(
    ("metadata", "is_loud"),
    [
        ("namespace: kube-system", False),
        ("namespace: dns, annotations: {argocd.argoproj.io/sync-options: Prune=false}", False),
        ("namespace: dns", True),
    ],
)
def test_one_value_for_an_object_of_the_cluster(sample, metadata, is_loud):
    text = f"apiVersion: v1\nkind: Service\nmetadata: {{name: dns, {metadata}}}\n"
    text += "spec: {sessionAffinity: ClientIP}\n"
    files = {"argo/dns.yaml": application("dns", "dns"), "dns/it.yaml": text}
    assert bool(loud(committed(sample, files))) == is_loud


@pytest.mark.parametrize(("more", "is_loud"), [("tty: true", False), ("image: dns", True)])
def test_a_workload_that_only_adjusts_a_container(sample, more, is_loud):
    text = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: dns}\n"
    text += f"spec: {{template: {{spec: {{containers: [{{name: dns, {more}}}]}}}}}}\n"
    assert bool(loud(committed(sample, fleet("web") | {"apps/web/map.yaml": text}))) == is_loud


STUB = "  - name: %s\n    type: kubernetes.io/dockerconfigjson\n"
STUBS = (
    "resources: [sealed.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\nsecretGenerator:\n"
)
SEALED = (
    "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: pull}\n"
    "spec: {encryptedData: {.dockerconfigjson: AgB}}\n"
)


def test_a_stub_that_a_sealed_secret_fills(sample):
    files = {"kustomization.yaml": STUBS + STUB % "pull", "sealed.yaml": SEALED}
    assert reasons(committed(sample, files)) == ["the SealedSecret of that name likely fills it"]


@pytest.mark.parametrize(
    "entries", [STUB % "pull" + STUB % "other", STUB % "pull" + "    literals: [config=a]\n"]
)
def test_a_secret_that_is_no_such_stub(sample, entries):
    files = {"kustomization.yaml": STUBS + entries, "sealed.yaml": SEALED}
    assert loud(committed(sample, files)) == ["missing-field"]
