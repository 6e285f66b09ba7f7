"""What is hidden after each kind of slip, and what still shows. All values are made up."""

import json
import logging
import os

import pytest

from kustomize_engine.analysis.masking import may_quote
from kustomize_engine.ide.diff.comparison import Side, compare
from kustomize_engine.ide.preview import Printer, preview_of
from kustomize_engine.model.options import Options
from kustomize_engine.model.secrets.redaction import Redactor
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_ls.tracebacks import LogFormatter
from tests.support.planted import FLUX

VALUE = "Zq7Kx2Lm9Pw4"
SCRIPT = "fetch all\npullPolicy: Always\n"
GENERATOR = "secretGenerator:\n- name: db\n"
SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n"


def preview(project, build=None):
    parts = preview_of(build or project.build(), project.root, Printer())
    return "".join(part.text for part in parts)


def said(project):
    """The preview, and each finding with the line that may be quoted for it."""
    texts = [preview(project)]
    for found in project.diagnostics():
        texts += found.message, found.fix.title if found.fix else ""
        if may_quote(project.workspace, found.entry_points, found.location):
            with open(found.location.path, errors="replace") as file:
                texts.append(file.read().split("\n")[found.location.start.line])
    return "\n".join(texts)


@pytest.mark.parametrize(
    ("rest", "code", "line"),
    [
        (f"  literals:\n  - password: {VALUE}\n", "wrong-config-type", 3),
        (f"  literals: password={VALUE}\n", "wrong-config-type", 2),
        (f"  literal: [password={VALUE}]\n", "unknown-key", 2),
        (f"  literals: [{VALUE}]\n", "invalid-generator", 2),
        (f"  files:\n  - password={VALUE}\n", "missing-file", 3),
        (f"  files:\n  - {VALUE}\n", "missing-file", 3),
        (f"  envs:\n  - password={VALUE}\n", "missing-file", 3),
        (f"literals: [password={VALUE}]\n", "unknown-key", 2),
        (f"  literals:\n- password={VALUE}\n", "wrong-config-type", 3),
        (f"  literals: [*{VALUE}]\n", "yaml-syntax", 2),
    ],
)
def test_slips_in_a_generator_are_found_but_not_quoted(sample, rest, code, line):
    project = sample({"kustomization.yaml": GENERATOR + rest})
    assert (code, line) in [(d.code, d.location.start.line) for d in project.diagnostics()]
    assert VALUE not in said(project)


@pytest.mark.parametrize(
    "text",
    [
        f"{SECRET}stringdata:\n  password: {VALUE}\n",
        f"{SECRET}stringData:\npassword: {VALUE}\n",
        f"{SECRET}  stringData:\n    password: {VALUE}\n",
        f"{SECRET}stringData: {{password:{VALUE}}}\n",
        f"{SECRET}stringData: {{password: a,{VALUE}}}\n",
        f"{SECRET}stringData:\n  config:\n    {VALUE}: 1\n",
        f"{SECRET.replace('Secret', 'Secert')}data:\n  password: {VALUE}\n",
        f"{SECRET.replace('kind', 'knd')}data:\n  password: {VALUE}\n",
        f"{SECRET.replace('Secret', 'secret')}data:\n password: a\n  b: {VALUE}\n",
        f"{SECRET}stringData:\nname: {VALUE}\n",
        f"{SECRET}stringData:\n  a: b\n---\n  password: {VALUE}\n",
        f"{SECRET}data:\n  a: {VALUE}!\napiVersion: v1\nkind: ConfigMap\ndata: {{b: c}}\n",
        f"kind: List\nitmes:\n- {{kind: Secret, data: {{a: {VALUE}}}}}\n",
    ],
)
def test_slips_in_a_secret(sample, text):
    project = sample({"kustomization.yaml": "resources: [s.yaml]\n", "s.yaml": text})
    assert VALUE not in said(project)


