"""An edit redoes only what it touches. These count work, and time nothing."""

import gc

import pytest

from kustomize_engine.model.secrets.values import Secrets
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.rules.framework.diagnostics import diagnostics_for
from kustomize_engine.rules.framework.lowering.case import deployed_in
from kustomize_engine.workspace import tracked
from kustomize_engine.workspace.parsing import documents
from kustomize_schemas import formats
from tests.support.estate import DEPLOYERS, estate
from tests.support.work import calls_in

DOCUMENT = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c%d}\ndata: {text: %s}\n"


def layered(sample, count, text="x"):
    many = "---\n".join(DOCUMENT % (number, text) for number in range(count))
    project = sample(
        {
            "base/many.yaml": many,
            "base/kustomization.yaml": "resources: [many.yaml]\nnamePrefix: a-\n",
            "prod/kustomization.yaml": "resources: [../base]\nnamespace: prod\n",
            "other/kustomization.yaml": "configMapGenerator: [{name: other}]\n",
        }
    )
    return project, project.path("base/many.yaml"), many


def test_a_keystroke_in_3_mb_parses_and_rebuilds_one_document(sample):
    project, path, text = layered(sample, 300, "x" * 10_000)
    parsed, built = documents(project.workspace, path), project.build("prod").resources
    other = project.build("other")
    project.workspace.set_buffer(path, text.replace("{name: c7}", "\n  name: c7"))
    assert len(set(documents(project.workspace, path)) - set(parsed)) == 1
    assert [r.id.name for r in set(project.build("prod").resources) - set(built)] == ["a-c7"]
    assert project.build("other") is other


def test_opening_a_file_as_it_is_saved_changes_nothing(sample):
    project, path, text = layered(sample, 2)
    built = project.build("prod")
    for buffer in (text, None):
        project.workspace.set_buffer(path, buffer)
        assert project.build("prod") is built


def test_typing_leaves_nothing_behind(sample):
    project, path, text = layered(sample, 5)

    def objects_after(edits):
        for number in edits:
            project.workspace.set_buffer(path, text.replace("c3", f"typed{number}"))
            listing = f"resources: [../base, half-typed{number}]\nnamespace: n{number}\n"
            project.workspace.set_buffer(project.path("prod/kustomization.yaml"), listing)
            assert project.diagnostics()
        formats._remembered.cache_clear()  # It is bounded, but not yet full.
        gc.collect()
        return len(gc.get_objects())

    warm = objects_after(range(50))
    assert objects_after(range(50, 350)) - warm < 300


def test_the_workspace_is_scanned_again_only_when_an_include_changes(sample):
    project, _, _ = layered(sample, 1)
    path = project.path("prod/kustomization.yaml")
    before = entry_points(project.workspace, project.project)
    project.workspace.set_buffer(path, "resources: [../base]\nnamespace: typed\n")
    assert entry_points(project.workspace, project.project) is before
    project.workspace.set_buffer(path, "resources: []\n")
    after = entry_points(project.workspace, project.project)
    assert [new.id for new in after if new not in before] == [project.path("base")]


TOP = "top/kustomization.yaml"
EDITS = {
    "a field of a manifest": ("app0/app.yaml", "workingDir: /srv", "workingDir: /srv%d"),
    "a misspelt field": ("app0/app.yaml", "workingDir:", "workingDir%d:"),
    "a base's generator": ("app0/kustomization.yaml", "A=b", "A=b%d"),
    "an image": (TOP, "newTag: v0", "newTag: v0.%d.0"),
    "a patch": (TOP, "value: 5", "value: 5%d"),
    "a secret": (TOP, "horse", "horse%d"),
    "a comment between steps": (TOP, "namePrefix:", "# note %d\nnamePrefix:"),
    "a comment on a step": (TOP, "p-\n", "p-  # note %d\n"),
}


def typing_in(project, files):
    def keystroke(file, old, new):
        assert old in files[file]
        project.workspace.set_buffer(project.path(file), files[file].replace(old, new))
        return diagnostics_for(project.workspace, project.project, project.path(file))

    return keystroke


def test_a_keystroke_costs_no_more_among_four_times_the_objects(sample):
    def costs(bases):
        files = estate(bases)
        keystroke = typing_in(sample(files), files)
        for file, old, new in EDITS.values():
            for number in range(2):
                keystroke(file, old, new % number)
            yield calls_in(lambda: keystroke(file, old, new % 2))  # noqa: B023
            keystroke(file, old, old)

    growth = {
        name: many / few for name, few, many in zip(EDITS, costs(30), costs(120), strict=True)
    }
    assert max(growth.values()) < 1.1, growth


def test_a_keystroke_copies_only_the_block_that_it_changes(sample):
    files = estate(60)
    project = sample(files)
    keystroke = typing_in(project, files)

    def blocks():
        build = project.build("top")
        lists = (build.top.resources, build.tracked_resources, build.tracked_references)
        return [block for each in lists for block in each.blocks]

    for edit in ("a field of a manifest", "an image"):
        before = blocks()
        file, old, new = EDITS[edit]
        keystroke(file, old, new % 1)
        shared = set(map(id, before))
        assert len(before) > 12
        assert len([block for block in blocks() if id(block) not in shared]) <= 4


WIDGET = "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: %s}\nspec: {size: 1}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [("size: 1", "size: 1%d"), ("/srv\n", "/srv\n" + WIDGET % "new%d")],
    ids=["a custom resource", "an object that comes"],
)
def test_among_custom_resources_a_keystroke_costs_no_more_in_a_larger_build(sample, old, new):
    def cost(bases):
        files = estate(bases)
        for number in range(bases):
            files[f"app{number}/app.yaml"] += "".join(WIDGET % f"w{number}-{n}" for n in range(4))
        keystroke = typing_in(sample(files), files)
        for text in (old, new % 0, old):
            keystroke("app0/app.yaml", old, text)
        return calls_in(lambda: keystroke("app0/app.yaml", old, new % 1))

    assert cost(60) / cost(20) < 1.1


