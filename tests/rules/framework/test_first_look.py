"""What a file is told from its neighbourhood must last, and cost the same in any project."""

import pytest

from kustomize_engine.model.options import Options
from kustomize_engine.project import lookup
from kustomize_engine.rules.framework.diagnostics import diagnostics_for
from kustomize_engine.rules.framework.first_look import IN_THE_TEXT, ON_NEW_LINES, first_look
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.workspace.files import Workspace
from tests.support.deployment import COMPONENT, DEPLOYMENT
from tests.support.repositories import commit_in_process
from tests.support.work import calls_in

WEB, OWN = "app/base/web.yaml", "app/base/kustomization.yaml"
MISSPELT = DEPLOYMENT.replace("replicas", "replicaz")
REMOVAL = "patches: [{target: {name: web}, patch: '- {op: remove, path: /spec/replicaz}'}]\n"
FLUX = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app, namespace: flux-system}
spec: {path: ./app/base, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
"""


@pytest.fixture(autouse=True)
def small_neighbourhoods(monkeypatch):
    monkeypatch.setattr(lookup, "NEAR_TREE", 3)


@pytest.fixture
def project(sample):
    def made(files, others=3):
        far = {f"far/{n}/kustomization.yaml": "resources: []\n" for n in range(others)}
        return sample({OWN: "resources: [web.yaml]\n", WEB: DEPLOYMENT, **far, **files})

    return made


def early(made, name):
    workspace, path = Workspace(), made.path(name)
    near = lookup.neighbourhood_of(workspace, path, Options(), [made.root])
    return first_look(workspace, near, path)


def final(made, name):
    workspace, path = Workspace(), made.path(name)
    return diagnostics_for(workspace, lookup.project_of(workspace, made.root, Options()), path)


def codes(found):
    return [one.code for one in found]


@pytest.mark.parametrize("code", sorted(IN_THE_TEXT | ON_NEW_LINES))
def test_each_rule_tells_at_once_what_it_tells_in_the_end(sample, code):
    made = sample(all_rules()[code].broken)
    (whole,) = (one for one in made.diagnostics() if one.code == code)
    (first,) = early(made, whole.location.path)
    assert (first.code, first.location, first.severity) == (code, whole.location, Severity.INFO)


@pytest.mark.parametrize("deployer", [{}, {"cluster/app.yaml": FLUX}])
def test_it_costs_the_same_among_many(project, deployer):
    def cost(others):
        made = project({WEB: MISSPELT, "Makefile": "all:\n", **deployer}, others)
        assert codes(early(made, WEB)) == ["unknown-field"]
        return calls_in(lambda: early(made, WEB))

    assert cost(200) <= 1.02 * cost(3)


def test_an_overlay_nearby_is_asked(project):
    made = project(
        {WEB: MISSPELT, "app/prod/kustomization.yaml": f"resources: [../base]\n{REMOVAL}"}
    )
    assert early(made, WEB) == []


def test_a_committed_line_waits_for_the_overlay_that_mends_it_from_afar(project):
    overlay = f"resources: [../../app/base]\n{REMOVAL}"
    made = project({WEB: MISSPELT, "far/0/kustomization.yaml": overlay})
    commit_in_process(made.root)
    made.write(WEB, f"# moved\n{MISSPELT}  pausedd: true\n")
    (first,), (whole,) = (
        early(made, WEB),
        (d for d in final(made, WEB) if d.code == "unknown-field"),
    )
    assert first.location == whole.location
    assert "pausedd" in first.message


def test_a_committed_mistake_in_the_text_does_not_wait(project):
    made = project({OWN: "resources: [web.yaml]\nnamePrefx: a-\n"})
    commit_in_process(made.root)
    assert codes(early(made, OWN)) == ["unknown-key"]


@pytest.mark.parametrize(
    "text",
    [
        COMPONENT + "patches: [{target: {name: web}, patch: '- {op: remove, path: /spec}'}]\n",
        "resources: [web.yaml, ../shared.yaml]\n",
        "resources: [web.yaml]\nimages: [{name: other, newTag: v2}]\n",
    ],
    ids=["component", "restrictor", "unmatched"],
)
def test_what_the_rest_could_excuse_waits(project, text):
    made = project({OWN: text, "app/shared.yaml": DEPLOYMENT.replace("web", "other")})
    assert early(made, OWN) == []


def test_a_field_waits_for_a_patch_that_the_restrictor_keeps_out(project):
    own = "resources: [web.yaml]\npatches: [{path: ../fix.yaml, target: {name: web}}]\n"
    script = "kustomize build --load-restrictor LoadRestrictionsNone app/base\n"
    fix = "- {op: remove, path: /spec/replicaz}\n"
    made = project({OWN: own, WEB: MISSPELT, "app/fix.yaml": fix, "build.sh": script})
    assert "unknown-field" not in codes(final(made, WEB))
    assert early(made, WEB) == []


def test_a_custom_kind_waits_for_its_schema(project):
    made = project({WEB: FLUX.replace("prune", "prunee")})
    assert "unknown-field" in codes(final(made, WEB))
    assert early(made, WEB) == []


def test_no_value_is_quoted(project):
    made = project({WEB: DEPLOYMENT.replace("replicas: 1", "replicas: hunter2")})
    assert codes(final(made, WEB)) == ["wrong-type"]
    assert early(made, WEB) == []


@pytest.mark.parametrize(
    "files",
    [
        {".kustomize-ls.yaml": "severities: {unknown-field: 'off'}\n"},
        {".kustomize-ls.yaml": "exclude: [app]\n"},
        {WEB: MISSPELT.replace("z: 1", "z: 1 # kustomize-ls: ignore[unknown-field]")},
    ],
)
def test_what_the_user_silenced_stays_silent(project, files):
    made = project({WEB: MISSPELT, **files})
    assert early(made, WEB) == final(made, WEB) == []


def test_nested_projects_count_as_large_and_ignored_folders_do_not(sample, monkeypatch):
    monkeypatch.setattr(lookup, "LARGE_TREE", 5)
    many = {f"inner/{n}/kustomization.yaml": "" for n in range(6)}
    nested = sample({**many, "inner/.kustomize-ls.yaml": ""})
    ignored = sample({**many, ".gitignore": "inner\n"})
    assert lookup.is_large(nested.workspace, nested.root, Options())
    assert not lookup.is_large(ignored.workspace, ignored.root, Options())
