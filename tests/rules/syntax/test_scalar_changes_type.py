import pytest

from tests.project.projects import flux
from tests.support.deployment import marks, message
from tests.support.lowering import committed
from tests.support.rules.clusters import manifest, one_build, said

SCALARS = """
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      annotations: {scrape: true, port: 080}
    immutable: yes
    #          ^^^ scalar-changes-type Write true
    data:
      code: 00417
    #       ^^^^^ scalar-changes-type an octal number, and renders as 271
      version: 1.10
    #          ^^^^ scalar-changes-type renders as 1.1
      commit: 12e3
    #         ^^^^ scalar-changes-type renders as 12000
      debug: true
    #        ^^^^ scalar-changes-type a boolean
      since: 2024-01-02
    #        ^^^^^^^^^^ scalar-changes-type 2024-01-02T00:00:00Z
      answer: no
      address: 10.0.0.1
    """
JSON_PATCH = """
    patches:
      - target: {kind: ConfigMap}
        patch: "- {op: add, path: /data/more, value: text}"
    """


@pytest.mark.parametrize("kustomization", ["", JSON_PATCH])
def test_scalars_that_change_type(checked, kustomization):
    project = checked(SCALARS, kustomization).fix("scalar-changes-type")
    for kept in ('"00417"', '"1.10"', '"12e3"', '"true"', '"2024-01-02"', "immutable: true"):
        assert kept in project.output()


def test_without_a_schema_only_lost_text_is_marked(checked):
    project = checked("""
        apiVersion: example.com/v1
        kind: Release
        metadata: {name: web}
        spec:
          chartVersion: 1.20
        #               ^^^^ scalar-changes-type renders as 1.2
          account: 012345678901
        #          ^^^^^^^^^^^^ scalar-changes-type 12345678901
          tag: 1.2
          ratio: 0.50
          fileMode: 0600
        """)
    found = {(each.code, each.severity.value) for each in project.diagnostics()}
    assert found == {("scalar-changes-type", "warning")}


@pytest.mark.parametrize(
    ("written", "advice", "fixed"),
    [
        ("9.170", 'Write "9.170" or "9.17", whichever is meant', "9.170"),
        ("9.0", 'Write "9.0" or "9", whichever is meant', "9.0"),
        ("12e30", "Quote it", '"12e30"'),
    ],
)
def test_no_fix_chooses_between_two_versions(sample, written, advice, fixed):
    text = "apiVersion: a.test/v1\nkind: App\nmetadata: {name: a}\nspec: {tag: %s}\n"
    made = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": text % written})
    [found] = made.diagnostics()
    assert (found.is_loud, found.message.rpartition(". ")[2]) == (True, advice)
    if found.fix:
        made.fix("scalar-changes-type")
    assert made.read("a.yaml") == text % fixed


def test_a_replacement_that_changes_a_type(checked):
    checked(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: web, labels: {port: none}}
        spec:
          ports: [{port: 80}]
        """,
        """\
        replacements:
          - source: {kind: Service, fieldPath: spec.ports.0.port}
            targets:
              - select: {kind: Service}
                options: {create: true}
                fieldPaths:
                  - spec.selector.port
        #           ^^^^^^^^^^^^^^^^^^ scalar-changes-type this replacement makes it an integer
                  - metadata.labels.port
        """,
    )


def test_a_patch_keeps_the_quotes_that_it_overwrites(checked):
    checked(
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimmutable: "unset"',
        """\
        patches:
          - patch: |-
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: a}
              immutable: true
        #                ^^^^ scalar-changes-type keeps the quotes
        """,
    )


def test_a_file_with_crlf_and_a_byte_order_mark(sample):
    text = "\ufeffapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata:\r\n  a: %s\r\n"
    project = sample({"kustomization.yaml": "resources: [a.yaml]", "a.yaml": text % "007 # é"})
    assert project.fix("scalar-changes-type").read("a.yaml") == text % '"007" # é'


@pytest.mark.parametrize(("key", "severity"), [("RESTART", "info"), ("ACCOUNT", "warning")])
def test_a_counter_that_only_rolls_the_pods(sample, key, severity):
    release = f"apiVersion: a.test/v1\nkind: App\nmetadata: {{name: a}}\nspec: {{{key}: 007}}\n"
    made = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": release})
    assert [found.severity.value for found in made.diagnostics()] == [severity]


@pytest.mark.parametrize(("beside", "severity"), [("KILL: 6.31", "info"), ("N: 6", "warning")])
def test_a_threshold_among_other_fractions(sample, beside, severity):
    text = f"apiVersion: a.io/v1\nkind: App\nmetadata: {{name: a}}\nspec: {{TAG: 2.0, {beside}}}\n"
    made = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": text})
    assert [found.severity.value for found in made.diagnostics()] == [severity]


@pytest.mark.parametrize("is_flux", [True, False])
def test_flux_drops_the_labels_where_kubectl_is_refused(sample, is_flux):
    files = {
        "web/kustomization.yaml": "resources: [a.yaml]\n",
        "web/a.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: a, labels: {b: true}}\n",
    }
    made = sample(files | ({"cluster/web.yaml": flux("web", "./web")} if is_flux else {}))
    assert marks(made, "scalar-changes-type") == ["warning: true" if is_flux else "error: true"]
    assert ("drops all the labels" in message(made, "scalar-changes-type")) is is_flux


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("kind", "body", "level"),
    [
        ("Widget", "spec: {since: %s}", "info"),
        ("Widget", "spec: {policy: {Version: %s}}", "warning"),
        ("Widget", "spec: {values: {configs: [{from: %s}]}}", "warning"),
        ("Widget", "spec: {extraEnv: {SINCE: %s}}", "warning"),
        ("ConfigMap", "data: {since: %s}", "warning"),
    ],
)
def test_a_committed_date_is_harmful_where_it_is_text(sample, kind, body, level):
    files = one_build(manifest(kind, "a", body % "2024-01-02"))
    assert said(sample(files), "scalar-changes-type") == ["warning: 2024-01-02"]
    assert said(committed(sample, files), "scalar-changes-type") == [f"{level}: 2024-01-02"]


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(
    ("group", "labels", "level"),
    [
        ("source.toolkit.fluxcd.io", "spare: true", "info"),
        ("source.toolkit.fluxcd.io", "spare: true, team: shop", "warning"),
        ("source.toolkit.fluxcd.io", "alerts: true", "warning"),
        ("source.toolkit.fluxcd.io", "sharding.fluxcd.io/key: true", "warning"),
        ("example.com", "spare: true", "warning"),
    ],
)
def test_a_dropped_label_that_nothing_reads(sample, group, labels, level):
    files = {
        "cluster/web.yaml": flux("web", "./web"),
        "cluster/alert.yaml": manifest("Widget", "b", "spec:\n  matchLabels:\n    alerts: 'true'"),
        "web/kustomization.yaml": "resources: [a.yaml]\n",
        "web/a.yaml": f"apiVersion: {group}/v1\nkind: HelmRepository\n"
        f"metadata: {{name: a, labels: {{{labels}}}}}\nspec: {{url: 'https://a.test'}}\n",
    }
    assert said(committed(sample, files), "scalar-changes-type") == [f"{level}: true"]
