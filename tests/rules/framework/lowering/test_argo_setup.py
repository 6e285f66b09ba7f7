import pytest

from tests.project.projects import config
from tests.support.lowering import application, committed, loud, reasons

OUTSIDE = {
    "argo/web.yaml": application("web", "web"),
    "web/kustomization.yaml": "configMapGenerator: [{name: a, files: [../scripts/run.py]}]\n",
    "scripts/run.py": "pass\n",
}
PLUGIN = "configs:\n  cmp:\n    plugins:\n      own:\n        discover: {fileName: '*.yaml'}\n"


def test_build_options_that_lie_elsewhere_may_lift_the_restrictor(sample):
    made = committed(sample, OUTSIDE)
    assert reasons(made) == [
        "Argo CD's build options are not in this repository, and may have that flag"
    ]
    made.write("web/kustomization.yaml", OUTSIDE["web/kustomization.yaml"] + "namePrefix: a-\n")
    assert loud(made) == ["file-outside-root"]


@pytest.mark.parametrize(
    "settings",
    [config("argocd-cm"), "configs:\n  cm:\n    kustomize.buildOptions: --enable-helm\n"],
)
def test_build_options_that_lack_the_flag_leave_no_doubt(sample, settings):
    assert loud(committed(sample, OUTSIDE | {"setup/argo.yaml": settings})) == ["file-outside-root"]


@pytest.mark.parametrize(
    ("plugin", "source", "is_loud"),
    [(PLUGIN, "web", False), ("", "web", True), (PLUGIN, "web, directory: {recurse: true}", True)],
)
def test_a_plugin_may_discover_a_source_that_names_no_tool(sample, plugin, source, is_loud):
    files = {
        "argo/web.yaml": application("web", source),
        "web/a.yaml": f"{config('a')}---\nreleases: []\n",
        "setup/values.yaml": plugin,
    }
    found = committed(sample, files).diagnostics()
    assert [d.is_loud for d in found if d.code == "invalid-argo-manifest"] == [is_loud]
