"""The paths in Flux's and Argo CD's objects follow a move."""

import pytest

from tests.support.moves import (
    ARTIFACT,
    ELSEWHERE,
    HERE,
    LIST,
    REPOSITORY,
    application_set,
    argo,
    directories,
    flux,
    git_repository,
    move,
    source,
)

COMPONENTS = "components: [../../parts/tls]"
KUSTOMIZE = f"kustomize: {{{COMPONENTS}}}"
EXCLUSION = "{path: apps/prod, exclude: true}"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (flux("./apps/prod"), "apps/prod", "apps/live"),
        (flux("/apps/prod/"), "apps", "services"),
        (flux("apps/prod", COMPONENTS), "parts/tls", "shared/tls"),
        (flux("./apps/prod", source="own") + git_repository(HERE), "apps", "services"),
        (flux("apps/prod", source="own") + git_repository(HERE, "{branch: develop}"), "apps", "x"),
        (flux("./apps/${cluster}"), "apps", "services"),
        (argo(f"{{source: {source('apps/prod')}}}"), "apps/prod", "apps/live"),
        (argo(f"{{sources: [{source('apps/test')}, {source('apps/prod')}]}}"), "apps", "services"),
        (argo(f"{{source: {source('apps/prod', KUSTOMIZE)}}}"), "parts/tls", "parts/mtls"),
        (application_set("{list: {elements: [{}]}}", "apps/prod"), "apps/prod", "apps/live"),
        (application_set(LIST, "apps/{{env}}"), "apps", "services"),
        (application_set(LIST.replace("prod", "apps/prod"), "{{env}}"), "apps/prod", "apps/live"),
        (application_set(directories("{path: apps/*}"), "{{path}}"), "apps", "services"),
        (application_set(directories("{path: apps/prod}"), "{{path}}"), "apps/prod", "apps/live"),
        (
            application_set(directories("{path: apps/*}", EXCLUSION), "{{path}}"),
            "apps/prod",
            "apps/x",
        ),
    ],
)
def test_a_deployers_path_follows(sample, text, old, new):
    project = sample(REPOSITORY | {"cluster/a.yaml": text})
    assert move(project, old, new)[1] == ""
    assert project.read("cluster/a.yaml") == text.replace(old, new) != text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("apps/prod", "apps/live", ("/prod", "/live")),
        ("apps/test", "apps/trial", ("/test", "/trial")),
        ("apps", "services", ("/apps/", "/services/")),
    ],
)
def test_an_artifact_keeps_the_layout_of_the_repository(sample, old, new, words):
    files = {"cluster/a.yaml": ARTIFACT, "cluster/root.yaml": flux("cluster", name="flux-system")}
    project = sample(REPOSITORY | files)
    assert move(project, old, new)[1] == ""
    assert project.read("cluster/a.yaml") == ARTIFACT.replace(*words)


def test_components_start_at_the_path_that_moves(sample):
    project = sample(REPOSITORY | {"cluster/a.yaml": flux("./apps/prod", COMPONENTS)})
    assert move(project, "apps/prod", "live") == (
        ["cluster/a.yaml: path: ./live", "cluster/a.yaml: components: [../parts/tls]"],
        "",
    )


def test_a_values_file_that_another_source_lends(sample):
    chart = "{repoURL: 'https://example.com', chart: a, helm: {valueFiles: [$own/values/a.yaml]}}"
    text = argo(f"{{sources: [{chart}, {{repoURL: '{HERE}', ref: own}}]}}")
    project = sample(REPOSITORY | {"cluster/a.yaml": text, "values/a.yaml": "a: b\n"})
    move(project, "values/a.yaml", "values/b.yaml")
    assert project.read("cluster/a.yaml") == text.replace("/a.yaml", "/b.yaml")


@pytest.mark.parametrize(
    "text",
    [
        flux("./apps/prod", source="own") + git_repository(ELSEWHERE),
        argo(f"{{source: {source('apps/prod', url=ELSEWHERE)}}}"),
        argo(f"{{source: {source('apps/production')}}}"),
        application_set(directories("{path: apps/*}"), "{{path}}"),
        application_set(LIST.replace("prod", "test"), "apps/{{env}}"),
    ],
)
def test_a_path_that_names_something_else_stays(sample, text):
    project = sample(REPOSITORY | {"cluster/a.yaml": text})
    assert move(project, "apps/prod", "apps/live") == ([], "")


