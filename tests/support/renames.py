"""Renaming an object, and the lines that this changes or shows."""

import os

from kustomize_engine.edits.text import apply_edits
from kustomize_engine.ide.renaming.rename import rename
from tests.support.places import place


def renaming(project, name, text, new, **options):
    return rename(project.workspace, project.project, *place(project, name, text), new, **options)


def lines(project, places):
    return [
        f"{os.path.relpath(path, project.root)}: {project.read(path).splitlines()[at.line].strip()}"
        for path, at, _ in places
    ]


POD = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, %s}]}}"


WEB = """
=== .git/HEAD
ref: refs/heads/main
=== base/kustomization.yaml
resources: [web.yaml]
=== base/web.yaml
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: 1}}
---
{apiVersion: v1, kind: Service, metadata: {name: door, namespace: shop}, spec: {}}
"""


def apply(project, edits):
    """Returns the lines that changed."""
    changed = []
    for path in sorted({edit.location.path for edit in edits}):
        old = project.read(path)
        project.write(path, apply_edits(old, [e for e in edits if e.location.path == path]))
        pairs = zip(old.splitlines(), project.read(path).splitlines(), strict=True)
        name = os.path.relpath(path, project.root)
        changed += [f"{name}: {now.strip()}" for was, now in pairs if was != now]
    return changed
