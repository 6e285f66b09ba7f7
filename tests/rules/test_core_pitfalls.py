"""Each core pitfall is marked, and once it is fixed the real kustomize prints what was meant."""

import subprocess

import pytest

from kustomize_engine.build.options import Options
from kustomize_engine.build.output import stream_of

POD = """
=== pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app.example.com/tier: web, team: a}
  annotations: {example.com/map: unset, mount: rules/unset}
spec:
  containers:
    - name: main
      image: web:1
      args: [--map, unset]
      env: [{name: MAP, value: unset}]
  volumes: [{name: rules, configMap: {name: rules}}]
"""
GENERATOR = "configMapGenerator: [{name: rules, literals: [MODE=strict]}]\n"
NAME = "{kind: ConfigMap, name: rules}"
ENV = "spec.containers.0.env.0.value"


def replacement(path, source=NAME, options="{}"):
    source = f"source: {source}" if source.startswith("{") else f"sourceValue: {source}"
    return (
        f"  - {source}\n    targets:\n      - select: {{kind: Pod}}\n"
        f"        options: {options}\n        fieldPaths:\n          - {path}\n"
    )


def project(*replacements, more="", at=""):
    files = f"{POD}=== kustomization.yaml\nresources: [pod.yaml]\n{GENERATOR}replacements:\n"
    return files.replace("=== ", f"=== {at}") + "".join(replacements) + more


def intended(sample, text):
    build = sample(text, options=Options(as_intended=True)).build()
    assert build.problems == []
    return stream_of(build.resources)


def only(made, code):
    [found] = [found for found in made.diagnostics() if found.code == code]
    return found


@pytest.fixture
def mend(sample, kustomize):
    """Returns what kustomize prints after the fix, which must be what --as-intended prints."""

    def mended(text, code, *, as_intended=True):
        fixed = sample(text).fix(code)
        assert code not in {found.code for found in fixed.diagnostics()}
        real = subprocess.check_output([kustomize, "build", fixed.root], text=True)
        assert not as_intended or real == intended(sample, text)
        return real

    return mended


TWICE = """=== kustomization.yaml
resources: [a, b]
=== a/kustomization.yaml
resources: [../base]
namePrefix: a-
=== b/kustomization.yaml
resources: [../base]
namePrefix: b-
"""
CONFIGURED = "configurations:\n- fields.yaml\n=== fields.yaml\n"
REFERENCES = "nameReference:\n- kind: Secret\n  fieldSpecs: [{kind: Pod, path: spec/hostname}]\n"
STALE = {
    "env": project(replacement(ENV)),
    "list item": project(replacement("spec.containers.0.args.1")),
    "key with a slash": project(replacement("metadata.annotations.[example.com/map]")),
    "prefix": project(replacement(ENV), more="namePrefix: p-\n"),
    "copy of a copy": project(
        replacement(ENV),
        replacement("spec.containers.0.args.1", f"{{kind: Pod, fieldPath: {ENV}}}"),
    ),
    "copy of a reference": project(
        replacement(ENV, "{kind: Pod, fieldPath: spec.volumes.0.configMap.name}")
    ),
    "base used twice": project(replacement(ENV), at="base/", more=TWICE),
    "other configurations": project(replacement(ENV), more=f"{CONFIGURED}images: []\n"),
    "other references": project(replacement(ENV), more=CONFIGURED + REFERENCES),
    "empty configurations": project(replacement(ENV), more="configurations:\n"),
}


@pytest.mark.parametrize("text", STALE.values(), ids=STALE)
def test_a_copied_name_gets_its_hash(sample, mend, text):
    assert mend(text, "copied-name-loses-hash") != sample(text).output()


def test_a_name_within_a_value_has_no_fix(sample):
    text = project(replacement("metadata.annotations.mount", options="{delimiter: /, index: 1}"))
    found = only(sample(text), "copied-name-loses-hash")
    assert found.fix is None
    assert "only a part of the value" in found.message
    assert "mount: rules/rules-f6t9gk8699\n" in intended(sample, text)


