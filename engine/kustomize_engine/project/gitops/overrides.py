"""Lays settings over a kustomization, as Flux and Argo CD do before they build it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from kustomize_engine.workspace.decode import Decoder, records_at, scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, items_at, sequence, text_at
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import Span
from kustomize_schemas.kustomization import KUSTOMIZATION


def overlay(base: Node | None, top: Node | None, *, blanks: bool = True) -> Node | None:
    """A JSON merge patch. Without `blanks`, an empty string in `top` changes nothing."""
    if top is None or (not blanks and isinstance(top, Scalar) and not top.text):
        return base
    if not isinstance(base, Mapping) or not isinstance(top, Mapping):
        return None if is_null(top) else top
    merged = {
        key: overlay(base.fields.get(key), top.fields.get(key), blanks=blanks)
        for key in base.fields | top.fields
    }
    fields = {key: node for key, node in merged.items() if node is not None}
    return base.with_fields(fields, base.keys | top.keys)


def existing(workspace: Workspace, directory: str, entries: list[Scalar]) -> list[Scalar]:
    return [
        entry
        for entry in entries
        if resolve(workspace, join(directory, entry.text)).kind is not Kind.MISSING
    ]


class Overrides:
    """`given` has the settings that a kustomization has too, decoded under its names for them.

    `known` lasts while the settings do, so that an edit of the kustomization leaves their steps.
    """

    def __init__(
        self,
        original: Kustomization,
        settings: Mapping,
        names: dict[str, str],
        known: dict[Node, Node],
    ) -> None:
        renamed = settings.with_fields(
            {new: settings.fields[old] for old, new in names.items() if old in settings.fields},
            {new: settings.keys[old] for old, new in names.items() if old in settings.keys},
        )
        decoder = Decoder(strict=False, known=known)
        self.given = decoder.record(renamed, KUSTOMIZATION, "This")
        known.pop(renamed, None)
        self.spec = original.spec
        self._original = original
        self._problems = [*original.problems, *decoder.problems]

    def set(self, key: str, value: Node) -> None:
        keys = self.spec.keys | {
            name: node for name, node in self.given.keys.items() if name == key
        }
        self.spec = self.spec.with_fields({**self.spec.fields, key: value}, keys)

    def set_items(self, key: str, items: Iterable[Node]) -> None:
        place = self.spec.fields.get(key) or self.given.fields.get(key) or self.given
        self.set(key, sequence(list(items), place.span))

    def take(self, *keys: str) -> None:
        """A blank setting leaves the kustomization's own."""
        for key in keys:
            if text_at(self.given, key) or items_at(self.given, key):
                self.set(key, self.given.fields[key])

    def append(self, key: str, items: Iterable[Node]) -> None:
        if more := list(items):
            self.set_items(key, [*items_at(self.spec, key), *more])

    def append_patches(self) -> None:
        self.append("patches", records_at(self.given, "patches"))

    def names_in(self, key: str) -> list[str]:
        return [entry.text for entry in scalars_at(self.spec, key)]

    def refuse(self, message: str, span: Span) -> None:
        self._problems.append(Problem("invalid-override", message, span))

    def leave_out(self, message: str, span: Span) -> None:
        self._problems.append(Unknown("not-evaluated", message, span))

    def result(self) -> Kustomization:
        if self.spec is self._original.spec and tuple(self._problems) == self._original.problems:
            return self._original
        return replace(self._original, spec=self.spec, problems=tuple(self._problems))
