"""The images that an `images` entry saw, looked up through the indexes of its scope."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.evaluate.transformers.images import image_fields, split_image
from kustomize_engine.model.facts import Applied
from kustomize_engine.model.field_config import Specs
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.scope import Scope
from kustomize_engine.rules.common.step_effects import write_chain
from kustomize_engine.yaml.nodes import Scalar, Step, text_at, walk

_SHOWN = 3
_WORD = re.compile(r"[\w./-]+")
_IS_PLAIN = re.compile(r"[\w/:@.-]*").fullmatch

image_parts = re.compile("[/:@]").split


def literal_part(name: str) -> str | None:
    """One of the `image_parts` of every image that an entry's name fits."""
    parts = reversed(image_parts(name)) if _IS_PLAIN(name) else ()
    return next((part for part in parts if part and "." not in part), None)


class _Image(NamedTuple):
    """`past` has the parts of all that it has ever been."""

    node: Scalar
    container: tuple[str]
    name: tuple[str]
    last: tuple[str]
    past: tuple[str, ...]


@dataclass(frozen=True)
class _KeysOf:
    """Indexes objects by one field of their images. All entries of a list have equal ones."""

    key: str
    specs: Specs
    step: Step = field(compare=False)

    def __call__(self, resource: Resource) -> list[str]:
        return [key for image in self.images(resource) for key in getattr(image, self.key)]

    def images(self, resource: Resource) -> list[_Image]:
        return resource.derived((_Image, self.specs), self._read)

    def _read(self, resource: Resource) -> list[_Image]:
        found = []
        for path, node in image_fields(resource, self.specs, self.step).found.items():
            container, name = (
                text_at(resource.node, *path[:-1], "name"),
                split_image(node.text).name,
            )
            past = tuple(part for was in write_chain(node) for part in image_parts(text_at(was)))
            found.append(_Image(node, (container,), (name,), (name.rpartition("/")[2],), past))
        return found


class ImagesInScope:
    def __init__(self, scope: Scope, applied: Applied) -> None:
        self._scope, self._applied = scope, applied

    def named(self, name: str) -> Scalar | None:
        found = [image.node for _, image in self._having("name", name)]
        return found[-1] if found else None

    def with_last_part(self, last: str) -> dict[str, Scalar]:
        """By their names."""
        return {image.name[0]: image.node for _, image in self._having("last", last)}

    def of_container(self, name: str) -> list[Scalar]:
        return [image.node for _, image in self._having("container", name)]

    def ever_fitting(self, name: str) -> Iterator[tuple[Resource, Scalar]]:
        """Those that an entry's name fits or once fitted, and perhaps some more."""
        if part := literal_part(name):
            return ((resource, image.node) for resource, image in self._having("past", part))
        return ((r, image.node) for r in self._scope for image in self._keys("past").images(r))

    def one_slip_from(self, name: str) -> dict[str, Scalar]:
        names = sorted(self._scope.choices(self._keys("name")).one_slip_from(name))
        return {each: image for each in names if (image := self.named(each))}

    def nearest_beside(self, name: str, taken: set[str]) -> tuple[str, Scalar] | None:
        """Images of one registry have most of their names in common, so only the rest counts."""
        home, _, last = name.rpartition("/")

        def beside(other: str) -> list[tuple[str, Scalar]]:
            free = (pair for pair in self.with_last_part(other).items() if pair[0] not in taken)
            return [pair for pair in free if pair[0].rpartition("/")[0] == home]

        close = self._scope.choices(self._keys("last")).nearest(last, beside)
        return None if close is None else beside(close)[-1]

    def names(self) -> tuple[int, str]:
        """How many there are, and some of them in words."""
        names_of = self._keys("name")
        count, shown = self._scope.count(names_of), dict[str, None]()
        names = (name for resource in self._scope for name in names_of(resource))
        while len(shown) < min(count, _SHOWN):
            shown[next(names)] = None
        return count, listed([*shown, *[f"{count - _SHOWN} more"] * (count > _SHOWN)], _SHOWN + 1)

    def mentioning(self, name: str) -> list[Resource]:
        """The objects whose text has a name anywhere."""
        word = _WORD.search(name)
        objects = self._scope.having(_words_in, word[0]) if word else self._scope
        return [resource for resource in objects if name in _searched_text(resource)]

    def _keys(self, key: str) -> _KeysOf:
        return _KeysOf(key, self._applied.specs, self._applied.step)

    def _having(self, key: str, text: str) -> Iterator[tuple[Resource, _Image]]:
        keys_of = self._keys(key)
        for resource in self._scope.having(keys_of, text):
            yield from ((resource, i) for i in keys_of.images(resource) if text in getattr(i, key))


def _words_in(resource: Resource) -> set[str]:
    return resource.first.derived(_words_in, lambda _: set(_WORD.findall(_searched_text(resource))))


def _searched_text(resource: Resource) -> str:
    """A generated object has no document of its own."""
    if resource.id.kind in ("CustomResourceDefinition", "Secret"):
        return ""
    if resource.first.step is None:
        return resource.first.node.source.text
    return "\n".join(text_at(node) for _, node in walk(resource.first.node))
