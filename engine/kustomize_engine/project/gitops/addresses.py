"""Which repository, and which path in it, a Flux or Argo CD object names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.kubernetes.placeholders import BUILD_VARIABLE
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    Sources,
    closest,
    file_of,
    is_flux,
    source_named,
    written_sources,
)
from kustomize_engine.project.gitops.path_patterns import artifacts_of
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.yaml.nodes import Mapping, Node, fields_at, find, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_URL = re.compile(r"(?:[a-z+]+://[^/]+/|[^/@:]+@[^/:]+:)/?(.+?)(?:\.git)?/*", re.I)
_UNFILLED = re.compile(r"\$\{|\{\{")
PLACEHOLDER = re.compile(r"\$\{.*?\}|\{\{.*?\}\}|" + BUILD_VARIABLE.pattern)
VARYING_TAIL = re.compile(r"[^/]*(\$\{|\{\{|<<|[*?\[]|" + BUILD_VARIABLE.pattern + ").*", re.S)
_REF_PRECEDENCE = ("commit", "name", "semver", "tag", "branch")


class Address(NamedTuple):
    """`repository` is `owner/name` where a git URL is known, and otherwise any other identity.

    `is_bootstrap` says that Flux's convention makes it the repository that declares it.
    `branch` is empty if none is named, and None for what cannot be one, such as an image.
    `source` has the kind and name of Flux's. `within` is all that a path may draw on, where an
    artifact does not keep the repository's layout, or None if the path itself is put together.
    With `is_wrapper`, the artifact has nothing of the path but `within`, which lies right in it.
    """

    repository: str
    path: str
    is_git_url: bool = False
    is_bootstrap: bool = False
    branch: str | None = ""
    source: tuple[str, str] = ("", "")
    within: str | None = ""
    is_wrapper: bool = False


def is_unfilled(text: str) -> bool:
    return _UNFILLED.search(text) is not None


def repository_name(url: str) -> str:
    """`owner/name`. What stands before it differs between protocols, SSH aliases and mirrors."""
    found = _URL.fullmatch(url.strip())
    if found is None or is_unfilled(url):
        return ""
    segments = found[1].lower().replace("/_git/", "/").split("/")  # Azure has it only for HTTPS.
    return "/".join(segments[-2:])


def branch_name(revision: str) -> str:
    return revision.removeprefix("refs/heads/")


def written_path(flux: Resource) -> str:
    return _cleaned(text_at(flux.node, "spec", "path"))


def _cleaned(path: str) -> str:
    return posixpath.normpath("/" + path.lstrip("/")).lstrip("/")


def argo_sources(application: Node | None) -> list[Mapping]:
    """With a hydrator, that which it renders. What it syncs is only a copy of the result."""
    if isinstance(dry := find(application, "spec", "sourceHydrator", "drySource"), Mapping):
        return [dry]
    single = find(application, "spec", "source")
    several = records_at(application, "spec", "sources")
    return several or ([single] if isinstance(single, Mapping) else [])


def argo_address(source: Node, path: str | None = None) -> Address:
    """Of an Application's source, or of a git generator with one of its patterns."""
    url = text_at(source, "repoURL")
    revision = text_at(source, "targetRevision") or text_at(source, "revision")
    name, path = repository_name(url), text_at(source, "path") if path is None else path
    is_git_url = bool(name) and not url.startswith("oci://")
    return Address(name or url, _cleaned(path), is_git_url, branch=branch_name(revision))


def flux_address(workspace: Workspace, project: Project, resource: Resource) -> Address | None:
    """None where nothing tells which files the source holds."""
    reference = find(resource.node, "spec", "sourceRef")
    path, file = written_path(resource), file_of(resource)
    sources = written_sources(workspace, project)
    if not text_at(reference, "name"):
        return None
    if text_at(reference, "kind") != "ExternalArtifact":
        return source_address(sources, reference, path, file)
    makers = {
        generator: artifact
        for generator in sources.get("ArtifactGenerator", ())
        for artifact in artifacts_of(workspace, project, generator)
        if text_at(artifact, "name") == text_at(reference, "name")
    }
    maker = closest(makers, file)
    return _in_artifact(sources, maker, makers[maker], path) if maker else None


