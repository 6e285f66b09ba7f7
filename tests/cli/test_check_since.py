"""`check --since` reports what a change brings, and nothing that was there before."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
import yaml

from kustomize_ls.cli import main
from tests.project.projects import config, flux
from tests.support.changes import WEB
from tests.support.lowering import BROKEN, committed, rooted
from tests.support.repositories import commit_all, commit_in_process, run_git
from tests.support.rules.custom_resources import CRD, WIDGET

TYPO = "- {name: shop/wbe, newTag: v2}\n"
PROD, DEV = "prod/kustomization.yaml", "dev/kustomization.yaml"
PLAIN = "resources: [../base]\n"
BAD_WEB = WEB.replace("spec:\n  selector", "spec:\n  replicsa: 2\n  selector")
FILES = {
    "base/kustomization.yaml": "resources: [web.yaml]\n",
    "base/web.yaml": BAD_WEB,
    PROD: f"{PLAIN}images:\n{TYPO}",
    DEV: PLAIN,
}


@pytest.fixture
def since(sample, check):
    """The new errors and warnings as `file:line`, and the summary."""

    def since(edit, *words, files=FILES):
        project = sample(files).change(edit)
        code, (out, err) = check(project, "--since", "HEAD", "--format", "json", *words)
        loud = [f for f in json.loads(out) if f["severity"] in ("error", "warning")]
        assert code == bool(loud), err
        return [f"{found['path']}:{found['line']}" for found in loud], err

    return since


@pytest.mark.parametrize(
    "edit",
    [
        {PROD: "# New.\n" + FILES[PROD], "base/web.yaml": f"{config('a')}---\n{BAD_WEB}"},
        {PROD: f"images:\n  - newTag: v3\n    name: 'shop/wbe'\n{PLAIN}"},
        {PROD: FILES[PROD].replace("\n", "\r\n")},
        {PROD: FILES[PROD] + "namePrefix: p-\nnamespace: shop\n"},
        {PROD: "", "live/kustomization.yaml": "# New.\n" + FILES[PROD]},
        {
            "base/web.yaml": "",
            "base/a.yaml": BAD_WEB,
            "base/kustomization.yaml": "resources: [a.yaml]",
        },
        {
            "base/web.yaml": config("a"),
            "base/a.yaml": BAD_WEB,
            "base/kustomization.yaml": "resources: [a.yaml, web.yaml]",
        },
    ],
)
def test_an_old_finding_stays_old_wherever_it_moves(since, edit):
    new, summary = since(edit)
    assert new == [] and "Held back 2 old findings" in summary


@pytest.mark.parametrize(
    ("edit", "place"),
    [
        ({PROD: FILES[PROD] + TYPO.replace("v2", "v3")}, f"{PROD}:4"),
        ({DEV: FILES[PROD]}, f"{DEV}:3"),
        ({DEV: FILES[PROD], PROD: PLAIN}, f"{DEV}:3"),
        ({PROD: FILES[PROD].replace("wbe", "ewb")}, f"{PROD}:3"),
        (
            {"base/web.yaml": f"{BAD_WEB.replace(': web', ': www')}---\n{BAD_WEB}"},
            "base/web.yaml:6",
        ),
        ({"new/kustomization.yaml": PLAIN}, "base/web.yaml:6"),
        ({"base/web.yaml": ""}, "base/kustomization.yaml:1"),
    ],
)
def test_a_new_finding_is_reported(since, edit, place):
    assert since(edit)[0] == [place]


def test_a_finding_that_was_silenced_is_new(since):
    off = {".kustomize-ls.yaml": "severities: {unmatched-image: 'off'}\n"}
    assert since({".kustomize-ls.yaml": ""}, files=FILES | off)[0] == [f"{PROD}:3"]


def test_it_checks_only_what_the_change_reaches(since):
    summary = since({DEV: PLAIN + "namespace: dev\n", "notes/a.yaml": config("a")})[1]
    assert re.search(r"Compared with HEAD \(\w{7}\): 2 files changed", summary)
    assert "Checked 1 entry point" in summary and "in no build: notes/a.yaml" in summary
    assert "no file changed" in since({})[1]
    assert "no entry point is reached" in since({"README": "Words"})[1]


def test_a_path_narrows_it(since):
    edit = {DEV: FILES[PROD], PROD: FILES[PROD] + TYPO}
    assert since(edit, "dev")[0] == [f"{DEV}:3"]
    assert since({DEV: FILES[PROD]}, "prod")[0] == []


def test_an_entry_point_that_is_not_reached_still_shows_that_a_patch_has_its_use(since):
    files = {
        "base/kustomization.yaml": "resources: [web.yaml]\n",
        "base/web.yaml": WEB,
        "scale/kustomization.yaml": "kind: Component\npatches:\n- target: {name: web}\n"
        "  patch: '- {op: add, path: /spec/replicas, value: 2}'\n",
        ".kustomize-ls.yaml": "severities: {unmatched-patch-target: warning}\n",
        "other/a.yaml": WEB.replace(": web", ": wbe"),
        "other/kustomization.yaml": "resources: [a.yaml]\n",
        PROD: f"{PLAIN}components: [../scale]\n",
    }
    uses = {"other/kustomization.yaml": "resources: [a.yaml]\ncomponents: [../scale]\n"}
    assert since(uses, files=files)[0] == []
    assert since({PROD: PLAIN}, files=files | uses)[0] == ["scale/kustomization.yaml:3"]


def test_a_changed_crd_reaches_its_objects(since):
    files = {
        "app/kustomization.yaml": "resources: [widget.yaml]",
        "app/widget.yaml": WIDGET + "spec: {size: 1}\n",
        "crds/widget.yaml": CRD,
    }
    new = since({"crds/widget.yaml": CRD.replace("size", "width")}, files=files)[0]
    assert new and all(place.startswith("app/widget.yaml") for place in new)


def test_a_change_reaches_the_rest_of_its_cluster(since):
    files = {
        "cluster/apps.yaml": flux("apps", "./apps", "dependsOn: [{name: infra}]"),
        "cluster/infra.yaml": flux("infra", "./infra"),
        "apps/a.yaml": config("a", namespace="a"),
        "infra/b.yaml": config("b", namespace="a"),
    }
    new = since({"cluster/infra.yaml": flux("infro", "./infra")}, files=files)[0]
    assert "cluster/apps.yaml:9" in new


@pytest.mark.parametrize("form", ["text", "github", "sarif"])
def test_each_format_has_the_new_finding_and_the_summary(sample, check, form):
    project = sample(FILES).change({DEV: FILES[PROD]})
    code, (out, err) = check(project, "--since", "HEAD", "--format", form)
    assert code == 1 and DEV in out and PROD not in out and "replicsa" not in out
    assert "Held back 1 old finding" in (err if form == "github" else out)


def test_fix_leaves_old_findings_alone(sample, check):
    old = "bases: [../base]\n"
    files = FILES | {"base/web.yaml": WEB, PROD: old}
    project = sample(files).change({DEV: old, PROD: "# New.\n" + old})
    assert check(project, "--since", "HEAD", "--fix")[0] == 0
    assert (project.read(DEV), project.read(PROD)) == (PLAIN, "# New.\n" + old)


def test_a_wrong_call_is_refused(sample, check):
    code, (_, err) = check(FILES, "--since", "HEAD")
    assert code == 2 and "not in a git repository" in err
    project = sample(FILES | {"docs/a.md": "Words"}).change({})
    assert check(project, "--since", "nowhere")[0] == check(project, "--since", "")[0] == 2
    code, (out, _) = check(project, "--since", "HEAD", "docs")
    assert code == 1 and "Nothing was checked in 'docs'" in out


@pytest.fixture
def hook(monkeypatch, capsys):
    """Runs the hook's entry as pre-commit would for some files."""
    [declared] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    for name in ("GIT_INDEX_FILE", "PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"):
        monkeypatch.delenv(name, raising=False)

    def hook(project, files, **environment):
        monkeypatch.chdir(project.root)
        monkeypatch.setattr(os, "environ", {**os.environ, **environment})
        passed = [name for name in files if re.search(declared["files"], name)]
        return main([*shlex.split(declared["entry"])[1:], *passed]), capsys.readouterr().out

    return hook


