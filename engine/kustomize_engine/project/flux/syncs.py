"""Which FluxInstances sync a directory of this repository."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.project.gitops.addresses import flux_address, is_unfilled, written_path
from kustomize_engine.project.gitops.aside import set_aside
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.project.gitops.declarations import (
    file_of,
    is_flux,
    searched_files,
    written_declarations,
)
from kustomize_engine.project.gitops.deployments import UndeployedFiles
from kustomize_engine.project.gitops.flux_instances import generated_from, may_patch_sync
from kustomize_engine.workspace.files import Kind, Workspace, resolve, summary
from kustomize_engine.workspace.paths import join

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project


def syncs(workspace: Workspace, project: Project) -> Iterator[UndeployedFiles]:
    """As written, since an instance is mostly deployed by the very sync that it starts."""
    written = filter(is_flux, written_declarations(workspace, project))
    declared = [flux for flux in written if not set_aside(project, os.path.dirname(file_of(flux)))]
    generated = [flux for flux in declared if flux in generated_from(workspace, file_of(flux))]
    # `flux bootstrap` leaves its own behind, and a bootstrap script may repeat the instance.
    seen = {(flux.id.name, written_path(flux)) for flux in declared if flux not in generated}
    for flux in generated:
        address, file = flux_address(workspace, project, flux), file_of(flux)
        if address is None or is_unfilled(address.path) or (flux.id.name, address.path) in seen:
            continue
        seen.add((flux.id.name, address.path))
        # Its name proves nothing: an instance may well lie outside the repository that it syncs.
        checkout = checkout_of(workspace, project, address._replace(is_bootstrap=False), file)
        if checkout is None:
            continue
        kind, directory = resolve(workspace, join(checkout, address.path))
        may_be_placeholder = kind is not Kind.DIRECTORY or not address.path
        if not (may_be_placeholder and _is_any_patched(workspace, project)):
            yield UndeployedFiles(directory, (file,), is_sync=True)


def _is_any_patched(workspace: Workspace, project: Project) -> bool:
    files = searched_files(workspace, project)
    return any(summary(workspace, path, may_patch_sync) for path in files)
