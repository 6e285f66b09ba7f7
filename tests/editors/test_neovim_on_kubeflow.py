"""Explain a value, find what a base edit affects and rename a ConfigMap, on a large tree."""

import shutil
import subprocess

from tests.editors.test_neovim import run_script


def test_three_jobs(nvim, kustomize, corpus, tmp_path):
    root = shutil.copytree(corpus / "kubeflow", tmp_path / "kubeflow")
    (root / ".git").mkdir()
    assert run_script(nvim, "kubeflow.lua", cwd=root, home=tmp_path) == "passed"

    install = root / "applications/katib/upstream/installs/katib-leader-election"
    output = subprocess.check_output([kustomize, "build", install], text=True)
    assert output.count("name: tuning-config\n") == 2
    assert "- --katib-config=/katib-config.yaml\n" in output
