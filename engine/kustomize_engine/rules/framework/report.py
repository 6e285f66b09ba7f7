"""Runs the rules on one entry point, reusing what they said about unchanged parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from kustomize_engine.evaluate.plugins.outputs import is_output
from kustomize_engine.model.facts import EntryRole, Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.values import Secrets
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.follow_on import is_follow_on, needs_a_parent
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.rules.framework.rule import Finding, RuleContext, Severity, Verdicts, Works
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.crashes import Crash, logged_crash
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import lingering, memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.problems import Problem, Unknown, current_places
from kustomize_engine.workspace.settings import Settings
from kustomize_engine.yaml.spans import Span

_Check = tuple[str, Severity, Callable[..., Verdicts]]
_BATCH = 24


class Verdict(NamedTuple):
    """`problem` is set where the finding is why the build fails.

    `is_local` says that the text alone causes it, whichever entry point uses that.
    """

    code: str
    severity: Severity
    said: Finding | Works
    problem: Problem | None = None
    is_local: bool = False


_Answers = list[Verdict | Crash]


@dataclass
class Report:
    """Findings by file. `works` cancels equal findings of other entry points, and of this one.

    Where there are `crashes`, findings are missing.
    """

    findings: dict[str, list[Verdict]] = field(default_factory=dict)
    works: set[tuple[str, Span]] = field(default_factory=set)
    crashes: set[Crash] = field(default_factory=set)
    secrets: Secrets | None = None

    @cached_property
    def paths(self) -> set[str]:
        """The files that the finished report bears on."""
        return {*self.findings, *(span.source.path for _, span in self.works)}

    def add(self, verdicts: Iterable[Verdict | Crash]) -> None:
        for verdict in verdicts:
            if isinstance(verdict, Crash):
                self.crashes.add(verdict)
            elif isinstance(verdict.said, Works):
                self.works.add((verdict.code, verdict.said.span.current))
            elif kept := _if_actionable(verdict, _current(verdict.said)):
                kept = redacted(kept, self.secrets) if self.secrets else kept
                self.findings.setdefault(verdict.said.span.source.path, []).append(kept)


def _current(finding: Finding) -> Finding:
    """It may have been kept across an edit that moved its text."""
    span, related = finding.span.current, current_places(finding.related)
    is_same = span is finding.span and related == finding.related
    return finding if is_same else replace(finding, span=span, related=related)


def _if_actionable(verdict: Verdict, finding: Finding) -> Verdict | None:
    """Nobody can edit a fetched file, or what helm or a plugin printed."""
    if is_output(finding.span):
        is_kept = verdict.severity is Severity.ERROR
    elif is_cached(finding.span.path):
        is_kept = verdict.problem is not None
    else:
        return verdict._replace(said=finding)
    return verdict._replace(said=replace(finding, fix=None)) if is_kept else None


@memoised
def report_of(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Report:
    report = Report()
    try:
        _fill(
            report, RuleContext(workspace, project, entry_point, build_of(workspace, entry_point))
        )
    except Exception as error:
        report.crashes.add(logged_crash("The check of an entry point", error))
    return report


def _fill(report: Report, context: RuleContext) -> None:
    workspace, project, _, build = context
    report.secrets = build.secrets
    report.crashes.update(p.detail for p in build.problems if isinstance(p.detail, Crash))
    report.add(_explained_problems(context, excuse_components=True))
    for at in range(0, len(build.layers), _BATCH):
        report.add(_on_layers(workspace, project, tuple(build.layers[at : at + _BATCH])))

    def on_object(resource: Resource, settings: Settings) -> _Answers:
        workspace.checkpoint()
        return resource.derived(
            (answers_of, settings), lambda r: answers_of("object_checks", r, settings)
        )

    report.add(build.tracked_resources.collect(on_object, project.settings, name=answers_of))
    for check in _checks("build_checks"):
        workspace.checkpoint()
        report.add(_verdicts([check], (context,), is_local=False))


@memoised
def project_report(workspace: Workspace, project: Project) -> Report:
    """What holds apart from any entry point."""
    report = Report()
    report.add(answers_of("project_checks", workspace, project))
    return report


@memoised
def explanations_of(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> list[Finding]:
    """Why a build fails, without running the other checks."""
    context = RuleContext(workspace, project, entry_point, build_of(workspace, entry_point))
    explained = _explained_problems(context, excuse_components=False)
    verdicts = (
        redacted(verdict, context.build.secrets)
        for verdict in explained
        if isinstance(verdict, Verdict)
    )
    return [verdict.said for verdict in verdicts if isinstance(verdict.said, Finding)]


def redacted(verdict: Verdict, secrets: Secrets) -> Verdict:
    """Every finding passes here, so a rule may quote what it likes."""
    said = verdict.said
    if not isinstance(said, Finding):
        return verdict
    fix = said.fix and replace(said.fix, title=secrets.redact(said.fix.title))
    message, related = secrets.redact(said.message), secrets.redacted_places(said.related)
    return verdict._replace(said=replace(said, message=message, related=related, fix=fix))


def _explained_problems(
    context: RuleContext, *, excuse_components: bool
) -> Iterator[Verdict | Crash]:
    rules = all_rules()
    seen: set[tuple[str, Span]] = set()
    for layer in context.build.layers_with_problems:
        for problem in layer.problems:
            # One entry may fail for hundreds of objects, and is explained once.
            if (problem.code, problem.span) in seen or is_follow_on(problem, layer):
                continue
            if excuse_components and needs_a_parent(problem, layer, context.build):
                continue
            seen.add((problem.code, problem.span))
            rule = rules.get(problem.code)
            findings: list[Finding] = []
            if rule and rule.explainer:
                try:
                    findings = list(rule.explainer(problem, layer, context))
                except Exception as error:
                    yield logged_crash(f"The rule {rule.code}", error)
            is_unknown = isinstance(problem, Unknown)
            severity = Severity.INFO if is_unknown else Severity.ERROR
            for finding in findings or [Finding(problem.span, problem.message, problem.related)]:
                level = finding.severity or severity
                yield Verdict(problem.code, level, finding, None if is_unknown else problem)


@cache
def _checks(scope: str) -> list[_Check]:
    rules = all_rules().values()
    return [(rule.code, rule.severity, check) for rule in rules for check in getattr(rule, scope)]


def answers_of(scope: str, *arguments: Any) -> _Answers:
    is_local = scope in ("document_checks", "kustomization_checks")
    return _verdicts(_checks(scope), arguments, is_local=is_local)


def _verdicts(checks: list[_Check], arguments: tuple[Any, ...], *, is_local: bool) -> _Answers:
    """A crash in one rule costs only that rule's findings."""
    verdicts: _Answers = []
    for code, severity, check in checks:
        try:
            for said in check(*arguments):
                level = getattr(said, "severity", None) or severity
                verdicts.append(Verdict(code, level, said, None, is_local))
        except Exception as error:
            verdicts.append(logged_crash(f"The rule {code}", error))
    return verdicts


