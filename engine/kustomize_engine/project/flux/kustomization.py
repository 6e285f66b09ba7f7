"""Renders a Flux Kustomization as kustomize-controller does."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kustomize_engine.evaluate.finalize.finish import finish
from kustomize_engine.evaluate.layers import evaluate, top_layer
from kustomize_engine.evaluate.load.confinement import from_another_repository, why_closed
from kustomize_engine.evaluate.run import Run
from kustomize_engine.evaluate.transformers.labels import add_pairs
from kustomize_engine.model.build import Build
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.options import Context, Options
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.flux.artifact import Artifact, Cause, artifact_of, exclusion_of
from kustomize_engine.project.flux.directory import gathered, has_kustomization
from kustomize_engine.project.flux.installation import Installation, installation_of
from kustomize_engine.project.flux.left_out import absence, left_out_of, sure_exclusion
from kustomize_engine.project.flux.substitution import substitute_variables
from kustomize_engine.project.flux.top_kustomization import overridden
from kustomize_engine.project.gitops.addresses import Address, flux_address, is_unfilled
from kustomize_engine.project.gitops.branches import follows_work_tree
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.project.gitops.declarations import BOOTSTRAP, closest, written_sources
from kustomize_engine.project.gitops.deployments import (
    Deployment,
    Name,
    UndeployedFiles,
    applied_with,
    declarations_in,
)
from kustomize_engine.project.gitops.overrides import existing
from kustomize_engine.workspace.decode import flag_at, mapping_at, records_at, scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.kustomization import (
    Kustomization,
    kustomization_files,
    kustomization_in,
)
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.nodes import Mapping, Node, find, mapping, sequence, string, text_at
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.field_specs import FieldSpec
from kustomize_schemas.kustomization import KUSTOMIZATION

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_REFUSAL = "Flux runs kustomize without Helm and plugins, and fails on it"
_ASSEMBLED = "An ArtifactGenerator assembles this path from several places, so it is not rendered"


@dataclass(frozen=True, kw_only=True)
class FluxKustomization(Deployment):
    """`checkout` is the directory that the `address` starts from."""

    kind = "flux"

    checkout: str
    address: Address = field(hash=False)
    artifact: Artifact = field(hash=False)

    def evaluate(self, workspace: Workspace) -> Build:
        return finish(workspace, _top_layer(workspace, self), self._after_build)

    def roots(self, workspace: Workspace) -> list[str]:
        return _roots(workspace, self) if self._is_faithful(workspace) else []

    def peer_files(self, workspace: Workspace) -> set[str]:
        if not records_at(self.spec(workspace), "dependsOn"):
            return set()
        declared = (declarations_in(workspace, self.project, holder) for holder in self.holders())
        return {name.file for names in declared for name in names}

    def borrows(self, workspace: Workspace) -> bool:
        return bool(records_at(self.spec(workspace), "postBuild", "substituteFrom"))

    def plain_builds(self, workspace: Workspace) -> list[Build]:
        is_bare = _is_bare(workspace, self)
        return [_bare_build(workspace, self)] if is_bare else super().plain_builds(workspace)

    def spec(self, workspace: Workspace) -> Mapping | None:
        declaration = self.declaration(workspace)
        return mapping_at(declaration.node, "spec") if declaration else None

    def installation(self, workspace: Workspace) -> Installation:
        """The Flux that applies this one."""
        return _installation(workspace, self.first)

    @property
    def first(self) -> FluxKustomization:
        """The one that deploys it in the end, and that no other is known to deploy."""
        return self.holder.first if isinstance(self.holder, FluxKustomization) else self

    def is_rooted(self, workspace: Workspace) -> bool:
        """Whether the repository sets up its cluster, and is not just one tenant of it."""
        return self.first.name.name == BOOTSTRAP or self.installation(workspace).file is not None

    def is_shelved(self, workspace: Workspace) -> bool:
        """Whether it comes from a part of the repository that the artifact leaves out."""
        first = self.first
        paths = (first.name.file, *first.roots(workspace)[:1])
        left_out = all(exclusion_of(workspace, first.artifact, path) for path in paths)
        return left_out and first.name.name != BOOTSTRAP

    def skipped_links(self, workspace: Workspace) -> list[str]:
        """Those that a bare directory seems to deploy."""
        is_bare = _is_bare(workspace, self) and not self.address.is_wrapper
        return gathered(workspace, self.artifact, self.directory).links if is_bare else []

    def unsubstituted(self, workspace: Workspace) -> list[Resource]:
        return _before_substitution(workspace, self).resources

    def relatives(self, workspace: Workspace) -> list[FluxKustomization]:
        """Those declared beside this one, or beside one of its holders."""
        return [
            found
            for holder in self.holders()
            for found in flux_kustomizations(workspace, self.project, holder)
        ]

    def _is_faithful(self, workspace: Workspace) -> bool:
        """Whether the work tree has the layout of the artifact, as far as this reaches."""
        if not self.address.within:
            return self.address.within is not None
        reached = (d for root in _roots(workspace, self) for d in reachable(workspace, root))
        return all(is_within(directory, _limit(self)) for directory in reached)

    def _after_build(self, run: Run) -> None:
        declaration = self.declaration(run.workspace)
        if declaration is None:
            return
        run.layer.borrowed.append(declaration.resource)
        spec, top = find(declaration.node, "spec"), run.layer.inclusions[0].layer
        assert top is not None
        if not self.is_shelved(run.workspace):
            run.layer.problems += left_out_of(run.workspace, self.project, self.artifact, top)
        if decryption := mapping_at(spec, "decryption"):
            _drop_sops_metadata(run, decryption)
        if post_build := mapping_at(spec, "postBuild"):
            substitute_variables(run, self, post_build)
        for kind in (StepKind.LABELS, StepKind.ANNOTATIONS):
            if pairs := mapping_at(spec, "commonMetadata", kind.value):
                own = FieldSpec("", "", "", f"metadata/{kind.value}", True)
                texts = run.decode(pairs, KUSTOMIZATION.fields["commonLabels"], strict=False)
                add_pairs(run, run.step(kind, texts), texts, (own,))


@memoised
def flux_kustomizations(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> list[FluxKustomization]:
    """Those of a holder whose path is, or should be, in the workspace."""
    found = (
        _located(workspace, project, holder, name, declaration.resource)
        for name, declaration in declarations_in(workspace, project, holder).items()
        if name.kind == "Kustomization"
    )
    return list(filter(None, found))


def _located(
    workspace: Workspace,
    project: Project,
    holder: EntryPoint | UndeployedFiles,
    name: Name,
    node: Resource,
) -> FluxKustomization | None:
    address = _address(workspace, project, node)
    if address is None or is_unfilled(address.path):
        return None
    checkout = checkout_of(workspace, project, address, name.file)
    if checkout is None:
        return None
    path = join(checkout, address.path)
    kind, directory = resolve(workspace, path)
    source = _source(workspace, project, holder, name, address)
    artifact = artifact_of(checkout, address.source[0], source)
    is_supplied = any(is_within(path, d) or is_within(d, path) for d in artifact.included)
    if kind is not Kind.DIRECTORY and (
        is_supplied or not follows_work_tree(workspace, address, checkout)
    ):
        return None
    own = project.options
    # Flux lifts the load restrictor, but has nothing beyond the repository.
    is_in_git = git_top(workspace, checkout) is not None
    options = Options(
        root_only=False,
        as_intended=own.as_intended,
        fetches=own.fetches,
        refusal=_REFUSAL,
        confined_to=project.root if is_in_git or own.root_only else None,
        deployer="Flux" if is_in_git else "",
        supplied=artifact.included,
    )
    return FluxKustomization(
        directory,
        options,
        project=project,
        holder=holder,
        name=name,
        checkout=checkout,
        address=address,
        artifact=artifact,
    )


@memoised
def _address(workspace: Workspace, project: Project, resource: Resource) -> Address | None:
    """It outlasts an edit of another Kustomization in the same holder."""
    return flux_address(workspace, project, resource)


def _source(
    workspace: Workspace,
    project: Project,
    holder: EntryPoint | UndeployedFiles,
    name: Name,
    address: Address,
) -> Resource | None:
    """As a holder deploys it, with its patches. Else the one nearest to the cluster's directory."""
    holders = [holder, *holder.holders()] if isinstance(holder, Deployment) else [holder]
    for each in holders:
        if deployed := _sources_in(workspace, project, each).get(address.source):
            return closest(deployed, name.file)
    kind, wanted = address.source
    written = written_sources(workspace, project).get(kind, ())
    return closest((found for found in written if found.id.name == wanted), holders[-1].directory)


