import pytest

from tests.support.application_sets import application_set, cluster_secret, said
from tests.support.deployment import message

ONE = "{list: {elements: [{env: dev}]}}"
TWINS = "{list: {elements: [{env: dev, a: b}, {env: dev, a: c}]}}"


@pytest.mark.parametrize(
    ("generator", "text"),
    [
        ("{list: {elements: [{env: dev, replicas: 3}]}}", "3"),
        ("{list: {elements: [{env: dev, values: {tls: true}}]}}", "true"),
        ("{list: {elements: [{env: dev, ports: [a]}]}}", "ports"),
        ("{list: {elements: [dev]}}", "dev"),
        ("{list: {elementsYaml: 'a: b'}}", "'a: b'"),
        (f"{{matrix: {{generators: [{ONE}]}}}}", "matrix"),
        (f"{{matrix: {{generators: [{ONE}, {ONE.replace('dev', 'prod')}]}}}}", "matrix"),
        (f"{{merge: {{generators: [{ONE}, {ONE}]}}}}", "merge"),
        (f"{{merge: {{mergeKeys: [env], generators: [{ONE}, {TWINS}]}}}}", "list"),
        ("{git: {repoURL: OWN, files: [{path: notes.txt}]}}", "git"),
        (TWINS, "'{{env}}'"),
    ],
)
def test_what_argo_cd_refuses(sample, generator, text):
    project = sample(application_set(generator) | {"notes.txt": "some words"})
    assert said(project) == [("invalid-application-set", text)]


def test_go_templates_take_any_value(sample):
    generator = "{list: {elements: [{env: dev, replicas: 3}]}}"
    assert said(sample(application_set(generator, "a", "envs/dev", "goTemplate: true"))) == []


def test_the_plain_syntax_in_a_go_template(sample):
    project = sample(application_set(ONE, "a", spec="goTemplate: true"))
    assert said(project) == [("invalid-application-set", "{{env}}")]


def test_a_set_of_charts_is_checked_as_its_kustomization_renders_it(sample):
    files = application_set("{list: {elements: [{env: 1}]}}", source="chart: redis")
    patch = "- {op: replace, path: /spec/generators/0/list/elements/0/env, value: dev}"
    listed = "resources: [set.yaml]\n"
    assert said(sample(files | {"argo/kustomization.yaml": listed})) == [
        ("invalid-application-set", "1")
    ]
    patched = f"{listed}patches: [{{target: {{name: set}}, patch: '{patch}'}}]"
    assert said(sample(files | {"argo/kustomization.yaml": patched})) == []


DIRECTORIES = "{git: {repoURL: OWN, revision: HEAD, directories: [{path: 'envs/*'}]}}"


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("{{.path}}", "such as `.path.path`"),
        ("{{path}}", "Write `.path.path`"),
        ("envs/{{path.basename}}", "Write `.path.basename`"),
        ("envs/{{.path[1]}}", "Write `index .path.segments 1`"),
    ],
)
def test_the_plain_syntax_in_a_go_template_gets_its_translation(sample, path, advice):
    made = sample(application_set(DIRECTORIES, "{{.path.basename}}", path, "goTemplate: true"))
    assert advice in message(made, "invalid-application-set")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("envs/{{env}}", "envs/{{env}", "lacks its closing"),
        ("'{{env}}'", "'My_{{env}}'", "No Application can be named 'My_dev'"),
        ("'{{env}}'", "{{env}}", "Put the name in quotes"),
    ],
)
def test_half_typed_tags_and_names(sample, old, new, words):
    files = application_set("{list: {elements: [{env: dev}]}}")
    files["argo/set.yaml"] = files["argo/set.yaml"].replace(old, new)
    assert words in message(sample(files), "invalid-application-set")


def _on_clusters(env, other=ONE):
    clusters = f"{{clusters: {{selector: {{matchLabels: {{env: {env}}}}}}}}}"
    return f"{{matrix: {{generators: [{clusters}, {other}]}}}}"


LOCAL = cluster_secret("local", "prod").replace(
    "me:hunter2-token@local.test", "kubernetes.default.svc"
)
TWO = cluster_secret("a", "prod") + "---\n" + cluster_secret("b", "%s")


@pytest.mark.parametrize(
    ("generators", "secrets", "is_refused"),
    [
        (_on_clusters("prod"), LOCAL, False),
        (_on_clusters("prod", TWINS), LOCAL, True),
        (_on_clusters("prod", TWINS), "", True),
        (f"{_on_clusters('prod')}, {_on_clusters('test')}", "", False),
        (f"{_on_clusters('prod')}, {ONE}", "", False),
        (_on_clusters("prod"), TWO % "prod", True),
        (_on_clusters("prod"), TWO % "'${ENV}'", False),
    ],
)
def test_only_clusters_that_must_exist_make_a_name_clash(sample, generators, secrets, is_refused):
    project = sample(application_set(generators) | {"clusters/all.yaml": secrets})
    assert (("invalid-application-set", "'{{env}}'") in said(project)) == is_refused


def test_a_patch_that_cannot_be_filled_in_may_tell_the_names_apart(sample):
    patch = "templatePatch: 'metadata: {name: {{ .name }}-{{ .a }} }'"
    files = application_set(
        _on_clusters("prod", TWINS), "same", "envs/dev", f"goTemplate: true\n{patch}"
    )
    assert said(sample(files)) == []


def test_a_file_may_be_whole_in_the_revision_that_is_read(sample):
    generator = "{git: {repoURL: OWN, revision: v1.0.0, files: [{path: notes.txt}]}}"
    assert said(sample(application_set(generator) | {"notes.txt": "some words"})) == []