@pytest.mark.parametrize(
    "text",
    [
        project(replacement("spec.volumes.0.configMap.name")),
        project(replacement(ENV), replacement(ENV, "rules")),
        project(replacement(ENV), more="generatorOptions: {disableNameSuffixHash: true}\n"),
        project(
            replacement(ENV),
            more="generatorOptions: {annotations: {config.kubernetes.io/local-config: 'true'}}\n",
        ),
    ],
    ids=["a known reference", "overwritten", "no hash", "not printed"],
)
def test_a_copy_that_needs_no_hash_is_left_alone(sample, text):
    assert "copied-name-loses-hash" not in {found.code for found in sample(text).diagnostics()}
    assert intended(sample, text) == sample(text).output()


TIER = "metadata.labels.[app.example.com/tier]"
SPELLINGS = {
    "metadata.labels[app.example.com/tier]": TIER,
    "metadata.labels['app.example.com/tier']": TIER,
    'metadata.labels."app.example.com/tier"': TIER,
    "metadata.labels.app.example.com/tier": TIER,
    "metadata.labels.[app.example.com~1tier]": TIER,
    "/metadata/labels/app.example.com~1tier": TIER,
    "metadata.labels.[team]": "metadata.labels.team",
    "spec.containers[0].image": "spec.containers.0.image",
    "spec.containers[name=main].image": "spec.containers.[name=main].image",
    "$.spec.containers[?(@.name=='main')].image": "spec.containers.[name=main].image",
}


@pytest.mark.parametrize("options", ["{}", "{create: true}"])
@pytest.mark.parametrize("path", SPELLINGS)
def test_a_target_is_respelt(sample, mend, path, options):
    text = project(replacement(path, "new", options))
    [found] = [found for found in sample(text).diagnostics() if "field-path" in found.code]
    assert found.message.endswith(f"rite {SPELLINGS[path]}")
    assert ": new\n" in mend(text, found.code)


@pytest.mark.parametrize("path", SPELLINGS)
def test_a_source_is_respelt(sample, path):
    source = "\n      kind: Pod\n      fieldPath: %s\n    targets:"
    text = project(replacement(ENV)).replace(f" {NAME}\n    targets:", source)
    fixed = sample(text % path).fix("unresolved-field-path")
    assert (
        fixed.output() == sample(text % SPELLINGS[path]).output() == intended(sample, text % path)
    )


def test_a_var_is_respelt(mend):
    var = (
        "vars:\n- name: TIER\n  objref: {apiVersion: v1, kind: Pod, name: web}\n"
        "  fieldref:\n    fieldpath: metadata.labels[app.example.com/tier]\n"
    )
    text = project(more=var).replace("value: unset", "value: $(TIER)")
    assert "value: web\n" in mend(text, "unresolved-field-path")


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("spec.nodeSelector.kubernetes.io/os", "spec.nodeSelector.[kubernetes.io/os]"),
        ("metadata.labels.build.id", "metadata.labels.[build.id]"),
        ("metadata.annotations[a.io/b]", "metadata.annotations.[a.io/b]"),
        ("metadata.annotations.[a.io~1b]", "metadata.annotations.[a.io/b]"),
    ],
)
def test_a_new_key_is_respelt(sample, mend, path, meant):
    text = project(replacement(path, "new", "{create: true}"))
    real = mend(text, "misread-field-path")
    assert real == sample(text.replace(path, meant)).output()


