import pytest

from tests.support.application_sets import application_set, cluster_secret, said
from tests.support.lowering import committed

CODE = "unknown-template-parameter"
LIST = "{list: {elements: [{env: dev, region: eu}]}}"
GO = "goTemplate: true"
STRICT = f"{GO}\ngoTemplateOptions: [missingkey=error]"


@pytest.mark.parametrize(
    ("generator", "path", "spec", "text"),
    [
        (LIST, "envs/{{ evn }}", "", "evn"),
        (LIST, "envs/{{.env}}", "", ".env"),
        (LIST, "envs/{{ .evn }}", GO, ".evn"),
        (LIST, "envs/{{ .evn | lower }}", STRICT, ".evn"),
        ("{list: {elements: [{env: dev}, {other: a}]}}", "envs/{{env}}", "", "env"),
        ("{clusters: {}}", "envs/{{cluster}}", "", "cluster"),
    ],
)
def test_in_the_path(sample, generator, path, spec, text):
    assert said(sample(application_set(generator, "web", path, spec))) == [(CODE, text)]


def test_the_fix(sample):
    project = sample(application_set(LIST, path="envs/{{evn}}")).fix(CODE)
    assert "'envs/{{env}}'" in project.read("argo/set.yaml")


@pytest.mark.parametrize(
    ("value", "spec", "expected"),
    [
        ("{{ $labels.pod }} {{ .Release.Name }} {{ .region }}", "", []),
        ("{{regoin}}", "", [(CODE, "regoin")]),
        ("{{ .optional }} {{ if .absent }}a{{ end }}", GO, []),
        ("{{ .optional }}", STRICT, [(CODE, ".optional")]),
        ('{{ dig "optional" "a" . }}', STRICT, []),
    ],
)
def test_in_text_that_may_be_for_another_tool(sample, value, spec, expected):
    source = f"helm: {{values: '{value}'}}"
    assert said(sample(application_set(LIST, "web", "envs/dev", spec, source))) == expected


def test_a_label_that_the_known_clusters_lack(sample):
    files = application_set("{clusters: {}}", "{{name}}", "envs/{{metadata.labels.evn}}")
    files["argo/eu.yaml"] = cluster_secret("eu", "dev")
    assert said(sample(files)) == [(CODE, "metadata.labels.evn")]


def test_a_file_that_another_tool_fills_first(sample):
    files = application_set(LIST, "{% raw %}{{env}}{% endraw %}", "{{ base_path }}/dev")
    assert said(sample(files)) == []


@pytest.mark.parametrize(("label", "expected"), [("evn", ["metadata.labels.evn"]), ("zone", [])])
def test_unknown_clusters_may_have_any_label_but_a_slip(sample, label, expected):
    generator = "{clusters: {selector: {matchLabels: {env: dev}}}}"
    files = application_set(generator, "{{name}}", f"envs/{{{{metadata.labels.{label}}}}}")
    assert said(sample(files)) == [(CODE, text) for text in expected]


def test_the_file_that_lacks_it_is_named(sample):
    generator = "{git: {repoURL: OWN, files: [{path: 'fleet/*'}]}}"
    fleet = {"fleet/a.yaml": "env: dev", "fleet/b.yaml": "stage: prod"}
    project = sample(application_set(generator, "{{path.filename}}") | fleet)
    (found,) = (each for each in project.diagnostics() if each.is_loud)
    assert [span.path for span, _ in found.related] == [project.path("fleet/b.yaml")]


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("{{ .tema | lower }}", [".tema"]),
        ("{{ if .tema }}a{{ end }}", [".tema"]),
        ("{{ .teams | default 1 }}", []),
        ("{{ .region | default 1 }}", []),
        ("{{ range .all }}{{ .tema }}{{ end }}", []),
    ],
)
def test_a_slip_that_a_function_or_a_condition_swallows(sample, prefix, expected):
    rows = "{list: {elements: [{env: dev, team: a}, {env: prod, team: a, teams: b}]}}"
    source = f"kustomize: {{namePrefix: '{prefix}'}}"
    made = sample(application_set(rows, "{{.env}}", "envs/{{.env}}", "goTemplate: true", source))
    assert said(made) == [("unknown-template-parameter", name) for name in expected]


@pytest.mark.parametrize(
    ("tag", "spec"),
    [
        ("metadata.annotations.base", ""),
        (".metadata.annotations.base", GO),
        (".metadata.labels.env", STRICT),
    ],
)
def test_unknown_clusters_may_have_what_the_local_one_lacks(sample, tag, spec):
    files = application_set("{clusters: {}}", "web", f"envs/{{{{{tag}}}}}", spec)
    assert said(sample(files)) == []


@pytest.mark.parametrize(("label", "count"), [("cluster_name", 0), ("cluster_roel", 1)])
def test_another_word_in_a_long_name_is_no_slip(sample, label, count):
    generator = "{clusters: {selector: {matchLabels: {cluster_role: hub}}}}"
    source = f"kustomize: {{namePrefix: '{{{{metadata.labels.{label}}}}}'}}"
    assert (
        len(said(sample(application_set(generator, "{{name}}", "envs/dev", "", source)))) == count
    )


@pytest.mark.parametrize(
    ("revision", "key", "name", "is_loud"),
    [
        ("next", "files: [{path: 'envs/*/c.json'}]", "folder", False),
        ("next", "files: [{path: 'envs/*/c.json'}]", "evn", True),
        ("HEAD", "files: [{path: 'envs/*/c.json'}]", "folder", True),
        ("next", "directories: [{path: 'envs/*'}]", "folder", True),
    ],
)
def test_files_of_another_revision_may_have_it(sample, revision, key, name, is_loud):
    generator = f"{{git: {{repoURL: OWN, revision: {revision}, {key}}}}}"
    files = application_set(generator, "{{path.basename}}", f"envs/{{{{{name}}}}}")
    del files[".git/config"]
    project = committed(sample, files | {"envs/dev/c.json": '{"env": "dev"}'})
    assert [d.is_loud for d in project.diagnostics() if d.code == CODE] == [is_loud]
    project.write("argo/set.yaml", files["argo/set.yaml"].replace(name, "other"))
    assert [d.is_loud for d in project.diagnostics() if d.code == CODE] == [True]
