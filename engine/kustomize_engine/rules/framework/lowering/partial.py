"""Objects whose other fields come from elsewhere: from the cluster, or their deployer's patches."""

from __future__ import annotations

import os
from collections import Counter

from kustomize_engine.analysis.validation.builds import validation_of
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.evaluate.patch.json_patch import spell_pointer
from kustomize_engine.kubernetes.conventions import (
    CLUSTER_NAMESPACES,
    FLUX_SSA_ANNOTATION,
    PARTIAL_FILE_NAME,
)
from kustomize_engine.kubernetes.deployer_marks import has_flux_mark, sync_option
from kustomize_engine.kubernetes.secret_makers import MAKER_KINDS, secret_made_of
from kustomize_engine.kubernetes.workloads import LONG_RUNNING, WORKLOADS, containers
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.kinds import SECRET_FIELDS
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops.declarations import (
    file_of,
    may_share_namespace,
    written_declarations,
)
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.report import report_of
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Node, Path, Scalar, fields_at, find, items_at, text_at, walk
from kustomize_engine.yaml.parse.documents import parse_embedded
from kustomize_engine.yaml.spans import Source

_CODES = ("missing-field", "missing-image")
_HABIT = 3  # Twice may be one mistake that was copied.


def updates_existing(case: Case) -> Excuse | None:
    """A cluster refuses the first such object at once, so nobody goes on to commit more of them."""
    if case.code not in _CODES or case.entry_point is None:
        return None
    reason = _why_partial(case, case.entry_point)
    return Excuse(reason) if reason else None


def completed_by_deployer(case: Case) -> Excuse | None:
    """A plain build lacks the patches of a Flux Kustomization or an Application."""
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


def _why_partial(case: Case, entry_point: EntryPoint) -> str | None:
    objects = case.objects
    if maker := _maker_of_stub(case, objects):
        return f"the {maker.id.kind} of that name likely fills it"
    if any(map(_has_only_metadata, objects)):
        return "it has only metadata, which it likely adds to an existing object"
    if entry_point.kind == "flux" and any(map(_is_shared_with_flux, objects)):
        return "Flux applies on the server, where this can update an existing object"
    if case.is_deployment and any(map(_runs_nothing, objects)):
        return "it has no containers, so it likely updates an existing workload"
    if case.is_deployment and any(map(_adjusts_containers, objects)):
        return "it has no selector and no image, so it likely updates an existing workload"
    if case.is_deployment and any(_is_of_another(r) and _sets_one_value(r) for r in objects):
        return "it sets one value of an object that the cluster likely has already"
    # A field of a list's item is needed by an update too.
    if not case.finding.message.endswith(" in 'spec'") or not any(map(_sets_one_value, objects)):
        return None
    counts = _files_by_message(case.workspace, case.project, entry_point, case.code)
    if (count := counts[case.finding.message]) < _HABIT:
        return None
    return f"{count} committed files leave it out, so they likely update existing objects"


def _maker_of_stub(case: Case, objects: list[Resource]) -> Resource | None:
    """Of a Secret without data, which is there to give its name a hash, or to be adopted."""
    makers = case.build.of_kind(*MAKER_KINDS) if case.build else []
    for secret in (each for each in objects if each.id.kind == "Secret"):
        kind = find(secret.node, "type")
        if kind is None or kind.span.locate() != case.finding.span.locate():
            continue
        if any(fields_at(secret.node, key) for key in SECRET_FIELDS):
            continue
        for maker in makers:
            is_beside = may_share_namespace(maker.id.namespace, secret.id.namespace)
            if is_beside and secret_made_of(maker) == secret.id.name:
                return maker
    return None


def _has_only_metadata(resource: Resource) -> bool:
    is_bare = resource.first.node.fields.keys() <= {"apiVersion", "kind", "metadata"}
    return is_bare and any(map(resource.first.metadata_texts, ("annotations", "labels")))


def _sets_one_value(resource: Resource) -> bool:
    """Such as a claim's size. An object that says more was written to stand alone."""
    spec = find(resource.first.node, "spec")
    return spec is not None and sum(isinstance(node, Scalar) for _, node in walk(spec)) == 1


def _is_shared_with_flux(resource: Resource) -> bool:
    is_named_so = PARTIAL_FILE_NAME.search(os.path.basename(file_of(resource)))
    is_marked = FLUX_SSA_ANNOTATION in resource.metadata_texts("annotations")
    return bool(is_named_so) or is_marked


def _is_of_another(resource: Resource) -> bool:
    """It lies where the cluster's own objects do, must outlive its deployer, or is merged in."""
    root = resource.first.node
    is_kept = sync_option(root, "Prune") == "false" or has_flux_mark(root, "prune", "disabled")
    is_merged = sync_option(root, "ServerSideApply") == "true"
    is_named_so = PARTIAL_FILE_NAME.search(os.path.basename(file_of(resource))) is not None
    return resource.first.id.namespace in CLUSTER_NAMESPACES or is_kept or is_merged or is_named_so


def _adjusts_containers(resource: Resource) -> bool:
    """Nobody forgets both of these in a workload that is meant to stand alone."""
    keys = (path[-1] for path, _ in walk(resource.node) if path)
    has_neither = {"selector", "image"}.isdisjoint(keys)
    return resource.id.kind in LONG_RUNNING and has_neither and any(containers(resource.node))


def _runs_nothing(resource: Resource) -> bool:
    """A workload that is meant to stand alone has an image, however it is indented."""
    keys = (path[-1] for path, _ in walk(resource.first.node) if path)
    return resource.id.kind in WORKLOADS and {"containers", "image"}.isdisjoint(keys)


@memoised
def _files_by_message(
    workspace: Workspace, project: Project, entry_point: EntryPoint, code: str
) -> Counter[str]:
    """How many committed files of a build have each finding."""
    found = {
        (path, verdict.said.message)
        for path, verdicts in report_of(workspace, project, entry_point).findings.items()
        for verdict in verdicts
        if verdict.code == code and isinstance(verdict.said, Finding)
        if is_committed(workspace, path)
    }
    return Counter(message for _, message in found)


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
