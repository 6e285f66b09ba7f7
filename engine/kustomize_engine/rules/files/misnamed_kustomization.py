"""A kustomization file's name is in the wrong letter case.

kustomize looks for `kustomization.yaml`, `kustomization.yml` and `Kustomization`, spelt exactly so.
Another spelling may work on macOS and Windows, but not on Linux, where Flux, Argo CD and most CI
run. Such a file is not checked.
"""

from __future__ import annotations

import os

from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.workspace.discovery import Reason
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.parsing import documents, first_document, start_of
from kustomize_engine.yaml.nodes import Mapping, text_at

_PROJECT = "=== %s\nconfigMapGenerator: [{name: web, literals: [MODE=live]}]\n"

RULE = Rule(
    "misnamed-kustomization",
    Severity.WARNING,
    _PROJECT % "Kustomization.yaml",
    _PROJECT % "kustomization.yaml",
)


@RULE.on_project
def check(workspace: Workspace, project: Project) -> Verdicts:
    for path, reason in project.tree(workspace).passed_over:
        if reason is Reason.MISNAMED and _is_kustomization(workspace, path):
            directory, name = os.path.split(path)
            meant = next(right for right in FILE_NAMES if right.lower() == name.lower())
            advice = f"Rename it to '{meant}'"
            if own := next((n for n in FILE_NAMES if n in listing(workspace, directory)), None):
                advice = f"Move what it has into '{own}'"
            message = f"kustomize does not read '{name}' where letter case counts, as on Linux"
            yield Finding(start_of(path), f"{message}. {advice}")


def _is_kustomization(workspace: Workspace, path: str) -> bool:
    """The name also suits a Flux Kustomization and, without an ending, a script."""
    is_file = resolve(workspace, path).kind is Kind.FILE
    document = first_document(documents(workspace, path)) if is_file else None
    if document is None or not isinstance(document.root, Mapping):
        return is_file and "." in os.path.basename(path)
    version = text_at(document.root, "apiVersion")
    return not version or version.startswith("kustomize.config.k8s.io/")
