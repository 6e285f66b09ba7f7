"""The paths into a repository that Flux and Argo CD objects hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.addresses import (
    Address,
    argo_address,
    argo_sources,
    flux_address,
    source_address,
    written_path,
)
from kustomize_engine.project.gitops.declarations import (
    Sources,
    file_of,
    is_argo,
    is_flux,
    written_sources,
)
from kustomize_engine.project.gitops.deployments import expansion_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find, string, text_at, walk
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

_ARTIFACT = "@artifact/"
_PARAMETER = re.compile(r"\{\{\s*\.?([\w-]+)\s*\}\}")
_GENERATED_PATH = re.compile(r"\{\{[^}]*\bpath\b")
# Where their `spec` has the source and the path.
_READERS = {
    ("helm.toolkit.fluxcd.io", "HelmRelease"): (
        ("chart", "spec", "sourceRef"),
        ("chart", "spec", "chart"),
    ),
    ("source.toolkit.fluxcd.io", "HelmChart"): (("sourceRef",), ("chart",)),
    ("image.toolkit.fluxcd.io", "ImageUpdateAutomation"): (("sourceRef",), ("update", "path")),
}


class SourcePath(NamedTuple):
    """After `prefix`, `path` starts at `base` in a repository. `relative` paths start at `path`.

    `is_rendered` says that the proof builds whatever a template in the path stands for.
    """

    address: Address
    path: Node | None
    relative: tuple[Scalar, ...] = ()
    prefix: str = ""
    is_rendered: bool = False
    names_files: bool = False
    base: str = ""


def other_readers(workspace: Workspace, project: Project) -> Iterator[Resource]:
    """Flux's objects that read a directory of a repository, and deploy no kustomization."""
    for path in project.tree(workspace).yaml_files:
        if summary(workspace, path, _may_have_readers):
            found = manifests_in(workspace, path).resources
            yield from (r for r in found if (r.id.group, r.id.kind) in _READERS)


def _may_have_readers(text: str) -> bool:
    return "GitRepository" in text and any(group in text for group, _ in _READERS)


def source_paths(
    workspace: Workspace, project: Project, resource: Resource
) -> Iterator[SourcePath]:
    sources, spec = written_sources(workspace, project), find(resource.node, "spec")
    if is_argo(resource):
        is_set = resource.id.kind == "ApplicationSet"
        is_expanded = is_set and not expansion_of(workspace, project, resource, ()).unknowns
        found = _argo_sources(resource.node, is_expanded=is_expanded)
        yield from (each for each in found if each.address.repository)
    elif keys := _READERS.get((resource.id.group, resource.id.kind)):
        reference, path, file = find(spec, *keys[0]), find(spec, *keys[1]), file_of(resource)
        if text_at(reference, "kind") == "GitRepository":
            read = source_address(sources, reference, text_at(path), file)
            yield SourcePath(read, path)
    elif not is_flux(resource):
        yield from _copies(sources, spec, file_of(resource))
    elif address := flux_address(workspace, project, resource):
        base, path = _base_of(written_path(resource), address.path), find(spec, "path")
        template = _template_of(path)
        yield SourcePath(
            address,
            None if base is None or address.within is None else template or path,
            tuple(scalars_at(spec, "components")),
            is_rendered=template is not None,
            base=base or "",
        )


def _template_of(node: Node | None) -> Scalar | None:
    """The text from which a ResourceSet made a value, without its quotes."""
    if not (node and node.write and node.write.step.kind is StepKind.TEMPLATE):
        return None
    source, start, end = node.span
    quotes = int(node.span.text.startswith(("'", '"')))
    inner = Span(source, start + quotes, end - quotes)
    return string(inner.text, inner) if "<<" in inner.text else None


def _copies(sources: Sources, spec: Node | None, file: str) -> Iterator[SourcePath]:
    """Of an ArtifactGenerator. A directory that keeps its name in the artifact goes on doing so."""
    artifacts = records_at(spec, "artifacts")
    for reference in records_at(spec, "sources"):
        prefix = f"@{text_at(reference, 'alias')}/"
        for copy in (copy for artifact in artifacts for copy in records_at(artifact, "copy")):
            if not text_at(copy, "from").startswith(prefix):
                continue
            origin = text_at(copy, "from").removeprefix(prefix)
            address = source_address(sources, reference, origin.removesuffix("/**"), file)
            yield SourcePath(address, find(copy, "from"), prefix=prefix, names_files=True)
            place = text_at(copy, "to").removeprefix(_ARTIFACT).strip("/")
            if origin.endswith("/**") and (base := _base_of(place, address.path)) is not None:
                yield SourcePath(address, find(copy, "to"), prefix=_ARTIFACT, base=base)


def _base_of(path: str, origin: str) -> str | None:
    """Where an artifact starts in the repository, if its `path` is the end of `origin` there."""
    keeps_name = not path or f"/{origin}".endswith(f"/{path}")
    return origin.removesuffix(path) if keeps_name else None


def _argo_sources(root: Mapping, *, is_expanded: bool) -> Iterator[SourcePath]:
    template = find(root, "spec", "template")
    generators = find(root, "spec", "generators")
    parts = [node for _, node in walk(generators)] if generators else []
    gits = [git for part in parts if isinstance(git := find(part, "git"), Mapping)]
    own = argo_sources(template or root)
    # A generator's template is laid over the set's.
    overrides = [
        own[0].with_fields(own[0].fields | source.fields) if own else source
        for part in parts
        for source in argo_sources(find(part, "template"))
    ]
    for source in (*own, *overrides):
        path = text_at(source, "path")
        is_rendered = is_expanded or bool(gits and _GENERATED_PATH.search(path))
        values = scalars_at(source, "helm", "valueFiles")
        if "chart" not in source.fields:
            relative = scalars_at(source, "kustomize", "components")
            relative += (node for node in values if not node.text.startswith(("$", "/")))
            found = _argo_source(source, find(source, "path"))
            yield found._replace(relative=tuple(relative), is_rendered=is_rendered)
        for lender in own:
            prefix = f"${text_at(lender, 'ref')}/"
            for node in (node for node in values if node.text.startswith(prefix)):
                yield _argo_source(lender, node, prefix)._replace(names_files=True)
        if parameter := _PARAMETER.fullmatch(path):
            for part in parts:
                for element in records_at(part, "list", "elements"):
                    yield _argo_source(source, find(element, parameter[1]))
    for git in gits:
        for key in ("directories", "files"):
            for entry in records_at(git, key):
                yield _argo_source(git, find(entry, "path"))._replace(names_files=key == "files")


def _argo_source(repository: Mapping, path: Node | None, prefix: str = "") -> SourcePath:
    address = argo_address(repository, text_at(path).removeprefix(prefix))
    return SourcePath(address, path, prefix=prefix)
