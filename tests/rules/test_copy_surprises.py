"""Replacements and vars that write another value, or to another place, than they seem to."""

import pytest

from tests.support.deployment import (
    CONTAINER,
    DEPLOYMENT,
    marks,
    mended,
    message,
    patch_of,
    project,
)

HOST = f"{CONTAINER}.env.0.value"


def copy(source, path, options="", select="kind: Deployment"):
    target = f"{{select: {{{select}}}, fieldPaths: ['{path}'], options: {{{options}}}}}"
    return f"  - {{{source}, targets: [{target}]}}\n"


def copying(*copies, steps="", **files):
    return project(steps + "replacements:\n" + "".join(copies), **files)


@pytest.mark.parametrize(
    ("selector", "options", "severities"),
    [
        ("env.[name=HOST].value", "", ["warning"]),
        ("env.[name=DB].value", "create: true", ["warning"]),
        ("env.[name=OST].value", "", ["info"]),
        ("env.[name=DB_HOST].value", "", []),
        ("env.[name=.*HOST].value", "", []),
        ("args.[=--port]", "", []),
    ],
)
def test_a_list_selector_matches_parts(sample, selector, options, severities):
    path = f"{CONTAINER}.{selector}"
    made = sample(copying(copy("sourceValue: x", path, options)))
    assert marks(made, "loose-list-selector") == [f"{each}: '{path}'" for each in severities]


def test_a_list_selector_is_anchored(sample):
    made = sample(copying(copy("sourceValue: x", f"{CONTAINER}.env.[name=HOST].value")))
    assert "value: db" in made.fix("loose-list-selector").output()


@pytest.mark.parametrize(
    ("text", "delimiter", "writes", "count"),
    [
        ("a.b.c", ".", [("p.q", 0), ("z", 2)], 1),
        ("a.b.c", ".", [("p.q", 0), ("r.s", 0)], 1),
        ("a.b.c", ".", [("z", 2), ("p.q", 0)], 0),
        ("a.b.c", ".", [("p.q", 0), ("z", 3)], 0),
        ("a.ZONE.c", ".", [("p.q", 0), ("z", 2)], 0),
        ("a.b.c", ".", [("p", 0), ("z", 2)], 0),
        ("hub.test:5000/web:1", ":", [("v2", 1)], 1),
        ("hub.test:5000/web:1", ":", [("v2", 2)], 0),
        ("https://a.test/x", "/", [("b.test", 1)], 1),
        ("https://a.test/x", "/", [("b.test", 2)], 0),
        ("https://a.test:80", ":", [("b", 1)], 1),
    ],
)
def test_delimiter_indexes(sample, text, delimiter, writes, count):
    options = "delimiter: '%s', index: %d"
    copies = (copy(f"sourceValue: {v}", HOST, options % (delimiter, at)) for v, at in writes)
    made = sample(copying(*copies, web_yaml=DEPLOYMENT.replace("a.b.c", f"'{text}'")))
    assert marks(made, "shifted-delimiter-index") == ["warning: index"] * count


@pytest.mark.parametrize(
    ("source", "path", "options", "count"),
    [
        (f"{CONTAINER}.args", HOST, "", 1),
        ("metadata.name", f"{CONTAINER}.args", "", 1),
        (f"{CONTAINER}.args", f"{CONTAINER}.command", "create: true", 0),
        ("metadata.name", HOST, "", 0),
    ],
)
def test_shapes(sample, source, path, options, count):
    made = sample(copying(copy(f"source: {{name: web, fieldPath: {source}}}", path, options)))
    assert len(marks(made, "copied-wrong-shape")) == count


GENERATORS = """\
secretGenerator:
  - {name: login, literals: [user=hunter2]}
  - {name: other, literals: [user=x]}
configMapGenerator:
  - {name: plain, literals: [user=admin123, ready=aHVudGVyMg==]}
"""


@pytest.mark.parametrize(
    ("source", "target", "path", "count"),
    [
        ("login, fieldPath: data.user", "web", HOST, 1),
        ("login, fieldPath: data.user", "other", "stringData.user", 1),
        ("plain, fieldPath: data.user", "other", "data.user", 1),
        ("login, fieldPath: data.user", "other", "data.user", 0),
        ("plain, fieldPath: data.ready", "other", "data.user", 0),
        ("login, fieldPath: data.user", "web", "metadata.annotations.caBundle", 0),
        ("login", "web", HOST, 0),
    ],
)
def test_base64(sample, source, target, path, count):
    entry = copy(f"source: {{name: {source}}}", path, "create: true", f"name: {target}")
    made = sample(copying(entry, steps=GENERATORS))
    assert len(marks(made, "base64-mismatch")) == count
    assert not any("hunter2" in d.message or "aHVudGVy" in d.message for d in made.diagnostics())


