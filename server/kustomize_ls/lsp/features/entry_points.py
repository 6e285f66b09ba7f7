"""The commands `entryPoints`, `contents` and `pin`."""

from __future__ import annotations

from functools import partial
from typing import Any

from lsprotocol import types

from kustomize_engine.analysis.masking import shown
from kustomize_engine.ide.layers import Branch, branches_of, origin_of
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.project.entry_points import build_of
from kustomize_ls.lsp.dialogs import known_root, optional, required
from kustomize_ls.lsp.roots import named_roots, root_with
from kustomize_ls.lsp.server import Server
from kustomize_ls.lsp.session import Session

Json = dict[str, Any]


def register(server: Server) -> None:
    def command(name: str, handler: Any) -> None:
        server.on_command(name, lambda argument: server.ask_after_scan(partial(handler, argument)))

    command("entryPoints", _entry_points)
    command("contents", _contents)
    command("pin", _pin)
    server.after_changes(partial(_unpin_if_gone, server.session))


def _entry_points(argument: Json, session: Session) -> list[Json]:
    uri = optional(argument, "uri", "")
    path = session.uris.path_of(uri) or "" if uri else None
    return [
        {
            "id": root.id,
            "label": root.label,
            "kind": root.entry_point.kind,
            "location": session.location_of(root.entry_point.span(session.workspace).locate()),
            "pinned": root.id == session.pinned,
            "fails": root.id in session.failing,
        }
        for root in named_roots(session, path)
    ]


def _contents(argument: Json, session: Session) -> Json:
    root = known_root(session, required(argument, "entryPoint"))
    build = build_of(session.workspace, root.entry_point)
    return {
        "layers": [_layer(session, branch) for branch in branches_of(root.project, build.top)],
        "objects": [_object(session, build, resource) for resource in build.resources],
    }


def _layer(session: Session, branch: Branch) -> Json:
    kustomization = branch.layer.kustomization
    start = types.Position(line=0, character=0)
    uri = session.uris.uri_of(kustomization.path)
    return {
        "label": branch.label,
        "kind": "component" if kustomization.is_component else "kustomization",
        "location": types.Location(uri=uri, range=types.Range(start=start, end=start)),
        "layers": [_layer(session, inner) for inner in branch.branches],
    }


def _object(session: Session, build: Build, resource: Resource) -> Json:
    identity = id_of(shown(build, resource).node)
    return {
        "kind": identity.kind,
        "name": identity.name,
        **({"namespace": identity.namespace} if identity.namespace else {}),
        "location": session.location_of(origin_of(resource).locate()),
    }


def _pin(argument: Json, session: Session) -> None:
    wanted = optional(argument, "entryPoint", "")
    session.pinned = known_root(session, wanted).id if wanted else None
    session.revision += 1


def _unpin_if_gone(session: Session) -> None:
    if session.pinned and root_with(session, session.pinned) is None:
        session.pinned = None