@memoised
def _on_layers(workspace: Workspace, project: Project, layers: tuple[Layer, ...]) -> _Answers:
    """A batch, so that a build of very many layers asks again about a few."""
    verdicts: _Answers = []
    for layer in layers:
        workspace.checkpoint()
        verdicts += layer.derived(_on_layer, _on_layer)
        verdicts += _on_kustomization(workspace, project, layer.directory)
        verdicts += _on_files(workspace, layer.derived(_files, _files))
    return verdicts


def _on_layer(layer: Layer) -> _Answers:
    verdicts = answers_of("layer_checks", layer)
    for loaded in layer.facts_of(Loaded):
        if loaded.path is None:
            verdicts += [
                v for d in loaded.documents for v in answers_of("document_checks", d, loaded.role)
            ]
    return verdicts


def _files(layer: Layer) -> tuple[tuple[str, EntryRole], ...]:
    return tuple((f.path, f.role) for f in layer.facts_of(Loaded) if f.path and f.documents)


@memoised
def _on_files(workspace: Workspace, files: tuple[tuple[str, EntryRole], ...]) -> _Answers:
    return [verdict for path, role in files for verdict in _on_file(workspace, path, role)]


@lingering
def _on_file(workspace: Workspace, path: str, role: EntryRole) -> _Answers:
    check = partial(answers_of, "document_checks")
    return [
        verdict
        for document in documents(workspace, path)
        for verdict in workspace.reuse(document, partial(check, document, role))
    ]


@memoised
def _on_kustomization(workspace: Workspace, project: Project, directory: str) -> _Answers:
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return []
    return answers_of("kustomization_checks", kustomization, workspace, project)
