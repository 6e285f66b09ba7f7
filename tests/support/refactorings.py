"""A base with two overlays, and a way to refactor a sample on disk."""

import os
import subprocess
from pathlib import Path
from textwrap import indent

from kustomize_engine.edits.plan import Plan
from kustomize_engine.ide.refactorings.offers import change_of, refactorings_at
from kustomize_engine.ide.refactorings.refactoring import Selection
from kustomize_engine.workspace.parsing import plain_source

WEB = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: web
          image: web:1
"""
PATCH = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  # It starts slowly.
  minReadySeconds: 5
"""
BASE, DEV, PROD = (f"{d}/kustomization.yaml" for d in ("base", "overlays/dev", "overlays/prod"))
OVERLAY = "resources:\n  - ../../base\n"
FILES = {
    BASE: "resources:\n- web.yaml\n",
    "base/web.yaml": WEB,
    DEV: OVERLAY + "patches:\n  - patch: |-\n" + indent(PATCH, " " * 6),
    PROD: OVERLAY
    + "patches:\n  - path: limits.yaml\n"
    + "replicas:\n  - name: web\n    count: 3\n"
    + "images:\n  - name: gone\n    newTag: v2\n",
    "overlays/prod/limits.yaml": PATCH,
}


def files_of(sample):
    paths = (path for path in Path(sample.root).rglob("*") if path.is_file())
    names = (path.relative_to(sample.root).as_posix() for path in paths)
    return {name: sample.read(name) for name in names if not name.startswith(".git/")}


def printed(kustomize, sample, directory):
    return subprocess.check_output([kustomize, "build", sample.path(directory)], text=True)


def offered(sample, name, text, last=None, **abilities):
    """By title, from the first `text` of a file to the first `last`."""
    source = plain_source(sample.workspace, sample.path(name))
    location = source.locate(source.text.index(text), source.text.index(last or text))
    found = refactorings_at(Selection(sample.workspace, sample.project, location, **abilities))
    return {each.title: each for each in found}


def refactor(sample, opening, name, text, last=None, called="", **abilities):
    """Carries out the one whose title has this opening."""
    found = offered(sample, name, text, last, **abilities)
    (chosen,) = (each for title, each in found.items() if title.startswith(opening))
    change = change_of(chosen, called)
    for path, content in Plan(change.edits).texts(sample.workspace, sample.project).items():
        sample.write(path, content)
    for old, new in change.moves:
        sample.write(new, Path(old).read_bytes())
    for path in (*change.deletes, *dict(change.moves)):
        os.remove(path)
        sample.workspace.refresh(path)
    return change
