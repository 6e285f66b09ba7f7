"""An `images` entry matches no image, so it changes nothing.

`name` is the image's whole name as it is at that point: with its registry, without its tag, and
after the `newName` of a base. It is not the container's name. kustomize looks only in lists of
containers, unless `configurations` names more fields under `images`.

An entry that is left over, with no image in the build that it can be meant for, is only an info.
So is one whose image already has the `newName`, tag and digest that it asks for.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, repeat
from operator import contains
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import (
    Choices,
    is_one_slip,
    listed,
    nearest,
    one_slip_from,
)
from kustomize_engine.edits.text import replace as replace_text
from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.evaluate.paths.field_path import spell
from kustomize_engine.evaluate.transformers.images import image_fields, matcher_for, split_image
from kustomize_engine.model.facts import Applied
from kustomize_engine.model.field_config import Specs
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.elsewhere import file_with_image, move_up, shown_path
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.step_effects import (
    applied_in,
    has_only_unknowns,
    in_whole_layers,
    is_shared,
    lists_empty_file,
    step_from,
    works,
    write_chain,
    writer_of,
)
from kustomize_engine.rules.framework.rule import (
    Finding,
    Fix,
    Rule,
    RuleContext,
    Severity,
    Verdicts,
    Works,
)
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import BuildError, Related
from kustomize_engine.yaml.nodes import Scalar, find, text_at, walk
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
images:
  - {name: %s, newTag: "2"}
"""

RULE = Rule(
    "unmatched-image", Severity.WARNING, _PROJECT % "web" + POD, _PROJECT % "example.com/web" + POD
)

_OPENING = "No image has this name, so the entry does nothing"


class _Idle(NamedTuple):
    """An entry for which its own layer has no sure image. `guess` is what that layer can say."""

    layer: Layer
    applied: Applied
    name: Scalar
    guess: Finding
    may_be_elsewhere: bool


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    for verdict in in_whole_layers(context, _entries):
        if isinstance(verdict, _Idle):
            yield _added_later(context, verdict) or _elsewhere(context, verdict) or verdict.guess
        else:
            yield verdict


def _added_later(context: RuleContext, idle: _Idle) -> Finding | None:
    matches, applied = matcher_for(idle.name), idle.applied
    for resource in context.build.top.resources:
        for image in image_fields(resource, applied.specs, applied.step).found.values():
            if any(matches(text_at(node)) for node in write_chain(image)):
                advice = move_up(context, idle.layer, resource)
                message = f"{_OPENING}. {resource.label} gets it only afterwards. {advice}"
                return Finding(idle.name.span, message, (Related(image.span, "Added here"),))
    return None


def _elsewhere(context: RuleContext, idle: _Idle) -> Finding | None:
    path = idle.may_be_elsewhere and file_with_image(context, idle.name.text)
    if not path:
        return None
    message = f"{_OPENING}. {shown_path(context, path)} has it, but this build leaves that out"
    return Finding(idle.name.span, message, severity=Severity.INFO)


def _entries(layer: Layer) -> Iterator[Finding | Works | _Idle]:
    entries = applied_in(layer, StepKind.IMAGE)
    claimed = {text_at(other.step.entry, "name") for other in entries if other.selected}
    for applied in entries:
        name = scalar_at(applied.step.entry, "name")
        if name and applied.selected:
            yield from works(layer, name.span)
        elif name and not applied.is_certain:
            is_telling = has_only_unknowns(layer) and _is_valid_pattern(name)
            typo = _Search(layer, applied, name, set()).typo() if is_telling else None
            yield from [typo] if typo else works(layer, name.span)
        elif name and _is_valid_pattern(name):
            search = _Search(layer, applied, name, claimed)
            if finding := search.finding():
                yield finding
            elif finding := search.lookalike():
                yield _Idle(layer, applied, name, finding, may_be_elsewhere=True)
            elif not lists_empty_file(layer):
                yield _Idle(layer, applied, name, search.leftover(), may_be_elsewhere=False)


def _renamings(layer: Layer) -> list[tuple[Applied, str, str]]:
    """The entries that match an image, with their `name` and `newName`."""
    return [
        (applied, text_at(applied.step.entry, "name"), text_at(applied.step.entry, "newName"))
        for applied in applied_in(layer, StepKind.IMAGE)
        if applied.selected
    ]


def _is_valid_pattern(name: Scalar) -> bool:
    """kustomize lets an invalid one pass where it meets no image."""
    try:
        matcher_for(name)
    except BuildError:
        return False
    return True


