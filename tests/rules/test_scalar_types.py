"""Scalars that YAML or a step gives another type than their field needs."""

import pytest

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


def test_names_are_marked_where_they_went_bad(checked):
    checked(
        f"""
        apiVersion: v1
        kind: Service
        metadata: {{name: {"a" * 60}}}
        spec: {{ports: [{{port: 80}}]}}
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: My_account
        #       ^^^^^^^^^^ invalid-name 'prod-My_account'
          annotations: {{a/b/c: d}}
        #               ^^^^^ invalid-name annotation key
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {{name: "system:Reader"}}
        """,
        """\
        namePrefix: prod-
        #           ^^^^^ invalid-name (65 characters)
        labels:
          - pairs: {branch: feature/a}
        #                   ^^^^^^^^^ invalid-name label value
        configMapGenerator:
          - name: settings
            literals: [log level=debug]
        #              ^^^^^^^^^ invalid-name 'log level' is not a valid key
        """,
    )