def test_the_hook_passes_a_commit_with_old_findings(sample, hook):
    edit = {PROD: "# New.\n" + FILES[PROD]}
    assert hook(sample(FILES).change(edit), edit)[0] == 0
    assert hook(sample(FILES).change({}), [], GIT_INDEX_FILE=".git/index")[0] == 0


@pytest.mark.parametrize("edit", [{}, {DEV: "# New.\n" + PLAIN}])
def test_the_hook_shows_old_findings_for_all_files(sample, hook, edit):
    code, output = hook(sample(FILES).change(edit), FILES)
    assert code == 1 and "Checked 2 entry points" in output and "Compared" not in output


def test_the_hook_takes_all_of_a_first_commit_for_new(sample, hook, git):
    project = sample(FILES)
    run_git(project.root, "init", "--quiet")
    code, output = hook(project, FILES, GIT_INDEX_FILE=".git/index")
    assert code == 1 and "no commit yet" in output and "Found 1 error, 1 warning" in output


def test_the_hook_compares_the_range_that_it_is_given(sample, hook):
    project = sample(FILES).change({DEV: FILES[PROD]})
    commit_in_process(project.root)
    code, output = hook(project, [DEV], PRE_COMMIT_FROM_REF="HEAD~", PRE_COMMIT_TO_REF="HEAD")
    assert code == 1 and "Found 1 warning" in output


def test_the_summary_names_the_root_and_counts_only_what_there_is(since):
    files = {"kustomization.yaml": "resources: [web.yaml, none.yaml]\n", "web.yaml": WEB}
    _, summary = since({"kustomization.yaml": "resources: [web.yaml]\n"}, files=files)
    assert "The effect on the root is not known: the build failed then." in summary
    assert "Held back" not in summary


@pytest.mark.usefixtures("git")
def test_a_committed_mistake_is_loud_though_nothing_deploys_it_yet(sample, check):
    project = committed(sample, rooted("web") | {"apps/old/kustomization.yaml": BROKEN})
    project.write("apps/new/kustomization.yaml", "resources: [nothing.yaml]\n")
    commit_all(project.root)
    assert check(project)[0] == 0
    code, (out, _) = check(project, "--since", "HEAD~1", "--format", "json")
    found = [(one["path"], one["severity"], one["message"]) for one in json.loads(out)]
    assert found == [("apps/new/kustomization.yaml", "error", "'nothing.yaml' does not exist")]
    assert code == 1
