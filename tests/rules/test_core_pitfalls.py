"""Each core pitfall is marked, and once it is fixed the real kustomize prints what was meant."""

import pytest

from tests.support.pitfalls import ENV, NAME, intended, only, project, replacement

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
