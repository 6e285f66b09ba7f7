"""Code lenses and inlay hints."""

import os

import pytest

from kustomize_engine.analysis.usage import usage_of
from kustomize_engine.ide.hints import hints_in
from kustomize_engine.ide.lenses import change_lenses, users_lens
from tests.support.repositories import SHOP


def usage(project, name, pinned=None):
    return usage_of(project.workspace, project.project, project.path(name), pinned)


def hints(project, name, pinned=None, lines=range(1000)):
    found = hints_in(project.path(name), usage(project, name, pinned), lines)
    texts = project.read(name).split("\n")
    return [f"{texts[line][:column].strip()} {label}" for (line, column), label, _ in found]


def changes(project, name):
    found = change_lenses(project.path(name), usage(project, name).users)
    return [(lens.position.line + 1, lens.title) for lens in found]


def test_a_file_names_every_kustomization_that_uses_it(sample):
    project = sample(SHOP + "=== eu/kustomization.yaml\n    resources:\n      - ../prod")
    name = "base/settings.env"
    lens = users_lens(project.project, project.path(name), usage(project, name).users)
    assert lens.title == "Used by base, dev, prod and eu"
    places = [
        (os.path.relpath(path, project.root), start.line) for path, start, _ in lens.locations
    ]
    assert places[::3] == [("base/kustomization.yaml", 4), ("eu/kustomization.yaml", 1)]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("production", "Used by production-0, production-1 and 7 more"),
        ("x" * 40, "Used by 9 kustomizations"),
    ],
)
def test_many_users_leave_room_for_other_lenses(sample, name, title):
    overlays = {f"{name}-{at}/kustomization.yaml": "resources: [../base]" for at in range(9)}
    base = "base/kustomization.yaml"
    project = sample(overlays | {base: "configMapGenerator: [{name: a}]"})
    lens = users_lens(project.project, project.path(base), usage(project, base).users)
    assert (lens.title, len(lens.locations)) == (title, 9)


def test_counts_the_objects_that_really_change(sample):
    project = sample(
        """
        === part/kustomization.yaml
        kind: Component
        patches:
          - {path: patch.yaml, target: {kind: ConfigMap}}
          - {path: patch.yaml, target: {kind: Secret}}
        replacements:
          - sourceValue: z
            targets: [{select: {name: a}, fieldPaths: [data.x, data.k]}]
        === part/patch.yaml
        {kind: Any, metadata: {name: any}, data: {x: new}}
        === one/kustomization.yaml
        configMapGenerator: [{name: a, literals: [k=1]}, {name: b, literals: [x=new]}]
        components: [../part]
        === two/kustomization.yaml
        configMapGenerator: [{name: a, literals: [k=1]}, {name: b}]
        components: [../part]
        """
    )
    assert changes(project, "part/kustomization.yaml") == [
        (3, "Changes 1 to 2 objects"),
        (4, "Changes no object"),
        (6, "Changes 1 object"),
    ]
    assert changes(project, "part/patch.yaml") == [(1, "Changes 1 to 2 objects")]


def test_a_patch_that_changes_nothing_does_not_split_its_object(sample):
    patch = "{kind: T, metadata: {name: t}, spec: %s}\n"
    project = sample(
        {
            "kustomization.yaml": "resources: [t.yaml]\npatches:\n- path: p.yaml\n",
            "t.yaml": patch % "{x: 1}",
            "p.yaml": "---\n".join(patch % spec for spec in ("{y: 1}", "{}", "{z: 1}")),
        }
    )
    assert changes(project, "kustomization.yaml") == [(3, "Changes 1 object")]


def test_hints_give_what_differs_from_the_text(sample):
    project = sample(SHOP)
    assert hints(project, "base/web.yaml")[:3] == [
        "name: web → prod-web | web",
        "replicas: 1 → 6 | 1",
        "image: shop/web → shop/web:v2 | shop/web",
    ]
    assert hints(project, "base/web.yaml", project.path("prod"), range(5, 6)) == ["replicas: 1 → 6"]
    assert hints(project, "base/settings.env") == ["LEVEL=info → debug | info"]
    assert hints(project, "prod/scale.yaml") == ["metadata: {name: web → prod-web"]
    name = project.build("dev").resources[0].id.name
    assert hints(project, "dev/kustomization.yaml") == [f"- name: settings → {name}"]


def test_a_hint_says_that_a_patch_is_overridden(sample):
    project = sample(SHOP.replace("patches:", "replicas: [{name: web, count: 2}]\n    patches:"))
    assert hints(project, "prod/scale.yaml")[-1] == "replicas: 6 → 2"


def test_a_hint_leaves_out_a_long_start_that_does_not_change(sample):
    files = SHOP.replace("image: shop/web", "image: example.com/shop/web:v1")
    project = sample(files.replace("name: shop/web", "name: example.com/shop/web"))
    assert "image: example.com/shop/web:v1 → …:v2 | …:v1" in hints(project, "base/web.yaml")
