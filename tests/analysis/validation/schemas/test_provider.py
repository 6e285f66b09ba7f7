"""Each source of schemas, their order, and how far each is trusted."""

import json

import pytest

from kustomize_engine.analysis.validation.schemas import cache
from kustomize_engine.analysis.validation.schemas.kinds import GroupVersionKind
from kustomize_engine.analysis.validation.schemas.provider import schema_for
from kustomize_engine.ide.completion.complete import completions
from kustomize_engine.ide.hover.popup import hover_at
from kustomize_engine.model.options import Options
from kustomize_engine.project.lookup import project_of
from tests.project.projects import flux
from tests.support.places import place, typed
from tests.support.schemas import CATALOG_PATH, SPEC, app, crd, json_schema, widget, with_field

WIDGET = GroupVersionKind("example.com", "v1", "Widget")
ALERT = GroupVersionKind("notification.toolkit.fluxcd.io", "v1beta3", "Alert")
URL = "https://schemas.test/alert_v1beta3.json"
SETTING = {".kustomize-ls.yaml": "schemas: [own]\n"}


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def configured(sample):
    """With its settings file read."""

    def make(files):
        project = sample(files)
        project.project = project_of(project.workspace, project.root, Options())
        return project

    return make


def said(project):
    return [(found.severity.value, found.code) for found in project.diagnostics()]


def store(entry, *texts):
    cache.store(entry, [text.encode() for text in texts])


def alert(spec, comment=""):
    text = widget(spec, comment, kind=ALERT.kind)
    return text.replace(WIDGET.api_version, ALERT.api_version)


def alert_crd(spec):
    text = json.dumps(crd(spec)).replace("example.com", ALERT.group).replace("Widget", "Alert")
    return text.replace('"v1"', '"v1beta3"').replace("widgets", "alerts")


SOURCES = ("build", "repository", "folder", "cluster", "comment", "catalog", "bundled")


@pytest.mark.parametrize("first", range(len(SOURCES)), ids=SOURCES)
def test_the_first_source_serves_validation_completion_and_hover(configured, first):
    """Each source knows only the field of its own name."""

    def spec(name):
        return {**SPEC, "properties": {name: {"type": "string", "description": f"By {name}."}}}

    present = SOURCES[first:]
    name = "summary" if present[0] == "bundled" else present[0]
    text = alert(f"{{{name}: [], providerRef: {{name: a}}, eventSources: []}}", URL)
    files = app(text, more=SETTING | {"own/empty.txt": ""})
    if "build" in present:
        files["kustomization.yaml"] = "resources: [widget.yaml, crd.yaml]\n"
        files["crd.yaml"] = alert_crd(spec("build"))
    if "repository" in present:
        files["elsewhere/crd.yaml"] = alert_crd(spec("repository"))
        files["elsewhere/kustomization.yaml"] = "resources: [crd.yaml]\n"
    if "folder" in present:
        files["own/alert_v1beta3.json"] = json_schema(spec("folder"))
    project = configured(files)
    entries = {
        "cluster": cache.cluster_entry(project.root, ALERT),
        "comment": cache.url_entry(URL),
        "catalog": cache.catalog_entry(ALERT),
    }
    for source in set(present) & entries.keys():
        store(entries[source], json_schema(spec(source)))

    [wrong] = [found for found in project.diagnostics() if found.code == "wrong-type"]
    assert name in wrong.message
    assert wrong.severity.value == ("error" if name == "build" else "warning")
    both = project.workspace, project.project
    popup = hover_at(*both, *place(project, "widget.yaml", f"‸{name}: []"), str)
    assert ("eventMetadata" if name == "summary" else f"By {name}.") in popup.markdown
    found = completions(*both, *typed(project, "widget.yaml", alert("\n  ‸", URL)))
    offered = {completion.suggestion.text for completion in found}
    assert offered & {*SOURCES, "summary"} == {name}