@pytest.mark.parametrize(
    "patch",
    [
        "- path: patch.yaml",
        "- target: {name: shop}\n  patch: |\n"
        "    - {op: replace, path: /spec/path, value: ./apps/prod}",
        '- target: {name: shop}\n  patch: \'[{"op": "add", "path": "/spec/path", '
        '"value": "apps/prod"}]\'',
        "- target: {name: shop}\n  path: operations.json",
    ],
)
def test_a_patch_that_sets_the_path(sample, patch):
    files = {
        "fleet/base/kustomization.yaml": "resources: [a.yaml]\n",
        "fleet/base/a.yaml": flux("./apps/test"),
        "fleet/prod/kustomization.yaml": f"resources: [../base]\npatches:\n{patch}\n",
    }
    if "patch.yaml" in patch:
        files["fleet/prod/patch.yaml"] = flux("./apps/prod").replace("  sourceRef", "  #")
    if "operations" in patch:
        operation = '[{"op": "add", "path": "/spec/path", "value": "apps/prod"}]'
        files["fleet/prod/operations.json"] = operation
    project = sample(REPOSITORY | files)
    assert move(project, "apps", "services")[1] == ""
    assert {name: project.read(name) for name in files} == {
        name: text.replace("apps/", "services/") for name, text in files.items()
    }


def test_a_flux_kustomization_that_patches_its_child(sample):
    patch = "- {op: replace, path: /spec/path, value: apps/prod}"
    files = {
        "cluster/a.yaml": flux("fleet", f"patches: [{{target: {{name: b}}, patch: '{patch}'}}]"),
        "fleet/b.yaml": flux("apps/test", name="b"),
    }
    files["cluster/root.yaml"] = flux("cluster", name="flux-system")
    project = sample(REPOSITORY | files)
    assert move(project, "apps/prod", "apps/live")[1] == ""
    assert "value: apps/live}" in project.read("cluster/a.yaml")


def test_a_patch_that_changes_the_repository_keeps_the_path(sample):
    patch = f"- {{op: replace, path: /spec/source/repoURL, value: '{ELSEWHERE}'}}"
    files = {
        "fleet/a.yaml": argo(f"{{source: {source('apps/prod')}}}"),
        "fleet/kustomization.yaml": "resources: [a.yaml]\n"
        f'patches: [{{target: {{name: a}}, patch: "{patch}"}}]\n',
    }
    assert move(sample(REPOSITORY | files), "apps/prod", "apps/live") == ([], "")


def test_a_file_may_change_its_place_in_a_folder_that_flux_scans(sample):
    plain = {
        f"plain/{name}.yaml": f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}"
        for name in "bc"
    }
    project = sample(REPOSITORY | plain | {"cluster/a.yaml": flux("./plain")})
    assert move(project, "plain/b.yaml", "plain/more/z.yaml") == ([], "")


OWN_SOURCE = "sourceRef: {kind: GitRepository, name: flux-system}"


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("helm.toolkit.fluxcd.io/v2 HelmRelease", "chart: {spec: {chart: ./apps/prod, %s}}"),
        ("source.toolkit.fluxcd.io/v1 HelmChart", "chart: apps/prod, %s"),
        ("image.toolkit.fluxcd.io/v1 ImageUpdateAutomation", "update: {path: ./apps/prod}, %s"),
    ],
)
def test_other_flux_objects_that_read_the_repository(sample, kind, spec):
    line = f"spec: {{{spec % OWN_SOURCE}}}"
    head = "apiVersion: {}\nkind: {}\nmetadata: {{name: a}}\n".format(*kind.split())
    files = {"flux/kustomization.yaml": "resources: [a.yaml]", "flux/a.yaml": head + line}
    expected = [f"flux/a.yaml: {line.replace('prod', 'live')}"]
    assert move(sample(REPOSITORY | files), "apps/prod", "apps/live") == (expected, "")
    files["flux/a.yaml"] = files["flux/a.yaml"].replace("GitRepository", "HelmRepository")
    assert move(sample(REPOSITORY | files), "apps/prod", "apps/live") == ([], "")


def test_the_dry_source_of_a_hydrated_application(sample):
    spec = f"{{sourceHydrator: {{drySource: {source('apps/prod')}}}}}"
    changed, _ = move(sample(REPOSITORY | {"app.yaml": argo(spec)}), "apps/prod", "apps/live")
    assert changed == [f"app.yaml: spec: {spec.replace('prod', 'live')}"]
