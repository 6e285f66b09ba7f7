"""What fails today, but not with the versions that the repository pins."""

from __future__ import annotations

from kustomize_engine.model.problem_details import UnresolvedPath
from kustomize_engine.project.evidence.builder import kustomize_for
from kustomize_engine.project.evidence.toolchain import toolchain_of
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.workspace.decode import WrongType
from kustomize_engine.workspace.kustomization import EMPTY
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Scalar, items_at
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.kubernetes import oldest_supported
from kustomize_schemas.releases import Version

_STRICTER = Version(5, 0, 0)
_REFUSES_EMPTY = Version(5, 1, 0)
_SKIPS_ABSENT_TARGET_FIELDS = Version(4, 5, 7)


def old_kustomize(case: Case) -> Excuse | None:
    accepting = _accepting(case.problem) if case.problem else None
    if accepting is None or case.entry_point is None or case.is_typo:
        return None
    builder = kustomize_for(case.workspace, case.project, case.entry_point)
    if builder is None or not accepting[0] <= builder.version < accepting[1]:
        return None
    return Excuse(f"kustomize {builder.version} ({builder.origin}) accepts it")


def _accepting(problem: Problem) -> tuple[Version, Version] | None:
    """The oldest release that is known to build it, and the first that refuses it."""
    detail = problem.detail
    if problem.message == EMPTY:
        return Version(0), _REFUSES_EMPTY
    if isinstance(detail, WrongType) and isinstance(detail.node, Scalar):
        is_patch_file = any(
            item.span == problem.span for item in items_at(detail.parent, "patches")
        )
        return (Version(0), _STRICTER) if is_patch_file else None
    if isinstance(detail, UnresolvedPath) and problem.code == "unresolved-field-path":
        is_target = detail.step.kind is StepKind.FIELD_PATH
        return (_SKIPS_ABSENT_TARGET_FIELDS, _STRICTER) if is_target and not detail.create else None
    return None


def pinned_kubernetes(case: Case) -> Excuse | None:
    if (until := _removed_in(case)) is None:
        return None
    pin = toolchain_of(case.workspace, case.project, case.home).kubernetes
    if pin is None or pin.version >= until:
        return None
    return Excuse(f"{pin.place.label(case.project.root)} pins Kubernetes {pin.text}")


def supported_kubernetes(case: Case) -> Excuse | None:
    if (until := _removed_in(case)) is None or until <= oldest_supported():
        return None
    if toolchain_of(case.workspace, case.project, case.home).kubernetes:
        return None
    last = f"Kubernetes 1.{until[1] - 1}"
    return Excuse(f"{last} has it and is still supported. Set `kubernetesVersion`")


def _removed_in(case: Case) -> tuple[int, ...] | None:
    """A version in the settings or on the command line is the user's word, and wins."""
    return None if case.project.settings.kubernetes_version else case.finding.removed_in
