import pytest

from tests.support.deployment import marks, mended, patch_of, project
from tests.support.rules.targets import WORKER

SPEC = "unmatched-field-spec"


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


@pytest.mark.parametrize(("pairs", "count"), [("", 0), ("{}", 0), ("{a: b}", 1)])
def test_field_specs_are_missed_only_with_something_to_apply(sample, pairs, count):
    config = "apiVersion: builtin\nkind: AnnotationsTransformer\nmetadata: {name: a}\n"
    files = project("transformers: [notes.yaml]\n", notes_yaml=f"{config}annotations: {pairs}\n")
    assert len(marks(sample(files), SPEC)) == count
