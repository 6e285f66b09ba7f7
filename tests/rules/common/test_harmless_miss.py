"""A target that matches nothing is loud only where it may be meant for an object of the build."""

import pytest

from tests.project.projects import flux
from tests.support.deployment import COMPONENT, marks, mended, message, overlay, project
from tests.support.lowering import committed

PATCH, SELECT = "unmatched-patch-target", "unmatched-replacement-target"


def aimed(*targets, path="/metadata/x"):
    patch = f'"- {{op: add, path: {path}, value: a}}"'
    return "patches:\n" + "".join(f"  - target: {{{t}}}\n    patch: {patch}\n" for t in targets)


def manifest(kind, name):
    return f"apiVersion: example.com/v1\nkind: {kind}\nmetadata:\n  name: {name}\n"


def beside(steps, other, **files):
    """The Deployment's project, and another build that has `other`."""
    return project(
        steps, other__kustomization_yaml="resources: [it.yaml]\n", other__it_yaml=other, **files
    )


@pytest.mark.parametrize(
    "other",
    [
        manifest("Uplink", "north"),
        "\ufeff" + manifest("Uplink", '"north"').replace("\n", "\r\n"),
        manifest("Thing", "x") + "---\n" + manifest("Uplink", "north  # The first."),
        "kind: Uplink\nmetadata:\n  labels:\n    name: x\n\n  name: north\n",
        manifest("Uplink", "&app north"),
        "kind: Uplink\nmetadata: {namespace: a, name: north}\n",
    ],
)
def test_another_build_has_the_object(sample, other):
    made = sample(beside(aimed("kind: Uplink, name: north"), other))
    assert marks(made, PATCH) == ["info: north"]
    assert "other/it.yaml has one" in message(made, PATCH)


@pytest.mark.usefixtures("git")
def test_another_builds_namesake_excuses_no_rename(sample):
    own = manifest("Uplink", "north") + "---\n" + manifest("Uplink", "east")
    made = committed(
        sample,
        {
            "kustomization.yaml": "resources: [links.yaml]\n"
            + aimed("kind: Uplink, name: north", "kind: Uplink, name: west"),
            "links.yaml": own,
            "other/kustomization.yaml": "resources: [it.yaml]\n",
            "other/it.yaml": manifest("Uplink", "north") + "---\n" + manifest("Uplink", "west"),
        },
    )
    assert marks(made, PATCH) == ["info: west"]
    made.write("links.yaml", own.replace("north", "harbour"))
    assert marks(made, PATCH) == ["warning: north", "info: west"]


def test_another_build_generates_the_object(sample):
    generator = "configMapGenerator:\n- name: first\n- name: site\n"
    files = project(aimed("kind: ConfigMap, name: site"), other__kustomization_yaml=generator)
    assert marks(sample(files), PATCH) == ["info: site"]


def test_it_gets_loud_when_the_other_object_goes(sample):
    made = sample(beside(aimed("kind: Uplink, name: north"), manifest("Uplink", "north")))
    assert marks(made, PATCH) == ["info: north"]
    made.workspace.set_buffer(made.path("other/it.yaml"), manifest("Uplink", "south"))
    assert marks(made, PATCH) == ["warning: north"]


@pytest.mark.parametrize(
    ("target", "other", "marked"),
    [
        ("kind: Uplink", manifest("Uplink", "north"), "info: target"),
        ("kind: Uplink, labelSelector: a=b", manifest("Uplink", "north"), "warning: target"),
        ("kind: Uplink, name: nroth", manifest("Uplink", "north"), "warning: nroth"),
        ("kind: Deployment, name: api", manifest("Deployment", "api"), "warning: api"),
        ("version: v2, kind: Deployment, name: web", manifest("Deployment", "web"), "warning: v2"),
    ],
)
def test_what_another_build_excuses(sample, target, other, marked):
    assert marks(sample(beside(aimed(target), other)), PATCH) == [marked]


def test_a_namesake_elsewhere_is_not_retargeted(sample):
    steps = aimed("kind: Deployment, name: web", "kind: Deployment, name: wet")
    made = sample(beside(steps, manifest("Deployment", "wet")))
    assert marks(made, PATCH) == ["info: wet"]
    assert [found.fix for found in made.diagnostics() if found.code == PATCH] == [None]


def test_a_patch_file_is_no_object(sample):
    steps = "patches: [{path: p.yaml, target: {kind: Uplink, name: north}}]\n"
    files = project(
        steps,
        p_yaml=manifest("Uplink", "north"),
        other__kustomization_yaml="resources: []\n" + steps,
        other__p_yaml=manifest("Uplink", "north"),
    )
    assert marks(sample(files), PATCH) == ["warning: north"] * 2


def test_a_component_patches_an_optional_object(sample):
    part = COMPONENT + aimed("kind: Deployment, name: agent")
    other = manifest("Deployment", "agent")
    files = beside("components: [part]\n", other, part__kustomization_yaml=part)
    assert marks(sample(files), PATCH) == ["info: agent"]


DELETE = "  - {target: {name: web}, patch: '{kind: X, metadata: {name: x}, $patch: delete}'}\n"


@pytest.mark.parametrize(
    "files",
    [
        project(aimed("name: web").replace("patches:\n", "patches:\n" + DELETE)),
        overlay("patches:\n" + DELETE, aimed("name: web")),
    ],
)
def test_a_patch_has_deleted_the_object(sample, files):
    made = sample(files)
    assert marks(made, PATCH) == ["info: web"]
    assert "has deleted Deployment/web" in message(made, PATCH)