@pytest.mark.parametrize(
    "text",
    [
        f"KEY=-----BEGIN KEY-----\n{VALUE}\n{VALUE}abc=\n{VALUE}ab==\n-----END KEY-----\n",
        f'KEY="first\n{VALUE}=more\nlast"\n',
        f'KEY={{\n  "a": "{VALUE}"\n}}\n',
        f"KEY=aGVsbG8\n{VALUE}abc=\n",
        f"KEY=aGVsbG8\n{VALUE}-_c=\n",
        f"KEY=aGVsbG8\n{VALUE}a=\n",
        f"KEY=a\npassword: {VALUE}\n",
    ],
)
def test_lines_of_a_value_are_not_shown_as_keys(sample, text):
    files = {"kustomization.yaml": f"{GENERATOR}  envs: [a.env]\n", "a.env": f"EMPTY=\n{text}z=1\n"}
    shown = said(sample(files))
    assert VALUE not in shown
    assert all(f"  {key}: <hidden>\n" in shown for key in ("<hidden key 1>", "EMPTY", "KEY", "z"))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_an_env_file_in_another_encoding(sample, encoding):
    env = f"password={VALUE}é\r\n{VALUE}\r\n".encode(encoding)
    project = sample({"kustomization.yaml": f"{GENERATOR}  envs: [a.env]\n", "a.env": env})
    assert project.diagnostics()
    assert VALUE not in said(project).replace("\0", "").replace("\\0", "")


def test_names_and_paths_stay_in_findings(sample):
    project = sample("""
        === kustomization.yaml
        resources: [db.yaml, postgres.yaml]
        secretGenerator:
        - name: db
          literals: [USER=postgres, NOTE=this does not exist]
          envs: [prod.env]
          files: [tls.crt=certs/tls.crt]
        === db.yaml
        {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: postgres}}
        """)
    messages = "\n".join(found.message for found in project.diagnostics())
    assert "<hidden>" not in messages
    assert "'prod.env' does not exist" in messages
    assert "'certs/tls.crt' does not exist" in messages
    assert "'postgres.yaml' does not exist" in messages


def test_any_file_that_exists_is_a_key(sample):
    project = sample({"kustomization.yaml": f"{GENERATOR}  files: [Id2Rsa]\n", "Id2Rsa": VALUE})
    assert "  Id2Rsa: <hidden>\n" in preview(project)


def test_a_config_map_and_its_patch_show(sample):
    project = sample("""
        === kustomization.yaml
        configMapGenerator: [{name: app, envs: [a.env]}]
        secretGenerator: [{name: db, literals: [A=b]}]
        patches:
        - target: {name: app}
          patch: '- {op: add, path: /data/mode, value: fast}'
        === a.env
        LEVEL=debug
        """)
    assert "  LEVEL: debug\n  mode: fast\n" in preview(project)


def test_flux_hands_secrecy_down_and_variables_that_fill_a_secret_are_secret(sample):
    project = sample(FLUX.replace("INLINE: Zq1", "OPEN: plain\n          INLINE: Zq1"))
    found = {project.project.label(e): e for e in entry_points(project.workspace, project.project)}
    assert list(found) == ["cluster:kids", "cluster:web-${NAME}"]
    parent, child = (preview(project, build_of(project.workspace, e)) for e in found.values())
    for line in ("FROM_MAP: <hidden>", "INLINE: <hidden>", "OPEN: plain"):
        assert line in parent
    for field in ("image", "imagePullPolicy", "name", "namespace", "tag", "dnsPolicy"):
        assert f" {field}: <hidden>" in child
    assert "- serve" in child
    assert "zq" not in (parent + child + "".join(e.id for e in found.values())).lower()


def test_a_diff_hides_on_both_sides_what_one_of_them_hides(sample):
    before = sample(FLUX.replace("b: ${FROM_MAP}", "b: x"))
    sides = []
    for project in (before, sample(FLUX)):
        parent = entry_points(project.workspace, project.project)[0]
        sides.append(Side("", project.root, [build_of(project.workspace, parent)]))
    assert "FROM_MAP: Zq" in preview(before, sides[0].builds[0])
    left = "".join(part.text for part in compare(*sides, Printer()).left())
    assert "FROM_MAP: <hidden>" in left


