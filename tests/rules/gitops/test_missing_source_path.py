import pytest

from kustomize_engine.rules.gitops.flux_example import flux_example
from tests.support.application_sets import application_set, said
from tests.support.lowering import fleet, flux
from tests.support.rules.stateful_set import ERROR, INFO, WARNING, levels


@pytest.mark.parametrize(
    ("folder", "path", "expected"),
    [
        ("team/docs", "./fleet/mine", INFO),
        ("team/docs", "./apps/mine", ERROR),
        ("clusters", "./fleet", ERROR),
    ],
)
def test_a_path_in_the_readers_repository(sample, folder, path, expected):
    text = flux_example(path=path).replace("clusters/prod", folder)
    assert levels(sample(text), "missing-source-path") == expected


LIST = "{list: {elements: [{env: dev}, {team: prdo, env: prdo}]}}"
FILES = "{git: {repoURL: OWN, revision: HEAD, files: [{path: 'params/*.yaml'}]}}"


def test_a_templated_path_is_marked_and_mended_at_the_element(sample):
    project = sample(application_set(LIST))
    assert said(project) == [("missing-source-path", "prdo")]
    assert "{team: prdo, env: prod}" in project.fix("missing-source-path").read("argo/set.yaml")


def test_a_parameter_file_that_gives_it_is_marked(sample):
    files = application_set(FILES, "{{.env}}", "{{ .app.dir }}", "goTemplate: true")
    project = sample(files | {"params/a.yaml": "env: a\napp: {dir: envs/qa}\n"})
    assert said(project) == [("missing-source-path", "envs/qa")]


def test_a_slip_in_the_templates_own_text_stays_there(sample):
    project = sample(application_set("{list: {elements: [{env: env}]}}", path="env/{{env}}"))
    assert said(project) == [("missing-source-path", "'env/{{env}}'")]


@pytest.mark.parametrize(
    ("pattern", "expected"), [("env/*", WARNING), ("teams/*", INFO), ("envs/x*", [])]
)
def test_a_generator_whose_directory_is_not_there(sample, pattern, expected):
    git = f"{{git: {{repoURL: OWN, revision: HEAD, directories: [{{path: '{pattern}'}}]}}}}"
    project = sample(application_set(git, "{{path.basename}}", "{{path}}"))
    assert levels(project, "missing-source-path") == expected


@pytest.mark.parametrize(
    ("revision", "pattern", "expected"),
    [
        ("HEAD", "envs/params.json", ["missing-source-path"]),
        ("HEAD", "envs/*.json", []),
        ("v1.0.0", "envs/params.json", ["not-evaluated"]),
    ],
)
def test_a_generator_whose_file_is_not_there(sample, revision, pattern, expected):
    git = f"{{git: {{repoURL: OWN, revision: {revision}, files: [{{path: '{pattern}'}}]}}}}"
    found = sample(application_set(git)).diagnostics()
    assert [(one.code, one.is_loud) for one in found] == [(code, False) for code in expected]


@pytest.mark.parametrize(
    ("path", "more", "expected"),
    [
        ("./sites/@site-name@/flux", {}, []),
        ("./sites/@SITE@", {}, []),
        ("./sites/web@v1@old", {}, ERROR),
        ("./sites/@site@", {"cluster/sync.yaml": flux("flux-system", "./cluster")}, ERROR),
    ],
)
def test_a_path_that_a_build_tool_fills_in(sample, path, more, expected):
    files = fleet("web") | {"cluster/site.yaml": flux("site", path)} | more
    assert levels(sample(files), "missing-source-path") == expected
