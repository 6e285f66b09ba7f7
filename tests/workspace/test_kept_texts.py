"""A command may keep the texts that it searches."""

from unittest.mock import patch

import pytest

from kustomize_engine.workspace.files import Unreadable, Workspace, content, summary


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.yaml").write_text("a: 1\n")
    return tmp_path.resolve() / "a.yaml"


@pytest.mark.parametrize(("room", "reads"), [(100, 1), (2, 3)])
def test_a_text_is_read_once_while_there_is_room(file, room, reads):
    workspace = Workspace()
    workspace.keep_texts(room)
    with patch.object(workspace, "read_bytes", wraps=workspace.read_bytes) as read:
        assert summary(workspace, str(file), len) == 5
        assert summary(workspace, str(file), str.upper) == "A: 1\n"
        assert content(workspace, str(file)) == "a: 1\n"
    assert read.call_count == reads


def test_a_changed_file_is_read_again(file):
    workspace = Workspace()
    workspace.keep_texts(100)
    summary(workspace, str(file), len)
    file.write_text("b: 22\n")
    assert content(workspace, str(file)) == "b: 22\n"


def test_a_kept_text_does_not_pass_the_boundary(file):
    workspace = Workspace()
    workspace.keep_texts(100)
    summary(workspace, str(file), len)
    workspace.confine(str(file.parent / "repository"))
    assert isinstance(content(workspace, str(file)), Unreadable)
    assert summary(workspace, str(file), len) == 0
