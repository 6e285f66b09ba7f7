"""What a rule is, and what it can say."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from kustomize_engine.analysis.changes.change_set import ChangeSet
from kustomize_engine.edits.text import Edit
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.model.layer import Layer, Topic
from kustomize_engine.model.options import Options
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.workspace.settings import Settings
from kustomize_engine.yaml.parse.documents import Document
from kustomize_engine.yaml.spans import Span

T = TypeVar("T")


class Severity(Enum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"


@dataclass(frozen=True, slots=True)
class Fix:
    """`is_safe` claims that it changes no output that built before. `assess` checks the claim.

    The edits are made on demand, because text moves while findings are kept.
    """

    title: str
    edits: Callable[[], Iterable[Edit]]
    is_safe: bool = False


class Mitigation(NamedTuple):
    """Why a finding matters less once it `is_settled`.

    `reason` follows "as", and makes it an info unless it is a typo. It is not redacted, so it
    quotes no value. Without one, and for a typo, it still `falls_to` that severity.
    It also `waits` while an edit of another file may have made it harmful.
    """

    reason: str = ""
    falls_to: Severity | None = None
    waits: bool = False


UNMITIGATED = Mitigation()


@dataclass(frozen=True, slots=True)
class Finding:
    """`severity` departs from the rule's own.

    A rule's findings with an equal `cause` are told as one. Without it, they must say the same of
    the same text, with the same related places.

    `is_typo` keeps it loud where nothing deploys it. A fix of one letter shows that by itself.
    `removed_in` is the first version of Kubernetes for which it holds.
    `relies_on` names what the deployer lacks, where one thing out of our sight could supply it all.
    `is_harmful` denies it the `excuse` of its rule.
    With `breaks_any_release` of its CRD, it does not matter which one the cluster has.
    """

    span: Span
    message: str
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    severity: Severity | None = None
    cause: Hashable = None
    is_typo: bool = False
    removed_in: tuple[int, ...] | None = None
    relies_on: str = ""
    mitigation: Mitigation = UNMITIGATED
    is_harmful: bool = False
    breaks_any_release: bool = False

    def excused(self, reason: str | None, *, waits: bool = False) -> Finding:
        if not reason:
            return self
        return replace(self, mitigation=self.mitigation._replace(reason=reason, waits=waits))


class Works(NamedTuple):
    """The text at `span` does its job here, which cancels the rule's findings on it elsewhere."""

    span: Span


class _Surroundings(NamedTuple):
    workspace: Workspace
    project: Project
    entry_point: EntryPoint
    build: Build


class RuleContext(_Surroundings):
    """One entry point's build, and what lies around it. It lasts for one run of the rules."""

    def shared(self, make: Callable[[Workspace, Project, EntryPoint], T]) -> T:
        """What several rules ask for is made, or looked up, once."""
        known: dict[Any, Any] = self.__dict__
        if make not in known:
            known[make] = make(self.workspace, self.project, self.entry_point)
        result: T = known[make]
        return result


Verdicts: TypeAlias = Iterable[Finding | Works]
DocumentCheck: TypeAlias = Callable[[Document, EntryRole], Verdicts]
KustomizationCheck: TypeAlias = Callable[[Kustomization, Workspace, Project], Verdicts]
LayerCheck: TypeAlias = Callable[[Layer], Verdicts]
ObjectCheck: TypeAlias = Callable[[Resource, Settings], Verdicts]
BuildCheck: TypeAlias = Callable[[RuleContext], Verdicts]
ProjectCheck: TypeAlias = Callable[[Workspace, Project], Verdicts]
ChangeCheck: TypeAlias = Callable[[ChangeSet], Iterable[Finding]]
Explainer: TypeAlias = Callable[[Problem, Layer, RuleContext], Iterable[Finding]]


@dataclass(eq=False)
class Rule:
    """The module's docstring explains it. `broken` and `mended` are projects: `=== path`, text.

    A rule about a change also has `before`, the project at the revision. `broken` and `mended` then
    have only the files that differ from it, and a file without text is deleted.

    `excuse` follows "as", and says why somebody could want what the rule warns of, or live with it.
    Its warnings are then infos once all that could cause them is committed.

    Use the narrowest check that will do, as its results are kept until what it was given changes.
    Only checks that are given the workspace may read it.
    """

    code: str
    severity: Severity
    broken: str
    mended: str
    options: Options = field(default_factory=Options)  # What the two projects are built with.
    before: str = ""
    tells_omission: bool = False  # Its findings say only that something was left out.
    is_about_leaks: bool = False  # Its findings hold whether or not anything deploys the file.
    excuse: str = ""
    explanation: str = ""
    explainer: Explainer | None = None
    document_checks: list[DocumentCheck] = field(default_factory=list)
    kustomization_checks: list[KustomizationCheck] = field(default_factory=list)
    layer_checks: list[LayerCheck] = field(default_factory=list)
    topics: dict[LayerCheck, tuple[Topic, ...]] = field(default_factory=dict)
    object_checks: list[ObjectCheck] = field(default_factory=list)
    build_checks: list[BuildCheck] = field(default_factory=list)
    validation_checks: list[BuildCheck] = field(default_factory=list)
    project_checks: list[ProjectCheck] = field(default_factory=list)
    change_checks: list[ChangeCheck] = field(default_factory=list)

    def on_problem(self, explainer: Explainer) -> Explainer:
        """Say better what the evaluator reported under this code."""
        self.explainer = explainer
        return explainer

    def on_document(self, check: DocumentCheck) -> DocumentCheck:
        """Each YAML document that a kustomization loads, inline too, with its `Loaded.role`."""
        self.document_checks.append(check)
        return check

    def on_kustomization(self, check: KustomizationCheck) -> KustomizationCheck:
        self.kustomization_checks.append(check)
        return check

    def on_layer(self, check: LayerCheck) -> LayerCheck:
        """Each evaluation of a kustomization, and the final passes as one more."""
        self.layer_checks.append(check)
        return check

    def on_facts(self, *topics: Topic) -> Callable[[LayerCheck], LayerCheck]:
        """Only the layers that have a fact of such a type, or applied a step of such a kind."""

        def register(check: LayerCheck) -> LayerCheck:
            self.topics[check] = topics
            return self.on_layer(check)

        return register

    def on_object(self, check: ObjectCheck) -> ObjectCheck:
        """Each object that an entry point prints."""
        self.object_checks.append(check)
        return check

    def on_build(self, check: BuildCheck) -> BuildCheck:
        """Runs at every keystroke under the entry point, so ask the build's tracked lists."""
        self.build_checks.append(check)
        return check

    def on_validation(self, check: BuildCheck) -> BuildCheck:
        """As `on_build`, for a check that asks what the API server makes of the build."""
        self.validation_checks.append(check)
        return check

    def on_project(self, check: ProjectCheck) -> ProjectCheck:
        """For what no entry point reaches."""
        self.project_checks.append(check)
        return check

    def on_change(self, check: ChangeCheck) -> ChangeCheck:
        """Each entry point whose objects differ from a revision's.

        Findings lie in today's files, related places too: `cause_of` finds the edit.
        """
        self.change_checks.append(check)
        return check
