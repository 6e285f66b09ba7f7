import pytest

from tests.support.deployment import COMPONENT, DEPLOYMENT, marks, mended, message, overlay, project
from tests.support.rules.targets import WORKER

IMAGE = "unmatched-image"


@pytest.mark.parametrize(
    "name", ["web", "app", "shop/web", "example.com/shop/web:0", "example.com/shop/wep"]
)
def test_an_image_goes_by_its_whole_name(sample, name):
    made = sample(project(f"images:\n  - name: {name}\n    newTag: v2\n"))
    assert marks(made, IMAGE) == [f"warning: {name}"]
    assert "image: example.com/shop/web:v2" in made.fix(IMAGE).output()


def test_a_base_renamed_the_image(sample):
    entry = "images: [{name: example.com/shop/web, %s}]\n"
    made = sample(overlay(entry % "newName: mirror.test/web", entry % "newTag: v2"))
    assert "'images' in base has made it 'mirror.test/web:1'" in message(made, IMAGE)
    assert "image: mirror.test/web:v2" in made.fix(IMAGE).output()


def test_an_image_in_a_field_of_a_custom_resource(sample):
    made = sample(project("images: [{name: mail, newTag: v2}]\n", web_yaml=WORKER))
    assert "does not look at 'spec.runner.image'" in message(made, IMAGE)


def test_a_later_component_adds_the_image(sample):
    files = project(
        "resources: []\ncomponents: [early, late]\n",
        early__kustomization_yaml=COMPONENT + "images: [{name: example.com/shop/web, newTag: v2}]",
        late__kustomization_yaml=COMPONENT + "resources: [web.yaml]\n",
        late__web_yaml=DEPLOYMENT,
    )
    assert marks(sample(files), IMAGE) == ["warning: example.com/shop/web"]


def test_an_image_with_its_present_tag_matches(sample):
    files = project("images: [{name: 'example.com/shop/web:1', newTag: v2}]\n")
    assert marks(sample(files), IMAGE) == []


@pytest.mark.parametrize(
    ("entries", "marked"),
    [
        ("{name: old, newTag: v2}", "warning: old"),
        ("{name: old, newName: example.com/shop/web}", "info: old"),
        ("{name: example.com/shop/web, newTag: v2}, {name: old, newTag: v2}", "info: old"),
        ("{name: example.com/shop/mailer, newTag: v2}", "warning: example.com/shop/mailer"),
    ],
)
def test_a_leftover_is_never_aimed_at_another_image(sample, entries, marked):
    made = sample(project(f"images: [{entries}]\n"))
    assert marks(made, IMAGE) == [marked]
    assert [found.fix for found in made.diagnostics() if found.code == IMAGE] == [None]


def test_a_lookalike_that_another_build_runs(sample):
    files = project(
        "images: [{name: example.com/shop/web-2, newTag: v2}]\n",
        other__kustomization_yaml="resources: [web.yaml]\n",
        other__web_yaml=DEPLOYMENT.replace("web:1", "web-2:1"),
    )
    assert marks(sample(files), IMAGE) == ["info: example.com/shop/web-2"]


def test_the_overlay_that_has_both_the_entry_and_the_image_is_named(sample):
    files = {
        "kustomization.yaml": "resources: [qa]\n",
        "qa/kustomization.yaml": "resources: [../app, ../site]\n",
        "site/kustomization.yaml": "images: [{name: example.com/shop/web, newTag: v2}]\n",
        "app/kustomization.yaml": "resources: [web.yaml]\n",
        "app/web.yaml": DEPLOYMENT,
    }
    assert "Move this to qa/kustomization.yaml" in message(sample(files), IMAGE)


