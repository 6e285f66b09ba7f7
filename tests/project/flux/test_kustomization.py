import subprocess

import pytest

from kustomize_engine.evaluate.output import stream_of
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_ls.cli import main
from tests.project.projects import DEPLOYMENT, config, flux, labels, rendered


def test_settings_go_into_the_kustomization_and_not_on_top_of_it(sample):
    spec = """
        targetNamespace: prod
        namePrefix: flux-
        components: [../tls, ../absent]
        ignoreMissingComponents: true
        images: [{name: web, newTag: "2"}]
        patches:
          - target: {kind: Deployment}
            patch: '- {op: add, path: /spec/paused, value: true}'
        commonMetadata: {labels: {team: shop}, annotations: {port: "80"}}
    """
    project = sample({
        "clusters/prod/apps.yaml": flux("apps", "./apps", spec),
        "apps/kustomization.yaml": "namePrefix: own-\nnameSuffix: -s\nresources: [../web.yaml]\n"
        "images: [{name: web, newName: mirror/web, digest: 'sha256:0'}]",
        "web.yaml": DEPLOYMENT,
        "tls/kustomization.yaml": "kind: Component\nreplicas: [{name: web, count: 3}]",
    })  # fmt: skip
    assert labels(project) == ["clusters/prod:apps"]
    (web,) = rendered(project, "clusters/prod:apps")
    assert web["metadata"] == {
        "name": "flux-web-s",
        "namespace": "prod",
        "labels": {"team": "shop"},
        "annotations": {"port": "80"},
    }
    assert (web["spec"]["replicas"], web["spec"]["paused"]) == (3, True)
    assert web["spec"]["template"] == {
        "metadata": {"labels": {"app": "web"}},
        "spec": {"containers": [{"name": "web", "image": "mirror/web:2"}]},
    }
    project.check()


def test_a_bare_directory_gets_a_kustomization(sample):
    project = sample({
        "clusters/prod/apps.yaml": flux("apps", "./apps"),
        ".sourceignore": "draft*\n.sops.yaml",
        "apps/a.yaml": config("a"),
        "apps/deep/er/b.yml": config("b"),
        "apps/deep/.sourceignore": "local/",
        "apps/deep/local/ignored.yaml": config("ignored"),
        "apps/c.json": "{}",
        "apps/draft.yaml": config("draft"),
        "apps/.sops.yaml": "creation_rules: []",
        "apps/own/kustomization.yaml": "resources: [d.yaml]",
        "apps/own/d.yaml": config("d"),
        "apps/own/unlisted.yaml": config("unlisted"),
    })  # fmt: skip
    assert labels(project) == ["clusters/prod:apps"]
    assert [o["metadata"]["name"] for o in rendered(project, "clusters/prod:apps")] == list("abd")


def test_the_patches_of_the_beta_api_are_a_note(sample):
    old = "patchesStrategicMerge: [{kind: ConfigMap, metadata: {name: a}}]"
    beta = flux("apps", "./apps", old).replace("/v1\n", "/v1beta2\n")
    project = sample({"apps.yaml": beta, "apps/a.yaml": config("a")})
    assert [found.code for found in project.diagnostics()] == ["not-evaluated"]


BOOTSTRAPPED = {
    "clusters/prod/flux-system/kustomization.yaml": "resources: [sync.yaml]",
    "clusters/prod/flux-system/sync.yaml": flux("flux-system", "./clusters/prod"),
    "clusters/prod/settings.yaml": config("settings", "{CLUSTER: prod}", "flux-system"),
    "clusters/prod/apps.yaml": flux(
        "apps",
        "./apps",
        """
        postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}
        patches:
          - target: {kind: Kustomization}
            patch: '- {op: add, path: /spec/postBuild, value: {substitute: {FROM: "${CLUSTER}"}}}'
        """,
    ),
    "apps/kustomization.yaml": "resources: [web/ks.yaml]",
    "apps/web/ks.yaml": flux("web", "./apps/web/${CLUSTER}"),
    "apps/web/prod/a.yaml": config("web", "{from: '${FROM}'}"),
    "apps/disabled/ks.yaml": flux("disabled", "./absent"),
}


def test_a_parents_patches_and_variables_reach_the_kustomizations_that_it_deploys(sample):
    project = sample(BOOTSTRAPPED).check()
    assert labels(project) == [f"clusters/prod:{name}" for name in ("apps", "flux-system", "web")]
    assert rendered(project, "clusters/prod:web")[0]["data"] == {"from": "prod"}


