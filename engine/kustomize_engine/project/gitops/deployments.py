"""An entry point that Flux or Argo CD declares.

Its declaration is taken from the output of whatever deploys that in turn, its holder, so that the
holder's patches and variables apply to it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, Self

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.placeholders import has_build_variable
from kustomize_engine.model.build import Build
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.options import Context
from kustomize_engine.model.problem_details import Directory
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.model.secrets.values import OutsideSecrets
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.application_sets.clusters import Fleet, fleet_of
from kustomize_engine.project.gitops.application_sets.expansion import (
    Expansion,
    expand,
    secret_inputs,
    uses_clusters,
)
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    file_of,
    is_argo,
    is_flux,
    resource_sets_among,
    resource_sets_of,
)
from kustomize_engine.project.gitops.flux_instances import generated_from
from kustomize_engine.project.gitops.secret_variables import secret_variables
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find, mapping
from kustomize_engine.yaml.spans import Span

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets import expansion as resource_sets
    from kustomize_engine.project.project import Project


class UndeployedFiles(NamedTuple):
    """The declaring files of one directory that nothing in the project deploys.

    With `is_sync`, it stands for what a FluxInstance in the file generates, and `directory` is the
    one that it syncs.
    """

    directory: str
    files: tuple[str, ...]
    is_sync: bool = False


class Name(NamedTuple):
    kind: str
    namespace: str
    name: str
    file: str
    masked: str = ""  # `NAMESPACE/NAME` as written, if a Secret's value went into either.

    @property
    def shown(self) -> tuple[str, str]:
        """The namespace and the name, for ids and labels."""
        namespace, _, name = self.masked.partition("/")
        return (namespace, name) if self.masked else (self.namespace, self.name)


class Declaration(NamedTuple):
    """`node` is the resource's own, or one that an ApplicationSet makes.

    With `unknowns`, it stands for the Applications of a set that could not be made. With
    `is_guess`, it exists only if some cluster that is not known fits it. With `awaits_cluster`, it
    was meant to exist, but a selector may find no cluster yet. `maker` is the ResourceSet that made
    the resource.
    """

    resource: Resource
    node: Mapping
    unknowns: tuple[Unknown, ...] = ()
    is_guess: bool = False
    parameter_files: tuple[str, ...] = ()
    parameter_origins: tuple[Node, ...] = ()
    awaits_cluster: bool = False
    maker: Resource | None = None

    @property
    def written(self) -> Resource:
        """The object in a file that it stems from, which is the same in every holder."""
        return (self.maker or self.resource).first


@dataclass(frozen=True, kw_only=True)
class Deployment(EntryPoint):
    project: Project = field(hash=False)
    holder: EntryPoint | UndeployedFiles
    name: Name
    title: str = field(default="", compare=False)

    @property
    def id(self) -> str:
        above = self.holder.id if isinstance(self.holder, EntryPoint) else ""
        return f"{above}>{self.name.file}#{'/'.join(self.name.shown)}"

    def label(self, root: str) -> str:
        return self.title or self.name.shown[1]

    @property
    def home(self) -> str:
        """The directory that it all starts from: for Flux, the cluster's."""
        return [*self.holders()][-1].directory.removesuffix(os.sep + BOOTSTRAP)

    @property
    def lineage(self) -> list[Deployment]:
        """Itself and the deployments above it, nearest first."""
        return [up for up in (self, *self.holders()) if isinstance(up, Deployment)]

    @property
    def top(self) -> Deployment:
        """The one that it all starts from, which may be itself."""
        return self.holder.top if isinstance(self.holder, Deployment) else self

    def holders(self) -> Iterator[EntryPoint | UndeployedFiles]:
        """Nearest first."""
        yield self.holder
        if isinstance(self.holder, Deployment):
            yield from self.holder.holders()

    def fetching(self) -> Self:
        """The same, with its own and its holders' remote bases fetched anew."""
        holder = self.holder
        if isinstance(holder, Deployment):
            holder = holder.fetching()
        elif isinstance(holder, EntryPoint):
            holder = replace(holder, options=holder.options._replace(fetches=True))
        return replace(self, holder=holder, options=self.options._replace(fetches=True))

    def declaration(self, workspace: Workspace) -> Declaration | None:
        """None once an edit has removed or renamed it."""
        return declarations_in(workspace, self.project, self.holder).get(self.name)

    def span(self, workspace: Workspace) -> Span:
        declaration = self.declaration(workspace)
        return declaration.resource.span if declaration else start_of(self.name.file)

    def own_files(self, workspace: Workspace) -> set[str]:
        declaration = self.declaration(workspace)
        return {*declaration.resource.files, *declaration.parameter_files} if declaration else set()

    def outside_secrets(self, workspace: Workspace, build: Build) -> Callable[[], OutsideSecrets]:
        holder = build_of(workspace, self.holder) if isinstance(self.holder, EntryPoint) else None
        return lambda: secret_variables(workspace, self.project)._replace(
            holder=holder.secrets if holder else None
        )

    def failed(self, *problems: Problem) -> Layer:
        stand_in = Kustomization(self.directory, self.name.file, mapping({}, problems[0].span))
        return Layer(stand_in, Context(self.options), [], problems=[*problems], is_complete=False)

    def gone(self) -> Layer:
        message = f"{self.name.kind}/{self.name.shown[1]} is no longer declared"
        return self.failed(Unknown("not-evaluated", message, start_of(self.name.file)))

    def missing_path(self, holder: Node | None, directory: str) -> Layer:
        path = find(holder, "path") or holder
        assert path is not None
        text = path.text if isinstance(path, Scalar) else "."
        # Nothing fills in what another deployment applies straight from git.
        if has_build_variable(text) and not isinstance(self.holder, Deployment):
            message = f"The path '{text}' has a placeholder that another tool fills in"
            return self.failed(Unknown("not-evaluated", message, path.span))
        message = f"The repository has no directory '{text}'"
        return self.failed(
            Problem("missing-source-path", message, path.span, detail=Directory(directory))
        )


