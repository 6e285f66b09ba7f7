"""Which kustomize builds an entry point, from what its repository shows."""

import pytest

from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.evidence.builder import kustomize_for
from kustomize_engine.workspace.settings import Settings
from kustomize_schemas.releases import Version
from tests.project.projects import argo, config, flux

WEB = {"web/kustomization.yaml": "resources: [a.yaml]\n", "web/a.yaml": config("a")}
SOURCE = "source: {repoURL: OWN, path: web%s}"
ARGO = {"apps/web.yaml": argo(SOURCE % "")}
FLUX = {"cluster/web.yaml": flux("web", "./web")}
PINNED = {".tool-versions": "kustomize 5.4.3\nkubectl 1.30.2\n"}
IMAGE = "kind: Pod\nmetadata: {name: a}\nspec:\n  image: quay.io/argoproj/argocd:%s\n"
URL = "https://raw.githubusercontent.com/argoproj/argo-cd/%s/manifests/install.yaml"


def version_in(project):
    found = entry_points(project.workspace, project.project)
    [web] = [each for each in found if each.directory == project.path("web")]
    builder = kustomize_for(project.workspace, project.project, web)
    return builder and str(builder.version)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("kustomize build web", None),
        ("KUSTOMIZE_VERSION ?= v5.4.3", "5.4.3"),
        ("KUSTOMIZE_VERSION=5.4.1\r\nKUSTOMIZE_VERSION=5.4.2\r", "5.4.2"),
        ("KUSTOMIZE_VERSION=5.4", "5.4"),
        ("# KUSTOMIZE_VERSION=5.4.3", None),
        ("  - uses: imranismail/setup-kustomize@v2.1.0", None),
        (
            "- uses: a/setup-kubectl@v4\n  with:\n    version: v1.30\n- run: kubectl apply -k web",
            "5.0.4",
        ),
        (
            "- uses: a/setup-kubectl@v4\n- with:\n    version: v1.30\n- run: kubectl apply -k web",
            None,
        ),
        ("KUBECTL_VERSION=1.30.2\nkubectl get pods", None),
        ("KUBECTL_VERSION=1.30.2\nkubectl apply -k $DIR", "5.0.4"),
        ("KUBECTL_VERSION=1.30.2\nkustomize build web | kubectl apply -f -", None),
        ("K8S_VERSION=1.30.2\nkubectl apply -k web", None),
        (
            "curl https://dl.k8s.io/release/v1.34.1/bin/linux/amd64/kubectl\nkubectl apply -k web",
            "5.7.1",
        ),
        ("KUSTOMIZE_VERSION=5.4.3\nkubectl apply -k web", None),
    ],
)
def test_what_a_script_pins(sample, script, expected):
    assert version_in(sample({**WEB, "deploy.sh": f"{script}\n"})) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("kustomize build web\nkubectl apply -k other", "5.4.3"),
        ("kustomize build other\nkubectl apply -k web", "5.0.4"),
        ("kustomize build web\nkubectl apply -k web", "5.0.4"),
        ("kustomize build $A\nkubectl apply -k $B", "5.4.3"),
    ],
)
def test_of_two_tools_it_is_the_one_that_builds_the_directory(sample, script, expected):
    assert version_in(sample({**WEB, **PINNED, "deploy.sh": script})) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (".github/workflows/test.yaml", "5.4.3"),
        ("hack/tools/install.sh", "5.4.3"),
        ("web/devbox.json", "5.4.3"),
        ("operator/devbox.json", None),
        ("operator/hack/install.sh", None),
    ],
)
def test_the_pin_of_another_subproject_does_not_count(sample, path, expected):
    assert version_in(sample({**WEB, path: "KUSTOMIZE_VERSION: 5.4.3\n"})) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("argo.yaml", IMAGE % "v2.14.11", "5.4.3"),
        ("argo.yaml", IMAGE % "v3.3.0", "5.8.0"),
        ("argo.yaml", IMAGE % "v3.3.1", "5.8.1"),
        ("argo.yaml", IMAGE % "v1.8.0", None),
        ("argo.yaml", IMAGE % "v2.9.0" + "---\n" + IMAGE % "v3.0.1", "5.6.0"),
        ("argo.yaml", IMAGE % "v2.9.0" + "---\n" + IMAGE % "latest", None),
        ("argo/Kustomization", f"resources: [{URL % 'v2.11.3'}]", "5.2.1"),
        ("argo/Kustomization", f"resources: [{URL % 'stable'}]", None),
        (
            "argo/Kustomization",
            "resources: [github.com/argoproj/argo-cd/manifests/base?ref=v2.1.3]",
            "4.2.0",
        ),
        (
            "argo/Kustomization",
            "images:\n- {name: quay.io/argoproj/argocd, newTag: v3.1.2}",
            "5.7.0",
        ),
        ("argo/kustomization.yaml", "helmCharts:\n- version: 7.7.5\n  name: argo-cd", "5.4.3"),
        ("argo.yaml", "source: {chart: argo-cd, targetRevision: 8.*}", "5.7.0"),
        ("argo.yaml", "source: {chart: argo-cd, targetRevision: '>=5'}", None),
        (
            "argo.yaml",
            "{chart: argo-cd, version: 7.0.0, repo: oci://docker.io/bitnamicharts}",
            None,
        ),
        (
            "argo.yaml",
            "{url: oci://ghcr.io/argoproj/argo-helm/argo-cd, ref: {tag: 8.0.1}}",
            "5.6.0",
        ),
        (
            "Chart.yaml",
            "{apiVersion: v2, name: argo-cd, version: 9.9.9,"
            " dependencies: [{name: argo-cd, version: 6.8.0}]}",
            "5.2.1",
        ),
        ("up.sh", "helm install argocd argo/argo-cd \\\n  --version 7.4.1", "5.4.2"),
        ("up.sh", f"kubectl apply -f {URL % 'v2.8.4'}", "5.1.0"),
        ("argo.yaml", IMAGE % "v2.9.0" + "  mountPath: /usr/local/bin/kustomize\n", None),
        ("README.md", URL % "v2.8.4", None),
    ],
)
def test_the_argo_cd_that_is_installed(sample, name, text, expected):
    assert version_in(sample({**WEB, **ARGO, **PINNED, name: text})) == expected


