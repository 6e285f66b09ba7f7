"""A file that appears costs its own directory. These count work, and time nothing."""

import pytest

from kustomize_engine.project.discovery import entry_points
from kustomize_engine.rules.framework.report import report_of
from kustomize_engine.workspace.memo import Memos, firewall, memoised
from tests.support.work import calls_in

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c%d, namespace: a}\n"
FLUX = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec: {path: ./apps, prune: true, interval: 1m, sourceRef: {kind: GitRepository, name: flux-system}}
"""
ARGO = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: plain}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: a}
  source: {repoURL: "https://example.com/r.git", path: plain, directory: {recurse: true}}
"""


def checked(sample, count):
    files = {"cluster/flux.yaml": FLUX, "cluster/argo.yaml": ARGO, "Makefile": "all:\n"}
    for number in range(count):
        for top in ("apps", "alone"):
            files[f"{top}/a{number}/kustomization.yaml"] = "resources: [c.yaml]\n"
            files[f"{top}/a{number}/c.yaml"] = CONFIG_MAP % number
        files[f"plain/a{number}/c.yaml"] = CONFIG_MAP % number
    made = sample(files)
    made.diagnostics()
    return made


def stale_reports(made):
    every = entry_points(made.workspace, made.project)
    assert {one.kind for one in every} == {"kustomization", "flux", "argocd"}
    return [one for one in every if not made.workspace.is_fresh(report_of, made.project, one)]


@pytest.mark.parametrize("name", ["notes.txt", "apps/a0/core", "plain/a0/main.go", "cluster/x.log"])
def test_a_file_that_is_no_yaml_costs_the_same_in_a_large_tree(sample, name):
    def cost(made):
        return calls_in(lambda: (made.write(name, ""), entry_points(made.workspace, made.project)))

    assert cost(checked(sample, 20)) <= 1.1 * cost(checked(sample, 2))


@pytest.mark.parametrize("name", ["apps/x.log", "plain/a0/x", "README.md", "run.sh", "src/a.go"])
def test_a_file_that_says_nothing_leaves_every_report(sample, name):
    made = checked(sample, 2)
    made.write(name, "text\n")
    assert stale_reports(made) == []


@pytest.mark.parametrize(("top", "kind"), [("apps", "flux"), ("plain", "argocd")])
def test_a_manifest_in_a_new_directory_reaches_its_deployer(sample, top, kind):
    made = checked(sample, 2)
    made.write(f"{top}/new/deep/c.yaml", CONFIG_MAP % 7)
    assert kind in {one.kind for one in stale_reports(made)}


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_firewall_that_another_computes_still_tells_its_own_readers(order):
    inputs, memos = {"a": 1, "b": 1}, Memos()

    def given(_, name):
        return inputs[name]

    inner = firewall(lambda memos: memos.value((given, "a")))
    outer = firewall(lambda memos: inner(memos) + memos.value((given, "b")))
    both = memoised(lambda memos: outer(memos))
    one = memoised(lambda memos: inner(memos))
    assert (both(memos), one(memos)) == (2, 1)
    for name in order:
        inputs[name] = 5
        memos.invalidate((given, name))
    assert (both(memos), one(memos)) == (10, 5)