class _Images:
    """Each has its container's name and its own. Typing in an entry leaves them as they are."""

    def __init__(self, images: list[tuple[str, Scalar, str]]) -> None:
        self.all = images
        self.written = [image for _, image, _ in images if image.write]
        self.by_name = {name: image for _, image, name in images}
        self.by_last_part: dict[str, list[str]] = {}
        self.by_container: dict[str, list[Scalar]] = {}
        for name in self.by_name:
            self.by_last_part.setdefault(name.rpartition("/")[2], []).append(name)
        for container, image, _ in images:
            self.by_container.setdefault(container, []).append(image)
        self.one_slip_from = Choices(self.by_name).one_slip_from


class _Search:
    """Looks for the image that was meant. Other entries have dealt with the `claimed` names."""

    def __init__(self, layer: Layer, applied: Applied, name: Scalar, claimed: set[str]) -> None:
        self.layer, self.name, self.claimed = layer, name, claimed
        self.entry = applied.step.entry
        self.matches = matcher_for(name)
        self.objects = layer.tracked_at(applied.moment)

        def images_in(resource: Resource, specs: Specs) -> list[tuple[str, Scalar, str]]:
            return [
                (text_at(resource.node, *path[:-1], "name"), image, split_image(image.text).name)
                for path, image in image_fields(resource, specs, applied.step).found.items()
            ]

        found = self.objects.collect(images_in, applied.specs, name="images")
        known: _Images | None = layer.notes.get(_Images)
        self.images = layer.notes[_Images] = (
            known if known and known.all is found else _Images(found)
        )
        self.names = self.images.by_name

    def finding(self) -> Finding | None:
        return self._renamed() or self._placeholder() or self._out_of_reach() or self._misnamed()

    def typo(self) -> Finding | None:
        """What was left out is unlikely to have an image that is one slip from one that is here."""
        meant = next(iter(self.images.one_slip_from(self.name.text)), None)
        if meant:
            return self._meant(self.names[meant], f"Did you mean '{meant}'?")
        return self._slip_of_new_name()

    def _slip_of_new_name(self) -> Finding | None:
        """A mirror keeps the last part of an image's name."""
        home, slash, last = self.name.text.rpartition("/")
        new = text_at(self.entry, "newName").rpartition("/")[2]
        if not is_one_slip(last, new) or last.lower() == new:  # Capitals mark a placeholder.
            return None
        meant = home + slash + new
        message = f"Likely no image has this name. Did you mean '{meant}', as in 'newName'?"
        return Finding(self.name.span, message, fix=self._use(meant))

    def lookalike(self) -> Finding | None:
        """Images of one registry have most of their names in common, so only the rest counts."""
        home, _, last = split_image(self.name.text).name.rpartition("/")
        parts = {name: name.rpartition("/") for name in self.names.keys() - self.claimed}
        beside = {part[2]: name for name, part in sorted(parts.items()) if part[0] == home}
        close = nearest(last, beside)
        if close is None:
            return None
        why = f"Did you mean '{beside[close]}'?"
        return replace(self._meant(self.names[beside[close]], why), fix=None)

    def leftover(self) -> Finding:
        """It is harmless, unless there is just one image that it can have been meant for."""
        is_done = text_at(self.entry, "newName") in self.names
        is_open = len(self.names) == 1 and not self.claimed and not is_done
        is_loud = is_open and not is_shared(self.name.span, self.layer)
        has = f"The images here are {listed(self.names)}" if self.names else "There are none here"
        message = f"{_OPENING}. {has}. Correct it or remove it"
        return Finding(self.name.span, message, severity=None if is_loud else Severity.INFO)

    @property
    def _is_argo_override(self) -> bool:
        """Argo CD takes the whole entry as one text, `NAME=NEW_NAME:TAG`."""
        return self.entry.span == self.name.span

    def _use(self, name: str) -> Fix | None:
        span = self.name.span
        if not self._is_argo_override:
            return Fix(f"Use '{name}'", lambda: [replace_scalar(self.name, name)])
        text = span.text.replace(self.name.text, name, 1)
        title = "Use '{}'".format(text.strip("'\""))
        return Fix(title, lambda: [replace_text(span, text)]) if text != span.text else None

    def _meant(self, image: Scalar, why: str) -> Finding:
        name = split_image(image.text).name
        fix = self._use(name) if name != self.name.text and name not in self.claimed else None
        return Finding(self.name.span, f"{_OPENING}. {why}", (Related(image.span, "Here"),), fix)

    def _placeholder(self) -> Finding | None:
        """A later entry of the same list gives an image this name."""
        for other, old, new in self.layer.derived(_renamings, _renamings):
            if old in self.names and self.matches(new):
                why = f"Here the image is still '{old}', which a later entry renames"
                fix, advice = None, "Make the change in that entry"
                if self._is_argo_override:
                    fix = self._use(old if "=" in self.name.span.text else f"{old}={new}")
                    advice = fix.title if fix else f"Override '{old}'"
                related = (Related(other.step.span, "Renamed here"),)
                return Finding(self.name.span, f"{_OPENING}. {why}. {advice}", related, fix)
        return None

    def _renamed(self) -> Finding | None:
        for image in self.images.written:
            for node in write_chain(image):
                step = writer_of(node)
                if step and node.write and self.matches(text_at(node.write.replaced)):
                    why = f"By then, {step_from(step, self.layer)} has made it '{image.text}'"
                    return self._unless_done(self._meant(image, why), [image])
        return None

    def _misnamed(self) -> Finding | None:
        wanted = split_image(self.name.text).name
        if image := self.names.get(wanted):
            why = "Leave the tag out of 'name'"
            if wanted == self.name.text and "$" in wanted:
                why = "'name' is a regular expression, in which '$' is the end of the text"
            elif wanted == self.name.text:
                why = "kustomize matches only tags of letters, digits and the characters _.-{}"
            return self._meant(image, f"The image is '{image.text}'. {why}")
        namesakes = self.images.by_last_part.get(wanted.rpartition("/")[2], ())
        alike = [self.names[name] for name in namesakes if name not in self.claimed]
        alike += self.images.by_container.get(wanted, ())
        if not alike:
            alike = [self.names[name] for name in self.images.one_slip_from(wanted)]
        if not alike:
            return self._slip_of_claimed(wanted)
        whole = split_image(alike[0].text).name
        found = self._meant(alike[0], f"'name' must be the image's whole name, as in '{whole}'")
        is_clear = len({split_image(image.text).name for image in alike}) == 1
        return self._unless_done(found if is_clear else replace(found, fix=None), alike)

    def _unless_done(self, finding: Finding, meant: list[Scalar]) -> Finding:
        """An entry without `newName` is there to be bumped, so an equal tag does not excuse it."""
        wanted = [text_at(self.entry, key) for key in ("newName", "newTag", "digest")]
        is_done = wanted[0] and all(
            part in ("", present)
            for image in meant
            for part, present in zip(wanted, split_image(image.text), strict=True)
        )
        if not is_done or find(self.entry, "tagSuffix"):
            return finding
        message = f"{_OPENING}. The image is already '{meant[0].text}', as it asks"
        return replace(finding, message=message, severity=Severity.INFO)

    def _slip_of_claimed(self, wanted: str) -> Finding | None:
        """Argo CD's override takes the place of the kustomization's entry with that name."""
        meant = min(one_slip_from(wanted, self.claimed), default=None)
        if meant is None:
            return None
        fix = self._use(meant) if self._is_argo_override else None
        return Finding(self.name.span, f"{_OPENING}. Did you mean '{meant}'?", fix=fix)

    def _out_of_reach(self) -> Finding | None:
        for resource in self._mentioning():
            for path, node in walk(resource.node):
                is_name = path[-1:] == ("name",) or path[:1] == ("metadata",)
                if isinstance(node, Scalar) and f"image: {self.name.text}" in node.text:
                    message = f"{_OPENING}. kustomize does not look into texts of {resource.label}"
                    return Finding(self.name.span, message, (Related(node.span, "Here"),))
                is_image = ":" in text_at(node) or "image" in str(path[-1:]).lower()
                if is_image and not is_name and self.matches(text_at(node)):
                    message = (
                        f"{_OPENING}. kustomize does not look at '{spell(path)}' of"
                        f" {resource.label}: name that field under 'images' in a 'configurations'"
                        " file, or use a replacement"
                    )
                    return Finding(self.name.span, message, (Related(node.span, "Here"),))
        return None

    def _mentioning(self) -> list[Resource]:
        """Those whose text has the name."""
        texts, name = self.objects.map(_searched_text), self.name.text
        blocks = zip(self.objects.blocks, texts.blocks, texts.blockwise(_as_one), strict=True)
        return [
            resource
            for resources, its_texts, whole in blocks
            if name in whole
            for resource in compress(resources, map(contains, its_texts, repeat(name)))
        ]


def _as_one(texts: list[str]) -> list[str]:
    return ["\n".join(dict.fromkeys(texts))]


def _searched_text(resource: Resource) -> str:
    """A generated object has no document of its own."""
    if resource.id.kind in ("CustomResourceDefinition", "Secret"):
        return ""
    if resource.first.step is None:
        return resource.first.node.source.text
    return "\n".join(text_at(node) for _, node in walk(resource.first.node))
