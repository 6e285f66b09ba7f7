"""The directories that a repository's scripts send to a cluster just as they build."""

from __future__ import annotations

import os
import re

from kustomize_engine.project.evidence.scripts import build_commands, scripts_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import join

_APPLIES = re.compile(r"""(?i)([^|]*+\|)??[^|]*(kubectl|\boc)[)}"']*\s[^|]*\b(apply|create)\b""")


@firewall
def applied_directories(workspace: Workspace, project: Project) -> set[str]:
    scripts = scripts_of(workspace, project)
    return {
        join(start, directory)
        for path in scripts.programs + scripts.yaml
        for directory in summary(workspace, path, _applied)
        for start in (project.root, os.path.dirname(path))
    }


def _applied(text: str) -> tuple[str, ...]:
    """Not in a script that sets the namespace first, nor through a filter such as sed."""
    if not ("apply" in text or "create" in text) or "edit set namespace" in text:
        return ()
    return tuple(
        word
        for command, arguments in build_commands(text)
        if _APPLIES.match(command)
        for word in arguments
        if word.strip("./")
    )
