"""Four times the entries take four times the work, also where each is a mistake."""

from hashlib import sha256

import pytest

from tests.support.work import calls_in

TOP = "kustomization.yaml"
POD = (
    "spec: {containers: [{name: c, image: 'example.com/#:1', envFrom: [configMapRef: {name: c}]}]}"
)
CONFIG = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: #}\ndata: {a: b}\n"
WORKLOAD = (
    f"apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: #}}\nspec:\n  template:\n    {POD}\n"
)
LABELLED = CONFIG.replace("name: #", "name: #, labels: {a: #}")
OPERATION = "patch: '- {op: add, path: /data/c, value: d}'"
FLUX = """apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: #, namespace: flux-system}
spec:
  path: ./app
  sourceRef: {kind: GitRepository, name: flux-system}
  dependsOn: [{name: #x}]
"""


def each(text, count):
    """`#` is a name, and `%` another that is like no name."""
    digests = (sha256(bytes([at])).digest() for at in range(count))
    words = ("".join(chr(97 + byte % 26) for byte in digest) for digest in digests)
    return [text.replace("#", word[:9]).replace("%", word[9:18]) for word in words]


def entries(key, entry, objects=CONFIG):
    return lambda count: {
        TOP: f"resources: [a.yaml]\n{key}:\n" + "".join(each(f"{entry}\n", count)),
        "a.yaml": "---\n".join(each(objects, count)),
    }


def named_files(count):
    files = dict(zip(each("#.yaml", count), each(CONFIG, count), strict=True))
    return files | {TOP: "resources:\n" + "".join(each("- #x.yaml\n", count))}


def versioned_targets(count):
    target = "{select: {name: #, apiVersion: v1}, fieldPaths: [data.a]}"
    return {
        TOP: "resources: [a.yaml]\nreplacements: [{path: b.yaml}]\n",
        "a.yaml": "---\n".join(each(CONFIG, count)),
        "b.yaml": "".join(each(f"- {{sourceValue: c, targets: [{target}]}}\n", count)),
    }


def suppressed(count):
    lines = (f"{line}  # kustomize-ls: ignore[shell-syntax]\n" for line in each("#=a", count))
    return {TOP: "configMapGenerator: [{name: c, envs: [a.env]}]\n", "a.env": "".join(lines)}


def tenants(count):
    overlay = "resources: [../base]\nnamespace: #\n"
    return dict(zip(each(f"#/{TOP}", count), each(overlay, count), strict=True)) | {
        TOP: "resources:\n" + "".join(each("- #\n", count)),
        f"base/{TOP}": "resources: [a.yaml]\n",
        "base/a.yaml": f"{WORKLOAD}---\n{CONFIG}".replace("#", "c"),
    }


def flux(count):
    declared = {f"flux/{TOP}": "resources: [a.yaml]\n", f"app/{TOP}": "resources: []\n"}
    return declared | {"flux/a.yaml": "---\n".join(each(FLUX, count))}


def misplaced(count):
    container = "  - {name: #, image: a, runAsUser: 1, securityContext: {privileged: false}}\n"
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n"
    return {TOP: "resources: [a.yaml]\n", "a.yaml": pod + "".join(each(container, count))}


def dashboard(count):
    substituting = FLUX.replace("dependsOn: [{name: #x}]", "postBuild: {substitute: {A: b}}")
    return {
        "flux/a.yaml": substituting.replace("#", "app"),
        f"app/{TOP}": "configMapGenerator: [{name: c, files: [a.txt]}]\n",
        "app/a.txt": "".join(each("#: ${SOURCE}\n", count)),
    }


def targets(*values, key="name", objects=CONFIG):
    listed = (f"- {{target: {{kind: ConfigMap, {key}: {one}}}, {OPERATION}}}" for one in values)
    return entries("patches", "\n".join(listed), objects)


def parked(count):
    files = dict(zip(each("%.yaml", count), each(CONFIG.replace("#", "%"), count), strict=True))
    comments = "".join(f"# - {name}\n" for name in files)
    missing = targets("'%-.*'")(count)
    return files | missing | {TOP: missing[TOP].replace("patches:", f"{comments}patches:")}


COPY = "- {source: {kind: ConfigMap, name: #}, targets: [select: {kind: ConfigMap, name: #x}]}"
MERGE = "- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}'"
SHAPES = {
    "unmatched-patch-target: misspelt, among some that match": targets("#x", "#"),
    "unmatched-patch-target: like none": targets("'%'"),
    "unmatched-patch-target: like none, among some that match": targets("'%'", "#"),
    "unmatched-patch-target: dots": targets("#x.io", "#.io", objects=CONFIG.replace("#", "#.io")),
    "unmatched-patch-target: patterns": targets("'%-.*'", "'(#|%)'"),
    "unmatched-patch-target: labels": targets("a=%", "a=#", key="labelSelector", objects=LABELLED),
    "unmatched-patch-target: annotations": targets(
        "a=#x", key="annotationSelector", objects=LABELLED.replace("labels", "annotations")
    ),
    "unmatched-patch-target: beside entries that are commented out": parked,
    "deprecated-var": entries(
        "vars",
        "- {name: #, objref: {apiVersion: apps/v1, kind: Deployment, name: #}}",
        WORKLOAD.replace("name: c,", "name: c, args: [$(#)],"),
    ),
    "patch-without-target: misspelt": entries("patches", MERGE % "#x"),
    "patch-without-target: like none": entries("patches", MERGE % "%"),
    "unresolved-pointer": entries(
        "patches", "- {target: {name: #}, patch: '- {op: remove, path: /dta/a}'}"
    ),
    "unmatched-replacement-target": entries("replacements", COPY),
    "replicas-without-target": entries("replicas", "- {name: #x, count: 2}", WORKLOAD),
    "unmatched-image: misspelt, among some that rename": entries(
        "images",
        "- {name: example.com/#x, newTag: a}\n- {name: example.com/#, newName: %}",
        WORKLOAD,
    ),
    "unmatched-image: like none, among some that rename": entries(
        "images",
        "- {name: %, newTag: a}\n- {name: example.com/#, newName: example.org/#}",
        WORKLOAD,
    ),
    "missing-file": named_files,
    "ignored-key": versioned_targets,
    "unmet-flux-dependency": flux,
    "unknown-field": misplaced,
    ": an undefined variable with many uses": dashboard,
    ": suppressed findings": suppressed,
    ": a base in many namespaces": tenants,
}


@pytest.mark.parametrize("name", SHAPES)
def test_work_grows_as_the_entries_do(sample, name):
    code = name.partition(":")[0]
    found = sample(SHAPES[name](10)).diagnostics()  # Also imports what is loaded on first use.
    assert not code or sum(one.code == code for one in found) == 10
    small, middle, large = (calls_in(sample(SHAPES[name](n)).diagnostics) for n in (30, 60, 120))
    # What is left of a parabola, in calls for each pair of entries.
    assert ((large - middle) - 2 * (middle - small)) / 5400 < 0.4
