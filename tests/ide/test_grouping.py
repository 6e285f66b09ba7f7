"""Hovers and hints for a base with many overlays."""

import pytest

from kustomize_engine.analysis.usage import usage_of
from kustomize_engine.ide import hints
from tests.ide.hover.test_hover import hover

BASE = "base/pods.yaml"
POD = """apiVersion: v1
kind: Pod
metadata: {name: %s}
spec: {containers: [{name: a, image: "%s"}]}
"""
PODS = POD % ("web", "web:1") + "---\n" + POD % ("db", "db:1")


@pytest.fixture
def tenants(sample):
    files = {"base/kustomization.yaml": "resources: [pods.yaml]", BASE: PODS}
    for number in range(30):
        tag = "9" if number >= 26 else "2" if number % 2 else "1"
        files[f"t{number:02}/kustomization.yaml"] = (
            f"resources: [../base]\nnameSuffix: -{number}x\n"
            f"images: [{{name: web, newTag: '{tag}'}}]"
        )
    return sample(files)


def hints_of(project):
    path = project.path(BASE)
    return hints.hints_in(path, usage_of(project.workspace, project.project, path), range(99))


def test_a_hint_has_the_value_of_the_last_overlays(tenants):
    name, image, _ = hints_of(tenants)
    assert image.label == "→ web:2 | web:9 | web:1"
    assert image.tooltip.split("\n") == [
        "web:2 in t01, t03, t05 and 10 more",
        "web:9 in t26, t27, t28 and t29",
        "web:1 in t00, t02, t04 and 10 more",
    ]
    assert name.tooltip.split("\n")[9:] == ["web-9x in t09", "… and 20 more in 20 entry points"]


def test_a_hover_gives_the_steps_of_each_outcome(tenants):
    text = hover(tenants, BASE, '"web‸:1')
    assert "- `web:9` in `t26`, `t27`, `t28` and `t29`\n" in text
    assert "In `t01`:" in text and "In `t26`:" in text


def test_a_keystroke_compares_only_the_objects_that_it_changed(tenants, monkeypatch):
    before, compared, changes = hints_of(tenants), [], hints.changes
    monkeypatch.setattr(hints, "changes", lambda *pair: compared.append(pair) or changes(*pair))
    assert (hints_of(tenants), compared) == (before, [])
    tenants.workspace.set_buffer(tenants.path(BASE), "\n" + PODS.replace("db:1", "db:2", 1))
    assert [hint.position.line for hint in hints_of(tenants)] == [3, 4, 8]
    compared.clear()
    tenants.workspace.set_buffer(tenants.path(BASE), "\n" + PODS.replace("db:1", "db:3", 1))
    hints_of(tenants)
    assert len(compared) == 30


def test_a_patch_counts_all_of_its_targets(sample):
    patch = "kind: Pod\nmetadata: {name: any}\nspec: {hostname: h}\n"
    files = {
        "kustomization.yaml": "resources: [pods.yaml]\npatches: [{path: p.yaml, target: {}}]",
        "pods.yaml": "---\n".join(POD % (f"p{number}", "a") for number in range(103)),
        "p.yaml": patch,
    }
    text = hover(sample(files), "p.yaml", "hostname: ‸h")
    assert "and 97 more" in text and "Not looked at: 3 more objects" in text
