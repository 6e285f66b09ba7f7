"""Warnings about an outcome that somebody could want."""

import pytest

from kustomize_engine.rules.framework.registry import all_rules
from tests.support.lowering import CONFIG_MAP, committed, flux, loud, reasons
from tests.support.rules.clusters import service

pytestmark = pytest.mark.usefixtures("git")

# The examples of these show a form that stays loud, or that is no warning.
OTHER_FORM = {
    *("forced-namespace", "forced-selector", "invalid-kustomization", "list-replaced"),
    *("missing-merge-key", "unknown-target-port", "unmatched-replacement-target", "unused-var"),
}
EXCUSED = {code: rule for code, rule in all_rules().items() if rule.excuse}


@pytest.mark.parametrize("code", EXCUSED)
def test_the_examples(sample, code):
    rule = EXCUSED[code]
    before = loud(sample(rule.broken))
    project = committed(sample, rule.broken)
    if code in OTHER_FORM:
        assert loud(project) == before
    else:
        assert code in before
        assert code not in loud(project)
        (found, *_) = (one for one in project.diagnostics() if one.code == code)
        assert found.message.endswith(rule.excuse)
        assert found.if_new[0].value == "warning"


def pod(spec):
    return f"apiVersion: v1\nkind: Pod\nmetadata: {{name: web}}\nspec: {{{spec}}}\n"


RUNS = "containers: [{name: web, image: 'web:1'%s}], "
TOLERANT = pod(RUNS % "" + "tolerations: [{key: a}, {key: b}]")
SHOP = {
    "kustomization.yaml": "resources: [prod, other.yaml]\n",
    "other.yaml": CONFIG_MAP,
    "base/kustomization.yaml": "resources: [web.yaml]\n",
    "base/web.yaml": TOLERANT,
    "prod/kustomization.yaml": "resources: [../base]\npatches: [{path: patch.yaml}]\n",
    "prod/patch.yaml": pod("tolerations: [{key: c}]"),
}


def test_an_edit_of_something_else_in_the_build_does_not_matter(sample):
    project = committed(sample, SHOP)
    project.write("other.yaml", CONFIG_MAP + "data: {a: b}\n")
    assert reasons(project) == [EXCUSED["list-replaced"].excuse]


def test_a_base_gains_an_item_that_an_old_patch_drops(sample):
    base = TOLERANT.replace("{key: b}", "\n        {key: b}")
    project = committed(sample, SHOP | {"base/web.yaml": base})
    assert loud(project) == []
    project.write("base/web.yaml", base.replace("{key: b}", "{key: b}, {key: d}"))
    assert loud(project) == ["list-replaced"]


def test_an_old_component_meets_an_old_base(sample):
    component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
    files = {
        "kustomization.yaml": "resources: [web.yaml]\n",
        "web.yaml": TOLERANT,
        "spot/kustomization.yaml": component + "patches: [{path: patch.yaml}]\n",
        "spot/patch.yaml": SHOP["prod/patch.yaml"],
    }
    project = committed(sample, files)
    project.write("kustomization.yaml", "resources: [web.yaml]\ncomponents: [spot]\n")
    assert loud(project) == ["list-replaced"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_prefix_makes_an_old_host_name_stale(sample, is_committed):
    prefixed = "resources: [base]\nnamePrefix: qa-\n"
    files = {
        "kustomization.yaml": prefixed if is_committed else "resources: [base]\n",
        "base/kustomization.yaml": "resources: [web.yaml, map.yaml]\n",
        "base/web.yaml": service(),
        "base/map.yaml": CONFIG_MAP + "data: {URL: 'http://web/v1'}\n",
    }
    project = committed(sample, files)
    project.write("kustomization.yaml", prefixed)
    assert loud(project) == ([] if is_committed else ["stale-service-host"])


def test_a_line_that_was_just_removed(sample):
    path = "apps/web/kustomization.yaml"
    empty = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"
    files = {"cluster/web.yaml": flux("web"), "apps/web/map.yaml": CONFIG_MAP}
    assert loud(committed(sample, files | {path: empty})) == []
    project = committed(sample, files | {path: empty + "- map.yaml\n"})
    project.write(path, empty)
    assert loud(project) == ["invalid-kustomization"]


@pytest.mark.parametrize(
    ("operation", "expected"),
    [("tolerations, value: [{key: c}]", []), ("volumes, value: [{name: b}]", ["add-overwrites"])],
)
def test_a_list_that_is_built_up_stays_loud(sample, operation, expected):
    patch = f"- {{op: add, path: /spec/{operation}}}"
    files = {
        "kustomization.yaml": "resources: [web.yaml]\n"
        f"patches: [{{target: {{name: web}}, patch: '{patch}'}}]\n",
        "web.yaml": pod(RUNS % "" + "tolerations: [{key: a}], volumes: [{name: a}]"),
    }
    assert loud(committed(sample, files)) == expected


def test_a_probe_without_its_port_stays_loud(sample):
    pods = pod(RUNS % ", livenessProbe: {httpGet: {port: health}}")
    files = {"kustomization.yaml": "resources: [web.yaml]\n", "web.yaml": pods}
    assert loud(committed(sample, files)) == ["unknown-target-port"]


def test_a_name_like_the_entry_that_a_fix_would_add_is_no_typo(sample):
    files = {
        "apps/kustomization.yaml": "resources:\n  - web/ks.yaml\n",
        "apps/web/ks.yaml": flux("web", "./maps"),
        "apps/viewer/ks.yaml": flux("viewers", "./maps"),
        "maps/map.yaml": CONFIG_MAP,
    }
    assert loud(sample(files)) == ["unlisted-flux-kustomization"]
    assert reasons(committed(sample, files)) == ["it may have been left out on purpose"]
