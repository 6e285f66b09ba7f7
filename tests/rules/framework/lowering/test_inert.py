"""Text that is meant for another program, or that nothing reads, is an info once committed."""

import pytest

from tests.support.lowering import CONFIG_MAP, committed, loud, reasons
from tests.support.rules.patches import A, custom

SERVICE = (
    "apiVersion: v1\nkind: Service\nmetadata: {name: db, namespace: shop}\n"
    "spec: {ports: [{port: 80}]}\n"
)
GATEWAY = (
    "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\n"
    "metadata: {name: edge, namespace: shop}\n"
    "spec: {gatewayClassName: a, listeners: [{name: http, port: 80, protocol: HTTP}]}\n"
)
RELEASE = (
    "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
    "metadata: {name: web, namespace: shop}\n"
    "spec: {interval: 1h, chartRef: {kind: OCIRepository, name: chart}, values: %s}\n"
)
APPLICATION = (
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\n"
    "metadata: {name: web, namespace: argocd}\nspec:\n  project: default\n"
    "  destination: {name: in-cluster, namespace: shop}\n"
    "  source: {repoURL: 'https://example.com', chart: web, targetRevision: 1.0.0,"
    " helm: {valuesObject: %s}}\n"
)
LISTENER = "parentRefs: [{name: edge, namespace: shop, sectionName: gopher}]"
HOST = "http://db.attic.svc.cluster.local"
DELETE = "[{name: A, $patch: delete}]"


def listing(*objects, more=""):
    return {
        "kustomization.yaml": "resources: [all.yaml]\n" + more,
        "all.yaml": "---\n".join(objects),
    }


def check(sample, files, code, reason):
    assert loud(sample(files)) == [code]
    made = committed(sample, files)
    if reason:
        assert [reason in each for each in reasons(made)] == [True]
    else:
        assert loud(made) == [code]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("size: 1", f"pods: [{{env: {DELETE}}}]", "an operator may obey it"),
        (f"pods: [{{}}, {{env: [{A}]}}]", f"pods: [{{env: {DELETE}}}]", None),
        (f"env: [{A}]", f"env: {DELETE}", None),
    ],
)
def test_a_delete_that_came_with_its_list(sample, old, new, reason):
    check(sample, custom(old, new), "leftover-directive", reason)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ("{route: {enabled: false, main: {%s}}}", "enabled: false"),
        ("{route: {enabled: true, %s}, other: {enabled: false}}", None),
    ],
)
@pytest.mark.parametrize(
    ("holder", "reference", "more", "code"),
    [
        (RELEASE, LISTENER, "", "unknown-service-port"),
        (APPLICATION, LISTENER, "", "unknown-service-port"),
        (
            RELEASE,
            "backendRefs: [{kind: Service, name: db}]",
            "namePrefix: a-\n",
            "stale-reference",
        ),
    ],
)
def test_a_reference_in_disabled_values(sample, holder, reference, more, code, values, reason):
    check(sample, listing(SERVICE, GATEWAY, holder % (values % reference), more=more), code, reason)


def test_a_chart_reads_the_host_of_a_database_that_it_does_not_install(sample):
    release = RELEASE % f"{{postgresql: {{enabled: false, url: '{HOST}'}}}}"
    check(sample, listing(SERVICE, release), "dangling-reference", None)


def test_a_script_calls_the_host_in_it(sample):
    script = CONFIG_MAP.replace("web", "web, namespace: shop") + f"data: {{a.py: 'get({HOST})'}}\n"
    check(sample, listing(SERVICE, script), "dangling-reference", None)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [("../base/cache/", "commented out"), ("cache.yaml", "commented out"), ("../base/mail", None)],
)
def test_a_target_named_as_an_entry_that_is_commented_out(sample, entry, reason):
    target, patch = "{kind: HelmRelease, name: cache}", "- {op: add, path: /spec/a, value: b}"
    more = f"# - {entry}\npatches: [{{target: {target}, patch: '{patch}'}}]\n"
    check(sample, listing(CONFIG_MAP, more=more), "unmatched-patch-target", reason)
