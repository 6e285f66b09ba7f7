"""The reasons to refuse a rename that no rebuild would show."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.references.fields import field_references, written_name
from kustomize_engine.analysis.references.mentions import mentions_by_name
from kustomize_engine.analysis.references.objects import gathered_objects
from kustomize_engine.analysis.references.words import word_pattern
from kustomize_engine.analysis.wording import file_label
from kustomize_engine.edits.components import WithComponent
from kustomize_engine.edits.effects import failures
from kustomize_engine.edits.unseen import unparsed_around
from kustomize_engine.edits.users import repository_of
from kustomize_engine.ide.renaming.names import stem_of
from kustomize_engine.ide.renaming.spellings import Spellings
from kustomize_engine.kubernetes.sealed_secrets import sealed_fields
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.declarations import is_argo, is_flux
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.scalars import is_yaml11_non_string
from kustomize_engine.yaml.spans import Location
from kustomize_schemas import kubernetes
from kustomize_schemas.formats import FORMATS

_IS_NAME = re.compile(r"[A-Za-z0-9]([\w.:-]*[A-Za-z0-9])?", re.ASCII).fullmatch
_AFTER_NAME_KEY = re.compile(r"""[nN]ame["']?: *["']?$""").search


class RefusedError(Exception):
    """Why a rename cannot be done, for the user."""


def refuse_fixed_name(resource: Resource) -> None:
    kind = resource.id.kind
    if kind in ("CustomResourceDefinition", "APIService"):
        raise RefusedError(f"The name of a {kind} follows from its spec")
    if "name" in sealed_fields(resource):
        raise RefusedError(
            "A SealedSecret decrypts only under its name: seal it again with kubeseal"
        )


def refuse_invalid_name(project: Project, resource: Resource, new: str) -> None:
    release = kubernetes.release(project.settings.kubernetes_version)
    schema = release.schema_for(resource.id.api_version, resource.id.kind)
    field = schema and schema.at("metadata", "name")
    form = FORMATS[field.format if field else "dns-subdomain"]
    if not form.accepts(new):
        raise RefusedError(f"'{new}' is not {form.noun}: {form.rule}")
    if not _IS_NAME(new):
        raise RefusedError("Use letters and digits, with '-', '.', ':' or '_' only between them")
    if is_yaml11_non_string(new):
        raise RefusedError(f"YAML would not read '{new}' as a string")


def refuse_unread(
    workspace: Workspace, project: Project, spellings: Spellings, edited: set[Location]
) -> None:
    """What a failing build did not get to could use the name unseen."""
    old, users = spellings.old, list(spellings.users.values())
    for fault in unparsed_around(workspace, project, users):
        raise RefusedError(f"{fault}, and may use '{old}'. Fix it first")
    root, known = repository_of(workspace, project).root, spellings.accounted | edited
    for user in users:
        for path, is_broken in _unread_files(workspace, user.build, user.is_part):
            if not is_within(path, root):
                continue
            source = plain_source(workspace, path)
            for word in word_pattern(old).finditer(source.text):
                place = source.locate(*word.span())
                line = word.string[word.start() - place.start.column : word.start()]
                if place not in known and (is_broken or _AFTER_NAME_KEY(line)):
                    where = _line(project, place)
                    raise RefusedError(
                        f"{where} is not valid YAML, and may use '{old}'. Fix it first"
                        if is_broken
                        else f"{project.label(user.root)} does not build, so it is not known"
                        f" whether {where} means this object. Fix the build first"
                    )


def _unread_files(workspace: Workspace, build: Build, is_part: bool) -> Iterator[tuple[str, bool]]:
    """Each with whether it is its syntax that fails."""
    failed = {(problem.code, problem.span) for problem in failures(build)}
    for layer in build.layers:
        for problem in (p for p in layer.problems if (p.code, p.span) in failed):
            is_broken = problem.code == "yaml-syntax"
            if is_broken or not is_part:
                yield problem.span.path, is_broken
            if problem.code == "file-outside-root" and not is_part:
                kind, path = resolve(
                    workspace, join(layer.directory, problem.span.text.strip("'\""))
                )
                yield from [(path, False)] if kind is Kind.FILE else ()


def refuse_undefined(project: Project, spellings: Spellings) -> None:
    """A shared reference may mean, in another overlay, an object that is made some other way."""
    for root, build, is_part in spellings.users.values():
        if is_part or isinstance(root, WithComponent) or build.top.kustomization.is_component:
            continue
        for name in _without_object(build, spellings):
            if (place := stem_of(name).place) in spellings.places:
                raise RefusedError(
                    f"{project.label(root)} uses '{spellings.old}' through {_line(project, place)}"
                    " but does not define it, so it would be left pointing at nothing"
                )


def _without_object(build: Build, spellings: Spellings) -> Iterator[Scalar]:
    """What a Flux or Argo CD object names is looked for in the build that it deploys."""
    unresolved = (found.name for found in field_references(build) if not found.referents)
    yield from (name for name in unresolved if name and spellings.old in name.text)
    objects = gathered_objects(build)
    for referrer in () if any(map(spellings.is_renamed, objects)) else objects:
        if not (is_flux(referrer) or is_argo(referrer)):
            for mention in mentions_by_name(referrer).get(spellings.old, ()):
                yield written_name(mention.node, mention.start, mention.name)


def _line(project: Project, place: Location) -> str:
    return f"{file_label(place.path, project.root)}:{place.start.line + 1}"
