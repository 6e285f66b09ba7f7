import json

import pytest

from kustomize_engine.analysis.validation.schemas.kinds import GroupVersionKind, Origin
from kustomize_engine.analysis.validation.schemas.provider import look_up
from tests.support.lowering import CONFIG_MAP, committed, flux, loud, reasons
from tests.support.rules.custom_resources import CRD, WIDGET, crd_with, ruled

pytestmark = pytest.mark.usefixtures("git")

BUILT = {"crds/kustomization.yaml": "resources: [a.yaml]\n"}
DEPLOYED = {"prod/web.yaml": flux("web", "./web")}


def widget(spec="size: 1, colour: red", head=WIDGET):
    return {
        "web/kustomization.yaml": "resources: [one.yaml]\n",
        "web/one.yaml": f"{head}spec: {{{spec}}}\n",
        "crds/a.yaml": CRD,
    }


@pytest.mark.parametrize("spec", ["size: 1, colour: red", "size: 1, shape: Oval", "shape: Round"])
def test_a_crd_that_nothing_builds(sample, spec):
    assert reasons(committed(sample, widget(spec))) == ["nothing here installs crds/a.yaml"]


@pytest.mark.parametrize("more", [{}, {"qa/crds.yaml": flux("crds", "./crds")}])
def test_a_crd_that_this_cluster_does_not_get(sample, more):
    made = committed(sample, widget() | BUILT | DEPLOYED | more)
    assert reasons(made) == ["nothing in this cluster installs crds/a.yaml"]


@pytest.mark.parametrize(
    "more",
    [
        BUILT,
        BUILT | DEPLOYED | {"prod/crds.yaml": flux("crds", "./crds")},
        DEPLOYED | {"prod/crds.yaml": flux("crds", "./later"), "later/a.yaml": CRD},
    ],
)
def test_a_crd_of_which_a_copy_is_installed(sample, more):
    assert loud(committed(sample, widget() | more)) == ["unknown-field"]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (widget("size: 1, shpae: Round"), "unknown-field"),
        (widget("size: 1, parts: [{id: a, shape: Round}]"), "unknown-field"),
        (widget("size: [1]"), "wrong-type"),
        (widget("size: 1", WIDGET.replace("one", "one, colour: red")), "unknown-field"),
    ],
)
def test_what_no_release_would_take(sample, files, code):
    assert loud(committed(sample, files)) == [code]


def test_a_new_object(sample):
    assert loud(sample(widget())) == ["unknown-field"]


@pytest.mark.parametrize(
    ("more", "ref", "expected"),
    [({}, "{branch: main}", []), ({}, "main", ["wrong-type"]), (BUILT, "{}", ["wrong-type"])],
)
def test_a_sketch_of_a_flux_crd_counts_only_if_it_is_built(sample, more, ref, expected):
    def of_flux(text):
        text = text.replace("example.com", "source.toolkit.fluxcd.io")
        return text.replace("Widget", "GitRepository").replace("widgets", "gitrepositories")

    fields = {name: {"type": "string"} for name in ("url", "interval", "ref")}
    files = widget(f"url: 'https://example.com/a', interval: 1h, ref: {ref}", of_flux(WIDGET))
    files["crds/a.yaml"] = of_flux(json.dumps(crd_with(ruled(fields))))
    assert loud(committed(sample, files | more)) == expected


def test_an_edit_beside_a_flux_crd_keeps_its_schema(sample):
    crd = CRD.replace("example.com", "source.toolkit.fluxcd.io").replace("Widget", "GitRepository")
    listed = "resources: [crd.yaml, map.yaml]\n"
    made = sample({"kustomization.yaml": listed, "crd.yaml": crd, "map.yaml": CONFIG_MAP})
    kind = GroupVersionKind("source.toolkit.fluxcd.io", "v1", "GitRepository")
    before = look_up(made.workspace, made.project, kind, "")
    assert before.schemas[0].origin is Origin.REPOSITORY
    made.workspace.set_buffer(made.path("map.yaml"), CONFIG_MAP + "data: {}\n")
    assert look_up(made.workspace, made.project, kind, "") is before