@pytest.mark.parametrize(
    "path",
    [
        "spec.securityContext.seLinuxOptions.user",
        "spec.containers.[name=ma[i]n].workingDir",
        r"metadata.labels.a\.io/b",
        "spec.containers.*.env.[name=NEW].value",
    ],
)
def test_a_path_that_creates_what_it_says_is_left_alone(sample, path):
    text = project(replacement(path, "new", "{create: true}"))
    assert "misread-field-path" not in {found.code for found in sample(text).diagnostics()}
    assert intended(sample, text) == sample(text).output()


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("spec.contianers.0.image", "spec.containers.0.image"),
        ("spec.containers.[name=mian].image", "spec.containers.[name=main].image"),
        ("spec.containers.main.image", "spec.containers.[name=main].image"),
        ("spec.containers.image", "spec.containers.0.image"),
        ("containers.0.image", "spec.containers.0.image"),
        ("metadata.labels[app.example.com/teir]", TIER),
    ],
)
def test_a_near_miss_is_suggested(sample, path, meant):
    found = only(sample(project(replacement(path, "new"))), "unresolved-field-path")
    assert found.message.endswith(f"Did you mean {meant}?")
    assert not found.fix.is_safe


def test_an_object_that_lacks_the_field_is_rejected(sample, mend):
    bare = "apiVersion: v1\nkind: Pod\nmetadata: {name: bare}\n---\napiVersion: v1"
    text = project(replacement("metadata.labels.team", "new")).replace("apiVersion: v1", bare)
    assert "reject Pod/bare" in only(sample(text), "unresolved-field-path").message
    assert mend(text, "unresolved-field-path", as_intended=False).count("team: new") == 1


@pytest.mark.parametrize(
    ("path", "key"), [("spec.hostname", "hostname"), ("metadata.labels[a.io/b]", "a.io/b")]
)
def test_a_missing_field_is_created(mend, path, key):
    text = project(replacement(path, "new"))
    assert f"{key}: new" in mend(text, "unresolved-field-path", as_intended=False)


SIBLINGS = """
=== kustomization.yaml
resources: [base, trial]
=== trial/kustomization.yaml
resources: [../base]
%s
=== base/kustomization.yaml
resources:
- all.yaml
=== base/all.yaml
apiVersion: v1
kind: ServiceAccount
metadata: {name: wiki, namespace: docs}
---
apiVersion: v1
kind: Pod
metadata: {name: wiki, namespace: docs}
spec:
  serviceAccountName: wiki
  containers: [{name: wiki, image: wiki:1}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, name: wiki, namespace: docs}]
"""
OTHER_NAMESPACE = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: key, namespace: vault}\n"
CROSSINGS = {
    "suffix": SIBLINGS % "nameSuffix: -trial",
    "prefix": SIBLINGS % "namePrefix: trial-",
    "namespace": SIBLINGS % "namePrefix: trial-\nnamespace: trial",
    "no namespace": (SIBLINGS % "nameSuffix: -trial").replace(", namespace: docs", ""),
    "two namespaces": SIBLINGS % "nameSuffix: -trial" + OTHER_NAMESPACE,
}


@pytest.mark.parametrize("text", CROSSINGS.values(), ids=CROSSINGS)
def test_a_reference_stays_in_its_scope(sample, mend, text):
    real = mend(text, "reference-crosses-scope")
    apart = [sample(text).output(directory) for directory in ("base", "trial")]
    assert sorted(real.split("---\n")) == sorted("---\n".join(apart).split("---\n"))


def test_a_reference_that_is_renamed_with_its_object_is_right(sample):
    text = SIBLINGS.replace("[base, trial]", "[trial, account.yaml]") % "nameSuffix: -trial"
    text += "=== account.yaml\n" + text.split("all.yaml\n")[-1].split("---")[0]
    assert "reference-crosses-scope" not in {found.code for found in sample(text).diagnostics()}


REJECTING = """
=== all.yaml
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, labels: {tier: web, team: a}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: batch, labels: {tier: batch, team: a}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key, labels: {tier: batch, team: a}}}
=== kustomization.yaml
resources: [all.yaml]
replacements:
  - sourceValue: new
    targets:
      - select: %s
        fieldPaths: [metadata.labels.team]
        reject:
          - %s
"""
ACCOUNTS = "{kind: ServiceAccount}"
NEXT = "\n            "


