import pytest

from kustomize_engine.workspace.settings import Settings
from tests.support.rules.validity import LISTED, said


def test_unserved_apis(checked):
    project = checked("""
        apiVersion: batch/v1beta1
        #           ^^^^^^^^^^^^^ unserved-api 1.25 removed CronJob from batch/v1beta1. Use batch/v1
        kind: CronJob
        metadata: {name: a}
        ---
        apiVersion: v1
        #           ^^ unserved-api serves Role as rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: a}
        ---
        apiVersion: v1
        kind: Configmap
        #     ^^^^^^^^^ unserved-api 'ConfigMap'
        metadata: {name: a}
        ---
        apiVersion: serving.knative.dev/v1
        kind: Service
        metadata: {name: a}
        ---
        apiVersion: v1
        kind: Route
        metadata: {name: a}
        """)
    assert said(project.fix("unserved-api")) == [("unserved-api", "error")]


@pytest.mark.parametrize(("version", "expected"), [("1.25", []), ("1.26", ["unserved-api"])])
def test_the_version_is_a_setting(sample, version, expected):
    text = "apiVersion: autoscaling/v2beta2\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}"
    text += "\nspec: {maxReplicas: 2, scaleTargetRef: {kind: Deployment, name: a}}"
    settings = Settings(kubernetes_version=version)
    project = sample(f"{LISTED}=== object.yaml\n{text}", settings=settings)
    assert [code for code, _ in said(project)] == expected


def custom(api_version, kind):
    return f"=== object.yaml\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n"


def definition(group, kind):
    return f"""=== crds/{kind}.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {kind.lower()}s.{group}}}
spec: {{group: {group}, names: {{kind: {kind}}}, versions: [{{name: v1}}]}}
"""


@pytest.mark.parametrize("listing", [LISTED, ""])
@pytest.mark.parametrize(
    ("api_version", "kind", "meant"),
    [
        ("kustomize.toolkit.fluxcd.io/v1", "Kustomisation", "Kustomization"),
        ("helm.toolkit.fluxcd.io/v2", "HelmRelase", "HelmRelease"),
        ("source.toolkit.fluxcd.io/v1", "OciRepository", "OCIRepository"),
        ("argoproj.io/v1alpha1", "Aplication", "Application"),
    ],
)
def test_a_misspelt_kind_of_flux_or_argo(sample, listing, api_version, kind, meant):
    project = sample(listing + custom(api_version, kind))
    assert said(project) == [("unserved-api", "error")]
    assert f"kind: {meant}\n" in project.fix("unserved-api").read("object.yaml")


@pytest.mark.parametrize(
    ("group", "kind", "defined", "expected"),
    [
        ("a.test", "VMAgnet", "VMAgent", [("unserved-api", "warning")]),
        ("a.test", "VmAgent", "VMAgent", [("unserved-api", "warning")]),
        ("a.test", "VLAgent", "VMAgent", []),
        ("argoproj.io", "Rollout", "Workflow", []),
        ("argoproj.io", "Applications", "Applications", []),
        ("source.toolkit.fluxcd.io", "S3Repository", "Bucket", []),
    ],
)
def test_a_kind_near_a_crd_of_the_repository(sample, group, kind, defined, expected):
    project = sample(LISTED + custom(f"{group}/v1", kind) + definition(group, defined))
    assert said(project) == expected
