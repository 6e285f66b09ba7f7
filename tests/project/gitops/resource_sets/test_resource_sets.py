import subprocess
import sys

import pytest

from kustomize_engine.edits.text import apply_edits
from kustomize_engine.ide.moving.plan import plan_move
from kustomize_ls.cli import main
from tests.project.projects import config, flux, rendered
from tests.support.application_sets import said
from tests.support.resource_sets import (
    FLEET,
    INPUTS,
    kustomization,
    made,
    notes,
    provider,
    resource_set,
    resources,
    template,
)

BOTH_FORMS = pytest.mark.parametrize("form", [resources, template])
BY_NAME = "inputsFrom: [{kind: ResourceSetInputProvider, name: more}]"
BY_LABEL = "inputsFrom: [{kind: ResourceSetInputProvider, selector: {matchLabels: {for: apps}}}]"
FROM_SECRET = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"
USES_VALUE = {"apps/web/c.yaml": config("web", "{value: 'x-${VALUE}'}")}


def with_value(value):
    return kustomization(spec=f"postBuild:\n  substitute:\n    VALUE: {value}")


def value_of(project):
    return rendered(project, "cluster:web")[0]["data"]["value"].removeprefix("x-")


@BOTH_FORMS
def test_each_input_gives_a_kustomization(sample, form):
    project = sample(resource_set(form(kustomization())))
    assert made(project) == ["db", "web"]
    assert rendered(project, "cluster:db")[0]["metadata"] == {"name": "db", "namespace": "shop"}
    assert said(project) == notes(project) == []


def test_a_set_that_nothing_deploys_and_that_has_steps(sample):
    steps = "steps:\n- name: first\n  " + resources(kustomization()).replace("\n", "\n  ")
    files = resource_set(steps)
    del files["cluster/sync.yaml"]
    assert made(sample(files)) == ["db", "web"]


def test_a_parent_patches_the_inputs_and_fills_in_variables(sample):
    files = resource_set(inputs="inputs: [{app: web}]")
    spec = """\
postBuild: {substitute: {MORE: db}}
patches:
- target: {name: apps}
  patch: |
    - {op: add, path: /spec/inputs/-, value: {app: '${MORE}'}}
"""
    files["sets/set.yaml"] = files.pop("cluster/set.yaml")
    project = sample(files | {"cluster/sets.yaml": flux("sets", "./sets", spec)})
    assert made(project) == ["db", "sets", "web"]


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("<< inputs.app | upper >>", "WEB"),
        ('<< get inputs "none" | default "inputs.x" >>', "inputs.x"),
        ('<< dig "deep" "n" 0 inputs | int | add 1 >>-', "3-"),
        ('<< if eq inputs.app "web" >>a<< else >>b<< end >>', "a"),
        ('<< if eq inputs.deep.n 2 >><< printf "%d-" inputs.deep.n >><< end >>', "2-"),
        ('<< slugify "Feature/A&B_c d!" >>', "feature-aandb_c-d"),
        ("<< inputs.provider.kind >>/<< inputs.provider.name >>", "ResourceSet/apps"),
    ],
)
@BOTH_FORMS
def test_functions(sample, form, action, expected):
    files = resource_set(form(with_value(action)), "inputs: [{app: web, deep: {'n': 2}}]")
    assert value_of(sample(files | USES_VALUE)) == expected


@BOTH_FORMS
def test_an_input_may_be_a_whole_map(sample, form):
    spec = "postBuild: << inputs.post | toYaml | nindent 4 >>"
    inputs = "inputs: [{app: web, post: {substitute: {VALUE: a}}}]"
    assert (
        value_of(sample(resource_set(form(kustomization(spec=spec)), inputs) | USES_VALUE)) == "a"
    )


def test_the_first_namesake_wins_and_a_disabled_one_is_dropped(sample):
    off = "annotations: {fluxcd.controlplane.io/reconcile: disabled}"
    objects = kustomization("one"), kustomization(f"two\n  {off}")
    project = sample(resource_set(resources(*objects)))
    assert made(project) == ["one"]
    assert rendered(project, "cluster:one")[0]["metadata"]["name"] == "web"


