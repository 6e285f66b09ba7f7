"""What a move cannot update or prove."""

import pytest

from tests.support.moves import (
    ARTIFACT,
    ELSEWHERE,
    HERE,
    LIST,
    REPOSITORY,
    application_set,
    argo,
    directories,
    flux,
    git_repository,
    move,
    source,
)


@pytest.mark.parametrize(
    ("text", "old", "new", "words"),
    [
        (ARTIFACT, "apps/test/kustomization.yaml", "apps/a.txt", "no longer match"),
        ("", "apps/prod/map.yaml", "apps/map.yaml", "file-outside-root"),
        (flux("./plain"), "plain/b.yaml", "b.yaml", "ConfigMap/b would no longer be deployed"),
        (flux("./plain"), "plain/b.yaml", "plain/b.txt", "ConfigMap/b would no longer"),
        (flux("./plain"), "apps/prod", "plain/prod", "3 objects instead of 2"),
        (flux("./apps/${cluster}"), "apps/prod", "apps/live", "cluster/a.yaml:6"),
        (flux("./apps/prod"), "apps/prod", "../outside", "leave the repository"),
        (
            flux("apps/prod", source="own") + git_repository(HERE, "{tag: v1}"),
            "apps",
            "x",
            "revision",
        ),
        (argo(f"{{source: {source('apps/prod', 'targetRevision: v1')}}}"), "apps", "x", "revision"),
        (application_set(LIST, "apps/{{env}}"), "apps/prod", "apps/live", "missing-source-path"),
        (application_set("{clusters: {}}", "apps/{{name}}"), "apps/prod", "apps/live", "template"),
        (
            application_set(directories("{path: apps/*}"), "{{path}}"),
            "apps/prod",
            "live",
            "pattern",
        ),
    ],
)
def test_what_cannot_be_updated_is_told(sample, text, old, new, words):
    plain = {
        f"plain/{name}.yaml": f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}"
        for name in "bc"
    }
    project = sample(REPOSITORY | plain | {"cluster/a.yaml": text})
    assert words in move(project, old, new)[1]
    assert project.read("cluster/a.yaml") == text


def test_without_a_whole_build_the_edits_come_with_a_warning(sample):
    files = {"top/kustomization.yaml": "resources: [../apps/prod, absent.yaml]\n"}
    changed, warnings = move(sample(REPOSITORY | files), "apps/prod", "apps/live")
    assert len(changed) == 1
    assert "could not be checked" in warnings


@pytest.mark.parametrize(
    ("url", "warns"),
    [
        (f"{HERE}//apps/prod", True),
        (f"{HERE}//apps/prod?ref=v1", False),
        (f"{ELSEWHERE}//apps/prod", False),
    ],
)
def test_a_remote_base_in_this_repository(sample, url, warns):
    project = sample(REPOSITORY | {"far/kustomization.yaml": f"resources: ['{url}']"})
    changed, warnings = move(project, "apps/prod", "apps/live")
    assert (changed, "far/kustomization.yaml:1, which was not updated" in warnings) == ([], warns)


@pytest.mark.parametrize(
    ("old", "warns"),
    [
        ("apps/db", False),
        ("apps/db/charts", True),
        ("apps/db/charts/db", True),
        ("apps/prod", False),
    ],
)
def test_a_part_that_is_left_out_matters_only_if_the_move_can_reach_it(sample, old, warns):
    text = f"resources: [../prod, '{ELSEWHERE}//a']\nhelmCharts: [{{name: db}}]"
    files = {"apps/db/kustomization.yaml": text, "apps/db/charts/db/Chart.yaml": "name: db"}
    _, warnings = move(sample(REPOSITORY | files), old, f"{old}2")
    assert "could not be checked" in warnings if warns else warnings == ""


@pytest.mark.parametrize(("pattern", "warns"), [("/apps/test/.env", True), (".env", False)])
def test_a_file_that_git_would_no_longer_ignore(sample, pattern, warns):
    files = {
        ".gitignore": pattern,
        "apps/test/kustomization.yaml": "secretGenerator: [{name: a, envs: [.env]}]",
        "apps/test/.env": "A=b",
    }
    _, warnings = move(sample(REPOSITORY | files), "apps/test", "apps/qa")
    assert warnings.startswith("git would no longer ignore apps/qa/.env") if warns else not warnings


def test_paths_in_a_chart_that_makes_applications(sample):
    template = (
        "{{- range .Values.apps }}\n" + argo("\n  source:\n    path: {{ .path }}") + "{{- end }}"
    )
    files = {
        "root/Chart.yaml": "name: root",
        "root/templates/apps.yaml": template,
        "root/values.yaml": "apps:\n- path: apps/test\n- path: 'apps/prod'\n",
        "other/values.yaml": "path: apps/prod\n",
    }
    changed, warnings = move(sample(REPOSITORY | files), "apps/prod", "apps/live")
    assert changed == [] and warnings.count("Check the path") == 1
    assert "root/values.yaml:3, which was not updated" in warnings