def test_helms_error_has_none_of_the_values_that_it_was_given(sample, helm):
    text = f"""
        === kustomization.yaml
        helmCharts: [{{name: shop, valuesInline: {{password: {VALUE}}}}}]
        === charts/shop/Chart.yaml
        {{apiVersion: v2, name: shop, version: 1.0.0}}
        === charts/shop/values.yaml
        password: ""
        === charts/shop/templates/secret.yaml
        {{{{ fail (printf "too weak: %s or %s" .Values.password (b64enc .Values.password)) }}}}
        """
    (problem,) = sample(text, options=Options(enable_helm=True)).build().problems
    assert "shop/templates/secret.yaml" in problem.message
    assert "too weak: <hidden> or <hidden>" in problem.message


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (f"'{VALUE}' is wrong", "'<hidden>' is wrong"),
        (f"not {VALUE.upper()[:8]}…", "not <hidden>…"),
        ("Use p@s$w0rd! here", "Use <hidden> here"),
        ("'ab' is short", "'<hidden>' is short"),
        ("Write swordfish", "Write <hidden>"),
        ("This file is missing", "This file is missing"),
        ("Run `git fetch`, or set 'pullPolicy'", "Run `git fetch`, or set 'pullPolicy'"),
    ],
)
def test_redaction(message, expected):
    values = [VALUE, "p@s$w0rd!", "ab", "swordfish", "# this file is generated", SCRIPT]
    assert Redactor(values).redact(message) == expected


def test_the_log_has_the_place_of_a_crash_but_not_its_text():
    with pytest.raises(KeyError) as caught:
        {}[VALUE]
    record = logging.makeLogRecord({"exc_info": (caught.type, caught.value, caught.tb)})
    text = LogFormatter().format(record)
    assert "test_masking.py" in text
    assert text.endswith("KeyError")
    assert VALUE not in text


def test_what_a_plugin_copies_from_a_secret_is_hidden(sample):
    text = f"""
        === kustomization.yaml
        resources: [objects.yaml]
        transformers: [copy.yaml]
        === objects.yaml
        {{apiVersion: v1, kind: Secret, metadata: {{name: db}}, stringData: {{a: {VALUE}}}}}
        ---
        {{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {{hostname: here, a: there}}}}
        === copy.yaml
        apiVersion: example.com/v1
        kind: Copy
        metadata:
          name: copy
          annotations: {{config.kubernetes.io/function: "exec: {{path: ./copy.sh}}"}}
        === copy.sh
        #!/bin/sh
        sed 's/: there/: elsewhere/; s/: here/: {VALUE}/'
        """
    project = sample(text, options=Options(enable_plugins=True, enable_exec=True))
    os.chmod(project.path("copy.sh"), 0o755)
    assert project.output().count(VALUE) == 2
    assert "  a: elsewhere\n  hostname: <hidden>\n" in preview(project)


def flux(name, rest=""):
    return (
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
        f"metadata: {{name: {name}, namespace: flux-system}}\nspec:\n  path: ./{name}\n"
        f"  sourceRef: {{kind: GitRepository, name: flux-system}}\n{rest}"
    )


def said_of_all(project):
    builds = (
        build_of(project.workspace, e) for e in entry_points(project.workspace, project.project)
    )
    return "\n".join((*(preview(project, build) for build in builds), said(project)))


def patches(kind, patch):
    return f"  patches:\n  - target: {{kind: {kind}}}\n    patch: |\n      {patch}\n"


@pytest.mark.parametrize(
    ("value", "trace"), [("84736251", "4736251"), ("my-db-p!", "db-p"), (VALUE, VALUE)]
)
@pytest.mark.parametrize(
    "rest",
    [
        "  targetNamespace: ${PW}\n",
        "  namePrefix: ${PW}-\n",
        "  images: [{name: web, newTag: '${PW}'}]\n",
        "  commonMetadata: {labels: {a: '${PW}'}}\n",
        "  commonMetadata: {annotations: {'${PW}': a}}\n",
        patches("Pod", "- op: add\n        path: /spec/hostname\n        value: ${PW}"),
        patches("Pod", "{kind: Pod, metadata: {name: web, labels: {'${PW}': a}}}"),
        patches("Pod", "- {op: replace, path: '/spec/${PW}/a', value: 1}"),
    ],
)
def test_numbers_short_words_and_keys_stay_secret_in_a_child(sample, rest, value, trace):
    source = "  postBuild: {substituteFrom: [{kind: Secret, name: db}]}\n"
    secret = f"{SECRET}  namespace: flux-system\nstringData: {{PW: '{value}'}}\n"
    pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{image: web}]}}"
    files = {
        "cluster/all.yaml": f"{flux('kids', source)}---\n{secret}",
        "kids/web.yaml": flux("web", rest),
        "web/pod.yaml": pod,
    }
    shown = said_of_all(sample(files))
    assert "kind: Pod" in shown
    assert trace not in shown


