"""What kustomize 4 accepts was seen with kubectl 1.21 (4.1.2) and 1.25 (4.5.7)."""

import pytest

from kustomize_engine.workspace.settings import Settings
from tests.support.lowering import CONFIG_MAP, committed, loud, reasons

MAKEFILE = "KUSTOMIZE_VERSION ?= v%s\nall:\n\tkustomize build .\n"
REPLACEMENT = """replacements:
  - source: {kind: ConfigMap, fieldPath: %s}
    targets: [{select: {kind: ConfigMap}, fieldPaths: [%s]}]
"""
BUDGET = {
    "kustomization.yaml": "resources: [a.yaml]\n",
    "a.yaml": "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: web}\n",
}


def pinned(sample, version, text):
    files = {"kustomization.yaml": text, "a.yaml": CONFIG_MAP + "data: {a: b}\n"}
    return sample(files | {"Makefile": MAKEFILE % version})


@pytest.mark.parametrize(
    "text",
    [
        "resources: [a.yaml]\npatches: [a.yaml]\n",
        "resources: [a.yaml]\n" + REPLACEMENT % ("metadata.name", "data.owner"),
    ],
)
def test_what_only_kustomize_5_refuses(sample, text):
    assert reasons(pinned(sample, "4.5.7", text)) == ["kustomize 4.5.7 (Makefile:1) accepts it"]
    assert len(loud(pinned(sample, "5.0.1", text))) == 1


@pytest.mark.parametrize("version", ["4.5.7", "5.0.3"])
def test_an_empty_kustomization_is_refused_from_5_1(sample, version):
    accepted = f"kustomize {version} (Makefile:1) accepts it"
    assert reasons(pinned(sample, version, "resources:\n")) == [accepted]
    assert loud(pinned(sample, "5.1.0", "resources:\n")) == ["invalid-kustomization"]


@pytest.mark.parametrize(
    "text",
    ["resources: [b.yaml]\n", "resources: [a.yaml]\n" + REPLACEMENT % ("data.owner", "data.a")],
)
def test_what_every_kustomize_refuses(sample, text):
    assert len(loud(pinned(sample, "4.5.7", text))) == 1


def test_an_api_that_the_pinned_kubernetes_serves(sample):
    files = BUDGET | {"Makefile": "ENVTEST_K8S_VERSION = 1.24.2\n"}
    assert reasons(sample(files)) == ["Makefile:1 pins Kubernetes 1.24"]
    assert loud(sample(files, settings=Settings(kubernetes_version="1.33"))) == ["unserved-api"]
    assert loud(sample(BUDGET | {"Makefile": "K8S_VERSION = 1.25.0\n"})) == ["unserved-api"]


def test_a_beta_api_that_a_supported_kubernetes_has(sample, git):
    text = "apiVersion: storage.k8s.io/v1beta1\nkind: VolumeAttributesClass\nmetadata: {name: a}\n"
    files = BUDGET | {"a.yaml": text}
    assert loud(sample(files)) == ["unserved-api"]
    (reason,) = reasons(committed(sample, files))
    assert "is still supported" in reason
    assert loud(committed(sample, BUDGET)) == ["unserved-api"]
    pin = {"Makefile": "K8S_VERSION = 1.33.1\n"}
    assert reasons(sample(files | pin)) == ["Makefile:1 pins Kubernetes 1.33"]
