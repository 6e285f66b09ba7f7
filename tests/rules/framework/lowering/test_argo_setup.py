import pytest

from tests.project.projects import config
from tests.support.lowering import application, committed, loud, reasons

OUTSIDE = {
    "argo/web.yaml": application("web", "web"),
    "web/kustomization.yaml": "configMapGenerator: [{name: a, files: [../scripts/run.py]}]\n",
    "scripts/run.py": "pass\n",
}
INSTALL = "https://raw.githubusercontent.com/argoproj/argo-cd/stable/manifests/install.yaml"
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
    [
        config("argocd-cm"),
        "configs:\n  cm:\n    kustomize.buildOptions: --enable-helm\n",
        "configs:\n  params: {a: b}\n\n  cm:\n    url: https://argo.test\n",
        "apiVersion: argoproj.io/v1beta1\nkind: ArgoCD\nmetadata: {name: a}\n",
        "patches:\n  - path: a.yaml\n    target:\n      name: argocd-cm\n",
        "helmCharts:\n  - name: argo-cd\n",
        "spec:\n  chart:\n    spec:\n      chart: argo-cd\n",
        f"resources:\n  - {INSTALL}\n",
        "resources: [github.com/argoproj/argo-cd//manifests/ha/cluster-install?ref=v3.0.0]\n",
    ],
)
def test_build_options_that_lack_the_flag_leave_no_doubt(sample, settings):
    assert loud(committed(sample, OUTSIDE | {"setup/argo.yaml": settings})) == ["file-outside-root"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.yaml": f"resources:\n  # - {INSTALL}\n"},
        {"a.yaml": f"steps:\n  - run: kubectl apply -f {INSTALL}\n"},
        {"a.yaml": "resources: [github.com/argoproj/argo-cd/manifests/crds]\n"},
        {"a.yaml": config("argocd-cmd-params-cm")},
        {
            "a.yaml": "- op: add\n  path: /data/kustomize.buildOptions\n"
            "  value: --load-restrictor LoadRestrictionsNone\n"
        },
        {
            "a.yaml": f"resources: [{INSTALL}]\n",
            "up.sh": "kubectl patch cm argocd-cm -p "
            """'{"data":{"kustomize.buildOptions":"--load-restrictor LoadRestrictionsNone"}}'\n""",
        },
    ],
)
def test_what_does_not_show_that_the_flag_is_lacking(sample, files):
    assert loud(committed(sample, OUTSIDE | files)) == []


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


WRITES = "sops -d map.enc.yaml > map.yaml"
DECRYPTS = 'for f in *.enc.yaml; do sops --decrypt "$f" > "${f/.enc/}"; done'
LISTED = "resources: [map.yaml]\n"


def encrypted(command, sought="map.enc.yaml", source="web"):
    plugin = (
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cmp\ndata:\n  plugin.yaml: |\n"
        "    kind: ConfigManagementPlugin\n    spec:\n      generate:\n        args:\n"
        f"          - |\n            {command}\n            kustomize build .\n"
        f"      discover:\n        fileName: '{sought}'\n"
    )
    return {
        ".gitignore": "map.yaml\n",
        "setup/cmp.yaml": plugin,
        "argo/web.yaml": application("web", source),
        "web/kustomization.yaml": LISTED,
        "web/map.enc.yaml": "data: ENC[]\n",
    }


@pytest.mark.parametrize("files", [encrypted(WRITES), encrypted(DECRYPTS, "./*.enc.yaml")])
def test_a_file_that_a_plugin_writes(sample, files):
    assert reasons(committed(sample, files)) == ["the plugin in setup/cmp.yaml writes it"]


@pytest.mark.parametrize(
    "files",
    [
        encrypted("true"),
        encrypted(WRITES, sought="other.enc.yaml"),
        encrypted(WRITES, source="web, kustomize: {namePrefix: a-}"),
        encrypted(WRITES) | {"web/kustomization.yaml": "resources: [mpa.yaml]\n"},
    ],
)
def test_a_file_that_no_plugin_writes(sample, files):
    assert loud(committed(sample, files)) == ["missing-file"]


def test_a_new_entry_for_a_file_that_a_plugin_writes(sample):
    made = committed(sample, encrypted(WRITES) | {"web/kustomization.yaml": "resources: []\n"})
    made.write("web/kustomization.yaml", LISTED)
    assert loud(made) == ["missing-file"]


@pytest.mark.parametrize(
    ("twin", "ignored", "is_suggested"),
    [("enc", "", False), ("sops", "shop-settings.yaml", False), ("sops", "", True)],
)
def test_what_a_file_is_decrypted_from_is_not_the_name_meant(sample, twin, ignored, is_suggested):
    files = {
        ".gitignore": ignored,
        "kustomization.yaml": "resources: [shop-settings.yaml]\n",
        f"shop-settings.{twin}.yaml": config("a"),
    }
    (found,) = (d for d in committed(sample, files).diagnostics() if d.code == "missing-file")
    assert ("Did you mean" in found.message) is is_suggested


RENDERED = {
    "setup/cmp.yaml": encrypted("helm template . >all.yaml")["setup/cmp.yaml"],
    "web/kustomization.yaml": "resources: [all.yaml]\n",
}
CHOICE = "plugin:\n  name: both\n"
APPLICATION = {"argo/web.yaml": application("web", "web")}


@pytest.mark.parametrize(
    "files",
    [
        {"web/Chart.yaml": "name: web\n"},
        {"web/.argocd-source.yaml": CHOICE},
        {"web/.argocd-source.yaml": CHOICE} | APPLICATION,
        {"web/.argocd-source-web.yaml": CHOICE} | APPLICATION,
    ],
)
def test_a_directory_that_is_made_for_a_plugin(sample, files):
    project = committed(sample, RENDERED | files)
    assert reasons(project) == ["the plugin in setup/cmp.yaml writes it"]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"web/Chart.yaml": "name: web\n"} | APPLICATION,
        {"web/.argocd-source-other.yaml": CHOICE} | APPLICATION,
        {"web/.argocd-source.yaml": "chart: web\n", "web/Chart.yaml": "name: web\n"} | APPLICATION,
        {"web/.argocd-source.yaml": "kustomize: {namePrefix: a-}\n"},
        {"web/.argocd-source.yaml": CHOICE, "web/kustomization.yaml": "resources: [al.yaml]\n"},
    ],
)
def test_a_directory_in_which_no_plugin_writes_that(sample, files):
    assert loud(committed(sample, RENDERED | files)) == ["missing-file"]
