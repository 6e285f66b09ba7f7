"""`images`, and the ImageTagTransformer."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from kustomize_engine.evaluate.paths.field_specs import Visitor, specs_for, visit, wrong_shape
from kustomize_engine.evaluate.patterns import searcher
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.field_config import Specs
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import UNTYPED, is_blank, overwrite
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import BuildError
from kustomize_engine.workspace.tracked import Keys
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, Step, find, text_at

_CONTAINER_LISTS = ("containers", "initContainers")
_VERSION = r"(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?"
_IS_VERSION = re.compile(_VERSION).fullmatch
_PARTS = re.compile("[/:@]").split
_IS_PLAIN_NAME = re.compile(r"[\w/:@.-]*").fullmatch


class Image(NamedTuple):
    name: str
    tag: str
    digest: str

    def __str__(self) -> str:
        return self.name + (self.tag and f":{self.tag}") + (self.digest and f"@{self.digest}")


class ImageFields(NamedTuple):
    """`is_inert` is false where looking for images changes the object or fails."""

    found: dict[Path, Scalar]
    is_inert: bool


def split_image(text: str) -> Image:
    """A colon before the first slash belongs to the registry's port."""
    start = max(text.find("/"), 0)
    rest, _, digest = text[start:].partition("@")
    name, _, tag = rest.partition(":")
    return Image(text[:start] + name, tag, digest)


def matcher_for(name: Node) -> Callable[[str], object]:
    """The name is a regular expression, with any tag and digest after it."""
    if _IS_PLAIN_NAME(text_at(name)):
        return partial(_has_name, text_at(name))
    return searcher(f"^{text_at(name)}{_VERSION}$", name.span)


def _has_name(name: str, image: str) -> bool:
    """Compiling an expression for each entry costs more. A dot still fits any character."""
    if len(image) < len(name) or not _IS_VERSION(image, len(name)):
        return False
    pairs = zip(name, image, strict=False)
    return image.startswith(name) or all(a == b or (a == "." and b != "\n") for a, b in pairs)


def updated(image: Image, entry: Node) -> Image:
    name = text_at(entry, "newName") or image.name
    tag, digest, suffix = (text_at(entry, key) for key in ("newTag", "digest", "tagSuffix"))
    if tag or digest:
        return Image(name, tag, digest)
    return Image(name, image.tag + suffix, "") if suffix else image._replace(name=name)


def set_image(run: Run, step: Instruction, specs: Specs) -> None:
    entry = run.reuse((_Entry, step, specs), partial(_Entry, step, specs))
    candidates = _candidates(run, entry.keys, specs, step)
    matched, disturbed = run.reuse((entry, *candidates), partial(entry.choose, candidates))
    applied = run.apply(step, matched + disturbed, entry.change, specs)
    applied.selected, applied.specs = matched, specs


class _Entry:
    """`keys` are for an index by the parts of images, as a name's last part is seldom a pattern."""

    def __init__(self, step: Instruction, specs: Specs) -> None:
        self._step, self._specs = step, specs
        name = text_at(step.entry, "name")
        last = _PARTS(name)[-1]
        self.keys = (last, None) if _IS_PLAIN_NAME(name) and "." not in last else ()

    @cached_property
    def _matches(self) -> Callable[[str], object]:
        """kustomize reads the name only when it meets an image."""
        entry = self._step.entry
        return matcher_for(find(entry, "name") or Scalar("", "", "", *entry.span))

    def choose(self, candidates: list[Resource]) -> tuple[list[Resource], list[Resource]]:
        """Those with a matching image, and others that the search changes or fails on."""
        matched, disturbed = [], []
        for resource in candidates:
            fields = image_fields(resource, self._specs, self._step)
            if any(self._matches(image.text) for image in fields.found.values()):
                matched.append(resource)
            elif not fields.is_inert:
                disturbed.append(resource)
        return matched, disturbed

    def change(self, resource: Resource) -> Resource:
        step = self._step
        return resource.changed(step, _visit_images(resource, self._specs, self._update, step))

    def _update(self, node: Node, _: Path) -> Node:
        if not self._matches(text_at(node)):
            return node
        entry = self._step.entry
        sources = (scalar_at(entry, key) for key in ("digest", "newTag", "newName", "tagSuffix"))
        text = str(updated(split_image(text_at(node)), entry))
        return overwrite(node, text, UNTYPED, next(filter(None, sources), entry).span, self._step)


def _candidates(run: Run, keys: Keys, specs: Specs, step: Step) -> list[Resource]:
    def parts(resource: Resource) -> list[str | None]:
        fields = image_fields(resource, specs, step)
        parts = [part for image in fields.found.values() for part in _PARTS(image.text)]
        return [*parts] if fields.is_inert else [None]

    def parts_of(resource: Resource) -> list[str | None]:
        return resource.derived((_candidates, specs), parts)

    if not keys:
        return list(run.objects)
    return run.objects.having(run.layer.notes.setdefault((_candidates, specs), parts_of), *keys)


def image_fields(resource: Resource, specs: Specs, step: Step) -> ImageFields:
    def collect(resource: Resource) -> ImageFields:
        found: dict[Path, Scalar] = {}

        def note(node: Node, path: Path) -> Node:
            assert isinstance(node, Scalar)
            return found.setdefault(path, node)

        try:
            return ImageFields(found, _visit_images(resource, specs, note, step) is resource.node)
        except BuildError:
            return ImageFields(found, False)

    return resource.derived((image_fields, specs), collect)


def _visit_images(resource: Resource, specs: Specs, visitor: Visitor, step: Step) -> Mapping:
    """First in any list of containers, then at the specs' paths: most images are seen twice."""

    def checked(node: Node, path: Path) -> Node:
        if not isinstance(node, Scalar):
            raise wrong_shape(node, path, "an image's name", step)
        return visitor(node, path)

    if resource.id.kind == "CustomResourceDefinition":
        return resource.node
    node = _in_containers(resource.node, (), checked, step)
    assert isinstance(node, Mapping)
    for spec in specs_for(resource.id, specs):
        node = visit(node, spec, checked, step)
    return node


def _in_containers(node: Node, path: Path, visitor: Visitor, step: Step) -> Node:
    if isinstance(node, Mapping):
        for key, value in node.fields.items():
            if not isinstance(value, Scalar):
                node = node.set(key, _in_containers(value, (*path, key), visitor, step))
    elif isinstance(node, Sequence):
        items = [_in_containers(x, (*path, at), visitor, step) for at, x in enumerate(node.items)]
        if path[-1] in _CONTAINER_LISTS:
            items = [_in_container(x, (*path, at), visitor, step) for at, x in enumerate(items)]
        node = node if items == list(node.items) else node.with_items(items)
    return node


def _in_container(container: Node, path: Path, visitor: Visitor, step: Step) -> Node:
    if is_blank(container):
        return container
    if not isinstance(container, Mapping):
        raise wrong_shape(container, path, "a container", step)
    image = container.fields.get("image")
    return container.set("image", visitor(image, (*path, "image"))) if image else container
