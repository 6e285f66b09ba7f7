"""Files that the real build has, and a fresh clone lacks."""

from __future__ import annotations

import os

from kustomize_engine.project.argo.application import Application
from kustomize_engine.project.evidence.use import is_applied_by_hand
from kustomize_engine.project.evidence.written_first import empty_submodule, why_written_first
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.addresses import argo_address
from kustomize_engine.project.gitops.branches import follows_work_tree
from kustomize_engine.project.gitops.deployments import UndeployedFiles
from kustomize_engine.project.revisions.history import Age, commit_aged
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.lowering.old_failures import was_there
from kustomize_engine.workspace.committed import is_committed, is_left_on_server
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import listing, summary
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.paths import is_within, join

_ENCRYPTED = {
    "\0GITCRYPT": "git-crypt",
    "$ANSIBLE_VAULT;": "Ansible Vault",
    "U2FsdGVkX1": "transcrypt or OpenSSL",  # `Salted__` in base64.
}


def written_first(case: Case) -> Excuse | None:
    """Flux and Argo CD run no script, and get only what is committed."""
    path = case.missing_path
    if path is None or case.is_misspelt_path:
        return None
    if case.is_deployment and not (case.is_settled and _is_unlisted(case)):
        return None
    reason = why_written_first(case.workspace, case.project, path)
    if reason is None or is_committed(case.workspace, path):
        return None
    return Excuse(reason, keeps_fix=False, only_if_old=case.is_deployment)


def _is_unlisted(case: Case) -> bool:
    """Whether the kustomization beside a Flux Kustomization leaves it out, so it is yet to run."""
    flux = case.entry_point
    if not isinstance(flux, FluxKustomization) or not isinstance(flux.holder, UndeployedFiles):
        return False
    if flux.id in case.deployed.live or not kustomization_in(case.workspace, flux.holder.directory):
        return False
    return not is_applied_by_hand(case.workspace, case.project, flux.name.file)


def on_another_branch(case: Case) -> Excuse | None:
    """A job renders the chart that lies here, which kustomize cannot read, and commits it there.

    Without a chart, the branch or tag is promoted from this tree, and will break with it.
    """
    if case.missing_path is None or not _has_chart(case, os.path.dirname(case.missing_path)):
        return None
    if not _follows_another_branch(case):
        return None
    reason = "another revision is deployed, where it may be rendered from a chart"
    return Excuse(reason, keeps_fix=False)


def written_for_another_branch(case: Case) -> Excuse | None:
    """A branch that is promoted from this tree lacks the file too, which would soon be noticed."""
    workspace, path = case.workspace, case.missing_path
    if path is None or case.problem is None or not _follows_another_branch(case):
        return None
    if (reason := why_written_first(workspace, case.project, path)) is None:
        return None
    then = commit_aged(workspace, case.home, Age.MONTH)
    if not (then and case.build and was_there(workspace, then, case.problem, case.build)):
        return None
    return Excuse(f"another revision is deployed, and {reason}", keeps_fix=False)


def _follows_another_branch(case: Case) -> bool:
    deployment, workspace = case.entry_point, case.workspace
    if isinstance(deployment, FluxKustomization):
        addresses = [deployment.address]
    elif isinstance(deployment, Application):
        rendered = (at for at, directory in enumerate(deployment.directories) if directory)
        sources = (deployment.source(workspace, at) for at in rendered)
        addresses = [argo_address(source) for source in sources if source]
    else:
        return False
    home = os.path.dirname(deployment.name.file)
    return bool(addresses) and all(
        each.branch and not follows_work_tree(workspace, each, home) for each in addresses
    )


def _has_chart(case: Case, directory: str) -> bool:
    """Its own, or that of a base which it lists."""
    own = kustomization_in(case.workspace, directory)
    entries = scalars_at(own.spec, "resources") if own else ()
    read = {layer.directory for layer in case.build.layers} if case.build else set()
    bases = read.intersection(join(directory, entry.text) for entry in entries)
    return any("Chart.yaml" in listing(case.workspace, each) for each in (directory, *bases))


def not_checked_out(case: Case) -> Excuse | None:
    path = case.missing_path
    if path and (name := empty_submodule(case.workspace, case.project, path)):
        return Excuse(f"the submodule {name} is not checked out", keeps_fix=False)
    return None


def not_downloaded(case: Case) -> Excuse | None:
    """A file that was deleted by mistake is still among git's objects."""
    if case.missing_path and is_left_on_server(case.workspace, case.missing_path):
        return Excuse("it is committed, and this partial clone lacks it", keeps_fix=False)
    return None


def locked(case: Case) -> Excuse | None:
    """The finding is in the encrypted file, or on the entry that names it."""
    if case.is_deployment or case.build is None:
        return None
    entry = case.finding.span.text.strip("'\"").rpartition("=")[2]
    for path in filter(case.build.has_read, (case.path, join(os.path.dirname(case.path), entry))):
        if tool := summary(case.workspace, path, _encrypted_by):
            return Excuse(f"{tool} decrypts this file before the build", keeps_fix=False)
    return None


def sealed_whole(case: Case) -> Excuse | None:
    """Without its `kind`, a file is of no use to kustomize until SOPS has decrypted it."""
    if case.is_deployment or case.code != "invalid-resource" or case.build is None:
        return None
    if case.is_being_edited or case.is_typo:
        return None
    for path in sorted(case.build.files):
        if is_within(path, case.home) and summary(case.workspace, path, _hides_kind):
            return Excuse(f"SOPS must decrypt {case.shown(path)} before any build", keeps_fix=False)
    return None


def _hides_kind(text: str) -> bool:
    return "\nkind: ENC[" in f"\n{text}"


def _encrypted_by(text: str) -> str | None:
    return next((tool for start, tool in _ENCRYPTED.items() if text.startswith(start)), None)