def test_a_literal_that_is_encoded_already(sample):
    made = sample(project("secretGenerator: [{name: s, literals: [user=aHVudGVyMg==]}]\n"))
    assert marks(made, "base64-mismatch") == ["info: user"]


VAR = "vars: [{name: APP_NAME, objref: {apiVersion: apps/v1, kind: Deployment, name: web}}]\n"


def saying(old, new, steps=VAR):
    return project(steps, web_yaml=DEPLOYMENT.replace(old, new))


def test_a_var_that_reads_a_secret(sample):
    var = "vars:\n  - name: USER\n    objref: {apiVersion: v1, kind: Secret, name: login}\n"
    var += "    fieldref: {fieldPath: data.user}\n"
    made = sample(saying("a.b.c", "$(USER)", GENERATORS + var))
    assert marks(made, "base64-mismatch") == ["warning: data.user"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (saying("shop/web:1", "$(APP_NAME):1"), ["$(APP_NAME)"]),
        (saying("a.b.c", "$(APP_NAMES)"), ["$(APP_NAMES)"]),
        (saying("a.b.c", "$(app_name)"), ["$(app_name)"]),
        (saying("shop/web:1", "$(IMAGE):1", ""), ["$(IMAGE)"]),
        (project(VAR + "secretGenerator: [{name: s, literals: [a=$(APP_NAME)]}]\n"), ["a"]),
        (saying("a.b.c", "$(APP_NAME)"), []),
        (saying("a.b.c", "$$(APP_NAME)"), []),
        (saying("--quiet", "$(DB_HOST)"), []),
        (saying("--quiet", "$(date)"), []),
        (saying("--quiet", "$(API_SERVICE_HOST)"), []),
        (saying("args: [", "envFrom: [{secretRef: {name: s}}]\n          args: [$(TOKEN), "), []),
    ],
)
def test_vars_that_stay(sample, files, expected):
    assert marks(sample(files), "unexpanded-var") == [f"warning: {text}" for text in expected]


def test_a_var_in_a_generated_file_is_marked_there(sample):
    steps = VAR + "configMapGenerator: [{name: c, files: [a.conf]}]\n"
    made = sample(project(steps, a_conf="first\n  name $(APP_NAME);\n"))
    assert marks(made, "unexpanded-var") == ["warning: $(APP_NAME)"]
    assert "name web;" in made.fix("unexpanded-var").output()


def test_a_var_that_reads_a_map(sample):
    var = VAR.replace("objref", "fieldref: {fieldPath: metadata.labels}, objref")
    assert "a list or a map" in message(
        sample(saying("a.b.c", "$(APP_NAME)", var)), "unexpanded-var"
    )


def test_a_field_is_named_for_a_var(sample):
    made = sample(saying("shop/web:1", "$(APP_NAME):1"))
    assert "image: example.com/web:1" in made.fix("unexpanded-var").output()


def test_a_misspelt_var_is_mended(sample):
    made = sample(saying("a.b.c", "x-$(APP_NAMES)"))
    assert "x-$(APP_NAME)}" in mended(made, "unexpanded-var", "web.yaml")


def test_a_custom_resource_may_have_variables_of_its_own(sample):
    task = patch_of("spec: {script: $(WORK_DIR)}\n", "Task", "example.com/v1")
    assert marks(sample(project("", web_yaml=task)), "unexpanded-var") == []


def test_an_unused_var(sample):
    assert "Write $(APP_NAME)" in message(sample(saying("a.b.c", "'${APP_NAME}'")), "unused-var")


def test_a_var_that_one_overlay_uses(sample):
    files = {f"base/{name}": text for name, text in project(VAR).items()}
    files["a/kustomization.yaml"] = "resources: [../base]\n"
    files["b/kustomization.yaml"] = "resources: [../base]\ncommonAnnotations: {a: $(APP_NAME)}\n"
    assert marks(sample(files), "unused-var") == []


def test_dollars_collapse_only_with_vars(sample):
    assert marks(sample(saying("a.b.c", "pa$$word", "")), "collapsed-dollars") == []
    made = sample(saying("a.b.c", "pa$$word"))
    assert marks(made, "collapsed-dollars") == ["warning: $$"]
    assert "value: pa$$word" in made.fix("collapsed-dollars").output()


def test_an_escaped_var_is_meant_to_collapse(sample):
    assert marks(sample(saying("a.b.c", "$$(APP_NAME)")), "collapsed-dollars") == []