@pytest.mark.parametrize(("form", "expected"), [(resources, ["one"]), (template, [])])
def test_without_inputs_only_a_template_drops_a_disabled_one(sample, form, expected):
    off = "one\n  annotations: {fluxcd.controlplane.io/reconcile: disabled}"
    assert made(sample(resource_set(form(kustomization(off, "./apps/db")), ""))) == expected


def test_lists_empty_documents_and_the_line_ends_of_windows(sample):
    listed = resources(kustomization()).replace("resources", "apiVersion: v1\nkind: List\nitems")
    files = resource_set(template("<<- if false >>\na: b\n<<- end >>\n", "# None\n", listed))
    files["cluster/set.yaml"] = "\ufeff" + files["cluster/set.yaml"].replace("\n", "\r\n")
    project = sample(files)
    assert (made(project), said(project)) == (["db", "web"], [])


def test_an_unknown_config_map_leaves_no_kustomization_out(sample):
    project = sample(resource_set(template(config("'a<< inputs.id >>'"), kustomization())))
    assert (made(project), notes(project)) == (["db", "web"], [])


def test_a_selector_may_find_the_providers_that_a_set_makes(sample):
    maker = resource_set(template(provider("'<< inputs.app >>'", "{}")))["cluster/set.yaml"]
    more = {"cluster/p.yaml": provider("more", "{app: db}"), "other/set.yaml": maker}
    project = sample(resource_set(inputs=BY_LABEL) | more)
    assert made(project) == ["db"]
    assert [note[:24] for note in notes(project)] == ["A template may make more"]


def test_a_parked_kustomization_is_not_called_foreign(sample, monkeypatch, capsys):
    files = resource_set(inputs="inputs: [{app: web}]") | {
        "apps/web/kustomization.yaml": "resources:\n- on.yaml\n# - off.yaml\n# - far.yaml",
        "apps/web/on.yaml": flux("on-", "./apps/db"),
        "apps/web/off.yaml": flux("off-", "./apps/db"),
        "apps/web/far.yaml": flux("far", "./elsewhere", source="theirs", kind="OCIRepository"),
    }
    monkeypatch.chdir(sample(files).root)
    main(["check"])
    counts = "1 Flux or Argo CD source (a chart, a plugin or another repository); 1 Flux or Argo CD"
    assert f"{counts} declaration that nothing applies" in "".join(capsys.readouterr())


@pytest.mark.parametrize("file", ["cluster/more.yaml", "elsewhere/more.yaml"])
@pytest.mark.parametrize("inputs", [BY_NAME, BY_LABEL])
def test_a_static_provider(sample, file, inputs):
    files = resource_set(inputs=f"inputs: [{{app: web}}]\n{inputs}")
    project = sample(files | {file: provider("more", "{app: db}")})
    assert (made(project), notes(project)) == (["db", "web"], [])


def test_permutations(sample):
    one = kustomization("<< inputs.apps.app >>-<< inputs.the_env.name >>", "./apps/db")
    inputs = f"{INPUTS}\n{BY_LABEL}\ninputStrategy: {{name: Permute}}"
    files = resource_set(resources(one), inputs)
    project = sample(files | {"cluster/env.yaml": provider("the-env", "{name: eu}")})
    assert made(project) == ["db-eu", "web-eu"]


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({}, "The repository has no such provider"),
        ({"cluster/p.yaml": provider("more", "{}", "GitHubPullRequest")}, "This provider asks"),
        ({f"{at}/p.yaml": provider("more", "{app: db}") for at in "ab"}, "Several providers"),
    ],
)
def test_other_providers_are_said_to_be_unknown(sample, monkeypatch, capsys, more, reason):
    project = sample(resource_set(inputs=f"inputs: [{{app: web}}]\n{BY_NAME}") | more)
    assert made(project) == ["web"]
    assert [note.startswith(reason) for note in notes(project)] == [True]
    monkeypatch.chdir(project.root)
    main(["check"])
    assert "1 ResourceSet provider or template" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    "action",
    [
        '<< if eq inputs.env "prod" >>a<< end >>',
        '<< if eq "${ENV}" "prod" >>a<< end >>',
        "a<< inputs.id >>",
        "<< randInt 1 9 >>",
        "<< range until 99999999 >>a<< end >>",
        "<< inputs.app.format inputs >>",
    ],
)
def test_what_only_the_cluster_knows_is_left_out(sample, action):
    project = sample(
        resource_set(template(with_value(action)), "inputs: [{app: web, env: '${E}'}]")
    )
    assert (made(project), len(notes(project))) == ([], 1)


