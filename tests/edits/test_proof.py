import os

import pytest

from kustomize_engine.edits.effects import SAME_OUTPUT, STILL_BUILDS, Effect
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import prove
from kustomize_engine.edits.text import create_file, replace
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.settings import Settings
from kustomize_engine.yaml.spans import Span

MENDS_BUILD = SAME_OUTPUT._replace(mends=True)
BASE = """
=== base/kustomization.yaml
resources: [web.yaml]
=== base/web.yaml
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: ClusterIP
=== prod/kustomization.yaml
resources: [../base]
"""
PATCH = "patches: [{patch: '{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {a: b}}'}]"
STAGING = f"=== staging/kustomization.yaml\nresources: [../base]\n{PATCH}\n"
COMPONENT = f"=== extras/tls/kustomization.yaml\nkind: Component\n{PATCH}\n"
FLUX = """=== cluster/apps.yaml
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  path: ./prod
  sourceRef: {kind: GitRepository, name: flux-system}
"""
ARGO = """=== argo/app.yaml
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  source:
    repoURL: https://example.com/me/repo.git
    path: prod
    kustomize:
"""


def edit(made, name, old, new):
    source = plain_source(made.workspace, made.path(name))
    start = source.text.index(old)
    return replace(Span(source, start, start + len(old)), new)


def proof(made, *edits, effect=SAME_OUTPUT, moves=None, project=None):
    paths = {made.path(old): made.path(new) for old, new in (moves or {}).items()}
    return prove(made.workspace, project or made.project, Plan(edits, paths), effect)


def renamed(made, **how):
    change = edit(made, "base/web.yaml", "name: web", "name: site")
    return proof(made, change, effect=STILL_BUILDS, **how)


def test_an_edit_that_changes_nothing_is_proved_and_leaves_no_trace(sample):
    made = sample(BASE)
    before = made.build("prod")
    assert proof(made, edit(made, "base/web.yaml", "ClusterIP", "'ClusterIP'")).holds
    assert made.build("prod") is before and not made.workspace.buffers


def test_the_workspace_follows_edits_after_a_trial_that_dropped_a_file(sample):
    made = sample(BASE)
    assert proof(made, edit(made, "base/kustomization.yaml", "web.yaml", "")).harm
    made.write("base/web.yaml", made.read("base/web.yaml").replace("ClusterIP", "NodePort"))
    assert "NodePort" in made.output("prod")


def test_documents_keep_their_lines_after_a_trial(sample):
    second = "---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\n=== prod"
    made = sample(BASE.replace("=== prod", second))
    places = [found.span.locate() for found in made.build("prod").resources]
    assert proof(made, edit(made, "base/web.yaml", "spec", "\n\nspec")).holds
    assert [found.span.locate() for found in made.build("prod").resources] == places


def test_a_hard_link_takes_the_edit_to_another_build(sample):
    made = sample(BASE + "=== other/kustomization.yaml\nresources: [same.yaml]\n" + PATCH)
    os.link(made.path("base/web.yaml"), made.path("other/same.yaml"))
    assert renamed(made).harm.startswith("in other,")


def test_a_hard_link_takes_the_edit_to_a_generator(sample):
    generator = "=== other/kustomization.yaml\nconfigMapGenerator: [{name: a, files: [web.txt]}]"
    made = sample(BASE + generator)
    os.link(made.path("base/web.yaml"), made.path("other/web.txt"))
    comment = edit(made, "base/web.yaml", "spec:", "spec: # why")
    assert proof(made, comment).harm.startswith("in other,")


def test_a_new_file_is_gathered_from_a_directory_without_a_kustomization(sample):
    made = sample(BASE + "=== .git/HEAD\n=== bare/a.txt\n" + FLUX.replace("prod", "bare"))
    assert "cluster:apps" in proof(made, create_file(made.path("bare/b.yaml"), "a: b\n")).harm


def test_a_change_is_named_without_its_value(sample):
    made = sample(BASE)
    change = edit(made, "base/web.yaml", "ClusterIP", "NodePort")
    said = "in prod, 'spec.type' of Service/web would change"
    assert proof(made, change).harm == said
    assert proof(made, change, effect=STILL_BUILDS) == ("", "", said)
    assert proof(made, change, effect=Effect(lambda old, new: "no")).harm == "in prod, no"


def test_a_change_that_the_overlay_hides_is_seen_in_the_base(sample):
    made = sample(BASE + PATCH.replace("a: b", "type: Other"))
    assert "in base" in proof(made, edit(made, "base/web.yaml", "ClusterIP", "NodePort")).harm


@pytest.mark.parametrize(
    "more, settings, label",
    [
        (STAGING, Settings(exclude=("staging/",)), "staging"),
        (STAGING + "=== .gitignore\nstaging/", Settings(), "staging"),
        (COMPONENT, Settings(), "base with the component extras/tls"),
        (FLUX + "  " + PATCH, Settings(), "cluster:apps"),
        (ARGO + "      " + PATCH, Settings(), "argo:shop"),
    ],
    ids=["excluded", "ignored", "unlisted component", "flux", "argo"],
)
def test_every_user_is_built(sample, more, settings, label):
    made = sample(BASE + "=== .git/HEAD\n" + more, settings=settings)
    assert renamed(made).harm.startswith(f"in {label}, the build would fail (patch-without-target")