def test_an_edit_redoes_only_the_builds_that_it_bears_on(sample):
    project = sample(BOOTSTRAPPED)
    found = entry_points(project.workspace, project.project)
    before = [build_of(project.workspace, entry_point) for entry_point in found]
    project.write("apps/web/prod/a.yaml", config("other"))
    assert entry_points(project.workspace, project.project) == found
    after = [build_of(project.workspace, entry_point) for entry_point in found]
    assert [old is new for old, new in zip(before, after, strict=True)] == [True, True, False]


def test_an_entry_point_that_is_no_longer_declared_says_so(sample):
    project = sample(BOOTSTRAPPED)
    web = entry_points(project.workspace, project.project)[-1]
    project.write("apps/web/ks.yaml", "")
    assert "no longer declared" in build_of(project.workspace, web).problems[0].message


def source(name, url, more=""):
    head = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository"
    return f"{head}\nmetadata: {{name: {name}}}\nspec: {{url: '{url}', {more}}}\n"


def test_only_this_repository_is_rendered_and_checked(sample):
    project = sample({
        ".git/config": '[remote "origin"]\n\turl = git@git.test:Acme/fleet.git',
        "own.yaml": source("own", "https://git.test/acme/fleet"),
        "tag.yaml": source("tag", "https://git.test/acme/fleet", "ref: {tag: v1}"),
        "other.yaml": source("other", "https://git.test/else/fleet"),
        "a.yaml": flux("a", "./apps", source="own"),
        "b.yaml": flux("b", "./apps", source="other"),
        "c.yaml": flux("c", "./absent", source="other"),
        "d.yaml": flux("d", "./absent", source="tag"),
        "e.yaml": flux("e", "./aps", source="own"),
        "apps/a.yaml": config("a", namespace="shop"),
    })  # fmt: skip
    assert labels(project) == ["a.yaml:a", "e.yaml:e"]
    (found,) = project.diagnostics()
    assert (found.code, found.location.path) == ("missing-source-path", project.path("e.yaml"))
    assert "path: ./apps" in project.fix("missing-source-path").check().read("e.yaml")


@pytest.mark.parametrize(
    ("copies", "names"),
    [
        ([("apps/**", "")], ["base"]),
        ([("apps/base/", "prod/")], ["base"]),
        ([("apps/base/**", "base/"), ("apps/prod", "")], ["base"]),
        ([("apps/base/**", "moved/"), ("apps/prod/**", "prod/")], None),
        ([("apps/base/**", "prod/"), ("apps/prod/**", "prod/")], None),
    ],
)
def test_an_artifact_is_rendered_where_it_keeps_the_layout(sample, copies, names):
    listed = ", ".join(f"{{from: '@repo/{old}', to: '@artifact/{new}'}}" for old, new in copies)
    project = sample({
        "cluster/apps.yaml": flux("apps", "./prod", source="apps", kind="ExternalArtifact"),
        "cluster/artifacts.yaml": "apiVersion: source.extensions.fluxcd.io/v1beta1\n"
        "kind: ArtifactGenerator\nmetadata: {name: all}\nspec:\n"
        "  sources: [{alias: repo, kind: GitRepository, name: flux-system}]\n"
        f"  artifacts: [{{name: apps, copy: [{listed}]}}]",
        "apps/prod/kustomization.yaml": "resources: [../base]",
        "apps/base/kustomization.yaml": "resources: [a.yaml]",
        "apps/base/a.yaml": config("base"),
    })  # fmt: skip
    if names:
        assert [o["metadata"]["name"] for o in rendered(project, "cluster:apps")] == names
    else:
        assert [found.code for found in project.diagnostics()] == ["not-evaluated"]
        assert labels(project) == ["apps/prod", "cluster:apps"]


def two_clusters(prod):
    return {
        "clusters/prod/all.yaml": "---\n".join(flux(n, "./apps", s) for n, s in prod.items()),
        "clusters/staging/all.yaml": f"{flux('apps', './apps')}---\n{flux('tools', './apps')}",
        "apps/a.yaml": config("a", namespace="shop"),
    }


