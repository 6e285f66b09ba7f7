import pytest

from tests.support.deployment import marks, project
from tests.support.lowering import committed
from tests.support.rules.copies import HOST, copy, copying, saying
from tests.support.rules.widgets import value_copied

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


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("$(USER)", 1),
        ("echo $(USER) | base64 -w0", 1),
        ("echo $(USER) | base64 -d", 0),
        ("echo $(USER) | base64 --decode", 0),
        ("x `$(USER)` | b64dec", 0),
        ("base64.b64decode($(USER))", 0),
    ],
)
def test_a_var_that_reads_a_secret(sample, text, count):
    var = "vars:\n  - name: USER\n    objref: {apiVersion: v1, kind: Secret, name: login}\n"
    var += "    fieldref: {fieldPath: data.user}\n"
    made = sample(saying("a.b.c", text, GENERATORS + var))
    assert marks(made, "base64-mismatch") == ["warning: data.user"] * count


@pytest.mark.parametrize("value", ["CHANGEME2", "CHANGEME_KEY", "_replaced_"])
def test_a_placeholder_need_not_be_base64(sample, value):
    sample(f"""
=== kustomization.yaml
secretGenerator: [{{name: ssh, literals: [key=x]}}]
replacements:{value_copied(value, "Secret", "data.key")}
""").check()


@pytest.mark.usefixtures("git")
def test_a_script_that_decodes_in_another_line(sample):
    var = "vars: [{name: U, objref: {apiVersion: v1, kind: Secret, name: login}, "
    var += "fieldref: {fieldPath: data.user}}]\n"
    files = saying("a.b.c", '"echo $CA | base64 -d > ca\\nlogin $(U)"', GENERATORS + var)
    assert marks(sample(files), "base64-mismatch") == ["warning: data.user"]
    assert marks(committed(sample, files), "base64-mismatch") == ["info: data.user"]
