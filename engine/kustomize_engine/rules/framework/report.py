"""Runs the rules on one entry point, reusing what they said about unchanged parts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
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
_FAN_OUT = 5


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

    works: set[tuple[str, Span]] = field(default_factory=set)
    crashes: set[Crash] = field(default_factory=set)
    secrets: Secrets | None = None
    _raw: dict[str, list[Verdict]] = field(default_factory=dict)
    _told: dict[str, list[Verdict]] = field(default_factory=dict)

    @cached_property
    def paths(self) -> set[str]:
        """The files that the finished report bears on."""
        return {*self._raw, *(span.source.path for _, span in self.works)}

    @property
    def findings(self) -> dict[str, list[Verdict]]:
        return {path: self.findings_in(path) for path in self._raw}

    def findings_in(self, path: str) -> list[Verdict]:
        """They are redacted only now, so that an open file does not wait for the others."""
        if path in self._raw and path not in self._told:
            try:
                self._told[path] = [_as_told(verdict, self.secrets) for verdict in self._raw[path]]
            except Exception as error:
                # The crashes may have been told by now, and no marks would say that all is well.
                self.crashes.add(crash := logged_crash("The check of an entry point", error))
                self._told[path] = [
                    verdict._replace(said=Finding(verdict.said.span.current, crash.message))
                    for verdict in self._raw[path]
                ]
        return self._told.get(path, [])

    def add(self, verdicts: Iterable[Verdict | Crash]) -> None:
        for verdict in verdicts:
            if isinstance(verdict, Crash):
                self.crashes.add(verdict)
            elif isinstance(verdict.said, Works):
                self.works.add((verdict.code, verdict.said.span.current))
            elif kept := _if_actionable(verdict, verdict.said):
                self._raw.setdefault(verdict.said.span.source.path, []).append(kept)


def _as_told(verdict: Verdict, secrets: Secrets | None) -> Verdict:
    """It may have been kept across an edit that moved its text."""
    finding = verdict.said
    assert isinstance(finding, Finding)
    span, related = finding.span.current, current_places(finding.related)
    if span is not finding.span or related != finding.related:
        verdict = verdict._replace(said=replace(finding, span=span, related=related))
    return redacted(verdict, secrets) if secrets else verdict


def _if_actionable(verdict: Verdict, finding: Finding) -> Verdict | None:
    """Nobody can edit a fetched file, or what helm or a plugin printed."""
    if is_output(finding.span):
        is_kept = verdict.severity is Severity.ERROR
    elif is_cached(finding.span.path):
        is_kept = verdict.problem is not None
    else:
        return verdict
    return verdict._replace(said=replace(finding, fix=None)) if is_kept else None


@memoised
def report_of(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Report:
    report = Report()
    try:
        report.secrets = build_of(workspace, entry_point).secrets
        report.add(other_answers(workspace, project, entry_point))
        report.add(validation_answers(workspace, project, entry_point))
    except Exception as error:
        report.crashes.add(logged_crash("The check of an entry point", error))
    return report


@memoised
def validation_answers(workspace: Workspace, project: Project, entry_point: EntryPoint) -> _Answers:
    context = RuleContext(workspace, project, entry_point, build_of(workspace, entry_point))
    return _on_build("validation_checks", context)


@memoised
def other_answers(workspace: Workspace, project: Project, entry_point: EntryPoint) -> _Answers:
    """Of all checks but those `on_validation`."""
    answers: _Answers = []
    try:
        _fill(
            answers, RuleContext(workspace, project, entry_point, build_of(workspace, entry_point))
        )
    except Exception as error:
        answers.append(logged_crash("The check of an entry point", error))
    return answers


def _fill(answers: _Answers, context: RuleContext) -> None:
    workspace, project, _, build = context
    answers += (p.detail for p in build.problems if isinstance(p.detail, Crash))
    answers += _explained_problems(context, excuse_components=True)
    for layers in build.tracked_layers.blocks:
        answers += _on_layers(workspace, project, tuple(layers))

    def on_object(resource: Resource, settings: Settings) -> _Answers:
        workspace.checkpoint()
        return resource.derived(
            (answers_of, settings), lambda r: answers_of("object_checks", r, settings)
        )

    answers += build.tracked_resources.collect(on_object, project.settings, name=answers_of)
    answers += _on_build("build_checks", context)


def _on_build(scope: str, context: RuleContext) -> _Answers:
    def between_checkpoints() -> Iterator[_Check]:
        for check in _checks(scope):
            context.workspace.checkpoint()
            yield check

    return _verdicts(between_checkpoints(), (context,), is_local=False)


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


@cache
def _layer_checks(topics: frozenset[Hashable]) -> list[_Check]:
    return [
        (rule.code, rule.severity, check)
        for rule in all_rules().values()
        for check in rule.layer_checks
        if check not in rule.topics or not topics.isdisjoint(rule.topics[check])
    ]


def answers_of(scope: str, *arguments: Any) -> _Answers:
    is_local = scope in ("document_checks", "kustomization_checks")
    return _verdicts(_checks(scope), arguments, is_local=is_local)


def _verdicts(checks: Iterable[_Check], arguments: tuple[Any, ...], *, is_local: bool) -> _Answers:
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
    """A batch has a few smaller ones, so a build of very many layers asks again about a few."""
    verdicts: _Answers = []
    if len(layers) > _FAN_OUT:
        size = max(_FAN_OUT, len(layers) // _FAN_OUT + 1)
        for at in range(0, len(layers), size):
            verdicts += _on_layers(workspace, project, layers[at : at + size])
        return verdicts
    for layer in layers:
        workspace.checkpoint()
        verdicts += layer.derived(_on_layer, _on_layer)
        verdicts += _on_kustomization(workspace, project, layer.directory)
        verdicts += _on_files(workspace, layer.derived(_files, _files))
    return verdicts


def _on_layer(layer: Layer) -> _Answers:
    verdicts = _verdicts(_layer_checks(frozenset(layer.topics)), (layer,), is_local=False)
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