def test_a_set_that_is_too_large_is_left_out(sample, monkeypatch):
    monkeypatch.setattr("kustomize_engine.project.gitops.resource_sets.expansion._MOST_TEXT", 100)
    project = sample(resource_set())
    assert (made(project), notes(project)[0][:21]) == (["web"], "This set is too large")


@BOTH_FORMS
def test_findings_lie_on_the_lines_of_the_set(sample, form):
    spec = "dependsOn:\n- name: << inputs.app >>s\n- name: dbb\ntimeuot: 1m"
    objects = kustomization("db", "./apps/db"), kustomization("x", spec=spec)
    project = sample(resource_set(form(*objects), "inputs: [{app: db}]"))
    assert sorted(said(project)) == [
        ("unknown-field", "timeuot"),
        ("unmet-flux-dependency", "<< inputs.app >>s"),
        ("unmet-flux-dependency", "dbb"),
    ]


def test_lines_follow_loops_conditions_and_variables(sample):
    one = kustomization("<< $app >>", "./${TOP}/<< $app >>", "timeuot: 1m")
    text = f"<<- range $app := inputs.apps >>\n<<- if true >>\n---\n{one}<<- end >>\n<<- end >>\n"
    files = resource_set(template(text), "inputs: [{apps: [web, db]}]")
    files["cluster/sync.yaml"] = flux(
        "flux-system", "./cluster", "postBuild: {substitute: {TOP: apps}}"
    )
    project = sample(files)
    assert (made(project), said(project)) == (["db", "web"], [("unknown-field", "timeuot")])


@BOTH_FORMS
def test_a_missing_path_is_told_at_its_input(sample, form):
    files = resource_set(form(kustomization()), "inputs: [{app: web}, {app: wbe}]")
    assert said(sample(files)) == [("missing-source-path", "wbe")]


def test_a_name_that_a_whole_set_does_not_make_is_missing(sample):
    waiting = {
        "cluster/last.yaml": flux("last", "./none", "dependsOn: [{name: web}, {name: queue}]")
    }
    files = resource_set() | waiting | {"none/c.yaml": config("c", namespace="a")}
    assert said(sample(files)) == [("unmet-flux-dependency", "queue")]


@pytest.mark.parametrize(
    "source",
    [
        config("vars", "{VALUE: a}", "flux-system"),
        config(
            "vars", namespace="flux-system, annotations: {fluxcd.controlplane.io/copyFrom: a/b}"
        ),
    ],
)
def test_variables_from_a_config_map_of_the_set(sample, source):
    one = kustomization(spec=FROM_SECRET.replace("Secret", "ConfigMap"))
    files = resource_set(resources(source, one)) | {
        "cluster/b.yaml": config("b", "{VALUE: a}", "a")
    }
    assert value_of(sample(files | USES_VALUE)) == "a"


def test_a_source_of_the_set_may_be_another_repository(sample):
    source = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: theirs, namespace: flux-system}
spec:
  url: https://git.test/acme/<< inputs.app >>
