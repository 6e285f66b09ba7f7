"""Targets, images and field specs that match nothing."""

import pytest

from tests.support.deployment import (
    COMPONENT,
    DEPLOYMENT,
    marks,
    mended,
    message,
    overlay,
    patch_of,
    project,
)

PATCH, IMAGE, SPEC = "unmatched-patch-target", "unmatched-image", "unmatched-field-spec"
SELECT = "unmatched-replacement-target"
OPERATIONS = '\'[{"op": "add", "path": "/spec/paused", "value": true}]\''


def aimed(target, key="patches"):
    return f"{key}:\n  - target: {{{target}}}\n    patch: {OPERATIONS}\n"


def copied_to(select):
    target = f"{{select: {{{select}}}, fieldPaths: [metadata.labels.tier]}}"
    return f"replacements:\n  - {{sourceValue: back, targets: [{target}]}}\n"


@pytest.mark.parametrize(
    ("target", "marked", "right"),
    [
        ("kind: deployment", "deployment", "kind: Deployment"),
        ("kind: Deployments", "Deployments", "kind: Deployment"),
        ("kind: StatefulSet, name: web", "StatefulSet", "kind: Deployment, name: web"),
        ("version: apps/v1, kind: Deployment", "apps/v1", "version: v1, kind: Deployment"),
        ("group: extensions, name: web", "extensions", "group: apps, name: web"),
        ("name: webb", "webb", "name: web"),
        ("name: w*", "w*", "name: w.*"),
        ("name: web, namespace: shop", "shop", "name: web"),
    ],
)
def test_the_part_that_is_off_is_marked_and_mended(sample, target, marked, right):
    made = sample(project(aimed(target)))
    assert marks(made, PATCH) == [f"warning: {marked}"]
    assert f"{{{right}}}" in mended(made, PATCH, "kustomization.yaml")


@pytest.mark.parametrize(
    ("step", "target", "words"),
    [
        ("namePrefix: qa-", "name: qa-web", "only after 'namePrefix'"),
        ("namespace: shop", "name: web, namespace: shop", "only after 'namespace'"),
        ("labels: [{pairs: {team: a}}]", "labelSelector: team=a", "only after 'labels'"),
        ("", "kind: Deployment, labelSelector: app=web", "does not fit the metadata"),
    ],
)
def test_a_patch_runs_before_the_other_steps(sample, step, target, words):
    assert words in message(sample(project(f"{step}\n{aimed(target)}")), PATCH)


def test_a_base_renamed_the_target(sample):
    rename = '\'[{"op": "replace", "path": "/metadata/name", "value": "shop"}]\''
    base = f"patchesJson6902:\n  - {{target: {{name: web}}, patch: {rename}}}\n"
    made = sample(overlay(base, aimed("name: web")))
    assert "a JSON patch in base changed its name to 'shop'" in message(made, PATCH)
    assert "name: shop" in mended(made, PATCH, "kustomization.yaml")


def test_a_name_from_between_two_renames_is_unknown_to_a_patch(sample):
    made = sample(
        project("namePrefix: a-\nnameSuffix: -b\n" + aimed("name: a-web", "patchesJson6902"))
    )
    assert "changed its name to 'a-web-b'" in message(made, PATCH)


def test_a_later_component_adds_the_object(sample):
    files = project(
        "components: [early, late]\n",
        early__kustomization_yaml=COMPONENT + aimed("name: extra"),
        late__kustomization_yaml=COMPONENT + "configMapGenerator: [{name: extra}]\n",
    )
    assert "ConfigMap/extra is added only afterwards" in message(sample(files), PATCH)


def test_a_plugin_config_is_judged(sample):
    config = "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: p}\n"
    config += f"target: {{name: wob}}\npatch: {OPERATIONS}\n"
    made = sample(project("transformers: [p.yaml]\n", p_yaml=config))
    assert marks(made, PATCH) == ["warning: wob"]


@pytest.mark.parametrize(
    "files",
    [
        overlay("namePrefix: qa-\n", aimed("name: web")),
        overlay("namePrefix: qa-\n", aimed("name: qa-web")),
        project(aimed("name: web, namespace: default")),
        project(
            "resources: [later.yaml]\n" + aimed("name: x"), later_yaml="# Written by a tool.\n"
        ),
        {"kustomization.yaml": COMPONENT + aimed("name: web")},
        project(
            "components: [part]\n",
            part__kustomization_yaml=COMPONENT + aimed("kind: Deployment, name: web"),
            other__kustomization_yaml="resources: []\ncomponents: [../part]\n",
        ),
    ],
)
def test_targets_that_match_or_may_match_are_left_alone(sample, files):
    assert marks(sample(files), PATCH) == []


def test_a_target_for_any_object_of_a_kind_is_a_warning(sample):
    assert marks(sample(project(aimed("kind: CronJob"))), PATCH) == ["warning: target"]


def test_a_failed_build_may_lack_the_object(sample):
    made = sample(project("resources: [gone.yaml]\n" + aimed("name: other")))
    assert [found.code for found in made.diagnostics() if found.code == PATCH] == []