@pytest.mark.parametrize(
    ("select", "reject", "changed"),
    [
        (ACCOUNTS, f"kind: ServiceAccount{NEXT}labelSelector: tier=batch", 1),
        (ACCOUNTS, f"version: v1{NEXT}kind: ServiceAccount{NEXT}labelSelector: tier=batch", 1),
        (ACCOUNTS, "{labelSelector: tier=batch, version: v1, kind: ServiceAccount}", 1),
        ("{labelSelector: tier=batch}", "{kind: Secret, labelSelector: tier=batch}", 1),
        ("{version: v1}", "{kind: ServiceAccount, labelSelector: tier=batch}", 2),
    ],
)
def test_both_halves_of_a_reject_must_match(mend, select, reject, changed):
    assert mend(REJECTING % (select, reject), "reject-too-broad").count("team: new") == changed


@pytest.mark.parametrize(
    "reject",
    [
        "labelSelector: tier=bacth",
        "labelSelector: teir=batch",
        "labelSelector: team=a,tier in (Batch, cron)",
        "name: bacth",
        "name: b*",
        "{kind: serviceaccount, name: batch}",
    ],
)
def test_a_misspelt_reject_is_mended(mend, reject):
    real = mend(REJECTING % (ACCOUNTS, reject), "reject-matches-nothing", as_intended=False)
    assert real.count("team: new") == 1


def test_a_reject_that_leaves_no_target(sample):
    mark = "name: .*\n#           ^^^^^^^^ reject-leaves-no-target changes nothing"
    sample(REJECTING % (ACCOUNTS, mark)).check()


def generated(name, content):
    return {
        "kustomization.yaml": f"configMapGenerator: [{{name: a, files: [{name}]}}]\n",
        name: content,
    }


@pytest.mark.parametrize(
    ("name", "content", "place", "words"),
    [
        ("a.ini", "a\nb  \nc \n", (1, 1), "space at the end"),
        ("a.ini", "a\r\nb\r\n", (0, 1), "carriage return"),
        ("a.json", '{\n\t"a": 1\n}\n', (1, 0), "tab"),
    ],
)
def test_harmless_white_space_is_removed(sample, mend, name, content, place, words):
    found = only(sample(generated(name, content)), "escaped-multiline")
    assert (found.location.start, words in found.message) == (place, True)
    assert f"{name}: |\n" in mend(generated(name, content), "escaped-multiline", as_intended=False)


@pytest.mark.parametrize(
    ("content", "words"),
    [("all:\n\tcc\n", "tab"), ("a\n🚀\n", "U+1F680, rocket"), ("a \\ \nb\n", "space")],
)
def test_a_character_that_matters_is_named_and_kept(sample, content, words):
    found = only(sample(generated("Makefile", content)), "escaped-multiline")
    assert (words in found.message, found.fix) == (True, None)


def test_a_space_in_an_inline_patch_is_removed(mend):
    patch = (
        "patches:\n- target: {kind: Pod}\n  patch: |\n    - op: add\n"
        "      path: /metadata/annotations/note\n      value: |\n        one \n        two\n"
    )
    assert "note: |-\n" in mend(project(more=patch), "escaped-multiline", as_intended=False)


def test_a_generated_secret_is_base64_anyway(sample):
    files = generated("a.ini", "a \nb\n")
    files["kustomization.yaml"] = files["kustomization.yaml"].replace("configMap", "secret")
    assert "escaped-multiline" not in {found.code for found in sample(files).diagnostics()}


def script(*lines):
    block = "command: [sh, -c]\n      args:\n        - >\n          " + "\n          ".join(lines)
    return project().replace("args: [--map, unset]", block)


@pytest.mark.parametrize("lines", [("cp a \\", "b"), ("# Copy", "cp a b"), ("cd /a", "echo b")])
def test_a_folded_script_keeps_its_lines(mend, lines):
    assert "\n      ".join(lines) in mend(script(*lines), "folded-script", as_intended=False)


@pytest.mark.parametrize("lines", [("cp a \\", "  b"), ("cd /a &&", "echo b"), ("serve", "--all")])
def test_folding_that_does_no_harm(sample, lines):
    assert "folded-script" not in {found.code for found in sample(script(*lines)).diagnostics()}
