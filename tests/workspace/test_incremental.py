"""After any edits, saves, creations, deletions and interruptions, the result equals a cold one.

Set KUSTOMIZE_LS_INCREMENTAL_STEPS for a long run.
"""

import itertools
import os
import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from kustomize_engine.edits.trial import trial
from kustomize_engine.evaluate.output import stream_of
from kustomize_engine.ide.hover.popup import hover_at
from kustomize_engine.ide.navigation import definition, references
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.rules.framework.diagnostics import diagnostics_of
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.workspace import blocks, tracked
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.yaml.nodes import walk
from kustomize_engine.yaml.spans import Position
from kustomize_ls.lsp.engine_thread import Interrupted
from tests.support.estate import estate
from tests.support.projects import split_files

STEPS = int(os.environ.get("KUSTOMIZE_LS_INCREMENTAL_STEPS", "30"))


@pytest.fixture(autouse=True)
def short_lists_are_tracked_too(monkeypatch):
    monkeypatch.setattr(tracked, "_FEW", 0)
    monkeypatch.setattr(blocks, "SIZE", 3)


def files_under(root):
    paths = (path for path in root.rglob("*") if path.is_file())
    return {str(path.relative_to(root)): path.read_text() for path in sorted(paths)}


# Each project comes with another version of its files, to edit towards.
PROJECTS = {
    f"case-{case.name}": (files_under(case / "broken"), files_under(case / "fixed"))
    for case in sorted((Path(__file__).parents[1] / "cases").iterdir())
} | {
    code: (split_files(rule.broken)[0], split_files(rule.mended)[0])
    for code, rule in all_rules().items()
    if not rule.before
}


def provenance(build):
    """Where each value is written, by which step, over what, and whether it is secret."""

    def writes(node):
        while node:
            step = node.write and node.write.step
            yield node.span.locate(), node.span.text, step and (step.kind, step.span.locate())
            node = node.write and node.write.replaced

    nodes = (node for resource in build.resources for _, node in walk(resource.node))
    return [(*writes(node), build.secrets.reveals(node)) for node in nodes]


def outcome(workspace, project):
    roots = entry_points(workspace, project)
    builds = [build_of(workspace, root) for root in roots]
    found = [
        (
            (d.code, d.severity, d.location, d.message_in(project)),
            [(span.locate(), text) for span, text in d.related],
            d.fix and list(d.fix.edits()),
        )
        for d in diagnostics_of(workspace, project, roots)
    ]
    printed = [None if b.problems else stream_of(b.resources) for b in builds]
    return roots, printed, found, list(map(provenance, builds))


def edited(chance, text, versions):
    """Mostly a small change to a whole version, so that the project often still builds."""
    text = chance.choice([text, *versions, *versions])
    lines = text.splitlines(keepends=True) or [""]
    at = chance.randrange(len(lines))
    line = lines[at]
    retyped = re.sub(r"\w(?=\W*$)", chance.choice("xyz"), line)
    middles = [line, retyped, retyped, "", line * 2, f"# note\n{line}", f"---\n{line}"]
    middles += [f"\n\n{line}", f"half\n{line}", line.replace(": ", ":  ", 1)]
    if chance.random() < 0.1:
        lines[at - 1], middles = line, [lines[at - 1]]
    return "".join([*lines[:at], chance.choice(middles), *lines[at + 1 :]])


def change(chance, sample, name, versions):
    workspace, path = sample.workspace, sample.path(name)
    now = content(workspace, path)
    text = edited(chance, now if isinstance(now, str) else "", versions)
    action = chance.choice(["type"] * 9 + ["write", "save", "close"] * 2 + ["delete", "rmtree"])
    if action == "type" and os.path.isdir(os.path.dirname(path)):
        workspace.set_buffer(path, text)
    elif action in ("write", "save"):
        sample.write(name, workspace.buffers.get(path, text) if action == "save" else text)
    elif action == "close":
        workspace.set_buffer(path, None)
    elif action == "delete" and os.path.exists(path):
        os.remove(path)
        workspace.refresh(path)
    elif action == "rmtree" and os.path.dirname(name):
        shutil.rmtree(os.path.dirname(path), ignore_errors=True)
        list(workspace.poll())


def interrupt(sample, after):
    calls = itertools.count()

    def checkpoint():
        if next(calls) >= after:
            raise Interrupted

    sample.workspace.checkpoint = checkpoint
    with suppress(Interrupted):
        outcome(sample.workspace, sample.project)
    sample.workspace.checkpoint = lambda: None


@pytest.mark.parametrize("name", PROJECTS)
def test_the_incremental_result_equals_a_cold_one(sample, name):
    sides, chance = PROJECTS[name], random.Random(name)
    project = sample(sides[0])
    for _ in range(STEPS):
        file = chance.choice(sorted({*sides[0], *sides[1]}))
        change(chance, project, file, [side[file] for side in sides if file in side])
        if chance.random() < 0.3:
            interrupt(project, chance.randrange(40))
        if chance.random() < 0.2:
            path = project.path(file)
            moves = chance.choice([{}, {path: project.path("moved/away.yaml")}])
            with trial(project.workspace, {path: "# note\n" + sides[0].get(file, "")}, moves):
                interrupt(project, chance.randrange(200))
        if chance.random() < 0.2:
            project.workspace.release_stale()
            continue
        assert outcome(project.workspace, project.project) == cold_outcome(project)