@pytest.mark.parametrize(
    "patch",
    [
        f"- {{op: add, path: /spec/postBuild/substitute/PW, value: {VALUE}}}",
        f"- {{op: add, path: /spec/postBuild, value: {{substitute: {{PW: {VALUE}}}}}}}",
    ],
)
@pytest.mark.parametrize("is_fluxs", [False, True])
def test_a_patch_that_sets_a_variable_of_a_secret(sample, patch, is_fluxs):
    entry = patches("Kustomization", patch)
    files = {
        ".kustomize-ls.yaml": "",
        "kids/web.yaml": flux("web"),
        "web/s.yaml": SECRET + "stringData: {a: '${PW}'}\n",
    }
    if is_fluxs:
        files["top/kustomization.yaml"] = "resources: [kids.yaml]\n"
        files["top/kids.yaml"] = flux("kids", entry)
    else:
        files["kids/kustomization.yaml"] = f"  resources: [web.yaml]\n{entry}"
    assert VALUE not in said_of_all(sample(files))


@pytest.mark.parametrize("name", ["s.json", "manifest", "excluded.yaml"])
def test_a_variable_that_fills_a_secret_in_a_file_that_the_walk_passes_over(sample, name):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}}
    files = {
        ".kustomize-ls.yaml": "exclude: [excluded.yaml]",
        "kids/kustomization.yaml": "resources: [web.yaml]",
        "kids/web.yaml": flux("web", f"  postBuild: {{substitute: {{PW: {VALUE}}}}}\n"),
        "web/kustomization.yaml": f"resources: [{name}]",
        f"web/{name}": json.dumps({**secret, "stringData": {"a": "${PW}"}}),
    }
    said = said_of_all(sample(files))
    assert "PW: <hidden>" in said
    assert VALUE not in said


def test_a_number_is_hidden_in_any_base():
    assert Redactor(["0123456"]).redact("It renders as 42798") == "It renders as <hidden>"


def test_a_missing_file_that_may_be_a_value_gets_advice_and_no_mask(sample):
    project = sample({"kustomization.yaml": f"{GENERATOR}  files: [user=ironic-name]\n"})
    (found,) = project.diagnostics()
    assert found.message == (
        "This file does not exist. If this is a value and no path, list it under 'literals'"
    )


def test_a_written_key_with_a_slash_shows(sample):
    secret = f"{SECRET}stringData:\n  broker-0/a.properties: {VALUE}\n"
    project = sample({"kustomization.yaml": "resources: [s.yaml]\n", "s.yaml": secret})
    assert "  broker-0/a.properties: <hidden>\n" in preview(project)


@pytest.mark.parametrize(
    ("value", "message", "expected"),
    [
        ("x | base64encode", "It is not valid base64: encode it", None),
        ("x | base64encode", "Not base64encode", "Not<hidden>"),
        ("x | base64encode", "Not 'base64'", "Not '<hidden>'"),
        ("base64", "Write base64", "Write <hidden>"),
        ("base64 Zq81x", "Write base64 Zq81x", "Write <hidden>"),
        ("base64:k9Z", "Cannot use base64:k9Z here", "Cannot use <hidden> here"),
        ("my IPv6 pass phrase", "Not 'x-my IPv6 pass phrase'", "Not 'x-<hidden>'"),
        ("a1 int64 b2", "Not int64", "Not<hidden>"),
        ("a1 base64encode", "Not a1 base64", "Not <hidden>"),
    ],
)
def test_a_technical_word_of_the_sentence_stays(value, message, expected):
    assert Redactor([value]).redact(message) == (expected or message)