def test_a_keystroke_in_a_manifest_stays_within_its_budget_of_calls(sample):
    """The fixed part is most of the wait, and grows unseen with each new rule."""
    files = estate(30)
    keystroke = typing_in(sample(files), files)
    file, old, new = EDITS["a misspelt field"]
    for number in range(2):
        keystroke(file, old, new % number)
    assert calls_in(lambda: keystroke(file, old, new % 2)) < 13_000


def test_an_open_file_does_not_wait_for_the_findings_in_others(sample, monkeypatch):
    files = estate(3)
    files["app1/app.yaml"] = files["app1/app.yaml"].replace("workingDir", "workingDirr")
    project, redacted = sample(files), []
    monkeypatch.setattr(Secrets, "redact", lambda _, text: redacted.append(text) or text)
    typing_in(project, files)("app0/app.yaml", "workingDir", "workingDirs")
    assert any("workingDirs" in text for text in redacted)
    assert not any("workingDirr" in text for text in redacted)


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        ("an image", ["Deployment/p-app0"]),
        ("a patch", ["Deployment/p-app1"]),
        ("a comment between steps", []),
        ("a comment on a step", []),
    ],
)
def test_an_edit_of_an_overlay_redoes_only_the_objects_that_it_changes(sample, edit, changed):
    files = estate(3)
    project = sample(files)
    built = project.build("top").resources
    file, old, new = EDITS[edit]
    typing_in(project, files)(file, old, new % 1)
    assert [r.label for r in project.build("top").resources if r not in built] == changed


def test_a_half_typed_key_loses_no_result(sample):
    files = estate(14)
    project = sample(files)
    keystroke, built = typing_in(project, files), project.build("top").resources
    for half in ("nameS", "nameSu"):
        assert [d.code for d in keystroke(TOP, "images:", f"{half}\nimages:")] == ["yaml-syntax"]
    keystroke(TOP, "images:", "nameSuffix:\nimages:")
    assert project.build("top").resources == built


def test_a_mark_that_comes_and_goes_leaves_nothing_behind(sample, monkeypatch):
    monkeypatch.setattr(tracked, "_FEW", 0)
    files = estate(3)
    keystroke = typing_in(sample(files), files)

    def objects_after(edits):
        for number in edits:
            keystroke(TOP, "app0, newTag: v0", f"ap{'p' * (number % 2)}0, newTag: v{number}")
        gc.collect()
        return len(gc.get_objects())

    warm = objects_after(range(60))
    assert objects_after(range(60, 100)) - warm < 40


@pytest.mark.parametrize("kind", DEPLOYERS)
def test_what_a_deployer_lays_over_an_overlay_outlasts_an_edit_of_that(sample, kind):
    files = estate(3) | {"cluster/shop.yaml": DEPLOYERS[kind]}
    project = sample(files)
    [root] = [e for e in entry_points(project.workspace, project.project) if e.kind == kind]
    built = build_of(project.workspace, root).resources
    typing_in(project, files)(TOP, "namePrefix:", "# note\nnamePrefix:")
    assert len(built) == 16
    assert build_of(project.workspace, root).resources == built


def deployed_apps(sample, kind):
    """A committed cluster of two applications, each with a misspelt field."""
    files = {"cluster/kustomization.yaml": "resources: [one.yaml, two.yaml]\n"}
    files["sync.yaml"] = DEPLOYERS[kind].replace("top", "cluster").replace("shop", "flux-system")
    for name in ("one", "two"):
        files[f"cluster/{name}.yaml"] = DEPLOYERS[kind].replace("top", name).replace("shop", name)
        files[f"{name}/kustomization.yaml"] = "resources: [app.yaml]\nnamePrefix: p-\n"
        files[f"{name}/app.yaml"] = DOCUMENT % (1, "x") + "imutable: true\n"
    project = sample(files).change({})
    roots = entry_points(project.workspace, project.project)
    [two] = [root for root in roots if root.directory == project.path("two")]
    return project, typing_in(project, files), two


@pytest.mark.parametrize("kind", DEPLOYERS)
@pytest.mark.parametrize(
    "edit",
    [("one/app.yaml", "text: x", "text: y"), ("one/kustomization.yaml", "p-", "q-")],
    ids=["manifest", "kustomization"],
)
def test_typing_in_an_application_asks_nothing_of_the_whole_project_again(sample, kind, edit):
    project, keystroke, two = deployed_apps(sample, kind)
    workspace = project.workspace
    assert [found.code for found in keystroke("one/app.yaml", "", "")] == ["unknown-field"]
    assert workspace.is_fresh(deployed_in, project.project)
    assert not workspace.is_fresh(build_of, two)
    workspace.set_buffer(project.path(edit[0]), project.read(edit[0]).replace(*edit[1:]))
    assert workspace.is_fresh(entry_points, project.project)
    assert workspace.is_fresh(deployed_in, project.project)


@pytest.mark.parametrize("kind", DEPLOYERS)
def test_an_edit_of_a_declaration_evaluates_none_of_its_siblings(sample, kind):
    project, keystroke, two = deployed_apps(sample, kind)
    before = build_of(project.workspace, two).top
    keystroke("cluster/one.yaml", "spec:\n", "spec:  # note\n")
    assert build_of(project.workspace, two).top is before