def source_address(sources: Sources, reference: Node | None, path: str, file: str) -> Address:
    kind, name = text_at(reference, "kind"), text_at(reference, "name")
    source = source_named(sources, reference, file)
    spec = find(source.node, "spec") if source else None
    is_git = kind == "GitRepository"
    repository = repository_name(text_at(spec, "url")) if is_git else ""
    return Address(
        repository or f"{kind}:{name}",
        path,
        is_git_url=bool(repository),
        is_bootstrap=is_git and name == BOOTSTRAP,
        branch=_flux_branch(spec) if is_git else None,
        source=(kind, name),
    )


def _flux_branch(spec: Node | None) -> str | None:
    given = {key: text for key, node in fields_at(spec, "ref").items() if (text := text_at(node))}
    if not given:
        return ""
    chosen = next((key for key in _REF_PRECEDENCE if key in given), None)
    return branch_name(given[chosen]) if chosen in ("name", "branch") else None


class _Copy(NamedTuple):
    """An ArtifactGenerator puts `origin` of a source at `place` in the artifact."""

    alias: str
    origin: str
    place: str
    is_plain: bool

    def covers(self, path: str) -> bool:
        return _is_under(path, self.place)

    @property
    def shift(self) -> tuple[str, str] | None:
        """Equal for copies that keep their positions relative to each other."""
        keeps_name = f"/{self.origin}".endswith(f"/{self.place}") or not self.place
        return (self.alias, self.origin.removesuffix(self.place).strip("/")) if keeps_name else None


def _is_under(path: str, directory: str) -> bool:
    return not directory or f"{path}/".startswith(f"{directory}/")


def _copy_of(entry: Mapping) -> _Copy:
    alias, _, origin = text_at(entry, "from").removeprefix("@").partition("/")
    place = text_at(entry, "to").removeprefix("@artifact/")
    if origin == "**" or origin.endswith("/**"):
        origin = origin.removesuffix("**")
    else:
        place = posixpath.join(place, posixpath.basename(_cleaned(origin)))
    is_plain = not re.search(r"[*?\[]", origin) and not scalars_at(entry, "exclude")
    return _Copy(alias, _cleaned(origin), _cleaned(place) if is_plain else "", is_plain)


def _in_artifact(sources: Sources, maker: Resource, artifact: Mapping, path: str) -> Address | None:
    copies = [_copy_of(entry) for entry in records_at(artifact, "copy")]
    touching = [copy for copy in copies if copy.covers(path) or _is_under(copy.place, path)]
    if not touching:
        return None
    copy = touching[0]
    aliases = {
        text_at(entry, "alias"): entry for entry in records_at(maker.node, "spec", "sources")
    }
    inner = posixpath.relpath(f"/{path}", f"/{copy.place}")
    origin = _cleaned(posixpath.join(copy.origin, inner))
    address = source_address(sources, aliases.get(copy.alias), origin, file_of(maker))
    if len(touching) > 1 or not copy.is_plain or not (copy.covers(path) or copy.origin):
        return address._replace(path=_cleaned(re.split(r"[*?\[]", copy.origin)[0]), within=None)
    if not copy.covers(path):
        above = posixpath.dirname(copy.origin)
        return address._replace(path=above, within=copy.origin, is_wrapper=True)
    keeps_layout = copy.shift and all(other.shift == copy.shift for other in copies)
    return address if keeps_layout else address._replace(within=copy.origin)


def addresses_in(workspace: Workspace, project: Project, resource: Resource) -> Iterator[Address]:
    """As written, so a path may be a template or a pattern."""
    if is_flux(resource):
        if address := flux_address(workspace, project, resource):
            yield address
        return
    for source in argo_sources(find(resource.node, "spec", "template") or resource.node):
        if "chart" not in source.fields:
            yield argo_address(source)
    generators = records_at(resource.node, "spec", "generators")
    for generator in generators:
        for combination in ("matrix", "merge"):
            generators += records_at(generator, combination, "generators")
        for key in ("directories", "files"):
            for entry in records_at(generator, "git", key):
                pattern = text_at(entry, "path")
                pattern = posixpath.dirname(pattern) if key == "files" else pattern
                yield argo_address(generator.fields["git"], pattern)