def test_manifests_win_over_the_script_that_first_installed_argo_cd(sample):
    files = {"argo.yaml": IMAGE % "v3.0.1", "up.sh": f"kubectl apply -f {URL % 'stable'}"}
    assert version_in(sample({**WEB, **ARGO, **files})) == "5.6.0"


@pytest.mark.parametrize(("name", "expected"), [("v4.5.7", "4.5.7"), ("custom", None)])
def test_an_application_may_choose_its_own(sample, name, expected):
    chosen = argo(SOURCE % f", kustomize: {{version: {name}}}")
    files = {"apps/web.yaml": chosen, "argo.yaml": IMAGE % "v3.0.1"}
    assert version_in(sample({**WEB, **files})) == expected


@pytest.mark.parametrize(
    ("tag", "expected"), [("v1.4.0", "5.4.3"), ("v1.7.3", "5.7.1"), ("x", None)]
)
def test_the_flux_that_is_installed(sample, tag, expected):
    installed = (IMAGE % tag).replace("quay.io/argoproj/argocd", "fluxcd/kustomize-controller")
    assert version_in(sample({**WEB, **FLUX, **PINNED, "cluster/flux.yaml": installed})) == expected


def test_the_setting_wins(sample):
    settings = Settings(kustomize_version=Version(5, 7, 1))
    files = {**WEB, **ARGO, "argo.yaml": IMAGE % "v3.0.1"}
    assert version_in(sample(files, settings=settings)) == "5.7.1"


def test_an_edit_of_the_pin_is_followed(sample):
    project = sample({**WEB, **ARGO, "argo.yaml": "{chart: argo-cd, version: 7.7.0}"})
    assert version_in(project) == "5.4.3"
    project.write("argo.yaml", "{chart: argo-cd, version: 8.0.0}")
    assert version_in(project) == "5.6.0"


def test_a_pin_is_found_on_its_line_among_continued_and_other_text(sample):
    script = "İİİ\ncat kustomize\nRUN true \\\r\n && get KUSTOMIZE \\\r\n v5.4.3\r\nend\n"
    project = sample({**WEB, "Dockerfile": script})
    [web] = entry_points(project.workspace, project.project)
    assert kustomize_for(project.workspace, project.project, web).origin == "Dockerfile:3"


@pytest.mark.parametrize(
    ("script", "expected"),
    [("ci/pin.sh", "5.4.3"), ("ci/shop/hack/pin.sh", "5.4.3"), ("ci/jobs/other/pin.sh", None)],
)
def test_subprojects_within_a_folder_of_scripts(sample, script, expected):
    files = {f"ci/shop/{path}": text for path, text in WEB.items()}
    made = sample({**files, script: "KUSTOMIZE_VERSION=5.4.3\n"})
    [web] = entry_points(made.workspace, made.project)
    builder = kustomize_for(made.workspace, made.project, web)
    assert (builder and str(builder.version)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("kubectl apply -k other", None),
        ("cd apps && kubectl kustomize --enable-helm other/ > out.yaml", None),
        ("kubectl apply -k web", "5.0.4"),
        ("kubectl apply -k $DIR", "5.0.4"),
        ("cd web && kubectl apply -k .", "5.0.4"),
        ("cd web && kubectl apply -k . -n shop", "5.0.4"),
        ("kubectl apply -k other && ./up.sh web", "5.0.4"),
        ("kubectl apply -k other && make up", "5.0.4"),
    ],
)
def test_a_jobs_kubectl_is_for_what_that_job_builds(sample, command, expected):
    job = f"env: {{KUBECTL_VERSION: 1.30.2}}\nsteps:\n  - run: {command}\n"
    scripts = {"up.sh": "kubectl apply -k $1\n", "Makefile": "up:\n\tkubectl apply -k $(DIR)\n"}
    assert version_in(sample({**WEB, **scripts, ".github/workflows/up.yaml": job})) == expected