def test_a_replacement_knows_no_default_namespace(sample):
    made = sample(project(copied_to("name: web, namespace: default")))
    assert marks(made, SELECT) == ["warning: default"]
    assert "{name: web}" in mended(made, SELECT, "kustomization.yaml")


def test_a_replacement_in_a_base_does_not_reach_the_overlay(sample):
    made = sample(overlay(copied_to("name: extra"), "configMapGenerator: [{name: extra}]\n"))
    assert "added only afterwards" in message(made, SELECT)


def test_a_replacement_knows_every_recorded_name(sample):
    files = project("namePrefix: a-\nnameSuffix: -b\n" + copied_to("name: a-web"))
    assert marks(sample(files), SELECT) == []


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


WORKER = patch_of("spec:\n  runner: {image: 'mail:1'}\n", "Worker", "example.com/v1")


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
    ("change", "marked"),
    [
        ("newName: m.test/web:v2", ["warning: m.test/web:v2"]),
        ("tagSuffix: -rc", ["warning: -rc"]),
        ("newName: m.test:5000/web", []),
    ],
)
def test_garbled_images(sample, change, marked):
    made = sample(project(f"images:\n  - name: example.com/shop/web\n    {change}\n"))
    assert marks(made, "garbled-image") == marked


def test_a_tag_moves_out_of_the_new_name(sample):
    made = sample(project("images:\n  - name: example.com/shop/web\n    newName: web:2\n"))
    assert "image: web:2\n" in made.fix("garbled-image").output()


def configured(spec):
    steps = "images: [{name: mail, newTag: v2}]\nconfigurations: [fields.yaml]\n"
    return project(steps, web_yaml=WORKER, fields_yaml=f"images:\n  - {{{spec}}}\n")


@pytest.mark.parametrize(
    ("spec", "marked"),
    [
        ("kind: worker, path: spec/runner/image", "worker"),
        ("kind: Worker, version: v2, path: spec/runner/image", "v2"),
        ("kind: Worker, group: example.com/v1, path: spec/runner/image", "example.com/v1"),
        ("kind: Worker, path: spec.runner.image", "spec.runner.image"),
        ("kind: Worker, path: spec/Runner/image", "spec/Runner/image"),
        ("kind: Worker, path: spec/runners/image", "spec/runners/image"),
        ("kind: Worker, path: spec/image", "spec/image"),
    ],
)
def test_a_field_spec_that_nearly_matches(sample, spec, marked):
    made = sample(configured(spec))
    assert marks(made, SPEC) == [f"warning: {marked}"]
    assert "mail:v2" in made.fix(SPEC).output()


@pytest.mark.parametrize(
    "spec",
    [
        "kind: Worker, path: spec/runner/image",
        "kind: WorkerPool, path: spec/runner/image",
        "kind: Worker, path: spec/sidecar/image",
    ],
)
def test_a_field_spec_for_what_is_not_there_is_normal(sample, spec):
    assert marks(sample(configured(spec)), SPEC) == []


def test_a_slash_in_a_key_needs_a_backslash(sample):
    web = patch_of("data: {example.com/name: x}\n", "Settings", "example.com/v1")
    fields = "varReference:\n  - path: data/example.com/name\n"
    made = sample(project("configurations: [f.yaml]\n", web_yaml=web, f_yaml=fields))
    assert "data/example.com\\/name" in mended(made, SPEC, "f.yaml")


ANNOTATOR = "apiVersion: builtin\nkind: AnnotationsTransformer\nmetadata: {name: a}\n"
ANNOTATOR += "annotations: {team: shop}\n"


def test_a_transformer_has_no_default_specs(sample):
    made = sample(project("transformers: [a.yaml]\n", a_yaml=ANNOTATOR))
    assert marks(made, SPEC) == ["warning: kind"]


def test_a_missing_field_needs_create(sample):
    config = ANNOTATOR + "fieldSpecs:\n  - path: metadata/annotations\n"
    made = sample(project("transformers: [a.yaml]\n", a_yaml=config))
    assert "team: shop" in made.fix(SPEC).output()


def test_a_dotted_path_is_marked_though_create_makes_it(sample):
    config = ANNOTATOR + "fieldSpecs:\n  - {path: metadata.annotations, create: true}\n"
    made = sample(project("transformers: [a.yaml]\n", a_yaml=config))
    assert "path: metadata/annotations," in mended(made, SPEC, "a.yaml")


PREFIXED = "namePrefix: qa-\nconfigurations: [f.yaml]\nconfigMapGenerator: [{name: c}]\n"


@pytest.mark.parametrize(("kind", "severity"), [("Deployment", "info"), ("Rollout", "warning")])
def test_a_prefix_spec_displaces_the_default(sample, kind, severity):
    fields = f"namePrefix: [{{kind: {kind}, path: metadata/name}}]\n"
    made = sample(project(PREFIXED, f_yaml=fields))
    assert marks(made, "displaced-field-spec") == [f"{severity}: kind"]


def test_over_a_base_the_prefix_is_added_twice(sample):
    fields = "namePrefix: [{kind: Deployment, path: metadata/name}]\n"
    made = sample(overlay("", PREFIXED, f_yaml=fields))
    assert "name: qa-qa-web" in made.output()
    assert "twice to Deployment/web" in message(made, "displaced-field-spec")