@pytest.mark.parametrize(
    ("prod", "words"),
    [
        ({"apps": "dependsOn: [{name: infra}]", "infra": ""}, []),
        ({"apps": "dependsOn: [{name: infr}]", "infra": ""}, ["Did you mean 'infra'?"]),
        ({"apps": "dependsOn: [{name: tools}]"}, ["has no Flux Kustomization 'tools'"]),
        ({"apps": "dependsOn: [{name: a, namespace: x}]", "a": ""}, ["one in 'flux-system'"]),
        ({"apps": "dependsOn: [{name: a, namespace: platform}]"}, ["does not declare"]),
        (
            {"apps": "dependsOn: [{name: b}]", "b": "dependsOn: [{name: apps}]"},
            ["apps → b → apps", "b → apps → b"],
        ),
    ],
)
def test_dependencies_are_checked_within_their_cluster(sample, prod, words):
    found = sample(two_clusters(prod)).diagnostics()
    assert [w in d.message for w, d in zip(words, found, strict=True)] == [True] * len(words)


def test_build_takes_a_file_or_a_label(sample, monkeypatch, capsys):
    project = sample(BOOTSTRAPPED)
    monkeypatch.chdir(project.root)
    for target in ("apps/web/ks.yaml", "clusters/prod:web", "apps:flux-system/web"):
        assert main(["build", target]) == 0
        assert "from: prod" in capsys.readouterr().out
    with pytest.raises(SystemExit, match=r"fits none of these entry points:\n  clusters/prod:apps"):
        main(["build", "clusters/prod:absent"])


@pytest.mark.parametrize("cluster", ["staging", "production"])
def test_the_flux_example_previews_each_clusters_apps(corpus, kustomize, cluster):
    workspace, root = Workspace(), corpus.resolve() / "flux-example"
    project = Project(str(root))
    by_label = {project.label(found): found for found in entry_points(workspace, project)}
    apps, configs = (
        stream_of(build_of(workspace, by_label[f"clusters/{cluster}:{name}"]).resources)
        for name in ("apps", "infra-configs")
    )
    assert apps == subprocess.check_output([kustomize, "build", root / "apps" / cluster], text=True)
    assert ("acme-staging-v02" in configs) == (cluster == "staging")


def test_a_blank_setting_leaves_the_kustomizations_own(sample):
    project = sample({
        "cluster/apps.yaml": flux("apps", "./apps", 'targetNamespace: ""'),
        "apps/kustomization.yaml": "namespace: shop\nresources: [a.yaml]",
        "apps/a.yaml": config("a"),
    })  # fmt: skip
    assert rendered(project, "cluster:apps")[0]["metadata"]["namespace"] == "shop"


@pytest.mark.parametrize(
    ("remote", "url", "is_own"),
    [
        ("git@ssh.test:v3/acme/shop/fleet", "https://acme@dev.test/acme/shop/_git/fleet", True),
        ("ssh://git@git.test:7999/acme/fleet.git", "https://git.test/scm/acme/fleet.git", True),
        ("git@git.test:me/fleet.git", "https://git.test/acme/fleet", True),
        ("git@git.test:acme/tools.git", "https://git.test/acme/fleet", False),
    ],
)
def test_other_spellings_of_a_remote_and_forks(sample, remote, url, is_own):
    project = sample({
        ".git/config": f'[remote "origin"]\n\turl = {remote}',
        "own.yaml": source("own", url),
        "a.yaml": flux("a", "./apps", source="own"),
        "apps/a.yaml": config("a"),
    })  # fmt: skip
    assert labels(project) == (["a.yaml:a"] if is_own else [])


@pytest.mark.parametrize(("name", "codes"), [("fleet", []), ("tools", ["missing-source-path"])])
def test_flux_system_may_be_the_repository_that_hosts_this_one(sample, name, codes):
    project = sample({
        ".git/config": '[remote "origin"]\n\turl = https://git.test/acme/fleet',
        "own.yaml": source("own", f"https://git.test/acme/{name}"),
        "a.yaml": flux("a", "./apps", source="own"),
        "b.yaml": flux("b", "./platform/mesh", source="flux-system"),
        "apps/a.yaml": config("a", namespace="shop"),
    })  # fmt: skip
    assert [found.code for found in project.diagnostics()] == codes


def test_a_path_that_starts_below_the_top_of_the_repository(sample):
    project = sample({
        ".git/config": '[remote "origin"]\n\turl = https://git.test/acme/fleet',
        "deploy/own.yaml": source("own", "https://git.test/acme/fleet"),
        "deploy/a.yaml": flux("a", "./apps", source="own"),
        "deploy/apps/a.yaml": config("a", namespace="shop"),
    })  # fmt: skip
    (found,) = project.diagnostics()
    assert "It is under 'deploy'" in found.message
