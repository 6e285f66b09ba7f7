"""An Argo CD Application does something that its AppProject does not permit.

The project must list the Application's repository under `sourceRepos`, its cluster and every
namespace that it deploys to under `destinations`, and each cluster-scoped kind under
`clusterResourceWhitelist`. An Application outside Argo CD's own namespace also needs
`sourceNamespaces`. Where the repository has several versions of a project, all must forbid it.
Argo CD makes the project `default` itself, so a list that its manifest omits still permits all.
A kind that Argo CD excludes, by default or in `argocd-cm`, is never synced and needs no permission.

It is only an info if nothing deploys the project's file and other projects are made elsewhere, or
if the Application lies in the namespace of what may be another Argo CD. `CreateNamespace=true`
needs the kind Namespace too, unless the namespace exists. Administrators often make it beforehand,
so that is an info once the Application is committed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kustomize_engine.analysis.references.written_names import WrittenNames
from kustomize_engine.analysis.suggestions import is_one_slip, listed, slip_of
from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.argo_example import project_example
from kustomize_engine.rules.gitops.argo_objects import ArgoObject, on_argo_object
from kustomize_engine.workspace.decode import mapping_at, scalar_at, scalars_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, find, text_at
from kustomize_engine.yaml.spans import Span

RULE = Rule("forbidden-by-project", Severity.ERROR, project_example("shop"), project_example("web"))


@dataclass
class _Versions:
    """Those of one AppProject that may govern an Application."""

    name: str
    resources: list[Resource]
    is_doubtful: bool = False

    @cached_property
    def specs(self) -> list[Node | None]:
        from kustomize_engine.analysis.app_projects import applied_spec

        return [applied_spec(each) for each in self.resources]

    def forbid(self, permits: Callable[[Node | None], bool]) -> bool:
        return not any(map(permits, self.specs))

    def finding(self, span: Span, what: str, key: str, *related: Related) -> Finding:
        first = self.resources[0]
        spec = mapping_at(first.node, "spec")
        place = spec.key_span(key) if spec and key in spec.fields else first.span
        verb = "Remove it from" if key.endswith("Blacklist") else "Allow it in"
        message = f"The AppProject '{self.name}' does not permit {what}. {verb} its '{key}'"
        related = (Related(place, f"AppProject/{self.name}"), *related)
        severity = Severity.INFO if self.is_doubtful else None
        # Each kind needs an entry of its own, so those are many mistakes and not one.
        relies_on = "" if "Resource" in key else f"{self.name}/{key}"
        return Finding(span, message, related, severity=severity, relies_on=relies_on)


def _versions(
    workspace: Workspace, project: Project, application: Mapping, beside: Sequence[Resource]
) -> _Versions | None:
    from kustomize_engine.analysis.app_projects import DEFAULT, app_projects

    name = text_at(application, "spec", "project")
    projects = app_projects(workspace, project)
    known = projects.by_name.get(name, [])
    namespace = text_at(application, "metadata", "namespace")
    if known and (own := [resource for resource in known if resource in beside]):
        return _Versions(name, own)
    # Every Argo CD has a default project, and the one in the repository may be another's.
    if not known or name == DEFAULT:
        return None
    is_foreign = all(_are_two_instances(namespace, each.id.namespace) for each in known)
    return _Versions(name, known, is_foreign or projects.doubtful.issuperset(known))


def _are_two_instances(one: str, other: str) -> bool:
    from kustomize_engine.project.gitops.application_sets.clusters import are_two_instances

    return are_two_instances(one, other) and not is_one_slip(one, other)


@on_argo_object(RULE)
def declared(found: ArgoObject, workspace: Workspace, project: Project) -> Iterator[Finding]:
    for application in found.applications:
        if versions := _versions(workspace, project, application, found.beside):
            yield from _forbidden(workspace, project, found.resource, application, versions)
            yield from _forbidden_creation(workspace, project, application, versions)
        else:
            yield from _mistyped(workspace, project, application)


def _forbidden(
    workspace: Workspace,
    project: Project,
    owner: Resource,
    application: Mapping,
    versions: _Versions,
) -> Iterator[Finding]:
    from kustomize_engine.analysis.app_projects import app_projects, destination_of
    from kustomize_engine.project.argo import permissions
    from kustomize_engine.project.gitops.addresses import argo_sources, is_unfilled

    projects, namespace = app_projects(workspace, project), owner.id.namespace
    homes = [resource.id.namespace for resource in versions.resources]
    is_outside = namespace and all(
        home and home != namespace and not is_unfilled(home) for home in homes
    )
    if is_outside and versions.forbid(
        lambda spec: permissions.permits_namespace_of_application(spec, namespace)
    ):
        span = (find(application, "spec", "project") or application).span
        what = f"Applications in the namespace '{namespace}'"
        found = versions.finding(span, what, "sourceNamespaces")
        yield replace(found, message=f"{found.message}, or move this to '{homes[0]}'")
    for source in (
        () if projects.is_extended(versions.name, "repository") else argo_sources(application)
    ):
        url = scalar_at(source, "repoURL")
        if url and versions.forbid(lambda spec: permissions.permits_source(spec, url.text)):  # noqa: B023
            yield versions.finding(url.span, f"the repository '{url.text}'", "sourceRepos")
    written = mapping_at(application, "spec", "destination")
    if written is None or projects.is_extended(versions.name, "cluster"):
        return
    destination = destination_of(workspace, project, application)
    if versions.forbid(lambda spec: permissions.permits_destination(spec, destination)):
        anywhere = destination._replace(namespace=None)
        if versions.forbid(lambda spec: permissions.permits_destination(spec, anywhere)):
            node, what = find(written, "server") or find(written, "name"), "this cluster"
        elif destination.namespace:
            node, what = find(written, "namespace"), f"the namespace '{destination.namespace}'"
        else:
            node, what = None, "a destination without a namespace"
        yield versions.finding((node or written).span, what, "destinations")


def _forbidden_creation(
    workspace: Workspace, project: Project, application: Mapping, versions: _Versions
) -> Iterator[Finding]:
    """Argo CD leaves a namespace alone that exists, unless it is to manage its metadata."""
    from kustomize_engine.project.argo.destination import destination_namespace
    from kustomize_engine.project.argo.permissions import list_that_forbids

    policy, namespace = find(application, "spec", "syncPolicy"), destination_namespace(application)
    options = (o for o in scalars_at(policy, "syncOptions") if o.text == "CreateNamespace=true")
    option = next(options, None)
    if option is None or namespace is None:
        return
    specs = versions.specs
    keys = [list_that_forbids(s, "", "Namespace", namespace.text, namespaced=False) for s in specs]
    if not all(keys):
        return
    finding = versions.finding(option.span, "the kind Namespace, which this creates", keys[0])
    if find(policy, "managedNamespaceMetadata"):
        yield finding
    elif not WrittenNames(workspace, project).defining("Namespace", namespace.text):
        # Whoever has just typed another namespace or project has yet to see it sync.
        causes = Related(namespace.span, "The namespace"), _deployer(application)
        yield replace(
            finding,
            message=f"{finding.message}, unless '{namespace.text}' is made beforehand",
            related=(*finding.related, *causes),
            severity=finding.severity or Severity.WARNING,
        ).excused("administrators often do that")


def _mistyped(workspace: Workspace, project: Project, application: Mapping) -> Iterator[Finding]:
    """A project that is not here may well be made elsewhere, unless its name is a slip."""
    from kustomize_engine.analysis.app_projects import DEFAULT, app_projects

    name = scalar_at(application, "spec", "project")
    if name is None or name.text == DEFAULT:
        return
    if meant := slip_of(name.text, app_projects(workspace, project).by_name):
        fix = Fix(f"Change to {meant}", lambda: [replace_scalar(name, meant)])
        yield Finding(
            name.span,
            f"The repository has no AppProject '{name.text}'. Did you mean '{meant}'?",
            fix=fix if name.span.text.strip("'\"") == name.text else None,
            severity=Severity.WARNING,
        ).excused("it may be made elsewhere")


@RULE.on_build
def rendered(context: RuleContext) -> Iterator[Finding]:
    workspace, project, entry_point, _ = context
    if entry_point.kind != "argocd":
        return
    from kustomize_engine.project.argo.application import Application
    from kustomize_engine.project.gitops.deployments import objects_of

    assert isinstance(entry_point, Application)
    declaration = entry_point.declaration(workspace)
    if declaration is None or declaration.is_guess:
        return
    application = declaration.node
    versions = _versions(workspace, project, application, objects_of(workspace, entry_point.holder))
    if versions and _deploys_work_tree(context, application, entry_point.name.file):
        yield from _forbidden_kinds(context, application, versions)
        yield from _forbidden_namespaces(context, application, versions)


def _deploys_work_tree(context: RuleContext, application: Mapping, file: str) -> bool:
    from kustomize_engine.project.gitops.addresses import argo_address, argo_sources
    from kustomize_engine.project.gitops.branches import follows_work_tree
    from kustomize_engine.project.gitops.checkouts import checkout_of

    workspace, project, _, _ = context
    return all(
        follows_work_tree(workspace, address, checkout_of(workspace, project, address, file))
        for address in map(argo_address, argo_sources(application))
    )


def _forbidden_kinds(
    context: RuleContext, application: Mapping, versions: _Versions
) -> Iterator[Finding]:
    from kustomize_engine.project.argo.destination import namespaced_kinds
    from kustomize_engine.project.argo.exclusions import is_excluded
    from kustomize_engine.project.argo.permissions import list_that_forbids

    resources = context.build.resources
    kinds, specs = namespaced_kinds(resources), versions.specs
    verdicts: dict[tuple[str, str, str], str] = {}
    refused: dict[tuple[str, str, str], list[Resource]] = {}
    for resource in resources:
        group, _, kind, name, _ = resource.id
        scope = kinds.get((group, kind))
        asked = (group, kind, "" if scope else name)
        if asked not in verdicts:
            scopes = (True, False) if scope is None else (scope,)
            keys = [list_that_forbids(spec, *asked, namespaced=s) for spec in specs for s in scopes]
            verdicts[asked] = keys[0] if all(keys) else ""
        if key := verdicts[asked]:
            refused.setdefault((group, kind, key), []).append(resource)
    for (group, kind, key), some in refused.items():
        if is_excluded(context.workspace, context.project, group, kind):
            continue
        what = f"the kind {kind}" + (f" of '{group}'" if group else "")
        span = (find(some[0].first.node, "kind") or some[0].node).span
        yield versions.finding(span, what, key, _deployer(application))


def _forbidden_namespaces(
    context: RuleContext, application: Mapping, versions: _Versions
) -> Iterator[Finding]:
    from kustomize_engine.analysis.app_projects import app_projects, destination_of
    from kustomize_engine.project.argo.destination import namespaced_kinds
    from kustomize_engine.project.argo.permissions import permits_destination

    workspace, project, _, build = context
    own = destination_of(workspace, project, application)
    is_told = versions.forbid(lambda spec: permits_destination(spec, own))
    if is_told or app_projects(workspace, project).is_extended(versions.name, "cluster"):
        return
    kinds = namespaced_kinds(build.resources)
    by_namespace: dict[str, list[Resource]] = {}
    for resource in build.resources:
        if resource.id.namespace and kinds.get((resource.id.group, resource.id.kind)):
            by_namespace.setdefault(resource.id.namespace, []).append(resource)
    for namespace, some in by_namespace.items():
        there = own._replace(namespace=namespace)
        if versions.forbid(lambda spec: permits_destination(spec, there)):  # noqa: B023
            span = (find(some[0].node, "metadata", "namespace") or some[0].node).span
            what = f"the namespace '{namespace}' of {listed(resource.label for resource in some)}"
            yield versions.finding(span, what, "destinations", _deployer(application))


def _deployer(application: Mapping) -> Related:
    return Related((find(application, "spec", "project") or application).span, "The Application")
