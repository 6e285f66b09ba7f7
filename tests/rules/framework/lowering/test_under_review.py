import pytest

from tests.support.lowering import committed, fleet

pytestmark = pytest.mark.usefixtures("git")

WORKLOAD = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"apps/web/map.yaml": WORKLOAD},
        {"new/kustomization.yaml": "resources: [a.yaml, b.yaml]\n"},
        {"new/kustomization.yaml": "resources: []\nnamespace: {{ .Values.ns }}\n"},
    ],
)
def test_what_only_a_commit_excuses_is_loud_in_the_change_that_brings_it(sample, files):
    found = committed(sample, fleet("web") | files).diagnostics()
    assert {(one.is_loud, one.if_new[0].value) for one in found if one.if_new} == {(False, "error")}
