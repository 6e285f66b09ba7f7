import os
import shutil
from pathlib import Path

import pytest
from lsprotocol import types

LAYERED = """
    === base/kustomization.yaml
    resources: [config.yaml]
    === base/config.yaml
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data: {mode: dev}
    === prod/kustomization.yaml
    resources: [../base]
    patches:
      - patch: |
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: app}
          data: {mode: prod}
    === ci/pipeline.yaml
    steps: [unclosed
"""
MISSING = "resources: [absent.yaml]\n"


def columns(diagnostic):
    start, end = diagnostic.range.start, diagnostic.range.end
    return start.line, start.character, end.character


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim"])
async def test_an_unsaved_edit_in_a_base_marks_the_closed_overlay(editor, profile):
    session = await editor(LAYERED, profile=profile)
    session.open("base/config.yaml")
    session.type("base/config.yaml", "web", (3, 8), (3, 11))
    [found] = await session.marked("prod/kustomization.yaml", "patch-without-target")
    assert columns(found) == (5, 23, 26)
    session.type("base/config.yaml", "app", (3, 8), (3, 11))
    await session.marked("prod/kustomization.yaml")


async def test_closing_a_file_uncovers_the_disk(editor):
    session = await editor(LAYERED)
    session.open("base/kustomization.yaml", MISSING)
    await session.marked("base/kustomization.yaml", "missing-file")
    session.close("base/kustomization.yaml")
    await session.marked("base/kustomization.yaml")


async def test_unrelated_yaml_gets_no_diagnostics(editor):
    session = await editor(LAYERED)
    session.open("ci/pipeline.yaml")
    await session.marked("ci/pipeline.yaml")
    assert list(session.client.diagnostics[session.uri("ci/pipeline.yaml")]) == []


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
async def test_columns_are_in_the_clients_units_inside_inline_patches(editor, encoding, width):
    def adjust(params):
        params.capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])

    session = await editor(LAYERED.replace("{name: app}", "{é😀: x, name: app}"), adjust=adjust)
    session.open("prod/kustomization.yaml")
    start = 28 + width
    session.type("prod/kustomization.yaml", "web", (5, start), (5, start + 3))
    [found] = await session.marked("prod/kustomization.yaml", "patch-without-target")
    assert columns(found) == (5, start, start + 3)


async def test_only_lsp_line_ends_count_as_lines(editor):
    session = await editor("=== kustomization.yaml\nresources: []")
    session.open("kustomization.yaml", 'namePrefix: "a\u2028b\x85c"\r\nresources: []\r\n')
    session.type("kustomization.yaml", "absent.yaml", (1, 12))
    [found] = await session.marked("kustomization.yaml", "missing-file")
    assert columns(found) == (1, 12, 23)


async def test_changes_on_disk_are_noticed_without_a_watcher(editor):
    def adjust(params):
        params.capabilities.workspace.did_change_watched_files = None

    session = await editor(f"=== app/kustomization.yaml\n{MISSING}", adjust=adjust)
    await session.marked("app/kustomization.yaml", "missing-file")
    session.project.write("app/absent.yaml", "")
    await session.marked("app/kustomization.yaml")
    session.project.write("new/deep/kustomization.yaml", MISSING)
    await session.marked("new/deep/kustomization.yaml", "missing-file")
    shutil.rmtree(session.project.path("new"))
    await session.marked("new/deep/kustomization.yaml")


async def test_a_checkout_that_changes_hundreds_of_files_is_absorbed(editor):
    names = [f"app{number}/kustomization.yaml" for number in range(300)]
    session = await editor(dict.fromkeys(names, "resources: []\n"))
    session.open(names[0])
    await session.marked(names[0])
    for name in names[1:]:
        session.project.write(name, MISSING)
    events = [types.FileEvent(session.uri(name), types.FileChangeType.Changed) for name in names]
    session.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))
    for name in names[1:]:
        await session.marked(name, "missing-file")


