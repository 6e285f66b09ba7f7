"""Turns edits into a change that may be made, or refuses them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from kustomize_engine.edits.effects import SAME_OUTPUT, Effect
from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import prove
from kustomize_engine.edits.text import Edit
from kustomize_engine.edits.trial import trial
from kustomize_engine.edits.users import all_entry_points, repository_of
from kustomize_engine.ide.refactorings.files import check_unfiltered, why_kept
from kustomize_engine.ide.refactorings.refactoring import Selection, SourceChange
from kustomize_engine.kubernetes.conventions import GENERATED_FILE
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.revisions.work_tree import is_filtered
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.parsing import plain_source


def proved(
    selection: Selection,
    edits: Sequence[Edit],
    effect: Effect = SAME_OUTPUT,
    *,
    leaves: Iterable[str] = (),
    opens: str = "",
) -> SourceChange:
    """`leaves` are the files that the edits stop using. They go unless something else uses them."""
    workspace, project, plan = selection.workspace, selection.project, Plan(edits)
    for path in plan.paths:
        if GENERATED_FILE.match(plain_source(workspace, path).text):
            raise RefusedError(f"a tool writes {selection.label(path)}, and would undo this")
    if not all(is_filtered(workspace, path) for path in plan.paths):
        for path in plan.paths:
            check_unfiltered(selection, path)
    proof = prove(workspace, project, plan, effect)
    if not proof.holds:
        raise RefusedError(proof.harm or f"there is no proof, as {proof.doubt}")
    is_ignored, deployed = is_ignored_by_git(workspace, selection.path), _deployments(selection)
    with trial(workspace, texts_after(selection, edits)):
        for path in plan.paths:
            if is_ignored_by_git(workspace, path) != is_ignored:
                ignored = selection.path if is_ignored else path
                raise RefusedError(f"git ignores {selection.label(ignored)}")
        for label in sorted(_deployments(selection) - deployed):
            raise RefusedError(f"it would add the deployment {label}")
        kept = {path: why_kept(selection, path) for path in leaves}
    notes = [f"{selection.label(path)} stays, as {why}." for path, why in kept.items() if why]
    deletes = [path for path, why in kept.items() if not why]
    return SourceChange(edits, deletes=deletes, notes=notes, opens=opens)


def texts_after(selection: Selection, edits: Sequence[Edit]) -> dict[str, str]:
    workspace = selection.workspace
    return Plan(edits).texts(workspace, repository_of(workspace, selection.project))


def _deployments(selection: Selection) -> set[str]:
    """An ApplicationSet may make one for each directory."""
    found = all_entry_points(selection.workspace, selection.project)
    return {selection.project.label(root) for root in found if isinstance(root, Deployment)}
