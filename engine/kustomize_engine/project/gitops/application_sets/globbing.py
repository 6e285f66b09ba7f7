"""Whether a repository turns on Argo CD's new globbing for the `files` of git generators."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

# The bare flag, or the flag, the variable or the key of argocd-cmd-params-cm with a true value.
_SETTING = re.compile(
    r"""(?im)^[^#\n]{0,200}?(?:--enable-new-git-file-globbing(?![=\w-])"""
    r"""|enable[-_.]new[-_.]git[-_.]file[-_.]globbing"""
    r"""["']?(?:,?\s+["']?value["']?)?[:=] *["']?(?:true|1)\b)"""
)


@firewall
def has_new_globbing(workspace: Workspace, project: Project) -> bool:
    return any(
        summary(workspace, path, _turns_it_on) for path in searched_files(workspace, project)
    )


def _turns_it_on(text: str) -> bool:
    return ("globbing" in text or "GLOBBING" in text) and _SETTING.search(text) is not None