async def test_diagnostics_belong_to_the_version_that_they_name(editor):
    session = await editor("=== kustomization.yaml\nresources: []")
    published = []
    session.client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = published.append
    session.open("kustomization.yaml")
    for version in range(1, 51):
        session.type("kustomization.yaml", f"resources: [file{version}]\n")
    await session.until(lambda: published and published[-1].version == 50)
    for params in published:
        assert all(f"'file{params.version}'" in found.message for found in params.diagnostics)


async def test_a_second_folder_can_use_a_base_of_the_first(editor, sample):
    project = sample(LAYERED)
    base, prod = (Path(project.path(name)).as_uri() for name in ("base", "prod"))

    def adjust(params):
        params.workspace_folders = [types.WorkspaceFolder(uri=base, name="base")]

    session = await editor(project, adjust=adjust)
    session.open("base/config.yaml", project.read("base/config.yaml").replace("app", "web"))
    folders = [types.WorkspaceFolder(uri=prod, name="prod")]
    for added, removed, codes in ((folders, [], ["patch-without-target"]), ([], folders, [])):
        event = types.WorkspaceFoldersChangeEvent(added=added, removed=removed)
        params = types.DidChangeWorkspaceFoldersParams(event)
        session.client.workspace_did_change_workspace_folders(params)
        await session.marked("prod/kustomization.yaml", *codes)


async def test_a_file_outside_any_workspace_is_checked(editor):
    session = await editor(
        LAYERED, adjust=lambda params: setattr(params, "workspace_folders", None)
    )
    session.open("base/kustomization.yaml", MISSING)
    await session.marked("base/kustomization.yaml", "missing-file")


async def test_files_keep_the_names_that_a_linked_folder_gives_them(editor, sample, tmp_path):
    project = sample(f"=== my äpp/kustomization.yaml\n{MISSING}")
    os.symlink(project.root, tmp_path / "link")
    project.root = str(tmp_path / "link")
    session = await editor(project)
    await session.marked("my äpp/kustomization.yaml", "missing-file")


async def test_settings_from_the_editor_and_the_file_take_effect_at_once(editor):
    session = await editor(LAYERED.replace("[../base]", "[../base/config.yaml]"))
    await session.marked("prod/kustomization.yaml", "file-outside-root")
    for value, codes in (("LoadRestrictionsNone", []), ("nonsense", ["file-outside-root"])):
        params = types.DidChangeConfigurationParams({"kustomize-ls": {"loadRestrictor": value}})
        session.client.workspace_did_change_configuration(params)
        await session.marked("prod/kustomization.yaml", *codes)
    assert "loadRestrictor is ignored" in session.client.messages[0].message
    session.open(".kustomize-ls.yaml", "exclude: [prod]\nexcluded: []\n")
    await session.marked("prod/kustomization.yaml")
    await session.marked(".kustomize-ls.yaml", "invalid-settings")


async def test_the_editor_can_name_the_kustomize_that_deploys(editor):
    project = LAYERED.replace("[../base]", "[../base]\n    sortOptions: {order: fifo}")
    session = await editor(f"{project}    === .tool-versions\n    kustomize 4.5.7\n")
    await session.marked("prod/kustomization.yaml", "older-kustomize")
    params = types.DidChangeConfigurationParams({"kustomize-ls": {"kustomizeVersion": "5.0.1"}})
    session.client.workspace_did_change_configuration(params)
    await session.marked("prod/kustomization.yaml")


async def test_a_file_that_was_opened_through_a_link_is_closed_without_that_link(editor):
    session = await editor({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": ""})
    os.symlink("a.yaml", session.project.path("link.yaml"))
    session.open("link.yaml", "a: [")
    await session.marked("link.yaml", "yaml-syntax")
    os.remove(session.project.path("link.yaml"))
    session.close("link.yaml")
    await session.marked("link.yaml")