@memoised
def _sources_in(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> dict[tuple[str, str], list[Resource]]:
    found: dict[tuple[str, str], list[Resource]] = {}
    for resource in applied_with(workspace, project, holder):
        if resource.id.group == "source.toolkit.fluxcd.io":
            found.setdefault((resource.id.kind, resource.id.name), []).append(resource)
    return found


@memoised
def _installation(workspace: Workspace, first: FluxKustomization) -> Installation:
    """`first` has no Kustomization above it. Flux is often among what it or its holder deploys."""
    reach = first.holder.reach(workspace) if isinstance(first.holder, EntryPoint) else []
    known = frozenset((*reach, *first.reach(workspace), os.path.dirname(first.name.file)))
    return installation_of(workspace, first.project, first.home, known)


def _roots(workspace: Workspace, flux: FluxKustomization) -> list[str]:
    components = scalars_at(flux.spec(workspace), "components")
    roots = [resolve(workspace, join(flux.directory, entry.text)).path for entry in components]
    if _is_bare(workspace, flux):
        roots += [path for path, is_directory in _gathered(workspace, flux).items() if is_directory]
    return [_limit(flux) if flux.address.is_wrapper else flux.directory, *roots]


def _limit(flux: FluxKustomization) -> str:
    return join(flux.checkout, flux.address.within or "")


def _is_bare(workspace: Workspace, flux: FluxKustomization) -> bool:
    """It reads no kustomization, so that typing in one does not start the search for roots anew."""
    if flux.address.is_wrapper or not has_kustomization(workspace, flux.artifact, flux.directory):
        return True
    return not kustomization_files(workspace, flux.directory)


def _written(workspace: Workspace, flux: FluxKustomization) -> Kustomization | None:
    return None if _is_bare(workspace, flux) else kustomization_in(workspace, flux.directory)


def _gathered(workspace: Workspace, flux: FluxKustomization) -> dict[str, bool]:
    found = gathered(workspace, flux.artifact, flux.directory).paths
    if flux.address.is_wrapper:
        return {path: found[path] for path in found if is_within(path, _limit(flux))}
    return found


@memoised
def _before_substitution(workspace: Workspace, flux: FluxKustomization) -> Build:
    return finish(workspace, _top_layer(workspace, flux))


@memoised
def _bare_build(workspace: Workspace, flux: FluxKustomization) -> Build:
    spec = flux.spec(workspace)
    if spec is None:
        return finish(workspace, flux.gone())
    if why := _why_closed(workspace, flux, spec):
        return finish(workspace, flux.failed(why))
    run = Run(workspace, _generated(workspace, flux, spec), Context(flux.options))
    return finish(workspace, evaluate(run))


@memoised
def _top_layer(workspace: Workspace, flux: FluxKustomization) -> Layer:
    spec = flux.spec(workspace)
    if spec is None:
        return flux.gone()
    if not flux.roots(workspace):
        return flux.failed(Unknown("not-evaluated", _ASSEMBLED, (find(spec, "path") or spec).span))
    if resolve(workspace, flux.directory).kind is not Kind.DIRECTORY:
        return flux.missing_path(spec, flux.directory)
    if why := _why_closed(workspace, flux, spec) or _why_absent(workspace, flux, spec):
        return flux.failed(why)
    written = _written(workspace, flux)
    original = written or _generated(workspace, flux, spec)
    components = scalars_at(spec, "components")
    if flag_at(spec, "ignoreMissingComponents"):
        components = existing(workspace, flux.directory, components)
    installation = flux.installation(workspace)
    known: dict[Node, Node] = workspace.reuse((overridden, spec), dict)
    kustomization = workspace.reuse(
        (original, spec, installation, *components),
        lambda: overridden(
            original, spec, components, installation, known, is_generated=not written
        ),
    )
    return top_layer(workspace, kustomization, Context(flux.options))


def _why_closed(workspace: Workspace, flux: FluxKustomization, spec: Mapping) -> Problem | None:
    context, span = Context(flux.options), (find(spec, "path") or spec).span
    return why_closed(workspace, context, flux.address.path, flux.directory, span, is_base=False)


def _why_absent(workspace: Workspace, flux: FluxKustomization, spec: Mapping) -> Problem | None:
    """A directory that is left out is there all the same if a file in it is brought back."""
    path, place = join(flux.checkout, flux.address.path), find(spec, "path") or spec
    exclusion = sure_exclusion(workspace, flux.project, flux.artifact, path)
    if exclusion is None or flux.is_shelved(workspace):
        return None
    if exclusion.cause is not Cause.LINK and (
        _written(workspace, flux) or _gathered(workspace, flux)
    ):
        return None
    return absence(flux.artifact, text_at(place), place.span, path, exclusion)


def _generated(workspace: Workspace, flux: FluxKustomization, spec: Mapping) -> Kustomization:
    paths = tuple(_gathered(workspace, flux))
    span = (find(spec, "path") or spec).span
    supplied = (place for place in flux.artifact.included if is_within(place, flux.directory))
    unknowns = tuple(os.path.relpath(place, flux.directory) for place in supplied)

    def generate() -> Kustomization:
        entries = [string(f"./{os.path.relpath(path, flux.directory)}", span) for path in paths]
        resources = mapping({"resources": sequence(entries, span)}, span)
        problems = tuple(from_another_repository(name, span) for name in unknowns)
        return Kustomization(flux.directory, flux.name.file, resources, problems=problems)

    return workspace.reuse((span, paths, unknowns), generate)


def _drop_sops_metadata(run: Run, decryption: Mapping) -> None:
    """Decrypting removes it. The values stay as they are, encrypted."""
    step = run.step(StepKind.DECRYPTION, decryption)
    run.apply_to_all(step, lambda found: found.changed(step, _without_sops(found.node)))


def _without_sops(node: Mapping) -> Mapping:
    data = mapping_at(node, "data")
    if data and "sops_mac" in data.fields:  # Generated from an encrypted env file.
        kept = {key: value for key, value in data.fields.items() if not key.startswith("sops_")}
        return node.set("data", data.with_fields(kept))
    return node.without("sops") if find(node, "sops", "mac") else node
