"""Tells a misspelt custom kind from one that we merely do not know."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kustomize_engine.analysis.suggestions import is_one_slip
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall
from kustomize_schemas import gitops

_GROUP = re.compile(r"""(?m)^apiVersion: *["']?(argoproj\.io|\w+\.toolkit\.fluxcd\.io)/""")
_KIND = re.compile(r"""(?m)^kind: *["']?(\w+)""")


def meant_gitops_kind(group: str, kind: str) -> str | None:
    """No two kinds of Flux or of the Argo projects are one slip apart."""
    known = [other for _, other in gitops.definitions_of(group)]
    return None if kind in known else next((k for k in known if is_one_slip(kind, k)), None)


def meant_defined_kind(kind: str, defined: Iterable[str]) -> str | None:
    """Other capitals make another abbreviation, as in `VMAgent` and `VLAgent`."""
    near = (other for other in defined if is_one_slip(kind, other))
    alike = (k for k in near if k.lower() == kind.lower() or _capitals(k) == _capitals(kind))
    return next(alike, None)


def _capitals(kind: str) -> list[str]:
    return sorted(filter(str.isupper, kind))


@firewall
def files_with_gitops_slips(workspace: Workspace, project: Project) -> list[str]:
    """By their text. With such a kind, nothing else takes a file for Flux's or Argo CD's."""
    return [p for p in searched_files(workspace, project) if summary(workspace, p, _has_slip)]


def _has_slip(text: str) -> bool:
    if "argoproj.io/" not in text and ".fluxcd.io/" not in text:
        return False
    kinds = set(_KIND.findall(text))
    return any(meant_gitops_kind(g, kind) for g in set(_GROUP.findall(text)) for kind in kinds)