def cold_outcome(project):
    cold = Workspace()
    cold.buffers.update(project.workspace.buffers)
    return outcome(cold, project.project)


@pytest.mark.parametrize("name", [name for name in PROJECTS if name != "limit-exceeded"])
def test_findings_and_fixes_follow_text_that_moves(sample, name):
    files = PROJECTS[name][0]
    project = sample(files)
    outcome(project.workspace, project.project)
    for file in (file for file in files if file.endswith("kustomization.yaml")):
        project.workspace.set_buffer(project.path(file), f"# moved\n\n{files[file]}")
    assert outcome(project.workspace, project.project) == cold_outcome(project)


def test_typing_in_a_large_overlay_equals_a_cold_start(sample):
    files, chance = estate(14), random.Random(0)
    project = sample(files)
    typed_in = ["top/kustomization.yaml"] * 4 + ["app1/kustomization.yaml"]
    typed_in += [f"app{number}/app.yaml" for number in (1, 2, 13)]
    for _ in range(STEPS // 2):
        file = chance.choice(typed_in)
        text = content(project.workspace, project.path(file))
        project.workspace.set_buffer(project.path(file), edited(chance, text, [files[file]]))
        if chance.random() < 0.3:
            interrupt(project, chance.randrange(chance.choice([40, 400])))
        assert outcome(project.workspace, project.project) == cold_outcome(project)


def test_a_first_check_that_is_interrupted_again_and_again_equals_a_cold_start(sample):
    files, chance = estate(30), random.Random(0)
    project, name = sample(files), "app1/app.yaml"
    for after in range(0, 900, 15):
        text = content(project.workspace, project.path(name))
        project.workspace.set_buffer(project.path(name), edited(chance, text, [files[name]]))
        interrupt(project, after)
    assert outcome(project.workspace, project.project) == cold_outcome(project)


def test_an_editors_answers_follow_text_that_moves(sample):
    files = estate(3)
    project, name = sample(files), "top/kustomization.yaml"
    path = project.path(name)

    def answers(workspace):
        given = workspace, project.project, path
        for number, line in enumerate(content(workspace, path).splitlines()):
            at = Position(number, max(len(line) - 2, 0))
            yield hover_at(*given, at, str), definition(*given, at)
            yield references(*given, at, declaration=True)

    list(answers(project.workspace))
    for old, new in [("resources:", "# moved\nresources:"), ("patches:", "\npatches:  # too")]:
        project.workspace.set_buffer(path, content(project.workspace, path).replace(old, new))
        project.build("top")
    cold = Workspace()
    cold.buffers.update(project.workspace.buffers)
    found = list(answers(project.workspace))
    assert found == list(answers(cold))
    assert "p-app1" in str(found)
    assert "horse" not in str(found)


def test_an_edit_that_moves_the_nodes_of_a_revision_overtakes_it(sample):
    files, name = estate(3), "top/kustomization.yaml"
    project = sample(files).change({})
    [root] = entry_points(project.workspace, project.project)
    built, past = project.build("top"), project.past
    assert built is build_of(past, root)
    before = provenance(built)
    assert not past.is_overtaken
    project.workspace.set_buffer(project.path(name), f"# moved\n{files[name]}")
    assert project.build("top").resources == built.resources
    assert provenance(project.build("top")) != before
    assert past.is_overtaken
    anew = Revision(project.workspace, past.commit, past.name)
    assert provenance(build_of(anew, root)) == before


def test_a_reference_is_judged_again_when_its_object_moves_out_of_a_base(sample):
    """No object changes, only which kustomization has the Pod."""
    account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: wiki, namespace: docs}\n"
    pod = account.replace("ServiceAccount", "Pod") + "spec: {serviceAccountName: wiki}\n"
    renaming = """\
patches:
  - target: {kind: ServiceAccount}
    patch: '- {op: replace, path: /metadata/name, value: trial}'
"""
    project = sample(
        {
            "kustomization.yaml": "resources: [own.yaml, trial]\n",
            "own.yaml": account,
            "trial/kustomization.yaml": "resources: [../pod, account.yaml]\n" + renaming,
            "trial/account.yaml": account,
            "pod/kustomization.yaml": "resources: [pod.yaml]\n",
            "pod/pod.yaml": pod,
        }
    )

    def codes():
        return {found.code for found in project.diagnostics()}

    assert "reference-crosses-scope" not in codes()
    for name, old, new in [("", "trial", "pod, trial"), ("trial/", "../pod, ", "")]:
        name += "kustomization.yaml"
        project.workspace.set_buffer(project.path(name), project.read(name).replace(old, new))
    assert outcome(project.workspace, project.project) == cold_outcome(project)
    assert "reference-crosses-scope" in codes()