@pytest.mark.parametrize(
    ("name", "severity"), [("node-0.lab", "info"), ("node-1", "info"), ("ndoe-0", "warning")]
)
def test_a_replacement_writes_the_names(sample, name, severity):
    copy = "  - {sourceValue: %s, targets: [{select: {%s}, fieldPaths: [metadata.%s]}]}\n"
    steps = "replacements:\n" + copy % ("node-0", "kind: Deployment", "name")
    steps += copy % ("x", f"kind: Deployment, name: {name}", "labels.tier")
    assert marks(sample(project(steps)), SELECT) == [f"{severity}: {name}"]


@pytest.mark.parametrize(
    ("value", "marked"), [("back", "info: target"), ("frnot", "warning: tier=frnot")]
)
def test_one_of_several_values_of_a_label(sample, value, marked):
    selectors = (f"kind: Deployment, labelSelector: tier={each}" for each in ("front", value))
    assert marks(sample(project(aimed(*selectors))), PATCH) == [marked]


def test_swapped_letters_are_mended(sample):
    made = sample(project(aimed("name: wbe")))
    assert "Did you mean 'web'?" in message(made, PATCH)
    assert "name: web" in mended(made, PATCH, "kustomization.yaml")


def test_an_object_that_differs_in_two_parts(sample):
    made = sample(project(aimed("version: v2, kind: Deployment, name: web, namespace: shop")))
    assert "has the version 'v1' and no namespace" in message(made, PATCH)
    assert "{version: v1, kind: Deployment, name: web}" in mended(made, PATCH, "kustomization.yaml")


def test_a_patch_that_fits_only_the_old_version_is_not_retargeted(sample):
    made = sample(project(aimed("version: v1beta1, name: web", path="/spec/rollbackTo/revision")))
    assert marks(made, PATCH) == ["info: v1beta1"]
    assert [found.fix for found in made.diagnostics() if found.code == PATCH] == [None]


def test_the_overlay_that_adds_the_object_is_named(sample):
    made = sample(overlay(aimed("name: extra"), "configMapGenerator: [{name: extra}]\n"))
    assert "Move this to kustomization.yaml" in message(made, PATCH)


SCALE = "- {op: replace, path: /spec/replicas, value: 2}"
APPEND = "- {op: add, path: /spec/template/spec/containers/0/args/-, value: -v}"
DELETE = "{$patch: delete, apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}"


@pytest.mark.parametrize(
    ("name", "dead", "other", "severity"),
    [
        ("storefront", SCALE, SCALE, "info"),
        ("storefront", SCALE, DELETE, "info"),
        ("storefront", SCALE, APPEND, "warning"),
        ("storefront", APPEND, APPEND, "warning"),
        ("wbe", SCALE, SCALE, "warning"),
    ],
)
def test_a_patch_whose_place_another_has_taken(sample, name, dead, other, severity):
    entry = "  - target: {kind: Deployment, name: %s}\n    patch: |\n      %s\n"
    made = sample(project("patches:\n" + entry % (name, dead) + entry % ("web", other)))
    assert marks(made, "unmatched-patch-target") == [f"{severity}: {name}"]


def test_a_workload_that_a_chart_makes_is_not_left_over(sample):
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: mail}\n"
    steps = aimed("kind: Deployment, name: mail-server", "kind: Deployment, name: web")
    files = project("resources: [web.yaml, mail.yaml]\n" + steps, mail_yaml=release)
    assert marks(sample(files), PATCH) == ["warning: mail-server"]


@pytest.mark.parametrize("own_kind", ["Mailbox", "Uplink"])
def test_an_object_that_a_flux_kustomization_of_the_build_deploys(sample, own_kind):
    steps = "resources: [own.yaml, sales/ks.yaml]\n" + aimed("kind: Mailbox, name: sales")
    files = {
        "kustomization.yaml": steps,
        "own.yaml": manifest(own_kind, "postmaster"),
        "sales/ks.yaml": flux("sales", "./sales/app"),
        "sales/app/box.yaml": manifest("Mailbox", "sales"),
    }
    made = sample(files)
    assert marks(made, PATCH) == ["warning: Mailbox"]
    assert "Move the patch to 'spec.patches' of Kustomization/sales" in message(made, PATCH)


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("value", "level"), [("a", "info"), ("c", "warning")])
def test_an_idle_patch_is_not_tried_on_the_namesake_in_another_overlay(sample, value, level):
    def site(name):
        return f"resources: [../base]\nnameSuffix: -{name}\nlabels: [{{pairs: {{site: {name}}}}}]\n"

    patch = aimed("group: batch, kind: Deployment, name: web", path="/metadata/labels/site")
    files = overlay("", "") | {
        "kustomization.yaml": "resources: [a, b]\n",
        "a/kustomization.yaml": site("a") + patch.replace("value: a", f"value: {value}"),
        "b/kustomization.yaml": site("b"),
    }
    assert marks(sample(files), PATCH) == ["warning: batch"]
    assert marks(committed(sample, files), PATCH) == [f"{level}: batch"]


def test_the_name_that_is_offered_matches_as_a_regular_expression(sample):
    files = project(aimed("kind: Policy, name: shop"), web_yaml=manifest("Policy", "${APP}"))
    made = sample(files)
    assert r"Did you mean '\$\{APP\}'?" in message(made, PATCH)
    mended(made, PATCH, "kustomization.yaml")
    assert "x: a" in made.output()
