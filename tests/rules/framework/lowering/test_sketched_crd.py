import pytest

from tests.support.lowering import committed, loud, reasons
from tests.support.rules.custom_resources import CRD, WIDGET

pytestmark = pytest.mark.usefixtures("git")

GENERATED = CRD.replace("com}", "com, annotations: {controller-gen.kubebuilder.io/version: v1}}")


def widgets(names, field="colour: red", crd=CRD):
    spec = f"spec: {{size: 1, {field}}}\n"
    files = {f"web/{name}.yaml": WIDGET.replace("one", name) + spec for name in names}
    listed = ", ".join(f"{name}.yaml" for name in names)
    return files | {"web/kustomization.yaml": f"resources: [{listed}]\n", "crds/a.yaml": crd}


def test_many_objects_outvote_a_typed_crd(sample):
    reason = "3 committed files agree, so crds/a.yaml may not be the cluster's CRD"
    assert reasons(committed(sample, widgets("abc"))) == [reason] * 3


@pytest.mark.parametrize(
    "files", [widgets("ab"), widgets("abc", "shpae: Round"), widgets("abc", crd=GENERATED)]
)
def test_a_few_objects_a_typo_and_a_generated_crd(sample, files):
    assert set(loud(committed(sample, files))) == {"unknown-field"}


def test_new_objects_have_no_vote(sample):
    assert loud(sample(widgets("abc"))) == ["unknown-field"] * 3
