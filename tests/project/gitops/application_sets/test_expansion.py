import os
import sys

import pytest

from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.rules.framework.path_check import attributed, entry_points_for
from kustomize_engine.workspace.paths import Paths
from kustomize_engine.workspace.settings import settings_file
from tests.project.projects import config, flux, labels, rendered
from tests.support.application_sets import application_set, applications, cluster_secret, said

GO = "goTemplate: true"
LIST = "{list: {elements: [{env: dev}, {env: prod}]}}"
DIRECTORIES = "{git: {repoURL: OWN, directories: [{path: envs/*}]}}"
FILES = "{git: {repoURL: OWN, files: [{path: 'fleet/*.json'}, {path: '*/old.*', exclude: true}]}}"
FLEET = {
    "fleet/eu/one.json": '{"env": "dev", "cluster": {"id": 1}, '
    '"apps": [{"app": "a"}, {"app": "b"}]}',
    "fleet/two.json": '[{"env": "prod", "cluster": {"id": 2}, "apps": []}]',
    "fleet/old.json": "{}",
}
SECRETS = {"hub/clusters.yaml": f"{cluster_secret('eu', 'dev')}---\n{cluster_secret('us', 'prod')}"}
BY_LABEL = "envs/{{metadata.labels.env}}"


def combined(kind, *generators, keys=""):
    return f"{{{kind}: {{{keys} generators: [{', '.join(generators)}]}}}}"


@pytest.mark.parametrize(
    ("generator", "name", "path", "spec", "names"),
    [
        ("{list: {elementsYaml: '[{env: dev}]'}}", "{{env}}", "envs/{{env}}", "", ["dev"]),
        (FILES, "{{path.basename}}-{{cluster.id}}", "envs/{{env}}", "", ["eu-1", "fleet-2"]),
        (FILES, "{{.path.filenameNormalized}}", "envs/{{.env}}", GO, ["one.json", "two.json"]),
        (
            combined("matrix", "{list: {elements: [{a: x}, {a: z}]}}", DIRECTORIES),
            "{{a}}-{{path.basename}}",
            "{{path}}",
            "",
            ["x-dev", "x-prod", "z-dev", "z-prod"],
        ),
        (
            combined("matrix", FILES, "{list: {elementsYaml: '{{ toJson .apps }}'}}"),
            "{{.env}}-{{.app}}",
            "envs/{{.env}}",
            GO,
            ["dev-a", "dev-b"],
        ),
        (
            combined(
                "matrix",
                LIST,
                "{clusters: {selector: {matchLabels: {env: '{{.env}}'}},"
                " values: {v: '{{.name}}'}}}",
            ),
            "{{.env}}-{{.values.v}}",
            "envs/{{.env}}",
            GO,
            ["dev-eu", "prod-us"],
        ),
        (
            combined(
                "merge",
                "{clusters: {values: {size: s},"
                " selector: {matchExpressions: [{key: env, operator: Exists}]}}}",
                "{list: {elements: [{name: us, values.size: xl}, {name: none}]}}",
                keys="mergeKeys: [name],",
            ),
            "{{name}}-{{values.size}}",
            BY_LABEL,
            "",
            ["eu-s", "us-xl"],
        ),
        (
            combined(
                "matrix",
                LIST[:-1] + ", selector: {matchLabels: {env: dev}}}",
                "{list: {elements: [{a: b}]}}",
                keys="template: {metadata: {name: 'own-{{env}}'}},",
            ),
            "{{a}}",
            "envs/{{env}}",
            "",
            ["own-dev"],
        ),
        ("{clusters: {}}", "{{name}}", BY_LABEL, "", ["eu", "us"]),
    ],
)
def test_generators(sample, generator, name, path, spec, names):
    project = sample(application_set(generator, name, path, spec) | FLEET | SECRETS)
    assert (applications(project), project.diagnostics()) == (names, [])


def test_a_template_patch_with_conditions(sample):
    patch = """\
templatePatch: |
  {{- if eq .env "prod" }}
  spec: {source: {kustomize: {namePrefix: live-}}}
  {{- end }}"""
    project = sample(application_set(LIST, "{{.env}}", "envs/{{.env}}", f"{GO}\n{patch}"))
    names = [rendered(project, f"argo:{env}")[0]["metadata"]["name"] for env in ("dev", "prod")]
    assert [name.rpartition("-")[0] for name in names] == ["c", "live-c"]


