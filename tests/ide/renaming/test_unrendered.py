"""What a rename does about text that no output shows."""

import pytest

from kustomize_engine.ide.renaming.refusals import RefusedError
from tests.support.renames import apply, lines, renaming

BASE = """
=== .git/config
[remote "origin"]
url = https://example.com/me/repo.git
=== base/kustomization.yaml
resources: [web.yaml]
=== base/web.yaml
{apiVersion: v1, kind: Secret, metadata: {name: creds}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {template: {spec: {imagePullSecrets: [{name: creds}]}}}
=== prod/kustomization.yaml
resources: [../base]
"""
PULL = "/spec/template/spec/imagePullSecrets"
SET = """=== argo/set.yaml
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: all}
spec:
  generators: [{clusters: {selector: {matchLabels: {tier: live}}}}]
  template:
    metadata: {name: '{{name}}'}
    spec:
      source:
        repoURL: https://example.com/me/repo.git
        path: '%s'
        kustomize:
          %s
          commonAnnotations: {cluster: '{{name}}'}
"""
FLUX = """=== cluster/apps.yaml
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: %s
  %s
"""
CHART = "helmCharts: [{name: db, %s}]\n"


def operations(*texts):
    return "patches:\n" + "".join(
        f"- target: {{kind: Deployment}}\n  patch: '- {{{text}}}'\n" for text in texts
    )


def renamed(sample, more):
    """`@web` and `@creds` mark what must change."""
    old = "creds" if "@creds" in more else "web"
    project = sample(BASE + more.replace("@", ""))
    done = renaming(project, "base/web.yaml", f"metadata: {{name: ‸{old}", "new")
    return (
        project,
        done,
        [e for e in done.edits if e.location.path != project.path("base/web.yaml")],
    )


@pytest.mark.parametrize(
    "more",
    [
        operations(
            f"op: add, path: {PULL}/-, value: {{name: @creds}}", f"op: remove, path: {PULL}"
        ),
        operations(f"op: test, path: {PULL}/0/name, value: @creds"),
        "components: ['https://example.com/a/b//c']\npatches:\n- patch: '{kind: Pod, apiVersion:"
        " v1, metadata: {name: far}, spec: {imagePullSecrets: [{name: @creds}]}}'",
        CHART % "valuesInline: {auth: {existingSecret: @creds, user: creds}}",
        CHART % "valuesFile: values.yaml" + "=== prod/values.yaml\nexistingSecret: @creds",
        "transformers: [t.yaml]\n=== prod/t.yaml\n"
        "{apiVersion: a.io/v1, kind: A, metadata: {name: a}, of: {kind: Secret, name: @creds}}",
        SET % ("prod", "replicas: [{name: @web, count: 2}]"),
        SET % ("{{name}}", "patches: [{target: {kind: Deployment, name: api|@web}, patch: '[]'}]"),
        SET % ("prod", "patches: [{patch: '{kind: Deployment, metadata: {name: @web}}'}]"),
        FLUX % ("./${ENV}", "patches: [{target: {kind: Deployment, name: @web}, patch: '[]'}]"),
    ],
)
def test_is_renamed(sample, more):
    project, done, edits = renamed(sample, more)
    assert (len(edits), done.left) == (1, [])
    apply(project, edits)
    (line,) = (line for line in more.splitlines() if "@" in line)
    expected = line.replace("@web", "new").replace("@creds", "new")
    assert expected in project.read(edits[0].location.path).splitlines()


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_namesake_matters_only_where_it_shares_the_text(sample, is_shared):
    chart = CHART % "valuesFile: ../values.yaml"
    other = "=== other/kustomization.yaml\nsecretGenerator: [{name: creds}]\n" + chart * is_shared
    _, done, edits = renamed(sample, f"{chart}{other}=== values.yaml\nexistingSecret: @creds")
    assert (len(edits), len(done.left)) == ((0, 1) if is_shared else (1, 0))


def test_overrides_that_cannot_be_tried_leave_a_doubt(sample):
    _, done, _ = renamed(sample, SET % ("prod", "namespace: shop"))
    assert done.doubt.startswith("argo/set.yaml:9 may deploy this with overrides")


def test_overrides_of_other_directories_stay(sample):
    _, done, edits = renamed(sample, SET % ("apps/{{name}}", "replicas: [{name: web, count: 2}]"))
    assert (edits, done.left, done.doubt) == ([], [], "")


def test_a_file_that_is_not_listed_is_shown(sample):
    patch = "{kind: Deployment, metadata: {name: web}}"
    project, done, edits = renamed(sample, f"=== prod/size.yaml\n{patch}\n=== far/a.yaml\n{patch}")
    assert (edits, lines(project, done.left)) == ([], [f"prod/size.yaml: {patch}"])


@pytest.mark.parametrize(
    "text",
    [
        "resources: ['https://example.com/me/repo.git//base']\nreplicas: [{name: @web, count: 2}]",
        "kind: Component\npatches:\n- patch: '{kind: Pod, apiVersion: v1, metadata: {name: far},"
        " spec: {imagePullSecrets: [{name: @creds}]}}'",
        "kind: Component\nreplacements:\n- source: {kind: Pod}\n"
        "  targets: [{select: {kind: Secret, name: @creds}}]",
    ],
)
def test_a_kustomization_that_cannot_be_built_on_the_object_is_shown(sample, text):
    project, done, edits = renamed(sample, f"=== far/kustomization.yaml\n{text}")
    expected = text.splitlines()[-1].replace("@", "").strip()
    assert (edits, lines(project, done.left)) == ([], [f"far/kustomization.yaml: {expected}"])


def test_a_template_stops_a_rename_only_if_it_may_list_the_object(sample):
    template = "=== templates/app/kustomization.yaml\n{%% if a %%}\nresources:\n- %s\n"
    assert renamed(sample, template % "database.yaml\n- ../base")[1].doubt == ""
    for entry in ("../../base", "{{ top }}/base"):
        with pytest.raises(RefusedError, match="is not valid YAML"):
            renamed(sample, template % entry)


@pytest.mark.parametrize("listing", ["", "=== cluster/kustomization.yaml\nresources: [vars.yaml]"])
@pytest.mark.parametrize("start", ["cluster/vars.yaml", "cluster/apps.yaml"])
def test_a_source_of_flux_variables(sample, start, listing):
    flux = FLUX % ("prod", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}")
    source = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars, namespace: flux-system}"
    project = sample(f"{BASE}{flux}=== cluster/vars.yaml\n{source}\n{listing}")
    done = renaming(project, start, "name: ‸vars", "new")
    edited = [edit.location.path for edit in done.edits]
    assert edited == [project.path("cluster/apps.yaml"), project.path("cluster/vars.yaml")]
    assert (done.left, done.doubt) == ([], "")


def test_aliases_of_the_name_are_named(sample):
    labels = "\n  labels:\n    app: *app\n    tier: *tier"
    named = f"metadata:\n  name: &app web\n  namespace: &tier shop{labels}"
    project = sample(BASE.replace("metadata: {name: web}", named))
    done = renaming(project, "base/web.yaml", "&app ‸web", "new")
    assert lines(project, done.aliases) == ["base/web.yaml: app: *app"]