def objects_of(workspace: Workspace, holder: EntryPoint | UndeployedFiles) -> list[Resource]:
    if isinstance(holder, EntryPoint):
        return build_of(workspace, holder).resources
    if holder.is_sync:
        return generated_from(workspace, holder.files[0])
    return [found for path in holder.files for found in manifests_in(workspace, path).resources]


def resource_sets_in(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> dict[Resource, resource_sets.Expansion]:
    if not isinstance(holder, EntryPoint):
        return resource_sets_among(workspace, project, objects_of(workspace, holder))
    return resource_sets_of(workspace, project, holder)


def applied_with(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> list[Resource]:
    """Its objects, and those that its ResourceSets make for Flux."""
    sets = resource_sets_in(workspace, project, holder).values()
    return [*objects_of(workspace, holder), *(made for each in sets for made in each.objects)]


@memoised
def declarations_in(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> dict[Name, Declaration]:
    found = {}
    if isinstance(holder, EntryPoint):
        objects = build_of(workspace, holder).tracked_resources.filter(_bears_on_declarations)
    else:
        objects = objects_of(workspace, holder)
    secrets = [resource for resource in objects if resource.id.kind.endswith("Secret")]
    for resource in objects:
        if is_argo(resource) and resource.id.kind == "ApplicationSet":
            build = build_of(workspace, holder) if isinstance(holder, EntryPoint) else None
            expansion = expansion_of(workspace, project, resource, secrets, build)
            declared = _declared_by(workspace, resource, expansion)
        elif is_flux(resource) or is_argo(resource):
            declared = [Declaration(resource, resource.node)]
        else:
            continue
        for declaration in declared:
            name = id_of(declaration.node).name
            kind = "Application" if declaration.node is not resource.node else resource.id.kind
            masked = _masked_name(workspace, holder, resource, declaration.node)
            found[Name(kind, resource.id.namespace, name, file_of(resource), masked)] = declaration
    for maker, made in resource_sets_in(workspace, project, holder).items():
        for flux in filter(is_flux, made.objects):
            origins = made.objects[flux]
            files = (file_of(maker), *(origin.source.path for origin in origins))
            found[Name(flux.id.kind, flux.id.namespace, flux.id.name, file_of(flux))] = Declaration(
                flux, flux.node, parameter_files=files, parameter_origins=origins, maker=maker
            )
    return found


def _bears_on_declarations(resource: Resource) -> bool:
    return resource.id.kind.endswith("Secret") or is_flux(resource) or is_argo(resource)


def _masked_name(
    workspace: Workspace, holder: EntryPoint | UndeployedFiles, resource: Resource, node: Mapping
) -> str:
    if not isinstance(holder, EntryPoint) or resource.id == resource.first.id:
        return ""
    secrets = build_of(workspace, holder).secrets
    parts = filter(None, (find(node, "metadata", key) for key in ("namespace", "name")))
    written = resource.first.id
    return f"{written.namespace}/{written.name}" if any(map(secrets.reveals, parts)) else ""


def expansion_of(
    workspace: Workspace,
    project: Project,
    resource: Resource,
    beside: Iterable[Resource],
    build: Build | None = None,
) -> Expansion:
    """Of an ApplicationSet. `beside` are the objects that are deployed with it, by that `build`."""
    fleet = Fleet()
    if uses_clusters(resource):
        fleet = fleet_of(workspace, project, beside, resource.id.namespace)
    return expand(workspace, project, resource, fleet, secret_inputs(resource, build))


@memoised
def _declared_by(workspace: Workspace, resource: Resource, made: Expansion) -> list[Declaration]:
    found = [
        Declaration(resource, node, (), is_guess, row.files, row.origins, row.awaits_cluster)
        for node, is_guess, row in made.applications
    ]
    unknowns = tuple(
        Unknown("not-evaluated", message, span, omission=Omission.APPLICATION_SET)
        for span, message in made.unknowns.items()
    )
    rest = Declaration(resource, resource.node, unknowns, parameter_files=made.failing_files)
    return [*found, rest] if unknowns else found
