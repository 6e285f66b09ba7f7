import pytest

from kustomize_engine.rules.gitops.argo_example import application_example
from tests.support.deployment import marks

CHART = "=== apps/web/kustomization.yaml\nhelmCharts: [{name: web, repo: 'https://charts.test'}]\n"
URL = "https://raw.githubusercontent.com/argoproj/argo-cd/v3.1.0/manifests/install.yaml"
INSTALL = f"=== up.sh\nkubectl apply -f {URL}\n"


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ("", 0),
        (INSTALL, 1),
        (INSTALL + "kustomize build --enable-helm apps/web\n", 1),
        (INSTALL + "=== values.yaml\nconfigs: {cm: {kustomize.buildOptions: --enable-helm}}\n", 0),
        (INSTALL + "=== values.yaml\nkustomize.buildOptions: --enable-alpha-plugins\n", 0),
        (INSTALL + "=== cmp.yaml\nkind: ConfigManagementPlugin\nargs: [--enable-helm]\n", 0),
    ],
)
def test_only_an_argo_cd_that_the_repository_sets_up_is_known(sample, files, count):
    made = sample(application_example(files=CHART + files))
    assert len(marks(made, "helm-not-enabled")) == count
