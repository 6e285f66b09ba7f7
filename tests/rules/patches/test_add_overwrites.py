import pytest

from tests.support.deployment import marks, mended, project
from tests.support.rules.patches import ENV, A, json_patched
from tests.support.rules.stateful_set import INFO, WARNING, levels
from tests.support.rules.widgets import WIDGET


def test_add_may_replace_a_list_of_placeholders(sample):
    sample(f"""
=== kustomization.yaml
resources: [widget.yaml]
patches:
  - target: {{kind: Widget}}
    patch: '[{{"op": "add", "path": "/spec/stubs", "value": ["a"]}}]'
{WIDGET}""").check()


@pytest.mark.parametrize(("data", "expected"), [("''", []), ("abc", INFO)])
def test_add_over_a_blank_form(sample, data, expected):
    made = sample(f"""
        === kustomization.yaml
        resources: [widget.yaml]
        patches:
          - target: {{kind: Widget}}
            patch: '[{{"op": "add", "path": "/spec/icons", "value": [{{"data": "xyz"}}]}}]'
        === widget.yaml
        apiVersion: example.com/v1
        kind: Widget
        metadata: {{name: widget}}
        spec: {{icons: [{{data: {data}, type: ''}}]}}
    """)
    assert levels(made, "add-overwrites") == expected


@pytest.mark.parametrize(
    ("path", "value", "kept"),
    [
        (ENV, "\n    - name: A\n      value: a", "DB_HOST"),
        (ENV, f" [{A}]", "DB_HOST"),
        (ENV, f" {A}", "DB_HOST"),
        ("/metadata/labels", "\n    example.com/team: a", "tier"),
    ],
)
def test_add_over_a_collection(sample, path, value, kept):
    made = sample(json_patched(f"- op: add\n  path: {path}\n  value:{value}\n"))
    assert marks(made, "add-overwrites") == [f"warning: {path}"]
    mended(made, "add-overwrites", "ops.yaml")
    assert kept in made.output()


@pytest.mark.parametrize(
    "operation",
    [
        f"op: replace, path: {ENV}, value: [{A}]",
        f"op: add, path: {ENV}/0, value: {A}",
        f"op: add, path: {ENV}, value: [{{name: HOST, value: x}}]",
        "op: add, path: /metadata/annotations, value: {a: b}",
        "op: add, path: /spec/replicas, value: 2",
    ],
)
def test_adds_that_lose_nothing_by_surprise(sample, operation):
    assert marks(sample(json_patched(f"- {{{operation}}}\n")), "add-overwrites") == []


def test_fixes_reach_into_inline_patches_with_crlf(sample):
    steps = (
        "patches:\n  - target: {name: web}\n    patch: |\n      - op: add\n"
        f"        path: {ENV}\n        value:\n          - name: A\n            value: a\n"
    )
    made = sample({name: text.replace("\n", "\r\n") for name, text in project(steps).items()})
    assert "DB_HOST" in made.fix("add-overwrites").output()


@pytest.mark.parametrize(
    ("field", "old", "new", "expected"),
    [
        ("imagePullSecrets", "[{name: a}]", "[{name: b}]", INFO),
        ("accessModes", "[ReadWriteOnce]", "[ReadWriteMany]", INFO),
        ("imagePullSecrets", "[{name: a}, {name: b}]", "[{name: c}]", WARNING),
        ("imagePullSecrets", "[{name: a}]", "{name: b}", WARNING),
        ("tolerations", "[{key: a}]", "[{key: b}]", WARNING),
        ("extraArgs", "[--a]", "[--b]", WARNING),
    ],
)
def test_a_swap_is_likely_meant(sample, field, old, new, expected):
    made = sample(f"""
        === kustomization.yaml
        resources: [widget.yaml]
        patches:
          - target: {{kind: Widget}}
            patch: |
              - {{op: add, path: /spec/{field}, value: {new}}}
        === widget.yaml
        apiVersion: example.com/v1
        kind: Widget
        metadata: {{name: widget}}
        spec: {{{field}: {old}}}
    """)
    assert levels(made, "add-overwrites") == expected
