"""Definitions, references and document links."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from kustomize_engine.analysis.history import history_of
from kustomize_engine.analysis.outcomes import outcomes_of
from kustomize_engine.analysis.pairing import reach
from kustomize_engine.analysis.references.objects import defined_in
from kustomize_engine.evaluate.finalize.variables import VARIABLE
from kustomize_engine.evaluate.load.remotes import cached_path
from kustomize_engine.ide.bases import bases_using, builds_around
from kustomize_engine.ide.contents import Content, loads_of
from kustomize_engine.ide.cursor import Cursor, cursor_at, despite_errors, holds, is_same_text
from kustomize_engine.ide.gitops import pointers_at, variable_at
from kustomize_engine.ide.links import Link, key_or_value_span, links_of
from kustomize_engine.ide.paths import PathEntry, listings_of, paths_in
from kustomize_engine.ide.written import targets_in_resource
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.project import Project
from kustomize_engine.tools.address import git_address, is_http, without_credentials
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.yaml.nodes import Mapping, Scalar
from kustomize_engine.yaml.spans import Location, Position, Span
from kustomize_engine.yaml.step_kinds import StepKind

_GIT_SITE = re.compile(r"(?:\w+://)?(?:[^/@]+@)?(github\.com|gitlab\.com)[:/]([\w./-]+?)(?:\.git)?")
_IS_FILE = re.compile(r".*\.(?:ya?ml|json)").fullmatch
_SELECTOR_KEYS = ("target", "select", "source", "objref", "selector")


class Definition(NamedTuple):
    """The text at `origin` leads to `targets`."""

    origin: Location
    targets: list[Location]


class DocumentLink(NamedTuple):
    """`target` is a file's path, or a web address."""

    location: Location
    target: str
    is_remote: bool = False


def definition(
    workspace: Workspace, project: Project, path: str, position: Position, pinned: str | None = None
) -> Definition | None:
    """Of the entry points, only the one whose id is `pinned` is asked, if that uses the file."""
    for entry in paths_in(workspace, project, path):
        if holds(entry.span.locate(), path, position) and (file := _file_of(workspace, entry)):
            return Definition(entry.span.locate(), [start_of(file).locate()])
    if pointers := pointers_at(workspace, project, path, position):
        targets = _located(target for pointer in pointers for target in pointer.targets)
        return Definition(pointers[0].origin.span.locate(), targets)
    with despite_errors(workspace, project, path):
        cursor = cursor_at(workspace, project, path, position)
        for alias in cursor.document.aliases if cursor.document else ():
            if holds(alias.span.locate(), path, position):
                return Definition(alias.span.locate(), [alias.anchored.span.locate()])
        for source in (builds_using, bases_using):
            using = list(source(workspace, project, path))
            builds = [b for one, b in using if one.id == pinned] or [b for _, b in using]
            links = _links_at(builds, cursor) or list(_implied(builds, cursor))
            if links:
                targets = _located(target for link in links for target in link.targets)
                return Definition(links[0].span.locate(), targets)
    return None


def references(
    workspace: Workspace, project: Project, path: str, position: Position, *, declaration: bool
) -> list[Location]:
    """What leads to the thing at a position, or changes it. Else the entries that list the file."""
    for entry in paths_in(workspace, project, path):
        if holds(entry.span.locate(), path, position):
            return _listings(workspace, project, entry.target(workspace).path)
    with despite_errors(workspace, project, path):
        cursor = cursor_at(workspace, project, path, position)
        builds = builds_around(workspace, project, [path])
        named = _named(builds, cursor)
        wanted = set(named or _located(_on_field(cursor, _all_targets(builds))))
        found = set() if named else set(_located(_overrides(builds, cursor)))
        builds += builds_around(workspace, project, {place.path for place in wanted} - {path})
        links = (link for build in builds for link in links_of(build))
        found.update(_located(link.span for link in links if _leads_to(link, wanted)))
    if wanted or found:
        return sorted(found | wanted if declaration else found - wanted)
    is_kustomization = cursor.content is Content.KUSTOMIZATION
    return _listings(workspace, project, os.path.dirname(path) if is_kustomization else path)


def document_links(workspace: Workspace, project: Project, path: str) -> list[DocumentLink]:
    links = []
    for entry in paths_in(workspace, project, path):
        if file := _file_of(workspace, entry):
            links.append(DocumentLink(entry.span.locate(), file))
        elif entry.is_remote and (address := _web_address(entry.text)):
            links.append(DocumentLink(entry.span.locate(), address, is_remote=True))
    return list({link.location: link for link in links}.values())


def _located(spans: Iterable[Span]) -> list[Location]:
    """Rendered charts and the like have no file to open."""
    places = dict.fromkeys(span.locate() for span in dict.fromkeys(spans))
    return [place for place in places if os.path.isabs(place.path)]


def _file_of(workspace: Workspace, entry: PathEntry) -> str | None:
    fetched = cached_path(workspace, entry.text) if entry.is_remote else None
    kind, path = resolve(workspace, fetched) if fetched else entry.target(workspace)
    if kind is Kind.DIRECTORY and (kustomization := kustomization_in(workspace, path)):
        return kustomization.path
    return path if kind is Kind.FILE else None


