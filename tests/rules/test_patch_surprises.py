"""Patches that apply, and do something other than they say."""

import pytest

from tests.support.deployment import (
    DEPLOYMENT,
    container_patch,
    marks,
    mended,
    message,
    overlay,
    patch_of,
    project,
)

PATCHED = "patches: [{path: patch.yaml}]\n"


def custom(old, new):
    web, patch = (patch_of(f"spec:\n  {text}\n", "Worker", "example.com/v1") for text in (old, new))
    return project(PATCHED, web_yaml=web, patch_yaml=patch)


def json_patched(operations):
    return project("patches: [{path: ops.yaml, target: {name: web}}]\n", ops_yaml=operations)


A, B = "{name: A, value: a}", "{name: B, value: b}"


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


@pytest.mark.parametrize(
    ("fields", "result"),
    [
        ("env:\n  - name: A\n  - value: a\n", "- name: A\n          value: a"),
        ("ports:\n  - name: http\n    protocol: TCP\n    hostPort: 81\n", "hostPort: 81"),
    ],
)
def test_an_item_gets_its_merge_key(sample, fields, result):
    made = sample(container_patch(fields))
    assert len(marks(made, "missing-merge-key")) == 1
    assert result in made.fix("missing-merge-key").output()


def test_a_directive_needs_no_merge_key(sample):
    made = sample(container_patch(f"env:\n  - $patch: replace\n  - {A}\n"))
    assert made.diagnostics() == []


def test_a_port_without_its_protocol_is_dropped(sample):
    made = sample(container_patch("ports:\n  - containerPort: 80\n    hostPort: 81\n"))
    assert "hostPort" not in made.output()
    assert "hostPort: 81" in made.fix("list-item-lost").output()


def test_any_patch_drops_items_that_share_a_key(sample):
    web = DEPLOYMENT.replace("name: DB_HOST", "name: HOST")
    made = sample(project(PATCHED, web_yaml=web, patch_yaml=patch_of("spec: {paused: true}\n")))
    assert "drops this item" in message(made, "list-item-lost")


def test_ports_that_differ_in_protocol_are_both_kept(sample):
    files = container_patch("ports: [{name: udp, containerPort: 80, protocol: UDP}]\n")
    assert marks(sample(files), "list-item-lost") == []


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (custom(f"env: [{A}]", "env: [{name: A, $patch: delete}]"), "no merge key"),
        (container_patch("$retainKeys: [name]\n"), "does not know it"),
        (project("", web_yaml=DEPLOYMENT + "$patch: delete\n"), "listed as a resource"),
        (json_patched("- {op: add, path: /spec/strategy, value: {$patch: replace}}\n"), "only in"),
    ],
)
def test_directives_that_are_printed(sample, files, words):
    assert words in message(sample(files), "leftover-directive")


def test_a_needless_replace_is_removed(sample):
    made = sample(custom(f"env: [{A}]", f"env:\n    - $patch: replace\n    - {B}"))
    assert "$patch" not in made.fix("leftover-directive").output()


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (project(PATCHED, patch_yaml=patch_of("$patch: replace\nspec: {replicas: 2}\n")), 1),
        (container_patch("$patch: replace\nimage: other:1\n"), 1),
        (container_patch("resources: {$patch: replace, limits: {cpu: 1}}\n"), 0),
        (container_patch("env: [{name: NEW, value: a, $patch: replace}]\n"), 0),
    ],
)
def test_ignored_replace(sample, files, count):
    assert marks(sample(files), "ignored-directive") == ["warning: $patch"] * count


@pytest.mark.parametrize(
    ("fields", "marked", "gone"),
    [
        ("env: [{name: DBHOST, $patch: delete}]\n", "warning: DBHOST", "DB_HOST"),
        ("resource: null\n", "warning: resource", "limits"),
        ("env: []\n", "warning: env", "HOST"),
        ("resources: {}\n", "warning: resources", "limits"),
        ("resources: {}\nimage: other:1\n", "info: resources", "limits"),
    ],
)
def test_a_removal_that_removes_nothing(sample, fields, marked, gone):
    made = sample(container_patch(fields))
    assert marks(made, "nothing-removed") == [marked]
    assert gone in made.output()
    assert gone not in made.fix("nothing-removed").output()