@pytest.mark.parametrize(
    ("condition", "is_known"),
    [
        ('hasKey . "env"', True),
        ('not (index $ "tier")', True),
        ('eq (get . "env") "dev"', True),
        ('index . "server"', False),
        ('hasKey .metadata.labels "tier"', False),
        ('and (hasKey . "env") (toJson .)', False),
    ],
)
def test_one_key_is_known_although_the_cluster_is_not(sample, condition, is_known):
    generator = combined("matrix", "{clusters: {}}", "{list: {elements: [{env: dev}]}}")
    generator = generator.replace("{}", "{selector: {matchLabels: {a: b}}}")
    path = f"envs/{{{{ if {condition} }}}}dev{{{{ end }}}}"
    project = sample(application_set(generator, "{{.env}}", path, GO))
    assert ("argo:dev" in labels(project)) == is_known


def test_a_set_whose_unknown_patch_gives_the_source_is_noted(sample):
    manifest = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: apps, namespace: argocd}
spec:
  goTemplate: true
  generators: [{clusters: {selector: {matchLabels: {a: b}}}}]
  template:
    metadata: {name: web}
    spec: {project: default, destination: {server: '{{.server}}'}}
  templatePatch: "spec: {source: {path: '{{.metadata.annotations.path}}'}}"