def test_an_overlay_beside_the_opened_folder_is_built(sample):
    made = sample(BASE + STAGING + "=== .git/HEAD\n")
    assert "in ../staging," in renamed(made, project=Project(made.path("base"))).harm


@pytest.mark.parametrize(
    "more, words",
    [
        ("helmCharts: [{name: db}]", "a part of prod is left out (not-evaluated at prod/kus"),
        ("components: ['https://example.com/a/b//c']", "left out (not-fetched"),
        ("secretGenerator: [{name: s, envs: [.env]}]", "prod does not build (missing-file"),
        ("=== x/kustomization.yaml\nresources: [../base/web.yaml]", "x does not build (file-out"),
        ("=== x/kustomization.yaml\nresources: [../base\n", "x/kustomization.yaml is not valid"),
    ],
)
def test_a_gap_in_any_user_leaves_a_doubt(sample, more, words):
    made = sample(BASE + more)
    found = proof(made, edit(made, "base/web.yaml", "ClusterIP", "'ClusterIP'"))
    assert not found.harm and words in found.doubt


def test_a_failing_directory_that_does_not_use_the_file_is_no_obstacle(sample):
    made = sample(BASE + "=== kustomization.yaml\nresources: [gone.yaml]")
    assert proof(made, edit(made, "base/web.yaml", "ClusterIP", "'ClusterIP'")).holds


def test_an_unlisted_component_needs_objects_to_show_its_effect(sample):
    for base, holds in ((BASE, True), ("", False)):
        made = sample(base + COMPONENT)
        found = proof(made, edit(made, "extras/tls/kustomization.yaml", "a: b", "a:  b"))
        assert found.holds == holds and (holds or "nothing lists" in found.doubt)
    made = sample(BASE + COMPONENT)
    assert proof(made, edit(made, "extras/tls/kustomization.yaml", "a: b", "a: c")).harm


def test_a_build_that_succeeds_for_nobody_may_be_mended(sample):
    made = sample(BASE + "namePrefix: 1\nnameSuffix: 2\nhelmCharts: [{name: db}]")
    quoted = edit(made, "prod/kustomization.yaml", "1", "'1'")
    assert proof(made, quoted, effect=MENDS_BUILD).holds
    assert not proof(made, quoted).holds
    other = edit(made, "prod/kustomization.yaml", "db", "cache")
    assert not proof(made, other, effect=MENDS_BUILD).holds


def test_a_build_that_other_flags_allow_is_not_mended(sample):
    made = sample(BASE + "=== x/kustomization.yaml\nresources: [../base/web.yaml]")
    change = edit(made, "x/kustomization.yaml", "/web.yaml", "")
    assert not proof(made, change, effect=MENDS_BUILD).holds


def test_moves_are_tried_without_touching_the_disk(sample):
    made = sample(BASE)
    before = made.output("prod")
    assert "missing-file" in proof(made, moves={"base": "apps/web"}).harm
    follow = edit(made, "prod/kustomization.yaml", "../base", "../apps/web")
    assert proof(made, follow, moves={"base": "apps/web"}).holds
    follow = edit(made, "base/kustomization.yaml", "web.yaml", "a/b.yaml")
    assert proof(made, follow, moves={"base/web.yaml": "base/a/b.yaml"}).holds
    assert made.output("prod") == before and sorted(os.listdir(made.root)) == ["base", "prod"]


def test_a_deployment_must_follow_a_move(sample):
    made = sample(BASE + "=== .git/HEAD\n" + FLUX)
    assert proof(made, moves={"prod": "live"}).harm
    assert proof(
        made, edit(made, "cluster/apps.yaml", "prod", "live"), moves={"prod": "live"}
    ).holds


def test_a_relative_link_leads_elsewhere_once_moved(sample):
    made = sample(BASE.replace("[../base]", "[shared]"))
    os.symlink("../base", made.path("prod/shared"))
    assert proof(made, moves={"prod": "live"}).holds
    assert proof(made, moves={"prod": "envs/live"}).harm


def test_a_new_file_may_lie_in_a_new_directory(sample):
    made = sample(BASE)
    middle = create_file(made.path("envs/all/kustomization.yaml"), "resources: [../../base]\n")
    assert proof(made, middle, edit(made, "prod/kustomization.yaml", "base", "envs/all")).holds


def test_edits_that_cannot_be_made_are_refused(sample):
    made = sample(BASE)
    change = edit(made, "base/web.yaml", "ClusterIP", "x")
    assert "overlap" in proof(made, change, change).harm
    assert "exists already" in proof(made, create_file(made.path("base/web.yaml"), "")).harm
    assert "not in this project" in proof(made, create_file(made.path("../x.yaml"), "")).harm