def test_a_port_is_deleted_only_with_its_protocol(sample):
    made = sample(container_patch("ports: [{containerPort: 80, $patch: delete}]\n"))
    assert "containerPort and protocol" in message(made, "nothing-removed")


@pytest.mark.parametrize(
    "fields",
    ["env: [{name: HOST, $patch: delete}]\n", "livenessProbe: null\n", "args: []\n", "env: null\n"],
)
def test_removals_that_work_or_guard(sample, fields):
    assert sample(container_patch(fields)).diagnostics() == []


def test_a_key_without_a_value_deletes(sample):
    assert marks(sample(container_patch("env:\n")), "blank-deletes") == ["info: env"]


UNLABEL = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  labels: {tier: null}\n"


def test_a_null_label_with_a_target(sample):
    steps = "patches:\n  - path: patch.yaml\n    target: {name: web}\n"
    made = sample(project(steps, patch_yaml=UNLABEL))
    assert 'tier: "null"' in made.output()
    assert marks(made, "null-becomes-string") == ["warning: tier"]
    assert "tier" not in made.fix("null-becomes-string").output()


def test_a_null_label_in_a_legacy_patch(sample):
    made = sample(project("patchesStrategicMerge: [patch.yaml]\n", patch_yaml=UNLABEL))
    assert marks(made, "null-becomes-string") == ["warning: tier"]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("{name: shop}", ["warning: shop"]),
        ("{name: web, namespace: prod}", ["warning: prod"]),
        ("{name: any}\nspec: {paused: true}", []),
    ],
)
def test_ignored_renames(sample, rest, expected):
    patch = f"apiVersion: apps/v1\nkind: Deployment\nmetadata: {rest}\n"
    files = project("patches: [{path: p.yaml, target: {name: web}}]\n", p_yaml=patch)
    assert marks(sample(files), "ignored-rename") == expected


ENV = "/spec/template/spec/containers/0/env"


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


@pytest.mark.parametrize(("indexes", "count"), [((0, 1), 1), ((1, 0), 0), ((0, 0), 0)])
def test_removing_by_rising_index(sample, indexes, count):
    files = json_patched("".join(f"- {{op: remove, path: {ENV}/{at}}}\n" for at in indexes))
    files["web.yaml"] = DEPLOYMENT.replace("env:\n", f"env:\n            - {A}\n")
    assert marks(sample(files), "shifted-list-index") == [f"info: {ENV}/1"] * count


ANCHORED = "a: &a {host: x, port: 1}\n  b: %s"


@pytest.mark.parametrize(
    ("alias", "patch", "expected"),
    [
        ("*a", "a: {host: new}", ["info: new"]),
        ("{<<: *a, port: 2}", "a: {host: new}", ["info: new"]),
        ("{<<: *a, port: 2}", "a: {port: 3}", []),
        ("*a", "b: {host: new}", []),
        ("*a", "a: {host: new}\n  b: {host: other}", []),
    ],
)
def test_aliases(sample, alias, patch, expected):
    assert marks(sample(custom(ANCHORED % alias, patch)), "alias-left-behind") == expected


TIED = "labels: [{pairs: {stage: test}, includeSelectors: true}]\n"
RELABEL = UNLABEL.replace("tier: null", "stage: live")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (PATCHED, ["warning: live"]),
        ("labels: [{pairs: {stage: live}}]\n", ["warning: live"]),
        (
            "replacements: [{sourceValue: live, targets: "
            "[{select: {name: web}, fieldPaths: [metadata.labels.stage]}]}]\n",
            ["warning: metadata.labels.stage"],
        ),
        (TIED.replace("test", "live"), []),
        ("labels: [{pairs: {stage: test}}]\n", []),
    ],
)
def test_a_label_that_is_one_value_with_the_selector(sample, steps, expected):
    assert marks(sample(overlay(TIED, steps, patch_yaml=RELABEL)), "shared-label") == expected