def _web_address(text: str) -> str | None:
    """A page for a remote entry. Only GitHub's and GitLab's layout is known."""
    address = git_address(text)
    if address and (site := _GIT_SITE.fullmatch(address.url)) and not _IS_FILE(address.directory):
        below = f"/tree/{address.ref or 'HEAD'}/{address.directory}".rstrip("/")
        return f"https://{site[1]}/{site[2]}{quote(below)}"
    return text if is_http(text) and text == without_credentials(text) else None


def _listings(workspace: Workspace, project: Project, path: str) -> list[Location]:
    listed = [entry.span for entry in listings_of(workspace, project, path)]
    for _, build in builds_using(workspace, project, path):
        loads = (loaded for layer in build.layers for loaded in loads_of(layer, path))
        known = {span.path for span in listed}
        listed += [loaded.entry.span for loaded in loads if loaded.entry.span.path not in known]
    return sorted(_located(listed))


def _leads_to(link: Link, wanted: set[Location]) -> bool:
    paths = {place.path for place in wanted}
    return any(span.path in paths and span.locate() in wanted for span in link.targets)


def _is_under(cursor: Cursor, span: Span) -> bool:
    return holds(span.locate(), cursor.file, cursor.position)


def _overrides(builds: list[Build], cursor: Cursor) -> Iterator[Span]:
    """The patches and other instructions that change the resource's field under the cursor."""
    for build in builds if cursor.scalar else ():
        for version, path in targets_in_resource(build, cursor):
            for outcome in outcomes_of(build, version):
                yield from (e.span for e in history_of(build, outcome, version, path).events[1:])


def _links_at(builds: list[Build], cursor: Cursor) -> list[Link]:
    """The links under the cursor, each with the text there for its span. The innermost win."""
    inner = cursor.node if cursor.key and cursor.key.text in _SELECTOR_KEYS else None
    found = [
        link._replace(span=cursor.key.span if inner and cursor.key else span)
        for build in builds
        for link in links_of(build)
        for span in (link.span, *link.also)
        if span.path == cursor.file
        and (_is_under(cursor, span) or (inner and link.also and inner.span.contains(span)))
    ]
    narrowest = min((link.span.end - link.span.start for link in found), default=0)
    return [link for link in found if link.span.end - link.span.start == narrowest]


def _named(builds: list[Build], cursor: Cursor) -> list[Location]:
    """The object or var that the cursor is on, or else what its text leads to."""
    declared = [step.span for build in builds for step in build.top.variables.values()]
    declared += [r.span for build in builds for layer in build.layers for r in defined_in(layer)]
    onward = (target for link in _links_at(builds, cursor) for target in link.targets)
    return _located(_on_field(cursor, declared) or onward)


def _all_targets(builds: list[Build]) -> Iterator[Span]:
    return (span for build in builds for link in links_of(build) for span in link.targets)


def _on_field(cursor: Cursor, spans: Iterable[Span]) -> list[Span]:
    """Those under the cursor. A key and its single value count as one place."""
    key = isinstance(cursor.parent, Mapping) and cursor.parent.keys.get(str(cursor.path[-1]))
    here = [cursor.position]
    if key and isinstance(cursor.node, Scalar):
        here += [key.span.locate().start, cursor.node.span.locate().start]
    own = (span for span in spans if span.path == cursor.file)
    return [span for span in own if any(holds(span.locate(), cursor.file, at) for at in here)]


def _implied(builds: list[Build], cursor: Cursor) -> Iterator[Link]:
    """Links that are worth following, but are not references."""
    if (scalar := cursor.scalar) is None:
        return
    for build in builds:
        yield from _unfilled_variable(build, cursor, scalar)
        yield from _patched(build, cursor, scalar)
        yield from _replaced(build, cursor, scalar)
        if found := variable_at(build, cursor.file, cursor.position):
            # Flux has no value for it, so it leads to where one would be set.
            yield Link(found[1].span, (found[0].step.span,))


def _replaced(build: Build, cursor: Cursor, scalar: Scalar) -> Iterator[Link]:
    """A resource's value leads to the replacements that write over it."""
    for version, path in targets_in_resource(build, cursor) if cursor.value else ():
        for outcome in outcomes_of(build, version):
            for event in history_of(build, outcome, version, path).events:
                if event.kind is StepKind.REPLACEMENT:
                    yield Link(scalar.span, (event.span,))


def _unfilled_variable(build: Build, cursor: Cursor, scalar: Scalar) -> Iterator[Link]:
    for match in VARIABLE.finditer(scalar.text):
        if match.start() <= cursor.index <= match.end() and match[1] in build.top.variables:
            yield Link(scalar.span, (build.top.variables[match[1]].span,))


def _patched(build: Build, cursor: Cursor, scalar: Scalar) -> Iterator[Link]:
    """A field of a patch leads to the field that it meets."""
    if cursor.content is not Content.PATCH or cursor.root is None:
        return
    for fact in (fact for layer in build.layers for fact in layer.facts_of(Applied)):
        if fact.patch and is_same_text(fact.patch.span, cursor.root.span):
            for resource in fact.selected:
                path = reach(cursor.root, resource.node, cursor.path)
                yield Link(scalar.span, (key_or_value_span(resource.node, path) or resource.span,))