def _with_references():
    whole = json.loads(json_schema({"$ref": "#/$defs/spec"}))
    return json.dumps({**whole, "$defs": {"spec": SPEC}})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CATALOG_PATH, json_schema()),
        ("widget-example-v1.json", json_schema()),
        ("a/b/Widget.JSON", "\ufeff" + json_schema().replace(", ", ",\r\n")),
        ("widget_v1.json", _with_references()),
        ("any.json", json_schema(**{"x-kubernetes-group-version-kind": [WIDGET._asdict()]})),
        ("crds.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": [crd()]})),
    ],
    ids=["catalog", "kubeconform", "saved-on-windows", "references", "declared", "list"],
)
def test_the_forms_of_a_folder(configured, name, text):
    project = configured(app(more=SETTING | {f"own/{name}": text}))
    assert said(project) == [("warning", "unknown-field")]


@pytest.mark.parametrize("name", ["other.org/widget_v1.json", "widget_v2.json", "gadget_v1.json"])
def test_a_file_for_another_kind_is_not_taken(configured, name):
    assert said(configured(app(more=SETTING | {f"own/{name}": json_schema()}))) == []


def test_a_broken_file_is_told_and_the_next_source_serves(configured):
    store(cache.catalog_entry(WIDGET), json_schema())
    project = configured(app(more=SETTING | {f"own/{CATALOG_PATH}": '{"type": '}))
    assert {code for _, code in said(project)} == {"invalid-schema", "unknown-field"}


def test_a_comment_may_name_a_file_of_the_repository_only(configured, tmp_path):
    inside = configured(app(widget(schema="./w.json"), more={"w.json": json_schema()}))
    assert said(inside) == [("warning", "unknown-field")]
    (tmp_path / "w.json").write_text(json_schema())
    assert said(configured(app(widget(schema="../w.json")))) == []


def test_a_comment_that_was_copied_from_another_kind_is_passed_over(configured):
    text = widget("{host: a, port: 1}", "./w.json")
    assert said(configured(app(text, more={"w.json": json_schema()}))) == []


def test_completion_finds_the_descriptions_that_the_first_catalog_lacks(configured):
    store(cache.catalog_entry(WIDGET), with_field("replicas"), json_schema())
    project = configured(app())
    at = typed(project, "widget.yaml", widget("\n  ‸"))
    [found] = completions(project.workspace, project.project, *at)
    assert "How many to run." in found.suggestion


@pytest.mark.parametrize(
    ("spec", "severities"),
    [
        ("{replicas: 1, colur: red}", ["warning"]),
        ("{replicas: 1, colour: Red}", ["warning"]),
        ("{replicas: many}", ["warning"]),
        ("{colour: red}", ["warning"]),
        ("{replicas: 1, finish: matt}", ["info"]),
        ("{replicas: 1, colour: green}", ["info"]),
        ("{autoscaler: {}}", ["info", "info"]),
    ],
)
def test_what_may_be_newer_than_a_catalog_is_only_an_info(configured, spec, severities):
    schema = json_schema({**SPEC, "required": ["replicas"]})
    store(cache.catalog_entry(WIDGET), schema)
    assert [severity for severity, _ in said(configured(app(widget(spec))))] == severities
    own = configured(app(widget(spec), more=SETTING | {f"own/{CATALOG_PATH}": schema}))
    assert {severity for severity, _ in said(own)} == {"warning"}


@pytest.mark.parametrize(("spec", "is_loud"), [("{colour: red}", True), ("{scaler: {}}", False)])
def test_a_rule_of_a_catalog_may_not_know_a_newer_field(configured, spec, is_loud):
    rules = {"x-kubernetes-validations": [{"rule": "has(self.replicas)"}]}
    store(cache.catalog_entry(WIDGET), json_schema(SPEC | rules))
    found = said(configured(app(widget(spec))))
    assert found and ("warning" in dict(found)) == is_loud