"""
    found = sample({"argo/set.yaml": manifest}).diagnostics()
    assert [each.code for each in found] == ["not-evaluated"]


def test_the_settings_name_the_clusters(sample):
    files = application_set("{clusters: {}}", "{{name}}", BY_LABEL) | SECRETS
    project = sample(
        files | {".kustomize-ls.yaml": "clusters: [{name: a, labels: {env: prod}}, {}]"}
    )
    settings = settings_file(project.workspace, project.root).settings
    project.project = project.project._replace(settings=settings)
    assert (applications(project), said(project)) == (["a"], [("invalid-settings", "{}")])


def test_credentials_reach_no_application(sample):
    source = "kustomize: {commonAnnotations: {all: '{{ toJson . | b64enc | b64dec }}'}}"
    generator = "{clusters: {selector: {matchLabels: {env: dev}}}}"
    project = sample(application_set(generator, "{{.name}}", "envs/dev", GO, source) | SECRETS)
    shown = rendered(project, "argo:eu")[0]["metadata"]["annotations"]["all"]
    assert "eu.test" in shown and "hunter2" not in shown


def test_a_files_generator_reads_no_secret_and_nothing_outside(sample, tmp_path):
    generator = "{git: {repoURL: OWN, files: [{path: 'hub/*'}, {path: .git/config}]}}"
    source = "kustomize: {namePrefix: '{{stringData.config}}'}"
    project = sample(
        application_set(generator, "{{path.filename}}", "envs/dev", "", source) | SECRETS
    )
    (tmp_path / "outside.yaml").write_text("stringData.config: private")
    os.symlink(tmp_path / "outside.yaml", project.path("hub/link.yaml"))
    assert (applications(project), said(project)) == (["set"], [])


def test_unknown_clusters_give_each_directory_that_the_path_can_name(sample):
    project = sample(application_set("{clusters: {}}", "web-{{name}}", "envs/{{name}}") | {
        "envs/eu/kustomization.yaml": "resources: [../base, absent.yaml]",
        "envs/base/kustomization.yaml": "namePrefix: a-\nconfigMapGenerator: [{name: c}]",
    })  # fmt: skip
    assert applications(project) == ["set", "web-dev", "web-eu", "web-prod"]
    assert said(project) == [("missing-file", "absent.yaml")]
    assert "not-evaluated" in [found.code for found in project.diagnostics()]


@pytest.mark.parametrize("path", ["env/{{name}}", "envs/dve", "envs/{{metadata.labels.zone}}/web"])
def test_a_path_that_no_cluster_can_have(sample, path):
    project = sample(
        application_set("{clusters: {selector: {matchLabels: {k: v}}}}", "{{name}}", path)
    )
    assert said(project) == [("missing-source-path", f"'{path}'")]


def test_a_merge_over_unknown_clusters_tries_each_override(sample):
    generator = combined(
        "merge",
        "{clusters: {values: {dir: dev}}}",
        "{list: {elements: [{name: us, values.dir: prod}, {name: gone, values.dir: gone}]}}",
        keys="mergeKeys: [name],",
    )
    project = sample(application_set(generator, "{{name}}", "envs/{{values.dir}}"))
    assert (applications(project), said(project)) == (["in-cluster", "set", "us"], [])


def test_an_option_that_needs_the_cluster_leaves_the_directory_to_be_checked_alone(sample):
    generator, source = (
        "{clusters: {selector: {matchLabels: {a: b}}}}",
        "kustomize: {namePrefix: '{{name}}-'}",
    )
    project = sample(application_set(generator, "{{name}}", "envs/dev", "", source))
    assert labels(project) == ["envs/dev", "envs/prod", "argo:set"]


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, no name has such bytes")
@pytest.mark.parametrize(
    ("generator", "name"), [(DIRECTORIES, "{{path.basename}}"), ("{clusters: {}}", "{{name}}")]
)
def test_a_folder_whose_name_is_not_utf8_does_not_stop_the_others(sample, generator, name):
    stray = {os.fsdecode(b"envs/caf\xe9/kustomization.yaml"): "configMapGenerator: [{name: c}]"}
    project = sample(application_set(generator, name, f"envs/{name}") | stray)
    assert {"dev", "prod"} <= set(applications(project))


def test_a_new_directory_or_an_edited_file_changes_the_applications(sample):
    project = sample(application_set(FILES) | FLEET)
    assert applications(project) == ["dev", "prod"]
    project.write("fleet/two.json", "[]")
    project.write("fleet/us/three.json", '{"env": "new"}')
    assert applications(project) == ["dev", "new"]


def test_a_set_past_the_limit_is_left_out(sample):
    many = [
        f"{{list: {{elements: [{', '.join(f'{{{key}: v{at}}}' for at in range(200))}]}}}}"
        for key in "ab"
    ]
    project = sample(application_set(combined("matrix", *many), "{{a}}{{b}}", "envs/dev"))
    (note,) = project.diagnostics()
    assert "more than 20,000" in note.message


def test_a_git_generator_whose_pattern_has_an_unknown_clusters_name(sample):
    git = "{git: {repoURL: OWN, files: [{path: 'fleet/{{name}}/one.json'}]}}"
    generator = combined("matrix", "{clusters: {}}", git)
    project = sample(application_set(generator, "web-{{name}}") | FLEET)
    assert (applications(project), said(project)) == (["set", "web-eu"], [])


@pytest.mark.parametrize(
    ("generator", "path", "file", "users"),
    [
        (FILES, "envs/{{env}}", "fleet/two.json", ["argo:prod"]),
        ("{clusters: {}}", BY_LABEL, "hub/clusters.yaml", ["argo:dev", "argo:prod"]),
    ],
)
def test_the_files_that_give_parameters_lead_to_the_applications(
    sample, generator, path, file, users
):
    project = sample(application_set(generator, path.removeprefix("envs/"), path) | FLEET | SECRETS)
    near = entry_points_near(project.workspace, project.project, project.path(file))
    assert list(map(project.project.label, near)) == users


def test_the_local_clusters_secret_says_nothing_of_other_clusters(sample):
    local = cluster_secret("home", "dev").replace(
        "me:hunter2-token@home.test", "kubernetes.default.svc"
    )
    project = sample(
        application_set("{clusters: {}}", "{{name}}", BY_LABEL) | {"argo/c.yaml": local}
    )
    assert applications(project) == ["*", "home", "set"]


def test_nothing_is_left_out_where_all_clusters_get_the_same(sample):
    project = sample(application_set("{clusters: {}}", "{{name}}", "envs/dev"))
    assert (applications(project), project.diagnostics()) == (["in-cluster"], [])


def test_a_check_of_a_parameter_file_shows_the_template_that_it_breaks(sample):
    project = sample(application_set(FILES) | {"fleet/one.json": '{"evn": "dev"}'})
    where = project.workspace, project.project, Paths([project.path("fleet/one.json")])
    caused = attributed(*where, entry_points_for(*where)).caused
    assert {found.code for found in caused} == {"unknown-template-parameter"}


@pytest.mark.parametrize(("kind", "is_shown"), [("Secret", False), ("ConfigMap", True)])
def test_a_secret_that_flux_fills_in_reaches_no_name(sample, kind, is_shown):
    rows = "{list: {elements: [{env: dev, team: '${TEAM}'}, {env: prod, team: '${TEAM}'}]}}"
    files = application_set(rows, "{{.env}}-{{ lower .team }}", "envs/{{.env}}", GO)
    source = f"postBuild: {{substituteFrom: [{{kind: {kind}, name: vars}}]}}"
    variables = config("vars", "{TEAM: Hunter2}", "flux-system", kind)
    files["cluster/argo.yaml"] = flux("argo", "./argo", source)
    files["cluster/vars.yaml"] = (
        variables if is_shown else variables.replace("\ndata", "\nstringData")
    )
    team = "hunter2" if is_shown else "*"
    assert applications(sample(files)) == ["argo", f"dev-{team}", f"prod-{team}"]


def test_nor_does_it_reach_a_finding_in_another_spelling(sample):
    rows = "{list: {elements: [{env: dev, team: '${TEAM}'}]}}"
    files = application_set(rows, "_{{ b64enc .team }}", "envs/{{.env}}", GO)
    source = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"
    files["cluster/argo.yaml"] = flux("argo", "./argo", f"targetNamespace: argocd\n{source}")
    files["cluster/vars.yaml"] = config("vars", "{TEAM: aHVudGVyMg==}", "flux-system", "Secret")
    project = sample(files)
    assert applications(project) == ["_*", "argo"]
    assert [found.message for found in project.diagnostics() if "aHVu" in found.message] == []


@pytest.mark.parametrize(
    ("path", "namespace", "count"),
    [
        ("hub/us.yaml", "argocd", 1),
        ("hub/us.yaml", "argocd-fleet", 0),
        ("hub/us.example.yaml", "argocd", 0),
        ("archive/us.yaml", "argocd", 0),
    ],
)
def test_only_the_secrets_of_the_sets_own_argo_give_clusters(sample, path, namespace, count):
    files = application_set("{clusters: {}}", "web", "envs/dev") | {
        "argo/kustomization.yaml": "namespace: argocd\nresources: [set.yaml]\n",
        "hub/kustomization.yaml": f"namespace: {namespace}\nresources: []\n",
        path: f"{cluster_secret('eu', 'dev')}---\n{cluster_secret('us', 'prod')}",
    }
    assert said(sample(files)).count(("invalid-application-set", "'web'")) == count


def test_a_fixed_name_for_unknown_clusters_is_one_application(sample):
    made = sample(application_set("{clusters: {}}", "web", "envs/dev"))
    assert (applications(made), said(made)) == (["web"], [])


GLOBBING = "applicationsetcontroller.enable.new.git.file.globbing"
GLOBBING_VARIABLE = "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING"


def matched(sample, pattern, setup):
    generator = f"{{git: {{repoURL: OWN, files: [{{path: '{pattern}'}}]}}}}"
    files = application_set(generator, "{{path.filenameNormalized}}", "envs/dev")
    project = sample(files | FLEET | setup)
    assert said(project) == []
    return sorted(name.removesuffix(".json") for name in applications(project))


@pytest.mark.parametrize(
    ("file", "text", "is_on"),
    [
        ("a.yaml", "extraCommandArgs:\n  - '--enable-new-git-file-globbing'\n", True),
        ("a.yaml", "args: [--enable-new-git-file-globbing=true]\n", True),
        ("a.yaml", f"data:\n  {GLOBBING}: 'true'\n", True),
        ("a.yaml", f"- op: add\n  path: /data/{GLOBBING}\n  value: 'true'\n", True),
        ("a.yaml", f"env:\n  - name: {GLOBBING_VARIABLE}\n    value: 'true'\n", True),
        (
            "kustomization.yaml",
            f"configMapGenerator: [{{name: a, literals: [{GLOBBING}=1]}}]",
            True,
        ),
        ("a.yaml", "args: [--enable-new-git-file-globbing=false]\n", False),
        ("a.yaml", f"data:\n  {GLOBBING}: 'false'\n", False),
        ("a.yaml", f"data:\n  # {GLOBBING}: 'true'\n", False),
        ("a.yaml", f"name: {GLOBBING_VARIABLE}\nvalueFrom: {{key: {GLOBBING}}}\n", False),
    ],
)
def test_the_ways_to_turn_on_the_new_globbing(sample, file, text, is_on):
    names = matched(sample, "fleet/*.json", {f"setup/{file}": text})
    assert names == (["old", "two"] if is_on else ["old", "one", "two"])


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("fleet/**/o*.json", ["old", "one"]),
        ("fleet/**", ["old", "one", "two"]),
        ("fleet/**.json", ["old", "two"]),
        ("fleet/{eu/one,two}.json", ["one", "two"]),
    ],
)
def test_the_new_globbing(sample, pattern, names):
    assert matched(sample, pattern, {"values.yaml": f"{GLOBBING}: true\n"}) == names
