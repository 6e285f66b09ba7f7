"""The product as users get it: installed into a fresh environment, outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.editors.test_neovim import REPOSITORY, run_script

pytestmark = pytest.mark.skipif(
    not os.environ.get("KUSTOMIZE_LS_REQUIRE_TOOLS"),
    reason="it downloads packages, so it runs only with KUSTOMIZE_LS_REQUIRE_TOOLS=1",
)

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, REPOSITORY], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{REPOSITORY.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_marks_a_mistake_and_hovers_on_kubeflow(nvim, git, corpus, tmp_path, source):
    programs = tmp_path / "environment/bin"
    venv.create(programs.parent)
    install = ["--python", programs / "python", "install", "--no-compile", source(tmp_path)]
    subprocess.run([*PIP, *install], check=True, cwd=tmp_path)
    root = shutil.copytree(corpus / "kubeflow", tmp_path / "kubeflow")
    (root / ".git").mkdir()
    server = run_script(nvim, "mistake.lua", cwd=root, home=tmp_path, programs=programs)
    assert server == str(programs / "kustomize-ls")