@pytest.mark.parametrize(
    ("more", "severity"), [({}, "warning"), ({"own/.git": "gitdir: ../.git/modules/own"}, "info")]
)
def test_a_submodule_is_trusted_as_a_catalog(configured, more, severity):
    files = SETTING | {f"own/{CATALOG_PATH}": json_schema()} | more
    [found] = configured(app(widget("{finish: matt}"), more=files)).diagnostics()
    assert found.severity.value == severity
    assert ("update it" in found.message) == (severity == "info")


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({}, {("warning", "invalid-name"), ("warning", "missing-field")}),
        ({"properties": {"creationTimestamp": {}}}, {("info", "missing-field")}),
    ],
    ids=["crd", "aggregated"],
)
def test_an_api_with_its_own_server_has_its_own_rules(configured, metadata, expected):
    schema = json.loads(json_schema({**SPEC, "required": ["replicas"]}))
    schema["properties"]["metadata"] = metadata
    store(cache.catalog_entry(WIDGET), json.dumps(schema))
    assert set(said(configured(app(widget("{colour: red}", name="my_team"))))) == expected


def test_an_old_catalog_does_not_deny_what_we_know_of_flux(configured):
    store(cache.catalog_entry(ALERT), json_schema({**SPEC, "required": ["replicas"]}))
    spec = "{providerRef: {name: a}, eventSources: [], %s: true}"
    assert said(configured(app(alert(spec % "suspend")))) == []
    assert [code for _, code in said(configured(app(alert(spec % "nonsense"))))] == [
        "unknown-field"
    ]


def test_a_crd_of_the_repository_counts_as_it_is_patched(configured):
    pointer = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/colour/enum/-"
    patch = json.dumps([{"op": "add", "path": pointer, "value": "green"}])
    files = {
        "crds/crd.yaml": json.dumps(crd()),
        "crds/kustomization.yaml": f"resources: [crd.yaml]\npatches: [{{patch: '{patch}',"
        " target: {kind: CustomResourceDefinition}}]\n",
    }
    assert said(configured(app(widget("{colour: green}"), more=files))) == []
    assert said(configured(app(widget("{colour: pink}"), more=files))) == [
        ("warning", "invalid-value")
    ]


def test_the_last_of_many_clusters_may_patch_a_crd(configured):
    pointer = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/colour/enum/-"
    patch = json.dumps([{"op": "add", "path": pointer, "value": "green"}])
    files = {f"c{number:02}/kustomization.yaml": "resources: [../crds]\n" for number in range(12)}
    files["c11/kustomization.yaml"] += f"patches: [{{patch: '{patch}', target: {{}}}}]"
    files["crds/crd.yaml"] = json.dumps(crd())
    files["crds/kustomization.yaml"] = "resources: [crd.yaml]"
    assert said(configured(app(widget("{colour: green}"), more=files))) == []


@pytest.mark.parametrize(
    ("patch", "target", "severity"),
    [
        ("{kind: Widget, metadata: {name: a}, spec: {replicas: 1}}", "{kind: Widget}", "info"),
        ("[{op: add, path: /spec/replicas, value: 1}]", "{kind: Widget}", "info"),
        ("[{op: add, path: /spec/colour, value: red}]", "{kind: Widget}", "warning"),
        ("[{op: add, path: /spec/replicas, value: 1}]", "{kind: Widget, name: a}", "warning"),
    ],
)
def test_a_field_that_flux_adds_to_a_whole_kind(configured, patch, target, severity):
    store(cache.catalog_entry(WIDGET), json_schema({**SPEC, "required": ["replicas"]}))
    patches = f"patches: [{{target: {target}, patch: '{patch}'}}]"
    more = {"cluster/apps.yaml": flux("apps", "./${PLACE}", patches)}
    assert (severity, "missing-field") in said(configured(app(widget("{}"), more=more)))


def test_another_kind_of_a_described_group_has_no_schema(configured):
    project = configured(app())
    both = project.workspace, project.project
    assert schema_for(*both, "argoproj.io/v1alpha1", "Application").at("spec", "project")
    assert schema_for(*both, "argoproj.io/v1alpha1", "Rollout") is None
    assert schema_for(*both, "helm.toolkit.fluxcd.io/v3", "HelmRelease") is None
