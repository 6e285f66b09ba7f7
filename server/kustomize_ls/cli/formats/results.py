"""What every format is given."""

from __future__ import annotations

from typing import NamedTuple

from kustomize_engine.build.project import Project
from kustomize_engine.rules.diagnostics import Diagnostic
from kustomize_engine.workspace.files import Workspace


class Results(NamedTuple):
    workspace: Workspace
    found: list[tuple[Project, Diagnostic]]
