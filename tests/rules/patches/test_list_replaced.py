import pytest

from tests.support.deployment import container_patch, marks
from tests.support.lowering import committed
from tests.support.rules.patches import A, B, custom
from tests.support.rules.stateful_set import WARNING, app, levels, patch
from tests.support.rules.widgets import WIDGET, codes, patched

LINK_PATCH = """
  - patch: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: widget}
      spec: {links: [{name: %s, mtu: 9}]}"""


@pytest.mark.parametrize("schema", ["absent.json", "https://example.com/schema.json"])
def test_no_list_is_called_replaced_while_the_schema_is_unread(sample, schema):
    made = sample(f"""
=== kustomization.yaml
resources: [schema, widget.yaml]
patches:{LINK_PATCH % "net"}{LINK_PATCH % "netext"}
=== schema/kustomization.yaml
openapi: {{path: "{schema}"}}
{WIDGET}""")
    assert codes(made).isdisjoint({"list-replaced", "overwritten-value"})


@pytest.mark.parametrize("spec", ["{}", "{values: {tolerations: [{key: c}]}}"])
def test_a_stub_of_a_patch_and_a_list_of_helm_values(sample, spec):
    sample(patched(spec)).check()


@pytest.mark.parametrize(
    ("image", "patched", "renamed", "expected"),
    [
        ("shop/web", "image: tools/echo", "", []),
        ("shop/web", "command: [echo]", "", []),
        ("shop/web", "tty: true", "tools/echo", []),
        ("shop/web", "command: [/bin/serve]", "", WARNING),
        ("shop/web", "image: 'shop/web:2'", "", WARNING),
        ("shop/web", "tty: true", "mirror/web-debug", WARNING),
        ("controller", "tty: true", "shop/web", WARNING),
    ],
)
def test_arguments_for_another_program(sample, image, patched, renamed, expected):
    spec = f"{{template: {{spec: {{containers: [{{name: main, args: [--c], {patched}}}]}}}}}}"
    images = f"images: [{{name: {image}, newName: '{renamed}'}}]"
    container = f"image: {image}, command: [serve], args: [--a, --b]"
    made = sample(app(patch("StatefulSet", spec) + images, container))
    assert levels(made, "list-replaced") == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (f"env: [{A}]", f"env: [{B}]", ["warning: env"]),
        (f"steps: [{A}, {B}]", "steps: [{name: A, value: c}]", ["warning: steps"]),
        ("rules: [{host: a, http: {path: /, port: 1}}]", "rules: [{host: b}]", ["warning: rules"]),
        ("args: [--a, --b]", "args: [--c]", ["warning: args"]),
        ("tolerations: [{key: a}]", "tolerations: [{key: b}]", ["info: tolerations"]),
        (f"env: [{A}]", f"env: [{A}, {B}]", []),
        (f"env: [{A}, {B}]", f"env: [{A}]", []),
        (f"env: [{A}]", "env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]", []),
        (f"env: [{A}]", "env: []", []),
        ("hosts: [a.test]", "hosts: [b.test]", []),
        ("command: [sh, -c, run]", "command: [serve]", []),
    ],
)
def test_replaced_lists(sample, old, new, expected):
    assert marks(sample(custom(old, new)), "list-replaced") == expected


def test_a_list_with_a_merge_key_is_merged(sample):
    assert marks(sample(container_patch(f"env: [{A}]\n")), "list-replaced") == []


CLAIMS = """\
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  volumeClaimTemplates:
    - metadata: {name: data%s}
      spec: {resources: {requests: {storage: %s}}}
"""


@pytest.mark.parametrize(
    ("written", "expected"),
    [("", []), (", labels: {backup: daily, tier: db}", ["warning: volumeClaimTemplates"])],
)
def test_labels_that_a_base_puts_everywhere_are_no_loss(sample, written, expected):
    labels = "labels: [{pairs: {app: db, team: shop}, includeSelectors: true}]\n"
    files = {
        "base/kustomization.yaml": "resources: [db.yaml]\n" + labels,
        "base/db.yaml": CLAIMS % (written, "1Gi"),
        "kustomization.yaml": "resources: [base]\npatches: [{path: size.yaml}]\n",
        "size.yaml": CLAIMS % ("", "5Gi"),
    }
    assert marks(sample(files), "list-replaced") == expected


@pytest.mark.usefixtures("git")
def test_a_committed_item_that_loses_its_settings_stays_loud(sample):
    old = "containers: [{name: a, image: a, env: [{name: A, value: b}], args: [serve]}]"
    files = custom(old, "containers: [{name: a, image: b}]")
    assert marks(committed(sample, files), "list-replaced") == ["warning: containers"]