"""
    one = kustomization().replace("name: flux-system}", "name: theirs}")
    remote = {".git/config": '[remote "origin"]\nurl = git@h:acme/fleet'}
    assert made(sample(resource_set(resources(source, one)) | remote)) == []


def secret(value):
    return config("vars", f"{{VALUE: '{value}'}}", "flux-system", "Secret").replace(
        "\ndata", "\nstringData"
    )


@pytest.mark.parametrize(
    ("objects", "is_from_parent"),
    [
        ([kustomization("a<< inputs.key >>", "./<< inputs.key >>")], True),
        ([kustomization(path="./<< inputs.key | upper >>")], True),
        ([kustomization(spec="timeout: ${VALUE}"), with_value("<< inputs.key >>")], True),
        ([with_value("<< inputs.key >>")], True),
        ([with_value("<< ${VALUE} >>")], True),
        ([secret("hunter2"), kustomization(spec=FROM_SECRET)], False),
        ([secret("a<<hunter2>>"), kustomization(spec=FROM_SECRET)], False),
    ],
)
@BOTH_FORMS
def test_no_secret_value_is_shown(sample, monkeypatch, capsys, form, objects, is_from_parent):
    files = resource_set(form(*objects), "inputs: [{app: web, key: '${VALUE}'}]") | USES_VALUE
    if is_from_parent:
        files["cluster/sync.yaml"] = flux("flux-system", "./cluster", FROM_SECRET)
        files["cluster/vars.yaml"] = secret("hunter2")
    project = sample(files)
    monkeypatch.chdir(project.root)
    explain = ["explain", "cluster:web", "ConfigMap/web", "data.value"]
    for command in (["check"], ["check", "--format", "json"], ["list"]):
        main(command)
    if "web" in made(project):
        main(explain)
    assert "hunter2" not in "".join(capsys.readouterr()).lower()


@BOTH_FORMS
def test_an_override_goes_beside_the_manifests(sample, monkeypatch, form):
    operation = "- {op: add, path: /data/a, value: b}"
    patch = f"patches:\n- target: {{kind: ConfigMap}}\n  patch: |\n    {operation}"
    files = resource_set(form(kustomization(spec=patch)))
    project = sample(files | {"apps/web/kustomization.yaml": "resources: [c.yaml]\n"})
    monkeypatch.chdir(project.root)
    assert main(["set", "cluster:web", "ConfigMap/web", "data.a", "mine"]) == 0
    assert project.read("cluster/set.yaml") == files["cluster/set.yaml"]
    assert "transformers" in project.read("apps/web/kustomization.yaml")


def test_an_edit_of_an_input_is_followed(sample):
    project = sample(resource_set())
    assert made(project) == ["db", "web"]
    project.write(
        "cluster/set.yaml", resource_set(inputs="inputs: [{app: db}]")["cluster/set.yaml"]
    )
    assert made(project) == ["db"]


@pytest.mark.parametrize(
    ("files", "unloaded"),
    [
        (FLEET, "gitops.resource_sets"),
        (resource_set(resources(kustomization("web", "./apps/web"))), "gotpl"),
    ],
)
def test_nothing_is_imported_before_it_is_needed(sample, files, unloaded):
    script = "import sys; from kustomize_ls.cli import main; main(['check']); print(*sys.modules)"
    command = [sys.executable, "-c", script]
    output = subprocess.check_output(command, cwd=sample(files).root, text=True)
    assert "gitops.declarations" in output
    assert unloaded not in output


@pytest.mark.parametrize(
    ("path", "old", "expected"),
    [
        ("./apps/web", "apps/web", "path: ./new"),
        ("./apps/<< inputs.app >>", "apps", "path: ./new/<< inputs.app >>"),
        ('"./apps/<< inputs.app >>"', "apps", 'path: "./new/<< inputs.app >>"'),
    ],
)
@BOTH_FORMS
def test_a_path_follows_a_move(sample, form, path, old, expected):
    project = sample(resource_set(form(kustomization(path=path))))
    moves = {project.path(old): project.path("new")}
    edits, warnings = plan_move(project.workspace, project.project, moves)
    assert not warnings
    assert expected in apply_edits(project.read("cluster/set.yaml"), edits)


def test_a_move_away_from_what_an_input_names_is_not_silent(sample):
    project = sample(resource_set())
    moves = {project.path("apps/web"): project.path("apps/site")}
    edits, warnings = plan_move(project.workspace, project.project, moves)
    assert not edits
    assert "cluster:web" in " ".join(warnings)