APPLICATION = """
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  project: default
  destination: {namespace: shop, name: in-cluster}
  source:
    repoURL: https://git.example.com/fleet.git
    path: app
    kustomize:
      images:
        - %s
"""


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("example.com/web:2", "main-image=example.com/web:2"),
        ("'example.com/web=mirror.test/web:2'", "'main-image=mirror.test/web:2'"),
        ("main-imgae=example.com/web:2", "main-image=example.com/web:2"),
    ],
)
def test_argo_cd_overrides_an_image_by_its_placeholder(sample, written, right):
    files = {
        "argo.yaml": APPLICATION % written,
        "app/kustomization.yaml": "resources: [web.yaml]\n"
        "images: [{name: main-image, newName: example.com/web, newTag: edge}]\n",
        "app/web.yaml": DEPLOYMENT.replace("example.com/shop/web:1", "main-image"),
    }
    made = sample(files)
    assert "'main-image'" in message(made, IMAGE)
    assert f"- {right}\n" in mended(made, IMAGE, "argo.yaml")


@pytest.mark.parametrize(("name", "count"), [("example.com/shop/wbe", 1), ("postgres", 0)])
def test_beside_a_chart_that_is_left_out_only_a_typo_is_marked(sample, name, count):
    text = f"helmCharts: [{{name: db}}]\nimages: [{{name: {name}, newTag: b}}]\n"
    codes = [found.code for found in sample(project(text)).diagnostics()]
    assert codes.count("unmatched-image") == count


@pytest.mark.parametrize(
    ("change", "severity"),
    [
        ("newName: mirror.test/web, newTag: v2", "info"),
        ("newName: mirror.test/web", "info"),
        ("newName: mirror.test/web, newTag: v3", "warning"),
        ("newName: mirror.test/web, digest: 'sha256:ab'", "warning"),
        ("newName: other.test/web, newTag: v2", "warning"),
        ("newTag: v2", "warning"),
    ],
)
def test_an_entry_that_repeats_the_base(sample, change, severity):
    entry = "images: [{name: example.com/shop/web, %s}]\n"
    made = sample(overlay(entry % "newName: mirror.test/web, newTag: v2", entry % change))
    assert marks(made, IMAGE) == [f"{severity}: example.com/shop/web"]


@pytest.mark.parametrize(("tag", "severity"), [("1", "info"), ("2", "warning")])
def test_a_manifest_that_already_names_the_mirror(sample, tag, severity):
    entry = f"images: [{{name: up.test/web, newName: example.com/shop/web, newTag: '{tag}'}}]\n"
    assert marks(sample(project(entry)), IMAGE) == [f"{severity}: up.test/web"]


def test_the_only_image_is_what_another_entry_asks_for(sample):
    entries = "{name: up.test/web, newName: example.com/shop/web}, {name: sidecar, newTag: v2}"
    made = sample(project(f"images: [{entries}]\n"))
    assert marks(made, IMAGE) == ["info: up.test/web", "info: sidecar"]


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        (["mail"], ["warning"]),
        (["mail", "queue"], ["info", "info"]),
        (["mail", "x"], ["info", "warning"]),
    ],
)
def test_entries_for_workloads_that_have_moved_away(sample, names, levels):
    entries = ", ".join(f"{{name: {name}, newTag: v2}}" for name in names)
    moved = {"moved/a.yaml": "containers:\n  - image: mail\n  - image: queue\n"}
    made = sample(project(f"images: [{entries}]\n") | moved)
    assert [mark.partition(":")[0] for mark in marks(made, IMAGE)] == levels


@pytest.mark.parametrize("has_own", [False, True])
def test_a_sibling_that_sets_its_own_image_needs_no_entry_moved(sample, has_own):
    entry = "images: [{name: example.com/shop/web, newTag: v2}]\n"
    files = {
        "kustomization.yaml": "resources: [a, b]\n",
        "a/kustomization.yaml": "configMapGenerator: [{name: a}]\n" + entry,
        "b/kustomization.yaml": "resources: [web.yaml]\n" + entry * has_own,
        "b/web.yaml": DEPLOYMENT,
    }
    assert ("Move this" in message(sample(files), IMAGE)) != has_own
