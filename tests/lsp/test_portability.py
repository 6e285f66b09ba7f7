"""Paths and URIs as editors and platforms spell them. Windows is simulated, with `ntpath`."""

import ntpath
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from kustomize_ls.lsp.uris import Uris
from tests.support.projects import Sample

FOLDER = "my shöp #1 (100%25)+日本"
OVERLAY, BASE = "prod ü/kustomization.yaml", "bäse one/kustomization.yaml"
MANIFEST = "bäse one/wéb 🙂;1.yaml"
PROJECT = f"""
    === {OVERLAY}
    namePrefix: prod-
    resources:
      - ../bäse one
    === {BASE}
    resources:
      - wéb 🙂;1.yaml
    === {MANIFEST}
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: web
    """

SPELLINGS = {
    "all escaped": lambda path: "file://" + quote(path),
    "punctuation kept": lambda path: "file://" + quote(path, safe="/()+;"),
    "letters kept": lambda path: "file://" + path.replace("%", "%25").replace("#", "%23"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
async def test_unusual_names_work_in_any_spelling(editor, tmp_path, spelling):
    project = Sample(tmp_path / FOLDER, PROJECT)
    editor = await editor(project)
    editor.uri = lambda name: SPELLINGS[spelling](project.path(name))

    editor.open(BASE, "resources:\n  - gone.yaml\n")
    await editor.marked(BASE, "missing-file")
    editor.type(BASE, project.read(BASE))
    await editor.marked(BASE)

    place = editor.at(BASE, "wéb")
    (target,) = await editor.client.text_document_definition_async(types.DefinitionParams(**place))
    assert to_fs_path(target.target_uri) == project.path(MANIFEST)
    hover = await editor.client.text_document_hover_async(types.HoverParams(**place))
    assert "name: prod-web" in hover.contents.value

    preview = await editor.command("preview", uri=editor.uri(MANIFEST), show=False)
    assert preview["label"] == "prod ü"
    assert Path(to_fs_path(preview["uri"])).read_text() == project.output("prod ü")


async def test_links_in_a_hover_survive_markdown(editor, tmp_path):
    editor = await editor(Sample(tmp_path / FOLDER, PROJECT))
    place = editor.at(MANIFEST, "web")
    hover = await editor.client.text_document_hover_async(types.HoverParams(**place))
    assert f"]({editor.uri(OVERLAY)}#L" in hover.contents.value


@pytest.fixture
def windows(monkeypatch):
    """Makes paths behave as on Windows. Links, such as substituted drives, go in the result."""
    links = {}

    def realpath(path):
        drive, rest = ntpath.splitdrive(ntpath.normpath(path))
        drive = drive.upper() if drive.endswith(":") else drive
        return ntpath.normpath(links.get(drive, drive) + rest)

    path = SimpleNamespace(**vars(ntpath) | {"realpath": realpath})
    monkeypatch.setattr("pygls.uris.IS_WIN", True)
    monkeypatch.setattr("kustomize_ls.lsp.uris.os", SimpleNamespace(path=path))
    monkeypatch.setattr("kustomize_engine.workspace.paths.os", SimpleNamespace(sep="\\"))
    return links


@pytest.mark.parametrize("drive", ["c%3A", "C%3a", "c:", "C:"])
def test_a_drive_letter_in_any_spelling_is_one_file(windows, drive):
    uris, uri = Uris(), f"file:///{drive}/Zo%C3%AB%20B/web.yaml"
    path = uris.path_of(uri)
    assert path == r"C:\Zoë B\web.yaml"
    assert uris.uri_of(path) == "file:///c:/Zo%C3%AB%20B/web.yaml"
    uris.remember(uri, path)
    assert uris.uri_of(path) == uri


def test_a_network_share(windows):
    uri, path = "file://files/team/my%20shop/web.yaml", r"\\files\team\my shop\web.yaml"
    assert (Uris().path_of(uri), Uris().uri_of(path)) == (path, uri)


@pytest.mark.parametrize("target", [r"C:\work\shop", r"\\files\team"])
def test_files_on_a_mapped_drive_keep_its_letter(windows, target):
    windows["Z:"] = target
    uris, folder = Uris(), "file:///z%3A/"
    uris.remember_folder(folder, uris.path_of(folder))
    assert uris.uri_of(rf"{target}\base\web.yaml") == "file:///z:/base/web.yaml"
    assert uris.uri_of(r"C:\work\shop2\web.yaml") == "file:///c:/work/shop2/web.yaml"


def test_the_nearest_linked_folder_names_a_file():
    uris = Uris()
    uris.remember_folder("file:///outer", "/real")
    uris.remember_folder("file:///inner", "/real/shop")
    assert uris.uri_of("/real/shop/web.yaml") == "file:///inner/web.yaml"
    assert uris.uri_of("/real/shop") == "file:///inner"


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "git:/a.yaml", "file:///a%00b", "file:"])
def test_what_is_not_a_file_has_no_path(uri):
    assert Uris().path_of(uri) is None
