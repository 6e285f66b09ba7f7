"""Fields that a repository leaves to the patches of its Flux Kustomizations or Applications."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builds import validation_of
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.evaluate.patch.json_patch import spell_pointer
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops.declarations import written_declarations
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Node, Path, Scalar, find, items_at, text_at, walk
from kustomize_engine.yaml.parse.documents import parse_embedded
from kustomize_engine.yaml.spans import Source


def completed_by_deployer(case: Case) -> Excuse | None:
    """A plain build lacks those patches, so it does not show what would be deployed."""
    if case.code != "missing-field" or case.is_deployment or case.entry_point is None:
        return None
    by_document = _missing_fields(case.workspace, case.project, case.entry_point)
    missing = by_document.get(case.finding.span.source, [])
    patches = _patches_by_kind(case.workspace, case.project) if missing else {}
    files = [
        next((patch.source.path for patch in patches.get(kind, ()) if _sets(patch, path)), "")
        for kind, path in missing
    ]
    if not files or not all(files):
        return None
    return Excuse(f"a patch in {case.shown(files[0])} adds it to what is deployed")


@memoised
def _missing_fields(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> dict[Source, list[tuple[str, Path]]]:
    """By the document of its object, each with that object's kind."""
    found: dict[Source, list[tuple[str, Path]]] = {}
    for invalid in validation_of(workspace, project, entry_point).invalid:
        paths = (one.path for one in invalid.violations if one.fault is Fault.MISSING_FIELD)
        own = found.setdefault(invalid.resource.first.node.source, [])
        own += ((invalid.resource.id.kind, path) for path in paths)
    return found


@memoised
def _patches_by_kind(workspace: Workspace, project: Project) -> dict[str, list[Node]]:
    """Only those for a whole kind. One that names its object says nothing of the others."""
    found: dict[str, list[Node]] = {}
    for declaration in written_declarations(workspace, project):
        for path, entry in walk(declaration.node):
            text = find(entry, "patch") if path[-2:-1] == ("patches",) else None
            if isinstance(text, Scalar) and not text_at(entry, "target", "name"):
                roots = (document.root for document in parse_embedded(text))
                found.setdefault(text_at(entry, "target", "kind"), []).extend(filter(None, roots))
    return found


def _sets(patch: Node, path: Path) -> bool:
    pointers = (text_at(one, "path") for one in items_at(patch) if find(one, "value"))
    return find(patch, *path) is not None or spell_pointer(list(map(str, path))) in pointers
