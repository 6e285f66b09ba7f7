"""Findings about the change come while typing, and follow git."""

import contextlib
import gc
import itertools
import os
import weakref

from lsprotocol import types

from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.revisions.revision import Revision
from kustomize_ls.lsp.changes import LiveChanges
from kustomize_ls.lsp.engine_thread import Interrupted
from tests.support.changes import OVERLAID, WEB
from tests.support.repositories import commit_all, commit_in_process, run_git

FILE, PROD = "base/web.yaml", "prod/kustomization.yaml"
RELABELLED = WEB.replace("app: web", "app: www")
REFUSED = "refused-update"


def choose(editor, revision):
    params = types.DidChangeConfigurationParams({"kustomize-ls": {"changesSince": revision}})
    editor.client.workspace_did_change_configuration(params)


async def test_a_label_in_an_overlay_is_marked_with_no_program(editor, sample, monkeypatch):
    project = sample(OVERLAID)
    commit_in_process(project.root)
    monkeypatch.setenv("PATH", os.devnull)
    user = await editor(project)
    user.open(PROD)
    labelled = OVERLAID[PROD] + "commonLabels:\n  team: a\n"
    user.type(PROD, labelled)
    [found] = await user.marked(PROD, REFUSED)
    assert found.range.start.line == 4

    # It does not blink while other lines are typed.
    published = user.client.diagnostics[user.uri(PROD)]
    user.type(PROD, "# New.\n" + labelled)
    await user.until(lambda: user.client.diagnostics[user.uri(PROD)] is not published)
    [found] = [d for d in user.client.diagnostics[user.uri(PROD)] if d.code == REFUSED]
    assert found.range.start.line == 5

    context = types.CodeActionContext(diagnostics=[])
    params = types.CodeActionParams(user.document(PROD), found.range, context)
    actions = await user.client.text_document_code_action_async(params)
    assert f"Ignore {REFUSED} here" in [action.title for action in actions]
    user.type(PROD, OVERLAID[PROD])
    await user.marked(PROD)


async def test_it_follows_commits_checkouts_and_the_setting(editor, sample, git):
    project = sample(OVERLAID)
    run_git(project.root, "init", "--quiet", "--initial-branch=main")
    commit_all(project.root)
    run_git(project.root, "checkout", "--quiet", "-b", "topic")
    project.write(FILE, RELABELLED)
    commit_all(project.root)
    user = await editor(project)
    await user.marked(FILE, REFUSED)  # Committed, but not yet on the default branch.
    choose(user, "off")
    await user.marked(FILE)
    choose(user, "")
    await user.marked(FILE, REFUSED)
    run_git(project.root, "branch", "--force", "main")
    await user.marked(FILE)
    run_git(project.root, "checkout", "--quiet", "main")
    project.write(FILE, WEB)
    await user.marked(FILE, REFUSED)
    commit_all(project.root)
    await user.marked(FILE)
    choose(user, "topic")
    await user.marked(FILE, REFUSED)
    choose(user, "nowhere")
    await user.marked(FILE)
    [said] = await user.until(lambda: user.client.messages)
    assert "changesSince" in said.message and "'nowhere' is not a commit" in said.message


async def test_an_ignored_file_that_appears_counts_for_the_revision_too(editor, sample):
    generator = "secretGenerator: [{name: s, envs: [local.env]}]\n"
    project = sample(OVERLAID | {".gitignore": "*.env\n", PROD: OVERLAID[PROD] + generator})
    commit_in_process(project.root)
    user = await editor(project)
    user.open(FILE, RELABELLED)
    await user.marked(FILE, REFUSED)
    project.write("prod/local.env", "A=b\n")
    user.type(FILE, WEB)
    await user.marked(FILE)
    user.type(FILE, RELABELLED)
    await user.marked(FILE, REFUSED)


def test_the_old_side_keeps_its_lines_when_a_kustomization_that_it_shares_is_edited(sample):
    files = {"a/kustomization.yaml": "resources: [web.yaml]\n", "a/web.yaml": WEB}
    name = "a/kustomization.yaml"
    files[name] += "commonLabels: {team: a}\nnamespace: shop\n"
    project = sample(files).change({})
    workspace, live = project.workspace, LiveChanges(project.workspace)

    def marks_after(text):
        workspace.set_buffer(project.path(name), text)
        project.build("a")
        live.update({project.project: set(entry_points(workspace, project.project))}, "")
        return [(d.code, d.location.start.line) for _, d in live.findings_in(project.path(name))]

    assert marks_after(None) == []
    moved = "# one\n# two\n" + files[name]
    assert marks_after(moved) == []
    assert marks_after(moved.replace("team: a", "team: b")) == [(REFUSED, 3)]
    assert not any(past.is_overtaken for past in live._revisions.values())


def test_the_old_side_is_built_in_gaps_and_let_go_after_a_commit(sample):
    project = sample(OVERLAID).change({FILE: RELABELLED})
    workspace, live = project.workspace, LiveChanges(project.workspace)
    in_view = {project.project: set(entry_points(workspace, project.project))}
    steps = itertools.count(1)

    def checkpoint():
        if next(steps) % 40 == 0:
            raise Interrupted

    workspace.checkpoint, interruptions = checkpoint, 0
    while not list(live.findings_in(project.path(FILE))):
        assert (interruptions := interruptions + 1) < 100
        with contextlib.suppress(Interrupted):
            live.update(in_view, "")
    workspace.checkpoint = lambda: None
    assert interruptions > 2
    assert [found.code for _, found in live.findings_in(project.path(FILE))] == [REFUSED]

    def revisions():
        return {
            part
            for key, _ in workspace.fresh_values()
            for part in key
            if isinstance(part, Revision)
        }

    [old] = map(weakref.ref, revisions())
    commit_in_process(project.root)
    list(workspace.poll())
    assert live.update(in_view, "") == {project.path(FILE)}
    assert not list(live.findings_in(project.path(FILE)))
    gc.collect()
    assert old() is None
